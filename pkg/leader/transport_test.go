package leader

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

// losable is a lease that a test can take away.
type losable struct{ lost atomic.Bool }

func (l *losable) Confirm(context.Context) error {
	if l.lost.Load() {
		return errors.New("lost")
	}
	return nil
}

func requireLosable(t *testing.T) *losable {
	lease := &losable{}
	Require(lease)
	t.Cleanup(func() { Require(nil) })
	return lease
}

func send(t *testing.T, through http.RoundTripper, method, address string) error {
	request, _ := http.NewRequestWithContext(t.Context(), method, address, nil)
	reply, err := through.RoundTrip(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

func trusting() *http.Transport {
	return &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
}

func TestOnlyReadsLeaveWithoutTheLease(t *testing.T) {
	for name, through := range map[string]http.RoundTripper{"own": Guard(trusting()), "shared": GuardShared(trusting())} {
		g, lease, arrived := NewWithT(t), requireLosable(t), make(chan string, 10)
		server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { arrived <- r.Method }))
		g.Expect(send(t, through, http.MethodPost, server.URL)).To(Succeed(), name)
		lease.lost.Store(true)
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			g.Expect(send(t, through, http.MethodGet, server.URL)).To(Succeed(), name)
			g.Expect(send(t, through, method, server.URL)).To(MatchError(ErrNotLeader), name)
		}
		server.Close()
		g.Expect(arrived).To(HaveLen(5), name)
	}
}

func TestLeaseThatIsLostDuringTheHandshakeStopsTheWrite(t *testing.T) {
	g, lease := NewWithT(t), requireLosable(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the write arrived") }))
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		lease.lost.Store(true)
		return nil, nil
	}}
	server.StartTLS()
	defer server.Close()
	g.Expect(send(t, Guard(trusting()), http.MethodPost, server.URL)).To(MatchError(ErrNotLeader))
}

func TestWriteThatHasLeftIsNeverSaidNotToHave(t *testing.T) {
	g, lease := NewWithT(t), requireLosable(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		lease.lost.Store(true)
		panic(http.ErrAbortHandler)
	}))
	defer server.Close()
	g.Expect(send(t, Guard(trusting()), http.MethodPost, server.URL)).To(And(HaveOccurred(), Not(MatchError(ErrNotLeader))))
}
