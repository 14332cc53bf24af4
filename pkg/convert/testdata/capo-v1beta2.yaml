apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackCluster
metadata: {name: floating}
spec:
  identityRef: {name: cloud, cloudName: prod}
  managedSubnets: [{cidr: 10.6.0.0/24}]
  managedNetwork: {mtu: 1400}
  managedSecurityGroups: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackCluster
metadata: {name: own-endpoint}
spec:
  identityRef: {name: cloud, cloudName: prod}
  network: {filter: {name: private}}
  enableExternalNetwork: false
  controlPlaneEndpoint: {host: api.shop.example, port: 443}
  apiServer: {enableFloatingIP: false, managedLoadBalancer: {enabled: false}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachine
metadata: {name: by-name}
spec:
  flavor: {filter: {name: m1.large}}
  image: {id: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d47}
  additionalBlockDevices: [{name: etcd, sizeGiB: 10, storage: {type: Volume}}]
  schedulerHintAdditionalProperties: [{name: near, value: {type: Bool, bool: false}}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachineTemplate
metadata: {name: by-id}
spec:
  template:
    spec:
      flavor: {id: "42"}
      image: {filter: {name: debian}}
      ports: [{enablePortSecurity: false, qosPolicy: {filter: {name: gold}}}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: by-name}
spec:
  clusterName: floating
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackMachine, name: by-name}
