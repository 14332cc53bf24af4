package openstack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/time/rate"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// sessionWith returns a session with a cloud whose Nova answers each listing with the members that page returns. No poller runs.
func sessionWith(t *testing.T, page func(*http.Request) string) *Session {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			_, _ = fmt.Fprintf(w, "{%s}", page(r))
			return
		}
		w.Header().Set("X-Subject-Token", "token")
		_, _ = fmt.Fprintf(w, `{"token": {"project": {"id": "project"}, "catalog": [
			{"type": "compute", "endpoints": [{"interface": "public", "url": "http://%s"}]}]}}`, r.Host)
	}))
	t.Cleanup(server.Close)
	credentials := config.Credentials{AuthURL: server.URL + "/"}
	credentials.Login = config.Login{Application: config.Ref{ID: "id"}, ApplicationSecret: config.NewSecret("secret")}
	credentials.Endpoints[config.Compute].Visibility = "public"
	session := newSession(credentials, newCloudLimits(), budget.Of(budget.Namespace(t.Name())))
	session.client.SetRateLimit(config.Compute, rate.Inf, 0)
	return session
}

// instances returns new ones each time, all with the owner's mark unless that is empty.
func instances(last *atomic.Int64, count int, owner, zone string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id": "%d", "tags": ["ironstack-mark:%s.1"], "OS-EXT-AZ:availability_zone": %q}`, last.Add(1), owner, zone)
	}
	return `"servers": [` + strings.Join(items, ",") + "]"
}

func TestEmptyPagesThatNeverEndAreCutOff(t *testing.T) {
	var pages atomic.Int64
	g, session := NewWithT(t), sessionWith(t, func(*http.Request) string {
		return fmt.Sprintf(`"servers": [], "servers_links": [{"rel": "next", "href": "?marker=%d"}]`, pages.Add(1))
	})
	g.Expect(session.watcher.pollInstances(t.Context())).To(MatchError(ContainSubstring("the number of pages is over the limit of 1000")))
	g.Expect(pages.Load()).To(BeEquivalentTo(maxPages))
}

func TestInstancesOfOthersTakeNoMemory(t *testing.T) {
	var last atomic.Int64
	g, session := NewWithT(t), sessionWith(t, func(*http.Request) string { return instances(&last, 400, "", strings.Repeat("z", 10_000)) })
	// That leaves 1 MiB, for a listing of 4.
	session.budget.Extend(-(budget.DefaultTenantMiB - 1) << 20)
	g.Expect(session.watcher.pollInstances(t.Context())).To(Succeed())
	g.Expect(session.watcher.instances.byID).To(BeEmpty())
}

func TestCacheThatOverflowsIsNotTrustedUntilAWholeListingFits(t *testing.T) {
	var last atomic.Int64
	var lastQuery atomic.Value
	ours, junk := strings.Repeat("1", 32), strings.Repeat("2", 32)
	g, session := NewWithT(t), sessionWith(t, func(r *http.Request) string {
		lastQuery.Store(r.URL.RawQuery)
		if r.URL.RawQuery == "" {
			return instances(new(atomic.Int64), 1, ours, "")
		}
		return instances(&last, 50, junk, strings.Repeat("z", 100_000))
	})
	last.Store(1)
	object, instancePoller := ObjectRef{Name: "web"}, poller{list: session.watcher.pollInstances}
	session.watcher.subscribe(object, func() {})
	session.Watch(object, Subscription{Owner: ours})

	g.Eventually(instancePoller.pollOnce).WithArguments(t.Context()).WithTimeout(listingTimeout).
		Should(MatchError(ContainSubstring("over the limit")))
	g.Expect(session.Health()).To(MatchError(ContainSubstring("over the limit")))
	g.Expect(session.KnownInstances(ours)).To(HaveLen(1))
	g.Expect(session.KnownInstances(junk)).To(BeEmpty())

	g.Expect(instancePoller.pollOnce(t.Context())).To(Succeed())
	g.Expect(lastQuery.Load()).To(BeEmpty())
	g.Expect(session.Health()).To(Succeed())
}
