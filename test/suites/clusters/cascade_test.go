//go:build !e2e

package clusters

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// The other scenarios have no garbage collector, so these share a management cluster of their own.
func TestCascadingDeletionKeepsWhatWasToBeKept(t *testing.T) {
	suite.StartEarly(t)
	t.Parallel()
	g, management := NewWithT(t), suite.StartManagement(t)
	g.Expect(management.StartClusterAPI(t.Context())).To(Succeed())
	g.Expect(management.StartCollector()).To(BeTrue(),
		"this needs a kube-controller-manager beside the API server, as conda-forge's package has")
	stories := map[string]func(*suite.Scenario){
		"foreground on OpenStack":  foregroundKeepsAnInstancesAddress,
		"foreground on bare metal": foregroundKeepsAHostsAddress,
		"foreground on an Ironic":  foregroundKeepsAnIronicForItsHosts,
		"orphaned server":          orphanKeepsAMachinesServer,
		"orphaned bastion":         orphanKeepsTheBastion,
	}
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			s := suite.Prepare(t, management)
			s.StartManager("--namespace", s.Namespace)
			story(s)
		})
	}
}

// deleteUnseen deletes an object while the manager is down, so that the garbage collector has ended its work before the manager begins.
func deleteUnseen(s *suite.Scenario, object client.Object, policy metav1.DeletionPropagation) {
	s.T.Helper()
	s.KillManager()
	s.Expect(s.Kube.Delete(s.Ctx, object, client.PropagationPolicy(policy))).To(Succeed())
	s.Await(object, func(g Gomega) { g.Expect(object.GetFinalizers()).To(ConsistOf(v1alpha1.Finalizer)) })
	s.RestartManager()
}

func expectRetained(s *suite.Scenario, claim *ipamv1.IPAddressClaim) {
	s.T.Helper()
	s.Refresh(claim)
	s.Expect(claim.ObjectMeta).
		To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Labels", HaveKey(clusterctlv1.ClusterctlMoveHierarchyLabel))))
}

func foregroundKeepsAnInstancesAddress(s *suite.Scenario) {
	const tracking, ports = "app.kubernetes.io/instance",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: " + suite.InClusterPool + "}]}]"
	kept, gone := s.Server("kept", ports, "deletionPolicy: Retain"), s.Server("gone", ports)
	kept.Labels = map[string]string{tracking: "shop"}
	s.Create(kept, gone)
	ofKept, ofGone := s.PlayPool(kept, "10.1.7.7", ""), s.PlayPool(gone, "10.1.7.8", "")
	s.AwaitReady(kept, gone)

	// The claim becomes as an earlier release made it.
	s.KillManager()
	s.Edit(ofKept, func() {
		ofKept.Labels, ofKept.Annotations = kept.Labels, nil
		ofKept.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(kept, v1alpha1.GroupVersion.WithKind("OpenStackServer"))}
	})
	s.RestartManager()
	s.Await(ofKept, func(g Gomega) { g.Expect(ofKept.OwnerReferences).To(BeEmpty()) })
	s.Expect(ofKept.Labels).NotTo(HaveKey(tracking), "Argo CD would prune it")

	deleteUnseen(s, kept, metav1.DeletePropagationForeground)
	s.Expect(s.Kube.Delete(s.Ctx, gone, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	s.AwaitGone(kept, gone, ofGone)
	expectRetained(s, ofKept)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance kept", "port kept-0"))
}

func foregroundKeepsAHostsAddress(s *suite.Scenario) {
	d := suite.AddRack(s, suite.SmallPage)
	machine := d.Mount("db")
	d.Offer(machine)
	server := d.Ask("db", "deletionPolicy: Retain",
		"networkData: {links: [{name: boot}], networks: [{link: boot, fromPool: "+suite.InClusterPool+"}]}")
	claim := d.PlayPool(server, "192.0.2.20", "192.0.2.1")
	d.AwaitReady(server)
	suite.Forget(machine)

	deleteUnseen(d.Scenario, server, metav1.DeletePropagationForeground)
	d.AwaitGone(server)
	expectRetained(d.Scenario, claim)
	d.ExpectUntouched(machine)
}

func foregroundKeepsAnIronicForItsHosts(s *suite.Scenario) {
	d := suite.AddRack(s, suite.SmallPage)
	ironic, machine := s.Ironic("deployed", suite.Provisioning), d.Mount("db", "ironicRef: {name: deployed}")
	api := s.Deployed(ironic)
	first := api.UID
	d.Register(machine)
	d.AwaitReason(machine.Host, v1alpha1.ReasonIronicUnavailable)
	// No pod runs here, so the host gets by hand the record of one that is enrolled.
	d.Annotate(machine.Host, v1alpha1.BMCAnnotation, d.BmcHost("db"))

	deleteUnseen(s, ironic, metav1.DeletePropagationForeground)
	s.Eventually(func() error { return suite.Refresh(s.Ctx, s.Kube, api) }).Should(Succeed())
	s.Await(api, func(g Gomega) { g.Expect(api.UID).NotTo(Equal(first)) })
	s.AwaitReason(ironic, v1alpha1.ReasonInUse)
	s.Remove(machine.Host)
	s.AwaitGone(ironic, api)
}

func orphanKeepsAMachinesServer(s *suite.Scenario) {
	s.Cluster()
	onVolume := func(n suite.Node) { n.Spec.OpenStack.RootVolume = &v1alpha1.RootVolume{SizeGiB: 1} }
	seen, unseen, gone := s.ApplyNode("seen", onVolume), s.ApplyNode("unseen", onVolume), s.ApplyNode("gone", onVolume)
	s.AwaitNodes(seen, unseen, gone)
	providerID := seen.Spec.ProviderID

	s.Expect(s.Kube.Delete(s.Ctx, seen.IronstackMachine, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
	s.Expect(s.Kube.Delete(s.Ctx, gone.IronstackMachine, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	s.AwaitGone(seen.IronstackMachine, gone.IronstackMachine)
	deleteUnseen(s, unseen.IronstackMachine, metav1.DeletePropagationOrphan)
	s.AwaitGone(unseen.IronstackMachine)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(
		"instance demo-seen", "port demo-seen-0", "volume demo-seen-root", "instance demo-unseen", "port demo-unseen-0",
		"volume demo-unseen-root"))

	// A new machine of the same name takes the server back, and a plain deletion then deletes it.
	_, again := s.Blueprint().Machine(seen.Name)
	s.Create(again)
	s.AwaitReady(again)
	s.Expect(again.Spec.ProviderID).To(Equal(providerID))
	s.RemoveAll(again, &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(unseen.Name)})
}

func orphanKeepsTheBastion(s *suite.Scenario) {
	c := s.ProvisionedCluster("fixedIP: 10.6.0.250", suite.OwnNetwork, "bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}")
	s.AwaitBastion(c, v1alpha1.ReasonReady)
	all, targets := s.Cloud.Inventory(), s.FloatingTargets()

	deleteUnseen(s, c.IronstackCluster, metav1.DeletePropagationOrphan)
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(suite.Readiness(c.IronstackCluster)).To(ContainSubstring("orphans the bastion"))
	})
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(all))
	s.Expect(s.FloatingTargets()).To(Equal(targets))

	s.Remove(&v1alpha1.OpenStackServer{ObjectMeta: s.Meta(s.Name + "-bastion")})
	s.AwaitGone(c.IronstackCluster)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}
