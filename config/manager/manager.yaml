apiVersion: v1
kind: Namespace
metadata:
  name: ironstack-system
  labels:
    # The pods of KeepalivedGroups run here, on the host's network. The manager itself meets the level restricted.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ironstack-manager
  namespace: ironstack-system
  labels: &labels
    app.kubernetes.io/name: ironstack
    app.kubernetes.io/component: manager
    control-plane: controller-manager
spec:
  replicas: 2
  selector:
    matchLabels: &selector
      app.kubernetes.io/name: ironstack
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: ironstack-manager
      # Preferences, so that a management cluster of one node works too.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: *selector}}
          - weight: 50
            podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: *selector}}
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 40
      containers:
      - name: manager
        image: ironstack
        imagePullPolicy: IfNotPresent
        command: [/manager]
        args:
        - --leader-elect
        - --keepalived-namespace=$(POD_NAMESPACE)
        env:
        - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        ports:
        - {name: metrics, containerPort: 8443}
        - {name: healthz, containerPort: 9440}
        livenessProbe:
          httpGet: {path: /healthz, port: healthz}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: healthz}
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests: {cpu: 20m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        terminationMessagePolicy: FallbackToLogsOnError
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ironstack-manager
  namespace: ironstack-system
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ironstack
      app.kubernetes.io/component: manager
