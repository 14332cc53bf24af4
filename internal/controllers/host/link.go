package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/credentials"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

const (
	defaultProvisioningLimit = 20
	// attemptPause, times the attempts so far, passes between a failure and the next attempt.
	attemptPause = 5 * time.Second
	// turnPatience bounds the wait for a slot, should the turn be missed.
	turnPatience = time.Minute
)

// IronicOf returns the key of a host's Ironic.
func IronicOf(host *v1alpha1.BareMetalHost) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(string(host.Spec.IronicRef.Namespace), host.Namespace), Name: string(host.Spec.IronicRef.Name)}
}

// Linker gives the objects of one kind their way to a host's node.
type Linker struct {
	kind     string
	cache    client.Reader
	watchers *ironic.Watchers

	mu     sync.Mutex
	pacing map[client.ObjectKey]*pacing
}

// pacing is what an object remembers between passes: its pauses, and the power requests that it has sent. If it is lost, those are sent again.
type pacing struct {
	mark       string
	generation int64

	retry    reconcile.Backoff
	failure  reconcile.Outcome
	verify   verification
	adoption reconcile.Backoff

	power       reconcile.Backoff
	powerWanted v1alpha1.PowerState
	powerTries  int
	// offToken is the server's hold that powerTries counts for.
	offToken string
	hold     holdRequest

	nextAttempt time.Time
	image       reconcile.Backoff
}

// Link is one pass's way to a host's node.
type Link struct {
	*ironic.Handle
	ironic *v1alpha1.Ironic
	pacing *pacing
	// held is the power that a fence keeps the host at, if any.
	held v1alpha1.PowerState
}

// NewLinker returns a linker for the objects of a kind.
func NewLinker(kind string, cache client.Reader, watchers *ironic.Watchers) *Linker {
	return &Linker{kind: kind, cache: cache, watchers: watchers, pacing: map[client.ObjectKey]*pacing{}}
}

// Connect has the holder follow a host's node. It makes no call to Ironic.
func (l *Linker) Connect(ctx context.Context, holder client.Object, host *v1alpha1.BareMetalHost, wake func()) (*Link, reconcile.Outcome) {
	key, found := IronicOf(host), &v1alpha1.Ironic{}
	err := l.cache.Get(ctx, key, found)
	admitted := false
	if err == nil {
		admitted, err = admits(ctx, l.cache, found, host.Namespace)
	}
	if !admitted {
		l.Forget(client.ObjectKeyFromObject(holder))
	}
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return nil, reconcile.Failed(fmt.Errorf("reading Ironic %s: %w", key, err))
	case !admitted && key.Namespace == host.Namespace:
		return nil, reconcile.Blocked(v1alpha1.ReasonIronicNotFound, "Ironic %s does not exist", key.Name)
	case !admitted:
		return nil, reconcile.Blocked(v1alpha1.ReasonNamespaceNotAdmitted, "Ironic %s does not exist, or lacks %s in its allowedNamespaces", key, host.Namespace)
	}
	mark := ReadRecord(host).Mark
	handle := l.watchers.Follow(ironic.Interest{
		Holder: l.holder(client.ObjectKeyFromObject(holder)), Ironic: key.String(), NodeID: ironic.NodeID(mark),
		Limit: int(cmp.Or(found.Spec.ProvisioningLimit, defaultProvisioningLimit)), Wake: wake,
	})
	return &Link{Handle: handle, ironic: found, pacing: l.pacingOf(holder, mark), held: standingHold(host).power}, reconcile.Done()
}

func admits(ctx context.Context, cache client.Reader, ironic *v1alpha1.Ironic, name string) (bool, error) {
	if name == ironic.Namespace {
		return true, nil
	}
	namespace := reconcile.NamespaceMetadata()
	if err := cache.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return false, fmt.Errorf("reading namespace %s: %w", name, err)
	}
	return ironic.Admits(namespace), nil
}

func (l *Linker) holder(key client.ObjectKey) string { return l.kind + "/" + key.String() }

// pacingOf starts afresh after an edit, which may be what was needed.
func (l *Linker) pacingOf(holder client.Object, mark string) *pacing {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := client.ObjectKeyFromObject(holder)
	if known := l.pacing[key]; known == nil || known.mark != mark || known.generation != holder.GetGeneration() {
		l.pacing[key] = &pacing{mark: mark, generation: holder.GetGeneration()}
	}
	return l.pacing[key]
}

// Forget ends an object's interest in its node.
func (l *Linker) Forget(key client.ObjectKey) {
	l.watchers.Unfollow(l.holder(key))
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.pacing, key)
}

// Observe returns the node as it was last listed, or nil if Ironic has none. A wait for a listing is no news about an object that has reported.
func (l *Link) Observe(holder reconcile.Object) (*ironic.Node, reconcile.Outcome) {
	node, err := l.Node()
	switch {
	case err == nil:
		return node, reconcile.Done()
	case errors.Is(err, ironic.ErrStale) || openstack.KindOf(err) == openstack.Connecting:
		waiting := reconcile.Waiting(v1alpha1.ReasonConnecting, "waiting for Ironic %s to list its nodes", l.ironic.Name)
		if reconcile.Ready(holder) != nil {
			return nil, waiting.Quietly()
		}
		return nil, waiting
	}
	// The end of the outage is the time for the next try.
	l.pacing.retry = reconcile.Backoff{}
	return nil, reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "Ironic %s: %v", l.ironic.Name, err)
}

// awaitRetry holds the pass back while the failure of a request is fresh.
func (l *Link) awaitRetry() reconcile.Outcome {
	if left := l.pacing.retry.Left(); left > 0 {
		return l.pacing.failure.RetryAfter(left)
	}
	return reconcile.Done()
}

// Call sends a request unless the last one has just failed.
func (l *Link) Call(request func() error) reconcile.Outcome {
	if outcome := l.awaitRetry(); !outcome.IsDone() {
		return outcome
	}
	err := request()
	if err == nil {
		l.pacing.retry = reconcile.Backoff{}
		return reconcile.Done()
	}
	failure := credentials.Explain(err)
	first, longest := credentials.Pause(failure)
	switch kind := openstack.KindOf(err); {
	case ironic.IsLocked(err), kind == openstack.NotFound, kind == openstack.Connecting:
		// The next listing tells more.
		failure, first, longest = failure.Quietly(), time.Second, 10*time.Second
	case kind == openstack.Unavailable:
		failure = reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "%v", err).AsUnknown()
	case kind == openstack.Foreign:
		failure = reconcile.Blocked(v1alpha1.ReasonDuplicateHost, "%v", err)
	}
	l.pacing.failure = failure
	return failure.RetryAfter(l.pacing.retry.Fail(first, longest))
}

// AwaitTurn takes one of the Ironic's slots.
func (l *Link) AwaitTurn() reconcile.Outcome {
	if outcome := l.awaitRetry(); !outcome.IsDone() || l.TakeSlot() {
		return outcome
	}
	return reconcile.Waiting(v1alpha1.ReasonQueued, "Ironic %s is at its provisioningLimit", l.ironic.Name).RetryAfter(turnPatience)
}

// Attempt counts a try, durably and first, and then sends its request. One that Ironic turned down was no try, and is taken back.
func (l *Link) Attempt(count, takeBack func() reconcile.Outcome, request func() error) reconcile.Outcome {
	if outcome := l.awaitRetry(); !outcome.IsDone() {
		return outcome
	}
	if outcome := count(); !outcome.IsDone() {
		return outcome
	}
	var err error
	outcome := l.Call(func() error {
		err = request()
		return err
	})
	if err != nil && !openstack.IsUncertain(err) {
		return takeBack().Then(outcome)
	}
	l.pacing.nextAttempt = time.Time{}
	return outcome
}

// PauseAfterFailure returns what is left of the pause that starts when the failure of an attempt is first seen.
func (l *Link) PauseAfterFailure(attempt int32) time.Duration {
	if l.pacing.nextAttempt.IsZero() {
		l.pacing.nextAttempt = time.Now().Add(time.Duration(attempt) * attemptPause)
	}
	return max(0, time.Until(l.pacing.nextAttempt))
}

// PauseForImage is PauseAfterFailure for an image that Ironic cannot find. That boots nothing, so it is tried ever more slowly and without end.
func (l *Link) PauseForImage() time.Duration {
	if l.pacing.nextAttempt.IsZero() {
		l.pacing.nextAttempt = time.Now().Add(l.pacing.image.Fail(credentials.FirstLongPause, credentials.LongestPause))
	}
	return l.PauseAfterFailure(0)
}
