apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  name: ironic
  namespace: openstack
spec:
  customServiceConfig: |
    [DEFAULT]
    debug = true
  apiReplicas: 2
  externalEndpoints:
  - endpoint: internal
    ipAddressPool: internalapi
    loadBalancerIPs: [198.51.100.80]
  conductors:
  - replicas: 2
  - conductorGroup: far
  database:
    host: galera.openstack.svc
    name: ironstack
    credentialsName: ironic-database
  keystone:
    identityRef:
      name: ironic-admin
      cloudName: default
    serviceUser: baremetal
  networking:
    provisionNetwork: baremetal
    networkAttachments:
    - bmc
    dhcp:
      extraRanges:
      - networkCIDR: 192.0.2.0/24
        rangeBegin: 192.0.2.100
        rangeEnd: 192.0.2.199
        gatewayAddress: 192.0.2.1
    ipAddress: 192.0.2.2/24
    keepalived: {}
---
apiVersion: v1
kind: Secret
metadata:
  name: ironic-admin
  namespace: openstack
data:
  clouds.yaml: Y2xvdWRzOiB7fQ==
  secure.yaml: Y2xvdWRzOiB7fQ==
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: KeepalivedGroup
metadata:
  name: edge
spec:
  interfaceFromIP: 203.0.113.1
  nodeSelector: {role: edge}
  unicastEnabled: true
  blacklistRouterIDs: [1, 2]
  allowedCIDRs:
  - 203.0.113.20/32
  - 2001:db8::20/128
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    ironstack.cluster.x-k8s.io/keepalived-group: edge
    ironstack.cluster.x-k8s.io/spread-vips: "true"
spec:
  externalIPs: [203.0.113.20, "2001:db8::20"]
  ports: [{port: 443}]
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHA
metadata:
  name: ha
  namespace: openstack
spec:
  identityRef:
    name: ha-admin
    cloudName: prod
  fencingSecret: fencing
  caBundleSecretName: combined-ca-bundle
  dedicated:
    networkAttachments: [internalapi]
    kdump:
      timeout: 60s
      port: 7411
  staleAfter: 40s
  pollInterval: 20s
  evacuation:
    delay: 5s
    workers: 4
    restartPriority: true
    rebuild: true
  thresholdPercent: 30
  evacuable:
    flavors: true
    tag: ha
  disableCertificateVerification: true
  skipInstanceNames:
  - scratch
  - test
  bareMetalHosts:
  - computeHost: compute-0
    name: r1
---
apiVersion: v1
kind: Secret
metadata:
  name: ha-admin
  namespace: openstack
data:
  clouds.yaml: Y2xvdWRzOiB7fQ==
  secure.yaml: Y2xvdWRzOiB7fQ==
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
