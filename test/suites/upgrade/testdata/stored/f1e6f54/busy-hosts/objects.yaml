apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/bmc: cleaning.stored-busy-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:25:ee:8f:9a:01
    ironstack.cluster.x-k8s.io/claim: stored-busy-hosts/cleaning
    ironstack.cluster.x-k8s.io/claim-mark: fa9f02450f765b956465d8afe9b1fabd
    ironstack.cluster.x-k8s.io/id: 873df6f1-b62f-4edd-ae66-ed817066a4d0
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/67b89b2f-2571-491d-93ed-12b7e69acf43
    ironstack.cluster.x-k8s.io/mark: 5d19d8a12fe7b8f497afc6222e32df5b
    ironstack.cluster.x-k8s.io/state: Cleaning
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: cleaning
  namespace: stored-busy-hosts
  uid: 67b89b2f-2571-491d-93ed-12b7e69acf43
spec:
  bmc:
    address: redfish://cleaning.stored-busy-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:25:ee:8f:9a:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:25:ee:8f:9a:01
      name: eno1
    - mac: 52:25:ee:8f:9a:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: S25EE8F9A
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c50025ee8f9a"
      wwnWithExtension: "0x5000c50025ee8f9a"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: H25EE8F9A
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c50025ee8f9a"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c50025ee8f9a01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-cleaning
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: powering the host off and erasing its disks' metadata
    observedGeneration: 2
    reason: Releasing
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  disks: 1x515GB,1x4.29TB
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:25:ee:8f:9a:01
      name: eno1
    - mac: 52:25:ee:8f:9a:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: S25EE8F9A
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c50025ee8f9a"
      wwnWithExtension: "0x5000c50025ee8f9a"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: H25EE8F9A
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c50025ee8f9a"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c50025ee8f9a01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-cleaning
  nodeID: 96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  power: Running
  powerTime: "2027-01-04T10:43:36Z"
  record:
    attempt: 1
    bmc: cleaning.stored-busy-hosts.example/redfish/v1/systems/1
    bootMAC: 52:25:ee:8f:9a:01
    claim: stored-busy-hosts/cleaning
    claimMark: fa9f02450f765b956465d8afe9b1fabd
    id: 873df6f1-b62f-4edd-ae66-ed817066a4d0
    mark: 5d19d8a12fe7b8f497afc6222e32df5b
    state: Cleaning
  state: Cleaning
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/bmc: deploying.stored-busy-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:ad:17:cf:67:01
    ironstack.cluster.x-k8s.io/claim: stored-busy-hosts/deploying
    ironstack.cluster.x-k8s.io/claim-mark: 6131fe3ff38115a5b843bef46161d5bf
    ironstack.cluster.x-k8s.io/id: 21fd483f-c6de-4b6d-b8b6-517781c0de34
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/9d594f49-1398-41c7-b7bf-1d1c65f0c0c6
    ironstack.cluster.x-k8s.io/mark: 006fb09177351bddc028d631c13e3e97
    ironstack.cluster.x-k8s.io/state: Deploying
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: deploying
  namespace: stored-busy-hosts
  uid: 9d594f49-1398-41c7-b7bf-1d1c65f0c0c6
spec:
  bmc:
    address: redfish://deploying.stored-busy-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:ad:17:cf:67:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:ad:17:cf:67:01
      name: eno1
    - mac: 52:ad:17:cf:67:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SAD17CF67
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500ad17cf67"
      wwnWithExtension: "0x5000c500ad17cf67"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HAD17CF67
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500ad17cf67"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500ad17cf6701
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-deploying
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  disks: 1x515GB,1x4.29TB
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:ad:17:cf:67:01
      name: eno1
    - mac: 52:ad:17:cf:67:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SAD17CF67
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500ad17cf67"
      wwnWithExtension: "0x5000c500ad17cf67"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HAD17CF67
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500ad17cf67"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500ad17cf6701
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-deploying
  nodeID: 107fe69f-7bc3-540f-a63c-255c9971ea27
  power: Running
  powerTime: "2027-01-04T10:43:32Z"
  record:
    attempt: 1
    bmc: deploying.stored-busy-hosts.example/redfish/v1/systems/1
    bootMAC: 52:ad:17:cf:67:01
    claim: stored-busy-hosts/deploying
    claimMark: 6131fe3ff38115a5b843bef46161d5bf
    id: 21fd483f-c6de-4b6d-b8b6-517781c0de34
    mark: 006fb09177351bddc028d631c13e3e97
    state: Deploying
  state: Deploying
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/bmc: inspecting.stored-busy-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:da:d5:da:ed:01
    ironstack.cluster.x-k8s.io/id: 9e55c312-a524-431a-8f30-f01897f4f4ce
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c4513061-1f9c-47dc-859e-0f0d4cc30f1b
    ironstack.cluster.x-k8s.io/mark: e71d7102bf187615cebff58cd0690888
    ironstack.cluster.x-k8s.io/state: Inspecting
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: inspecting
  namespace: stored-busy-hosts
  uid: c4513061-1f9c-47dc-859e-0f0d4cc30f1b
spec:
  bmc:
    address: redfish://inspecting.stored-busy-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:da:d5:da:ed:01
  bootMode: UEFI
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: finding the hardware
    observedGeneration: 1
    reason: Inspecting
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:23Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  nodeID: b798af10-5751-5e17-80cf-f42584794893
  power: Running
  powerTime: "2027-01-04T10:43:28Z"
  record:
    attempt: 1
    bmc: inspecting.stored-busy-hosts.example/redfish/v1/systems/1
    bootMAC: 52:da:d5:da:ed:01
    id: 9e55c312-a524-431a-8f30-f01897f4f4ce
    mark: e71d7102bf187615cebff58cd0690888
    state: Inspecting
  state: Inspecting
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/host: cleaning
    ironstack.cluster.x-k8s.io/id: 0f27ccf8-2143-45fb-a4b5-202201fded81
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/2bde6da0-9620-4e45-8f9f-fd8c32188d6e
    ironstack.cluster.x-k8s.io/mark: fa9f02450f765b956465d8afe9b1fabd
  creationTimestamp: "2027-01-04T10:43:31Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2027-01-04T10:43:33Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: cleaning
  namespace: stored-busy-hosts
  uid: 2bde6da0-9620-4e45-8f9f-fd8c32188d6e
spec:
  hostName: cleaning
  image:
    checksum: 7804a56a5c7636cc05814736f44139e32920810d3bd51aa099a5df932e754ce9
    url: https://images.example/ubuntu.qcow2
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: host cleaning is being released
    observedGeneration: 2
    reason: Deleting
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  hostName: cleaning
  power: Running
  providerID: ironstack://stored-busy-hosts/cleaning
  record:
    host: cleaning
    id: 0f27ccf8-2143-45fb-a4b5-202201fded81
    mark: fa9f02450f765b956465d8afe9b1fabd
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/host: deploying
    ironstack.cluster.x-k8s.io/id: 0aee8a8b-f3df-42cc-9071-a5a6ef4d798d
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/14c4e8f6-cb0e-4f03-a32c-9801c326fe86
    ironstack.cluster.x-k8s.io/mark: 6131fe3ff38115a5b843bef46161d5bf
  creationTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: deploying
  namespace: stored-busy-hosts
  uid: 14c4e8f6-cb0e-4f03-a32c-9801c326fe86
spec:
  hostName: deploying
  image:
    checksum: 7804a56a5c7636cc05814736f44139e32920810d3bd51aa099a5df932e754ce9
    url: https://images.example/ubuntu.qcow2
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: deploying the image on host deploying
    observedGeneration: 1
    reason: Deploying
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  hostName: deploying
  power: Running
  record:
    host: deploying
    id: 0aee8a8b-f3df-42cc-9071-a5a6ef4d798d
    mark: 6131fe3ff38115a5b843bef46161d5bf
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/id: 32eb1830-1540-420e-9465-1ebe23dd6ba2
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/2b2b907d-e714-491d-a6a5-77bee97b4914
    ironstack.cluster.x-k8s.io/mark: 047219ee7779866612e643d280ed8283
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-busy-hosts
  name: sim
  namespace: stored-busy-hosts
  uid: 2b2b907d-e714-491d-a6a5-77bee97b4914
spec:
  external:
    identityRef:
      cloudName: sim
      name: ironic
      type: Secret
status:
  apiVersion: "1.96"
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:24Z"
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
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Available
  drivers:
  - idrac
  - ipmi
  - redfish
  record:
    id: 32eb1830-1540-420e-9465-1ebe23dd6ba2
    mark: 047219ee7779866612e643d280ed8283
  url: http://127.0.0.1:39217/baremetal
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: bmc
  namespace: stored-busy-hosts
  uid: 47adc48d-2f70-4fae-985f-c27a6087af79
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-hosts-admin
  namespace: stored-busy-hosts
  uid: b6bb5829-1294-460a-b797-f6dfcf97ebe3
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-hosts-ca
  namespace: stored-busy-hosts
  uid: f41dc4d9-7c28-4550-b1de-a351685deedc
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-hosts-cloud
  namespace: stored-busy-hosts
  uid: 0a02a9df-ea71-49f1-8058-4f1c23be1699
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: busy-hosts-fencing
  namespace: stored-busy-hosts
  uid: a01f8859-4d95-40f9-ada0-78e3b44407d5
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: ironic
  namespace: stored-busy-hosts
  uid: b3030297-4efc-46c3-a636-14e48750ad48
type: Opaque
