apiVersion: v1
kind: ServiceAccount
metadata: {name: cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "ironstack:cloud-controller-manager"}
rules:
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, update, patch, delete]}
- {apiGroups: [""], resources: [services], verbs: [get, list, watch, update, patch]}
- {apiGroups: [""], resources: [nodes/status, services/status], verbs: [update, patch]}
- {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "ironstack:cloud-controller-manager"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "ironstack:cloud-controller-manager"}
subjects:
- {kind: ServiceAccount, name: cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "ironstack:cloud-controller-manager", namespace: kube-system}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [cloud-controller-manager], verbs: [get, update]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "ironstack:cloud-controller-manager", namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "ironstack:cloud-controller-manager"}
subjects:
- {kind: ServiceAccount, name: cloud-controller-manager, namespace: kube-system}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: openstack-cloud-controller-manager, namespace: kube-system}
spec:
  selector:
    matchLabels: {k8s-app: openstack-cloud-controller-manager}
  template:
    metadata:
      labels: {k8s-app: openstack-cloud-controller-manager}
      annotations: {ironstack.cluster.x-k8s.io/config-digest: {{ quote .Digest }}}
    spec:
      # No other pod starts before this one has initialized the Nodes, so it needs neither a CNI, nor cluster DNS, nor kube-proxy.
      hostNetwork: true
      dnsPolicy: Default
      tolerations: [{operator: Exists}]
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      priorityClassName: system-cluster-critical
      serviceAccountName: cloud-controller-manager
      containers:
      - name: openstack-cloud-controller-manager
        image: {{ quote (.Image "openstack-cloud-controller-manager") }}
        command: [/bin/openstack-cloud-controller-manager]
        args:
        - --cloud-provider=openstack
        - --cloud-config=/etc/config/cloud.conf
        - {{ quote (print "--cluster-name=" .ClusterName) }}
        - --configure-cloud-routes=false
        - --use-service-account-credentials=false
        - --bind-address=127.0.0.1
        - --v=1
        env:
        - {name: KUBERNETES_SERVICE_HOST, value: {{ quote .Host }}}
        - {name: KUBERNETES_SERVICE_PORT, value: {{ quote .Port }}}
        # This adds to the image's public CAs, as cacert does for Ironstack. The setting ca-file would replace them.
        - {name: SSL_CERT_FILE, value: /etc/config/ca.crt}
        resources:
          requests: {cpu: 50m, memory: 64Mi}
        securityContext:
          runAsUser: 1001
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: cloud-config, mountPath: /etc/config, readOnly: true}
      volumes:
      - {name: cloud-config, secret: {secretName: cloud-config}}
