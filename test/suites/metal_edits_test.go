//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestAddressThatIsMistypedDuringADeployReachesNoOtherMachine(t *testing.T) {
	d := startMetal(t)
	machine, bystander := d.mount("moved", "inspection: None"), d.mount("bystander").runLegacy()
	d.offer(machine)
	defer machine.Hold(metal.Deploy)()
	server := d.ask("web")
	d.awaitNode(machine, "wait call-back")

	d.edit(machine.host, func() { machine.host.Spec.BMC = bystander.host.Spec.BMC })
	d.awaitMessage(machine.host, v1alpha1.ReasonBMCUnconfirmed, v1alpha1.ConfirmBMCAnnotation)
	d.Expect(machine.host.Status.State).To(Equal(v1alpha1.HostOccupied))
	d.awaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.Expect(bystander.news().Kinds()).To(HaveExactElements(metal.Inspected), "its BMC is only read")
	d.expectUntouched(bystander)
}

func TestConsentDoesNotLieInWaitOnADetachedHost(t *testing.T) {
	d := startMetal(t)
	pet := d.mount("pet", "detached: true").runLegacy()
	d.create(pet.host)
	d.awaitReason(pet.host, v1alpha1.ReasonDetached)
	d.annotate(pet.host, v1alpha1.ConsentAnnotation, "true")
	d.await(pet.host, func(g Gomega) { g.Expect(pet.host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation)) })

	d.edit(pet.host, func() { pet.host.Spec.Detached = false })
	d.awaitReason(pet.host, v1alpha1.ReasonHostOccupied)
	d.expectUntouched(pet)
}

func TestServerGoesOnWhenAHostThatItFailedOnIsDeleted(t *testing.T) {
	d := startMetal(t)
	machines := d.mountMany(hostsTried+1, "inspection: None")
	d.offer(machines...)
	server := d.metalServer("web")
	for _, machine := range machines[:hostsTried] {
		d.annotate(machine.host, v1alpha1.SetAsideAnnotation, "the deploy failed")
		d.awaitReason(machine.host, v1alpha1.ReasonSetAside)
	}
	d.edit(machines[hostsTried].host, func() { machines[hostsTried].host.Spec.Maintenance = true })
	d.awaitReason(machines[hostsTried].host, v1alpha1.ReasonMaintenance)
	d.create(server)
	d.awaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.annotate(server, v1alpha1.FailedHostsAnnotation, machines[0].Name()+","+machines[1].Name()+","+machines[2].Name())
	d.awaitReason(server, v1alpha1.ReasonDeployFailed)

	d.edit(machines[hostsTried].host, func() { machines[hostsTried].host.Spec.Maintenance = false })
	d.remove(machines[0].host)
	d.awaitReady(server)
}
