package config

import "strings"

// ServiceKind is one of the services that Ironstack calls.
type ServiceKind int

// The services, and their number.
const (
	Compute ServiceKind = iota
	Network
	Image
	BlockStorage
	LoadBalancer
	BareMetal
	Identity
	ServiceCount
)

const (
	// novaMicroversion is Queens: tags in the create request, device tags and multi-attach volumes.
	novaMicroversion = "2.60"
	// cinderMicroversion is Ocata: attachments.
	cinderMicroversion = "3.27"
	// ironicMicroversion is Antelope: sharding, and the inventory of a node.
	ironicMicroversion = "1.82"
)

var cinderTypes = []string{"block-storage", "volumev3", "volume", "block-store"}

// Services has each one's name in messages, the version in its URL, the microversion that is asked for, and its types in a catalog.
var Services = [ServiceCount]struct {
	Name, Version, Microversion string
	Types                       []string
}{
	Compute:      {Name: "Nova", Version: "v2.1", Microversion: novaMicroversion, Types: []string{"compute"}},
	Network:      {Name: "Neutron", Version: "v2.0", Types: []string{"network"}},
	Image:        {Name: "Glance", Version: "v2", Types: []string{"image"}},
	BlockStorage: {Name: "Cinder", Version: "v3", Microversion: cinderMicroversion, Types: cinderTypes},
	LoadBalancer: {Name: "Octavia", Version: "v2", Types: []string{"load-balancer"}},
	BareMetal:    {Name: "Ironic", Version: "v1", Microversion: ironicMicroversion, Types: []string{"baremetal"}},
	Identity:     {Name: "Keystone", Version: "v3", Types: []string{"identity"}},
}

// ExpandProject fills in the placeholders for a project's ID that the URL of an endpoint may have.
func ExpandProject(address, projectID string) string {
	return strings.NewReplacer("%(project_id)s", projectID, "%(tenant_id)s", projectID,
		"$(project_id)s", projectID, "$(tenant_id)s", projectID).Replace(address)
}
