# For the workers of a Cluster named shop that has no MachineHealthCheck yet.
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediationTemplate
metadata:
  name: shop
spec:
  template:
    spec: {}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: shop-workers
spec:
  clusterName: shop
  selector:
    matchExpressions:
    - {key: cluster.x-k8s.io/deployment-name, operator: Exists}
  checks:
    # Ready=False is left out, because a fault of the CNI gives that to every Node, and no repair fixes it.
    unhealthyNodeConditions:
    - {type: Ready, status: Unknown, timeoutSeconds: 120}
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: 20
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: InstanceHARemediationTemplate
      name: shop
