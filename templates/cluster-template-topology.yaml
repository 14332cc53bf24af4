apiVersion: v1
kind: Secret
metadata:
  name: ${CLUSTER_NAME}-cloud-config
  labels:
    clusterctl.cluster.x-k8s.io/move: "true"
data:
  clouds.yaml: "${OPENSTACK_CLOUD_YAML_B64}"
  cacert: "${OPENSTACK_CLOUD_CACERT_B64:=Cg==}"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: "${CLUSTER_NAME}"
spec:
  clusterNetwork:
    pods:
      cidrBlocks: ["${POD_CIDR:=192.168.0.0/16}"]
  topology:
    classRef:
      name: ironstack
    version: "${KUBERNETES_VERSION}"
    controlPlane:
      replicas: ${CONTROL_PLANE_MACHINE_COUNT}
    workers:
      machineDeployments:
      - class: openstack
        name: md-0
        replicas: ${WORKER_MACHINE_COUNT}
    variables:
    - name: identityRef
      value:
        name: ${CLUSTER_NAME}-cloud-config
        # A block scalar keeps a name as text, whatever signs it has.
        cloudName: |-
          ${OPENSTACK_CLOUD}
    - name: apiServer
      value:
        port: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
        managedLoadBalancer:
          enabled: true
          provider: |-
            ${OPENSTACK_LOAD_BALANCER_PROVIDER:= }
    - name: externalNetworkID
      value: "${OPENSTACK_EXTERNAL_NETWORK_ID}"
    - name: nodeCIDR
      value: "${OPENSTACK_NODE_CIDR:=10.6.0.0/24}"
    - name: dnsNameservers
      # clusterctl takes an empty default for none, so this one is a space, which YAML drops.
      value: [${OPENSTACK_DNS_NAMESERVERS:= }]
    - name: managedSecurityGroups
      value:
        allowAllInClusterTraffic: true
        allowPodCIDRs: true
    - name: imageName
      value: |-
        ${OPENSTACK_IMAGE_NAME}
    - name: sshKeyName
      value: |-
        ${OPENSTACK_SSH_KEY_NAME:= }
    - name: controlPlaneFlavor
      value: |-
        ${OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR}
    - name: workerFlavor
      value: |-
        ${OPENSTACK_NODE_MACHINE_FLAVOR}
    - name: workerAvailabilityZone
      value: |-
        ${OPENSTACK_FAILURE_DOMAIN:= }
