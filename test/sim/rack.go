package sim

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Rack is the management network on which Ironics find machines. No address in it is ever dialled.
type Rack struct {
	mu       sync.Mutex
	machines map[string]*metal.Machine
}

// Plug gives a machine's BMC an address in place of any that it had: a host, or host:port, and for a blade its Redfish system's path.
func (r *Rack) Plug(address string, machine *metal.Machine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.machines == nil {
		r.machines = map[string]*metal.Machine{}
	}
	for old, plugged := range r.machines {
		if plugged == machine {
			delete(r.machines, old)
		}
	}
	r.machines[address] = machine
}

// Machines returns all that are plugged in, in no order.
func (r *Rack) Machines() []*metal.Machine {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.machines))
}

func (r *Rack) find(b bmc) *metal.Machine {
	r.mu.Lock()
	defer r.mu.Unlock()
	withPort := net.JoinHostPort(b.host, b.port)
	for _, address := range []string{withPort + b.system, b.host + b.system, withPort, b.host} {
		if machine := r.machines[address]; machine != nil {
			return machine
		}
	}
	return nil
}

// bmc is what a node's driver_info says.
type bmc struct {
	// url is empty for IPMI.
	url, host, port, system string
	login                   metal.Login
}

func text(values map[string]any, key string) string {
	if values[key] == nil {
		return ""
	}
	return fmt.Sprint(values[key])
}

func (n *Node) bmc() (bmc, error) {
	prefix := "redfish_"
	if n.Driver == "ipmi" {
		prefix = "ipmi_"
	}
	info := func(key string) string { return text(n.DriverInfo, prefix+key) }
	b := bmc{host: info("address"), port: info("port"), login: metal.Login{Username: info("username"), Password: info("password")}}
	if b.host == "" {
		return b, ironicError("Missing the following parameters in node's driver_info: ['%saddress'].", prefix)
	}
	if n.Driver == "ipmi" {
		return b, nil
	}
	b.url = b.host
	if !strings.Contains(b.url, "://") {
		b.url = "https://" + b.url
	}
	address, err := url.Parse(b.url)
	if err != nil || address.Host == "" {
		return b, ironicError("Invalid Redfish address %s set in driver_info/redfish_address on node %s", b.host, n.UUID)
	}
	b.host, b.port, b.system = address.Hostname(), address.Port(), info("system_id")
	return b, nil
}

// reach returns a node's machine, or the error of its driver. That of ipmitool does not tell a wrong login from silence.
func (r *Rack) reach(n *Node) (*metal.Machine, error) {
	b, err := n.bmc()
	if err != nil {
		return nil, err
	}
	machine, err := r.find(b), metal.ErrUnreachable
	if machine != nil {
		err = machine.Authenticate(b.login)
	}
	switch {
	case err == nil:
		return machine, nil
	case b.url == "":
		return nil, ironicError("IPMI call failed: power status.")
	case errors.Is(err, metal.ErrWrongLogin):
		return nil, ironicError("Redfish exception occurred. Error: HTTP GET %s%s returned code 401. Base.1.0.GeneralError: "+
			"Authorization required Extended information: None", b.url, b.system)
	}
	return nil,
		ironicError("Redfish connection failed for node %s: Unable to connect to %s/redfish/v1/. Error: HTTPSConnectionPool(host='%s'): "+
			"Max retries exceeded with url: /redfish/v1/ (Caused by NewConnectionError('Failed to establish a new connection: "+
			"[Errno 113] No route to host'))", n.UUID, b.url, b.host)
}
