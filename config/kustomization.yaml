apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
- pairs:
    cluster.x-k8s.io/provider: infrastructure-ironstack
resources:
- crd/ironstack.cluster.x-k8s.io_baremetalhosts.yaml
- crd/ironstack.cluster.x-k8s.io_baremetalservers.yaml
- crd/ironstack.cluster.x-k8s.io_hostevacuations.yaml
- crd/ironstack.cluster.x-k8s.io_instanceharemediations.yaml
- crd/ironstack.cluster.x-k8s.io_instanceharemediationtemplates.yaml
- crd/ironstack.cluster.x-k8s.io_instancehas.yaml
- crd/ironstack.cluster.x-k8s.io_ironics.yaml
- crd/ironstack.cluster.x-k8s.io_ironstackclusters.yaml
- crd/ironstack.cluster.x-k8s.io_ironstackclustertemplates.yaml
- crd/ironstack.cluster.x-k8s.io_ironstackmachines.yaml
- crd/ironstack.cluster.x-k8s.io_ironstackmachinetemplates.yaml
- crd/ironstack.cluster.x-k8s.io_keepalivedgroups.yaml
- crd/ironstack.cluster.x-k8s.io_openstackclusteridentities.yaml
- crd/ironstack.cluster.x-k8s.io_openstackfloatingippools.yaml
- crd/ironstack.cluster.x-k8s.io_openstackservers.yaml
- manager/manager.yaml
- policy/templates.yaml
# clusterctl deletes a ClusterRole or ClusterRoleBinding only if its name starts with that of the namespace.
- rbac/manager.yaml
- rbac/others.yaml
- rbac/role.yaml
