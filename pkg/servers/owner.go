// Package servers has what the objects above the server layer need of a server, whatever its kind.
package servers

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Owner is an object that creates a server of its own, as a machine does, or a cluster for its bastion.
type Owner struct {
	Client client.Client
	Object client.Object
}

func (o Owner) name() string { return kinds.NameOf(o.Object) + "/" + o.Object.GetName() }

// HasCreated goes by an annotation, which outlasts a restore and an orphaning deletion, unlike an owner reference.
func (o Owner) HasCreated(server v1alpha1.Server) bool {
	return server.GetAnnotations()[v1alpha1.CreatedByAnnotation] == o.name()
}

// Claim brings a server under the owner's pause and watch filter, and lets a move take it along. It saves nothing.
func (o Owner) Claim(server v1alpha1.Server) {
	kind := kinds.NameOf(o.Object)
	others := slices.DeleteFunc(server.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.Kind == kind })
	server.SetOwnerReferences(append([]metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: o.Object.GetName(), UID: o.Object.GetUID(), Controller: new(true),
	}}, others...))
	o.PassOnLabels(server, clusterv1.ClusterNameLabel, clusterv1.WatchLabel)
}

// PassOnLabels copies those of the labels that the owner has.
func (o Owner) PassOnLabels(server v1alpha1.Server, keys ...string) {
	for _, key := range keys {
		if value, found := o.Object.GetLabels()[key]; found {
			server.SetLabels(labels.Merge(server.GetLabels(), labels.Set{key: value}))
		}
	}
}

// PassOnAbandon has a server give up its clean-up if its owner's deletion does. It saves nothing.
func (o Owner) PassOnAbandon(server v1alpha1.Server) {
	if o.Object.GetDeletionTimestamp() != nil && reconcile.AnnotationIsTrue(o.Object, v1alpha1.AbandonAnnotation) {
		reconcile.Annotate(server, map[string]string{v1alpha1.AbandonAnnotation: "true"})
	}
}

// Create is done if this call has created the server.
func (o Owner) Create(ctx context.Context, server v1alpha1.Server) reconcile.Outcome {
	reconcile.Annotate(server, map[string]string{v1alpha1.CreatedByAnnotation: o.name()})
	o.Claim(server)
	switch err := o.Client.Create(ctx, server); {
	case apierrors.IsAlreadyExists(err):
		return unreported(server)
	case apierrors.IsInvalid(err):
		return reconcile.Blocked(v1alpha1.ReasonIncompleteSpec, "with the cluster's defaults the server is not valid: %v", err)
	case err != nil:
		return reconcile.Failedf("creating server %s: %w", server.GetName(), err)
	}
	return reconcile.Done()
}

// Delete is never done: it says what the server's deletion waits for.
func (o Owner) Delete(ctx context.Context, server v1alpha1.Server) reconcile.Outcome {
	if server.GetDeletionTimestamp() == nil {
		if err := o.Client.Delete(ctx, server, client.Preconditions{UID: new(server.GetUID())}); client.IgnoreNotFound(err) != nil {
			return reconcile.Failedf("deleting server %s: %w", server.GetName(), err)
		}
	} else if ready := reconcile.Ready(server); ready != nil && ready.Message != "" {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "server %s: %s", server.GetName(), ready.Message)
	}
	return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of server %s", server.GetName())
}
