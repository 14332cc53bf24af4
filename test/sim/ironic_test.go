package sim

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Scenarios prove that nothing was harmed, which means something only if a careless client can do harm here.

type ironicClient struct {
	*WithT
	t       *testing.T
	ironic  *Ironic
	machine *metal.Machine
}

// enrolled returns a client of an Ironic whose node "n" is manageable, and is a running machine with data on a disk.
func enrolled(t *testing.T) *ironicClient {
	t.Helper()
	hardware := metal.Typical("n")
	hardware.Disks[1].Content.Data = "precious"
	c := &ironicClient{WithT: NewWithT(t), t: t, machine: metal.New(metal.Spec{Name: "n", Hardware: hardware, On: true})}
	c.SetDefaultEventuallyTimeout(time.Minute)
	rack := &Rack{}
	rack.Plug("192.0.2.1", c.machine)
	var err error
	c.ironic, err = StartIronic(IronicOptions{Rack: rack, Step: time.Millisecond, PowerSync: time.Millisecond, MaxLimit: 1})
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = c.ironic.Close() })
	c.Expect(c.call("POST", "nodes",
		`{"name": "n", "driver": "ipmi", "driver_info": {"ipmi_address": "192.0.2.1", "ipmi_password": ""}}`)).To(
		And(HavePrefix("201"), ContainSubstring(`"ipmi_password":"******"`)))
	c.Expect(c.call("POST", "ports", fmt.Sprintf(`{"address": %q, "node_uuid": %q}`, hardware.NICs[0].MAC, c.node().UUID))).
		To(HavePrefix("201"))
	c.move("manage", stateManageable)
	return c
}

func (c *ironicClient) node() Node { return c.ironic.Nodes()[0] }

// call returns the status and the body.
func (c *ironicClient) call(method, path, body string) string {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.ironic.URL()+"/v1/"+path, strings.NewReader(body))
	c.Expect(err).NotTo(HaveOccurred())
	request.SetBasicAuth(IronicUser, "")
	request.Header.Set(ironicVersionHeader, "1.82")
	reply, err := http.DefaultClient.Do(request)
	c.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = reply.Body.Close() }()
	answered, _ := io.ReadAll(reply.Body)
	return fmt.Sprint(reply.StatusCode, " ", string(answered))
}

func (c *ironicClient) move(verb, reached string) {
	c.t.Helper()
	c.Expect(c.call("PUT", "nodes/n/states/provision", `{"target": "`+verb+`"}`)).To(HavePrefix("202"))
	c.Eventually(c.node).Should(HaveField("ProvisionState", reached))
}

func TestProvideWipesARunningMachineThatAdoptSpares(t *testing.T) {
	spared, wiped := enrolled(t), enrolled(t)
	spared.move("adopt", stateActive)
	spared.Expect(spared.machine.Journal()).To(BeEmpty())

	wiped.move("provide", stateAvailable)
	wiped.Expect(wiped.machine.Journal().Kinds()).
		To(HaveExactElements(metal.PoweredOff, metal.PoweredOn, metal.AgentBooted, metal.Erased, metal.Erased, metal.PoweredOff))
	wiped.Expect(wiped.machine.Hardware().Disks).To(HaveEach(HaveField("Content", BeZero())))
}

func TestNodeInTransitionRefusesAndTearDownForgets(t *testing.T) {
	c := enrolled(t)
	c.Expect(c.call("PATCH", "nodes/n", `[{"op": "replace", "path": "/automated_clean", "value": false},
		{"op": "add", "path": "/instance_info", "value": {"image_source": "http://images.example/a", "image_checksum": "http://images.example/sum"}}]`)).To(HavePrefix("200"))
	c.move("provide", stateAvailable)
	release := c.machine.Hold(metal.Deploy)
	c.move("active", stateDeployWait)
	c.Expect(c.call("PATCH", "nodes/n", `[{"op": "add", "path": "/extra/a", "value": "b"}]`)).
		To(MatchRegexp(`^409 {"error_message":.*\\"faultstring\\".*transition is in progress`))
	c.Expect(c.call("DELETE", "nodes/n", "")).To(HavePrefix("409"))
	c.Expect(c.call("PUT", "nodes/n/states/provision", `{"target": "abort"}`)).To(HavePrefix("400"))
	release()
	c.Eventually(c.node).Should(HaveField("ProvisionState", stateActive))

	c.move("deleted", stateAvailable)
	c.Expect(c.node().InstanceInfo).To(BeEmpty())
	c.Expect(c.machine.Hardware().Disks).
		To(HaveExactElements(HaveField("Content.Image", "http://images.example/a"), HaveField("Content.Data", "precious")))
	c.Expect(c.ironic.MostInFlight()).To(Equal(1))
}

func TestSilentBMCPutsItsNodeInMaintenanceUntilItAnswers(t *testing.T) {
	c := enrolled(t)
	c.machine.SetReachable(false)
	c.Eventually(c.node).Should(HaveField("Fault", powerFailure))
	c.Expect(c.call("GET", "nodes?fields=maintenance,power_state&limit=9", "")).
		To(MatchRegexp(`"next":".*limit=1.*"nodes":\[{"maintenance":true,"power_state":null}]`))
	c.Expect(c.call("GET", "nodes?fields=power", "")).To(HavePrefix("500"))
	c.machine.SetReachable(true)
	c.Eventually(c.node).Should(And(HaveField("Maintenance", false), HaveField("PowerState", powerOn)))
}
