apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  name: web
  namespace: shop
  labels:
    app: web
spec:
  identityRef:
    cloudName: prod
    name: cloud
    type: Secret
  adopt:
    id: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d47
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: shop
spec:
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: shop
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: shop
  namespace: shop
spec:
  openStack:
    identityRef:
      cloudName: prod
      name: cloud
    network:
      id: 22222222-0000-4000-8000-000000000000
    subnets:
    - id: 33333333-0000-4000-8000-000000000000
  controlPlaneEndpoint:
    host: 203.0.113.10
    port: 6443
