package v1alpha1

// CloudProvider has cloud-provider-openstack and Cinder CSI installed in the workload cluster, by a ClusterResourceSet.
// The kubelets on OpenStack need cloud-provider=external, and the Cluster the label cluster.x-k8s.io/cluster-name.
// The workload cluster's admins can read the credentials that it gets.
type CloudProvider struct {
	// identityRef selects the credentials that the workload cluster gets. They must be of the cluster's project.
	// The default is the cluster's own, unless an OpenStackClusterIdentity lends those.
	// +optional
	IdentityRef *CloudProviderIdentityReference `json:"identityRef,omitempty"`

	// version is the release of cloud-provider-openstack, v1.32.0 or later. Keep its minor version that of Kubernetes.
	// +optional
	// +kubebuilder:default="v1.34.1"
	Version ImageTag `json:"version,omitempty"`

	// registry is a host, with an optional port and path, that has the folders provider-os and sig-storage.
	// +optional
	// +kubebuilder:default="registry.k8s.io"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]+)?(/[a-z0-9]([a-z0-9._-]*[a-z0-9])?)*$`
	Registry string `json:"registry,omitempty"`

	// loadBalancer says how Services of type LoadBalancer are served.
	// +optional
	LoadBalancer CloudProviderLoadBalancer `json:"loadBalancer,omitempty,omitzero"`

	// cinderCSI says how volumes are served.
	// +optional
	// +kubebuilder:default={}
	CinderCSI CinderCSI `json:"cinderCSI,omitempty,omitzero"`
}

// ImageTag is the tag of a container image.
//
// +kubebuilder:validation:MaxLength=128
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
type ImageTag string

// CloudProviderIdentityReference selects an entry of a clouds.yaml. Its region is always the cluster's.
type CloudProviderIdentityReference struct {
	// name is a Secret in the same namespace, with the key clouds.yaml and, if needed, secure.yaml and cacert.
	// +required
	Name ObjectName `json:"name"`

	// cloudName is the entry of clouds.yaml to use. No other entry reaches the workload cluster.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	CloudName string `json:"cloudName"`
}

// CloudProviderLoadBalancer has the settings of the Services' load balancers.
type CloudProviderLoadBalancer struct {
	// enabled, if false, leaves Services to another controller. In a cloud without Octavia they are left anyway.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// provider is Octavia's provider, such as amphora or ovn. The default is that of the API's load balancer,
	// or else amphora, or else the first that the cloud has. Load balancers that exist keep theirs.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Provider string `json:"provider,omitempty"`
}

// CinderCSI has the settings of Cinder's CSI driver.
type CinderCSI struct {
	// enabled, if false, leaves out the driver and its StorageClass. In a cloud without Cinder they are left out anyway.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// enableTopology makes each volume in the zone of its pod's Node, and keeps the pod in that zone. Without it, volumes are
	// in Cinder's default zone. The default is true, unless none of Cinder's zones has the name of one of Nova's.
	// +optional
	EnableTopology *bool `json:"enableTopology,omitempty"`

	// sidecarVersions are the releases of Kubernetes' CSI sidecars.
	// +optional
	// +kubebuilder:default={}
	SidecarVersions CSISidecarVersions `json:"sidecarVersions,omitempty,omitzero"`
}

// CSISidecarVersions are the tags of the sidecars' images.
type CSISidecarVersions struct {
	// attacher is the tag of csi-attacher.
	// +optional
	// +kubebuilder:default="v4.10.0"
	Attacher ImageTag `json:"attacher,omitempty"`

	// provisioner is the tag of csi-provisioner.
	// +optional
	// +kubebuilder:default="v5.3.0"
	Provisioner ImageTag `json:"provisioner,omitempty"`

	// resizer is the tag of csi-resizer.
	// +optional
	// +kubebuilder:default="v1.14.0"
	Resizer ImageTag `json:"resizer,omitempty"`

	// snapshotter is the tag of csi-snapshotter.
	// +optional
	// +kubebuilder:default="v8.3.0"
	Snapshotter ImageTag `json:"snapshotter,omitempty"`

	// nodeDriverRegistrar is the tag of csi-node-driver-registrar.
	// +optional
	// +kubebuilder:default="v2.15.0"
	NodeDriverRegistrar ImageTag `json:"nodeDriverRegistrar,omitempty"`
}

// ServiceLoadBalancers are those that cloud-provider-openstack has made for the workload cluster's Services.
type ServiceLoadBalancers struct {
	// deletionPolicy says what becomes of them when the cluster is deleted. Delete takes those on the cluster's subnets that serve
	// no other cluster, with the floating IPs and security groups that were made for them. A floating IP stays if a Service names it
	// or asks to keep it. No volume is ever deleted. With Retain, one on a managed subnet holds up the cluster's deletion.
	// +optional
	// +kubebuilder:default=Retain
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// clusterName is the --cluster-name of a cloud provider that you have installed yourself, which is kubernetes unless you set it.
	// Other clusters may have the same, so it needs managedSubnets, and counts only while no other instance is on them.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[^_]+$`
	ClusterName string `json:"clusterName,omitempty"`
}

// DeletesServiceLoadBalancers reports whether the load balancers of Services go with the cluster.
func (s *IronstackClusterSpec) DeletesServiceLoadBalancers() bool {
	return s.OpenStack != nil && s.OpenStack.ServiceLoadBalancers != nil &&
		s.OpenStack.ServiceLoadBalancers.DeletionPolicy == DeletionPolicyDelete
}
