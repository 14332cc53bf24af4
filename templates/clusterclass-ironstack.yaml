apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: ironstack
spec:
  infrastructure:
    naming: {template: "{{ .cluster.name }}"}
    templateRef: {apiVersion: &ironstack ironstack.cluster.x-k8s.io/v1alpha1, kind: IronstackClusterTemplate, name: ironstack}
  controlPlane:
    naming: {template: "{{ .cluster.name }}-control-plane"}
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: ironstack}
    machineInfrastructure:
      templateRef: {apiVersion: *ironstack, kind: IronstackMachineTemplate, name: ironstack-control-plane}
    healthCheck:
      checks: &checks
        nodeStartupTimeoutSeconds: 1200
        # Ready=False is left out, because every Node has that until a CNI is installed.
        unhealthyNodeConditions:
        - {type: Ready, status: Unknown, timeoutSeconds: 120}
      remediation:
        templateRef: &repair {apiVersion: *ironstack, kind: InstanceHARemediationTemplate, name: ironstack}
  workers:
    machineDeployments:
    - class: openstack
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: ironstack-openstack}
      infrastructure:
        templateRef: {apiVersion: *ironstack, kind: IronstackMachineTemplate, name: ironstack-openstack}
      healthCheck:
        checks: *checks
        remediation:
          triggerIf: &workerLimit {unhealthyLessThanOrEqualTo: 20}
          templateRef: *repair
    - class: baremetal
      metadata:
        labels:
          # Cluster API copies this to the Nodes, so that what needs Nova can be kept off them.
          node.cluster.x-k8s.io/bare-metal: "true"
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: ironstack-baremetal}
      infrastructure:
        templateRef: {apiVersion: *ironstack, kind: IronstackMachineTemplate, name: ironstack-baremetal}
      # A worker goes before its successor comes, so a rollout needs no spare host.
      rollout:
        strategy:
          type: RollingUpdate
          rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
      healthCheck:
        checks:
          nodeStartupTimeoutSeconds: 3600
          unhealthyNodeConditions:
          # A host may take minutes to restart.
          - {type: Ready, status: Unknown, timeoutSeconds: 600}
        remediation:
          maxInFlight: 1
          triggerIf: *workerLimit
          templateRef: *repair

  variables:
  - name: identityRef
    required: true
    schema:
      openAPIV3Schema:
        description: The credentials of the cluster and its instances.
        type: object
        required: [name, cloudName]
        properties:
          type: {type: string, enum: [Secret, ClusterIdentity]}
          name: {type: string, minLength: 1}
          cloudName: {type: string, minLength: 1}
          region: {type: string}
  - name: apiServer
    required: false
    schema:
      openAPIV3Schema:
        description: The IronstackCluster's apiServer. Without it, set controlPlaneEndpoint on the Cluster.
        type: object
        x-kubernetes-preserve-unknown-fields: true
  - name: networkName
    required: false
    schema:
      openAPIV3Schema: {type: string, description: "An existing network, in place of one with nodeCIDR and dnsNameservers."}
  - name: nodeCIDR
    required: false
    schema:
      openAPIV3Schema: {type: string, format: cidr, default: 10.6.0.0/24, description: The range of the managed subnet.}
  - name: dnsNameservers
    required: false
    schema:
      openAPIV3Schema: {type: array, items: {type: string}, default: [], description: The name servers of the managed subnet.}
  - name: externalNetworkID
    required: false
    schema:
      openAPIV3Schema: {type: string, description: Where the router leads and floating IPs come from. The default is the only one.}
  - name: managedSecurityGroups
    required: false
    schema:
      openAPIV3Schema:
        description: The IronstackCluster's openStack.managedSecurityGroups. The default has allowAllInClusterTraffic alone.
        type: object
        x-kubernetes-preserve-unknown-fields: true
  - name: tags
    required: false
    schema:
      openAPIV3Schema: {type: array, items: {type: string}, description: "Put on what the cluster makes, and on each later instance."}
  - name: controlPlaneAvailabilityZones
    required: false
    schema:
      openAPIV3Schema: {type: array, items: {type: string}, description: The zones that the control plane is spread over. The default is all.}
  - name: controlPlaneOmitAvailabilityZone
    required: false
    schema:
      openAPIV3Schema: {type: boolean, description: Leaves the zones of the control plane to Nova.}
  - name: bastion
    required: false
    schema:
      openAPIV3Schema:
        description: The IronstackCluster's openStack.bastion.
        type: object
        x-kubernetes-preserve-unknown-fields: true
  - name: cloudProvider
    required: false
    schema:
      openAPIV3Schema:
        description: The IronstackCluster's openStack.cloudProvider. It also changes the instances' kubelets, so adding or removing it replaces them.
        type: object
        x-kubernetes-preserve-unknown-fields: true
  - name: serviceLoadBalancers
    required: false
    schema:
      openAPIV3Schema:
        description: The IronstackCluster's openStack.serviceLoadBalancers. With cloudProvider, the default deletes them with the cluster.
        type: object
        x-kubernetes-preserve-unknown-fields: true
  - name: imageName
    required: true
    schema:
      openAPIV3Schema: {type: string, minLength: 1, description: The instances' image. Change it together with the version.}
  - name: sshKeyName
    required: false
    schema:
      openAPIV3Schema: {type: string, description: The instances' key pair.}
  - name: securityGroups
    required: false
    schema:
      openAPIV3Schema:
        description: Existing groups that the instances get beside the managed one, each with an id or a filter.
        type: array
        items: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - name: rootVolume
    required: false
    schema:
      openAPIV3Schema:
        description: Each instance's root volume. Without one, it boots from the flavor's disk.
        type: object
        properties:
          sizeGiB: {type: integer, minimum: 1}
          type: {type: string}
          availabilityZone:
            type: object
            properties:
              from: {type: string, enum: [Name, Machine]}
              name: {type: string}
  - name: rootVolumeGiB
    required: false
    schema:
      openAPIV3Schema: {type: integer, minimum: 0, description: "The size of each instance's root volume, in place of rootVolume.sizeGiB. With 0, there is none."}
  - name: controlPlaneFlavor
    required: true
    schema:
      openAPIV3Schema: {type: string, minLength: 1, description: The flavor of the control plane.}
  - name: workerFlavor
    required: false
    schema:
      openAPIV3Schema: {type: string, minLength: 1, description: The flavor of the workers. The class openstack needs it.}
  - name: workerAvailabilityZone
    required: false
    schema:
      openAPIV3Schema: {type: string, description: The zone of those workers whose deployment has no failureDomain.}
  - name: bareMetal
    required: false
    schema:
      openAPIV3Schema:
        description: The bareMetal of the workers' machines, where reuseHost defaults to true. The class baremetal needs it.
        type: object
        x-kubernetes-preserve-unknown-fields: true
        required: [image]
        properties:
          image: {type: object, x-kubernetes-preserve-unknown-fields: true}
          reuseHost: {type: boolean, default: true}
  - name: bareMetalCIDR
    required: false
    schema:
      openAPIV3Schema: {type: string, format: cidr, description: "The hosts' addresses, which the instances' security groups let in."}

  patches:
  - name: identityRef
    definitions:
    - selector: &cluster {apiVersion: *ironstack, kind: IronstackClusterTemplate, matchResources: {infrastructureCluster: true}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/openStack/identityRef, valueFrom: {variable: identityRef}}
  - name: managedSubnet
    enabledIf: "{{ empty .networkName }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - op: replace
        path: /spec/template/spec/openStack/managedSubnets
        valueFrom:
          template: "[{cidr: {{ toJson .nodeCIDR }}, dnsNameservers: {{ toJson .dnsNameservers }}}]"
  - name: networkName
    enabledIf: "{{ not (empty .networkName) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: remove, path: /spec/template/spec/openStack/managedSubnets}
      - {op: add, path: /spec/template/spec/openStack/network, valueFrom: {template: "{filter: {name: {{ toJson .networkName }}}}"}}
  - name: externalNetworkID
    enabledIf: "{{ not (empty .externalNetworkID) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/externalNetwork, valueFrom: {template: "{id: {{ toJson .externalNetworkID }}}"}}
  - name: tags
    enabledIf: "{{ not (empty .tags) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/tags, valueFrom: {variable: tags}}
  - name: controlPlaneAvailabilityZones
    enabledIf: "{{ not (empty .controlPlaneAvailabilityZones) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/controlPlaneAvailabilityZones, valueFrom: {variable: controlPlaneAvailabilityZones}}
  - name: controlPlaneOmitAvailabilityZone
    enabledIf: "{{ not (empty .controlPlaneOmitAvailabilityZone) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/controlPlaneOmitAvailabilityZone, value: true}
  - name: bastion
    enabledIf: "{{ not (empty .bastion) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/bastion, valueFrom: {variable: bastion}}
  # An empty managedSecurityGroups, apiServer or keepalived has a meaning, so their patches ask for the key.
  - name: managedSecurityGroups
    enabledIf: '{{ hasKey . "managedSecurityGroups" }}'
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: replace, path: /spec/template/spec/openStack/managedSecurityGroups, valueFrom: {variable: managedSecurityGroups}}
  - name: bareMetalCIDR
    enabledIf: "{{ not (empty .bareMetalCIDR) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - op: add
        path: /spec/template/spec/openStack/managedSecurityGroups/clusterNodesSecurityGroupRules
        valueFrom:
          template: |
            {{- range (default dict .managedSecurityGroups).clusterNodesSecurityGroupRules }}
            - {{ toJson . }}
            {{- end }}
            - {name: hosts, direction: ingress, remoteIPPrefix: {{ toJson .bareMetalCIDR }}}
  - name: apiServer
    enabledIf: '{{ hasKey . "apiServer" }}'
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/apiServer, valueFrom: {variable: apiServer}}
  - name: keepalived
    enabledIf: '{{ hasKey (default dict .apiServer) "keepalived" }}'
    definitions:
    - selector: &kubeadm {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}
      jsonPatches:
      - op: add
        path: /spec/template/spec/kubeadmConfigSpec/files
        valueFrom:
          template: |
            - path: /etc/kubernetes/manifests/keepalived.yaml
              owner: root:root
              permissions: "0600"
              contentFrom:
                secret: {name: "{{ .builtin.cluster.name }}-keepalived", key: keepalived.yaml}
  # By itself kubeadm gives the endpoint one minute to answer, and then fails for good. This is a patch because
  # the template of a class that is installed cannot change. In joinConfiguration it would roll every control plane.
  - name: endpointTimeout
    definitions:
    - selector: *kubeadm
      jsonPatches:
      - {op: add, path: /spec/template/spec/kubeadmConfigSpec/initConfiguration/timeouts, value: {kubernetesAPICallSeconds: 300}}
  - name: port
    enabledIf: '{{ hasKey (default dict .apiServer) "port" }}'
    definitions:
    - selector: *kubeadm
      jsonPatches:
      - {op: replace, path: /spec/template/spec/kubeadmConfigSpec/initConfiguration/localAPIEndpoint/bindPort, valueFrom: {variable: apiServer.port}}
      - {op: replace, path: /spec/template/spec/kubeadmConfigSpec/joinConfiguration/controlPlane/localAPIEndpoint/bindPort, valueFrom: {variable: apiServer.port}}
  - name: cloudProvider
    enabledIf: '{{ hasKey . "cloudProvider" }}'
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/cloudProvider, valueFrom: {variable: cloudProvider}}
      - {op: add, path: /spec/template/spec/openStack/serviceLoadBalancers, value: {deletionPolicy: Delete}}
    - selector: *kubeadm
      jsonPatches:
      - op: add
        path: /spec/template/spec/kubeadmConfigSpec/initConfiguration/nodeRegistration/kubeletExtraArgs/0
        value: &external {name: cloud-provider, value: external}
      - {op: add, path: /spec/template/spec/kubeadmConfigSpec/joinConfiguration/nodeRegistration/kubeletExtraArgs/0, value: *external}
    - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, matchResources: {machineDeploymentClass: {names: [openstack]}}}
      jsonPatches:
      - {op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/0, value: *external}
  - name: serviceLoadBalancers
    enabledIf: "{{ not (empty .serviceLoadBalancers) }}"
    definitions:
    - selector: *cluster
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/serviceLoadBalancers, valueFrom: {variable: serviceLoadBalancers}}
  - name: imageName
    definitions:
    - selector: &instances
        apiVersion: *ironstack
        kind: IronstackMachineTemplate
        matchResources: {controlPlane: true, machineDeploymentClass: {names: [openstack]}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/openStack/image/filter/name, valueFrom: {variable: imageName}}
  - name: sshKeyName
    enabledIf: "{{ not (empty .sshKeyName) }}"
    definitions:
    - selector: *instances
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/sshKeyName, valueFrom: {variable: sshKeyName}}
  - name: securityGroups
    enabledIf: "{{ not (empty .securityGroups) }}"
    definitions:
    - selector: *instances
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/securityGroups, valueFrom: {variable: securityGroups}}
  - name: rootVolume
    enabledIf: '{{ not (or (empty .rootVolume) (hasKey . "rootVolumeGiB")) }}'
    definitions:
    - selector: *instances
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/rootVolume, valueFrom: {variable: rootVolume}}
  - name: rootVolumeGiB
    enabledIf: "{{ not (empty .rootVolumeGiB) }}"
    definitions:
    - selector: *instances
      jsonPatches:
      - op: add
        path: /spec/template/spec/openStack/rootVolume
        valueFrom:
          template: '{{ merge (dict "sizeGiB" .rootVolumeGiB) (default dict .rootVolume) | toJson }}'
  - name: flavors
    definitions:
    - selector: {apiVersion: *ironstack, kind: IronstackMachineTemplate, matchResources: {controlPlane: true}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/openStack/flavor, valueFrom: {variable: controlPlaneFlavor}}
    - selector: &workers {apiVersion: *ironstack, kind: IronstackMachineTemplate, matchResources: {machineDeploymentClass: {names: [openstack]}}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/openStack/flavor, valueFrom: {variable: workerFlavor}}
  - name: workerAvailabilityZone
    enabledIf: "{{ not (empty .workerAvailabilityZone) }}"
    definitions:
    - selector: *workers
      jsonPatches:
      - {op: add, path: /spec/template/spec/openStack/availabilityZone, valueFrom: {variable: workerAvailabilityZone}}
  - name: bareMetal
    definitions:
    - selector: {apiVersion: *ironstack, kind: IronstackMachineTemplate, matchResources: {machineDeploymentClass: {names: [baremetal]}}}
      jsonPatches:
      - {op: replace, path: /spec/template/spec/bareMetal, valueFrom: {variable: bareMetal}}
---
# A template must be valid before it is patched. Whatever is named "patched" here is always replaced.
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackClusterTemplate
metadata:
  name: ironstack
spec:
  template:
    spec:
      openStack:
        identityRef: {name: patched, cloudName: patched}
        managedSubnets:
        - cidr: 10.6.0.0/24
        managedSecurityGroups:
          allowAllInClusterTraffic: true
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: ironstack
spec:
  template:
    spec:
      kubeadmConfigSpec:
        initConfiguration:
          localAPIEndpoint: {bindPort: 6443}
          # cloud-init fills in the name and the ID, so a Node finds its Machine with no cloud provider.
          nodeRegistration: &node
            name: "{{ local_hostname }}"
            kubeletExtraArgs:
            - {name: provider-id, value: "openstack:///{{ instance_id }}"}
        joinConfiguration:
          controlPlane:
            localAPIEndpoint: {bindPort: 6443}
          nodeRegistration: *node
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ironstack-control-plane
spec:
  template:
    spec:
      openStack:
        flavor: patched
        image: {filter: {name: patched}}
        managedServerGroup: {policy: soft-anti-affinity}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ironstack-openstack
spec:
  template:
    spec:
      openStack:
        flavor: patched
        image: {filter: {name: patched}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: ironstack-openstack
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          kubeletExtraArgs:
          - {name: provider-id, value: "openstack:///{{ instance_id }}"}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: IronstackMachineTemplate
metadata:
  name: ironstack-baremetal
spec:
  template:
    spec:
      bareMetal:
        image: {url: "https://patched.invalid/image", checksum: "0000000000000000000000000000000000000000000000000000000000000000"}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: ironstack-baremetal
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          # Never add cloud-provider=external here: OpenStack's controller cannot initialize a host, which would stay tainted.
          kubeletExtraArgs:
          - {name: provider-id, value: "{{ ds.meta_data.provider_id }}"}
---
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: InstanceHARemediationTemplate
metadata:
  name: ironstack
spec:
  template:
    spec: {}
