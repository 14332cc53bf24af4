//go:build !e2e

package suites

import (
	"encoding/json"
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
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/test/framework/env"
)

// No member runs in these scenarios. They are about who gets what, and test/e2e is about keepalived.

const pooled = "allowedCIDRs: [192.0.2.0/25], addressPool: [{start: 192.0.2.10, end: 192.0.2.11}]"

// group creates a group on the scenario's own segment. Its name starts with that of the namespace.
func (s *scenario) group(name, spec string, args ...any) *v1alpha1.KeepalivedGroup {
	s.t.Helper()
	group := &v1alpha1.KeepalivedGroup{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace + "-" + name, Labels: map[string]string{clusterv1.WatchLabel: s.namespace}},
		Spec:       decode[v1alpha1.KeepalivedGroupSpec](s, "interface: eno1, segment: "+s.namespace+", "+spec, args...),
	}
	s.create(group)
	return group
}

// service creates a Service that names a group.
func (s *scenario) service(name string, group *v1alpha1.KeepalivedGroup, spec string) *corev1.Service {
	s.t.Helper()
	service := &corev1.Service{ObjectMeta: s.meta(name), Spec: decode[corev1.ServiceSpec](s, "ports: [{port: 80}], %s", spec)}
	service.Annotations = map[string]string{v1alpha1.KeepalivedGroupAnnotation: group.Name}
	s.create(service)
	return service
}

const loadBalancer = "type: LoadBalancer, allocateLoadBalancerNodePorts: false"

// awaitVerdict waits for a Service's condition and its load balancer addresses, and returns the message.
func (s *scenario) awaitVerdict(service *corev1.Service, reason string, addresses ...string) string {
	s.t.Helper()
	s.await(service, func(g Gomega) {
		g.Expect(service.Status.Conditions).To(ConsistOf(HaveField("Reason", reason)))
		var ingress []string
		for _, each := range service.Status.LoadBalancer.Ingress {
			ingress = append(ingress, each.IP)
		}
		g.Expect(ingress).To(Equal(addresses))
	})
	return service.Status.Conditions[0].Message
}

func inProvider(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: env.Namespace, Name: name}
}

// awaitPlan waits until a group's members are told to announce exactly these addresses, and returns their router IDs.
func (s *scenario) awaitPlan(group *v1alpha1.KeepalivedGroup, addresses ...string) (ids map[string]int32) {
	s.t.Helper()
	stored := &corev1.ConfigMap{ObjectMeta: inProvider("plan-" + group.Name)}
	s.await(stored, func(g Gomega) {
		var plan keepalived.Plan
		g.Expect(json.Unmarshal([]byte(stored.Data[keepalived.PlanKey]), &plan)).To(Succeed())
		var planned []string
		ids = map[string]int32{}
		for _, vip := range plan.VIPs {
			planned, ids[vip.Address.String()] = append(planned, vip.Address.String()), vip.RouterID
		}
		g.Expect(planned).To(ConsistOf(addresses))
	})
	return ids
}

func TestPoolFillsStatusAndTakesBack(t *testing.T) {
	s, _ := startAcross(t)
	group := s.group("a", pooled)
	first := s.service("first", group, loadBalancer)
	s.awaitVerdict(first, v1alpha1.ReasonAccepted, "192.0.2.10")
	second := s.service("second", group, loadBalancer)
	s.awaitVerdict(second, v1alpha1.ReasonAccepted, "192.0.2.11")
	third := s.service("third", group, loadBalancer)
	s.awaitVerdict(third, v1alpha1.ReasonPoolExhausted)
	s.await(group, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(group.Status.Conditions, v1alpha1.ServicesAcceptedCondition)).To(
			HaveValue(HaveField("Message", ContainSubstring("1 of 3 Services do not get all that they ask for: "+s.namespace+"/third"))))
	})

	s.annotate(first, v1alpha1.KeepalivedGroupAnnotation, "")
	s.await(first, func(g Gomega) { g.Expect(first.Status).To(BeZero()) })
	s.awaitVerdict(third, v1alpha1.ReasonAccepted, "192.0.2.10")

	other := s.group("b", "allowedCIDRs: [192.0.2.128/25], addressPool: [{start: 192.0.2.200, end: 192.0.2.200}]")
	s.annotate(second, v1alpha1.KeepalivedGroupAnnotation, other.Name)
	s.awaitVerdict(second, v1alpha1.ReasonAccepted, "192.0.2.200")
	s.awaitPlan(group, "192.0.2.10")

	s.remove(group)
	s.awaitVerdict(third, v1alpha1.ReasonGroupNotFound)
	s.expectAbsent(&appsv1.DaemonSet{ObjectMeta: inProvider("keepalived-" + group.Name)})
}

func TestTenantGetsOnlyWhatTheGroupAllows(t *testing.T) {
	s, _ := startAcross(t)
	group := s.group("a", pooled+", namespaceSelector: {matchLabels: {edge: %s}}", s.namespace)
	web := s.service("web", group, loadBalancer+", loadBalancerIP: 192.0.2.50")
	s.awaitVerdict(web, v1alpha1.ReasonNamespaceNotAdmitted)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}}
	s.edit(namespace, func() { namespace.Labels["edge"] = s.namespace })
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.50")

	s.awaitVerdict(s.service("gateway", group, "externalIPs: [192.0.2.254]"), v1alpha1.ReasonAddressNotAllowed)
	s.Expect(s.awaitVerdict(s.service("a-thief", group, "externalIPs: [192.0.2.50]"), v1alpha1.ReasonAddressInUse)).
		NotTo(ContainSubstring("web"))
	s.annotate(web, v1alpha1.AddressesAnnotation, "192.0.2.51\n}\nnotify /bin/sh")
	s.awaitVerdict(web, v1alpha1.ReasonInvalidAddress, "192.0.2.50")
	s.awaitPlan(group, "192.0.2.50")

	// An address from another load balancer is announced, and left in status when the group lets go.
	theirs := s.service("theirs", group, loadBalancer+", loadBalancerClass: example.com/other")
	s.awaitVerdict(theirs, v1alpha1.ReasonNoAddress)
	s.editStatus(theirs, func() { theirs.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.60"}} })
	s.awaitPlan(group, "192.0.2.50", "192.0.2.60")
	s.edit(namespace, func() { delete(namespace.Labels, "edge") })
	s.awaitPlan(group)
	s.awaitVerdict(web, v1alpha1.ReasonNamespaceNotAdmitted)
	s.awaitVerdict(theirs, v1alpha1.ReasonNamespaceNotAdmitted, "192.0.2.60")
}

func TestRouterIDsAreUniqueOnASegmentAndOutlastStatus(t *testing.T) {
	s, _ := startAcross(t)
	var allButFour []v1alpha1.RouterID
	for id := range v1alpha1.RouterID(keepalived.MaxRouterID - 4) {
		allButFour = append(allButFour, id+5)
	}
	a, b := s.group("a", pooled), s.group("b", "allowedCIDRs: [192.0.2.0/24], pinnedRouterIDs: [{address: 192.0.2.200, routerID: 1}]")
	s.edit(a, func() { a.Spec.BlacklistRouterIDs = allButFour })
	s.awaitReason(a, v1alpha1.ReasonPodsNotReady)
	ironic := s.ironic("ironic", "networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {}}")
	s.deployed(ironic)
	web := s.service("web", a, loadBalancer)
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.11")
	s.service("two", b, "externalIPs: [192.0.2.200, 192.0.2.201]")
	inA, inB := s.awaitPlan(a, "192.0.2.11"), s.awaitPlan(b, "192.0.2.200", "192.0.2.201")
	s.Expect(inB).To(HaveKeyWithValue("192.0.2.200", int32(1)))
	s.Expect([]int32{inA["192.0.2.11"], inB["192.0.2.201"], int32(ironic.Status.Record.VIPs[0].RouterID)}).
		To(ConsistOf(int32(2), int32(3), int32(4)))

	late := s.service("late", b, "externalIPs: [192.0.2.202]")
	s.awaitVerdict(late, v1alpha1.ReasonNoFreeRouterID)
	s.Expect(s.awaitVerdict(s.service("clash", b, "externalIPs: [192.0.2.11]"), v1alpha1.ReasonAddressInUse)).To(HaveSuffix("is in use"))
	s.await(b, func(g Gomega) {
		g.Expect(b.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring("is in use by KeepalivedGroup "+a.Name))))
	})

	// One group loses its status and the other its annotation, and both their plans.
	s.await(b, func(g Gomega) { g.Expect(b.Status.VIPs).To(HaveLen(2)) })
	s.killManager()
	s.eraseStatus(a)
	s.editStatus(web, func() { web.Status = corev1.ServiceStatus{} })
	s.annotate(b, v1alpha1.VIPsAnnotation, "")
	s.remove(&corev1.ConfigMap{ObjectMeta: inProvider("plan-" + a.Name)}, &corev1.ConfigMap{ObjectMeta: inProvider("plan-" + b.Name)})
	s.startManager(s.args...)
	s.Expect(s.awaitPlan(a, "192.0.2.11")).To(Equal(inA))
	s.Expect(s.awaitPlan(b, "192.0.2.200", "192.0.2.201")).To(Equal(inB))
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.11")

	s.remove(ironic)
	s.awaitVerdict(late, v1alpha1.ReasonAccepted)
}

func TestInvalidSpecDropsNoAddressAndStillFollowsEndpoints(t *testing.T) {
	s, _ := startAcross(t)
	group := s.group("a", pooled)
	web := s.service("web", group, loadBalancer+", externalTrafficPolicy: Local")
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	s.Expect(s.tryPatch(group, "addressPool: [{start: 192.0.2.20, end: 192.0.2.19}]")).To(Succeed())
	s.Expect(s.awaitReason(group, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("ends before it starts"))

	s.playMember(group, "edge1", nil)
	endpoints := &discoveryv1.EndpointSlice{
		ObjectMeta: s.meta("web"), AddressType: discoveryv1.AddressTypeIPv4, Endpoints: []discoveryv1.Endpoint{
			{Addresses: []string{"10.244.0.1"}, NodeName: new("edge1")}, {Addresses: []string{"10.244.0.2"}, NodeName: new("no-member")},
		},
	}
	endpoints.Labels = map[string]string{discoveryv1.LabelServiceName: "web"}
	s.create(endpoints)
	plan := &corev1.ConfigMap{ObjectMeta: inProvider("plan-" + group.Name)}
	s.await(plan, func(g Gomega) { g.Expect(plan.Data[keepalived.PlanKey]).To(ContainSubstring(`"nodes":["edge1"]`)) })
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
}

// playMember gives a group a running pod that reports the given terms.
func (s *scenario) playMember(group *v1alpha1.KeepalivedGroup, node string, holds map[netip.Addr]int64) *corev1.Pod {
	members := &appsv1.DaemonSet{ObjectMeta: inProvider("keepalived-" + group.Name)}
	s.await(members, func(Gomega) {})
	pod := &corev1.Pod{ObjectMeta: inProvider(group.Name + "-" + node), Spec: members.Spec.Template.Spec}
	pod.Labels, pod.Spec.NodeName = members.Spec.Template.Labels, node
	s.create(pod)
	s.editStatus(pod, func() {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	})
	plan := &corev1.ConfigMap{ObjectMeta: inProvider("plan-" + group.Name)}
	s.await(plan, func(g Gomega) { g.Expect(plan.Data[keepalived.PlanKey]).To(ContainSubstring(pod.Name)) })
	s.playReport(group, pod, keepalived.Report{Holds: holds})
	return pod
}

func (s *scenario) playReport(group *v1alpha1.KeepalivedGroup, pod *corev1.Pod, said keepalived.Report) {
	reports := &corev1.ConfigMap{ObjectMeta: inProvider("reports-" + group.Name)}
	report, err := json.Marshal(said)
	s.Expect(err).NotTo(HaveOccurred())
	s.edit(reports, func() {
		if reports.Data == nil {
			reports.Data = map[string]string{}
		}
		reports.Data[pod.Name] = string(report)
	})
}

func TestHolderShowsInStatusAndMetrics(t *testing.T) {
	s := startWithoutManager(t)
	metrics := s.startWithMetrics("--watch-filter", s.namespace)
	group, address := s.group("a", pooled), netip.MustParseAddr("192.0.2.10")
	s.service("web", group, loadBalancer)
	awaitHolder := func(node string, value int) {
		s.await(group, func(g Gomega) {
			g.Expect(group.Status.VIPs).To(ConsistOf(HaveField("Node", node)))
			_, text := s.get(metrics, "")
			g.Expect(text).
				To(ContainSubstring(fmt.Sprintf(`ironstack_keepalived_vip_holder{address="%s",group="%s",node="%s",service="%s/web"} %d`,
					address, group.Name, node, s.namespace, value)))
		})
	}
	awaitHolder("", 0)
	s.playMember(group, "cut-off", map[netip.Addr]int64{address: 1})
	successor := s.playMember(group, "successor", map[netip.Addr]int64{address: 2})
	awaitHolder("successor", 1)
	s.editStatus(successor, func() { successor.Status.Conditions = nil })
	awaitHolder("cut-off", 1)
}

func (s *scenario) may(user string, act authorizationv1.ResourceAttributes) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &act}}
	s.create(review)
	return review.Status.Allowed
}

func TestMemberCanWriteOnlyItsOwnReports(t *testing.T) {
	s, _ := startAcross(t)
	a, b := s.group("a", pooled), s.group("b", pooled)
	mayPatch := func(name string) bool {
		return s.may("system:serviceaccount:"+env.Namespace+":keepalived-"+a.Name,
			authorizationv1.ResourceAttributes{Namespace: env.Namespace, Verb: "patch", Resource: "configmaps", Name: name})
	}
	s.Eventually(mayPatch).WithArguments("reports-" + a.Name).Should(BeTrue())
	s.Expect([]bool{mayPatch("plan-" + a.Name), mayPatch("reports-" + b.Name)}).To(HaveEach(BeFalse()))
}
