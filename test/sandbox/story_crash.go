package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// The simulator is told where to build, so that the host that dies holds the workers and not the control plane.
const controlPlaneHost, doomedHost = "compute3", "compute1"

// allWorkers counts the one on a local disk, the one on a volume, and those on metal.
const allWorkers = 2 + metalWorkers

func (d *demo) addVolumeWorker(ctx context.Context) error {
	template := d.blueprint.VolumeTemplate("volume")
	workers := d.blueprint.Workers(template.Name, 1)
	workers.Name = d.blueprint.Name + "-volume"
	return d.create(ctx, template, workers)
}

func (d *demo) loseHost(ctx context.Context) error {
	check, remediation := d.blueprint.HealthCheck()
	if err := errors.Join(d.create(ctx, remediation, check), d.awaitInstanceHA(ctx)); err != nil {
		return err
	}
	d.say("   The InstanceHA %q watches the compute hosts, and a MachineHealthCheck hands unhealthy Machines to Ironstack.", instanceHAName)
	d.say("   %s hangs, with %s.", doomedHost, d.instancesOn(doomedHost))
	d.stopSteering()
	d.cloud.Host(doomedHost).Crash()
	crashed := time.Now()
	var evacuation v1alpha1.HostEvacuation
	if err := d.follow(ctx, func(ctx context.Context, _ []v1alpha1.OpenStackServer) (bool, error) {
		var listed v1alpha1.HostEvacuationList
		if err := d.management.Client.List(ctx, &listed); err != nil || len(listed.Items) == 0 {
			return false, err
		}
		evacuation = listed.Items[0]
		switch evacuation.Status.Phase {
		case v1alpha1.EvacuationFailed, v1alpha1.EvacuationCancelled:
			return false, fmt.Errorf("the evacuation is %s: %s", evacuation.Status.Phase, evacuation.Status.Summary)
		case v1alpha1.EvacuationCompleted:
			return d.isHealthy(ctx)
		}
		return false, nil
	}); err != nil {
		return err
	}
	if violations := d.cloud.TakeViolations(); len(violations) > 0 {
		return errors.New(strings.Join(violations, "; "))
	}
	d.tellEvacuation(&evacuation, crashed)
	d.say("   All %d Machines are healthy again, and %s is back in service.", 1+allWorkers, doomedHost)
	return nil
}

// isHealthy does not go by the Machines' conditions alone, which lag behind a crash.
func (d *demo) isHealthy(ctx context.Context) (bool, error) {
	var machines clusterv1.MachineList
	if err := d.management.Client.List(ctx, &machines); err != nil {
		return false, err
	}
	running := map[string]bool{}
	for _, guest := range d.guests(ctx) {
		running[guest.ProviderID] = true
	}
	return len(machines.Items) == 1+allWorkers && !slices.ContainsFunc(machines.Items, func(m clusterv1.Machine) bool {
		return !running[m.Spec.ProviderID] || !meta.IsStatusConditionTrue(m.Status.Conditions, clusterv1.MachineNodeHealthyCondition) ||
			meta.IsStatusConditionFalse(m.Status.Conditions, clusterv1.MachineHealthCheckSucceededCondition)
	}), nil
}

var phaseMeanings = map[v1alpha1.EvacuationPhase]string{
	v1alpha1.EvacuationPending:    "the host's heartbeats have stopped",
	v1alpha1.EvacuationFencing:    "its BMC is asked to power it off",
	v1alpha1.EvacuationEvacuating: "it is confirmed off, forced down and disabled",
	v1alpha1.EvacuationPoweringOn: "Nova has moved what can be saved",
	v1alpha1.EvacuationRestoring:  "the host boots",
	v1alpha1.EvacuationCompleted:  "it is enabled again",
}

func (d *demo) tellEvacuation(evacuation *v1alpha1.HostEvacuation, crashed time.Time) {
	d.say("   The timeline of the HostEvacuation %s:", evacuation.Name)
	for _, stay := range evacuation.Status.Record.Timeline {
		d.say("   %5.1f s  %-32s %s", stay.Start.Sub(crashed).Seconds(), stay.Phase, phaseMeanings[stay.Phase])
	}
	for _, instance := range evacuation.Status.Instances {
		if instance.Outcome == v1alpha1.InstanceEvacuated {
			d.say("   %s is on a volume: it keeps its instance, address and Node, on %s.", instance.Name, instance.Destination)
		} else {
			d.say("   %s would have come back with a blank disk, so Cluster API has replaced it.", instance.Name)
		}
	}
}
