apiVersion: ipam.cluster.x-k8s.io/v1beta2
kind: IPAddress
metadata:
  creationTimestamp: "2027-01-04T10:43:32Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: claim
  namespace: stored-servers
  ownerReferences:
  - apiVersion: ipam.cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: IPAddressClaim
    name: claim
    uid: 23d7699d-f756-4195-b137-952c51cbaafc
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: true
    controller: false
    kind: OpenStackFloatingIPPool
    name: public
    uid: d4255bcd-415a-4e65-a24b-041a69bca745
  uid: 5f668a4d-b8bb-416c-8f14-cf05b2da8c00
spec:
  address: 203.0.113.4
  claimRef:
    name: claim
  poolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
  prefix: 32
---
apiVersion: ipam.cluster.x-k8s.io/v1beta2
kind: IPAddress
metadata:
  creationTimestamp: "2027-01-04T10:43:28Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: web-f0f5df84-floating
  namespace: stored-servers
  ownerReferences:
  - apiVersion: ipam.cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: IPAddressClaim
    name: web-f0f5df84-floating
    uid: f797b8b9-c1bd-4b3a-9d74-ee37aebf786e
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: true
    controller: false
    kind: OpenStackFloatingIPPool
    name: public
    uid: d4255bcd-415a-4e65-a24b-041a69bca745
  uid: edcd52b2-8594-429f-931d-f7460bbe3143
spec:
  address: 203.0.113.3
  claimRef:
    name: web-f0f5df84-floating
  poolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
  prefix: 32
---
apiVersion: ipam.cluster.x-k8s.io/v1beta2
kind: IPAddressClaim
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: claim
  namespace: stored-servers
  uid: 23d7699d-f756-4195-b137-952c51cbaafc
spec:
  poolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
status:
  addressRef:
    name: claim
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
---
apiVersion: ipam.cluster.x-k8s.io/v1beta2
kind: IPAddressClaim
metadata:
  creationTimestamp: "2027-01-04T10:43:25Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: web-f0f5df84-floating
  namespace: stored-servers
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: OpenStackServer
    name: web
    uid: 35aedea9-e625-41d4-91d0-125dd9578be2
  uid: f797b8b9-c1bd-4b3a-9d74-ee37aebf786e
spec:
  poolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
status:
  addressRef:
    name: web-f0f5df84-floating
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:29Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackFloatingIPPool
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "2"
    ironstack.cluster.x-k8s.io/id: 269fde93-8b86-4fb0-ae16-7c10a446a3a0
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/d4255bcd-415a-4e65-a24b-041a69bca745
    ironstack.cluster.x-k8s.io/mark: 54fe5ced8b157a0d710bad9b260501c2
    ironstack.cluster.x-k8s.io/project-id: 68211febfd5c4f249cc5e4e7c7493db9
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: public
  namespace: stored-servers
  uid: d4255bcd-415a-4e65-a24b-041a69bca745
spec:
  identityRef:
    cloudName: test
    name: servers-cloud
    type: Secret
  reclaimPolicy: Delete
status:
  claimedIPs:
  - 203.0.113.3
  - 203.0.113.4
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:25Z"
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
  floatingIPNetwork:
    id: db587606-2fa6-463a-888b-02cc03242cb9
    name: public
  record:
    attempt: 2
    id: 269fde93-8b86-4fb0-ae16-7c10a446a3a0
    mark: 54fe5ced8b157a0d710bad9b260501c2
    projectID: 68211febfd5c4f249cc5e4e7c7493db9
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: ecc68c52-3cef-44df-861e-ff1f1a9bbb34
    ironstack.cluster.x-k8s.io/instance-id: 143facd6-39f4-4428-9b7a-b1c32eec7779
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/0d0af55f-c012-455f-a6e1-4b66cf8c4d49
    ironstack.cluster.x-k8s.io/mark: ae55f6a17840bd6a544981f20d574d62
    ironstack.cluster.x-k8s.io/port-ids: 3b5ead3d-a98d-49d1-b45d-b0088db01351
    ironstack.cluster.x-k8s.io/project-id: 68211febfd5c4f249cc5e4e7c7493db9
    ironstack.cluster.x-k8s.io/reboot: once
    ironstack.cluster.x-k8s.io/reboot-result: Done
    ironstack.cluster.x-k8s.io/reboot-token: once
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:22Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: rebooted
  namespace: stored-servers
  uid: 0d0af55f-c012-455f-a6e1-4b66cf8c4d49
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: servers-cloud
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
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: cb68aea009c5a8d18703e50f8dee35d7aad0381acd296f70585c00e8
  instanceID: 143facd6-39f4-4428-9b7a-b1c32eec7779
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///143facd6-39f4-4428-9b7a-b1c32eec7779
  reboot:
    result: Done
    token: once
  record:
    attempt: 1
    id: ecc68c52-3cef-44df-861e-ff1f1a9bbb34
    instanceID: 143facd6-39f4-4428-9b7a-b1c32eec7779
    mark: ae55f6a17840bd6a544981f20d574d62
    portIDs:
    - 3b5ead3d-a98d-49d1-b45d-b0088db01351
    projectID: 68211febfd5c4f249cc5e4e7c7493db9
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: 6770d0a0-2451-410d-bbe1-828a7c6335b7
    ironstack.cluster.x-k8s.io/instance-id: 4582b3d1-e3ae-4d03-b41b-e2f151b61f52
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/edd20bff-a955-42f8-810b-af10e7d8c605
    ironstack.cluster.x-k8s.io/mark: f242aeb881ae762d88c9d38d3ffceca4
    ironstack.cluster.x-k8s.io/port-ids: 4926d288-bdd3-4965-86c2-78e747f04362
    ironstack.cluster.x-k8s.io/project-id: 68211febfd5c4f249cc5e4e7c7493db9
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:22Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: stopped
  namespace: stored-servers
  uid: edd20bff-a955-42f8-810b-af10e7d8c605
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: servers-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
  power: Stopped
status:
  addresses:
  - address: 10.1.0.3
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:26Z"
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
  hostID: cb68aea009c5a8d18703e50f8dee35d7aad0381acd296f70585c00e8
  instanceID: 4582b3d1-e3ae-4d03-b41b-e2f151b61f52
  instanceState: SHUTOFF
  power: Stopped
  providerID: openstack:///4582b3d1-e3ae-4d03-b41b-e2f151b61f52
  record:
    attempt: 1
    id: 6770d0a0-2451-410d-bbe1-828a7c6335b7
    instanceID: 4582b3d1-e3ae-4d03-b41b-e2f151b61f52
    mark: f242aeb881ae762d88c9d38d3ffceca4
    portIDs:
    - 4926d288-bdd3-4965-86c2-78e747f04362
    projectID: 68211febfd5c4f249cc5e4e7c7493db9
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: e03f8b84-127e-4b4c-8322-d350acad6243
    ironstack.cluster.x-k8s.io/instance-id: 888f8933-961d-4e5e-a6fc-0e2c6f764023
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/35aedea9-e625-41d4-91d0-125dd9578be2
    ironstack.cluster.x-k8s.io/mark: f0f5df84149f3cfa054598116f1dafae
    ironstack.cluster.x-k8s.io/pooled-floating-ip: 203.0.113.3
    ironstack.cluster.x-k8s.io/port-ids: 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
    ironstack.cluster.x-k8s.io/project-id: 68211febfd5c4f249cc5e4e7c7493db9
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/volume-ids: b1140f53-0e76-4ee7-aa30-534436ef9e71
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  name: web
  namespace: stored-servers
  uid: 35aedea9-e625-41d4-91d0-125dd9578be2
spec:
  flavor: small
  floatingIPPoolRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: OpenStackFloatingIPPool
    name: public
  identityRef:
    cloudName: test
    name: servers-cloud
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
  tags:
  - ours
  trunk: true
  userDataRef:
    name: boot
status:
  addresses:
  - address: 10.1.0.4
    type: InternalIP
  - address: 203.0.113.3
    type: ExternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: cb68aea009c5a8d18703e50f8dee35d7aad0381acd296f70585c00e8
  instanceID: 888f8933-961d-4e5e-a6fc-0e2c6f764023
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///888f8933-961d-4e5e-a6fc-0e2c6f764023
  record:
    attempt: 1
    floatingIP: 203.0.113.3
    id: e03f8b84-127e-4b4c-8322-d350acad6243
    instanceID: 888f8933-961d-4e5e-a6fc-0e2c6f764023
    mark: f0f5df84149f3cfa054598116f1dafae
    portIDs:
    - 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
    projectID: 68211febfd5c4f249cc5e4e7c7493db9
    region: RegionOne
    volumeIDs:
    - b1140f53-0e76-4ee7-aa30-534436ef9e71
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-servers
  uid: 84ece7aa-54b9-42b0-89fa-770cea8431e3
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:19Z"
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: boot
  namespace: stored-servers
  uid: e06d3bd2-4812-4ab4-80d5-193f07c559b4
stringData:
  value: |
    #cloud-config
    {}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-servers
  uid: 740053f9-ae35-4451-8c93-15731cf1fdab
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: servers-admin
  namespace: stored-servers
  uid: f7764701-dae4-4477-9a17-581a0901eb8e
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: servers-ca
  namespace: stored-servers
  uid: 072929e5-43cc-4264-b0c6-2d4c4bc0daf1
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
  name: servers-cloud
  namespace: stored-servers
  uid: 8f943b9f-4344-47be-adbe-4530b47ceb4f
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: servers-fencing
  namespace: stored-servers
  uid: 9edfd4ea-48bf-4f1a-a9ce-d1becc9e2c2b
type: Opaque
