package ironic

import (
	"context"
	"net/url"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

func (r *reconciler) findRunningAPI(ctx context.Context, s *scope) reconcile.Outcome {
	running := &appsv1.Deployment{}
	if err := s.applier.Find(ctx, client.ObjectKeyFromObject(s.workloads.API), running); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading the API's Deployment: %w", err)
	}
	if s.applier.Owns(s.Object, running) {
		s.runningAPI = running
	}
	return reconcile.Done()
}

// bootingHosts returns those that this Ironic may boot. The caller must not change them.
func (r *reconciler) bootingHosts(ctx context.Context, s *scope) ([]v1alpha1.BareMetalHost, reconcile.Outcome) {
	enrolled, err := baremetal.Enrolled(ctx, r.Client, s.Object)
	if err != nil {
		return nil, reconcile.Failed(err)
	}
	return slices.DeleteFunc(enrolled, func(each v1alpha1.BareMetalHost) bool { return each.Spec.ExternallyProvisioned }), reconcile.Done()
}

// checkHostsStayServed leaves pods that answer everyone as they are, while their successors might refuse a host.
func (r *reconciler) checkHostsStayServed(ctx context.Context, s *scope) reconcile.Outcome {
	const held = "the pods answer anyone who asks for a config drive, and are kept until you say where "
	if s.runningAPI == nil || deploy.GuardsHostRoutes(&s.runningAPI.Spec.Template.Spec) {
		return reconcile.Done()
	}
	booting, outcome := r.bootingHosts(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	network := s.Object.Spec.Networking
	if network.DHCP == nil && len(network.AgentCIDRs) == 0 && (len(booting) > 0 || s.ironic.IsOpenToHosts()) {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, held+"hosts boot: set spec.networking.agentCIDRs")
	}
	if at := slices.IndexFunc(booting, s.refusesMedia); at >= 0 && len(network.BMCCIDRs) == 0 {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			held+"BMCs fetch virtual media from, as that of BareMetalHost %s does: set spec.networking.bmcCIDRs",
			client.ObjectKeyFromObject(&booting[at]))
	}
	return reconcile.Done()
}

// refusesMedia reports whether a host's BMC needs the image server, and may not get an answer. One with a name may be anywhere.
func (s *scope) refusesMedia(machine v1alpha1.BareMetalHost) bool {
	address, err := bmc.Parse(machine.Spec.BMC.Address)
	if err != nil || !address.VirtualMedia {
		return false
	}
	parsed, err := url.Parse(machine.Spec.BMC.Address)
	return err != nil || !s.ironic.ServesImagesTo(vips.Address(parsed.Hostname()))
}
