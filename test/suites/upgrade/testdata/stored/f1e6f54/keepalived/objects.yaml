apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: keepalived
  namespace: stored-keepalived
  uid: 4099f789-2a53-46dc-8b85-a6003596a608
spec:
  controlPlaneEndpoint:
    host: 203.0.113.4
    port: 6443
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackCluster
    name: keepalived
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: '* ControlPlaneAvailable: Please check controller logs for errors'
    observedGeneration: 2
    reason: AvailableUnknown
    status: Unknown
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 2
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-04T10:43:40Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:48Z"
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
  - lastTransitionTime: "2027-01-04T10:43:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-04T10:43:33Z"
    message: ""
    observedGeneration: 2
    reason: NoReplicas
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
      - lastTransitionTime: "2027-01-04T10:43:41Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:48Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-04T10:43:41Z"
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
  workers: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackCluster
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/id: 687a5d8b-bcc7-4126-a6ae-2ec928da781b
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/e0a737da-9649-4586-873a-d2d49fbf819a
    ironstack.cluster.x-k8s.io/mark: 5d00b6a511484b46c87ad4241a43a229
    ironstack.cluster.x-k8s.io/project-id: 64de2c32e84941dc8e75a7972f50affc
    ironstack.cluster.x-k8s.io/region: RegionOne
    ironstack.cluster.x-k8s.io/resources: |-
      floating-ip/api-server 1 9235a23c-ab32-4030-b164-ca61d46a99ce 203.0.113.4
      network 1 879cdb24-2a4d-404c-9a35-944795c5407d
      port/api-server 1 89f92349-0cc7-4aeb-8d9a-db37c3ce12ed 10.6.0.2
      router 1 b0fa4eb9-5089-4373-bc04-cfdf92a84bda
      security-group/controlplane 1 8c2a05a5-72ef-49cb-85db-980e35696f3a
      security-group/worker 1 cfe1b162-7ba4-4722-91bb-bd65624aaf99
      subnet/ipv4 1 c97e71a2-3b0e-43cd-8fd1-addf3272f74d
    ironstack.cluster.x-k8s.io/vip-network: 879cdb24-2a4d-404c-9a35-944795c5407d
    ironstack.cluster.x-k8s.io/vips: 10.6.0.2 41
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: keepalived
  name: keepalived
  namespace: stored-keepalived
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: keepalived
    uid: 4099f789-2a53-46dc-8b85-a6003596a608
  uid: e0a737da-9649-4586-873a-d2d49fbf819a
spec:
  apiServer:
    keepalived: {}
  controlPlaneEndpoint:
    host: 203.0.113.4
    port: 6443
  openStack:
    identityRef:
      cloudName: test
      name: keepalived-cloud
      type: Secret
    managedSecurityGroups: {}
    managedSubnets:
    - cidr: 10.6.0.0/24
status:
  apiServer:
    fixedIP: 10.6.0.2
    floatingIP: 203.0.113.4
    subnetIDs:
    - c97e71a2-3b0e-43cd-8fd1-addf3272f74d
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:40Z"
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
  failureDomains:
  - controlPlane: true
    name: az1
  initialization:
    provisioned: true
  openStack:
    network:
      id: 879cdb24-2a4d-404c-9a35-944795c5407d
      name: stored-keepalived-keepalived
    observedGeneration: 2
    portSecurity: true
    router:
      externalIPs:
      - 203.0.113.3
      id: b0fa4eb9-5089-4373-bc04-cfdf92a84bda
      name: stored-keepalived-keepalived
    securityGroups:
    - id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      name: stored-keepalived-keepalived-controlplane
      role: controlplane
    - id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
      name: stored-keepalived-keepalived-worker
      role: worker
    subnets:
    - cidr: 10.6.0.0/24
      id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
      name: stored-keepalived-keepalived
  record:
    id: 687a5d8b-bcc7-4126-a6ae-2ec928da781b
    mark: 5d00b6a511484b46c87ad4241a43a229
    projectID: 64de2c32e84941dc8e75a7972f50affc
    region: RegionOne
    resources:
    - address: 203.0.113.4
      id: 9235a23c-ab32-4030-b164-ca61d46a99ce
      requests: 1
      role: floating-ip/api-server
    - id: 879cdb24-2a4d-404c-9a35-944795c5407d
      requests: 1
      role: network
    - address: 10.6.0.2
      id: 89f92349-0cc7-4aeb-8d9a-db37c3ce12ed
      requests: 1
      role: port/api-server
    - id: b0fa4eb9-5089-4373-bc04-cfdf92a84bda
      requests: 1
      role: router
    - id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
      requests: 1
      role: security-group/controlplane
    - id: cfe1b162-7ba4-4722-91bb-bd65624aaf99
      requests: 1
      role: security-group/worker
    - id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
      requests: 1
      role: subnet/ipv4
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachine
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/9678172d-d26b-46c1-9d19-10ca8e308086
  creationTimestamp: "2027-01-04T10:43:43Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: keepalived
  name: keepalived-first
  namespace: stored-keepalived
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: keepalived-first
    uid: ac412d63-544f-4da5-b8e0-6232570bef4e
  uid: 9678172d-d26b-46c1-9d19-10ca8e308086
spec:
  openStack:
    flavor: small
    image:
      filter:
        name: ubuntu
  providerID: openstack:///afccba45-e5ef-4d37-b2b2-80e483d134bd
status:
  addresses:
  - address: 10.6.0.3
    type: InternalIP
  - address: keepalived-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:43Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  initialization:
    provisioned: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-04T10:43:43Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: keepalived
    cluster.x-k8s.io/control-plane: ""
  name: keepalived-first
  namespace: stored-keepalived
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: keepalived
    uid: 4099f789-2a53-46dc-8b85-a6003596a608
  uid: ac412d63-544f-4da5-b8e0-6232570bef4e
spec:
  bootstrap:
    dataSecretName: keepalived-bootstrap
  clusterName: keepalived
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: ironstack.cluster.x-k8s.io
    kind: IronstackMachine
    name: keepalived-first
  providerID: openstack:///afccba45-e5ef-4d37-b2b2-80e483d134bd
  version: v1.34.3
status:
  addresses:
  - address: 10.6.0.3
    type: InternalIP
  - address: keepalived-first
    type: InternalDNS
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:48Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: DataSecretProvided
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-04T10:43:48Z"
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
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-04T10:43:44Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-04T10:43:45Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-04T10:43:47Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-04T10:43:47Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-04T10:43:47Z"
        status: "True"
        type: NodeHealthy
  failureDomain: az1
  initialization:
    infrastructureProvisioned: true
  lastUpdated: "2027-01-04T10:43:47Z"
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
    name: keepalived-first
  observedGeneration: 2
  phase: Running
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    clusterctl.cluster.x-k8s.io/block-move: ironstack
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/created-by: IronstackMachine/keepalived-first
    ironstack.cluster.x-k8s.io/id: 8e7ba6f6-4f2a-4dec-b4b6-aa4e368c98c6
    ironstack.cluster.x-k8s.io/instance-id: afccba45-e5ef-4d37-b2b2-80e483d134bd
    ironstack.cluster.x-k8s.io/machine: keepalived-first
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/3b9c16da-ceee-47d5-be32-5ff7bea8db5d
    ironstack.cluster.x-k8s.io/mark: 587d79c426ce97f6430f5ac24c8b6efa
    ironstack.cluster.x-k8s.io/port-ids: b6c2f9e4-1381-4234-87fc-49aeecd9016c
    ironstack.cluster.x-k8s.io/project-id: 64de2c32e84941dc8e75a7972f50affc
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:46Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: keepalived
  name: keepalived-first
  namespace: stored-keepalived
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    controller: true
    kind: IronstackMachine
    name: keepalived-first
    uid: 9678172d-d26b-46c1-9d19-10ca8e308086
  uid: 3b9c16da-ceee-47d5-be32-5ff7bea8db5d
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: keepalived-cloud
    type: Secret
  image:
    filter:
      name: ubuntu
  ports:
  - allowedAddressPairs:
    - ipAddress: 10.6.0.2
    fixedIPs:
    - subnet:
        id: c97e71a2-3b0e-43cd-8fd1-addf3272f74d
    network:
      id: 879cdb24-2a4d-404c-9a35-944795c5407d
  securityGroups:
  - id: 8c2a05a5-72ef-49cb-85db-980e35696f3a
  serverMetadata:
  - key: instanceha:rebuild
    value: "false"
  userDataRef:
    name: keepalived-bootstrap
status:
  addresses:
  - address: 10.6.0.3
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:46Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 57102092936081ff6acdabae309c6e7446532d87eb16d2f00e5940d7
  instanceID: afccba45-e5ef-4d37-b2b2-80e483d134bd
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///afccba45-e5ef-4d37-b2b2-80e483d134bd
  record:
    attempt: 1
    id: 8e7ba6f6-4f2a-4dec-b4b6-aa4e368c98c6
    instanceID: afccba45-e5ef-4d37-b2b2-80e483d134bd
    mark: 587d79c426ce97f6430f5ac24c8b6efa
    portIDs:
    - b6c2f9e4-1381-4234-87fc-49aeecd9016c
    projectID: 64de2c32e84941dc8e75a7972f50affc
    region: RegionOne
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: bmc
  namespace: stored-keepalived
  uid: e6df4f77-8b07-48b3-b1ce-78da61a22109
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: ironic
  namespace: stored-keepalived
  uid: 5d06efa8-9f49-4b20-b15d-f36608a73612
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: keepalived-admin
  namespace: stored-keepalived
  uid: 31d3fdf8-7399-4683-a4e9-1aeae0f5f54b
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:29Z"
  labels:
    clusterctl.cluster.x-k8s.io/move: ironstack
  name: keepalived-bootstrap
  namespace: stored-keepalived
  uid: e7baf130-197a-4481-9156-e7b724b970e6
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
  name: keepalived-ca
  namespace: stored-keepalived
  uid: 3455d425-9fe3-4c71-85ef-8e5408931e6a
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
  name: keepalived-cloud
  namespace: stored-keepalived
  uid: 4e10ff87-ffe4-4b56-b27a-ca9c3f049a42
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: keepalived-fencing
  namespace: stored-keepalived
  uid: a6c4f993-3e46-42fb-8f1b-a916b9e71646
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/vips: 10.6.0.2 41
  creationTimestamp: "2027-01-04T10:43:40Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    cluster.x-k8s.io/cluster-name: keepalived
    ironstack.cluster.x-k8s.io/ironstack-cluster: keepalived
  name: keepalived-keepalived
  namespace: stored-keepalived
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: IronstackCluster
    name: keepalived
    uid: e0a737da-9649-4586-873a-d2d49fbf819a
  uid: 12b822a8-74d3-4e2a-9499-9349be6d7116
stringData:
  keepalived.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      labels:
        component: keepalived
        tier: control-plane
      name: keepalived
      namespace: kube-system
    spec:
      containers:
      - command:
        - /ironstack-helper
        - control-plane
        - --endpoint=10.6.0.2:6443
        - --router-id=41
        - --advert-interval=500ms
        - --dir=/run/ironstack
        image: localhost/ironstack-keepalived:(devel)
        imagePullPolicy: IfNotPresent
        name: keepalived
        resources:
          requests:
            cpu: 100m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_ADMIN
            - NET_RAW
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: false
          runAsUser: 0
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /run/ironstack
          name: keepalived
      enableServiceLinks: false
      hostNetwork: true
      priority: 2000001000
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - emptyDir: {}
        name: keepalived
    status: {}
type: Opaque
