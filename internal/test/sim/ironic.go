package sim

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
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
	i := &Ironic{options: options, url: "http://" + listener.Addr().String(), mux: http.NewServeMux(), closing: make(chan struct{}), missingImages: map[string]bool{}}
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
	return fmt.Sprintf("clouds:\n  %s:\n    auth_type: http_basic\n    auth: {endpoint: %q, username: %s, password: %q}\n", cloud, i.URL(), IronicUser, i.options.Password)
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

// ironicError is an error in Ironic's words, which are not written as Go's are.
func ironicError(format string, args ...any) error { return fmt.Errorf(format, args...) }

// ironicFault is JSON in a string in JSON.
func ironicFault(status int, format string, args ...any) reply {
	code := "Client"
	if status >= http.StatusInternalServerError {
		code = "Server"
	}
	inner, _ := json.Marshal(map[string]any{"faultcode": code, "faultstring": fmt.Sprintf(format, args...), "debuginfo": nil})
	return answer(status, "error_message", string(inner))
}

func invalid(format string, args ...any) reply {
	return ironicFault(http.StatusBadRequest, format, args...)
}

func clash(format string, args ...any) reply {
	return ironicFault(http.StatusConflict, format, args...)
}

func (i *Ironic) route(pattern string, handle func(request) reply) {
	i.mux.HandleFunc(pattern, func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			return
		}
		if user, password, _ := incoming.BasicAuth(); user != IronicUser || password != i.options.Password {
			answer(http.StatusUnauthorized, "error", faultBody{Code: http.StatusUnauthorized, Message: "Incorrect username or password"}).write(w)
			return
		}
		w.Header().Set("X-OpenStack-Ironic-API-Minimum-Version", "1.1")
		w.Header().Set("X-OpenStack-Ironic-API-Maximum-Version", fmt.Sprint("1.", newestIronicMinor))
		version := incoming.Header.Get(ironicVersionHeader)
		if minor, _ := strconv.Atoi(strings.TrimPrefix(version, "1.")); version != "latest" && (minor < oldestIronicMinor || minor > newestIronicMinor) {
			ironicFault(http.StatusNotAcceptable, "Version %s was requested but the minor version is not supported by this service.", version).write(w)
			return
		}
		w.Header().Set(ironicVersionHeader, version)
		i.mu.Lock()
		result := handle(request{Request: incoming, body: body})
		i.mu.Unlock()
		result.write(w)
	})
}

// document is a copy of a resource, so it can be encoded without the lock.
type document map[string]any

// showOne answers with the fields that the caller asks for.
func showOne(r request, status int, whole document) reply {
	if r.param("fields") == "" {
		return reply{status: status, body: whole}
	}
	part := document{}
	for name := range strings.SplitSeq(r.param("fields"), ",") {
		value, known := whole[name]
		if !known {
			return ironicFault(http.StatusInternalServerError, "'%s'", name)
		}
		part[name] = value
	}
	return reply{status: status, body: part}
}

type resourceOfIronic interface {
	id() string
	show() document
}

// showPage answers a listing. A limit above the setting is silently lowered, and a full page has a link to the next.
func showPage[T resourceOfIronic](i *Ironic, r request, key, brief string, items []T) reply {
	query, size := r.URL.Query(), i.options.MaxLimit
	if query.Has("limit") {
		limit, err := strconv.Atoi(query.Get("limit"))
		if err != nil || limit <= 0 {
			return invalid("Limit must be positive")
		}
		size = min(size, limit)
	}
	if marker := query.Get("marker"); marker != "" {
		at := slices.IndexFunc(items, func(item T) bool { return item.id() == marker })
		if at < 0 {
			return ironicFault(http.StatusNotFound, "Marker %s could not be found.", marker)
		}
		items = items[at+1:]
	}
	if !query.Has("fields") && !strings.EqualFold(query.Get("detail"), "true") {
		r.URL.RawQuery += "&fields=" + brief
	}
	listed := []any{}
	for _, item := range items[:min(size, len(items))] {
		shown := showOne(r, http.StatusOK, item.show())
		if shown.status != http.StatusOK {
			return shown
		}
		listed = append(listed, shown.body)
	}
	body := document{key: listed}
	if len(listed) == size {
		query.Set("limit", strconv.Itoa(size))
		query.Set("marker", items[size-1].id())
		body["next"] = i.url + r.URL.Path + "?" + query.Encode()
	}
	return reply{status: http.StatusOK, body: body}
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
