package credentials

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;patch

// Setup starts the controller that takes the finalizer off a Secret when its last user is gone, and that of the identities.
func (c *Connector) Setup(ctx context.Context, manager ctrl.Manager) error {
	held := predicate.NewPredicateFuncs(func(secret client.Object) bool {
		return controllerutil.ContainsFinalizer(secret, v1alpha1.InUseFinalizer)
	})
	held.DeleteFunc = nil
	controller := ctrl.NewControllerManagedBy(manager).Named("credentials").For(SecretMetadata(), builder.WithPredicates(held))

	toSecret := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, user client.Object) (requests []ctrl.Request) {
		if identity, lends := user.(*v1alpha1.OpenStackClusterIdentity); lends {
			if !c.Lends && c.Client.Get(ctx, LentSecret(identity), SecretMetadata()) != nil {
				// It is not in this manager's namespace.
				return nil
			}
			return []ctrl.Request{{NamespacedName: LentSecret(identity)}}
		}
		for _, name := range SecretsOf(user) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: user.GetNamespace(), Name: name}})
		}
		return requests
	})
	for _, kind := range UserKinds() {
		if err := manager.GetFieldIndexer().IndexField(ctx, kind.Object, secretIndex, SecretsOf); err != nil {
			return err
		}
		controller.Watches(kind.Object, toSecret, builder.WithPredicates(letsGo()))
	}
	controller.Watches(&v1alpha1.OpenStackClusterIdentity{}, toSecret, builder.WithPredicates(letsGo()))
	if !c.Lends {
		return controller.Complete(c)
	}
	return errors.Join(c.setupIdentities(ctx, manager), controller.Complete(c))
}

// Reconcile releases a Secret that nothing refers to. Objects outside the watch filter count too: their manager needs it.
func (c *Connector) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if used, err := c.isUsed(ctx, request.NamespacedName); used || err != nil {
		return ctrl.Result{}, err
	}
	c.forget(request.NamespacedName)
	secret := SecretMetadata()
	err := c.Client.Get(ctx, request.NamespacedName, secret)
	if before := secret.DeepCopy(); err == nil && controllerutil.RemoveFinalizer(secret, v1alpha1.InUseFinalizer) {
		err = c.Client.Patch(ctx, secret, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	}
	// After a conflict, the change that caused it brings another pass.
	if apierrors.IsConflict(err) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

func (c *Connector) isUsed(ctx context.Context, secret client.ObjectKey) (bool, error) {
	for _, kind := range UserKinds() {
		err := c.Client.List(ctx, kind.List, client.InNamespace(secret.Namespace), client.MatchingFields{secretIndex: secret.Name}, client.Limit(1))
		if err != nil || meta.LenList(kind.List) > 0 {
			return true, err
		}
	}
	return IsLent(ctx, c.Client, secret)
}

// IsLent reports whether an identity names a Secret.
func IsLent(ctx context.Context, cache client.Reader, secret client.ObjectKey) (bool, error) {
	var lenders v1alpha1.OpenStackClusterIdentityList
	err := cache.List(ctx, &lenders, client.UnsafeDisableDeepCopy)
	return slices.ContainsFunc(lenders.Items, func(each v1alpha1.OpenStackClusterIdentity) bool { return LentSecret(&each) == secret }), err
}
