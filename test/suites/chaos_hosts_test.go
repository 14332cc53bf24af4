//go:build !e2e

package suites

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
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// metalCycle enrols a host, deploys it, adopts it after the loss of Ironic's database, cleans it and removes it.
// Beside it stand a spare that a second claim would take, and a machine that runs a stranger's system.
func metalCycle(r *trial) {
	d := addRack(r.scenario, smallPage)
	defer r.end()
	machine, spare, stranger := d.mount("web"), d.mount("spare"), d.mount("stranger").runLegacy()
	spare.Refit(func(h *metal.Hardware) { h.CPUs *= 2 })
	d.register(stranger)
	d.offer(spare)
	r.begin(d.front)

	d.register(machine)
	r.reach(func() { d.awaitFree(machine, spare) })
	d.Expect(machine.news().Of(metal.Inspected, metal.Erased).Kinds()).To(HaveExactElements(metal.Inspected))
	server := d.ask("web")
	r.reach(func() { d.awaitReady(server, machine.host, spare.host) })
	// The smaller host is passed over if it has lost its status at that moment. Either way, one is written and the other is not.
	if server.Status.Record.Host == spare.host.Name {
		machine, spare = spare, machine
	}
	d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.ImageWritten))

	machine.store("ceph")
	d.backend.LoseDatabase()
	r.reach(func() {
		d.awaitNode(machine, "active")
		d.awaitNode(spare, "available")
		d.awaitReady(server, machine.host, spare.host)
		d.awaitReason(stranger.host, v1alpha1.ReasonHostOccupied)
	})
	d.Expect(machine.news()).To(BeEmpty(), "a deployed host is neither wiped nor rebooted")
	d.Expect(d.node(machine).MACs).To(ContainElement(machine.Hardware().NICs[0].MAC))

	d.startDeleting(server)
	r.reach(func() {
		d.awaitGone(server)
		d.awaitFree(machine)
	})
	d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Erased))
	d.Expect(machine.contents()).To(HaveExactElements(metal.Content{}, ceph))

	d.startDeleting(machine.host)
	r.reach(func() { d.awaitGone(machine.host) })
	d.Expect(d.backend.Nodes()).To(ConsistOf(HaveField("Name", HaveSuffix("~"+spare.Name())), HaveField("Name", HaveSuffix("~stranger"))))
	d.Expect(append(spare.news(), stranger.news()...)).To(BeEmpty())
}

// tapBMC puts a tap before the BMC of the host that is to fail.
func (at *watchedSite) tapBMC() *faultproxy.Proxy {
	fencing, trusted := at.region.Fencing(region.Redfish), x509.NewCertPool()
	entry := fencing[at.host.Name]
	trusted.AppendCertsFromPEM([]byte(rack.CA()))
	front, err := faultproxy.StartBefore("bmc", "https://"+net.JoinHostPort(entry.Address, entry.Port),
		&http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true})
	at.Expect(err).NotTo(HaveOccurred())
	at.t.Cleanup(front.Close)
	entry.Address, entry.Port, _ = net.SplitHostPort(front.Address())
	fencing[at.host.Name] = entry
	at.setSecret(at.named("ca"), map[string]string{"ca.crt": rack.CA() + string(front.CA())})
	at.setFencing(fencing)
	return front
}

// evacuationCycle crashes a host, and sees it fenced, emptied and back in service. The region itself fails an evacuation
// that is unfenced or overlaps another.
func evacuationCycle(r *trial) {
	at := watch(r.simulate(r.t, "site", sim.Options{}), "")
	defer r.end()
	bmc, others := at.tapBMC(), at.region.Hosts()[1:]
	running := at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	stopped := at.host.AddInstance(sim.InstanceSpec{OnVolume: true, Status: "SHUTOFF"})
	local := at.host.AddInstance(sim.InstanceSpec{})
	stranger := others[0].AddInstance(sim.InstanceSpec{})
	r.begin(at.adminTap, bmc)

	at.applyInstanceHA(quickly)
	r.reach(func() { at.awaitReady(at.ha) })
	at.host.Crash()
	r.reach(func() {
		at.Expect(at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted).Status.Summary).To(HavePrefix("2 Evacuated"))
		at.awaitReady(at.ha)
	})
	at.expectMovedOnce(running, stopped)
	at.Expect(at.region.Guest(running).Runs).To(BeTrue())
	at.Expect(at.region.Guest(stopped).Status).To(Equal("SHUTOFF"))
	at.expectStartedOnce(local)
	at.Expect(at.host.InService()).To(BeTrue())
	at.Expect(at.host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
	at.Expect(len(at.evacuations())).To(Equal(1), "the number of evacuations")
	at.expectUntouched(others...)

	at.startDeleting(at.ha)
	r.reach(func() { at.awaitGone(at.ha) })
	r.expectUnnamed(stranger)
}

// remediationCycle hangs a worker, which a reboot does not cure, and sees it powered off, tainted and replaced.
func remediationCycle(r *trial) {
	nodes, b := r.playWorkload(r.cloud.Guests), r.blueprint()
	workloadTap, diverted := r.divert(chaos.Workload, world.workload.Kubeconfig)
	kubeconfig := &corev1.Secret{ObjectMeta: r.meta(r.name + "-kubeconfig")}
	r.edit(kubeconfig, func() { kubeconfig.Data["value"] = diverted })
	cluster, _ := r.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.Workers("small", 1)
	r.create(controlPlaneMachine, controlPlane, b.Template("small"), workers)
	patient := r.awaitMachines(workers)[0]
	r.await(controlPlane, func(g Gomega) { g.Expect(controlPlane.Spec.ProviderID).NotTo(BeEmpty()) })
	// This matcher only looks on.
	workloadTap.Always(func(request faultproxy.Request) bool {
		if strings.Contains(string(request.Body), corev1.TaintNodeOutOfService) && simulator.Guest(instanceOf(patient)).Runs {
			r.t.Error("the Node was tainted while its instance ran")
		}
		return false
	}, nil)
	nodes.hang(patient.Name)
	r.await(patient, func(g Gomega) {
		g.Expect(patient.Status.Conditions).To(ContainElement(HaveField("Reason", "NodeReadyUnknown")))
	})
	r.begin(r.proxy, workloadTap)

	r.healthCheckWithLimits("{bootTimeout: 3s}")
	r.reach(func() { r.awaitMachines(workers, patient) })
	r.end()
	r.Expect(simulator.Guest(instanceOf(patient)).Boots).To(BeNumerically("<=", 2), "one reboot at most")
	r.Expect(r.cloud.Inventory()).To(ConsistOf(HavePrefix("instance "), HavePrefix("instance "), HavePrefix("port "), HavePrefix("port ")))
	r.expectUnnamed(instanceOf(controlPlane))
	r.removeAll(cluster)
}
