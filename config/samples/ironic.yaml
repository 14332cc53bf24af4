apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  name: ironic
spec:
  networking:
    interface: eno2
    ipAddress: 192.0.2.2/24
    keepalived: {}
    dhcp: {rangeBegin: 192.0.2.100, rangeEnd: 192.0.2.199}
