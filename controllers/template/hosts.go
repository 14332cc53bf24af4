package template

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

func (r *reconciler) measureHosts(ctx context.Context, template *v1alpha1.IronstackMachineTemplate) (size, reconcile.Outcome) {
	hosts, err := r.visibleHosts(ctx, template)
	if err != nil {
		return size{}, reconcile.Failedf("listing the hosts: %w", err)
	}
	if len(hosts) == 0 {
		return size{}, reconcile.Waiting(v1alpha1.ReasonNoMatchingHost,
			"namespace %s has no host that %s may use", hostNamespace(template), template.Namespace)
	}
	hosts, whyNone, err := scheduler.MatchingHosts(template.Namespace, template.Spec.Template.Spec.BareMetal.BareMetalInstanceSpec, hosts)
	if err != nil {
		return size{}, reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "bareMetal.hostSelector: %v", err)
	}
	if len(hosts) == 0 {
		return size{}, reconcile.Waiting(v1alpha1.ReasonNoMatchingHost, "%s", whyNone)
	}
	return sizeOfHosts(hosts, template.Spec.GPU), reconcile.Done()
}

// visibleHosts returns the hosts that admit the template's namespace. They are the cache's own, and must not be changed.
func (r *reconciler) visibleHosts(
	ctx context.Context, template *v1alpha1.IronstackMachineTemplate,
) (visible []*v1alpha1.BareMetalHost, err error) {
	var hosts v1alpha1.BareMetalHostList
	place, own := hostNamespace(template), reconcile.NamespaceMetadata()
	err = r.Client.List(ctx, &hosts, client.InNamespace(place), client.UnsafeDisableDeepCopy)
	own.Name = template.Namespace
	if err == nil && place != own.Name {
		err = r.Client.Get(ctx, client.ObjectKeyFromObject(own), own)
	}
	for i := range hosts.Items {
		if hosts.Items[i].Admits(own) {
			visible = append(visible, &hosts.Items[i])
		}
	}
	return visible, err
}
