apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 1
  name: half-made
  namespace: stored-half-made
  uid: a6a9d5ba-8ee8-4a30-84ea-315c55420bf3
spec:
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: half-made
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: |-
      * RemoteConnectionProbe: Remote connection not established yet
      * InfrastructureReady: connecting to http://127.0.0.1:39425/identity/identity/v3/
      * ControlPlaneAvailable: Please check controller logs for errors
    observedGeneration: 1
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: Remote connection not established yet
    observedGeneration: 1
    reason: ProbeFailed
    status: "False"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: connecting to http://127.0.0.1:39425/identity/identity/v3/
    observedGeneration: 1
    reason: Connecting
    status: "False"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: Waiting for the first control plane machine to have status.nodeRef set
    observedGeneration: 1
    reason: NotInitialized
    status: "False"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: Please check controller logs for errors
    observedGeneration: 1
    reason: InternalError
    status: Unknown
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NoWorkers
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane: {}
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:27Z"
        message: connecting to http://127.0.0.1:39425/identity/identity/v3/
        reason: Connecting
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:24Z"
        message: Waiting for the first control plane machine to have its status.nodeRef
          set
        reason: MissingNodeRef
        severity: Info
        status: "False"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-04T10:43:27Z"
        message: connecting to http://127.0.0.1:39425/identity/identity/v3/
        reason: Connecting
        status: "False"
        type: InfrastructureReady
  observedGeneration: 1
  phase: Provisioning
  workers: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 58f4ee7f-fe59-459c-8338-2874de9733fc
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/3ff79819-832b-4fd6-ae2b-ca25eb5079c3
    ironstack.cluster.x-k8s.io/mark: a2b5bd817116ff8e6f11c755e38da80f
    ironstack.cluster.x-k8s.io/project-id: f13f2910dc1449be9b8bf0379c95e6ac
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/resources: |-
      load-balancer 1 -
      network 1 3a5a43e3-8e32-4413-ae69-ca865ad612ff
      router 1 1e976d3b-6629-4b55-8795-b538d366925d
      security-group/controlplane 1 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
      security-group/worker 1 5e369b64-7646-4c1e-985d-22677358a0e0
      subnet/ipv4 1 8f684e43-bb13-42ef-afb0-1ac1436a7bd1
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: half-made
  name: half-made
  namespace: stored-half-made
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: half-made
    uid: a6a9d5ba-8ee8-4a30-84ea-315c55420bf3
  uid: 3ff79819-832b-4fd6-ae2b-ca25eb5079c3
spec:
  apiServer:
    managedLoadBalancer:
      enabled: true
  openStack:
    identityRef:
      cloudName: test
      name: half-made-cloud
      type: Secret
    managedSecurityGroups: {}
    managedSubnets:
    - cidr: 10.6.0.0/24
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: connecting to http://127.0.0.1:39425/identity/identity/v3/
    observedGeneration: 1
    reason: Connecting
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    id: 58f4ee7f-fe59-459c-8338-2874de9733fc
    mark: a2b5bd817116ff8e6f11c755e38da80f
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-half-made
  uid: 5518607e-b782-43cf-9dce-79d5c6e5d167
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: half-made-admin
  namespace: stored-half-made
  uid: 77e520a4-08d9-4df2-8696-60a68bfc483c
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: half-made-bootstrap
  namespace: stored-half-made
  uid: 47a2879a-0c8a-42ca-aafe-d0dfba0980af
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
  name: half-made-ca
  namespace: stored-half-made
  uid: 9bd346f1-68ef-41aa-bdb5-adbb2eee823c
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
  name: half-made-cloud
  namespace: stored-half-made
  uid: 6593590f-704d-492a-b8a6-77703c5187f6
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: half-made-fencing
  namespace: stored-half-made
  uid: 9b10e292-8147-43f9-a7c6-a6a71238b49f
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-half-made
  uid: b1c8c1b2-c10d-42a5-930e-489d2eb5aa8f
type: Opaque
