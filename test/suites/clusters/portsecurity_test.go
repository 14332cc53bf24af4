package clusters

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// switchPortSecurityOff has the admin change a network's default.
func switchPortSecurityOff(s *suite.Scenario, t *testing.T, networkID string) {
	t.Helper()
	suite.Dialogue{T: t, Client: s.Cloud.Admin.Network}.Does(`PUT networks/` + networkID + ` {network: {port_security_enabled: false}}`)
}

func filteredBy(groupIDs ...string) OmegaMatcher {
	return And(HaveField("PortSecurityEnabled", true), HaveField("SecurityGroups", ConsistOf(groupIDs)))
}

func unfiltered() OmegaMatcher {
	return And(HaveField("PortSecurityEnabled", false), HaveField("SecurityGroups", BeEmpty()))
}

func TestServersGroupsApplyWherePortSecurityIsOffOrItSaysWhy(t *testing.T) {
	s := suite.Start(t)
	web, db := s.Cloud.AddSecurityGroup("web"), s.Cloud.AddSecurityGroup("db")
	switchPortSecurityOff(s, t, s.Cloud.NetworkID)
	foreign := s.Cloud.AddForeignNetwork("foreign", "10.9.0.0/24")
	switchPortSecurityOff(s, t, foreign)
	const own, groups = "network: {filter: {name: private}}", "securityGroups: [{filter: {name: web}}]"
	refused := s.Apply("refused", groups, "ports: [{network: {id: "+foreign+"}}]")
	plain := s.Apply("plain")
	server := s.Running("web", groups,
		"ports: [{"+own+"}, {"+own+", securityGroups: [{id: "+db+"}]}, {network: {id: "+foreign+"}, enablePortSecurity: false}]")
	s.AwaitReady(plain)

	s.Expect(s.Cloud.Ports()).To(HaveExactElements(unfiltered(), filteredBy(web), filteredBy(db), unfiltered()))
	s.Expect(meta.IsStatusConditionTrue(server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition)).To(BeTrue())
	s.Expect(s.AwaitReason(refused, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("security groups need port security"))
	s.RemoveAll(server, plain, refused)
}

func TestManagedGroupsApplyWherePortSecurityIsOffAndCutOffNoOlderMachine(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddRouter("out", s.Cloud.NetworkID)
	switchPortSecurityOff(s, t, s.Cloud.NetworkID)
	c := s.ProvisionedCluster(suite.ByKeepalived, suite.ExistingNetwork, suite.OwnGroups,
		"bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}")
	first, old := s.ApplyControlPlane("first"), s.ApplyNode("old")
	s.AwaitNodes(first, old)
	s.AwaitBastion(c, v1alpha1.ReasonReady)
	s.Expect(portOf(s, first.Name)).To(And(filteredBy(c.GroupID(v1alpha1.ManagedGroupControlPlane)),
		HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", c.Status.APIServer.FixedIP)))))
	s.Expect(portOf(s, old.Name)).To(filteredBy(c.GroupID(v1alpha1.ManagedGroupWorker)))
	s.Expect(portOf(s, s.Name+"-bastion")).To(filteredBy(c.GroupID(v1alpha1.ManagedGroupBastion)))
	usual := s.Ingress(c, v1alpha1.ManagedGroupControlPlane)

	// The worker becomes as an earlier release made it.
	s.KillManager()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(old.Name)}
	suite.Dialogue{
		T: t, Client: s.Cloud.Member.Network,
	}.Does(`PUT ports/` + portOf(s, old.Name).ID + ` {port: {port_security_enabled: false, security_groups: []}}`)
	s.Refresh(server)
	meta.RemoveStatusCondition(&server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition)
	s.Expect(s.Kube.Status().Update(s.Ctx, server)).To(Succeed())
	readiness := s.RecordReadiness(old.IronstackMachine)
	s.RestartManager()
	s.Expect(awaitNotSynced(s, c.IronstackCluster, v1alpha1.ReasonPortSecurityOff).Message).To(ContainSubstring(old.Name))
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring(portOf(s, old.Name).ID))))
	// The machine has seen that once it mirrors a later change.
	s.EraseStatus(old.IronstackMachine)
	s.AwaitReady(old.IronstackMachine)
	s.Expect(readiness()).NotTo(ContainElement(metav1.ConditionFalse))
	s.Expect(portOf(s, old.Name)).To(unfiltered())
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf(append(usual, "IPv4  0-0 from 10.1.0.0/16")))

	s.Remove(old.Owner)
	s.AwaitGone(server)
	s.AwaitReady(c.IronstackCluster)
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf(usual))
	s.Remove(c.Owner)
}

func TestNewClusterGetsPortSecurityOrSaysWhyItsGroupsCannotApply(t *testing.T) {
	s := suite.Start(t)
	foreign := s.Cloud.AddForeignNetwork("foreign", "10.9.0.0/24")
	switchPortSecurityOff(s, t, foreign)
	c := s.ApplyCluster("managedLoadBalancer: {}, enableFloatingIP: false", "network: {id: "+foreign+"}", suite.OwnGroups)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse),
		HaveField("Message", ContainSubstring("does not let these credentials give a port port security"))))
	s.Expect(s.Cloud.SecurityGroups()).To(BeEmpty())

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Network, spec.OpenStack.ManagedSubnets = nil, []v1alpha1.ManagedSubnet{{CIDR: "10.6.0.0/24"}}
		spec.OpenStack.ManagedNetwork = &v1alpha1.ManagedNetwork{EnablePortSecurity: new(false)}
	})
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)).To(And(
		HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("managedNetwork.enablePortSecurity is false"))))
	s.Expect(s.Proxy.Requests(faultproxy.Calls("POST", "/loadbalancers"))).To(BeEmpty())

	// Now the network is as a cloud makes it whose default is off.
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedNetwork = nil })
	s.AwaitProvisioned(c)
	s.Expect(s.Cloud.Networks()).To(HaveEach(HaveField("PortSecurityEnabled", true)))
	s.Remove(c.Owner)
}

func TestKeepalivedsGroupAloneBringsNoFirewall(t *testing.T) {
	s := suite.Start(t)
	switchPortSecurityOff(s, t, s.Cloud.NetworkID)
	c := s.ProvisionedCluster(suite.ByKeepalived+", enableFloatingIP: false", suite.ExistingNetwork)
	first := s.ApplyControlPlane("first")
	s.AwaitNodes(first)
	s.Expect(portOf(s, first.Name)).To(unfiltered())
	s.Remove(c.Owner)
}

func TestProvisionedClusterWithoutPortSecuritySaysSoUntilItDropsItsGroups(t *testing.T) {
	s := suite.Start(t)
	c := s.ProvisionedCluster("fixedIP: 10.6.0.250", suite.OwnNetwork, "managedNetwork: {enablePortSecurity: false}")

	// An earlier release provisioned such a cluster with managed groups too. Only a lost status lets an edit add them.
	s.KillManager()
	s.EraseStatus(c.IronstackCluster)
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.ManagedSecurityGroups = &v1alpha1.ManagedSecurityGroups{}
	})
	s.RestartManager()
	awaitNotSynced(s, c.IronstackCluster, v1alpha1.ReasonPortSecurityOff)
	worker := s.ApplyNode("worker")
	s.AwaitNodes(worker)
	s.Expect(portOf(s, worker.Name)).To(unfiltered())

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups = nil })
	s.AwaitReady(c.IronstackCluster)
	s.RemoveAll(c.Owner)
}
