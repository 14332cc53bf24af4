package clusters

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestEndpointHookNeverHoldsAMachineForGood(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "hooked"
	kubelets := s.PlayWorkload(s.Cloud.Guests)
	c := s.ProvisionedCluster(suite.ByBalancer+", enableFloatingIP: false", suite.ExistingNetwork)
	late, dead, abandoned, last := s.ApplyControlPlane("a"), s.ApplyControlPlane("b"), s.ApplyControlPlane("c"), s.ApplyControlPlane("d")
	for _, n := range []suite.Node{late, dead, abandoned, last} {
		awaitJoined(s, n)
	}
	s.Await(c.IronstackCluster, func(g Gomega) { g.Expect(c.Status.APIServer.Members).To(HaveLen(4)) })
	mend := s.Proxy.Always(suite.MemberDrops, faultproxy.Answer(http.StatusServiceUnavailable, ""))

	for n, release := range map[suite.Node]func(){
		late:      func() { s.Annotate(late.Owner, v1alpha1.EndpointHookAnnotation, time.Now().UTC().Format(time.RFC3339)) },
		dead:      func() { kubelets.Hang(dead.Name) },
		abandoned: func() { s.Annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "true") },
	} {
		s.StartDeleting(n.Owner)
		var deadline time.Time
		s.Await(n.Owner, func(g Gomega) {
			g.Expect(deadline.UnmarshalText([]byte(n.Owner.Annotations[v1alpha1.EndpointHookAnnotation]))).To(Succeed())
		})
		s.Expect(deadline).To(BeTemporally("~", time.Now().Add(90*time.Second), 31*time.Second))
		release()
		s.Await(n.Owner, func(g Gomega) { g.Expect(n.Owner.Annotations).NotTo(HaveKey(v1alpha1.EndpointHookAnnotation)) })
		s.Expect(time.Now()).To(BeTemporally("<", deadline))
		s.Annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "")
	}
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix("HookTimedOut:"), ContainSubstring(late.Name))))
	mend()
	s.RemoveAll(c.Owner)
}

func TestAllowedCIDRsAdmitAMachinesOwnFloatingIP(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	pool := s.FloatingIPPool("reclaimPolicy: Delete")
	s.Create(pool)
	c := s.ProvisionedCluster("managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}, enableFloatingIP: false", suite.OwnNetwork)
	allowed := func() []string { return s.Cloud.Listeners(c.Status.APIServer.LoadBalancer.ID)[0].AllowedCIDRs }
	worker := s.ApplyNode("w", func(n suite.Node) {
		n.Spec.OpenStack.FloatingIPPoolRef = &v1alpha1.FloatingIPPoolReference{Name: v1alpha1.ObjectName(pool.Name)}
	})
	s.AwaitNodes(worker)
	own := s.Cloud.FloatingIPs()[0].FloatingIP + "/32"
	s.Eventually(allowed).WithPolling(time.Second).Should(ContainElement(own))

	// As after a move, the cluster is looked at before the machine has its addresses again.
	s.KillManager()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(worker.Name)}
	s.EraseStatus(server)
	s.EraseStatus(worker.IronstackMachine)
	s.Annotate(server, clusterv1.PausedAnnotation, "true")
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer.ManagedLoadBalancer.AllowedCIDRs = []string{"192.0.2.8"}
	})
	s.RestartManager()
	s.Eventually(allowed).WithPolling(time.Second).Should(ContainElement("192.0.2.8/32"))
	s.Expect(allowed()).To(ContainElement(own))
	s.Annotate(server, clusterv1.PausedAnnotation, "")

	s.Remove(worker.Owner)
	s.Eventually(allowed).WithPolling(time.Second).ShouldNot(ContainElement(BeElementOf(own, "192.0.2.7/32")))
	s.RemoveAll(c.Owner, pool)
}
