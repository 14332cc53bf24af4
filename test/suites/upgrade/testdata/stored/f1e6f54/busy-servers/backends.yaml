given:
  address of BMC: 127.0.0.1:38651
  address of admin: 127.0.0.1:32843
  address of ironic: 127.0.0.1:43427
  address of project: 127.0.0.1:35527
  image ubuntu: 953a42cc-be76-4e18-9d46-cb6c31cd0333
  instance first: 4bc9c495-4b83-4bb3-9e6e-66fe0c4010c0
  instance second: 7b7f9b75-97ed-49ff-a3b9-97e3478c3c6b
  network private: 8db579cc-e542-499f-a32d-c9ace30bed84
  network public: de1b0387-2563-4ee3-ace2-3b1246f0af9d
  project admin: 1639fccbc90448f39e56472e9df3e157
  project demo: 83daca99c3374f1cb24e74b9405f427f
  project of the admin: 9feef67906f44bbd829e882bd5ab7f79
  project of the tenant: 384ea7a264ed476c8f07606ba8df8886
  project service: 1440d5f69e0d409a80eeb038a9cea795
  role admin: 0dbc74632cee4a2ca838bcf824777e3a
  role member: d66bfc2987024fa4a769efc14ff53e16
  role reader: 213b062286f845b5a8d6f346c425c7f4
  role service: c5b9447488704400946fabbf4ad6b0a4
  router out: 503ba782-8564-448e-a20c-248c8cf8f039
  security-group default: 6cf5e13d-2231-4305-a02a-56dac098fee9
  service compute1: 810001e3-5d54-431b-9c73-511ca57c29a0
  service compute2: 71755304-fe6e-4f4b-8ad8-8dc00630d4d9
  service compute3: 54153d54-77dc-4970-b7b2-6aa03faa1e83
  service compute4: 80a8ce44-8ac8-4c3a-a64c-f36f8331c6d9
  subnet private 10.1.0.0/16: a484593e-0a1f-4a28-be5e-38889c0f632b
  subnet public: a5834bd3-7f38-4a6d-90d9-7860b18d5b72
state:
- instance first is ACTIVE
- instance rebooting is ACTIVE
- instance second is ACTIVE
- instance unanswered is ACTIVE
- port deleting-0
- port rebooting-0
- port unanswered-0
- port unsent-0
- trunk deleting-0
- trunk unanswered-0
- trunk unsent-0
- volume unanswered-root
- volume unsent-root
stockAgent: true
writes:
- at: "2027-01-04T10:43:24.509815971Z"
  body:
    port:
      description: '[ironstack-mark:4f640a0a31f00b4e6d30259041b3304b.1]'
      name: rebooting-0
      network_id: 8db579cc-e542-499f-a32d-c9ace30bed84
  ids:
    port.id: f05f9763-330a-40c5-9f12-1c0a770ae1ed
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:24.519627242Z"
  body:
    server:
      flavorRef: "1"
      imageRef: 953a42cc-be76-4e18-9d46-cb6c31cd0333
      metadata:
        ironstack-mark: 4f640a0a31f00b4e6d30259041b3304b.1
      name: rebooting
      networks:
      - port: f05f9763-330a-40c5-9f12-1c0a770ae1ed
      tags:
      - ironstack-mark:4f640a0a31f00b4e6d30259041b3304b.1
  ids:
    server.id: 8831d97d-b23d-4358-9e0e-a0255addb084
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:27.189678708Z"
  body:
    volume:
      imageRef: 953a42cc-be76-4e18-9d46-cb6c31cd0333
      metadata:
        ironstack-mark: c5a7391477158e119fc60b3a8a976aa1.1
      name: deleting-root
      size: 1
  ids:
    volume.id: 681f7997-e39b-4809-b23e-aff229a7b0dc
  method: POST
  path: /volume/v3/volumes
  to: project
- at: "2027-01-04T10:43:28.099415847Z"
  body:
    port:
      description: '[ironstack-mark:c5a7391477158e119fc60b3a8a976aa1.1]'
      name: deleting-0
      network_id: 8db579cc-e542-499f-a32d-c9ace30bed84
  ids:
    port.id: 254e99ff-e8f5-4627-be3b-1a3222a6b930
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:28.125062987Z"
  body:
    trunk:
      description: '[ironstack-mark:c5a7391477158e119fc60b3a8a976aa1.1]'
      name: deleting-0
      port_id: 254e99ff-e8f5-4627-be3b-1a3222a6b930
      sub_ports: []
  ids:
    trunk.id: daf0d4c6-2be0-4a64-9831-9d3f8db89ff8
  method: POST
  path: /network/v2.0/trunks
  to: project
- at: "2027-01-04T10:43:28.149757921Z"
  body:
    server:
      block_device_mapping_v2:
      - boot_index: 0
        delete_on_termination: true
        destination_type: volume
        source_type: volume
        uuid: 681f7997-e39b-4809-b23e-aff229a7b0dc
      flavorRef: "1"
      imageRef: ""
      metadata:
        ironstack-mark: c5a7391477158e119fc60b3a8a976aa1.1
      name: deleting
      networks:
      - port: 254e99ff-e8f5-4627-be3b-1a3222a6b930
      tags:
      - ironstack-mark:c5a7391477158e119fc60b3a8a976aa1.1
  ids:
    server.id: ec4ec9f8-f726-4834-b922-e30ce58d1e31
  method: POST
  path: /compute/v2.1/servers
  to: project
- at: "2027-01-04T10:43:31.232373191Z"
  body:
    reboot:
      type: HARD
  method: POST
  path: /compute/v2.1/servers/8831d97d-b23d-4358-9e0e-a0255addb084/action
  to: project
- at: "2027-01-04T10:43:31.437815869Z"
  method: DELETE
  path: /compute/v2.1/servers/ec4ec9f8-f726-4834-b922-e30ce58d1e31
  to: project
- at: "2027-01-04T10:43:31.710446865Z"
  body:
    volume:
      imageRef: 953a42cc-be76-4e18-9d46-cb6c31cd0333
      metadata:
        ironstack-mark: b3d8262fb3f5554a418211d0561ad1a6.1
      name: unsent-root
      size: 1
  ids:
    volume.id: 30b47a64-176d-4b20-85a7-e3a3a6b0faf2
  method: POST
  path: /volume/v3/volumes
  to: project
- at: "2027-01-04T10:43:31.861441038Z"
  body:
    volume:
      imageRef: 953a42cc-be76-4e18-9d46-cb6c31cd0333
      metadata:
        ironstack-mark: 6a758e041e977fb5ffe90e70b55a3f26.1
      name: unanswered-root
      size: 1
  ids:
    volume.id: 86f0f8c3-5444-4124-b570-70b4f6dec045
  method: POST
  path: /volume/v3/volumes
  to: project
- at: "2027-01-04T10:43:32.757564525Z"
  body:
    port:
      description: '[ironstack-mark:6a758e041e977fb5ffe90e70b55a3f26.1]'
      name: unanswered-0
      network_id: 8db579cc-e542-499f-a32d-c9ace30bed84
  ids:
    port.id: 0258ef1e-ed93-45fc-86f8-b58eb14c4032
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:32.7689405Z"
  body:
    port:
      description: '[ironstack-mark:b3d8262fb3f5554a418211d0561ad1a6.1]'
      name: unsent-0
      network_id: 8db579cc-e542-499f-a32d-c9ace30bed84
  ids:
    port.id: 5248d88d-9e7c-4b04-9b30-1ac405b1e0b2
  method: POST
  path: /network/v2.0/ports
  to: project
- at: "2027-01-04T10:43:32.793772842Z"
  body:
    trunk:
      description: '[ironstack-mark:6a758e041e977fb5ffe90e70b55a3f26.1]'
      name: unanswered-0
      port_id: 0258ef1e-ed93-45fc-86f8-b58eb14c4032
      sub_ports: []
  ids:
    trunk.id: b3e36658-1468-41da-aeb7-4197c07f47c5
  method: POST
  path: /network/v2.0/trunks
  to: project
- at: "2027-01-04T10:43:32.816545151Z"
  body:
    trunk:
      description: '[ironstack-mark:b3d8262fb3f5554a418211d0561ad1a6.1]'
      name: unsent-0
      port_id: 5248d88d-9e7c-4b04-9b30-1ac405b1e0b2
      sub_ports: []
  ids:
    trunk.id: 2f81d7ed-26d9-406b-8246-5f7ffefda859
  method: POST
  path: /network/v2.0/trunks
  to: project
- at: "2027-01-04T10:43:32.827479097Z"
  body:
    server:
      block_device_mapping_v2:
      - boot_index: 0
        delete_on_termination: true
        destination_type: volume
        source_type: volume
        uuid: 86f0f8c3-5444-4124-b570-70b4f6dec045
      flavorRef: "1"
      imageRef: ""
      metadata:
        ironstack-mark: 6a758e041e977fb5ffe90e70b55a3f26.1
      name: unanswered
      networks:
      - port: 0258ef1e-ed93-45fc-86f8-b58eb14c4032
      tags:
      - ironstack-mark:6a758e041e977fb5ffe90e70b55a3f26.1
  ids:
    server.id: 794f8f9b-3f42-4054-bb6b-67c271c068ed
  method: POST
  path: /compute/v2.1/servers
  to: project
