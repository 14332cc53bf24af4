---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move: ""
  name: instancehas.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: InstanceHA
    listKind: InstanceHAList
    plural: instancehas
    shortNames:
    - isha
    singular: instanceha
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.hosts
      name: Hosts
      type: integer
    - jsonPath: .status.fenceableHosts
      name: Fenceable
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Acting")].reason
      name: Acting
      type: string
    - jsonPath: .status.heartbeatTime
      name: Heartbeat
      type: date
    - jsonPath: .status.region
      name: Region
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
          InstanceHA watches the compute hosts of one region, and makes a HostEvacuation for each that fails.
          It protects all instances, whether or not they are Machines.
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
              allowNoopFencing:
                description: allowNoopFencing lets a host with the agent noop be evacuated
                  with no fence. If it still runs, its instances' disks are corrupted.
                type: boolean
              allowedNamespaces:
                description: allowedNamespaces are those, beside its own, whose remediations
                  wait for its evacuations. The default is none.
                properties:
                  names:
                    description: names are allowed.
                    items:
                      description: NamespaceName is the name of a namespace.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: set
                  selector:
                    description: selector allows the namespaces that it matches. An
                      empty one matches all.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              bareMetalHosts:
                description: bareMetalHosts are compute hosts to fence through Ironic.
                  An entry here takes the place of one in fencing.yaml.
                items:
                  description: ComputeBareMetalHost says which machine a compute host
                    is.
                  properties:
                    computeHost:
                      description: computeHost is the host's name in Nova, or its
                        short name if no other host has that.
                      maxLength: 255
                      minLength: 1
                      pattern: ^[^\s]+$
                      type: string
                    name:
                      description: name is a BareMetalHost in the same namespace.
                      maxLength: 253
                      minLength: 1
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                  required:
                  - computeHost
                  - name
                  type: object
                maxItems: 5000
                type: array
                x-kubernetes-list-map-keys:
                - computeHost
                x-kubernetes-list-type: map
              bmcCheckInterval:
                default: 1h
                description: bmcCheckInterval is how often each BMC is asked for its
                  power, to find a broken one ahead of need.
                maxLength: 32
                pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                type: string
                x-kubernetes-validations:
                - message: must be at least 1s
                  rule: duration(self) >= duration('1s')
              caBundleSecretName:
                description: caBundleSecretName is a Secret whose keys hold certificates,
                  in PEM, to trust for the BMCs and the cloud.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              dedicated:
                description: dedicated does this object's work in a pod of its own,
                  in its namespace, instead of in the manager.
                properties:
                  kdump:
                    description: kdump postpones the fence of a host that is writing
                      a crash dump.
                    properties:
                      maxWait:
                        default: 10m
                        description: maxWait is the longest that packets can postpone
                          a fence.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      port:
                        default: 7410
                        description: port is the UDP port.
                        format: int32
                        maximum: 65535
                        minimum: 1024
                        type: integer
                      timeout:
                        default: 30s
                        description: timeout is how long a failed host is given to
                          send its first packet, and each next one. Every fence comes
                          this much later.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: duration(self) >= duration('1s')
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .maxWait
                      message: must be at least timeout
                      rule: duration(self.maxWait) >= duration(self.timeout)
                  networkAttachments:
                    description: networkAttachments are further networks for the pod,
                      such as those of the BMCs and of kdump.
                    items:
                      description: NetworkAttachment is the name of a NetworkAttachmentDefinition
                        in the same namespace.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: nodeSelector picks the nodes that the pod can run
                      on.
                    type: object
                  tolerations:
                    description: tolerations are the pod's.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              disableCertificateVerification:
                description: disableCertificateVerification accepts any certificate
                  from a BMC.
                type: boolean
              dryRun:
                description: dryRun reports what would be done, and starts no evacuation.
                  One whose host is off already goes on.
                type: boolean
              evacuable:
                description: evacuable narrows what is protected. Without it, all
                  hosts and instances are.
                properties:
                  aggregates:
                    description: aggregates protects only the hosts of aggregates
                      that have the tag.
                    type: boolean
                  flavors:
                    description: flavors evacuates the instances whose flavor has
                      the tag. With images too, either is enough.
                    type: boolean
                  images:
                    description: images evacuates the instances whose image has the
                      tag, or whose volume was made from one that has.
                    type: boolean
                  tag:
                    default: evacuable
                    description: tag is matched whole.
                    maxLength: 255
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set flavors, images or aggregates, or leave evacuable out
                    to protect everything
                  rule: self.?flavors.orValue(false) || self.?images.orValue(false)
                    || self.?aggregates.orValue(false)
              evacuation:
                default: {}
                description: evacuation says how the instances of one host are moved.
                properties:
                  delay:
                    description: delay passes between the fence and the first request,
                      for storage that must drop the host's locks first.
                    maxLength: 32
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                    type: string
                  rebuild:
                    description: |-
                      rebuild also evacuates the instances that have a root or an ephemeral disk on the failed host. Those disks are lost for good.
                      Without it such instances stay, and those that ran are started when the host is back.
                      An instance's own metadata item instanceha:rebuild, true or false, takes the place of this.
                    type: boolean
                  replacementTimeout:
                    default: 2m
                    description: |-
                      replacementTimeout is how long after its fence a host stays off for instances that are LeftForReplacement to be deleted.
                      While it is off, their Machines' pods and volumes can move at once.
                    maxLength: 32
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                    type: string
                  restartPriority:
                    description: |-
                      restartPriority moves instances in the order of their metadata item instanceha:restart_priority, high first.
                      Each priority waits for the higher ones. An instance without one has 500.
                    type: boolean
                  retries:
                    default: 5
                    description: retries is how often an instance is tried again after
                      Nova has refused or failed it.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                  timeout:
                    default: 5m
                    description: |-
                      timeout is how long Nova may work on one instance before that counts as failed. It is not asked again while it still works.
                      A request that got no reply counts as lost once a third of this has passed with no trace of it.
                      It also bounds the wait for instances to start on a host that is back.
                    maxLength: 32
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                    type: string
                    x-kubernetes-validations:
                    - message: must be at least 3s
                      rule: duration(self) >= duration('3s')
                  workers:
                    default: 8
                    description: workers is how many are on their way, or being started,
                      at a time.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                type: object
              fencingSecret:
                description: fencingSecret is a Secret whose key fencing.yaml gives
                  each compute host's BMC.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              fencingTimeout:
                default: 30s
                description: |-
                  fencingTimeout is how long a BMC may take to report a host off, unless its entry has a timeout.
                  After that the fence has failed, and is tried again.
                maxLength: 32
                pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                type: string
                x-kubernetes-validations:
                - message: must be at least 1s
                  rule: duration(self) >= duration('1s')
              identityRef:
                description: identityRef selects an admin's credentials, and the region.
                properties:
                  cloudName:
                    description: cloudName is the entry of clouds.yaml to use.
                    maxLength: 256
                    minLength: 1
                    type: string
                  name:
                    description: |-
                      name is a Secret in the same namespace, with the key clouds.yaml and, if needed, secure.yaml and cacert.
                      With the type ClusterIdentity, it is an OpenStackClusterIdentity that selects this namespace.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  region:
                    description: region takes the place of the entry's own region.
                    maxLength: 255
                    type: string
                  type:
                    default: Secret
                    description: type is the kind of object that holds the credentials.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - cloudName
                - name
                type: object
                x-kubernetes-validations:
                - fieldPath: .type
                  message: 'must be Secret: an admin''s credentials are not lent to
                    other namespaces'
                  rule: self.type == 'Secret'
              leaveDisabled:
                description: leaveDisabled keeps a host disabled in Nova once it is
                  back, until an admin enables it.
                type: boolean
              maxConcurrentHosts:
                default: 10
                description: maxConcurrentHosts is how many hosts are fenced and evacuated
                  at a time.
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
              pollInterval:
                default: 10s
                description: pollInterval is the time between two listings of Nova's
                  services. One more is made at the moment that a host would become
                  stale.
                maxLength: 32
                pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                type: string
                x-kubernetes-validations:
                - message: must be at least 500ms
                  rule: duration(self) >= duration('500ms')
              reservedHosts:
                description: |-
                  reservedHosts enables one spare host of the same zone for each that is evacuated.
                  A spare is a disabled host whose reason has the word "reserved".
                type: boolean
              retention:
                default: 168h
                description: retention is how long an automatic HostEvacuation is
                  kept once it is Completed or Cancelled. A manual one stays until
                  you delete it.
                maxLength: 32
                pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                type: string
              sharedStorage:
                description: sharedStorage says where the local disks of instances
                  outlive their host. The default is nowhere.
                properties:
                  aggregates:
                    description: aggregates are the names of aggregates whose hosts
                      share a store. An instance with a local disk is moved within
                      its aggregate.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  allHosts:
                    description: allHosts says that every host of the region shares
                      one store.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set exactly one of allHosts and aggregates
                  rule: self.?allHosts.orValue(false) != has(self.aggregates)
              skipInstanceNames:
                description: skipInstanceNames are the exact names of instances that
                  are never evacuated.
                items:
                  maxLength: 255
                  minLength: 1
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-list-type: set
              staleAfter:
                default: 30s
                description: staleAfter is how long a host must have sent no heartbeat
                  to count as failed. Make it at least three times Nova's report_interval.
                maxLength: 32
                pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                type: string
              thresholdPercent:
                default: 50
                description: thresholdPercent is the share of the hosts in service
                  that may be failed at once. Above it, no more are fenced.
                format: int32
                maximum: 100
                minimum: 1
                type: integer
            required:
            - identityRef
            type: object
            x-kubernetes-validations:
            - fieldPath: .fencingSecret
              message: 'set fencingSecret, bareMetalHosts or both: no host is evacuated
                without a fence'
              reason: FieldValueRequired
              rule: has(self.fencingSecret) || (has(self.bareMetalHosts) && size(self.bareMetalHosts)
                > 0)
            - fieldPath: .pollInterval
              message: can be half of staleAfter at most
              rule: duration(self.pollInterval) + duration(self.pollInterval) <= duration(self.staleAfter)
          status:
            description: status is what was last seen.
            properties:
              conditions:
                description: conditions are Ready, Acting, Fenceable and Paused. While
                  Ready is true, silentHosts is current.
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
              fenceableHosts:
                description: fenceableHosts counts those whose BMC answered its last
                  check.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              fingerprints:
                description: fingerprints stand for a few of the hosts. Two InstanceHAs
                  with one in common watch the same region.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              heartbeatTime:
                description: |-
                  heartbeatTime is when a manager or a dedicated pod last ran this InstanceHA, to within 15 s.
                  If it is older than a minute, nobody does, and the rest of the status is outdated.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              hosts:
                description: hosts counts the compute hosts.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              knownBMCs:
                description: knownBMCs has the BMC in fencing.yaml that has last answered
                  for each host. One at another address must show the same system.
                items:
                  description: KnownBMC is the BMC of one compute host.
                  properties:
                    address:
                      description: address is the BMC's, with its port if that is
                        not the usual one, and with Redfish its system's name.
                      type: string
                    host:
                      description: host is its name in Nova.
                      type: string
                    systemUUID:
                      description: systemUUID is the machine's, if the BMC tells it.
                      type: string
                  required:
                  - address
                  - host
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              region:
                description: region is the one that is watched.
                type: string
              silentHosts:
                description: silentHosts have sent no heartbeat for half of staleAfter,
                  or are forced down. Each says what is done about it.
                items:
                  description: HostNote says something of one compute host.
                  properties:
                    host:
                      description: host is its name in Nova.
                      type: string
                    message:
                      description: message tells more.
                      type: string
                    reason:
                      description: reason is a stable word.
                      type: string
                  required:
                  - host
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unfenceableHosts:
                description: unfenceableHosts could not be fenced if they failed.
                  The first 100 are listed.
                items:
                  description: HostNote says something of one compute host.
                  properties:
                    host:
                      description: host is its name in Nova.
                      type: string
                    message:
                      description: message tells more.
                      type: string
                    reason:
                      description: reason is a stable word.
                      type: string
                  required:
                  - host
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name can have 40 characters and no dot
          rule: size(self.metadata.name) <= 40 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
