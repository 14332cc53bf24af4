package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// switchPortSecurityOff has the admin change a network's default.
func (s *scenario) switchPortSecurityOff(t *testing.T, networkID string) {
	t.Helper()
	dialogue{t: t, client: s.cloud.Admin.Network}.does(`PUT networks/` + networkID + ` {network: {port_security_enabled: false}}`)
}

func filteredBy(groupIDs ...string) OmegaMatcher {
	return And(HaveField("PortSecurityEnabled", true), HaveField("SecurityGroups", ConsistOf(groupIDs)))
}

func unfiltered() OmegaMatcher {
	return And(HaveField("PortSecurityEnabled", false), HaveField("SecurityGroups", BeEmpty()))
}

func TestServersGroupsApplyWherePortSecurityIsOffOrItSaysWhy(t *testing.T) {
	s := start(t)
	web, db := s.cloud.AddSecurityGroup("web"), s.cloud.AddSecurityGroup("db")
	s.switchPortSecurityOff(t, s.cloud.NetworkID)
	foreign := s.cloud.AddForeignNetwork("foreign", "10.9.0.0/24")
	s.switchPortSecurityOff(t, foreign)
	const own, groups = "network: {filter: {name: private}}", "securityGroups: [{filter: {name: web}}]"
	refused := s.apply("refused", groups, "ports: [{network: {id: "+foreign+"}}]")
	plain := s.apply("plain")
	server := s.running("web", groups,
		"ports: [{"+own+"}, {"+own+", securityGroups: [{id: "+db+"}]}, {network: {id: "+foreign+"}, enablePortSecurity: false}]")
	s.awaitReady(plain)

	s.Expect(s.cloud.Ports()).To(HaveExactElements(unfiltered(), filteredBy(web), filteredBy(db), unfiltered()))
	s.Expect(meta.IsStatusConditionTrue(server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition)).To(BeTrue())
	s.Expect(s.awaitReason(refused, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("security groups need port security"))
	s.removeAll(server, plain, refused)
}

func TestManagedGroupsApplyWherePortSecurityIsOffAndCutOffNoOlderMachine(t *testing.T) {
	s := start(t)
	s.cloud.AddRouter("out", s.cloud.NetworkID)
	s.switchPortSecurityOff(t, s.cloud.NetworkID)
	c := s.provisionedCluster(byKeepalived, existingNetwork, ownGroups, "bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}")
	first, old := s.applyControlPlane("first"), s.applyNode("old")
	s.awaitNodes(first, old)
	s.awaitBastion(c, v1alpha1.ReasonReady)
	s.Expect(s.portOf(first.Name)).To(And(filteredBy(c.groupID(v1alpha1.ManagedGroupControlPlane)),
		HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", c.Status.APIServer.FixedIP)))))
	s.Expect(s.portOf(old.Name)).To(filteredBy(c.groupID(v1alpha1.ManagedGroupWorker)))
	s.Expect(s.portOf(s.name + "-bastion")).To(filteredBy(c.groupID(v1alpha1.ManagedGroupBastion)))
	usual := s.ingress(c, v1alpha1.ManagedGroupControlPlane)

	// The worker becomes as an earlier release made it.
	s.killManager()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta(old.Name)}
	dialogue{
		t: t, client: s.cloud.Member.Network,
	}.does(`PUT ports/` + s.portOf(old.Name).ID + ` {port: {port_security_enabled: false, security_groups: []}}`)
	s.refresh(server)
	meta.RemoveStatusCondition(&server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition)
	s.Expect(s.kube.Status().Update(s.ctx, server)).To(Succeed())
	readiness := s.recordReadiness(old.IronstackMachine)
	s.restartManager()
	s.Expect(s.awaitNotSynced(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff).Message).To(ContainSubstring(old.Name))
	s.Expect(s.awaitReason(server, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring(s.portOf(old.Name).ID))))
	// The machine has seen that once it mirrors a later change.
	s.eraseStatus(old.IronstackMachine)
	s.awaitReady(old.IronstackMachine)
	s.Expect(readiness()).NotTo(ContainElement(metav1.ConditionFalse))
	s.Expect(s.portOf(old.Name)).To(unfiltered())
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf(append(usual, "IPv4  0-0 from 10.1.0.0/16")))

	s.remove(old.owner)
	s.awaitGone(server)
	s.awaitReady(c.IronstackCluster)
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf(usual))
	s.remove(c.owner)
}

func TestNewClusterGetsPortSecurityOrSaysWhyItsGroupsCannotApply(t *testing.T) {
	s := start(t)
	foreign := s.cloud.AddForeignNetwork("foreign", "10.9.0.0/24")
	s.switchPortSecurityOff(t, foreign)
	c := s.applyCluster("managedLoadBalancer: {}, enableFloatingIP: false", "network: {id: "+foreign+"}", ownGroups)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse),
		HaveField("Message", ContainSubstring("does not let these credentials give a port port security"))))
	s.Expect(s.cloud.SecurityGroups()).To(BeEmpty())

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Network, spec.OpenStack.ManagedSubnets = nil, []v1alpha1.ManagedSubnet{{CIDR: "10.6.0.0/24"}}
		spec.OpenStack.ManagedNetwork = &v1alpha1.ManagedNetwork{EnablePortSecurity: new(false)}
	})
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("managedNetwork.enablePortSecurity is false"))))
	s.Expect(s.proxy.Requests(faultproxy.Calls("POST", "/loadbalancers"))).To(BeEmpty())

	// Now the network is as a cloud makes it whose default is off.
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedNetwork = nil })
	s.awaitProvisioned(c)
	s.Expect(s.cloud.Networks()).To(HaveEach(HaveField("PortSecurityEnabled", true)))
	s.remove(c.owner)
}

func TestKeepalivedsGroupAloneBringsNoFirewall(t *testing.T) {
	s := start(t)
	s.switchPortSecurityOff(t, s.cloud.NetworkID)
	c := s.provisionedCluster(byKeepalived+", enableFloatingIP: false", existingNetwork)
	first := s.applyControlPlane("first")
	s.awaitNodes(first)
	s.Expect(s.portOf(first.Name)).To(unfiltered())
	s.remove(c.owner)
}

func TestProvisionedClusterWithoutPortSecuritySaysSoUntilItDropsItsGroups(t *testing.T) {
	s := start(t)
	c := s.provisionedCluster("fixedIP: 10.6.0.250", ownNetwork, "managedNetwork: {enablePortSecurity: false}")

	// An earlier release provisioned such a cluster with managed groups too. Only a lost status lets an edit add them.
	s.killManager()
	s.eraseStatus(c.IronstackCluster)
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.ManagedSecurityGroups = &v1alpha1.ManagedSecurityGroups{}
	})
	s.restartManager()
	s.awaitNotSynced(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)
	worker := s.applyNode("worker")
	s.awaitNodes(worker)
	s.Expect(s.portOf(worker.Name)).To(unfiltered())

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups = nil })
	s.awaitReady(c.IronstackCluster)
	s.removeAll(c.owner)
}
