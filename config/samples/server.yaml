# The Secret comes from: kubectl create secret generic cloud --from-file=clouds.yaml
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  name: web
spec:
  identityRef: {name: cloud, cloudName: sim}
  flavor: small
  image: {filter: {name: ubuntu}}
  ports:
  - network: {filter: {name: private}}
