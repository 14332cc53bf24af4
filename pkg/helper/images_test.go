package helper

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestRelayServesTheNewestCopyAndListsNothing(t *testing.T) {
	g, top := NewWithT(t), t.TempDir()
	write(t, top+"/old/cfg/host", "old", time.Hour)
	write(t, top+"/old/only", "only", time.Hour)
	write(t, top+"/new/cfg/host", "new", 0)
	write(t, top+"/secret", "secret", 0)
	var conductors []string
	write(t, top+"/token", "token", 0)
	for _, name := range []string{"dead", "old", "new"} {
		conductor, err := (&Images{Root: top + "/" + name, Cert: "set", Token: top + "/token"}).handler()
		g.Expect(err).NotTo(HaveOccurred())
		server := httptest.NewTLSServer(conductor)
		write(t, top+"/ca", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})), 0)
		conductors = append(conductors, server.Listener.Addr().String())
		if name == "dead" {
			server.Close()
		}
		t.Cleanup(server.Close)
	}
	// The certificate of httptest is for this domain, which is never looked up.
	relay, err := (&Images{Conductors: "example.com:1", CA: top + "/ca", Token: top + "/token"}).newRelay()
	g.Expect(err).NotTo(HaveOccurred())
	relay.conductors = func(context.Context) ([]string, error) { return conductors, nil }
	fetch := func(path, part string) string {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("Range", part)
		relay.ServeHTTP(reply, request)
		return fmt.Sprint(reply.Code, " ", reply.Body)
	}
	g.Expect(fetch("/cfg/host", "")).To(Equal("200 new"))
	g.Expect(fetch("/only", "bytes=1-2")).To(Equal("206 nl"), "BMCs read an ISO in parts")
	for _, path := range []string{"/", "/cfg/", "/cfg", "/../secret", "/%2e%2e/secret"} {
		g.Expect(fetch(path, "")).To(HavePrefix("404"), path)
	}
	relay.login = "Bearer another"
	g.Expect(fetch("/only", "")).To(HavePrefix("404"), "a conductor gives nothing without its token")
}
