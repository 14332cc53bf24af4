//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestAddressThatIsMistypedDuringADeployReachesNoOtherMachine(t *testing.T) {
	d := suite.StartMetal(t)
	machine, bystander := d.Mount("moved", "inspection: None"), d.Mount("bystander").RunLegacy()
	d.Offer(machine)
	defer machine.Hold(metal.Deploy)()
	server := d.Ask("web")
	d.AwaitNode(machine, "wait call-back")

	d.Edit(machine.Host, func() { machine.Host.Spec.BMC = bystander.Host.Spec.BMC })
	d.AwaitMessage(machine.Host, v1alpha1.ReasonBMCUnconfirmed, v1alpha1.ConfirmBMCAnnotation)
	d.Expect(machine.Host.Status.State).To(Equal(v1alpha1.HostOccupied))
	d.AwaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.Expect(bystander.News().Kinds()).To(HaveExactElements(metal.Inspected), "its BMC is only read")
	d.ExpectUntouched(bystander)
}

func TestConsentDoesNotLieInWaitOnADetachedHost(t *testing.T) {
	d := suite.StartMetal(t)
	pet := d.Mount("pet", "detached: true").RunLegacy()
	d.Create(pet.Host)
	d.AwaitReason(pet.Host, v1alpha1.ReasonDetached)
	d.Annotate(pet.Host, v1alpha1.ConsentAnnotation, "true")
	d.Await(pet.Host, func(g Gomega) { g.Expect(pet.Host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation)) })

	d.Edit(pet.Host, func() { pet.Host.Spec.Detached = false })
	d.AwaitReason(pet.Host, v1alpha1.ReasonHostOccupied)
	d.ExpectUntouched(pet)
}

func TestServerGoesOnWhenAHostThatItFailedOnIsDeleted(t *testing.T) {
	d := suite.StartMetal(t)
	machines := d.MountMany(suite.HostsTried+1, "inspection: None")
	d.Offer(machines...)
	server := d.MetalServer("web")
	for _, machine := range machines[:suite.HostsTried] {
		d.Annotate(machine.Host, v1alpha1.SetAsideAnnotation, "the deploy failed")
		d.AwaitReason(machine.Host, v1alpha1.ReasonSetAside)
	}
	d.Edit(machines[suite.HostsTried].Host, func() { machines[suite.HostsTried].Host.Spec.Maintenance = true })
	d.AwaitReason(machines[suite.HostsTried].Host, v1alpha1.ReasonMaintenance)
	d.Create(server)
	d.AwaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.Annotate(server, v1alpha1.FailedHostsAnnotation, machines[0].Name()+","+machines[1].Name()+","+machines[2].Name())
	d.AwaitReason(server, v1alpha1.ReasonDeployFailed)

	d.Edit(machines[suite.HostsTried].Host, func() { machines[suite.HostsTried].Host.Spec.Maintenance = false })
	d.Remove(machines[0].Host)
	d.AwaitReady(server)
}
