# The Secret comes from: kubectl create secret generic r1-bmc --from-literal=username=admin --from-file=password
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalHost
metadata:
  name: r1
  labels:
    ironstack.cluster.x-k8s.io/failure-domain: rack-1
spec:
  ironicRef: {name: ironic}
  bmc:
    address: redfish://198.51.100.11/redfish/v1/Systems/1
    credentialsName: r1-bmc
  bootMACAddress: "00:00:5e:00:53:01"
  rootDeviceHints: {minSizeGigabytes: 100, rotational: false}
