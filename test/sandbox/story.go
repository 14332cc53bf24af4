package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (d *demo) live(ctx context.Context) error {
	type chapter struct {
		title string
		act   func(context.Context) error
	}
	chapters := []chapter{
		{"Create a cluster", d.createCluster},
		{"Boot its control plane", d.bootControlPlane},
		{"Add two workers", d.addWorkers},
		{"Roll the workers to a new template", d.rollWorkers},
		{"Scale down to one worker", d.scaleDown},
	}
	if d.ironic != nil {
		chapters = append(chapters,
			chapter{"Add two workers on bare metal, and one on a volume", d.addMixedWorkers},
			chapter{"Lose Ironic's database", d.loseDatabase},
			chapter{"Lose a compute host", d.loseHost})
	}
	for _, next := range chapters {
		if err := d.chapter(ctx, next.title, next.act); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) createCluster(ctx context.Context) error {
	b := d.blueprint
	infrastructure := b.Infrastructure()
	if err := d.create(ctx, infrastructure, b.Cluster(), b.Bootstrap(), d.workload.KubeconfigSecret(b.Namespace, b.Name)); err != nil {
		return err
	}
	return d.awaitInfrastructure(ctx, infrastructure)
}

func (d *demo) awaitInfrastructure(ctx context.Context, infrastructure *v1alpha1.IronstackCluster) error {
	begun, said := time.Now(), ""
	return d.follow(ctx, func(ctx context.Context, _ []v1alpha1.OpenStackServer) (bool, error) {
		if err := d.management.Client.Get(ctx, client.ObjectKeyFromObject(infrastructure), infrastructure); err != nil {
			return false, err
		}
		if ready := reconcile.Ready(infrastructure); ready == nil || ready.Reason != v1alpha1.ReasonReady {
			if ready != nil && ready.Message != said {
				said = ready.Message
				d.sayState(begun, infrastructure.Name, said)
			}
			return false, obstacle(infrastructure)
		}
		var zones []string
		for _, domain := range infrastructure.Status.FailureDomains {
			zones = append(zones, domain.Name)
		}
		d.say("   network %s, failure domains %s", infrastructure.Status.OpenStack.Network.Name, strings.Join(zones, ", "))
		return true, nil
	})
}

func (d *demo) bootControlPlane(ctx context.Context) error {
	defer d.cloud.Host(controlPlaneHost).Attract()()
	owner, machine := d.blueprint.ControlPlane()
	if err := d.create(ctx, machine, owner); err != nil {
		return err
	}
	return d.awaitWorkers(ctx, 0, "")
}

func (d *demo) addWorkers(ctx context.Context) error {
	d.stopSteering = d.cloud.Host(doomedHost).Attract()
	if err := d.create(ctx, d.blueprint.Template("first"), d.blueprint.Workers("first", 2)); err != nil {
		return err
	}
	return d.awaitWorkers(ctx, 2, "")
}

func (d *demo) rollWorkers(ctx context.Context) error {
	template := d.blueprint.Template("second")
	template.Spec.Template.Spec.OpenStack.Tags = []v1alpha1.ServerTag{"rolled"}
	err := errors.Join(d.create(ctx, template), d.patchWorkers(ctx, `{"template": {"spec": {"infrastructureRef": {"name": "second"}}}}`))
	if err != nil {
		return err
	}
	return d.awaitWorkers(ctx, 2, "rolled")
}

func (d *demo) scaleDown(ctx context.Context) error {
	if err := d.patchWorkers(ctx, `{"replicas": 1}`); err != nil {
		return err
	}
	return d.awaitWorkers(ctx, 1, "rolled")
}

func (d *demo) patchWorkers(ctx context.Context, spec string) error {
	return d.management.Client.Patch(ctx, d.blueprint.Workers("", 0), client.RawPatch(types.MergePatchType, []byte(`{"spec": `+spec+`}`)))
}

func (d *demo) deleteCluster(ctx context.Context) error {
	cluster := d.blueprint.Cluster()
	if err := d.management.Client.Delete(ctx, cluster); err != nil {
		return client.IgnoreNotFound(err)
	}
	if err := d.follow(ctx, func(ctx context.Context, servers []v1alpha1.OpenStackServer) (bool, error) {
		return len(servers) == 0 && apierrors.IsNotFound(d.management.Client.Get(ctx, client.ObjectKeyFromObject(cluster), cluster)), nil
	}); err != nil {
		return fmt.Errorf("instances and ports named %s-… may be left: %w", cluster.Name, err)
	}
	return nil
}

// awaitWorkers waits until the control plane and so many workers, with the tag if one is given, are running Machines.
func (d *demo) awaitWorkers(ctx context.Context, count int, tag v1alpha1.ServerTag) error {
	return d.follow(ctx, func(ctx context.Context, servers []v1alpha1.OpenStackServer) (bool, error) {
		tagged := 0
		for _, server := range servers {
			if err := obstacle(&server); err != nil {
				return false, err
			}
			if slices.Contains(server.Spec.Tags, tag) {
				tagged++
			}
		}
		var machines clusterv1.MachineList
		if err := d.management.Client.List(ctx, &machines); err != nil {
			return false, err
		}
		running := !slices.ContainsFunc(machines.Items, func(m clusterv1.Machine) bool {
			return m.Status.GetTypedPhase() != clusterv1.MachinePhaseRunning
		})
		return running && len(machines.Items) == 1+count && (tag == "" || tagged == count), nil
	})
}

// obstacle returns what an object waits for, if only a person can bring it about.
func obstacle(object reconcile.Object) error {
	if ready := reconcile.Ready(object); ready != nil && slices.Contains([]string{
		v1alpha1.ReasonInvalidCredentials, v1alpha1.ReasonAuthenticationFailed, v1alpha1.ReasonServiceNotFound,
		v1alpha1.ReasonReferenceNotFound, v1alpha1.ReasonReferenceAmbiguous, v1alpha1.ReasonQuotaExceeded,
		v1alpha1.ReasonRequestRefused, v1alpha1.ReasonNoValidHost, v1alpha1.ReasonInstanceError, v1alpha1.ReasonInstanceGone,
	}, ready.Reason) {
		return fmt.Errorf("%s: %s", object.GetName(), ready.Message)
	}
	return nil
}
