given:
  address of BMC: 127.0.0.1:43153
  address of admin: 127.0.0.1:36287
  address of ironic: 127.0.0.1:37257
  address of project: 127.0.0.1:34393
  image ubuntu: 53f9eb22-0950-42f3-a673-cdfd6653e5fb
  instance first: 15dc8614-b06e-4235-8279-7b09383764f5
  instance second: 5b24e2f4-c212-48bd-a687-ba34bff6e0a9
  network private: ababd61d-048e-42c7-a6d1-8b97acd4963e
  network public: db587606-2fa6-463a-888b-02cc03242cb9
  project admin: 7f2c289ccd234c2cb0e8a1508555ff52
  project demo: f0cceb25b0f64eb886b4f01dbccd26d3
  project of the admin: 32ed52f3a0fe4c6ba605eb3ac7e4bc0b
  project of the tenant: 68211febfd5c4f249cc5e4e7c7493db9
  project service: e92a838b728b4d6eaea81a0a3de0fcb3
  role admin: f885f16e504447e88250a9e84b50076d
  role member: 03fd119a16d7435fb76be32e0caa7588
  role reader: e8ff5f7def1541dfbf7c5ae1a056bf81
  role service: ebf50c681d904ab1ae79f3ca083e894c
  router out: a70e4fae-cd49-417d-839a-cecae0f3fed4
  security-group default: d0a82379-d893-439d-bb0b-005b5446151c
  service compute1: 48f50218-82e4-4a37-a7a8-53109a21b479
  service compute2: 1fe51aeb-5098-4ff5-be45-f51dd5e193e8
  service compute3: d034c61c-6d16-40d0-8f85-06700ba026e7
  service compute4: dc42b558-c5ec-4bba-8b12-f01abf6577ef
  subnet private 10.1.0.0/16: 8a690cce-8b7e-48ca-b1ac-17f570d8906a
  subnet public: 690dd719-bccc-4f8f-89c4-030f46a10598
state:
- floating IP 203.0.113.3
- floating IP 203.0.113.4
- instance first is ACTIVE
- instance rebooted is ACTIVE
- instance second is ACTIVE
- instance stopped is SHUTOFF
- instance web is ACTIVE
- port rebooted-0
- port stopped-0
- port web-0
- trunk web-0
- volume web-root
stockAgent: true
writes:
- at: "2027-01-04T10:43:24.619060584Z"
  body:
    port:
      description: '[ironstack-mark:ae55f6a17840bd6a544981f20d574d62.1]'
      name: rebooted-0
      network_id: ababd61d-048e-42c7-a6d1-8b97acd4963e
  ids:
    port.id: 3b5ead3d-a98d-49d1-b45d-b0088db01351
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:24.630823435Z"
  body:
    port:
      description: '[ironstack-mark:f242aeb881ae762d88c9d38d3ffceca4.1]'
      name: stopped-0
      network_id: ababd61d-048e-42c7-a6d1-8b97acd4963e
  ids:
    port.id: 4926d288-bdd3-4965-86c2-78e747f04362
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:24.65036785Z"
  body:
    server:
      flavorRef: "1"
      imageRef: 53f9eb22-0950-42f3-a673-cdfd6653e5fb
      metadata:
        ironstack-mark: f242aeb881ae762d88c9d38d3ffceca4.1
      name: stopped
      networks:
      - port: 4926d288-bdd3-4965-86c2-78e747f04362
      tags:
      - ironstack-mark:f242aeb881ae762d88c9d38d3ffceca4.1
  ids:
    server.id: 4582b3d1-e3ae-4d03-b41b-e2f151b61f52
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:24.657693008Z"
  body:
    server:
      flavorRef: "1"
      imageRef: 53f9eb22-0950-42f3-a673-cdfd6653e5fb
      metadata:
        ironstack-mark: ae55f6a17840bd6a544981f20d574d62.1
      name: rebooted
      networks:
      - port: 3b5ead3d-a98d-49d1-b45d-b0088db01351
      tags:
      - ironstack-mark:ae55f6a17840bd6a544981f20d574d62.1
  ids:
    server.id: 143facd6-39f4-4428-9b7a-b1c32eec7779
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:25.048984026Z"
  body:
    os-stop: null
  method: POST
  path: /compute/v2.1/servers/4582b3d1-e3ae-4d03-b41b-e2f151b61f52/action
  to: project
- at: "2027-01-04T10:43:27.780097811Z"
  body:
    floatingip:
      description: From a pool [ironstack-mark:54fe5ced8b157a0d710bad9b260501c2.1]
      floating_network_id: db587606-2fa6-463a-888b-02cc03242cb9
  ids:
    floatingip.id: f8085a1f-7cc9-4014-a3ea-f699f361bb93
  method: POST
  path: /network/v2.0/floatingips
  to: project
- at: "2027-01-04T10:43:28.318035959Z"
  body:
    reboot:
      type: HARD
  method: POST
  path: /compute/v2.1/servers/143facd6-39f4-4428-9b7a-b1c32eec7779/action
  to: project
- at: "2027-01-04T10:43:30.437279229Z"
  body:
    volume:
      imageRef: 53f9eb22-0950-42f3-a673-cdfd6653e5fb
      metadata:
        ironstack-mark: f0f5df84149f3cfa054598116f1dafae.1
      name: web-root
      size: 1
  ids:
    volume.id: b1140f53-0e76-4ee7-aa30-534436ef9e71
  method: POST
  path: /volume/v3/volumes
  to: project
- at: "2027-01-04T10:43:31.642099703Z"
  body:
    port:
      description: '[ironstack-mark:f0f5df84149f3cfa054598116f1dafae.1]'
      name: web-0
      network_id: ababd61d-048e-42c7-a6d1-8b97acd4963e
  ids:
    port.id: 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:31.65283678Z"
  body:
    tags:
    - ours
  method: PUT
  path: /network/v2.0/ports/69ca8d60-05c1-46ac-b3cd-58cf232df0ec/tags
  to: project
- at: "2027-01-04T10:43:31.659925104Z"
  body:
    trunk:
      description: '[ironstack-mark:f0f5df84149f3cfa054598116f1dafae.1]'
      name: web-0
      port_id: 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
      sub_ports: []
  ids:
    trunk.id: 59018832-69bf-4940-a97f-cd386497e54f
  method: POST
  path: /network/v2.0/trunks
  to: project
- at: "2027-01-04T10:43:31.670398987Z"
  body:
    tags:
    - ours
  method: PUT
  path: /network/v2.0/trunks/59018832-69bf-4940-a97f-cd386497e54f/tags
  to: project
- at: "2027-01-04T10:43:31.678119918Z"
  body:
    server:
      block_device_mapping_v2:
      - boot_index: 0
        delete_on_termination: true
        destination_type: volume
        source_type: volume
        uuid: b1140f53-0e76-4ee7-aa30-534436ef9e71
      flavorRef: "1"
      imageRef: ""
      metadata:
        ironstack-mark: f0f5df84149f3cfa054598116f1dafae.1
      name: web
      networks:
      - port: 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
      tags:
      - ours
      - ironstack-mark:f0f5df84149f3cfa054598116f1dafae.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: 888f8933-961d-4e5e-a6fc-0e2c6f764023
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:31.936244128Z"
  body:
    floatingip:
      description: From a pool [ironstack-mark:54fe5ced8b157a0d710bad9b260501c2.2]
      floating_network_id: db587606-2fa6-463a-888b-02cc03242cb9
  ids:
    floatingip.id: 96efbcce-4193-4705-8579-fc3d75495565
  method: POST
  path: /network/v2.0/floatingips
  to: project
- at: "2027-01-04T10:43:32.294763293Z"
  body:
    floatingip:
      fixed_ip_address: 10.1.0.4
      port_id: 69ca8d60-05c1-46ac-b3cd-58cf232df0ec
  method: PUT
  path: /network/v2.0/floatingips/f8085a1f-7cc9-4014-a3ea-f699f361bb93
  to: project
