package ironic

import (
	"context"
	"regexp"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const (
	// eraseStep is the clean step that Ironstack's agent adds.
	eraseStep       = "ironstack_erase"
	requestMarkPath = "/extra/ironstack-request"
)

// stockSteps are those of any agent. They take every disk that it sees, remote and removable ones too.
var stockSteps = map[v1alpha1.CleaningMode][]string{
	v1alpha1.CleaningMetadata: {"erase_devices_metadata"},
	v1alpha1.CleaningFull:     {"erase_devices_metadata", "erase_devices"},
}

// EraseRequest is one request of an erase, for a node that is manageable before and after it.
type EraseRequest struct {
	// ID is new unless the request is repeated because it may not have arrived. Node.HasFinished takes it.
	ID   string
	Node Node
	Host *v1alpha1.BareMetalHostSpec
}

func (r EraseRequest) mark() nodes.Patch { return set(requestMarkPath, r.ID+" "+r.Node.StateChangedAt) }

// HasFinished reports whether the node has left manageable since a request was marked on it, and is back with no error.
// The mark alone proves nothing, because it is written before the request is sent.
func (n Node) HasFinished(requestID string) bool {
	id, before, _ := strings.Cut(n.Marks.Request, " ")
	return n.State == Manageable && n.LastError == "" && requestID != "" && id == requestID && before != n.StateChangedAt
}

// Erase has Ironstack's agent erase disks. Under any other agent it fails before a disk is touched, and the node then LacksEraseStep.
func (h *Handle) Erase(ctx context.Context, r EraseRequest, mode v1alpha1.CleaningMode, root Root) error {
	args := map[string]any{"mode": mode, "root": root.request()}
	return h.clean(ctx, r, nodes.CleanStep{Interface: nodes.InterfaceDeploy, Step: eraseStep, Args: args})
}

// ListDisks boots the agent for an inventory, to see what EraseEveryDisk would reach.
func (h *Handle) ListDisks(ctx context.Context, r EraseRequest) error {
	return h.provision(ctx, "listing the host's disks", transition{Target: nodes.TargetInspect}, r.Host,
		set("/inspect_interface", "agent"), r.mark())
}

// EraseEveryDisk uses the steps that any agent has. None of them can keep to the root disk.
func (h *Handle) EraseEveryDisk(ctx context.Context, r EraseRequest, mode v1alpha1.CleaningMode) error {
	var steps []nodes.CleanStep
	for _, step := range stockSteps[mode] {
		steps = append(steps, nodes.CleanStep{Interface: nodes.InterfaceDeploy, Step: step})
	}
	return h.clean(ctx, r, steps...)
}

func (h *Handle) clean(ctx context.Context, r EraseRequest, steps ...nodes.CleanStep) error {
	return h.provision(ctx, "erasing the host", transition{Target: nodes.TargetClean, CleanSteps: steps}, r.Host,
		set("/deploy_interface", writesDisk), r.mark())
}

// LacksEraseStep reports whether an Erase has failed because the agent is not Ironstack's.
func (n Node) LacksEraseStep() bool {
	return n.State == CleanFailed && strings.Contains(n.LastError, "does not support this clean step") &&
		strings.Contains(n.LastError, eraseStep)
}

var refusal = regexp.MustCompile(
	`Refusing to (overwrite|deploy beside) .*?, which (holds (a system|data|the config drive of another system)|is missing|is read-only)`)

// Refusal returns the words with which Ironstack's agent has left the disks alone, if that is how a deploy or an erase has ended.
func (n Node) Refusal() string {
	if n.State != DeployFailed && n.State != CleanFailed {
		return ""
	}
	return transport.Brief(refusal.FindString(n.LastError))
}
