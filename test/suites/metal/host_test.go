//go:build !e2e

package metal

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestEveryBMCSchemeAndBootModeReachesIronic(t *testing.T) {
	d := suite.StartMetal(t)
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
	machines := d.MountMany(len(cases), "inspection: None")
	for i, c := range cases {
		spec := &machines[i].Host.Spec
		spec.BMC.Address, spec.BootMode = strings.Replace(c.address, "HOST", d.BmcHost(machines[i].Name()), 1), c.mode
	}
	machines[2].Host.Spec.BMC.DisableCertificateVerification = true
	d.Register(machines...)
	d.DeployOn(machines)

	for i, c := range cases {
		node, dial := d.Node(machines[i]), strings.Replace(c.dial, "HOST", d.BmcHost(machines[i].Name()), 1)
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
		d.Expect(machines[i].Disk(0).Image).To(Equal(suite.Ubuntu.URL))
	}
	d.Expect(fmt.Sprint(d.Node(machines[1]).DriverInfo["ipmi_port"])).To(Equal("6230"))
}

func TestEveryRootDeviceHintPicksItsDisk(t *testing.T) {
	d := suite.StartMetal(t)
	var machines []*suite.Racked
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
		machine := d.Mount(name, "inspection: None")
		machine.Host.Spec.RootDeviceHints = new(suite.Decode[v1alpha1.RootDeviceHints](d.Scenario, "%s", hint(machine.Hardware().Disks[1])))
		machines = append(machines, machine)
	}
	d.Register(machines...)
	d.DeployOn(machines)
	for _, machine := range machines {
		d.Expect(machine.Journal().Of(metal.ImageWritten)).To(ConsistOf(HaveField("Disk", "/dev/sdb")), machine.Name())
	}
}

func TestHostIsInspectedAsAskedAndBootsOnlyForThat(t *testing.T) {
	d := suite.StartMetal(t)
	inBand, redfish, idrac := d.Mount("in-band"), d.Mount("redfish", "inspection: Redfish"), d.Mount("idrac", "inspection: Redfish")
	idrac.Host.Spec.BMC.Address = "idrac-" + idrac.Host.Spec.BMC.Address
	none, stated := d.Mount("none", "inspection: None"), d.Mount("stated", "hardware: {cpu: {count: 4}}")
	all := []*suite.Racked{inBand, redfish, idrac, none, stated}
	for _, machine := range all {
		machine.Host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone
		d.Create(machine.Host)
	}
	d.Consent(redfish, idrac, none)
	d.AwaitFree(all...)
	for _, machine := range all {
		machine.Store("ceph")
	}

	for _, machine := range []*suite.Racked{inBand, stated} {
		d.Expect(machine.News().Kinds()).To(HaveExactElements(metal.PoweredOn, metal.AgentBooted, metal.Inspected, metal.PoweredOff))
	}
	for _, machine := range []*suite.Racked{redfish, idrac} {
		d.Expect(machine.News().Kinds()).To(HaveExactElements(metal.Inspected))
	}
	for _, machine := range []*suite.Racked{inBand, redfish, idrac} {
		d.Expect(machine.Host.Status.Hardware).To(And(Equal(machine.Host.Spec.Hardware),
			HaveField("CPU.Count", int32(16)), HaveField("CPU.Arch", BeEquivalentTo("x86_64")), HaveField("RAMMebibytes", int64(64<<10)),
			HaveField("NICs", HaveLen(2)), HaveField("Storage", HaveLen(2)),
			HaveField("SystemVendor.SerialNumber", BeEquivalentTo("SN-"+machine.Name()))))
		d.Expect(machine.Host.Status.Disks).To(Equal("1x515GB,1x4.29TB"))
	}
	d.Expect(inBand.Host.Status.Hardware.Storage[1]).To(And(
		HaveField("SerialNumber", BeEquivalentTo(inBand.Hardware().Disks[1].Serial)), HaveField("Rotational", HaveValue(BeTrue()))))
	d.Expect(none.Host.Status.Hardware).To(BeNil())
	d.Expect(stated.Host.Status.Hardware.CPU.Count).To(BeEquivalentTo(4))
	d.Expect(none.Journal()).To(BeEmpty())

	inBand.Refit(func(h *metal.Hardware) { h.MemoryMiB *= 2 })
	d.Edit(inBand.Host, func() { inBand.Host.Spec.Hardware = nil })
	d.Await(inBand.Host, func(g Gomega) {
		g.Expect(inBand.Host.Status.Hardware).To(HaveValue(HaveField("RAMMebibytes", int64(128<<10))))
	})
	d.AwaitFree(inBand)
	d.Expect(inBand.News().Of(metal.Inspected)).To(HaveLen(1))

	for _, machine := range all {
		d.Remove(machine.Host)
		d.Expect(machine.Disk(1).Data).To(Equal("ceph"))
	}
	d.Expect(d.Backend.Nodes()).To(BeEmpty())
}

func TestBMCFaultIsNamedAndRetried(t *testing.T) {
	d := suite.StartMetal(t)
	redfish, ipmi, silent := d.Mount("redfish"), d.Mount("ipmi"), d.Mount("silent")
	ipmi.Host.Spec.BMC.Address = d.BmcHost("ipmi")
	redfish.Host.Spec.BMC.CredentialsName, ipmi.Host.Spec.BMC.CredentialsName = "later", "later"
	silent.SetReachable(false)
	d.Register(redfish, ipmi, silent)
	d.AwaitMessage(redfish.Host, v1alpha1.ReasonCredentialsNotFound, "later")

	d.SetLogin("later", metal.Login{Username: "root", Password: "canary-wrong"})
	d.AwaitMessage(redfish.Host, v1alpha1.ReasonBMCAuthenticationFailed, "401")
	d.AwaitMessage(ipmi.Host, v1alpha1.ReasonBMCError, "IPMI call failed")
	d.AwaitMessage(silent.Host, v1alpha1.ReasonBMCUnreachable, d.BmcHost("silent"))
	d.Expect(silent.Host.Status.Power).To(Equal(v1alpha1.PowerUnknown))
	attempts := faultproxy.Calls(http.MethodPut, redfish.Host.Status.NodeID+"/states/provision")
	d.ExpectUntouched(redfish, ipmi, silent)
	d.Expect(len(d.Front.Requests(attempts))).To(BeNumerically("<=", 3), "a BMC locks an account that is tried again and again")

	d.SetLogin("later", suite.BmcLogin)
	silent.SetReachable(true)
	d.AwaitFree(redfish, ipmi, silent)
}

func TestPowerIsWhatTheBMCReportsOrUnknown(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)
	awaitPower(d, machine, v1alpha1.PowerRunning)
	since := machine.Host.Status.PowerTime

	machine.SetLogin(metal.Login{Username: "root", Password: "canary-rotated"})
	d.AwaitReason(machine.Host, v1alpha1.ReasonBMCAuthenticationFailed)
	awaitPower(d, machine, v1alpha1.PowerUnknown)
	d.Await(server, func(g Gomega) { g.Expect(server.Status.Power).To(Equal(v1alpha1.PowerUnknown)) })
	d.SetLogin("bmc", machine.Login())
	awaitPower(d, machine, v1alpha1.PowerRunning)
	d.AwaitReady(machine.Host, server)

	end := d.Front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	d.AwaitReason(machine.Host, v1alpha1.ReasonIronicUnavailable)
	awaitPower(d, machine, v1alpha1.PowerUnknown)
	machine.SetPower(false)
	end()
	awaitPower(d, machine, v1alpha1.PowerStopped)
	d.Expect(machine.Host.Status.PowerTime.Time).To(BeTemporally(">", since.Time))
	d.AwaitReason(server, v1alpha1.ReasonInstanceStopped)
	d.Expect(machine.News().Kinds()).To(HaveExactElements(metal.PoweredOff), "power that the spec leaves open is not enforced")
}

func TestExternallyProvisionedHostHasPowerControlOnly(t *testing.T) {
	d := suite.StartMetal(t)
	compute := d.Mount("compute", "externallyProvisioned: true", "bootMACAddress: null").RunLegacy()
	d.Register(compute)
	d.AwaitReady(compute.Host)
	d.Expect(compute.Host.Status).To(And(HaveField("State", v1alpha1.HostExternallyProvisioned), HaveField("Power", v1alpha1.PowerRunning)))
	server := d.Ask("web")
	d.AwaitReason(server, v1alpha1.ReasonNoHostAvailable)

	d.Edit(compute.Host, func() { compute.Host.Spec.Online = new(false) })
	awaitPower(d, compute, v1alpha1.PowerStopped)
	d.Edit(compute.Host, func() { compute.Host.Spec.Online = new(true) })
	awaitPower(d, compute, v1alpha1.PowerRunning)
	d.Edit(compute.Host, func() { compute.Host.Spec.Online = new(false) })
	awaitPower(d, compute, v1alpha1.PowerStopped)
	d.Expect(compute.News().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn, metal.PoweredOff))

	// A fenced host is off, and is no more free for that.
	d.Edit(compute.Host, func() {
		compute.Host.Spec.ExternallyProvisioned, compute.Host.Spec.BootMACAddress = false,
			v1alpha1.MACAddress(compute.Hardware().NICs[0].MAC)
	})
	d.AwaitReason(compute.Host, v1alpha1.ReasonHostOccupied)
	d.ExpectUntouched(compute)
}

func TestDetachedHostLeavesIronicAndComesBackUntouched(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)

	d.Edit(machine.Host, func() { machine.Host.Spec.Detached = true })
	d.AwaitReason(machine.Host, v1alpha1.ReasonDetached)
	d.Eventually(d.Backend.Nodes).Should(BeEmpty())
	d.Expect(machine.Host.Status.Record.Claim).To(Equal(d.Namespace + "/web"))

	d.Edit(machine.Host, func() { machine.Host.Spec.Detached = false })
	d.AwaitNode(machine, "active")
	d.AwaitReady(machine.Host, server)
	d.Expect(machine.News()).To(BeEmpty())
}

func TestHostFollowsItsConductorGroupUntouched(t *testing.T) {
	d := suite.StartMetal(t)
	d.Backend.SetConductorGroups("rack1", "rack2")
	machine := d.Mount("web", "conductorGroup: Rack1")
	server := d.InService(machine)
	d.Expect(d.Node(machine).ConductorGroup).To(Equal("rack1"))
	awaitGroup := func(group string) {
		d.Eventually(d.Node).WithArguments(machine).Should(And(HaveField("ConductorGroup", group), HaveField("ProvisionState", "active")))
		d.AwaitReady(machine.Host, server)
	}

	d.Edit(machine.Host, func() { machine.Host.Spec.ConductorGroup = "rack3" })
	d.AwaitMessage(machine.Host, v1alpha1.ReasonRequestRefused, `conductor group "rack3"`)

	// The old group is gone, and the other edit needs a new node.
	d.Backend.SetConductorGroups("rack2")
	d.Edit(machine.Host, func() {
		machine.Host.Spec.ConductorGroup = "rack2"
		machine.Host.Spec.BMC.Address = "idrac-virtualmedia://" + d.BmcHost("web") + "/redfish/v1/Systems/1"
	})
	d.Eventually(d.Node).WithArguments(machine).Should(HaveField("Driver", "idrac"))
	awaitGroup("rack2")

	d.Edit(machine.Host, func() { machine.Host.Spec.ConductorGroup = "" })
	awaitGroup("")
	d.Expect(machine.News()).To(BeEmpty())
}

func TestSecondHostWithTheSameBMCOrMACIsRefused(t *testing.T) {
	d := suite.StartMetal(t)
	first, sameBMC, sameMAC := d.Mount("m"), d.Mount("a-same-bmc"), d.Mount("a-same-mac")
	server := d.InService(first)
	sameBMC.Host.Spec.BMC.Address = "redfish-virtualmedia+https://" + strings.ToUpper(d.BmcHost("m")) + ":443/redfish/v1/Systems/1"
	sameMAC.Host.Spec.BootMACAddress = v1alpha1.MACAddress(strings.ToUpper(string(first.Host.Spec.BootMACAddress)))
	// Both sort before the first, and the manager meets all three at once.
	d.KillManager()
	d.EraseStatus(first.Host)
	d.Register(sameBMC, sameMAC)
	d.RestartManager()
	d.AwaitMessage(sameBMC.Host, v1alpha1.ReasonDuplicateHost, "host m ")
	d.AwaitMessage(sameMAC.Host, v1alpha1.ReasonDuplicateHost, "host m ")
	d.AwaitReady(first.Host, server)
	d.Expect(d.Backend.Nodes()).To(HaveLen(1))

	d.Remove(sameBMC.Host)
	d.Edit(sameMAC.Host, func() { sameMAC.Host.Spec.BootMACAddress = v1alpha1.MACAddress(sameMAC.Hardware().NICs[0].MAC) })
	d.AwaitFree(sameMAC)
	d.Expect(d.Node(first).ProvisionState).To(Equal("active"))
	d.Expect(first.News()).To(BeEmpty())
}

func TestReplacedBMCAndNICAreEditedIn(t *testing.T) {
	d := suite.StartMetal(t)
	free, busy := d.Mount("free"), d.Mount("busy")
	d.Offer(free)
	server := d.InService(busy)
	for machine, scheme := range map[*suite.Racked]string{free: "ipmi://%s", busy: "idrac-virtualmedia://%s/redfish/v1/Systems/1"} {
		board, cards := d.BmcHost("new-"+machine.Name()), metal.Typical(d.BmcHost("new-"+machine.Name())).NICs
		d.Rack.Plug(board, machine.Machine)
		machine.Refit(func(h *metal.Hardware) { h.NICs = cards })
		d.Edit(machine.Host, func() {
			machine.Host.Spec.BMC.Address, machine.Host.Spec.BootMACAddress = fmt.Sprintf(scheme, board), v1alpha1.MACAddress(cards[0].MAC)
		})
	}
	// With its cards replaced too, nothing shows that it is the same machine.
	d.AwaitMessage(busy.Host, v1alpha1.ReasonBMCUnconfirmed, "none of the machine's MAC addresses")
	d.Expect(busy.News().Kinds()).To(HaveExactElements(metal.Inspected))
	d.Annotate(busy.Host, v1alpha1.ConfirmBMCAnnotation, busy.Host.Spec.BMC.Address)
	for machine, driver := range map[*suite.Racked]string{free: "ipmi", busy: "idrac"} {
		d.Eventually(d.Node).WithArguments(machine).Should(And(HaveField("Driver", driver), HaveField("Maintenance", false),
			HaveField("MACs", And(ContainElement(machine.Hardware().NICs[0].MAC),
				Not(ContainElement(metal.Typical(d.BmcHost(machine.Name())).NICs[0].MAC))))))
		d.AwaitReady(machine.Host)
	}
	d.AwaitReady(server)
	d.Expect(busy.News()).To(BeEmpty())

	// Each needs both of its new parts for this.
	d.DeployOn([]*suite.Racked{free})
	d.Remove(server)
	d.AwaitFree(busy)
	d.Expect(busy.News().Of(metal.Erased)).To(HaveLen(1))
}
func awaitPower(d *suite.DataCentre, machine *suite.Racked, power v1alpha1.PowerState) {
	d.T.Helper()
	d.Await(machine.Host, func(g Gomega) { g.Expect(machine.Host.Status.Power).To(Equal(power)) })
}
