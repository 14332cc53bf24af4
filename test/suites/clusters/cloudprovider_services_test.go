package clusters

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const deletesBalancers = "serviceLoadBalancers: {deletionPolicy: Delete}"

// expose makes a Service's load balancer, which other Services may share, and returns its port.
func expose(s *suite.Scenario, service project.Service, subnetID string, sharers ...project.Service) (portID string) {
	tags := []string{service.Tag()}
	for _, each := range sharers {
		tags = append(tags, each.Tag())
	}
	return s.Cloud.AddBalancer(service.Tag(), subnetID, tags...).VipPortID
}

func balancerNames(s *suite.Scenario) (names []string) {
	for _, each := range s.Cloud.Balancers() {
		names = append(names, each.Name)
	}
	return names
}

func awaitActiveBalancers(s *suite.Scenario) {
	s.T.Helper()
	s.Eventually(s.Cloud.Balancers).Should(HaveEach(HaveField("ProvisioningStatus", "ACTIVE")))
}

func TestServicesLoadBalancersGoWithTheClusterAndKeptAddressesStay(t *testing.T) {
	s := suite.Start(t)
	s.Name = "exposed"
	s.PlayWorkload(s.Cloud.Guests)
	// The test stands between the manager and the workload cluster, which at first does not answer.
	front, diverted, err := faultproxy.StartKubernetes("workload", s.Workload().Kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(front.Close)
	s.SetSecret(s.Name+"-kubeconfig", map[string]string{"value": string(diverted)})
	answer := front.Always(faultproxy.Calls("GET", "/services"), faultproxy.Answer(503, ""))

	c := s.ProvisionedCluster(suite.ByKeepalived, suite.OwnNetwork, suite.OwnGroups, deletesBalancers)
	controlPlane := s.ApplyControlPlane("a")
	s.Await(controlPlane.Owner, func(g Gomega) { g.Expect(controlPlane.Owner.Status.NodeRef.IsDefined()).To(BeTrue()) })
	subnetID := c.Status.OpenStack.Subnets[0].ID
	service := func(name string) project.Service { return project.Service{Cluster: providerName(c), Name: name} }
	allocate := func(name string, sharers ...project.Service) string {
		return s.Cloud.AddServiceFloatingIP(service(name), expose(s, service(name), subnetID, sharers...))
	}
	allocate("web", service("shares-web"))
	s.Cloud.AddServiceSecurityGroup(service("web"), "1")
	kept, named, users := allocate("kept"), allocate("named"), s.Cloud.AddFloatingIP()
	s.Cloud.Associate(users.ID, expose(s, service("own-address"), subnetID))
	for _, each := range []*corev1.Service{
		{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{
			"loadbalancer.openstack.org/keep-floatingip": "true", "loadbalancer.openstack.org/load-balancer-address": kept,
		}}},
		{Spec: corev1.ServiceSpec{LoadBalancerIP: named}},
	} {
		each.Namespace, each.GenerateName = metav1.NamespaceDefault, s.Name+"-"
		each.Spec.Type, each.Spec.Ports = corev1.ServiceTypeLoadBalancer, []corev1.ServicePort{{Port: 80}}
		s.Expect(s.Workload().Client.Create(s.Ctx, each)).To(Succeed())
		t.Cleanup(func() { s.Expect(s.Workload().Client.Delete(s.OutlastingContext(), each)).To(Succeed()) })
	}
	awaitActiveBalancers(s)

	s.StartDeleting(c.Owner)
	s.Await(controlPlane.IronstackMachine, func(g Gomega) {
		g.Expect(reconcile.Ready(controlPlane).Message).To(ContainSubstring("has read the workload cluster's Services"))
	})
	s.Expect(s.Proxy.Requests(suite.InstanceDrops)).To(BeEmpty())
	answer()
	// The first load balancer's deletion has no reply, and the manager dies with it.
	killed := make(chan struct{})
	s.Proxy.Once(faultproxy.Calls("DELETE", "/loadbalancers/.*"), faultproxy.LoseReply(s.KillManager, func() { close(killed) }))
	s.Eventually(killed).Should(BeClosed())
	s.EraseStatus(c.IronstackCluster)
	s.StartManager(s.Args...)
	s.AwaitGone(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("floating IP "+kept, "floating IP "+named))
	s.Expect(s.FloatingTargets()).To(HaveKey(users.FloatingIP))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).
		NotTo(ContainElement(HaveField("Service", Or(ContainSubstring("volume"), ContainSubstring("storage")))))
}

func TestOnlyTheClustersOwnLoadBalancersOnItsOwnSubnetAreDeleted(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddRouter("out", s.Cloud.NetworkID)
	twin := nextDoor(s)
	c := s.ProvisionedCluster("fixedIP: 10.1.0.9", suite.ExistingNetwork, deletesBalancers)
	namesake := twin.ProvisionedCluster("fixedIP: 10.1.0.10", suite.ExistingNetwork)
	s.Expect(namesake.Name).To(Equal(c.Name))
	subnetID, elsewhere := s.Cloud.Subnets()[0].ID, s.Cloud.AddSubnet(s.Cloud.AddNetwork("other"), "other", "10.2.0.0/24")
	own := func(name string) project.Service { return project.Service{Cluster: providerName(c), Name: name} }
	theirs, unnamed := project.Service{Cluster: providerName(namesake), Name: "web"}, project.Service{Cluster: "kubernetes", Name: "web"}

	inDoubt := s.Cloud.AddServiceFloatingIP(own("web"), expose(s, own("web"), subnetID))
	expose(s, theirs, subnetID)
	expose(s, unnamed, subnetID)
	expose(s, own("shared"), subnetID, theirs)
	expose(s, own("elsewhere"), elsewhere)
	s.Cloud.AddBalancer("hand-made", subnetID, own("guest").Tag())
	s.Cloud.AddServiceSecurityGroup(own("web"), "1")
	theirGroup := s.Cloud.AddServiceSecurityGroup(theirs, "2")
	awaitActiveBalancers(s)

	s.Remove(c.Owner)
	twin.Remove(namesake.Owner)
	s.Expect(balancerNames(s)).To(ConsistOf(theirs.Tag(), unnamed.Tag(), own("shared").Tag(), own("elsewhere").Tag(), "hand-made"))
	s.Expect(s.Cloud.SecurityGroups()).To(ConsistOf(HaveField("Name", theirGroup)))
	s.Expect(s.FloatingTargets()).To(Equal(map[string]string{inDoubt: ""}))
	s.Eventually(s.Events).Should(ContainElement(And(
		ContainSubstring("also serves another cluster"), ContainSubstring("is not on the cluster's subnets"),
		ContainSubstring(inDoubt+", whose Service could not be read"),
	)))
}

func TestStuckDeletionIsEndedByNamingTheUsersOwnCloudProvider(t *testing.T) {
	s := suite.Start(t)
	elsewhere := s.Cloud.Subnets()[0].ID
	c := s.ProvisionedCluster(suite.ByKeepalived+", enableFloatingIP: false", suite.OwnNetwork)
	network, service := c.Status.OpenStack, project.Service{Cluster: "kubernetes", Name: "web"}
	expose(s, service, network.Subnets[0].ID)
	expose(s, service, elsewhere)
	stranger := s.Running("stranger", "ports: [{network: {id: "+network.Network.ID+"}}]")
	awaitActiveBalancers(s)
	s.StartDeleting(c.Owner)
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInUse)

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.ServiceLoadBalancers = &v1alpha1.ServiceLoadBalancers{
			DeletionPolicy: v1alpha1.DeletionPolicyDelete, ClusterName: service.Cluster,
		}
	})
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).
		To(ContainSubstring("instance " + stranger.Status.InstanceID + " is still on network"))
	s.Expect(s.Cloud.Balancers()).To(HaveLen(2))
	s.Remove(stranger)
	s.AwaitGone(c.Owner)
	s.Expect(s.Cloud.Balancers()).To(ConsistOf(HaveField("VipNetworkID", s.Cloud.NetworkID)))
}
