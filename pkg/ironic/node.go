package ironic

import (
	"regexp"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// State is a node's provision state.
type State string

// The states that Ironstack's requests lead to.
const (
	Enroll        State = "enroll"
	Verifying     State = "verifying"
	Manageable    State = "manageable"
	Inspecting    State = "inspecting"
	InspectWait   State = "inspect wait"
	InspectFailed State = "inspect failed"
	Cleaning      State = "cleaning"
	CleanWait     State = "clean wait"
	CleanFailed   State = "clean failed"
	Available     State = "available"
	Deploying     State = "deploying"
	DeployWait    State = "wait call-back"
	DeployFailed  State = "deploy failed"
	Active        State = "active"
	Deleting      State = "deleting"
	DeleteFailed  State = "error"
	Adopting      State = "adopting"
	AdoptFailed   State = "adopt failed"
)

// IsBusy reports whether Ironic will leave the state by itself.
func (s State) IsBusy() bool {
	return s.takesSlot() || s == Verifying || s == Deleting || s == Adopting
}

func (s State) takesSlot() bool {
	switch s {
	case Inspecting, InspectWait, Cleaning, CleanWait, Deploying, DeployWait:
		return true
	default:
		return false
	}
}

// Fault is why Ironic itself put a node in maintenance.
type Fault string

// The faults.
const (
	PowerFailure Fault = "power failure"
	CleanFailure Fault = "clean failure"
)

const (
	powerOn, powerOff = "power on", "power off"

	nodeFields = "uuid,name,provision_state,power_state,target_power_state,last_error," +
		"automated_clean,maintenance,maintenance_reason,fault,extra,provision_updated_at,inspection_finished_at"
	// leaving is the maintenance reason of a node that is about to be deleted.
	leaving = "Ironstack is taking this node out"
)

// Node is what a listing says of a node.
type Node struct {
	ID               string `json:"uuid"`
	Name             string `json:"name"`
	State            State  `json:"provision_state"`
	PowerState       string `json:"power_state"`
	TargetPowerState string `json:"target_power_state"`
	LastError        string `json:"last_error"`
	Maintenance      bool   `json:"maintenance"`
	// AutomatedClean is on only where the first release has asked for a cleaning.
	AutomatedClean    bool   `json:"automated_clean"`
	MaintenanceReason string `json:"maintenance_reason"`
	Fault             Fault  `json:"fault"`
	StateChangedAt    string `json:"provision_updated_at"`
	InspectedAt       string `json:"inspection_finished_at"`
	Marks             Marks  `json:"extra"`
}

// Marks are what Ironstack keeps in a node's extra.
type Marks struct {
	Owner string `json:"ironstack-mark"`
	// Machine is a digest of the BMC's address and the boot MAC.
	Machine string `json:"ironstack-machine"`
	// Group is the conductor group that was asked for. The node's own field may hold a default of Ironic's.
	Group string `json:"ironstack-conductor-group,omitempty"`
	// Login is a digest of the BMC's address and credentials. It is written last, so a node that has it has its port too.
	Login string `json:"ironstack-login,omitempty"`
	// Request is the ID of the latest request of an erase, and the node's StateChangedAt before it.
	Request string `json:"ironstack-request,omitempty"`
}

// Power is what the BMC last reported. A node in enroll has no working BMC.
func (n Node) Power() v1alpha1.PowerState {
	if n.Fault == PowerFailure || n.State == Enroll {
		return v1alpha1.PowerUnknown
	}
	return n.ReportedPower()
}

// ReportedPower is what Ironic has noted, however long ago. It is current just after a change of power has ended without an error.
func (n Node) ReportedPower() v1alpha1.PowerState {
	switch n.PowerState {
	case powerOn:
		return v1alpha1.PowerRunning
	case powerOff:
		return v1alpha1.PowerStopped
	}
	return v1alpha1.PowerUnknown
}

// IsSwitching reports whether a change of power is under way.
func (n Node) IsSwitching() bool { return n.TargetPowerState != "" }

// IsStarting reports whether a machine that was off is being powered on.
func (n Node) IsStarting() bool { return n.PowerState == powerOff && n.TargetPowerState == powerOn }

// IsLeaving reports whether a Remove got only half way.
func (n Node) IsLeaving() bool { return n.Maintenance && n.MaintenanceReason == leaving }

// LacksImage reports whether a deploy failed before it booted anything, because the image's URL did not answer.
func (n Node) LacksImage() bool {
	return n.State == DeployFailed && strings.Contains(n.LastError, "Failed to prepare to deploy") &&
		strings.Contains(n.LastError, "Validation of image href")
}

// Problem is Ironic's latest complaint, fit for a condition.
func (n Node) Problem() string {
	if n.Maintenance && n.MaintenanceReason != "" {
		return transport.Brief(n.MaintenanceReason)
	}
	// These change with each try.
	return transport.Brief(memoryAddress.ReplaceAllString(n.LastError, ""))
}

var (
	memoryAddress = regexp.MustCompile(` at 0x[0-9a-f]+`)
	refusedLogin  = regexp.MustCompile(
		`(?i)\b(code|status|error|http):? 40[13]\b|unauthori[sz]ed|authenticat|invalid (user|password|credential)`)
	noAnswer = regexp.MustCompile(`(?i)unable to connect|connection (failed|refused)|timed? ?out|no route|unreachable|name or service`)
)

// BMCReason sorts a BMC's failure by Ironic's text. Through ipmitool, a wrong password and a dead BMC read alike.
func (n Node) BMCReason() string {
	switch problem := n.Problem(); {
	case strings.Contains(problem, "CERTIFICATE_VERIFY_FAILED"):
	case refusedLogin.MatchString(problem):
		return v1alpha1.ReasonBMCAuthenticationFailed
	case noAnswer.MatchString(problem):
		return v1alpha1.ReasonBMCUnreachable
	}
	return v1alpha1.ReasonBMCError
}
