package ipam

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// A claim has no owner reference. A foreground deletion would delete it before its owner, and a pool takes the address
// of a deleted claim back whatever finalizers that has. So only the owner's finalizer deletes a claim.

// wakeOwner wakes the object of the given kind that has made a claim.
func wakeOwner(kind client.Object) handler.MapFunc {
	return func(_ context.Context, claim client.Object) []ctrl.Request {
		name, found := strings.CutPrefix(claim.GetAnnotations()[v1alpha1.CreatedByAnnotation], kinds.NameOf(kind)+"/")
		if !found {
			return nil
		}
		return reconcile.Requests(claim.GetNamespace(), name)
	}
}

// isInherited picks the labels that a claim takes from its owner, which are Cluster API's. With the label by which
// a tool such as Argo CD tracks the owner, that tool would prune the claim.
func isInherited(label string) bool {
	domain, _, _ := strings.Cut(label, "/")
	return strings.HasSuffix(domain, clusterv1.GroupVersion.Group)
}

func inheritedLabels(owner client.Object) map[string]string {
	labels := maps.Clone(owner.GetLabels())
	maps.DeleteFunc(labels, func(label, _ string) bool { return !isInherited(label) })
	return labels
}

// hold names a claim's owner, and marks the claim as in use.
func hold(claim *ipamv1.IPAddressClaim, owner client.Object) {
	detach(claim, owner)
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, v1alpha1.CreatedByAnnotation, kinds.NameOf(owner)+"/"+owner.GetName())
	if claim.DeletionTimestamp.IsZero() {
		controllerutil.AddFinalizer(claim, v1alpha1.InUseFinalizer)
	}
}

// detach makes a claim stand by itself. One that an earlier release made has an owner reference, and all of its owner's labels.
func detach(claim *ipamv1.IPAddressClaim, owner client.Object) {
	if claim.Annotations[v1alpha1.CreatedByAnnotation] == "" {
		maps.DeleteFunc(claim.Labels, func(label, _ string) bool {
			_, copied := owner.GetLabels()[label]
			return copied && !isInherited(label)
		})
	}
	claim.OwnerReferences = slices.DeleteFunc(claim.OwnerReferences, func(ref metav1.OwnerReference) bool {
		return strings.HasPrefix(ref.APIVersion, v1alpha1.Group+"/")
	})
	// With no owner, only this makes `clusterctl move` take the claim and its address along.
	metav1.SetMetaDataLabel(&claim.ObjectMeta, clusterctlv1.ClusterctlMoveHierarchyLabel, v1alpha1.ManagedBy)
}
