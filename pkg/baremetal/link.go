package baremetal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const (
	defaultProvisioningLimit = 20
	// AttemptDelay is multiplied by the attempts so far, and then passes between a failure and the next attempt.
	AttemptDelay = 5 * time.Second
	// SlotRecheckInterval bounds the wait for a slot, should the turn be missed.
	SlotRecheckInterval = time.Minute
)

// IronicOf returns the key of a host's Ironic.
func IronicOf(host *v1alpha1.BareMetalHost) client.ObjectKey {
	return client.ObjectKey{
		Namespace: cmp.Or(string(host.Spec.IronicRef.Namespace), host.Namespace), Name: string(host.Spec.IronicRef.Name),
	}
}

// Linker gives objects their way to a host's node.
type Linker struct {
	Cache    client.Reader
	Watchers *ironic.Watchers
}

// The concerns that an object with a link retries apart from each other.
const (
	ironicCalls  reconcile.Concern = "Ironic"
	powerChange  reconcile.Concern = "power"
	missingImage reconcile.Concern = "image"
)

// subscription is an object's interest in a node. It lives in the object's memory, and ends when that is dropped.
type subscription struct {
	watchers     *ironic.Watchers
	holder, mark string
}

func (s *subscription) Close() { s.watchers.Unfollow(s.holder) }

// attemptState has the time of the next attempt, from when the failure of the last was first seen.
type attemptState struct{ next time.Time }

// Link is one pass's way to a host's node.
type Link struct {
	*ironic.Handle
	// Ironic is the host's.
	Ironic *v1alpha1.Ironic
	memory *reconcile.Memory
	// held is the power that a fence keeps the host at, if any.
	held v1alpha1.PowerState
}

// Connect has the holder follow a host's node. It makes no call to Ironic.
func (l Linker) Connect(
	ctx context.Context, memory *reconcile.Memory, holder client.Object, host *v1alpha1.BareMetalHost, wake func(),
) (*Link, reconcile.Outcome) {
	key, found := IronicOf(host), &v1alpha1.Ironic{}
	err := l.Cache.Get(ctx, key, found)
	admitted := false
	if err == nil {
		admitted, err = Admits(ctx, l.Cache, found, host.Namespace)
	}
	if !admitted {
		Disconnect(memory)
	}
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return nil, reconcile.Failedf("reading Ironic %s: %w", key, err)
	case !admitted && key.Namespace == host.Namespace:
		return nil, reconcile.Blocked(v1alpha1.ReasonIronicNotFound, "Ironic %s does not exist", key.Name)
	case !admitted:
		return nil, reconcile.Blocked(v1alpha1.ReasonNamespaceNotAdmitted,
			"Ironic %s does not exist, or lacks %s in its allowedNamespaces", key, host.Namespace)
	}
	mark := ReadRecord(host).Mark
	followed := reconcile.State[subscription](memory)
	if followed.mark != mark {
		memory.ResetRetries()
	}
	*followed = subscription{
		watchers: l.Watchers, holder: kinds.NameOf(holder) + "/" + client.ObjectKeyFromObject(holder).String(), mark: mark,
	}
	handle := l.Watchers.Follow(ironic.Subscription{
		Holder: followed.holder, Ironic: key.String(), NodeID: ironic.NodeID(mark),
		Limit: int(cmp.Or(found.Spec.ProvisioningLimit, defaultProvisioningLimit)), Wake: wake,
	})
	return &Link{Handle: handle, Ironic: found, memory: memory, held: StandingHold(host).Power}, reconcile.Done()
}

// Admits reports whether the hosts of the named namespace may use an Ironic.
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

// Disconnect ends an object's interest in its node, and what it has tried there.
func Disconnect(memory *reconcile.Memory) {
	reconcile.Forget[subscription](memory)
	memory.ResetRetries()
}

// Observe returns the node as it was last listed, or nil if Ironic has none. A wait for a listing is no news about an
// object that has reported.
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
	l.memory.Gate(ironicCalls).Reset()
	return nil, reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "Ironic %s: %v", l.Ironic.Name, err)
}

// awaitRetry holds the pass back while the failure of a request is fresh.
func (l *Link) awaitRetry() reconcile.Outcome {
	outcome, _ := l.memory.Gate(ironicCalls).Wait()
	return outcome
}

// Call sends a request unless the last one has just failed.
func (l *Link) Call(request func() error) reconcile.Outcome {
	if outcome := l.awaitRetry(); !outcome.IsDone() {
		return outcome
	}
	err := request()
	if err == nil {
		l.memory.Gate(ironicCalls).Reset()
		return reconcile.Done()
	}
	failure := retry.Explain(err)
	backoff := retry.BackoffAfter(failure)
	switch kind := transport.KindOf(err); {
	case ironic.IsLocked(err), kind == transport.NotFound, kind == transport.Connecting:
		// The next listing tells more.
		failure, backoff = failure.KeepCondition(), reconcile.Backoff{Initial: time.Second, Max: 10 * time.Second}
	case kind == transport.Unavailable:
		failure = reconcile.Blocked(v1alpha1.ReasonIronicUnavailable, "%v", err).AsUnknown()
	case kind == transport.Foreign:
		failure = reconcile.Blocked(v1alpha1.ReasonDuplicateHost, "%v", err)
	}
	return l.memory.Gate(ironicCalls).BackOff(failure, backoff)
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
	*reconcile.RetryState[attemptState](l.memory) = attemptState{}
	return outcome
}

// DelayAfterFailure returns what is left of the delay that starts when the failure of an attempt is first seen.
func (l *Link) DelayAfterFailure(attempt int32) time.Duration {
	state := reconcile.RetryState[attemptState](l.memory)
	state.next = cmp.Or(state.next, l.memory.Now().Add(time.Duration(attempt)*AttemptDelay))
	return max(0, l.memory.Until(state.next))
}

// DelayForImage is DelayAfterFailure for an image that Ironic cannot find. That boots nothing, so it is retried with backoff and no limit.
func (l *Link) DelayForImage() time.Duration {
	gate, state := l.memory.Gate(missingImage), reconcile.RetryState[attemptState](l.memory)
	if state.next.IsZero() {
		gate.BackOff(reconcile.Done(), retry.SlowBackoff)
		state.next = l.memory.Now().Add(gate.Left())
	}
	return l.DelayAfterFailure(0)
}
