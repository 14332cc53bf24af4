package suites

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestEndpointHookNeverHoldsAMachineForGood(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "hooked"
	kubelets := s.playWorkload(s.cloud.Guests)
	c := s.provisionedCluster(byBalancer+", enableFloatingIP: false", existingNetwork)
	late, dead, abandoned, last := s.applyControlPlane("a"), s.applyControlPlane("b"), s.applyControlPlane("c"), s.applyControlPlane("d")
	for _, n := range []node{late, dead, abandoned, last} {
		s.awaitJoined(n)
	}
	s.await(c.IronstackCluster, func(g Gomega) { g.Expect(c.Status.APIServer.Members).To(HaveLen(4)) })
	mend := s.proxy.Always(memberDrops, faultproxy.Answer(http.StatusServiceUnavailable, ""))

	for n, release := range map[node]func(){
		late:      func() { s.annotate(late.owner, v1alpha1.EndpointHookAnnotation, time.Now().UTC().Format(time.RFC3339)) },
		dead:      func() { kubelets.hang(dead.Name) },
		abandoned: func() { s.annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "true") },
	} {
		s.startDeleting(n.owner)
		var deadline time.Time
		s.await(n.owner, func(g Gomega) {
			g.Expect(deadline.UnmarshalText([]byte(n.owner.Annotations[v1alpha1.EndpointHookAnnotation]))).To(Succeed())
		})
		s.Expect(deadline).To(BeTemporally("~", time.Now().Add(90*time.Second), 31*time.Second))
		release()
		s.await(n.owner, func(g Gomega) { g.Expect(n.owner.Annotations).NotTo(HaveKey(v1alpha1.EndpointHookAnnotation)) })
		s.Expect(time.Now()).To(BeTemporally("<", deadline))
		s.annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "")
	}
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("HookTimedOut:"), ContainSubstring(late.Name))))
	mend()
	s.removeAll(c.owner)
}

func TestAllowedCIDRsAdmitAMachinesOwnFloatingIP(t *testing.T) {
	startEarly(t)
	s := start(t)
	pool := s.floatingIPPool("reclaimPolicy: Delete")
	s.create(pool)
	c := s.provisionedCluster("managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}, enableFloatingIP: false", ownNetwork)
	allowed := func() []string { return s.cloud.Listeners(c.Status.APIServer.LoadBalancer.ID)[0].AllowedCIDRs }
	worker := s.applyNode("w", func(n node) {
		n.Spec.OpenStack.FloatingIPPoolRef = &v1alpha1.FloatingIPPoolReference{Name: v1alpha1.ObjectName(pool.Name)}
	})
	s.awaitNodes(worker)
	own := s.cloud.FloatingIPs()[0].FloatingIP + "/32"
	s.Eventually(allowed).WithPolling(time.Second).Should(ContainElement(own))

	// As after a move, the cluster is looked at before the machine has its addresses again.
	s.killManager()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta(worker.Name)}
	s.eraseStatus(server)
	s.eraseStatus(worker.IronstackMachine)
	s.annotate(server, clusterv1.PausedAnnotation, "true")
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer.ManagedLoadBalancer.AllowedCIDRs = []string{"192.0.2.8"}
	})
	s.restartManager()
	s.Eventually(allowed).WithPolling(time.Second).Should(ContainElement("192.0.2.8/32"))
	s.Expect(allowed()).To(ContainElement(own))
	s.annotate(server, clusterv1.PausedAnnotation, "")

	s.remove(worker.owner)
	s.Eventually(allowed).WithPolling(time.Second).ShouldNot(ContainElement(BeElementOf(own, "192.0.2.7/32")))
	s.removeAll(c.owner, pool)
}
