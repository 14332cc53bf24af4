//go:build !e2e

package metal

import (
	"fmt"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestPoolFillsStatusAndTakesBack(t *testing.T) {
	s, _ := suite.StartAcross(t)
	group := s.Group("a", suite.Pooled)
	first := s.Service("first", group, suite.LoadBalancer)
	s.AwaitVerdict(first, v1alpha1.ReasonAccepted, "192.0.2.10")
	second := s.Service("second", group, suite.LoadBalancer)
	s.AwaitVerdict(second, v1alpha1.ReasonAccepted, "192.0.2.11")
	third := s.Service("third", group, suite.LoadBalancer)
	s.AwaitVerdict(third, v1alpha1.ReasonPoolExhausted)
	s.Await(group, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(group.Status.Conditions, v1alpha1.ServicesAcceptedCondition)).To(
			HaveValue(HaveField("Message", ContainSubstring("1 of 3 Services do not get all that they ask for: "+s.Namespace+"/third"))))
	})

	s.Annotate(first, v1alpha1.KeepalivedGroupAnnotation, "")
	s.Await(first, func(g Gomega) { g.Expect(first.Status).To(BeZero()) })
	s.AwaitVerdict(third, v1alpha1.ReasonAccepted, "192.0.2.10")

	other := s.Group("b", "allowedCIDRs: [192.0.2.128/25], addressPool: [{start: 192.0.2.200, end: 192.0.2.200}]")
	s.Annotate(second, v1alpha1.KeepalivedGroupAnnotation, other.Name)
	s.AwaitVerdict(second, v1alpha1.ReasonAccepted, "192.0.2.200")
	s.AwaitPlan(group, "192.0.2.10")

	s.Remove(group)
	s.AwaitVerdict(third, v1alpha1.ReasonGroupNotFound)
	s.ExpectAbsent(&appsv1.DaemonSet{ObjectMeta: suite.InProvider("keepalived-" + group.Name)})
}

func TestTenantGetsOnlyWhatTheGroupAllows(t *testing.T) {
	s, _ := suite.StartAcross(t)
	group := s.Group("a", suite.Pooled+", namespaceSelector: {matchLabels: {edge: %s}}", s.Namespace)
	web := s.Service("web", group, suite.LoadBalancer+", loadBalancerIP: 192.0.2.50")
	s.AwaitVerdict(web, v1alpha1.ReasonNamespaceNotAdmitted)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
	s.Edit(namespace, func() { namespace.Labels["edge"] = s.Namespace })
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.50")

	s.AwaitVerdict(s.Service("gateway", group, "externalIPs: [192.0.2.254]"), v1alpha1.ReasonAddressNotAllowed)
	s.Expect(s.AwaitVerdict(s.Service("a-thief", group, "externalIPs: [192.0.2.50]"), v1alpha1.ReasonAddressInUse)).
		NotTo(ContainSubstring("web"))
	s.Annotate(web, v1alpha1.AddressesAnnotation, "192.0.2.51\n}\nnotify /bin/sh")
	s.AwaitVerdict(web, v1alpha1.ReasonInvalidAddress, "192.0.2.50")
	s.AwaitPlan(group, "192.0.2.50")

	// An address from another load balancer is announced, and left in status when the group lets go.
	theirs := s.Service("theirs", group, suite.LoadBalancer+", loadBalancerClass: example.com/other")
	s.AwaitVerdict(theirs, v1alpha1.ReasonNoAddress)
	s.EditStatus(theirs, func() { theirs.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.60"}} })
	s.AwaitPlan(group, "192.0.2.50", "192.0.2.60")
	s.Edit(namespace, func() { delete(namespace.Labels, "edge") })
	s.AwaitPlan(group)
	s.AwaitVerdict(web, v1alpha1.ReasonNamespaceNotAdmitted)
	s.AwaitVerdict(theirs, v1alpha1.ReasonNamespaceNotAdmitted, "192.0.2.60")
}

func TestRouterIDsAreUniqueOnASegmentAndOutlastStatus(t *testing.T) {
	s, _ := suite.StartAcross(t)
	var allButFour []v1alpha1.RouterID
	for id := range v1alpha1.RouterID(keepalived.MaxRouterID - 4) {
		allButFour = append(allButFour, id+5)
	}
	a, b := s.Group("a", suite.Pooled), s.Group("b", "allowedCIDRs: [192.0.2.0/24], pinnedRouterIDs: [{address: 192.0.2.200, routerID: 1}]")
	s.Edit(a, func() { a.Spec.BlacklistRouterIDs = allButFour })
	s.AwaitReason(a, v1alpha1.ReasonPodsNotReady)
	ironic := s.Ironic("ironic", "networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {}}")
	s.Deployed(ironic)
	web := s.Service("web", a, suite.LoadBalancer)
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.11")
	s.Service("two", b, "externalIPs: [192.0.2.200, 192.0.2.201]")
	inA, inB := s.AwaitPlan(a, "192.0.2.11"), s.AwaitPlan(b, "192.0.2.200", "192.0.2.201")
	s.Expect(inB).To(HaveKeyWithValue("192.0.2.200", int32(1)))
	s.Expect([]int32{inA["192.0.2.11"], inB["192.0.2.201"], int32(ironic.Status.Record.VIPs[0].RouterID)}).
		To(ConsistOf(int32(2), int32(3), int32(4)))

	late := s.Service("late", b, "externalIPs: [192.0.2.202]")
	s.AwaitVerdict(late, v1alpha1.ReasonNoFreeRouterID)
	s.Expect(s.AwaitVerdict(s.Service("clash", b, "externalIPs: [192.0.2.11]"), v1alpha1.ReasonAddressInUse)).To(HaveSuffix("is in use"))
	s.Await(b, func(g Gomega) {
		g.Expect(b.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring("is in use by KeepalivedGroup "+a.Name))))
	})

	// One group loses its status and the other its annotation, and both their plans.
	s.Await(b, func(g Gomega) { g.Expect(b.Status.VIPs).To(HaveLen(2)) })
	s.KillManager()
	s.EraseStatus(a)
	s.EditStatus(web, func() { web.Status = corev1.ServiceStatus{} })
	s.Annotate(b, v1alpha1.VIPsAnnotation, "")
	s.Remove(&corev1.ConfigMap{ObjectMeta: suite.InProvider("plan-" + a.Name)},
		&corev1.ConfigMap{ObjectMeta: suite.InProvider("plan-" + b.Name)})
	s.StartManager(s.Args...)
	s.Expect(s.AwaitPlan(a, "192.0.2.11")).To(Equal(inA))
	s.Expect(s.AwaitPlan(b, "192.0.2.200", "192.0.2.201")).To(Equal(inB))
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.11")

	s.Remove(ironic)
	s.AwaitVerdict(late, v1alpha1.ReasonAccepted)
}

func TestInvalidSpecDropsNoAddressAndStillFollowsEndpoints(t *testing.T) {
	s, _ := suite.StartAcross(t)
	group := s.Group("a", suite.Pooled)
	web := s.Service("web", group, suite.LoadBalancer+", externalTrafficPolicy: Local")
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	s.Expect(s.TryPatch(group, "addressPool: [{start: 192.0.2.20, end: 192.0.2.19}]")).To(Succeed())
	s.Expect(s.AwaitReason(group, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("ends before it starts"))

	s.PlayMember(group, "edge1", nil)
	endpoints := &discoveryv1.EndpointSlice{
		ObjectMeta: s.Meta("web"), AddressType: discoveryv1.AddressTypeIPv4, Endpoints: []discoveryv1.Endpoint{
			{Addresses: []string{"10.244.0.1"}, NodeName: new("edge1")}, {Addresses: []string{"10.244.0.2"}, NodeName: new("no-member")},
		},
	}
	endpoints.Labels = map[string]string{discoveryv1.LabelServiceName: "web"}
	s.Create(endpoints)
	plan := &corev1.ConfigMap{ObjectMeta: suite.InProvider("plan-" + group.Name)}
	s.Await(plan, func(g Gomega) { g.Expect(plan.Data[keepalived.PlanKey]).To(ContainSubstring(`"nodes":["edge1"]`)) })
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
}

func TestHolderShowsInStatusAndMetrics(t *testing.T) {
	s := suite.PrepareAcross(t)
	metrics := s.StartWithMetrics("--watch-filter", s.Namespace)
	group, address := s.Group("a", suite.Pooled), netip.MustParseAddr("192.0.2.10")
	s.Service("web", group, suite.LoadBalancer)
	awaitHolder := func(node string, value int) {
		s.Await(group, func(g Gomega) {
			g.Expect(group.Status.VIPs).To(ConsistOf(HaveField("Node", node)))
			_, text := s.Get(metrics, "")
			g.Expect(text).
				To(ContainSubstring(fmt.Sprintf(`ironstack_keepalived_vip_holder{address="%s",group="%s",node="%s",service="%s/web"} %d`,
					address, group.Name, node, s.Namespace, value)))
		})
	}
	awaitHolder("", 0)
	s.PlayMember(group, "cut-off", map[netip.Addr]int64{address: 1})
	successor := s.PlayMember(group, "successor", map[netip.Addr]int64{address: 2})
	awaitHolder("successor", 1)
	s.EditStatus(successor, func() { successor.Status.Conditions = nil })
	awaitHolder("cut-off", 1)
}

func may(s *suite.Scenario, user string, act authorizationv1.ResourceAttributes) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &act}}
	s.Create(review)
	return review.Status.Allowed
}

func TestMemberCanWriteOnlyItsOwnReports(t *testing.T) {
	s, _ := suite.StartAcross(t)
	a, b := s.Group("a", suite.Pooled), s.Group("b", suite.Pooled)
	mayPatch := func(name string) bool {
		return may(s, "system:serviceaccount:"+env.Namespace+":keepalived-"+a.Name,
			authorizationv1.ResourceAttributes{Namespace: env.Namespace, Verb: "patch", Resource: "configmaps", Name: name})
	}
	s.Eventually(mayPatch).WithArguments("reports-" + a.Name).Should(BeTrue())
	s.Expect([]bool{mayPatch("plan-" + a.Name), mayPatch("reports-" + b.Name)}).To(HaveEach(BeFalse()))
}
