package keepalivedgroup

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// strays keeps the condition true on the Services that no group answers: those that name none, or one that does not exist.
type strays struct{ reconcile.Shared }

func setupStrays(manager ctrl.Manager, shared reconcile.Shared) error {
	concerned := predicate.NewPredicateFuncs(func(object client.Object) bool {
		service, _ := object.(*corev1.Service)
		return groupName(service) != "" || meta.FindStatusCondition(service.Status.Conditions, v1alpha1.AcceptedCondition) != nil
	})
	s := strays{shared}
	return ctrl.NewControllerManagedBy(manager).Named("service").
		For(&corev1.Service{}, builder.WithPredicates(concerned)).
		WatchesRawSource(s.On(&v1alpha1.KeepalivedGroup{}, s.servicesOf, reconcile.SpecChanged)).
		Complete(s)
}

func (s strays) servicesOf(ctx context.Context, group client.Object) (requests []ctrl.Request) {
	services, err := servicesOf(ctx, s.Client, group.GetName())
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the Services to wake")
	}
	for _, service := range services {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&service)})
	}
	return requests
}

// Reconcile implements controller-runtime's Reconciler.
func (s strays) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	if err := s.Client.Get(ctx, request.NamespacedName, service); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	name := groupName(service)
	if name == "" {
		return ctrl.Result{}, client.IgnoreNotFound(patchStatus(ctx, s.Client, service, func(status *corev1.ServiceStatus) {
			meta.RemoveStatusCondition(&status.Conditions, v1alpha1.AcceptedCondition)
		}))
	}
	var groups v1alpha1.KeepalivedGroupList
	isNamed := func(group v1alpha1.KeepalivedGroup) bool { return group.Name == name }
	// The cache may lack a group that another manager already serves.
	for _, reader := range []client.Reader{s.Client, s.APIReader} {
		if err := reader.List(ctx, &groups); err != nil || slices.ContainsFunc(groups.Items, isNamed) {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, answer(ctx, s.Shared, service, nil,
		reconcile.Blocked(v1alpha1.ReasonGroupNotFound, "there is no KeepalivedGroup %.80q", name))
}
