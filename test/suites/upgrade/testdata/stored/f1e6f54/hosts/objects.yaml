apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/bmc: deployed.stored-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:ee:10:4f:dd:01
    ironstack.cluster.x-k8s.io/claim: stored-hosts/deployed
    ironstack.cluster.x-k8s.io/claim-mark: d3c73a045e14a4bc168d6d46e01fe2ba
    ironstack.cluster.x-k8s.io/id: a4375a91-af2f-48a2-8dcb-a7c35acc3b30
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c3de8a27-ac3f-4314-9b94-7615bf704062
    ironstack.cluster.x-k8s.io/mark: 57ecb6f83d9e601a5a47708d313600df
    ironstack.cluster.x-k8s.io/state: Deployed
  creationTimestamp: "2027-01-04T10:43:39Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: deployed
  namespace: stored-hosts
  uid: c3de8a27-ac3f-4314-9b94-7615bf704062
spec:
  bmc:
    address: redfish://deployed.stored-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:ee:10:4f:dd:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:ee:10:4f:dd:01
      name: eno1
    - mac: 52:ee:10:4f:dd:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SEE104FDD
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500ee104fdd"
      wwnWithExtension: "0x5000c500ee104fdd"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HEE104FDD
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500ee104fdd"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500ee104fdd01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-deployed
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:43Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:40Z"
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
    - mac: 52:ee:10:4f:dd:01
      name: eno1
    - mac: 52:ee:10:4f:dd:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SEE104FDD
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500ee104fdd"
      wwnWithExtension: "0x5000c500ee104fdd"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HEE104FDD
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500ee104fdd"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500ee104fdd01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-deployed
  nodeID: 3a9db6aa-4279-5fe9-9a07-a26478a04d52
  power: Running
  powerTime: "2027-01-04T10:43:45Z"
  record:
    bmc: deployed.stored-hosts.example/redfish/v1/systems/1
    bootMAC: 52:ee:10:4f:dd:01
    claim: stored-hosts/deployed
    claimMark: d3c73a045e14a4bc168d6d46e01fe2ba
    id: a4375a91-af2f-48a2-8dcb-a7c35acc3b30
    mark: 57ecb6f83d9e601a5a47708d313600df
    state: Deployed
  state: Deployed
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/bmc: free.stored-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:c7:21:e1:45:01
    ironstack.cluster.x-k8s.io/id: 93d6b636-0460-4e0c-a47f-74a21a0450b5
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/9ec9b885-a01a-4ee8-9e3c-6db3c877efc6
    ironstack.cluster.x-k8s.io/mark: 64e08a35bf586731eeebc229cd80b546
    ironstack.cluster.x-k8s.io/state: Free
  creationTimestamp: "2027-01-04T10:43:39Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: free
  namespace: stored-hosts
  uid: 9ec9b885-a01a-4ee8-9e3c-6db3c877efc6
spec:
  bmc:
    address: redfish://free.stored-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:c7:21:e1:45:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:c7:21:e1:45:01
      name: eno1
    - mac: 52:c7:21:e1:45:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SC721E145
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500c721e145"
      wwnWithExtension: "0x5000c500c721e145"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HC721E145
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500c721e145"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500c721e14501
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-free
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:40Z"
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
    - mac: 52:c7:21:e1:45:01
      name: eno1
    - mac: 52:c7:21:e1:45:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SC721E145
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500c721e145"
      wwnWithExtension: "0x5000c500c721e145"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HC721E145
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500c721e145"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500c721e14501
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-free
  nodeID: 2cac4660-08bb-5c1e-84b6-dd42038f45e0
  power: Stopped
  powerTime: "2027-01-04T10:43:42Z"
  record:
    bmc: free.stored-hosts.example/redfish/v1/systems/1
    bootMAC: 52:c7:21:e1:45:01
    id: 93d6b636-0460-4e0c-a47f-74a21a0450b5
    mark: 64e08a35bf586731eeebc229cd80b546
    state: Free
  state: Free
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/bmc: kept.stored-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:df:ed:03:c7:01
    ironstack.cluster.x-k8s.io/data-kept-for: stored-hosts
    ironstack.cluster.x-k8s.io/id: 2b0f0661-5ac4-472c-9b12-65754bee2b2e
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/fc3a406e-8764-49f8-8538-5335c3b5af25
    ironstack.cluster.x-k8s.io/mark: ae75cc467cb2ce991441345b123567ac
    ironstack.cluster.x-k8s.io/state: Free
  creationTimestamp: "2027-01-04T10:43:40Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: kept
  namespace: stored-hosts
  uid: fc3a406e-8764-49f8-8538-5335c3b5af25
spec:
  bmc:
    address: redfish://kept.stored-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:df:ed:03:c7:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:df:ed:03:c7:01
      name: eno1
    - mac: 52:df:ed:03:c7:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SDFED03C7
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500dfed03c7"
      wwnWithExtension: "0x5000c500dfed03c7"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HDFED03C7
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500dfed03c7"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500dfed03c701
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-kept
  inspection: InBand
  ironicRef:
    name: sim
  rootDeviceHints:
    serialNumber: SDFED03C7
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:40Z"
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
    - mac: 52:df:ed:03:c7:01
      name: eno1
    - mac: 52:df:ed:03:c7:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: SDFED03C7
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500dfed03c7"
      wwnWithExtension: "0x5000c500dfed03c7"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: HDFED03C7
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500dfed03c7"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500dfed03c701
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-kept
  nodeID: 0f782da1-8242-5827-8fe0-d3dd7619606a
  power: Stopped
  powerTime: "2027-01-04T10:43:48Z"
  record:
    bmc: kept.stored-hosts.example/redfish/v1/systems/1
    bootMAC: 52:df:ed:03:c7:01
    dataKeptFor: stored-hosts
    id: 2b0f0661-5ac4-472c-9b12-65754bee2b2e
    mark: ae75cc467cb2ce991441345b123567ac
    state: Free
  state: Free
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/bmc: node.stored-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:35:1c:20:dd:01
    ironstack.cluster.x-k8s.io/claim: stored-hosts/hosts-control-plane
    ironstack.cluster.x-k8s.io/claim-mark: 2315f697c0d2e53f8d368f5915375909
    ironstack.cluster.x-k8s.io/id: d1ff4888-cad6-48c6-bc8d-f66f0f523c84
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c0f15097-8ad9-4325-924a-6c831b4b94ee
    ironstack.cluster.x-k8s.io/mark: 5369cf62a69b0ff98ee59dcb953cb1d8
    ironstack.cluster.x-k8s.io/state: Deployed
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: node
  namespace: stored-hosts
  uid: c0f15097-8ad9-4325-924a-6c831b4b94ee
spec:
  bmc:
    address: redfish://node.stored-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:35:1c:20:dd:01
  bootMode: UEFI
  hardware:
    cpu:
      arch: x86_64
      count: 16
      model: Simulated CPU
    nics:
    - mac: 52:35:1c:20:dd:01
      name: eno1
    - mac: 52:35:1c:20:dd:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: S351C20DD
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500351c20dd"
      wwnWithExtension: "0x5000c500351c20dd"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: H351C20DD
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500351c20dd"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500351c20dd01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-node
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:29Z"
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
    - mac: 52:35:1c:20:dd:01
      name: eno1
    - mac: 52:35:1c:20:dd:02
      name: eno2
    ramMebibytes: 65536
    storage:
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-0:0:0:0
      hctl: "0:0:0:0"
      model: Quick SSD 480
      name: /dev/sda
      rotational: false
      serialNumber: S351C20DD
      sizeBytes: 515396075520
      vendor: ATA
      wwn: "0x5000c500351c20dd"
      wwnWithExtension: "0x5000c500351c20dd"
    - byPath: /dev/disk/by-path/pci-0000:00:1f.2-scsi-1:0:0:0
      hctl: "1:0:0:0"
      model: Roomy HDD 4000
      name: /dev/sdb
      rotational: true
      serialNumber: H351C20DD
      sizeBytes: 4294967296000
      vendor: Platters
      wwn: "0x6000c500351c20dd"
      wwnVendorExtension: "0x01"
      wwnWithExtension: 0x6000c500351c20dd01
    systemVendor:
      manufacturer: Simulated Systems
      productName: Rack Server
      serialNumber: SN-node
  nodeID: f1a66316-3bd2-5572-a6ce-8c999a55e541
  power: Running
  powerTime: "2027-01-04T10:43:38Z"
  record:
    bmc: node.stored-hosts.example/redfish/v1/systems/1
    bootMAC: 52:35:1c:20:dd:01
    claim: stored-hosts/hosts-control-plane
    claimMark: 2315f697c0d2e53f8d368f5915375909
    id: d1ff4888-cad6-48c6-bc8d-f66f0f523c84
    mark: 5369cf62a69b0ff98ee59dcb953cb1d8
    state: Deployed
  state: Deployed
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/bmc: occupied.stored-hosts.example/redfish/v1/systems/1
    ironstack.cluster.x-k8s.io/boot-mac: 52:d0:d9:8e:d4:01
    ironstack.cluster.x-k8s.io/id: 3c4485b7-b5bb-48f1-8526-4243dcbbaf4e
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/ea1ea7b7-c4aa-4677-a08d-f430f70cdbe6
    ironstack.cluster.x-k8s.io/mark: 82e97048a9798687bbfd872d1860af15
    ironstack.cluster.x-k8s.io/state: Occupied
  creationTimestamp: "2027-01-04T10:43:39Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: occupied
  namespace: stored-hosts
  uid: ea1ea7b7-c4aa-4677-a08d-f430f70cdbe6
spec:
  bmc:
    address: redfish://occupied.stored-hosts.example/redfish/v1/Systems/1
    credentialsName: bmc
  bootMACAddress: 52:d0:d9:8e:d4:01
  bootMode: UEFI
  inspection: InBand
  ironicRef:
    name: sim
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: 'the host may run a system that no server accounts for: take it over
      with a BareMetalServer that has adopt, or give it up with the annotation ironstack.cluster.x-k8s.io/consent-to-wipe=true'
    observedGeneration: 1
    reason: HostOccupied
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  nodeID: 971a569c-c32f-52bd-b3b1-053a750955e2
  power: Running
  powerTime: "2027-01-04T10:43:41Z"
  record:
    bmc: occupied.stored-hosts.example/redfish/v1/systems/1
    bootMAC: 52:d0:d9:8e:d4:01
    id: 3c4485b7-b5bb-48f1-8526-4243dcbbaf4e
    mark: 82e97048a9798687bbfd872d1860af15
    state: Occupied
  state: Occupied
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/deployed: "true"
    ironstack.cluster.x-k8s.io/host: deployed
    ironstack.cluster.x-k8s.io/id: 6acab715-4fe6-4236-a682-dfe92d1a219c
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/dddb7c6b-02e4-495e-ae04-b0064abfbd65
    ironstack.cluster.x-k8s.io/mark: d3c73a045e14a4bc168d6d46e01fe2ba
  creationTimestamp: "2027-01-04T10:43:44Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: deployed
  namespace: stored-hosts
  uid: dddb7c6b-02e4-495e-ae04-b0064abfbd65
spec:
  hostName: deployed
  image:
    checksum: 7804a56a5c7636cc05814736f44139e32920810d3bd51aa099a5df932e754ce9
    url: https://images.example/ubuntu.qcow2
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  hostName: deployed
  power: Running
  providerID: ironstack://stored-hosts/deployed
  record:
    deployed: true
    host: deployed
    id: 6acab715-4fe6-4236-a682-dfe92d1a219c
    mark: d3c73a045e14a4bc168d6d46e01fe2ba
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/hosts-control-plane
    ironstack.cluster.x-k8s.io/deployed: "true"
    ironstack.cluster.x-k8s.io/host: node
    ironstack.cluster.x-k8s.io/id: 27c98052-9bfb-461f-b9d1-1127d65e65e7
    ironstack.cluster.x-k8s.io/machine: hosts-control-plane
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/13855265-2de3-486d-a5fe-58a0a061c5ac
    ironstack.cluster.x-k8s.io/mark: 2315f697c0d2e53f8d368f5915375909
  creationTimestamp: "2027-01-04T10:43:35Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: hosts
  name: hosts-control-plane
  namespace: stored-hosts
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: hosts-control-plane
    uid: 8022d00c-8e36-4a84-be3c-9ea2ab215065
  uid: 13855265-2de3-486d-a5fe-58a0a061c5ac
spec:
  image:
    checksum: 545ea538461003efdc8c81c244531b003f6f26cfccf6c0073b3239fdedf49446
    url: https://images.example/node.qcow2
  userDataRef:
    name: hosts-bootstrap
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:37Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  hostName: node
  power: Running
  providerID: ironstack://stored-hosts/hosts-control-plane
  record:
    deployed: true
    host: node
    id: 27c98052-9bfb-461f-b9d1-1127d65e65e7
    mark: 2315f697c0d2e53f8d368f5915375909
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: hosts
  namespace: stored-hosts
  uid: 51da8ec0-8853-4a25-81ee-55aad87bc9c9
spec:
  controlPlaneEndpoint:
    host: api.invalid
    port: 6443
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: hosts
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: |-
      * RemoteConnectionProbe: Remote connection not established yet
      * ControlPlaneAvailable: Please check controller logs for errors
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: Remote connection not established yet
    observedGeneration: 1
    reason: ProbeFailed
    status: "False"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: Waiting for the first control plane machine to have status.nodeRef set
    observedGeneration: 2
    reason: NotInitialized
    status: "False"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: Please check controller logs for errors
    observedGeneration: 2
    reason: InternalError
    status: Unknown
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoWorkers
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: |-
      * Machine hosts-control-plane:
        * NodeHealthy: Waiting for Cluster control plane to be initialized
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:41Z"
    message: '* Machine hosts-control-plane: Condition UpToDate not yet reported'
    observedGeneration: 2
    reason: UpToDateUnknown
    status: Unknown
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:33Z"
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
      - lastTransitionTime: "2027-01-04T10:43:33Z"
        message: Waiting for the first control plane machine to have its status.nodeRef
          set
        reason: MissingNodeRef
        severity: Info
        status: "False"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-04T10:43:34Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
  initialization:
    infrastructureProvisioned: true
  observedGeneration: 1
  phase: Provisioned
  workers: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/id: c86743ac-f711-4610-9866-d9455ca23f0c
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c3c3d842-ab50-47ef-aba6-53d217d252b8
    ironstack.cluster.x-k8s.io/mark: 502aff18707b0ec33ae0a4fcddda2db0
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-hosts
  name: sim
  namespace: stored-hosts
  uid: c3c3d842-ab50-47ef-aba6-53d217d252b8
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
  - lastTransitionTime: "2027-01-04T10:43:23Z"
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
    id: c86743ac-f711-4610-9866-d9455ca23f0c
    mark: 502aff18707b0ec33ae0a4fcddda2db0
  url: http://127.0.0.1:37557/baremetal
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 0dea827e-35e1-4b79-b611-b670d629a47b
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/6978e3b2-06ed-461e-90c8-8a4c1f2eb5bc
    ironstack.cluster.x-k8s.io/mark: 5976a61523b1c9397da25d7f124ca1ff
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: hosts
  name: hosts
  namespace: stored-hosts
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: hosts
    uid: 51da8ec0-8853-4a25-81ee-55aad87bc9c9
  uid: 6978e3b2-06ed-461e-90c8-8a4c1f2eb5bc
spec:
  controlPlaneEndpoint:
    host: api.invalid
    port: 6443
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
  initialization:
    provisioned: true
  record:
    id: 0dea827e-35e1-4b79-b611-b670d629a47b
    mark: 5976a61523b1c9397da25d7f124ca1ff
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/8022d00c-8e36-4a84-be3c-9ea2ab215065
  creationTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: hosts
  name: hosts-control-plane
  namespace: stored-hosts
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: hosts-control-plane
    uid: 1e1592e1-6fe4-4694-94c9-84d8920f838c
  uid: 8022d00c-8e36-4a84-be3c-9ea2ab215065
spec:
  bareMetal:
    image:
      checksum: 545ea538461003efdc8c81c244531b003f6f26cfccf6c0073b3239fdedf49446
      url: https://images.example/node.qcow2
  providerID: ironstack://stored-hosts/hosts-control-plane
status:
  addresses:
  - address: hosts-control-plane
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:31Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: hosts
    cluster.x-k8s.io/control-plane: ""
  name: hosts-control-plane
  namespace: stored-hosts
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: hosts
    uid: 51da8ec0-8853-4a25-81ee-55aad87bc9c9
  uid: 1e1592e1-6fe4-4694-94c9-84d8920f838c
spec:
  bootstrap:
    dataSecretName: hosts-bootstrap
  clusterName: hosts
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: hosts-control-plane
  providerID: ironstack://stored-hosts/hosts-control-plane
  version: v1.34.3
status:
  addresses:
  - address: hosts-control-plane
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: ""
    observedGeneration: 2
    reason: NotReady
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:39Z"
    message: '* NodeHealthy: Waiting for Cluster control plane to be initialized'
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: Waiting for Cluster control plane to be initialized
    observedGeneration: 2
    reason: InspectionFailed
    status: Unknown
    type: NodeHealthy
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: Waiting for Cluster control plane to be initialized
    observedGeneration: 2
    reason: InspectionFailed
    status: Unknown
    type: NodeReady
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:43:32Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:34Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:39Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:39Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:34Z"
        reason: WaitingForNodeRef
        severity: Info
        status: "False"
        type: NodeHealthy
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:40Z"
  observedGeneration: 1
  phase: Provisioned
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
  namespace: stored-hosts
  uid: fd5a91fa-f37f-4df4-9292-34e927a7107b
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: hosts-admin
  namespace: stored-hosts
  uid: b72db484-946a-4a83-a086-66457b26009e
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:31Z"
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: hosts-bootstrap
  namespace: stored-hosts
  uid: a871552e-996b-47ca-b64f-84a014ba31cf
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
  name: hosts-ca
  namespace: stored-hosts
  uid: 910eb056-28c5-4882-9ef6-fcd027cf6446
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: hosts-cloud
  namespace: stored-hosts
  uid: 773e66cd-d7ad-4b20-94d7-2d30d4a2092c
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: hosts-fencing
  namespace: stored-hosts
  uid: 944d0906-00ca-40d8-ba3b-3213c7dbeddc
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
  namespace: stored-hosts
  uid: eaa28c5d-e457-4315-8c3a-bb908d2b7624
type: Opaque
