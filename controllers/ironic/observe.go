package ironic

import (
	"context"
	"errors"
	"net"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// observe reports what the API last said, as the condition Available.
func (r *reconciler) observe(ctx context.Context, s *scope) reconcile.Outcome {
	status := &s.Object.Status
	target, outcome := r.findTarget(ctx, s)
	if outcome.HasFailed() {
		// A failed read of Kubernetes says nothing of Ironic.
		return outcome
	}
	if outcome.IsDone() {
		view := r.watchers.Look(s.key.String(), target, s.Wake)
		if transport.KindOf(view.Err) == transport.Connecting {
			return s.whileConnecting(view)
		}
		status.Drivers = view.Drivers
		if view.Err != nil {
			outcome = retry.Explain(view.Err)
		} else {
			status.URL, status.APIVersion = view.URL, view.APIVersion
		}
		if view.Err == nil && len(view.Drivers) == 0 {
			outcome = reconcile.Waiting(v1alpha1.ReasonNoDrivers, "the API lists no driver, so no conductor is running")
		}
	} else {
		status.Drivers = nil
		r.watchers.Stop(s.key.String())
	}
	condition, reason, message := outcome.Condition(v1alpha1.ReasonAvailable)
	s.SetCondition(v1alpha1.AvailableCondition, condition, reason, message)
	return outcome
}

// whileConnecting keeps the conditions until the first answer, so that a restart of the manager does not show as an outage.
func (s *scope) whileConnecting(view ironic.View) reconcile.Outcome {
	outcome := retry.Explain(view.Err)
	if ready := reconcile.Ready(s.Object); ready != nil && ready.Reason == v1alpha1.ReasonReady {
		return outcome.KeepCondition()
	}
	return outcome
}

// findTarget comes to a deployed Ironic as its users do, by what is published. That works whatever has become of the spec.
func (r *reconciler) findTarget(ctx context.Context, s *scope) (target ironic.Target, outcome reconcile.Outcome) {
	if external := s.Object.Spec.External; external != nil {
		target.Credentials, outcome = r.connector.ReadIronic(ctx, s.key.Namespace, external.IdentityRef)
		return target, outcome
	}
	service, secret := &corev1.Service{}, &corev1.Secret{}
	if err := errors.Join(
		client.IgnoreNotFound(s.applier.Find(ctx, s.key, service)),
		client.IgnoreNotFound(s.applier.Find(ctx, client.ObjectKey{Namespace: s.key.Namespace, Name: s.ironic.CloudsSecretName()}, secret)),
	); err != nil {
		return target, reconcile.Failedf("reading the way to the API: %w", err)
	}
	s.Object.Status.CloudsSecretName = ""
	if s.applier.Owns(s.Object, secret) {
		s.Object.Status.CloudsSecretName = secret.Name
	}
	serving := s.servingPods()
	if len(serving) == 0 || !s.applier.Owns(s.Object, service) || !s.applier.Owns(s.Object, secret) || len(service.Spec.Ports) == 0 {
		return target, reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "no pod of the API is ready")
	}
	for _, pod := range serving {
		target.Epoch += string(pod.UID)
	}
	target.Dial = transport.DialOverride{
		Address:    net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(service.Spec.Ports[0].Port))),
		ServerName: string(secret.Data[deploy.ServerNameKey]),
	}
	var err error
	source := config.Source{CloudsYAML: secret.Data[deploy.CloudsKey], CACert: secret.Data[deploy.CACertKey], Cloud: deploy.CloudName}
	target.Credentials, err = config.ParseIronicCredentials(source)
	if err != nil {
		return target, reconcile.Waiting(v1alpha1.ReasonInvalidCredentials, "Secret %s: %v", secret.Name, err)
	}
	return target, reconcile.Done()
}
