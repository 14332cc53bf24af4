apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: cinder.csi.openstack.org}
spec:
  attachRequired: true
  podInfoOnMount: true
  volumeLifecycleModes: [Persistent, Ephemeral]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: cinder
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: cinder.csi.openstack.org
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: csi-cinder-controller-sa, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "ironstack:csi-cinder-controller"}
rules:
- {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, update]}
- {apiGroups: [""], resources: [persistentvolumeclaims/status], verbs: [patch]}
- {apiGroups: [""], resources: [nodes, pods], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [list, watch, create, update, patch]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses, csinodes, volumeattributesclasses], verbs: [get, list, watch]}
- {apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [get, list, watch, patch]}
- {apiGroups: [storage.k8s.io], resources: [volumeattachments/status], verbs: [patch]}
- {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots, volumesnapshotclasses], verbs: [get, list, watch]}
- {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotcontents], verbs: [get, list, watch, update, patch]}
- {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotcontents/status], verbs: [update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "ironstack:csi-cinder-controller"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "ironstack:csi-cinder-controller"}
subjects:
- {kind: ServiceAccount, name: csi-cinder-controller-sa, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "ironstack:csi-cinder-controller", namespace: kube-system}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "ironstack:csi-cinder-controller", namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "ironstack:csi-cinder-controller"}
subjects:
- {kind: ServiceAccount, name: csi-cinder-controller-sa, namespace: kube-system}
---
# One on each node of the control plane: the credentials stay off the workers, and a standby is there to move the volumes of a dead hypervisor.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: csi-cinder-controllerplugin, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: csi-cinder-controllerplugin}
  template:
    metadata:
      labels: {app: csi-cinder-controllerplugin}
      annotations: {ironstack.cluster.x-k8s.io/config-digest: {{ quote .Digest }}}
    spec:
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
      priorityClassName: system-cluster-critical
      serviceAccountName: csi-cinder-controller-sa
      containers:
      - name: cinder-csi-plugin
        image: {{ quote (.Image "cinder-csi-plugin") }}
        command: [/bin/cinder-csi-plugin]
        args:
        - --endpoint=unix://csi/csi.sock
        - --provide-node-service=false
        - --cloud-config=/etc/config/cloud.conf
        - {{ quote (print "--cluster=" .ClusterName) }}
        - --with-topology={{ .CinderCSI.Topology }}
        - --pvc-annotations
        - --v=1
        env:
        - {name: SSL_CERT_FILE, value: /etc/config/ca.crt}
        volumeMounts:
        - {name: socket, mountPath: /csi}
        - {name: cloud-config, mountPath: /etc/config, readOnly: true}
      - name: csi-provisioner
        image: {{ quote (.Sidecar "csi-provisioner" .Spec.CinderCSI.SidecarVersions.Provisioner) }}
        args: [--csi-address=/csi/csi.sock, --leader-election, --timeout=3m, --default-fstype=ext4, --extra-create-metadata]
        volumeMounts: [{name: socket, mountPath: /csi}]
      - name: csi-attacher
        image: {{ quote (.Sidecar "csi-attacher" .Spec.CinderCSI.SidecarVersions.Attacher) }}
        args: [--csi-address=/csi/csi.sock, --leader-election, --timeout=3m, --default-fstype=ext4]
        volumeMounts: [{name: socket, mountPath: /csi}]
      - name: csi-resizer
        image: {{ quote (.Sidecar "csi-resizer" .Spec.CinderCSI.SidecarVersions.Resizer) }}
        args: [--csi-address=/csi/csi.sock, --leader-election, --timeout=3m, --handle-volume-inuse-error=false]
        volumeMounts: [{name: socket, mountPath: /csi}]
      - name: csi-snapshotter
        image: {{ quote (.Sidecar "csi-snapshotter" .Spec.CinderCSI.SidecarVersions.Snapshotter) }}
        args: [--csi-address=/csi/csi.sock, --leader-election, --timeout=3m, --extra-create-metadata]
        volumeMounts: [{name: socket, mountPath: /csi}]
      volumes:
      - {name: socket, emptyDir: {}}
      - {name: cloud-config, secret: {secretName: cloud-config}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: csi-cinder-nodeplugin, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: csi-cinder-nodeplugin}
  template:
    metadata:
      labels: {app: csi-cinder-nodeplugin}
    spec:
      # It needs no credentials. It reads its instance's ID from the config drive or the metadata service, which a host lacks.
      hostNetwork: true
      automountServiceAccountToken: false
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: node.cluster.x-k8s.io/bare-metal, operator: DoesNotExist}]
      tolerations: [{operator: Exists}]
      priorityClassName: system-node-critical
      containers:
      - name: cinder-csi-plugin
        image: {{ quote (.Image "cinder-csi-plugin") }}
        command: [/bin/cinder-csi-plugin]
        args:
        - --endpoint=unix://csi/csi.sock
        - --provide-controller-service=false
        - --with-topology={{ .CinderCSI.Topology }}
        - --v=1
        securityContext: {privileged: true}
        volumeMounts:
        - {name: socket, mountPath: /csi}
        - {name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}
        - {name: devices, mountPath: /dev, mountPropagation: HostToContainer}
      - name: node-driver-registrar
        image: {{ quote (.Sidecar "csi-node-driver-registrar" .Spec.CinderCSI.SidecarVersions.NodeDriverRegistrar) }}
        args: [--csi-address=/csi/csi.sock, --kubelet-registration-path=/var/lib/kubelet/plugins/cinder.csi.openstack.org/csi.sock]
        volumeMounts:
        - {name: socket, mountPath: /csi}
        - {name: registration, mountPath: /registration}
      volumes:
      - {name: socket, hostPath: {path: /var/lib/kubelet/plugins/cinder.csi.openstack.org, type: DirectoryOrCreate}}
      - {name: registration, hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}}
      - {name: kubelet, hostPath: {path: /var/lib/kubelet, type: Directory}}
      - {name: devices, hostPath: {path: /dev, type: Directory}}
