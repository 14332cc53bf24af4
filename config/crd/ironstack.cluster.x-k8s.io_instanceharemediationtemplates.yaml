---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
    clusterctl.cluster.x-k8s.io/move: ""
  name: instanceharemediationtemplates.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    - cluster-api
    kind: InstanceHARemediationTemplate
    listKind: InstanceHARemediationTemplateList
    plural: instanceharemediationtemplates
    shortNames:
    - isremt
    singular: instanceharemediationtemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.template.spec.maxReboots
      name: Max reboots
      type: integer
    - jsonPath: .spec.template.spec.bootTimeout
      name: Boot timeout
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          InstanceHARemediationTemplate is what a MachineHealthCheck names in spec.remediation.templateRef.
          An edit applies to the remediations that are made afterwards.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec is what is wanted.
            properties:
              template:
                description: template is copied for each unhealthy Machine.
                properties:
                  metadata:
                    description: metadata holds labels and annotations for each remediation.
                    minProperties: 1
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: |-
                          annotations is an unstructured key value map stored with a resource that may be
                          set by external tools to store and retrieve arbitrary metadata. They are not
                          queryable and should be preserved when modifying objects.
                          More info: http://kubernetes.io/docs/user-guide/annotations
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: |-
                          labels is a map of string keys and values that can be used to organize and categorize
                          (scope and select) objects. May match selectors of replication controllers
                          and services.
                          More info: http://kubernetes.io/docs/user-guide/labels
                        type: object
                    type: object
                  spec:
                    default: {}
                    description: spec is each remediation's spec.
                    properties:
                      bootTimeout:
                        default: 10m
                        description: bootTimeout is how long the Machine has to become
                          healthy after a reboot, an evacuation or the end of an outage.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: duration(self) >= duration('1s')
                      evacuationTimeout:
                        default: 15m
                        description: evacuationTimeout is the longest wait for a failed
                          host's evacuation, or for an InstanceHA that cannot tell
                          how the host is.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      maxReboots:
                        default: 1
                        description: maxReboots is how often the server is started
                          or rebooted before the Machine is handed back for replacement.
                        format: int32
                        maximum: 10
                        minimum: 0
                        type: integer
                      postTimeout:
                        default: 10m
                        description: |-
                          postTimeout is how long a bare-metal host may take for its power-on self-test and firmware updates. A silent host is left alone
                          for so long, as it may be restarting. After a power cycle it has this and bootTimeout.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      powerOffTimeout:
                        default: 2m
                        description: |-
                          powerOffTimeout is how long a replacement waits for the server to be confirmed off and its Node tainted out-of-service.
                          With 0s no instance is powered off, and no Node tainted. A bare-metal host that goes with its Machine is always powered off, and
                          waited for without a limit.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      silenceTimeout:
                        default: 1m
                        description: |-
                          silenceTimeout is how long a Node must have been silent before its Machine is rebooted or replaced, whatever the health check's
                          timeout. Nodes that lose their network together are marked some seconds apart, and this lets the others show.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      waitForBMC:
                        description: |-
                          waitForBMC has no effect. A bare-metal Machine's replacement always waits until its BMC confirms the power-off,
                          or the remediation has the annotation ironstack.cluster.x-k8s.io/confirm-off=true.
                        type: boolean
                    type: object
                type: object
            required:
            - template
            type: object
          status:
            description: status is what was last seen.
            properties:
              conditions:
                description: conditions are Ready and Paused.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
