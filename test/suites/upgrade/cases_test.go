//go:build !e2e

package upgrade

import (
	"bytes"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// storedCase says how a released manager is brought to a state, and what today's manager must make of that.
// With no expectation set, it must write nothing, and leave every object as ready as it was.
type storedCase struct {
	// arrange prepares the back ends, both for the recording and for its replay.
	arrange func(*storedSite)

	// record runs under the released manager, which is killed once that has returned and every interruption has struck.
	record        func(*recording)
	interruptions []interruption
	// clusterScoped cases give their objects the watch filter's label, because their manager cannot keep to a namespace.
	clusterScoped bool

	// resume lets the back ends finish the work that they were held at, and waits for what no Ready condition shows.
	resume func(*upgrade)
	// inFlight has the kinds whose objects must become ready.
	inFlight []string
	// changes are all the annotations that must come, go or change in some object.
	changes []string
	// writes are all that today's manager may and must send, and journals all that the rack's machines see.
	writes   []string
	journals map[string][]metal.Kind
	// verify runs after those checks, and may cause further writes.
	verify func(*upgrade)
}

// storedCases are named as their folders, and as their clusters and InstanceHAs.
var storedCases = map[string]storedCase{
	"servers":    {record: recordServers},
	"octavia":    {record: recordClusterBehindOctavia},
	"keepalived": {record: recordClusterBehindKeepalived},
	"hosts": {
		record: recordHosts,
		// The first release had none of these.
		changes: []string{"root-disk", "root-disk-hints", "used-by"},
	},
	"services": {record: recordServices, clusterScoped: true, verify: verifyServices},
	"evacuated": {record: func(r *recording) {
		r.protectAndCrash()
		r.AwaitEvacuation(failingHost, v1alpha1.EvacuationCompleted)
		r.AwaitReady(r.HA)
	}},

	"busy-servers": {
		record: recordBusyServers,
		interruptions: []interruption{
			{selects: having(suite.Boots, `"unsent"`)},
			{selects: having(suite.Boots, `"unanswered"`), lands: true},
			{selects: suite.AsksTo("reboot"), lands: true},
			{selects: suite.InstanceDrops, lands: true},
		},
		inFlight: []string{"OpenStackServer"},
		changes:  []string{"attempt", "instance-id", "port-ids", "volume-ids"},
		writes: []string{
			"DELETE trunks/deleting-0", "DELETE ports/deleting-0",
			// The request for the instance could still land, so the attempt is given up, and the next has resources of its own.
			"DELETE trunks/unsent-0", "DELETE ports/unsent-0", "DELETE volumes/unsent-root",
			"POST volumes unsent-root", "POST ports unsent-0", "POST trunks unsent-0", "POST servers unsent",
		},
		verify: func(u *upgrade) {
			u.AwaitReboot(&v1alpha1.OpenStackServer{ObjectMeta: u.Meta("rebooting")}, "once", v1alpha1.RebootUnconfirmed)
		},
	},
	"busy-pool": {
		record: func(r *recording) {
			r.Create(r.pool())
			r.ClaimFloatingIP("claim")
		},
		interruptions: []interruption{{selects: suite.FloatingMakes, lands: true}},
		resume: func(u *upgrade) {
			address := u.AwaitAddress(&ipamv1.IPAddressClaim{ObjectMeta: u.Meta("claim")})
			u.Expect(u.Cloud.FloatingIPs()).To(ConsistOf(HaveField("FloatingIP", address.Spec.Address)))
		},
		inFlight: []string{"OpenStackFloatingIPPool"},
		changes:  []string{"loose-attempts"},
	},
	"half-made": {
		record:        func(r *recording) { r.ApplyCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups) },
		interruptions: []interruption{{selects: suite.BalancerMakes, lands: true}},
		inFlight:      []string{"IronstackCluster"},
		changes:       []string{"resources"},
		writes: []string{
			"POST lbaas/listeners stored-half-made-half-made-api-6443", "POST lbaas/pools stored-half-made-half-made-api-6443",
			"POST lbaas/healthmonitors port/6443 [ironstack-mark:ID.1]", "POST floatingips", "PUT floatingips/ID",
		},
	},
	"busy-hosts": {
		record: recordBusyHosts,
		resume: func(u *upgrade) {
			u.metal.AwaitNodeListings()
			u.releaseHolds()
		},
		inFlight: []string{"BareMetalHost", "BareMetalServer"},
		changes:  []string{"attempt", "claim", "claim-mark", "deployed", "last-erase", "root-disk", "state", "used-by"},
		writes:   provides("inspecting"),
		journals: map[string][]metal.Kind{
			"inspecting": {metal.Inspected, metal.PoweredOff},
			"deploying":  {metal.ImageWritten, metal.PoweredOff, metal.PoweredOn},
			"cleaning":   {metal.Erased, metal.Erased, metal.PoweredOff},
		},
	},
	"fencing": {
		record:        (*recording).protectAndCrash,
		interruptions: []interruption{{selects: faultproxy.Calls("PUT", "/os-services/.*"), lands: true}},
		resume:        (*upgrade).awaitEvacuated,
		inFlight:      []string{"InstanceHA", "HostEvacuation"},
		changes:       []string{"down-time", "fence", "requests", "timeline"},
		writes:        append([]string{"POST servers/first/action evacuate", "POST servers/second/action evacuate"}, endOfEvacuation...),
	},
	"evacuating": {
		arrange: func(at *storedSite) { at.holds = append(at.holds, at.Region.HoldEvacuations()) },
		record: func(r *recording) {
			r.protectAndCrash()
			r.Eventually(r.Region.EvacuateCalls).Should(HaveLen(2))
		},
		interruptions: []interruption{{selects: suite.Evacuates, lands: true}},
		resume: func(u *upgrade) {
			u.AwaitMore(u.AdminTap, faultproxy.Calls("GET", "/os-migrations"), 2)
			u.releaseHolds()
			u.awaitEvacuated()
		},
		inFlight: []string{"InstanceHA", "HostEvacuation"},
		changes:  []string{"timeline"},
		writes:   endOfEvacuation,
	},
	"remediation": {record: recordRemediation, verify: verifyRemediation},
}

// endOfEvacuation begins with the fence that any manager repeats after a restart. The host is off already.
var endOfEvacuation = []string{"BMC compute1 off", "BMC compute1 on", "PUT os-services/compute1", "PUT os-services/compute1 enabled"}

// provides returns the writes that make a node available.
func provides(node string) []string {
	return []string{"PATCH nodes/" + node + " /automated_clean /extra/ironstack-request", "PUT nodes/" + node + "/states/provision provide"}
}

func (c storedCase) isInFlight(object client.Object) bool {
	return slices.Contains(c.inFlight, object.GetObjectKind().GroupVersionKind().Kind)
}

// having narrows a matcher to the requests with a text in their body.
func having(selects faultproxy.Matcher, text string) faultproxy.Matcher {
	return func(r faultproxy.Request) bool { return selects(r) && bytes.Contains(r.Body, []byte(text)) }
}

func (r *recording) pool() *v1alpha1.OpenStackFloatingIPPool {
	return r.FloatingIPPool("{reclaimPolicy: Delete, identityRef: {name: " + r.Named("cloud") + ", cloudName: test}}")
}

func recordServers(r *recording) {
	pool := r.pool()
	r.Create(pool)
	r.SetSecret("boot", map[string]string{"value": "#cloud-config\n{}\n"})
	web := r.Apply("web", suite.OneOfEach, "{userDataRef: {name: boot}, tags: [ours], floatingIPPoolRef: {name: public}}")
	stopped, rebooted := r.Apply("stopped", "power: Stopped"), r.Running("rebooted")
	r.Annotate(rebooted, v1alpha1.RebootAnnotation, "once")
	r.AwaitReboot(rebooted, "once", v1alpha1.RebootDone)
	r.AwaitAddress(r.ClaimFloatingIP("claim"))
	r.AwaitState(stopped, "SHUTOFF")
	r.AwaitReady(web, stopped, rebooted, pool)
}

func recordBusyServers(r *recording) {
	rebooting, deleting := r.Running("rebooting"), r.Running("deleting", suite.OneOfEach)
	r.Annotate(rebooting, v1alpha1.RebootAnnotation, "once")
	r.StartDeleting(deleting)
	r.Apply("unsent", suite.OneOfEach)
	r.Apply("unanswered", suite.OneOfEach)
}

func recordClusterBehindOctavia(r *recording) {
	r.PlayWorkload(r.Cloud.Guests)
	c := r.ProvisionedCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups,
		"bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}")
	controlPlane, worker := r.ApplyControlPlane("first"), r.ApplyNode("worker", func(n suite.Node) {
		n.Spec.OpenStack.ManagedServerGroup = &v1alpha1.ManagedServerGroup{}
	})
	machineTemplate, clusterTemplate := r.Blueprint().Template("small"), &v1alpha1.IronstackClusterTemplate{ObjectMeta: r.Meta("class")}
	clusterTemplate.Spec.Template.Spec = r.Blueprint().Infrastructure().Spec
	r.Create(machineTemplate, clusterTemplate)
	r.AwaitNodes(controlPlane, worker)
	r.AwaitNodeReady(controlPlane.Owner, worker.Owner)
	r.AwaitBastion(c, v1alpha1.ReasonReady)
	r.Await(c.IronstackCluster, func(g Gomega) { g.Expect(c.Status.APIServer.Members).To(HaveLen(1)) })
	r.AwaitReady(c.IronstackCluster, machineTemplate, clusterTemplate)
}

func recordClusterBehindKeepalived(r *recording) {
	r.PlayWorkload(r.Cloud.Guests)
	c := r.ProvisionedCluster(suite.ByKeepalived, suite.OwnNetwork, suite.OwnGroups)
	controlPlane := r.ApplyControlPlane("first")
	r.AwaitNodes(controlPlane)
	r.AwaitNodeReady(controlPlane.Owner)
	r.AwaitReady(c.IronstackCluster)
}

func (r *recording) addExternalIronic() *v1alpha1.Ironic {
	return r.Ironic("sim", "external: {identityRef: {name: ironic, cloudName: sim}}")
}

func recordHosts(r *recording) {
	d, ironic := r.metal, r.addExternalIronic()
	free, occupied, deployed, kept := r.machines["free"], r.machines["occupied"], r.machines["deployed"], r.machines["kept"].PinRoot()
	d.Offer(r.machines["node"])
	b := r.Blueprint()
	infrastructure := b.Infrastructure()
	owner, machine := b.ControlPlane()
	infrastructure.Spec.OpenStack = nil
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	r.Create(infrastructure, b.Cluster(), b.Bootstrap(), machine, owner)
	r.AwaitReady(machine, infrastructure)

	d.Register(occupied)
	d.Offer(free, deployed, kept)
	d.DeployOn([]*suite.Racked{deployed})
	r.Remove(d.DeployOn([]*suite.Racked{kept}, "automatedCleaningMode: None")[0])
	d.AwaitFree(kept)
	r.AwaitReason(occupied.Host, v1alpha1.ReasonHostOccupied)
	r.AwaitReady(ironic, deployed.Host)
}

func recordBusyHosts(r *recording) {
	d, ironic := r.metal, r.addExternalIronic()
	inspecting, deploying, cleaning := r.machines["inspecting"], r.machines["deploying"], r.machines["cleaning"]
	d.Register(inspecting)
	d.Offer(deploying, cleaning)
	d.Ask("deploying", "hostName: deploying")
	r.StartDeleting(d.DeployOn([]*suite.Racked{cleaning})[0])
	d.AwaitNode(inspecting, "inspect wait")
	d.AwaitNode(deploying, "wait call-back")
	d.AwaitNode(cleaning, "clean wait")
	d.AwaitNodeListings()
	r.AwaitReady(ironic)
}

func (u *upgrade) releaseHolds() {
	for _, release := range u.holds {
		release()
	}
}

func recordServices(r *recording) {
	labels := map[string]string{clusterv1.WatchLabel: r.Namespace}
	ironic := r.Ironic("deployed", "keystone: {identityRef: {name: %s, cloudName: test}}, "+suite.Provisioning, r.Named("admin"))
	group := r.Group("group", suite.Pooled)
	r.AwaitVerdict(r.Service("web", group, suite.LoadBalancer), v1alpha1.ReasonAccepted, "192.0.2.10")
	r.AwaitPlan(group, "192.0.2.10")

	shared := &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: r.Namespace, Labels: labels},
		Spec: suite.Decode[v1alpha1.OpenStackClusterIdentitySpec](r.Scenario,
			"secretRef: {namespace: %s, name: %s}, namespaceSelector: {}", r.Namespace, r.Named("cloud")),
	}
	server := r.Server("web", "identityRef: {type: ClusterIdentity, name: "+shared.Name+", cloudName: test}")
	server.Labels = labels
	r.Create(shared, server)
	r.AwaitReady(shared, server)
	r.Deployed(ironic)
	r.Eventually(r.Cloud.Marked).WithArguments(ironic.Annotations[v1alpha1.MarkAnnotation]).Should(ConsistOf("service", "user"))
}

func verifyServices(u *upgrade) {
	u.AwaitVerdict(&corev1.Service{ObjectMeta: u.Meta("web")}, v1alpha1.ReasonAccepted, "192.0.2.10")
	// The certificates are left out, because the fixture's run out and are then renewed.
	for _, key := range []string{"password", "rpc-password", "service-password", "salt"} {
		u.expectKept("Secret deployed-keys", "data", key)
	}
	u.expectKept("Service deployed", "spec", "clusterIP")
}

func (r *recording) protectAndCrash() {
	r.Protect()
	r.crashHost()
}

func (u *upgrade) awaitEvacuated() {
	u.Expect(u.AwaitEvacuation(failingHost, v1alpha1.EvacuationCompleted).Status.Summary).To(HavePrefix("2 Evacuated"))
	u.Expect(u.Region.EvacuateCalls()).To(HaveLen(2), "those of both managers together")
	u.Expect(u.Region.Host(failingHost).InService()).To(BeTrue())
}

func recordRemediation(r *recording) {
	nodes, b := r.PlayWorkload(r.Cloud.Guests), r.Blueprint()
	r.Cluster()
	controlPlane, worker := r.ApplyControlPlane("first"), r.ApplyNode("worker")
	r.AwaitNodeReady(controlPlane.Owner, worker.Owner)
	r.Silence(nodes, worker.Owner)
	check, template := b.HealthCheck()
	// No load on the test's machine may use it up.
	template.Spec.Template.Spec.BootTimeout = "1h"
	r.Create(template, check)
	token := r.AwaitStep(worker.Owner, v1alpha1.ReasonRebooting).Status.Record.ID + ".1"
	server := &v1alpha1.OpenStackServer{ObjectMeta: r.Meta(worker.Name)}
	r.AwaitReboot(server, token, v1alpha1.RebootDone)
	r.AwaitReady(server, worker.IronstackMachine, template)
}

// verifyRemediation ends the waits. The stored reboot counts, so there is no second one.
func verifyRemediation(u *upgrade) {
	request := &v1alpha1.InstanceHARemediation{ObjectMeta: u.Meta(u.Named("worker"))}
	u.Expect(u.Kube.Patch(u.Ctx, request, u.SpecPatch("bootTimeout: 1s, silenceTimeout: 0s"))).To(Succeed())
	u.Eventually(u.Events).Should(ContainElement(HavePrefix("HandedBack: ")))
	u.Expect(u.writes()).To(BeEmpty())
}
