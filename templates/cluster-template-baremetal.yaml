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
    fixedIP: "${CONTROL_PLANE_ENDPOINT_HOST}"
    port: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
    keepalived: {}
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
    # cloud-init fills in the name and the ID from the config drive, so a Node finds its Machine with no cloud provider.
    initConfiguration:
      # By itself kubeadm gives the endpoint one minute to answer, and then fails for good.
      timeouts:
        kubernetesAPICallSeconds: 300
      localAPIEndpoint:
        bindPort: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
        - {name: provider-id, value: "{{ ds.meta_data.provider_id }}"}
    joinConfiguration:
      controlPlane:
        localAPIEndpoint:
          bindPort: ${CONTROL_PLANE_ENDPOINT_PORT:=6443}
      nodeRegistration:
        name: "{{ local_hostname }}"
        kubeletExtraArgs:
        - {name: provider-id, value: "{{ ds.meta_data.provider_id }}"}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  template:
    spec:
      bareMetal:
        hostNamespace: "${BAREMETAL_HOST_NAMESPACE:=${NAMESPACE}}"
        image:
          url: "${IMAGE_URL}"
          checksum: "${IMAGE_CHECKSUM}"
          format: "${IMAGE_FORMAT:=qcow2}"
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
    nodeStartupTimeoutSeconds: 3600
    # Ready=False is left out, because every Node has that until a CNI is installed.
    unhealthyNodeConditions:
    # A host may take minutes to restart.
    - {type: Ready, status: Unknown, timeoutSeconds: 600}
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
