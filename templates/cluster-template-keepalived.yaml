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
    keepalived: {}
  openStack:
    identityRef:
      name: ${CLUSTER_NAME}-cloud-config
      # A block scalar keeps a name as text, whatever signs it has.
      cloudName: |-
        ${OPENSTACK_CLOUD}
    externalNetwork:
      id: "${OPENSTACK_EXTERNAL_NETWORK_ID}"
    managedSubnets:
    - cidr: "${OPENSTACK_NODE_CIDR:=10.6.0.0/24}"
      # clusterctl takes an empty default for none, so this one is a space, which YAML drops.
      dnsNameservers: [${OPENSTACK_DNS_NAMESERVERS:= }]
    managedSecurityGroups:
      # This suits any CNI that always tunnels. To be stricter, list its ports in clusterNodesSecurityGroupRules.
      allowAllInClusterTraffic: true
      # A CNI that routes needs this too. It is off because the floating IP leads straight to the control plane,
      # where every port would be open to a client whose own address is in POD_CIDR.
      allowPodCIDRs: ${OPENSTACK_ALLOW_POD_CIDRS:=false}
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
    files:
    # The provider writes this Secret once it has reserved the address.
    - path: /etc/kubernetes/manifests/keepalived.yaml
      owner: root:root
      permissions: "0600"
      contentFrom:
        secret:
          name: ${CLUSTER_NAME}-keepalived
          key: keepalived.yaml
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
  selector:
    matchLabels: {}
  template:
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
      openStack:
        flavor: |-
          ${OPENSTACK_NODE_MACHINE_FLAVOR}
        availabilityZone: |-
          ${OPENSTACK_FAILURE_DOMAIN:= }
        image:
          filter:
            name: |-
              ${OPENSTACK_IMAGE_NAME}
        sshKeyName: |-
          ${OPENSTACK_SSH_KEY_NAME:= }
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
          kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///{{ instance_id }}"}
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
    nodeStartupTimeoutSeconds: 1200
    unhealthyNodeConditions:
    - {type: Ready, status: Unknown, timeoutSeconds: 120}
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: ${MAX_UNHEALTHY_WORKERS:=20}
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: InstanceHARemediationTemplate
      name: "${CLUSTER_NAME}"
