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
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: "${CLUSTER_NAME}"
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: ${CLUSTER_NAME}-control-plane
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: "${CLUSTER_NAME}"
spec:
  apiServer:
    port: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
    managedLoadBalancer:
      enabled: true
      provider: |-
        ${OPENSTACK_LOAD_BALANCER_PROVIDER:= }
    enableFloatingIP: false
  openStack:
    identityRef:
      name: ${CLUSTER_NAME}-cloud-config
      # A block scalar keeps a name as text, whatever signs it has.
      cloudName: |-
        ${OPENSTACK_CLOUD}
    # Hosts must reach the instances at their own addresses, which a managed router's NAT would prevent.
    network:
      filter:
        name: |-
          ${OPENSTACK_NETWORK_NAME}
    enableExternalNetwork: false
    managedSecurityGroups:
      # This suits any CNI that always tunnels. To be stricter, list its ports in clusterNodesSecurityGroupRules.
      allowAllInClusterTraffic: true
      clusterNodesSecurityGroupRules:
      - name: hosts
        direction: ingress
        remoteIPPrefix: "${BAREMETAL_CIDR}"
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  replicas: ${CONTROL_PLANE_MACHINE_COUNT}
  version: "${KUBERNETES_VERSION}"
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: ironstack.cluster.x-k8s.io
        kind: IronstackMachineTemplate
        name: ${CLUSTER_NAME}-control-plane
  kubeadmConfigSpec:
    # cloud-init fills in the name and the ID, so a Node finds its Machine with no cloud provider.
    initConfiguration:
      # By itself kubeadm gives the endpoint one minute to answer, and then fails for good.
      timeouts:
        kubernetesAPICallSeconds: 300
      localAPIEndpoint:
        bindPort: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
        - {name: provider-id, value: "openstack:///{{ instance_id }}"}
    joinConfiguration:
      controlPlane:
        localAPIEndpoint:
          bindPort: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
        - {name: provider-id, value: "openstack:///{{ instance_id }}"}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  template:
    spec:
      openStack:
        flavor: |-
          ${OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR}
        image:
          filter:
            name: |-
              ${OPENSTACK_IMAGE_NAME}
        # clusterctl takes an empty default for none, so this one is a space, which YAML drops.
        sshKeyName: |-
          ${OPENSTACK_SSH_KEY_NAME:= }
        managedServerGroup:
          policy: soft-anti-affinity
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  clusterName: "${CLUSTER_NAME}"
  replicas: ${WORKER_MACHINE_COUNT}
  # A worker goes before its successor comes, so a rollout needs no spare host.
  rollout:
    strategy:
      type: RollingUpdate
      rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  remediation: {maxInFlight: 1}
  selector:
    matchLabels: {}
  template:
    metadata:
      labels:
        # Cluster API copies this to the Nodes, so that what needs Nova can be kept off them.
        node.cluster.x-k8s.io/bare-metal: "true"
    spec:
      clusterName: "${CLUSTER_NAME}"
      version: "${KUBERNETES_VERSION}"
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: ${CLUSTER_NAME}-md-0
      infrastructureRef:
        apiGroup: ironstack.cluster.x-k8s.io
        kind: IronstackMachineTemplate
        name: ${CLUSTER_NAME}-md-0
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  template:
    spec:
      bareMetal:
        hostNamespace: "${BAREMETAL_HOST_NAMESPACE:=${NAMESPACE}}"
        image:
          url: "${IMAGE_URL}"
          checksum: "${IMAGE_CHECKSUM}"
          format: "${IMAGE_FORMAT:=qcow2}"
        reuseHost: true
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          # Never add cloud-provider=external here: OpenStack's controller cannot initialize a host, which would stay tainted.
          # It may delete a Node that has no provider ID, but not one with this ID.
          kubeletExtraArgs:
          - {name: provider-id, value: "{{ ds.meta_data.provider_id }}"}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediationTemplate
metadata:
  name: "${CLUSTER_NAME}"
spec:
  template:
    spec: {}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  clusterName: "${CLUSTER_NAME}"
  selector:
    matchExpressions:
    - {key: cluster.x-k8s.io/control-plane, operator: Exists}
  checks:
    nodeStartupTimeoutSeconds: 1200
    # Ready=False is left out, because every Node has that until a CNI is installed.
    unhealthyNodeConditions:
    - {type: Ready, status: Unknown, timeoutSeconds: 120}
  remediation:
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: InstanceHARemediationTemplate
      name: "${CLUSTER_NAME}"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: ${CLUSTER_NAME}-workers
spec:
  clusterName: "${CLUSTER_NAME}"
  selector:
    matchExpressions:
    - {key: cluster.x-k8s.io/deployment-name, operator: Exists}
  checks:
    nodeStartupTimeoutSeconds: 3600
    unhealthyNodeConditions:
    # A host may take minutes to restart.
    - {type: Ready, status: Unknown, timeoutSeconds: 600}
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: ${MAX_UNHEALTHY_WORKERS:=20}
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: InstanceHARemediationTemplate
      name: "${CLUSTER_NAME}"
