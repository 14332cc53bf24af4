package openstackserver

import (
	"maps"
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// A request that lands after the settleTime is harmless: it bears the number of an attempt that is over, and is swept.
const settleTime = credentials.SettleTime

// ledger is what this process remembers of a server. It saves requests and paces retries; losing it is safe.
type ledger struct {
	uid types.UID
	// generation and session are what the back-offs were earned with.
	generation int64
	session    *openstack.Session
	interest   openstack.Subscription

	attempt int32
	// made holds the ID of each part of the attempt that exists, by its name.
	made map[string]string
	// leased are the addresses from pools that its ports are made with.
	leased []netip.Addr
	// sent holds the time of each create request whose reply was lost.
	sent map[string]time.Time
	// lost is what became of the last such request.
	lost string
	// inherited is when an attempt was taken over from another process, which may have sent anything.
	inherited time.Time
	// needsCleanup says that earlier attempts may have left ports or volumes, and needsFinalCleanup that a late request may yet add some.
	needsCleanup, needsFinalCleanup bool
	// ended is why the last attempt ended, until its leavings are swept and its back-off starts.
	ended *ending
	// overQuota says that Nova has refused the instance for its quota.
	overQuota bool

	failure                    reconcile.Outcome
	retry, power, chore, fault reconcile.Backoff
	reboot, hold               reconcile.Backoff
	unplacedSince              time.Time
	powerProblem               string
	floating                   floatingLedger
	ports                      portLedger
	securityGroups             securityGroupLedger
	// faultTries counts the requests for the fault of the instance as it was at faultOf.
	faultTries int
	faultOf    time.Time
	// deleteSent is the instance whose deletion Nova has accepted, at deleteSentAt.
	deleteSent   string
	deleteSentAt time.Time
	// reported holds the twins that have had their event.
	reported map[string]bool
}

type ending struct {
	cause reconcile.Outcome
	// costly says that the attempt made volumes, for which Cinder may have copied a whole image.
	costly bool
}

func (r *reconciler) ledgerOf(server *v1alpha1.OpenStackServer, attempt int32) *ledger {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(server)
	l := r.ledgers[key]
	if l == nil || l.uid != server.UID || l.attempt != attempt {
		l = &ledger{uid: server.UID, reported: map[string]bool{}}
		l.open(attempt)
		if attempt > 0 {
			l.inherited = time.Now()
		}
		// Once an instance is recorded, its deletion sweeps; a restart must not cost a request for each server.
		l.needsCleanup = l.needsCleanup && server.Annotations[v1alpha1.InstanceIDAnnotation] == ""
		l.needsFinalCleanup = l.needsCleanup
		r.ledgers[key] = l
	}
	return l
}

// open starts the account of an attempt in which nothing has been sent.
func (l *ledger) open(attempt int32) {
	l.attempt, l.made, l.sent = attempt, map[string]string{}, map[string]time.Time{}
	l.inherited, l.unplacedSince, l.leased = time.Time{}, time.Time{}, nil
	l.needsCleanup, l.needsFinalCleanup = attempt > 1, attempt > 1
}

// inFlightLeft returns how long a request of this attempt may still be on its way, and whether any is in doubt.
func (l *ledger) inFlightLeft() (left time.Duration, inFlight bool) {
	latest := l.inherited
	for _, sent := range l.sent {
		if sent.After(latest) {
			latest = sent
		}
	}
	return max(0, time.Until(latest.Add(settleTime))), !latest.IsZero()
}

// renew ends the back-offs when the spec or the credentials have changed, which may be the cure.
func (l *ledger) renew(generation int64, session *openstack.Session) {
	if l.generation != generation || l.session != session {
		l.generation, l.session = generation, session
		for _, pause := range []*reconcile.Backoff{&l.retry, &l.power, &l.chore, &l.hold, &l.floating.pause} {
			*pause = reconcile.Backoff{}
		}
	}
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.connector.Disconnect(holderOf(key))
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.ledgers, key)
	maps.DeleteFunc(r.adopters, func(_ adoption, adopter client.ObjectKey) bool { return adopter == key })
}

func holderOf(key client.ObjectKey) openstack.ObjectRef {
	return openstack.ObjectRef{Kind: string(v1alpha1.ServerKindOpenStack), Namespace: key.Namespace, Name: key.Name}
}
