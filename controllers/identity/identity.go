// Package identity reconciles OpenStackClusterIdentities, and keeps a credential Secret for as long as an object refers to it.
package identity

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// lenderIndex finds identities by the namespace and name of their Secret.
const lenderIndex = "secretRef"

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackclusteridentities,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackclusteridentities/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

// setupIdentities starts the controller of the identities. Its watches wake their borrowers too, whatever the watch filter.
func (c *reconciler) setupIdentities(ctx context.Context, manager ctrl.Manager) error {
	identity, identities := &v1alpha1.OpenStackClusterIdentity{}, &v1alpha1.OpenStackClusterIdentityList{}
	if err := reconcile.Index(ctx, manager, identity, map[string]func(*v1alpha1.OpenStackClusterIdentity) []string{
		lenderIndex: func(each *v1alpha1.OpenStackClusterIdentity) []string {
			return []string{credentials.LentSecret(each).String()}
		},
	}); err != nil {
		return err
	}
	controller := ctrl.NewControllerManagedBy(manager).
		For(identity, builder.WithPredicates(reconcile.NotOwnReport())).
		Watches(identity, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, changed client.Object) []ctrl.Request {
			c.WakeBorrowers(changed.GetName(), "")
			return nil
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(credentials.SecretMetadata(),
			handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) []ctrl.Request {
				lenders := c.Matching(ctx, identities, client.MatchingFields{lenderIndex: client.ObjectKeyFromObject(secret).String()})
				for _, lender := range lenders {
					c.WakeBorrowers(lender.Name, "")
				}
				return lenders
			})).
		Watches(reconcile.NamespaceMetadata(),
			handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, namespace client.Object) []ctrl.Request {
				c.WakeBorrowers("", namespace.GetName())
				return c.Matching(ctx, identities)
			}), builder.WithPredicates(predicate.LabelChangedPredicate{}))

	toIdentity := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, user client.Object) (requests []ctrl.Request) {
		for _, name := range credentials.IdentitiesOf(user) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Name: name}})
		}
		return requests
	})
	for _, kind := range credentials.UserKinds() {
		if err := manager.GetFieldIndexer().IndexField(ctx, kind.New(), credentials.IdentityIndex, credentials.IdentitiesOf); err != nil {
			return err
		}
		controller.Watches(kind.New(), toIdentity, builder.WithPredicates(credentials.LetsGo()))
	}
	return controller.Complete(&reconcile.Loop[*v1alpha1.OpenStackClusterIdentity]{
		Shared:          c.Shared,
		Ensure:          c.checkIdentity,
		Finalize:        c.awaitBorrowers,
		NoExternalState: true,
	})
}

// checkIdentity tells an admin what would otherwise show only in the tenants' namespaces.
func (c *reconciler) checkIdentity(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]) reconcile.Outcome {
	spec := pass.Object.Spec
	data, outcome := c.ReadData(ctx, string(spec.SecretRef.Namespace), spec.SecretRef.Name)
	if !outcome.IsDone() {
		return outcome.Explained(", in namespace " + string(spec.SecretRef.Namespace))
	}
	if _, err := config.SourceIn(data); err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidCredentials, "Secret %s: %v", spec.SecretRef.Name, err)
	}
	if spec.NamespaceSelector == nil {
		return reconcile.Blocked(v1alpha1.ReasonNoNamespaces, "no namespace may use it: set namespaceSelector, to {} for all")
	}
	if _, err := metav1.LabelSelectorAsSelector(spec.NamespaceSelector); err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "namespaceSelector selects nothing: %v", err)
	}
	return reconcile.Done()
}

// awaitBorrowers keeps an identity for those who need it to clean up. Objects that it does not admit cannot hold it.
func (c *reconciler) awaitBorrowers(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]) reconcile.Outcome {
	admitted := map[string]bool{}
	for _, kind := range credentials.UserKinds() {
		list := kind.NewList()
		if err := c.Client.List(ctx, list, client.MatchingFields{credentials.IdentityIndex: pass.Object.Name},
			client.UnsafeDisableDeepCopy); err != nil {
			return reconcile.Failed(err)
		}
		if err := meta.EachListItem(list, func(item runtime.Object) (err error) {
			user, _ := item.(client.Object)
			admitted[user.GetNamespace()], err = c.Admits(ctx, pass.Object, user.GetNamespace())
			return err
		}); err != nil {
			return reconcile.Failed(fmt.Errorf("reading a namespace: %w", err))
		}
	}
	maps.DeleteFunc(admitted, func(_ string, admits bool) bool { return !admits })
	if len(admitted) == 0 {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonInUse,
		"objects in these namespaces still use it: %s; to cut them off now, remove namespaceSelector",
		strings.Join(slices.Sorted(maps.Keys(admitted)), ", "))
}
