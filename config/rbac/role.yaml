---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ironstack-system-manager
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusters
  - machines
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - ironstackclusters
  - ironstackmachinetemplates
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - ironstackclusters/status
  - ironstackmachines/status
  - ironstackmachinetemplates/status
  - openstackservers/status
  verbs:
  - patch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - ironstackmachines
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - openstackservers
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
