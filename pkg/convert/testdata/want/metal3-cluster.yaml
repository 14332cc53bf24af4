apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  controlPlaneEndpoint:
    host: ${API_HOST}
    port: ${API_PORT:=6443}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: ${CLUSTER_NAME}
spec:
  machineTemplate:
    infrastructureRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: IronstackMachineTemplate
      name: ${CLUSTER_NAME}
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration:
        name: '{{ ds.meta_data.name }}'
        kubeletExtraArgs:
          provider-id: '{{ ds.meta_data.provider_id }}'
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
          - name: node-labels
            value: "tier=data,metal3.io/uuid={{ ds.meta_data.uuid }}"
          - name: provider-id
            value: '{{ ds.meta_data.provider_id }}'
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ${CLUSTER_NAME}
spec:
  template:
    spec:
      bareMetal:
        automatedCleaningMode: None
        image:
          url: https://images.example/kube.raw
          checksum: https://images.example/kube.raw.sha256sum
          checksumType: sha256
          format: raw
        hostSelector:
          matchLabels: {role: control}
          matchExpressions:
          - key: rack
            operator: In
            values: [r1, r2]
          - key: broken
            operator: DoesNotExist
            values: []
        reuseHost: true
        metaData:
          site: north
        networkData:
          links:
          - name: eno1
            fromHostInterface: eno1
          - name: eno2
            mtu: 9000
            fromHostInterface: eno2
          - name: bond0
            bond:
              links: [eno1, eno2]
              mode: 802.3ad
          - name: data
            vlan:
              id: 100
              link: bond0
          networks:
          - link: bond0
            automatic: DHCPv4
          - link: data
            fromPool:
              apiGroup: ipam.metal3.io
              kind: IPPool
              name: data
            routes:
            - to: 198.51.100.0/24
              via: 192.0.2.254
          dns: [203.0.113.53]
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediationTemplate
metadata:
  name: reboot
spec:
  template:
    spec:
      maxReboots: 2
      bootTimeout: 300s
