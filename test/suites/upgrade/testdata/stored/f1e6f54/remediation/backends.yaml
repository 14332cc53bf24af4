given:
  address of BMC: 127.0.0.1:43627
  address of admin: 127.0.0.1:40639
  address of ironic: 127.0.0.1:37921
  address of project: 127.0.0.1:45951
  image ubuntu: fe9f1acf-49e2-4c8a-a0be-1535ebd29f1c
  instance first: b21b8b17-0ec9-4105-ba41-b0fcb26573fe
  instance second: 8588e176-8c81-4842-983a-c810367c60a4
  network private: 78962470-0952-4837-92c7-ad258feae4ca
  network public: aa65154b-a3e7-48d9-a6e5-c24d88b5b2be
  project admin: 3e69182d9db147068f5ceac0c0e93b58
  project demo: a8b086273e2a49b6b3a8282624f585b9
  project of the admin: 8e2cb120e83b4c1aadaa3db8d80b4204
  project of the tenant: 4176c7a8af3c46898f6092e1a88a64a9
  project service: b5b8b9bb0f054cdf9fb217d937baf4de
  role admin: 8ffa659e27bc41e4ac1b756753e5ee00
  role member: 40b8b28080e844e6a35dee9047b922c9
  role reader: 8ac213fd9d4a49daa52e10fa36b53085
  role service: 840b8248444143d4ba3454f3ddf53179
  router out: c469dcf3-b876-4fc8-b254-e9eab8d4e3cd
  security-group default: ae5e068f-f620-4825-aec6-f7551686e0f9
  service compute1: 4da358ec-6494-41df-8e52-16df06925896
  service compute2: 9218262c-8db4-467d-a0fa-59ac1a1c1664
  service compute3: 9f19b60c-9974-4f8c-93c5-9b3ac63b2e77
  service compute4: 310dae79-1979-4804-aaf5-3e09bd2269b3
  subnet private 10.1.0.0/16: b4d3789a-5a20-400c-bc05-17772e1cbc2e
  subnet public: 2d87c1dc-37f9-45b4-b5e8-f0fc2293c629
state:
- instance first is ACTIVE
- instance remediation-first is ACTIVE
- instance remediation-worker is ACTIVE
- instance second is ACTIVE
- port remediation-first-0
- port remediation-worker-0
stockAgent: true
writes:
- at: "2027-01-04T10:43:38.575251794Z"
  body:
    port:
      description: '[ironstack-mark:4c7e708a55df0ecf27c0a6867dd3a364.1]'
      name: remediation-first-0
      network_id: 78962470-0952-4837-92c7-ad258feae4ca
  ids:
    port.id: 648458e9-1097-4180-a8af-d54b4267a1d7
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:38.593896761Z"
  body:
    server:
      flavorRef: "1"
      imageRef: fe9f1acf-49e2-4c8a-a0be-1535ebd29f1c
      metadata:
        instanceha:rebuild: "false"
        ironstack-mark: 4c7e708a55df0ecf27c0a6867dd3a364.1
      name: remediation-first
      networks:
      - port: 648458e9-1097-4180-a8af-d54b4267a1d7
      tags:
      - ironstack-mark:4c7e708a55df0ecf27c0a6867dd3a364.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: c0c32c0b-556c-4fe5-83cd-4a6756df3987
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:39.260197898Z"
  body:
    port:
      description: '[ironstack-mark:74d0cab31f93ed08f6ee65c9f940a2b3.1]'
      name: remediation-worker-0
      network_id: 78962470-0952-4837-92c7-ad258feae4ca
  ids:
    port.id: c4c3df98-6272-4353-8492-9e815754e19b
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:39.268304311Z"
  body:
    server:
      flavorRef: "1"
      imageRef: fe9f1acf-49e2-4c8a-a0be-1535ebd29f1c
      metadata:
        instanceha:rebuild: "false"
        ironstack-mark: 74d0cab31f93ed08f6ee65c9f940a2b3.1
      name: remediation-worker
      networks:
      - port: c4c3df98-6272-4353-8492-9e815754e19b
      tags:
      - ironstack-mark:74d0cab31f93ed08f6ee65c9f940a2b3.1
      user_data: I2Nsb3VkLWNvbmZpZwp7fQo=
  ids:
    server.id: 75772e44-706d-4980-9ac9-5006bc845b02
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:44:01.590585478Z"
  body:
    reboot:
      type: HARD
  method: POST
  path: /compute/v2.1/servers/75772e44-706d-4980-9ac9-5006bc845b02/action
  to: project
