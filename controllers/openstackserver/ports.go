package openstackserver

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// portRecheck is how long Neutron's word counts for ports that Nova does not show.
const portRecheck = 5 * time.Minute

// portState is what is remembered of an instance's ports.
type portState struct {
	// suspect holds from the loss of an address until Neutron has said that no port is missing.
	suspect bool
	// verdict is what came of the last look, and answered says that Neutron gave it.
	verdict  reconcile.Outcome
	answered bool
}

// noteAddresses compares Nova's fixed addresses with those in the status, which outlasts a restart.
func (s *scope) noteAddresses(before []corev1.NodeAddress) {
	fixed := func(addresses []corev1.NodeAddress) sets.Set[corev1.NodeAddress] {
		return sets.New(slices.DeleteFunc(slices.Clone(addresses), func(each corev1.NodeAddress) bool {
			return each.Type != corev1.NodeInternalIP
		})...)
	}
	state, had, has := reconcile.State[portState](s.Memory), fixed(before), fixed(s.server.Status.Addresses)
	ready := reconcile.Ready(s.server)
	if !has.IsSuperset(had) || !state.answered && ready != nil && ready.Reason == v1alpha1.ReasonPortGone {
		state.suspect = true
	}
	if !has.Equal(had) {
		s.Gate(portCheck).Reset()
	}
}

// checkPorts asks Neutron only when Nova's addresses suggest that a port is missing. They are a cache, and lack a port that has no address.
// Nova drops those of a deleted port, but leaves the instance ACTIVE and its time of change as it was.
func (r *reconciler) checkPorts(ctx context.Context, s *scope) reconcile.Outcome {
	gate := s.Gate(portCheck)
	state, shown := reconcile.State[portState](s.Memory), sets.New[string]()
	for _, address := range s.instance.Addresses {
		shown.Insert(address.MAC)
	}
	if !state.suspect && shown.Len() >= max(1, len(s.server.Spec.Ports)) {
		*state = portState{}
		gate.Reset()
		return reconcile.Done()
	}
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	if queued := s.takeSlot(); !queued.IsDone() {
		if state.answered {
			return state.verdict.RetryAfter(retry.QueueRecheckInterval)
		}
		return queued.KeepCondition()
	}
	verdict, err := s.findLostPort(ctx)
	if err != nil {
		if !state.answered {
			state.verdict = retry.Explain(err).AsUnknown()
		}
		return gate.BackOff(state.verdict, retry.BackoffAfter(retry.Explain(err)))
	}
	state.verdict, state.answered, state.suspect = verdict, true, !verdict.IsDone()
	return gate.BackOff(verdict, reconcile.Backoff{Initial: portRecheck, Max: portRecheck})
}

// findLostPort lets a port that someone has attached stand in for a lost one on the same network.
func (s *scope) findLostPort(ctx context.Context) (reconcile.Outcome, error) {
	const advice = "attach another with `openstack server add port`, or delete this server"
	attached, err := s.session.PortsOf(ctx, s.instance.ID)
	own := slices.DeleteFunc(slices.Clone(attached), func(port openstack.Port) bool { return !slices.Contains(s.record.PortIDs, port.ID) })
	switch {
	case err != nil:
		return reconcile.Outcome{}, err
	case len(attached) == 0:
		return reconcile.Blocked(v1alpha1.ReasonPortGone, "instance %s has no port, and none is made again: %s", s.instance.ID, advice), nil
	case len(own) >= len(s.server.Spec.Ports):
		return reconcile.Done(), nil
	}
	for i, port := range s.server.Spec.Ports {
		networkID, err := s.session.NetworkOf(ctx, port)
		if kind := transport.KindOf(err); err != nil && kind != transport.NotFound && kind != transport.Ambiguous {
			return reconcile.Outcome{}, fmt.Errorf("ports[%d].%w", i, err)
		}
		at := slices.IndexFunc(attached, func(each openstack.Port) bool { return each.NetworkID == networkID })
		if at < 0 {
			return reconcile.Blocked(v1alpha1.ReasonPortGone,
				"instance %s has lost a port on the network of ports[%d], and it is not made again: %s", s.instance.ID, i, advice), nil
		}
		attached = slices.Delete(attached, at, at+1)
	}
	return reconcile.Done(), nil
}
