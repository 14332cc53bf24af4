# Cluster API's own role covers only its own groups.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ironstack-system-cluster-api
  labels:
    cluster.x-k8s.io/aggregate-to-manager: "true"
rules:
- apiGroups: [ironstack.cluster.x-k8s.io]
  resources: [ironstackclusters, ironstackclustertemplates, ironstackmachines, ironstackmachinetemplates, instanceharemediations, instanceharemediationtemplates]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ironstack-system-kubeadm-control-plane
  labels:
    kubeadm.controlplane.cluster.x-k8s.io/aggregate-to-manager: "true"
rules:
- apiGroups: [ironstack.cluster.x-k8s.io]
  resources: [ironstackmachines, ironstackmachinetemplates]
  verbs: [get, list, watch, create, update, patch, delete]
---
# Bind this to whoever scrapes the manager.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ironstack-system-metrics-reader
rules:
- {nonResourceURLs: [/metrics], verbs: [get]}
