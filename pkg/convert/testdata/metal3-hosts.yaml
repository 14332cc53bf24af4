apiVersion: ironic.metal3.io/v1alpha1
kind: Ironic
metadata: {name: ironic, namespace: metal3, uid: 6f1c1a52-0000-4000-8000-000000000010}
spec:
  version: "32.0"
  images: {}
  tls: {certificateName: ironic-tls}
  deployRamdisk: {extraKernelParams: console=ttyS0}
  networking:
    interface: eno2
    ipAddress: 192.0.2.2
    ipAddressManager: keepalived
    apiPort: 6385
    imageServerPort: 6180
    imageServerTLSPort: 6183
    dhcp: {networkCIDR: 192.0.2.0/24, rangeBegin: 192.0.2.100, rangeEnd: 192.0.2.199}
  extraConfig:
  - {name: debug, value: "true"}
  - {group: conductor, name: deploy_callback_timeout, value: "3600"}
  overrides:
    labels: {team: metal}
    containers:
    - {name: ironic, resources: {limits: {memory: 2Gi}}}
    - {name: httpd, resources: {limits: {memory: 1Gi}}}
---
apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata:
  name: provisioned
  namespace: rack
  uid: 6f1c1a52-0000-4000-8000-000000000011
  finalizers: [baremetalhost.metal3.io]
  labels: {rack: r1, cluster.x-k8s.io/cluster-name: shop, infrastructure.cluster.x-k8s.io/failure-domain: r1}
spec:
  automatedCleaningMode: metadata
  bmc: {address: "redfish://198.51.100.11/redfish/v1/Systems/1", credentialsName: provisioned-bmc}
  bootMACAddress: 00:00:5e:00:53:01
  consumerRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: Metal3Machine, name: shop-1, namespace: rack}
  image: {url: "https://images.example/old.qcow2", checksum: d41d8cd98f00b204e9800998ecf8427e, checksumType: md5}
  networkData: {name: shop-1-network}
  online: false
status:
  provisioning: {state: provisioned, rootDeviceHints: {deviceName: /dev/sdb}}
  hardware:
    cpu: {arch: x86_64, count: 32, flags: [sse]}
    ramMebibytes: 131072
    nics:
    - {name: eno1, mac: "00:00:5e:00:53:01", ip: 192.0.2.101}
    - {name: eno1, mac: "00:00:5e:00:53:01", ip: "2001:db8::1"}
    - {name: ib0, mac: "00:00:00:00:fe:80:00:00:00:00:00:00:02:00:5e:10:00:00:00:01"}
    storage: [{name: /dev/sdb, sizeBytes: 480000000000, serialNumber: S1, type: SSD}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: Metal3Machine
metadata: {name: shop-1, namespace: rack, uid: 6f1c1a52-0000-4000-8000-000000000012}
spec: {providerID: "metal3://rack/provisioned/shop-1"}
---
apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata:
  name: moved
  namespace: rack
  annotations:
    baremetalhost.metal3.io/status: '{"provisioning":{"state":"provisioned"}}'
    baremetalhost.metal3.io/detached: ""
spec:
  bmc: {address: "ipmi://198.51.100.12", credentialsName: moved-bmc}
  bootMACAddress: "00:00:5e:00:53:02"
  rootDeviceHints: {serialNumber: S2}
  image: {url: "https://images.example/old.qcow2"}
  online: true
---
apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata:
  name: new
  namespace: rack
  annotations: {inspect.metal3.io: disabled, reboot.metal3.io/fence: ""}
spec:
  description: The one by the door
  automatedCleaningMode: disabled
  bmc: {address: "idrac-virtualmedia://198.51.100.13/redfish/v1/Systems/System.Embedded.1", credentialsName: new-bmc, disableCertificateVerification: true}
  bootMACAddress: "00:00:5e:00:53:03"
  bootMode: legacy
  image: {url: "https://images.example/debian.qcow2", checksum: "https://images.example/SHA256SUMS", format: qcow2}
  userData: {name: new-boot, namespace: rack}
  raid: {softwareRAIDVolumes: [{level: "1"}]}
  online: true
---
apiVersion: v1
kind: Secret
metadata: {name: new-boot, namespace: rack}
stringData: {userData: "#cloud-config"}
---
apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata: {name: compute, namespace: rack}
spec:
  bmc: {address: 198.51.100.14, credentialsName: compute-bmc}
  externallyProvisioned: true
  online: true
