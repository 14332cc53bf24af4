//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestMistypedBMCAddressSwitchesNoOtherMachineOff(t *testing.T) {
	d := startMetal(t)
	machine, bystander := d.mount("web"), d.mount("bystander").runLegacy()
	server := d.inService(machine)
	right := machine.host.Spec.BMC.Address
	fencer := d.fencer(machine, "an evacuation")

	for address, why := range map[string]string{
		bystander.host.Spec.BMC.Address: "none of the machine's MAC addresses", "ipmi://" + d.bmcHost("bystander"): "IPMI cannot show",
	} {
		d.edit(machine.host, func() { machine.host.Spec.BMC.Address = address })
		d.awaitMessage(machine.host, v1alpha1.ReasonBMCUnconfirmed, why)
		d.Expect(machine.host.Status.Power).To(Equal(v1alpha1.PowerUnknown))
		d.Expect(fencer.Check(d.ctx)).To(MatchError(ContainSubstring(v1alpha1.ConfirmBMCAnnotation)))
		fencer.failToStop(v1alpha1.ReasonBMCUnconfirmed)
		d.Expect(fencer.Release(d.ctx)).To(Succeed())
	}
	d.annotate(machine.host, v1alpha1.ConfirmBMCAnnotation, "true")
	d.Eventually(d.events).Should(ContainElement(HavePrefix("ConfirmationIgnored: ")))
	d.edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	d.awaitNodeListings()

	d.edit(machine.host, func() { machine.host.Spec.BMC.Address = right })
	d.Eventually(machine.On).Should(BeFalse())
	d.Expect(bystander.news().Kinds()).To(HaveExactElements(metal.Inspected), "its BMC is only read")
}

func TestBMCThatMovesIsTrustedIfItShowsTheSameMachineOrAnAdminSaysSo(t *testing.T) {
	d := startMetal(t)
	redfish, ipmi := d.mount("redfish"), d.mount("ipmi")
	machines := []*racked{redfish, ipmi}
	d.register(machines...)
	servers := d.deployOn(machines)
	// The address of a detached host is no more to be believed.
	d.edit(ipmi.host, func() { ipmi.host.Spec.Detached = true })
	d.awaitReason(ipmi.host, v1alpha1.ReasonDetached)
	for _, machine := range machines {
		d.rack.Plug(d.bmcHost("new-"+machine.Name()), machine.Machine)
		d.edit(machine.host, func() {
			machine.host.Spec.BMC.Address, machine.host.Spec.Detached = machine.Name()+"://"+d.bmcHost("new-"+machine.Name()), false
		})
	}
	d.awaitMessage(ipmi.host, v1alpha1.ReasonBMCUnconfirmed, "IPMI cannot show")
	d.Expect(d.answering("y", "confirm-bmc", "ipmi")).To(succeeds("/ipmi confirmed"))
	d.Eventually(d.events).Should(ContainElement(HavePrefix("BMCConfirmed: ")))
	d.awaitReady(redfish.host, ipmi.host, servers[0], servers[1])
	d.Expect(d.answering("y", "confirm-bmc", "redfish")).To(fails("has no BMC to confirm"))
	for _, machine := range machines {
		d.Expect(machine.news().Of(metal.PoweredOff, metal.Rebooted, metal.AgentBooted)).To(BeEmpty(), machine.Name())
		d.fencer(machine, "an evacuation").bring(v1alpha1.PowerStopped)
		d.Expect(machine.On()).To(BeFalse())
	}
}
