//go:build !e2e

package clusters

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// The lab's load balancers carry no traffic, so none of their members is ever online.
func TestOldMemberStaysUntilItsSuccessorIsOnline(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	release := suite.Simulator.HoldBalancers(s.Cloud.ID)
	c := s.ApplyCluster(suite.ByBalancer+", enableFloatingIP: false", suite.ExistingNetwork)
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonLoadBalancerPending)
	release()
	s.AwaitProvisioned(c)
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(Equal(s.Cloud.Balancers()[0].VipAddress))
	old, successor := s.ApplyControlPlane("a"), s.ApplyControlPlane("b")
	s.AwaitNodes(old, successor)
	suite.Simulator.SetMemberStatus(s.Cloud.ID, old.Address(), "ONLINE")

	// With every status lost, no member is taken for a stranger's.
	s.KillManager()
	for _, n := range []suite.Node{old, successor} {
		s.EraseStatus(n.IronstackMachine)
		s.EraseStatus(&v1alpha1.OpenStackServer{ObjectMeta: s.Meta(n.Name)})
	}
	s.EraseStatus(c.IronstackCluster)
	s.StartDeleting(old.Owner)
	s.RestartManager()
	s.AwaitNodes(successor)
	s.AwaitMore(s.Proxy, faultproxy.Calls("GET", "/members"), 2)
	s.Expect(s.Proxy.Requests(suite.MemberDrops)).To(BeEmpty())
	s.Expect(s.Proxy.Requests(suite.InstanceDrops)).To(BeEmpty())

	suite.Simulator.SetMemberStatus(s.Cloud.ID, successor.Address(), "ONLINE")
	s.AwaitGone(old.Owner)
	s.Expect(suite.Simulator.Outages(s.Cloud.ID)).To(BeEmpty())

	// An Octavia that is gone for good does not keep the cluster.
	s.Remove(successor.Owner)
	s.Proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.StartDeleting(c.Owner)
	s.Eventually(func() string { return s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonCloudUnavailable).Message }).
		Should(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.Annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "true")
	s.AwaitGone(c.Owner)
	s.Eventually(s.Events).Should(
		ContainElement(And(HavePrefix("Abandoned:"), ContainSubstring("load-balancer "+s.Cloud.Balancers()[0].ID))))
}

func TestRefusedSettingHoldsUpNoMachineEvenAfterAMove(t *testing.T) {
	s := suite.Start(t)
	c := s.ProvisionedCluster(suite.ByBalancer, suite.OwnNetwork)
	s.AwaitNodes(s.ApplyControlPlane("a"))

	s.Expect(s.TryPatch(c.IronstackCluster, "openStack: {externalNetwork: {filter: {name: pubilc}}}")).To(Succeed())
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonReferenceNotFound)
	s.Expect(s.TryPatch(c.IronstackCluster, "openStack: {externalNetwork: {filter: {name: public}}}")).To(Succeed())
	s.AwaitReady(c.IronstackCluster)

	label := openstack.OwnerDescription{Purpose: "port/6443", Owner: c.Status.Record.Mark}
	mend := s.Proxy.Always(faultproxy.Calls("GET", "/listeners"), faultproxy.Answer(http.StatusOK,
		fmt.Sprintf(`{"listeners": [{"id": "failed", "protocol_port": 6443, "provisioning_status": "ERROR", "description": %q}]}`, label)))
	s.Expect(s.TryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {additionalPorts: [8132]}}")).To(Succeed())
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused).Message).
		To(ContainSubstring("could not make the listener of port 6443"))

	s.Proxy.Always(faultproxy.Calls("POST", "/listeners"), faultproxy.Answer(http.StatusBadRequest, ""))
	// The manager dies before it hears the first refusal, so its record still counts that request.
	subnetMakes := faultproxy.Calls("POST", "/subnets")
	s.Proxy.Once(subnetMakes, faultproxy.Hang(nil))
	s.Proxy.Always(subnetMakes, faultproxy.Answer(http.StatusBadRequest, ""))
	mend()
	s.Expect(s.TryPatch(c.IronstackCluster, "openStack: {managedSubnets: [{cidr: 'fd06::/64'}, {cidr: 10.6.0.0/24}]}")).To(Succeed())
	s.Eventually(s.Proxy.Requests).WithArguments(subnetMakes).Should(HaveLen(2))
	s.KillManager()
	s.EraseStatus(c.IronstackCluster)
	s.RestartManager()
	s.AwaitNodes(s.ApplyControlPlane("b"))
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused).Message).To(HavePrefix("openStack.managedSubnets[0]:"))
	s.Expect(c.Status.Initialization.Provisioned).To(HaveValue(BeTrue()))
}

func TestClusterGoesWithoutOctaviaAndSparesAUsersSubnet(t *testing.T) {
	s := suite.Start(t)
	began := s.Cloud.Inventory()
	s.Proxy.Always(faultproxy.Calls("GET", "/loadbalancers"), faultproxy.Answer(http.StatusForbidden, ""))
	c := s.ApplyCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups)
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused)
	subnetID := s.Cloud.AddSubnet(c.Status.OpenStack.Network.ID, "of the user", "10.9.0.0/24")
	s.StartDeleting(c.Owner)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).To(ContainSubstring("subnet " + subnetID))
	s.Cloud.DeleteNetwork(c.Status.OpenStack.Network.ID)
	s.AwaitGone(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(began))
}
