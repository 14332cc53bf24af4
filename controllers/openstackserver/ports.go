package openstackserver

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// portRecheck is how long Neutron's word counts for ports that Nova does not show.
const portRecheck = 5 * time.Minute

// portLedger is what is remembered of an instance's ports.
type portLedger struct {
	// suspect holds from the loss of an address until Neutron has said that no port is missing.
	suspect bool
	// verdict is what came of the last look, and answered says that Neutron gave it. pause holds back the next.
	verdict  reconcile.Outcome
	answered bool
	pause    reconcile.Backoff
}

// noteAddresses compares Nova's fixed addresses with those in the status, which outlasts a restart.
func (s *scope) noteAddresses(before []corev1.NodeAddress) {
	fixed := func(addresses []corev1.NodeAddress) sets.Set[corev1.NodeAddress] {
		return sets.New(slices.DeleteFunc(slices.Clone(addresses), func(each corev1.NodeAddress) bool { return each.Type != corev1.NodeInternalIP })...)
	}
	l, had, has := &s.ledger.ports, fixed(before), fixed(s.server.Status.Addresses)
	if ready := reconcile.Ready(s.server); !has.IsSuperset(had) || !l.answered && ready != nil && ready.Reason == v1alpha1.ReasonPortGone {
		l.suspect = true
	}
	if !has.Equal(had) {
		l.pause = reconcile.Backoff{}
	}
}

// checkPorts asks Neutron only when Nova's addresses suggest that a port is missing. They are a cache, and lack a port that has no address.
// Nova drops those of a deleted port, but leaves the instance ACTIVE and its time of change as it was.
func (r *reconciler) checkPorts(ctx context.Context, s *scope) reconcile.Outcome {
	l, shown := &s.ledger.ports, sets.New[string]()
	for _, address := range s.instance.Addresses {
		shown.Insert(address.MAC)
	}
	if !l.suspect && shown.Len() >= max(1, len(s.server.Spec.Ports)) {
		*l = portLedger{}
		return reconcile.Done()
	}
	if l.pause.Left() > 0 {
		return l.verdict.RetryAfter(l.pause.Left())
	}
	if !s.takeSlot() {
		if l.answered {
			return l.verdict.RetryAfter(credentials.QueueRecheckInterval)
		}
		return queued().KeepCondition()
	}
	verdict, err := s.findLostPort(ctx)
	if err != nil {
		if !l.answered {
			l.verdict = credentials.Explain(err).AsUnknown()
		}
		return l.verdict.RetryAfter(l.pause.Fail(credentials.Pause(credentials.Explain(err))))
	}
	l.verdict, l.answered, l.suspect = verdict, true, !verdict.IsDone()
	return verdict.RetryAfter(l.pause.Fail(portRecheck, portRecheck))
}

// findLostPort lets a port that someone has attached stand in for a lost one on the same network.
func (s *scope) findLostPort(ctx context.Context) (reconcile.Outcome, error) {
	const wayOut = "attach another with `openstack server add port`, or delete this server"
	attached, err := s.session.PortsOf(ctx, s.instance.ID)
	own := slices.DeleteFunc(slices.Clone(attached), func(port openstack.Port) bool { return !slices.Contains(s.record.PortIDs, port.ID) })
	switch {
	case err != nil:
		return reconcile.Outcome{}, err
	case len(attached) == 0:
		return reconcile.Blocked(v1alpha1.ReasonPortGone, "instance %s has no port, and none is made again: %s", s.instance.ID, wayOut), nil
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
			return reconcile.Blocked(v1alpha1.ReasonPortGone, "instance %s has lost a port on the network of ports[%d], and it is not made again: %s", s.instance.ID, i, wayOut), nil
		}
		attached = slices.Delete(attached, at, at+1)
	}
	return reconcile.Done(), nil
}
