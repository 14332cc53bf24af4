apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: remediation
  namespace: stored-remediation
  uid: a69c3162-c1a4-4e8f-a133-6900683054fc
spec:
  controlPlaneEndpoint:
    host: api.invalid
    port: 6443
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: remediation
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: '* ControlPlaneAvailable: Please check controller logs for errors'
    observedGeneration: 2
    reason: AvailableUnknown
    status: Unknown
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: ""
    observedGeneration: 2
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:42Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: Please check controller logs for errors
    observedGeneration: 2
    reason: InternalError
    status: Unknown
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NoWorkers
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-04T10:43:41Z"
    message: |-
      * Machine remediation-first:
        * NodeHealthy: Waiting for Cluster control plane to be initialized
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:42Z"
    message: |-
      * Machine remediation-worker:
        * NodeHealthy: Waiting for Cluster control plane to be initialized
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane:
    desiredReplicas: 1
    replicas: 1
    versions:
    - replicas: 1
      version: v1.34.3
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:34Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:42Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-04T10:43:34Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
  failureDomains:
  - controlPlane: true
    name: az1
  initialization:
    infrastructureProvisioned: true
  observedGeneration: 2
  phase: Provisioned
  workers:
    desiredReplicas: 1
    replicas: 1
    versions:
    - replicas: 1
      version: v1.34.3
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediation
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: InstanceHARemediationTemplate.ironstack.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: remediation
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 41ab457d-29ac-4df5-be3c-bfadb8e252fb
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/05b5c47f-1b5a-4df6-b9dc-183a52544389
    ironstack.cluster.x-k8s.io/reboot-time: "2027-01-04T10:44:01Z"
    ironstack.cluster.x-k8s.io/reboots: "1"
  creationTimestamp: "2027-01-04T10:44:01Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-worker
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Machine
    name: remediation-worker
    uid: a6db5c43-9c7a-4aa4-9ba1-99e1b0e599cf
  uid: 05b5c47f-1b5a-4df6-b9dc-183a52544389
spec:
  bootTimeout: 1h
  evacuationTimeout: 15m
  maxReboots: 1
  powerOffTimeout: 2m
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: 'reboot 1 of 1: the Machine has until 11:44:01 UTC to become healthy'
    observedGeneration: 1
    reason: Rebooting
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    id: 41ab457d-29ac-4df5-be3c-bfadb8e252fb
    rebootTime: "2027-01-04T10:44:01Z"
    reboots: 1
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediationTemplate
metadata:
  creationTimestamp: "2027-01-04T10:43:46Z"
  generation: 1
  name: remediation
  namespace: stored-remediation
  uid: b895ca97-55e5-4746-a532-37c331f11457
spec:
  template:
    spec:
      bootTimeout: 1h
      evacuationTimeout: 15m
      maxReboots: 1
      powerOffTimeout: 2m
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 09399979-5acf-44ee-b198-bd9387554e86
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/bf729ed2-ad61-4c90-9853-fa2b84f4611d
    ironstack.cluster.x-k8s.io/mark: 49fa0ada87133be138dc4907e24db0bd
  creationTimestamp: "2027-01-04T10:43:29Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: remediation
    uid: a69c3162-c1a4-4e8f-a133-6900683054fc
  uid: bf729ed2-ad61-4c90-9853-fa2b84f4611d
spec:
  controlPlaneEndpoint:
    host: api.invalid
    port: 6443
  openStack:
    identityRef:
      cloudName: test
      name: remediation-cloud
      type: Secret
    network:
      filter:
        name: private
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomains:
  - controlPlane: true
    name: az1
  initialization:
    provisioned: true
  openStack:
    network:
      id: 78962470-0952-4837-92c7-ad258feae4ca
      name: private
    observedGeneration: 1
    portSecurity: true
  record:
    id: 09399979-5acf-44ee-b198-bd9387554e86
    mark: 49fa0ada87133be138dc4907e24db0bd
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/e7ec716c-fb80-4de1-a2dd-8d60e75c91eb
  creationTimestamp: "2027-01-04T10:43:34Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-first
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: remediation-first
    uid: 3e6083f5-4362-44de-af95-1bd76bd6cc75
  uid: e7ec716c-fb80-4de1-a2dd-8d60e75c91eb
spec:
  openStack:
    flavor: small
    image:
      filter:
        name: ubuntu
  providerID: openstack:///c0c32c0b-556c-4fe5-83cd-4a6756df3987
status:
  addresses:
  - address: 10.1.0.2
    type: InternalIP
  - address: remediation-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:35Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  initialization:
    provisioned: true
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/e2b4221f-a046-4078-adde-dcaabd130afe
  creationTimestamp: "2027-01-04T10:43:35Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-worker
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: remediation-worker
    uid: a6db5c43-9c7a-4aa4-9ba1-99e1b0e599cf
  uid: e2b4221f-a046-4078-adde-dcaabd130afe
spec:
  openStack:
    flavor: small
    image:
      filter:
        name: ubuntu
  providerID: openstack:///75772e44-706d-4980-9ac9-5006bc845b02
status:
  addresses:
  - address: 10.1.0.3
    type: InternalIP
  - address: remediation-worker
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:40Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:35Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  initialization:
    provisioned: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:34Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: remediation
    cluster.x-k8s.io/control-plane: ""
  name: remediation-first
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: remediation
    uid: a69c3162-c1a4-4e8f-a133-6900683054fc
  uid: 3e6083f5-4362-44de-af95-1bd76bd6cc75
spec:
  bootstrap:
    dataSecretName: remediation-bootstrap
  clusterName: remediation
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: remediation-first
  providerID: openstack:///c0c32c0b-556c-4fe5-83cd-4a6756df3987
  version: v1.34.3
status:
  addresses:
  - address: 10.1.0.2
    type: InternalIP
  - address: remediation-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:43Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:43Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:43Z"
    message: ""
    observedGeneration: 2
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 2
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:43:36Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:40Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:40Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:40Z"
        status: "True"
        type: NodeHealthy
  failureDomain: az1
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:40Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: remediation-first
  observedGeneration: 2
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:35Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-worker
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: remediation
    uid: a69c3162-c1a4-4e8f-a133-6900683054fc
  uid: a6db5c43-9c7a-4aa4-9ba1-99e1b0e599cf
spec:
  bootstrap:
    dataSecretName: remediation-bootstrap
  clusterName: remediation
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: remediation-worker
  providerID: openstack:///75772e44-706d-4980-9ac9-5006bc845b02
  version: v1.34.3
status:
  addresses:
  - address: 10.1.0.3
    type: InternalIP
  - address: remediation-worker
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NotReady
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: |-
      * NodeHealthy:
        * Node.AllConditions: Condition is Unknown
      * HealthCheckSucceeded:
        * Health check failed:
            * Condition Ready on Node is reporting status Unknown with reason  for more than 0s
    observedGeneration: 2
    reason: NotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:40Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: '* Node.AllConditions: Condition is Unknown'
    observedGeneration: 2
    reason: NodeHealthyUnknown
    status: Unknown
    type: NodeHealthy
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NodeReadyUnknown
    status: Unknown
    type: NodeReady
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: |-
      Health check failed:
        * Condition Ready on Node is reporting status Unknown with reason  for more than 0s
    observedGeneration: 2
    reason: UnhealthyNode
    status: "False"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: ""
    observedGeneration: 2
    reason: WaitingForRemediation
    status: "False"
    type: ExternallyRemediated
  - lastTransitionTime: "2027-01-04T10:43:36Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:44:01Z"
        message: Condition Ready on Node is reporting status Unknown with reason  for
          more than 0s
        reason: UnhealthyNode
        severity: Warning
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:44:01Z"
        message: Condition Ready on Node is reporting status Unknown with reason  for
          more than 0s
        reason: UnhealthyNode
        severity: Warning
        status: "False"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-04T10:43:41Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:45Z"
        message: Node condition Ready is Unknown. Node condition MemoryPressure is
          Unknown. Node condition DiskPressure is Unknown. Node condition PIDPressure
          is Unknown
        reason: NodeConditionsFailed
        status: Unknown
        type: NodeHealthy
  failureDomain: az1
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:41Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: remediation-worker
  observedGeneration: 2
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  creationTimestamp: "2027-01-04T10:43:46Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: remediation
    uid: a69c3162-c1a4-4e8f-a133-6900683054fc
  uid: 4a75c848-a488-45ae-8912-a770ddac3319
spec:
  checks:
    nodeStartupTimeoutSeconds: 600
    unhealthyNodeConditions:
    - status: Unknown
      timeoutSeconds: 0
      type: Ready
  clusterName: remediation
  remediation:
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: InstanceHARemediationTemplate
      name: remediation
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: remediation
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:44:01Z"
    message: ""
    observedGeneration: 1
    reason: RemediationAllowed
    status: "True"
    type: RemediationAllowed
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  currentHealthy: 1
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:44:01Z"
        status: "True"
        type: RemediationAllowed
  expectedMachines: 2
  observedGeneration: 1
  remediationsAllowed: 1
  targets:
  - remediation-first
  - remediation-worker
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/remediation-first
    ironstack.cluster.x-k8s.io/id: f8f38742-4231-404c-a894-375aac4c1f2b
    ironstack.cluster.x-k8s.io/instance-id: c0c32c0b-556c-4fe5-83cd-4a6756df3987
    ironstack.cluster.x-k8s.io/machine: remediation-first
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/55f08b7c-fa79-4d77-84cd-58d4ef19e398
    ironstack.cluster.x-k8s.io/mark: 4c7e708a55df0ecf27c0a6867dd3a364
    ironstack.cluster.x-k8s.io/port-ids: 648458e9-1097-4180-a8af-d54b4267a1d7
    ironstack.cluster.x-k8s.io/project-id: 4176c7a8af3c46898f6092e1a88a64a9
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:37Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-first
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: remediation-first
    uid: e7ec716c-fb80-4de1-a2dd-8d60e75c91eb
  uid: 55f08b7c-fa79-4d77-84cd-58d4ef19e398
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: remediation-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      id: 78962470-0952-4837-92c7-ad258feae4ca
  serverMetadata:
  - key: instanceha:rebuild
    value: "false"
  userDataRef:
    name: remediation-bootstrap
status:
  addresses:
  - address: 10.1.0.2
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 173ec80e2614f6eed8c3ccf256b648539ac2f26c6d51d57eac7c9d52
  instanceID: c0c32c0b-556c-4fe5-83cd-4a6756df3987
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///c0c32c0b-556c-4fe5-83cd-4a6756df3987
  record:
    attempt: 1
    id: f8f38742-4231-404c-a894-375aac4c1f2b
    instanceID: c0c32c0b-556c-4fe5-83cd-4a6756df3987
    mark: 4c7e708a55df0ecf27c0a6867dd3a364
    portIDs:
    - 648458e9-1097-4180-a8af-d54b4267a1d7
    projectID: 4176c7a8af3c46898f6092e1a88a64a9
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/remediation-worker
    ironstack.cluster.x-k8s.io/id: 4a8df26f-a251-4693-a168-4805273cbd6b
    ironstack.cluster.x-k8s.io/instance-id: 75772e44-706d-4980-9ac9-5006bc845b02
    ironstack.cluster.x-k8s.io/machine: remediation-worker
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/98eef47d-8d78-4eb1-ac40-41dd9051a6db
    ironstack.cluster.x-k8s.io/mark: 74d0cab31f93ed08f6ee65c9f940a2b3
    ironstack.cluster.x-k8s.io/port-ids: c4c3df98-6272-4353-8492-9e815754e19b
    ironstack.cluster.x-k8s.io/project-id: 4176c7a8af3c46898f6092e1a88a64a9
    ironstack.cluster.x-k8s.io/reboot: 41ab457d-29ac-4df5-be3c-bfadb8e252fb.1
    ironstack.cluster.x-k8s.io/reboot-result: Done
    ironstack.cluster.x-k8s.io/reboot-token: 41ab457d-29ac-4df5-be3c-bfadb8e252fb.1
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/repairs: 41ab457d-29ac-4df5-be3c-bfadb8e252fb 2027-01-04T10:44:01Z
  creationTimestamp: "2027-01-04T10:43:38Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: remediation
  name: remediation-worker
  namespace: stored-remediation
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: remediation-worker
    uid: e2b4221f-a046-4078-adde-dcaabd130afe
  uid: 98eef47d-8d78-4eb1-ac40-41dd9051a6db
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: remediation-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      id: 78962470-0952-4837-92c7-ad258feae4ca
  serverMetadata:
  - key: instanceha:rebuild
    value: "false"
  userDataRef:
    name: remediation-bootstrap
status:
  addresses:
  - address: 10.1.0.3
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 173ec80e2614f6eed8c3ccf256b648539ac2f26c6d51d57eac7c9d52
  instanceID: 75772e44-706d-4980-9ac9-5006bc845b02
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///75772e44-706d-4980-9ac9-5006bc845b02
  reboot:
    result: Done
    token: 41ab457d-29ac-4df5-be3c-bfadb8e252fb.1
  record:
    attempt: 1
    id: 4a8df26f-a251-4693-a168-4805273cbd6b
    instanceID: 75772e44-706d-4980-9ac9-5006bc845b02
    mark: 74d0cab31f93ed08f6ee65c9f940a2b3
    portIDs:
    - c4c3df98-6272-4353-8492-9e815754e19b
    projectID: 4176c7a8af3c46898f6092e1a88a64a9
    region: RegionOne
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-remediation
  uid: daa2ac28-9501-460d-a88e-79dbc77daee7
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-remediation
  uid: 92081708-a092-4eef-92cd-d37219897355
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: remediation-admin
  namespace: stored-remediation
  uid: d564d004-9840-4039-b2ea-aa0d71479ac5
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: remediation-bootstrap
  namespace: stored-remediation
  uid: fb5c87d4-c7ee-41cc-b50c-2059d31a397d
stringData:
  value: |
    #cloud-config
    {}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: remediation-ca
  namespace: stored-remediation
  uid: de17c000-fe37-4894-8611-a2440f9c2629
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: remediation-cloud
  namespace: stored-remediation
  uid: 3fbcb6f4-7e66-4063-a073-c962e3870f6d
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: remediation-fencing
  namespace: stored-remediation
  uid: c75f2bff-0ca5-4971-9c3c-b9a4be612203
type: Opaque
