package suites

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// dataCentre is a scenario with a rack and a simulated Ironic of its own, which its Ironic "sim" leads to.
type dataCentre struct {
	*scenario
	rack    *sim.Rack
	backend *sim.Ironic
	front   *faultproxy.Proxy
	service *v1alpha1.Ironic
}

// smallPage makes even a small rack take several pages.
const smallPage = 8

var bmcLogin = metal.Login{Username: "root", Password: "canary-bmc"}

// addRack also makes the Secret "bmc", which opens every BMC.
func addRack(s *scenario, pageSize int) *dataCentre {
	s.t.Helper()
	d := &dataCentre{scenario: s, rack: &sim.Rack{}}
	// A host takes seconds to get anywhere, and quicker looks from so many scenarios would only slow the API server.
	s.SetDefaultEventuallyPollingInterval(time.Second)
	var err error
	d.backend, err = sim.StartIronic(sim.IronicOptions{
		Rack: d.rack, Password: "canary-ironic", Step: 100 * time.Millisecond, PowerSync: 300 * time.Millisecond, MaxLimit: pageSize,
	})
	s.Expect(err).NotTo(HaveOccurred())
	d.front, err = faultproxy.StartFor("baremetal", d.backend.URL(), faultproxy.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	d.backend.SetURL(d.front.URL("baremetal", ""))
	s.t.Cleanup(d.closeRack)
	s.setSecret("ironic", map[string]string{"clouds.yaml": d.backend.CloudsYAML("sim")})
	d.setLogin("bmc", bmcLogin)
	d.service = s.ironic("sim", "external: {identityRef: {name: ironic, cloudName: sim}}")
	return d
}

// closeRack checks that no password shows on a host or a server, and tells how things stood if the test failed.
func (d *dataCentre) closeRack() {
	d.ctx = context.WithoutCancel(d.ctx)
	hosts, servers := d.allHosts(), d.allServers()
	d.killManager()
	d.front.Close()
	d.Expect(d.backend.Close()).To(Succeed())
	if d.t.Failed() {
		var lines []string
		for _, host := range hosts {
			lines = append(lines, fmt.Sprintf("host %s: %+v %s", host.Name, host.Status.Record, readiness(&host)))
		}
		for _, server := range servers {
			lines = append(lines, fmt.Sprintf("server %s: %+v %s", server.Name, server.Status.Record, readiness(&server)))
		}
		for _, node := range d.backend.Nodes() {
			lines = append(lines, fmt.Sprintf("node %s: %s, %s, maintenance %t: %s",
				node.Name, node.ProvisionState, node.PowerState, node.Maintenance, node.LastError))
		}
		for _, machine := range d.rack.Machines() {
			lines = append(lines, fmt.Sprintf("machine %s: %v", machine.Name(), machine.Journal()))
		}
		d.t.Logf("the rack:\n%.8000s", strings.Join(lines, "\n"))
	}
	d.Expect(json.Marshal([]any{hosts, servers})).NotTo(ContainSubstring("canary"))
}

func readiness(object reconcile.Object) string {
	if ready := reconcile.Ready(object); ready != nil {
		return ready.Reason + ": " + ready.Message
	}
	return ""
}

func (d *dataCentre) allHosts() []v1alpha1.BareMetalHost {
	var hosts v1alpha1.BareMetalHostList
	d.Expect(d.kube.List(d.ctx, &hosts, client.InNamespace(d.namespace))).To(Succeed())
	return hosts.Items
}

func (d *dataCentre) allServers() []v1alpha1.BareMetalServer {
	var servers v1alpha1.BareMetalServerList
	d.Expect(d.kube.List(d.ctx, &servers, client.InNamespace(d.namespace))).To(Succeed())
	return servers.Items
}

func (d *dataCentre) setLogin(secret string, login metal.Login) {
	d.t.Helper()
	d.setSecret(secret, map[string]string{"username": login.Username, "password": login.Password})
}

// racked is a machine and the BareMetalHost that stands for it.
type racked struct {
	*metal.Machine
	host *v1alpha1.BareMetalHost
	read int
}

// news returns what has been done to the machine since the last call.
func (r *racked) news() metal.Journal {
	unread := r.Journal()[r.read:]
	r.read += len(unread)
	return unread
}

func (r *racked) disk(index int) metal.Content { return r.Hardware().Disks[index].Content }

// bmcHost names a BMC. Hosts of all scenarios share one API server, so no two may have the same.
func (d *dataCentre) bmcHost(name string) string { return name + "." + d.namespace + ".example" }

// mount racks a typical machine that is off, and returns it with a host that is yet to be created.
func (d *dataCentre) mount(name string, fields ...string) *racked {
	d.t.Helper()
	hardware := metal.Typical(d.bmcHost(name))
	r := &racked{Machine: metal.New(metal.Spec{Name: name, Hardware: hardware, Login: bmcLogin})}
	d.rack.Plug(d.bmcHost(name), r.Machine)
	r.host = &v1alpha1.BareMetalHost{ObjectMeta: d.watched(name), Spec: overlay[v1alpha1.BareMetalHostSpec](d.scenario, fmt.Sprintf(
		`{ironicRef: {name: sim}, bootMACAddress: %q, bmc: {address: "redfish://%s/redfish/v1/Systems/1", credentialsName: bmc}}`,
		hardware.NICs[0].MAC, d.bmcHost(name)), fields)}
	return r
}

// watched is for an object that the scenario's manager acts on, whether it keeps to a namespace or to a filter.
func (d *dataCentre) watched(name string) metav1.ObjectMeta {
	meta := d.meta(name)
	meta.Labels = map[string]string{clusterv1.WatchLabel: d.namespace}
	return meta
}

// register creates hosts. Those that boot no agent to show their disks blank get the consent that they then need, which is no news.
func (d *dataCentre) register(machines ...*racked) {
	d.t.Helper()
	var unchecked []*racked
	for _, machine := range machines {
		d.create(machine.host)
		if machine.host.Spec.Inspection != v1alpha1.InspectionInBand {
			unchecked = append(unchecked, machine)
		}
	}
	d.consent(unchecked...)
	d.awaitFree(unchecked...)
	forget(unchecked...)
}

func (d *dataCentre) consent(machines ...*racked) {
	d.t.Helper()
	for _, machine := range machines {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
		d.annotate(machine.host, v1alpha1.ConsentAnnotation, v1alpha1.ConsentToSystem)
	}
}

func (d *dataCentre) awaitFree(machines ...*racked) {
	d.t.Helper()
	for _, machine := range machines {
		d.await(machine.host, func(g Gomega) {
			g.Expect(readiness(machine.host)).To(HavePrefix(v1alpha1.ReasonReady + ":"))
			g.Expect(machine.host.Status.State).To(Equal(v1alpha1.HostFree))
		})
	}
}

// offer registers machines, and waits until they can be claimed. What that took is no longer news.
func (d *dataCentre) offer(machines ...*racked) {
	d.t.Helper()
	d.register(machines...)
	d.awaitFree(machines...)
	forget(machines...)
}

func forget(machines ...*racked) {
	for _, machine := range machines {
		machine.news()
	}
}

var ubuntu = env.DiskImage("ubuntu")

// metalServer returns a server with the image ubuntu, for any host.
func (d *dataCentre) metalServer(name string, fields ...string) *v1alpha1.BareMetalServer {
	d.t.Helper()
	return &v1alpha1.BareMetalServer{ObjectMeta: d.watched(name), Spec: overlay[v1alpha1.BareMetalServerSpec](d.scenario,
		fmt.Sprintf("image: {url: %q, checksum: %q}", ubuntu.URL, ubuntu.Checksum), fields)}
}

// ask creates such a server.
func (d *dataCentre) ask(name string, fields ...string) *v1alpha1.BareMetalServer {
	d.t.Helper()
	server := d.metalServer(name, fields...)
	d.create(server)
	return server
}

// deployOn puts a server of the same name on each machine, and waits until all are ready. That is then no longer news.
func (d *dataCentre) deployOn(machines []*racked, fields ...string) (servers []*v1alpha1.BareMetalServer) {
	d.t.Helper()
	for _, machine := range machines {
		servers = append(servers, d.ask(machine.Name(), append([]string{"hostName: " + machine.Name()}, fields...)...))
	}
	for _, server := range servers {
		d.awaitReady(server)
	}
	forget(machines...)
	return servers
}

// awaitMessage waits until an object's Ready condition has a reason, and a message with all the given parts.
func (d *dataCentre) awaitMessage(object reconcile.Object, reason string, parts ...string) {
	d.t.Helper()
	d.await(object, func(g Gomega) {
		g.Expect(readiness(object)).To(HavePrefix(reason + ":"))
		for _, part := range parts {
			g.Expect(readiness(object)).To(ContainSubstring(part))
		}
	})
}

func nodeListings(r faultproxy.Request) bool {
	return r.Method == http.MethodGet && r.Path == "/v1/nodes" && !strings.Contains(r.Query, "marker=")
}

// awaitNodeListings gives the manager the time, and the news, to do what it should not.
func (d *dataCentre) awaitNodeListings() {
	d.t.Helper()
	d.awaitMore(d.front, nodeListings, 2)
}

// expectUntouched checks that the machines have seen nothing even after that.
func (d *dataCentre) expectUntouched(machines ...*racked) {
	d.t.Helper()
	d.awaitNodeListings()
	for _, machine := range machines {
		d.Expect(machine.news()).To(BeEmpty(), machine.Name())
	}
}

// guests returns each instance and each machine that runs.
func (d *dataCentre) guests(ctx context.Context) []env.Guest {
	return append(d.cloud.Guests(ctx), env.GuestsOn(d.rack.Machines())...)
}
