apiVersion: v1
kind: Secret
metadata: {name: cloud-config, namespace: kube-system}
type: Opaque
data:
  cloud.conf: {{ base64 .CloudConf }}
  ca.crt: {{ base64 .CACert }}
