package reconcile

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// IsOrphaned reports whether an owner is being deleted with --cascade=orphan, so that a dependent is to stay.
// The garbage collector first takes the reference off the dependent, and then its finalizer off the owner, so one of the two always shows.
// The dependent must have been read past the cache.
func IsOrphaned(dependent, owner client.Object) bool {
	if owner.GetDeletionTimestamp() == nil || dependent.GetDeletionTimestamp() != nil {
		return false
	}
	return controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents) || !refersTo(dependent, owner)
}

// refersTo goes by the name, because a restore changes UIDs.
func refersTo(dependent, owner client.Object) bool {
	controller := metav1.GetControllerOfNoCopy(dependent)
	return controller != nil && controller.Name == owner.GetName()
}

// Disown takes an owner's reference off a dependent.
func Disown(dependent, owner client.Object) {
	dependent.SetOwnerReferences(slices.DeleteFunc(dependent.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return ref.UID == owner.GetUID()
	}))
}

// ConfirmOwner comes before a missing owner reference is put back. The garbage collector may have taken it off
// for a deletion that the cache does not show yet, and to put it back would have the orphan deleted.
func (s Shared) ConfirmOwner(ctx context.Context, dependent client.Object, owner Object) Outcome {
	if refersTo(dependent, owner) || owner.GetDeletionTimestamp() != nil {
		return Done()
	}
	live := clone(owner)
	err := s.APIReader.Get(ctx, client.ObjectKeyFromObject(owner), live)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return Failedf("reading %s: %w", owner.GetName(), err)
	case err != nil || live.GetDeletionTimestamp() != nil:
		return Failed(apierrors.NewConflict(schema.GroupResource{}, owner.GetName(), errors.New("it is being deleted")))
	}
	return Done()
}
