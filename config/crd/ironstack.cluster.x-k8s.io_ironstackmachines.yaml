---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
  name: ironstackmachines.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    - cluster-api
    kind: IronstackMachine
    listKind: IronstackMachineList
    plural: ironstackmachines
    shortNames:
    - ism
    singular: ironstackmachine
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
    - jsonPath: .status.addresses[0].address
      name: Address
      type: string
    - jsonPath: .status.failureDomain
      name: Zone
      priority: 1
      type: string
    - jsonPath: .spec.providerID
      name: ProviderID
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
        description: IronstackMachine is the infrastructure of a Cluster API Machine.
          It creates a server, or binds one, and mirrors its status.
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
                description: bareMetal describes a BareMetalServer, which gets the
                  machine's name and is deleted with it.
                properties:
                  automatedCleaningMode:
                    description: |-
                      automatedCleaningMode says what the release does to the disks. The default is the host's mode, or else RootDisk.
                      It is None for a server that was adopted. A release that a remediation has caused erases no more than RootDisk.
                    enum:
                    - RootDisk
                    - Metadata
                    - Full
                    - None
                    type: string
                  failureDomain:
                    description: |-
                      failureDomain admits only hosts with this value of the label ironstack.cluster.x-k8s.io/failure-domain.
                      A Machine's own failureDomain takes its place.
                    maxLength: 256
                    minLength: 1
                    type: string
                  hostNamespace:
                    description: hostNamespace is where the hosts are. The default
                      is the server's own. Hosts of another must have it in their
                      allowedNamespaces.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  hostSelector:
                    description: hostSelector picks hosts by their labels.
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
                  image:
                    description: image is what the host runs.
                    properties:
                      checksum:
                        description: |-
                          checksum is the image's SHA-256 or SHA-512, or the https URL of a file that lists it, such as SHA256SUMS.
                          The manager fetches that file before each deploy, and verifies the server's certificate. With a plain http URL nothing is deployed.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be a SHA-256 or SHA-512 in hexadecimal, or
                            an https URL
                          rule: self.matches('^([0-9a-fA-F]{64}|[0-9a-fA-F]{128}|https?://[^/@[:space:]]+/[^[:space:]]+)$')
                      checksumCASecretName:
                        description: checksumCASecretName is a Secret whose keys hold
                          certificates, in PEM, to trust for the checksum's URL beside
                          the public CAs.
                        maxLength: 253
                        minLength: 1
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      checksumType:
                        description: 'checksumType is never needed: the checksum''s
                          length tells it.'
                        enum:
                        - auto
                        - sha256
                        - sha512
                        type: string
                      format:
                        description: |-
                          format raw streams the image to the disk, so it need not fit in memory. A live-iso is booted, and writes no disk.
                          The default is found from the image.
                        enum:
                        - raw
                        - qcow2
                        - live-iso
                        type: string
                      url:
                        description: url is where the host and Ironic fetch the image.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL, with no login and
                            no space
                          rule: self.matches('^https?://[^/@[:space:]]+/[^[:space:]]+$')
                    required:
                    - url
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .checksum
                      message: is needed for a disk image, and cannot be checked for
                        a live-iso
                      rule: has(self.checksum) != (self.?format.orValue('raw') ==
                        'live-iso')
                    - fieldPath: .checksumType
                      message: does not fit the length of checksum
                      rule: '!has(self.checksum) || !has(self.checksumType) || self.checksumType
                        == ''auto'' || self.checksum.startsWith(''http'') || size(self.checksum)
                        == (self.checksumType == ''sha256'' ? 64 : 128)'
                  metaData:
                    additionalProperties:
                      description: MetaDataValue is a value in a config drive's metadata.
                      maxLength: 4096
                      type: string
                    description: metaData is added to the config drive's metadata,
                      which has uuid, name, hostname and provider_id.
                    maxProperties: 128
                    minProperties: 1
                    type: object
                    x-kubernetes-validations:
                    - message: uuid and provider_id are set by the provider
                      rule: '!(''uuid'' in self || ''provider_id'' in self)'
                  networkData:
                    description: networkData configures the host's network through
                      the config drive. Without it the image decides.
                    properties:
                      dns:
                        description: dns are the name servers.
                        items:
                          description: IPAddress is an IPv4 or IPv6 address.
                          maxLength: 45
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address
                            rule: isIP(self)
                        maxItems: 8
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      links:
                        description: links are the NICs, bonds and VLANs.
                        items:
                          description: Link is a NIC, a bond or a VLAN. One with only
                            a name is the NIC of the host's bootMACAddress.
                          properties:
                            bond:
                              description: bond joins NICs.
                              properties:
                                links:
                                  description: links are the names of the NICs.
                                  items:
                                    description: InterfaceName is the name of a network
                                      interface on a node.
                                    maxLength: 15
                                    pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                                    type: string
                                  maxItems: 8
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-type: set
                                mode:
                                  description: mode is the kernel's bonding mode.
                                  enum:
                                  - 802.3ad
                                  - balance-rr
                                  - active-backup
                                  - balance-xor
                                  - broadcast
                                  - balance-tlb
                                  - balance-alb
                                  type: string
                                xmitHashPolicy:
                                  description: xmitHashPolicy spreads packets over
                                    the NICs.
                                  enum:
                                  - layer2
                                  - layer2+3
                                  - layer3+4
                                  type: string
                              required:
                              - links
                              - mode
                              type: object
                            fromHostInterface:
                              description: fromHostInterface picks a NIC by its name
                                in the host's hardware. A host without it is not claimed.
                              maxLength: 255
                              minLength: 1
                              type: string
                            macAddress:
                              description: macAddress picks a NIC, and so the host
                                that has it.
                              maxLength: 17
                              pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                              type: string
                            mtu:
                              description: mtu is the largest packet, in bytes.
                              format: int32
                              maximum: 65535
                              minimum: 576
                              type: integer
                            name:
                              description: name is what networks, bonds and VLANs
                                call this link.
                              maxLength: 15
                              pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                              type: string
                            vlan:
                              description: vlan tags another link.
                              properties:
                                id:
                                  description: id is the tag.
                                  format: int32
                                  maximum: 4094
                                  minimum: 1
                                  type: integer
                                link:
                                  description: link is the name of the NIC or bond
                                    beneath.
                                  maxLength: 15
                                  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                                  type: string
                              required:
                              - id
                              - link
                              type: object
                          required:
                          - name
                          type: object
                          x-kubernetes-validations:
                          - message: set at most one of macAddress, fromHostInterface,
                              bond and vlan
                            rule: '[has(self.macAddress), has(self.fromHostInterface),
                              has(self.bond), has(self.vlan)].filter(set, set).size()
                              <= 1'
                        maxItems: 32
                        minItems: 1
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      networks:
                        description: networks put addresses on the links.
                        items:
                          description: LinkNetwork is one address of a link.
                          properties:
                            address:
                              description: address is a static address, with the length
                                of its prefix.
                              maxLength: 49
                              type: string
                              x-kubernetes-validations:
                              - message: must be an address with a prefix length,
                                  such as 192.0.2.1/24
                                rule: isCIDR(self)
                            automatic:
                              description: automatic leaves the address to the network.
                                Such an address is not in the server's status.
                              enum:
                              - DHCPv4
                              - DHCPv6
                              - SLAAC
                              type: string
                            fromPool:
                              description: fromPool claims the address from a Cluster
                                API IPAM pool, for the life of the server.
                              properties:
                                apiGroup:
                                  description: apiGroup is the pool's group, such
                                    as ipam.cluster.x-k8s.io.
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
                            gateway:
                              description: gateway gives the default route. In a family
                                for which no network has one, the first pool with
                                a gateway gives it.
                              maxLength: 45
                              type: string
                              x-kubernetes-validations:
                              - message: must be an IP address
                                rule: isIP(self)
                            link:
                              description: link is the name of a link.
                              maxLength: 15
                              pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                              type: string
                            routes:
                              description: routes are further routes.
                              items:
                                description: Route sends a network through a router.
                                properties:
                                  to:
                                    description: to is the destination.
                                    maxLength: 49
                                    type: string
                                    x-kubernetes-validations:
                                    - message: must be an address with a prefix length,
                                        such as 192.0.2.1/24
                                      rule: isCIDR(self)
                                  via:
                                    description: via is the router.
                                    maxLength: 45
                                    type: string
                                    x-kubernetes-validations:
                                    - message: must be an IP address
                                      rule: isIP(self)
                                required:
                                - to
                                - via
                                type: object
                                x-kubernetes-validations:
                                - fieldPath: .via
                                  message: must be of the family of to
                                  rule: self.to.contains(':') == self.via.contains(':')
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - link
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of address, fromPool and automatic
                            rule: '[has(self.address), has(self.fromPool), has(self.automatic)].filter(set,
                              set).size() == 1'
                          - fieldPath: .automatic
                            message: brings its own gateway and routes
                            rule: '!has(self.automatic) || !has(self.gateway) && !has(self.routes)'
                          - fieldPath: .gateway
                            message: must be of the address's family
                            rule: '!has(self.address) || !has(self.gateway) || self.address.contains('':'')
                              == self.gateway.contains('':'')'
                          - fieldPath: .routes
                            message: must be of the address's family
                            rule: '!has(self.address) || !has(self.routes) || self.routes.all(r,
                              r.via.contains('':'') == self.address.contains('':''))'
                        maxItems: 32
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - links
                    - networks
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .networks
                      message: each link must be the name of one of links
                      rule: self.networks.all(n, self.links.exists(l, l.name == n.link))
                    - fieldPath: .links
                      message: the link of a vlan must be the name of a NIC or a bond
                        in links
                      rule: self.links.all(v, !has(v.vlan) || self.links.exists(l,
                        l.name == v.vlan.link && !has(l.vlan)))
                    - fieldPath: .links
                      message: the links of a bond must be names of NICs in links
                      rule: self.links.all(b, !has(b.bond) || b.bond.links.all(m,
                        self.links.exists(l, l.name == m && !has(l.bond) && !has(l.vlan))))
                    - fieldPath: .links
                      message: a NIC can be in only one bond
                      rule: self.links.all(l, self.links.filter(b, has(b.bond) &&
                        l.name in b.bond.links).size() <= 1)
                    - fieldPath: .networks
                      message: 'a NIC in a bond takes no address: name the bond'
                      rule: self.links.all(b, !has(b.bond) || self.networks.all(n,
                        !(n.link in b.bond.links)))
                  requirements:
                    description: requirements pick hosts by their hardware. Of those
                      that fit, the smallest is taken.
                    properties:
                      architecture:
                        description: architecture is that of the image.
                        enum:
                        - x86_64
                        - aarch64
                        type: string
                      minCPUs:
                        description: minCPUs is the least number of hardware threads.
                        format: int32
                        maximum: 2147483647
                        minimum: 1
                        type: integer
                      minMemoryGiB:
                        description: minMemoryGiB is the least memory.
                        format: int32
                        maximum: 2147483647
                        minimum: 1
                        type: integer
                    type: object
                  reuseHost:
                    description: reuseHost makes the machine prefer the hosts that
                      its control plane or MachineDeployment has freed.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - fieldPath: .image
                  message: set an image
                  reason: FieldValueRequired
                  rule: has(self.image)
              openStack:
                description: openStack describes an OpenStackServer, which gets the
                  machine's name and is deleted with it.
                properties:
                  additionalBlockDevices:
                    description: additionalBlockDevices are further disks. They are
                      deleted with the instance.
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
                              description: type is Local for a part of the flavor's
                                ephemeral disk, or Volume for a Cinder volume.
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
                                    rule: self.?from.orValue('Name') != 'Name' ||
                                      has(self.name)
                                type:
                                  description: type is the volume type. Without it
                                    Cinder uses its default.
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
                    description: availabilityZone is the zone to run in. A Machine's
                      failure domain wins over it.
                    maxLength: 255
                    type: string
                  configDrive:
                    description: configDrive gives the instance its metadata and user
                      data on a disk too.
                    type: boolean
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
                    description: floatingIPPoolRef is a pool to claim a floating IP
                      from, which goes on the first IPv4 address of the first port.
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
                    description: identityRef selects the credentials. It defaults
                      to the cluster's, and then follows changes to them.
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
                          rule: has(self.name) || (has(self.tags) && size(self.tags)
                            > 0)
                      id:
                        description: id is the image's ID.
                        maxLength: 36
                        pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                        type: string
                      imageRef:
                        description: imageRef is always refused. It is in the schema
                          so that a CAPO manifest that uses it is told why.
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
                  managedServerGroup:
                    description: |-
                      managedServerGroup keeps the machines of one control plane or MachineDeployment on different compute hosts.
                      The IronstackCluster makes the group in its own project, and deletes it with the last of them.
                    properties:
                      policy:
                        default: soft-anti-affinity
                        description: policy is Nova's. With anti-affinity a machine
                          waits for a host of its own, so a rollout and an evacuation
                          each need a spare one.
                        enum:
                        - anti-affinity
                        - soft-anti-affinity
                        type: string
                    type: object
                  ports:
                    description: ports are the instance's NICs, in order. A machine
                      with none gets one on the cluster's network.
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
                            description: AddressPair is an address or a range that
                              a port may send from.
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
                          description: description is the port's description. The
                            server's mark is added after it.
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
                                description: fromPool is a Cluster API IPAM pool to
                                  claim the address from. Keep its range out of the
                                  subnet's allocation pools.
                                properties:
                                  apiGroup:
                                    description: apiGroup is the pool's group, such
                                      as ipam.cluster.x-k8s.io.
                                    maxLength: 253
                                    minLength: 1
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                    type: string
                                  kind:
                                    description: kind is the pool's kind, such as
                                      InClusterIPPool.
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
                                description: ipAddress is the address. Without it
                                  or fromPool, Neutron chooses.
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
                                        description: notTags leaves out resources
                                          that have all of these tags.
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
                                        description: projectID is the project that
                                          owns the resource.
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
                            type: object
                            x-kubernetes-validations:
                            - fieldPath: .fromPool
                              message: set only one of ipAddress and fromPool
                              rule: '!has(self.ipAddress) || !has(self.fromPool)'
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: atomic
                        hostID:
                          description: hostID is the host to bind the port to. Most
                            clouds allow it to admins only.
                          maxLength: 255
                          type: string
                        macAddress:
                          description: macAddress is the port's MAC address. Without
                            it Neutron chooses.
                          maxLength: 17
                          pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                          type: string
                        nameSuffix:
                          description: nameSuffix follows the server's name and a
                            dash in the port's name. It defaults to the port's index.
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
                              description: id is the network's ID.
                              maxLength: 36
                              pattern: ^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$
                              type: string
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of id and filter
                            rule: has(self.id) != has(self.filter)
                        profile:
                          description: profile is the port's binding profile. Most
                            clouds allow it to admins only.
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
                          description: securityGroups take the place of the server's
                            on this port.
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
                            description: NeutronTag is a tag on a Neutron resource.
                              It cannot hold a comma.
                            maxLength: 255
                            minLength: 1
                            pattern: ^[^,]+$
                            type: string
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: trunk makes the port the parent of a trunk.
                            It defaults to the server's trunk field.
                          type: boolean
                        valueSpecs:
                          description: valueSpecs are further attributes of the create
                            request, for Neutron extensions.
                          items:
                            description: ValueSpec is one further attribute of a port.
                            properties:
                              key:
                                description: key is the attribute. It cannot be one
                                  that identifies the port or its owner.
                                maxLength: 255
                                minLength: 1
                                type: string
                                x-kubernetes-validations:
                                - message: this attribute cannot be set through valueSpecs
                                  rule: '!(self in [''id'', ''name'', ''description'',
                                    ''network_id'', ''device_id'', ''device_owner'',
                                    ''project_id'', ''tenant_id'', ''shared''])'
                              name:
                                description: name identifies this entry. It is not
                                  sent.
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
                          description: vnicType is the kind of NIC, such as normal,
                            direct, or baremetal for a flavor that Ironic backs.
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
                    description: rootVolume boots the instance from a volume instead
                      of the flavor's local disk.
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
                        description: type is the volume type. Without it Cinder uses
                          its default.
                        maxLength: 255
                        type: string
                    required:
                    - sizeGiB
                    type: object
                  schedulerHintAdditionalProperties:
                    description: schedulerHintAdditionalProperties are further hints
                      for Nova's scheduler.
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
                          description: 'key holds letters, digits, spaces and the
                            signs _ : . -'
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
                    description: trunk makes each port the parent of a trunk, unless
                      the port says otherwise.
                    type: boolean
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
                - fieldPath: .managedServerGroup
                  message: cannot be set with serverGroup
                  rule: '!has(self.managedServerGroup) || !has(self.serverGroup)'
                - fieldPath: .serverMetadata
                  message: 'can have 126 items: Nova takes 128, and two are Ironstack''s'
                  rule: '!has(self.serverMetadata) || size(self.serverMetadata) <=
                    126'
                - fieldPath: .schedulerHintAdditionalProperties
                  message: cannot have the hint group beside a server group
                  rule: '!has(self.serverGroup) && !has(self.managedServerGroup) ||
                    !has(self.schedulerHintAdditionalProperties) || self.schedulerHintAdditionalProperties.all(h,
                    h.name != ''group'')'
              providerID:
                description: providerID is set by the controller when the server first
                  runs.
                maxLength: 512
                minLength: 1
                type: string
              serverRef:
                description: |-
                  serverRef binds a standalone server that no other machine holds. The server keeps its own user data,
                  and is released, not deleted, when the machine goes.
                properties:
                  kind:
                    default: OpenStackServer
                    description: kind is the server's kind.
                    enum:
                    - OpenStackServer
                    - BareMetalServer
                    type: string
                  name:
                    description: name is the server's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
            type: object
            x-kubernetes-validations:
            - message: set exactly one of openStack, bareMetal and serverRef
              rule: '[has(self.openStack), has(self.bareMetal), has(self.serverRef)].filter(set,
                set).size() == 1'
            - fieldPath: .bareMetal
              message: 'is immutable: replace the machine'
              rule: 'has(self.bareMetal) ? has(oldSelf.bareMetal) && self.bareMetal
                == oldSelf.bareMetal : !has(oldSelf.bareMetal)'
            - fieldPath: .openStack
              message: 'is immutable: replace the machine'
              rule: 'has(self.openStack) ? has(oldSelf.openStack) && self.openStack
                == oldSelf.openStack : !has(oldSelf.openStack)'
            - fieldPath: .serverRef
              message: 'is immutable: replace the machine'
              rule: 'has(self.serverRef) ? has(oldSelf.serverRef) && self.serverRef
                == oldSelf.serverRef : !has(oldSelf.serverRef)'
            - fieldPath: .providerID
              message: is immutable once set
              rule: '!has(oldSelf.providerID) || has(self.providerID) && self.providerID
                == oldSelf.providerID'
          status:
            description: status is what was last seen.
            properties:
              addresses:
                description: addresses are the server's addresses, and its name as
                  InternalDNS.
                items:
                  description: MachineAddress contains information for the node's
                    address.
                  properties:
                    address:
                      description: address is the machine address.
                      maxLength: 256
                      minLength: 1
                      type: string
                    type:
                      description: type is the machine address type, one of Hostname,
                        ExternalIP, InternalIP, ExternalDNS or InternalDNS.
                      enum:
                      - Hostname
                      - ExternalIP
                      - InternalIP
                      - ExternalDNS
                      - InternalDNS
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
                description: failureDomain is where the server runs.
                type: string
              initialization:
                description: initialization tells Cluster API that the server has
                  run.
                properties:
                  provisioned:
                    description: provisioned is true from the time the infrastructure
                      was first ready.
                    type: boolean
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
