given:
  address of BMC: 127.0.0.1:46175
  address of admin: 127.0.0.1:44785
  address of ironic: 127.0.0.1:38187
  address of project: 127.0.0.1:45681
  image ubuntu: 106e3a9b-2958-4033-9c1c-2feb78e6db9a
  instance first: 22d07c59-b202-45d6-b8c9-20cd0c78eb9e
  instance second: 3fcaee37-ae5f-4576-8dd7-a4a12d0d4a0f
  network private: e630cc36-b39e-4502-82b5-5d17a6113fe4
  network public: 3bc5bb0d-1745-4cb7-b1ad-a5d742947b20
  project admin: cfdab14aa883469ea2ab34d830a58c53
  project demo: 435b56863ffe43b0a4c6c29efefbafa4
  project of the admin: 613da9648ee34d389b2677b385c8c6a8
  project of the tenant: 7edf8b3210004e329b38955dbdd82fca
  project service: 198555a7e15d4106ba0b841c7bcbf6f0
  role admin: 9c108c956e8d41708b8fa5936f0fe805
  role member: c8f230f9c50d4da582c915add201d498
  role reader: f6db132ca454413a8a8e7b389563af14
  role service: cb1c4e29ca4946b5bb8f58d515d71df3
  router out: 1eb74b34-b480-4216-986b-d6b313ca4b70
  security-group default: b1c2f2ef-62b7-4638-a044-b721ea49c987
  service compute1: 16fdda98-1e66-4eca-bdc4-921aa8e211f3
  service compute2: 4f964de7-6004-4337-b1c3-5cdfa7e6d46f
  service compute3: 4425f1fe-c54b-4b51-8b30-606577ddbfcd
  service compute4: 73e06833-0eed-4707-ae17-9f711c692911
  subnet private 10.1.0.0/16: 35b288a2-f5da-4269-bc25-72955667d0e6
  subnet public: 84caab4c-39a3-4a6b-a784-ff795ad93b35
state:
- instance first is ACTIVE
- instance second is ACTIVE
- instance web is ACTIVE
- port web-0
stockAgent: true
writes:
- at: "2027-01-04T10:43:23.516741427Z"
  body:
    user:
      description: Ironic's service user [ironstack-mark:1d6d3cae8dbd185bd3a0fc50c6a4f23a.1]
      domain_id: default
      name: ironic
      options:
        ignore_change_password_upon_first_use: true
        ignore_lockout_failure_attempts: true
        ignore_password_expiry: true
      password: 7KGBSNHZXUH6PC3BJ55PGVYCJX
  ids:
    user.id: ba3d773475ae41e6b7ee7db6a193f229
  method: POST
  path: /identity/v3/users
  to: admin
- at: "2027-01-04T10:43:23.530604506Z"
  method: PUT
  path: /identity/v3/projects/198555a7e15d4106ba0b841c7bcbf6f0/users/ba3d773475ae41e6b7ee7db6a193f229/roles/cb1c4e29ca4946b5bb8f58d515d71df3
  to: admin
- at: "2027-01-04T10:43:23.585205057Z"
  method: PUT
  path: /identity/v3/system/users/ba3d773475ae41e6b7ee7db6a193f229/roles/9c108c956e8d41708b8fa5936f0fe805
  to: admin
- at: "2027-01-04T10:43:23.600475206Z"
  body:
    service:
      description: Bare metal [ironstack-mark:1d6d3cae8dbd185bd3a0fc50c6a4f23a.1]
      name: ironic
      type: baremetal
  ids:
    service.id: 8530fc4ab91346aca942678659509a36
  method: POST
  path: /identity/v3/services
  to: admin
- at: "2027-01-04T10:43:23.607268997Z"
  body:
    endpoint:
      interface: internal
      region_id: RegionOne
      service_id: 8530fc4ab91346aca942678659509a36
      url: https://deployed.stored-services.svc:6385
  ids:
    endpoint.id: 6229605c66f14ba0a44471263dc343c4
  method: POST
  path: /identity/v3/endpoints
  to: admin
- at: "2027-01-04T10:43:23.617218998Z"
  body:
    endpoint:
      interface: public
      region_id: RegionOne
      service_id: 8530fc4ab91346aca942678659509a36
      url: https://172.22.0.2:6385
  ids:
    endpoint.id: 2b62f6d6f7da413d98a91d993ec4ec5e
  method: POST
  path: /identity/v3/endpoints
  to: admin
- at: "2027-01-04T10:43:31.329741911Z"
  body:
    port:
      description: '[ironstack-mark:cb3f80dafe15ef2adfef67a4022e36a9.1]'
      name: web-0
      network_id: e630cc36-b39e-4502-82b5-5d17a6113fe4
  ids:
    port.id: 5bfb3028-1c7b-4a85-b37c-6eaecc0b2a3f
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:31.339601693Z"
  body:
    server:
      flavorRef: "1"
      imageRef: 106e3a9b-2958-4033-9c1c-2feb78e6db9a
      metadata:
        ironstack-mark: cb3f80dafe15ef2adfef67a4022e36a9.1
      name: web
      networks:
      - port: 5bfb3028-1c7b-4a85-b37c-6eaecc0b2a3f
      tags:
      - ironstack-mark:cb3f80dafe15ef2adfef67a4022e36a9.1
  ids:
    server.id: 538ad55d-f128-44ae-9d09-8ae63bcf4898
  method: POST
  path: /compute/v2.1/servers
  to: project
