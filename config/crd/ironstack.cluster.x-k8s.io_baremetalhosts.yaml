---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    clusterctl.cluster.x-k8s.io/move: ""
  name: baremetalhosts.ironstack.cluster.x-k8s.io
spec:
  group: ironstack.cluster.x-k8s.io
  names:
    categories:
    - ironstack
    kind: BareMetalHost
    listKind: BareMetalHostList
    plural: baremetalhosts
    shortNames:
    - ishost
    singular: baremetalhost
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.record.claim
      name: Server
      type: string
    - jsonPath: .status.power
      name: Power
      type: string
    - jsonPath: .status.hardware.cpu.count
      name: CPUs
      type: integer
    - jsonPath: .status.hardware.ramMebibytes
      name: Memory-MiB
      type: integer
    - jsonPath: .status.disks
      name: Disks
      type: string
    - jsonPath: .status.hardware.systemVendor.productName
      name: Model
      priority: 1
      type: string
    - jsonPath: .spec.bmc.address
      name: BMC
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
        description: BareMetalHost is one physical machine that BareMetalServers can
          claim. No edit of its spec erases a disk.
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
              allowedNamespaces:
                description: allowedNamespaces are those, beside its own, whose servers
                  may claim this host. The default is none.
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
              architecture:
                description: architecture picks the agent that the host boots. The
                  default is what inspection found.
                enum:
                - x86_64
                - aarch64
                type: string
              automatedCleaningMode:
                description: |-
                  automatedCleaningMode None keeps this host's disks on every release, whatever its server says, and on a consent.
                  Any other mode is the default for servers that name none, unless the host has kept data.
                enum:
                - RootDisk
                - Metadata
                - Full
                - None
                type: string
              bmc:
                description: bmc is the way to the host's management controller.
                properties:
                  address:
                    description: |-
                      address is scheme://host[:port][/path of the system]. On a host that may hold a system, a new one must show the same machine.
                      The schemes are ipmi (or none), redfish, redfish-virtualmedia,
                      redfish-uefihttp, idrac-redfish, idrac-virtualmedia, ilo5-redfish and ilo5-virtualmedia. All but ipmi take +http or +https.
                    maxLength: 512
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: the scheme must be ipmi, redfish, redfish-virtualmedia,
                        redfish-uefihttp, idrac-redfish, idrac-virtualmedia, ilo5-redfish
                        or ilo5-virtualmedia
                      rule: '!self.contains(''://'') || self.matches(''^(ipmi|(redfish(-virtualmedia|-uefihttp)?|(idrac|ilo5)-(redfish|virtualmedia))([+]https?)?)://'')'
                    - message: 'must hold no login: that goes in the Secret'
                      rule: '!self.contains(''@'')'
                  credentialsName:
                    description: credentialsName is a Secret with the keys username
                      and password.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  disableCertificateVerification:
                    description: disableCertificateVerification accepts any certificate
                      from the BMC.
                    type: boolean
                required:
                - address
                - credentialsName
                type: object
              bootMACAddress:
                description: bootMACAddress is that of the NIC on the provisioning
                  network.
                maxLength: 17
                pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                type: string
              bootMode:
                default: UEFI
                description: bootMode is how the host boots. A change applies from
                  the next deploy.
                enum:
                - UEFI
                - UEFISecureBoot
                - legacy
                type: string
              conductorGroup:
                description: |-
                  conductorGroup picks the conductors of that Ironic that drive this host. Unset, it is the default group.
                  A change leaves the machine as it is, and waits for the end of a job in hand.
                maxLength: 255
                minLength: 1
                pattern: ^[A-Za-z0-9_.-]+$
                type: string
              detached:
                description: detached takes the host out of Ironic and leaves the
                  machine as it is. Its server keeps its claim.
                type: boolean
              externallyProvisioned:
                description: |-
                  externallyProvisioned gives power control only. It takes effect once no server has the host.
                  When it is turned off again, the host is Occupied.
                type: boolean
              guestLimits:
                description: guestLimits bound what each of those other namespaces
                  can take.
                properties:
                  maxHosts:
                    description: maxHosts is how many a guest can have at a time,
                      those that it has left out of service included. The default
                      is all that admit it.
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  maxOutOfService:
                    description: |-
                      maxOutOfService is how many a guest can leave Occupied, set aside or reserved. It then gets no further host.
                      The default is a third of those that admit it, and at least 2.
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                type: object
              hardware:
                description: |-
                  hardware is set by inspection, and kept here so that it outlasts a restore and Ironic's database.
                  Remove it to have the host inspected when it is next free, or state it yourself.
                properties:
                  cpu:
                    description: cpu describes the processors.
                    properties:
                      arch:
                        description: arch is the architecture, such as x86_64.
                        maxLength: 255
                        minLength: 1
                        type: string
                      count:
                        description: count is the number of hardware threads.
                        format: int32
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      model:
                        description: model is the processor's name.
                        maxLength: 255
                        minLength: 1
                        type: string
                    type: object
                  nics:
                    description: nics are the network interfaces.
                    items:
                      description: NIC is a network interface.
                      properties:
                        mac:
                          description: mac is its MAC address.
                          maxLength: 17
                          pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                          type: string
                        name:
                          description: name is what the agent or the BMC calls it.
                          maxLength: 255
                          minLength: 1
                          type: string
                      required:
                      - mac
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  ramMebibytes:
                    description: ramMebibytes is the installed memory.
                    format: int64
                    minimum: 0
                    type: integer
                  storage:
                    description: storage are the disks.
                    items:
                      description: Disk is a disk, with what rootDeviceHints can ask
                        for.
                      properties:
                        attachment:
                          description: attachment is how the disk is connected. Only
                            Ironstack's agent reports it; without it, byPath tells.
                          enum:
                          - Local
                          - Remote
                          - Removable
                          type: string
                        byPath:
                          description: byPath is the device under /dev/disk/by-path.
                          maxLength: 255
                          minLength: 1
                          type: string
                        hctl:
                          description: hctl is the SCSI address, such as 0:0:0:0.
                          maxLength: 255
                          minLength: 1
                          type: string
                        model:
                          description: model is the disk's model. A hint matches any
                            part of it.
                          maxLength: 255
                          minLength: 1
                          type: string
                        name:
                          description: name is the device, such as /dev/sda. It can
                            differ from one boot to the next.
                          maxLength: 255
                          minLength: 1
                          type: string
                        rotational:
                          description: rotational is true for a spinning disk.
                          type: boolean
                        serialNumber:
                          description: serialNumber is the disk's serial number.
                          maxLength: 255
                          minLength: 1
                          type: string
                        sizeBytes:
                          description: sizeBytes is the capacity.
                          format: int64
                          minimum: 0
                          type: integer
                        vendor:
                          description: vendor is the disk's maker. A hint matches
                            any part of it.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwn:
                          description: wwn is the disk's World Wide Name.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwnVendorExtension:
                          description: wwnVendorExtension is the vendor's extension
                            alone.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwnWithExtension:
                          description: wwnWithExtension is the World Wide Name with
                            the vendor's extension.
                          maxLength: 255
                          minLength: 1
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  systemVendor:
                    description: systemVendor names the machine.
                    properties:
                      manufacturer:
                        description: manufacturer is the maker.
                        maxLength: 255
                        minLength: 1
                        type: string
                      productName:
                        description: productName is the model.
                        maxLength: 255
                        minLength: 1
                        type: string
                      serialNumber:
                        description: serialNumber is the machine's serial number.
                        maxLength: 255
                        minLength: 1
                        type: string
                    type: object
                type: object
              inspection:
                default: InBand
                description: |-
                  inspection says how the hardware is found: InBand boots the agent, Redfish asks the BMC, and None finds nothing.
                  Only the agent can show that a new host's disks are blank, so with the other two the host waits for consent.
                enum:
                - InBand
                - Redfish
                - None
                type: string
              ironicRef:
                description: ironicRef is the Ironic that drives this host.
                properties:
                  name:
                    description: name is the Ironic's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: namespace defaults to the host's. An Ironic of another
                      must have the host's in its allowedNamespaces.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              maintenance:
                description: maintenance keeps the host from being claimed or inspected.
                  A server that has it goes on.
                type: boolean
              online:
                description: |-
                  online is the power state to keep a host in that is free or externallyProvisioned. Unset, it is never enforced.
                  A claimed host follows its server's power.
                type: boolean
              rootDeviceHints:
                description: |-
                  rootDeviceHints pick the disk that an image is written to. Without them it is the smallest local disk of at least 4 GiB.
                  The disk is pinned by its identity when it is first picked, and picked anew for the next server when the hints change.
                  A remote or removable disk is picked only by its name, address, serial number or WWN.
                properties:
                  deviceName:
                    description: deviceName is a device, such as /dev/sda, or a link
                      under /dev/disk/by-path.
                    maxLength: 255
                    pattern: ^/dev/(disk/by-path/)?[^/ ]+$
                    type: string
                  hctl:
                    description: hctl is the SCSI address, such as 0:0:0:0.
                    maxLength: 255
                    minLength: 1
                    type: string
                  minSizeGigabytes:
                    description: minSizeGigabytes is the least size, in GiB.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  model:
                    description: model is the disk's model. A hint matches any part
                      of it.
                    maxLength: 255
                    minLength: 1
                    type: string
                  rotational:
                    description: rotational asks for a spinning disk, or for one that
                      is not.
                    type: boolean
                  serialNumber:
                    description: serialNumber is the disk's serial number.
                    maxLength: 255
                    minLength: 1
                    type: string
                  vendor:
                    description: vendor is the disk's maker. A hint matches any part
                      of it.
                    maxLength: 255
                    minLength: 1
                    type: string
                  wwn:
                    description: wwn is the disk's World Wide Name.
                    maxLength: 255
                    minLength: 1
                    type: string
                  wwnVendorExtension:
                    description: wwnVendorExtension is the vendor's extension alone.
                    maxLength: 255
                    minLength: 1
                    type: string
                  wwnWithExtension:
                    description: wwnWithExtension is the World Wide Name with the
                      vendor's extension.
                    maxLength: 255
                    minLength: 1
                    type: string
                type: object
            required:
            - bmc
            - ironicRef
            type: object
            x-kubernetes-validations:
            - fieldPath: .ironicRef
              message: 'is immutable: create another host'
              rule: self.ironicRef == oldSelf.ironicRef
            - fieldPath: .bootMACAddress
              message: is needed unless the host is externallyProvisioned
              reason: FieldValueRequired
              rule: has(self.bootMACAddress) || self.?externallyProvisioned.orValue(false)
            - fieldPath: .bootMode
              message: UEFISecureBoot needs a Redfish BMC
              rule: self.bootMode != 'UEFISecureBoot' || self.bmc.address.matches('^(redfish|idrac|ilo5)[a-z+-]*://')
            - fieldPath: .bootMode
              message: cannot be legacy with redfish-uefihttp
              rule: self.bootMode != 'legacy' || !self.bmc.address.matches('^redfish-uefihttp[+:]')
            - fieldPath: .inspection
              message: Redfish needs a Redfish BMC
              rule: self.inspection != 'Redfish' || self.bmc.address.matches('^(redfish|idrac|ilo5)[a-z+-]*://')
          status:
            description: status is what was last seen.
            properties:
              conditions:
                description: conditions are Ready and Paused. A ready host can be
                  claimed, does what its server asks, or is under power control.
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
              disks:
                description: disks sums up the disks, as in "1x480GB,4x8TB".
                type: string
              hardware:
                description: hardware repeats spec.hardware.
                properties:
                  cpu:
                    description: cpu describes the processors.
                    properties:
                      arch:
                        description: arch is the architecture, such as x86_64.
                        maxLength: 255
                        minLength: 1
                        type: string
                      count:
                        description: count is the number of hardware threads.
                        format: int32
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      model:
                        description: model is the processor's name.
                        maxLength: 255
                        minLength: 1
                        type: string
                    type: object
                  nics:
                    description: nics are the network interfaces.
                    items:
                      description: NIC is a network interface.
                      properties:
                        mac:
                          description: mac is its MAC address.
                          maxLength: 17
                          pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                          type: string
                        name:
                          description: name is what the agent or the BMC calls it.
                          maxLength: 255
                          minLength: 1
                          type: string
                      required:
                      - mac
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  ramMebibytes:
                    description: ramMebibytes is the installed memory.
                    format: int64
                    minimum: 0
                    type: integer
                  storage:
                    description: storage are the disks.
                    items:
                      description: Disk is a disk, with what rootDeviceHints can ask
                        for.
                      properties:
                        attachment:
                          description: attachment is how the disk is connected. Only
                            Ironstack's agent reports it; without it, byPath tells.
                          enum:
                          - Local
                          - Remote
                          - Removable
                          type: string
                        byPath:
                          description: byPath is the device under /dev/disk/by-path.
                          maxLength: 255
                          minLength: 1
                          type: string
                        hctl:
                          description: hctl is the SCSI address, such as 0:0:0:0.
                          maxLength: 255
                          minLength: 1
                          type: string
                        model:
                          description: model is the disk's model. A hint matches any
                            part of it.
                          maxLength: 255
                          minLength: 1
                          type: string
                        name:
                          description: name is the device, such as /dev/sda. It can
                            differ from one boot to the next.
                          maxLength: 255
                          minLength: 1
                          type: string
                        rotational:
                          description: rotational is true for a spinning disk.
                          type: boolean
                        serialNumber:
                          description: serialNumber is the disk's serial number.
                          maxLength: 255
                          minLength: 1
                          type: string
                        sizeBytes:
                          description: sizeBytes is the capacity.
                          format: int64
                          minimum: 0
                          type: integer
                        vendor:
                          description: vendor is the disk's maker. A hint matches
                            any part of it.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwn:
                          description: wwn is the disk's World Wide Name.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwnVendorExtension:
                          description: wwnVendorExtension is the vendor's extension
                            alone.
                          maxLength: 255
                          minLength: 1
                          type: string
                        wwnWithExtension:
                          description: wwnWithExtension is the World Wide Name with
                            the vendor's extension.
                          maxLength: 255
                          minLength: 1
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  systemVendor:
                    description: systemVendor names the machine.
                    properties:
                      manufacturer:
                        description: manufacturer is the maker.
                        maxLength: 255
                        minLength: 1
                        type: string
                      productName:
                        description: productName is the model.
                        maxLength: 255
                        minLength: 1
                        type: string
                      serialNumber:
                        description: serialNumber is the machine's serial number.
                        maxLength: 255
                        minLength: 1
                        type: string
                    type: object
                type: object
              nodeID:
                description: nodeID is the UUID of the host's node in Ironic.
                type: string
              power:
                description: power is what the BMC last reported to Ironic. It is
                  Unknown when either does not answer.
                enum:
                - Running
                - Stopped
                - Unknown
                type: string
              powerHold:
                description: powerHold answers the annotation power-hold, by which
                  an InstanceHA fences the host.
                properties:
                  message:
                    description: message tells more.
                    type: string
                  reached:
                    description: reached says that the BMC has reported the power,
                      after the request.
                    type: boolean
                  reason:
                    description: reason is why the last try failed. There will be
                      another.
                    type: string
                  token:
                    description: token is that of the request.
                    type: string
                required:
                - token
                type: object
              powerTime:
                description: powerTime is when power got its value.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              record:
                description: record repeats the annotations that the controllers keep,
                  and restores them if all are dropped.
                properties:
                  attempt:
                    description: attempt counts the tries of the inspection, deploy
                      or release that is under way.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  bmc:
                    description: bmc is the BMC that the host was accepted with. No
                      other host can have it.
                    type: string
                  bootMAC:
                    description: bootMAC is the MAC address that the host was accepted
                      with. No other host can have it.
                    type: string
                  claim:
                    description: claim is the namespace and name of the server that
                      has the host.
                    type: string
                  claimMark:
                    description: claimMark is that server's mark, which tells it from
                      a later one of its name.
                    type: string
                  consentedUID:
                    description: consentedUID is the UID that the host had when an
                      admin consented to that erase. A restored host has another.
                    type: string
                  dataKeptFor:
                    description: dataKeptFor is the namespace whose data is kept on
                      the disks. No server of another gets the host without consent.
                    type: string
                  deployMark:
                    description: |-
                      deployMark is set from the start of a deploy onto a root disk that should be blank, until that has succeeded or been released.
                      The agent leaves it on the disk, and overwrites no other contents.
                    type: string
                  erase:
                    description: erase is the cleaning mode of the erase that is under
                      way.
                    type: string
                  eraseRequest:
                    description: eraseRequest is the ID of its latest request to Ironic,
                      which the node repeats.
                    type: string
                  eraseStage:
                    description: eraseStage is how far that has come.
                    type: string
                  id:
                    description: id is the host's random identity.
                    type: string
                  lastErase:
                    description: lastErase is the cleaning mode that the latest release
                      has carried out.
                    type: string
                  mark:
                    description: mark is on the host's node in Ironic.
                    type: string
                  previousBMC:
                    description: previousBMC is the last BMC that is known to be this
                      machine's, while the one in the spec is not.
                    type: string
                  previousMACs:
                    description: previousMACs lists, with commas, the MAC addresses
                      that the machine had then.
                    type: string
                  reservedUntil:
                    description: reservedUntil is the time, in RFC 3339, until which
                      the host waits for the reuseGroup of a namespace that has borrowed
                      it.
                    type: string
                  reuseGroup:
                    description: reuseGroup is the namespace and reuseGroup of the
                      latest server.
                    type: string
                  rootDisk:
                    description: rootDisk is the root disk's identity as a hint, such
                      as serialNumber=S3EV. It is "unknown" until an inspection has
                      looked for it.
                    type: string
                  rootDiskHints:
                    description: rootDiskHints is a digest of the rootDeviceHints
                      that picked it.
                    type: string
                  setAside:
                    description: setAside is why the host is out of use.
                    type: string
                  state:
                    description: state says what the host holds.
                    type: string
                  usedBy:
                    description: |-
                      usedBy is the namespace whose data may still be read from the disks, "(none)" after a full erase, or "(several)".
                      The default is the host's own.
                    type: string
                type: object
              state:
                description: state is that of the record, or Registering, Claimed,
                  ExternallyProvisioned or Detached.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
