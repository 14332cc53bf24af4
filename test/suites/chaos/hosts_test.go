//go:build !e2e

package chaos

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/chaos"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// metalCycle enrols a host, deploys it, adopts it after the loss of Ironic's database, cleans it and removes it.
// Beside it stand a spare that a second claim would take, and a machine that runs a stranger's system.
func metalCycle(r *trial) {
	d := suite.AddRack(r.Scenario, suite.SmallPage)
	defer r.end()
	machine, spare, stranger := d.Mount("web"), d.Mount("spare"), d.Mount("stranger").RunLegacy()
	spare.Refit(func(h *metal.Hardware) { h.CPUs *= 2 })
	d.Register(stranger)
	d.Offer(spare)
	r.begin(d.Front)

	d.Register(machine)
	r.reach(func() { d.AwaitFree(machine, spare) })
	d.Expect(machine.News().Of(metal.Inspected, metal.Erased).Kinds()).To(HaveExactElements(metal.Inspected))
	server := d.Ask("web")
	r.reach(func() { d.AwaitReady(server, machine.Host, spare.Host) })
	// The smaller host is passed over if it has lost its status at that moment. Either way, one is written and the other is not.
	if server.Status.Record.Host == spare.Host.Name {
		machine, spare = spare, machine
	}
	d.Expect(machine.News().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.ImageWritten))

	machine.Store("ceph")
	d.Backend.LoseDatabase()
	r.reach(func() {
		d.AwaitNode(machine, "active")
		d.AwaitNode(spare, "available")
		d.AwaitReady(server, machine.Host, spare.Host)
		d.AwaitReason(stranger.Host, v1alpha1.ReasonHostOccupied)
	})
	d.Expect(machine.News()).To(BeEmpty(), "a deployed host is neither wiped nor rebooted")
	d.Expect(d.Node(machine).MACs).To(ContainElement(machine.Hardware().NICs[0].MAC))

	d.StartDeleting(server)
	r.reach(func() {
		d.AwaitGone(server)
		d.AwaitFree(machine)
	})
	d.Expect(machine.News().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Erased))
	d.Expect(machine.Contents()).To(HaveExactElements(metal.Content{}, suite.Ceph))

	d.StartDeleting(machine.Host)
	r.reach(func() { d.AwaitGone(machine.Host) })
	d.Expect(d.Backend.Nodes()).To(ConsistOf(HaveField("Name", HaveSuffix("~"+spare.Name())), HaveField("Name", HaveSuffix("~stranger"))))
	d.Expect(append(spare.News(), stranger.News()...)).To(BeEmpty())
}

// tapBMC puts a tap before the BMC of the host that is to fail.
func tapBMC(at *suite.WatchedSite) *faultproxy.Proxy {
	fencing, trusted := at.Region.Fencing(region.Redfish), x509.NewCertPool()
	entry := fencing[at.Host.Name]
	trusted.AppendCertsFromPEM([]byte(rack.CA()))
	front, err := faultproxy.StartBefore("bmc", "https://"+net.JoinHostPort(entry.Address, entry.Port),
		&http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true})
	at.Expect(err).NotTo(HaveOccurred())
	at.T.Cleanup(front.Close)
	entry.Address, entry.Port, _ = net.SplitHostPort(front.Address())
	fencing[at.Host.Name] = entry
	at.SetSecret(at.Named("ca"), map[string]string{"ca.crt": rack.CA() + string(front.CA())})
	at.SetFencing(fencing)
	return front
}

// evacuationCycle crashes a host, and sees it fenced, emptied and back in service. The region itself fails an evacuation
// that is unfenced or overlaps another.
func evacuationCycle(r *trial) {
	at := suite.Watch(r.Simulate(r.T, "site", sim.Options{}), "")
	defer r.end()
	bmc, others := tapBMC(at), at.Region.Hosts()[1:]
	running := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	stopped := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true, Status: "SHUTOFF"})
	local := at.Host.AddInstance(sim.InstanceSpec{})
	stranger := others[0].AddInstance(sim.InstanceSpec{})
	r.begin(at.AdminTap, bmc)

	at.ApplyInstanceHA(suite.QuickTimings)
	r.reach(func() { at.AwaitReady(at.HA) })
	at.Host.Crash()
	r.reach(func() {
		at.Expect(at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted).Status.Summary).To(HavePrefix("2 Evacuated"))
		at.AwaitReady(at.HA)
	})
	at.ExpectMovedOnce(running, stopped)
	at.Expect(at.Region.Guest(running).Runs).To(BeTrue())
	at.Expect(at.Region.Guest(stopped).Status).To(Equal("SHUTOFF"))
	at.ExpectStartedOnce(local)
	at.Expect(at.Host.InService()).To(BeTrue())
	at.Expect(at.Host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
	at.Expect(len(at.Evacuations())).To(Equal(1), "the number of evacuations")
	at.ExpectUntouched(others...)

	at.StartDeleting(at.HA)
	r.reach(func() { at.AwaitGone(at.HA) })
	r.expectUnnamed(stranger)
}

// remediationCycle hangs a worker, which a reboot does not cure, and sees it powered off, tainted and replaced.
func remediationCycle(r *trial) {
	nodes, b := r.PlayWorkload(r.Cloud.Guests), r.Blueprint()
	workloadTap, diverted := r.Divert(chaos.Workload, r.Workload().Kubeconfig)
	kubeconfig := &corev1.Secret{ObjectMeta: r.Meta(r.Name + "-kubeconfig")}
	r.Edit(kubeconfig, func() { kubeconfig.Data["value"] = diverted })
	cluster, _ := r.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.Workers("small", 1)
	r.Create(controlPlaneMachine, controlPlane, b.Template("small"), workers)
	patient := r.AwaitMachines(workers)[0]
	r.Await(controlPlane, func(g Gomega) { g.Expect(controlPlane.Spec.ProviderID).NotTo(BeEmpty()) })
	// This matcher only looks on.
	workloadTap.Always(func(request faultproxy.Request) bool {
		if strings.Contains(string(request.Body), corev1.TaintNodeOutOfService) && suite.Simulator.Guest(suite.InstanceOf(patient)).Runs {
			r.T.Error("the Node was tainted while its instance ran")
		}
		return false
	}, nil)
	nodes.Hang(patient.Name)
	r.Await(patient, func(g Gomega) {
		g.Expect(patient.Status.Conditions).To(ContainElement(HaveField("Reason", "NodeReadyUnknown")))
	})
	r.begin(r.Proxy, workloadTap)

	r.HealthCheckWithLimits("{bootTimeout: 3s}")
	r.reach(func() { r.AwaitMachines(workers, patient) })
	r.end()
	r.Expect(suite.Simulator.Guest(suite.InstanceOf(patient)).Boots).To(BeNumerically("<=", 2), "one reboot at most")
	r.Expect(r.Cloud.Inventory()).To(ConsistOf(HavePrefix("instance "), HavePrefix("instance "), HavePrefix("port "), HavePrefix("port ")))
	r.expectUnnamed(suite.InstanceOf(controlPlane))
	r.RemoveAll(cluster)
}
