package openstack

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

// endpoint answers every request with one status, and counts them.
type endpoint struct {
	status, requests int
}

func (e *endpoint) RoundTrip(*http.Request) (*http.Response, error) {
	e.requests++
	return &http.Response{StatusCode: e.status, Body: io.NopCloser(strings.NewReader(""))}, nil
}

// hammer sends a hundred requests a second, or as many as the pacer lets through, on the clock of synctest.
func hammer(t *testing.T, p *pacer, duration time.Duration) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if reply, err := p.RoundTrip(request); err == nil {
			_ = reply.Body.Close()
		}
	}
}

func TestSickEndpointIsSparedAndAHealthyOneIsPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, nova := NewWithT(t), &endpoint{status: http.StatusServiceUnavailable}
		p := newPacer("Nova", nova)
		hammer(t, p, time.Minute)
		g.Expect(nova.requests).To(BeNumerically("<=", 13))

		nova.status = http.StatusOK
		hammer(t, p, longestTrippedPause+2*time.Second)
		nova.requests = 0
		hammer(t, p, time.Minute)
		g.Expect(nova.requests).To(BeNumerically("~", 60*requestsPerSecond, requestBurst))
	})
}
