//go:build !e2e

package upgrade

import (
	"bytes"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
)

// recordRelease runs every case under the manager, the CRDs and the roles of a checkout, and writes the fixtures of its commit.
func recordRelease(t *testing.T, checkout string) {
	g := NewWithT(t)
	commit, err := exec.CommandContext(t.Context(), "git", "-C", checkout, "rev-parse", "--short=7", "HEAD").Output()
	g.Expect(err).NotTo(HaveOccurred())
	management := suite.StartManagement(t)
	installRelease(t, management, os.DirFS(checkout))
	g.Expect(management.StartClusterAPI(t.Context())).To(Succeed())
	_, err = os.Stat(filepath.Join(checkout, "config/images/ramdisk/ironstack_agent.py"))
	stockAgent := err != nil
	env.SideBySide(t, storedCases, func(t *testing.T, each storedCase) {
		name := filepath.Base(t.Name())
		r := &recording{storedSite: newStoredSite(t, management, name, stockAgent), backEnds: storedBackEnds{StockAgent: stockAgent}}
		r.Programs = filepath.Join(checkout, "bin")
		r.run(each)
		r.save(filepath.Join(storedDir, string(bytes.TrimSpace(commit)), name))
	})
}

// installRelease matters because a CRD's defaults are stored with an object.
func installRelease(t *testing.T, management *env.Management, checkout fs.FS) {
	g := NewWithT(t)
	crds, err := fs.Glob(checkout, "config/crd/ironstack*.yaml")
	g.Expect(crds, err).NotTo(BeEmpty())
	for _, file := range append(crds, "config/rbac/role.yaml", "config/rbac/manager.yaml") {
		manifest, err := fs.ReadFile(checkout, file)
		g.Expect(err).NotTo(HaveOccurred())
		objects, err := env.Decode(manifest)
		g.Expect(err).NotTo(HaveOccurred())
		for _, object := range objects {
			installed := object.DeepCopy()
			g.Expect(management.Client.Get(t.Context(), client.ObjectKeyFromObject(object), installed)).To(Succeed())
			object.SetResourceVersion(installed.GetResourceVersion())
			g.Expect(management.Client.Update(t.Context(), object)).To(Succeed())
		}
	}
}

// recording is one case under a released manager.
type recording struct {
	*storedSite
	// order lets one write through at a time, so that a replay hands out the same IP addresses.
	order    sync.Mutex
	backEnds storedBackEnds
}

// interruption is a request that is the manager's last for an object: it never gets a reply.
type interruption struct {
	selects faultproxy.Matcher
	// lands says that the back end acts on it all the same.
	lands bool
}

// run leaves the manager killed.
func (r *recording) run(each storedCase) {
	r.T.Cleanup(r.Finish)
	r.backEnds.Given = r.givenIDs()
	reached := make(chan struct{}, len(each.interruptions))
	for to, proxy := range r.proxies() {
		for _, interrupted := range each.interruptions {
			proxy.Once(interrupted.selects, func(call faultproxy.Call) {
				if interrupted.lands {
					r.forward(to, call)
				}
				reached <- struct{}{}
				<-call.Closing
			})
		}
		proxy.Always(changesBackEnd, func(call faultproxy.Call) {
			reply := r.forward(to, call)
			maps.Copy(call.Header(), reply.Header())
			call.WriteHeader(reply.Code)
			_, _ = reply.Body.WriteTo(call)
		})
	}
	if each.clusterScoped {
		r.StartManager("--watch-filter", r.Namespace)
	} else {
		r.StartManager("--namespace", r.Namespace)
	}
	if each.arrange != nil {
		each.arrange(r.storedSite)
	}
	each.record(r)
	r.Eventually(reached).Should(HaveLen(len(each.interruptions)))
	r.KillManager()
}

func (r *recording) forward(to string, call faultproxy.Call) *httptest.ResponseRecorder {
	r.order.Lock()
	defer r.order.Unlock()
	reply, request := httptest.NewRecorder(), call.Request
	write := storedWrite{At: time.Now().UTC(), To: to, Method: request.Method, Path: request.Path, Body: request.Body}
	if request.Query != "" {
		write.Path += "?" + request.Query
	}
	call.Forward(reply)
	if reply.Code < http.StatusMultipleChoices {
		write.IDs = r.newIDs(write, textsIn(reply.Body.Bytes()))
		r.backEnds.Writes = append(r.backEnds.Writes, write)
	}
	return reply
}

// newIDs returns the IDs in a reply that nothing has named before.
func (r *recording) newIDs(write storedWrite, texts map[string]string) map[string]string {
	earlier, _ := yaml.Marshal([]any{r.backEnds, write})
	ids, known := map[string]string{}, string(earlier)
	for _, place := range slices.Sorted(maps.Keys(texts)) {
		if id := texts[place]; anyID.FindString(id) == id && !strings.Contains(known, id) {
			ids[place], known = id, known+id
		}
	}
	return ids
}

func (r *recording) crashHost() {
	r.order.Lock()
	defer r.order.Unlock()
	r.Region.Host(failingHost).Crash()
	r.backEnds.Writes = append(r.backEnds.Writes, storedWrite{At: time.Now().UTC(), To: toHost, Method: hostCrash, Path: failingHost})
}

func (r *recording) save(dir string) {
	r.order.Lock()
	defer r.order.Unlock()
	for _, request := range r.Region.BMC(failingHost).Requests(rack.Off, rack.On) {
		write := storedWrite{At: request.At.UTC(), To: toHost, Method: string(request.Action), Path: failingHost}
		r.backEnds.Writes = append(r.backEnds.Writes, write)
	}
	slices.SortStableFunc(r.backEnds.Writes, func(a, b storedWrite) int { return a.At.Compare(b.At) })
	// The back ends finish what the last writes began, unless a hold keeps them from it.
	r.Eventually(r.state).WithPolling(time.Second).Should(Satisfy(func(state []string) bool {
		settled := slices.Equal(state, r.backEnds.State)
		r.backEnds.State = state
		return settled
	}))
	backEnds, err := yaml.Marshal(r.backEnds)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
	r.Expect(os.WriteFile(filepath.Join(dir, "backends.yaml"), backEnds, 0o644)).To(Succeed())
	r.Expect(os.WriteFile(filepath.Join(dir, "objects.yaml"), r.dumpObjects(), 0o644)).To(Succeed())
}
