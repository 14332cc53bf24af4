---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
  name: ironstackclusters.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    - cluster-api
    kind: IronstackCluster
    listKind: IronstackClusterList
    plural: ironstackclusters
    shortNames:
    - isc
    singular: ironstackcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      type: string
    - jsonPath: .status.openStack.network.name
      name: Network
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
        description: IronstackCluster is the infrastructure of a Cluster API Cluster,
          and holds the defaults of its machines.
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
              bareMetal:
                description: bareMetal is the cluster's place among the hosts. Machines
                  on hosts do not need it.
                properties:
                  controlPlaneFailureDomains:
                    description: |-
                      controlPlaneFailureDomains spread a control plane on hosts over these values of the host label
                      ironstack.cluster.x-k8s.io/failure-domain. With any, no availability zone of Nova is offered to the control plane.
                    items:
                      maxLength: 63
                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                type: object
              controlPlaneEndpoint:
                description: controlPlaneEndpoint is where the workload cluster's
                  API server answers. It may be set on the Cluster instead.
                properties:
                  host:
                    description: host is a DNS name or an IP address.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-zA-Z0-9.:_-]+$
                    type: string
                  port:
                    default: 6443
                    description: port is the TCP port.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                required:
                - host
                type: object
              openStack:
                description: openStack is the cluster's place in a cloud. Without
                  it, each machine in a cloud brings its own credentials and ports.
                properties:
                  controlPlaneAvailabilityZones:
                    description: controlPlaneAvailabilityZones are the zones that
                      the control plane is spread over. The default is all.
                    items:
                      maxLength: 255
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                  controlPlaneOmitAvailabilityZone:
                    description: controlPlaneOmitAvailabilityZone leaves the zones
                      of the control plane to Nova.
                    type: boolean
                  identityRef:
                    description: identityRef selects the credentials of the cluster,
                      and of each machine that names none.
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
                  network:
                    description: network is the existing network of the machines.
                      It defaults to the network of subnets.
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
                            description: notTags leaves out resources that have all
                              of these tags.
                            items:
                              description: NeutronTag is a tag on a Neutron resource.
                                It cannot hold a comma.
                              maxLength: 255
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            maxItems: 50
                            type: array
                            x-kubernetes-list-type: set
                          notTagsAny:
                            description: notTagsAny leaves out resources that have
                              any of these tags.
                            items:
                              description: NeutronTag is a tag on a Neutron resource.
                                It cannot hold a comma.
                              maxLength: 255
                              minLength: 1
                              pattern: ^[^,]+$
                              type: string
                            maxItems: 50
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
                  subnets:
                    description: subnets give each machine an address, one from each.
                      Without them Neutron chooses.
                    items:
                      description: SubnetParam refers to one subnet.
                      properties:
                        filter:
                          allOf:
                          - minProperties: 1
                          - minProperties: 1
                          description: filter must match exactly one subnet. Where
                            a network is given, only its subnets count.
                          properties:
                            cidr:
                              description: cidr is the subnet's range.
                              format: cidr
                              maxLength: 49
                              type: string
                            description:
                              description: description is the exact description.
                              maxLength: 255
                              minLength: 1
                              type: string
                            gatewayIP:
                              description: gatewayIP is the gateway's address.
                              maxLength: 45
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address
                                rule: isIP(self)
                            ipVersion:
                              description: ipVersion is 4 or 6.
                              enum:
                              - 4
                              - 6
                              format: int32
                              type: integer
                            ipv6AddressMode:
                              description: ipv6AddressMode is how IPv6 addresses are
                                assigned.
                              enum:
                              - slaac
                              - dhcpv6-stateful
                              - dhcpv6-stateless
                              type: string
                            ipv6RAMode:
                              description: ipv6RAMode is how IPv6 routers advertise.
                              enum:
                              - slaac
                              - dhcpv6-stateful
                              - dhcpv6-stateless
                              type: string
                            name:
                              description: name is the exact name.
                              maxLength: 255
                              minLength: 1
                              type: string
                            notTags:
                              description: notTags leaves out resources that have
                                all of these tags.
                              items:
                                description: NeutronTag is a tag on a Neutron resource.
                                  It cannot hold a comma.
                                maxLength: 255
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: notTagsAny leaves out resources that have
                                any of these tags.
                              items:
                                description: NeutronTag is a tag on a Neutron resource.
                                  It cannot hold a comma.
                                maxLength: 255
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: projectID is the project that owns the
                                resource.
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
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: tagsAny needs one of these tags on the
                                resource.
                              items:
                                description: NeutronTag is a tag on a Neutron resource.
                                  It cannot hold a comma.
                                maxLength: 255
                                minLength: 1
                                pattern: ^[^,]+$
                                type: string
                              maxItems: 50
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: id is the subnet's ID.
                          maxLength: 36
                          pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of id and filter
                        rule: has(self.id) != has(self.filter)
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: atomic
                  tags:
                    description: tags are added to those of each machine.
                    items:
                      description: 'ServerTag is a tag on an instance: up to 60 characters,
                        with no comma or slash.'
                      maxLength: 60
                      minLength: 1
                      pattern: ^[^,/]+$
                      type: string
                      x-kubernetes-validations:
                      - message: tags that start with ironstack-mark are reserved
                        rule: '!self.startsWith(''ironstack-mark'')'
                    maxItems: 49
                    type: array
                    x-kubernetes-list-type: set
                required:
                - identityRef
                type: object
                x-kubernetes-validations:
                - fieldPath: .network
                  message: set network or subnets
                  reason: FieldValueRequired
                  rule: has(self.network) || (has(self.subnets) && size(self.subnets)
                    > 0)
            type: object
            x-kubernetes-validations:
            - fieldPath: .controlPlaneEndpoint
              message: is immutable once set, because Cluster API copies it once
              rule: '!has(oldSelf.controlPlaneEndpoint) || has(self.controlPlaneEndpoint)
                && self.controlPlaneEndpoint == oldSelf.controlPlaneEndpoint'
            - fieldPath: .openStack
              message: cannot be removed
              rule: '!has(oldSelf.openStack) || has(self.openStack)'
            - fieldPath: .bareMetal.controlPlaneFailureDomains
              message: 'cannot be set with openStack.controlPlaneAvailabilityZones:
                a control plane is on hosts or in the cloud'
              rule: size(self.?bareMetal.?controlPlaneFailureDomains.orValue([]))
                == 0 || size(self.?openStack.?controlPlaneAvailabilityZones.orValue([]))
                == 0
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
              failureDomains:
                description: failureDomains are bareMetal.controlPlaneFailureDomains
                  and Nova's availability zones.
                items:
                  description: |-
                    FailureDomain is the Schema for Cluster API failure domains.
                    It allows controllers to understand how many failure domains a cluster can optionally span across.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: attributes is a free form map of attributes an
                        infrastructure provider might use or require.
                      type: object
                    controlPlane:
                      description: controlPlane determines if this failure domain
                        is suitable for use by control plane machines.
                      type: boolean
                    name:
                      description: name is the name of the failure domain.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              initialization:
                description: initialization tells Cluster API that machines can be
                  made.
                properties:
                  provisioned:
                    description: provisioned is true from the time the infrastructure
                      was first ready.
                    type: boolean
                type: object
              openStack:
                description: openStack is what spec.openStack resolved to.
                properties:
                  network:
                    description: network is the default network of the machines.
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
                  observedGeneration:
                    description: observedGeneration is the generation that was resolved.
                      Until the spec changes, the cluster keeps to these IDs.
                    format: int64
                    type: integer
                  subnets:
                    description: subnets are those of spec.openStack.subnets.
                    items:
                      description: OpenStackResource identifies a resource of a cloud.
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
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - network
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
