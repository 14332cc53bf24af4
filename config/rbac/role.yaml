---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ironstack-system-manager
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - kube-system
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - ""
  resources:
  - services/status
  verbs:
  - patch
- apiGroups:
  - addons.cluster.x-k8s.io
  resources:
  - clusterresourcesets
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - update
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
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusters
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinehealthchecks
  verbs:
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinehealthchecks/status
  - machines/status
  verbs:
  - patch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machines
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - delete
  - get
  - update
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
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
  - ipam.cluster.x-k8s.io
  resources:
  - ipaddressclaims
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ipam.cluster.x-k8s.io
  resources:
  - ipaddressclaims/finalizers
  verbs:
  - update
- apiGroups:
  - ipam.cluster.x-k8s.io
  resources:
  - ipaddressclaims/status
  verbs:
  - patch
- apiGroups:
  - ipam.cluster.x-k8s.io
  resources:
  - ipaddresses
  verbs:
  - create
  - delete
  - list
  - patch
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - baremetalhosts
  - instancehas
  - ironstackclusters
  - ironstackmachines
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - baremetalhosts/status
  - baremetalservers/status
  - hostevacuations/status
  - instanceharemediations/status
  - instanceharemediationtemplates/status
  - instancehas/status
  - ironics/status
  - ironstackclusters/status
  - ironstackclustertemplates/status
  - ironstackmachines/status
  - ironstackmachinetemplates/status
  - keepalivedgroups/status
  - openstackclusteridentities/status
  - openstackfloatingippools/status
  - openstackservers/status
  verbs:
  - patch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - baremetalservers
  - hostevacuations
  - instanceharemediations
  - openstackservers
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - instanceharemediationtemplates
  - ironstackclustertemplates
  - ironstackmachinetemplates
  verbs:
  - list
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - ironics
  - keepalivedgroups
  - openstackclusteridentities
  - openstackfloatingippools
  verbs:
  - list
  - patch
  - watch
- apiGroups:
  - ironstack.cluster.x-k8s.io
  resources:
  - openstackfloatingippools/finalizers
  verbs:
  - update
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  - roles
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
