package handover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/evacuation"
	"github.com/ironstack/ironstack/controllers/host"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// stages are paused in order, each while those that it works through still answer.
// A host goes before its server, so that it can finish what it is doing.
var stages = [][]client.ObjectList{
	{&v1alpha1.InstanceHAList{}},
	{&v1alpha1.BareMetalHostList{}},
	{&v1alpha1.BareMetalServerList{}, &v1alpha1.OpenStackServerList{}, &v1alpha1.OpenStackFloatingIPPoolList{}, &ipamv1.IPAddressClaimList{}},
	{&v1alpha1.IronicList{}},
}

// followers are paused by their Cluster or their InstanceHA.
var followers = []client.ObjectList{
	&v1alpha1.IronstackClusterList{}, &v1alpha1.IronstackMachineList{}, &v1alpha1.InstanceHARemediationList{}, &v1alpha1.HostEvacuationList{},
}

func allKinds() []client.ObjectList { return append(slices.Concat(stages...), followers...) }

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
	for _, kinds := range stages {
		if err := s.settle(ctx, kinds, func(ctx context.Context, object reconcile.Object) (string, error) {
			if !needsPause(object, known) {
				return "", nil
			}
			awaited, err := s.pause(ctx, object, now)
			if name := nameOf(object); err == nil && awaited == "" && !paused[name] {
				paused[name] = true
				s.done(object, "paused")
			}
			return awaited, err
		}); err != nil {
			return fmt.Errorf("%w\nThe pause is incomplete: run this again, or take it back with `ironstack resume`", err)
		}
	}
	if len(paused) == 0 {
		s.note("Nothing needs a pause in %s.", s)
	}
	return s.warnOfMove(ctx)
}

// prepare changes nothing.
func (s Scope) prepare(ctx context.Context, now bool) error {
	if err := s.settle(ctx, allKinds(), func(_ context.Context, object reconcile.Object) (string, error) {
		if hasPods(object) && annotations.HasPaused(object) && !reconcile.IsPausedForMove(object) && !reconcile.IsCopy(object) {
			return "", errors.New("its pods cannot be stopped while it is paused by hand: remove the annotation " + clusterv1.PausedAnnotation)
		}
		return workOf(object, now), nil
	}); err != nil || s.Namespace == "" {
		return err
	}
	// The hosts of other namespaces may use an Ironic of this one. Someone who may not see them has no say over them.
	everywhere := s
	everywhere.Namespace = ""
	err := everywhere.settle(ctx, []client.ObjectList{&v1alpha1.BareMetalHostList{}}, func(_ context.Context, object reconcile.Object) (string, error) {
		if guest, _ := object.(*v1alpha1.BareMetalHost); host.IronicOf(guest).Namespace != s.Namespace {
			return "", nil
		}
		return workOf(object, now), nil
	})
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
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

// needsPause leaves a Cluster's objects to clusterctl, unless they have pods.
func needsPause(object client.Object, known clusters) bool {
	return !reconcile.IsMoved(object) && (known.of(object) == nil || hasPods(object))
}

// workOf says what a pause would cut short, if that is to be awaited. Work that is already paused will not end.
func workOf(object reconcile.Object, now bool) string {
	if now || reconcile.IsPassive(object) || answerOf(object).Status == metav1.ConditionTrue {
		return ""
	}
	const orNow = " (--now does not wait)"
	switch typed := object.(type) {
	case *v1alpha1.BareMetalHost:
		if host.IsBusy(typed) {
			return fmt.Sprint("it is ", host.ReadRecord(typed).State, orNow)
		}
	case *v1alpha1.HostEvacuation:
		// It repeats the reason of its InstanceHA.
		ready := ptr.Deref(reconcile.Ready(typed), metav1.Condition{}).Reason
		if record := evacuation.ReadRecord(typed); record.IsUrgent() && ready != v1alpha1.ReasonPausedForMove && ready != v1alpha1.ReasonManagedElsewhere {
			return fmt.Sprint("it is in the phase ", record.Phase(), orNow)
		}
	}
	if object.GetDeletionTimestamp() != nil {
		return "it is being deleted" + orNow
	}
	return ""
}

// pause takes an object one step on. The write is under the resource version, so a host cannot have begun anything since it was seen at rest.
func (s Scope) pause(ctx context.Context, object reconcile.Object, now bool) (awaited string, err error) {
	if !annotations.HasPaused(object) {
		if work := workOf(object, now); work != "" {
			return work, nil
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
