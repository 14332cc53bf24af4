//go:build !e2e

package manager

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// markedInstance has the fields of one that the manager keeps.
var markedInstance = `"tags": ["ironstack-mark:` + strings.Repeat("0", 32) + `.1"], "OS-EXT-AZ:availability_zone": "` +
	strings.Repeat("z", 1000) + `"`

// endlessPages gives a listing of Nova new instances, and a further page, for ever.
func endlessPages(perPage int, instance string) faultproxy.Fault {
	var last atomic.Int64
	return func(call faultproxy.Call) {
		items := make([]string, perPage)
		for i := range items {
			items[i] = fmt.Sprintf(`{"id": "%d", "status": "ACTIVE", %s}`, last.Add(1), instance)
		}
		faultproxy.Answer(http.StatusOK, fmt.Sprintf(`{"servers": [%s], "servers_links": [{"rel": "next", "href": "?marker=%d"}]}`,
			strings.Join(items, ","), last.Load()))(call)
	}
}

func TestCloudsThatSendTooMuchTakeLittleMemory(t *testing.T) {
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	s.Management.ManagerEnvironment = []string{"GOGC=100"}
	s.StartManager()
	dense, listings := "["+strings.Repeat("{},", 2<<20)+"{}]", faultproxy.Calls("GET", "/servers/detail")
	type excess struct {
		selects faultproxy.Matcher
		fault   faultproxy.Fault
	}
	tenants, answers := []*suite.Scenario{neighbour(s), neighbour(s)}, map[*v1alpha1.OpenStackServer]string{}
	for name, c := range map[string]excess{
		"marked-pages":  {listings, endlessPages(1000, markedInstance)},
		"foreign-pages": {listings, endlessPages(1000, `"name": "foreign"`)},
		"dense-page":    {listings, faultproxy.Answer(http.StatusOK, `{"servers": `+dense+`}`)},
		"dense-item":    {listings, faultproxy.Answer(http.StatusOK, `{"servers": [{"addresses": {"net": `+dense+`}}]}`)},
		"dense-catalog": {faultproxy.To("identity"), faultproxy.Answer(http.StatusCreated, `{"token": {"catalog": `+dense+`}}`)},
		"dense-flavors": {faultproxy.Calls("GET", "/flavors.*"), faultproxy.Answer(http.StatusOK, `{"flavors": `+dense+`}`)},
		"dense-port":    {faultproxy.Calls("POST", "/ports"), faultproxy.Answer(http.StatusCreated, `{"port": {"fixed_ips": `+dense+`}}`)},
	} {
		// Each tenant has every such cloud.
		for _, tenant := range tenants {
			front := s.NewProxy(faultproxy.Options{})
			front.Always(c.selects, c.fault)
			tenant.SetSecret(name, map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(front.AuthURL())})
			answers[tenant.Apply(name, "identityRef: {name: "+name+", cloudName: test}")] = name
		}
	}
	for server := range answers {
		s.Await(server, func(g Gomega) {
			g.Expect(reconcile.Ready(server)).To(HaveValue(HaveField("Message", ContainSubstring("over the limit"))))
		})
	}
	s.RemoveAll(s.Running("web"))
	t.Logf("the manager's peak is %.0f MiB", s.PeakMemory())
	s.Expect(s.PeakMemory()).To(BeNumerically("<", 300*memoryOverhead()))
}

func TestIdentityHasABudgetApartFromItsSecretsNamespace(t *testing.T) {
	s := suite.PrepareAcross(t)
	s.StartManager("--watch-filter", s.Namespace, "--tenant-budget-mib=4")
	labels := map[string]string{clusterv1.WatchLabel: s.Namespace}
	s.Proxy.Always(faultproxy.Calls("GET", "/servers/detail"), endlessPages(1000, markedInstance))
	lendIdentity(s, labels, s.Namespace)
	own, borrower := s.Server("own"), s.Server("borrower", "identityRef: {type: ClusterIdentity, name: "+s.Namespace+", cloudName: test}")
	createWatched(s, labels, own, borrower)
	s.Expect(s.AwaitReason(own, v1alpha1.ReasonCloudUnavailable).Message).
		To(ContainSubstring("this namespace's replies take is over the limit of 4 MiB"))
	s.Expect(s.AwaitReason(borrower, v1alpha1.ReasonCloudUnavailable).Message).
		To(ContainSubstring("this OpenStackClusterIdentity's replies"))
}

// memoryOverhead is what the race detector multiplies a program's memory by, at most.
func memoryOverhead() int {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 10
	}
	return 1
}

func TestTenantWhoseCloudsHangHoldsNoOtherUp(t *testing.T) {
	const spellings, serversEach = 9, 8
	s, labels := suite.StartAcross(t)
	tenant := neighbour(s)
	// The last is the very cloud that the other namespace uses, where only this tenant's requests hang.
	var fronts []*faultproxy.Proxy
	for range spellings - 1 {
		fronts = append(fronts, s.NewProxy(faultproxy.Options{}))
	}
	hangs := func(r faultproxy.Request) bool {
		return r.Method == http.MethodPost && strings.Contains(string(r.Body), "stuck-")
	}
	fronts = append(fronts, s.Proxy)
	// The tenant's workers last for its first four clouds.
	const served = 4
	for i, front := range slices.Backward(fronts) {
		front.Always(hangs, faultproxy.Hang(nil))
		secret := tenant.SetSecret(fmt.Sprint("cloud-", i), map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(front.AuthURL())})
		for j := range serversEach {
			createWatched(s, labels,
				tenant.Server(fmt.Sprint("stuck-", i, "-", j), "identityRef: {name: "+secret.Name+", cloudName: test}"))
		}
		// They are awaited together, because the rest of the test must fit into the timeout of the first request.
		if i == spellings-served {
			for _, hanging := range fronts[i:] {
				s.Eventually(hanging.Requests).WithArguments(faultproxy.Matcher(hangs)).Should(HaveLen(serversEach))
			}
		}
	}
	web := s.Server("web")
	createWatched(s, labels, web)
	s.AwaitReady(web)
	s.Annotate(web, v1alpha1.RebootAnnotation, "now")
	s.AwaitAnswered(web, "now")
	s.RemoveAll(web)
	s.Expect(s.Proxy.Requests(hangs)).To(HaveLen(serversEach), "none has timed out, and been sent again")
}
