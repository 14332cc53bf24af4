package helper

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

func TestGuardGoesByBothEndsOfAConnection(t *testing.T) {
	const vip, pod, other = "192.0.2.2", "192.0.2.3", "198.51.100.3"
	guard := Guard{At: prefixes(vip+"/32", pod+"/32"), From: prefixes("203.0.113.0/24")}
	for ends, admitted := range map[[2]string]bool{
		{"203.0.113.5", vip}: true, {"203.0.113.5", pod}: true,
		{"192.0.2.50", vip}: false, {"192.0.2.50", pod}: false, {"203.0.113.5", other}: false, {"198.51.100.9", vip}: false,
	} {
		client, own := netip.MustParseAddr(ends[0]), netip.MustParseAddr(ends[1])
		NewWithT(t).Expect(guard.refusal(client, own) == "").To(Equal(admitted), "%v", ends)
		NewWithT(t).Expect(new(Guard).refusal(client, own)).NotTo(BeEmpty())
	}
}

// startProxy returns a function that sends a request as it is written, and gives the status and what Ironic saw.
func startProxy(t *testing.T, guard Guard) func(target, header string) string {
	t.Helper()
	g, socket := NewWithT(t), t.TempDir()+"/s"
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	g.Expect(err).NotTo(HaveOccurred())
	ironic := &httptest.Server{Listener: listener, Config: newServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = fmt.Fprint(w, request.Host, request.RequestURI, " ", request.Header.Get("X-Forwarded-For"), request.Header.Get("Forwarded"))
	}))}
	ironic.Start()
	t.Cleanup(ironic.Close)
	proxy := httptest.NewServer((&APIProxy{Socket: socket, Guard: guard}).handler())
	t.Cleanup(proxy.Close)
	return func(target, header string) string {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", proxy.Listener.Addr().String())
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { _ = connection.Close() }()
		g.Expect(fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: api\r\n%s\r\n\r\n", target, header)).Error().NotTo(HaveOccurred())
		reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
		g.Expect(err).NotTo(HaveOccurred())
		body, err := io.ReadAll(reply.Body)
		g.Expect(err, reply.Body.Close()).To(Succeed())
		return fmt.Sprint(reply.StatusCode, " ", string(body))
	}
}

func TestProxyKeepsTheAgentsRoutesForAgentsHoweverTheyAreWritten(t *testing.T) {
	g, loopback := NewWithT(t), prefixes("127.0.0.1/32")
	agent := startProxy(t, Guard{At: loopback, From: loopback})
	stranger := startProxy(t, Guard{At: loopback, From: prefixes("192.0.2.0/24")})
	const forwarded = "X-Forwarded-For: 192.0.2.9\r\nForwarded: for=192.0.2.9"
	for _, target := range []string{
		"/v1/lookup?addresses=a", "/v1/lookup/", "/v1/lookup.json", "/v1/lookup%0a", "/v1/%6cookup", "/v1%2flookup",
		"//v1/lookup", "/lookup",
		"http://api/v1/lookup", "/v1/heartbeat/a", "/v1/continue_inspection.xml",
	} {
		g.Expect(stranger(target, forwarded)).To(HavePrefix("403"), target)
		g.Expect(agent(target, forwarded)).To(HavePrefix("200"), target)
	}
	g.Expect(stranger("/v1/nodes/lookup?fields=a,b", forwarded)).To(Equal("200 api/v1/nodes/lookup?fields=a,b 127.0.0.1"))
	g.Expect(stranger("http:%2Fv1/lookup", forwarded)).NotTo(ContainSubstring("lookup"), "what was not judged as a path is not passed on")
}
