package floatingippool

import (
	"context"
	"time"

	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// scope is what one pass knows of a pool.
type scope struct {
	*reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]
	pool   *v1alpha1.OpenStackFloatingIPPool
	record v1alpha1.FloatingIPPoolRecord
	state  *state

	// holdings have an address, or have had one. The claims in waiting have none, and the oldest comes first.
	holdings []holding
	waiting  []*ipamv1.IPAddressClaim

	connection *credentials.Connection
	session    *openstack.Session
	// listed are the project's floating IPs, once surveyed is true.
	listed   []openstack.FloatingIP
	surveyed bool
	// withheld are those that the pass has failed to delete.
	withheld []openstack.FloatingIP
	// adoptionRefusal, if set, is why the pool may not use addresses that it has not allocated.
	adoptionRefusal string
}

// The concerns that a pool retries apart from each other. A full quota holds only allocation back, because a deletion may be the cure.
const (
	listing    reconcile.Concern = "listing"
	allocation reconcile.Concern = "allocation"
	deletion   reconcile.Concern = "deletion"
)

// state is what this process remembers of a pool.
type state struct {
	// lostAt is when a request last lost its reply.
	lostAt time.Time
}

// inFlightSince is when the latest request lost its reply, or was taken over from another process.
func (s *scope) inFlightSince() time.Time { return moment.Later(s.state.lostAt, s.FirstSeen) }

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]) *scope {
	pool := pass.Object
	return &scope{
		Pass: pass, pool: pool, record: store.Read(pool),
		state: reconcile.State[state](pass.Memory), connection: r.connector.ConnectionOf(pass.Memory, pool),
	}
}

// connect finds the session, makes sure that it leads to the pool's floating IPs, and takes one of the cloud's slots.
func (r *reconciler) connect(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	recorded := openstack.ProjectScope{ProjectID: s.record.ProjectID, Region: s.record.Region}
	s.session, outcome = s.connection.Open(ctx, s.pool.Spec.IdentityRef, recorded, s.Wake)
	if outcome.Reason() == v1alpha1.ReasonConnecting && reconcile.Ready(s.pool) != nil {
		return outcome.KeepCondition()
	} else if !outcome.IsDone() {
		return outcome
	}
	if outcome, closed := s.Gate(listing).Wait(); closed {
		return outcome
	}
	// A pool that waits for its turn is as ready as before.
	return s.connection.TakeSlot(false).KeepCondition()
}
