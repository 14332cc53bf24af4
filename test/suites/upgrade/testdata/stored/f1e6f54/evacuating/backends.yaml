given:
  address of BMC: 127.0.0.1:34303
  address of admin: 127.0.0.1:37147
  address of ironic: 127.0.0.1:44477
  address of project: 127.0.0.1:44089
  image ubuntu: 982c0443-240c-4fa5-b6ca-28c98e84561f
  instance first: b979fc20-3ce3-434a-96ef-a29430ca8409
  instance second: f9528048-6b1d-4d1f-aaa6-14472cc1d0c5
  network private: add59882-004a-49ce-b353-d0b2a9f34a48
  network public: c6d88c97-f7c4-4f1c-8fbb-33a81e3c7209
  project admin: d0335d4065634c1394e251cfcd2bc8c3
  project demo: 1e0faef9dd834b6ab656f8cabc2e1116
  project of the admin: 63e27a7c076c468cad166bfdae57ac81
  project of the tenant: fa3e6c52b1d74a0d868272e4d19fb965
  project service: c2e0c52d5f2a44039796849f579a102f
  role admin: b26df315e1ce4c438a5807526e8a6980
  role member: 3081e7fbe2394b148f7fb62bc542468e
  role reader: 476d3a213e6f47088f8185052060108e
  role service: a3f0c988d2df4572a0e162f07efdb14d
  router out: d7ee02a7-28bd-47e9-9080-07458f53ff6b
  security-group default: dab8cb6f-282c-4a2e-a9f5-ed94bf9507d6
  service compute1: 7db62d6e-0591-47eb-b536-2543fe5f5007
  service compute2: 8d1fb2d2-ba4b-4884-b1fe-3de4029cd84e
  service compute3: 438204f5-55bf-4693-afbf-6c614b2dcb70
  service compute4: c803aa3e-72f3-41b3-9b01-f62c8e2ac369
  subnet private 10.1.0.0/16: 1f8ac6fe-c18c-4c32-965b-c7a3fe711e9f
  subnet public: 3ae93d17-a195-40ef-adfd-d7433a59f8e5
state:
- instance first is REBUILD
- instance second is REBUILD
stockAgent: true
writes:
- at: "2027-01-04T10:43:27.451992355Z"
  method: crash
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:33.798239292Z"
  method: "off"
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:33.83596792Z"
  body:
    disabled_reason: HostEvacuation stored-evacuating/evacuating-compute1-7526a3 [ironstack-mark:5ff581dae96ff10e52eb36dcf39afd20.1]
    forced_down: true
    status: disabled
  method: PUT
  path: /compute/v2.1/os-services/7db62d6e-0591-47eb-b536-2543fe5f5007
  to: admin
- at: "2027-01-04T10:43:34.4868561Z"
  body:
    evacuate: {}
  method: POST
  path: /compute/v2.1/servers/b979fc20-3ce3-434a-96ef-a29430ca8409/action
  to: admin
- at: "2027-01-04T10:43:34.488129388Z"
  body:
    evacuate: {}
  method: POST
  path: /compute/v2.1/servers/f9528048-6b1d-4d1f-aaa6-14472cc1d0c5/action
  to: admin
