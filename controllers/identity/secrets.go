package identity

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

type reconciler struct {
	*credentials.Connector
}

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;patch

// Setup starts the controller that takes the finalizer off a Secret when its last user is gone, and that of the identities.
func Setup(ctx context.Context, manager ctrl.Manager, connector *credentials.Connector) error {
	c := &reconciler{connector}
	held := predicate.NewPredicateFuncs(func(secret client.Object) bool {
		return controllerutil.ContainsFinalizer(secret, v1alpha1.InUseFinalizer)
	})
	held.DeleteFunc = nil
	controller := ctrl.NewControllerManagedBy(manager).Named("credentials").For(credentials.SecretMetadata(), builder.WithPredicates(held))

	toSecret := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, user client.Object) []ctrl.Request {
		if identity, lends := user.(*v1alpha1.OpenStackClusterIdentity); lends {
			if !c.Lends && c.Client.Get(ctx, credentials.LentSecret(identity), credentials.SecretMetadata()) != nil {
				// It is not in this manager's namespace.
				return nil
			}
			return []ctrl.Request{{NamespacedName: credentials.LentSecret(identity)}}
		}
		return reconcile.Requests(user.GetNamespace(), credentials.SecretsOf(user)...)
	})
	for _, kind := range credentials.UserKinds() {
		if err := manager.GetCache().IndexField(ctx, kind.New(), credentials.SecretIndex, credentials.SecretsOf); err != nil {
			return err
		}
		controller.Watches(kind.New(), toSecret, builder.WithPredicates(credentials.LetsGo()))
	}
	controller.Watches(&v1alpha1.OpenStackClusterIdentity{}, toSecret, builder.WithPredicates(credentials.LetsGo()))
	if !c.Lends {
		return controller.Complete(c)
	}
	return errors.Join(c.setupIdentities(ctx, manager), controller.Complete(c))
}

// Reconcile releases a Secret that nothing refers to. Objects outside the watch filter count too: their manager needs it.
func (c *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if used, err := c.isUsed(ctx, request.NamespacedName); used || err != nil {
		return ctrl.Result{}, err
	}
	c.Forget(request.NamespacedName)
	secret := credentials.SecretMetadata()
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

func (c *reconciler) isUsed(ctx context.Context, secret client.ObjectKey) (bool, error) {
	for _, kind := range credentials.UserKinds() {
		list := kind.NewList()
		err := c.Client.List(ctx, list, client.InNamespace(secret.Namespace),
			client.MatchingFields{credentials.SecretIndex: secret.Name}, client.Limit(1))
		if err != nil || meta.LenList(list) > 0 {
			return true, err
		}
	}
	return credentials.IsLent(ctx, c.Client, secret)
}
