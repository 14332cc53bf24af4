apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: 6f29c4c0-3c41-422e-8546-bb3c672a52f2
    ironstack.cluster.x-k8s.io/instance-id: ec4ec9f8-f726-4834-b922-e30ce58d1e31
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/b6005876-33e2-4b20-b029-56dc6f86d8df
    ironstack.cluster.x-k8s.io/mark: c5a7391477158e119fc60b3a8a976aa1
    ironstack.cluster.x-k8s.io/port-ids: 254e99ff-e8f5-4627-be3b-1a3222a6b930
    ironstack.cluster.x-k8s.io/project-id: 384ea7a264ed476c8f07606ba8df8886
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/volume-ids: 681f7997-e39b-4809-b23e-aff229a7b0dc
  creationTimestamp: "2027-01-04T10:43:26Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  name: deleting
  namespace: stored-busy-servers
  uid: b6005876-33e2-4b20-b029-56dc6f86d8df
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: busy-servers-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
  rootVolume:
    sizeGiB: 1
  trunk: true
status:
  addresses:
  - address: 10.1.0.3
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:29Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:27Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 1d83ace77f643e77a41186db94e381fab8b401cf2eeedfa8e0e1b0a0
  instanceID: ec4ec9f8-f726-4834-b922-e30ce58d1e31
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///ec4ec9f8-f726-4834-b922-e30ce58d1e31
  record:
    attempt: 1
    id: 6f29c4c0-3c41-422e-8546-bb3c672a52f2
    instanceID: ec4ec9f8-f726-4834-b922-e30ce58d1e31
    mark: c5a7391477158e119fc60b3a8a976aa1
    portIDs:
    - 254e99ff-e8f5-4627-be3b-1a3222a6b930
    projectID: 384ea7a264ed476c8f07606ba8df8886
    region: RegionOne
    volumeIDs:
    - 681f7997-e39b-4809-b23e-aff229a7b0dc
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: 80d271e7-e382-41f1-b4d1-548c0336ad28
    ironstack.cluster.x-k8s.io/instance-id: 8831d97d-b23d-4358-9e0e-a0255addb084
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/bdf743f4-c792-47ab-95ff-2ac32b79a6a3
    ironstack.cluster.x-k8s.io/mark: 4f640a0a31f00b4e6d30259041b3304b
    ironstack.cluster.x-k8s.io/port-ids: f05f9763-330a-40c5-9f12-1c0a770ae1ed
    ironstack.cluster.x-k8s.io/project-id: 384ea7a264ed476c8f07606ba8df8886
    ironstack.cluster.x-k8s.io/reboot: once
    ironstack.cluster.x-k8s.io/reboot-result: Unconfirmed
    ironstack.cluster.x-k8s.io/reboot-token: once
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: rebooting
  namespace: stored-busy-servers
  uid: bdf743f4-c792-47ab-95ff-2ac32b79a6a3
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: busy-servers-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
status:
  addresses:
  - address: 10.1.0.2
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:25Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 1d83ace77f643e77a41186db94e381fab8b401cf2eeedfa8e0e1b0a0
  instanceID: 8831d97d-b23d-4358-9e0e-a0255addb084
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///8831d97d-b23d-4358-9e0e-a0255addb084
  record:
    attempt: 1
    id: 80d271e7-e382-41f1-b4d1-548c0336ad28
    instanceID: 8831d97d-b23d-4358-9e0e-a0255addb084
    mark: 4f640a0a31f00b4e6d30259041b3304b
    portIDs:
    - f05f9763-330a-40c5-9f12-1c0a770ae1ed
    projectID: 384ea7a264ed476c8f07606ba8df8886
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: 971b86dd-bce1-49d3-994d-e25612dedc7f
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c2c306e5-353b-4e4f-a733-babbb3522122
    ironstack.cluster.x-k8s.io/mark: 6a758e041e977fb5ffe90e70b55a3f26
    ironstack.cluster.x-k8s.io/project-id: 384ea7a264ed476c8f07606ba8df8886
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: unanswered
  namespace: stored-busy-servers
  uid: c2c306e5-353b-4e4f-a733-babbb3522122
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: busy-servers-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
  rootVolume:
    sizeGiB: 1
  trunk: true
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: volume unanswered-root is creating
    observedGeneration: 1
    reason: WaitingForVolumes
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    attempt: 1
    id: 971b86dd-bce1-49d3-994d-e25612dedc7f
    mark: 6a758e041e977fb5ffe90e70b55a3f26
    projectID: 384ea7a264ed476c8f07606ba8df8886
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: 3e0d971f-d0ed-4c09-9a08-a0c58ccd4eb7
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/8b2f0b80-ed99-488b-a013-7c0b9506509d
    ironstack.cluster.x-k8s.io/mark: b3d8262fb3f5554a418211d0561ad1a6
    ironstack.cluster.x-k8s.io/project-id: 384ea7a264ed476c8f07606ba8df8886
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: unsent
  namespace: stored-busy-servers
  uid: 8b2f0b80-ed99-488b-a013-7c0b9506509d
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: busy-servers-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
  rootVolume:
    sizeGiB: 1
  trunk: true
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: volume unsent-root is creating
    observedGeneration: 1
    reason: WaitingForVolumes
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    attempt: 1
    id: 3e0d971f-d0ed-4c09-9a08-a0c58ccd4eb7
    mark: b3d8262fb3f5554a418211d0561ad1a6
    projectID: 384ea7a264ed476c8f07606ba8df8886
    region: RegionOne
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-busy-servers
  uid: 76f2b7b1-9540-413e-a4da-1433122e2e7a
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-servers-admin
  namespace: stored-busy-servers
  uid: 8eee7436-0961-4cba-b1f9-23cd27645223
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-servers-ca
  namespace: stored-busy-servers
  uid: 8cf5cf87-ae59-4dc5-9367-13aba8989570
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
  name: busy-servers-cloud
  namespace: stored-busy-servers
  uid: 1a7a031a-dca4-464a-8379-e43b943b2848
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-servers-fencing
  namespace: stored-busy-servers
  uid: a072b40a-ee25-49e3-99ca-e902d46ffdfe
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-busy-servers
  uid: 1b5dd69c-55c4-4789-a78d-b81d4aff0799
type: Opaque
