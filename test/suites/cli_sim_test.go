//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/cli"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestHostsComeFromASpreadsheetAndAreGivenUpAndReturnedByCommand(t *testing.T) {
	d := startMetal(t)
	pet, blind := d.mount("pet").runLegacy(), d.mount("blind")
	blind.FailNext(metal.Inspection, always)
	sheet := []byte("\ufeffRack 1;;\r\nMAC;Name;BMC;Username;Password;Row\r\n;;\r\n")
	for _, each := range []*racked{pet, blind} {
		sheet = fmt.Appendf(sheet, "%s;%s;%s;%s;%s;7\r\n", strings.ReplaceAll(string(each.host.Spec.BootMACAddress), ":", "-"),
			each.Name(), each.host.Spec.BMC.Address, bmcLogin.Username, bmcLogin.Password)
	}
	d.kubectlApply(d.cli("", "import", d.saved("hosts.csv", string(sheet)), "--ironic", "sim", "-o", "json").Out)
	d.awaitReason(pet.host, v1alpha1.ReasonHostOccupied)
	d.Expect(pet.host.Labels).To(HaveKeyWithValue("row", "7"))

	d.Expect(d.answering("y", "return", "pet")).To(fails("is not set aside"))
	d.Expect(d.answering("no", "consent", "pet")).To(fails("ALL ITS LOCAL DISKS ARE ERASED", "not confirmed"))
	d.Expect(pet.news()).To(BeEmpty())
	d.Expect(d.answering("yes", "consent", "pet")).To(succeeds("/pet given-up"))
	d.refresh(pet.host)
	d.Expect(pet.host.Status.State).To(Equal(v1alpha1.HostFree))
	d.Expect(d.answering("y", "consent", "pet")).To(fails("asks for no consent"))

	d.awaitReason(blind.host, v1alpha1.ReasonSetAside)
	blind.FailNext(metal.Inspection, 0)
	returned := d.answering("y", "return", "blind", "-o", "json")
	d.Expect(fromJSON[struct{ Items []cli.Change }](d.scenario, returned.Out).Items).
		To(ConsistOf(HaveField("Result", BeEquivalentTo("returned"))), returned.Err)
	d.refresh(blind.host)
	d.Expect(blind.host.Status.State).To(Equal(v1alpha1.HostFree))
}

func TestProvisionedHostsOfMetal3AreAdoptedUntouched(t *testing.T) {
	d := startMetal(t)
	on, off := d.mount("running").runLegacy(), d.mount("stopped").runLegacy()
	off.SetPower(false)
	forget(on, off)
	list := []byte("apiVersion: v1\nkind: List\nitems:\n")
	for _, each := range []*racked{on, off} {
		list = fmt.Appendf(list,
			`- {apiVersion: metal3.io/v1alpha1, kind: BareMetalHost, metadata: {name: %s, uid: u}, status: {provisioning: {state: provisioned}},
   spec: {bmc: {address: %q, credentialsName: bmc}, bootMACAddress: %q, online: %t, automatedCleaningMode: metadata, image: {url: %q}}}
`, each.Name(), each.host.Spec.BMC.Address, each.host.Spec.BootMACAddress, each == on, ubuntu.URL)
	}
	manifests := d.cli(string(list), "import", "--ironic", "sim").Out
	d.kubectlApply(manifests)
	for _, each := range []*racked{on, off} {
		d.awaitReady(&v1alpha1.BareMetalServer{ObjectMeta: d.meta(each.Name())})
		d.awaitNode(each, "active")
	}
	d.kubectlApply(manifests)
	d.awaitReady(on.host, off.host)
	d.expectUntouched(on, off)
}

func TestAbandonCommandNeedsADeletionAndTellsWhatIsLeft(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id := server.Status.InstanceID
	s.Expect(s.answering("y", "abandon", "web")).To(fails("is not being deleted"))
	s.proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.startDeleting(server)
	s.Expect(s.answering("y", "abandon", "OpenStackServers.ironstack.cluster.x-k8s.io/web")).To(succeeds("/web abandoned: ", id))
	s.expectAbsent(server)
	s.Expect(s.cloud.Status(id)).To(Equal("ACTIVE"))
}

func TestEvacuationsByCommand(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"start only when confirmed, and for a host that exists": {name: "drill", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.protect()
			at.Expect(at.answering("", "evacuate", "compute1", "--instanceha", at.name)).
				To(fails("CUTS THE POWER of compute1", "not confirmed"))
			at.Expect(at.answering("y", "evacuate", "Compute_9", "--instanceha", at.name)).
				To(fails(v1alpha1.ReasonHostNotFound, "is deleted"))
			at.Eventually(at.evacuations).Should(BeEmpty())
			at.expectUntouched(at.region.Hosts()...)
			at.Expect(at.answering("y", "evacuate", "compute1", "--instanceha", at.name)).To(succeeds("1 Evacuated"))
			at.expectMovedOnce(web)

			// If it were pruned, a synced repository would create it again.
			at.edit(at.ha, func() { at.ha.Spec.Retention = "0s" })
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.awaitServicePolls(3)
			at.Expect(at.evacuations()).To(ConsistOf(HaveField("DeletionTimestamp", BeNil())))
		}},
		"are confirmed off, retried and abandoned": {name: "stuck", run: func(at *watchedSite) {
			lucky, unlucky := at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.region.FailEvacuations(lucky, sim.NoValidHost)
			at.region.FailEvacuations(unlucky, sim.NoValidHost, sim.NoValidHost)
			at.host.Machine.SetReachable(false)
			at.host.Machine.SetPower(false)
			at.protect("fencingTimeout: 2s", "evacuation: {retries: 0, timeout: 1m}")
			evacuation, _ := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.Expect(at.cli("", "status", "-n", at.namespace).Out).
				To(MatchRegexp(`InstanceHA stuck .*\n└─HostEvacuation %s +False +compute1, Fencing.* FenceFailed: `, evacuation.Name))

			at.Expect(at.answering("y", "retry", evacuation.Name)).To(fails("has not failed"))
			at.Expect(at.answering("y", "confirm-off", evacuation.Name)).To(fails("DISKS ARE CORRUPTED", "is Failed", "2 Failed"))
			at.Expect(at.answering("y", "retry", evacuation.Name)).To(fails("1 Evacuated, 1 Failed; instance"))
			at.Expect(at.answering("y", "abandon", evacuation.Name)).To(succeeds("1 Evacuated, 1 Failed"))
			at.Expect(at.region.EvacuateCalls()).To(HaveLen(4))
		}},
		"are preceded by a doctor, who only reads": {name: "doctor", run: func(at *watchedSite) {
			fencing := at.region.Fencing(region.Redfish)
			wrong := fencing["compute2"]
			wrong.Password = "canary-wrong"
			fencing["compute2"], fencing["compute3"] = wrong, at.region.Fencing(region.IPMI)["compute3"]
			delete(fencing, "compute4")
			admin := &corev1.Secret{ObjectMeta: at.meta(at.named("admin"))}
			at.refresh(admin)
			args := []string{
				"--fencing", at.saved("fencing.yaml", fencing.SecretData()["fencing.yaml"]), "--cloud", "test", "--clouds",
				at.saved("clouds.yaml", string(admin.Data["clouds.yaml"])),
			}
			at.Expect(at.diagnose(1, "", args...)).To(HaveKeyWithValue("BMC of compute1", containsAll("failed", "--bmc-ca")))
			at.Expect(at.diagnose(1, "", append(args, "--bmc-ca", at.saved("ca.crt", rack.CA()))...)).To(And(
				HaveKeyWithValue("BMC of compute1", HavePrefix("ok")),
				HaveKeyWithValue("BMC of compute2", ContainSubstring("Correct login and passwd")),
				HaveKeyWithValue("BMC of compute3", HavePrefix("ok")),
				HaveKeyWithValue("BMC of compute4", ContainSubstring("an entry of its own"))))
			ha := "{apiVersion: " + v1alpha1.GroupVersion.String() +
				`, kind: InstanceHA, metadata: {name: prod}, spec: {identityRef: {name: admin, cloudName: test},
  fencingSecret: fencing, disableCertificateVerification: true, bareMetalHosts: [{computeHost: compute2, name: r2}, {computeHost: compute4, name: r4}]}}`
			at.Expect(at.diagnose(0, ha, append(args, "-")...)).To(HaveKeyWithValue("BMC of compute4", ContainSubstring("left to Ironic")))
			at.expectUntouched(at.region.Hosts()...)
		}},
	})
}

func TestStatusShowsOneTreeAndWhatItWaitsFor(t *testing.T) {
	d := startMetal(t)
	b := d.blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack = nil
	owner, machine := b.ControlPlane()
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	d.create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	d.awaitReason(d.apply("web", "flavor: huge"), v1alpha1.ReasonReferenceNotFound)
	d.awaitReason(machine, v1alpha1.ReasonNoHostAvailable)

	all := d.cli("", "status", "-n", d.namespace)
	d.Expect(all.Out).To(And(MatchRegexp(`(?m)^OpenStackServer web +False .* ReferenceNotFound: .*"huge"`),
		MatchRegexp(`(?m)^  └─IronstackMachine \S+ +False +NoHostAvailable\n    └─BareMetalServer \S+ +False .*NoHostAvailable: \S`)))
	d.Expect(d.cli("", "status", "-n", d.namespace, "absent")).To(fails(`has no Cluster "absent"`))
	d.Expect(d.cli("", "status", "-n", d.namespace, "--as", "nobody")).To(fails("forbidden"))

	watch, shown := d.command(ironstackProgram(), "status", "-n", d.namespace, cluster.Name, "--watch"), gbytes.NewBuffer()
	watch.Stdout = shown
	d.Expect(watch.Start()).To(Succeed())
	d.Eventually(shown).Should(gbytes.Say("NoHostAvailable"))
	d.register(d.mount("r1"))
	d.Eventually(shown).Should(gbytes.Say(`└─BareMetalServer \S+ +True +Running\n      └─BareMetalHost r1 +True +Deployed\n`))
	d.Expect(watch.Process.Signal(syscall.SIGINT)).To(Succeed())
	d.Expect(watch.Wait()).To(Succeed())

	var kinds []string
	for nodes := fromJSON[cli.Tree](d.scenario,
		d.cli("", "status", "-n", d.namespace, cluster.Name, "-o", "json").Out).Items; len(nodes) > 0; {
		last := nodes[len(nodes)-1]
		kinds, nodes = append(kinds, last.Kind), last.Children
	}
	d.Expect(kinds).To(HaveExactElements("Cluster", "Machine", "IronstackMachine", "BareMetalServer", "BareMetalHost"))
}

func TestCommandIsAPluginOfKubectlWithCompletion(t *testing.T) {
	s := startWithoutManager(t)
	s.create(s.server("web"))
	plugins := t.TempDir()
	for _, name := range []string{"kubectl-ironstack", "kubectl_complete-ironstack"} {
		s.Expect(os.Symlink(ironstackProgram(), filepath.Join(plugins, name))).To(Succeed())
	}
	kubectl := func(args ...string) ([]byte, error) {
		command := s.command(filepath.Join(world.assets.Kubernetes, "kubectl"), args...)
		command.Env = append(command.Env, "PATH="+plugins)
		return command.Output()
	}
	s.Expect(kubectl("ironstack", "status", "--help")).To(ContainSubstring("kubectl ironstack status [CLUSTER]"))
	s.Expect(kubectl("ironstack", "-n", s.namespace, "status")).
		To(MatchRegexp("OpenStackServer web +Unknown +the manager has not answered"))
	s.Expect(kubectl("__complete", "ironstack", "reboot", "-n", s.namespace, "w")).To(HavePrefix("web\n"))
	s.Expect(s.cli("", "completion", "bash")).To(succeeds("__start_ironstack"))
	s.Expect(s.cli("", "version", "-o", "json")).To(succeeds(`"version": "`))
	s.Expect(s.cli("", "version", "-o", "yaml")).To(fails("must be text or json"))
}
