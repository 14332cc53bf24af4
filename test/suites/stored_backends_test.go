//go:build !e2e

package suites

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// storedSite has the back ends that a case begins with: a region with BMCs, and an Ironic with a rack.
// The fixtures are replayed on top of this, so add to it, but rename and remove nothing.
type storedSite struct {
	*simulatedSite
	metal    *dataCentre
	machines map[string]*racked
	// givenSecrets names the Secrets that lead to the back ends. Their data belongs to a run, and is in no fixture.
	givenSecrets []string
	// inventory is what the project has before any manager has run.
	inventory []string
	// holds end the jobs that are kept unfinished.
	holds []func()
}

// failingHost is the compute host that the cases of evacuations crash.
const failingHost = "compute1"

func newStoredSite(t *testing.T, management *env.Management, name string, stockAgent bool) *storedSite {
	t.Helper()
	// A mark is a digest of the namespace too, so that must be the same in every run.
	base := &scenario{management: management, namespace: "stored-" + name, managerRuns: &managerRuns{}}
	NewWithT(t).Expect(management.Client.Create(t.Context(), &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: base.namespace},
	})).To(Succeed())
	at := &storedSite{simulatedSite: base.simulate(t, name, sim.Options{Step: 50 * time.Millisecond})}
	at.cloud.AddRouter("out", at.cloud.NetworkID)
	at.inventory = at.cloud.Inventory()
	at.region.Host("compute4").Attract()
	at.region.Host(failingHost).AddInstance(sim.InstanceSpec{Name: "first", OnVolume: true})
	at.region.Host(failingHost).AddInstance(sim.InstanceSpec{Name: "second", OnVolume: true})
	// The first release speaks plain HTTP on a BMC's port unless it is 443.
	fencing := at.region.Fencing(region.Redfish).SecretData()["fencing.yaml"]
	at.setSecret(at.named("fencing"), map[string]string{
		"fencing.yaml": strings.ReplaceAll(fencing, "    agent: redfish\n", "    agent: redfish\n    tls: true\n"),
	})
	at.addIronic()
	if stockAgent {
		at.metal.backend.SetAgent(metal.StockAgent)
	}
	at.givenSecrets = []string{at.named("cloud"), at.named("admin"), at.named("ca"), at.named("fencing"), "ironic", "bmc"}
	return at
}

func (at *storedSite) addIronic() {
	d := &dataCentre{scenario: at.scenario, rack: &sim.Rack{}}
	var err error
	d.backend, err = sim.StartIronic(sim.IronicOptions{Rack: d.rack, Password: "canary-ironic", Step: 50 * time.Millisecond})
	at.Expect(err).NotTo(HaveOccurred())
	at.t.Cleanup(func() { at.Expect(d.backend.Close()).To(Succeed()) })
	d.front, err = faultproxy.StartFor("baremetal", d.backend.URL(), faultproxy.Options{})
	at.Expect(err).NotTo(HaveOccurred())
	at.t.Cleanup(d.front.Close)
	d.backend.SetURL(d.front.URL("baremetal", ""))
	at.setSecret("ironic", map[string]string{"clouds.yaml": d.backend.CloudsYAML("sim")})
	d.setLogin("bmc", bmcLogin)

	at.metal, at.machines = d, map[string]*racked{}
	for _, name := range []string{"free", "occupied", "deployed", "node", "kept", "inspecting", "deploying", "cleaning"} {
		at.machines[name] = d.mount(name)
	}
	at.machines["occupied"].runLegacy()
	at.holds = append(at.holds,
		at.machines["inspecting"].Hold(metal.Inspection),
		at.machines["deploying"].Hold(metal.Deploy),
		at.machines["cleaning"].Hold(metal.Cleaning),
	)
}

// The back ends that a write can go to.
const (
	toProject = "project"
	toAdmin   = "admin"
	toIronic  = "ironic"
	toHost    = "compute host"
)

func (at *storedSite) proxies() map[string]*faultproxy.Proxy {
	return map[string]*faultproxy.Proxy{toProject: at.proxy, toAdmin: at.adminTap, toIronic: at.metal.front}
}

// givenIDs returns, by name, the IDs and addresses that exist before any manager has run. They differ from run to run.
func (at *storedSite) givenIDs() map[string]string {
	ids := map[string]string{}
	for name, proxy := range at.proxies() {
		ids["address of "+name] = proxy.Address()
	}
	bmc := at.region.Fencing(region.Redfish)[failingHost]
	ids["address of BMC"] = net.JoinHostPort(bmc.Address, bmc.Port)
	for _, host := range at.region.Hosts() {
		ids["service "+host.Name] = host.Service().ID
	}
	for _, guest := range at.region.Guests() {
		ids["instance "+guest.Name] = guest.ID
	}
	member, admin := at.cloud.Member, at.cloud.Admin
	for kind, service := range map[string]*gophercloud.ServiceClient{
		"network": member.Network, "subnet": member.Network, "router": member.Network, "security-group": member.Network,
		"image": member.Image, "project": admin.Identity, "role": admin.Identity,
	} {
		for _, each := range at.listNamed(service, kind+"s") {
			switch {
			case each.ID == at.cloud.ID:
				each.Name = "of the tenant"
			case strings.HasPrefix(each.Name, "test-"):
				each.Name = "of the admin"
			}
			ids[kind+" "+each.Name] = each.ID
		}
	}
	return ids
}

type namedResource struct{ ID, Name string }

func (at *storedSite) listNamed(service *gophercloud.ServiceClient, collection string) (listed []namedResource) {
	var result gophercloud.Result
	_, result.Err = service.Get(at.ctx, service.ServiceURL(collection), &result.Body, nil) //nolint:bodyclose // gophercloud closes it.
	at.Expect(result.ExtractIntoSlicePtr(&listed, strings.ReplaceAll(collection, "-", "_"))).To(Succeed())
	return listed
}

// state sums the back ends up, so that a replay can be seen to end where the recording did.
func (at *storedSite) state() []string {
	lines := slices.DeleteFunc(at.cloud.Inventory(), func(line string) bool { return strings.HasPrefix(line, "instance ") })
	for _, guest := range at.region.Guests() {
		lines = append(lines, fmt.Sprintf("instance %s is %s", guest.Name, guest.Status))
	}
	for _, balancer := range at.cloud.Balancers() {
		lines = append(lines, fmt.Sprintf("load balancer %s is %s", balancer.Name, balancer.ProvisioningStatus))
	}
	for _, node := range at.metal.backend.Nodes() {
		lines = append(lines, fmt.Sprintf("node %s is %s, %s", node.Name, node.ProvisionState, node.PowerState))
	}
	slices.Sort(lines)
	return lines
}

// send makes a request with the rights and the microversions of the manager, and returns the status and body of the reply.
func (at *storedSite) send(to, method, path, body string) (int, []byte) {
	root, token := strings.TrimSuffix(at.region.AuthURL(), "/identity/v3"), at.cloud.Member.Identity.Token()
	switch to {
	case toAdmin:
		token = at.cloud.Admin.Identity.Token()
	case toIronic:
		root = at.metal.backend.URL()
	}
	request, err := http.NewRequestWithContext(at.ctx, method, root+path, strings.NewReader(body))
	at.Expect(err).NotTo(HaveOccurred())
	request.SetBasicAuth(sim.IronicUser, "canary-ironic")
	request.Header.Set("X-Auth-Token", token)
	request.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	request.Header.Set("X-OpenStack-Ironic-API-Version", "1.82")
	reply, err := http.DefaultClient.Do(request)
	at.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	at.Expect(err).NotTo(HaveOccurred())
	return reply.StatusCode, text
}
