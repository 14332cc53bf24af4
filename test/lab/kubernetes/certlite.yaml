# Stands in for cert-manager's Deployments. It is cluster-admin, which only a lab can afford.
{apiVersion: v1, kind: Namespace, metadata: {name: cert-manager}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: certlite, namespace: cert-manager}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: certlite}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: certlite, namespace: cert-manager}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: certlite, namespace: cert-manager}
spec:
  selector: {matchLabels: {app: certlite}}
  template:
    metadata: {labels: {app: certlite}}
    spec:
      serviceAccountName: certlite
      containers: [{name: manager, image: "localhost/certlite:lab", imagePullPolicy: Never}]
