given:
  address of BMC: 127.0.0.1:33747
  address of admin: 127.0.0.1:34411
  address of ironic: 127.0.0.1:39217
  address of project: 127.0.0.1:44015
  image ubuntu: 5387ea8d-ab51-48fd-94bb-7f5171c56f9e
  instance first: 258d24da-72b6-4f8c-b4e6-5e08a2acfde1
  instance second: 187aa099-47f6-42fa-90c3-ffa71e459cc9
  network private: 5e24ed80-2888-41c6-a5ed-c0ea2725aae6
  network public: b923a266-5368-4f48-a3ae-5f1bce753872
  project admin: a4cc81d5d7924c7298d3b890734e88e4
  project demo: f1f7782a806046ad9975990b4cf8f5e1
  project of the admin: 0da095b7b5f345d2a233cf378886c19e
  project of the tenant: 716834b5114c4c44b873a0dbef18b7fe
  project service: 2f65c70d4f7c4e60ab377a1aba2d23ca
  role admin: ffb7dbcb2d5048108326cc6435c1a288
  role member: 1618f1c6f3d14cf1b1c33e27261cb080
  role reader: 1e76a025ed7448bc812140c357437904
  role service: 35d6adcae8b940cd8fe2f45502bba52a
  router out: 584b7f5f-3b81-42a7-b9b5-c1b100b14a1f
  security-group default: 2bd5369e-ac81-4794-8b70-42e3091ed50e
  service compute1: 0e20ff29-0c53-4d3f-82c4-6637dacb64c4
  service compute2: 700cf392-8338-4fa3-bf43-3ab184b9fed2
  service compute3: 5412a6ec-2fae-4f13-8a6a-bfc3114bd570
  service compute4: afdf7ec4-ac07-4834-a98f-85a38bcbcd5d
  subnet private 10.1.0.0/16: 954fa1ce-d5a6-4101-8fa4-90728e13976b
  subnet public: 4baace98-78d2-45a6-83f7-7bee5e8f1160
state:
- instance first is ACTIVE
- instance second is ACTIVE
- node stored-busy-hosts~cleaning is clean wait, power on
- node stored-busy-hosts~deploying is wait call-back, power on
- node stored-busy-hosts~inspecting is inspect wait, power on
stockAgent: true
writes:
- at: "2027-01-04T10:43:24.708849429Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://deploying.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: bbc058abd617c05b
      ironstack-mark: 006fb09177351bddc028d631c13e3e97
    name: stored-busy-hosts~deploying
    uuid: 107fe69f-7bc3-540f-a63c-255c9971ea27
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:24.721576148Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://cleaning.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: 749aaceeb9819d96
      ironstack-mark: 5d19d8a12fe7b8f497afc6222e32df5b
    name: stored-busy-hosts~cleaning
    uuid: 96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:24.734221964Z"
  body:
    automated_clean: false
    boot_interface: ipxe
    deploy_interface: direct
    driver: redfish
    driver_info:
      redfish_address: https://inspecting.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
    extra:
      ironstack-machine: fea7d3fddd9a210e
      ironstack-mark: e71d7102bf187615cebff58cd0690888
    name: stored-busy-hosts~inspecting
    uuid: b798af10-5751-5e17-80cf-f42584794893
  method: POST
  path: /v1/nodes
  to: ironic
- at: "2027-01-04T10:43:24.752015585Z"
  body:
    address: 52:25:ee:8f:9a:01
    node_uuid: 96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  ids:
    uuid: 8a5c697c-b327-44c7-ba0b-607404491a81
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:24.762983896Z"
  body:
    address: 52:ad:17:cf:67:01
    node_uuid: 107fe69f-7bc3-540f-a63c-255c9971ea27
  ids:
    uuid: 50ea3277-2d42-431e-82ec-bdbc2fc6ce6e
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:24.770268498Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://cleaning.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: 4cb41b61674c9612
  method: PATCH
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:24.781167709Z"
  body:
    address: 52:da:d5:da:ed:01
    node_uuid: b798af10-5751-5e17-80cf-f42584794893
  ids:
    uuid: 45359382-5662-46c4-93cb-e10d6165c2c3
  method: POST
  path: /v1/ports
  to: ironic
- at: "2027-01-04T10:43:24.791383418Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://deploying.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: 05ab3adbefd73041
  method: PATCH
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27
  to: ironic
- at: "2027-01-04T10:43:24.794948133Z"
  body:
  - op: add
    path: /driver_info
    value:
      redfish_address: https://inspecting.stored-busy-hosts.example
      redfish_password: canary-bmc
      redfish_system_id: /redfish/v1/Systems/1
      redfish_username: root
      redfish_verify_ca: true
  - op: add
    path: /extra/ironstack-login
    value: 8280a100ada7e278
  method: PATCH
  path: /v1/nodes/b798af10-5751-5e17-80cf-f42584794893
  to: ironic
- at: "2027-01-04T10:43:25.35671469Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/b798af10-5751-5e17-80cf-f42584794893/states/provision
  to: ironic
- at: "2027-01-04T10:43:25.371989688Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:25.398618929Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27/states/provision
  to: ironic
- at: "2027-01-04T10:43:27.006958154Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:27.050942625Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:27.199622837Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27
  to: ironic
- at: "2027-01-04T10:43:27.305804165Z"
  body:
  - op: add
    path: /inspect_interface
    value: agent
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  method: PATCH
  path: /v1/nodes/b798af10-5751-5e17-80cf-f42584794893
  to: ironic
- at: "2027-01-04T10:43:27.353584064Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27/states/provision
  to: ironic
- at: "2027-01-04T10:43:27.378485366Z"
  body:
    target: inspect
  method: PUT
  path: /v1/nodes/b798af10-5751-5e17-80cf-f42584794893/states/provision
  to: ironic
- at: "2027-01-04T10:43:29.47564494Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:29.498897268Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:29.871716133Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27
  to: ironic
- at: "2027-01-04T10:43:29.905331456Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27/states/provision
  to: ironic
- at: "2027-01-04T10:43:32.297574896Z"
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
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27
  to: ironic
- at: "2027-01-04T10:43:32.321248495Z"
  body:
    configdrive:
      meta_data:
        hostname: deploying
        name: deploying
        provider_id: ironstack://stored-busy-hosts/deploying
        uuid: 0aee8a8b-f3df-42cc-9071-a5a6ef4d798d
    target: active
  method: PUT
  path: /v1/nodes/107fe69f-7bc3-540f-a63c-255c9971ea27/states/provision
  to: ironic
- at: "2027-01-04T10:43:32.366156658Z"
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
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:32.388679549Z"
  body:
    configdrive:
      meta_data:
        hostname: cleaning
        name: cleaning
        provider_id: ironstack://stored-busy-hosts/cleaning
        uuid: 0f27ccf8-2143-45fb-a4b5-202201fded81
    target: active
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:34.785899452Z"
  body:
  - op: add
    path: /automated_clean
    value: false
  method: PATCH
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:34.807099512Z"
  body:
    target: deleted
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:35.62274716Z"
  body:
    target: manage
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
- at: "2027-01-04T10:43:36.210335835Z"
  body:
  - op: add
    path: /automated_clean
    value: true
  - op: add
    path: /deploy_interface
    value: direct
  - op: add
    path: /properties/capabilities
    value: boot_mode:uefi
  - op: add
    path: /properties/cpu_arch
    value: x86_64
  method: PATCH
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce
  to: ironic
- at: "2027-01-04T10:43:36.252475416Z"
  body:
    target: provide
  method: PUT
  path: /v1/nodes/96272d17-06b8-59f7-9f7c-9a8cbc6a7bce/states/provision
  to: ironic
