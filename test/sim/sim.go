// Package sim is a simulated OpenStack and Ironic that speak HTTP. Where it differs from the real services, it is wrong.
// Most OpenStack scenarios in test/suites run on the real cloud too. Those of bare metal run only here.
package sim

import (
	"cmp"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

// The accounts of a new cloud. Each is a user, its project and its password.
const (
	Admin  = "admin"
	Tenant = "demo"
	Region = "RegionOne"
)

// Options say how large the cloud is, and how long it takes.
type Options struct {
	// Step is the time of an instance's or a volume's change of state.
	Step time.Duration
	// Hosts are the compute hosts. The default is the lab's: compute1 and compute2 in az1, and compute3 in az2.
	Hosts []HostSpec
	// ReportInterval is Nova's report_interval, with the same default.
	ReportInterval time.Duration
}

// Cloud is one simulated region.
type Cloud struct {
	options Options
	url     string
	server  *http.Server
	mux     *http.ServeMux

	// mu is held by each request and each delayed change.
	mu sync.Mutex
	identityState
	computeState
	evacuationState
	networkState
	balancerState
	images  []*image
	volumes []*volume
	// separateZones holds Cinder's further zones, for each project whose volumes do not attach across zones.
	separateZones map[string][]string
}

// Start serves a new cloud on loopback.
func Start(options Options) (*Cloud, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0") //nolint:noctx // Binding to loopback does not wait.
	if err != nil {
		return nil, err
	}
	options.ReportInterval = cmp.Or(options.ReportInterval, 10*time.Second)
	c := &Cloud{options: options, url: "http://" + listener.Addr().String(), mux: http.NewServeMux()}
	c.routeKeystone()
	c.routeNova("/compute", false)
	c.routeNova("/compute-quirky", true)
	c.routeNeutron()
	c.routeOctavia()
	c.routeGlance()
	c.routeCinder()
	c.routeVersions()
	c.seed()
	c.server = &http.Server{Handler: c.mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = c.server.Serve(listener) }()
	return c, nil
}

// Close stops the cloud.
func (c *Cloud) Close() error { return c.server.Close() }

// AuthURL is Keystone's address.
func (c *Cloud) AuthURL() string { return c.url + "/identity/v3" }

// later makes a change after one step.
func (c *Cloud) later(change func()) { c.after(c.options.Step, change) }

func (c *Cloud) after(delay time.Duration, change func()) {
	time.AfterFunc(delay, func() { c.locked(change) })
}

func (c *Cloud) locked(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (c *Cloud) seed() {
	c.failures = map[string][]Failure{}
	c.separateZones = map[string][]string{}
	c.tokens = map[string]*caller{}
	c.quotas = map[string]map[string]int{}
	c.roles = []*role{
		{ID: newHexID(), Name: "admin"}, {ID: newHexID(), Name: "member"}, {ID: newHexID(), Name: "reader"},
		{ID: newHexID(), Name: "service"},
	}
	c.projects = []*project{{ID: newHexID(), Name: "service", DomainID: defaultDomain.ID}}
	c.regions = []string{Region}
	owners := map[string]string{}
	for name, granted := range map[string]*role{Admin: c.roles[0], Tenant: c.roles[1]} {
		owned := &project{ID: newHexID(), Name: name, DomainID: defaultDomain.ID}
		c.projects = append(c.projects, owned)
		c.users = append(c.users,
			&user{ID: newHexID(), Name: name, DomainID: defaultDomain.ID, Password: name, roles: map[string]*role{owned.ID: granted}})
		owners[name] = owned.ID
	}
	c.flavors = []*flavor{
		{ID: "1", Name: "small", VCPUs: 2, RAM: 2048, Disk: 10, Public: true},
		{ID: "2", Name: "medium", VCPUs: 4, RAM: 4096, Disk: 20, Ephemeral: 10, Public: true},
		{ID: "3", Name: "too-big", VCPUs: 100000, RAM: 4096, Disk: 20, Public: true},
	}
	c.balancerFlavor = balancerFlavor{ID: uuid.NewString(), Name: "single", Enabled: true}
	c.seedHosts()
	c.images = []*image{
		{ID: uuid.NewString(), Name: "ubuntu", Status: "active", Visibility: "public", Owner: owners[Admin], Tags: []string{}},
	}
	for _, seeded := range []struct{ name, owner, cidr string }{{"public", Admin, "203.0.113.0/24"}, {"private", Tenant, "10.0.0.0/16"}} {
		owner := &caller{projectID: owners[seeded.owner]}
		made := &network{resource: resource{Name: seeded.name}, External: seeded.owner == Admin}
		c.addNetwork(owner, made)
		c.addSubnet(owner, &subnet{resource: resource{Name: seeded.name}, NetworkID: made.ID, CIDR: seeded.cidr, IPVersion: 4})
	}
}

// routeVersions serves the documents by which ordinary clients find each API.
func (c *Cloud) routeVersions() {
	type version struct {
		ID      string `json:"id"`
		Status  string `json:"status"`
		Min     string `json:"min_version,omitempty"`
		Version string `json:"version,omitempty"`
		Links   []link `json:"links"`
	}
	for root, offered := range map[string]version{
		"/identity/v3":         {ID: "v3.14", Status: "stable"},
		"/compute/v2.1":        {ID: "v2.1", Status: "CURRENT", Min: "2.1", Version: "2.61"},
		"/compute-quirky/v2.1": {ID: "v2.1", Status: "CURRENT", Min: "2.1", Version: "2.61"},
		"/network/v2.0":        {ID: "v2.0", Status: "CURRENT"},
		"/load-balancer/v2":    {ID: "v2.28", Status: "CURRENT"},
		"/image/v2":            {ID: "v2.15", Status: "CURRENT"},
		"/volume/v3":           {ID: "v3.0", Status: "CURRENT", Min: "3.0", Version: "3.27"},
	} {
		offered.Links = []link{{Rel: "self", Href: c.url + root + "/"}}
		service := root[:strings.LastIndex(root, "/")]
		all := ok("versions", []version{offered})
		if service == "/identity" {
			all = ok("versions", map[string][]version{"values": {offered}})
		}
		for path, document := range map[string]reply{service: all, root: ok("version", offered)} {
			for _, end := range []string{"", "/{$}"} {
				c.mux.HandleFunc("GET "+path+end, func(w http.ResponseWriter, _ *http.Request) { document.write(w) })
			}
		}
	}
}

func newHexID() string { return strings.ReplaceAll(uuid.NewString(), "-", "") }
