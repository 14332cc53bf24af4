apiVersion: v1
kind: ServiceAccount
metadata:
  name: ironstack-manager
  namespace: ironstack-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ironstack-system-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ironstack-system-manager}
subjects:
- {kind: ServiceAccount, name: ironstack-manager, namespace: ironstack-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ironstack-leader-election
  namespace: ironstack-system
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ironstack-leader-election
  namespace: ironstack-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ironstack-leader-election}
subjects:
- {kind: ServiceAccount, name: ironstack-manager, namespace: ironstack-system}
---
# What only a KeepalivedGroup is made of. The manager can give its pods only rights that it has itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ironstack-keepalived-groups
  namespace: ironstack-system
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [apps], resources: [daemonsets], verbs: [get, list, watch, create, update, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ironstack-keepalived-groups
  namespace: ironstack-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ironstack-keepalived-groups}
subjects:
- {kind: ServiceAccount, name: ironstack-manager, namespace: ironstack-system}
