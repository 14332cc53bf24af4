package baremetal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// answerLife is the longest delay between two calls after which an answer still counts.
const answerLife = time.Minute

// fenceDevice asks the host's controller to switch. Behind its back, spec.online or a server would power the host on again.
type fenceDevice struct {
	client client.Client
	clock  reconcile.Clock
	host   client.ObjectKey
	holder string

	// asked is the hold whose answer is awaited.
	asked    PowerHold
	lastCall time.Time
	// wrote says that there may be a hold of ours which a cache has yet to show.
	wrote bool
}

// NewFenceDevice returns the way to a BareMetalHost's power. It only gets and patches that object, and the client may have a cache.
// The holder is shown to admins, and must be the same after a restart: only it can change or release its hold.
func NewFenceDevice(c client.Client, clock reconcile.Clock, host client.ObjectKey, holder string) fence.Device {
	return &fenceDevice{client: c, clock: clock, host: host, holder: holder}
}

// Check rests on Ironic's own rounds of the BMCs.
func (d *fenceDevice) Check(ctx context.Context) error {
	host, err := d.read(ctx)
	if err != nil {
		return err
	}
	ready := cmp.Or(reconcile.Ready(host), &metav1.Condition{Reason: v1alpha1.ReasonRegistering, Message: "it has not reported yet"})
	switch known := host.Status.Power == v1alpha1.PowerRunning || host.Status.Power == v1alpha1.PowerStopped; {
	case ready.Status == metav1.ConditionTrue && !known:
		return d.fail(v1alpha1.ReasonBMCError, "its BMC does not tell the power")
	case !known, IsBMCReason(ready.Reason), stopsFencing[ready.Reason]:
		return d.fail(ready.Reason, "%s", ready.Message)
	}
	return nil
}

// stopsFencing has the reasons with which a pass ends before applyHold, though the power is known.
var stopsFencing = map[string]bool{
	v1alpha1.ReasonInvalidSpec: true, v1alpha1.ReasonDuplicateHost: true, v1alpha1.ReasonBMCUnconfirmed: true,
	v1alpha1.ReasonCredentialsNotFound: true, v1alpha1.ReasonInvalidCredentials: true,
}

func (d *fenceDevice) Ensure(ctx context.Context, power v1alpha1.PowerState) (reached bool, err error) {
	host, err := d.read(ctx)
	if err != nil {
		return false, err
	}
	held, answer, paused := readHold(host), host.Status.PowerHold, d.clock.Since(d.lastCall)
	d.lastCall = d.clock.Now()
	switch {
	case held != PowerHold{} && held.Holder != d.holder:
		return false, d.fail(v1alpha1.ReasonPowerHeld,
			"%s holds its power; if that is gone, remove the annotation %s", held.Holder, v1alpha1.PowerHoldAnnotation)
	case held.Power != power || held != d.asked || paused > answerLife && answer != nil && answer.Reached:
		next := newHold(host, power, d.holder)
		d.wrote = true
		if err = d.write(ctx, host, next); err == nil {
			d.asked = next
		} else if !apierrors.IsConflict(err) {
			return false, d.outOfReach(err)
		}
		return false, nil
	case answer == nil || answer.Token != held.Token:
		return false, nil
	case answer.Reason != "":
		return false, d.fail(answer.Reason, "%s", answer.Message)
	case answer.Reached:
		d.asked = PowerHold{}
	}
	return answer.Reached, nil
}

func (d *fenceDevice) Release(ctx context.Context) error {
	d.asked = PowerHold{}
	// RetryOnConflict's own result would take a timeout for a success.
	var err error
	_ = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		host := &v1alpha1.BareMetalHost{}
		if err = d.client.Get(ctx, d.host, host); err != nil {
			return err
		}
		held := readHold(host)
		if held != (PowerHold{}) && held.Holder == d.holder {
			held = PowerHold{}
		} else if !d.wrote {
			return nil
		}
		// Even a write that changes nothing fails if the cache is behind.
		err = d.write(ctx, host, held)
		return err
	})
	if apierrors.IsForbidden(err) {
		// A dedicated pod loses its right to a host that the spec no longer names.
		return d.fail(v1alpha1.ReasonPowerHeld,
			"it may not be changed from here: remove its annotation %s, if it has that", v1alpha1.PowerHoldAnnotation)
	}
	if client.IgnoreNotFound(err) != nil {
		return d.outOfReach(err)
	}
	return nil
}

func (d *fenceDevice) read(ctx context.Context) (*v1alpha1.BareMetalHost, error) {
	host := &v1alpha1.BareMetalHost{}
	err := d.client.Get(ctx, d.host, host)
	switch record := ReadRecord(host); {
	case apierrors.IsNotFound(err):
		return nil, d.fail(v1alpha1.ReasonNoFenceDevice, "it does not exist")
	case err != nil:
		return nil, d.outOfReach(err)
	case host.Spec.Detached:
		return nil, d.fail(v1alpha1.ReasonDetached, "it is detached")
	case IsPaused(host):
		return nil, d.fail(v1alpha1.ReasonNoFenceDevice, "it is paused")
	case !record.mayCompute():
		return nil, d.fail(v1alpha1.ReasonNoFenceDevice,
			"it is %s, and so runs no compute host; if it does, set externallyProvisioned", cmp.Or(record.State, v1alpha1.HostRegistering))
	}
	return host, nil
}

func (d *fenceDevice) write(ctx context.Context, host *v1alpha1.BareMetalHost, held PowerHold) error {
	patch := client.MergeFromWithOptions(host.DeepCopy(), client.MergeFromWithOptimisticLock{})
	reconcile.Annotate(host, map[string]string{v1alpha1.PowerHoldAnnotation: held.String()})
	return d.client.Patch(ctx, host, patch)
}

func (d *fenceDevice) outOfReach(err error) error {
	return d.fail(v1alpha1.ReasonInternalError, "the Kubernetes API fails: %s", cmp.Or(apierrors.ReasonForError(err), "no answer"))
}

func (d *fenceDevice) fail(reason, format string, args ...any) error {
	return &fence.Error{Reason: reason, Message: fmt.Sprintf("BareMetalHost %s: %s", d.host.Name, fmt.Sprintf(format, args...))}
}

// IsBMCReason reports whether a reason of Ready blames the host's BMC.
func IsBMCReason(reason string) bool {
	return reason == v1alpha1.ReasonBMCAuthenticationFailed || reason == v1alpha1.ReasonBMCUnreachable || reason == v1alpha1.ReasonBMCError
}
