package suite

import (
	"encoding/json"
	"net/netip"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

const Pooled = "allowedCIDRs: [192.0.2.0/25], addressPool: [{start: 192.0.2.10, end: 192.0.2.11}]"

// Group creates a group on the scenario's own segment. Its name starts with that of the namespace.
func (s *Scenario) Group(name, spec string, args ...any) *v1alpha1.KeepalivedGroup {
	s.T.Helper()
	group := &v1alpha1.KeepalivedGroup{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace + "-" + name, Labels: map[string]string{clusterv1.WatchLabel: s.Namespace}},
		Spec:       Decode[v1alpha1.KeepalivedGroupSpec](s, "interface: eno1, segment: "+s.Namespace+", "+spec, args...),
	}
	s.Create(group)
	return group
}

// Service creates a Service that names a group.
func (s *Scenario) Service(name string, group *v1alpha1.KeepalivedGroup, spec string) *corev1.Service {
	s.T.Helper()
	service := &corev1.Service{ObjectMeta: s.Meta(name), Spec: Decode[corev1.ServiceSpec](s, "ports: [{port: 80}], %s", spec)}
	service.Annotations = map[string]string{v1alpha1.KeepalivedGroupAnnotation: group.Name}
	s.Create(service)
	return service
}

const LoadBalancer = "type: LoadBalancer, allocateLoadBalancerNodePorts: false"

// AwaitVerdict waits for a Service's condition and its load balancer addresses, and returns the message.
func (s *Scenario) AwaitVerdict(service *corev1.Service, reason string, addresses ...string) string {
	s.T.Helper()
	s.Await(service, func(g Gomega) {
		g.Expect(service.Status.Conditions).To(ConsistOf(HaveField("Reason", reason)))
		var ingress []string
		for _, each := range service.Status.LoadBalancer.Ingress {
			ingress = append(ingress, each.IP)
		}
		g.Expect(ingress).To(Equal(addresses))
	})
	return service.Status.Conditions[0].Message
}

// AwaitPlan waits until a group's members are told to announce exactly these addresses, and returns their router IDs.
func (s *Scenario) AwaitPlan(group *v1alpha1.KeepalivedGroup, addresses ...string) (ids map[string]int32) {
	s.T.Helper()
	stored := &corev1.ConfigMap{ObjectMeta: InProvider("plan-" + group.Name)}
	s.Await(stored, func(g Gomega) {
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

// PlayMember gives a group a running pod that reports the given terms.
func (s *Scenario) PlayMember(group *v1alpha1.KeepalivedGroup, node string, holds map[netip.Addr]int64) *corev1.Pod {
	members := &appsv1.DaemonSet{ObjectMeta: InProvider("keepalived-" + group.Name)}
	s.Await(members, func(Gomega) {})
	pod := &corev1.Pod{ObjectMeta: InProvider(group.Name + "-" + node), Spec: members.Spec.Template.Spec}
	pod.Labels, pod.Spec.NodeName = members.Spec.Template.Labels, node
	s.Create(pod)
	s.EditStatus(pod, func() {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	})
	plan := &corev1.ConfigMap{ObjectMeta: InProvider("plan-" + group.Name)}
	s.Await(plan, func(g Gomega) { g.Expect(plan.Data[keepalived.PlanKey]).To(ContainSubstring(pod.Name)) })
	s.PlayReport(group, pod, keepalived.Report{Holds: holds})
	return pod
}

func (s *Scenario) PlayReport(group *v1alpha1.KeepalivedGroup, pod *corev1.Pod, said keepalived.Report) {
	reports := &corev1.ConfigMap{ObjectMeta: InProvider("reports-" + group.Name)}
	report, err := json.Marshal(said)
	s.Expect(err).NotTo(HaveOccurred())
	s.Edit(reports, func() {
		if reports.Data == nil {
			reports.Data = map[string]string{}
		}
		reports.Data[pod.Name] = string(report)
	})
}
