package region

import (
	"cmp"
	"context"
	"net"

	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/test/rack"
)

const loopback = "127.0.0.1"

// BMCs are those of a cloud's compute hosts, simulated or real. Each speaks both Redfish, under rack.CA, and IPMI.
type BMCs struct {
	// Address is where they listen. It defaults to loopback.
	Address string

	byHost map[string]*bmc
}

type bmc struct {
	*rack.BMC
	machine       rack.Machine
	redfish, ipmi string
}

// Plug gives a host a BMC. It must not run beside other calls.
func (b *BMCs) Plug(ctx context.Context, host string, machine rack.Machine) (err error) {
	if b.byHost == nil {
		b.byHost = map[string]*bmc{}
	}
	made := &bmc{BMC: rack.NewBMC(machine), machine: machine}
	b.byHost[host] = made
	made.redfish, err = made.ListenRedfish(ctx, cmp.Or(b.Address, loopback))
	if err != nil {
		return err
	}
	made.ipmi, err = made.ListenIPMI(ctx, cmp.Or(b.Address, loopback))
	return err
}

// BMC returns that of a host.
func (b *BMCs) BMC(host string) *rack.BMC { return b.byHost[host].BMC }

// Close stops all.
func (b *BMCs) Close() {
	for _, each := range b.byHost {
		each.Close()
	}
}

// Agent is a way to a BMC, as fencing.yaml names it.
type Agent string

// The agents that these BMCs serve.
const (
	Redfish Agent = "redfish"
	IPMI    Agent = "ipmi"
)

// Entry is one host in fencing.yaml.
type Entry struct {
	Agent    Agent  `json:"agent"`
	Address  string `json:"ipaddr,omitempty"`
	Port     string `json:"ipport,omitempty"`
	Login    string `json:"login,omitempty"`
	Password string `json:"passwd,omitempty"`
	SystemID string `json:"uuid,omitempty"`
}

// Fencing is the content of fencing.yaml, by host.
type Fencing map[string]Entry

// Fencing reaches every host by Redfish, or every host by IPMI.
func (b *BMCs) Fencing(agent Agent) Fencing {
	entries := Fencing{}
	for host, each := range b.byHost {
		login, address := each.machine.Login(), each.ipmi
		entry := Entry{Agent: agent, Login: login.Username, Password: login.Password}
		if agent == Redfish {
			address, entry.SystemID = each.redfish, rack.SystemID
		}
		entry.Address, entry.Port, _ = net.SplitHostPort(address)
		entries[host] = entry
	}
	return entries
}

// SecretData is the data of a fencing Secret.
func (f Fencing) SecretData() map[string]string {
	text, _ := yaml.Marshal(map[string]Fencing{"FencingConfig": f})
	return map[string]string{"fencing.yaml": string(text)}
}
