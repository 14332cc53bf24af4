//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// The hosts, and their servers, are named for what sets them apart.
const redfishHost, ipmiHost, mediaHost, liveHost, runningHost, stockHost = "redfish", "ipmi", "media", "live", "running", "stock"

var (
	// diskHosts get an image on a disk.
	diskHosts = []string{redfishHost, ipmiHost, mediaHost}
	allHosts  = append([]string{liveHost, runningHost}, diskHosts...)

	tenantData = metal.Content{Data: "a tenant's files"}
	oldSystem  = metal.Content{Image: "installed by hand"}
)

// quickIPMI spares the test the 5 s that Ironic leaves between commands, and the minute for which it repeats a refused one.
const quickIPMI = `"[ipmi]\nmin_command_interval = 1\ncommand_retry_timeout = 8\n"`

// metalRack is a rack of machines under the Ironic that the provider has deployed.
type metalRack struct {
	tenant
	machines map[string]*rack.Server
	bmcs     map[string]*rack.BMC
	// read counts the events of each journal that a step has accounted for.
	read map[string]int
}

func testBareMetal(t *testing.T) {
	u := newUser(t)
	r := &metalRack{tenant: u.in("rack"), machines: map[string]*rack.Server{}, bmcs: map[string]*rack.BMC{}, read: map[string]int{}}
	u.step("Ironic serves the rack's network", r.build)
	u.step("a wrong password is named", r.register)
	u.step("with the right one, hosts are inspected, and erased only with consent", r.inspect)
	u.step("another agent erases by its own steps, and ours overwrites no unknown system", r.changeAgents)
	u.step("servers get their image and config drive", r.deploy)
	u.step("a host that was found running is adopted as it is", r.adopt)
	u.step("servers are powered off and on, and rebooted", r.power)
	u.step("fenced hosts stay off, whatever their servers want", r.fence)
	u.step("a lost database is rebuilt, and no machine notices", r.loseDatabase)
	u.step("clusterctl moves the rack away and back, and no machine notices", r.move)
	u.step("a BMC's new address must lead to the same machine", r.moveBMC)
	u.step("an Ironic that is deleted goes on for its hosts", r.deleteIronic)
	u.step("a release erases disks only where that is asked for", r.release)
	u.step("deleted hosts leave Ironic, which goes with the last", r.unregister)
}

// expectJournal checks all that has happened to a machine since the last such check.
func (r *metalRack) expectJournal(name string, kinds ...metal.Kind) {
	r.t.Helper()
	news := func() []metal.Kind { return r.machines[name].Journal()[r.read[name]:].Kinds() }
	r.Eventually(func() int { return len(news()) }).Should(BeNumerically(">=", len(kinds)), "the journal of "+name)
	r.Expect(news()).To(HaveExactElements(kinds), "the journal of "+name)
	r.read[name] += len(kinds)
}

func (r *metalRack) expectUntouched(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.expectJournal(name)
	}
}

func (r *metalRack) contents(name string) (contents []metal.Content) {
	for _, disk := range r.machines[name].Hardware().Disks {
		contents = append(contents, disk.Content)
	}
	return contents
}

func (r *metalRack) build() {
	r.declare("Ironic", "ironic", "networking: {%s}, customServiceConfig: %s", rackNetworking, quickIPMI)
	r.awaitReason("ironic/ironic", "Ready")
	cabling := rack.Cabling{Address: rackIP, BootScript: r.awaitLease("rack0", asIPXE).BootFile}
	for _, name := range append([]string{stockHost}, allHosts...) {
		spec := metal.Spec{Name: name, Hardware: metal.Typical(name), Login: bmcLogin, On: name == runningHost}
		if name != redfishHost {
			spec.Hardware.Disks[0].Content, spec.Hardware.Disks[1].Content = oldSystem, tenantData
		}
		r.machines[name] = rack.NewServer(r.t, spec, cabling)
		r.bmcs[name] = r.newBMC(r.machines[name])
	}
	r.machines[stockHost].Agent = metal.StockAgent
}

func (r *metalRack) register() {
	declare := func(name, address, more string) { r.declareHost(r.machines[name].Machine, address, more) }
	redfish := func(name string) string { return r.listen(r.bmcs[name].ListenRedfish, hostIP) + rack.SystemPath }
	for _, name := range append([]string{stockHost}, allHosts...) {
		login := bmcLogin
		if name == redfishHost || name == ipmiHost {
			login.Password = "canary-wrong"
		}
		r.setLogin(name, login)
	}
	declare(ipmiHost, "ipmi://"+r.listen(r.bmcs[ipmiHost].ListenIPMI, hostIP), "bootMode: legacy")
	declare(redfishHost, "redfish://"+redfish(redfishHost),
		"rootDeviceHints: {serialNumber: "+r.machines[redfishHost].Hardware().Disks[0].Serial+"}")
	declare(mediaHost, "redfish-virtualmedia://"+redfish(mediaHost), "inspection: Redfish, rootDeviceHints: {minSizeGigabytes: 1000}")
	declare(liveHost, "redfish-virtualmedia://"+redfish(liveHost), "inspection: None")
	declare(runningHost, "redfish://"+redfish(runningHost), "")
	declare(stockHost, "redfish://"+redfish(stockHost), "")

	r.awaitReason("baremetalhost/"+redfishHost, v1alpha1.ReasonBMCAuthenticationFailed)
	// ipmitool reports a refusal and a silence alike.
	r.Expect(r.awaitReason("baremetalhost/"+ipmiHost, v1alpha1.ReasonBMCError)).To(ContainSubstring("password"))
	r.Expect(r.host(redfishHost)).To(HaveField("Status.Power", BeEquivalentTo("Unknown")))
	r.expectUntouched(redfishHost, ipmiHost)
}

func (r *metalRack) inspect() {
	r.setLogin(redfishHost, bmcLogin)
	r.setLogin(ipmiHost, bmcLogin)
	r.consent(stockHost, liveHost, mediaHost, ipmiHost)
	r.awaitState(liveHost, v1alpha1.HostFree)
	for _, name := range diskHosts {
		r.awaitState(name, v1alpha1.HostFree)
		actual := r.machines[name].Hardware()
		r.Expect(r.host(name)).To(HaveField("Status.Hardware", And(
			HaveField("CPU.Count", BeEquivalentTo(actual.CPUs)), HaveField("CPU.Arch", BeEquivalentTo(actual.Architecture)),
			HaveField("RAMMebibytes", BeEquivalentTo(actual.MemoryMiB)),
			HaveField("NICs", ConsistOf(HaveField("MAC", BeEquivalentTo(actual.NICs[0].MAC)),
				HaveField("MAC", BeEquivalentTo(actual.NICs[1].MAC)))),
			HaveField("Storage", ConsistOf(HaveField("SizeBytes", actual.Disks[0].Bytes()),
				HaveField("SizeBytes", actual.Disks[1].Bytes()))))))
		r.Expect(r.contents(name)).To(HaveEach(BeZero()))
	}
	inspection, erase := agentRun(metal.Inspected), agentRun(metal.Erased, metal.Erased)
	r.expectJournal(redfishHost, inspection...)
	r.expectJournal(ipmiHost, slices.Concat(inspection, erase)...)
	r.expectJournal(mediaHost, erase...)
	r.expectJournal(liveHost, erase...)
	r.awaitReason("baremetalhost/"+runningHost, v1alpha1.ReasonHostOccupied)
	r.expectUntouched(runningHost)

	for _, name := range []string{redfishHost, ipmiHost, liveHost} {
		r.machines[name].Refit(func(h *metal.Hardware) { h.Disks[1].Content = tenantData })
	}
	r.machines[mediaHost].Refit(func(h *metal.Hardware) { h.Disks[0].Content = tenantData })
}

// agentRun is the journal of one boot of the agent.
func agentRun(work ...metal.Kind) []metal.Kind {
	return slices.Concat([]metal.Kind{metal.PoweredOn, metal.AgentBooted}, work, []metal.Kind{metal.PoweredOff})
}

func (r *metalRack) consent(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.awaitReason("baremetalhost/"+name, v1alpha1.ReasonHostOccupied)
		r.Expect(r.contents(name)).To(HaveExactElements(oldSystem, tenantData))
		r.kubectl("annotate", "baremetalhost", name, v1alpha1.ConsentAnnotation+"=true")
	}
}

// changeAgents has the real Ironic word the two failures that the manager reads: a step that is missing, and a refusal.
func (r *metalRack) changeAgents() {
	r.awaitState(stockHost, v1alpha1.HostFree)
	r.expectJournal(stockHost,
		slices.Concat(agentRun(metal.Inspected), agentRun(), agentRun(metal.Inspected), agentRun(metal.Erased, metal.Erased))...)

	r.machines[stockHost].Agent = metal.IronstackAgent
	r.machines[stockHost].Refit(func(h *metal.Hardware) { h.Disks[0].Content = oldSystem })
	image, checksum := r.publish("disk")
	r.declare("BareMetalServer", stockHost, `hostName: %s, image: {url: "%s", checksum: "%s", format: raw}`, stockHost, image, checksum)
	r.awaitReason("baremetalhost/"+stockHost, v1alpha1.ReasonHostOccupied)
	r.Eventually(r.ironicNode).WithArguments(stockHost).Should(HaveField("State", "manageable"))
	r.expectJournal(stockHost, agentRun()...)
	r.kubectl("delete", "--timeout=10m", "baremetalserver/"+stockHost, "baremetalhost/"+stockHost)
}

// publish serves an image whose first line is its name.
func (r *metalRack) publish(name string) (url, checksum string) {
	file := filepath.Join(r.t.TempDir(), name)
	r.Expect(os.WriteFile(file, append([]byte(name+"\n"), make([]byte, 1<<20)...), 0o600)).To(Succeed())
	return r.serveImage(file)
}

func (r *metalRack) deploy() {
	const userData = "#cloud-config\nruncmd: [echo canary ü]\n"
	r.setSecret("user-data", map[string]string{"value": userData})
	image, checksum := r.publish("disk")
	iso, _ := r.publish("live.iso")
	r.declare("BareMetalServer", liveHost,
		`hostName: %s, image: {url: "%s", format: live-iso}, userDataRef: {name: user-data}`, liveHost, iso)
	for i, name := range diskHosts {
		r.declare("BareMetalServer", name, `hostName: %s, image: {url: "%s", checksum: "%s", format: raw}, userDataRef: {name: user-data},
			networkData: {links: [{name: boot}], networks: [{link: boot, address: 10.83.0.2%d/24}]}`, name, image, checksum, i)
	}

	for i, name := range diskHosts {
		r.awaitReason("baremetalserver/"+name, "Ready")
		r.expectJournal(name, metal.PoweredOn, metal.AgentBooted, metal.ImageWritten, metal.PoweredOff, metal.PoweredOn)
		written, other := r.contents(name)[0], r.contents(name)[1]
		if name == mediaHost {
			// Its hint picks the larger disk.
			written = other
			r.Expect(r.contents(name)[0]).To(Equal(tenantData))
		} else {
			r.Expect(other).To(Equal(tenantData))
		}
		r.Expect(written).To(And(HaveField("Image", image), HaveField("ConfigDrive.UserData", userData)))
		var metaData map[string]string
		r.Expect(json.Unmarshal([]byte(written.ConfigDrive.MetaData), &metaData)).To(Succeed())
		r.Expect(metaData).To(And(HaveKeyWithValue("hostname", name),
			HaveKeyWithValue("provider_id",
				And(HavePrefix("ironstack://"), Equal(r.field("baremetalserver/"+name, ".status.providerID"))))))
		r.Expect(written.ConfigDrive.NetworkData).To(And(
			ContainSubstring(r.machines[name].Hardware().NICs[0].MAC), ContainSubstring(fmt.Sprintf(`"10.83.0.2%d"`, i))))
	}
	r.awaitReason("baremetalserver/"+liveHost, "Ready")
	r.expectJournal(liveHost, metal.PoweredOn, metal.ISOBooted)
	r.Expect(r.machines[liveHost].System()).To(And(HaveField("Image", "live.iso"), HaveField("ConfigDrive.UserData", userData)))
	r.Expect(r.contents(liveHost)).To(HaveExactElements(BeZero(), tenantData))
}

func (r *metalRack) adopt() {
	r.declare("BareMetalServer", runningHost, "hostName: %s, adopt: {}", runningHost)
	r.awaitReason("baremetalserver/"+runningHost, "Ready")
	r.Eventually(r.ironicNode).WithArguments(runningHost).Should(HaveField("State", "active"))
	r.expectUntouched(allHosts...)
}

// switchPower waits until the machines have changed, and their servers say so.
func (r *metalRack) switchPower(power string, event metal.Kind, names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.patch("baremetalserver/"+name, "power: %s", power)
	}
	for _, name := range names {
		r.Eventually(r.field).WithArguments("baremetalserver/"+name, ".status.power").Should(Equal(power))
		r.expectJournal(name, event)
	}
}

func (r *metalRack) power() {
	r.switchPower("Stopped", metal.PoweredOff, redfishHost, ipmiHost)
	r.switchPower("Running", metal.PoweredOn, redfishHost, ipmiHost)

	names := []string{redfishHost, ipmiHost}
	for _, name := range names {
		r.kubectl("annotate", "baremetalserver", name, v1alpha1.RebootAnnotation+"=1")
	}
	for _, name := range names {
		r.Eventually(r.field).WithArguments("baremetalserver/"+name, ".status.reboot.result").Should(BeEquivalentTo(v1alpha1.RebootDone))
		r.expectJournal(name, metal.PoweredOff, metal.PoweredOn)
	}
}

func (r *metalRack) fence() {
	for _, name := range []string{redfishHost, ipmiHost} {
		device := baremetal.NewFenceDevice(r.kube, reconcile.RealClock(), client.ObjectKey{Namespace: r.namespace, Name: name}, "the test")
		ensure := func(power v1alpha1.PowerState) {
			r.Eventually(device.Ensure).WithArguments(r.t.Context(), power).Should(BeTrue())
		}
		r.Expect(device.Check(r.t.Context())).To(Succeed())
		ensure(v1alpha1.PowerStopped)
		r.Expect(r.machines[name].On()).To(BeFalse())
		r.awaitReason("baremetalserver/"+name, v1alpha1.ReasonPowerHeld)

		// Ironic has the host as off, and must not be believed.
		r.machines[name].SetPower(true)
		ensure(v1alpha1.PowerStopped)
		r.Expect(r.machines[name].On()).To(BeFalse())

		ensure(v1alpha1.PowerRunning)
		r.Expect(device.Release(r.t.Context())).To(Succeed())
		r.awaitReason("baremetalserver/"+name, "Ready")
		r.expectJournal(name, metal.PoweredOff, metal.PoweredOn, metal.PoweredOff, metal.PoweredOn)
	}
}

func (r *metalRack) loseDatabase() {
	// This host is free by then, and must be neither inspected nor cleaned.
	r.kubectl("delete", "baremetalserver", mediaHost, "--timeout=10m")
	r.awaitState(mediaHost, v1alpha1.HostFree)
	r.expectJournal(mediaHost, metal.PoweredOff, metal.PoweredOn, metal.AgentBooted, metal.Erased, metal.PoweredOff)
	r.Expect(r.contents(mediaHost)).To(HaveExactElements(tenantData, BeZero()))

	r.rebuildAfter(func() { r.kubectl("delete", "pod", r.ironicPods("api")[0].Name, "--timeout=10m") })
}

// rebuildAfter checks that each host gets a new node once Ironic has lost its database, and that no machine notices.
func (r *metalRack) rebuildAfter(loss func()) {
	before, err := r.ironicNode(redfishHost)
	r.Expect(err).NotTo(HaveOccurred())
	loss()
	for _, name := range allHosts {
		state := "active"
		if name == mediaHost {
			state = "available"
		}
		r.Eventually(r.ironicNode).WithArguments(name).
			Should(And(HaveField("State", state), HaveField("Created", BeTemporally(">", before.Created)),
				HaveField("Ports", ContainElement(HaveField("Address", r.machines[name].Hardware().NICs[0].MAC)))))
		r.awaitReason("baremetalhost/"+name, "Ready")
	}
	r.awaitReason("baremetalserver/"+redfishHost, "Ready")
	r.expectUntouched(allHosts...)
}

func (r *metalRack) moveBMC() {
	r.patch("baremetalhost/"+redfishHost,
		`bmc: {address: "redfish://%s"}`, r.listen(r.bmcs[runningHost].ListenRedfish, rackIP)+rack.SystemPath)
	r.Eventually(r.awaitReason).WithArguments("baremetalhost/"+redfishHost, v1alpha1.ReasonBMCUnconfirmed).
		Should(ContainSubstring("none of the machine's MAC addresses"))

	endpoint := r.listen(r.bmcs[redfishHost].ListenRedfish, rackIP)
	r.patch("baremetalhost/"+redfishHost, `bmc: {address: "redfish://%s"}`, endpoint+rack.SystemPath)
	r.Eventually(r.ironicNode).WithArguments(redfishHost).Should(And(
		HaveField("State", "active"), HaveField("DriverInfo", HaveKeyWithValue("redfish_address", "https://"+endpoint))))
	r.awaitState(redfishHost, v1alpha1.HostDeployed)
	r.expectUntouched(allHosts...)
}

func (r *metalRack) deleteIronic() {
	r.kubectl("delete", "ironic/ironic", "--wait=false")
	r.awaitReason("ironic/ironic", v1alpha1.ReasonInUse)
	r.Expect(r.field("ironic/ironic", `.status.conditions[?(@.type=="Available")].status`)).To(Equal("True"))
}

func (r *metalRack) release() {
	kept := slices.Concat(r.contents(redfishHost), r.contents(liveHost), r.contents(runningHost))
	r.patch("baremetalserver/"+redfishHost, "automatedCleaningMode: None")
	r.patch("baremetalhost/"+liveHost, "automatedCleaningMode: None")
	r.kubectl("delete", "baremetalservers", "--all", "--timeout=10m")
	for _, name := range []string{redfishHost, liveHost} {
		r.awaitState(name, v1alpha1.HostFree)
		r.expectJournal(name, metal.PoweredOff)
	}
	r.awaitState(ipmiHost, v1alpha1.HostFree)
	r.expectJournal(ipmiHost, metal.PoweredOff, metal.PoweredOn, metal.AgentBooted, metal.Erased, metal.PoweredOff)
	r.Expect(r.contents(ipmiHost)).To(HaveExactElements(BeZero(), tenantData))
	r.awaitReason("baremetalhost/"+runningHost, v1alpha1.ReasonHostOccupied)
	r.Expect(slices.Concat(r.contents(redfishHost), r.contents(liveHost), r.contents(runningHost))).To(Equal(kept))
}

func (r *metalRack) unregister() {
	last, others := allHosts[0], allHosts[1:]
	r.kubectl(append([]string{"delete", "--timeout=10m", "baremetalhosts"}, others...)...)
	for _, name := range others {
		r.Expect(r.ironicNode(name)).Error().To(MatchError(HavePrefix("404")))
	}
	r.kubectl("delete", "--timeout=10m", "baremetalhost/"+last)
	r.Eventually(r.kubectl).WithArguments("get", "ironics", "-o", "name").Should(BeEmpty())
	r.expectUntouched(allHosts...)
}
