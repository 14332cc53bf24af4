//go:build !e2e

package upgrade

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// storedSite has the back ends that a case begins with: a region with BMCs, and an Ironic with a rack.
// The fixtures are replayed on top of this, so add to it, but rename and remove nothing.
type storedSite struct {
	*suite.SimulatedSite
	metal    *suite.DataCentre
	machines map[string]*suite.Racked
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
	base := &suite.Scenario{Management: management, Namespace: "stored-" + name, ManagerRuns: &suite.ManagerRuns{}}
	NewWithT(t).Expect(management.Client.Create(t.Context(), &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: base.Namespace},
	})).To(Succeed())
	at := &storedSite{SimulatedSite: base.Simulate(t, name, sim.Options{Step: 50 * time.Millisecond})}
	at.Cloud.AddRouter("out", at.Cloud.NetworkID)
	at.inventory = at.Cloud.Inventory()
	at.Region.Host("compute4").Attract()
	at.Region.Host(failingHost).AddInstance(sim.InstanceSpec{Name: "first", OnVolume: true})
	at.Region.Host(failingHost).AddInstance(sim.InstanceSpec{Name: "second", OnVolume: true})
	// The first release speaks plain HTTP on a BMC's port unless it is 443.
	fencing := at.Region.Fencing(region.Redfish).SecretData()["fencing.yaml"]
	at.SetSecret(at.Named("fencing"), map[string]string{
		"fencing.yaml": strings.ReplaceAll(fencing, "    agent: redfish\n", "    agent: redfish\n    tls: true\n"),
	})
	at.addIronic()
	if stockAgent {
		at.metal.Backend.SetAgent(metal.StockAgent)
	}
	at.givenSecrets = []string{at.Named("cloud"), at.Named("admin"), at.Named("ca"), at.Named("fencing"), "ironic", "bmc"}
	return at
}

func (at *storedSite) addIronic() {
	d := &suite.DataCentre{Scenario: at.Scenario, Rack: &sim.Rack{}}
	var err error
	d.Backend, err = sim.StartIronic(sim.IronicOptions{Rack: d.Rack, Password: "canary-ironic", Step: 50 * time.Millisecond})
	at.Expect(err).NotTo(HaveOccurred())
	at.T.Cleanup(func() { at.Expect(d.Backend.Close()).To(Succeed()) })
	d.Front, err = faultproxy.StartFor("baremetal", d.Backend.URL(), faultproxy.Options{})
	at.Expect(err).NotTo(HaveOccurred())
	at.T.Cleanup(d.Front.Close)
	d.Backend.SetURL(d.Front.URL("baremetal", ""))
	at.SetSecret("ironic", map[string]string{"clouds.yaml": d.Backend.CloudsYAML("sim")})
	d.SetLogin("bmc", suite.BmcLogin)

	at.metal, at.machines = d, map[string]*suite.Racked{}
	for _, name := range []string{"free", "occupied", "deployed", "node", "kept", "inspecting", "deploying", "cleaning"} {
		at.machines[name] = d.Mount(name)
	}
	at.machines["occupied"].RunLegacy()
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
	return map[string]*faultproxy.Proxy{toProject: at.Proxy, toAdmin: at.AdminTap, toIronic: at.metal.Front}
}

// givenIDs returns, by name, the IDs and addresses that exist before any manager has run. They differ from run to run.
func (at *storedSite) givenIDs() map[string]string {
	ids := map[string]string{}
	for name, proxy := range at.proxies() {
		ids["address of "+name] = proxy.Address()
	}
	bmc := at.Region.Fencing(region.Redfish)[failingHost]
	ids["address of BMC"] = net.JoinHostPort(bmc.Address, bmc.Port)
	for _, host := range at.Region.Hosts() {
		ids["service "+host.Name] = host.Service().ID
	}
	for _, guest := range at.Region.Guests() {
		ids["instance "+guest.Name] = guest.ID
	}
	member, admin := at.Cloud.Member, at.Cloud.Admin
	for kind, service := range map[string]*gophercloud.ServiceClient{
		"network": member.Network, "subnet": member.Network, "router": member.Network, "security-group": member.Network,
		"image": member.Image, "project": admin.Identity, "role": admin.Identity,
	} {
		for _, each := range at.listNamed(service, kind+"s") {
			switch {
			case each.ID == at.Cloud.ID:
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
	_, result.Err = service.Get(at.Ctx, service.ServiceURL(collection), &result.Body, nil) //nolint:bodyclose // gophercloud closes it.
	at.Expect(result.ExtractIntoSlicePtr(&listed, strings.ReplaceAll(collection, "-", "_"))).To(Succeed())
	return listed
}

// state sums the back ends up, so that a replay can be seen to end where the recording did.
func (at *storedSite) state() []string {
	lines := slices.DeleteFunc(at.Cloud.Inventory(), func(line string) bool { return strings.HasPrefix(line, "instance ") })
	for _, guest := range at.Region.Guests() {
		lines = append(lines, fmt.Sprintf("instance %s is %s", guest.Name, guest.Status))
	}
	for _, balancer := range at.Cloud.Balancers() {
		lines = append(lines, fmt.Sprintf("load balancer %s is %s", balancer.Name, balancer.ProvisioningStatus))
	}
	for _, node := range at.metal.Backend.Nodes() {
		lines = append(lines, fmt.Sprintf("node %s is %s, %s", node.Name, node.ProvisionState, node.PowerState))
	}
	slices.Sort(lines)
	return lines
}

// send makes a request with the rights and the microversions of the manager, and returns the status and body of the reply.
func (at *storedSite) send(to, method, path, body string) (int, []byte) {
	root, token := strings.TrimSuffix(at.Region.AuthURL(), "/identity/v3"), at.Cloud.Member.Identity.Token()
	switch to {
	case toAdmin:
		token = at.Cloud.Admin.Identity.Token()
	case toIronic:
		root = at.metal.Backend.URL()
	}
	request, err := http.NewRequestWithContext(at.Ctx, method, root+path, strings.NewReader(body))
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
