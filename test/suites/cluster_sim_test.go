//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// The lab's load balancers carry no traffic, so none of their members is ever online.
func TestOldMemberStaysUntilItsSuccessorIsOnline(t *testing.T) {
	startEarly(t)
	s := start(t)
	release := simulator.HoldBalancers(s.cloud.ID)
	c := s.applyCluster(byBalancer+", enableFloatingIP: false", existingNetwork)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonLoadBalancerPending)
	release()
	s.awaitProvisioned(c)
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal(s.cloud.Balancers()[0].VipAddress))
	old, successor := s.applyControlPlane("a"), s.applyControlPlane("b")
	s.awaitNodes(old, successor)
	simulator.SetMemberStatus(s.cloud.ID, old.address(), "ONLINE")

	// With every status lost, no member is taken for a stranger's.
	s.killManager()
	for _, n := range []node{old, successor} {
		s.eraseStatus(n.IronstackMachine)
		s.eraseStatus(&v1alpha1.OpenStackServer{ObjectMeta: s.meta(n.Name)})
	}
	s.eraseStatus(c.IronstackCluster)
	s.startDeleting(old.owner)
	s.restartManager()
	s.awaitNodes(successor)
	s.awaitMore(s.proxy, faultproxy.Calls("GET", "/members"), 2)
	s.Expect(s.proxy.Requests(memberDrops)).To(BeEmpty())
	s.Expect(s.proxy.Requests(instanceDrops)).To(BeEmpty())

	simulator.SetMemberStatus(s.cloud.ID, successor.address(), "ONLINE")
	s.awaitGone(old.owner)
	s.Expect(simulator.Outages(s.cloud.ID)).To(BeEmpty())

	// An Octavia that is gone for good does not keep the cluster.
	s.remove(successor.owner)
	s.proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.startDeleting(c.owner)
	s.Eventually(func() string { return s.awaitReason(c.IronstackCluster, v1alpha1.ReasonCloudUnavailable).Message }).
		Should(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(c.owner)
	s.Eventually(s.events).Should(
		ContainElement(And(HavePrefix("Abandoned:"), ContainSubstring("load-balancer "+s.cloud.Balancers()[0].ID))))
}

func TestRefusedSettingHoldsUpNoMachineEvenAfterAMove(t *testing.T) {
	s := start(t)
	c := s.provisionedCluster(byBalancer, ownNetwork)
	s.awaitNodes(s.applyControlPlane("a"))

	s.Expect(s.tryPatch(c.IronstackCluster, "openStack: {externalNetwork: {filter: {name: pubilc}}}")).To(Succeed())
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonReferenceNotFound)
	s.Expect(s.tryPatch(c.IronstackCluster, "openStack: {externalNetwork: {filter: {name: public}}}")).To(Succeed())
	s.awaitReady(c.IronstackCluster)

	label := openstack.OwnerDescription{Purpose: "port/6443", Owner: c.Status.Record.Mark}
	mend := s.proxy.Always(faultproxy.Calls("GET", "/listeners"), faultproxy.Answer(http.StatusOK,
		fmt.Sprintf(`{"listeners": [{"id": "failed", "protocol_port": 6443, "provisioning_status": "ERROR", "description": %q}]}`, label)))
	s.Expect(s.tryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {additionalPorts: [8132]}}")).To(Succeed())
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused).Message).
		To(ContainSubstring("could not make the listener of port 6443"))

	s.proxy.Always(faultproxy.Calls("POST", "/listeners"), faultproxy.Answer(http.StatusBadRequest, ""))
	// The manager dies before it hears the first refusal, so its record still counts that request.
	subnetMakes := faultproxy.Calls("POST", "/subnets")
	s.proxy.Once(subnetMakes, faultproxy.Hang(nil))
	s.proxy.Always(subnetMakes, faultproxy.Answer(http.StatusBadRequest, ""))
	mend()
	s.Expect(s.tryPatch(c.IronstackCluster, "openStack: {managedSubnets: [{cidr: 'fd06::/64'}, {cidr: 10.6.0.0/24}]}")).To(Succeed())
	s.Eventually(s.proxy.Requests).WithArguments(subnetMakes).Should(HaveLen(2))
	s.killManager()
	s.eraseStatus(c.IronstackCluster)
	s.restartManager()
	s.awaitNodes(s.applyControlPlane("b"))
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused).Message).To(HavePrefix("openStack.managedSubnets[0]:"))
	s.Expect(c.Status.Initialization.Provisioned).To(HaveValue(BeTrue()))
}

func TestClusterGoesWithoutOctaviaAndSparesAUsersSubnet(t *testing.T) {
	s := start(t)
	began := s.cloud.Inventory()
	s.proxy.Always(faultproxy.Calls("GET", "/loadbalancers"), faultproxy.Answer(http.StatusForbidden, ""))
	c := s.applyCluster(byBalancer, ownNetwork, ownGroups)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonRequestRefused)
	subnetID := s.cloud.AddSubnet(c.Status.OpenStack.Network.ID, "of the user", "10.9.0.0/24")
	s.startDeleting(c.owner)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInUse).Message).To(ContainSubstring("subnet " + subnetID))
	s.cloud.DeleteNetwork(c.Status.OpenStack.Network.ID)
	s.awaitGone(c.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(began))
}
