package floatingippool

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// scope is what one pass knows of a pool.
type scope struct {
	*reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]
	pool   *v1alpha1.OpenStackFloatingIPPool
	record v1alpha1.FloatingIPPoolRecord
	ledger *ledger

	// holdings have an address, or have had one. The claims in waiting have none, and the oldest comes first.
	holdings []holding
	waiting  []*ipamv1.IPAddressClaim

	session *openstack.Session
	// leave gives back the cloud's slot, if the pass has taken one.
	leave func()
	// listed are the project's floating IPs, once surveyed is true.
	listed   []openstack.FloatingIP
	surveyed bool
	// withheld are those that the pass has failed to delete.
	withheld []openstack.FloatingIP
	// adoptionRefusal, if set, is why the pool may not use addresses that it has not allocated.
	adoptionRefusal string
}

// ledger is what this process remembers of a pool. It paces retries; losing it is safe.
type ledger struct {
	uid types.UID
	// generation and session are what the back-offs were earned with.
	generation int64
	session    *openstack.Session
	// doubtSince is when the latest request was lost, or taken over from another process.
	doubtSince time.Time
	// A full quota pauses only allocation, because a released address may be the cure.
	calls, allocation, deletion setback
}

// setback is a failure, and the pause before the next try.
type setback struct {
	outcome reconcile.Outcome
	pause   reconcile.Backoff
}

func (b *setback) note(err error) reconcile.Outcome {
	b.outcome = credentials.Explain(err)
	return b.outcome.RetryAfter(b.pause.Fail(credentials.Pause(b.outcome)))
}

// check repeats the failure until a retry is due.
func (b *setback) check() reconcile.Outcome {
	if left := b.pause.Left(); left > 0 {
		return b.outcome.RetryAfter(left)
	}
	return reconcile.Done()
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]) *scope {
	pool, key := pass.Object, client.ObjectKeyFromObject(pass.Object)
	pool.Status.Record = store.Read(pool)
	r.mu.Lock()
	defer r.mu.Unlock()
	if l := r.ledgers[key]; l == nil || l.uid != pool.UID {
		r.ledgers[key] = &ledger{uid: pool.UID, doubtSince: time.Now()}
	}
	return &scope{Pass: pass, pool: pool, record: pool.Status.Record, ledger: r.ledgers[key]}
}

func (s *scope) close() {
	if s.leave != nil {
		s.leave()
	}
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.connector.Disconnect(holderOf(key))
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.ledgers, key)
}

func holderOf(key client.ObjectKey) openstack.ObjectRef {
	return openstack.ObjectRef{Kind: v1alpha1.FloatingIPPoolKind, Namespace: key.Namespace, Name: key.Name}
}

// connect finds the session, makes sure that it leads to the pool's floating IPs, and takes one of the cloud's slots.
func (r *reconciler) connect(ctx context.Context, s *scope) reconcile.Outcome {
	holder, l := holderOf(client.ObjectKeyFromObject(s.pool)), s.ledger
	session, outcome := r.connector.Connect(ctx, holder, s.pool.Spec.IdentityRef, r.trigger.For(s.pool))
	if outcome.Reason() == v1alpha1.ReasonConnecting && reconcile.Ready(s.pool) != nil {
		return outcome.KeepCondition()
	} else if !outcome.IsDone() {
		return outcome
	}
	if outcome := credentials.CheckProjectScope(session, openstack.ProjectScope{ProjectID: s.record.ProjectID, Region: s.record.Region}, "the pool's"); !outcome.IsDone() {
		return outcome
	}
	if l.generation != s.pool.Generation || l.session != session {
		l.generation, l.session, l.calls, l.allocation, l.deletion = s.pool.Generation, session, setback{}, setback{}, setback{}
	}
	if outcome := l.calls.check(); !outcome.IsDone() {
		return outcome
	}
	s.leave, _ = session.Enter(holder)
	if s.leave == nil {
		return reconcile.Stop().RetryAfter(credentials.QueueRecheckInterval)
	}
	s.session = session
	return reconcile.Done()
}
