package helper

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAPIServerIsWellWhileItIsReadyAndThroughAShortLapse(t *testing.T) {
	g, answers := NewWithT(t), make(chan int)
	var asked atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		asked.Add(1)
		select {
		case status := <-answers:
			w.WriteHeader(status)
		case <-request.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	watched := (&ControlPlane{Endpoint: netip.MustParseAddrPort(server.Listener.Addr().String())}).apiServer()
	watched.period, watched.timeout = time.Millisecond, time.Minute
	go watched.watch(t.Context())

	// Until its roles are loaded, a server that starts says 403. One without anonymous requests always says 401.
	for at, c := range []struct {
		status int
		well   bool
	}{{403, false}, {500, false}, {200, true}, {500, true}, {500, true}, {200, true}, {500, true}, {500, true}, {500, false}, {401, true}} {
		answers <- c.status
		g.Eventually(asked.Load, time.Minute).Should(BeEquivalentTo(at+2), "the next request shows that the answer is judged")
		g.Expect(watched.well.Load()).To(Equal(c.well), "answer %d", at)
	}
}

func TestOnlyAnEndpointThatAcceptsOrRefusesHasAHolder(t *testing.T) {
	g, server := NewWithT(t), httptest.NewServer(http.NotFoundHandler())
	endpoint := netip.MustParseAddrPort(server.Listener.Addr().String())
	g.Expect(isHeld(t.Context(), endpoint)).To(BeTrue())
	server.Close()
	g.Expect(isHeld(t.Context(), endpoint)).To(BeTrue())

	// Loopback always answers, so a deadline that has passed stands for silence.
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	g.Expect(isHeld(late, endpoint)).To(BeFalse())
}
