apiVersion: v1
kind: Secret
metadata:
  name: r1-bmc
data:
  username: cm9vdA==
  password: Y2FuYXJ5LCIkezF9
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: r1
  labels:
    ironstack.cluster.x-k8s.io/failure-domain: north
    rack: a1
spec:
  ironicRef:
    name: ironic
  bmc:
    address: redfish://198.51.100.11/redfish/v1/Systems/1
    credentialsName: r1-bmc
  bootMACAddress: 00:00:5e:00:53:01
---
apiVersion: v1
kind: Secret
metadata:
  name: r2-bmc
data:
  username: YWRtaW4=
  password: MDA3
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: r2
  labels:
    rack: "12"
spec:
  ironicRef:
    name: ironic
  bmc:
    address: 198.51.100.12
    credentialsName: r2-bmc
  bootMACAddress: 00:00:5e:00:53:02
