apiVersion: ipam.cluster.x-k8s.io/v1beta2
kind: IPAddressClaim
metadata:
  creationTimestamp: "2027-01-04T10:43:21Z"
  generation: 1
  name: claim
  namespace: stored-busy-pool
  uid: 2bc2d1e1-1376-4941-91dd-0fa43d011eac
spec:
  poolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackFloatingIPPool
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: f45f82be-ee7d-4196-8759-3f0569a012e8
    ironstack.cluster.x-k8s.io/loose-attempts: "1"
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/7d7e034e-b2c4-4ee5-8b45-c9cb6461870c
    ironstack.cluster.x-k8s.io/mark: f003d2b79f36a09b3ee96081f05052d1
    ironstack.cluster.x-k8s.io/project-id: d439119521f34cb7afd525d8345d3212
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: public
  namespace: stored-busy-pool
  uid: 7d7e034e-b2c4-4ee5-8b45-c9cb6461870c
spec:
  identityRef:
    cloudName: test
    name: busy-pool-cloud
    type: Secret
  reclaimPolicy: Delete
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: connecting to http://127.0.0.1:46865/identity/identity/v3/
    observedGeneration: 1
    reason: Connecting
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:26Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    id: f45f82be-ee7d-4196-8759-3f0569a012e8
    mark: f003d2b79f36a09b3ee96081f05052d1
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: bmc
  namespace: stored-busy-pool
  uid: 00faff91-99d8-4938-a022-c39d52542fb4
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-pool-admin
  namespace: stored-busy-pool
  uid: 7a3b5946-5f73-453b-9942-c6caf16285d2
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-pool-ca
  namespace: stored-busy-pool
  uid: 268aed52-76f7-4f2a-bff7-9c847d7bb912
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
  name: busy-pool-cloud
  namespace: stored-busy-pool
  uid: 8785de32-c9f8-4ada-a676-222c29ee6071
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-pool-fencing
  namespace: stored-busy-pool
  uid: c9aaf102-e9a2-49a8-9392-538292498d05
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: ironic
  namespace: stored-busy-pool
  uid: a7b6b066-83a2-4be7-a670-e85f3ef90e80
type: Opaque
