// Package move labels the Secrets that `clusterctl move` must take along. An owner reference would do that too,
// but would have the garbage collector delete a user's Secret.
package move

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const secretIndex = "secretsToMove"

type reconciler struct {
	reconcile.Shared
}

// +kubebuilder:rbac:groups="",resources=secrets,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackclusteridentities;openstackfloatingippools,verbs=list;watch

// Setup adds the controller to a manager, which keeps to the namespace unless that is empty.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, namespace string) error {
	toSecrets := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, user client.Object) []ctrl.Request {
		identity, lends := user.(*v1alpha1.OpenStackClusterIdentity)
		if lends && (namespace == "" || namespace == credentials.LentSecret(identity).Namespace) {
			return []ctrl.Request{{NamespacedName: credentials.LentSecret(identity)}}
		}
		return reconcile.Requests(user.GetNamespace(), credentials.AllSecretsOf(user)...)
	})
	edited := builder.WithPredicates(reconcile.SpecChanged)
	controller := ctrl.NewControllerManagedBy(manager).Named("move").
		For(credentials.SecretMetadata(), builder.WithPredicates(reconcile.LabelsChanged)).
		Watches(&v1alpha1.OpenStackClusterIdentity{}, toSecrets, edited)
	for _, kind := range users() {
		if err := manager.GetCache().IndexField(ctx, kind.New(), secretIndex, credentials.AllSecretsOf); err != nil {
			return err
		}
		controller.Watches(kind.New(), toSecrets, edited)
	}
	return controller.Complete(&reconciler{shared})
}

// Reconcile labels a Secret for as long as an object refers to it. A label that someone else has set stays.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	used, served, err := r.findUsers(ctx, request.NamespacedName)
	if err != nil || used && !served {
		return ctrl.Result{}, err
	}
	if used {
		used, err = r.mayMove(ctx, request.NamespacedName)
		if err != nil {
			return ctrl.Result{}, err
		}
	}
	secret := credentials.SecretMetadata()
	if err := r.Client.Get(ctx, request.NamespacedName, secret); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	// Bootstrap data goes along with its owner.
	owner := metav1.GetControllerOf(secret)
	if owner != nil && strings.HasPrefix(owner.APIVersion, "bootstrap."+clusterv1.GroupVersion.Group+"/") {
		return ctrl.Result{}, nil
	}
	patch := fmt.Sprintf(`{"metadata": {"labels": {%q: %q}}}`, clusterctlv1.ClusterctlMoveLabel, v1alpha1.ManagedBy)
	switch by, labelled := secret.Labels[clusterctlv1.ClusterctlMoveLabel]; {
	case !used && by == v1alpha1.ManagedBy:
		// A patch made by comparison would remove all labels: the cache has only this one.
		patch = fmt.Sprintf(`{"metadata": {"labels": {%q: null}}}`, clusterctlv1.ClusterctlMoveLabel)
	case !used || labelled:
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(r.Client.Patch(ctx, secret, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// findUsers reports whether any object refers to a Secret, and whether one within the watch filter does.
func (r *reconciler) findUsers(ctx context.Context, secret client.ObjectKey) (used, served bool, err error) {
	for _, kind := range users() {
		found, err := kinds.List(ctx, r.Client, kind.NewList(), client.InNamespace(secret.Namespace),
			client.MatchingFields{secretIndex: secret.Name}, client.UnsafeDisableDeepCopy)
		used, served = used || len(found) > 0, slices.ContainsFunc(found, func(user client.Object) bool { return r.Serves(user) })
		if err != nil || served {
			return used, served, err
		}
	}
	return used, false, nil
}

// mayMove is false for a Secret that clusterctl would delete from under objects that stay: one that an identity lends,
// or one in an infrastructure provider's namespace, which it searches in the move of any other.
func (r *reconciler) mayMove(ctx context.Context, secret client.ObjectKey) (bool, error) {
	namespace := reconcile.NamespaceMetadata()
	lent, err := credentials.IsLent(ctx, r.Client, secret)
	if err := errors.Join(err, r.Client.Get(ctx, client.ObjectKey{Name: secret.Namespace}, namespace)); err != nil {
		return false, err
	}
	return !lent && !strings.HasPrefix(namespace.Labels[clusterv1.ProviderNameLabel], "infrastructure-"), nil
}

func users() []kinds.Kind { return kinds.Where(func(kind kinds.Kind) bool { return kind.UsesSecrets }) }
