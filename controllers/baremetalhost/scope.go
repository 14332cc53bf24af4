package baremetalhost

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// scope is what one pass knows of a host.
type scope struct {
	*reconcile.Pass[*v1alpha1.BareMetalHost]
	host   *v1alpha1.BareMetalHost
	record baremetal.Record

	// These tell of the server that has the claim.
	serverMissing, serverLeaving bool

	link *baremetal.Link
	// node is nil until it has been observed, and while Ironic has none.
	node *ironic.Node
	// powerHolds says that the pass ended before anything new was known of the power.
	powerHolds bool
	enrolment  ironic.Enrolment
	// holdReached says that this pass has seen the power that a hold asked for.
	holdReached bool
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.BareMetalHost]) *scope {
	return &scope{Pass: pass, host: pass.Object, record: baremetal.ReadRecord(pass.Object)}
}

func (r *reconciler) connect(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	s.link, outcome = r.linker.Connect(ctx, s.Memory, s.host, s.host, s.Wake)
	return outcome
}

func (r *reconciler) observe(_ context.Context, s *scope) (outcome reconcile.Outcome) {
	s.node, outcome = s.link.Observe(s.host)
	s.powerHolds = outcome.KeepsCondition()
	if outcome.IsBlocked() {
		return outcome.AsUnknown()
	}
	return outcome
}

// close fills the status from what the pass has seen.
func (s *scope) close() {
	if s.link != nil {
		s.link.Close()
	}
	status := &s.host.Status
	status.Record, status.State = v1alpha1.BareMetalHostRecord(s.record), s.state()
	status.Hardware, status.Disks = s.host.Spec.Hardware.DeepCopy(), sumUp(s.host.Spec.Hardware)
	status.NodeID = ""
	if s.record.BMC != "" {
		status.NodeID = ironic.NodeID(s.record.Mark)
	}
	power := v1alpha1.PowerUnknown
	// A BMC that is not confirmed may tell of another machine.
	if s.node != nil && s.record.PreviousBMC == "" {
		power = s.node.Power()
	}
	if status.Power != power && !s.powerHolds {
		status.Power, status.PowerTime = power, new(metav1.NewTime(s.Now()))
	}
}

func (s *scope) state() v1alpha1.HostState {
	switch spec := s.host.Spec; {
	case spec.Detached && s.record.BMC == "":
		return v1alpha1.HostDetached
	case spec.ExternallyProvisioned && s.record.Claim == "":
		return v1alpha1.HostExternallyProvisioned
	case s.record.State == v1alpha1.HostFree && s.record.Claim != "":
		return v1alpha1.HostClaimed
	}
	return cmp.Or(s.record.State, v1alpha1.HostRegistering)
}

// sumUp counts the disks of each size, in the units on their labels.
func sumUp(hardware *v1alpha1.Hardware) string {
	if hardware == nil {
		return ""
	}
	counts := map[int64]int{}
	for _, disk := range hardware.Storage {
		counts[(disk.SizeBytes+5e8)/1e9]++
	}
	var parts []string
	for _, gigabytes := range slices.Sorted(maps.Keys(counts)) {
		if gigabytes < 1000 {
			parts = append(parts, fmt.Sprintf("%dx%dGB", counts[gigabytes], gigabytes))
		} else {
			parts = append(parts, fmt.Sprintf("%dx%.3gTB", counts[gigabytes], float64(gigabytes)/1000))
		}
	}
	return strings.Join(parts, ",")
}
