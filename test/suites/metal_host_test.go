//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestEveryBMCSchemeAndBootModeReachesIronic(t *testing.T) {
	d := startMetal(t)
	const system, uefi, secure, bios = "/redfish/v1/Systems/1", "boot_mode:uefi", "secure_boot:true", "boot_mode:bios"
	cases := []struct {
		address            string
		mode               v1alpha1.BootMode
		driver, boot, dial string
		capability         string
	}{
		{"HOST", v1alpha1.BootModeLegacy, "ipmi", "ipxe", "HOST", bios},
		{"ipmi://HOST:6230", "", "ipmi", "ipxe", "HOST", uefi},
		{"redfish://HOST" + system, v1alpha1.BootModeSecureBoot, "redfish", "ipxe", "https://HOST", secure},
		{"redfish+http://HOST:8000" + system, v1alpha1.BootModeLegacy, "redfish", "ipxe", "http://HOST:8000", bios},
		{"redfish-virtualmedia+https://HOST" + system, v1alpha1.BootModeUEFI, "redfish", "redfish-virtual-media", "https://HOST", uefi},
		{"redfish-uefihttp://HOST" + system, "", "redfish", "redfish-https", "https://HOST", uefi},
		{"idrac-redfish://HOST" + system, "", "idrac", "ipxe", "https://HOST", uefi},
		{"idrac-virtualmedia://HOST" + system, v1alpha1.BootModeSecureBoot, "idrac", "idrac-redfish-virtual-media", "https://HOST", secure},
		{"ilo5-redfish://HOST" + system, "", "redfish", "ipxe", "https://HOST", uefi},
		{"ilo5-virtualmedia+http://HOST" + system, "", "redfish", "redfish-virtual-media", "http://HOST", uefi},
	}
	machines := d.mountMany(len(cases), "inspection: None")
	for i, c := range cases {
		spec := &machines[i].host.Spec
		spec.BMC.Address, spec.BootMode = strings.Replace(c.address, "HOST", d.bmcHost(machines[i].Name()), 1), c.mode
	}
	machines[2].host.Spec.BMC.DisableCertificateVerification = true
	d.register(machines...)
	d.deployOn(machines)

	for i, c := range cases {
		node, dial := d.node(machines[i]), strings.Replace(c.dial, "HOST", d.bmcHost(machines[i].Name()), 1)
		d.Expect(node).To(And(HaveField("Driver", c.driver), HaveField("BootInterface", c.boot)), c.address)
		if c.driver == "ipmi" {
			d.Expect(node.DriverInfo).To(HaveKeyWithValue("ipmi_address", dial))
		} else {
			d.Expect(node.DriverInfo).To(And(HaveKeyWithValue("redfish_address", dial), HaveKeyWithValue("redfish_system_id", system)))
			d.Expect(strings.EqualFold(fmt.Sprint(node.DriverInfo["redfish_verify_ca"]), "false")).To(Equal(i == 2), c.address)
		}
		capabilities := fmt.Sprint(node.Properties["capabilities"], node.InstanceInfo["capabilities"])
		d.Expect(capabilities).To(ContainSubstring(c.capability), c.address)
		d.Expect(strings.Contains(capabilities, secure)).To(Equal(c.capability == secure), c.address)
		d.Expect(machines[i].disk(0).Image).To(Equal(ubuntu.URL))
	}
	d.Expect(fmt.Sprint(d.node(machines[1]).DriverInfo["ipmi_port"])).To(Equal("6230"))
}

func TestEveryRootDeviceHintPicksItsDisk(t *testing.T) {
	d := startMetal(t)
	var machines []*racked
	for name, hint := range map[string]func(metal.Disk) string{
		"name":       func(disk metal.Disk) string { return "deviceName: " + disk.Name },
		"path":       func(disk metal.Disk) string { return fmt.Sprintf("deviceName: %q", disk.ByPath()) },
		"hctl":       func(disk metal.Disk) string { return fmt.Sprintf("hctl: %q", disk.HCTL) },
		"model":      func(metal.Disk) string { return "model: Roomy HDD" },
		"vendor":     func(metal.Disk) string { return "vendor: Platt" },
		"serial":     func(disk metal.Disk) string { return "serialNumber: " + disk.Serial },
		"size":       func(metal.Disk) string { return "minSizeGigabytes: 481" },
		"wwn":        func(disk metal.Disk) string { return fmt.Sprintf("wwn: %q", disk.WWN) },
		"long-wwn":   func(disk metal.Disk) string { return fmt.Sprintf("wwnWithExtension: %q", disk.WWNWithExtension()) },
		"extension":  func(disk metal.Disk) string { return fmt.Sprintf("wwnVendorExtension: %q", disk.WWNVendorExtension) },
		"rotational": func(metal.Disk) string { return "rotational: true" },
		"both":       func(metal.Disk) string { return "rotational: true, minSizeGigabytes: 100" },
	} {
		machine := d.mount(name, "inspection: None")
		machine.host.Spec.RootDeviceHints = new(decode[v1alpha1.RootDeviceHints](d.scenario, "%s", hint(machine.Hardware().Disks[1])))
		machines = append(machines, machine)
	}
	d.register(machines...)
	d.deployOn(machines)
	for _, machine := range machines {
		d.Expect(machine.Journal().Of(metal.ImageWritten)).To(ConsistOf(HaveField("Disk", "/dev/sdb")), machine.Name())
	}
}

func TestHostIsInspectedAsAskedAndBootsOnlyForThat(t *testing.T) {
	d := startMetal(t)
	inBand, redfish, idrac := d.mount("in-band"), d.mount("redfish", "inspection: Redfish"), d.mount("idrac", "inspection: Redfish")
	idrac.host.Spec.BMC.Address = "idrac-" + idrac.host.Spec.BMC.Address
	none, stated := d.mount("none", "inspection: None"), d.mount("stated", "hardware: {cpu: {count: 4}}")
	all := []*racked{inBand, redfish, idrac, none, stated}
	for _, machine := range all {
		machine.host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone
		d.create(machine.host)
	}
	d.consent(redfish, idrac, none)
	d.awaitFree(all...)
	for _, machine := range all {
		machine.store("ceph")
	}

	for _, machine := range []*racked{inBand, stated} {
		d.Expect(machine.news().Kinds()).To(HaveExactElements(metal.PoweredOn, metal.AgentBooted, metal.Inspected, metal.PoweredOff))
	}
	for _, machine := range []*racked{redfish, idrac} {
		d.Expect(machine.news().Kinds()).To(HaveExactElements(metal.Inspected))
	}
	for _, machine := range []*racked{inBand, redfish, idrac} {
		d.Expect(machine.host.Status.Hardware).To(And(Equal(machine.host.Spec.Hardware),
			HaveField("CPU.Count", int32(16)), HaveField("CPU.Arch", BeEquivalentTo("x86_64")), HaveField("RAMMebibytes", int64(64<<10)),
			HaveField("NICs", HaveLen(2)), HaveField("Storage", HaveLen(2)),
			HaveField("SystemVendor.SerialNumber", BeEquivalentTo("SN-"+machine.Name()))))
		d.Expect(machine.host.Status.Disks).To(Equal("1x515GB,1x4.29TB"))
	}
	d.Expect(inBand.host.Status.Hardware.Storage[1]).To(And(
		HaveField("SerialNumber", BeEquivalentTo(inBand.Hardware().Disks[1].Serial)), HaveField("Rotational", HaveValue(BeTrue()))))
	d.Expect(none.host.Status.Hardware).To(BeNil())
	d.Expect(stated.host.Status.Hardware.CPU.Count).To(BeEquivalentTo(4))
	d.Expect(none.Journal()).To(BeEmpty())

	inBand.Refit(func(h *metal.Hardware) { h.MemoryMiB *= 2 })
	d.edit(inBand.host, func() { inBand.host.Spec.Hardware = nil })
	d.await(inBand.host, func(g Gomega) {
		g.Expect(inBand.host.Status.Hardware).To(HaveValue(HaveField("RAMMebibytes", int64(128<<10))))
	})
	d.awaitFree(inBand)
	d.Expect(inBand.news().Of(metal.Inspected)).To(HaveLen(1))

	for _, machine := range all {
		d.remove(machine.host)
		d.Expect(machine.disk(1).Data).To(Equal("ceph"))
	}
	d.Expect(d.backend.Nodes()).To(BeEmpty())
}

func TestBMCFaultIsNamedAndRetried(t *testing.T) {
	d := startMetal(t)
	redfish, ipmi, silent := d.mount("redfish"), d.mount("ipmi"), d.mount("silent")
	ipmi.host.Spec.BMC.Address = d.bmcHost("ipmi")
	redfish.host.Spec.BMC.CredentialsName, ipmi.host.Spec.BMC.CredentialsName = "later", "later"
	silent.SetReachable(false)
	d.register(redfish, ipmi, silent)
	d.awaitMessage(redfish.host, v1alpha1.ReasonCredentialsNotFound, "later")

	d.setLogin("later", metal.Login{Username: "root", Password: "canary-wrong"})
	d.awaitMessage(redfish.host, v1alpha1.ReasonBMCAuthenticationFailed, "401")
	d.awaitMessage(ipmi.host, v1alpha1.ReasonBMCError, "IPMI call failed")
	d.awaitMessage(silent.host, v1alpha1.ReasonBMCUnreachable, d.bmcHost("silent"))
	d.Expect(silent.host.Status.Power).To(Equal(v1alpha1.PowerUnknown))
	attempts := faultproxy.Calls(http.MethodPut, redfish.host.Status.NodeID+"/states/provision")
	d.expectUntouched(redfish, ipmi, silent)
	d.Expect(len(d.front.Requests(attempts))).To(BeNumerically("<=", 3), "a BMC locks an account that is tried again and again")

	d.setLogin("later", bmcLogin)
	silent.SetReachable(true)
	d.awaitFree(redfish, ipmi, silent)
}

func TestPowerIsWhatTheBMCReportsOrUnknown(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)
	d.awaitPower(machine, v1alpha1.PowerRunning)
	since := machine.host.Status.PowerTime

	machine.SetLogin(metal.Login{Username: "root", Password: "canary-rotated"})
	d.awaitReason(machine.host, v1alpha1.ReasonBMCAuthenticationFailed)
	d.awaitPower(machine, v1alpha1.PowerUnknown)
	d.await(server, func(g Gomega) { g.Expect(server.Status.Power).To(Equal(v1alpha1.PowerUnknown)) })
	d.setLogin("bmc", machine.Login())
	d.awaitPower(machine, v1alpha1.PowerRunning)
	d.awaitReady(machine.host, server)

	end := d.front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	d.awaitReason(machine.host, v1alpha1.ReasonIronicUnavailable)
	d.awaitPower(machine, v1alpha1.PowerUnknown)
	machine.SetPower(false)
	end()
	d.awaitPower(machine, v1alpha1.PowerStopped)
	d.Expect(machine.host.Status.PowerTime.Time).To(BeTemporally(">", since.Time))
	d.awaitReason(server, v1alpha1.ReasonInstanceStopped)
	d.Expect(machine.news().Kinds()).To(HaveExactElements(metal.PoweredOff), "power that the spec leaves open is not enforced")
}

func TestExternallyProvisionedHostHasPowerControlOnly(t *testing.T) {
	d := startMetal(t)
	compute := d.mount("compute", "externallyProvisioned: true", "bootMACAddress: null").runLegacy()
	d.register(compute)
	d.awaitReady(compute.host)
	d.Expect(compute.host.Status).To(And(HaveField("State", v1alpha1.HostExternallyProvisioned), HaveField("Power", v1alpha1.PowerRunning)))
	server := d.ask("web")
	d.awaitReason(server, v1alpha1.ReasonNoHostAvailable)

	d.edit(compute.host, func() { compute.host.Spec.Online = new(false) })
	d.awaitPower(compute, v1alpha1.PowerStopped)
	d.edit(compute.host, func() { compute.host.Spec.Online = new(true) })
	d.awaitPower(compute, v1alpha1.PowerRunning)
	d.edit(compute.host, func() { compute.host.Spec.Online = new(false) })
	d.awaitPower(compute, v1alpha1.PowerStopped)
	d.Expect(compute.news().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn, metal.PoweredOff))

	// A fenced host is off, and is no more free for that.
	d.edit(compute.host, func() {
		compute.host.Spec.ExternallyProvisioned, compute.host.Spec.BootMACAddress = false,
			v1alpha1.MACAddress(compute.Hardware().NICs[0].MAC)
	})
	d.awaitReason(compute.host, v1alpha1.ReasonHostOccupied)
	d.expectUntouched(compute)
}

func TestDetachedHostLeavesIronicAndComesBackUntouched(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)

	d.edit(machine.host, func() { machine.host.Spec.Detached = true })
	d.awaitReason(machine.host, v1alpha1.ReasonDetached)
	d.Eventually(d.backend.Nodes).Should(BeEmpty())
	d.Expect(machine.host.Status.Record.Claim).To(Equal(d.namespace + "/web"))

	d.edit(machine.host, func() { machine.host.Spec.Detached = false })
	d.awaitNode(machine, "active")
	d.awaitReady(machine.host, server)
	d.Expect(machine.news()).To(BeEmpty())
}

func TestHostFollowsItsConductorGroupUntouched(t *testing.T) {
	d := startMetal(t)
	d.backend.SetConductorGroups("rack1", "rack2")
	machine := d.mount("web", "conductorGroup: Rack1")
	server := d.inService(machine)
	d.Expect(d.node(machine).ConductorGroup).To(Equal("rack1"))
	awaitGroup := func(group string) {
		d.Eventually(d.node).WithArguments(machine).Should(And(HaveField("ConductorGroup", group), HaveField("ProvisionState", "active")))
		d.awaitReady(machine.host, server)
	}

	d.edit(machine.host, func() { machine.host.Spec.ConductorGroup = "rack3" })
	d.awaitMessage(machine.host, v1alpha1.ReasonRequestRefused, `conductor group "rack3"`)

	// The old group is gone, and the other edit needs a new node.
	d.backend.SetConductorGroups("rack2")
	d.edit(machine.host, func() {
		machine.host.Spec.ConductorGroup = "rack2"
		machine.host.Spec.BMC.Address = "idrac-virtualmedia://" + d.bmcHost("web") + "/redfish/v1/Systems/1"
	})
	d.Eventually(d.node).WithArguments(machine).Should(HaveField("Driver", "idrac"))
	awaitGroup("rack2")

	d.edit(machine.host, func() { machine.host.Spec.ConductorGroup = "" })
	awaitGroup("")
	d.Expect(machine.news()).To(BeEmpty())
}

func TestSecondHostWithTheSameBMCOrMACIsRefused(t *testing.T) {
	d := startMetal(t)
	first, sameBMC, sameMAC := d.mount("m"), d.mount("a-same-bmc"), d.mount("a-same-mac")
	server := d.inService(first)
	sameBMC.host.Spec.BMC.Address = "redfish-virtualmedia+https://" + strings.ToUpper(d.bmcHost("m")) + ":443/redfish/v1/Systems/1"
	sameMAC.host.Spec.BootMACAddress = v1alpha1.MACAddress(strings.ToUpper(string(first.host.Spec.BootMACAddress)))
	// Both sort before the first, and the manager meets all three at once.
	d.killManager()
	d.eraseStatus(first.host)
	d.register(sameBMC, sameMAC)
	d.restartManager()
	d.awaitMessage(sameBMC.host, v1alpha1.ReasonDuplicateHost, "host m ")
	d.awaitMessage(sameMAC.host, v1alpha1.ReasonDuplicateHost, "host m ")
	d.awaitReady(first.host, server)
	d.Expect(d.backend.Nodes()).To(HaveLen(1))

	d.remove(sameBMC.host)
	d.edit(sameMAC.host, func() { sameMAC.host.Spec.BootMACAddress = v1alpha1.MACAddress(sameMAC.Hardware().NICs[0].MAC) })
	d.awaitFree(sameMAC)
	d.Expect(d.node(first).ProvisionState).To(Equal("active"))
	d.Expect(first.news()).To(BeEmpty())
}

func TestReplacedBMCAndNICAreEditedIn(t *testing.T) {
	d := startMetal(t)
	free, busy := d.mount("free"), d.mount("busy")
	d.offer(free)
	server := d.inService(busy)
	for machine, scheme := range map[*racked]string{free: "ipmi://%s", busy: "idrac-virtualmedia://%s/redfish/v1/Systems/1"} {
		board, cards := d.bmcHost("new-"+machine.Name()), metal.Typical(d.bmcHost("new-"+machine.Name())).NICs
		d.rack.Plug(board, machine.Machine)
		machine.Refit(func(h *metal.Hardware) { h.NICs = cards })
		d.edit(machine.host, func() {
			machine.host.Spec.BMC.Address, machine.host.Spec.BootMACAddress = fmt.Sprintf(scheme, board), v1alpha1.MACAddress(cards[0].MAC)
		})
	}
	// With its cards replaced too, nothing shows that it is the same machine.
	d.awaitMessage(busy.host, v1alpha1.ReasonBMCUnconfirmed, "none of the machine's MAC addresses")
	d.Expect(busy.news().Kinds()).To(HaveExactElements(metal.Inspected))
	d.annotate(busy.host, v1alpha1.ConfirmBMCAnnotation, busy.host.Spec.BMC.Address)
	for machine, driver := range map[*racked]string{free: "ipmi", busy: "idrac"} {
		d.Eventually(d.node).WithArguments(machine).Should(And(HaveField("Driver", driver), HaveField("Maintenance", false),
			HaveField("MACs", And(ContainElement(machine.Hardware().NICs[0].MAC),
				Not(ContainElement(metal.Typical(d.bmcHost(machine.Name())).NICs[0].MAC))))))
		d.awaitReady(machine.host)
	}
	d.awaitReady(server)
	d.Expect(busy.news()).To(BeEmpty())

	// Each needs both of its new parts for this.
	d.deployOn([]*racked{free})
	d.remove(server)
	d.awaitFree(busy)
	d.Expect(busy.news().Of(metal.Erased)).To(HaveLen(1))
}
