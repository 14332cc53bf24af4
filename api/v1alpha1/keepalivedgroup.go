package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What a Service says to a KeepalivedGroup.
const (
	// KeepalivedGroupAnnotation names the group that is to announce a Service's addresses.
	KeepalivedGroupAnnotation = Group + "/keepalived-group"
	// AddressesAnnotation lists, with commas, the addresses that a LoadBalancer Service asks for.
	AddressesAnnotation = Group + "/addresses"
	// SpreadVIPsAnnotation, set to "true", gives each of a Service's addresses a home node, to which it returns.
	SpreadVIPsAnnotation = Group + "/spread-vips"
	// LoadBalancerClass, as a Service's loadBalancerClass, keeps other load balancers from giving it an address.
	LoadBalancerClass = Group + "/keepalived"
)

// KeepalivedGroup is a set of nodes that announce the addresses of Services, each from one node at a time.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=ironstack,shortName=iskg
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Interface",type=string,JSONPath=`.spec.interface`
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=`.status.readyNodes`
// +kubebuilder:printcolumn:name="Services",type=string,JSONPath=`.status.conditions[?(@.type=="ServicesAccepted")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z0-9-]{1,40}$')",message="the name must have at most 40 characters, and no dot"
type KeepalivedGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec KeepalivedGroupSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status KeepalivedGroupStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (g *KeepalivedGroup) GetConditions() []metav1.Condition { return g.Status.Conditions }

// SetConditions replaces the conditions.
func (g *KeepalivedGroup) SetConditions(conditions []metav1.Condition) {
	g.Status.Conditions = conditions
}

// KeepalivedGroupList is a list of KeepalivedGroups.
//
// +kubebuilder:object:root=true
type KeepalivedGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []KeepalivedGroup `json:"items"`
}

// KeepalivedGroupSpec says where a group runs and what it may announce.
//
// +kubebuilder:validation:XValidation:rule="has(self.interface) != has(self.interfaceFromIP)",message="set either interface or interfaceFromIP",fieldPath=".interface"
// +kubebuilder:validation:XValidation:rule="!has(self.addressPool) || self.addressPool.all(r, !isIP(r.start) || !isIP(r.end) || self.allowedCIDRs.exists(c, isCIDR(c) && cidr(c).containsIP(r.start) && cidr(c).containsIP(r.end)))",message="each range must lie within one of allowedCIDRs",fieldPath=".addressPool"
type KeepalivedGroupSpec struct {
	// interface carries the addresses and the adverts, on every node.
	// +optional
	Interface InterfaceName `json:"interface,omitempty"`

	// interfaceFromIP takes, on each node, the interface that has the route to this address.
	// +optional
	InterfaceFromIP IPAddress `json:"interfaceFromIP,omitempty"`

	// segment names the network that the interface is on.
	// +optional
	Segment SegmentName `json:"segment,omitempty"`

	// nodeSelector picks the group's nodes, of which there can be 254. The default is all.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// tolerations let the group run on nodes with taints.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// namespaceSelector picks the namespaces whose Services may use the group. The default is all.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// allowedCIDRs hold every address that the group may announce. Leave out the gateway's, and all else that is in use.
	// +required
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	AllowedCIDRs []CIDR `json:"allowedCIDRs"`

	// addressPool holds the addresses for LoadBalancer Services that ask for none in particular.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	AddressPool []AddressRange `json:"addressPool,omitempty"`

	// maxAddressesPerNamespace keeps one tenant from taking all 255 router IDs of the segment. The default is 64.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=255
	MaxAddressesPerNamespace int32 `json:"maxAddressesPerNamespace,omitempty"`

	// unicastEnabled sends the adverts to each node, for networks that carry no multicast.
	// +optional
	UnicastEnabled bool `json:"unicastEnabled,omitempty"`

	// pinnedRouterIDs fix the router IDs of some addresses. The others get free ones.
	// +optional
	// +listType=map
	// +listMapKey=routerID
	// +kubebuilder:validation:MaxItems=255
	PinnedRouterIDs []PinnedRouterID `json:"pinnedRouterIDs,omitempty"`

	VRRPOptions `json:",inline"`
}

// PinnedRouterID ties a router ID to an address.
type PinnedRouterID struct {
	// address is an address that a Service has, or will have.
	// +required
	Address IPAddress `json:"address"`

	// routerID is kept for that address.
	// +required
	RouterID RouterID `json:"routerID"`
}

// KeepalivedGroupStatus is what was last seen of a group.
type KeepalivedGroupStatus struct {
	// conditions are Ready, which is about the nodes, ServicesAccepted and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// readyNodes is the number of nodes that take part.
	// +optional
	ReadyNodes int32 `json:"readyNodes,omitempty"`

	// vips are the addresses that the group announces. If an edit drops their annotation, it is put back from here.
	// +optional
	// +listType=atomic
	VIPs []VIP `json:"vips,omitempty"`

	// heardRouterIDs are those under which the nodes hear addresses that are not the group's. No address on the segment is given one,
	// unless it is pinned.
	// +optional
	// +listType=atomic
	HeardRouterIDs []RouterID `json:"heardRouterIDs,omitempty"`
}
