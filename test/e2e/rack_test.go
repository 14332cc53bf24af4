//go:build e2e

package e2e

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim/metal"
)

const (
	// rackIP is this test's address on the segment rack0. The BMCs are on another network, at hostIP.
	rackIP, rackVIP = "10.83.0.1", "10.83.0.200"
	// The ports differ from those of the other Ironics on the same nodes. The stand-in for the agent has this test's address, and no lease.
	rackNetworking = "interface: rack0, ipAddress: " + rackVIP + `/24, keepalived: {}, apiPort: 26385, imageServerPort: 26180,
		agentCIDRs: [10.83.0.1/32], dhcp: {rangeBegin: 10.83.0.100, rangeEnd: 10.83.0.150}`
	rackAPI = "https://" + rackVIP + ":26385"
)

var bmcLogin = metal.Login{Username: "admin", Password: `canary $"b#mc`}

func (u *user) newBMC(machine rack.Machine) *rack.BMC {
	bmc := rack.NewBMC(machine)
	u.t.Cleanup(bmc.Close)
	return bmc
}

// listen opens one of a BMC's protocols, and returns its host and port.
func (u *user) listen(protocol func(context.Context, string) (string, error), address string) string {
	endpoint, err := protocol(u.t.Context(), address)
	u.Expect(err).NotTo(HaveOccurred())
	return endpoint
}

func (t tenant) setLogin(secret string, login metal.Login) {
	t.t.Helper()
	t.setSecret(secret, map[string]string{"username": login.Username, "password": login.Password})
}

// declareHost registers a machine under its name, with the Secret of that name.
func (t tenant) declareHost(machine *metal.Machine, address, more string) {
	t.t.Helper()
	t.declare("BareMetalHost", machine.Name(), `ironicRef: {name: ironic}, bootMACAddress: "%s",
		bmc: {address: "%s", credentialsName: %s, disableCertificateVerification: true}, %s`,
		machine.Hardware().NICs[0].MAC, address, machine.Name(), more)
}

func (t tenant) host(name string) (*v1alpha1.BareMetalHost, error) {
	host := new(v1alpha1.BareMetalHost)
	return host, t.kube.Get(t.t.Context(), client.ObjectKey{Namespace: t.namespace, Name: name}, host)
}

func (t tenant) awaitState(host string, state v1alpha1.HostState) {
	t.t.Helper()
	t.Eventually(t.host).WithArguments(host).Should(HaveField("Status.State", state))
	t.awaitReason("baremetalhost/"+host, "Ready")
}

// serveImage publishes a file on the provisioning network, and returns its URL and its checksum.
func (u *user) serveImage(file string) (url, checksum string) {
	image, err := os.Open(file)
	u.Expect(err).NotTo(HaveOccurred())
	hash := sha256.New()
	u.Expect(io.Copy(hash, image)).Error().NotTo(HaveOccurred())
	u.Expect(image.Close()).To(Succeed())

	server := u.serve(rackIP, func(w http.ResponseWriter, request *http.Request) { http.ServeFile(w, request, file) })
	return server + "/image", fmt.Sprintf("%x", hash.Sum(nil))
}

// serve answers HTTP on a free port of one of this test's addresses, and returns the URL.
func (u *user) serve(address string, handler http.HandlerFunc) string {
	listener, err := new(net.ListenConfig).Listen(u.t.Context(), "tcp", address+":0")
	u.Expect(err).NotTo(HaveOccurred())
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	u.t.Cleanup(server.Close)
	return server.URL
}

// askIronic decodes a reply of the rack's Ironic.
func (t tenant) askIronic(path string, reply any) error {
	b := t.ironicBrowser()
	b.username, b.password = "ironic", string(t.secret("ironic-keys")["password"])
	text, err := b.get(rackAPI + "/v1/" + path)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), reply)
}

// nodeInIronic is what Ironic itself knows of a host.
type nodeInIronic struct {
	Created    time.Time      `json:"created_at"`
	State      string         `json:"provision_state"`
	Power      string         `json:"power_state"`
	Conductor  string         `json:"conductor"`
	DriverInfo map[string]any `json:"driver_info"`
	Ports      []ironicPort   `json:"-"`
}

type ironicPort struct{ Address string }

func (t tenant) ironicNode(host string) (node nodeInIronic, err error) {
	name := t.namespace + "~" + host
	if err := t.askIronic("nodes/"+name, &node); err != nil {
		return node, err
	}
	var list struct{ Ports []ironicPort }
	err = t.askIronic("ports?node="+name, &list)
	node.Ports = list.Ports
	return node, err
}
