apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: Metal3Cluster
metadata: {name: ${CLUSTER_NAME}}
spec:
  controlPlaneEndpoint:
    host: ${API_HOST}
    port: ${API_PORT:=6443}
  cloudProviderEnabled: false
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: ${CLUSTER_NAME}
spec:
  machineTemplate:
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: Metal3MachineTemplate
      name: ${CLUSTER_NAME}
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration:
        name: '{{ ds.meta_data.name }}'
        kubeletExtraArgs:
          node-labels: 'metal3.io/uuid={{ ds.meta_data.uuid }}'
${EXTRA_CONFIG}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: workers}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - {name: node-labels, value: "tier=data,metal3.io/uuid={{ ds.meta_data.uuid }}"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: Metal3MachineTemplate
metadata: {name: ${CLUSTER_NAME}}
spec:
  nodeReuse: true
  template:
    spec:
      automatedCleaningMode: disabled
      image:
        url: https://images.example/kube.raw
        checksum: https://images.example/kube.raw.sha256sum
        checksumType: sha256
        diskFormat: raw
      hostSelector:
        matchLabels: {role: control}
        matchExpressions:
        - {key: rack, operator: in, values: [r1, r2]}
        - {key: broken, operator: "!", values: []}
      dataTemplate: {name: nodes}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: Metal3DataTemplate
metadata: {name: nodes}
spec:
  clusterName: ${CLUSTER_NAME}
  metaData:
    strings: [{key: site, value: north}]
    objectNames: [{key: name, object: machine}, {key: host, object: baremetalhost}]
  networkData:
    links:
      ethernets:
      - {type: phy, id: eno1, macAddress: {fromHostInterface: eno1}}
      - {type: phy, id: eno2, mtu: 9000, macAddress: {fromHostInterface: eno2}}
      bonds: [{id: bond0, bondMode: 802.3ad, bondLinks: [eno1, eno2], macAddress: {fromHostInterface: eno1}}]
      vlans: [{id: data, vlanID: 100, vlanLink: bond0}]
    networks:
      ipv4DHCP: [{id: boot, link: bond0}]
      ipv4:
      - id: data
        link: data
        ipAddressFromIPPool: data
        routes:
        - {network: 0.0.0.0, prefix: 0, gateway: {fromIPPool: data}}
        - {network: 198.51.100.0, prefix: 24, gateway: {string: 192.0.2.254}}
    services: {dns: [203.0.113.53]}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: Metal3RemediationTemplate
metadata: {name: reboot}
spec:
  template:
    spec:
      strategy: {type: Reboot, retryLimit: 2, timeout: 300s}
