package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// IronstackClusterStatus is what was last seen of a cluster's infrastructure.
type IronstackClusterStatus struct {
	// conditions are Ready, Synced and Paused and, where they apply, BastionReady, ServerGroupsReady and CloudProviderApplied.
	// Once the cluster is provisioned, Ready stays True until its deletion, and Synced tells of any problem.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// initialization tells Cluster API that machines can be made.
	// +optional
	Initialization InitializationStatus `json:"initialization,omitempty,omitzero"`

	// failureDomains are bareMetal.controlPlaneFailureDomains and Nova's availability zones.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	FailureDomains []clusterv1.FailureDomain `json:"failureDomains,omitempty"`

	// openStack is what spec.openStack resolved to, or made.
	// +optional
	OpenStack *OpenStackClusterStatus `json:"openStack,omitempty"`

	// apiServer is the endpoint that spec.apiServer asks for, once it has its address.
	// +optional
	APIServer *APIServerStatus `json:"apiServer,omitempty"`

	// bastion is how the bastion is reached.
	// +optional
	Bastion *BastionStatus `json:"bastion,omitempty"`

	// serverGroups are the managed server groups of the cluster's machines.
	// +optional
	// +listType=atomic
	ServerGroups []ServerGroupStatus `json:"serverGroups,omitempty"`

	// record repeats the cluster's annotations. If an edit drops them, they are put back from here.
	// +optional
	Record IronstackClusterRecord `json:"record,omitempty,omitzero"`
}

// OpenStackClusterStatus is a cluster's network.
type OpenStackClusterStatus struct {
	// observedGeneration is the generation that was resolved. Until the spec changes, the cluster keeps to these IDs.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// network is the default network of the machines.
	// +required
	Network OpenStackResource `json:"network"`

	// portSecurity is false if the network's ports have none by default.
	// +optional
	PortSecurity *bool `json:"portSecurity,omitempty"`

	// subnets are those of managedSubnets or subnets.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2
	Subnets []OpenStackSubnet `json:"subnets,omitempty"`

	// externalNetwork is that of spec.openStack.externalNetwork.
	// +optional
	ExternalNetwork *OpenStackResource `json:"externalNetwork,omitempty"`

	// router is the managed router, or that of spec.openStack.router.
	// +optional
	Router *OpenStackRouter `json:"router,omitempty"`

	// securityGroups are the managed groups.
	// +optional
	// +listType=map
	// +listMapKey=role
	SecurityGroups []SecurityGroupStatus `json:"securityGroups,omitempty"`

	// podCIDRs are those of the Cluster that managedSecurityGroups.allowPodCIDRs has taken effect for.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	PodCIDRs []CIDR `json:"podCIDRs,omitempty"`
}

// OpenStackResource identifies a resource of a cloud.
type OpenStackResource struct {
	// id is the resource's ID.
	// +required
	ID string `json:"id"`

	// name is the resource's name.
	// +optional
	Name string `json:"name,omitempty"`
}

// OpenStackSubnet is a subnet of a cluster.
type OpenStackSubnet struct {
	OpenStackResource `json:",inline"`

	// cidr is the subnet's range.
	// +optional
	CIDR CIDR `json:"cidr,omitempty"`
}

// OpenStackRouter is a cluster's router.
type OpenStackRouter struct {
	OpenStackResource `json:",inline"`

	// externalIPs are the addresses from which the machines reach the outside.
	// +optional
	// +listType=atomic
	ExternalIPs []string `json:"externalIPs,omitempty"`
}

// SecurityGroupStatus is a managed security group.
type SecurityGroupStatus struct {
	// role says whose group it is.
	// +required
	Role ManagedGroup `json:"role"`

	OpenStackResource `json:",inline"`
}

// ServerGroupStatus is a managed server group.
type ServerGroupStatus struct {
	// for is whose group it is: control-plane, deployment/<name>, set/<name>, or machines for those that belong to none.
	// +required
	For string `json:"for"`

	// policy is the group's policy.
	// +required
	Policy ServerGroupPolicy `json:"policy"`

	OpenStackResource `json:",inline"`
}

// APIServerStatus is a cluster's endpoint.
type APIServerStatus struct {
	// fixedIP is the address of the load balancer, or the one that the control plane holds.
	// +optional
	FixedIP string `json:"fixedIP,omitempty"`

	// subnetIDs are where a control plane that holds fixedIP has its ports: that address's subnet, and one of the other IP version.
	// They are empty if the address is not on the cluster's network.
	// +optional
	// +listType=atomic
	SubnetIDs []string `json:"subnetIDs,omitempty"`

	// floatingIP is the floating IP that leads to it.
	// +optional
	FloatingIP string `json:"floatingIP,omitempty"`

	// loadBalancer is the managed load balancer.
	// +optional
	LoadBalancer *OpenStackResource `json:"loadBalancer,omitempty"`

	// members are the IronstackMachines that the load balancer, or the floating IP alone, leads to.
	// +optional
	// +listType=set
	Members []string `json:"members,omitempty"`

	// pendingMembers are the IronstackMachines that the load balancer will lead to once their API server serves.
	// +optional
	// +listType=set
	PendingMembers []string `json:"pendingMembers,omitempty"`
}

// BastionStatus is how a bastion is reached.
type BastionStatus struct {
	// fixedIP is its address on its first port.
	// +optional
	FixedIP string `json:"fixedIP,omitempty"`

	// floatingIP leads to that from outside.
	// +optional
	FloatingIP string `json:"floatingIP,omitempty"`
}

// IronstackClusterRecord is who a cluster is and what it has made.
type IronstackClusterRecord struct {
	// id is the cluster's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on every resource that the cluster made.
	// +optional
	Mark string `json:"mark,omitempty"`

	// projectID is the project that holds the resources.
	// +optional
	ProjectID string `json:"projectID,omitempty"`

	// region is the region that holds the resources.
	// +optional
	Region string `json:"region,omitempty"`

	// resources are those that the cluster has made, or asked for.
	// +optional
	// +listType=map
	// +listMapKey=role
	Resources []ClusterResource `json:"resources,omitempty"`

	// vips has the claim of the control plane's keepalived.
	// +optional
	// +listType=atomic
	VIPs []VIP `json:"vips,omitempty"`
}

// ClusterResource is a resource that a cluster has made, or asked for.
type ClusterResource struct {
	// role is what the resource is to the cluster, such as network or security-group/worker.
	// +required
	Role string `json:"role"`

	// requests counts the create requests that may have taken effect.
	// +optional
	Requests int32 `json:"requests,omitempty"`

	// id is the resource's ID, once that is known.
	// +optional
	ID string `json:"id,omitempty"`

	// address is that of a part of the endpoint. If the resource is lost, it is made again with the same.
	// +optional
	Address string `json:"address,omitempty"`
}
