package sim

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

func TestHandlerThatPanicsFreesTheLock(t *testing.T) {
	g := NewWithT(t)
	cloud, ironic := &Cloud{mux: http.NewServeMux()}, &Ironic{mux: http.NewServeMux()}
	broken := func(request) reply { panic("broken") }
	cloud.open("/", broken)
	ironic.route("/", broken)
	call := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
	call.SetBasicAuth(IronicUser, "")
	call.Header.Set(ironicVersionHeader, "latest")
	for _, mux := range []*http.ServeMux{cloud.mux, ironic.mux} {
		g.Expect(func() { mux.ServeHTTP(httptest.NewRecorder(), call) }).To(PanicWith("broken"))
	}
	g.Expect(cloud.mu.TryLock()).To(BeTrue(), "the cloud's")
	g.Expect(ironic.mu.TryLock()).To(BeTrue(), "Ironic's")
}
