package fence

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Agent is a way to fence.
type Agent string

// The agents.
const (
	AgentRedfish Agent = "redfish"
	AgentIPMI    Agent = "ipmi"
	// AgentNoop does nothing, so it proves nothing.
	AgentNoop Agent = "noop"
	// AgentBMH is a host of Metal3's. Such an entry always has a Problem.
	AgentBMH Agent = "bmh"
	// AgentBareMetalHost is a host of our own, and never comes from a file.
	AgentBareMetalHost Agent = "BareMetalHost"
)

const redfishPort, ipmiPort = 443, 623

// Entry says how one host is fenced. It can be compared, and printed without showing its password.
type Entry struct {
	Host  string
	Agent Agent
	// BareMetalHost is the object's name, with AgentBareMetalHost.
	BareMetalHost string
	// Timeout is zero unless the entry has its own.
	Timeout time.Duration
	// Problem is zero if the entry can be used.
	Problem Error

	address string
	port    uint16
	tls     bool
	// tlsAssumed says that neither the entry nor its port tells that the BMC speaks TLS.
	tlsAssumed bool
	system     string
	login      string
	// password is behind a pointer, which fmt does not follow.
	password unique.Handle[string]
}

func unusable(host string, agent Agent, format string, args ...any) Entry {
	return Entry{Host: host, Agent: agent, Problem: Error{Reason: v1alpha1.ReasonNoFenceDevice, Message: fmt.Sprintf(format, args...)}}
}

// IsPlainHTTP reports whether the entry sends its password in the clear.
func (e Entry) IsPlainHTTP() bool { return e.Agent == AgentRedfish && e.address != "" && !e.tls }

func (e Entry) endpoint() string { return net.JoinHostPort(e.address, strconv.Itoa(int(e.port))) }

// BMC is the address and system of a Redfish or IPMI entry, as bmc.SameMachine compares them. It is empty for any other.
func (e Entry) BMC() string {
	endpoint := e.endpoint()
	if e.port == redfishPort || e.port == ipmiPort {
		// One controller answers both.
		endpoint = e.address
	}
	switch {
	case e.Problem != Error{}:
	case e.Agent == AgentRedfish:
		return endpoint + "/" + strings.ToLower(e.system)
	case e.Agent == AgentIPMI:
		return endpoint
	}
	return ""
}

// machine is what the entry switches, in words that bmc.SameMachine can compare, or nothing.
func (e Entry) machine() string {
	switch {
	case e.BMC() != "":
		return "the BMC " + e.BMC()
	case e.Problem == Error{} && e.Agent == AgentBareMetalHost:
		return "BareMetalHost " + e.BareMetalHost
	}
	return ""
}
