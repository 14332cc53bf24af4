given:
  address of BMC: 127.0.0.1:34751
  address of admin: 127.0.0.1:41417
  address of ironic: 127.0.0.1:44429
  address of project: 127.0.0.1:39569
  image ubuntu: 0331b49b-7c84-4851-af50-b466ca6a48ea
  instance first: 717da0ce-a76d-4f33-98b4-d8ccbe5c5b4b
  instance second: 69827702-f53e-4bcc-a362-6979a123d0ea
  network private: 5f6a550e-0235-4191-be41-d8677a68ac43
  network public: ac6f8953-05d7-4c97-bace-8bc1640f4316
  project admin: 86bdbfe92ca54f2f92cf43459395f754
  project demo: a575b53f827d43ae9c458ac84ea17961
  project of the admin: 7b56f66779f84cea9abd41b02077816c
  project of the tenant: daac64558d2b488e93f6941bfa0eba86
  project service: 37e97de6516a4954a8b45f0d6dfc899e
  role admin: f7474ab822ec484aab8fa0da923b00cf
  role member: 5b5c22e482dc457aa9caf499ca457846
  role reader: e8a71a7e47ab46adaecf5c2252ec4a64
  role service: b9b423f2864947f9bbab12847b65b49d
  router out: 1afbe0f6-550d-4a91-b894-97dfcca637a0
  security-group default: d0f3bd43-8941-4390-bb86-f5482c426e71
  service compute1: 0414fe5d-85c2-4484-8044-0b8f07016f74
  service compute2: 431e03fd-dd10-47c0-ba84-9cf3d952f218
  service compute3: 7db2c34c-3872-4b6e-9e96-7f09583dcb5b
  service compute4: ba043839-53ad-48f5-a859-091a962188fc
  subnet private 10.1.0.0/16: a153063d-0028-41fd-ad92-209489be90c2
  subnet public: 7ae153d0-845d-42cd-9c5c-ae1ba331bcb1
state:
- instance first is ACTIVE
- instance second is ACTIVE
stockAgent: true
writes:
- at: "2027-01-04T10:43:28.406579037Z"
  method: crash
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:35.333150285Z"
  method: "off"
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:35.366912975Z"
  body:
    disabled_reason: HostEvacuation stored-evacuated/evacuated-compute1-c71ac1 [ironstack-mark:99b4d25498488bab0f932952e567981b.1]
    forced_down: true
    status: disabled
  method: PUT
  path: /compute/v2.1/os-services/0414fe5d-85c2-4484-8044-0b8f07016f74
  to: admin
- at: "2027-01-04T10:43:36.03649266Z"
  body:
    evacuate: {}
  method: POST
  path: /compute/v2.1/servers/69827702-f53e-4bcc-a362-6979a123d0ea/action
  to: admin
- at: "2027-01-04T10:43:36.040411881Z"
  body:
    evacuate: {}
  method: POST
  path: /compute/v2.1/servers/717da0ce-a76d-4f33-98b4-d8ccbe5c5b4b/action
  to: admin
- at: "2027-01-04T10:43:37.422218193Z"
  method: "on"
  path: compute1
  to: compute host
- at: "2027-01-04T10:43:38.405235236Z"
  body:
    forced_down: false
  method: PUT
  path: /compute/v2.1/os-services/0414fe5d-85c2-4484-8044-0b8f07016f74
  to: admin
- at: "2027-01-04T10:43:38.418091787Z"
  body:
    status: enabled
  method: PUT
  path: /compute/v2.1/os-services/0414fe5d-85c2-4484-8044-0b8f07016f74
  to: admin
