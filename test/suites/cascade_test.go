//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// The other scenarios have no garbage collector, so these share a management cluster of their own.
func TestCascadingDeletionKeepsWhatWasToBeKept(t *testing.T) {
	startEarly(t)
	t.Parallel()
	g, management := NewWithT(t), startManagement(t)
	g.Expect(management.StartClusterAPI(t.Context())).To(Succeed())
	g.Expect(management.StartCollector()).To(BeTrue(),
		"this needs a kube-controller-manager beside the API server, as conda-forge's package has")
	stories := map[string]func(*scenario){
		"foreground on OpenStack":  foregroundKeepsAnInstancesAddress,
		"foreground on bare metal": foregroundKeepsAHostsAddress,
		"foreground on an Ironic":  foregroundKeepsAnIronicForItsHosts,
		"orphaned server":          orphanKeepsAMachinesServer,
		"orphaned bastion":         orphanKeepsTheBastion,
	}
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			s := prepare(t, management)
			s.startManager("--namespace", s.namespace)
			story(s)
		})
	}
}

// deleteUnseen deletes an object while the manager is down, so that the garbage collector has ended its work before the manager begins.
func (s *scenario) deleteUnseen(object client.Object, policy metav1.DeletionPropagation) {
	s.t.Helper()
	s.killManager()
	s.Expect(s.kube.Delete(s.ctx, object, client.PropagationPolicy(policy))).To(Succeed())
	s.await(object, func(g Gomega) { g.Expect(object.GetFinalizers()).To(ConsistOf(v1alpha1.Finalizer)) })
	s.restartManager()
}

func (s *scenario) expectRetained(claim *ipamv1.IPAddressClaim) {
	s.t.Helper()
	s.refresh(claim)
	s.Expect(claim.ObjectMeta).
		To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Labels", HaveKey(clusterctlv1.ClusterctlMoveHierarchyLabel))))
}

func foregroundKeepsAnInstancesAddress(s *scenario) {
	const tracking, ports = "app.kubernetes.io/instance",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: " + inClusterPool + "}]}]"
	kept, gone := s.server("kept", ports, "deletionPolicy: Retain"), s.server("gone", ports)
	kept.Labels = map[string]string{tracking: "shop"}
	s.create(kept, gone)
	ofKept, ofGone := s.playPool(kept, "10.1.7.7", ""), s.playPool(gone, "10.1.7.8", "")
	s.awaitReady(kept, gone)

	// The claim becomes as an earlier release made it.
	s.killManager()
	s.edit(ofKept, func() {
		ofKept.Labels, ofKept.Annotations = kept.Labels, nil
		ofKept.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(kept, v1alpha1.GroupVersion.WithKind("OpenStackServer"))}
	})
	s.restartManager()
	s.await(ofKept, func(g Gomega) { g.Expect(ofKept.OwnerReferences).To(BeEmpty()) })
	s.Expect(ofKept.Labels).NotTo(HaveKey(tracking), "Argo CD would prune it")

	s.deleteUnseen(kept, metav1.DeletePropagationForeground)
	s.Expect(s.kube.Delete(s.ctx, gone, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	s.awaitGone(kept, gone, ofGone)
	s.expectRetained(ofKept)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance kept", "port kept-0"))
}

func foregroundKeepsAHostsAddress(s *scenario) {
	d := addRack(s, smallPage)
	machine := d.mount("db")
	d.offer(machine)
	server := d.ask("db", "deletionPolicy: Retain",
		"networkData: {links: [{name: boot}], networks: [{link: boot, fromPool: "+inClusterPool+"}]}")
	claim := d.playPool(server, "192.0.2.20", "192.0.2.1")
	d.awaitReady(server)
	forget(machine)

	d.deleteUnseen(server, metav1.DeletePropagationForeground)
	d.awaitGone(server)
	d.expectRetained(claim)
	d.expectUntouched(machine)
}

func foregroundKeepsAnIronicForItsHosts(s *scenario) {
	d := addRack(s, smallPage)
	ironic, machine := s.ironic("deployed", provisioning), d.mount("db", "ironicRef: {name: deployed}")
	api := s.deployed(ironic)
	first := api.UID
	d.register(machine)
	d.awaitReason(machine.host, v1alpha1.ReasonIronicUnavailable)
	// No pod runs here, so the host gets by hand the record of one that is enrolled.
	d.annotate(machine.host, v1alpha1.BMCAnnotation, d.bmcHost("db"))

	s.deleteUnseen(ironic, metav1.DeletePropagationForeground)
	s.Eventually(func() error { return refresh(s.ctx, s.kube, api) }).Should(Succeed())
	s.await(api, func(g Gomega) { g.Expect(api.UID).NotTo(Equal(first)) })
	s.awaitReason(ironic, v1alpha1.ReasonInUse)
	s.remove(machine.host)
	s.awaitGone(ironic, api)
}

func orphanKeepsAMachinesServer(s *scenario) {
	s.cluster()
	onVolume := func(n node) { n.Spec.OpenStack.RootVolume = &v1alpha1.RootVolume{SizeGiB: 1} }
	seen, unseen, gone := s.applyNode("seen", onVolume), s.applyNode("unseen", onVolume), s.applyNode("gone", onVolume)
	s.awaitNodes(seen, unseen, gone)
	providerID := seen.Spec.ProviderID

	s.Expect(s.kube.Delete(s.ctx, seen.IronstackMachine, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
	s.Expect(s.kube.Delete(s.ctx, gone.IronstackMachine, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	s.awaitGone(seen.IronstackMachine, gone.IronstackMachine)
	s.deleteUnseen(unseen.IronstackMachine, metav1.DeletePropagationOrphan)
	s.awaitGone(unseen.IronstackMachine)
	s.Expect(s.cloud.Inventory()).To(ConsistOf(
		"instance demo-seen", "port demo-seen-0", "volume demo-seen-root", "instance demo-unseen", "port demo-unseen-0",
		"volume demo-unseen-root"))

	// A new machine of the same name takes the server back, and a plain deletion then deletes it.
	_, again := s.blueprint().Machine(seen.Name)
	s.create(again)
	s.awaitReady(again)
	s.Expect(again.Spec.ProviderID).To(Equal(providerID))
	s.removeAll(again, &v1alpha1.OpenStackServer{ObjectMeta: s.meta(unseen.Name)})
}

func orphanKeepsTheBastion(s *scenario) {
	c := s.provisionedCluster("fixedIP: 10.6.0.250", ownNetwork, "bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}")
	s.awaitBastion(c, v1alpha1.ReasonReady)
	all, targets := s.cloud.Inventory(), s.floatingTargets()

	s.deleteUnseen(c.IronstackCluster, metav1.DeletePropagationOrphan)
	s.await(c.IronstackCluster, func(g Gomega) { g.Expect(readiness(c.IronstackCluster)).To(ContainSubstring("orphans the bastion")) })
	s.Expect(s.cloud.Inventory()).To(ConsistOf(all))
	s.Expect(s.floatingTargets()).To(Equal(targets))

	s.remove(&v1alpha1.OpenStackServer{ObjectMeta: s.meta(s.name + "-bastion")})
	s.awaitGone(c.IronstackCluster)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}
