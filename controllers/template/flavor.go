package template

import (
	"context"
	"fmt"
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const (
	// reviewPeriod is how soon it shows that a name has passed to another flavor or image.
	reviewPeriod = 10 * time.Minute
	retryPeriod  = time.Minute
)

func (r *reconciler) measureFlavor(
	ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackMachineTemplate],
) (size, reconcile.Outcome) {
	template, spec := pass.Object, pass.Object.Spec.Template.Spec.OpenStack
	connection := r.connector.ConnectionOf(pass.Memory, template)
	defer connection.ReleaseSlot()
	identity, outcome := r.identityOf(ctx, template)
	if !outcome.IsDone() {
		connection.Close()
		return size{}, outcome
	}
	session, outcome := connection.Open(ctx, *identity, openstack.ProjectScope{}, pass.Wake)
	if outcome.Reason() == v1alpha1.ReasonConnecting {
		return size{}, outcome.KeepCondition()
	} else if !outcome.IsDone() {
		// Nothing wakes a template when its cluster's Secret changes.
		return size{}, outcome.AsUnknown().RetryAfter(retryPeriod)
	}
	if queued := connection.TakeSlot(false); !queued.IsDone() {
		return size{}, queued.KeepCondition()
	}
	shape, err := session.Shape(ctx, spec.OpenStackInstanceSpec)
	if err != nil {
		outcome = retry.Explain(fmt.Errorf("openStack.%w", err)).RetryAfter(retryPeriod)
		if kind := transport.KindOf(err); kind != transport.NotFound && kind != transport.Ambiguous {
			outcome = outcome.AsUnknown()
		}
		return size{}, outcome
	}
	// A template that has its answer is no reason to keep polling a project.
	connection.Close()
	return sizeOfInstance(shape, spec.RootVolume, template.Spec.GPU), reconcile.Done().RetryAfter(reviewPeriod)
}

// identityOf returns the template's own credentials, or else those of the first of its Clusters that has some.
func (r *reconciler) identityOf(
	ctx context.Context, template *v1alpha1.IronstackMachineTemplate,
) (*v1alpha1.OpenStackIdentityReference, reconcile.Outcome) {
	identity := template.Spec.Template.Spec.OpenStack.IdentityRef
	for _, name := range clustersOf(template) {
		cluster, infrastructure := &clusterv1.Cluster{}, &v1alpha1.IronstackCluster{}
		err := r.Client.Get(ctx, client.ObjectKey{Namespace: template.Namespace, Name: name}, cluster)
		if ref := cluster.Spec.InfrastructureRef; ref.GroupKind() == v1alpha1.GroupVersion.WithKind("IronstackCluster").GroupKind() {
			err = r.Client.Get(ctx, client.ObjectKey{Namespace: template.Namespace, Name: ref.Name}, infrastructure)
		}
		switch {
		case client.IgnoreNotFound(err) != nil:
			return nil, reconcile.Failedf("reading Cluster %s: %w", name, err)
		case ptr.Deref(cluster.Spec.Paused, false):
			// The loop pauses only what has the Cluster's label.
			return nil, reconcile.Stop()
		case identity == nil && infrastructure.Spec.OpenStack != nil:
			identity = &infrastructure.Spec.OpenStack.IdentityRef
		}
	}
	if identity == nil {
		return nil, reconcile.Waiting(v1alpha1.ReasonWaitingForCluster,
			"the template has no openStack.identityRef, and no cluster with one uses it yet").AsUnknown()
	}
	return identity, reconcile.Done()
}
