package suite

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// StartLending returns a rack, and a second namespace that its manager serves.
func StartLending(t *testing.T) (d *DataCentre, guests string) {
	t.Helper()
	s, _ := StartAcross(t)
	return AddRack(s, SmallPage), s.NewNamespace()
}

func StartMetal(t *testing.T) *DataCentre {
	t.Helper()
	return AddRack(Start(t), SmallPage)
}

func (r *Racked) Contents() (contents []metal.Content) {
	for _, disk := range r.Hardware().Disks {
		contents = append(contents, disk.Content)
	}
	return contents
}

var Ceph = metal.Content{Data: "ceph"}

// Store puts data on the second disk.
func (r *Racked) Store(data string) {
	r.Refit(func(h *metal.Hardware) { h.Disks[1].Content.Data = data })
}

// PinRoot gives a host that is yet to be created the hint that keeping its data demands.
func (r *Racked) PinRoot() *Racked {
	r.Host.Spec.RootDeviceHints = &v1alpha1.RootDeviceHints{
		DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: v1alpha1.HardwareText(r.Hardware().Disks[0].Serial)},
	}
	return r
}

// RunLegacy makes the machine run a system that nobody here deployed.
func (r *Racked) RunLegacy() *Racked {
	r.Refit(func(h *metal.Hardware) { h.Disks[0].Content.Image = "legacy" })
	r.Store("ceph")
	r.SetPower(true)
	r.News()
	return r
}

func (d *DataCentre) MountMany(count int, fields ...string) []*Racked {
	machines := make([]*Racked, count)
	for i := range machines {
		machines[i] = d.Mount(fmt.Sprint("host-", i), fields...)
	}
	return machines
}

// Node returns what Ironic has of a machine, or nothing.
func (d *DataCentre) Node(machine *Racked) sim.Node {
	for _, node := range d.Backend.Nodes() {
		if node.Name == machine.Host.Namespace+"~"+machine.Host.Name {
			return node
		}
	}
	return sim.Node{}
}

func (d *DataCentre) AwaitNode(machine *Racked, state string) {
	d.T.Helper()
	d.Eventually(d.Node).WithArguments(machine).Should(HaveField("ProvisionState", state), machine.Name())
}

// InService registers one machine and deploys it.
func (d *DataCentre) InService(machine *Racked, fields ...string) *v1alpha1.BareMetalServer {
	d.T.Helper()
	d.Register(machine)
	return d.DeployOn([]*Racked{machine}, fields...)[0]
}
