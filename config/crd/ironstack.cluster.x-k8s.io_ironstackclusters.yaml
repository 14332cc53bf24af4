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
    - jsonPath: .status.conditions[?(@.type=="Synced")].status
      name: Synced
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
        description: |-
          IronstackCluster is the infrastructure of a Cluster API Cluster, and holds the defaults of its machines.
          Until it is provisioned nearly every field can change. From then on, an edit that would cut off its machines is refused.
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
              apiServer:
                description: apiServer says how the endpoint is provided. Without
                  it, the endpoint is your own.
                properties:
                  enableFloatingIP:
                    description: |-
                      enableFloatingIP, if false, makes the fixed address the endpoint. In a cluster with openStack it defaults to
                      true, unless fixedIP stands alone.
                    type: boolean
                  fixedIP:
                    description: |-
                      fixedIP is the address of the load balancer, or the one that keepalived holds. Without it Neutron chooses.
                      Alone, it is an address that you bring up yourself, as with kube-vip: the ports of the control plane are allowed to use it.
                    maxLength: 45
                    type: string
                    x-kubernetes-validations:
                    - message: must be an IP address
                      rule: isIP(self)
                  floatingIP:
                    description: floatingIP is a floating IP of the project, which
                      outlasts the cluster. Without it one is allocated.
                    maxLength: 15
                    type: string
                    x-kubernetes-validations:
                    - message: must be an IPv4 address
                      rule: isIP(self) && ip(self).family() == 4
                  keepalived:
                    description: keepalived has the control plane's own nodes hold
                      the address. One that lies in a subnet of the cluster is reserved
                      in Neutron.
                    properties:
                      advertIntervalMilliseconds:
                        description: |-
                          advertIntervalMilliseconds is the time between the holder's adverts. Another node takes over when three are missed.
                          The default is 500.
                        format: int32
                        maximum: 10000
                        minimum: 10
                        multipleOf: 10
                        type: integer
                      fromPool:
                        description: fromPool claims the address from a Cluster API
                          IPAM pool, for the life of the cluster.
                        properties:
                          apiGroup:
                            description: apiGroup is the pool's group, such as ipam.cluster.x-k8s.io.
                            maxLength: 253
                            minLength: 1
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          kind:
                            description: kind is the pool's kind, such as InClusterIPPool.
                            maxLength: 63
                            pattern: ^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$
                            type: string
                          name:
                            description: name is the pool's name.
                            maxLength: 253
                            minLength: 1
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - apiGroup
                        - kind
                        - name
                        type: object
                      image:
                        description: image is Ironstack's keepalived image, of any
                          release, where the nodes can pull it. The default is the
                          one of this release.
                        maxLength: 512
                        pattern: ^[A-Za-z0-9\[][A-Za-z0-9._:/@\[\]-]*$
                        type: string
                      interface:
                        description: interface carries the address and the adverts,
                          on every node. The default is the one on the address's network.
                        maxLength: 15
                        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                        type: string
                      routerID:
                        description: routerID pins the router ID. The default is a
                          free one. It never changes once the cluster is provisioned.
                        format: int32
                        maximum: 255
                        minimum: 1
                        type: integer
                      segment:
                        description: segment names the network that the nodes are
                          on. For an address that is reserved in Neutron, the default
                          is the network's ID.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    type: object
                  managedLoadBalancer:
                    description: managedLoadBalancer puts an Octavia load balancer
                      in front of the control plane.
                    properties:
                      additionalPorts:
                        description: additionalPorts are further TCP ports to pass
                          to the control plane.
                        items:
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      allowedCIDRs:
                        description: |-
                          allowedCIDRs are the only clients, beside the cluster's own subnets, its router, its bastion and its machines' floating IPs.
                          The management cluster must be among them, and so must a router that the project cannot read. It cannot be set with the provider ovn.
                        items:
                          maxLength: 49
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address or a CIDR
                            rule: isIP(self) || isCIDR(self)
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                      availabilityZone:
                        description: availabilityZone is one of Octavia's zones.
                        maxLength: 255
                        type: string
                      enabled:
                        default: true
                        description: enabled, if false, is the same as no managedLoadBalancer.
                        type: boolean
                      flavor:
                        description: flavor is the name of one of Octavia's flavors.
                        maxLength: 255
                        type: string
                      monitor:
                        description: monitor tunes the TCP check of each member.
                        properties:
                          delay:
                            description: delay is the seconds between checks. The
                              default is 3.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                          maxRetries:
                            description: maxRetries is how many checks a member must
                              pass to be online. The default is 2.
                            format: int32
                            maximum: 10
                            minimum: 1
                            type: integer
                          maxRetriesDown:
                            description: maxRetriesDown is how many checks a member
                              must fail to be taken out. The default is 3.
                            format: int32
                            maximum: 10
                            minimum: 1
                            type: integer
                          timeout:
                            description: timeout is the seconds that a check may take.
                              The default is 2.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                        type: object
                      network:
                        description: network is where the load balancer has its address.
                          The default is the cluster's primary subnet.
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
                                minItems: 1
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: notTagsAny leaves out resources that
                                  have any of these tags.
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
                                minItems: 1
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
                      provider:
                        description: provider is Octavia's provider, such as amphora
                          or ovn. The default is the cloud's.
                        maxLength: 64
                        type: string
                      subnets:
                        description: subnets give the load balancer its addresses,
                          one from each. The first is that of the endpoint.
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
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                ipv6AddressMode:
                                  description: ipv6AddressMode is how IPv6 addresses
                                    are assigned.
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
                                    description: NeutronTag is a tag on a Neutron
                                      resource. It cannot hold a comma.
                                    maxLength: 255
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  maxItems: 50
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                notTagsAny:
                                  description: notTagsAny leaves out resources that
                                    have any of these tags.
                                  items:
                                    description: NeutronTag is a tag on a Neutron
                                      resource. It cannot hold a comma.
                                    maxLength: 255
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  maxItems: 50
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                projectID:
                                  description: projectID is the project that owns
                                    the resource.
                                  maxLength: 64
                                  minLength: 1
                                  type: string
                                tags:
                                  description: tags must all be on the resource.
                                  items:
                                    description: NeutronTag is a tag on a Neutron
                                      resource. It cannot hold a comma.
                                    maxLength: 255
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  maxItems: 50
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                tagsAny:
                                  description: tagsAny needs one of these tags on
                                    the resource.
                                  items:
                                    description: NeutronTag is a tag on a Neutron
                                      resource. It cannot hold a comma.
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
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .allowedCIDRs
                      message: cannot be set with the provider ovn, which admits every
                        client
                      optionalOldSelf: true
                      rule: '!(self.?enabled.orValue(true) && self.?provider.orValue(''default'')
                        == ''ovn'' && size(self.?allowedCIDRs.orValue([])) > 0) ||
                        oldSelf.hasValue() && oldSelf.value().?enabled.orValue(true)
                        && oldSelf.value().?provider.orValue(''default'') == ''ovn''
                        && size(oldSelf.value().?allowedCIDRs.orValue([])) > 0'
                  port:
                    description: port is the endpoint's port, and the one that the
                      API servers listen on. The default is that of controlPlaneEndpoint,
                      or else 6443.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - fieldPath: .keepalived
                  message: cannot be set with managedLoadBalancer
                  rule: '!has(self.keepalived) || !self.?managedLoadBalancer.?enabled.orValue(false)'
                - fieldPath: .floatingIP
                  message: cannot be set when enableFloatingIP is false
                  rule: '!has(self.floatingIP) || self.?enableFloatingIP.orValue(true)'
                - fieldPath: .fixedIP
                  message: cannot be set with keepalived.fromPool
                  rule: '!has(self.fixedIP) || !self.?keepalived.?fromPool.hasValue()'
                - fieldPath: .fixedIP
                  message: with enableFloatingIP false, set this, managedLoadBalancer
                    or keepalived; for an endpoint of your own, leave out apiServer
                  reason: FieldValueRequired
                  rule: self.?enableFloatingIP.orValue(true) || has(self.fixedIP)
                    || has(self.keepalived) || self.?managedLoadBalancer.?enabled.orValue(false)
                - fieldPath: .fixedIP
                  message: can be set with a floating IP only for managedLoadBalancer
                    or keepalived
                  rule: '!has(self.floatingIP) && !self.?enableFloatingIP.orValue(false)
                    || !has(self.fixedIP) || has(self.keepalived) || self.?managedLoadBalancer.?enabled.orValue(false)'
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
                description: |-
                  controlPlaneEndpoint is where the workload cluster's API server answers. It may be set on the Cluster instead.
                  With apiServer the controller fills it in, unless you give one, such as a DNS name for that address.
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
                  bastion:
                    description: bastion is an instance on the cluster's network from
                      which SSH reaches the machines.
                    properties:
                      availabilityZone:
                        description: availabilityZone wins over that of spec.
                        maxLength: 255
                        type: string
                      enabled:
                        description: enabled, if false, deletes the bastion and keeps
                          its description.
                        type: boolean
                      floatingIP:
                        description: |-
                          floatingIP is a floating IP of the project, which outlasts the cluster. Without it one is allocated, and kept when
                          the bastion is replaced.
                        maxLength: 15
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 address
                          rule: isIP(self) && ip(self).family() == 4
                      spec:
                        description: spec describes the instance. The cluster supplies
                          what is left out, as for a machine.
                        properties:
                          additionalBlockDevices:
                            description: additionalBlockDevices are further disks.
                              They are deleted with the instance.
                            items:
                              description: AdditionalBlockDevice is a further, blank
                                disk.
                              properties:
                                name:
                                  description: name is the disk's tag in the instance's
                                    metadata. A volume is named after the server and
                                    this.
                                  maxLength: 60
                                  minLength: 1
                                  pattern: ^[^,/]+$
                                  type: string
                                  x-kubernetes-validations:
                                  - message: the name root is kept for the root volume
                                    rule: self != 'root'
                                sizeGiB:
                                  description: sizeGiB is the disk's size.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                storage:
                                  description: storage says what backs the disk.
                                  properties:
                                    type:
                                      description: type is Local for a part of the
                                        flavor's ephemeral disk, or Volume for a Cinder
                                        volume.
                                      enum:
                                      - Local
                                      - Volume
                                      type: string
                                    volume:
                                      description: volume holds the options of a Cinder
                                        volume.
                                      properties:
                                        availabilityZone:
                                          description: |-
                                            availabilityZone is the volume's zone. Without it Cinder uses its default; if Nova then refuses
                                            to attach across zones, the volume is made again in the server's zone.
                                          properties:
                                            from:
                                              default: Name
                                              description: from is Name for the zone
                                                in name, or Machine for the zone that
                                                the server asks for.
                                              enum:
                                              - Name
                                              - Machine
                                              type: string
                                            name:
                                              description: name is a zone of Cinder.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                          type: object
                                          x-kubernetes-validations:
                                          - fieldPath: .name
                                            message: name is required when from is
                                              Name
                                            rule: self.?from.orValue('Name') != 'Name'
                                              || has(self.name)
                                        type:
                                          description: type is the volume type. Without
                                            it Cinder uses its default.
                                          maxLength: 255
                                          type: string
                                      type: object
                                  required:
                                  - type
                                  type: object
                                  x-kubernetes-validations:
                                  - fieldPath: .volume
                                    message: volume needs type Volume
                                    rule: self.type == 'Volume' || !has(self.volume)
                              required:
                              - name
                              - sizeGiB
                              - storage
                              type: object
                            maxItems: 32
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          availabilityZone:
                            description: availabilityZone is the zone to run in. A
                              Machine's failure domain wins over it.
                            maxLength: 255
                            type: string
                          configDrive:
                            description: configDrive gives the instance its metadata
                              and user data on a disk too.
                            type: boolean
                          flavor:
                            description: flavor is the flavor's name.
                            maxLength: 255
                            minLength: 1
                            type: string
                          flavorID:
                            description: flavorID is the flavor's ID. It wins over
                              flavor.
                            maxLength: 255
                            minLength: 1
                            type: string
                          floatingIPPoolRef:
                            description: floatingIPPoolRef is a pool to claim a floating
                              IP from, which goes on the first IPv4 address of the
                              first port.
                            properties:
                              apiGroup:
                                default: ironstack.cluster.x-k8s.io
                                description: apiGroup is the pool's group.
                                maxLength: 253
                                minLength: 1
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                              kind:
                                default: OpenStackFloatingIPPool
                                description: kind is the pool's kind.
                                maxLength: 63
                                pattern: ^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$
                                type: string
                              name:
                                description: name is the pool's name.
                                maxLength: 253
                                minLength: 1
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - name
                            type: object
                          image:
                            description: image is what the instance boots.
                            properties:
                              filter:
                                description: filter must match exactly one image.
                                properties:
                                  name:
                                    description: name is the exact name.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                  tags:
                                    description: tags must all be on the image.
                                    items:
                                      maxLength: 255
                                      minLength: 1
                                      type: string
                                    maxItems: 50
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                                x-kubernetes-validations:
                                - message: set name or tags
                                  rule: has(self.name) || (has(self.tags) && size(self.tags)
                                    > 0)
                              id:
                                description: id is the image's ID.
                                maxLength: 36
                                pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                type: string
                              imageRef:
                                description: imageRef is always refused. It is in
                                  the schema so that a CAPO manifest that uses it
                                  is told why.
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
                            type: object
                            x-kubernetes-validations:
                            - fieldPath: .imageRef
                              message: 'imageRef needs the OpenStack Resource Controller,
                                which Ironstack does not use: set id or filter'
                              rule: '!has(self.imageRef)'
                            - message: set exactly one of id and filter
                              rule: has(self.imageRef) || has(self.id) != has(self.filter)
                          ports:
                            description: ports are the instance's NICs, in order.
                              A machine with none gets one on the cluster's network.
                            items:
                              description: Port is a Neutron port that is made for
                                an instance and deleted with it.
                              properties:
                                adminStateUp:
                                  description: adminStateUp is the port's administrative
                                    state. Neutron's default is up.
                                  type: boolean
                                allowedAddressPairs:
                                  description: allowedAddressPairs are further addresses
                                    that the instance may send from.
                                  items:
                                    description: AddressPair is an address or a range
                                      that a port may send from.
                                    properties:
                                      ipAddress:
                                        description: ipAddress is an address or a
                                          CIDR.
                                        maxLength: 49
                                        type: string
                                        x-kubernetes-validations:
                                        - message: must be an IP address or a CIDR
                                          rule: isIP(self) || isCIDR(self)
                                      macAddress:
                                        description: macAddress defaults to the port's
                                          own.
                                        maxLength: 17
                                        pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                                        type: string
                                    required:
                                    - ipAddress
                                    type: object
                                  maxItems: 64
                                  type: array
                                  x-kubernetes-list-type: atomic
                                description:
                                  description: description is the port's description.
                                    The server's mark is added after it.
                                  maxLength: 190
                                  type: string
                                enablePortSecurity:
                                  description: |-
                                    enablePortSecurity defaults to true for a port that gets security groups, and else to the network's setting.
                                    With false the port has no firewall, whatever groups its server or its cluster has.
                                  type: boolean
                                fixedIPs:
                                  description: fixedIPs choose the port's subnets
                                    and addresses. Without them Neutron chooses.
                                  items:
                                    description: FixedIP is one address of a port.
                                    minProperties: 1
                                    properties:
                                      fromPool:
                                        description: fromPool is a Cluster API IPAM
                                          pool to claim the address from. Keep its
                                          range out of the subnet's allocation pools.
                                        properties:
                                          apiGroup:
                                            description: apiGroup is the pool's group,
                                              such as ipam.cluster.x-k8s.io.
                                            maxLength: 253
                                            minLength: 1
                                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                            type: string
                                          kind:
                                            description: kind is the pool's kind,
                                              such as InClusterIPPool.
                                            maxLength: 63
                                            pattern: ^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$
                                            type: string
                                          name:
                                            description: name is the pool's name.
                                            maxLength: 253
                                            minLength: 1
                                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                            type: string
                                        required:
                                        - apiGroup
                                        - kind
                                        - name
                                        type: object
                                      ipAddress:
                                        description: ipAddress is the address. Without
                                          it or fromPool, Neutron chooses.
                                        maxLength: 45
                                        type: string
                                        x-kubernetes-validations:
                                        - message: must be an IP address
                                          rule: isIP(self)
                                      subnet:
                                        description: subnet is where the address comes
                                          from.
                                        properties:
                                          filter:
                                            allOf:
                                            - minProperties: 1
                                            - minProperties: 1
                                            description: filter must match exactly
                                              one subnet. Where a network is given,
                                              only its subnets count.
                                            properties:
                                              cidr:
                                                description: cidr is the subnet's
                                                  range.
                                                format: cidr
                                                maxLength: 49
                                                type: string
                                              description:
                                                description: description is the exact
                                                  description.
                                                maxLength: 255
                                                minLength: 1
                                                type: string
                                              gatewayIP:
                                                description: gatewayIP is the gateway's
                                                  address.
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
                                                maximum: 2147483647
                                                minimum: -2147483648
                                                type: integer
                                              ipv6AddressMode:
                                                description: ipv6AddressMode is how
                                                  IPv6 addresses are assigned.
                                                enum:
                                                - slaac
                                                - dhcpv6-stateful
                                                - dhcpv6-stateless
                                                type: string
                                              ipv6RAMode:
                                                description: ipv6RAMode is how IPv6
                                                  routers advertise.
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
                                                description: notTags leaves out resources
                                                  that have all of these tags.
                                                items:
                                                  description: NeutronTag is a tag
                                                    on a Neutron resource. It cannot
                                                    hold a comma.
                                                  maxLength: 255
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                maxItems: 50
                                                minItems: 1
                                                type: array
                                                x-kubernetes-list-type: set
                                              notTagsAny:
                                                description: notTagsAny leaves out
                                                  resources that have any of these
                                                  tags.
                                                items:
                                                  description: NeutronTag is a tag
                                                    on a Neutron resource. It cannot
                                                    hold a comma.
                                                  maxLength: 255
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                maxItems: 50
                                                minItems: 1
                                                type: array
                                                x-kubernetes-list-type: set
                                              projectID:
                                                description: projectID is the project
                                                  that owns the resource.
                                                maxLength: 64
                                                minLength: 1
                                                type: string
                                              tags:
                                                description: tags must all be on the
                                                  resource.
                                                items:
                                                  description: NeutronTag is a tag
                                                    on a Neutron resource. It cannot
                                                    hold a comma.
                                                  maxLength: 255
                                                  minLength: 1
                                                  pattern: ^[^,]+$
                                                  type: string
                                                maxItems: 50
                                                minItems: 1
                                                type: array
                                                x-kubernetes-list-type: set
                                              tagsAny:
                                                description: tagsAny needs one of
                                                  these tags on the resource.
                                                items:
                                                  description: NeutronTag is a tag
                                                    on a Neutron resource. It cannot
                                                    hold a comma.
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
                                            description: id is the subnet's ID.
                                            maxLength: 36
                                            pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                            type: string
                                        type: object
                                        x-kubernetes-validations:
                                        - message: set exactly one of id and filter
                                          rule: has(self.id) != has(self.filter)
                                    type: object
                                    x-kubernetes-validations:
                                    - fieldPath: .fromPool
                                      message: set only one of ipAddress and fromPool
                                      rule: '!has(self.ipAddress) || !has(self.fromPool)'
                                  maxItems: 16
                                  type: array
                                  x-kubernetes-list-type: atomic
                                hostID:
                                  description: hostID is the host to bind the port
                                    to. Most clouds allow it to admins only.
                                  maxLength: 255
                                  type: string
                                macAddress:
                                  description: macAddress is the port's MAC address.
                                    Without it Neutron chooses.
                                  maxLength: 17
                                  pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                                  type: string
                                nameSuffix:
                                  description: nameSuffix follows the server's name
                                    and a dash in the port's name. It defaults to
                                    the port's index.
                                  maxLength: 63
                                  type: string
                                network:
                                  description: |-
                                    network is where the port is made. It defaults to the network of the subnets in fixedIPs, and then,
                                    on a machine, to the cluster's network.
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
                                          description: notTags leaves out resources
                                            that have all of these tags.
                                          items:
                                            description: NeutronTag is a tag on a
                                              Neutron resource. It cannot hold a comma.
                                            maxLength: 255
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          maxItems: 50
                                          minItems: 1
                                          type: array
                                          x-kubernetes-list-type: set
                                        notTagsAny:
                                          description: notTagsAny leaves out resources
                                            that have any of these tags.
                                          items:
                                            description: NeutronTag is a tag on a
                                              Neutron resource. It cannot hold a comma.
                                            maxLength: 255
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          maxItems: 50
                                          minItems: 1
                                          type: array
                                          x-kubernetes-list-type: set
                                        projectID:
                                          description: projectID is the project that
                                            owns the resource.
                                          maxLength: 64
                                          minLength: 1
                                          type: string
                                        tags:
                                          description: tags must all be on the resource.
                                          items:
                                            description: NeutronTag is a tag on a
                                              Neutron resource. It cannot hold a comma.
                                            maxLength: 255
                                            minLength: 1
                                            pattern: ^[^,]+$
                                            type: string
                                          maxItems: 50
                                          minItems: 1
                                          type: array
                                          x-kubernetes-list-type: set
                                        tagsAny:
                                          description: tagsAny needs one of these
                                            tags on the resource.
                                          items:
                                            description: NeutronTag is a tag on a
                                              Neutron resource. It cannot hold a comma.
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
                                profile:
                                  description: profile is the port's binding profile.
                                    Most clouds allow it to admins only.
                                  properties:
                                    ovsHWOffload:
                                      description: ovsHWOffload asks for Open vSwitch
                                        hardware offload.
                                      type: boolean
                                    trustedVF:
                                      description: trustedVF asks for a trusted SR-IOV
                                        virtual function.
                                      type: boolean
                                  type: object
                                propagateUplinkStatus:
                                  description: propagateUplinkStatus makes a virtual
                                    function's link follow that of its physical function.
                                  type: boolean
                                securityGroups:
                                  description: securityGroups take the place of the
                                    server's on this port.
                                  items:
                                    description: SecurityGroupParam refers to security
                                      groups.
                                    properties:
                                      filter:
                                        description: |-
                                          filter looks in the credential's project, unless it names another. With a name it must match exactly one group;
                                          without, every group that matches is used.
                                        minProperties: 1
                                        properties:
                                          description:
                                            description: description is the exact
                                              description.
                                            maxLength: 255
                                            minLength: 1
                                            type: string
                                          name:
                                            description: name is the exact name.
                                            maxLength: 255
                                            minLength: 1
                                            type: string
                                          notTags:
                                            description: notTags leaves out resources
                                              that have all of these tags.
                                            items:
                                              description: NeutronTag is a tag on
                                                a Neutron resource. It cannot hold
                                                a comma.
                                              maxLength: 255
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            maxItems: 50
                                            minItems: 1
                                            type: array
                                            x-kubernetes-list-type: set
                                          notTagsAny:
                                            description: notTagsAny leaves out resources
                                              that have any of these tags.
                                            items:
                                              description: NeutronTag is a tag on
                                                a Neutron resource. It cannot hold
                                                a comma.
                                              maxLength: 255
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            maxItems: 50
                                            minItems: 1
                                            type: array
                                            x-kubernetes-list-type: set
                                          projectID:
                                            description: projectID is the project
                                              that owns the resource.
                                            maxLength: 64
                                            minLength: 1
                                            type: string
                                          tags:
                                            description: tags must all be on the resource.
                                            items:
                                              description: NeutronTag is a tag on
                                                a Neutron resource. It cannot hold
                                                a comma.
                                              maxLength: 255
                                              minLength: 1
                                              pattern: ^[^,]+$
                                              type: string
                                            maxItems: 50
                                            minItems: 1
                                            type: array
                                            x-kubernetes-list-type: set
                                          tagsAny:
                                            description: tagsAny needs one of these
                                              tags on the resource.
                                            items:
                                              description: NeutronTag is a tag on
                                                a Neutron resource. It cannot hold
                                                a comma.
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
                                        description: id is the group's ID.
                                        maxLength: 36
                                        pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                        type: string
                                    type: object
                                    x-kubernetes-validations:
                                    - message: set exactly one of id and filter
                                      rule: has(self.id) != has(self.filter)
                                  maxItems: 32
                                  type: array
                                  x-kubernetes-list-type: atomic
                                tags:
                                  description: tags are put on the port and its trunk,
                                    beside the server's.
                                  items:
                                    description: NeutronTag is a tag on a Neutron
                                      resource. It cannot hold a comma.
                                    maxLength: 255
                                    minLength: 1
                                    pattern: ^[^,]+$
                                    type: string
                                  maxItems: 50
                                  type: array
                                  x-kubernetes-list-type: set
                                trunk:
                                  description: trunk makes the port the parent of
                                    a trunk. It defaults to the server's trunk field.
                                  type: boolean
                                valueSpecs:
                                  description: valueSpecs are further attributes of
                                    the create request, for Neutron extensions.
                                  items:
                                    description: ValueSpec is one further attribute
                                      of a port.
                                    properties:
                                      key:
                                        description: key is the attribute. It cannot
                                          be one that identifies the port or its owner.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                        x-kubernetes-validations:
                                        - message: this attribute cannot be set through
                                            valueSpecs
                                          rule: '!(self in [''id'', ''name'', ''description'',
                                            ''network_id'', ''device_id'', ''device_owner'',
                                            ''project_id'', ''tenant_id'', ''shared''])'
                                      name:
                                        description: name identifies this entry. It
                                          is not sent.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      value:
                                        description: value is sent as a string.
                                        maxLength: 1024
                                        type: string
                                    required:
                                    - key
                                    - name
                                    - value
                                    type: object
                                  maxItems: 32
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                vnicType:
                                  description: vnicType is the kind of NIC, such as
                                    normal, direct, or baremetal for a flavor that
                                    Ironic backs.
                                  maxLength: 64
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - fieldPath: .securityGroups
                                message: security groups need port security
                                rule: self.?enablePortSecurity.orValue(true) || !has(self.securityGroups)
                                  || size(self.securityGroups) == 0
                              - fieldPath: .allowedAddressPairs
                                message: allowed address pairs need port security
                                rule: self.?enablePortSecurity.orValue(true) || !has(self.allowedAddressPairs)
                                  || size(self.allowedAddressPairs) == 0
                            maxItems: 32
                            type: array
                            x-kubernetes-list-type: atomic
                          rootVolume:
                            description: rootVolume boots the instance from a volume
                              instead of the flavor's local disk.
                            properties:
                              availabilityZone:
                                description: |-
                                  availabilityZone is the volume's zone. Without it Cinder uses its default; if Nova then refuses
                                  to attach across zones, the volume is made again in the server's zone.
                                properties:
                                  from:
                                    default: Name
                                    description: from is Name for the zone in name,
                                      or Machine for the zone that the server asks
                                      for.
                                    enum:
                                    - Name
                                    - Machine
                                    type: string
                                  name:
                                    description: name is a zone of Cinder.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                type: object
                                x-kubernetes-validations:
                                - fieldPath: .name
                                  message: name is required when from is Name
                                  rule: self.?from.orValue('Name') != 'Name' || has(self.name)
                              sizeGiB:
                                description: sizeGiB is the volume's size.
                                format: int32
                                maximum: 2147483647
                                minimum: 1
                                type: integer
                              type:
                                description: type is the volume type. Without it Cinder
                                  uses its default.
                                maxLength: 255
                                type: string
                            required:
                            - sizeGiB
                            type: object
                          schedulerHintAdditionalProperties:
                            description: schedulerHintAdditionalProperties are further
                              hints for Nova's scheduler.
                            items:
                              description: SchedulerHint is one hint for Nova's scheduler.
                              properties:
                                name:
                                  description: name is the hint's name.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                value:
                                  description: value is the hint's value.
                                  properties:
                                    bool:
                                      description: bool is the value of type Bool.
                                      type: boolean
                                    number:
                                      description: number is the value of type Number.
                                      format: int64
                                      type: integer
                                    string:
                                      description: string is the value of type String.
                                      maxLength: 255
                                      type: string
                                    type:
                                      description: type says which field holds the
                                        value.
                                      enum:
                                      - Bool
                                      - String
                                      - Number
                                      type: string
                                  required:
                                  - type
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set the one of bool, string and number
                                      that type names
                                    rule: has(self.bool) == (self.type == 'Bool')
                                      && has(self.string) == (self.type == 'String')
                                      && has(self.number) == (self.type == 'Number')
                              required:
                              - name
                              - value
                              type: object
                            maxItems: 32
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          securityGroups:
                            description: |-
                              securityGroups are put on each port that names none, unless it sets enablePortSecurity to false.
                              With none at all, Neutron applies the project's default group.
                            items:
                              description: SecurityGroupParam refers to security groups.
                              properties:
                                filter:
                                  description: |-
                                    filter looks in the credential's project, unless it names another. With a name it must match exactly one group;
                                    without, every group that matches is used.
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
                                      description: notTags leaves out resources that
                                        have all of these tags.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: notTagsAny leaves out resources
                                        that have any of these tags.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: projectID is the project that owns
                                        the resource.
                                      maxLength: 64
                                      minLength: 1
                                      type: string
                                    tags:
                                      description: tags must all be on the resource.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: tagsAny needs one of these tags
                                        on the resource.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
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
                                  description: id is the group's ID.
                                  maxLength: 36
                                  pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of id and filter
                                rule: has(self.id) != has(self.filter)
                            maxItems: 32
                            type: array
                            x-kubernetes-list-type: atomic
                          serverGroup:
                            description: serverGroup is an existing server group to
                              join.
                            properties:
                              filter:
                                description: filter must match exactly one group.
                                properties:
                                  name:
                                    description: name is the exact name.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                required:
                                - name
                                type: object
                              id:
                                description: id is the group's ID.
                                maxLength: 36
                                pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of id and filter
                              rule: has(self.id) != has(self.filter)
                          serverMetadata:
                            description: serverMetadata is the instance's metadata.
                            items:
                              description: ServerMetadata is one item of an instance's
                                metadata.
                              properties:
                                key:
                                  description: 'key holds letters, digits, spaces
                                    and the signs _ : . -'
                                  maxLength: 255
                                  pattern: ^[a-zA-Z0-9_:. -]+$
                                  type: string
                                  x-kubernetes-validations:
                                  - message: this key is reserved
                                    rule: self != 'ironstack-mark'
                                value:
                                  description: value is the item's value.
                                  maxLength: 255
                                  type: string
                              required:
                              - key
                              - value
                              type: object
                            maxItems: 127
                            type: array
                            x-kubernetes-list-map-keys:
                            - key
                            x-kubernetes-list-type: map
                          sshKeyName:
                            description: sshKeyName is a key pair of the credential's
                              user.
                            maxLength: 255
                            type: string
                          tags:
                            description: tags are put on the instance, its ports and
                              its trunks. Nova allows 50, and the server's mark is
                              one.
                            items:
                              description: 'ServerTag is a tag on an instance: up
                                to 60 characters, with no comma or slash.'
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
                          trunk:
                            description: trunk makes each port the parent of a trunk,
                              unless the port says otherwise.
                            type: boolean
                          userDataRef:
                            description: userDataRef is a Secret whose key "value"
                              holds the user data.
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
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .flavor
                          message: set flavor or flavorID
                          reason: FieldValueRequired
                          rule: has(self.flavor) || has(self.flavorID)
                        - fieldPath: .image
                          message: set an image
                          reason: FieldValueRequired
                          rule: has(self.image)
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .spec
                      message: is needed unless enabled is false
                      reason: FieldValueRequired
                      rule: has(self.spec) || !self.?enabled.orValue(true)
                  cloudProvider:
                    description: cloudProvider installs cloud-provider-openstack and
                      Cinder CSI in the workload cluster, with a cloud.conf for this
                      network.
                    properties:
                      cinderCSI:
                        default: {}
                        description: cinderCSI says how volumes are served.
                        properties:
                          enableTopology:
                            description: |-
                              enableTopology makes each volume in the zone of its pod's Node, and keeps the pod in that zone. Without it, volumes are
                              in Cinder's default zone. The default is true, unless none of Cinder's zones has the name of one of Nova's.
                            type: boolean
                          enabled:
                            description: enabled, if false, leaves out the driver
                              and its StorageClass. In a cloud without Cinder they
                              are left out anyway.
                            type: boolean
                          sidecarVersions:
                            default: {}
                            description: sidecarVersions are the releases of Kubernetes'
                              CSI sidecars.
                            properties:
                              attacher:
                                default: v4.10.0
                                description: attacher is the tag of csi-attacher.
                                maxLength: 128
                                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                                type: string
                              nodeDriverRegistrar:
                                default: v2.15.0
                                description: nodeDriverRegistrar is the tag of csi-node-driver-registrar.
                                maxLength: 128
                                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                                type: string
                              provisioner:
                                default: v5.3.0
                                description: provisioner is the tag of csi-provisioner.
                                maxLength: 128
                                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                                type: string
                              resizer:
                                default: v1.14.0
                                description: resizer is the tag of csi-resizer.
                                maxLength: 128
                                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                                type: string
                              snapshotter:
                                default: v8.3.0
                                description: snapshotter is the tag of csi-snapshotter.
                                maxLength: 128
                                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                                type: string
                            type: object
                        type: object
                      identityRef:
                        description: |-
                          identityRef selects the credentials that the workload cluster gets. They must be of the cluster's project.
                          The default is the cluster's own, unless an OpenStackClusterIdentity lends those.
                        properties:
                          cloudName:
                            description: cloudName is the entry of clouds.yaml to
                              use. No other entry reaches the workload cluster.
                            maxLength: 256
                            minLength: 1
                            type: string
                          name:
                            description: name is a Secret in the same namespace, with
                              the key clouds.yaml and, if needed, secure.yaml and
                              cacert.
                            maxLength: 253
                            minLength: 1
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - cloudName
                        - name
                        type: object
                      loadBalancer:
                        description: loadBalancer says how Services of type LoadBalancer
                          are served.
                        properties:
                          enabled:
                            description: enabled, if false, leaves Services to another
                              controller. In a cloud without Octavia they are left
                              anyway.
                            type: boolean
                          provider:
                            description: |-
                              provider is Octavia's provider, such as amphora or ovn. The default is that of the API's load balancer,
                              or else amphora, or else the first that the cloud has. Load balancers that exist keep theirs.
                            maxLength: 64
                            type: string
                        type: object
                      registry:
                        default: registry.k8s.io
                        description: registry is a host, with an optional port and
                          path, that has the folders provider-os and sig-storage.
                        maxLength: 255
                        pattern: ^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]+)?(/[a-z0-9]([a-z0-9._-]*[a-z0-9])?)*$
                        type: string
                      version:
                        default: v1.34.1
                        description: version is the release of cloud-provider-openstack,
                          v1.32.0 or later. Keep its minor version that of Kubernetes.
                        maxLength: 128
                        pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                        type: string
                    type: object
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
                  enableExternalNetwork:
                    description: enableExternalNetwork, if false, leaves the cluster
                      with no managed router and no floating IP.
                    type: boolean
                  externalNetwork:
                    description: externalNetwork is where the router leads and floating
                      IPs come from. The default is that of the router, or else the
                      only one.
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
                            minItems: 1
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
                      identityRef selects the credentials of the cluster, and of each machine that names none.
                      Once the cluster has made something, it may change only to others of the same project and region.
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
                  managedNetwork:
                    description: managedNetwork has the settings of the network of
                      managedSubnets.
                    properties:
                      enablePortSecurity:
                        description: |-
                          enablePortSecurity is the default of the ports. Without port security no security group applies, so false rules out
                          managedSecurityGroups. With those it defaults to true, whatever the cloud's default is.
                        type: boolean
                      mtu:
                        description: mtu is the network's MTU. A running machine learns
                          of a change at its next hard reboot.
                        format: int32
                        maximum: 65535
                        minimum: 68
                        type: integer
                    type: object
                  managedRouter:
                    description: managedRouter has the settings of the router that
                      leads from managedSubnets to the external network.
                    properties:
                      externalIPs:
                        description: externalIPs are the router's addresses on the
                          external network. Most clouds let only admins choose them.
                        items:
                          description: RouterExternalIP is one address of a router
                            on the external network.
                          properties:
                            fixedIP:
                              description: fixedIP is the address. Without it Neutron
                                chooses.
                              maxLength: 45
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address
                                rule: isIP(self)
                            subnet:
                              description: subnet is a subnet of the external network.
                              properties:
                                filter:
                                  allOf:
                                  - minProperties: 1
                                  - minProperties: 1
                                  description: filter must match exactly one subnet.
                                    Where a network is given, only its subnets count.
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
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    ipv6AddressMode:
                                      description: ipv6AddressMode is how IPv6 addresses
                                        are assigned.
                                      enum:
                                      - slaac
                                      - dhcpv6-stateful
                                      - dhcpv6-stateless
                                      type: string
                                    ipv6RAMode:
                                      description: ipv6RAMode is how IPv6 routers
                                        advertise.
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
                                      description: notTags leaves out resources that
                                        have all of these tags.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    notTagsAny:
                                      description: notTagsAny leaves out resources
                                        that have any of these tags.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    projectID:
                                      description: projectID is the project that owns
                                        the resource.
                                      maxLength: 64
                                      minLength: 1
                                      type: string
                                    tags:
                                      description: tags must all be on the resource.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
                                        maxLength: 255
                                        minLength: 1
                                        pattern: ^[^,]+$
                                        type: string
                                      maxItems: 50
                                      minItems: 1
                                      type: array
                                      x-kubernetes-list-type: set
                                    tagsAny:
                                      description: tagsAny needs one of these tags
                                        on the resource.
                                      items:
                                        description: NeutronTag is a tag on a Neutron
                                          resource. It cannot hold a comma.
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
                                  description: id is the subnet's ID.
                                  maxLength: 36
                                  pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of id and filter
                                rule: has(self.id) != has(self.filter)
                          required:
                          - subnet
                          type: object
                        maxItems: 8
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  managedSecurityGroups:
                    description: |-
                      managedSecurityGroups makes a group each for the control plane, the workers and the bastion.
                      They let in what Kubernetes itself needs. A CNI needs rules of its own, or allowAllInClusterTraffic.
                    properties:
                      allowAllInClusterTraffic:
                        description: allowAllInClusterTraffic lets the control plane
                          and the workers reach each other on any port and protocol.
                        type: boolean
                      allowPodCIDRs:
                        description: |-
                          allowPodCIDRs lets pods' packets pass between the nodes with no tunnel. The groups let in the Cluster's pod CIDRs, and
                          each later machine has them as allowed address pairs on the cluster's network. status.openStack.podCIDRs lists those in effect:
                          none on another project's network or where Neutron refuses address pairs, and none that overlaps the cluster's own addresses.
                        type: boolean
                      clusterNodesSecurityGroupRules:
                        description: clusterNodesSecurityGroupRules are for the control
                          plane and the workers.
                        items:
                          description: SecurityGroupRule lets some traffic pass. With
                            no remote, that is from or to anywhere.
                          properties:
                            description:
                              description: description is that of a new rule in Neutron,
                                before the cluster's mark. The default is the name.
                              maxLength: 190
                              type: string
                            direction:
                              description: direction is seen from the machine.
                              enum:
                              - ingress
                              - egress
                              type: string
                            etherType:
                              description: |-
                                etherType defaults to that of remoteIPPrefix. A rule for a remote group is made for each IP version of the cluster,
                                and any other for IPv4.
                              enum:
                              - IPv4
                              - IPv6
                              type: string
                            name:
                              description: name identifies the rule here, and in messages.
                              maxLength: 190
                              minLength: 1
                              type: string
                            portRangeMax:
                              description: portRangeMax is the last port, which defaults
                                to the first, or the code of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            portRangeMin:
                              description: portRangeMin is the first port, or the
                                type of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            protocol:
                              description: protocol is a name that Neutron knows,
                                such as tcp, udp or icmp, or a number in quotes. The
                                default is any.
                              maxLength: 16
                              pattern: ^[A-Za-z0-9-]+$
                              type: string
                            remoteGroupID:
                              description: remoteGroupID is a security group whose
                                ports are at the other end.
                              maxLength: 36
                              pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                              type: string
                            remoteIPPrefix:
                              description: remoteIPPrefix is the address or the CIDR
                                at the other end.
                              maxLength: 49
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address or a CIDR
                                rule: isIP(self) || isCIDR(self)
                            remoteManagedGroups:
                              description: remoteManagedGroups are the cluster's own
                                groups at the other end. The bastion's counts only
                                while there is a bastion.
                              items:
                                description: ManagedGroup is one of a cluster's security
                                  groups.
                                enum:
                                - bastion
                                - controlplane
                                - worker
                                type: string
                              maxItems: 3
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - direction
                          - name
                          type: object
                          x-kubernetes-validations:
                          - message: set at most one of remoteGroupID, remoteIPPrefix
                              and remoteManagedGroups
                            rule: '[has(self.remoteGroupID), has(self.remoteIPPrefix),
                              has(self.remoteManagedGroups)].filter(set, set).size()
                              <= 1'
                          - fieldPath: .protocol
                            message: is needed for a range of ports
                            reason: FieldValueRequired
                            rule: has(self.protocol) || !has(self.portRangeMin) &&
                              !has(self.portRangeMax)
                          - fieldPath: .portRangeMin
                            message: is needed with portRangeMax
                            reason: FieldValueRequired
                            rule: has(self.portRangeMin) || !has(self.portRangeMax)
                          - fieldPath: .etherType
                            message: is not the IP version of remoteIPPrefix
                            rule: '!has(self.etherType) || !has(self.remoteIPPrefix)
                              || self.remoteIPPrefix.contains('':'') == (self.etherType
                              == ''IPv6'')'
                          - fieldPath: .portRangeMax
                            message: must not be below portRangeMin
                            rule: '!has(self.portRangeMin) || !has(self.portRangeMax)
                              || !has(self.protocol) || !(self.protocol in [''tcp'',
                              ''udp'', ''sctp'', ''6'', ''17'', ''132'']) || self.portRangeMin
                              <= self.portRangeMax'
                        maxItems: 100
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      controlPlaneNodesSecurityGroupRules:
                        description: controlPlaneNodesSecurityGroupRules are for the
                          control plane.
                        items:
                          description: SecurityGroupRule lets some traffic pass. With
                            no remote, that is from or to anywhere.
                          properties:
                            description:
                              description: description is that of a new rule in Neutron,
                                before the cluster's mark. The default is the name.
                              maxLength: 190
                              type: string
                            direction:
                              description: direction is seen from the machine.
                              enum:
                              - ingress
                              - egress
                              type: string
                            etherType:
                              description: |-
                                etherType defaults to that of remoteIPPrefix. A rule for a remote group is made for each IP version of the cluster,
                                and any other for IPv4.
                              enum:
                              - IPv4
                              - IPv6
                              type: string
                            name:
                              description: name identifies the rule here, and in messages.
                              maxLength: 190
                              minLength: 1
                              type: string
                            portRangeMax:
                              description: portRangeMax is the last port, which defaults
                                to the first, or the code of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            portRangeMin:
                              description: portRangeMin is the first port, or the
                                type of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            protocol:
                              description: protocol is a name that Neutron knows,
                                such as tcp, udp or icmp, or a number in quotes. The
                                default is any.
                              maxLength: 16
                              pattern: ^[A-Za-z0-9-]+$
                              type: string
                            remoteGroupID:
                              description: remoteGroupID is a security group whose
                                ports are at the other end.
                              maxLength: 36
                              pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                              type: string
                            remoteIPPrefix:
                              description: remoteIPPrefix is the address or the CIDR
                                at the other end.
                              maxLength: 49
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address or a CIDR
                                rule: isIP(self) || isCIDR(self)
                            remoteManagedGroups:
                              description: remoteManagedGroups are the cluster's own
                                groups at the other end. The bastion's counts only
                                while there is a bastion.
                              items:
                                description: ManagedGroup is one of a cluster's security
                                  groups.
                                enum:
                                - bastion
                                - controlplane
                                - worker
                                type: string
                              maxItems: 3
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - direction
                          - name
                          type: object
                          x-kubernetes-validations:
                          - message: set at most one of remoteGroupID, remoteIPPrefix
                              and remoteManagedGroups
                            rule: '[has(self.remoteGroupID), has(self.remoteIPPrefix),
                              has(self.remoteManagedGroups)].filter(set, set).size()
                              <= 1'
                          - fieldPath: .protocol
                            message: is needed for a range of ports
                            reason: FieldValueRequired
                            rule: has(self.protocol) || !has(self.portRangeMin) &&
                              !has(self.portRangeMax)
                          - fieldPath: .portRangeMin
                            message: is needed with portRangeMax
                            reason: FieldValueRequired
                            rule: has(self.portRangeMin) || !has(self.portRangeMax)
                          - fieldPath: .etherType
                            message: is not the IP version of remoteIPPrefix
                            rule: '!has(self.etherType) || !has(self.remoteIPPrefix)
                              || self.remoteIPPrefix.contains('':'') == (self.etherType
                              == ''IPv6'')'
                          - fieldPath: .portRangeMax
                            message: must not be below portRangeMin
                            rule: '!has(self.portRangeMin) || !has(self.portRangeMax)
                              || !has(self.protocol) || !(self.protocol in [''tcp'',
                              ''udp'', ''sctp'', ''6'', ''17'', ''132'']) || self.portRangeMin
                              <= self.portRangeMax'
                        maxItems: 100
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      workerNodesSecurityGroupRules:
                        description: workerNodesSecurityGroupRules are for the workers.
                        items:
                          description: SecurityGroupRule lets some traffic pass. With
                            no remote, that is from or to anywhere.
                          properties:
                            description:
                              description: description is that of a new rule in Neutron,
                                before the cluster's mark. The default is the name.
                              maxLength: 190
                              type: string
                            direction:
                              description: direction is seen from the machine.
                              enum:
                              - ingress
                              - egress
                              type: string
                            etherType:
                              description: |-
                                etherType defaults to that of remoteIPPrefix. A rule for a remote group is made for each IP version of the cluster,
                                and any other for IPv4.
                              enum:
                              - IPv4
                              - IPv6
                              type: string
                            name:
                              description: name identifies the rule here, and in messages.
                              maxLength: 190
                              minLength: 1
                              type: string
                            portRangeMax:
                              description: portRangeMax is the last port, which defaults
                                to the first, or the code of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            portRangeMin:
                              description: portRangeMin is the first port, or the
                                type of ICMP.
                              format: int32
                              maximum: 65535
                              minimum: 0
                              type: integer
                            protocol:
                              description: protocol is a name that Neutron knows,
                                such as tcp, udp or icmp, or a number in quotes. The
                                default is any.
                              maxLength: 16
                              pattern: ^[A-Za-z0-9-]+$
                              type: string
                            remoteGroupID:
                              description: remoteGroupID is a security group whose
                                ports are at the other end.
                              maxLength: 36
                              pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                              type: string
                            remoteIPPrefix:
                              description: remoteIPPrefix is the address or the CIDR
                                at the other end.
                              maxLength: 49
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address or a CIDR
                                rule: isIP(self) || isCIDR(self)
                            remoteManagedGroups:
                              description: remoteManagedGroups are the cluster's own
                                groups at the other end. The bastion's counts only
                                while there is a bastion.
                              items:
                                description: ManagedGroup is one of a cluster's security
                                  groups.
                                enum:
                                - bastion
                                - controlplane
                                - worker
                                type: string
                              maxItems: 3
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - direction
                          - name
                          type: object
                          x-kubernetes-validations:
                          - message: set at most one of remoteGroupID, remoteIPPrefix
                              and remoteManagedGroups
                            rule: '[has(self.remoteGroupID), has(self.remoteIPPrefix),
                              has(self.remoteManagedGroups)].filter(set, set).size()
                              <= 1'
                          - fieldPath: .protocol
                            message: is needed for a range of ports
                            reason: FieldValueRequired
                            rule: has(self.protocol) || !has(self.portRangeMin) &&
                              !has(self.portRangeMax)
                          - fieldPath: .portRangeMin
                            message: is needed with portRangeMax
                            reason: FieldValueRequired
                            rule: has(self.portRangeMin) || !has(self.portRangeMax)
                          - fieldPath: .etherType
                            message: is not the IP version of remoteIPPrefix
                            rule: '!has(self.etherType) || !has(self.remoteIPPrefix)
                              || self.remoteIPPrefix.contains('':'') == (self.etherType
                              == ''IPv6'')'
                          - fieldPath: .portRangeMax
                            message: must not be below portRangeMin
                            rule: '!has(self.portRangeMin) || !has(self.portRangeMax)
                              || !has(self.protocol) || !(self.protocol in [''tcp'',
                              ''udp'', ''sctp'', ''6'', ''17'', ''132'']) || self.portRangeMin
                              <= self.portRangeMax'
                        maxItems: 100
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .allowPodCIDRs
                      message: needs allowAllInClusterTraffic, because it opens every
                        port of the nodes to the pods
                      rule: '!self.?allowPodCIDRs.orValue(false) || self.?allowAllInClusterTraffic.orValue(false)'
                  managedSubnets:
                    description: |-
                      managedSubnets are made on a new network, and deleted with the cluster. There is at most one of each IP version,
                      and the second can be added later.
                    items:
                      description: ManagedSubnet is a subnet that the cluster makes.
                      properties:
                        allocationPools:
                          description: allocationPools are the ranges that Neutron
                            takes addresses from. A new subnet with none has the whole
                            range but its gateway.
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
                        cidr:
                          description: cidr is the subnet's range.
                          maxLength: 49
                          type: string
                          x-kubernetes-validations:
                          - message: must be an address with a prefix length, such
                              as 192.0.2.1/24
                            rule: isCIDR(self)
                        dnsNameservers:
                          description: dnsNameservers are offered to the machines,
                            in this order.
                          items:
                            description: IPAddress is an IPv4 or IPv6 address.
                            maxLength: 45
                            type: string
                            x-kubernetes-validations:
                            - message: must be an IP address
                              rule: isIP(self)
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: atomic
                        ipv6AddressMode:
                          description: ipv6AddressMode is how an IPv6 subnet assigns
                            addresses. The default is dhcpv6-stateful. Neutron cannot
                            change it later.
                          enum:
                          - slaac
                          - dhcpv6-stateful
                          - dhcpv6-stateless
                          type: string
                      required:
                      - cidr
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .cidr
                        message: must start at the network's first address, such as
                          10.6.0.0/24
                        rule: '!isCIDR(self.cidr) || cidr(self.cidr) == cidr(self.cidr).masked()'
                      - fieldPath: .ipv6AddressMode
                        message: is for an IPv6 subnet
                        rule: '!has(self.ipv6AddressMode) || self.cidr.contains('':'')'
                      - fieldPath: .allocationPools
                        message: each range must lie within cidr
                        rule: '!has(self.allocationPools) || !isCIDR(self.cidr) ||
                          self.allocationPools.all(r, !isIP(r.start) || !isIP(r.end)
                          || cidr(self.cidr).containsIP(r.start) && cidr(self.cidr).containsIP(r.end))'
                    maxItems: 2
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - cidr
                    x-kubernetes-list-type: map
                    x-kubernetes-validations:
                    - message: one must be IPv4 and the other IPv6
                      rule: size(self) == 1 || self[0].cidr.contains(':') != self[1].cidr.contains(':')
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
                            minItems: 1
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
                  primarySubnet:
                    description: |-
                      primarySubnet is the one of the cluster's subnets that the endpoint and its members use.
                      The default is that of apiServer.fixedIP, or else the first IPv4 subnet.
                    properties:
                      filter:
                        allOf:
                        - minProperties: 1
                        - minProperties: 1
                        description: filter must match exactly one subnet. Where a
                          network is given, only its subnets count.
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
                            maximum: 2147483647
                            minimum: -2147483648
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
                            minItems: 1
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
                        description: id is the subnet's ID.
                        maxLength: 36
                        pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of id and filter
                      rule: has(self.id) != has(self.filter)
                  router:
                    description: router is an existing router. Managed subnets are
                      attached to it, and no router is made.
                    properties:
                      filter:
                        description: filter must match exactly one router.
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
                            minItems: 1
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
                        description: id is the router's ID.
                        maxLength: 36
                        pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of id and filter
                      rule: has(self.id) != has(self.filter)
                  serviceLoadBalancers:
                    description: serviceLoadBalancers says whether the load balancers
                      of the workload cluster's Services are deleted with it.
                    properties:
                      clusterName:
                        description: |-
                          clusterName is the --cluster-name of a cloud provider that you have installed yourself, which is kubernetes unless you set it.
                          Other clusters may have the same, so it needs managedSubnets, and counts only while no other instance is on them.
                        maxLength: 128
                        pattern: ^[^_]+$
                        type: string
                      deletionPolicy:
                        default: Retain
                        description: |-
                          deletionPolicy says what becomes of them when the cluster is deleted. Delete takes those on the cluster's subnets that serve
                          no other cluster, with the floating IPs and security groups that were made for them. A floating IP stays if a Service names it
                          or asks to keep it. No volume is ever deleted. With Retain, one on a managed subnet holds up the cluster's deletion.
                        enum:
                        - Delete
                        - Retain
                        type: string
                    type: object
                  subnets:
                    description: subnets are existing ones that give each machine
                      an address, one from each. Without them Neutron chooses.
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
                              maximum: 2147483647
                              minimum: -2147483648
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
                              minItems: 1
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
                              minItems: 1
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
                              minItems: 1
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
                              minItems: 1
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
                    description: |-
                      tags are put on what the cluster makes, and added to those of each later machine.
                      A tag that is removed here stays on the resources that have it.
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
                  message: set managedSubnets, network or subnets
                  reason: FieldValueRequired
                  rule: has(self.managedSubnets) || has(self.network) || (has(self.subnets)
                    && size(self.subnets) > 0)
                - fieldPath: .managedSubnets
                  message: 'cannot be set with network or subnets: managed subnets
                    are on a network of their own'
                  rule: '!has(self.managedSubnets) || !has(self.network) && (!has(self.subnets)
                    || size(self.subnets) == 0)'
                - fieldPath: .managedNetwork
                  message: needs managedSubnets
                  rule: '!has(self.managedNetwork) || has(self.managedSubnets)'
                - fieldPath: .managedRouter
                  message: needs managedSubnets and an external network, and cannot
                    be set with router
                  rule: '!has(self.managedRouter) || has(self.managedSubnets) && !has(self.router)
                    && self.?enableExternalNetwork.orValue(true)'
                - fieldPath: .externalNetwork
                  message: cannot be set when enableExternalNetwork is false
                  rule: '!has(self.externalNetwork) || self.?enableExternalNetwork.orValue(true)'
                - fieldPath: .bastion.floatingIP
                  message: cannot be set when enableExternalNetwork is false
                  rule: '!self.?bastion.?floatingIP.hasValue() || self.?enableExternalNetwork.orValue(true)'
                - fieldPath: .serviceLoadBalancers.clusterName
                  message: 'needs managedSubnets: on a shared network, another cluster''s
                    load balancers may have the same name'
                  rule: '!self.?serviceLoadBalancers.?clusterName.hasValue() || has(self.managedSubnets)'
            type: object
            x-kubernetes-validations:
            - fieldPath: .apiServer.managedLoadBalancer
              message: needs openStack
              rule: has(self.openStack) || !has(self.apiServer) || !self.apiServer.?managedLoadBalancer.?enabled.orValue(false)
            - fieldPath: .apiServer.floatingIP
              message: needs openStack
              rule: has(self.openStack) || !has(self.apiServer) || !has(self.apiServer.floatingIP)
                && !self.apiServer.?enableFloatingIP.orValue(false)
            - fieldPath: .apiServer.fixedIP
              message: 'without openStack the address must be given: set this, or
                keepalived.fromPool'
              rule: has(self.openStack) || !has(self.apiServer) || has(self.apiServer.fixedIP)
                || self.apiServer.?keepalived.?fromPool.hasValue() || has(self.apiServer.keepalived)
                && has(self.controlPlaneEndpoint) && isIP(self.controlPlaneEndpoint.host)
            - fieldPath: .apiServer.enableFloatingIP
              message: must be false when openStack.enableExternalNetwork is
              rule: '!has(self.apiServer) || self.?openStack.?enableExternalNetwork.orValue(true)
                || !self.apiServer.?enableFloatingIP.orValue(true)'
            - fieldPath: .bareMetal.controlPlaneFailureDomains
              message: 'cannot be set with openStack.controlPlaneAvailabilityZones:
                a control plane is on hosts or in the cloud'
              rule: size(self.?bareMetal.?controlPlaneFailureDomains.orValue([]))
                == 0 || size(self.?openStack.?controlPlaneAvailabilityZones.orValue([]))
                == 0
            - fieldPath: .apiServer.port
              message: must be the port of controlPlaneEndpoint
              rule: '!self.?apiServer.?port.hasValue() || !has(self.controlPlaneEndpoint)
                || self.apiServer.port == self.controlPlaneEndpoint.?port.orValue(6443)'
          status:
            description: status is what was last seen.
            properties:
              apiServer:
                description: apiServer is the endpoint that spec.apiServer asks for,
                  once it has its address.
                properties:
                  fixedIP:
                    description: fixedIP is the address of the load balancer, or the
                      one that the control plane holds.
                    type: string
                  floatingIP:
                    description: floatingIP is the floating IP that leads to it.
                    type: string
                  loadBalancer:
                    description: loadBalancer is the managed load balancer.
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
                  members:
                    description: members are the IronstackMachines that the load balancer,
                      or the floating IP alone, leads to.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  pendingMembers:
                    description: pendingMembers are the IronstackMachines that the
                      load balancer will lead to once their API server serves.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  subnetIDs:
                    description: |-
                      subnetIDs are where a control plane that holds fixedIP has its ports: that address's subnet, and one of the other IP version.
                      They are empty if the address is not on the cluster's network.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              bastion:
                description: bastion is how the bastion is reached.
                properties:
                  fixedIP:
                    description: fixedIP is its address on its first port.
                    type: string
                  floatingIP:
                    description: floatingIP leads to that from outside.
                    type: string
                type: object
              conditions:
                description: |-
                  conditions are Ready, Synced and Paused and, where they apply, BastionReady, ServerGroupsReady and CloudProviderApplied.
                  Once the cluster is provisioned, Ready stays True until its deletion, and Synced tells of any problem.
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
                description: openStack is what spec.openStack resolved to, or made.
                properties:
                  externalNetwork:
                    description: externalNetwork is that of spec.openStack.externalNetwork.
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
                  podCIDRs:
                    description: podCIDRs are those of the Cluster that managedSecurityGroups.allowPodCIDRs
                      has taken effect for.
                    items:
                      description: CIDR is an IPv4 or IPv6 address with the length
                        of its prefix.
                      maxLength: 49
                      type: string
                      x-kubernetes-validations:
                      - message: must be an address with a prefix length, such as
                          192.0.2.1/24
                        rule: isCIDR(self)
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  portSecurity:
                    description: portSecurity is false if the network's ports have
                      none by default.
                    type: boolean
                  router:
                    description: router is the managed router, or that of spec.openStack.router.
                    properties:
                      externalIPs:
                        description: externalIPs are the addresses from which the
                          machines reach the outside.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      id:
                        description: id is the resource's ID.
                        type: string
                      name:
                        description: name is the resource's name.
                        type: string
                    required:
                    - id
                    type: object
                  securityGroups:
                    description: securityGroups are the managed groups.
                    items:
                      description: SecurityGroupStatus is a managed security group.
                      properties:
                        id:
                          description: id is the resource's ID.
                          type: string
                        name:
                          description: name is the resource's name.
                          type: string
                        role:
                          description: role says whose group it is.
                          enum:
                          - bastion
                          - controlplane
                          - worker
                          type: string
                      required:
                      - id
                      - role
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - role
                    x-kubernetes-list-type: map
                  subnets:
                    description: subnets are those of managedSubnets or subnets.
                    items:
                      description: OpenStackSubnet is a subnet of a cluster.
                      properties:
                        cidr:
                          description: cidr is the subnet's range.
                          maxLength: 49
                          type: string
                          x-kubernetes-validations:
                          - message: must be an address with a prefix length, such
                              as 192.0.2.1/24
                            rule: isCIDR(self)
                        id:
                          description: id is the resource's ID.
                          type: string
                        name:
                          description: name is the resource's name.
                          type: string
                      required:
                      - id
                      type: object
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - network
                type: object
              record:
                description: record repeats the cluster's annotations. If an edit
                  drops them, they are put back from here.
                properties:
                  id:
                    description: id is the cluster's random identity.
                    type: string
                  mark:
                    description: mark is on every resource that the cluster made.
                    type: string
                  projectID:
                    description: projectID is the project that holds the resources.
                    type: string
                  region:
                    description: region is the region that holds the resources.
                    type: string
                  resources:
                    description: resources are those that the cluster has made, or
                      asked for.
                    items:
                      description: ClusterResource is a resource that a cluster has
                        made, or asked for.
                      properties:
                        address:
                          description: address is that of a part of the endpoint.
                            If the resource is lost, it is made again with the same.
                          type: string
                        id:
                          description: id is the resource's ID, once that is known.
                          type: string
                        requests:
                          description: requests counts the create requests that may
                            have taken effect.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        role:
                          description: role is what the resource is to the cluster,
                            such as network or security-group/worker.
                          type: string
                      required:
                      - role
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - role
                    x-kubernetes-list-type: map
                  vips:
                    description: vips has the claim of the control plane's keepalived.
                    items:
                      description: VIP is an address that an object has claimed on
                        its segment.
                      properties:
                        address:
                          description: address is the address.
                          type: string
                        assigned:
                          description: assigned is true if the group put the address
                            in the Service's status.loadBalancer.
                          type: boolean
                        node:
                          description: node is the node that holds a group's address
                            now.
                          type: string
                        routerID:
                          description: routerID is the virtual router that announces
                            it.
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
              serverGroups:
                description: serverGroups are the managed server groups of the cluster's
                  machines.
                items:
                  description: ServerGroupStatus is a managed server group.
                  properties:
                    for:
                      description: 'for is whose group it is: control-plane, deployment/<name>,
                        set/<name>, or machines for those that belong to none.'
                      type: string
                    id:
                      description: id is the resource's ID.
                      type: string
                    name:
                      description: name is the resource's name.
                      type: string
                    policy:
                      description: policy is the group's policy.
                      enum:
                      - anti-affinity
                      - soft-anti-affinity
                      type: string
                  required:
                  - for
                  - id
                  - policy
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.controlPlaneEndpoint
          message: is immutable once set, because Cluster API copies it once
          rule: '!has(oldSelf.spec.controlPlaneEndpoint) || (has(self.spec.controlPlaneEndpoint)
            ? has(oldSelf.spec.controlPlaneEndpoint) && self.spec.controlPlaneEndpoint
            == oldSelf.spec.controlPlaneEndpoint : !has(oldSelf.spec.controlPlaneEndpoint))'
        - fieldPath: .spec.openStack
          message: cannot be removed
          rule: '!has(oldSelf.spec.openStack) || has(self.spec.openStack)'
        - fieldPath: .spec.openStack.managedSubnets
          message: 'cannot be added or removed once the cluster is provisioned: its
            machines would be on two networks'
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || has(self.spec.openStack.managedSubnets)
            == has(oldSelf.spec.openStack.managedSubnets)'
        - fieldPath: .spec.openStack.managedSubnets
          message: a subnet that has been made must stay, with its cidr
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || !has(self.spec.openStack.managedSubnets)
            || !oldSelf.status.?openStack.?subnets.hasValue() || oldSelf.status.openStack.subnets.all(made,
            !has(made.cidr) || self.spec.openStack.managedSubnets.exists(s, cidr(s.cidr)
            == cidr(made.cidr)))'
        - fieldPath: .spec.openStack.router
          message: cannot change once the managed subnets are attached to it
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || !has(self.spec.openStack.managedSubnets)
            || (has(self.spec.openStack.router) ? has(oldSelf.spec.openStack.router)
            && self.spec.openStack.router == oldSelf.spec.openStack.router : !has(oldSelf.spec.openStack.router))'
        - fieldPath: .spec.openStack.externalNetwork
          message: 'cannot change once the cluster is provisioned: its floating IPs
            and its router are on it'
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || !has(oldSelf.spec.openStack.externalNetwork)
            || !oldSelf.status.?openStack.?externalNetwork.hasValue() || has(self.spec.openStack.externalNetwork)
            && self.spec.openStack.externalNetwork == oldSelf.spec.openStack.externalNetwork'
        - fieldPath: .spec.openStack.enableExternalNetwork
          message: cannot be turned off once the cluster is provisioned
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || self.spec.openStack.?enableExternalNetwork.orValue(true)
            || !oldSelf.spec.openStack.?enableExternalNetwork.orValue(true)'
        - fieldPath: .spec.openStack.managedSecurityGroups
          message: cannot be added or removed once the cluster is provisioned, because
            old and new machines would not reach each other; its rules can change
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || has(self.spec.openStack.managedSecurityGroups)
            == has(oldSelf.spec.openStack.managedSecurityGroups) || !has(self.spec.openStack.managedSecurityGroups)
            && !self.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true)'
        - fieldPath: .spec.openStack.managedNetwork.enablePortSecurity
          message: cannot change once the cluster is provisioned, because old and
            new machines would not reach each other
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack)
            || !has(self.spec.openStack) || self.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true)
            == oldSelf.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true)'
        - fieldPath: .spec.apiServer
          message: cannot be removed once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer)'
        - fieldPath: .spec.apiServer.port
          message: cannot change once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.port) ? has(oldSelf.spec.apiServer.port)
            && self.spec.apiServer.port == oldSelf.spec.apiServer.port : !has(oldSelf.spec.apiServer.port))'
        - fieldPath: .spec.apiServer.fixedIP
          message: cannot change once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.fixedIP) ?
            has(oldSelf.spec.apiServer.fixedIP) && self.spec.apiServer.fixedIP ==
            oldSelf.spec.apiServer.fixedIP : !has(oldSelf.spec.apiServer.fixedIP))'
        - fieldPath: .spec.apiServer.floatingIP
          message: cannot change once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.floatingIP)
            ? has(oldSelf.spec.apiServer.floatingIP) && self.spec.apiServer.floatingIP
            == oldSelf.spec.apiServer.floatingIP : !has(oldSelf.spec.apiServer.floatingIP))'
        - fieldPath: .spec.apiServer.enableFloatingIP
          message: cannot change once the endpoint has its address, so set it to false
            as you add openStack
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || self.spec.apiServer.?enableFloatingIP.orValue(has(self.spec.openStack))
            == oldSelf.spec.apiServer.?enableFloatingIP.orValue(has(oldSelf.spec.openStack))'
        - fieldPath: .spec.apiServer.keepalived
          message: cannot be added or removed once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || has(self.spec.apiServer.keepalived)
            == has(oldSelf.spec.apiServer.keepalived)'
        - fieldPath: .spec.apiServer.keepalived.fromPool
          message: cannot change once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?keepalived.?fromPool.hasValue()
            ? oldSelf.spec.apiServer.?keepalived.?fromPool.hasValue() && self.spec.apiServer.keepalived.fromPool
            == oldSelf.spec.apiServer.keepalived.fromPool : !oldSelf.spec.apiServer.?keepalived.?fromPool.hasValue())'
        - fieldPath: .spec.apiServer.keepalived.routerID
          message: 'can only be removed once the cluster is provisioned: old and new
            nodes would each elect a holder'
          rule: '!oldSelf.?status.?initialization.?provisioned.orValue(false) || !oldSelf.spec.?apiServer.?keepalived.hasValue()
            || self.spec.?apiServer.?keepalived.?routerID.orValue(0) in [0, oldSelf.spec.apiServer.keepalived.?routerID.orValue(0)]'
        - fieldPath: .spec.apiServer.managedLoadBalancer
          message: cannot be turned on or off once the endpoint has its address
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || self.spec.apiServer.?managedLoadBalancer.?enabled.orValue(false)
            == oldSelf.spec.apiServer.?managedLoadBalancer.?enabled.orValue(false)'
        - fieldPath: .spec.apiServer.managedLoadBalancer.provider
          message: cannot change once the load balancer has been made
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (size(self.spec.apiServer.?managedLoadBalancer.?provider.orValue(""))
            > 0 ? oldSelf.spec.apiServer.?managedLoadBalancer.?provider.hasValue()
            && self.spec.apiServer.managedLoadBalancer.provider == oldSelf.spec.apiServer.managedLoadBalancer.provider
            : size(oldSelf.spec.apiServer.?managedLoadBalancer.?provider.orValue(""))
            == 0)'
        - fieldPath: .spec.apiServer.managedLoadBalancer.network
          message: cannot change once the load balancer has been made
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?network.hasValue()
            ? oldSelf.spec.apiServer.?managedLoadBalancer.?network.hasValue() && self.spec.apiServer.managedLoadBalancer.network
            == oldSelf.spec.apiServer.managedLoadBalancer.network : !oldSelf.spec.apiServer.?managedLoadBalancer.?network.hasValue())'
        - fieldPath: .spec.apiServer.managedLoadBalancer.subnets
          message: cannot change once the load balancer has been made
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?subnets.hasValue()
            ? oldSelf.spec.apiServer.?managedLoadBalancer.?subnets.hasValue() && self.spec.apiServer.managedLoadBalancer.subnets
            == oldSelf.spec.apiServer.managedLoadBalancer.subnets : !oldSelf.spec.apiServer.?managedLoadBalancer.?subnets.hasValue())'
        - fieldPath: .spec.apiServer.managedLoadBalancer.availabilityZone
          message: cannot change once the load balancer has been made
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue()
            ? oldSelf.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue()
            && self.spec.apiServer.managedLoadBalancer.availabilityZone == oldSelf.spec.apiServer.managedLoadBalancer.availabilityZone
            : !oldSelf.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue())'
        - fieldPath: .spec.apiServer.managedLoadBalancer.flavor
          message: cannot change once the load balancer has been made
          rule: '!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer)
            || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?flavor.hasValue()
            ? oldSelf.spec.apiServer.?managedLoadBalancer.?flavor.hasValue() && self.spec.apiServer.managedLoadBalancer.flavor
            == oldSelf.spec.apiServer.managedLoadBalancer.flavor : !oldSelf.spec.apiServer.?managedLoadBalancer.?flavor.hasValue())'
        - message: the name must have at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
