given:
  address of BMC: 127.0.0.1:36885
  address of admin: 127.0.0.1:39523
  address of ironic: 127.0.0.1:41553
  address of project: 127.0.0.1:38759
  image ubuntu: a985b24f-1cf0-47a9-a517-1d2980f9d1e6
  instance first: 489918dd-0356-4dfa-be55-8e124124a1f6
  instance second: 51c810b5-55cc-450c-b257-91e9252d5b6e
  network private: 952e97ea-68d7-4928-9b88-0004c8d0c8e9
  network public: 2abf32f3-f7f1-4b34-b5be-45558a339306
  project admin: a5f1c7d6acff46ee9c75671589eb6fa1
  project demo: c3680d7e3941455f97b021c739db3b10
  project of the admin: 39db4548192548b7a1cb56e6a1573b6f
  project of the tenant: 667bc2ab9a0041ac98e75949c7dc14e4
  project service: c2dff3f9c7d64f7d93cd732dcd6a8f2d
  role admin: ef1c0028c2184375af4e3c7c72c2ce55
  role member: 1283befc963649e4a92f80613c6984ba
  role reader: ba51e7e924d248d589812dfc46674c0e
  role service: 2582bed12ac94376afbbd8f33dc4e611
  router out: bab019a5-92b8-4565-9a25-f556130d5607
  security-group default: 25f124d9-954a-424e-b000-dd67410a9e93
  service compute1: 77f97c2d-22b2-43b4-8f86-748d4d596f27
  service compute2: 73a32ba7-91ed-48a4-8865-4df9197876e4
  service compute3: b4a3d65f-091e-4bf0-afa7-0175c94387ca
  service compute4: cb19706f-90e0-4a80-ab06-b481e101b47d
  subnet private 10.1.0.0/16: 02981b68-b472-456e-ba11-2417500e0420
  subnet public: 129fcd05-9a2c-47e4-adc2-1b00b61faa8e
state:
- instance first is ACTIVE
- instance second is ACTIVE
stockAgent: true
writes:
- at: "2027-01-04T10:43:29.204271852Z"
  method: crash
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:35.848448853Z"
  method: "off"
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:35.886111999Z"
  body:
    disabled_reason: HostEvacuation stored-fencing/fencing-compute1-15dfbf [ironstack-mark:eb73dbb9db60a23e6db0944f6f19b02e.1]
    forced_down: true
    status: disabled
  method: PUT
  path: /compute/v2.1/os-services/77f97c2d-22b2-43b4-8f86-748d4d596f27
  to: admin
