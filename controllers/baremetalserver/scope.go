package baremetalserver

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// scope is what one pass knows of a server.
type scope struct {
	*reconcile.Pass[*v1alpha1.BareMetalServer]
	server *v1alpha1.BareMetalServer
	record serverRecord

	// host is the one whose claim is this server's, or nil, and hostRecord is its record.
	host       *v1alpha1.BareMetalHost
	hostRecord baremetal.Record
	// leftOccupied says that the host which the server had may still run its system.
	leftOccupied bool
	// leftUnerased says that it was set aside because it could not be erased for this server.
	leftUnerased bool

	leases map[int]configdrive.Lease
	link   *baremetal.Link
	// node is set once it has been seen in a state that the server can act on.
	node *ironic.Node
	// confirmedOff says that the host is off for the hold that stands.
	confirmedOff bool
}

func newScope(pass *reconcile.Pass[*v1alpha1.BareMetalServer]) *scope {
	return &scope{Pass: pass, server: pass.Object, record: store.Read(pass.Object)}
}

func (s *scope) key() string { return client.ObjectKeyFromObject(s.server).String() }

func (s *scope) providerID() string {
	if adopt := s.server.Spec.Adopt; adopt != nil && adopt.ProviderID != "" {
		return adopt.ProviderID
	}
	return "ironstack://" + s.key()
}

// updateRecord saves a change to the server's record.
func (s *scope) updateRecord(ctx context.Context, change func(*serverRecord)) reconcile.Outcome {
	return store.Update(ctx, s.Pass, &s.record, change)
}

// updateHost saves a change to a host's record, unless the host has changed since it was read.
func (r *reconciler) updateHost(
	ctx context.Context, s *scope, read *v1alpha1.BareMetalHost, change func(*baremetal.Record),
) reconcile.Outcome {
	changed, held := read.DeepCopy(), baremetal.ReadRecord(read)
	change(&held)
	baremetal.Store.Write(changed, held)
	if err := r.Client.Patch(ctx, changed, client.MergeFromWithOptions(read, client.MergeFromWithOptimisticLock{})); err != nil {
		return reconcile.Failedf("changing host %s: %w", read.Name, err)
	}
	s.takeIfClaimed(changed)
	return reconcile.Done()
}

// updateHostForRequest is amendHost for a change that the server acts on before the host's controller has copied it to the status.
// That copy is written first, or `kubectl replace` could take the host back to before the request.
func (r *reconciler) updateHostForRequest(ctx context.Context, s *scope, change func(*baremetal.Record)) reconcile.Outcome {
	copied, held := s.host.DeepCopy(), s.hostRecord
	change(&held)
	copied.Status.Record = v1alpha1.BareMetalHostRecord(held)
	if err := r.Client.Status().Patch(ctx, copied, client.MergeFromWithOptions(s.host, client.MergeFromWithOptimisticLock{})); err != nil {
		return reconcile.Failedf("changing host %s: %w", s.host.Name, err)
	}
	return r.updateHost(ctx, s, copied, func(record *baremetal.Record) { *record = held })
}

// takeIfClaimed takes a host as the server's own if its claim says so, and reports whether it does.
func (s *scope) takeIfClaimed(candidate *v1alpha1.BareMetalHost) bool {
	s.host, s.hostRecord = candidate, baremetal.ReadRecord(candidate)
	if s.hostRecord.Claim != s.key() || s.hostRecord.ClaimMark != s.record.Mark {
		s.host, s.hostRecord = nil, baremetal.Record{}
	}
	return s.host != nil
}

// mirrorHost repeats what the host waits for, or else says what is given.
func (s *scope) mirrorHost(reason, otherwise string) reconcile.Outcome {
	if ready := reconcile.Ready(s.host); ready != nil && ready.Status != metav1.ConditionTrue && ready.Reason != v1alpha1.ReasonInUse {
		return reconcile.Waiting(ready.Reason, "host %s: %s", s.host.Name, ready.Message)
	}
	return reconcile.Waiting(reason, "host %s: %s", s.host.Name, otherwise)
}

// unknownIfUnobserved keeps a failure on the way to a host from counting as a failure of its system,
// which a MachineHealthCheck might answer by replacing it.
func (s *scope) unknownIfUnobserved(outcome reconcile.Outcome) reconcile.Outcome {
	if s.node != nil {
		s.server.Status.Power = s.node.Power()
	}
	if s.node != nil || !s.record.Deployed || outcome.KeepsCondition() {
		return outcome
	}
	s.server.Status.Power = v1alpha1.PowerUnknown
	return outcome.AsUnknown()
}

// close fills the status from the records.
func (s *scope) close() {
	if s.link != nil {
		s.link.Close()
	}
	status := &s.server.Status
	status.Record = s.record
	switch {
	case s.host != nil:
		status.HostName, status.FailureDomain = s.host.Name, s.host.Labels[v1alpha1.FailureDomainLabel]
	case s.record.Host == "" || s.record.Deployed:
		status.HostName, status.FailureDomain = "", ""
	}
	if s.record.Host == "" {
		status.Power = ""
	}
	if s.record.Deployed {
		status.ProviderID = s.providerID()
	}
	if s.leases != nil {
		status.Addresses = nil
		for _, address := range configdrive.Addresses(s.server.Spec.NetworkData, s.leases) {
			status.Addresses = append(status.Addresses, corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: address.String()})
		}
	}
}
