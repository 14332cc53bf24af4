package credentials

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// secretIndex finds objects by the name of their credential Secret.
const secretIndex = "identityRef.name"

// secretOf returns the names of an object's credential Secrets.
func secretOf(object client.Object) []string {
	switch user := object.(type) {
	case *v1alpha1.OpenStackServer:
		return []string{string(user.Spec.IdentityRef.Name)}
	case *v1alpha1.BareMetalHost:
		return []string{string(user.Spec.BMC.CredentialsName)}
	case *v1alpha1.InstanceHA:
		return user.Secrets()
	case *v1alpha1.IronstackCluster:
		if user.Spec.OpenStack != nil {
			return []string{string(user.Spec.OpenStack.IdentityRef.Name)}
		}
	case *v1alpha1.IronstackMachineTemplate:
		if spec := user.Spec.Template.Spec.OpenStack; spec != nil && spec.IdentityRef != nil {
			return []string{string(spec.IdentityRef.Name)}
		}
	case *v1alpha1.Ironic:
		if user.Spec.External != nil {
			return []string{string(user.Spec.External.IdentityRef.Name)}
		}
		if user.Spec.Keystone != nil {
			return []string{string(user.Spec.Keystone.IdentityRef.Name)}
		}
	}
	return nil
}

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;patch

// Setup starts the controller that takes the finalizer off a Secret when its last user is gone.
func (c *Connector) Setup(ctx context.Context, manager ctrl.Manager) error {
	held := predicate.NewPredicateFuncs(func(secret client.Object) bool {
		return controllerutil.ContainsFinalizer(secret, v1alpha1.InUseFinalizer)
	})
	held.DeleteFunc = nil
	controller := ctrl.NewControllerManagedBy(manager).Named("credentials").For(SecretMetadata(), builder.WithPredicates(held))

	toSecret := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, user client.Object) (requests []ctrl.Request) {
		for _, name := range secretOf(user) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: user.GetNamespace(), Name: name}})
		}
		return requests
	})
	letsGo := predicate.GenerationChangedPredicate{TypedFuncs: predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}}
	for _, kind := range []client.Object{
		&v1alpha1.OpenStackServer{}, &v1alpha1.IronstackCluster{}, &v1alpha1.Ironic{}, &v1alpha1.BareMetalHost{}, &v1alpha1.InstanceHA{},
		&v1alpha1.IronstackMachineTemplate{},
	} {
		if err := manager.GetFieldIndexer().IndexField(ctx, kind, secretIndex, secretOf); err != nil {
			return err
		}
		controller.Watches(kind, toSecret, builder.WithPredicates(letsGo))
	}
	return controller.Complete(c)
}

// Reconcile releases a Secret that nothing refers to. Objects outside the watch filter count too: their manager needs it.
func (c *Connector) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	for _, users := range []client.ObjectList{
		&v1alpha1.OpenStackServerList{}, &v1alpha1.IronstackClusterList{}, &v1alpha1.IronicList{}, &v1alpha1.BareMetalHostList{}, &v1alpha1.InstanceHAList{},
		&v1alpha1.IronstackMachineTemplateList{},
	} {
		err := c.Client.List(ctx, users, client.InNamespace(request.Namespace), client.MatchingFields{secretIndex: request.Name}, client.Limit(1))
		if err != nil || meta.LenList(users) > 0 {
			return ctrl.Result{}, err
		}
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

// Users wakes the objects of a kind whose credential Secret has changed.
func (c *Connector) Users(kind client.ObjectList) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) []ctrl.Request {
		return c.Matching(ctx, kind, client.InNamespace(secret.GetNamespace()), client.MatchingFields{secretIndex: secret.GetName()})
	})
}
