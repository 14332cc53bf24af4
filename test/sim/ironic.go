package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// IronicUser is the one account of a simulated Ironic.
const IronicUser = "ironic"

const (
	ironicVersionHeader = "X-OpenStack-Ironic-API-Version"
	// The simulator does not model what Ironic hides from older clients.
	oldestIronicMinor, newestIronicMinor = 81, 96
	conductorName                        = "conductor-0"
)

// IronicOptions configure a simulated Ironic.
type IronicOptions struct {
	Rack     *Rack
	Password string
	// Step is the time of each change of a node's state.
	Step time.Duration
	// PowerSync is how often each BMC is asked for its power. Zero means never.
	PowerSync time.Duration
	// MaxLimit caps a page. Zero means 1,000.
	MaxLimit int
}

// Ironic is a simulated standalone Ironic 29, set up as Ironstack deploys it. For outages and request counts, put a tap before it.
type Ironic struct {
	options IronicOptions
	server  *http.Server
	mux     *http.ServeMux
	closing chan struct{}
	close   sync.Once

	// mu is held by each request, and by a conductor's task except while it waits.
	mu            sync.Mutex
	url           string
	nodes         []*Node
	ports         []*ironicPort
	missingImages map[string]bool
	mostInFlight  int
	agent         metal.Agent
	// groups have conductors, beside the default group.
	groups []string
}

// StartIronic serves an Ironic with an empty database on loopback.
func StartIronic(options IronicOptions) (*Ironic, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0") //nolint:noctx // Binding to loopback does not wait.
	if err != nil {
		return nil, err
	}
	if options.MaxLimit == 0 {
		options.MaxLimit = defaultPageSize
	}
	i := &Ironic{
		options: options, url: "http://" + listener.Addr().String(), mux: http.NewServeMux(), closing: make(chan struct{}),
		missingImages: map[string]bool{},
	}
	i.route("GET /v1/drivers", listDrivers)
	i.routeNodes()
	i.routePorts()
	i.routeStates()
	i.server = &http.Server{Handler: i.mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = i.server.Serve(listener) }()
	if options.PowerSync > 0 {
		go i.keepPowerInSync()
	}
	return i, nil
}

// SetConductorGroups says which groups have conductors, beside the default one.
func (i *Ironic) SetConductorGroups(groups ...string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.groups = groups
}

// SetAgent says which agent the hosts boot from now on. At first it is Ironstack's.
func (i *Ironic) SetAgent(agent metal.Agent) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.agent = agent
}

// Close stops the API and the conductor.
func (i *Ironic) Close() error {
	i.close.Do(func() { close(i.closing) })
	return i.server.Close()
}

// URL is the endpoint, without /v1.
func (i *Ironic) URL() string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.url
}

// SetURL makes the links lead through a proxy, as the setting public_endpoint does.
func (i *Ironic) SetURL(proxy string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.url = proxy
}

// CloudsYAML returns a file with this Ironic as the named cloud.
func (i *Ironic) CloudsYAML(cloud string) string {
	return fmt.Sprintf("clouds:\n  %s:\n    auth_type: http_basic\n    auth: {endpoint: %q, username: %s, password: %q}\n",
		cloud, i.URL(), IronicUser, i.options.Password)
}

// LoseDatabase forgets every node and port, and drops the work in hand. The machines stay as they are.
func (i *Ironic) LoseDatabase() {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, node := range i.nodes {
		node.interrupt()
	}
	i.nodes, i.ports = nil, nil
}

// SetImageMissing says whether a URL answers 404. Any other is taken to hold a good image.
func (i *Ironic) SetImageMissing(url string, missing bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.missingImages[url] = missing
}

// MostInFlight returns the most inspections, deploys and cleanings that ever ran at once.
func (i *Ironic) MostInFlight() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.mostInFlight
}

// Nodes returns a copy of the database, with no password masked.
func (i *Ironic) Nodes() []Node {
	i.mu.Lock()
	defer i.mu.Unlock()
	nodes := make([]Node, len(i.nodes))
	for at, node := range i.nodes {
		nodes[at] = Node{NodeFields: recode[NodeFields](node.NodeFields)}
		for _, port := range i.portsOf(node) {
			nodes[at].MACs = append(nodes[at].MACs, port.Address)
		}
	}
	return nodes
}

// recode copies a value through JSON.
func recode[T any](from any) (to T) {
	encoded, _ := json.Marshal(from)
	_ = json.Unmarshal(encoded, &to)
	return to
}

// hardwareTypes lists the implementations of each interface that a driver supports. The first is the default.
var hardwareTypes = map[string]map[string][]string{
	"ipmi": {
		"boot": {"ipxe", "http-ipxe"}, "inspect": {"agent", "no-inspect"},
		"deploy": {"direct", "ramdisk"}, "power": {"ipmitool"}, "management": {"ipmitool"},
	},
	"redfish": {
		"boot": {"ipxe", "http-ipxe", "redfish-virtual-media", "redfish-https"}, "inspect": {"agent", "redfish", "no-inspect"},
		"deploy": {"direct", "ramdisk"}, "power": {"redfish"}, "management": {"redfish"},
	},
	"idrac": {
		"boot": {"ipxe", "http-ipxe", "idrac-redfish-virtual-media", "redfish-https"}, "inspect": {"agent", "idrac-redfish", "no-inspect"},
		"deploy": {"direct", "ramdisk"}, "power": {"idrac-redfish", "redfish"}, "management": {"idrac-redfish"},
	},
}

func listDrivers(request) reply {
	var drivers []document
	for _, name := range slices.Sorted(maps.Keys(hardwareTypes)) {
		drivers = append(drivers, document{"name": name, "type": "dynamic", "hosts": []string{conductorName}})
	}
	return ok("drivers", drivers)
}
