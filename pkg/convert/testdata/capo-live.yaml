apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
  kind: OpenStackServer
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"kind":"OpenStackServer"}
    creationTimestamp: "2026-03-01T10:00:00Z"
    finalizers: [openstackserver.infrastructure.cluster.x-k8s.io]
    generation: 1
    labels: {app: web}
    name: web
    namespace: shop
    resourceVersion: "812"
    uid: 6f1c1a52-0000-4000-8000-000000000001
  spec:
    flavor: m1.large
    identityRef: {cloudName: prod, name: cloud, type: Secret}
    image: {imageRef: {name: retired}}
    ports: [{network: {filter: {name: private}}}]
    sshKeyName: ""
  status: {instanceID: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d47, instanceState: ACTIVE, ready: true}
- apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
  kind: OpenStackServer
  metadata:
    name: shop-1
    namespace: shop
    ownerReferences: [{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachine, name: shop-1, uid: 6f1c1a52-0000-4000-8000-000000000003}]
    uid: 6f1c1a52-0000-4000-8000-000000000002
  spec: {flavor: m1.large}
  status: {instanceID: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d48, instanceState: ACTIVE}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: OpenStackMachine
  metadata: {name: shop-1, namespace: shop, uid: 6f1c1a52-0000-4000-8000-000000000003}
  spec: {flavor: m1.large, providerID: "openstack:///0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d48"}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: {name: shop-1, namespace: shop, uid: 6f1c1a52-0000-4000-8000-000000000004}
  spec:
    bootstrap: {dataSecretName: shop-1}
    clusterName: shop
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackMachine, name: shop-1}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata: {name: shop, namespace: shop, resourceVersion: "90", uid: 6f1c1a52-0000-4000-8000-000000000005}
  spec:
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackCluster, name: shop}
  status: {phase: Provisioned}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: OpenStackCluster
  metadata: {name: shop, namespace: shop, uid: 6f1c1a52-0000-4000-8000-000000000006}
  spec:
    apiServerLoadBalancer: {enabled: true}
    controlPlaneEndpoint: {host: 203.0.113.10, port: 6443}
    identityRef: {cloudName: prod, name: cloud}
    managedSecurityGroups: {allowAllInClusterTraffic: true}
    managedSubnets: [{cidr: 10.6.0.0/24}]
  status:
    controlPlaneSecurityGroup: {id: 11111111-0000-4000-8000-000000000000}
    network:
      id: 22222222-0000-4000-8000-000000000000
      subnets: [{cidr: 10.6.0.0/24, id: 33333333-0000-4000-8000-000000000000}]
    workerSecurityGroup: {id: 44444444-0000-4000-8000-000000000000}
