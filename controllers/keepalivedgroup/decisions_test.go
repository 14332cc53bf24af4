package keepalivedgroup

import (
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

var ip = netip.MustParseAddr

func dualStack(t *testing.T) policy {
	t.Helper()
	p, err := newPolicy(v1alpha1.KeepalivedGroupSpec{
		AllowedCIDRs: []v1alpha1.CIDR{"192.0.2.0/25", "2001:db8::/64"},
		AddressPool: []v1alpha1.AddressRange{
			{Start: "192.0.2.10", End: "192.0.2.19"}, {Start: "2001:db8::10", End: "2001:db8::ffff:ffff"},
		},
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return p
}

func balancer(name, asks string, families ...corev1.IPFamily) *request {
	return &request{admitted: true, service: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, Annotations: map[string]string{v1alpha1.AddressesAnnotation: asks}},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, IPFamilies: append(families, corev1.IPv4Protocol)},
	}}
}

func addressesOf(r *request) (addresses []string) {
	for _, claim := range r.claims {
		addresses = append(addresses, claim.Address.String())
	}
	return addresses
}

func TestPoolServesBothFamiliesAndSparesWhatIsNamedOrANodes(t *testing.T) {
	g, p := NewWithT(t), dualStack(t)
	p.nodes[ip("192.0.2.11")] = true
	both, named := balancer("both", "", corev1.IPv6Protocol), balancer("named", " 192.0.2.10 , ")
	allot(p, keepalived.NewSegment(), []*request{both, named}, nil)
	g.Expect(addressesOf(both)).To(Equal([]string{"2001:db8::10", "192.0.2.12"}))
	g.Expect(addressesOf(named)).To(Equal([]string{"192.0.2.10"}))
}

func TestServiceKeepsItsAddressWhenItAsksForWhatItCannotHave(t *testing.T) {
	recorded := []keepalived.Claim{
		{Address: ip("192.0.2.15"), RouterID: 5, Service: "shop/web", Assigned: true},
		{Address: ip("192.0.2.16"), RouterID: 6, Service: "shop/other", Assigned: true},
	}
	for asks, reason := range map[string]string{
		"192.0.2.16": v1alpha1.ReasonAddressInUse, "192.0.2.200": v1alpha1.ReasonAddressNotAllowed,
		"192.000.2.17":      v1alpha1.ReasonInvalidAddress,
		"::ffff:192.0.2.17": v1alpha1.ReasonInvalidAddress, "2001:db8::1": v1alpha1.ReasonInvalidAddress, "": "",
	} {
		g, web := NewWithT(t), balancer("web", asks)
		g.Expect(allot(dualStack(t), keepalived.NewSegment(), []*request{web, balancer("other", "")}, recorded)).To(Equal(recorded), asks)
		g.Expect(web.outcome.Reason()).To(Equal(reason), asks)
	}
}

func TestWithNoRecordAServiceKeepsWhatItsStatusShows(t *testing.T) {
	g, older, web := NewWithT(t), balancer("older", ""), balancer("web", "")
	web.service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.10"}}
	allot(dualStack(t), keepalived.NewSegment(), []*request{older, web}, nil)
	g.Expect(append(addressesOf(older), addressesOf(web)...)).To(Equal([]string{"192.0.2.11", "192.0.2.10"}))
}

func TestAnotherLoadBalancerWinsAServiceOfNoClass(t *testing.T) {
	g, web := NewWithT(t), balancer("web", "")
	web.service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.100"}}
	recorded := []keepalived.Claim{{Address: ip("192.0.2.15"), RouterID: 5, Service: "shop/web", Assigned: true}}
	g.Expect(allot(dualStack(t), keepalived.NewSegment(), []*request{web}, recorded)).
		To(ConsistOf(And(HaveField("Address", ip("192.0.2.100")), HaveField("Assigned", false))))
	web.service.Spec.LoadBalancerClass = new(v1alpha1.LoadBalancerClass)
	g.Expect(allot(dualStack(t), keepalived.NewSegment(), []*request{web}, recorded)).To(Equal(recorded))
}

func TestOneNamespaceCannotTakeAll(t *testing.T) {
	g, p, greedy, modest := NewWithT(t), dualStack(t), balancer("greedy", ""), balancer("modest", "")
	p.quota, modest.service.Namespace = 3, "other"
	for last := range 100 {
		greedy.service.Spec.ExternalIPs = append(greedy.service.Spec.ExternalIPs,
			netip.AddrFrom4([4]byte{192, 0, 2, byte(last + 10)}).String())
	}
	allot(p, keepalived.NewSegment(), []*request{greedy, modest}, nil)
	g.Expect(greedy.claims).To(HaveLen(3))
	g.Expect(greedy.outcome.Reason()).To(Equal(v1alpha1.ReasonQuotaExceeded))
	g.Expect(modest.claims).To(HaveLen(1))
}

func TestPinThatIsTakenMovesNothing(t *testing.T) {
	g, p, web := NewWithT(t), dualStack(t), balancer("web", "")
	recorded := []keepalived.Claim{
		{Address: ip("192.0.2.15"), RouterID: 5, Service: "shop/web", Assigned: true},
		{Address: ip("192.0.2.16"), RouterID: 6, Service: "shop/other", Assigned: true},
	}
	p.pins[ip("192.0.2.15")] = 6
	g.Expect(allot(p, keepalived.NewSegment(), []*request{web, balancer("other", "")}, recorded)).To(Equal(recorded))
	g.Expect(web.outcome.Reason()).To(Equal(v1alpha1.ReasonRouterIDInUse))
}

func TestLocalAddressGoesWhereKubeProxySendsTraffic(t *testing.T) {
	endpoint := func(node string, ready, serving bool) discoveryv1.Endpoint {
		return discoveryv1.Endpoint{NodeName: &node, Conditions: discoveryv1.EndpointConditions{Ready: &ready, Serving: &serving}}
	}
	g, endpoints := NewWithT(t), []discoveryv1.EndpointSlice{
		{
			AddressType: discoveryv1.AddressTypeIPv4,
			Endpoints:   []discoveryv1.Endpoint{endpoint("ready", true, true), endpoint("ending", false, true)},
		},
		{
			AddressType: discoveryv1.AddressTypeIPv6,
			Endpoints:   []discoveryv1.Endpoint{endpoint("sick", false, false), endpoint("ending", false, true)},
		},
	}
	g.Expect(servingNodes(endpoints, ip("192.0.2.1"))).To(ConsistOf("ready"))
	g.Expect(servingNodes(endpoints, ip("2001:db8::1"))).To(ConsistOf("ending"))
}

func runningPod(name string, age time.Duration) corev1.Pod {
	return corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.NewTime(time.Now().Add(-age))},
		Spec:       corev1.PodSpec{NodeName: name},
		Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
}

func TestWhenANewMemberMayStand(t *testing.T) {
	heard := keepalived.Report{Sources: keepalived.Sources{IPv4: ip("192.0.2.2")}}
	sending, withOld := heard, keepalived.Plan{Members: []keepalived.Member{{Pod: "other"}}}
	sending.Greeted = []string{"new"}
	dead := runningPod("other", time.Hour)
	dead.Status.Conditions = nil
	for name, c := range map[string]struct {
		unicast bool
		other   corev1.Pod
		reports map[string]keepalived.Report
		last    keepalived.Plan
		stands  bool
	}{
		"all have reported": {
			false, runningPod("other", 0), map[string]keepalived.Report{"new": heard, "other": heard}, keepalived.Plan{}, true,
		},
		"another node is unknown": {
			false, runningPod("other", 0), map[string]keepalived.Report{"new": heard}, keepalived.Plan{}, false,
		},
		"that node never reports": {false, dead, map[string]keepalived.Report{"new": heard}, keepalived.Plan{}, true},
		"the other does not send": {
			true, runningPod("other", time.Hour), map[string]keepalived.Report{"new": heard, "other": heard}, withOld, false,
		},
		"the other sends": {
			true, runningPod("other", time.Hour), map[string]keepalived.Report{"new": heard, "other": sending}, withOld, true,
		},
		"the other is on a lost node": {true, dead, map[string]keepalived.Report{"new": heard, "other": heard}, withOld, true},
	} {
		members := planMembers(c.unicast, []corev1.Pod{runningPod("new", 0), c.other}, c.reports, c.last, time.Now())
		NewWithT(t).Expect(!members[0].Joining).To(Equal(c.stands), name)
	}
}
