package sandbox

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim"
)

const metalWorkers = 2

func (d *demo) addMixedWorkers(ctx context.Context) error {
	if err := d.awaitRack(ctx); err != nil {
		return err
	}
	template := d.blueprint.MetalTemplate("metal")
	template.Spec.Template.Spec.BareMetal.Requirements = &v1alpha1.HostRequirements{MinCPUs: 32}
	d.say("   Of the rack's %d hosts, the two get the smallest that have 32 CPUs.", len(fittings))
	if err := errors.Join(d.create(ctx, template, d.blueprint.MetalWorkers(template.Name, metalWorkers)),
		d.addVolumeWorker(ctx)); err != nil {
		return err
	}
	return d.awaitWorkers(ctx, allWorkers, "")
}

func (d *demo) loseDatabase(ctx context.Context) error {
	done := func() (events int) {
		for _, machine := range d.rack.Machines() {
			events += len(machine.Journal())
		}
		return events
	}
	if err := d.awaitNodes(ctx); err != nil {
		return err
	}
	before := done()
	d.ironic.LoseDatabase()
	if err := d.awaitNodes(ctx); err != nil {
		return err
	}
	if done() != before {
		return errors.New("a machine was touched")
	}
	d.say("   All %d hosts are enrolled again. None was rebooted, inspected or cleaned.", len(fittings))
	return nil
}

// awaitNodes waits until Ironic has the workers' hosts as active, and the others as available, and each server is ready.
func (d *demo) awaitNodes(ctx context.Context) error {
	count := func(state string) int {
		return len(slices.DeleteFunc(d.ironic.Nodes(), func(node sim.Node) bool { return node.ProvisionState != state }))
	}
	return d.follow(ctx, func(context.Context, []v1alpha1.OpenStackServer) (bool, error) {
		ready := !slices.ContainsFunc(slices.Collect(maps.Values(d.told)), func(state string) bool {
			return state != gone && !strings.HasPrefix(state, "ready")
		})
		return ready && count("active") == metalWorkers && count("available") == len(fittings)-metalWorkers, nil
	})
}
