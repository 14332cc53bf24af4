//go:build e2e

package e2e

import (
	"context"
	"net"
	"net/http"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// outsider is the client's address on a network of the nodes where no host boots. Their main network would not do:
// node1 is its switch, and drops a connection that it sees only one way.
const outsider = "10.84.0.10"

// from returns a browser whose requests come from one of the client's addresses.
func (b browser) from(source string) browser {
	b.transport, b.headers = b.transport.Clone(), b.headers.Clone()
	b.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(source)}}
		return openIn(cloudHost, func() (net.Conn, error) { return dialer.DialContext(ctx, network, address) })
	}
	return b
}

// addHostAddress gives the client an address that a host could have leased.
func (u *user) addHostAddress(segment, address string) {
	u.run("", "ip", "-n", cloudHost, "address", "replace", address+"/24", "dev", segment)
}

// agentAnswers returns the status of each of the agent's routes, for a host that Ironic does not know.
func agentAnswers(b browser, api string) (statuses []string) {
	b.headers = b.headers.Clone()
	b.headers.Set("X-OpenStack-Ironic-API-Version", "1.84")
	for _, each := range [][3]string{
		{http.MethodGet, "/v1/lookup?addresses=00:00:5e:00:53:01"},
		{http.MethodGet, "/v1/lookup.json?addresses=00:00:5e:00:53:01"},
		{http.MethodGet, "/v1/%6cookup/?addresses=00:00:5e:00:53:01"},
		{http.MethodPost, "/v1/heartbeat/unknown", `{"callback_url": "https://127.0.0.1:1"}`},
		{http.MethodPost, "/v1/continue_inspection", `{"inventory": {"interfaces": [{"mac_address": "00:00:5e:00:53:01"}]}}`},
	} {
		status := "200"
		if _, err := b.send(each[0], api+each[1], each[2]); err != nil {
			status, _, _ = strings.Cut(err.Error(), ": ")
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// Ironic itself says that it knows no such host, and the proxy that it does not ask.
var (
	answeredByIronic = HaveEach("404")
	refused          = HaveEach("403")
)

// statusFromPod asks for a URL from inside one of Ironic's pods, with no login.
func (t tenant) statusFromPod(pod corev1.Pod, url string) string {
	const script = `import requests, sys
print(requests.get(sys.argv[1], verify=False, timeout=20, headers={"X-OpenStack-Ironic-API-Version": "1.84"}).status_code)`
	return t.kubectl("exec", pod.Name, "-c", "ironic", "--", "python3", "-c", script, url)
}

const someLookup = "/v1/lookup?addresses=00:00:5e:00:53:01"

// nodeAddress is on the outsider's network.
func nodeAddress(node string) string { return "10.84.0." + strings.TrimPrefix(node, "node") }

func (o *onePod) checkWhoIsServed() {
	pod, b := o.ironicPods("api")[0], o.ironicBrowser()
	// The certificate names no node.
	b.transport.TLSClientConfig.ServerName = onePodVIP
	o.Expect(agentAnswers(b.from(onePodHost), onePodAPI)).To(answeredByIronic)
	o.Expect(agentAnswers(b.from(outsider), onePodAPI)).To(refused, "from another network")
	o.Expect(agentAnswers(b.from(onePodHost), "https://"+nodeAddress(pod.Spec.NodeName)+":6385")).
		To(refused, "at another address of the node")
	o.Expect(b.from(outsider).get(onePodImages + "/boot.ipxe")).Error().To(MatchError(HavePrefix("403")))
	o.Expect(b.from(outsider).get(onePodAPI+"/")).To(ContainSubstring(`"`+onePodAPI+`/v1/"`),
		"clients need the versions, and links that work")

	behindProxy := b.from(outsider)
	behindProxy.headers.Set("X-Forwarded-For", onePodHost)
	behindProxy.headers.Set("Forwarded", "for="+onePodHost)
	o.Expect(agentAnswers(behindProxy, onePodAPI)).To(refused, "whatever a header says")

	other := o.plain.ironicPods("api")[0]
	o.Expect(o.plain.statusFromPod(other, "https://ironic.metal.svc:6385"+someLookup)).To(Equal("403"))
	for _, url := range []string{"https://ironic.plain.svc:6385" + someLookup, "http://ironic.plain.svc:6180/boot.ipxe"} {
		o.Expect(o.statusFromPod(pod, url)).To(Equal("403"), "an Ironic with no network serves no host")
	}
	for container, field := range map[string]string{"api-proxy": "agentCIDRs", "images": "bmcCIDRs"} {
		o.Expect(o.kubectl("logs", pod.Name, "-c", container)).To(MatchRegexp(`Refused a request client=%s .*%s`, outsider, field))
	}
}

// checkExternalIP follows the change that has made the outsider a BMC, and the node's address the externalIP.
func (o *onePod) checkExternalIP() {
	external, b := nodeAddress(o.ironicPods("api")[0].Spec.NodeName), o.ironicBrowser()
	o.Expect(b.from(outsider).get("http://" + external + ":6180/boot.ipxe")).To(HavePrefix("#!ipxe"))
	o.Expect(agentAnswers(b.from(outsider), "https://"+external+":6385")).To(refused, "a BMC is no agent")
	o.Expect(agentAnswers(b.from(onePodHost), "https://"+external+":6385")).To(answeredByIronic)
	other := o.plain.ironicPods("api")[0]
	for _, url := range []string{"https://ironic.metal.svc:6385" + someLookup, "http://ironic.metal.svc:6180/boot.ipxe"} {
		o.Expect(o.plain.statusFromPod(other, url)).To(Equal("403"), "the Service leads to the same address")
	}
}

func (s *spreadIronic) checkWhoIsServed() {
	host := s.ironicBrowser().from(spreadHost)
	s.Expect(agentAnswers(host, spreadAPI)).To(answeredByIronic)
	s.Expect(agentAnswers(host, publicAPI)).To(refused, "through the public balancer")

	s.apply(
		`{apiVersion: v1, kind: Service, metadata: {name: on-nodes}, spec: {type: NodePort, selector: %s, ports: [{port: 443, targetPort: api}]}}`,
		s.field("service/ironic", ".spec.selector"))
	host.transport.TLSClientConfig.ServerName = spreadVIP
	s.Eventually(agentAnswers).WithArguments(host, "https://"+spreadVIP+":"+s.field("service/on-nodes", ".spec.ports[0].nodePort")).
		Should(refused, "at a node port")

	conductors := s.ironicPods("conductor")
	for _, pod := range conductors {
		s.Expect(s.statusFromPod(pod, "https://ironic.undercloud.svc:16385"+someLookup)).To(Equal("403"))
	}
	for _, node := range nodes {
		s.Expect(s.onNode(node, "curl", "--insecure", "--silent", "--noproxy", "*", "--write-out", "%{http_code}",
			spreadAPI+someLookup)).To(
			HaveSuffix("403"), "from a node on the provisioning network, as which its pods are masqueraded")
	}
	s.Expect(s.statusFromPod(conductors[0], "http://"+conductors[1].Status.PodIP+":16180/boot.ipxe")).
		To(Equal("400"), "a conductor's files go over TLS")
	s.Expect(s.statusFromPod(conductors[0], "https://"+conductors[1].Status.PodIP+":16180/boot.ipxe")).
		To(Equal("401"), "and only to the API's pods")
}
