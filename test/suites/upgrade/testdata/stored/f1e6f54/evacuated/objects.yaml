apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: HostEvacuation
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/down-time: "2027-01-04T10:43:35Z"
    ironstack.cluster.x-k8s.io/fence: BMC
    ironstack.cluster.x-k8s.io/id: 2d686bd1-05b0-4d79-8897-afa5435c0073
    ironstack.cluster.x-k8s.io/last-heartbeat: "2027-01-04T10:43:28Z"
    ironstack.cluster.x-k8s.io/mark: 99b4d25498488bab0f932952e567981b
    ironstack.cluster.x-k8s.io/requests: |-
      69827702-f53e-4bcc-a362-6979a123d0ea 1 2027-01-04T10:43:35.839433Z -
      717da0ce-a76d-4f33-98b4-d8ccbe5c5b4b 1 2027-01-04T10:43:35.839434Z -
    ironstack.cluster.x-k8s.io/service-id: 0414fe5d-85c2-4484-8044-0b8f07016f74
    ironstack.cluster.x-k8s.io/timeline: |-
      Pending 2027-01-04T10:43:34.2495Z
      Fencing 2027-01-04T10:43:34.43914Z
      Evacuating 2027-01-04T10:43:35.380946Z
      PoweringOn 2027-01-04T10:43:37.074643Z
      Restoring 2027-01-04T10:43:37.433738Z
      Completed 2027-01-04T10:43:38.42251Z
  creationTimestamp: "2027-01-04T10:43:34Z"
  generation: 1
  labels:
    ironstack.cluster.x-k8s.io/instanceha: evacuated
  name: evacuated-compute1-c71ac1
  namespace: stored-evacuated
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    kind: InstanceHA
    name: evacuated
    uid: 2a7e1780-fd06-403d-9d04-77373454a9fe
  uid: e3de5c07-3f39-4d68-93a9-93e219586e96
spec:
  host: compute1
  instanceHARef:
    name: evacuated
  trigger: Staleness
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:36Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  instances:
  - destination: compute2
    id: 69827702-f53e-4bcc-a362-6979a123d0ea
    keepsDisk: true
    name: second
    outcome: Evacuated
    projectID: a575b53f827d43ae9c458ac84ea17961
  - destination: compute2
    id: 717da0ce-a76d-4f33-98b4-d8ccbe5c5b4b
    keepsDisk: true
    name: first
    outcome: Evacuated
    projectID: a575b53f827d43ae9c458ac84ea17961
  phase: Completed
  record:
    downTime: "2027-01-04T10:43:35Z"
    fence: BMC
    id: 2d686bd1-05b0-4d79-8897-afa5435c0073
    lastHeartbeat: "2027-01-04T10:43:28Z"
    mark: 99b4d25498488bab0f932952e567981b
    requests:
    - attempt: 1
      instanceID: 69827702-f53e-4bcc-a362-6979a123d0ea
      time: "2027-01-04T10:43:35.839433Z"
    - attempt: 1
      instanceID: 717da0ce-a76d-4f33-98b4-d8ccbe5c5b4b
      time: "2027-01-04T10:43:35.839434Z"
    serviceID: 0414fe5d-85c2-4484-8044-0b8f07016f74
    timeline:
    - phase: Pending
      start: "2027-01-04T10:43:34.249500Z"
      took: 190ms
    - phase: Fencing
      start: "2027-01-04T10:43:34.439140Z"
      took: 942ms
    - phase: Evacuating
      start: "2027-01-04T10:43:35.380946Z"
      took: 1.694s
    - phase: PoweringOn
      start: "2027-01-04T10:43:37.074643Z"
      took: 359ms
    - phase: Restoring
      start: "2027-01-04T10:43:37.433738Z"
      took: 989ms
    - phase: Completed
      start: "2027-01-04T10:43:38.422510Z"
  summary: 2 Evacuated
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHA
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/2a7e1780-fd06-403d-9d04-77373454a9fe
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: evacuated
  namespace: stored-evacuated
  uid: 2a7e1780-fd06-403d-9d04-77373454a9fe
spec:
  bmcCheckInterval: 1h
  caBundleSecretName: evacuated-ca
  evacuation:
    replacementTimeout: 2m
    retries: 5
    timeout: 5m
    workers: 8
  fencingSecret: evacuated-fencing
  fencingTimeout: 30s
  identityRef:
    cloudName: test
    name: evacuated-admin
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
  - lastTransitionTime: "2027-01-04T10:43:25Z"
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
  - 3052270e77c33ff0
  - 65a9fa10391ec34d
  - 7ea2fca29d0e7cd8
  - e314c90cbe972545
  hosts: 4
  region: RegionOne
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: bmc
  namespace: stored-evacuated
  uid: 003cceb3-1e08-445e-b811-967ad5366159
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
  name: evacuated-admin
  namespace: stored-evacuated
  uid: 2814d1b4-0d02-462e-8fc2-a76b8357975f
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
  name: evacuated-ca
  namespace: stored-evacuated
  uid: fa8ae48b-9530-4886-b0fd-79e305971767
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: evacuated-cloud
  namespace: stored-evacuated
  uid: 1ec29eca-bf45-4943-a9ff-43597ee6c77f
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
  name: evacuated-fencing
  namespace: stored-evacuated
  uid: 452e4bd6-ae8b-40aa-8bbf-c38914ed24e8
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: ironic
  namespace: stored-evacuated
  uid: afd017c4-b78e-4f74-bc9a-891c5a149315
type: Opaque
