given:
  address of BMC: 127.0.0.1:45331
  address of admin: 127.0.0.1:36801
  address of ironic: 127.0.0.1:37557
  address of project: 127.0.0.1:39429
  image ubuntu: 60da4fe3-e590-4aee-b05e-4e361be35a26
  instance first: 61fbc111-63d4-43fe-ad8f-1835c0276394
  instance second: f41d8a70-39ca-453b-b708-4d541fc9d659
  network private: 40d4f843-1ffb-4944-a03b-a3259860ae2c
  network public: 5eb5e19a-9184-4994-a1aa-bb142906bf96
  project admin: fa59a88d6d32433ca83f08663ffee699
  project demo: bbeb178dbc5544b5984992d2486391bc
  project of the admin: 3603313d454346e696f0b176d63023b5
  project of the tenant: 4efda9ad4f2a4947ac35b8f1b2875a83
  project service: 2444c7af7b7747a4a1851d067ab948e0
  role admin: 0dd29d5e43474fe9bc5318e517a0a427
  role member: 9ac46191465a45d0897262a3ccda4ed7
  role reader: 6a4a554346c2408f9a9b8ad64a8dc8f2
  role service: 1a77060757bd4650a6130628dd62e255
  router out: a3b29c44-3f21-4395-89f0-39b077989f1d
  security-group default: aa074cfa-c139-4326-b32c-84f599a88181
  service compute1: 6d9fc4de-93ae-4101-a4cb-0c46a07eb736
  service compute2: d98aa9ec-4823-47be-be04-1b8b65b0e358
  service compute3: 3c40ac09-c8d0-487e-8d4a-6cf7b90459a4
  service compute4: ff7ac622-bfd2-4b91-8b80-369ffb840942
  subnet private 10.1.0.0/16: c6176eaf-d5f2-4237-8e18-331426bf5e37
  subnet public: 21d1e3c0-97a4-4447-b68e-f32e624d1e25
state:
- instance first is ACTIVE
- instance second is ACTIVE
- node stored-hosts~deployed is active, power on
- node stored-hosts~free is available, power off
- node stored-hosts~kept is available, power off
- node stored-hosts~node is active, power on
- node stored-hosts~occupied is manageable, power on
stockAgent: true
writes:
- at: "2027-01-04T10:43:24.492426118Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://node.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: 3a7ea835e2a8cbb7
      ironstack-mark: 5369cf62a69b0ff98ee59dcb953cb1d8
    name: stored-hosts~node
    uuid: f1a66316-3bd2-5572-a6ce-8c999a55e541
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:24.501820937Z"
  body:
    address: 52:35:1c:20:dd:01
    node_uuid: f1a66316-3bd2-5572-a6ce-8c999a55e541
  ids:
    uuid: 825d84c8-4187-464c-9a36-509d4e2f1c3e
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:24.509408637Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://node.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: 290bf118332ddeb5
  method: PATCH
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541
  to: ironic
- at: "2027-01-04T10:43:24.912706634Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541/states/provision
  to: ironic
- at: "2027-01-04T10:43:26.984059018Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541
  to: ironic
- at: "2027-01-04T10:43:27.005773352Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541/states/provision
  to: ironic
- at: "2027-01-04T10:43:29.105051158Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541
  to: ironic
- at: "2027-01-04T10:43:29.138537661Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541/states/provision
  to: ironic
- at: "2027-01-04T10:43:37.355912781Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  - op: add
    path: /deploy_interface
    value: direct
  - op: add
    path: /instance_info
    value:
      image_os_hash_algo: sha256
      image_os_hash_value: 545ea538461003efdc8c81c244531b003f6f26cfccf6c0073b3239fdedf49446
      image_source: https://images.example/node.qcow2
      image_type: whole-disk
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  - op: add
    path: /properties/cpu_arch
    value: x86_64
  method: PATCH
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541
  to: ironic
- at: "2027-01-04T10:43:37.368446287Z"
  body:
    configdrive:
      meta_data:
        hostname: hosts-control-plane
        name: hosts-control-plane
        provider_id: ironstack://stored-hosts/hosts-control-plane
        uuid: 27c98052-9bfb-461f-b9d1-1127d65e65e7
      user_data: |
        #cloud-config
        {}
    target: active
  method: PUT
  path: /v1/nodes/f1a66316-3bd2-5572-a6ce-8c999a55e541/states/provision
  to: ironic
- at: "2027-01-04T10:43:39.825258082Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://occupied.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: 5bf962bc56653d79
      ironstack-mark: 82e97048a9798687bbfd872d1860af15
    name: stored-hosts~occupied
    uuid: 971a569c-c32f-52bd-b3b1-053a750955e2
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:39.849901339Z"
  body:
    address: 52:d0:d9:8e:d4:01
    node_uuid: 971a569c-c32f-52bd-b3b1-053a750955e2
  ids:
    uuid: a8ced4b5-1e36-4431-bd12-ce9d935a4987
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:39.90480075Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://occupied.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: 1e55ffd704a678f9
  method: PATCH
  path: /v1/nodes/971a569c-c32f-52bd-b3b1-053a750955e2
  to: ironic
- at: "2027-01-04T10:43:40.182896956Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/971a569c-c32f-52bd-b3b1-053a750955e2/states/provision
  to: ironic
- at: "2027-01-04T10:43:40.356056629Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://deployed.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: 5230884c7a0c55a9
      ironstack-mark: 57ecb6f83d9e601a5a47708d313600df
    name: stored-hosts~deployed
    uuid: 3a9db6aa-4279-5fe9-9a07-a26478a04d52
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:40.377993831Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://free.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: ce511f5fb838f2fc
      ironstack-mark: 64e08a35bf586731eeebc229cd80b546
    name: stored-hosts~free
    uuid: 2cac4660-08bb-5c1e-84b6-dd42038f45e0
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:40.386613728Z"
  body:
    address: 52:ee:10:4f:dd:01
    node_uuid: 3a9db6aa-4279-5fe9-9a07-a26478a04d52
  ids:
    uuid: e701ce1f-1bee-4e4c-85c9-1ea9f1958119
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:40.424548232Z"
  body:
    address: 52:c7:21:e1:45:01
    node_uuid: 2cac4660-08bb-5c1e-84b6-dd42038f45e0
  ids:
    uuid: 0e7a845d-43d6-4f96-83ad-c231e1322ee4
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:40.458086191Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://deployed.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: b789fe375a2bb0ec
  method: PATCH
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52
  to: ironic
- at: "2027-01-04T10:43:40.488418217Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://free.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: f94a6ccdaf88dc88
  method: PATCH
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0
  to: ironic
- at: "2027-01-04T10:43:40.699352504Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://kept.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: 2a9e13500811f4b9
      ironstack-mark: ae75cc467cb2ce991441345b123567ac
    name: stored-hosts~kept
    uuid: 0f782da1-8242-5827-8fe0-d3dd7619606a
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:40.748033814Z"
  body:
    address: 52:df:ed:03:c7:01
    node_uuid: 0f782da1-8242-5827-8fe0-d3dd7619606a
  ids:
    uuid: 79135202-e69e-484d-a8ab-5331c8b04a62
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:40.778033828Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://kept.stored-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: f0f3e105ca6e4314
  method: PATCH
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a
  to: ironic
- at: "2027-01-04T10:43:41.137176062Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52/states/provision
  to: ironic
- at: "2027-01-04T10:43:41.172300216Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0/states/provision
  to: ironic
- at: "2027-01-04T10:43:41.270141813Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a/states/provision
  to: ironic
- at: "2027-01-04T10:43:42.756020949Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52
  to: ironic
- at: "2027-01-04T10:43:42.782367872Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52/states/provision
  to: ironic
- at: "2027-01-04T10:43:42.836882922Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0
  to: ironic
- at: "2027-01-04T10:43:42.871530231Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a
  to: ironic
- at: "2027-01-04T10:43:42.895551071Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0/states/provision
  to: ironic
- at: "2027-01-04T10:43:42.911724163Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a/states/provision
  to: ironic
- at: "2027-01-04T10:43:43.401269743Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52
  to: ironic
- at: "2027-01-04T10:43:43.431519665Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52/states/provision
  to: ironic
- at: "2027-01-04T10:43:43.588570206Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0
  to: ironic
- at: "2027-01-04T10:43:43.621266617Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/2cac4660-08bb-5c1e-84b6-dd42038f45e0/states/provision
  to: ironic
- at: "2027-01-04T10:43:43.655682462Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a
  to: ironic
- at: "2027-01-04T10:43:43.700012691Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a/states/provision
  to: ironic
- at: "2027-01-04T10:43:45.181827114Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  - op: add
    path: /deploy_interface
    value: direct
  - op: add
    path: /instance_info
    value:
      image_os_hash_algo: sha256
      image_os_hash_value: 7804a56a5c7636cc05814736f44139e32920810d3bd51aa099a5df932e754ce9
      image_source: https://images.example/ubuntu.qcow2
      image_type: whole-disk
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  - op: add
    path: /properties/cpu_arch
    value: x86_64
  method: PATCH
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52
  to: ironic
- at: "2027-01-04T10:43:45.235555519Z"
  body:
    configdrive:
      meta_data:
        hostname: deployed
        name: deployed
        provider_id: ironstack://stored-hosts/deployed
        uuid: 6acab715-4fe6-4236-a682-dfe92d1a219c
    target: active
  method: PUT
  path: /v1/nodes/3a9db6aa-4279-5fe9-9a07-a26478a04d52/states/provision
  to: ironic
- at: "2027-01-04T10:43:46.609753994Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  - op: add
    path: /deploy_interface
    value: direct
  - op: add
    path: /instance_info
    value:
      image_os_hash_algo: sha256
      image_os_hash_value: 7804a56a5c7636cc05814736f44139e32920810d3bd51aa099a5df932e754ce9
      image_source: https://images.example/ubuntu.qcow2
      image_type: whole-disk
      root_device:
        serial: s== SDFED03C7
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  - op: add
    path: /properties/cpu_arch
    value: x86_64
  method: PATCH
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a
  to: ironic
- at: "2027-01-04T10:43:46.6543809Z"
  body:
    configdrive:
      meta_data:
        hostname: kept
        name: kept
        provider_id: ironstack://stored-hosts/kept
        uuid: b7415640-471f-4664-933d-da772815cdb6
    target: active
  method: PUT
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a/states/provision
  to: ironic
- at: "2027-01-04T10:43:48.003978797Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a
  to: ironic
- at: "2027-01-04T10:43:48.032736992Z"
  body:
    target: deleted
  method: PUT
  path: /v1/nodes/0f782da1-8242-5827-8fe0-d3dd7619606a/states/provision
  to: ironic
