---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: baremetalservers.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: BareMetalServer
    listKind: BareMetalServerList
    plural: baremetalservers
    shortNames:
    - isbms
    singular: baremetalserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.hostName
      name: Host
      type: string
    - jsonPath: .status.power
      name: Power
      type: string
    - jsonPath: .status.addresses[0].address
      name: Address
      type: string
    - jsonPath: .status.failureDomain
      name: Zone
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
        description: BareMetalServer is one deployment of an image on one BareMetalHost.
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
              adopt:
                description: adopt takes over the Occupied host of hostName without
                  touching it.
                properties:
                  providerID:
                    description: providerID is the one that its Node has. The default
                      is ironstack://<namespace>/<name>.
                    maxLength: 512
                    minLength: 1
                    type: string
                type: object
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
              deletionPolicy:
                description: deletionPolicy Retain leaves the host running and Occupied.
                  The default is Delete, or Retain with adopt.
                enum:
                - Delete
                - Retain
                type: string
              failureDomain:
                description: |-
                  failureDomain admits only hosts with this value of the label ironstack.cluster.x-k8s.io/failure-domain.
                  A Machine's own failureDomain takes its place.
                maxLength: 256
                minLength: 1
                type: string
              hostName:
                description: hostName asks for one host. With neither it nor hostSelector,
                  any free host will do.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              hostNamespace:
                description: hostNamespace is where the hosts are. The default is
                  the server's own. Hosts of another must have it in their allowedNamespaces.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              hostSelector:
                description: hostSelector picks hosts by their labels.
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
                    - message: must be a SHA-256 or SHA-512 in hexadecimal, or an
                        https URL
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
                    description: 'checksumType is never needed: the checksum''s length
                      tells it.'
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
                    - message: must be an http or https URL, with no login and no
                        space
                      rule: self.matches('^https?://[^/@[:space:]]+/[^[:space:]]+$')
                required:
                - url
                type: object
                x-kubernetes-validations:
                - fieldPath: .checksum
                  message: is needed for a disk image, and cannot be checked for a
                    live-iso
                  rule: has(self.checksum) != (self.?format.orValue('raw') == 'live-iso')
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
                description: metaData is added to the config drive's metadata, which
                  has uuid, name, hostname and provider_id.
                maxProperties: 128
                minProperties: 1
                type: object
                x-kubernetes-validations:
                - message: uuid and provider_id are set by the provider
                  rule: '!(''uuid'' in self || ''provider_id'' in self)'
              networkData:
                description: networkData configures the host's network through the
                  config drive. Without it the image decides.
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
                              description: xmitHashPolicy spreads packets over the
                                NICs.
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
                          description: fromHostInterface picks a NIC by its name in
                            the host's hardware. A host without it is not claimed.
                          maxLength: 255
                          minLength: 1
                          type: string
                        macAddress:
                          description: macAddress picks a NIC, and so the host that
                            has it.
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
                          description: name is what networks, bonds and VLANs call
                            this link.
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
                              description: link is the name of the NIC or bond beneath.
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
                          - message: must be an address with a prefix length, such
                              as 192.0.2.1/24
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
                        gateway:
                          description: gateway gives the default route. In a family
                            for which no network has one, the first pool with a gateway
                            gives it.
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
                  rule: self.links.all(v, !has(v.vlan) || self.links.exists(l, l.name
                    == v.vlan.link && !has(l.vlan)))
                - fieldPath: .links
                  message: the links of a bond must be names of NICs in links
                  rule: self.links.all(b, !has(b.bond) || b.bond.links.all(m, self.links.exists(l,
                    l.name == m && !has(l.bond) && !has(l.vlan))))
                - fieldPath: .links
                  message: a NIC can be in only one bond
                  rule: self.links.all(l, self.links.filter(b, has(b.bond) && l.name
                    in b.bond.links).size() <= 1)
                - fieldPath: .networks
                  message: 'a NIC in a bond takes no address: name the bond'
                  rule: self.links.all(b, !has(b.bond) || self.networks.all(n, !(n.link
                    in b.bond.links)))
              power:
                description: power is the state to keep the host in. Unset, it is
                  observed and never enforced.
                enum:
                - Running
                - Stopped
                type: string
              requirements:
                description: requirements pick hosts by their hardware. Of those that
                  fit, the smallest is taken.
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
              reuseGroup:
                description: reuseGroup makes the server prefer the hosts that earlier
                  servers of this group had, and wait for one that is being released.
                maxLength: 512
                minLength: 1
                type: string
              userDataRef:
                description: userDataRef is a Secret whose key value holds text for
                  cloud-init or Ignition. It is read for each deploy.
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
            - fieldPath: .image
              message: set an image
              reason: FieldValueRequired
              rule: has(self.adopt) || has(self.image)
            - fieldPath: .hostName
              message: name the host to adopt
              reason: FieldValueRequired
              rule: '!has(self.adopt) || has(self.hostName)'
            - fieldPath: .hostName
              message: 'is immutable: create another server'
              rule: 'has(self.hostName) ? has(oldSelf.hostName) && self.hostName ==
                oldSelf.hostName : !has(oldSelf.hostName)'
            - fieldPath: .hostNamespace
              message: 'is immutable: create another server'
              rule: 'has(self.hostNamespace) ? has(oldSelf.hostNamespace) && self.hostNamespace
                == oldSelf.hostNamespace : !has(oldSelf.hostNamespace)'
            - fieldPath: .hostSelector
              message: 'is immutable: create another server'
              rule: 'has(self.hostSelector) ? has(oldSelf.hostSelector) && self.hostSelector
                == oldSelf.hostSelector : !has(oldSelf.hostSelector)'
            - fieldPath: .requirements
              message: 'is immutable: create another server'
              rule: 'has(self.requirements) ? has(oldSelf.requirements) && self.requirements
                == oldSelf.requirements : !has(oldSelf.requirements)'
            - fieldPath: .failureDomain
              message: 'is immutable: create another server'
              rule: 'has(self.failureDomain) ? has(oldSelf.failureDomain) && self.failureDomain
                == oldSelf.failureDomain : !has(oldSelf.failureDomain)'
            - fieldPath: .reuseGroup
              message: 'is immutable: create another server'
              rule: 'has(self.reuseGroup) ? has(oldSelf.reuseGroup) && self.reuseGroup
                == oldSelf.reuseGroup : !has(oldSelf.reuseGroup)'
            - fieldPath: .image
              message: 'is immutable: create another server'
              rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image
                : !has(oldSelf.image)'
            - fieldPath: .userDataRef
              message: 'is immutable: create another server'
              rule: 'has(self.userDataRef) ? has(oldSelf.userDataRef) && self.userDataRef
                == oldSelf.userDataRef : !has(oldSelf.userDataRef)'
            - fieldPath: .metaData
              message: 'is immutable: create another server'
              rule: 'has(self.metaData) ? has(oldSelf.metaData) && self.metaData ==
                oldSelf.metaData : !has(oldSelf.metaData)'
            - fieldPath: .networkData
              message: 'is immutable: create another server'
              rule: 'has(self.networkData) ? has(oldSelf.networkData) && self.networkData
                == oldSelf.networkData : !has(oldSelf.networkData)'
            - fieldPath: .adopt
              message: 'is immutable: create another server'
              rule: 'has(self.adopt) ? has(oldSelf.adopt) && self.adopt == oldSelf.adopt
                : !has(oldSelf.adopt)'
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
              hostName:
                description: hostName is the host that the server has claimed.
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
                description: record repeats the annotations that the controller keeps,
                  and restores them if all are dropped.
                properties:
                  deployed:
                    description: deployed is true once the server has run. From then
                      on it never deploys again, nor takes another host.
                    type: boolean
                  failedHosts:
                    description: failedHosts are the hosts that were set aside because
                      this server's deploy failed on them.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  host:
                    description: host is the one host that the server may hold. It
                      is saved before the claim.
                    type: string
                  id:
                    description: id is the server's random identity.
                    type: string
                  mark:
                    description: mark is on the server's host.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
