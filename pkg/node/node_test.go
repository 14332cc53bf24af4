package node

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/budget"
)

func kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, `{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}]}`, cluster, user)
}

func serve(t *testing.T, handler http.HandlerFunc) *Cluster {
	t.Helper()
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	cluster, err := Open(kubeconfig(fmt.Sprintf("server: %q, insecure-skip-tls-verify: true", server.URL), "token: secret"),
		budget.Of(budget.Namespace(t.Name())))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return cluster
}

func TestKubeconfigOpensNoFileAndRunsNothing(t *testing.T) {
	const server = `server: "https://canary.invalid"`
	for _, c := range []struct {
		file []byte
		want string
	}{
		{kubeconfig(server, "exec: {command: canary}"), "an exec plugin"},
		{kubeconfig(server, "auth-provider: {name: canary}"), "an auth provider"},
		{kubeconfig(server, "tokenFile: canary"), "the path of a file"},
		{kubeconfig(server, "client-key: canary"), "the path of a file"},
		{kubeconfig(server, "client-certificate: canary"), "the path of a file"},
		{kubeconfig(server+", certificate-authority: canary", ""), "the path of a file"},
		{kubeconfig(server+`, proxy-url: "http://canary.invalid"`, ""), "a proxy"},
		{kubeconfig(`server: "http://canary.invalid"`, ""), "without https"},
		{kubeconfig(server+", certificate-authority-data: Y2FuYXJ5", ""), "certificates"},
		{[]byte("canary: ["), "cannot be read"},
		{nil, "no current context"},
	} {
		NewWithT(t).Expect(Open(c.file, budget.Of(budget.Namespace(t.Name())))).Error().
			To(MatchError(And(ContainSubstring(c.want), Not(ContainSubstring("canary")))))
	}
}

func TestOnlyOurOwnTaintOfOurOwnNodeChanges(t *testing.T) {
	admins := corev1.Taint{Key: corev1.TaintNodeOutOfService, Value: "nodeshutdown", Effect: corev1.TaintEffectNoExecute}
	other := corev1.Taint{Key: "other", Effect: corev1.TaintEffectNoSchedule}
	taint := func(c *Cluster) error { return c.Taint(t.Context(), "node", "ours") }
	lift := func(c *Cluster) error { return c.Lift(t.Context(), "node") }
	for name, c := range map[string]struct {
		node corev1.NodeSpec
		act  func(*Cluster) error
		// want is the taints that are written, if any are.
		want []string
	}{
		"taint": {
			corev1.NodeSpec{ProviderID: "ours", Taints: []corev1.Taint{other}}, taint, []string{other.Key, outOfService.Key},
		},
		"another machine":  {corev1.NodeSpec{ProviderID: "theirs"}, taint, nil},
		"tainted already":  {corev1.NodeSpec{ProviderID: "ours", Taints: []corev1.Taint{admins}}, taint, nil},
		"lift":             {corev1.NodeSpec{Taints: []corev1.Taint{outOfService, other}}, lift, []string{other.Key}},
		"an admin's taint": {corev1.NodeSpec{Taints: []corev1.Taint{admins, other}}, lift, nil},
	} {
		var written []string
		g := NewWithT(t)
		g.Expect(c.act(serve(t, func(w http.ResponseWriter, r *http.Request) {
			node := corev1.Node{Spec: c.node}
			node.ResourceVersion = "1"
			var patch corev1.Node
			if json.NewDecoder(r.Body).Decode(&patch) == nil && r.Header.Get("Authorization") == "Bearer secret" &&
				patch.ResourceVersion == "1" {
				for _, each := range patch.Spec.Taints {
					written = append(written, each.Key)
				}
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(node)
		}))).To(Succeed(), name)
		g.Expect(written).To(Equal(c.want), name)
	}
}

func TestServerThatIsNoAPIServerIsNeitherQuotedNorAwaited(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"a proxy's 404":     func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "canary", http.StatusNotFound) },
		"a page":            func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "canary") },
		"a redirect":        func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/canary", http.StatusFound) },
		"endless conflicts": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusConflict) },
		"a hang": func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			panic(http.ErrAbortHandler)
		},
		"an endless Node": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, "{"+strings.Repeat(" ", largestReply)+"}")
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		NewWithT(t).Expect(serve(t, handler).Lift(ctx, "node")).
			To(MatchError(And(HavePrefix("the API server"), Not(ContainSubstring("canary")))), name)
		cancel()
	}
}
