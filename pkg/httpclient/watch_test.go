package httpclient

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// slowServer begins its answer after a delay. It keeps the request's context, whose end would cut the body off.
type slowServer struct {
	delay time.Duration
	ended <-chan struct{}
}

func (s *slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	s.ended = request.Context().Done()
	select {
	case <-s.ended:
		return nil, request.Context().Err()
	case <-time.After(s.delay):
		return httptest.NewRecorder().Result(), nil
	}
}

func (s *slowServer) get(ctx context.Context, path string) (*http.Response, error) {
	return LimitWatchStart(s).RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil))
}

func TestUnansweredWatchFailsWithATimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, sent := NewWithT(t), time.Now()
		_, err := (&slowServer{delay: time.Hour}).get(t.Context(), "/api/v1/secrets?watch=true") //nolint:bodyclose // There is no reply.
		g.Expect(err).To(Satisfy(utilnet.IsTimeout))
		g.Expect(time.Since(sent)).To(Equal(30 * time.Second))
	})
}

func TestAnsweredWatchLastsUntilItIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, server := NewWithT(t), &slowServer{delay: 29 * time.Second}
		reply, err := server.get(t.Context(), "/api/v1/secrets?watch=true")
		g.Expect(err).NotTo(HaveOccurred())
		time.Sleep(time.Hour)
		g.Expect(server.ended).NotTo(BeClosed())
		g.Expect(reply.Body.Close()).To(Succeed())
		g.Expect(server.ended).To(BeClosed())
	})
}

func TestSlowListIsLeftToTheServersOwnTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		reply, err := (&slowServer{delay: 59 * time.Second}).get(t.Context(), "/api/v1/secrets")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(reply.Body.Close()).To(Succeed())
	})
}
