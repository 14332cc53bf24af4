package v1alpha1

// NetworkData describes a host's network. It becomes network_data.json on the config drive.
//
// +kubebuilder:validation:XValidation:rule="self.networks.all(n, self.links.exists(l, l.name == n.link))",message="each link must be the name of one of links",fieldPath=".networks"
// +kubebuilder:validation:XValidation:rule="self.links.all(v, !has(v.vlan) || self.links.exists(l, l.name == v.vlan.link && !has(l.vlan)))",message="the link of a vlan must be the name of a NIC or a bond in links",fieldPath=".links"
// +kubebuilder:validation:XValidation:rule="self.links.all(b, !has(b.bond) || b.bond.links.all(m, self.links.exists(l, l.name == m && !has(l.bond) && !has(l.vlan))))",message="the links of a bond must be names of NICs in links",fieldPath=".links"
// +kubebuilder:validation:XValidation:rule="self.links.all(l, self.links.filter(b, has(b.bond) && l.name in b.bond.links).size() <= 1)",message="a NIC can be in only one bond",fieldPath=".links"
// +kubebuilder:validation:XValidation:rule="self.links.all(b, !has(b.bond) || self.networks.all(n, !(n.link in b.bond.links)))",message="a NIC in a bond takes no address: name the bond",fieldPath=".networks"
type NetworkData struct {
	// links are the NICs, bonds and VLANs.
	// +required
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Links []Link `json:"links"`

	// networks put addresses on the links.
	// +required
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Networks []LinkNetwork `json:"networks"`

	// dns are the name servers.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	DNS []IPAddress `json:"dns,omitempty"`
}

// Link is a NIC, a bond or a VLAN. One with only a name is the NIC of the host's bootMACAddress.
//
// +kubebuilder:validation:XValidation:rule="[has(self.macAddress), has(self.fromHostInterface), has(self.bond), has(self.vlan)].filter(set, set).size() <= 1",message="set at most one of macAddress, fromHostInterface, bond and vlan"
type Link struct {
	// name is what networks, bonds and VLANs call this link.
	// +required
	Name InterfaceName `json:"name"`

	// macAddress picks a NIC, and so the host that has it.
	// +optional
	MACAddress MACAddress `json:"macAddress,omitempty"`

	// fromHostInterface picks a NIC by its name in the host's hardware. A host without it is not claimed.
	// +optional
	FromHostInterface HardwareText `json:"fromHostInterface,omitempty"`

	// bond joins NICs.
	// +optional
	Bond *Bond `json:"bond,omitempty"`

	// vlan tags another link.
	// +optional
	VLAN *VLAN `json:"vlan,omitempty"`

	// mtu is the largest packet, in bytes.
	// +optional
	// +kubebuilder:validation:Minimum=576
	// +kubebuilder:validation:Maximum=65535
	MTU int32 `json:"mtu,omitempty"`
}

// Bond is several NICs as one link, with the MAC address of the first.
type Bond struct {
	// links are the names of the NICs.
	// +required
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	Links []InterfaceName `json:"links"`

	// mode is the kernel's bonding mode.
	// +required
	// +kubebuilder:validation:Enum="802.3ad";balance-rr;active-backup;balance-xor;broadcast;balance-tlb;balance-alb
	Mode string `json:"mode"`

	// xmitHashPolicy spreads packets over the NICs.
	// +optional
	// +kubebuilder:validation:Enum="layer2";"layer2+3";"layer3+4"
	XmitHashPolicy string `json:"xmitHashPolicy,omitempty"`
}

// VLAN is a tagged link.
type VLAN struct {
	// id is the tag.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=4094
	ID int32 `json:"id"`

	// link is the name of the NIC or bond beneath.
	// +required
	Link InterfaceName `json:"link"`
}

// LinkNetwork is one address of a link.
//
// +kubebuilder:validation:XValidation:rule="[has(self.address), has(self.fromPool), has(self.automatic)].filter(set, set).size() == 1",message="set exactly one of address, fromPool and automatic"
// +kubebuilder:validation:XValidation:rule="!has(self.automatic) || !has(self.gateway) && !has(self.routes)",message="brings its own gateway and routes",fieldPath=".automatic"
// +kubebuilder:validation:XValidation:rule="!has(self.address) || !has(self.gateway) || self.address.contains(':') == self.gateway.contains(':')",message="must be of the address's family",fieldPath=".gateway"
// +kubebuilder:validation:XValidation:rule="!has(self.address) || !has(self.routes) || self.routes.all(r, r.via.contains(':') == self.address.contains(':'))",message="must be of the address's family",fieldPath=".routes"
type LinkNetwork struct {
	// link is the name of a link.
	// +required
	Link InterfaceName `json:"link"`

	// address is a static address, with the length of its prefix.
	// +optional
	Address CIDR `json:"address,omitempty"`

	// fromPool claims the address from a Cluster API IPAM pool, for the life of the server.
	// +optional
	FromPool *PoolReference `json:"fromPool,omitempty"`

	// automatic leaves the address to the network. Such an address is not in the server's status.
	// +optional
	Automatic AddressMethod `json:"automatic,omitempty"`

	// gateway gives the default route. In a family for which no network has one, the first pool with a gateway gives it.
	// +optional
	Gateway IPAddress `json:"gateway,omitempty"`

	// routes are further routes.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Routes []Route `json:"routes,omitempty"`
}

// AddressMethod is a way in which a network gives out addresses.
//
// +kubebuilder:validation:Enum=DHCPv4;DHCPv6;SLAAC
type AddressMethod string

// The address methods.
const (
	AddressDHCPv4 AddressMethod = "DHCPv4"
	AddressDHCPv6 AddressMethod = "DHCPv6"
	AddressSLAAC  AddressMethod = "SLAAC"
)

// PoolReference names a Cluster API IPAM pool.
type PoolReference struct {
	// apiGroup is the pool's group, such as ipam.cluster.x-k8s.io.
	// +required
	APIGroup ObjectName `json:"apiGroup"`

	// kind is the pool's kind, such as InClusterIPPool.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$`
	Kind string `json:"kind"`

	// name is the pool's name.
	// +required
	Name ObjectName `json:"name"`
}

// Route sends a network through a router.
//
// +kubebuilder:validation:XValidation:rule="self.to.contains(':') == self.via.contains(':')",message="must be of the family of to",fieldPath=".via"
type Route struct {
	// to is the destination.
	// +required
	To CIDR `json:"to"`

	// via is the router.
	// +required
	Via IPAddress `json:"via"`
}
