package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// allKinds returns the kinds that a move depends on.
func allKinds() []client.ObjectList {
	return append(kinds.Lists(func(kind kinds.Kind) bool { return kind.Pause != kinds.NeverPaused }), &ipamv1.IPAddressClaimList{})
}

func kindsAt(stage kinds.PauseStage) []client.ObjectList {
	lists := kinds.Lists(func(kind kinds.Kind) bool { return kind.Pause == stage })
	if stage == kinds.PauseServers {
		return append(lists, &ipamv1.IPAddressClaimList{})
	}
	return lists
}

// Pause quiets what `clusterctl move` does not. It first lets the work under way end, unless now is set.
func (s Scope) Pause(ctx context.Context, now bool) error {
	if err := s.prepare(ctx, now); err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	known, err := s.listClusters(ctx)
	if err != nil {
		return err
	}
	paused := map[string]bool{}
	for stage := kinds.PauseFencing; stage < kinds.PausedByOwner; stage++ {
		if err := s.settle(ctx, kindsAt(stage), func(ctx context.Context, object reconcile.Object) (string, error) {
			if !needsPause(object, known) {
				return "", nil
			}
			awaited, err := s.pause(ctx, object, now)
			if name := nameOf(object); err == nil && awaited == "" && !paused[name] {
				paused[name] = true
				s.done(object, Paused)
			}
			return awaited, err
		}); err != nil {
			return fmt.Errorf("%w\nThe pause is incomplete: run this again. "+
				"If what it awaits needs something that is paused, run `ironstack resume` first", err)
		}
	}
	if len(paused) == 0 {
		s.note("Nothing needs a pause in %s.", s)
	}
	return s.warnOfMove(ctx)
}

// prepare changes nothing.
func (s Scope) prepare(ctx context.Context, now bool) error {
	if err := s.awaitGuests(ctx, now); err != nil {
		return err
	}
	return s.settle(ctx, allKinds(), func(_ context.Context, object reconcile.Object) (string, error) {
		if hasPods(object) && annotations.HasPaused(object) && !reconcile.IsPausedForMove(object) && !reconcile.IsCopy(object) {
			return "", errors.New("its pods cannot be stopped while it is paused by hand: remove the annotation " +
				clusterv1.PausedAnnotation)
		}
		return workOf(object, now), nil
	})
}

// awaitGuests waits for the hosts of other namespaces that use an Ironic of this one. Someone who may not see them has no say over them.
func (s Scope) awaitGuests(ctx context.Context, now bool) error {
	everywhere := s
	everywhere.Namespace = ""
	err := everywhere.settle(ctx, []client.ObjectList{&v1alpha1.BareMetalHostList{}},
		func(_ context.Context, object reconcile.Object) (string, error) {
			if guest, _ := object.(*v1alpha1.BareMetalHost); baremetal.IronicOf(guest).Namespace != s.Namespace {
				return "", nil
			}
			return workOf(object, now), nil
		})
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// evacuationOf says what an InstanceHA has begun since prepare looked.
func (s Scope) evacuationOf(ctx context.Context, owner client.Object, now bool) (string, error) {
	listed, err := s.list(ctx, &v1alpha1.HostEvacuationList{})
	for _, each := range listed {
		typed, _ := each.(*v1alpha1.HostEvacuation)
		if work := workOf(each, now); work != "" && evacuations.OwnerOf(typed) == client.ObjectKeyFromObject(owner) {
			return nameOf(each) + ": " + work, nil
		}
	}
	return "", err
}

func hasPods(object client.Object) bool {
	switch typed := object.(type) {
	case *v1alpha1.Ironic:
		return typed.Spec.External == nil
	case *v1alpha1.InstanceHA:
		return typed.Spec.Dedicated != nil
	}
	return false
}

// needsPause leaves a Cluster's objects to clusterctl, but for the kinds that it could stop in mid-work, or whose pods would go on.
func needsPause(object client.Object, known clusters) bool {
	switch object.(type) {
	case *v1alpha1.InstanceHA, *v1alpha1.BareMetalHost, *v1alpha1.Ironic:
		return !reconcile.IsMoved(object)
	}
	return !reconcile.IsMoved(object) && known.of(object) == nil
}

// workOf says what a pause would cut short, if that is to be awaited. Work that is already paused will not end.
func workOf(object reconcile.Object, now bool) string {
	if now || reconcile.IsPassive(object) || answerOf(object).Status == metav1.ConditionTrue {
		return ""
	}
	const orNow = " (--now does not wait)"
	ready := ptr.Deref(reconcile.Ready(object), metav1.Condition{})
	switch typed := object.(type) {
	case *v1alpha1.BareMetalHost:
		if baremetal.IsBusy(typed) {
			return fmt.Sprint("it is ", baremetal.ReadRecord(typed).State, orNow)
		}
	case *v1alpha1.HostEvacuation:
		// It repeats the reason of its InstanceHA.
		record := evacuations.ReadRecord(typed)
		if record.IsUrgent() && ready.Reason != v1alpha1.ReasonPausedForMove && ready.Reason != v1alpha1.ReasonManagedElsewhere {
			return fmt.Sprint("it is in the phase ", record.Phase(), orNow)
		}
	}
	if object.GetDeletionTimestamp() != nil {
		return strings.TrimSuffix("it is being deleted: "+ready.Message, ": ") + orNow
	}
	return ""
}

// pause takes an object one step on. The write is under the resource version, so a host cannot have begun anything since it
// was seen at rest.
func (s Scope) pause(ctx context.Context, object reconcile.Object, now bool) (awaited string, err error) {
	if !annotations.HasPaused(object) {
		if work := workOf(object, now); work != "" {
			return work, nil
		}
		if _, fences := object.(*v1alpha1.InstanceHA); fences {
			if work, err := s.evacuationOf(ctx, object, now); work != "" || err != nil {
				return work, err
			}
		}
		return unanswered, s.annotate(ctx, object, map[string]string{clusterv1.PausedAnnotation: v1alpha1.PausedForMove})
	}
	_, isClaim := object.(*ipamv1.IPAddressClaim)
	switch answer := answerOf(object); {
	case isClaim:
		// Its pool's controller does not answer.
	case answer.Reason == v1alpha1.ReasonStopping:
		return answer.Message, nil
	case answer.Status != metav1.ConditionTrue, reconcile.IsPausedForMove(object) && answer.Reason == clusterv1.PausedReason:
		return unanswered, nil
	}
	return "", nil
}
