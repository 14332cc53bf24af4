package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

const deletesBalancers = "serviceLoadBalancers: {deletionPolicy: Delete}"

// expose makes a Service's load balancer, which other Services may share, and returns its port.
func (s *scenario) expose(service project.Service, subnetID string, sharers ...project.Service) (portID string) {
	tags := []string{service.Tag()}
	for _, each := range sharers {
		tags = append(tags, each.Tag())
	}
	return s.cloud.AddBalancer(service.Tag(), subnetID, tags...).VipPortID
}

func (s *scenario) balancerNames() (names []string) {
	for _, each := range s.cloud.Balancers() {
		names = append(names, each.Name)
	}
	return names
}

func (s *scenario) awaitActiveBalancers() {
	s.t.Helper()
	s.Eventually(s.cloud.Balancers).Should(HaveEach(HaveField("ProvisioningStatus", "ACTIVE")))
}

func TestServicesLoadBalancersGoWithTheClusterAndKeptAddressesStay(t *testing.T) {
	s := start(t)
	s.name = "exposed"
	s.playWorkload(s.cloud.Guests)
	// The test stands between the manager and the workload cluster, which at first does not answer.
	front, diverted, err := faultproxy.StartKubernetes("workload", world.workload.Kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(front.Close)
	s.setSecret(s.name+"-kubeconfig", map[string]string{"value": string(diverted)})
	answer := front.Always(faultproxy.Calls("GET", "/services"), faultproxy.Answer(503, ""))

	c := s.provisionedCluster(byKeepalived, ownNetwork, ownGroups, deletesBalancers)
	controlPlane := s.applyControlPlane("a")
	s.await(controlPlane.owner, func(g Gomega) { g.Expect(controlPlane.owner.Status.NodeRef.IsDefined()).To(BeTrue()) })
	subnetID := c.Status.OpenStack.Subnets[0].ID
	service := func(name string) project.Service { return project.Service{Cluster: c.providerName(), Name: name} }
	allocate := func(name string, sharers ...project.Service) string {
		return s.cloud.AddServiceFloatingIP(service(name), s.expose(service(name), subnetID, sharers...))
	}
	allocate("web", service("shares-web"))
	s.cloud.AddServiceSecurityGroup(service("web"), "1")
	kept, named, users := allocate("kept"), allocate("named"), s.cloud.AddFloatingIP()
	s.cloud.Associate(users.ID, s.expose(service("own-address"), subnetID))
	for _, each := range []*corev1.Service{
		{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{
			"loadbalancer.openstack.org/keep-floatingip": "true", "loadbalancer.openstack.org/load-balancer-address": kept,
		}}},
		{Spec: corev1.ServiceSpec{LoadBalancerIP: named}},
	} {
		each.Namespace, each.GenerateName = metav1.NamespaceDefault, s.name+"-"
		each.Spec.Type, each.Spec.Ports = corev1.ServiceTypeLoadBalancer, []corev1.ServicePort{{Port: 80}}
		s.Expect(world.workload.Client.Create(s.ctx, each)).To(Succeed())
		t.Cleanup(func() { s.Expect(world.workload.Client.Delete(s.outlastingContext(), each)).To(Succeed()) })
	}
	s.awaitActiveBalancers()

	s.startDeleting(c.owner)
	s.await(controlPlane.IronstackMachine, func(g Gomega) {
		g.Expect(reconcile.Ready(controlPlane).Message).To(ContainSubstring("has read the workload cluster's Services"))
	})
	s.Expect(s.proxy.Requests(instanceDrops)).To(BeEmpty())
	answer()
	// The first load balancer's deletion has no reply, and the manager dies with it.
	killed := make(chan struct{})
	s.proxy.Once(faultproxy.Calls("DELETE", "/loadbalancers/.*"), faultproxy.LoseReply(s.killManager, func() { close(killed) }))
	s.Eventually(killed).Should(BeClosed())
	s.eraseStatus(c.IronstackCluster)
	s.startManager(s.args...)
	s.awaitGone(c.owner)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("floating IP "+kept, "floating IP "+named))
	s.Expect(s.floatingTargets()).To(HaveKey(users.FloatingIP))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).
		NotTo(ContainElement(HaveField("Service", Or(ContainSubstring("volume"), ContainSubstring("storage")))))
}

func TestOnlyTheClustersOwnLoadBalancersOnItsOwnSubnetAreDeleted(t *testing.T) {
	s := start(t)
	s.cloud.AddRouter("out", s.cloud.NetworkID)
	twin := s.nextDoor()
	c := s.provisionedCluster("fixedIP: 10.1.0.9", existingNetwork, deletesBalancers)
	namesake := twin.provisionedCluster("fixedIP: 10.1.0.10", existingNetwork)
	s.Expect(namesake.Name).To(Equal(c.Name))
	subnetID, elsewhere := s.cloud.Subnets()[0].ID, s.cloud.AddSubnet(s.cloud.AddNetwork("other"), "other", "10.2.0.0/24")
	own := func(name string) project.Service { return project.Service{Cluster: c.providerName(), Name: name} }
	theirs, unnamed := project.Service{Cluster: namesake.providerName(), Name: "web"}, project.Service{Cluster: "kubernetes", Name: "web"}

	inDoubt := s.cloud.AddServiceFloatingIP(own("web"), s.expose(own("web"), subnetID))
	s.expose(theirs, subnetID)
	s.expose(unnamed, subnetID)
	s.expose(own("shared"), subnetID, theirs)
	s.expose(own("elsewhere"), elsewhere)
	s.cloud.AddBalancer("hand-made", subnetID, own("guest").Tag())
	s.cloud.AddServiceSecurityGroup(own("web"), "1")
	theirGroup := s.cloud.AddServiceSecurityGroup(theirs, "2")
	s.awaitActiveBalancers()

	s.remove(c.owner)
	twin.remove(namesake.owner)
	s.Expect(s.balancerNames()).To(ConsistOf(theirs.Tag(), unnamed.Tag(), own("shared").Tag(), own("elsewhere").Tag(), "hand-made"))
	s.Expect(s.cloud.SecurityGroups()).To(ConsistOf(HaveField("Name", theirGroup)))
	s.Expect(s.floatingTargets()).To(Equal(map[string]string{inDoubt: ""}))
	s.Eventually(s.events).Should(ContainElement(And(
		ContainSubstring("also serves another cluster"), ContainSubstring("is not on the cluster's subnets"),
		ContainSubstring(inDoubt+", whose Service could not be read"),
	)))
}

func TestStuckDeletionIsEndedByNamingTheUsersOwnCloudProvider(t *testing.T) {
	s := start(t)
	elsewhere := s.cloud.Subnets()[0].ID
	c := s.provisionedCluster(byKeepalived+", enableFloatingIP: false", ownNetwork)
	network, service := c.Status.OpenStack, project.Service{Cluster: "kubernetes", Name: "web"}
	s.expose(service, network.Subnets[0].ID)
	s.expose(service, elsewhere)
	stranger := s.running("stranger", "ports: [{network: {id: "+network.Network.ID+"}}]")
	s.awaitActiveBalancers()
	s.startDeleting(c.owner)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInUse)

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.ServiceLoadBalancers = &v1alpha1.ServiceLoadBalancers{
			DeletionPolicy: v1alpha1.DeletionPolicyDelete, ClusterName: service.Cluster,
		}
	})
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).
		To(ContainSubstring("instance " + stranger.Status.InstanceID + " is still on network"))
	s.Expect(s.cloud.Balancers()).To(HaveLen(2))
	s.remove(stranger)
	s.awaitGone(c.owner)
	s.Expect(s.cloud.Balancers()).To(ConsistOf(HaveField("VipNetworkID", s.cloud.NetworkID)))
}
