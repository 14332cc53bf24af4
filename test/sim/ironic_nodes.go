package sim

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/uuid"
)

// NodeSettings are the fields of a node that a client can write.
type NodeSettings struct {
	Name                string         `json:"name"`
	Description         string         `json:"description"`
	ResourceClass       string         `json:"resource_class"`
	ConductorGroup      string         `json:"conductor_group"`
	Driver              string         `json:"driver"`
	DriverInfo          map[string]any `json:"driver_info"`
	Properties          map[string]any `json:"properties"`
	InstanceInfo        map[string]any `json:"instance_info"`
	Extra               map[string]any `json:"extra"`
	InstanceUUID        string         `json:"instance_uuid"`
	AutomatedClean      *bool          `json:"automated_clean"`
	Maintenance         bool           `json:"maintenance"`
	BootInterface       string         `json:"boot_interface"`
	DeployInterface     string         `json:"deploy_interface"`
	InspectInterface    string         `json:"inspect_interface"`
	PowerInterface      string         `json:"power_interface"`
	ManagementInterface string         `json:"management_interface"`
}

// NodeFields are all that the API shows of a node.
type NodeFields struct {
	NodeSettings
	UUID                 string `json:"uuid"`
	ProvisionState       string `json:"provision_state"`
	TargetProvisionState string `json:"target_provision_state"`
	PowerState           string `json:"power_state"`
	TargetPowerState     string `json:"target_power_state"`
	LastError            string `json:"last_error"`
	MaintenanceReason    string `json:"maintenance_reason"`
	Fault                string `json:"fault"`
	Reservation          string `json:"reservation"`
	CreatedAt            string `json:"created_at"`
	UpdatedAt            string `json:"updated_at"`
	ProvisionUpdatedAt   string `json:"provision_updated_at"`
	InspectionFinishedAt string `json:"inspection_finished_at"`
}

// Node is Ironic's record of a machine.
type Node struct {
	NodeFields
	// MACs are the addresses of its ports. Only a copy from Nodes has them.
	MACs []string

	inventory document
	// interrupted is closed to end the task in hand.
	interrupted  chan struct{}
	inFlight     bool
	failedProbes int
}

func (n *Node) id() string { return n.UUID }

func (n *Node) touch() { n.UpdatedAt = ironicNow() }

func ironicNow() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000000+00:00") }

func (n *Node) show() document {
	shown := recode[document](n.NodeFields)
	for name, value := range shown {
		if value == "" && name != "conductor_group" {
			shown[name] = nil
		}
	}
	for _, field := range []string{"driver_info", "instance_info"} {
		values, _ := shown[field].(map[string]any)
		for key := range values {
			if strings.Contains(key, "password") || key == "configdrive" {
				values[key] = "******"
			}
		}
	}
	return shown
}

func (i *Ironic) routeNodes() {
	i.route("GET /v1/nodes", func(r request) reply {
		return showPage(i, r, "nodes", "uuid,name,instance_uuid,maintenance,power_state,provision_state", i.nodes)
	})
	i.route("POST /v1/nodes", i.createNode)
	i.routeNode("GET", "", func(r request, n *Node) reply { return showOne(r, http.StatusOK, n.show()) })
	i.routeNode("PATCH", "", i.patchNode)
	i.routeNode("DELETE", "", unlocked(i.deleteNode))
	i.routeNode("PUT", "/maintenance", unlocked(func(r request, n *Node) reply {
		n.Maintenance, n.MaintenanceReason = true, ""
		r.member("reason", &n.MaintenanceReason)
		n.touch()
		return accepted
	}))
	i.routeNode("DELETE", "/maintenance", unlocked(func(_ request, n *Node) reply {
		n.endMaintenance()
		return accepted
	}))
	i.routeNode("GET", "/inventory", func(_ request, n *Node) reply {
		if n.inventory == nil {
			return ironicFault(http.StatusNotFound, "Node inventory record for node %s could not be found.", n.UUID)
		}
		return reply{status: http.StatusOK, body: document{"inventory": n.inventory, "plugin_data": document{}}}
	})
}

func (i *Ironic) node(ident string) *Node {
	return first(i.nodes, func(n *Node) bool { return n.UUID == ident || (n.Name == ident && ident != "") })
}

func nodeNotFound(ident string) reply {
	return ironicFault(http.StatusNotFound, "Node %s could not be found.", ident)
}

func (i *Ironic) routeNode(method, path string, handle func(request, *Node) reply) {
	i.route(method+" /v1/nodes/{id}"+path, func(r request) reply {
		n := i.node(r.id())
		if n == nil {
			return nodeNotFound(r.id())
		}
		// The API reads by itself, and sends a patch to the conductor that the node will have.
		if refusal, refused := i.findConductor(&n.NodeSettings); refused && method != http.MethodGet && method != http.MethodPatch {
			return refusal
		}
		return handle(r, n)
	})
}

func (n *Node) locked() reply {
	return clash("Node %s is locked by host %s, please retry after the current operation is completed.", n.UUID, n.Reservation)
}

func unlocked(handle func(request, *Node) reply) func(request, *Node) reply {
	return func(r request, n *Node) reply {
		if n.Reservation != "" {
			return n.locked()
		}
		return handle(r, n)
	}
}

func (n *Node) endMaintenance() {
	n.Maintenance, n.MaintenanceReason, n.Fault = false, "", ""
	n.touch()
}

func (i *Ironic) createNode(r request) reply {
	var wanted struct {
		NodeSettings
		UUID string `json:"uuid"`
	}
	if err := decodeStrictly(r.body, &wanted); err != nil {
		return invalid("Schema error for node: %v", err)
	}
	n := &Node{NodeFields: NodeFields{UUID: cmp.Or(wanted.UUID, uuid.NewString()), ProvisionState: stateEnroll, CreatedAt: ironicNow()}}
	if uuid.Validate(n.UUID) != nil {
		return invalid("Expected UUID for uuid: %s", n.UUID)
	}
	if refusal, refused := i.settle(n, &wanted.NodeSettings); refused {
		return refusal
	}
	if i.node(n.UUID) != nil {
		return clash("A node with UUID %s already exists.", n.UUID)
	}
	n.NodeSettings = wanted.NodeSettings
	i.nodes = append(i.nodes, n)
	return reply{status: http.StatusCreated, body: n.show()}
}

func (s *NodeSettings) interfaces() map[string]*string {
	return map[string]*string{
		"boot": &s.BootInterface, "deploy": &s.DeployInterface, "inspect": &s.InspectInterface, "power": &s.PowerInterface,
		"management": &s.ManagementInterface,
	}
}

func (i *Ironic) findConductor(s *NodeSettings) (refusal reply, refused bool) {
	if hardwareTypes[s.Driver] != nil && (s.ConductorGroup == "" || slices.Contains(i.groups, s.ConductorGroup)) {
		return reply{}, false
	}
	return invalid("No valid host was found. Reason: No conductor service registered which supports driver %s for conductor group %q.",
		s.Driver, s.ConductorGroup), true
}

var logicalName = regexp.MustCompile(`^[\w.~-]{0,255}$`)

// settle fills in the defaults of a node's next settings, and checks them.
func (i *Ironic) settle(n *Node, next *NodeSettings) (refusal reply, refused bool) {
	for _, values := range []*map[string]any{&next.DriverInfo, &next.Properties, &next.InstanceInfo, &next.Extra} {
		if *values == nil {
			*values = map[string]any{}
		}
	}
	if refusal, refused := i.findConductor(next); refused {
		return refusal, true
	}
	supported := hardwareTypes[next.Driver]
	for kind, chosen := range next.interfaces() {
		*chosen = cmp.Or(*chosen, supported[kind][0])
		if !slices.Contains(supported[kind], *chosen) {
			return invalid("%s interface implementation '%s' is not supported by hardware type %s.", kind, *chosen, next.Driver), true
		}
	}
	taken := func(value string, of func(*Node) string) bool {
		return value != "" && slices.ContainsFunc(i.nodes, func(other *Node) bool { return other != n && of(other) == value })
	}
	switch {
	case !logicalName.MatchString(next.Name) || uuid.Validate(next.Name) == nil:
		return invalid("Cannot create node with invalid name '%s'", next.Name), true
	case next.InstanceUUID != "" && uuid.Validate(next.InstanceUUID) != nil:
		return invalid("Expected UUID for instance_uuid: %s", next.InstanceUUID), true
	case taken(next.Name, func(other *Node) string { return other.Name }):
		return clash("A node with name %s already exists.", next.Name), true
	case taken(next.InstanceUUID, func(other *Node) string { return other.InstanceUUID }):
		return clash("Instance %s is already associated with a node, it cannot be associated with this other node %s",
			next.InstanceUUID, n.UUID), true
	}
	return reply{}, false
}

var (
	// The other states that have a target refuse every patch.
	patchableStates = []string{stateDeployFailed, stateInspectFailed, stateInspectWait, stateCleanFailed, stateVerifying, stateAdoptFailed}
	// In other states an interface can be changed only in maintenance.
	refittableStates = []string{stateEnroll, stateInspecting, stateInspectWait, stateManageable, stateAvailable}
)

func (i *Ironic) patchNode(r request, n *Node) reply {
	next, err := n.patched(r)
	switch {
	case err != nil:
		return invalid("%v", err)
	case n.TargetProvisionState != "" && !slices.Contains(patchableStates, n.ProvisionState):
		return clash("Node %s can not be updated while a state transition is in progress.", r.id())
	}
	next.ConductorGroup = strings.ToLower(next.ConductorGroup)
	reset, _ := strconv.ParseBool(r.param("reset_interfaces"))
	for kind, chosen := range next.interfaces() {
		switch changed := *chosen != *n.interfaces()[kind]; {
		case changed && !next.Maintenance && !slices.Contains(refittableStates, n.ProvisionState):
			return clash("Node %s can not have %s_interface updated unless it is in one of allowed (%s) states or in maintenance mode.",
				n.UUID, kind, strings.Join(refittableStates, ", "))
		case !changed && reset && next.Driver != n.Driver:
			// As in Ironic, naming an interface in the patch does not spare it if its value stays the same.
			*chosen = ""
		}
	}
	if refusal, refused := i.settle(n, &next); refused {
		return refusal
	}
	switch {
	case n.Reservation != "":
		return n.locked()
	case n.InstanceUUID != "" && next.InstanceUUID != "" && next.InstanceUUID != n.InstanceUUID:
		return clash("Node %s is associated with instance %s.", n.UUID, n.InstanceUUID)
	case n.Maintenance && !next.Maintenance:
		n.endMaintenance()
	}
	n.NodeSettings = next
	n.touch()
	return reply{status: http.StatusOK, body: n.show()}
}

func (n *Node) patched(r request) (next NodeSettings, err error) {
	patch, err := jsonpatch.DecodePatch(r.body)
	if err != nil {
		return next, ironicError("Schema error for patch: %v", err)
	}
	writable, namesDriver := recode[document](n.NodeSettings), false
	for _, operation := range patch {
		path, _ := operation.Path()
		field, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		if _, allowed := writable[field]; !allowed || !slices.Contains([]string{"add", "replace", "remove"}, operation.Kind()) {
			return next, ironicError("Cannot patch %s. Only the following can be updated: %s",
				path, strings.Join(slices.Sorted(maps.Keys(writable)), ", "))
		}
		namesDriver = namesDriver || path == "/driver"
	}
	if reset, _ := strconv.ParseBool(r.param("reset_interfaces")); reset && !namesDriver {
		return next, ironicError("The reset_interfaces parameter can only be used when changing the node's driver.")
	}
	encoded, _ := json.Marshal(writable)
	encoded, err = patch.Apply(encoded)
	if err != nil {
		return next, ironicError("Couldn't apply patch. Reason: %v", err)
	}
	return next, json.Unmarshal(encoded, &next)
}

func (i *Ironic) deleteNode(_ request, n *Node) reply {
	deletable := []string{stateManageable, stateEnroll, stateAdoptFailed, stateAvailable}
	switch {
	case n.Maintenance:
	case n.InstanceUUID != "":
		return clash("Node %s is associated with instance %s.", n.UUID, n.InstanceUUID)
	case !slices.Contains(deletable, n.ProvisionState):
		return clash(
			`Can not delete node "%s" while it is in provision state "%s". Valid provision states to perform deletion are: %q, or set the node into maintenance mode`,
			n.UUID, n.ProvisionState, deletable)
	}
	n.interrupt()
	i.nodes = without(i.nodes, n)
	i.ports = where(i.ports, func(p *ironicPort) bool { return p.NodeUUID != n.UUID })
	return noContent
}
