---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: keepalivedgroups.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: KeepalivedGroup
    listKind: KeepalivedGroupList
    plural: keepalivedgroups
    shortNames:
    - iskg
    singular: keepalivedgroup
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.interface
      name: Interface
      type: string
    - jsonPath: .status.readyNodes
      name: Nodes
      type: integer
    - jsonPath: .status.conditions[?(@.type=="ServicesAccepted")].reason
      name: Services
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
        description: KeepalivedGroup is a set of nodes that announce the addresses
          of Services, each from one node at a time.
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
              addressPool:
                description: addressPool holds the addresses for LoadBalancer Services
                  that ask for none in particular.
                items:
                  description: AddressRange is a run of addresses.
                  properties:
                    end:
                      description: end is the last address.
                      maxLength: 45
                      type: string
                      x-kubernetes-validations:
                      - message: must be an IP address
                        rule: isIP(self)
                    start:
                      description: start is the first address.
                      maxLength: 45
                      type: string
                      x-kubernetes-validations:
                      - message: must be an IP address
                        rule: isIP(self)
                  required:
                  - end
                  - start
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              advertIntervalMilliseconds:
                description: |-
                  advertIntervalMilliseconds is the time between the holder's adverts. Another node takes over when three are missed.
                  The default is 100.
                format: int32
                maximum: 10000
                minimum: 10
                multipleOf: 10
                type: integer
              allowedCIDRs:
                description: allowedCIDRs hold every address that the group may announce.
                  Leave out the gateway's, and all else that is in use.
                items:
                  description: CIDR is an IPv4 or IPv6 address with the length of
                    its prefix.
                  maxLength: 49
                  type: string
                  x-kubernetes-validations:
                  - message: must be an address with a prefix length, such as 192.0.2.1/24
                    rule: isCIDR(self)
                maxItems: 64
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              blacklistRouterIDs:
                description: blacklistRouterIDs are in use by other routers. Nothing
                  on this segment is given one of them.
                items:
                  description: RouterID is the ID of a VRRP virtual router.
                  format: int32
                  maximum: 255
                  minimum: 1
                  type: integer
                maxItems: 255
                type: array
                x-kubernetes-list-type: set
              image:
                description: image is any image with keepalived 2.2 or later on its
                  PATH. The default is the one of this release.
                maxLength: 512
                pattern: ^[A-Za-z0-9\[][A-Za-z0-9._:/@\[\]-]*$
                type: string
              interface:
                description: interface carries the addresses and the adverts, on every
                  node.
                maxLength: 15
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                type: string
              interfaceFromIP:
                description: interfaceFromIP takes, on each node, the interface that
                  has the route to this address.
                maxLength: 45
                type: string
                x-kubernetes-validations:
                - message: must be an IP address
                  rule: isIP(self)
              maxAddressesPerNamespace:
                description: maxAddressesPerNamespace keeps one tenant from taking
                  all 255 router IDs of the segment. The default is 64.
                format: int32
                maximum: 255
                minimum: 1
                type: integer
              namespaceSelector:
                description: namespaceSelector picks the namespaces whose Services
                  may use the group. The default is all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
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
              nodeSelector:
                additionalProperties:
                  type: string
                description: nodeSelector picks the group's nodes, of which there
                  can be 254. The default is all.
                type: object
              pinnedRouterIDs:
                description: pinnedRouterIDs fix the router IDs of some addresses.
                  The others get free ones.
                items:
                  description: PinnedRouterID ties a router ID to an address.
                  properties:
                    address:
                      description: address is an address that a Service has, or will
                        have.
                      maxLength: 45
                      type: string
                      x-kubernetes-validations:
                      - message: must be an IP address
                        rule: isIP(self)
                    routerID:
                      description: routerID is kept for that address.
                      format: int32
                      maximum: 255
                      minimum: 1
                      type: integer
                  required:
                  - address
                  - routerID
                  type: object
                maxItems: 255
                type: array
                x-kubernetes-list-map-keys:
                - routerID
                x-kubernetes-list-type: map
              segment:
                description: segment names the network that the interface is on.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              tolerations:
                description: tolerations let the group run on nodes with taints.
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
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              unicastEnabled:
                description: unicastEnabled sends the adverts to each node, for networks
                  that carry no multicast.
                type: boolean
            required:
            - allowedCIDRs
            type: object
            x-kubernetes-validations:
            - fieldPath: .interface
              message: set either interface or interfaceFromIP
              rule: has(self.interface) != has(self.interfaceFromIP)
            - fieldPath: .addressPool
              message: each range must lie within one of allowedCIDRs
              rule: '!has(self.addressPool) || self.addressPool.all(r, !isIP(r.start)
                || !isIP(r.end) || self.allowedCIDRs.exists(c, isCIDR(c) && cidr(c).containsIP(r.start)
                && cidr(c).containsIP(r.end)))'
          status:
            description: status is what was last seen.
            properties:
              conditions:
                description: conditions are Ready, which is about the nodes, ServicesAccepted
                  and Paused.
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
              heardRouterIDs:
                description: |-
                  heardRouterIDs are those under which the nodes hear addresses that are not the group's. No address on the segment is given one,
                  unless it is pinned.
                items:
                  description: RouterID is the ID of a VRRP virtual router.
                  format: int32
                  maximum: 255
                  minimum: 1
                  type: integer
                type: array
                x-kubernetes-list-type: atomic
              readyNodes:
                description: readyNodes is the number of nodes that take part.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              vips:
                description: vips are the addresses that the group announces. If an
                  edit drops their annotation, it is put back from here.
                items:
                  description: VIP is an address that an object has claimed on its
                    segment.
                  properties:
                    address:
                      description: address is the address.
                      type: string
                    assigned:
                      description: assigned is true if the group put the address in
                        the Service's status.loadBalancer.
                      type: boolean
                    node:
                      description: node is the node that holds a group's address now.
                      type: string
                    routerID:
                      description: routerID is the virtual router that announces it.
                      format: int32
                      maximum: 255
                      minimum: 1
                      type: integer
                    service:
                      description: service is the namespace and name of the Service
                        that a group announces it for.
                      type: string
                  required:
                  - address
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 40 characters, and no dot
          rule: self.metadata.name.matches('^[a-z0-9-]{1,40}$')
    served: true
    storage: true
    subresources:
      status: {}
