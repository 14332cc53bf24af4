// Package identity reconciles OpenStackClusterIdentities, and keeps a credential Secret for as long as an object refers to it.
package identity

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/kinds"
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
	loop := &reconcile.Loop[*v1alpha1.OpenStackClusterIdentity]{
		Shared: c.Shared,
		Indexes: map[string]func(*v1alpha1.OpenStackClusterIdentity) []string{
			lenderIndex: func(each *v1alpha1.OpenStackClusterIdentity) []string {
				return []string{credentials.LentSecret(each).String()}
			},
		},
		Ensure:          c.checkIdentity,
		Finalize:        c.awaitBorrowers,
		NoExternalState: true,
	}
	var watches []source.Source
	for _, kind := range credentials.UserKinds() {
		if err := c.Cache.IndexField(ctx, kind.New(), credentials.IdentityIndex, credentials.IdentitiesOf); err != nil {
			return err
		}
		watches = append(watches, c.On(kind.New(), func(_ context.Context, user client.Object) []ctrl.Request {
			return reconcile.Requests("", credentials.IdentitiesOf(user)...)
		}, credentials.LetsGo()))
	}
	identities := &v1alpha1.OpenStackClusterIdentityList{}
	return loop.Register(ctx, manager, append(watches,
		c.On(&v1alpha1.OpenStackClusterIdentity{}, func(_ context.Context, changed client.Object) []ctrl.Request {
			c.WakeBorrowers(changed.GetName(), "")
			return nil
		}, reconcile.SpecChanged),
		c.On(credentials.SecretMetadata(), func(ctx context.Context, secret client.Object) []ctrl.Request {
			lenders := c.Matching(ctx, identities, client.MatchingFields{lenderIndex: reconcile.KeyOf(secret)})
			for _, lender := range lenders {
				c.WakeBorrowers(lender.Name, "")
			}
			return lenders
		}),
		c.OnNamespaceLabels(func(ctx context.Context, namespace client.Object) []ctrl.Request {
			c.WakeBorrowers("", namespace.GetName())
			return c.Matching(ctx, identities)
		}))...)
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
		users, err := kinds.List(ctx, c.Client, kind.NewList(), client.MatchingFields{credentials.IdentityIndex: pass.Object.Name},
			client.UnsafeDisableDeepCopy)
		if err != nil {
			return reconcile.Failed(err)
		}
		for _, user := range users {
			admitted[user.GetNamespace()], err = c.Admits(ctx, pass.Object, user.GetNamespace())
			if err != nil {
				return reconcile.Failedf("reading a namespace: %w", err)
			}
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
