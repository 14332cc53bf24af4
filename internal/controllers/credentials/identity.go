package credentials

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
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackclusteridentities,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackclusteridentities/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

// setupIdentities starts the controller of the identities. Its watches wake their borrowers too, whatever the watch filter.
func (c *Connector) setupIdentities(ctx context.Context, manager ctrl.Manager) error {
	identity, identities := &v1alpha1.OpenStackClusterIdentity{}, &v1alpha1.OpenStackClusterIdentityList{}
	if err := reconcile.Index(ctx, manager, identity, map[string]func(*v1alpha1.OpenStackClusterIdentity) []string{
		lenderIndex: func(each *v1alpha1.OpenStackClusterIdentity) []string { return []string{LentSecret(each).String()} },
	}); err != nil {
		return err
	}
	controller := ctrl.NewControllerManagedBy(manager).
		For(identity, builder.WithPredicates(reconcile.NotOwnReport())).
		Watches(identity, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, changed client.Object) []ctrl.Request {
			c.wakeBorrowers(changed.GetName(), "")
			return nil
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(SecretMetadata(), handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) []ctrl.Request {
			lenders := c.Matching(ctx, identities, client.MatchingFields{lenderIndex: client.ObjectKeyFromObject(secret).String()})
			for _, lender := range lenders {
				c.wakeBorrowers(lender.Name, "")
			}
			return lenders
		})).
		Watches(reconcile.NamespaceMetadata(), handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, namespace client.Object) []ctrl.Request {
			c.wakeBorrowers("", namespace.GetName())
			return c.Matching(ctx, identities)
		}), builder.WithPredicates(predicate.LabelChangedPredicate{}))

	toIdentity := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, user client.Object) (requests []ctrl.Request) {
		for _, name := range identitiesOf(user) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Name: name}})
		}
		return requests
	})
	for _, kind := range UserKinds() {
		if err := manager.GetFieldIndexer().IndexField(ctx, kind.Object, identityIndex, identitiesOf); err != nil {
			return err
		}
		controller.Watches(kind.Object, toIdentity, builder.WithPredicates(letsGo()))
	}
	return controller.Complete(&reconcile.Loop[*v1alpha1.OpenStackClusterIdentity]{
		Shared:   c.Shared,
		New:      func() *v1alpha1.OpenStackClusterIdentity { return &v1alpha1.OpenStackClusterIdentity{} },
		Ensure:   c.checkIdentity,
		Finalize: c.awaitBorrowers,
		Harmless: true,
	})
}

// checkIdentity tells an admin what would otherwise show only in the tenants' namespaces.
func (c *Connector) checkIdentity(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]) reconcile.Outcome {
	spec := pass.Object.Spec
	data, outcome := c.ReadData(ctx, string(spec.SecretRef.Namespace), spec.SecretRef.Name)
	if !outcome.IsDone() {
		return outcome.Explained(", in namespace " + string(spec.SecretRef.Namespace))
	}
	if _, err := openstack.SourceIn(data); err != nil {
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
func (c *Connector) awaitBorrowers(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]) reconcile.Outcome {
	admitted := map[string]bool{}
	for _, kind := range UserKinds() {
		if err := c.Client.List(ctx, kind.List, client.MatchingFields{identityIndex: pass.Object.Name}, client.UnsafeDisableDeepCopy); err != nil {
			return reconcile.Failed(err)
		}
		if err := meta.EachListItem(kind.List, func(item runtime.Object) (err error) {
			user, _ := item.(client.Object)
			admitted[user.GetNamespace()], err = c.admits(ctx, pass.Object, user.GetNamespace())
			return err
		}); err != nil {
			return reconcile.Failed(fmt.Errorf("reading a namespace: %w", err))
		}
	}
	if maps.DeleteFunc(admitted, func(_ string, admits bool) bool { return !admits }); len(admitted) == 0 {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonInUse, "objects in these namespaces still use it: %s; to cut them off now, remove namespaceSelector",
		strings.Join(slices.Sorted(maps.Keys(admitted)), ", "))
}
