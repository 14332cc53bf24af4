package floatingippool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const (
	// During the settleTime there is a look every inFlightPollInterval. What lands later has its number, and goes to the next
	// claim or is swept.
	settleTime, inFlightPollInterval = retry.SettleTime, 3 * time.Second
	// restPeriod is how soon a change by someone else shows, and faultPeriod how soon one that is awaited does.
	restPeriod, faultPeriod = 5 * time.Minute, time.Minute
	// mostNamed bounds the lists in messages.
	mostNamed = 5
)

func (s *scope) facts() facts {
	f := facts{spec: s.pool.Spec, record: s.record, listed: s.listed, withheld: s.withheld, adoptionRefusal: s.adoptionRefusal}
	for _, h := range s.holdings {
		if h.address != nil {
			f.claimed = append(f.claimed, h.address.Spec.Address)
		}
	}
	return f
}

// survey lists the project's floating IPs, which is all that a pass asks of the cloud when nothing is to be done.
func (r *reconciler) survey(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	s.listed, err = s.session.FindFloatingIPs(ctx, "")
	if err != nil {
		return retry.OnError(s.Gate(listing), err)
	}
	s.adoptionRefusal = r.connector.MayAdopt(ctx, s.pool.Spec.IdentityRef).Message()
	s.surveyed = true
	s.Gate(listing).ResetIfOpen()
	return reconcile.Done()
}

// sweepAndServe first deletes what has been given back, and what a request made after its claim was served or gone.
// An address that the cloud will not delete holds up no claim.
func (r *reconciler) sweepAndServe(ctx context.Context, s *scope) reconcile.Outcome {
	swept := s.deleteAll(ctx, s.facts().toDelete(len(s.waiting) > 0))
	if swept.HasFailed() {
		return swept
	}
	s.withheld = s.facts().toDelete(len(s.waiting) > 0)
	return r.serve(ctx, s).Then(swept)
}

func (s *scope) deleteAll(ctx context.Context, toDelete []openstack.FloatingIP) reconcile.Outcome {
	for _, ip := range toDelete {
		if outcome, closed := s.Gate(deletion).Wait(); closed {
			return outcome
		}
		if err := openstack.FloatingIPs.Delete(ctx, s.session, ip.ID); err != nil {
			return retry.OnError(s.Gate(deletion), err)
		}
		s.Eventf("Deleted", "Deleted floating IP %s", ip.Address)
		s.listed = slices.DeleteFunc(s.listed, func(each openstack.FloatingIP) bool { return each.ID == ip.ID })
		s.Gate(allocation).Reset()
		s.Gate(deletion).Reset()
		if outcome := s.closeAttempt(ctx, ip.Mark().Attempt); !outcome.IsDone() {
			return outcome
		}
	}
	return reconcile.Done()
}

func (s *scope) settle(ctx context.Context) reconcile.Outcome {
	return s.updateRecord(ctx, func(record *v1alpha1.FloatingIPPoolRecord) {
		*record = s.facts().settled()
		// A record from a backup must learn that the pool has allocated, or its deletion would not look.
		if latest := s.facts().nextAttempt() - 1; latest > record.Attempt {
			record.Attempt = latest
			s.pin(record)
		}
	})
}

// closeAttempt notes that nothing will come of a request any more.
func (s *scope) closeAttempt(ctx context.Context, attempt int32) reconcile.Outcome {
	return s.updateRecord(ctx, func(record *v1alpha1.FloatingIPPoolRecord) {
		record.LooseAttempts = slices.DeleteFunc(record.LooseAttempts, func(each int32) bool { return each == attempt })
	})
}

// serve answers the waiting claims, oldest first.
func (r *reconciler) serve(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	for len(s.waiting) > 0 && outcome.IsDone() {
		switch address, mayAllocate := s.facts().offer(); {
		case address != "":
			outcome = s.updateRecord(ctx, s.pin)
			if outcome.IsDone() {
				outcome = r.give(ctx, s, address)
			}
		case mayAllocate:
			outcome = reconcile.Steps(ctx, s, r.awaitReply, r.allocate)
		default:
			outcome = reconcile.Blocked(v1alpha1.ReasonPoolExhausted, "maxIPs is %d, and no address is free", *s.pool.Spec.MaxIPs).
				RetryAfter(faultPeriod)
			if faults := s.facts().inventory().faults; len(faults) > 0 {
				outcome = outcome.Explained("; " + s.describe(faults))
			}
		}
	}
	return outcome.Then(s.settle(ctx))
}

// awaitReply holds back what must not happen while a request may still be on its way.
func (r *reconciler) awaitReply(_ context.Context, s *scope) reconcile.Outcome {
	if left := s.Until(s.inFlightSince().Add(settleTime)); left > 0 && s.facts().hasRequestInFlight() {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForReply,
			"the reply to a request for a floating IP was lost; waiting to see whether one appears").
			RetryAfter(min(left, inFlightPollInterval))
	}
	return reconcile.Done()
}

// allocate saves the number of a request, and then sends it once.
func (r *reconciler) allocate(ctx context.Context, s *scope) reconcile.Outcome {
	gate, attempt := s.Gate(allocation), s.facts().nextAttempt()
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	network, err := s.network(ctx)
	if err != nil {
		return retry.OnError(gate, err)
	}
	if outcome := s.updateRecord(ctx, func(record *v1alpha1.FloatingIPPoolRecord) {
		*record = s.facts().settled()
		record.Attempt, record.LooseAttempts = attempt, append(record.LooseAttempts, attempt)
		s.pin(record)
	}); !outcome.IsDone() {
		return outcome
	}
	mark := openstack.Mark{Owner: s.record.Mark, Attempt: attempt}
	ip, err := s.session.CreatePooledFloatingIP(ctx, network.ID, mark)
	switch {
	case transport.IsUncertain(err):
		s.state.lostAt = s.Now()
		retry.OnError(gate, err)
		return r.awaitReply(ctx, s).Explained(": " + err.Error())
	case err != nil:
		return s.closeAttempt(ctx, attempt).Then(retry.OnError(gate, err))
	case ip.Mark() != mark:
		// The pool would never find this one again, and would allocate until the quota is full.
		return retry.OnError(gate, cmp.Or[error](openstack.FloatingIPs.Delete(ctx, s.session, ip.ID),
			transport.Refused.Errorf("Neutron keeps no description on a floating IP, so the pool cannot mark its own")))
	}
	s.Eventf("Allocated", "Allocated floating IP %s", ip.Address)
	s.listed = append(s.listed, ip)
	gate.Reset()
	return reconcile.Done()
}

// network resolves the network to allocate from.
func (s *scope) network(ctx context.Context) (network openstack.Resource, err error) {
	if param := s.pool.Spec.FloatingIPNetwork; param != nil {
		network, err = s.session.Network(ctx, *param)
	} else {
		network, err = s.session.ExternalNetwork(ctx)
	}
	if err == nil && !network.External {
		err = transport.NotFound.Errorf("network %s is not external", network.ID)
	}
	if err != nil {
		return network, fmt.Errorf("floatingIPNetwork: %w", err)
	}
	s.pool.Status.FloatingIPNetwork = &v1alpha1.OpenStackResource{ID: network.ID, Name: network.Name}
	return network, nil
}

// assess reports, ahead of need, what would keep the next claim waiting.
func (r *reconciler) assess(ctx context.Context, s *scope) reconcile.Outcome {
	f := s.facts()
	if faults := f.inventory().faults; len(faults) > 0 {
		return reconcile.Blocked(faults[0].reason, "%s", s.describe(faults)).RetryAfter(faultPeriod)
	}
	if limit := s.pool.Spec.MaxIPs; limit == nil || int(*limit) > len(s.pool.Spec.PreAllocatedFloatingIPs) {
		if _, err := s.network(ctx); err != nil {
			return retry.Explain(err).RetryAfter(faultPeriod)
		}
	}
	if f.hasRequestInFlight() && s.Since(s.inFlightSince()) < faultPeriod {
		return reconcile.Done().RetryAfter(settleTime)
	}
	return reconcile.Done().RetryAfter(restPeriod)
}

func (s *scope) describe(faults []fault) string {
	var parts []string
	for _, each := range faults[:min(len(faults), mostNamed)] {
		field := ""
		if i := slices.Index(s.pool.Spec.PreAllocatedFloatingIPs, v1alpha1.IPv4Address(each.address)); i >= 0 {
			field = fmt.Sprintf("preAllocatedFloatingIPs[%d]: ", i)
		}
		parts = append(parts, fmt.Sprintf("%sfloating IP %s %s", field, each.address, each.why))
	}
	return strings.Join(parts, "; ")
}

func (s *scope) reportInventory() {
	if !s.surveyed {
		return
	}
	f, status := s.facts(), &s.pool.Status
	stock := f.inventory()
	status.ClaimedIPs, status.AvailableIPs, status.FailedIPs = slices.Sorted(slices.Values(f.claimed)), stock.available, nil
	for _, each := range stock.faults {
		status.FailedIPs = append(status.FailedIPs, each.address)
	}
}
