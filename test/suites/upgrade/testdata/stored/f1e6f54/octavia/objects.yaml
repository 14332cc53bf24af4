apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: octavia
  namespace: stored-octavia
  uid: 85daaa15-3e1c-4b25-8387-2efcf669dd78
spec:
  controlPlaneEndpoint:
    host: 203.0.113.4
    port: 6443
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: octavia
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: '* ControlPlaneAvailable: Please check controller logs for errors'
    observedGeneration: 2
    reason: AvailableUnknown
    status: Unknown
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-04T10:43:42Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: Please check controller logs for errors
    observedGeneration: 2
    reason: InternalError
    status: Unknown
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoWorkers
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-04T10:43:51Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:51Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    versions:
    - replicas: 1
      version: v1.34.3
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:43Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:50Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-04T10:43:43Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
  failureDomains:
  - controlPlane: true
    name: az1
  initialization:
    infrastructureProvisioned: true
  observedGeneration: 2
  phase: Provisioned
  workers:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    versions:
    - replicas: 1
      version: v1.34.3
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 56716aba-ca4e-45b6-9f92-13dfbe29c8f4
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/c1e78059-4061-435e-bdca-0a8922966abb
    ironstack.cluster.x-k8s.io/mark: 378f8bbaca1b4b48295226a52dc4caee
    ironstack.cluster.x-k8s.io/project-id: a917b141fb924b2f876f594553001b8a
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/resources: |-
      floating-ip/api-server 1 97e27f6b-bf1c-41c9-8e7f-b9f642d606b4 203.0.113.4
      floating-ip/bastion 1 1018f003-dd49-4fc2-aee6-632fe6eb77a8 203.0.113.5
      load-balancer 1 c9e27a14-8bd2-48dd-961c-8819a64cc044 10.6.0.2
      network 1 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      router 1 4c4cb14b-1b71-4640-b881-7491e941d1f9
      security-group/bastion 1 5cc5e630-960d-4f0b-a55a-dac8f11cace9
      security-group/controlplane 1 aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      security-group/worker 1 d4ec1c5d-788f-42a3-96a9-53883eb17965
      server-group/machines/soft-anti-affinity 1 69fd4c22-f0e6-4828-9a4e-00d0fd2fac89
      subnet/ipv4 1 d348a05a-e912-4fc6-947b-bfb8bca7d214
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: octavia
    uid: 85daaa15-3e1c-4b25-8387-2efcf669dd78
  uid: c1e78059-4061-435e-bdca-0a8922966abb
spec:
  apiServer:
    managedLoadBalancer:
      enabled: true
  controlPlaneEndpoint:
    host: 203.0.113.4
    port: 6443
  openStack:
    bastion:
      spec:
        flavor: small
        image:
          filter:
            name: ubuntu
    identityRef:
      cloudName: test
      name: octavia-cloud
      type: Secret
    managedSecurityGroups: {}
    managedSubnets:
    - cidr: 10.6.0.0/24
status:
  apiServer:
    fixedIP: 10.6.0.2
    floatingIP: 203.0.113.4
    loadBalancer:
      id: c9e27a14-8bd2-48dd-961c-8819a64cc044
      name: stored-octavia-octavia-api
    members:
    - octavia-first
  bastion:
    fixedIP: 10.6.0.3
    floatingIP: 203.0.113.5
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:42Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BastionReady
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ServerGroupsReady
  failureDomains:
  - controlPlane: true
    name: az1
  initialization:
    provisioned: true
  openStack:
    network:
      id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      name: stored-octavia-octavia
    observedGeneration: 2
    portSecurity: true
    router:
      externalIPs:
      - 203.0.113.3
      id: 4c4cb14b-1b71-4640-b881-7491e941d1f9
      name: stored-octavia-octavia
    securityGroups:
    - id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      name: stored-octavia-octavia-controlplane
      role: controlplane
    - id: d4ec1c5d-788f-42a3-96a9-53883eb17965
      name: stored-octavia-octavia-worker
      role: worker
    - id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
      name: stored-octavia-octavia-bastion
      role: bastion
    subnets:
    - cidr: 10.6.0.0/24
      id: d348a05a-e912-4fc6-947b-bfb8bca7d214
      name: stored-octavia-octavia
  record:
    id: 56716aba-ca4e-45b6-9f92-13dfbe29c8f4
    mark: 378f8bbaca1b4b48295226a52dc4caee
    projectID: a917b141fb924b2f876f594553001b8a
    region: RegionOne
    resources:
    - address: 203.0.113.4
      id: 97e27f6b-bf1c-41c9-8e7f-b9f642d606b4
      requests: 1
      role: floating-ip/api-server
    - address: 203.0.113.5
      id: 1018f003-dd49-4fc2-aee6-632fe6eb77a8
      requests: 1
      role: floating-ip/bastion
    - address: 10.6.0.2
      id: c9e27a14-8bd2-48dd-961c-8819a64cc044
      requests: 1
      role: load-balancer
    - id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
      requests: 1
      role: network
    - id: 4c4cb14b-1b71-4640-b881-7491e941d1f9
      requests: 1
      role: router
    - id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
      requests: 1
      role: security-group/bastion
    - id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
      requests: 1
      role: security-group/controlplane
    - id: d4ec1c5d-788f-42a3-96a9-53883eb17965
      requests: 1
      role: security-group/worker
    - id: 69fd4c22-f0e6-4828-9a4e-00d0fd2fac89
      requests: 1
      role: server-group/machines/soft-anti-affinity
    - id: d348a05a-e912-4fc6-947b-bfb8bca7d214
      requests: 1
      role: subnet/ipv4
  serverGroups:
  - for: machines
    id: 69fd4c22-f0e6-4828-9a4e-00d0fd2fac89
    name: server-group/machines/soft-anti-affinity [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
    policy: soft-anti-affinity
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackClusterTemplate
metadata:
  creationTimestamp: "2027-01-04T10:43:45Z"
  generation: 1
  name: class
  namespace: stored-octavia
  uid: 10824a11-d768-4b56-b56a-c725fbd828ec
spec:
  template:
    spec:
      controlPlaneEndpoint:
        host: api.invalid
        port: 6443
      openStack:
        identityRef:
          cloudName: test
          name: octavia-cloud
          type: Secret
        network:
          filter:
            name: private
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/2cd16741-7ddc-42f8-af62-e6e29103ea50
  creationTimestamp: "2027-01-04T10:43:44Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-first
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: octavia-first
    uid: 31a55fd3-7eb1-4cad-85c3-4e5563454e20
  uid: 2cd16741-7ddc-42f8-af62-e6e29103ea50
spec:
  openStack:
    flavor: small
    image:
      filter:
        name: ubuntu
  providerID: openstack:///f78b01a9-6ab9-40bb-aacf-512188eddb4d
status:
  addresses:
  - address: 10.6.0.4
    type: InternalIP
  - address: octavia-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  initialization:
    provisioned: true
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/f5e3dba6-ea9b-4507-ae14-d5c89bba0f7c
  creationTimestamp: "2027-01-04T10:43:44Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-worker
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: octavia-worker
    uid: 316bb86a-94ab-436d-b2c1-5be49dd43aef
  uid: f5e3dba6-ea9b-4507-ae14-d5c89bba0f7c
spec:
  openStack:
    flavor: small
    image:
      filter:
        name: ubuntu
    managedServerGroup:
      policy: soft-anti-affinity
  providerID: openstack:///329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
status:
  addresses:
  - address: 10.6.0.5
    type: InternalIP
  - address: octavia-worker
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  initialization:
    provisioned: true
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  creationTimestamp: "2027-01-04T10:43:44Z"
  generation: 1
  name: small
  namespace: stored-octavia
  uid: 33c20b87-9973-40ae-b224-711d12712484
spec:
  template:
    spec:
      openStack:
        flavor: small
        image:
          filter:
            name: ubuntu
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: the template has no openStack.identityRef, and no cluster with one uses
      it yet
    observedGeneration: 1
    reason: WaitingForCluster
    status: Unknown
    type: CapacityKnown
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:44Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: octavia
    cluster.x-k8s.io/control-plane: ""
  name: octavia-first
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: octavia
    uid: 85daaa15-3e1c-4b25-8387-2efcf669dd78
  uid: 31a55fd3-7eb1-4cad-85c3-4e5563454e20
spec:
  bootstrap:
    dataSecretName: octavia-bootstrap
  clusterName: octavia
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: octavia-first
  providerID: openstack:///f78b01a9-6ab9-40bb-aacf-512188eddb4d
  version: v1.34.3
status:
  addresses:
  - address: 10.6.0.4
    type: InternalIP
  - address: octavia-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 2
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        status: "True"
        type: NodeHealthy
  failureDomain: az1
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:49Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: octavia-first
  observedGeneration: 2
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:44Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-worker
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: octavia
    uid: 85daaa15-3e1c-4b25-8387-2efcf669dd78
  uid: 316bb86a-94ab-436d-b2c1-5be49dd43aef
spec:
  bootstrap:
    dataSecretName: octavia-bootstrap
  clusterName: octavia
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: octavia-worker
  providerID: openstack:///329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
  version: v1.34.3
status:
  addresses:
  - address: 10.6.0.5
    type: InternalIP
  - address: octavia-worker
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:50Z"
    message: ""
    observedGeneration: 2
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:49Z"
        status: "True"
        type: NodeHealthy
  failureDomain: az1
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:48Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: octavia-worker
  observedGeneration: 2
  phase: Running
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/bastion-spec: 419bc79b9822a6bfbd90cebbc2812480
    ironstack.cluster.x-k8s.io/created-by: IronstackCluster/octavia
    ironstack.cluster.x-k8s.io/id: f3948793-6943-40a8-b5d4-6fd268b7b55c
    ironstack.cluster.x-k8s.io/instance-id: fe089065-219f-478d-a22a-1898efa0063f
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/d1fe8c46-d1f2-4745-8b1b-a18a5a6802e0
    ironstack.cluster.x-k8s.io/mark: 0fadbae1652bfa8a7d600fada05ce3aa
    ironstack.cluster.x-k8s.io/port-ids: 53f5d6dc-e698-4be4-bc8f-0093eb3c1bb6
    ironstack.cluster.x-k8s.io/project-id: a917b141fb924b2f876f594553001b8a
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:43Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-bastion
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackCluster
    name: octavia
    uid: c1e78059-4061-435e-bdca-0a8922966abb
  uid: d1fe8c46-d1f2-4745-8b1b-a18a5a6802e0
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: octavia-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - fixedIPs:
    - subnet:
        id: d348a05a-e912-4fc6-947b-bfb8bca7d214
    network:
      id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
  securityGroups:
  - id: 5cc5e630-960d-4f0b-a55a-dac8f11cace9
status:
  addresses:
  - address: 10.6.0.3
    type: InternalIP
  - address: 203.0.113.5
    type: ExternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 60db667d00dd5309680e6841a889b4433172ec78e5188a33a4c71229
  instanceID: fe089065-219f-478d-a22a-1898efa0063f
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///fe089065-219f-478d-a22a-1898efa0063f
  record:
    attempt: 1
    id: f3948793-6943-40a8-b5d4-6fd268b7b55c
    instanceID: fe089065-219f-478d-a22a-1898efa0063f
    mark: 0fadbae1652bfa8a7d600fada05ce3aa
    portIDs:
    - 53f5d6dc-e698-4be4-bc8f-0093eb3c1bb6
    projectID: a917b141fb924b2f876f594553001b8a
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/octavia-first
    ironstack.cluster.x-k8s.io/id: e7490e71-10fe-4826-ae05-bd5bbee137bf
    ironstack.cluster.x-k8s.io/instance-id: f78b01a9-6ab9-40bb-aacf-512188eddb4d
    ironstack.cluster.x-k8s.io/machine: octavia-first
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/10307985-d968-4df1-8eca-fe5b469a1048
    ironstack.cluster.x-k8s.io/mark: e3d5088269dd02eb336d956d232a6e45
    ironstack.cluster.x-k8s.io/port-ids: 5ccf712b-53de-4b5c-ac66-10e52a14d4fa
    ironstack.cluster.x-k8s.io/project-id: a917b141fb924b2f876f594553001b8a
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:46Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-first
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: octavia-first
    uid: 2cd16741-7ddc-42f8-af62-e6e29103ea50
  uid: 10307985-d968-4df1-8eca-fe5b469a1048
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: octavia-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - fixedIPs:
    - subnet:
        id: d348a05a-e912-4fc6-947b-bfb8bca7d214
    network:
      id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
  securityGroups:
  - id: aa3c96c6-0382-4ba5-9cc4-b61e3e4230b4
  serverMetadata:
  - key: instanceha:rebuild
    value: "false"
  userDataRef:
    name: octavia-bootstrap
status:
  addresses:
  - address: 10.6.0.4
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:47Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 60db667d00dd5309680e6841a889b4433172ec78e5188a33a4c71229
  instanceID: f78b01a9-6ab9-40bb-aacf-512188eddb4d
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///f78b01a9-6ab9-40bb-aacf-512188eddb4d
  record:
    attempt: 1
    id: e7490e71-10fe-4826-ae05-bd5bbee137bf
    instanceID: f78b01a9-6ab9-40bb-aacf-512188eddb4d
    mark: e3d5088269dd02eb336d956d232a6e45
    portIDs:
    - 5ccf712b-53de-4b5c-ac66-10e52a14d4fa
    projectID: a917b141fb924b2f876f594553001b8a
    region: RegionOne
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/octavia-worker
    ironstack.cluster.x-k8s.io/id: 57d2664e-ef3e-4c51-860e-e32ff20f424b
    ironstack.cluster.x-k8s.io/instance-id: 329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
    ironstack.cluster.x-k8s.io/machine: octavia-worker
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/73fb394a-48f2-434d-a98a-b8cb23cc42af
    ironstack.cluster.x-k8s.io/mark: 099ea3939126af131e97e6afcdd4949c
    ironstack.cluster.x-k8s.io/port-ids: f08355d3-2315-428e-8522-f7b3519a6e72
    ironstack.cluster.x-k8s.io/project-id: a917b141fb924b2f876f594553001b8a
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:47Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: octavia
  name: octavia-worker
  namespace: stored-octavia
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: octavia-worker
    uid: f5e3dba6-ea9b-4507-ae14-d5c89bba0f7c
  uid: 73fb394a-48f2-434d-a98a-b8cb23cc42af
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: octavia-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - fixedIPs:
    - subnet:
        id: d348a05a-e912-4fc6-947b-bfb8bca7d214
    network:
      id: 09075a6e-3da3-4d9d-96fe-987f1fedd4e1
  securityGroups:
  - id: d4ec1c5d-788f-42a3-96a9-53883eb17965
  serverGroup:
    filter:
      name: server-group/machines/soft-anti-affinity [ironstack-mark:378f8bbaca1b4b48295226a52dc4caee.1]
  serverMetadata:
  - key: instanceha:rebuild
    value: "false"
  userDataRef:
    name: octavia-bootstrap
status:
  addresses:
  - address: 10.6.0.5
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 60db667d00dd5309680e6841a889b4433172ec78e5188a33a4c71229
  instanceID: 329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
  record:
    attempt: 1
    id: 57d2664e-ef3e-4c51-860e-e32ff20f424b
    instanceID: 329d6490-3ec5-447e-8fbb-1b0b7dbd3ddc
    mark: 099ea3939126af131e97e6afcdd4949c
    portIDs:
    - f08355d3-2315-428e-8522-f7b3519a6e72
    projectID: a917b141fb924b2f876f594553001b8a
    region: RegionOne
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: bmc
  namespace: stored-octavia
  uid: ab6d04b4-2165-47c9-86c0-6c60136d2601
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:18Z"
  name: ironic
  namespace: stored-octavia
  uid: c7180886-e94d-4287-9acd-23dcabb21ba3
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: octavia-admin
  namespace: stored-octavia
  uid: 7777b1f4-eb6e-4868-be6f-2c7b6ce62377
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:29Z"
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: octavia-bootstrap
  namespace: stored-octavia
  uid: 1857da57-629e-4ed8-8079-ba7a11930c4f
stringData:
  value: |
    #cloud-config
    {}
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: octavia-ca
  namespace: stored-octavia
  uid: 53fcd4fd-b3ce-4778-977c-02b980a55314
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: octavia-cloud
  namespace: stored-octavia
  uid: 90835592-ae75-4c61-8d27-e78476ac061d
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: octavia-fencing
  namespace: stored-octavia
  uid: 76bbd036-11ee-48f4-b8e9-c263ebe5ae5a
type: Opaque
