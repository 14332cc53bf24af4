package hostevacuation

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// memory is what an evacuation keeps between passes. Without it, all is checked again.
type memory struct {
	uid     types.UID
	monitor *instanceha.Monitor
	// asked is what the admin had asked for at the last pass. A change ends the pauses.
	asked asked

	// changedAt is the end of our latest change in Nova, which older views do not show. changed is the host's service after it, if known.
	changedAt time.Time
	changed   *openstack.Service
	// sawMark says that the host has had our mark, and firstSign is the first change to it since it was left off.
	sawMark   bool
	firstSign time.Time

	method instanceha.FenceMethod
	device fence.Device
	// replaced are devices that may still hold the host's power.
	replaced []fence.Device
	// switching is the start of a change of power that is under way, and deviceFailed says that the last got no answer.
	switching    time.Time
	deviceFailed bool
	// offAt is when the host was last known to be off, and fencedAt when it first was.
	offAt, fencedAt time.Time
	proof           v1alpha1.FenceProof

	// startProgress is when the start of the instances that stayed last came a step further.
	startProgress time.Time

	spareSought bool
	nova, bmc   pause
}

type asked struct {
	generation          int64
	confirmOff, abandon bool
}

// pause holds calls back, however often the object is woken, and says the same meanwhile.
type pause struct {
	until   time.Time
	outcome reconcile.Outcome
	backoff reconcile.Backoff
}

// hold is done when calls are due.
func (p *pause) hold() reconcile.Outcome {
	if left := time.Until(p.until); left > 0 {
		return p.outcome.RetryAfter(left)
	}
	return reconcile.Done()
}

func (p *pause) rest(outcome reconcile.Outcome, length time.Duration) reconcile.Outcome {
	p.backoff = reconcile.Backoff{}
	return p.poll(outcome, length)
}

// poll rests within one try, so the failures before it still count.
func (p *pause) poll(outcome reconcile.Outcome, length time.Duration) reconcile.Outcome {
	p.until, p.outcome = time.Now().Add(length), outcome
	return outcome.RetryAfter(length)
}

// fail rests twice as long as after the last failure, within the bounds.
//
//nolint:unparam // The first pauses for Nova and for a BMC are equal only by chance.
func (p *pause) fail(outcome reconcile.Outcome, first, longest time.Duration) reconcile.Outcome {
	return p.poll(outcome, p.backoff.Fail(first, longest))
}

func (m *memory) endPauses() { m.nova, m.bmc = pause{}, pause{} }

func (r *reconciler) memoryOf(evacuation *v1alpha1.HostEvacuation, monitor *instanceha.Monitor) *memory {
	key := client.ObjectKeyFromObject(evacuation)
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.memories[key]
	if known != nil && known.uid == evacuation.UID && known.monitor == monitor {
		return known
	}
	if known != nil {
		known.monitor.Unfollow(key.Name)
	}
	r.memories[key] = &memory{uid: evacuation.UID, monitor: monitor}
	monitor.Follow(key.Name, r.trigger.For(evacuation))
	return r.memories[key]
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.memories[key]; known != nil {
		known.monitor.Unfollow(key.Name)
		delete(r.memories, key)
	}
}
