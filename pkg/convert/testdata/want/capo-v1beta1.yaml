# A template for clusterctl.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
    name: ${CLUSTER_NAME}
spec:
    infrastructureRef:
        apiVersion: ironstack.cluster.x-k8s.io/v1alpha1   # the provider
        kind: IronstackCluster
        name: ${CLUSTER_NAME}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: ${CLUSTER_NAME}
  labels:
    team: shop
spec:
  openStack:
    identityRef:
      name: "${CLUSTER_NAME}-cloud"
      cloudName: ${OPENSTACK_CLOUD}
    enableExternalNetwork: true
    managedNetwork:
      enablePortSecurity: true
      mtu: 1400 # the tunnels take the rest
    managedRouter:
      externalIPs:
      - fixedIP: 203.0.113.2
        subnet:
          filter:
            name: public
    managedSubnets:
    - cidr: 10.6.0.0/24
      dnsNameservers: [${DNS_SERVERS}]
    managedSecurityGroups:
      clusterNodesSecurityGroupRules:
      - name: bgp
        direction: ingress
        etherType: IPv4
        protocol: tcp
        portRangeMin: 179
        portRangeMax: 179
        remoteManagedGroups: [controlplane, worker]
    bastion:
      spec:
        flavor: small
        image:
          filter:
            name: debian
        ports:
        - enablePortSecurity: false
  apiServer:
    managedLoadBalancer:
      enabled: true
      allowedCIDRs: [198.51.100.0/24]
      monitor:
        delay: 5
    floatingIP: 203.0.113.10
    fixedIP: 10.6.0.9
    port: ${API_PORT:=6443}
    enableFloatingIP: true
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  template:
    spec:
      openStack:
        flavor: ${FLAVOR}
        image:
          filter:
            name: "${IMAGE}"
        rootVolume:
          sizeGiB: ${DISK:=40}
          availabilityZone:
            from: Machine
        serverMetadata:
        - key: empty
          value: ""
        - key: zip
          value: "007"
        floatingIPPoolRef:
          apiGroup: ironstack.cluster.x-k8s.io
          kind: OpenStackFloatingIPPool
          name: public
        ports:
        - network:
            filter:
              name: private
        - enablePortSecurity: false
          nameSuffix: data
          network:
            filter:
              name: private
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
      infrastructureRef: {apiVersion: ironstack.cluster.x-k8s.io/v1alpha1, kind: IronstackMachineTemplate, name: ${CLUSTER_NAME}-workers}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackFloatingIPPool
metadata:
  name: public
spec:
  identityRef:
    type: ClusterIdentity
    name: shared
    cloudName: prod
  floatingIPNetwork:
    filter:
      name: public
  maxIPs: 0
  reclaimPolicy: Delete
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackClusterIdentity
metadata:
  name: shared
spec:
  secretRef:
    name: cloud
    namespace: admin
  namespaceSelector: {}
