apiVersion: v1
kind: ServiceAccount
metadata:
  name: ironstack-metrics-reader
---
apiVersion: v1
kind: Secret
metadata:
  name: ironstack-metrics-reader
  annotations:
    kubernetes.io/service-account.name: ironstack-metrics-reader
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ironstack-system-metrics-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ironstack-system-metrics-reader}
subjects:
- {kind: ServiceAccount, name: ironstack-metrics-reader}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ironstack-manager
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ironstack
      app.kubernetes.io/component: manager
  podMetricsEndpoints:
  - port: metrics
    scheme: https
    # The manager signs its own certificate at each start.
    tlsConfig: {insecureSkipVerify: true}
    authorization:
      credentials: {name: ironstack-metrics-reader, key: token}
    # The label namespace is that of the objects, and not of the pod.
    honorLabels: true
    relabelings:
    - {targetLabel: job, replacement: ironstack}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ironstack-instanceha
spec:
  namespaceSelector: {any: true}
  selector:
    matchExpressions:
    - {key: ironstack.cluster.x-k8s.io/instanceha, operator: Exists}
  podMetricsEndpoints:
  - port: metrics
    relabelings:
    - {targetLabel: job, replacement: ironstack-instanceha}
    honorLabels: true
