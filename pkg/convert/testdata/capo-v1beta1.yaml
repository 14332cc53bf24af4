# A template for clusterctl.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
    name: ${CLUSTER_NAME}
spec:
    infrastructureRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta1   # the provider
        kind: OpenStackCluster
        name: ${CLUSTER_NAME}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata:
  name: ${CLUSTER_NAME}
  labels: {team: shop}
spec:
  identityRef: {name: "${CLUSTER_NAME}-cloud", cloudName: ${OPENSTACK_CLOUD}}
  apiServerLoadBalancer:
    enabled: true
    allowedCIDRs: [198.51.100.0/24]
    monitor: {delay: 5}
  apiServerFloatingIP: 203.0.113.10
  apiServerFixedIP: 10.6.0.9
  apiServerPort: ${API_PORT:=6443}
  disableAPIServerFloatingIP: false
  disableExternalNetwork: no
  disablePortSecurity: false
  networkMTU: 1400 # the tunnels take the rest
  externalRouterIPs:
  - {fixedIP: 203.0.113.2, subnet: {filter: {name: public}}}
  managedSubnets:
  - cidr: 10.6.0.0/24
    dnsNameservers: [${DNS_SERVERS}]
  managedSecurityGroups:
    allNodesSecurityGroupRules:
    - {name: bgp, direction: ingress, etherType: IPv4, protocol: tcp, portRangeMin: 179, portRangeMax: 179, remoteManagedGroups: [controlplane, worker]}
  bastion:
    spec:
      flavor: small
      image: {filter: {name: debian}}
      ports: [{disablePortSecurity: true}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      flavor: ${FLAVOR}
      sshKeyName: ""
      image:
        filter:
          name: "${IMAGE}"
      rootVolume: {sizeGiB: ${DISK:=40}, availabilityZone: {from: Machine}}
      serverMetadata: [{key: empty, value: ""}, {key: zip, value: "007"}]
      floatingIPPoolRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackFloatingIPPool, name: public}
      ports:
      - &port {network: {filter: {name: private}}}
      - <<: *port
        disablePortSecurity: true
        nameSuffix: data
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: "${CLUSTER_NAME}-workers"}
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: ${WORKERS}
  selector: {}
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachineTemplate, name: ${CLUSTER_NAME}-workers}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: OpenStackFloatingIPPool
metadata: {name: public}
spec:
  identityRef: {type: ClusterIdentity, name: shared, cloudName: prod}
  floatingIPNetwork: {filter: {name: public}}
  maxIPs: 0
  reclaimPolicy: Delete
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: OpenStackClusterIdentity
metadata: {name: shared}
spec:
  secretRef: {name: cloud, namespace: admin}
