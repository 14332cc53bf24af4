apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  name: ironic
  namespace: metal3
spec:
  tls:
    certificateName: ironic-tls
  deployRamdisk:
    extraKernelParams: console=ttyS0
  networking:
    interface: eno2
    apiPort: 6385
    imageServerPort: 6180
    dhcp:
      networkCIDR: 192.0.2.0/24
      rangeBegin: 192.0.2.100
      rangeEnd: 192.0.2.199
    keepalived: {}
    ipAddress: 192.0.2.2/24
  overrides:
    labels: {team: metal}
    containers:
    - name: ironic
      resources:
        limits: {memory: 2Gi}
  customServiceConfig: |
    [DEFAULT]
    debug = true
    [conductor]
    deploy_callback_timeout = 3600
  allowedNamespaces:
    names:
    - rack
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: provisioned
  namespace: rack
  labels:
    rack: r1
    ironstack.cluster.x-k8s.io/failure-domain: r1
  annotations:
    ironstack.cluster.x-k8s.io/state: Occupied
spec:
  ironicRef:
    name: ironic
    namespace: metal3
  bmc:
    address: "redfish://198.51.100.11/redfish/v1/Systems/1"
    credentialsName: provisioned-bmc
  bootMACAddress: 00:00:5e:00:53:01
  rootDeviceHints:
    deviceName: /dev/sdb
  hardware:
    cpu:
      arch: x86_64
      count: 32
    ramMebibytes: 131072
    storage:
    - name: /dev/sdb
      sizeBytes: 480000000000
      serialNumber: S1
    nics:
    - name: eno1
      mac: "00:00:5e:00:53:01"
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  name: provisioned
  namespace: rack
spec:
  hostName: provisioned
  power: Stopped
  adopt:
    providerID: "metal3://rack/provisioned/shop-1"
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: moved
  namespace: rack
  annotations:
    ironstack.cluster.x-k8s.io/state: Occupied
spec:
  ironicRef:
    name: ironic
    namespace: metal3
  bmc:
    address: "ipmi://198.51.100.12"
    credentialsName: moved-bmc
  bootMACAddress: "00:00:5e:00:53:02"
  rootDeviceHints:
    serialNumber: S2
  detached: true
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  name: moved
  namespace: rack
spec:
  hostName: moved
  power: Running
  adopt: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: new
  namespace: rack
  annotations:
    kubernetes.io/description: The one by the door
spec:
  ironicRef:
    name: ironic
    namespace: metal3
  automatedCleaningMode: None
  bmc:
    address: "idrac-virtualmedia://198.51.100.13/redfish/v1/Systems/System.Embedded.1"
    credentialsName: new-bmc
    disableCertificateVerification: true
  bootMACAddress: "00:00:5e:00:53:03"
  bootMode: legacy
  inspection: None
  rootDeviceHints:
    deviceName: /dev/sda
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  name: new
  namespace: rack
spec:
  hostName: new
  power: Running
  image:
    url: "https://images.example/debian.qcow2"
    checksum: "https://images.example/SHA256SUMS"
    format: qcow2
  userDataRef:
    name: new-boot
---
apiVersion: v1
kind: Secret
metadata:
  name: new-boot
  namespace: rack
stringData:
  userData: "#cloud-config"
  value: "#cloud-config"
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: compute
  namespace: rack
spec:
  ironicRef:
    name: ironic
    namespace: metal3
  bmc:
    address: 198.51.100.14
    credentialsName: compute-bmc
  externallyProvisioned: true
  online: true
