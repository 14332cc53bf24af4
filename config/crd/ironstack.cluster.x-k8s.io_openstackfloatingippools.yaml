---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: openstackfloatingippools.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: OpenStackFloatingIPPool
    listKind: OpenStackFloatingIPPoolList
    plural: openstackfloatingippools
    shortNames:
    - isfp
    singular: openstackfloatingippool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.floatingIPNetwork.name
      name: Network
      type: string
    - jsonPath: .spec.maxIPs
      name: Max
      type: integer
    - jsonPath: .status.claimedIPs
      name: Claimed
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
        description: OpenStackFloatingIPPool is a Cluster API IPAM pool that answers
          the IPAddressClaims of its namespace with floating IPs.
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
              floatingIPNetwork:
                description: floatingIPNetwork is the external network to allocate
                  from. The default is the only one that the project sees.
                properties:
                  filter:
                    description: filter must match exactly one network.
                    minProperties: 1
                    properties:
                      description:
                        description: description is the exact description.
                        maxLength: 255
                        minLength: 1
                        type: string
                      name:
                        description: name is the exact name.
                        maxLength: 255
                        minLength: 1
                        type: string
                      notTags:
                        description: notTags leaves out resources that have all of
                          these tags.
                        items:
                          description: NeutronTag is a tag on a Neutron resource.
                            It cannot hold a comma.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        maxItems: 50
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      notTagsAny:
                        description: notTagsAny leaves out resources that have any
                          of these tags.
                        items:
                          description: NeutronTag is a tag on a Neutron resource.
                            It cannot hold a comma.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        maxItems: 50
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      projectID:
                        description: projectID is the project that owns the resource.
                        maxLength: 64
                        minLength: 1
                        type: string
                      tags:
                        description: tags must all be on the resource.
                        items:
                          description: NeutronTag is a tag on a Neutron resource.
                            It cannot hold a comma.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        maxItems: 50
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      tagsAny:
                        description: tagsAny needs one of these tags on the resource.
                        items:
                          description: NeutronTag is a tag on a Neutron resource.
                            It cannot hold a comma.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[^,]+$
                          type: string
                        maxItems: 50
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: id is the network's ID.
                    maxLength: 36
                    pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of id and filter
                  rule: has(self.id) != has(self.filter)
              identityRef:
                description: |-
                  identityRef selects the credentials, which must lead to the project of the pool's servers.
                  It may change to others of the same project and region.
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
              maxIPs:
                description: maxIPs is the most addresses that the pool has, the pre-allocated
                  ones included. The default is no limit.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              preAllocatedFloatingIPs:
                description: preAllocatedFloatingIPs exist in the project. They are
                  given out first, in this order, and never deleted.
                items:
                  description: IPv4Address is an IPv4 address.
                  maxLength: 15
                  type: string
                  x-kubernetes-validations:
                  - message: must be an IPv4 address
                    rule: isIP(self) && ip(self).family() == 4
                maxItems: 1024
                type: array
                x-kubernetes-list-type: set
              reclaimPolicy:
                default: Retain
                description: |-
                  reclaimPolicy says what becomes of an address that the pool has allocated, when its claim is deleted.
                  Retain keeps it for the next claim, until the pool is deleted.
                enum:
                - Delete
                - Retain
                type: string
            required:
            - identityRef
            type: object
            x-kubernetes-validations:
            - fieldPath: .floatingIPNetwork
              message: 'is immutable: create another pool'
              rule: 'has(self.floatingIPNetwork) ? has(oldSelf.floatingIPNetwork)
                && self.floatingIPNetwork == oldSelf.floatingIPNetwork : !has(oldSelf.floatingIPNetwork)'
          status:
            description: status is what was last seen.
            properties:
              availableIPs:
                description: availableIPs go to the next claims, in this order.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              claimedIPs:
                description: claimedIPs are those of the pool's IPAddresses.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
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
              failedIPs:
                description: 'failedIPs cannot be given out: they are gone, are another''s,
                  or are on a port and have no claim.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              floatingIPNetwork:
                description: floatingIPNetwork is the network that the pool allocates
                  from.
                properties:
                  id:
                    description: id is the resource's ID.
                    type: string
                  name:
                    description: name is the resource's name.
                    type: string
                required:
                - id
                type: object
              record:
                description: record repeats the pool's annotations. If an edit drops
                  them, they are put back from here.
                properties:
                  attempt:
                    description: attempt numbers the latest request for a floating
                      IP. Each has the number of its request in its mark.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  id:
                    description: id is the pool's random identity.
                    type: string
                  looseAttempts:
                    description: looseAttempts are the requests whose floating IP,
                      if there is one, has gone to no claim yet.
                    items:
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                    type: array
                    x-kubernetes-list-type: atomic
                  mark:
                    description: mark is on every floating IP that the pool has allocated.
                    type: string
                  projectID:
                    description: projectID is the project that holds the floating
                      IPs.
                    type: string
                  region:
                    description: region is the region that holds the floating IPs.
                    type: string
                  releasedIPs:
                    description: releasedIPs have been given back by their claims,
                      and are yet to be deleted.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
