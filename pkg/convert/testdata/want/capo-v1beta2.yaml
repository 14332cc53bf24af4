apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: floating
spec:
  openStack:
    identityRef:
      name: cloud
      cloudName: prod
    managedSubnets:
    - cidr: 10.6.0.0/24
    managedNetwork:
      mtu: 1400
    managedSecurityGroups: {}
  apiServer: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  name: own-endpoint
spec:
  openStack:
    identityRef:
      name: cloud
      cloudName: prod
    network:
      filter:
        name: private
    enableExternalNetwork: false
  controlPlaneEndpoint:
    host: api.shop.example
    port: 443
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  name: by-name
spec:
  openStack:
    flavor: m1.large
    image:
      id: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d47
    additionalBlockDevices:
    - name: etcd
      sizeGiB: 10
      storage:
        type: Volume
    schedulerHintAdditionalProperties:
    - name: near
      value:
        type: Bool
        bool: false
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: by-id
spec:
  template:
    spec:
      openStack:
        flavorID: "42"
        image:
          filter:
            name: debian
        ports:
        - enablePortSecurity: false
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: by-name}
spec:
  clusterName: floating
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: ironstack.cluster.x-k8s.io, kind: IronstackMachine, name: by-name}
