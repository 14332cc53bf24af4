package helper

import (
	"context"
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
	for _, name := range []string{"dead", "old", "new"} {
		server := httptest.NewServer(files(top + "/" + name))
		if conductors = append(conductors, server.Listener.Addr().String()); name == "dead" {
			server.Close()
		}
		t.Cleanup(server.Close)
	}
	relay := newRelay(func(context.Context) ([]string, error) { return conductors, nil })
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
}
