given:
  address of BMC: 127.0.0.1:34549
  address of admin: 127.0.0.1:36833
  address of ironic: 127.0.0.1:35701
  address of project: 127.0.0.1:39427
  image ubuntu: ae62e26d-429e-4d15-aa50-a27bcab3c35e
  instance first: 172fb79d-301d-40e8-8c1d-7299a9acaebe
  instance second: 050d00d1-85f9-4fa1-a4ea-44113cf52c77
  network private: 6463471a-9820-4c52-9603-7abd42fd5c6d
  network public: 867f4486-37e1-4c9b-80ef-0fbbf4509e7d
  project admin: 7128748eaf1147f987b42f1280b75a6d
  project demo: ca89c1d85a87455eba4a02613de08e8b
  project of the admin: 4240094d4ac04171abfe35a9a918c708
  project of the tenant: a917b141fb924b2f876f594553001b8a
  project service: f6b8d280e4bf420c847262f070a593d7
  role admin: ee0b448793ec408fb06c16f709142f43
  role member: 601db32b0b094314b6283cfb10201d53
  role reader: af7d0c5066f44ac4b9afe0dee221723a
  role service: 312135ce26e74decb240ef771c91c979
  router out: bf1b21cd-01ed-4832-b101-593746850d60
  security-group default: b362930c-f91d-4410-981f-a5dd2922326a
  service compute1: 05682e1e-3f2d-45cd-98cd-7d39bcaaad56
  service compute2: 68bc1244-0add-4bf2-989f-714451413492
  service compute3: 14884b90-72ac-4ad3-96dc-c6b34713c5c5
  service compute4: 337dcae0-91db-4bc1-b1fa-7f6521647349
  subnet private 10.1.0.0/16: f452f2eb-d6bc-4c3e-a16c-8eddd5cc6174
  subnet public: c831623c-306c-480e-84f2-4a0da34d31c0
state:
- floating IP 203.0.113.4
- floating IP 203.0.113.5
- instance first is ACTIVE
- instance octavia-bastion is ACTIVE
- instance octavia-first is ACTIVE
- instance octavia-worker is ACTIVE
- instance second is ACTIVE
- load balancer stored-octavia-octavia-api
- load balancer stored-octavia-octavia-api is ACTIVE
- network stored-octavia-octavia
- port Octavia
- port network:router_interface
- port octavia-bastion-0
- port octavia-first-0
- port octavia-worker-0
- router stored-octavia-octavia
- security group stored-octavia-octavia-bastion
- security group stored-octavia-octavia-controlplane
- security group stored-octavia-octavia-worker
- server group server-group/machines/soft-anti-affinity [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
- subnet stored-octavia-octavia
stockAgent: true
writes:
- at: "2027-01-04T10:43:34.65828105Z"
  body:
    network:
      description: network [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      name: stored-octavia-octavia
  ids:
    network.id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
  method: POST
  path: /network/v2.0/networks
  to: project
- at: "2027-01-04T10:43:35.430687311Z"
  body:
    subnet:
      cidr: 10.6.0.0/24
      description: subnet/ipv4 [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      ip_version: 4
      name: stored-octavia-octavia
      network_id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
  ids:
    subnet.id: d348a05a-e912-4fc6-947b-bfb8bca7d214
  method: POST
  path: /network/v2.0/subnets
  to: project
- at: "2027-01-04T10:43:35.843434108Z"
  body:
    router:
      description: router [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      external_gateway_info:
        network_id: 867f4486-37e1-4c9b-80ef-0fbbf4509e7d
      name: stored-octavia-octavia
  ids:
    router.id: 4c4cb14b-1b71-4640-b881-7491e941d1f9
  method: POST
  path: /network/v2.0/routers
  to: project
- at: "2027-01-04T10:43:36.349151097Z"
  body:
    subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
  ids:
    port_id: 76049bc5-361f-4f61-9849-192154543bda
  method: PUT
  path: /network/v2.0/routers/4c4cb14b-1b71-4640-b881-7491e941d1f9/add_router_interface
  to: project
- at: "2027-01-04T10:43:36.641104211Z"
  body:
    security_group:
      description: security-group/controlplane [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      name: stored-octavia-octavia-controlplane
  ids:
    security_group.id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
    security_group.security_group_rules.0.id: c4c13913-cc2e-45af-9478-2586eddad04b
    security_group.security_group_rules.1.id: e5570805-a0f0-4844-977b-e44314301ba9
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:36.934228852Z"
  body:
    security_group:
      description: security-group/worker [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      name: stored-octavia-octavia-worker
  ids:
    security_group.id: d4ec1c5d-788f-42a3-96a9-53883eb17965
    security_group.security_group_rules.0.id: 7c24a7c6-4649-4d2f-bc3b-ddbfd677ed67
    security_group.security_group_rules.1.id: 26abe9c4-0329-48e6-bd3a-888272dfcd96
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:37.218680518Z"
  body:
    security_group_rules:
    - description: Kubernetes API [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 6443
      port_range_min: 6443
      protocol: tcp
      security_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
    - description: Kubelet [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      security_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
    - description: Kubelet [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
      security_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
    - description: etcd [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 2380
      port_range_min: 2379
      protocol: tcp
      remote_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      security_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
  ids:
    security_group_rules.0.id: 37bb66c8-d09f-48a6-9899-d014d2848392
    security_group_rules.1.id: e37e21d2-1933-4f13-8a23-7a0b29ca1ed6
    security_group_rules.2.id: 6b65475e-5d92-4def-a90f-0bcd47ffaccb
    security_group_rules.3.id: 6cce64f6-ee6a-4485-bdb8-9c8beeab6b9e
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:37.254639077Z"
  body:
    security_group_rules:
    - description: Kubelet [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      security_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
    - description: Kubelet [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
      security_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
    - description: Node ports [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: tcp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
    - description: Node ports [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: udp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
  ids:
    security_group_rules.0.id: 6bcabdc9-7e90-4e22-a36d-2d843e49a877
    security_group_rules.1.id: 1c54861e-a863-4d4e-b79d-6532a5cf56e6
    security_group_rules.2.id: 30bc162f-21f7-43c0-ab79-4c9a3bad3fce
    security_group_rules.3.id: b039c803-2c4c-4f4f-b09a-59a1d5dd0648
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:37.513909947Z"
  body:
    loadbalancer:
      description: load-balancer [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      name: stored-octavia-octavia-api
      vip_subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
  ids:
    loadbalancer.id: c9e27a14-8bd2-48dd-961c-8819a64cc044
    loadbalancer.vip_port_id: f62a2ed9-5410-41ba-bd30-904be9ae3541
  method: POST
  path: /load-balancer/v2/lbaas/loadbalancers
  to: project
- at: "2027-01-04T10:43:38.387836074Z"
  body:
    listener:
      description: port/6443 [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      loadbalancer_id: c9e27a14-8bd2-48dd-961c-8819a64cc044
      name: stored-octavia-octavia-api-6443
      protocol: TCP
      protocol_port: 6443
      timeout_client_data: 3600000
      timeout_member_data: 3600000
  ids:
    listener.id: efef5833-b090-40bb-a5ef-1a928193a271
  method: POST
  path: /load-balancer/v2/lbaas/listeners
  to: project
- at: "2027-01-04T10:43:39.285982405Z"
  body:
    pool:
      description: port/6443 [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      lb_algorithm: ROUND_ROBIN
      listener_id: efef5833-b090-40bb-a5ef-1a928193a271
      name: stored-octavia-octavia-api-6443
      protocol: TCP
  ids:
    pool.id: bbe71c2c-918b-4fa5-bdcc-f2428cc19498
  method: POST
  path: /load-balancer/v2/lbaas/pools
  to: project
- at: "2027-01-04T10:43:39.923546266Z"
  body:
    healthmonitor:
      delay: 10
      max_retries: 5
      max_retries_down: 3
      name: stored-octavia-octavia-api-6443
      pool_id: bbe71c2c-918b-4fa5-bdcc-f2428cc19498
      timeout: 5
      type: TCP
  ids:
    healthmonitor.id: 0372aaee-f14f-48a1-a23d-bcc3970192a0
  method: POST
  path: /load-balancer/v2/lbaas/healthmonitors
  to: project
- at: "2027-01-04T10:43:41.172388541Z"
  body:
    floatingip:
      description: floating-ip/api-server [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      floating_network_id: 867f4486-37e1-4c9b-80ef-0fbbf4509e7d
  ids:
    floatingip.id: 97e27f6b-bf1c-41c9-8e7f-b9f642d606b4
  method: POST
  path: /network/v2.0/floatingips
  to: project
- at: "2027-01-04T10:43:41.57330445Z"
  body:
    floatingip:
      fixed_ip_address: 10.6.0.2
      port_id: f62a2ed9-5410-41ba-bd30-904be9ae3541
  method: PUT
  path: /network/v2.0/floatingips/97e27f6b-bf1c-41c9-8e7f-b9f642d606b4
  to: project
- at: "2027-01-04T10:43:42.887081156Z"
  body:
    security_group:
      description: security-group/bastion [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      name: stored-octavia-octavia-bastion
  ids:
    security_group.id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
    security_group.security_group_rules.0.id: ac8ee7a8-5036-4835-8900-b1597f86376a
    security_group.security_group_rules.1.id: cdf76036-5133-48f8-8e17-afd70105bb7c
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:43.505951959Z"
  body:
    security_group_rules:
    - description: SSH from the bastion [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 22
      port_range_min: 22
      protocol: tcp
      remote_group_id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
      security_group_id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
  ids:
    security_group_rules.0.id: 0928a89d-91ab-49bb-9192-2b63c41264f2
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:43.517583704Z"
  body:
    security_group_rules:
    - description: SSH from the bastion [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 22
      port_range_min: 22
      protocol: tcp
      remote_group_id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
      security_group_id: d4ec1c5d-788f-42a3-96a9-53883eb17965
  ids:
    security_group_rules.0.id: 89da1dcb-6ae1-4788-bf42-134ef444168a
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:43.533597027Z"
  body:
    security_group_rules:
    - description: SSH [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 22
      port_range_min: 22
      protocol: tcp
      security_group_id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
  ids:
    security_group_rules.0.id: a8d7260a-0826-4c8f-975b-117de8c92eee
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:44.094483082Z"
  body:
    port:
      description: '[ironstack-mark:0fadbae1652bfa8a7d600fada05ce3aa.1]'
      fixed_ips:
      - subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
      name: octavia-bastion-0
      network_id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      security_groups:
      - 5cc5e630-960d-4f0b-a55a-dac8f11cace9
  ids:
    port.id: 53f5d6dc-e698-4be4-bc8f-0093eb3c1bb6
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:44.132720665Z"
  body:
    server:
      flavorRef: "1"
      imageRef: ae62e26d-429e-4d15-aa50-a27bcab3c35e
      metadata:
        ironstack-mark: 0fadbae1652bfa8a7d600fada05ce3aa.1
      name: octavia-bastion
      networks:
      - port: 53f5d6dc-e698-4be4-bc8f-0093eb3c1bb6
      tags:
      - ironstack-mark:0fadbae1652bfa8a7d600fada05ce3aa.1
  ids:
    server.id: fe089065-219f-478d-a22a-1898efa0063f
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:45.042392411Z"
  body:
    floatingip:
      description: floating-ip/bastion [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      floating_network_id: 867f4486-37e1-4c9b-80ef-0fbbf4509e7d
  ids:
    floatingip.id: 1018f003-dd49-4fc2-aee6-632fe6eb77a8
  method: POST
  path: /network/v2.0/floatingips
  to: project
- at: "2027-01-04T10:43:45.28918024Z"
  body:
    floatingip:
      fixed_ip_address: 10.6.0.3
      port_id: 53f5d6dc-e698-4be4-bc8f-0093eb3c1bb6
  method: PUT
  path: /network/v2.0/floatingips/1018f003-dd49-4fc2-aee6-632fe6eb77a8
  to: project
- at: "2027-01-04T10:43:47.308395062Z"
  body:
    port:
      description: '[ironstack-mark:e3d5088269dd02eb336d956d232a6e45.1]'
      fixed_ips:
      - subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
      name: octavia-first-0
      network_id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      security_groups:
      - aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
  ids:
    port.id: 5ccf712b-53de-4b5c-ac66-10e52a14d4fa
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:47.335175688Z"
  body:
    server:
      flavorRef: "1"
      imageRef: ae62e26d-429e-4d15-aa50-a27bcab3c35e
      metadata:
        instanceha:rebuild: "false"
        ironstack-mark: e3d5088269dd02eb336d956d232a6e45.1
      name: octavia-first
      networks:
      - port: 5ccf712b-53de-4b5c-ac66-10e52a14d4fa
      tags:
      - ironstack-mark:e3d5088269dd02eb336d956d232a6e45.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: f78b01a9-6ab9-40bb-aacf-512188eddb4d
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:47.367989218Z"
  body:
    server_group:
      name: server-group/machines/soft-anti-affinity [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      policies:
      - soft-anti-affinity
  ids:
    server_group.id: 69fd4c22-f0e6-4828-9a4e-00d0fd2fac89
  method: POST
  path: /compute/v2.1/os-server-groups
  to: project
- at: "2027-01-04T10:43:48.090554185Z"
  body:
    member:
      address: 10.6.0.4
      name: octavia-first [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
      protocol_port: 6443
      subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
  ids:
    member.id: b6b2e681-5d34-4a7e-b5b3-e251a5ac85e6
  method: POST
  path: /load-balancer/v2/lbaas/pools/bbe71c2c-918b-4fa5-bdcc-f2428cc19498/members
  to: project
- at: "2027-01-04T10:43:48.194944815Z"
  body:
    port:
      description: '[ironstack-mark:099ea3939126af131e97e6afcdd4949c.1]'
      fixed_ips:
      - subnet_id: d348a05a-e912-4fc6-947b-bfb8bca7d214
      name: octavia-worker-0
      network_id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      security_groups:
      - d4ec1c5d-788f-42a3-96a9-53883eb17965
  ids:
    port.id: f08355d3-2315-428e-8522-f7b3519a6e72
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:48.216316606Z"
  body:
    os:scheduler_hints:
      group: 69fd4c22-f0e6-4828-9a4e-00d0fd2fac89
    server:
      flavorRef: "1"
      imageRef: ae62e26d-429e-4d15-aa50-a27bcab3c35e
      metadata:
        instanceha:rebuild: "false"
        ironstack-mark: 099ea3939126af131e97e6afcdd4949c.1
      name: octavia-worker
      networks:
      - port: f08355d3-2315-428e-8522-f7b3519a6e72
      tags:
      - ironstack-mark:099ea3939126af131e97e6afcdd4949c.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: 329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
  method: POST
  path: /compute/v2.1/servers
  to: project
