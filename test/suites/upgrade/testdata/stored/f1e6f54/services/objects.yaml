apiVersion: v1
data:
  plan.json: '{"generation":1,"interface":"eno1","vips":[{"address":"192.0.2.10","routerID":178,"service":"stored-services/web"}]}'
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T10:43:22Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: plan-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: 60f7f63c-7865-4c2e-a2e0-f86f463c4f10
---
apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T10:43:23Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: reports-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: 0d85aca3-d4fc-4dfe-a59e-1c456e15c94e
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    deprecated.daemonset.template.generation: "1"
  creationTimestamp: "2027-01-04T10:43:27Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: keepalived-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: 298b6557-7a9e-4b63-bab0-3729d4f8c687
spec:
  minReadySeconds: 5
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: keepalived
      app.kubernetes.io/managed-by: ironstack
      ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  template:
    metadata:
      labels:
        app.kubernetes.io/component: keepalived
        app.kubernetes.io/managed-by: ironstack
        ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
    spec:
      containers:
      - command:
        - /opt/ironstack/ironstack-helper
        - member
        - --pod=$(POD_NAME)
        - --namespace=ironstack-system
        - --plan=plan-stored-services-group
        - --reports=reports-stored-services-group
        - --dir=/run/ironstack
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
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
        startupProbe:
          exec:
            command:
            - test
            - -e
            - /run/ironstack/standing
          failureThreshold: 1800
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 5
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /run/ironstack
          name: keepalived
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostNetwork: true
      initContainers:
      - command:
        - /ironstack-helper
        - install
        - --to=/opt/ironstack/ironstack-helper
        image: localhost/ironstack-keepalived:(devel)
        imagePullPolicy: IfNotPresent
        name: helper
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
      priorityClassName: system-node-critical
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      serviceAccount: keepalived-stored-services-group
      serviceAccountName: keepalived-stored-services-group
      terminationGracePeriodSeconds: 30
      volumes:
      - emptyDir: {}
        name: helper
      - emptyDir: {}
        name: keepalived
  updateStrategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
    type: RollingUpdate
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-04T10:43:24Z"
  generation: 1
  labels:
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/ironic: deployed
  name: deployed-api
  namespace: stored-services
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: Ironic
    name: deployed
    uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
  uid: bc86ea51-5fbd-4c2e-8b64-3b854a4fe473
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      app.kubernetes.io/component: api
      app.kubernetes.io/managed-by: ironstack
      ironstack.cluster.x-k8s.io/ironic: deployed
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: api
        app.kubernetes.io/managed-by: ironstack
        ironstack.cluster.x-k8s.io/ironic: deployed
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - ironic
        - --config-file=/etc/ironstack/ironic.conf
        - --config-file=/etc/ironstack/custom.conf
        - --config-file=/etc/ironstack/access.conf
        env:
        - name: USER
          value: ironic
        - name: HOME
          value: /tmp
        - name: LANG
          value: C.UTF-8
        image: localhost/ironstack-ironic:(devel)
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /
            port: api
            scheme: HTTPS
          periodSeconds: 30
          successThreshold: 1
          timeoutSeconds: 20
        name: ironic
        ports:
        - containerPort: 6385
          name: api
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /
            port: api
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 100m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /
            port: api
            scheme: HTTPS
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 5
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/ironstack
          name: config
          readOnly: true
        - mountPath: /tmp
          name: tmp
        - mountPath: /var/lib/sqlite
          name: sqlite
        - mountPath: /var/lib/ironic
          name: data
        - mountPath: /var/lib/ramdisk
          name: ramdisk
          readOnly: true
      - command:
        - /opt/ironstack/ironstack-helper
        - images
        - --listen=172.22.0.2:6180
        - --ipxe=/usr/lib/ipxe
        - --root=/var/lib/ironic/http
        image: localhost/ironstack-ironic:(devel)
        imagePullPolicy: IfNotPresent
        name: images
        ports:
        - containerPort: 6180
          name: images
          protocol: TCP
        readinessProbe:
          failureThreshold: 5
          periodSeconds: 2
          successThreshold: 1
          tcpSocket:
            host: 172.22.0.2
            port: images
          timeoutSeconds: 2
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /var/lib/ironic
          name: data
          readOnly: true
      - command:
        - /opt/ironstack/ironstack-helper
        - vip
        - --interface=eno2
        - --address=172.22.0.2/24
        - --router-id=69
        - --advert-interval=0s
        - --health-url=https://127.0.0.1:6385
        - --dir=/run/ironstack
        - --fallback-source=$(POD_IP)
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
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
        startupProbe:
          exec:
            command:
            - test
            - -e
            - /run/ironstack/standing
          failureThreshold: 1800
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 5
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /run/ironstack
          name: keepalived
      - command:
        - /opt/ironstack/ironstack-helper
        - dhcp
        - --config=/etc/ironstack/dnsmasq.conf
        - --interface=eno2
        - --address=172.22.0.2
        image: localhost/ironstack-ironic:(devel)
        imagePullPolicy: IfNotPresent
        name: dnsmasq
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_ADMIN
            - NET_BIND_SERVICE
            - NET_RAW
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: false
          runAsUser: 0
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /etc/ironstack
          name: dnsmasq-config
          readOnly: true
        - mountPath: /run/ironstack
          name: dnsmasq
      dnsPolicy: ClusterFirstWithHostNet
      enableServiceLinks: false
      hostNetwork: true
      initContainers:
      - command:
        - /ironstack-helper
        - install
        - --to=/opt/ironstack/ironstack-helper
        - --mkdir=/var/lib/ironic/http
        - --mkdir=/var/lib/ironic/loader
        - --copy=/usr/share/ironstack/esp.img=/var/lib/ironic/loader
        image: localhost/ironstack-ironic:(devel)
        imagePullPolicy: IfNotPresent
        name: helper
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
        - mountPath: /var/lib/ironic
          name: data
      - command:
        - /opt/ironstack/ironstack-helper
        - ramdisk
        - --dir=/var/lib/ramdisk
        image: localhost/ironstack-ramdisk:(devel)
        imagePullPolicy: IfNotPresent
        name: ramdisk
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /var/lib/ramdisk
          name: ramdisk
      - command:
        - /opt/ironstack/ironstack-helper
        - schema
        - --config-file=/etc/ironstack/access.conf
        - --sqlite
        env:
        - name: USER
          value: ironic
        - name: HOME
          value: /tmp
        - name: LANG
          value: C.UTF-8
        image: localhost/ironstack-ironic:(devel)
        imagePullPolicy: IfNotPresent
        name: schema
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/ironstack
          name: helper
          readOnly: true
        - mountPath: /etc/ironstack
          name: config
          readOnly: true
        - mountPath: /tmp
          name: tmp
        - mountPath: /var/lib/sqlite
          name: sqlite
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 90
      volumes:
      - name: config
        secret:
          defaultMode: 288
          secretName: deployed-config-b0f0704c13
      - name: dnsmasq-config
        secret:
          defaultMode: 288
          items:
          - key: dnsmasq.conf
            path: dnsmasq.conf
          secretName: deployed-config-b0f0704c13
      - emptyDir: {}
        name: helper
      - emptyDir: {}
        name: data
      - emptyDir: {}
        name: ramdisk
      - emptyDir: {}
        name: tmp
      - emptyDir: {}
        name: sqlite
      - emptyDir: {}
        name: keepalived
      - emptyDir: {}
        name: dnsmasq
status: {}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: Ironic
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/id: 2f3c9a50-1213-4e0d-bbcb-420c527e4def
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/9ed8c485-cfa3-461b-afec-6afdc3193f08
    ironstack.cluster.x-k8s.io/mark: 1d6d3cae8dbd185bd3a0fc50c6a4f23a
    ironstack.cluster.x-k8s.io/project-id: 198555a7e15d4106ba0b841c7bcbf6f0
    ironstack.cluster.x-k8s.io/vips: 172.22.0.2 69
  creationTimestamp: "2027-01-04T10:43:19Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-services
  name: deployed
  namespace: stored-services
  uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
spec:
  keystone:
    identityRef:
      cloudName: test
      name: services-admin
      type: Secret
    serviceProject: service
    serviceUser: ironic
  networking:
    dhcp:
      rangeBegin: 172.22.0.10
      rangeEnd: 172.22.0.99
    interface: eno2
    ipAddress: 172.22.0.2/24
    keepalived: {}
    segment: stored-services
status:
  cloudsSecretName: deployed-clouds
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: no pod of the API is ready
    observedGeneration: 1
    reason: PodsNotReady
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: Deployment deployed-api has 0 pods up to date and 0 ready, of 1; if no
      pod appears, `kubectl describe` says why
    observedGeneration: 1
    reason: PodsNotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:24Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  record:
    id: 2f3c9a50-1213-4e0d-bbcb-420c527e4def
    mark: 1d6d3cae8dbd185bd3a0fc50c6a4f23a
    projectID: 198555a7e15d4106ba0b841c7bcbf6f0
    vips:
    - address: 172.22.0.2
      routerID: 69
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: KeepalivedGroup
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/b8f62277-fd9b-4904-b004-8074b88fc5c1
    ironstack.cluster.x-k8s.io/vips: 192.0.2.10 178 stored-services/web assigned
  creationTimestamp: "2027-01-04T10:43:21Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-services
  name: stored-services-group
  uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
spec:
  addressPool:
  - end: 192.0.2.11
    start: 192.0.2.10
  allowedCIDRs:
  - 192.0.2.0/25
  interface: eno1
  segment: stored-services
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:28Z"
    message: ""
    observedGeneration: 1
    reason: Accepted
    status: "True"
    type: ServicesAccepted
  - lastTransitionTime: "2027-01-04T10:43:28Z"
    message: DaemonSet ironstack-system/keepalived-stored-services-group is being
      rolled out
    observedGeneration: 1
    reason: PodsNotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:28Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  vips:
  - address: 192.0.2.10
    assigned: true
    routerID: 178
    service: stored-services/web
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackClusterIdentity
metadata:
  creationTimestamp: "2027-01-04T10:43:29Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-services
  name: stored-services
  uid: 12826cde-094d-4588-8e03-5335885e3d95
spec:
  namespaceSelector: {}
  secretRef:
    name: services-cloud
    namespace: stored-services
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/attempt: "1"
    ironstack.cluster.x-k8s.io/id: e1e430ee-23d9-4381-b179-27de26e866a8
    ironstack.cluster.x-k8s.io/instance-id: 538ad55d-f128-44ae-9d09-8ae63bcf4898
    ironstack.cluster.x-k8s.io/management-cluster: 1dbbbb2b-9624-456b-aaf6-297afddb5744/bf847417-119b-4380-bccf-eee9baecaa78
    ironstack.cluster.x-k8s.io/mark: cb3f80dafe15ef2adfef67a4022e36a9
    ironstack.cluster.x-k8s.io/port-ids: 5bfb3028-1c7b-4a85-b37c-6eaecc0b2a3f
    ironstack.cluster.x-k8s.io/project-id: 7edf8b3210004e329b38955dbdd82fca
    ironstack.cluster.x-k8s.io/region: RegionOne
  creationTimestamp: "2027-01-04T10:43:30Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/cleanup
  generation: 1
  labels:
    cluster.x-k8s.io/watch-filter: stored-services
  name: web
  namespace: stored-services
  uid: bf847417-119b-4380-bccf-eee9baecaa78
spec:
  flavor: small
  identityRef:
    cloudName: test
    name: stored-services
    type: ClusterIdentity
  image:
    filter:
      name: ubuntu
  ports:
  - network:
      filter:
        name: private
status:
  addresses:
  - address: 10.1.0.2
    type: InternalIP
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:31Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T10:43:30Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomain: az1
  hostID: 89a569afe73b02bcb33636b5c2daa5e1a288414812184d2f0728d9d9
  instanceID: 538ad55d-f128-44ae-9d09-8ae63bcf4898
  instanceState: ACTIVE
  power: Running
  providerID: openstack:///538ad55d-f128-44ae-9d09-8ae63bcf4898
  record:
    attempt: 1
    id: e1e430ee-23d9-4381-b179-27de26e866a8
    instanceID: 538ad55d-f128-44ae-9d09-8ae63bcf4898
    mark: cb3f80dafe15ef2adfef67a4022e36a9
    portIDs:
    - 5bfb3028-1c7b-4a85-b37c-6eaecc0b2a3f
    projectID: 7edf8b3210004e329b38955dbdd82fca
    region: RegionOne
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-04T10:43:24Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: keepalived-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: 22ce0d1f-4e58-4ef4-80f4-5a1512c9c2c9
rules:
- apiGroups:
  - ""
  resourceNames:
  - plan-stored-services-group
  - reports-stored-services-group
  resources:
  - configmaps
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - reports-stored-services-group
  resources:
  - configmaps
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-04T10:43:26Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: keepalived-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: e7a87e77-1bcb-4fb0-b064-2a00a0667725
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: keepalived-stored-services-group
subjects:
- kind: ServiceAccount
  name: keepalived-stored-services-group
  namespace: ironstack-system
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: bmc
  namespace: stored-services
  uid: 4ece0507-7ee3-407c-acfa-ae157751bfa0
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:24Z"
  labels:
    app.kubernetes.io/component: clouds
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/ironic: deployed
  name: deployed-clouds
  namespace: stored-services
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: Ironic
    name: deployed
    uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
  uid: b7764be1-839e-4222-9e62-89005db89fe4
stringData:
  cacert: |
    -----BEGIN CERTIFICATE-----
    MIIBuzCCAWGgAwIBAgIURf6Ok9IW+mne+g1KsGZ1xDAroqowCgYIKoZIzj0EAwIw
    OjEhMB8GA1UECxMYc3RvcmVkLXNlcnZpY2VzL2RlcGxveWVkMRUwEwYDVQQDEwxJ
    cm9uc3RhY2sgQ0EwHhcNMjcwMTA0MDk0MzIyWhcNMzcwMTAxMTA0MzIyWjA6MSEw
    HwYDVQQLExhzdG9yZWQtc2VydmljZXMvZGVwbG95ZWQxFTATBgNVBAMTDElyb25z
    dGFjayBDQTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABE0chNP9iiTXXFSv3P8x
    bcfYadZOc2v3K1ubJ0DSMl2tI0tn6qVBsUNdzto/rv5l4Ir+CjIUMG6j7wLc5pLk
    dQKjRTBDMA4GA1UdDwEB/wQEAwICBDASBgNVHRMBAf8ECDAGAQH/AgEAMB0GA1Ud
    DgQWBBSuLzs1S/GdnvfQPJKYIW7cTSyowzAKBggqhkjOPQQDAgNIADBFAiAnvg3v
    fvt+uiEinOkXQevJi9hwIDYhWjJU/xF5By+dAQIhAOWgj+3cxANGb5SWkCaYOd2G
    jYfx+6SHtZ0ycGrfJSk3
    -----END CERTIFICATE-----
  clouds.yaml: |
    clouds:
        ironic:
            auth_type: password
            auth:
                auth_url: http://127.0.0.1:44785/identity/identity/v3
                username: ironic
                password: 7KGBSNHZXUH6PC3BJ55PGVYCJX
                user_domain_id: default
                system_scope: all
            baremetal_endpoint_override: https://deployed.stored-services.svc:6385
            region_name: RegionOne
            cacert: /etc/openstack/cacert
        ironic-provisioning:
            auth_type: password
            auth:
                auth_url: http://127.0.0.1:44785/identity/identity/v3
                username: ironic
                password: 7KGBSNHZXUH6PC3BJ55PGVYCJX
                user_domain_id: default
                system_scope: all
            baremetal_endpoint_override: https://172.22.0.2:6385
            region_name: RegionOne
            cacert: /etc/openstack/cacert
  server-name: deployed.stored-services.svc
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:23Z"
  labels:
    app.kubernetes.io/component: config
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/ironic: deployed
  name: deployed-config-b0f0704c13
  namespace: stored-services
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: Ironic
    name: deployed
    uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
  uid: 59b9047d-3f6c-4a6d-b704-e3164784fd0a
stringData:
  access.conf: |
    [DEFAULT]
    auth_strategy = keystone
    rpc_transport = none
    host = deployed.stored-services
    [api]
    host_ip = 0.0.0.0
    port = 6385
    enable_ssl_api = true
    [ssl]
    cert_file = /etc/ironstack/tls.crt
    key_file = /etc/ironstack/tls.key
    [keystone_authtoken]
    auth_type = password
    auth_url = http://127.0.0.1:44785/identity/identity/v3
    www_authenticate_uri = http://127.0.0.1:44785/identity/identity/v3
    username = ironic
    password = 7KGBSNHZXUH6PC3BJ55PGVYCJX
    project_name = service
    user_domain_id = default
    project_domain_id = default
    interface = public
    insecure = false
    delay_auth_decision = false
    service_token_roles_required = true
    region_name = RegionOne
    [database]
    connection = sqlite:////var/lib/sqlite/ironic.sqlite
  custom.conf: |2+

  dnsmasq.conf: |
    port=0
    interface=eno2
    except-interface=lo
    bind-dynamic
    enable-tftp
    tftp-root=/usr/lib/ipxe
    dhcp-authoritative
    dhcp-leasefile=/run/ironstack/leases
    dhcp-range=set:range0,172.22.0.10,172.22.0.99,255.255.255.0,1h
    dhcp-option=tag:range0,option:router
    dhcp-option=tag:range0,option:dns-server
    dhcp-lease-max=90
    dhcp-match=set:ipxe,175
    dhcp-userclass=set:ipxe,iPXE
    dhcp-boot=tag:ipxe,http://172.22.0.2:6180/boot.ipxe
    dhcp-match=set:bios,option:client-arch,0
    dhcp-boot=tag:!ipxe,tag:bios,undionly.kpxe,,172.22.0.2
    dhcp-match=set:efi,option:client-arch,7
    dhcp-match=set:efi,option:client-arch,9
    dhcp-boot=tag:!ipxe,tag:efi,snponly.efi,,172.22.0.2
    dhcp-match=set:efi-arm,option:client-arch,11
    dhcp-boot=tag:!ipxe,tag:efi-arm,ipxe-arm64.efi,,172.22.0.2
    dhcp-match=set:http,option:client-arch,16
    dhcp-boot=tag:!ipxe,tag:http,http://172.22.0.2:6180/ipxe/snponly.efi
    dhcp-option-force=tag:!ipxe,tag:http,60,HTTPClient
    dhcp-match=set:http-arm,option:client-arch,19
    dhcp-boot=tag:!ipxe,tag:http-arm,http://172.22.0.2:6180/ipxe/ipxe-arm64.efi
    dhcp-option-force=tag:!ipxe,tag:http-arm,60,HTTPClient
  ironic.conf: |
    [DEFAULT]
    tempdir = /var/lib/ironic
    use_stderr = true
    state_path = /var/lib/ironic
    grub_config_path = EFI/debian/grub.cfg
    enabled_hardware_types = ipmi,redfish,idrac
    enabled_boot_interfaces = ipxe,http-ipxe,redfish-virtual-media,redfish-https,idrac-redfish-virtual-media
    enabled_deploy_interfaces = direct,ramdisk
    enabled_inspect_interfaces = agent,redfish,idrac-redfish,no-inspect
    enabled_management_interfaces = ipmitool,redfish,idrac-redfish
    enabled_power_interfaces = ipmitool,redfish
    enabled_network_interfaces = noop
    default_inspect_interface = agent
    [api]
    api_workers = 1
    [agent]
    certificates_path = /var/lib/ironic/agent-certificates
    deploy_logs_local_path = /var/lib/ironic/agent-logs
    [conductor]
    deploy_kernel = file:///var/lib/ramdisk/kernel
    deploy_ramdisk = file:///var/lib/ramdisk/initramfs
    bootloader = file:///var/lib/ironic/loader/esp.img
    file_url_allowed_paths = /var/lib/ramdisk,/var/lib/ironic/loader
    force_power_state_during_sync = false
    [deploy]
    http_root = /var/lib/ironic/http
    http_url = http://172.22.0.2:6180
    erase_devices_priority = 0
    erase_devices_metadata_priority = 10
    iso_master_path = /var/lib/ironic/cache/iso
    [dhcp]
    dhcp_provider = none
    [inspector]
    require_managed_boot = true
    hooks = ramdisk-error,validate-interfaces,ports,architecture,memory,root-device
    [nova]
    send_power_notifications = false
    [pxe]
    kernel_append_params = nofb nomodeset ipa-insecure=1
    tftp_root = /var/lib/ironic/tftp
    tftp_master_path = /var/lib/ironic/cache/boot
    instance_master_path = /var/lib/ironic/cache/images
    images_path = /var/lib/ironic/images
    [redfish]
    kernel_append_params = nofb nomodeset ipa-insecure=1
    use_swift = false
    [service_catalog]
    endpoint_override = https://172.22.0.2:6385
  tls.crt: |
    -----BEGIN CERTIFICATE-----
    MIICBDCCAaqgAwIBAgIUSWn9Kzell6a7p9r4OjQ4UMCbvT0wCgYIKoZIzj0EAwIw
    OjEhMB8GA1UECxMYc3RvcmVkLXNlcnZpY2VzL2RlcGxveWVkMRUwEwYDVQQDEwxJ
    cm9uc3RhY2sgQ0EwHhcNMjcwMTA0MDk0MzIyWhcNMjgwMTA0MTA0MzIyWjAVMRMw
    EQYDVQQDEwppcm9uaWMtYXBpMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEk5sm
    N6T9I/4mz0XJRtrS9MrLMUyXyRGjYeOuJ8VIm2ekQf2hRFd+NUQFvvKht8Ha/ukd
    XcrJWOAaAGOdQR/rtaOBsjCBrzAOBgNVHQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYI
    KwYBBQUHAwEwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBSuLzs1S/GdnvfQPJKY
    IW7cTSyowzBZBgNVHREEUjBQghxkZXBsb3llZC5zdG9yZWQtc2VydmljZXMuc3Zj
    gipkZXBsb3llZC5zdG9yZWQtc2VydmljZXMuc3ZjLmNsdXN0ZXIubG9jYWyHBKwW
    AAIwCgYIKoZIzj0EAwIDSAAwRQIhAPksBNGrhTHO5j/IBfn5epSIVK54hO+nbLe0
    NsSk1veTAiApECJKu5aTGxazayggDV14Kp052Cz/3lziJRE8GkJihA==
    -----END CERTIFICATE-----
  tls.key: |
    -----BEGIN PRIVATE KEY-----
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgkK18wHD2VOpWWE7Y
    wzZk4Z/9iM5OVxvwnJyI48k/qLahRANCAASTmyY3pP0j/ibPRclG2tL0yssxTJfJ
    EaNh464nxUibZ6RB/aFEV341RAW+8qG3wdr+6R1dyslY4BoAY51BH+u1
    -----END PRIVATE KEY-----
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:23Z"
  labels:
    app.kubernetes.io/component: keys
    app.kubernetes.io/managed-by: ironstack
    clusterctl.cluster.x-k8s.io/move: ""
    ironstack.cluster.x-k8s.io/ironic: deployed
  name: deployed-keys
  namespace: stored-services
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: Ironic
    name: deployed
    uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
  uid: 71042562-4bcc-4b0e-8b6b-ae537aef49c3
stringData:
  api.crt: |
    -----BEGIN CERTIFICATE-----
    MIICBDCCAaqgAwIBAgIUSWn9Kzell6a7p9r4OjQ4UMCbvT0wCgYIKoZIzj0EAwIw
    OjEhMB8GA1UECxMYc3RvcmVkLXNlcnZpY2VzL2RlcGxveWVkMRUwEwYDVQQDEwxJ
    cm9uc3RhY2sgQ0EwHhcNMjcwMTA0MDk0MzIyWhcNMjgwMTA0MTA0MzIyWjAVMRMw
    EQYDVQQDEwppcm9uaWMtYXBpMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEk5sm
    N6T9I/4mz0XJRtrS9MrLMUyXyRGjYeOuJ8VIm2ekQf2hRFd+NUQFvvKht8Ha/ukd
    XcrJWOAaAGOdQR/rtaOBsjCBrzAOBgNVHQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYI
    KwYBBQUHAwEwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBSuLzs1S/GdnvfQPJKY
    IW7cTSyowzBZBgNVHREEUjBQghxkZXBsb3llZC5zdG9yZWQtc2VydmljZXMuc3Zj
    gipkZXBsb3llZC5zdG9yZWQtc2VydmljZXMuc3ZjLmNsdXN0ZXIubG9jYWyHBKwW
    AAIwCgYIKoZIzj0EAwIDSAAwRQIhAPksBNGrhTHO5j/IBfn5epSIVK54hO+nbLe0
    NsSk1veTAiApECJKu5aTGxazayggDV14Kp052Cz/3lziJRE8GkJihA==
    -----END CERTIFICATE-----
  api.key: |
    -----BEGIN PRIVATE KEY-----
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgkK18wHD2VOpWWE7Y
    wzZk4Z/9iM5OVxvwnJyI48k/qLahRANCAASTmyY3pP0j/ibPRclG2tL0yssxTJfJ
    EaNh464nxUibZ6RB/aFEV341RAW+8qG3wdr+6R1dyslY4BoAY51BH+u1
    -----END PRIVATE KEY-----
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBuzCCAWGgAwIBAgIURf6Ok9IW+mne+g1KsGZ1xDAroqowCgYIKoZIzj0EAwIw
    OjEhMB8GA1UECxMYc3RvcmVkLXNlcnZpY2VzL2RlcGxveWVkMRUwEwYDVQQDEwxJ
    cm9uc3RhY2sgQ0EwHhcNMjcwMTA0MDk0MzIyWhcNMzcwMTAxMTA0MzIyWjA6MSEw
    HwYDVQQLExhzdG9yZWQtc2VydmljZXMvZGVwbG95ZWQxFTATBgNVBAMTDElyb25z
    dGFjayBDQTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABE0chNP9iiTXXFSv3P8x
    bcfYadZOc2v3K1ubJ0DSMl2tI0tn6qVBsUNdzto/rv5l4Ir+CjIUMG6j7wLc5pLk
    dQKjRTBDMA4GA1UdDwEB/wQEAwICBDASBgNVHRMBAf8ECDAGAQH/AgEAMB0GA1Ud
    DgQWBBSuLzs1S/GdnvfQPJKYIW7cTSyowzAKBggqhkjOPQQDAgNIADBFAiAnvg3v
    fvt+uiEinOkXQevJi9hwIDYhWjJU/xF5By+dAQIhAOWgj+3cxANGb5SWkCaYOd2G
    jYfx+6SHtZ0ycGrfJSk3
    -----END CERTIFICATE-----
  ca.key: |
    -----BEGIN PRIVATE KEY-----
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQguLihtTb+qg9s89jO
    oxHLK1ASsWLvGd4k8+yJEBc0QOShRANCAARNHITT/Yok11xUr9z/MW3H2GnWTnNr
    9ytbmydA0jJdrSNLZ+qlQbFDXc7aP67+ZeCK/goyFDBuo+8C3OaS5HUC
    -----END PRIVATE KEY-----
  htpasswd: ironic:$2a$04$D49mNsoE0b5GyTZ/HLJkku.ub5fOBFaP065BO/CeYMvyOMCCDkffa
  password: BMK2BQXLMT5DNOLTOCNT7TKU37
  rpc-htpasswd: ironic:$2a$04$zBjB7HWBEtl6EShmpJOht.xQqzdDMxnf7YpUyJE3OJOvYKO4aXNhS
  rpc-password: MU3JNTEJ4WWKYEBTHIYKGE355A
  rpc.crt: |
    -----BEGIN CERTIFICATE-----
    MIIB3zCCAYSgAwIBAgIUS2TrdoojNd95vJsfMaIAUrqe0sgwCgYIKoZIzj0EAwIw
    OjEhMB8GA1UECxMYc3RvcmVkLXNlcnZpY2VzL2RlcGxveWVkMRUwEwYDVQQDEwxJ
    cm9uc3RhY2sgQ0EwHhcNMjcwMTA0MDk0MzIyWhcNMjgwMTA0MTA0MzIyWjAVMRMw
    EQYDVQQDEwppcm9uaWMtcnBjMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEIMps
    1cp85nbD6Nj7jD6wNdaFYYt2PhCC5f6KdC7ZNW0oL1ywtt5bBnOhBfz89v9swfYy
    6tioEz6roKzVDTI8R6OBjDCBiTAOBgNVHQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYI
    KwYBBQUHAwEwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBSuLzs1S/GdnvfQPJKY
    IW7cTSyowzAzBgNVHREELDAqgigqLmRlcGxveWVkLWNvbmR1Y3Rvci5zdG9yZWQt
    c2VydmljZXMuc3ZjMAoGCCqGSM49BAMCA0kAMEYCIQDYErYchAgxU8Nx3wwBN067
    ZZ2HN8icF//HuKCWiNSFKgIhAPFVIzd9SJBOmZxKBo0xeDDedDWbT2DKs9zXFm4J
    XspP
    -----END CERTIFICATE-----
  rpc.key: |
    -----BEGIN PRIVATE KEY-----
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgk9JU+yzOERTehI+J
    D9XgY56YrgDmWzh2SGfSqEcHZeuhRANCAAQgymzVynzmdsPo2PuMPrA11oVhi3Y+
    EILl/op0Ltk1bSgvXLC23lsGc6EF/Pz2/2zB9jLq2KgTPqugrNUNMjxH
    -----END PRIVATE KEY-----
  salt: GZHHYN7OHRTSXPONB2JXQWUNPQ
  service-password: 7KGBSNHZXUH6PC3BJ55PGVYCJX
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: ironic
  namespace: stored-services
  uid: e100a40a-25ce-4388-abf0-8415885dfa6e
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
  name: services-admin
  namespace: stored-services
  uid: 21997d8b-02b3-492e-b2d3-e920acba2d9c
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: services-ca
  namespace: stored-services
  uid: bcb39658-7d4e-43a8-8e2a-00238f916d05
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  finalizers:
  - ironstack.cluster.x-k8s.io/in-use
  name: services-cloud
  namespace: stored-services
  uid: ad29914b-416c-4827-ba3b-2f81f6858741
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T10:43:17Z"
  name: services-fencing
  namespace: stored-services
  uid: d8f08cd5-0ff9-4380-a6da-be3ab856a74a
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T10:43:22Z"
  labels:
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/ironic: deployed
  name: deployed
  namespace: stored-services
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: Ironic
    name: deployed
    uid: 9ed8c485-cfa3-461b-afec-6afdc3193f08
  uid: 2a41ff1a-835d-4583-888a-ef56b800c209
spec:
  clusterIP: 10.0.0.78
  clusterIPs:
  - 10.0.0.78
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: api
    port: 6385
    protocol: TCP
    targetPort: api
  - name: images
    port: 6180
    protocol: TCP
    targetPort: images
  selector:
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/ironic: deployed
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  creationTimestamp: "2027-01-04T10:43:21Z"
  name: web
  namespace: stored-services
  uid: d6d59280-e2db-45f7-b1c0-9a611de411f5
spec:
  allocateLoadBalancerNodePorts: false
  clusterIP: 10.0.0.68
  clusterIPs:
  - 10.0.0.68
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: LoadBalancer
status:
  conditions:
  - lastTransitionTime: "2027-01-04T10:43:28Z"
    message: ""
    reason: Accepted
    status: "True"
    type: ironstack.cluster.x-k8s.io/Accepted
  loadBalancer:
    ingress:
    - ip: 192.0.2.10
      ipMode: VIP
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-04T10:43:23Z"
  labels:
    app.kubernetes.io/managed-by: ironstack
    ironstack.cluster.x-k8s.io/keepalived-group: stored-services-group
  name: keepalived-stored-services-group
  namespace: ironstack-system
  ownerReferences:
  - apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
    blockOwnerDeletion: false
    controller: true
    kind: KeepalivedGroup
    name: stored-services-group
    uid: b8f62277-fd9b-4904-b004-8074b88fc5c1
  uid: e4d39f82-73d0-4bf1-922c-aedab96aab9d
