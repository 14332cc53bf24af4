package metrics

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func newServer(status v1alpha1.ServerStatus) *v1alpha1.OpenStackServer {
	server := &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "uid"}}
	server.Status.ServerStatus = status
	return server
}

func newCollector(shared reconcile.Shared, leads bool) *collector {
	elected := make(chan struct{})
	if leads {
		close(elected)
	}
	return &collector{Shared: shared, elected: elected, kinds: []client.ObjectList{&v1alpha1.OpenStackServerList{}}}
}

// scrape returns each series as its name, the values of its labels and its own.
func scrape(g *WithT, c *collector) (lines []string) {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)
	families, err := registry.Gather()
	g.Expect(err).NotTo(HaveOccurred())
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			words := []string{family.GetName()}
			for _, label := range metric.GetLabel() {
				words = append(words, label.GetValue())
			}
			lines = append(lines, fmt.Sprint(strings.Join(words, " "), " ", metric.GetGauge().GetValue()))
		}
	}
	return lines
}

func TestOnlyTheLeaderCountsAndOnlyWithinItsWatchFilter(t *testing.T) {
	g, shared := NewWithT(t), fakeloop.New(newServer(v1alpha1.ServerStatus{})).Shared
	g.Expect(scrape(g, newCollector(shared, true))).To(ConsistOf(
		"ironstack_objects OpenStackServer shop Unknown Unreported 1", "ironstack_servers OpenStackServer shop Provisioning 1"))
	g.Expect(scrape(g, newCollector(shared, false))).To(BeEmpty())
	shared.WatchFilter = "other"
	g.Expect(scrape(g, newCollector(shared, true))).To(BeEmpty())
}

func TestInstanceHAThatNobodyRunsIsCountedWhateverTheWatchFilter(t *testing.T) {
	g, object := NewWithT(t), &v1alpha1.InstanceHA{ObjectMeta: metav1.ObjectMeta{Namespace: "admin", Name: "prod"}}
	clock, _ := fakeclock.New()
	object.Status.HeartbeatTime = new(metav1.NewTime(clock.Now()))
	world := fakeloop.New(object)
	world.WatchFilter = "other"
	g.Expect(scrape(g, newCollector(world.Shared, true))).To(ConsistOf("ironstack_instanceha_not_running prod admin 0"))
	world.Advance(time.Minute)
	g.Expect(scrape(g, newCollector(world.Shared, true))).To(ConsistOf("ironstack_instanceha_not_running prod admin 1"))
}

func TestServerIsProvisioningUntilItHasAProviderID(t *testing.T) {
	deleted := newServer(v1alpha1.ServerStatus{ProviderID: "id", Power: v1alpha1.PowerRunning})
	deleted.DeletionTimestamp = new(metav1.Unix(1, 0))
	for state, server := range map[string]*v1alpha1.OpenStackServer{
		"Provisioning": newServer(v1alpha1.ServerStatus{Power: v1alpha1.PowerRunning}),
		"Stopped":      newServer(v1alpha1.ServerStatus{ProviderID: "id", Power: v1alpha1.PowerStopped}),
		"Unknown":      newServer(v1alpha1.ServerStatus{ProviderID: "id"}),
		"Deleting":     deleted,
	} {
		NewWithT(t).Expect(stateOf(server)).To(Equal(state))
	}
}

func TestTimeToReadyIsObservedOnceAndOnlyForAServerThatWasSeenNew(t *testing.T) {
	for id, expected := range map[string][]float64{"": {40}, "from before a restart": nil} {
		clock, advance := fakeclock.New()
		var observed []float64
		handler := &arrivals{collector: newCollector(reconcile.Shared{Clock: clock}, true), awaited: map[types.UID]bool{}}
		handler.observer = prometheus.ObserverFunc(func(seconds float64) { observed = append(observed, seconds) })
		server := newServer(v1alpha1.ServerStatus{})
		server.CreationTimestamp, server.Annotations = metav1.NewTime(clock.Now()), map[string]string{v1alpha1.IDAnnotation: id}
		handler.OnAdd(server, false)
		for _, ready := range []metav1.ConditionStatus{"False", "True", "False", "True"} {
			advance(20 * time.Second)
			before := server.DeepCopy()
			server.SetConditions([]metav1.Condition{{Type: v1alpha1.ReadyCondition, Status: ready}})
			handler.OnUpdate(before, server)
		}
		NewWithT(t).Expect(observed).To(Equal(expected), id)
	}
}
