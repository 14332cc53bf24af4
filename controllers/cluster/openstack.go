package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// resurveyPeriod is how soon a new or lost availability zone shows.
	resurveyPeriod = 10 * time.Minute
	retryPeriod    = 15 * time.Second
)

// surveyOpenStack resolves the cluster's network and lists its zones. A failure keeps what was known.
func (r *reconciler) surveyOpenStack(ctx context.Context, s *scope) reconcile.Outcome {
	spec, status := s.cluster.Spec.OpenStack, &s.cluster.Status
	if spec == nil {
		return reconcile.Done()
	}
	known := reconcile.Ready(s.cluster) != nil && ptr.Deref(status.Initialization.Provisioned, false)
	holder := holderOf(client.ObjectKeyFromObject(s.cluster))
	session, outcome := r.connector.Connect(ctx, holder, spec.IdentityRef, r.alarm.For(s.cluster))
	if outcome.IsDone() {
		leave, entered := session.Enter(holder)
		if !entered {
			return reconcile.Waiting(v1alpha1.ReasonQueued, "").Quietly().RetryAfter(retryPeriod)
		}
		defer leave()
		err := survey(ctx, session, s.cluster)
		if err == nil {
			return reconcile.Done().RetryAfter(resurveyPeriod)
		}
		outcome = credentials.Explain(err).RetryAfter(retryPeriod)
	}
	switch {
	case known && outcome.Reason() == v1alpha1.ReasonConnecting:
		return outcome.Quietly()
	case known && outcome.Reason() != v1alpha1.ReasonReferenceNotFound && outcome.Reason() != v1alpha1.ReasonReferenceAmbiguous:
		return outcome.AsUnknown()
	}
	return outcome
}

func survey(ctx context.Context, session *openstack.Session, cluster *v1alpha1.IronstackCluster) error {
	spec, status := cluster.Spec.OpenStack, &cluster.Status
	resolved, err := resolveNetwork(ctx, session, pinned(cluster))
	if openstack.KindOf(err) == openstack.NotFound {
		resolved, err = resolveNetwork(ctx, session, spec)
	}
	if err != nil {
		return err
	}
	resolved.ObservedGeneration = cluster.Generation
	zones, err := session.AvailabilityZones(ctx)
	if err != nil {
		return err
	}
	domains := failureDomains(&cluster.Spec, zones)
	if len(spec.ControlPlaneAvailabilityZones) > 0 && !ptr.Deref(spec.ControlPlaneOmitAvailabilityZone, false) &&
		!slices.ContainsFunc(domains, func(domain clusterv1.FailureDomain) bool { return *domain.ControlPlane }) {
		return &openstack.Error{Kind: openstack.NotFound,
			Message: fmt.Sprintf("openStack.controlPlaneAvailabilityZones: none of them is available; Nova has %q", zones)}
	}
	status.OpenStack, status.FailureDomains = resolved, domains
	return nil
}

// pinned puts what a spec has resolved to in the place of its filters, so that a new network of the same name changes nothing.
func pinned(cluster *v1alpha1.IronstackCluster) *v1alpha1.OpenStackClusterSpec {
	known := cluster.Status.OpenStack
	if known == nil || known.ObservedGeneration != cluster.Generation {
		return cluster.Spec.OpenStack
	}
	spec := &v1alpha1.OpenStackClusterSpec{Network: &v1alpha1.NetworkParam{ID: v1alpha1.UUID(known.Network.ID)}}
	for _, subnet := range known.Subnets {
		spec.Subnets = append(spec.Subnets, v1alpha1.SubnetParam{ID: v1alpha1.UUID(subnet.ID)})
	}
	return spec
}

func resolveNetwork(ctx context.Context, session *openstack.Session, spec *v1alpha1.OpenStackClusterSpec) (*v1alpha1.OpenStackClusterStatus, error) {
	var network openstack.Resource
	var err error
	if spec.Network != nil {
		if network, err = session.Network(ctx, *spec.Network); err != nil {
			return nil, fmt.Errorf("openStack.network: %w", err)
		}
	}
	resolved := &v1alpha1.OpenStackClusterStatus{}
	for i, param := range spec.Subnets {
		subnet, err := session.SubnetOn(ctx, param, &network)
		if err != nil {
			return nil, fmt.Errorf("openStack.subnets[%d]: %w", i, err)
		}
		resolved.Subnets = append(resolved.Subnets, v1alpha1.OpenStackSubnet{OpenStackResource: v1alpha1.OpenStackResource{ID: subnet.ID, Name: subnet.Name}})
	}
	resolved.Network = v1alpha1.OpenStackResource{ID: network.ID, Name: network.Name}
	return resolved, nil
}
