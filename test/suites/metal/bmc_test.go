//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestMistypedBMCAddressSwitchesNoOtherMachineOff(t *testing.T) {
	d := suite.StartMetal(t)
	machine, bystander := d.Mount("web"), d.Mount("bystander").RunLegacy()
	server := d.InService(machine)
	right := machine.Host.Spec.BMC.Address
	fencer := newFencer(d, machine, "an evacuation")

	for address, why := range map[string]string{
		bystander.Host.Spec.BMC.Address: "none of the machine's MAC addresses", "ipmi://" + d.BmcHost("bystander"): "IPMI cannot show",
	} {
		d.Edit(machine.Host, func() { machine.Host.Spec.BMC.Address = address })
		d.AwaitMessage(machine.Host, v1alpha1.ReasonBMCUnconfirmed, why)
		d.Expect(machine.Host.Status.Power).To(Equal(v1alpha1.PowerUnknown))
		d.Expect(fencer.Check(d.Ctx)).To(MatchError(ContainSubstring(v1alpha1.ConfirmBMCAnnotation)))
		fencer.failToStop(v1alpha1.ReasonBMCUnconfirmed)
		d.Expect(fencer.Release(d.Ctx)).To(Succeed())
	}
	d.Annotate(machine.Host, v1alpha1.ConfirmBMCAnnotation, "true")
	d.Eventually(d.Events).Should(ContainElement(HavePrefix("ConfirmationIgnored: ")))
	d.Edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	d.AwaitNodeListings()

	d.Edit(machine.Host, func() { machine.Host.Spec.BMC.Address = right })
	d.Eventually(machine.On).Should(BeFalse())
	d.Expect(bystander.News().Kinds()).To(HaveExactElements(metal.Inspected), "its BMC is only read")
}

func TestBMCThatMovesIsTrustedIfItShowsTheSameMachineOrAnAdminSaysSo(t *testing.T) {
	d := suite.StartMetal(t)
	redfish, ipmi := d.Mount("redfish"), d.Mount("ipmi")
	machines := []*suite.Racked{redfish, ipmi}
	d.Register(machines...)
	servers := d.DeployOn(machines)
	// The address of a detached host is no more to be believed.
	d.Edit(ipmi.Host, func() { ipmi.Host.Spec.Detached = true })
	d.AwaitReason(ipmi.Host, v1alpha1.ReasonDetached)
	for _, machine := range machines {
		d.Rack.Plug(d.BmcHost("new-"+machine.Name()), machine.Machine)
		d.Edit(machine.Host, func() {
			machine.Host.Spec.BMC.Address, machine.Host.Spec.Detached = machine.Name()+"://"+d.BmcHost("new-"+machine.Name()), false
		})
	}
	d.AwaitMessage(ipmi.Host, v1alpha1.ReasonBMCUnconfirmed, "IPMI cannot show")
	d.Expect(d.Answering("y", "confirm-bmc", "ipmi")).To(suite.Succeeds("/ipmi confirmed"))
	d.Eventually(d.Events).Should(ContainElement(HavePrefix("BMCConfirmed: ")))
	d.AwaitReady(redfish.Host, ipmi.Host, servers[0], servers[1])
	d.Expect(d.Answering("y", "confirm-bmc", "redfish")).To(suite.Fails("has no BMC to confirm"))
	for _, machine := range machines {
		d.Expect(machine.News().Of(metal.PoweredOff, metal.Rebooted, metal.AgentBooted)).To(BeEmpty(), machine.Name())
		newFencer(d, machine, "an evacuation").bring(v1alpha1.PowerStopped)
		d.Expect(machine.On()).To(BeFalse())
	}
}
