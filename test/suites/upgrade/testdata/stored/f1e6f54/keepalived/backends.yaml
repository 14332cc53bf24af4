given:
  address of BMC: 127.0.0.1:40491
  address of admin: 127.0.0.1:46525
  address of ironic: 127.0.0.1:32793
  address of project: 127.0.0.1:43609
  image ubuntu: 3174d6ef-b7b2-415a-b33e-1a663bd42bd6
  instance first: 1a46a55a-91c2-4c79-919b-ccd16169739d
  instance second: 23253cc9-a389-485b-be67-44615c282e83
  network private: 9c7a3e0e-07ac-4f56-9d39-aba67bef510d
  network public: 3e981822-da5e-49d1-988a-658c1071a14a
  project admin: 08a5a9ba927b4e64b50fffe04128fb83
  project demo: 90c554eba8144b67b4ba00be90147c62
  project of the admin: 896fe13e6e054c869f570a550f3e524d
  project of the tenant: 64de2c32e84941dc8e75a7972f50affc
  project service: 6e7e1b68d75c4fc185884beed4d24546
  role admin: 550ab5f0a02049db8a8599f89f78806a
  role member: eccb5232397f4c53b6719708721614b0
  role reader: 2f902fabca83427fa89826e4afe0e795
  role service: 5d106eecdb464fac8f76bbe35260f6ab
  router out: fa3482c6-81cc-41af-890d-89ac173a706c
  security-group default: 8176f204-f323-4ec6-b318-8fd4ad2be7a9
  service compute1: aa526c0a-c97e-43df-be51-4a4ea030cb8f
  service compute2: fe0e9a00-b362-4c3e-acc1-9620df5f9a31
  service compute3: e793ef09-54be-4df9-b2f1-13899413c3c9
  service compute4: e3157c31-8087-4487-9eb1-dc3ac4b38428
  subnet private 10.1.0.0/16: 6eebc143-beae-4776-8810-c9d99a175b48
  subnet public: 61a2da3c-eba6-4bc4-ae2d-b2087ec7f453
state:
- floating IP 203.0.113.4
- instance first is ACTIVE
- instance keepalived-first is ACTIVE
- instance second is ACTIVE
- network stored-keepalived-keepalived
- port keepalived-first-0
- port network:router_interface
- port stored-keepalived-keepalived-api
- router stored-keepalived-keepalived
- security group stored-keepalived-keepalived-controlplane
- security group stored-keepalived-keepalived-worker
- subnet stored-keepalived-keepalived
stockAgent: true
writes:
- at: "2027-01-04T10:43:34.468035753Z"
  body:
    network:
      description: network [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      name: stored-keepalived-keepalived
  ids:
    network.id: 879cdb24-2a4d-404c-9a35-944795c5407d
  method: POST
  path: /network/v2.0/networks
  to: project
- at: "2027-01-04T10:43:34.860334772Z"
  body:
    subnet:
      cidr: 10.6.0.0/24
      description: subnet/ipv4 [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      ip_version: 4
      name: stored-keepalived-keepalived
      network_id: 879cdb24-2a4d-404c-9a35-944795c5407d
  ids:
    subnet.id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
  method: POST
  path: /network/v2.0/subnets
  to: project
- at: "2027-01-04T10:43:35.692369333Z"
  body:
    router:
      description: router [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      external_gateway_info:
        network_id: 3e981822-da5e-49d1-988a-658c1071a14a
      name: stored-keepalived-keepalived
  ids:
    router.id: b0fa4eb9-5089-4373-bc04-cfdf92a84bda
  method: POST
  path: /network/v2.0/routers
  to: project
- at: "2027-01-04T10:43:35.909519699Z"
  body:
    subnet_id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
  ids:
    port_id: 77a79c8c-2aa6-444a-9dd3-082ad2329816
  method: PUT
  path: /network/v2.0/routers/b0fa4eb9-5089-4373-bc04-cfdf92a84bda/add_router_interface
  to: project
- at: "2027-01-04T10:43:36.20449435Z"
  body:
    security_group:
      description: security-group/controlplane [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      name: stored-keepalived-keepalived-controlplane
  ids:
    security_group.id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
    security_group.security_group_rules.0.id: bcdf2675-8960-4455-8958-d3afaffd2f71
    security_group.security_group_rules.1.id: 86fc7f17-5a6d-4eb1-bd27-ab25e0799245
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:36.675904337Z"
  body:
    security_group:
      description: security-group/worker [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      name: stored-keepalived-keepalived-worker
  ids:
    security_group.id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
    security_group.security_group_rules.0.id: d985b327-7c37-4704-b96a-892c706b89e1
    security_group.security_group_rules.1.id: b2391be3-7e53-4462-8c36-f92775283a08
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:36.930387799Z"
  body:
    security_group_rules:
    - description: Kubernetes API [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 6443
      port_range_min: 6443
      protocol: tcp
      security_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
    - description: VRRP [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      protocol: "112"
      remote_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      security_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
    - description: Kubelet [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      security_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
    - description: Kubelet [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
      security_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
    - description: etcd [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 2380
      port_range_min: 2379
      protocol: tcp
      remote_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      security_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
  ids:
    security_group_rules.0.id: 69a96626-0d31-46d4-8785-9483925a21ea
    security_group_rules.1.id: 5f21e67e-2c01-4fa7-87a4-d0ccc5ab3cff
    security_group_rules.2.id: 28fa5d61-bf24-4ccb-8ecb-815fb0abc839
    security_group_rules.3.id: 06807f04-0331-412e-abe0-481ebc029918
    security_group_rules.4.id: 170f6fa6-3e1c-4b2c-bba5-ba6e22dbfc98
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:36.963778041Z"
  body:
    security_group_rules:
    - description: Kubelet [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      security_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
    - description: Kubelet [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
      security_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
    - description: Node ports [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: tcp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
    - description: Node ports [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: udp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
  ids:
    security_group_rules.0.id: 978862f6-b5fe-4da1-962a-b58cf3f01ac3
    security_group_rules.1.id: 1382f9f4-b4c0-4706-bc03-b4de558eac6e
    security_group_rules.2.id: 8636c65b-8ad1-4fed-9ea9-1bd6830a0945
    security_group_rules.3.id: 75414597-b013-4649-befc-927493e455c3
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:37.206793354Z"
  body:
    port:
      description: port/api-server [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      fixed_ips:
      - subnet_id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
      name: stored-keepalived-keepalived-api
      network_id: 879cdb24-2a4d-404c-9a35-944795c5407d
      security_groups:
      - 8c2a05a5-72ef-49cb-85db-980e35696f3a
  ids:
    port.id: 89f92349-0cc7-4aeb-8d9a-db37c3ce12ed
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:37.804325037Z"
  body:
    floatingip:
      description: floating-ip/api-server [ironstack-mark:5d00b6a511484b46c87ad4241a43a229.1]
      floating_network_id: 3e981822-da5e-49d1-988a-658c1071a14a
  ids:
    floatingip.id: 9235a23c-ab32-4030-b164-ca61d46a99ce
  method: POST
  path: /network/v2.0/floatingips
  to: project
- at: "2027-01-04T10:43:38.031810936Z"
  body:
    floatingip:
      fixed_ip_address: 10.6.0.2
      port_id: 89f92349-0cc7-4aeb-8d9a-db37c3ce12ed
  method: PUT
  path: /network/v2.0/floatingips/9235a23c-ab32-4030-b164-ca61d46a99ce
  to: project
- at: "2027-01-04T10:43:46.333138374Z"
  body:
    port:
      allowed_address_pairs:
      - ip_address: 10.6.0.2
      description: '[ironstack-mark:587d79c426ce97f6430f5ac24c8b6efa.1]'
      fixed_ips:
      - subnet_id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
      name: keepalived-first-0
      network_id: 879cdb24-2a4d-404c-9a35-944795c5407d
      security_groups:
      - 8c2a05a5-72ef-49cb-85db-980e35696f3a
  ids:
    port.id: b6c2f9e4-1381-4234-87fc-49aeecd9016c
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:46.348665855Z"
  body:
    server:
      flavorRef: "1"
      imageRef: 3174d6ef-b7b2-415a-b33e-1a663bd42bd6
      metadata:
        instanceha:rebuild: "false"
        ironstack-mark: 587d79c426ce97f6430f5ac24c8b6efa.1
      name: keepalived-first
      networks:
      - port: b6c2f9e4-1381-4234-87fc-49aeecd9016c
      tags:
      - ironstack-mark:587d79c426ce97f6430f5ac24c8b6efa.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: afccba45-e5ef-4d37-b2b2-80e483d134bd
  method: POST
  path: /compute/v2.1/servers
  to: project
