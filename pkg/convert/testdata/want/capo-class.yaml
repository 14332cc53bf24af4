apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: shop}
spec:
  infrastructure:
    templateRef:
      apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
      kind: IronstackClusterTemplate
      name: shop
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: shop
    machineInfrastructure:
      templateRef:
        apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
        kind: IronstackMachineTemplate
        name: shop
  variables:
  - name: private
    required: false
    schema:
      openAPIV3Schema: {type: boolean}
  - name: groups
    required: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          allNodesSecurityGroupRules:
            type: array
            items: {type: object}
  - name: identity
    required: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          name: {type: string}
          cloudName: {type: string}
  patches:
  - name: cluster
    definitions:
    - selector:
        apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
        kind: IronstackClusterTemplate
        matchResources: {infrastructureCluster: true}
      jsonPatches:
      - op: add
        path: /spec/template/spec/openStack/identityRef
        valueFrom: {variable: identity}
      - op: add
        path: /spec/template/spec/apiServer/enableFloatingIP
        valueFrom: {template: '{{ not .private }}'}
      - op: add
        path: /spec/template/spec/apiServer/managedLoadBalancer/additionalPorts/-
        value: 9345
      - op: add
        path: /spec/template/spec/openStack/managedNetwork/mtu
        value: 1400
  - name: machines
    definitions:
    - selector:
        apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
        kind: IronstackMachineTemplate
        matchResources: {controlPlane: true}
      jsonPatches:
      - op: add
        path: /spec/template/spec/openStack/image/filter/name
        valueFrom: {template: "kube-{{ .builtin.controlPlane.version }}"}
      - op: add
        path: /spec/template/spec/openStack/ports
        value:
        - enablePortSecurity: false
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackClusterTemplate
metadata:
  name: shop
spec:
  template:
    spec:
      openStack:
        identityRef:
          name: patched
          cloudName: patched
        managedSubnets:
        - cidr: 10.6.0.0/24
      apiServer:
        managedLoadBalancer:
          enabled: true
          additionalPorts: [443]
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: shop
spec:
  template:
    metadata:
      labels: {tier: control}
    spec:
      openStack:
        flavor: m1.large
        image:
          filter:
            name: patched
