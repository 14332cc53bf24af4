# A rule in the CRD could not let through the dry runs with which ClusterClass detects a change.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ironstack-immutable-templates
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [ironstack.cluster.x-k8s.io]
      apiVersions: ["*"]
      operations: [UPDATE]
      resources: [ironstackclustertemplates, ironstackmachinetemplates]
  validations:
  - expression: >-
      object.spec.template.spec == oldObject.spec.template.spec ||
      (has(request.dryRun) && request.dryRun &&
      has(object.metadata.annotations) && 'topology.cluster.x-k8s.io/dry-run' in object.metadata.annotations)
    message: "spec.template.spec is immutable: create another template, and refer to that"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ironstack-immutable-templates
spec:
  policyName: ironstack-immutable-templates
  validationActions: [Deny]
