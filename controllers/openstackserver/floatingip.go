package openstackserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/retry"
)

// floatingIPRecheckInterval is how long Neutron's word counts for a floating IP that Nova does not show.
const floatingIPRecheckInterval = 5 * time.Minute

// floatingIPState is what is remembered of a server's floating IP.
type floatingIPState struct {
	// trustedUntil is when Neutron is to be asked again.
	trustedUntil time.Time
	// lost says that the address is known to be off the server's port.
	lost bool
}

// leaseFloatingIP returns the claim's address. Once the server has had one, it claims no other.
func (r *reconciler) leaseFloatingIP(ctx context.Context, s *scope, claim ipam.Claim) (string, reconcile.Outcome) {
	obtain := r.addresses.Lease
	if s.record.FloatingIP != "" {
		obtain = r.addresses.Hold
	}
	lease, outcome := obtain(ctx, claim)
	if outcome.Reason() != v1alpha1.ReasonWaitingForAddress || claim.Pool.Kind != v1alpha1.FloatingIPPoolKind {
		return lease.Address.Addr().String(), outcome
	}
	if claim.Pool.APIGroup != v1alpha1.Group {
		return "", outcome.Explained("; if the pool is Ironstack's, leave out floatingIPPoolRef.apiGroup")
	}
	if pool, err := r.poolOf(ctx, claim); pool == nil && err == nil {
		return "", outcome.Explained("; there is no such pool in this namespace")
	}
	return "", outcome
}

// poolOf returns nil for a pool that is missing, or another provider's.
func (r *reconciler) poolOf(ctx context.Context, claim ipam.Claim) (*v1alpha1.OpenStackFloatingIPPool, error) {
	if claim.Pool.APIGroup != v1alpha1.Group || claim.Pool.Kind != v1alpha1.FloatingIPPoolKind {
		return nil, nil
	}
	pool := &v1alpha1.OpenStackFloatingIPPool{}
	if err := r.Client.Get(ctx, client.ObjectKey{Namespace: claim.Owner.GetNamespace(), Name: string(claim.Pool.Name)}, pool); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return pool, nil
}

// ensureFloatingIP keeps the pool's address on the instance. Only the first time counts for Ready: a MachineHealthCheck
// must not replace a running node for what someone has done to its address.
func (r *reconciler) ensureFloatingIP(ctx context.Context, s *scope) reconcile.Outcome {
	claim, wanted := s.floatingClaim()
	state, gate := reconcile.State[floatingIPState](s.Memory), s.Gate(floatingIP)
	switch {
	case !wanted:
		return reconcile.Done()
	case s.record.FloatingIP == "":
		return r.attach(ctx, s, claim)
	case s.novaShowsFloatingIP():
		*state = floatingIPState{}
		gate.Reset()
		return reconcile.Done()
	case s.Now().Before(state.trustedUntil):
		return reconcile.Done().RetryAfter(s.Until(state.trustedUntil))
	}
	outcome := r.attach(ctx, s, claim)
	switch outcome.Reason() {
	case "", v1alpha1.ReasonInternalError:
		return outcome
	case v1alpha1.ReasonAddressInUse, v1alpha1.ReasonReferenceNotFound, v1alpha1.ReasonRequestRefused, v1alpha1.ReasonAdoptionRefused:
		if message := outcome.Message(); !state.lost {
			s.Warningf("FloatingIPLost", "%s", message)
		}
		state.lost = true
		s.showAddresses()
	}
	return reconcile.Done().RetryAfter(cmp.Or(gate.Left(), retry.QueueRecheckInterval))
}

func (s *scope) novaShowsFloatingIP() bool {
	return slices.ContainsFunc(s.instance.Addresses, func(each openstack.Address) bool {
		return each.Floating && each.IP == s.record.FloatingIP
	})
}

// attach looks before it asks, so a request whose reply was lost is not sent again if it has worked.
func (r *reconciler) attach(ctx context.Context, s *scope, claim ipam.Claim) reconcile.Outcome {
	state, gate := reconcile.State[floatingIPState](s.Memory), s.Gate(floatingIP)
	address, outcome := r.leaseFloatingIP(ctx, s, claim)
	unclaimed := outcome.Reason() == v1alpha1.ReasonWaitingForAddress && s.record.FloatingIP != ""
	if !outcome.IsDone() && !unclaimed {
		return outcome
	}
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	if outcome := s.takeSlot(); !outcome.IsDone() {
		return outcome
	}
	if unclaimed {
		address, outcome = s.record.FloatingIP, s.stillHasFloatingIP(ctx)
	} else {
		outcome = r.point(ctx, s, claim, address)
	}
	if !outcome.IsDone() {
		backoff := retry.BackoffAfter(outcome)
		if s.record.FloatingIP != "" {
			backoff.Max = floatingIPRecheckInterval
		}
		return gate.BackOff(outcome, backoff)
	}
	if outcome := s.updateRecord(ctx, func(record *serverRecord) { record.FloatingIP = address }); !outcome.IsDone() {
		return outcome
	}
	gate.Reset()
	*state = floatingIPState{trustedUntil: s.Now().Add(floatingIPRecheckInterval)}
	s.showAddresses()
	return reconcile.Done().RetryAfter(floatingIPRecheckInterval)
}

// stillHasFloatingIP only looks. With no claim, the address may be the next server's.
func (s *scope) stillHasFloatingIP(ctx context.Context) reconcile.Outcome {
	found, err := s.session.FindFloatingIPs(ctx, s.record.FloatingIP)
	if err != nil {
		return retry.Explain(fmt.Errorf("floatingIPPoolRef: %w", err))
	}
	if slices.ContainsFunc(found, func(ip openstack.FloatingIP) bool { return slices.Contains(s.record.PortIDs, ip.PortID) }) {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound,
		"floatingIPPoolRef: floating IP %s is off the server's port, and its claim has no address", s.record.FloatingIP)
}

// point puts a floating IP on the first port. An IPAddress can name any, and Neutron would take it from another port.
func (r *reconciler) point(ctx context.Context, s *scope, claim ipam.Claim, address string) reconcile.Outcome {
	explain := func(err error) reconcile.Outcome {
		return retry.Explain(fmt.Errorf("floatingIPPoolRef: %w", err))
	}
	refuse := func(reason, why string) reconcile.Outcome {
		return reconcile.Blocked(reason, "floatingIPPoolRef: floating IP %s %s", address, why)
	}
	found, err := s.session.FindFloatingIPs(ctx, address)
	if err != nil {
		return explain(err)
	}
	i := slices.IndexFunc(found, func(ip openstack.FloatingIP) bool { return ip.Address == address })
	if i < 0 {
		return refuse(v1alpha1.ReasonReferenceNotFound, "does not exist in project "+s.session.ProjectScope().ProjectID)
	}
	floating := found[i]
	pool, err := r.poolOf(ctx, claim)
	switch why := whyAnothers(floating, pool); {
	case err != nil:
		return reconcile.Failed(err)
	case slices.Contains(s.record.PortIDs, floating.PortID):
		return reconcile.Done()
	case why != "":
		return refuse(v1alpha1.ReasonAddressInUse, why)
	case floating.Mark().Owner == "":
		if outcome := r.connector.MayAdopt(ctx, s.server.Spec.IdentityRef); !outcome.IsDone() {
			return outcome.Explained(", which floating IP " + address + " needs: it was not allocated by a pool of this namespace")
		}
	}
	ports, err := s.findPorts(ctx)
	if err != nil {
		return explain(err)
	}
	ports = slices.DeleteFunc(ports, func(port openstack.Port) bool { return !slices.Contains(s.record.PortIDs, port.ID) })
	portID, fixedIP := floatingTarget(ports, openstack.PortName(s.server.Name, 0, s.server.Spec.Ports[0]), len(s.server.Spec.Ports))
	if portID == "" {
		return refuse(v1alpha1.ReasonReferenceNotFound, "has nowhere to go: the first port is gone, renamed, or has no IPv4 address")
	}
	if err := s.session.PointFloatingIP(ctx, floating, portID, fixedIP); err != nil {
		return explain(err)
	}
	s.Eventf("Associated", "Put floating IP %s on port %s", address, portID)
	return reconcile.Done()
}

// whyAnothers says why a floating IP is not free to take. The pool may be nil. Its mark is worked out, because an annotation can be copied.
func whyAnothers(floating openstack.FloatingIP, pool *v1alpha1.OpenStackFloatingIPPool) string {
	switch owner := floating.Mark().Owner; {
	case floating.PortID != "":
		return "is on a port that is not this server's"
	case owner != "" && (pool == nil || owner != record.MarkOf(pool.Annotations[v1alpha1.IDAnnotation], pool.Namespace, pool.Name)):
		return "carries another object's mark in its description"
	}
	return ""
}

// floatingTarget picks the first IPv4 address of the named port. The only port of a server may have any name.
func floatingTarget(ports []openstack.Port, name string, portsInSpec int) (portID, fixedIP string) {
	for _, port := range ports {
		for _, fixed := range port.Addresses {
			if (port.Name == name || portsInSpec == 1) && !strings.Contains(fixed.Address, ":") {
				return port.ID, fixed.Address
			}
		}
	}
	return "", ""
}
