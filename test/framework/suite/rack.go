package suite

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

// DataCentre is a scenario with a rack and a simulated Ironic of its own, which its Ironic "sim" leads to.
type DataCentre struct {
	*Scenario
	Rack    *sim.Rack
	Backend *sim.Ironic
	Front   *faultproxy.Proxy
	Service *v1alpha1.Ironic
}

// SmallPage makes even a small rack take several pages.
const SmallPage = 8

var BmcLogin = metal.Login{Username: "root", Password: "canary-bmc"}

// AddRack also makes the Secret "bmc", which opens every BMC.
func AddRack(s *Scenario, pageSize int) *DataCentre {
	s.T.Helper()
	d := &DataCentre{Scenario: s, Rack: &sim.Rack{}}
	// A host takes seconds to get anywhere, and quicker looks from so many scenarios would only slow the API server.
	s.SetDefaultEventuallyPollingInterval(time.Second)
	var err error
	d.Backend, err = sim.StartIronic(sim.IronicOptions{
		Rack: d.Rack, Password: "canary-ironic", Step: 100 * time.Millisecond, PowerSync: 300 * time.Millisecond, MaxLimit: pageSize,
	})
	s.Expect(err).NotTo(HaveOccurred())
	d.Front, err = faultproxy.StartFor("baremetal", d.Backend.URL(), faultproxy.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	d.Backend.SetURL(d.Front.URL("baremetal", ""))
	s.T.Cleanup(d.closeRack)
	s.SetSecret("ironic", map[string]string{"clouds.yaml": d.Backend.CloudsYAML("sim")})
	d.SetLogin("bmc", BmcLogin)
	d.Service = s.Ironic("sim", "external: {identityRef: {name: ironic, cloudName: sim}}")
	return d
}

// closeRack checks that no password shows on a host or a server, and tells how things stood if the test failed.
func (d *DataCentre) closeRack() {
	d.Ctx = context.WithoutCancel(d.Ctx)
	hosts, servers := d.AllHosts(), d.AllServers()
	d.KillManager()
	d.Front.Close()
	d.Expect(d.Backend.Close()).To(Succeed())
	if d.T.Failed() {
		var lines []string
		for _, host := range hosts {
			lines = append(lines, fmt.Sprintf("host %s: %+v %s", host.Name, host.Status.Record, Readiness(&host)))
		}
		for _, server := range servers {
			lines = append(lines, fmt.Sprintf("server %s: %+v %s", server.Name, server.Status.Record, Readiness(&server)))
		}
		for _, node := range d.Backend.Nodes() {
			lines = append(lines, fmt.Sprintf("node %s: %s, %s, maintenance %t: %s",
				node.Name, node.ProvisionState, node.PowerState, node.Maintenance, node.LastError))
		}
		for _, machine := range d.Rack.Machines() {
			lines = append(lines, fmt.Sprintf("machine %s: %v", machine.Name(), machine.Journal()))
		}
		d.T.Logf("the rack:\n%.8000s", strings.Join(lines, "\n"))
	}
	d.Expect(json.Marshal([]any{hosts, servers})).NotTo(ContainSubstring("canary"))
}

func Readiness(object reconcile.Object) string {
	if ready := reconcile.Ready(object); ready != nil {
		return ready.Reason + ": " + ready.Message
	}
	return ""
}

func (d *DataCentre) AllHosts() []v1alpha1.BareMetalHost {
	var hosts v1alpha1.BareMetalHostList
	d.Expect(d.Kube.List(d.Ctx, &hosts, client.InNamespace(d.Namespace))).To(Succeed())
	return hosts.Items
}

func (d *DataCentre) AllServers() []v1alpha1.BareMetalServer {
	var servers v1alpha1.BareMetalServerList
	d.Expect(d.Kube.List(d.Ctx, &servers, client.InNamespace(d.Namespace))).To(Succeed())
	return servers.Items
}

func (d *DataCentre) SetLogin(secret string, login metal.Login) {
	d.T.Helper()
	d.SetSecret(secret, map[string]string{"username": login.Username, "password": login.Password})
}

// Racked is a machine and the BareMetalHost that stands for it.
type Racked struct {
	*metal.Machine
	Host *v1alpha1.BareMetalHost
	read int
}

// News returns what has been done to the machine since the last call.
func (r *Racked) News() metal.Journal {
	unread := r.Journal()[r.read:]
	r.read += len(unread)
	return unread
}

func (r *Racked) Disk(index int) metal.Content { return r.Hardware().Disks[index].Content }

// BmcHost names a BMC. Hosts of all scenarios share one API server, so no two may have the same.
func (d *DataCentre) BmcHost(name string) string { return name + "." + d.Namespace + ".example" }

// Mount racks a typical machine that is off, and returns it with a host that is yet to be created.
func (d *DataCentre) Mount(name string, fields ...string) *Racked {
	d.T.Helper()
	hardware := metal.Typical(d.BmcHost(name))
	r := &Racked{Machine: metal.New(metal.Spec{Name: name, Hardware: hardware, Login: BmcLogin})}
	d.Rack.Plug(d.BmcHost(name), r.Machine)
	r.Host = &v1alpha1.BareMetalHost{ObjectMeta: d.Watched(name), Spec: Overlay[v1alpha1.BareMetalHostSpec](d.Scenario, fmt.Sprintf(
		`{ironicRef: {name: sim}, bootMACAddress: %q, bmc: {address: "redfish://%s/redfish/v1/Systems/1", credentialsName: bmc}}`,
		hardware.NICs[0].MAC, d.BmcHost(name)), fields)}
	return r
}

// Watched is for an object that the scenario's manager acts on, whether it keeps to a namespace or to a filter.
func (d *DataCentre) Watched(name string) metav1.ObjectMeta {
	meta := d.Meta(name)
	meta.Labels = map[string]string{clusterv1.WatchLabel: d.Namespace}
	return meta
}

// Register creates hosts. Those that boot no agent to show their disks blank get the consent that they then need, which is no news.
func (d *DataCentre) Register(machines ...*Racked) {
	d.T.Helper()
	var unchecked []*Racked
	for _, machine := range machines {
		d.Create(machine.Host)
		if machine.Host.Spec.Inspection != v1alpha1.InspectionInBand {
			unchecked = append(unchecked, machine)
		}
	}
	d.Consent(unchecked...)
	d.AwaitFree(unchecked...)
	Forget(unchecked...)
}

func (d *DataCentre) Consent(machines ...*Racked) {
	d.T.Helper()
	for _, machine := range machines {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
		d.Annotate(machine.Host, v1alpha1.ConsentAnnotation, v1alpha1.ConsentToSystem)
	}
}

func (d *DataCentre) AwaitFree(machines ...*Racked) {
	d.T.Helper()
	for _, machine := range machines {
		d.Await(machine.Host, func(g Gomega) {
			g.Expect(Readiness(machine.Host)).To(HavePrefix(v1alpha1.ReasonReady + ":"))
			g.Expect(machine.Host.Status.State).To(Equal(v1alpha1.HostFree))
		})
	}
}

// Offer registers machines, and waits until they can be claimed. What that took is no longer news.
func (d *DataCentre) Offer(machines ...*Racked) {
	d.T.Helper()
	d.Register(machines...)
	d.AwaitFree(machines...)
	Forget(machines...)
}

func Forget(machines ...*Racked) {
	for _, machine := range machines {
		machine.News()
	}
}

var Ubuntu = env.DiskImage("ubuntu")

// MetalServer returns a server with the image ubuntu, for any host.
func (d *DataCentre) MetalServer(name string, fields ...string) *v1alpha1.BareMetalServer {
	d.T.Helper()
	return &v1alpha1.BareMetalServer{ObjectMeta: d.Watched(name), Spec: Overlay[v1alpha1.BareMetalServerSpec](d.Scenario,
		fmt.Sprintf("image: {url: %q, checksum: %q}", Ubuntu.URL, Ubuntu.Checksum), fields)}
}

// Ask creates such a server.
func (d *DataCentre) Ask(name string, fields ...string) *v1alpha1.BareMetalServer {
	d.T.Helper()
	server := d.MetalServer(name, fields...)
	d.Create(server)
	return server
}

// DeployOn puts a server of the same name on each machine, and waits until all are ready. That is then no longer news.
func (d *DataCentre) DeployOn(machines []*Racked, fields ...string) (servers []*v1alpha1.BareMetalServer) {
	d.T.Helper()
	for _, machine := range machines {
		servers = append(servers, d.Ask(machine.Name(), append([]string{"hostName: " + machine.Name()}, fields...)...))
	}
	for _, server := range servers {
		d.AwaitReady(server)
	}
	Forget(machines...)
	return servers
}

// AwaitMessage waits until an object's Ready condition has a reason, and a message with all the given parts.
func (d *DataCentre) AwaitMessage(object reconcile.Object, reason string, parts ...string) {
	d.T.Helper()
	d.Await(object, func(g Gomega) {
		g.Expect(Readiness(object)).To(HavePrefix(reason + ":"))
		for _, part := range parts {
			g.Expect(Readiness(object)).To(ContainSubstring(part))
		}
	})
}

func NodeListings(r faultproxy.Request) bool {
	return r.Method == http.MethodGet && r.Path == "/v1/nodes" && !strings.Contains(r.Query, "marker=")
}

// AwaitNodeListings gives the manager the time, and the news, to do what it should not.
func (d *DataCentre) AwaitNodeListings() {
	d.T.Helper()
	d.AwaitMore(d.Front, NodeListings, 2)
}

// ExpectUntouched checks that the machines have seen nothing even after that.
func (d *DataCentre) ExpectUntouched(machines ...*Racked) {
	d.T.Helper()
	d.AwaitNodeListings()
	for _, machine := range machines {
		d.Expect(machine.News()).To(BeEmpty(), machine.Name())
	}
}

// Guests returns each instance and each machine that runs.
func (d *DataCentre) Guests(ctx context.Context) []env.Guest {
	return append(d.Cloud.Guests(ctx), env.GuestsOn(d.Rack.Machines())...)
}
