processor:
  ignoreTypes: ["List$", "^Server$"]
  ignoreFields: ["TypeMeta$"]
render:
  kubernetesVersion: "1.34"
  knownTypes:
  - {name: ObjectMeta, package: sigs.k8s.io/cluster-api/api/core/v1beta2, link: "https://pkg.go.dev/sigs.k8s.io/cluster-api/api/core/v1beta2#ObjectMeta"}
