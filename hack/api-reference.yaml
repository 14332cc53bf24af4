processor:
  ignoreTypes: ["List$", "^Server$"]
  ignoreFields: ["TypeMeta$"]
render:
  kubernetesVersion: "1.34"
