apiVersion: ironic.openstack.org/v1beta1
kind: Ironic
metadata: {name: ironic, namespace: openstack}
spec:
  serviceUser: baremetal
  secret: osp-secret
  databaseInstance: galera
  customServiceConfig: |
    [DEFAULT]
    debug = true
  ironicAPI:
    replicas: 2
    containerImage: images.example/ironic-api:1
    externalEndpoints: [{endpoint: internal, ipAddressPool: internalapi, loadBalancerIPs: [198.51.100.80]}]
  ironicConductors:
  - replicas: 2
    provisionNetwork: baremetal
    networkAttachments: [baremetal, bmc]
    dhcpRanges: [{name: rack, cidr: 192.0.2.0/24, start: 192.0.2.100, end: 192.0.2.199, gateway: 192.0.2.1}]
  - {conductorGroup: far, provisionNetwork: elsewhere}
---
apiVersion: redhatcop.redhat.io/v1alpha1
kind: KeepalivedGroup
metadata: {name: edge, namespace: keepalived, uid: 6f1c1a52-0000-4000-8000-000000000020}
spec:
  interface: eno1
  interfaceFromIP: 203.0.113.1
  nodeSelector: {role: edge}
  unicastEnabled: true
  blacklistRouterIDs: [1, 2]
  passwordAuth: {secretRef: {name: vrrp}}
  verbatimConfig: {vrrp_iptables: own}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    keepalived-operator.redhat-cop.io/keepalivedgroup: keepalived/edge
    keepalived-operator.redhat-cop.io/spreadvips: "true"
spec:
  externalIPs: [203.0.113.20, "2001:db8::20"]
  ports: [{port: 443}]
---
apiVersion: instanceha.openstack.org/v1beta1
kind: InstanceHa
metadata: {name: ha, namespace: openstack, uid: 6f1c1a52-0000-4000-8000-000000000021}
spec:
  caBundleSecretName: combined-ca-bundle
  fencingSecret: fencing
  networkAttachments: [internalapi]
  openStackCloud: prod
  instanceHaConfigMap: ha-config
  instanceHaKdumpPort: 7411
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ha-config, namespace: openstack}
data:
  config.yaml: |
    config:
      POLL: "45"
      DELTA: 40
      THRESHOLD: "30"
      WORKERS: 4
      DELAY: 5
      DISABLED: "false"
      SSL_VERIFY: "False"
      TAGGED_FLAVORS: "true"
      TAGGED_IMAGES: false
      EVACUABLE_TAG: ha
      CHECK_KDUMP: true
      KDUMP_TIMEOUT: 60
      SKIP_SERVERS_WITH_NAME: "scratch, test"
      SMART_EVACUATION: true
      FORCE_ENABLE: true
      ORCHESTRATED_RESTART: yes
---
apiVersion: v1
kind: Secret
metadata: {name: fencing, namespace: openstack}
stringData:
  fencing.yaml: |
    FencingConfig:
      compute-0: {agent: bmh, host: r1}
      compute-1: {agent: redfish, ipaddr: 198.51.100.11, ipport: 8000, login: root, passwd: secret}
      compute-2: {agent: redfish, ipaddr: 198.51.100.12, ipport: 80, login: root, passwd: secret}
      compute-3: {agent: redfish, ipaddr: 198.51.100.13, ipport: 8443, tls: "true", login: root, passwd: secret}
      compute-4: {agent: redfish, ipaddr: 198.51.100.14, login: root, passwd: secret}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: openstack-config, namespace: openstack}
data: {clouds.yaml: "clouds: {}"}
---
apiVersion: v1
kind: Secret
metadata: {name: openstack-config-secret, namespace: openstack}
data: {secure.yaml: Y2xvdWRzOiB7fQ==}
