---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: openstackservers.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: OpenStackServer
    listKind: OpenStackServerList
    plural: openstackservers
    shortNames:
    - isos
    singular: openstackserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.instanceState
      name: State
      type: string
    - jsonPath: .status.addresses[0].address
      name: Address
      type: string
    - jsonPath: .status.failureDomain
      name: Zone
      priority: 1
      type: string
    - jsonPath: .status.instanceID
      name: Instance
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
        description: OpenStackServer is one Nova instance with its ports and volumes.
          It works with or without Cluster API.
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
              additionalBlockDevices:
                description: additionalBlockDevices are further disks. They are deleted
                  with the instance.
                items:
                  description: AdditionalBlockDevice is a further, blank disk.
                  properties:
                    name:
                      description: name is the disk's tag in the instance's metadata.
                        A volume is named after the server and this.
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
                          description: type is Local for a part of the flavor's ephemeral
                            disk, or Volume for a Cinder volume.
                          enum:
                          - Local
                          - Volume
                          type: string
                        volume:
                          description: volume holds the options of a Cinder volume.
                          properties:
                            availabilityZone:
                              description: |-
                                availabilityZone is the volume's zone. Without it Cinder uses its default; if Nova then refuses
                                to attach across zones, the volume is made again in the server's zone.
                              properties:
                                from:
                                  default: Name
                                  description: from is Name for the zone in name,
                                    or Machine for the zone that the server asks for.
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
                            type:
                              description: type is the volume type. Without it Cinder
                                uses its default.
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
              adopt:
                description: adopt takes over an existing instance without touching
                  it. The fields that describe an instance are then ignored.
                properties:
                  id:
                    description: id is an instance of the credential's project that
                      no other server holds.
                    maxLength: 36
                    pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                    type: string
                required:
                - id
                type: object
              availabilityZone:
                description: availabilityZone is the zone to run in. A Machine's failure
                  domain wins over it.
                maxLength: 255
                type: string
              configDrive:
                description: configDrive gives the instance its metadata and user
                  data on a disk too.
                type: boolean
              deletionPolicy:
                description: |-
                  deletionPolicy says whether deleting this object deletes the instance. The default is Delete,
                  and Retain for an adopted instance. A retained instance loses its mark, so it can be adopted.
                enum:
                - Delete
                - Retain
                type: string
              flavor:
                description: flavor is the flavor's name.
                maxLength: 255
                minLength: 1
                type: string
              flavorID:
                description: flavorID is the flavor's ID. It wins over flavor.
                maxLength: 255
                minLength: 1
                type: string
              floatingIPPoolRef:
                description: floatingIPPoolRef is a pool to claim a floating IP from,
                  which goes on the first IPv4 address of the first port.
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
              identityRef:
                description: identityRef selects the credentials. It may change to
                  others of the same project and region.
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
                      rule: has(self.name) || (has(self.tags) && size(self.tags) >
                        0)
                  id:
                    description: id is the image's ID.
                    maxLength: 36
                    pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                    type: string
                  imageRef:
                    description: imageRef is always refused. It is in the schema so
                      that a CAPO manifest that uses it is told why.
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
                  message: 'imageRef needs the OpenStack Resource Controller, which
                    Ironstack does not use: set id or filter'
                  rule: '!has(self.imageRef)'
                - message: set exactly one of id and filter
                  rule: has(self.imageRef) || has(self.id) != has(self.filter)
              ports:
                description: ports are the instance's NICs, in order. A machine with
                  none gets one on the cluster's network.
                items:
                  description: Port is a Neutron port that is made for an instance
                    and deleted with it.
                  properties:
                    adminStateUp:
                      description: adminStateUp is the port's administrative state.
                        Neutron's default is up.
                      type: boolean
                    allowedAddressPairs:
                      description: allowedAddressPairs are further addresses that
                        the instance may send from.
                      items:
                        description: AddressPair is an address or a range that a port
                          may send from.
                        properties:
                          ipAddress:
                            description: ipAddress is an address or a CIDR.
                            maxLength: 49
                            type: string
                            x-kubernetes-validations:
                            - message: must be an IP address or a CIDR
                              rule: isIP(self) || isCIDR(self)
                          macAddress:
                            description: macAddress defaults to the port's own.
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
                      description: description is the port's description. The server's
                        mark is added after it.
                      maxLength: 190
                      type: string
                    enablePortSecurity:
                      description: |-
                        enablePortSecurity defaults to true for a port that gets security groups, and else to the network's setting.
                        With false the port has no firewall, whatever groups its server or its cluster has.
                      type: boolean
                    fixedIPs:
                      description: fixedIPs choose the port's subnets and addresses.
                        Without them Neutron chooses.
                      items:
                        description: FixedIP is one address of a port.
                        minProperties: 1
                        properties:
                          fromPool:
                            description: fromPool is a Cluster API IPAM pool to claim
                              the address from. Keep its range out of the subnet's
                              allocation pools.
                            properties:
                              apiGroup:
                                description: apiGroup is the pool's group, such as
                                  ipam.cluster.x-k8s.io.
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
                          ipAddress:
                            description: ipAddress is the address. Without it or fromPool,
                              Neutron chooses.
                            maxLength: 45
                            type: string
                            x-kubernetes-validations:
                            - message: must be an IP address
                              rule: isIP(self)
                          subnet:
                            description: subnet is where the address comes from.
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
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .fromPool
                          message: set only one of ipAddress and fromPool
                          rule: '!has(self.ipAddress) || !has(self.fromPool)'
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    hostID:
                      description: hostID is the host to bind the port to. Most clouds
                        allow it to admins only.
                      maxLength: 255
                      type: string
                    macAddress:
                      description: macAddress is the port's MAC address. Without it
                        Neutron chooses.
                      maxLength: 17
                      pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                      type: string
                    nameSuffix:
                      description: nameSuffix follows the server's name and a dash
                        in the port's name. It defaults to the port's index.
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
                          description: id is the network's ID.
                          maxLength: 36
                          pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of id and filter
                        rule: has(self.id) != has(self.filter)
                    profile:
                      description: profile is the port's binding profile. Most clouds
                        allow it to admins only.
                      properties:
                        ovsHWOffload:
                          description: ovsHWOffload asks for Open vSwitch hardware
                            offload.
                          type: boolean
                        trustedVF:
                          description: trustedVF asks for a trusted SR-IOV virtual
                            function.
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: propagateUplinkStatus makes a virtual function's
                        link follow that of its physical function.
                      type: boolean
                    securityGroups:
                      description: securityGroups take the place of the server's on
                        this port.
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
                      description: tags are put on the port and its trunk, beside
                        the server's.
                      items:
                        description: NeutronTag is a tag on a Neutron resource. It
                          cannot hold a comma.
                        maxLength: 255
                        minLength: 1
                        pattern: ^[^,]+$
                        type: string
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: trunk makes the port the parent of a trunk. It
                        defaults to the server's trunk field.
                      type: boolean
                    valueSpecs:
                      description: valueSpecs are further attributes of the create
                        request, for Neutron extensions.
                      items:
                        description: ValueSpec is one further attribute of a port.
                        properties:
                          key:
                            description: key is the attribute. It cannot be one that
                              identifies the port or its owner.
                            maxLength: 255
                            minLength: 1
                            type: string
                            x-kubernetes-validations:
                            - message: this attribute cannot be set through valueSpecs
                              rule: '!(self in [''id'', ''name'', ''description'',
                                ''network_id'', ''device_id'', ''device_owner'', ''project_id'',
                                ''tenant_id'', ''shared''])'
                          name:
                            description: name identifies this entry. It is not sent.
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
                      description: vnicType is the kind of NIC, such as normal, direct,
                        or baremetal for a flavor that Ironic backs.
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
              power:
                description: power is the power state to keep the instance in. Unset,
                  power is reported and never changed.
                enum:
                - Running
                - Stopped
                type: string
              rootVolume:
                description: rootVolume boots the instance from a volume instead of
                  the flavor's local disk.
                properties:
                  availabilityZone:
                    description: |-
                      availabilityZone is the volume's zone. Without it Cinder uses its default; if Nova then refuses
                      to attach across zones, the volume is made again in the server's zone.
                    properties:
                      from:
                        default: Name
                        description: from is Name for the zone in name, or Machine
                          for the zone that the server asks for.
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
                    description: type is the volume type. Without it Cinder uses its
                      default.
                    maxLength: 255
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: schedulerHintAdditionalProperties are further hints for
                  Nova's scheduler.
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
                          description: type says which field holds the value.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: set the one of bool, string and number that type
                          names
                        rule: has(self.bool) == (self.type == 'Bool') && has(self.string)
                          == (self.type == 'String') && has(self.number) == (self.type
                          == 'Number')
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
                description: serverGroup is an existing server group to join.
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
                  description: ServerMetadata is one item of an instance's metadata.
                  properties:
                    key:
                      description: 'key holds letters, digits, spaces and the signs
                        _ : . -'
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
                description: sshKeyName is a key pair of the credential's user.
                maxLength: 255
                type: string
              tags:
                description: tags are put on the instance, its ports and its trunks.
                  Nova allows 50, and the server's mark is one.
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
              trunk:
                description: trunk makes each port the parent of a trunk, unless the
                  port says otherwise.
                type: boolean
              userDataRef:
                description: |-
                  userDataRef is a Secret whose key "value" holds the user data, up to 49,149 bytes. The server waits for it,
                  and reads it only to create the instance.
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
            required:
            - identityRef
            type: object
            x-kubernetes-validations:
            - fieldPath: .flavor
              message: set flavor or flavorID
              reason: FieldValueRequired
              rule: has(self.adopt) || has(self.flavor) || has(self.flavorID)
            - fieldPath: .image
              message: set an image
              reason: FieldValueRequired
              rule: has(self.adopt) || has(self.image)
            - fieldPath: .ports
              message: set at least one port
              reason: FieldValueRequired
              rule: has(self.adopt) || (has(self.ports) && size(self.ports) > 0)
            - fieldPath: .ports
              message: each port needs a network, or a subnet in fixedIPs
              rule: '!has(self.ports) || self.ports.all(p, has(p.network) || (has(p.fixedIPs)
                && p.fixedIPs.exists(ip, has(ip.subnet))))'
            - fieldPath: .flavor
              message: 'is immutable: create another server'
              rule: 'has(self.flavor) ? has(oldSelf.flavor) && self.flavor == oldSelf.flavor
                : !has(oldSelf.flavor)'
            - fieldPath: .flavorID
              message: 'is immutable: create another server'
              rule: 'has(self.flavorID) ? has(oldSelf.flavorID) && self.flavorID ==
                oldSelf.flavorID : !has(oldSelf.flavorID)'
            - fieldPath: .image
              message: 'is immutable: create another server'
              rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image
                : !has(oldSelf.image)'
            - fieldPath: .sshKeyName
              message: 'is immutable: create another server'
              rule: 'has(self.sshKeyName) && has(oldSelf.sshKeyName) ? self.sshKeyName
                == oldSelf.sshKeyName : (has(self.sshKeyName) ? size(self.sshKeyName)
                : 0) + (has(oldSelf.sshKeyName) ? size(oldSelf.sshKeyName) : 0) ==
                0'
            - fieldPath: .availabilityZone
              message: 'is immutable: create another server'
              rule: 'has(self.availabilityZone) && has(oldSelf.availabilityZone) ?
                self.availabilityZone == oldSelf.availabilityZone : (has(self.availabilityZone)
                ? size(self.availabilityZone) : 0) + (has(oldSelf.availabilityZone)
                ? size(oldSelf.availabilityZone) : 0) == 0'
            - fieldPath: .ports
              message: 'is immutable: create another server'
              rule: 'has(self.ports) && has(oldSelf.ports) ? self.ports == oldSelf.ports
                : (has(self.ports) ? size(self.ports) : 0) + (has(oldSelf.ports) ?
                size(oldSelf.ports) : 0) == 0'
            - fieldPath: .securityGroups
              message: 'is immutable: create another server'
              rule: 'has(self.securityGroups) && has(oldSelf.securityGroups) ? self.securityGroups
                == oldSelf.securityGroups : (has(self.securityGroups) ? size(self.securityGroups)
                : 0) + (has(oldSelf.securityGroups) ? size(oldSelf.securityGroups)
                : 0) == 0'
            - fieldPath: .floatingIPPoolRef
              message: 'is immutable: create another server'
              rule: 'has(self.floatingIPPoolRef) ? has(oldSelf.floatingIPPoolRef)
                && self.floatingIPPoolRef == oldSelf.floatingIPPoolRef : !has(oldSelf.floatingIPPoolRef)'
            - fieldPath: .trunk
              message: 'is immutable: create another server'
              rule: self.?trunk.orValue(false) == oldSelf.?trunk.orValue(false)
            - fieldPath: .rootVolume
              message: 'is immutable: create another server'
              rule: 'has(self.rootVolume) ? has(oldSelf.rootVolume) && self.rootVolume
                == oldSelf.rootVolume : !has(oldSelf.rootVolume)'
            - fieldPath: .additionalBlockDevices
              message: 'is immutable: create another server'
              rule: 'has(self.additionalBlockDevices) && has(oldSelf.additionalBlockDevices)
                ? self.additionalBlockDevices == oldSelf.additionalBlockDevices :
                (has(self.additionalBlockDevices) ? size(self.additionalBlockDevices)
                : 0) + (has(oldSelf.additionalBlockDevices) ? size(oldSelf.additionalBlockDevices)
                : 0) == 0'
            - fieldPath: .serverGroup
              message: 'is immutable: create another server'
              rule: 'has(self.serverGroup) ? has(oldSelf.serverGroup) && self.serverGroup
                == oldSelf.serverGroup : !has(oldSelf.serverGroup)'
            - fieldPath: .schedulerHintAdditionalProperties
              message: 'is immutable: create another server'
              rule: 'has(self.schedulerHintAdditionalProperties) && has(oldSelf.schedulerHintAdditionalProperties)
                ? self.schedulerHintAdditionalProperties == oldSelf.schedulerHintAdditionalProperties
                : (has(self.schedulerHintAdditionalProperties) ? size(self.schedulerHintAdditionalProperties)
                : 0) + (has(oldSelf.schedulerHintAdditionalProperties) ? size(oldSelf.schedulerHintAdditionalProperties)
                : 0) == 0'
            - fieldPath: .tags
              message: 'is immutable: create another server'
              rule: 'has(self.tags) && has(oldSelf.tags) ? self.tags == oldSelf.tags
                : (has(self.tags) ? size(self.tags) : 0) + (has(oldSelf.tags) ? size(oldSelf.tags)
                : 0) == 0'
            - fieldPath: .serverMetadata
              message: 'is immutable: create another server'
              rule: 'has(self.serverMetadata) && has(oldSelf.serverMetadata) ? self.serverMetadata
                == oldSelf.serverMetadata : (has(self.serverMetadata) ? size(self.serverMetadata)
                : 0) + (has(oldSelf.serverMetadata) ? size(oldSelf.serverMetadata)
                : 0) == 0'
            - fieldPath: .configDrive
              message: 'is immutable: create another server'
              rule: self.?configDrive.orValue(false) == oldSelf.?configDrive.orValue(false)
            - fieldPath: .userDataRef
              message: 'is immutable: create another server'
              rule: 'has(self.userDataRef) ? has(oldSelf.userDataRef) && self.userDataRef
                == oldSelf.userDataRef : !has(oldSelf.userDataRef)'
            - fieldPath: .adopt
              message: 'is immutable: create another server'
              rule: 'has(self.adopt) ? has(oldSelf.adopt) && self.adopt == oldSelf.adopt
                : !has(oldSelf.adopt)'
            - fieldPath: .schedulerHintAdditionalProperties
              message: cannot have the hint group beside a server group
              rule: '!has(self.serverGroup) || !has(self.schedulerHintAdditionalProperties)
                || self.schedulerHintAdditionalProperties.all(h, h.name != ''group'')'
          status:
            description: status is what was last seen.
            properties:
              addresses:
                description: addresses are the server's addresses, those of its first
                  port first.
                items:
                  description: NodeAddress contains information for the node's address.
                  properties:
                    address:
                      description: The node address.
                      type: string
                    type:
                      description: Node address type, one of Hostname, ExternalIP
                        or InternalIP.
                      type: string
                  required:
                  - address
                  - type
                  type: object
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
              failureDomain:
                description: failureDomain is where the server runs. On OpenStack
                  that is its availability zone, and on metal a label of its host.
                type: string
              heldOff:
                description: heldOff is the token of the annotation hold-off, while
                  the server is confirmed to be off.
                type: string
              hostID:
                description: hostID is Nova's hash of the project and the compute
                  host. Instances of one project have the same if they share a host.
                type: string
              instanceID:
                description: instanceID is the instance's ID in Nova.
                type: string
              instanceState:
                description: instanceState is Nova's status, such as BUILD, ACTIVE,
                  SHUTOFF, MIGRATING, ERROR or DELETED.
                type: string
              power:
                description: power is the power state that was last seen.
                enum:
                - Running
                - Stopped
                - Unknown
                type: string
              providerID:
                description: providerID is what the Node of this server must have
                  in its spec.
                type: string
              reboot:
                description: reboot answers the annotation reboot.
                properties:
                  message:
                    description: message says why it waits or has failed.
                    type: string
                  result:
                    description: result is how far it has come.
                    type: string
                  token:
                    description: token is that of the request.
                    type: string
                required:
                - result
                - token
                type: object
              record:
                description: record repeats the server's annotations. If an edit drops
                  them, they are put back from here.
                properties:
                  attempt:
                    description: attempt numbers the attempt to create the instance
                      that is under way or succeeded.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  floatingIP:
                    description: floatingIP is the address from floatingIPPoolRef,
                      once it has been put on the instance's port.
                    type: string
                  id:
                    description: id is the server's random identity.
                    type: string
                  instanceID:
                    description: instanceID is the instance that was created or adopted.
                    type: string
                  mark:
                    description: mark is on every resource that the server made.
                    type: string
                  portIDs:
                    description: portIDs are the ports made for the instance.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  projectID:
                    description: projectID is the project that holds the resources.
                    type: string
                  region:
                    description: region is the region that holds the resources.
                    type: string
                  volumeIDs:
                    description: volumeIDs are the volumes made for the instance.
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
