apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: HostEvacuation
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/id: ef4c45f3-1824-49c7-a9d3-4c92085da5c5
    ironstack.cluster.x-k8s.io/last-heartbeat: "2027-01-04T10:43:29Z"
    ironstack.cluster.x-k8s.io/mark: eb73dbb9db60a23e6db0944f6f19b02e
    ironstack.cluster.x-k8s.io/service-id: 77f97c2d-22b2-43b4-8f86-748d4d596f27
    ironstack.cluster.x-k8s.io/timeline: |-
      Pending 2027-01-04T10:43:34.64651Z
      Fencing 2027-01-04T10:43:34.901232Z
  creationTimestamp: "2027-01-04T10:43:34Z"
  generation: 1
  labels:
    ironstack.cluster.x-k8s.io/instanceha: fencing
  name: fencing-compute1-15dfbf
  namespace: stored-fencing
  uid: 97cd5cb5-546f-4dbb-ab01-19ea4564dba2
spec:
  host: compute1
  instanceHARef:
    name: fencing
  trigger: Staleness
status:
  instances:
  - id: 489918dd-0356-4dfa-be55-8e124124a1f6
    keepsDisk: true
    name: first
    outcome: Pending
    projectID: c3680d7e3941455f97b021c739db3b10
  - id: 51c810b5-55cc-450c-b257-91e9252d5b6e
    keepsDisk: true
    name: second
    outcome: Pending
    projectID: c3680d7e3941455f97b021c739db3b10
  phase: Fencing
  record:
    id: ef4c45f3-1824-49c7-a9d3-4c92085da5c5
    lastHeartbeat: "2027-01-04T10:43:29Z"
    mark: eb73dbb9db60a23e6db0944f6f19b02e
    serviceID: 77f97c2d-22b2-43b4-8f86-748d4d596f27
    timeline:
    - phase: Pending
      start: "2027-01-04T10:43:34.646510Z"
      took: 255ms
    - phase: Fencing
      start: "2027-01-04T10:43:34.901232Z"
  summary: 2 Pending
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHA
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/2dd482e0-c45d-4067-805f-3fa17300db0b
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: fencing
  namespace: stored-fencing
  uid: 2dd482e0-c45d-4067-805f-3fa17300db0b
spec:
  bmcCheckInterval: 1h
  caBundleSecretName: fencing-ca
  evacuation:
    replacementTimeout: 2m
    retries: 5
    timeout: 5m
    workers: 8
  fencingSecret: fencing-fencing
  fencingTimeout: 30s
  identityRef:
    cloudName: test
    name: fencing-admin
    type: Secret
  maxConcurrentHosts: 10
  pollInterval: 1s
  retention: 168h
  staleAfter: 5s
  thresholdPercent: 50
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:27Z"
    message: ""
    observedGeneration: 1
    reason: Acting
    status: "True"
    type: Acting
  - lastTransitionTime: "2027-01-04T10:43:27Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:27Z"
    message: ""
    observedGeneration: 1
    reason: Fenceable
    status: "True"
    type: Fenceable
  fenceableHosts: 4
  fingerprints:
  - 20de42b180a5296c
  - 37672cce05a3405c
  - ec40ea78229d2f49
  - f2c182e171f97f86
  hosts: 4
  region: RegionOne
  silentHosts:
  - host: compute1
    message: see HostEvacuation fencing-compute1-15dfbf
    reason: Evacuating
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-fencing
  uid: bfdbd0f1-fb48-4df1-84ed-1b23aeb15b0c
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
  name: fencing-admin
  namespace: stored-fencing
  uid: da8c3028-f740-4a27-8886-fba3afab1eb1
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
  name: fencing-ca
  namespace: stored-fencing
  uid: 648ce28b-0536-494c-bb5d-33ab4bcc483f
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: fencing-cloud
  namespace: stored-fencing
  uid: f70e9b2e-7ad5-4335-addf-172c9d7a6365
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
  name: fencing-fencing
  namespace: stored-fencing
  uid: 71bb4c54-2d1e-45da-9177-8a40b0b36b1f
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-fencing
  uid: 89148ef7-0739-45da-a540-e8f288e935d3
type: Opaque
