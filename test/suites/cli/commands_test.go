//go:build !e2e

package cli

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestHostsComeFromASpreadsheetAndAreGivenUpAndReturnedByCommand(t *testing.T) {
	d := suite.StartMetal(t)
	pet, blind := d.Mount("pet").RunLegacy(), d.Mount("blind")
	blind.FailNext(metal.Inspection, suite.Always)
	sheet := []byte("\ufeffRack 1;;\r\nMAC;Name;BMC;Username;Password;Row\r\n;;\r\n")
	for _, each := range []*suite.Racked{pet, blind} {
		sheet = fmt.Appendf(sheet, "%s;%s;%s;%s;%s;7\r\n", strings.ReplaceAll(string(each.Host.Spec.BootMACAddress), ":", "-"),
			each.Name(), each.Host.Spec.BMC.Address, suite.BmcLogin.Username, suite.BmcLogin.Password)
	}
	d.KubectlApply(d.CLI("", "import", d.Saved("hosts.csv", string(sheet)), "--ironic", "sim", "-o", "json").Out)
	d.AwaitReason(pet.Host, v1alpha1.ReasonHostOccupied)
	d.Expect(pet.Host.Labels).To(HaveKeyWithValue("row", "7"))

	d.Expect(d.Answering("y", "return", "pet")).To(suite.Fails("is not set aside"))
	d.Expect(d.Answering("no", "consent", "pet")).To(suite.Fails("ALL ITS LOCAL DISKS ARE ERASED", "not confirmed"))
	d.Expect(pet.News()).To(BeEmpty())
	d.Expect(d.Answering("yes", "consent", "pet")).To(suite.Succeeds("/pet given-up"))
	d.Refresh(pet.Host)
	d.Expect(pet.Host.Status.State).To(Equal(v1alpha1.HostFree))
	d.Expect(d.Answering("y", "consent", "pet")).To(suite.Fails("asks for no consent"))

	d.AwaitReason(blind.Host, v1alpha1.ReasonSetAside)
	blind.FailNext(metal.Inspection, 0)
	returned := d.Answering("y", "return", "blind", "-o", "json")
	d.Expect(suite.FromJSON[struct{ Items []cli.Change }](d.Scenario, returned.Out).Items).
		To(ConsistOf(HaveField("Result", BeEquivalentTo("returned"))), returned.Err)
	d.Refresh(blind.Host)
	d.Expect(blind.Host.Status.State).To(Equal(v1alpha1.HostFree))
}

func TestProvisionedHostsOfMetal3AreAdoptedUntouched(t *testing.T) {
	d := suite.StartMetal(t)
	on, off := d.Mount("running").RunLegacy(), d.Mount("stopped").RunLegacy()
	off.SetPower(false)
	suite.Forget(on, off)
	list := []byte("apiVersion: v1\nkind: List\nitems:\n")
	for _, each := range []*suite.Racked{on, off} {
		list = fmt.Appendf(list,
			`- {apiVersion: metal3.io/v1alpha1, kind: BareMetalHost, metadata: {name: %s, uid: u}, status: {provisioning: {state: provisioned}},
   spec: {bmc: {address: %q, credentialsName: bmc}, bootMACAddress: %q, online: %t, automatedCleaningMode: metadata, image: {url: %q}}}
`, each.Name(), each.Host.Spec.BMC.Address, each.Host.Spec.BootMACAddress, each == on, suite.Ubuntu.URL)
	}
	manifests := d.CLI(string(list), "import", "--ironic", "sim").Out
	d.KubectlApply(manifests)
	for _, each := range []*suite.Racked{on, off} {
		d.AwaitReady(&v1alpha1.BareMetalServer{ObjectMeta: d.Meta(each.Name())})
		d.AwaitNode(each, "active")
	}
	d.KubectlApply(manifests)
	d.AwaitReady(on.Host, off.Host)
	d.ExpectUntouched(on, off)
}

func TestAbandonCommandNeedsADeletionAndTellsWhatIsLeft(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id := server.Status.InstanceID
	s.Expect(s.Answering("y", "abandon", "web")).To(suite.Fails("is not being deleted"))
	s.Proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.StartDeleting(server)
	s.Expect(s.Answering("y", "abandon", "OpenStackServers.ironstack.cluster.x-k8s.io/web")).To(suite.Succeeds("/web abandoned: ", id))
	s.ExpectAbsent(server)
	s.Expect(s.Cloud.Status(id)).To(Equal("ACTIVE"))
}

func TestEvacuationsByCommand(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"start only when confirmed, and for a host that exists": {Name: "drill", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Protect()
			at.Expect(at.Answering("", "evacuate", "compute1", "--instanceha", at.Name)).
				To(suite.Fails("CUTS THE POWER of compute1", "not confirmed"))
			at.Expect(at.Answering("y", "evacuate", "Compute_9", "--instanceha", at.Name)).
				To(suite.Fails(v1alpha1.ReasonHostNotFound, "is deleted"))
			at.Eventually(at.Evacuations).Should(BeEmpty())
			at.ExpectUntouched(at.Region.Hosts()...)
			at.Expect(at.Answering("y", "evacuate", "compute1", "--instanceha", at.Name)).To(suite.Succeeds("1 Evacuated"))
			at.ExpectMovedOnce(web)

			// If it were pruned, a synced repository would create it again.
			at.Edit(at.HA, func() { at.HA.Spec.Retention = "0s" })
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.AwaitServicePolls(3)
			at.Expect(at.Evacuations()).To(ConsistOf(HaveField("DeletionTimestamp", BeNil())))
		}},
		"are confirmed off, retried and abandoned": {Name: "stuck", Run: func(at *suite.WatchedSite) {
			lucky, unlucky := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.Region.FailEvacuations(lucky, sim.NoValidHost)
			at.Region.FailEvacuations(unlucky, sim.NoValidHost, sim.NoValidHost)
			at.Host.Machine.SetReachable(false)
			at.Host.Machine.SetPower(false)
			at.Protect("fencingTimeout: 2s", "evacuation: {retries: 0, timeout: 1m}")
			evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.Expect(at.CLI("", "status", "-n", at.Namespace).Out).
				To(MatchRegexp(`InstanceHA stuck .*\n└─HostEvacuation %s +False +compute1, Fencing.* FenceFailed: `, evacuation.Name))

			at.Expect(at.Answering("y", "retry", evacuation.Name)).To(suite.Fails("has not failed"))
			at.Expect(at.Answering("y", "confirm-off", evacuation.Name)).To(suite.Fails("DISKS ARE CORRUPTED", "is Failed", "2 Failed"))
			at.Expect(at.Answering("y", "retry", evacuation.Name)).To(suite.Fails("1 Evacuated, 1 Failed; instance"))
			at.Expect(at.Answering("y", "abandon", evacuation.Name)).To(suite.Succeeds("1 Evacuated, 1 Failed"))
			at.Expect(at.Region.EvacuateCalls()).To(HaveLen(4))
		}},
		"are preceded by a doctor, who only reads": {Name: "doctor", Run: func(at *suite.WatchedSite) {
			fencing := at.Region.Fencing(region.Redfish)
			wrong := fencing["compute2"]
			wrong.Password = "canary-wrong"
			fencing["compute2"], fencing["compute3"] = wrong, at.Region.Fencing(region.IPMI)["compute3"]
			delete(fencing, "compute4")
			admin := &corev1.Secret{ObjectMeta: at.Meta(at.Named("admin"))}
			at.Refresh(admin)
			args := []string{
				"--fencing", at.Saved("fencing.yaml", fencing.SecretData()["fencing.yaml"]), "--cloud", "test", "--clouds",
				at.Saved("clouds.yaml", string(admin.Data["clouds.yaml"])),
			}
			at.Expect(at.Diagnose(1, "", args...)).To(HaveKeyWithValue("BMC of compute1", suite.ContainsAll("failed", "--bmc-ca")))
			at.Expect(at.Diagnose(1, "", append(args, "--bmc-ca", at.Saved("ca.crt", rack.CA()))...)).To(And(
				HaveKeyWithValue("BMC of compute1", HavePrefix("ok")),
				HaveKeyWithValue("BMC of compute2", ContainSubstring("Correct login and passwd")),
				HaveKeyWithValue("BMC of compute3", HavePrefix("ok")),
				HaveKeyWithValue("BMC of compute4", ContainSubstring("an entry of its own"))))
			ha := "{apiVersion: " + v1alpha1.GroupVersion.String() +
				`, kind: InstanceHA, metadata: {name: prod}, spec: {identityRef: {name: admin, cloudName: test},
  fencingSecret: fencing, disableCertificateVerification: true, bareMetalHosts: [{computeHost: compute2, name: r2}, {computeHost: compute4, name: r4}]}}`
			at.Expect(at.Diagnose(0, ha, append(args, "-")...)).To(HaveKeyWithValue("BMC of compute4", ContainSubstring("left to Ironic")))
			at.ExpectUntouched(at.Region.Hosts()...)
		}},
	})
}

func TestStatusShowsOneTreeAndWhatItWaitsFor(t *testing.T) {
	d := suite.StartMetal(t)
	b := d.Blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack = nil
	owner, machine := b.ControlPlane()
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	d.Create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	d.AwaitReason(d.Apply("web", "flavor: huge"), v1alpha1.ReasonReferenceNotFound)
	d.AwaitReason(machine, v1alpha1.ReasonNoHostAvailable)

	all := d.CLI("", "status", "-n", d.Namespace)
	d.Expect(all.Out).To(And(MatchRegexp(`(?m)^OpenStackServer web +False .* ReferenceNotFound: .*"huge"`),
		MatchRegexp(`(?m)^  └─IronstackMachine \S+ +False +NoHostAvailable\n    └─BareMetalServer \S+ +False .*NoHostAvailable: \S`)))
	d.Expect(d.CLI("", "status", "-n", d.Namespace, "absent")).To(suite.Fails(`has no Cluster "absent"`))
	d.Expect(d.CLI("", "status", "-n", d.Namespace, "--as", "nobody")).To(suite.Fails("forbidden"))

	watch, shown := d.Command(suite.IronstackProgram(), "status", "-n", d.Namespace, cluster.Name, "--watch"), gbytes.NewBuffer()
	watch.Stdout = shown
	d.Expect(watch.Start()).To(Succeed())
	d.Eventually(shown).Should(gbytes.Say("NoHostAvailable"))
	d.Register(d.Mount("r1"))
	d.Eventually(shown).Should(gbytes.Say(`└─BareMetalServer \S+ +True +Running\n      └─BareMetalHost r1 +True +Deployed\n`))
	d.Expect(watch.Process.Signal(syscall.SIGINT)).To(Succeed())
	d.Expect(watch.Wait()).To(Succeed())

	var kinds []string
	for nodes := suite.FromJSON[cli.Tree](d.Scenario,
		d.CLI("", "status", "-n", d.Namespace, cluster.Name, "-o", "json").Out).Items; len(nodes) > 0; {
		last := nodes[len(nodes)-1]
		kinds, nodes = append(kinds, last.Kind), last.Children
	}
	d.Expect(kinds).To(HaveExactElements("Cluster", "Machine", "IronstackMachine", "BareMetalServer", "BareMetalHost"))
}

func TestCommandIsAPluginOfKubectlWithCompletion(t *testing.T) {
	s := suite.StartWithoutManager(t)
	s.Create(s.Server("web"))
	plugins := t.TempDir()
	for _, name := range []string{"kubectl-ironstack", "kubectl_complete-ironstack"} {
		s.Expect(os.Symlink(suite.IronstackProgram(), filepath.Join(plugins, name))).To(Succeed())
	}
	kubectl := func(args ...string) ([]byte, error) {
		command := s.Command(filepath.Join(suite.Assets.Kubernetes, "kubectl"), args...)
		command.Env = append(command.Env, "PATH="+plugins)
		return command.Output()
	}
	s.Expect(kubectl("ironstack", "status", "--help")).To(ContainSubstring("kubectl ironstack status [CLUSTER]"))
	s.Expect(kubectl("ironstack", "-n", s.Namespace, "status")).
		To(MatchRegexp("OpenStackServer web +Unknown +the manager has not answered"))
	s.Expect(kubectl("__complete", "ironstack", "reboot", "-n", s.Namespace, "w")).To(HavePrefix("web\n"))
	s.Expect(s.CLI("", "completion", "bash")).To(suite.Succeeds("__start_ironstack"))
	s.Expect(s.CLI("", "version", "-o", "json")).To(suite.Succeeds(`"version": "`))
	s.Expect(s.CLI("", "version", "-o", "yaml")).To(suite.Fails("must be text or json"))
}
