package ironic

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

// ensureServices waits for the load balancers' addresses, because the certificate and the catalog name them.
func (r *reconciler) ensureServices(ctx context.Context, s *scope) reconcile.Outcome {
	service := s.ironic.Service()
	wanted := []client.Object{service}
	if s.Object.Spec.Database != nil {
		wanted = append(wanted, s.ironic.ConductorService())
	}
	if outcome := s.applier.Apply(ctx, s.Object, wanted...); !outcome.IsDone() {
		return outcome
	}
	s.ironic.IPv6, s.ironic.Balancers = vips.Address(service.Spec.ClusterIP).Is6(), map[v1alpha1.EndpointInterface][]string{}
	addressed := reconcile.Done()
	for _, endpoint := range s.Object.Spec.ExternalEndpoints {
		balancer := s.ironic.Balancer(endpoint)
		if outcome := r.reconcileBalancer(ctx, s, balancer); !outcome.IsDone() {
			return outcome
		}
		for _, ingress := range balancer.Status.LoadBalancer.Ingress {
			s.ironic.Balancers[endpoint.Endpoint] = append(s.ironic.Balancers[endpoint.Endpoint], cmp.Or(ingress.IP, ingress.Hostname))
		}
		wanted, addressed = append(wanted, balancer), addressed.Then(checkBalancer(balancer))
	}
	return r.prune(ctx, s, &corev1.ServiceList{}, wanted...).Then(addressed)
}

// reconcileBalancer replaces a Service whose class has to change, which an update cannot do.
func (r *reconciler) reconcileBalancer(ctx context.Context, s *scope, balancer *corev1.Service) reconcile.Outcome {
	old := &corev1.Service{}
	err := s.applier.Find(ctx, client.ObjectKeyFromObject(balancer), old)
	ours := func(service *corev1.Service) bool {
		return ptr.Deref(service.Spec.LoadBalancerClass, "") == v1alpha1.LoadBalancerClass
	}
	if err == nil && s.applier.Owns(s.Object, old) && old.Spec.Type == corev1.ServiceTypeLoadBalancer && ours(old) != ours(balancer) {
		if err = s.applier.Delete(ctx, old); err == nil {
			return reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "Service %s is being replaced", old.Name)
		}
	}
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("replacing Service %s: %w", balancer.Name, err)
	}
	if !ours(balancer) {
		// A webhook of the cluster's load balancer may have given it a class.
		balancer.Spec.LoadBalancerClass = old.Spec.LoadBalancerClass
	}
	return s.applier.Apply(ctx, s.Object, balancer)
}

func checkBalancer(balancer *corev1.Service) reconcile.Outcome {
	if answer := meta.FindStatusCondition(balancer.Status.Conditions, v1alpha1.AcceptedCondition); answer != nil && answer.Message != "" {
		return reconcile.Blocked(v1alpha1.ReasonWaitingForAddress, "Service %s: %s", balancer.Name, answer.Message)
	}
	if len(balancer.Status.LoadBalancer.Ingress) == 0 {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "no load balancer has given Service %s an address yet", balancer.Name)
	}
	return reconcile.Done()
}
