apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: shop}
spec:
  infrastructure:
    templateRef: {apiVersion: &capo infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackClusterTemplate, name: shop}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: shop}
    machineInfrastructure:
      templateRef: {apiVersion: *capo, kind: OpenStackMachineTemplate, name: shop}
  variables:
  - name: private
    required: false
    schema: {openAPIV3Schema: {type: boolean}}
  - name: groups
    required: false
    schema: {openAPIV3Schema: {type: object, properties: {allNodesSecurityGroupRules: {type: array, items: {type: object}}}}}
  - name: identity
    required: false
    schema: {openAPIV3Schema: {type: object, properties: {name: {type: string}, cloudName: {type: string}}}}
  patches:
  - name: cluster
    definitions:
    - selector: {apiVersion: *capo, kind: OpenStackClusterTemplate, matchResources: {infrastructureCluster: true}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/identityRef, valueFrom: {variable: identity}}
      - {op: add, path: /spec/template/spec/disableAPIServerFloatingIP, valueFrom: {variable: private}}
      - {op: add, path: /spec/template/spec/apiServerLoadBalancer/additionalPorts/-, value: 9345}
      - {op: add, path: /spec/template/spec/networkMTU, value: 1400}
      - {op: add, path: /spec/template/spec/managedSecurityGroups, valueFrom: {variable: groups}}
  - name: machines
    definitions:
    - selector: {apiVersion: *capo, kind: OpenStackMachineTemplate, matchResources: {controlPlane: true}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/image/filter/name, valueFrom: {template: "kube-{{ .builtin.controlPlane.version }}"}}
      - {op: add, path: /spec/template/spec/ports, value: [{disablePortSecurity: true}]}
  - name: orc
    definitions:
    - selector: {apiVersion: *capo, kind: OpenStackMachineTemplate, matchResources: {controlPlane: true}}
      jsonPatches:
      - {op: add, path: /spec/template/spec/image/imageRef, value: {name: kube}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackClusterTemplate
metadata: {name: shop}
spec:
  template:
    spec:
      identityRef: {name: patched, cloudName: patched}
      apiServerLoadBalancer: {enabled: true, additionalPorts: [443]}
      managedSubnets: [{cidr: 10.6.0.0/24}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata: {name: shop}
spec:
  template:
    metadata: {labels: {tier: control}}
    spec: {flavor: m1.large, image: {filter: {name: patched}}}
