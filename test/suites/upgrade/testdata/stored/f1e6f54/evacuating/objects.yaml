apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: HostEvacuation
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/down-time: "2027-01-04T10:43:33Z"
    ironstack.cluster.x-k8s.io/fence: BMC
    ironstack.cluster.x-k8s.io/id: 921e6688-86fe-419d-a21b-fe50f189ea8d
    ironstack.cluster.x-k8s.io/last-heartbeat: "2027-01-04T10:43:27Z"
    ironstack.cluster.x-k8s.io/mark: 5ff581dae96ff10e52eb36dcf39afd20
    ironstack.cluster.x-k8s.io/requests: |-
      b979fc20-3ce3-434a-96ef-a29430ca8409 1 2027-01-04T10:43:34.246862Z -
      f9528048-6b1d-4d1f-aaa6-14472cc1d0c5 1 2027-01-04T10:43:34.246863Z -
    ironstack.cluster.x-k8s.io/service-id: 7db62d6e-0591-47eb-b536-2543fe5f5007
    ironstack.cluster.x-k8s.io/timeline: |-
      Pending 2027-01-04T10:43:33.023952Z
      Fencing 2027-01-04T10:43:33.316431Z
      Evacuating 2027-01-04T10:43:33.837409Z
  creationTimestamp: "2027-01-04T10:43:33Z"
  generation: 1
  labels:
    ironstack.cluster.x-k8s.io/instanceha: evacuating
  name: evacuating-compute1-7526a3
  namespace: stored-evacuating
  uid: 2cd9185f-1051-4748-a927-95302d37b944
spec:
  host: compute1
  instanceHARef:
    name: evacuating
  trigger: Staleness
status:
  instances:
  - id: b979fc20-3ce3-434a-96ef-a29430ca8409
    keepsDisk: true
    name: first
    outcome: Pending
    projectID: 1e0faef9dd834b6ab656f8cabc2e1116
  - id: f9528048-6b1d-4d1f-aaa6-14472cc1d0c5
    keepsDisk: true
    name: second
    outcome: Pending
    projectID: 1e0faef9dd834b6ab656f8cabc2e1116
  phase: Evacuating
  record:
    downTime: "2027-01-04T10:43:33Z"
    fence: BMC
    id: 921e6688-86fe-419d-a21b-fe50f189ea8d
    lastHeartbeat: "2027-01-04T10:43:27Z"
    mark: 5ff581dae96ff10e52eb36dcf39afd20
    serviceID: 7db62d6e-0591-47eb-b536-2543fe5f5007
    timeline:
    - phase: Pending
      start: "2027-01-04T10:43:33.023952Z"
      took: 292ms
    - phase: Fencing
      start: "2027-01-04T10:43:33.316431Z"
      took: 521ms
    - phase: Evacuating
      start: "2027-01-04T10:43:33.837409Z"
  summary: 2 Pending
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHA
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/d301b227-449e-4fdd-99e1-eb762b7cd09f
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: evacuating
  namespace: stored-evacuating
  uid: d301b227-449e-4fdd-99e1-eb762b7cd09f
spec:
  bmcCheckInterval: 1h
  caBundleSecretName: evacuating-ca
  evacuation:
    replacementTimeout: 2m
    retries: 5
    timeout: 5m
    workers: 8
  fencingSecret: evacuating-fencing
  fencingTimeout: 30s
  identityRef:
    cloudName: test
    name: evacuating-admin
    type: Secret
  maxConcurrentHosts: 10
  pollInterval: 1s
  retention: 168h
  staleAfter: 5s
  thresholdPercent: 50
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: ""
    observedGeneration: 1
    reason: Acting
    status: "True"
    type: Acting
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:25Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: ""
    observedGeneration: 1
    reason: Fenceable
    status: "True"
    type: Fenceable
  fenceableHosts: 4
  fingerprints:
  - 2069cfdd51506e65
  - 404d2943234ec6f1
  - d45921c08fe8e687
  - eb313b1cad543dd6
  hosts: 4
  region: RegionOne
  silentHosts:
  - host: compute1
    message: see HostEvacuation evacuating-compute1-7526a3
    reason: Evacuating
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: bmc
  namespace: stored-evacuating
  uid: dbfc7a32-9677-42f2-b8e7-b7082912975f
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
  name: evacuating-admin
  namespace: stored-evacuating
  uid: ef612492-f219-452c-a44a-b8c066d5ec61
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
  name: evacuating-ca
  namespace: stored-evacuating
  uid: 6334926b-80bd-4ce0-9ba2-37d8d8b09418
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: evacuating-cloud
  namespace: stored-evacuating
  uid: 67878c09-5b40-48e8-b21b-50016c624b2d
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
  name: evacuating-fencing
  namespace: stored-evacuating
  uid: 4d1bdf4f-6825-46bb-ae5a-80b78d5f5668
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: ironic
  namespace: stored-evacuating
  uid: 3f9e49d0-869d-45bd-bb2b-62760a06beb5
type: Opaque
