package baremetal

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
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	defaultProvisioningLimit = 20
	// AttemptPause, times the attempts so far, passes between a failure and the next attempt.
	AttemptPause = 5 * time.Second
	// SlotRecheckInterval bounds the wait for a slot, should the turn be missed.
	SlotRecheckInterval = time.Minute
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
	states map[client.ObjectKey]*LinkState
}

// LinkState is what an object remembers between passes: its pauses, and the power requests that it has sent. If it is lost, those are sent again.
type LinkState struct {
	mark       string
	generation int64

	retry    reconcile.Backoff
	failure  reconcile.Outcome
	Verify   Verification
	Adoption reconcile.Backoff

	Power       reconcile.Backoff
	powerWanted v1alpha1.PowerState
	powerTries  int
	// offToken is the server's hold that powerTries counts for.
	offToken string
	Hold     HoldRequest

	nextAttempt time.Time
	image       reconcile.Backoff
}

// Link is one pass's way to a host's node.
type Link struct {
	*ironic.Handle
	Ironic *v1alpha1.Ironic
	State  *LinkState
	// held is the power that a fence keeps the host at, if any.
	held v1alpha1.PowerState
}

// NewLinker returns a linker for the objects of a kind.
func NewLinker(kind string, cache client.Reader, watchers *ironic.Watchers) *Linker {
	return &Linker{kind: kind, cache: cache, watchers: watchers, states: map[client.ObjectKey]*LinkState{}}
}

// Connect has the holder follow a host's node. It makes no call to Ironic.
func (l *Linker) Connect(ctx context.Context, holder client.Object, host *v1alpha1.BareMetalHost, wake func()) (*Link, reconcile.Outcome) {
	key, found := IronicOf(host), &v1alpha1.Ironic{}
	err := l.cache.Get(ctx, key, found)
	admitted := false
	if err == nil {
		admitted, err = Admits(ctx, l.cache, found, host.Namespace)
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
	handle := l.watchers.Follow(ironic.Subscription{
		Holder: l.holder(client.ObjectKeyFromObject(holder)), Ironic: key.String(), NodeID: ironic.NodeID(mark),
		Limit: int(cmp.Or(found.Spec.ProvisioningLimit, defaultProvisioningLimit)), Wake: wake,
	})
	return &Link{Handle: handle, Ironic: found, State: l.stateOf(holder, mark), held: StandingHold(host).Power}, reconcile.Done()
}

func Admits(ctx context.Context, cache client.Reader, ironic *v1alpha1.Ironic, name string) (bool, error) {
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

// stateOf starts afresh after an edit, which may be what was needed.
func (l *Linker) stateOf(holder client.Object, mark string) *LinkState {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := client.ObjectKeyFromObject(holder)
	if known := l.states[key]; known == nil || known.mark != mark || known.generation != holder.GetGeneration() {
		l.states[key] = &LinkState{mark: mark, generation: holder.GetGeneration()}
	}
	return l.states[key]
}

// Forget ends an object's interest in its node.
func (l *Linker) Forget(key client.ObjectKey) {
	l.watchers.Unfollow(l.holder(key))
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.states, key)
}

// Observe returns the node as it was last listed, or nil if Ironic has none. A wait for a listing is no news about an object that has reported.
func (l *Link) Observe(holder reconcile.Object) (*ironic.Node, reconcile.Outcome) {
	node, err := l.Node()
	switch {
	case err == nil:
		return node, reconcile.Done()
	case errors.Is(err, ironic.ErrStale) || transport.KindOf(err) == transport.Connecting:
		waiting := reconcile.Waiting(v1alpha1.ReasonConnecting, "waiting for Ironic %s to list its nodes", l.Ironic.Name)
		if reconcile.Ready(holder) != nil {
			return nil, waiting.KeepCondition()
		}
		return nil, waiting
	}
	// The end of the outage is the time for the next try.
	l.State.retry = reconcile.Backoff{}
	return nil, reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "Ironic %s: %v", l.Ironic.Name, err)
}

// awaitRetry holds the pass back while the failure of a request is fresh.
func (l *Link) awaitRetry() reconcile.Outcome {
	if left := l.State.retry.Left(); left > 0 {
		return l.State.failure.RetryAfter(left)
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
		l.State.retry = reconcile.Backoff{}
		return reconcile.Done()
	}
	failure := credentials.Explain(err)
	first, longest := credentials.Pause(failure)
	switch kind := transport.KindOf(err); {
	case ironic.IsLocked(err), kind == transport.NotFound, kind == transport.Connecting:
		// The next listing tells more.
		failure, first, longest = failure.KeepCondition(), time.Second, 10*time.Second
	case kind == transport.Unavailable:
		failure = reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "%v", err).AsUnknown()
	case kind == transport.Foreign:
		failure = reconcile.Blocked(v1alpha1.ReasonDuplicateHost, "%v", err)
	}
	l.State.failure = failure
	return failure.RetryAfter(l.State.retry.Fail(first, longest))
}

// AwaitTurn takes one of the Ironic's slots.
func (l *Link) AwaitTurn() reconcile.Outcome {
	if outcome := l.awaitRetry(); !outcome.IsDone() || l.TakeSlot() {
		return outcome
	}
	return reconcile.Waiting(v1alpha1.ReasonQueued, "Ironic %s is at its provisioningLimit", l.Ironic.Name).RetryAfter(SlotRecheckInterval)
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
	if err != nil && !transport.IsUncertain(err) {
		return takeBack().Then(outcome)
	}
	l.State.nextAttempt = time.Time{}
	return outcome
}

// PauseAfterFailure returns what is left of the pause that starts when the failure of an attempt is first seen.
func (l *Link) PauseAfterFailure(attempt int32) time.Duration {
	if l.State.nextAttempt.IsZero() {
		l.State.nextAttempt = time.Now().Add(time.Duration(attempt) * AttemptPause)
	}
	return max(0, time.Until(l.State.nextAttempt))
}

// PauseForImage is PauseAfterFailure for an image that Ironic cannot find. That boots nothing, so it is tried ever more slowly and without end.
func (l *Link) PauseForImage() time.Duration {
	if l.State.nextAttempt.IsZero() {
		l.State.nextAttempt = time.Now().Add(l.State.image.Fail(credentials.FirstLongPause, credentials.LongestPause))
	}
	return l.PauseAfterFailure(0)
}

// Verification paces the checks of a BMC that fails them. The pause starts when a failure is seen, as a check can take a minute.
type Verification struct {
	reconcile.Backoff
	Asked bool
}
