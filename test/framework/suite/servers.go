package suite

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// ForeignNetwork returns the part of a spec that names a new network of another project.
func (s *Scenario) ForeignNetwork() string {
	return "network: {id: " + s.Cloud.AddForeignNetwork("foreign", "10.9.0.0/24") + "}"
}

const FleetSize = 30

// MakeFleet creates one-port servers at once, and returns them when all are ready.
func (s *Scenario) MakeFleet(size int) []client.Object {
	fleet := make([]*v1alpha1.OpenStackServer, size)
	for i := range fleet {
		fleet[i] = s.Apply(fmt.Sprint("web-", i))
	}
	objects := make([]client.Object, size)
	for i, server := range fleet {
		s.AwaitReady(server)
		objects[i] = server
	}
	return objects
}

// OneOfEach is a server with every kind of resource, and creates are the requests that make them.
const OneOfEach = "{rootVolume: {sizeGiB: 1}, trunk: true}"

// Actions returns the name of each action that the tenant's manager has asked of Nova for an instance.
func (s *Scenario) Actions(instanceID string) (names []string) {
	for _, request := range s.Proxy.Requests(faultproxy.Calls("POST", "/servers/"+instanceID+"/action")) {
		names = append(names, strings.Split(string(request.Body), `"`)[1])
	}
	return names
}

// Server returns a small server with one port, which the fields of the YAML add to or replace.
func (s *Scenario) Server(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.T.Helper()
	return &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(name),
		Spec: Overlay[v1alpha1.OpenStackServerSpec](s, `{identityRef: {name: `+string(s.Identity.Name)+`, cloudName: test},
		flavor: small, image: {filter: {name: ubuntu}}, ports: [{network: {filter: {name: private}}}]}`, fields)}
}

// Apply creates such a server.
func (s *Scenario) Apply(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.T.Helper()
	server := s.Server(name, fields...)
	s.Create(server)
	return server
}

// Running creates such a server, and waits until it is ready.
func (s *Scenario) Running(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.T.Helper()
	server := s.Apply(name, fields...)
	s.AwaitReady(server)
	return server
}

func (s *Scenario) AwaitState(server *v1alpha1.OpenStackServer, state string) {
	s.T.Helper()
	s.Await(server, func(g Gomega) { g.Expect(server.Status.InstanceState).To(Equal(state)) })
}

func (s *Scenario) AwaitActiveInCloud(id string) {
	s.T.Helper()
	s.Eventually(s.Cloud.Status).WithArguments(id).WithPolling(time.Second).Should(Equal("ACTIVE"))
}

func (s *Scenario) AwaitInventory(expected ...string) {
	s.T.Helper()
	s.Eventually(s.Cloud.Inventory).WithPolling(2 * time.Second).Should(ConsistOf(expected))
}
