---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move: ""
  name: hostevacuations.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: HostEvacuation
    listKind: HostEvacuationList
    plural: hostevacuations
    shortNames:
    - isevac
    singular: hostevacuation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.host
      name: Host
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.summary
      name: Instances
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.instanceHARef.name
      name: InstanceHA
      priority: 1
      type: string
    - jsonPath: .spec.trigger
      name: Trigger
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          HostEvacuation is one failure of one compute host: its fence, the moves of its instances, and its return.
          Creating one powers that host off. Deleting one stops the work, and leaves the host as it is.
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
              host:
                description: host is the compute host's name, exactly as Nova has
                  it.
                maxLength: 255
                minLength: 1
                pattern: ^[^\s]+$
                type: string
              instanceHARef:
                description: instanceHARef is the InstanceHA whose credentials, BMCs
                  and settings apply.
                properties:
                  name:
                    description: name is the object's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              trigger:
                default: Manual
                description: |-
                  trigger Manual fences the host even if it is healthy or disabled, and however many others have failed.
                  It is cancelled if it has not fenced a host that is well within 10 minutes.
                  With Staleness it is fenced only while the InstanceHA holds it to be failed.
                enum:
                - Manual
                - Staleness
                type: string
            required:
            - host
            - instanceHARef
            type: object
            x-kubernetes-validations:
            - message: 'is immutable: create another evacuation'
              rule: self == oldSelf
          status:
            description: status is what was last seen.
            properties:
              conditions:
                description: conditions are Ready and Paused. It is ready once it
                  is Completed.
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
              instances:
                description: instances are those that the host held.
                items:
                  description: EvacuatedInstance is one instance of a failed host.
                  properties:
                    destination:
                      description: destination is its new host.
                      type: string
                    id:
                      description: id is its ID in Nova.
                      type: string
                    keepsDisk:
                      description: keepsDisk says that its root disk is a volume or
                        on shared storage. An evacuation rebuilds any other instance
                        from its image.
                      type: boolean
                    localEphemeralDisk:
                      description: |-
                        localEphemeralDisk says that its flavor has an ephemeral disk, which is not on shared storage.
                        An evacuation replaces that with a blank one.
                      type: boolean
                    mark:
                      description: mark is that of the OpenStackServer that made it,
                        if one did.
                      type: string
                    message:
                      description: message says why it stays, waits or has failed.
                      type: string
                    name:
                      description: name is its name in Nova.
                      type: string
                    outcome:
                      description: outcome is what has become of it.
                      type: string
                    projectID:
                      description: projectID is the project that owns it.
                      type: string
                  required:
                  - id
                  - outcome
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              phase:
                description: phase is the last of the timeline.
                type: string
              record:
                description: record repeats the annotations that the controller keeps,
                  and restores them if all are dropped.
                properties:
                  cancellation:
                    description: cancellation is why it was cancelled.
                    type: string
                  disabledReason:
                    description: disabledReason is why an admin had disabled the host.
                      It is left so.
                    type: string
                  downTime:
                    description: downTime is when its service was last changed while
                      the host was off, by Nova's clock. A later change is a sign
                      of life.
                    format: date-time
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  fence:
                    description: fence says how the host is known to be off.
                    type: string
                  id:
                    description: id is the evacuation's random identity.
                    type: string
                  lastHeartbeat:
                    description: lastHeartbeat is the host's last before the fence,
                      by Nova's clock.
                    format: date-time
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  mark:
                    description: mark is in the reason with which the host is disabled
                      in Nova.
                    type: string
                  pendingStarts:
                    description: pendingStarts are the instances that ran, stay on
                      the host, and are yet to be started when it is back.
                    items:
                      description: PendingStart is an instance that is to be started
                        on its host.
                      properties:
                        instanceID:
                          description: instanceID is the instance.
                          type: string
                        requestTime:
                          description: requestTime is when its start was about to
                            be sent. It is saved before that.
                          format: date-time
                          pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                          type: string
                      required:
                      - instanceID
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  requests:
                    description: requests has the latest evacuate request for each
                      instance. It is saved before the request is sent.
                    items:
                      description: EvacuateRequest is the latest request to move an
                        instance.
                      properties:
                        after:
                          description: after is the instance's latest migration before
                            it. Any later one is Nova's answer.
                          type: string
                        attempt:
                          description: attempt counts the requests since the evacuation
                            began or was retried.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        instanceID:
                          description: instanceID is the instance.
                          type: string
                        refusal:
                          description: refusal is Nova's word, if it turned the request
                            down.
                          type: string
                        time:
                          description: time is when it was about to be sent.
                          format: date-time
                          pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                          type: string
                      required:
                      - instanceID
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  reservedHost:
                    description: reservedHost is the spare host that was enabled.
                    type: string
                  serviceID:
                    description: serviceID is the host's service in Nova.
                    type: string
                  timeline:
                    description: timeline has each phase with its start.
                    items:
                      description: PhaseTime is one stay in a phase.
                      properties:
                        phase:
                          description: phase is the phase.
                          type: string
                        start:
                          description: start is when it began.
                          format: date-time
                          pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                          type: string
                        took:
                          description: took is how long it lasted, once the next has
                            begun.
                          type: string
                      required:
                      - phase
                      - start
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              summary:
                description: summary counts the instances by outcome, as in "3 Evacuated,
                  1 Skipped".
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
