given:
  address of BMC: 127.0.0.1:42279
  address of admin: 127.0.0.1:33935
  address of ironic: 127.0.0.1:45529
  address of project: 127.0.0.1:46865
  image ubuntu: ed67315d-c3f7-45f0-9eda-ef1f0e1e3b38
  instance first: 42ddb86c-f100-4e64-a40c-e0fb4df77562
  instance second: 6719c71a-7092-46e5-af66-b208c5ca1c0c
  network private: da846c59-41c4-48a2-b2d1-d94bb88ec166
  network public: cc7a47ff-55fa-4704-99f3-2032a7b91f1b
  project admin: d2ed6947dbfc4ec2bf2af85db6fa03e7
  project demo: 60ca07e6caba4dce9fa87510aa1ecb53
  project of the admin: a80f4b7b4a2148a4abdbedc24c79f708
  project of the tenant: d439119521f34cb7afd525d8345d3212
  project service: 69ea40c1aca44f809f7d57b0f95da0ae
  role admin: 09d37e8e94664c2cbd179b412e5fbb0e
  role member: 66b6275d54254d36aca6e10aad9d44cb
  role reader: 0df141c964af4cc28d9e806fc43f08b1
  role service: 827bf7ec98f14521bd38f49b64f7f75a
  router out: 5f8ac681-bad3-45de-b64d-bf6ff039eced
  security-group default: a64579eb-789a-47d1-93f3-849fa95e09b5
  service compute1: ef480def-82ac-4032-b218-7bba5356bd59
  service compute2: 8c61dec5-ea07-42fd-9c0b-3a4630b4c1cb
  service compute3: 1d6f1490-b2d0-47d4-bd61-d6891be68c0c
  service compute4: 10e12119-b83b-4b90-8815-66a1d225956e
  subnet private 10.1.0.0/16: 602acf2f-3673-40ac-af64-34aa3904fc95
  subnet public: 598b0313-e0d0-4dcd-a76a-06ae525d333a
state:
- floating IP 203.0.113.3
- instance first is ACTIVE
- instance second is ACTIVE
stockAgent: true
writes:
- at: "2027-01-04T10:43:28.993082657Z"
  body:
    floatingip:
      description: From a pool [ironstack-mark:f003d2b79f36a09b3ee96081f05052d1.1]
      floating_network_id: cc7a47ff-55fa-4704-99f3-2032a7b91f1b
  ids:
    floatingip.id: 6f624d39-b9fa-464a-8307-e5c366d6df89
  method: POST
  path: /network/v2.0/floatingips
  to: project
