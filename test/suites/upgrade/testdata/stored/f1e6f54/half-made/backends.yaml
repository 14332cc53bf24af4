given:
  address of BMC: 127.0.0.1:41241
  address of admin: 127.0.0.1:43963
  address of ironic: 127.0.0.1:44091
  address of project: 127.0.0.1:39425
  image ubuntu: e09bda33-51c3-432f-857a-b0e6076b430c
  instance first: 51825c62-4c71-444d-93df-d75d399b04b8
  instance second: b4e5d997-a8e7-40f2-960f-7d6e251d68e1
  network private: a77c5214-ec52-461c-ace2-9d2db8843e6d
  network public: 190730f4-3d25-4a37-ba39-8b2026746ed4
  project admin: 9865bf9fc02e401aaf1c32dcda0335ce
  project demo: e1850bd9ccea4c87b7a6baeb4f840003
  project of the admin: d4f7ba9d6664463487a4be4af662edfc
  project of the tenant: f13f2910dc1449be9b8bf0379c95e6ac
  project service: 27671ee6e914446daeddf432f437e84a
  role admin: 52d64b25de7640edafcdedd4835cf8ce
  role member: 6476c2d19b7a4f6b89211fce6991b206
  role reader: b97e7a514ed94485ad954b8daaad1368
  role service: fa15040d392d47c981c0a07c40f69766
  router out: cd95f540-c1dc-430c-8585-378a1ef6435d
  security-group default: 3303c4ba-5fc4-4b37-a377-3bb5a039be20
  service compute1: 1cc80541-3c56-4d99-8ec9-b092ef5bccdb
  service compute2: 72800a88-cb5e-4994-a6c8-962344621962
  service compute3: 8e170626-7452-44d2-8dfd-3b2ab4c49779
  service compute4: c2029f14-e080-4fa2-ba79-e401fe9af952
  subnet private 10.1.0.0/16: 74d31f2a-9a5a-49fb-8219-3fe77cf2e05f
  subnet public: 70fbee74-1093-44bf-8672-167496415c7c
state:
- instance first is ACTIVE
- instance second is ACTIVE
- load balancer stored-half-made-half-made-api
- load balancer stored-half-made-half-made-api is ACTIVE
- network stored-half-made-half-made
- port Octavia
- port network:router_interface
- router stored-half-made-half-made
- security group stored-half-made-half-made-controlplane
- security group stored-half-made-half-made-worker
- subnet stored-half-made-half-made
stockAgent: true
writes:
- at: "2027-01-04T10:43:28.30360834Z"
  body:
    network:
      description: network [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      name: stored-half-made-half-made
  ids:
    network.id: 3a5a43e3-8e32-4413-ae69-ca865ad612ff
  method: POST
  path: /network/v2.0/networks
  to: project
- at: "2027-01-04T10:43:29.602957027Z"
  body:
    subnet:
      cidr: 10.6.0.0/24
      description: subnet/ipv4 [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      ip_version: 4
      name: stored-half-made-half-made
      network_id: 3a5a43e3-8e32-4413-ae69-ca865ad612ff
  ids:
    subnet.id: 8f684e43-bb13-42ef-afb0-1ac1436a7bd1
  method: POST
  path: /network/v2.0/subnets
  to: project
- at: "2027-01-04T10:43:30.365795886Z"
  body:
    router:
      description: router [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      external_gateway_info:
        network_id: 190730f4-3d25-4a37-ba39-8b2026746ed4
      name: stored-half-made-half-made
  ids:
    router.id: 1e976d3b-6629-4b55-8795-b538d366925d
  method: POST
  path: /network/v2.0/routers
  to: project
- at: "2027-01-04T10:43:30.754933826Z"
  body:
    subnet_id: 8f684e43-bb13-42ef-afb0-1ac1436a7bd1
  ids:
    port_id: 3fd9a050-e5d2-4931-bf82-1687d9e35cad
  method: PUT
  path: /network/v2.0/routers/1e976d3b-6629-4b55-8795-b538d366925d/add_router_interface
  to: project
- at: "2027-01-04T10:43:30.99330003Z"
  body:
    security_group:
      description: security-group/controlplane [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      name: stored-half-made-half-made-controlplane
  ids:
    security_group.id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
    security_group.security_group_rules.0.id: 0714d087-3cd5-4f95-a1cb-868d54141e95
    security_group.security_group_rules.1.id: c19b7578-b3df-48f0-960b-e22d53cca281
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:31.401428326Z"
  body:
    security_group:
      description: security-group/worker [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      name: stored-half-made-half-made-worker
  ids:
    security_group.id: 5e369b64-7646-4c1e-985d-22677358a0e0
    security_group.security_group_rules.0.id: 0727ee37-525b-47eb-a742-4256e0918f7c
    security_group.security_group_rules.1.id: dfd00fff-79eb-47b5-b23a-2899f418e02f
  method: POST
  path: /network/v2.0/security-groups
  to: project
- at: "2027-01-04T10:43:31.567639266Z"
  body:
    security_group_rules:
    - description: Kubernetes API [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 6443
      port_range_min: 6443
      protocol: tcp
      security_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
    - description: Kubelet [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
      security_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
    - description: Kubelet [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
      security_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
    - description: etcd [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 2380
      port_range_min: 2379
      protocol: tcp
      remote_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
      security_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
  ids:
    security_group_rules.0.id: 12d5149f-6567-46f5-af0f-f0fb348eb3b4
    security_group_rules.1.id: 62c269df-6e60-4758-bf67-95c2a87368e7
    security_group_rules.2.id: 154ff585-c71e-443a-b459-4949bfaade99
    security_group_rules.3.id: feff2ca0-e78e-4913-a5eb-c38bc8ca599b
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:31.584387918Z"
  body:
    security_group_rules:
    - description: Kubelet [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 2fac5df2-cc2f-4076-a7e5-042bb68bf47f
      security_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
    - description: Kubelet [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 10250
      port_range_min: 10250
      protocol: tcp
      remote_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
      security_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
    - description: Node ports [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: tcp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
    - description: Node ports [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      direction: ingress
      ethertype: IPv4
      port_range_max: 32767
      port_range_min: 30000
      protocol: udp
      remote_ip_prefix: 10.6.0.0/24
      security_group_id: 5e369b64-7646-4c1e-985d-22677358a0e0
  ids:
    security_group_rules.0.id: 5faf2ff0-8628-4d93-97ef-00da29ec68e8
    security_group_rules.1.id: dc5309f0-bebf-460a-a0e0-55254df42b09
    security_group_rules.2.id: 8885ed6c-2bb1-46a7-8099-10a51159508a
    security_group_rules.3.id: 347b98f0-3b96-46d4-866d-20fb7f3adaa6
  method: POST
  path: /network/v2.0/security-group-rules
  to: project
- at: "2027-01-04T10:43:31.878575883Z"
  body:
    loadbalancer:
      description: load-balancer [ironstack-mark:a2b5bd817116ff8e6f11c755e38da80f.1]
      name: stored-half-made-half-made-api
      vip_subnet_id: 8f684e43-bb13-42ef-afb0-1ac1436a7bd1
  ids:
    loadbalancer.id: 4299f1f5-6129-4322-a937-c803f5ff9500
    loadbalancer.vip_port_id: 0960387f-2980-40fd-912e-eead3af0aa79
  method: POST
  path: /load-balancer/v2/lbaas/loadbalancers
  to: project
