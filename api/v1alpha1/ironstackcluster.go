package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// IronstackCluster is the infrastructure of a Cluster API Cluster, and holds the defaults of its machines.
// Until it is provisioned nearly every field can change. From then on, an edit that would cut off its machines is refused.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=isc
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="Synced")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint.host`
// +kubebuilder:printcolumn:name="Network",type=string,JSONPath=`.status.openStack.network.name`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.spec.controlPlaneEndpoint) || (has(self.spec.controlPlaneEndpoint) ? has(oldSelf.spec.controlPlaneEndpoint) && self.spec.controlPlaneEndpoint == oldSelf.spec.controlPlaneEndpoint : !has(oldSelf.spec.controlPlaneEndpoint))",message="is immutable once set, because Cluster API copies it once",fieldPath=".spec.controlPlaneEndpoint"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.spec.openStack) || has(self.spec.openStack)",message="cannot be removed",fieldPath=".spec.openStack"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || has(self.spec.openStack.managedSubnets) == has(oldSelf.spec.openStack.managedSubnets)",message="cannot be added or removed once the cluster is provisioned: its machines would be on two networks",fieldPath=".spec.openStack.managedSubnets"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || !has(self.spec.openStack.managedSubnets) || !oldSelf.status.?openStack.?subnets.hasValue() || oldSelf.status.openStack.subnets.all(made, !has(made.cidr) || self.spec.openStack.managedSubnets.exists(s, cidr(s.cidr) == cidr(made.cidr)))",message="a subnet that has been made must stay, with its cidr",fieldPath=".spec.openStack.managedSubnets"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || !has(self.spec.openStack.managedSubnets) || (has(self.spec.openStack.router) ? has(oldSelf.spec.openStack.router) && self.spec.openStack.router == oldSelf.spec.openStack.router : !has(oldSelf.spec.openStack.router))",message="cannot change once the managed subnets are attached to it",fieldPath=".spec.openStack.router"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || !has(oldSelf.spec.openStack.externalNetwork) || !oldSelf.status.?openStack.?externalNetwork.hasValue() || has(self.spec.openStack.externalNetwork) && self.spec.openStack.externalNetwork == oldSelf.spec.openStack.externalNetwork",message="cannot change once the cluster is provisioned: its floating IPs and its router are on it",fieldPath=".spec.openStack.externalNetwork"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || self.spec.openStack.?enableExternalNetwork.orValue(true) || !oldSelf.spec.openStack.?enableExternalNetwork.orValue(true)",message="cannot be turned off once the cluster is provisioned",fieldPath=".spec.openStack.enableExternalNetwork"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || has(self.spec.openStack.managedSecurityGroups) == has(oldSelf.spec.openStack.managedSecurityGroups) || !has(self.spec.openStack.managedSecurityGroups) && !self.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true)",message="cannot be added or removed once the cluster is provisioned, because old and new machines would not reach each other; its rules can change",fieldPath=".spec.openStack.managedSecurityGroups"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !has(oldSelf.spec.openStack) || !has(self.spec.openStack) || self.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true) == oldSelf.spec.openStack.?managedNetwork.?enablePortSecurity.orValue(true)",message="cannot change once the cluster is provisioned, because old and new machines would not reach each other",fieldPath=".spec.openStack.managedNetwork.enablePortSecurity"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || has(self.spec.apiServer) || !has(oldSelf.spec.apiServer)",message="cannot be removed once the endpoint has its address",fieldPath=".spec.apiServer"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.port) ? has(oldSelf.spec.apiServer.port) && self.spec.apiServer.port == oldSelf.spec.apiServer.port : !has(oldSelf.spec.apiServer.port))",message="cannot change once the endpoint has its address",fieldPath=".spec.apiServer.port"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.fixedIP) ? has(oldSelf.spec.apiServer.fixedIP) && self.spec.apiServer.fixedIP == oldSelf.spec.apiServer.fixedIP : !has(oldSelf.spec.apiServer.fixedIP))",message="cannot change once the endpoint has its address",fieldPath=".spec.apiServer.fixedIP"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (has(self.spec.apiServer.floatingIP) ? has(oldSelf.spec.apiServer.floatingIP) && self.spec.apiServer.floatingIP == oldSelf.spec.apiServer.floatingIP : !has(oldSelf.spec.apiServer.floatingIP))",message="cannot change once the endpoint has its address",fieldPath=".spec.apiServer.floatingIP"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || self.spec.apiServer.?enableFloatingIP.orValue(has(self.spec.openStack)) == oldSelf.spec.apiServer.?enableFloatingIP.orValue(has(oldSelf.spec.openStack))",message="cannot change once the endpoint has its address, so set it to false as you add openStack",fieldPath=".spec.apiServer.enableFloatingIP"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || has(self.spec.apiServer.keepalived) == has(oldSelf.spec.apiServer.keepalived)",message="cannot be added or removed once the endpoint has its address",fieldPath=".spec.apiServer.keepalived"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?keepalived.?fromPool.hasValue() ? oldSelf.spec.apiServer.?keepalived.?fromPool.hasValue() && self.spec.apiServer.keepalived.fromPool == oldSelf.spec.apiServer.keepalived.fromPool : !oldSelf.spec.apiServer.?keepalived.?fromPool.hasValue())",message="cannot change once the endpoint has its address",fieldPath=".spec.apiServer.keepalived.fromPool"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?initialization.?provisioned.orValue(false) || !oldSelf.spec.?apiServer.?keepalived.hasValue() || self.spec.?apiServer.?keepalived.?routerID.orValue(0) in [0, oldSelf.spec.apiServer.keepalived.?routerID.orValue(0)]",message="can only be removed once the cluster is provisioned: old and new nodes would each elect a holder",fieldPath=".spec.apiServer.keepalived.routerID"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || self.spec.apiServer.?managedLoadBalancer.?enabled.orValue(false) == oldSelf.spec.apiServer.?managedLoadBalancer.?enabled.orValue(false)",message="cannot be turned on or off once the endpoint has its address",fieldPath=".spec.apiServer.managedLoadBalancer"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (size(self.spec.apiServer.?managedLoadBalancer.?provider.orValue(\"\")) > 0 ? oldSelf.spec.apiServer.?managedLoadBalancer.?provider.hasValue() && self.spec.apiServer.managedLoadBalancer.provider == oldSelf.spec.apiServer.managedLoadBalancer.provider : size(oldSelf.spec.apiServer.?managedLoadBalancer.?provider.orValue(\"\")) == 0)",message="cannot change once the load balancer has been made",fieldPath=".spec.apiServer.managedLoadBalancer.provider"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?network.hasValue() ? oldSelf.spec.apiServer.?managedLoadBalancer.?network.hasValue() && self.spec.apiServer.managedLoadBalancer.network == oldSelf.spec.apiServer.managedLoadBalancer.network : !oldSelf.spec.apiServer.?managedLoadBalancer.?network.hasValue())",message="cannot change once the load balancer has been made",fieldPath=".spec.apiServer.managedLoadBalancer.network"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?subnets.hasValue() ? oldSelf.spec.apiServer.?managedLoadBalancer.?subnets.hasValue() && self.spec.apiServer.managedLoadBalancer.subnets == oldSelf.spec.apiServer.managedLoadBalancer.subnets : !oldSelf.spec.apiServer.?managedLoadBalancer.?subnets.hasValue())",message="cannot change once the load balancer has been made",fieldPath=".spec.apiServer.managedLoadBalancer.subnets"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue() ? oldSelf.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue() && self.spec.apiServer.managedLoadBalancer.availabilityZone == oldSelf.spec.apiServer.managedLoadBalancer.availabilityZone : !oldSelf.spec.apiServer.?managedLoadBalancer.?availabilityZone.hasValue())",message="cannot change once the load balancer has been made",fieldPath=".spec.apiServer.managedLoadBalancer.availabilityZone"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?apiServer.hasValue() || !has(self.spec.apiServer) || !has(oldSelf.spec.apiServer) || (self.spec.apiServer.?managedLoadBalancer.?flavor.hasValue() ? oldSelf.spec.apiServer.?managedLoadBalancer.?flavor.hasValue() && self.spec.apiServer.managedLoadBalancer.flavor == oldSelf.spec.apiServer.managedLoadBalancer.flavor : !oldSelf.spec.apiServer.?managedLoadBalancer.?flavor.hasValue())",message="cannot change once the load balancer has been made",fieldPath=".spec.apiServer.managedLoadBalancer.flavor"
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name must have at most 63 characters"
type IronstackCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec IronstackClusterSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronstackClusterStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *IronstackCluster) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *IronstackCluster) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// IronstackClusterList is a list of IronstackClusters.
//
// +kubebuilder:object:root=true
type IronstackClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []IronstackCluster `json:"items"`
}

// IronstackClusterSpec describes a cluster's infrastructure.
//
// +kubebuilder:validation:XValidation:rule="has(self.openStack) || !has(self.apiServer) || !self.apiServer.?managedLoadBalancer.?enabled.orValue(false)",message="needs openStack",fieldPath=".apiServer.managedLoadBalancer"
// +kubebuilder:validation:XValidation:rule="has(self.openStack) || !has(self.apiServer) || !has(self.apiServer.floatingIP) && !self.apiServer.?enableFloatingIP.orValue(false)",message="needs openStack",fieldPath=".apiServer.floatingIP"
// +kubebuilder:validation:XValidation:rule="has(self.openStack) || !has(self.apiServer) || has(self.apiServer.fixedIP) || self.apiServer.?keepalived.?fromPool.hasValue() || has(self.apiServer.keepalived) && has(self.controlPlaneEndpoint) && isIP(self.controlPlaneEndpoint.host)",message="without openStack the address must be given: set this, or keepalived.fromPool",fieldPath=".apiServer.fixedIP"
// +kubebuilder:validation:XValidation:rule="!has(self.apiServer) || self.?openStack.?enableExternalNetwork.orValue(true) || !self.apiServer.?enableFloatingIP.orValue(true)",message="must be false when openStack.enableExternalNetwork is",fieldPath=".apiServer.enableFloatingIP"
// +kubebuilder:validation:XValidation:rule="size(self.?bareMetal.?controlPlaneFailureDomains.orValue([])) == 0 || size(self.?openStack.?controlPlaneAvailabilityZones.orValue([])) == 0",message="cannot be set with openStack.controlPlaneAvailabilityZones: a control plane is on hosts or in the cloud",fieldPath=".bareMetal.controlPlaneFailureDomains"
// +kubebuilder:validation:XValidation:rule="!self.?apiServer.?port.hasValue() || !has(self.controlPlaneEndpoint) || self.apiServer.port == self.controlPlaneEndpoint.?port.orValue(6443)",message="must be the port of controlPlaneEndpoint",fieldPath=".apiServer.port"
type IronstackClusterSpec struct {
	// controlPlaneEndpoint is where the workload cluster's API server answers. It may be set on the Cluster instead.
	// With apiServer the controller fills it in, unless you give one, such as a DNS name for that address.
	// +optional
	ControlPlaneEndpoint *APIEndpoint `json:"controlPlaneEndpoint,omitempty"`

	// apiServer says how the endpoint is provided. Without it, the endpoint is your own.
	// +optional
	APIServer *APIServerSpec `json:"apiServer,omitempty"`

	// openStack is the cluster's place in a cloud. Without it, each machine in a cloud brings its own credentials and ports.
	// +optional
	OpenStack *OpenStackClusterSpec `json:"openStack,omitempty"`

	// bareMetal is the cluster's place among the hosts. Machines on hosts do not need it.
	// +optional
	BareMetal *BareMetalClusterSpec `json:"bareMetal,omitempty"`
}

// BareMetalClusterSpec is a cluster's place among the hosts.
type BareMetalClusterSpec struct {
	// controlPlaneFailureDomains spread a control plane on hosts over these values of the host label
	// ironstack.cluster.x-k8s.io/failure-domain. With any, no availability zone of Nova is offered to the control plane.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	ControlPlaneFailureDomains []string `json:"controlPlaneFailureDomains,omitempty"`
}

// APIEndpoint is the address of a Kubernetes API server.
type APIEndpoint struct {
	// host is a DNS name or an IP address.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9.:_-]+$`
	Host string `json:"host"`

	// port is the TCP port.
	// +optional
	// +kubebuilder:default=6443
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}
