package cluster

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const mostDomainsThatClusterAPITakes = 100

// surveyZones lists Nova's zones as failure domains, beside those of the hosts.
func surveyZones(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.cluster.Spec.OpenStack
	zones, err := s.session.AvailabilityZones(ctx)
	if err != nil {
		return retry.Explain(err)
	}
	domains := failureDomains(&s.cluster.Spec, zones)
	if len(spec.ControlPlaneAvailabilityZones) > 0 && !ptr.Deref(spec.ControlPlaneOmitAvailabilityZone, false) &&
		!slices.ContainsFunc(domains, func(domain clusterv1.FailureDomain) bool { return *domain.ControlPlane }) {
		return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound,
			"openStack.controlPlaneAvailabilityZones: none of them is available; Nova has %q", zones)
	}
	s.seen.FailureDomains = domains
	return reconcile.Done()
}

// failureDomains offers the control plane domains of hosts or zones of Nova, never both: its machines have one template.
func failureDomains(spec *v1alpha1.IronstackClusterSpec, zones []string) (domains []clusterv1.FailureDomain) {
	ofHosts := ptr.Deref(spec.BareMetal, v1alpha1.BareMetalClusterSpec{}).ControlPlaneFailureDomains
	for _, name := range ofHosts {
		domains = append(domains, clusterv1.FailureDomain{Name: name, ControlPlane: new(true)})
	}
	for _, zone := range zones {
		if !slices.Contains(ofHosts, zone) {
			domains = append(domains, clusterv1.FailureDomain{
				Name: zone, ControlPlane: new(len(ofHosts) == 0 && openstack.TakesControlPlane(spec.OpenStack, zone)),
			})
		}
	}
	return domains[:min(len(domains), mostDomainsThatClusterAPITakes)]
}
