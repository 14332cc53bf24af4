package v1alpha1

// ManagedSecurityGroups are the rules that the cluster's groups get beside the built-in ones.
// They can change at any time. Rules that others add to the groups are left alone.
//
// +kubebuilder:validation:XValidation:rule="!self.?allowPodCIDRs.orValue(false) || self.?allowAllInClusterTraffic.orValue(false)",message="needs allowAllInClusterTraffic, because it opens every port of the nodes to the pods",fieldPath=".allowPodCIDRs"
type ManagedSecurityGroups struct {
	// allowAllInClusterTraffic lets the control plane and the workers reach each other on any port and protocol.
	// +optional
	AllowAllInClusterTraffic bool `json:"allowAllInClusterTraffic,omitempty"`

	// allowPodCIDRs lets pods' packets pass between the nodes with no tunnel. The groups let in the Cluster's pod CIDRs, and
	// each later machine has them as allowed address pairs on the cluster's network. status.openStack.podCIDRs lists those in effect:
	// none on another project's network or where Neutron refuses address pairs, and none that overlaps the cluster's own addresses.
	// +optional
	AllowPodCIDRs bool `json:"allowPodCIDRs,omitempty"`

	// clusterNodesSecurityGroupRules are for the control plane and the workers.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	ClusterNodesSecurityGroupRules []SecurityGroupRule `json:"clusterNodesSecurityGroupRules,omitempty"`

	// controlPlaneNodesSecurityGroupRules are for the control plane.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	ControlPlaneNodesSecurityGroupRules []SecurityGroupRule `json:"controlPlaneNodesSecurityGroupRules,omitempty"`

	// workerNodesSecurityGroupRules are for the workers.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	WorkerNodesSecurityGroupRules []SecurityGroupRule `json:"workerNodesSecurityGroupRules,omitempty"`
}

// ManagedGroup is one of a cluster's security groups.
//
// +kubebuilder:validation:Enum=bastion;controlplane;worker
type ManagedGroup string

// The managed security groups.
const (
	ManagedGroupBastion      ManagedGroup = "bastion"
	ManagedGroupControlPlane ManagedGroup = "controlplane"
	ManagedGroupWorker       ManagedGroup = "worker"
)

// SecurityGroupRule lets some traffic pass. With no remote, that is from or to anywhere.
//
// +kubebuilder:validation:XValidation:rule="[has(self.remoteGroupID), has(self.remoteIPPrefix), has(self.remoteManagedGroups)].filter(set, set).size() <= 1",message="set at most one of remoteGroupID, remoteIPPrefix and remoteManagedGroups"
// +kubebuilder:validation:XValidation:rule="has(self.protocol) || !has(self.portRangeMin) && !has(self.portRangeMax)",message="is needed for a range of ports",fieldPath=".protocol",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.portRangeMin) || !has(self.portRangeMax)",message="is needed with portRangeMax",fieldPath=".portRangeMin",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.etherType) || !has(self.remoteIPPrefix) || self.remoteIPPrefix.contains(':') == (self.etherType == 'IPv6')",message="is not the IP version of remoteIPPrefix",fieldPath=".etherType"
// +kubebuilder:validation:XValidation:rule="!has(self.portRangeMin) || !has(self.portRangeMax) || !has(self.protocol) || !(self.protocol in ['tcp', 'udp', 'sctp', '6', '17', '132']) || self.portRangeMin <= self.portRangeMax",message="must not be below portRangeMin",fieldPath=".portRangeMax"
type SecurityGroupRule struct {
	// name identifies the rule here, and in messages.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=190
	Name string `json:"name"`

	// description is that of a new rule in Neutron, before the cluster's mark. The default is the name.
	// +optional
	// +kubebuilder:validation:MaxLength=190
	Description string `json:"description,omitempty"`

	// direction is seen from the machine.
	// +required
	// +kubebuilder:validation:Enum=ingress;egress
	Direction string `json:"direction"`

	// etherType defaults to that of remoteIPPrefix. A rule for a remote group is made for each IP version of the cluster,
	// and any other for IPv4.
	// +optional
	// +kubebuilder:validation:Enum=IPv4;IPv6
	EtherType string `json:"etherType,omitempty"`

	// protocol is a name that Neutron knows, such as tcp, udp or icmp, or a number in quotes. The default is any.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9-]+$`
	Protocol string `json:"protocol,omitempty"`

	// portRangeMin is the first port, or the type of ICMP.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	PortRangeMin *int32 `json:"portRangeMin,omitempty"`

	// portRangeMax is the last port, which defaults to the first, or the code of ICMP.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	PortRangeMax *int32 `json:"portRangeMax,omitempty"`

	// remoteGroupID is a security group whose ports are at the other end.
	// +optional
	RemoteGroupID UUID `json:"remoteGroupID,omitempty"`

	// remoteIPPrefix is the address or the CIDR at the other end.
	// +optional
	// +kubebuilder:validation:MaxLength=49
	// +kubebuilder:validation:XValidation:rule="isIP(self) || isCIDR(self)",message="must be an IP address or a CIDR"
	RemoteIPPrefix string `json:"remoteIPPrefix,omitempty"`

	// remoteManagedGroups are the cluster's own groups at the other end. The bastion's counts only while there is a bastion.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=3
	RemoteManagedGroups []ManagedGroup `json:"remoteManagedGroups,omitempty"`
}
