apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHA
metadata:
  name: prod
spec:
  identityRef: {name: admin, cloudName: prod}
  fencingSecret: fencing
  allowedNamespaces: {selector: {}}
  dryRun: true
