//go:build !e2e

package suites

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func startMetal(t *testing.T) *dataCentre {
	t.Helper()
	return addRack(start(t), smallPage)
}

func (r *racked) contents() (contents []metal.Content) {
	for _, disk := range r.Hardware().Disks {
		contents = append(contents, disk.Content)
	}
	return contents
}

var ceph = metal.Content{Data: "ceph"}

// store puts data on the second disk.
func (r *racked) store(data string) {
	r.Refit(func(h *metal.Hardware) { h.Disks[1].Content.Data = data })
}

// pinRoot gives a host that is yet to be created the hint that keeping its data demands.
func (r *racked) pinRoot() *racked {
	r.host.Spec.RootDeviceHints = &v1alpha1.RootDeviceHints{
		DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: v1alpha1.HardwareText(r.Hardware().Disks[0].Serial)},
	}
	return r
}

// runLegacy makes the machine run a system that nobody here deployed.
func (r *racked) runLegacy() *racked {
	r.Refit(func(h *metal.Hardware) { h.Disks[0].Content.Image = "legacy" })
	r.store("ceph")
	r.SetPower(true)
	r.news()
	return r
}

func (d *dataCentre) mountMany(count int, fields ...string) []*racked {
	machines := make([]*racked, count)
	for i := range machines {
		machines[i] = d.mount(fmt.Sprint("host-", i), fields...)
	}
	return machines
}

// node returns what Ironic has of a machine, or nothing.
func (d *dataCentre) node(machine *racked) sim.Node {
	for _, node := range d.backend.Nodes() {
		if node.Name == machine.host.Namespace+"~"+machine.host.Name {
			return node
		}
	}
	return sim.Node{}
}

func (d *dataCentre) awaitNode(machine *racked, state string) {
	d.t.Helper()
	d.Eventually(d.node).WithArguments(machine).Should(HaveField("ProvisionState", state), machine.Name())
}

// inService registers one machine and deploys it.
func (d *dataCentre) inService(machine *racked, fields ...string) *v1alpha1.BareMetalServer {
	d.t.Helper()
	d.register(machine)
	return d.deployOn([]*racked{machine}, fields...)[0]
}

func (d *dataCentre) awaitPower(machine *racked, power v1alpha1.PowerState) {
	d.t.Helper()
	d.await(machine.host, func(g Gomega) { g.Expect(machine.host.Status.Power).To(Equal(power)) })
}
