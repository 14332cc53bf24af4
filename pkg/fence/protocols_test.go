package fence

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestRedfishSetUpMistakesAreNamed(t *testing.T) {
	t.Parallel()
	b := newBench(t, AgentRedfish)
	check := func(more string, options Options) error {
		return Open(entryAt(b, AgentRedfish, b.entry.endpoint(), more), options).Check(t.Context())
	}
	b.Expect(check("tls: true, uuid: 1", Options{})).To(failWith(v1alpha1.ReasonBMCError, "caBundleSecretName"))
	b.Expect(check("tls: true", Options{Insecure: true})).To(failWith(v1alpha1.ReasonBMCError, "has no system System.Embedded.1"))
	b.Expect(check("tls: false, uuid: 1", Options{})).To(failWith(v1alpha1.ReasonBMCError, "plain HTTP"))
}

// oddBMC has a service root, and answers for its system as it is told.
func oddBMC(t *testing.T, system http.HandlerFunc) Device {
	mux := http.NewServeMux()
	mux.HandleFunc("/redfish/v1/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "{}") })
	mux.Handle("/", system)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Open(entryAt(NewWithT(t), AgentRedfish, server.Listener.Addr().String(), "tls: false, uuid: 1"), Options{})
}

func TestPasswordGoesToAPlainBMCOnlyIfThatIsAskedFor(t *testing.T) {
	g := NewWithT(t)
	var logins atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _, sent := r.BasicAuth(); sent {
			logins.Add(1)
		}
		_, _ = fmt.Fprint(w, `{"PowerState": "On"}`)
	}))
	defer server.Close()
	check := func(more string) error {
		return Open(entryAt(g, AgentRedfish, server.Listener.Addr().String(), more), Options{}).Check(t.Context())
	}
	err := check("uuid: 1")
	g.Expect(logins.Load()).To(BeZero())
	g.Expect(err).To(failWith(v1alpha1.ReasonBMCError, "set tls: false"))
	g.Expect(check("uuid: 1, tls: false")).To(Succeed())
	g.Expect(logins.Load()).NotTo(BeZero())
}

// Python's server answers a TLS handshake with a page and no status line, and others hang up.
func TestPlainBMCIsNamedHoweverItTakesAHandshake(t *testing.T) {
	g := NewWithT(t)
	for _, reply := range []string{"<!DOCTYPE HTML>", ""} {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		g.Expect(err).NotTo(HaveOccurred())
		go func() {
			if connection, err := listener.Accept(); err == nil {
				_, _ = connection.Read(make([]byte, 1<<16))
				_, _ = fmt.Fprint(connection, reply)
				_ = connection.Close()
			}
		}()
		g.Expect(Open(entryAt(g, AgentRedfish, listener.Addr().String(), ""), Options{}).Check(t.Context())).
			To(MatchError(ContainSubstring("set tls: false")))
		g.Expect(listener.Close()).To(Succeed())
	}
}

func TestOnlyTheWordOffIsOff(t *testing.T) {
	g := NewWithT(t)
	for reply, wanted := range map[string]bool{
		`{"PowerState": "Off", "Boot": 7}`: true, `{"PowerState": "PoweringOff"}`: false, `{"PowerState": null}`: false,
		`{}`: false, ``: false,
		`<html>canary</html>`: false, `{"Pad": "` + strings.Repeat("x", longestReply) + `", "PowerState": "Off"}`: false,
	} {
		reached, err := oddBMC(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, reply) }).Ensure(t.Context(), off)
		g.Expect(reached).To(Equal(wanted))
		g.Expect(err).To(Or(Succeed(), failWith(v1alpha1.ReasonBMCError, "the BMC")))
	}
}

func TestPasswordFollowsNoRedirectToAnotherServer(t *testing.T) {
	g := NewWithT(t)
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer other.Close()
	device := oddBMC(t, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP)
	g.Expect(device.Ensure(t.Context(), off)).Error().To(failWith(v1alpha1.ReasonBMCError, "307"))
	g.Expect(visits.Load()).To(BeZero())

	addsSlash := oddBMC(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/") {
			http.Redirect(w, r, r.URL.Path+"/", http.StatusPermanentRedirect)
		} else if _, password, _ := r.BasicAuth(); password == login.Password {
			_, _ = fmt.Fprint(w, `{"PowerState": "Off"}`)
		}
	})
	g.Expect(addsSlash.Ensure(t.Context(), off)).To(BeTrue())
}

// relay stands between the device and the BMC, and passes on what alter makes of each reply.
func (b *bench) relay(alter func(reply []byte) [][]byte) Device {
	front, err := new(net.ListenConfig).ListenPacket(b.t.Context(), "udp", "127.0.0.1:0")
	b.Expect(err).NotTo(HaveOccurred())
	back, err := new(net.Dialer).DialContext(b.t.Context(), "udp", b.entry.endpoint())
	b.Expect(err).NotTo(HaveOccurred())
	b.t.Cleanup(func() { _, _ = front.Close(), back.Close() })
	go func() {
		for packet := make([]byte, 1024); ; {
			size, device, err := front.ReadFrom(packet)
			if err != nil {
				return
			}
			_, _ = back.Write(packet[:size])
			size, _ = back.Read(packet)
			for _, reply := range alter(slices.Clone(packet[:size])) {
				_, _ = front.WriteTo(reply, device)
			}
		}
	}()
	return Open(entryAt(b, AgentIPMI, front.LocalAddr().String(), ""), Options{})
}

func TestGarbledIPMIRepliesAreDropped(t *testing.T) {
	t.Parallel()
	b := newBench(t, AgentIPMI)
	device := b.relay(func(reply []byte) [][]byte {
		if !isSealed(reply) {
			return [][]byte{reply}
		}
		const headerSize = 16
		garbled := slices.Concat(reply[:headerSize], bytes.Repeat([]byte{0x55}, len(reply)-headerSize))
		return [][]byte{garbled, reply[:headerSize+1], {}, reply}
	})
	b.Expect(device.Ensure(t.Context(), off)).To(BeTrue())
}
