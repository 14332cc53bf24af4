package clusters

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestClusterMakesNothingTwiceWhateverIsLost(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	once := []faultproxy.Matcher{
		suite.BalancerMakes, suite.FloatingMakes, faultproxy.Calls("PUT", "/floatingips/.*"),
		faultproxy.Calls("PUT", "/add_router_interface"),
	}
	for _, path := range []string{"/subnets", "/listeners", "/pools", "/healthmonitors"} {
		once = append(once, faultproxy.Calls("POST", path))
	}
	for _, request := range append(once, faultproxy.Calls("POST", "/security-groups"), faultproxy.Calls("POST", "/security-group-rules")) {
		s.Proxy.Once(request, faultproxy.LoseReply())
	}
	late := make(chan func() int, 1)
	s.Proxy.Once(faultproxy.Calls("POST", "/networks"), faultproxy.Delay(late))
	s.Proxy.Once(faultproxy.Calls("POST", "/routers"), faultproxy.LoseReply(s.KillManager))
	c := s.ApplyCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups)
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonWaitingForReply)
	s.Eventually(s.Manager().Exited()).Should(BeClosed())
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.RestartManager()
	s.AwaitProvisioned(c)

	for _, request := range append(once, faultproxy.Calls("POST", "/routers")) {
		s.Expect(s.Proxy.Requests(request)).To(HaveLen(1))
	}
	name, api := s.Namespace+"-"+s.Name, c.Status.APIServer
	whole := []string{"network " + name, "subnet " + name, "router " + name, "port network:router_interface", "port Octavia",
		"security group " + name + "-controlplane", "security group " + name + "-worker", "load balancer " + name + "-api"}
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(append(whole, "floating IP "+api.FloatingIP)), "the network that landed late is gone")

	// What someone deletes by hand comes back as it was, and only once.
	first := s.ApplyControlPlane("a")
	s.AwaitNodes(first)
	s.Cloud.DeleteBalancer(api.LoadBalancer.ID)
	s.Eventually(s.Cloud.Balancers).WithPolling(time.Second).Should(BeEmpty())
	s.RestartManager()
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(c.Status.APIServer).
			To(And(HaveField("LoadBalancer.ID", Not(Equal(api.LoadBalancer.ID))), HaveField("FixedIP", api.FixedIP)))
		g.Expect(s.Members(c)).To(ConsistOf(first.Address() + ":6443"))
	})
	s.Expect(s.FloatingTargets()).To(Equal(map[string]string{api.FloatingIP: api.FixedIP}))

	// A tenant cannot get a floating IP's address back, and another would be of no use.
	// That is graver than a refused rule.
	refuseRule(s, c)
	s.Cloud.DeleteFloatingIP(s.Cloud.FloatingIPs()[0].ID)
	s.RestartManager()
	s.Expect(awaitNotSynced(s, c.IronstackCluster, v1alpha1.ReasonEndpointLost).Message).To(ContainSubstring(api.FloatingIP))
	s.Expect(s.Cloud.FloatingIPs()).To(BeEmpty())

	for _, path := range []string{"/loadbalancers/.*", "/subnets/.*", "/routers/.*", "/networks/.*", "/security-groups/.*"} {
		s.Proxy.Once(faultproxy.Calls("DELETE", path), faultproxy.LoseReply())
	}
	s.RemoveAll(c.Owner)
}

func TestNetworkThatLandsAfterItsClusterIsProvisionedGoesSoon(t *testing.T) {
	s := suite.Start(t)
	late := make(chan func() int, 1)
	s.Proxy.Once(faultproxy.Calls("POST", "/networks"), faultproxy.Delay(late))
	c := s.ProvisionedCluster(suite.ByKeepalived+", enableFloatingIP: false", suite.OwnNetwork)
	whole := s.Cloud.Inventory()
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.AwaitInventory(whole...)
	s.RemoveAll(c.Owner)
}

func TestRequestThatMadeNoPortDoesNotTieKeepalivedsAddressToTheCloud(t *testing.T) {
	s := suite.Start(t)
	s.Proxy.Once(suite.PortCreates, faultproxy.Hang(nil))
	c := s.ApplyCluster(suite.ByKeepalived+", enableFloatingIP: false", suite.ExistingNetwork)
	s.Eventually(s.Proxy.Requests).WithArguments(suite.PortCreates).ShouldNot(BeEmpty())
	s.KillManager()
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.FixedIP = "192.0.2.10" })
	s.RestartManager()
	s.AwaitProvisioned(c)
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(Equal("192.0.2.10"))
	s.Expect(s.Cloud.Ports()).To(BeEmpty())
	s.RemoveAll(c.Owner)
}

func TestHalfMadeClusterIsMendedAndItsDeletionCutsOffNothing(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	c := s.ApplyCluster(suite.ByKeepalived+", fixedIP: 10.7.0.9", suite.OwnNetwork)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(ContainSubstring("10.7.0.9 is in none of the cluster's subnets"))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSubnets[0].CIDR = "10.7.0.0/24" })
	s.AwaitProvisioned(c)
	s.Expect(s.Cloud.Subnets()).To(ConsistOf(HaveField("NetworkID", s.Cloud.NetworkID), HaveField("CIDR", "10.7.0.0/24")))
	s.Expect(s.FloatingTargets()).To(ConsistOf("10.7.0.9"))
	first := s.ApplyControlPlane("a")
	s.AwaitNodes(first)
	s.Expect(portOf(s, first.Name).SecurityGroups).To(And(HaveLen(2), ContainElement(c.GroupID(v1alpha1.ManagedGroupControlPlane))),
		"the default group, and keepalived's")

	// To another project's credentials all would seem to be gone.
	elsewhere := project.New(t, suite.Cloud)
	s.SetCredentials(elsewhere.CloudsYAML(s.Proxy.AuthURL()))
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonWrongProject)
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.Expect(elsewhere.Inventory()).To(BeEmpty())

	// The Secret goes first, and the IronstackCluster before its machine, while a server of the user's is on its network.
	guest := s.Running("guest", "ports: [{network: {id: "+c.Status.OpenStack.Network.ID+"}}]")
	secret := &corev1.Secret{ObjectMeta: s.Meta(string(s.Identity.Name))}
	s.StartDeleting(secret, c.IronstackCluster)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonDeleting).Message).To(ContainSubstring("machines"))
	s.Expect(s.FloatingTargets()).To(ConsistOf("10.7.0.9"))
	s.Remove(first.Owner)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).
		To(And(ContainSubstring(`"guest-0"`), ContainSubstring(v1alpha1.AbandonAnnotation)))
	s.Expect(s.Cloud.Inventory()).To(ContainElement("port network:router_interface"))
	s.Remove(guest)
	s.AwaitGone(c.IronstackCluster, secret)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}

func TestLoadBalancerInErrorCostsNoFloatingIP(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Cloud.AddRouter("given", s.Cloud.NetworkID)
	listenerMakes := faultproxy.Calls("POST", "/listeners")
	release := s.Proxy.Always(listenerMakes, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	c := s.ApplyCluster(suite.ByBalancer, suite.ExistingNetwork)
	s.Eventually(s.Proxy.Requests).WithArguments(listenerMakes).ShouldNot(BeEmpty())
	s.KillManager()
	release()
	failBalancer(s, s.Cloud.Balancers()[0].ID)
	s.RestartManager()
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonLoadBalancerError)
	s.AwaitProvisioned(c)
	s.Expect(s.Proxy.Requests(suite.BalancerMakes)).To(HaveLen(2), "one that never worked is replaced")

	mend := failBalancer(s, c.Status.APIServer.LoadBalancer.ID)
	first := s.ApplyControlPlane("a")
	s.Expect(awaitNotSynced(s, c.IronstackCluster, v1alpha1.ReasonLoadBalancerError).Status).To(Equal(metav1.ConditionFalse))
	mend()
	s.AwaitNodes(first)
	s.Expect(s.Proxy.Requests(suite.BalancerMakes)).To(HaveLen(2), "one that has worked is left to an admin")
	s.Expect(s.Proxy.Requests(suite.FloatingMakes)).To(HaveLen(1))
}
