apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: KeepalivedGroup
metadata:
  name: edge
spec:
  interface: eno1
  nodeSelector: {role: edge}
  allowedCIDRs: [198.51.100.128/25]
  addressPool: [{start: 198.51.100.200, end: 198.51.100.220}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    ironstack.cluster.x-k8s.io/keepalived-group: edge
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80}]
