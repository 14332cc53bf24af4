package ironic

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// A false that was left out of a patch would leave Ironic's automated cleaning on.
func TestRequestsKeepEmptyValuesAndSendNoNull(t *testing.T) {
	g, bodies := NewWithT(t), make(chan []byte, 4)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusAccepted)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	defer server.Close()
	var credentials config.Credentials
	credentials.Endpoints[config.BareMetal].Override = server.URL
	cache := newNodeCache(&sync.Mutex{})
	cache.problem, cache.watch = nil, &watch{api: transport.NewClient(credentials, transport.Options{})}
	node := &Handle{cache: cache, subscription: Subscription{NodeID: "node"}}

	g.Expect(node.Provide(t.Context())).To(Succeed())
	g.Expect(<-bodies).To(MatchJSON(`[
		{"op": "add", "path": "/automated_clean", "value": false}, {"op": "add", "path": "/extra/ironstack-request", "value": ""}]`))
	g.Expect(<-bodies).To(MatchJSON(`{"target": "provide"}`))

	g.Expect(node.Adopt(t.Context())).To(Succeed())
	g.Expect(<-bodies).To(ContainSubstring(`"path":"/instance_info","value":{}`))
	g.Expect(<-bodies).To(MatchJSON(`{"target": "adopt"}`))

	g.Expect(node.Deploy(t.Context(), &v1alpha1.BareMetalHostSpec{}, v1alpha1.DiskImage{}, Root{}, nil)).To(Succeed())
	g.Expect(<-bodies).NotTo(ContainSubstring("null"))
	g.Expect(<-bodies).To(MatchJSON(`{"target": "active"}`))
}
