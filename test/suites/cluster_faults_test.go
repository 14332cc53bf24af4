package suites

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
)

func TestClusterMakesNothingTwiceWhateverIsLost(t *testing.T) {
	startEarly(t)
	s := start(t)
	once := []faultproxy.Matcher{
		balancerMakes, floatingMakes, faultproxy.Calls("PUT", "/floatingips/.*"), faultproxy.Calls("PUT", "/add_router_interface"),
	}
	for _, path := range []string{"/subnets", "/listeners", "/pools", "/healthmonitors"} {
		once = append(once, faultproxy.Calls("POST", path))
	}
	for _, request := range append(once, faultproxy.Calls("POST", "/security-groups"), faultproxy.Calls("POST", "/security-group-rules")) {
		s.proxy.Once(request, faultproxy.LoseReply())
	}
	late := make(chan func() int, 1)
	s.proxy.Once(faultproxy.Calls("POST", "/networks"), faultproxy.Delay(late))
	s.proxy.Once(faultproxy.Calls("POST", "/routers"), faultproxy.LoseReply(s.killManager))
	c := s.applyCluster(byBalancer, ownNetwork, ownGroups)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonWaitingForReply)
	s.Eventually(s.manager.Exited()).Should(BeClosed())
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.restartManager()
	s.awaitProvisioned(c)

	for _, request := range append(once, faultproxy.Calls("POST", "/routers")) {
		s.Expect(s.proxy.Requests(request)).To(HaveLen(1))
	}
	name, api := s.namespace+"-"+s.name, c.Status.APIServer
	whole := []string{"network " + name, "subnet " + name, "router " + name, "port network:router_interface", "port Octavia",
		"security group " + name + "-controlplane", "security group " + name + "-worker", "load balancer " + name + "-api"}
	s.Expect(s.cloud.Inventory()).To(ConsistOf(append(whole, "floating IP "+api.FloatingIP)), "the network that landed late is gone")

	// What someone deletes by hand comes back as it was, and only once.
	first := s.applyControlPlane("a")
	s.awaitNodes(first)
	s.cloud.DeleteBalancer(api.LoadBalancer.ID)
	s.Eventually(s.cloud.Balancers).WithPolling(time.Second).Should(BeEmpty())
	s.restartManager()
	s.await(c.IronstackCluster, func(g Gomega) {
		g.Expect(c.Status.APIServer).
			To(And(HaveField("LoadBalancer.ID", Not(Equal(api.LoadBalancer.ID))), HaveField("FixedIP", api.FixedIP)))
		g.Expect(s.members(c)).To(ConsistOf(first.address() + ":6443"))
	})
	s.Expect(s.floatingTargets()).To(Equal(map[string]string{api.FloatingIP: api.FixedIP}))

	// A tenant cannot get a floating IP's address back, and another would be of no use.
	// That is graver than a refused rule.
	s.refuseRule(c)
	s.cloud.DeleteFloatingIP(s.cloud.FloatingIPs()[0].ID)
	s.restartManager()
	s.Expect(s.awaitNotSynced(c.IronstackCluster, v1alpha1.ReasonEndpointLost).Message).To(ContainSubstring(api.FloatingIP))
	s.Expect(s.cloud.FloatingIPs()).To(BeEmpty())

	for _, path := range []string{"/loadbalancers/.*", "/subnets/.*", "/routers/.*", "/networks/.*", "/security-groups/.*"} {
		s.proxy.Once(faultproxy.Calls("DELETE", path), faultproxy.LoseReply())
	}
	s.removeAll(c.owner)
}

func TestNetworkThatLandsAfterItsClusterIsProvisionedGoesSoon(t *testing.T) {
	s := start(t)
	late := make(chan func() int, 1)
	s.proxy.Once(faultproxy.Calls("POST", "/networks"), faultproxy.Delay(late))
	c := s.provisionedCluster(byKeepalived+", enableFloatingIP: false", ownNetwork)
	whole := s.cloud.Inventory()
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.awaitInventory(whole...)
	s.removeAll(c.owner)
}

func TestRequestThatMadeNoPortDoesNotTieKeepalivedsAddressToTheCloud(t *testing.T) {
	s := start(t)
	s.proxy.Once(portCreates, faultproxy.Hang(nil))
	c := s.applyCluster(byKeepalived+", enableFloatingIP: false", existingNetwork)
	s.Eventually(s.proxy.Requests).WithArguments(portCreates).ShouldNot(BeEmpty())
	s.killManager()
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.FixedIP = "192.0.2.10" })
	s.restartManager()
	s.awaitProvisioned(c)
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal("192.0.2.10"))
	s.Expect(s.cloud.Ports()).To(BeEmpty())
	s.removeAll(c.owner)
}

func TestHalfMadeClusterIsMendedAndItsDeletionCutsOffNothing(t *testing.T) {
	startEarly(t)
	s := start(t)
	c := s.applyCluster(byKeepalived+", fixedIP: 10.7.0.9", ownNetwork)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(ContainSubstring("10.7.0.9 is in none of the cluster's subnets"))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSubnets[0].CIDR = "10.7.0.0/24" })
	s.awaitProvisioned(c)
	s.Expect(s.cloud.Subnets()).To(ConsistOf(HaveField("NetworkID", s.cloud.NetworkID), HaveField("CIDR", "10.7.0.0/24")))
	s.Expect(s.floatingTargets()).To(ConsistOf("10.7.0.9"))
	first := s.applyControlPlane("a")
	s.awaitNodes(first)
	s.Expect(s.portOf(first.Name).SecurityGroups).To(And(HaveLen(2), ContainElement(c.groupID(v1alpha1.ManagedGroupControlPlane))),
		"the default group, and keepalived's")

	// To another project's credentials all would seem to be gone.
	elsewhere := project.New(t, world.cloud)
	s.setCredentials(elsewhere.CloudsYAML(s.proxy.AuthURL()))
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonWrongProject)
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL()))
	s.Expect(elsewhere.Inventory()).To(BeEmpty())

	// The Secret goes first, and the IronstackCluster before its machine, while a server of the user's is on its network.
	guest := s.running("guest", "ports: [{network: {id: "+c.Status.OpenStack.Network.ID+"}}]")
	secret := &corev1.Secret{ObjectMeta: s.meta(string(s.identity.Name))}
	s.startDeleting(secret, c.IronstackCluster)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonDeleting).Message).To(ContainSubstring("machines"))
	s.Expect(s.floatingTargets()).To(ConsistOf("10.7.0.9"))
	s.remove(first.owner)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).
		To(And(ContainSubstring(`"guest-0"`), ContainSubstring(v1alpha1.AbandonAnnotation)))
	s.Expect(s.cloud.Inventory()).To(ContainElement("port network:router_interface"))
	s.remove(guest)
	s.awaitGone(c.IronstackCluster, secret)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}

func TestLoadBalancerInErrorCostsNoFloatingIP(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.cloud.AddRouter("given", s.cloud.NetworkID)
	listenerMakes := faultproxy.Calls("POST", "/listeners")
	release := s.proxy.Always(listenerMakes, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	c := s.applyCluster(byBalancer, existingNetwork)
	s.Eventually(s.proxy.Requests).WithArguments(listenerMakes).ShouldNot(BeEmpty())
	s.killManager()
	release()
	s.failBalancer(s.cloud.Balancers()[0].ID)
	s.restartManager()
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonLoadBalancerError)
	s.awaitProvisioned(c)
	s.Expect(s.proxy.Requests(balancerMakes)).To(HaveLen(2), "one that never worked is replaced")

	mend := s.failBalancer(c.Status.APIServer.LoadBalancer.ID)
	first := s.applyControlPlane("a")
	s.Expect(s.awaitNotSynced(c.IronstackCluster, v1alpha1.ReasonLoadBalancerError).Status).To(Equal(metav1.ConditionFalse))
	mend()
	s.awaitNodes(first)
	s.Expect(s.proxy.Requests(balancerMakes)).To(HaveLen(2), "one that has worked is left to an admin")
	s.Expect(s.proxy.Requests(floatingMakes)).To(HaveLen(1))
}
