package suites

import (
	"net/http"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestMachineGetsItsClustersDefaultsAndFulfilsTheContract(t *testing.T) {
	s := start(t)
	s.cloud.AddNetwork("nodes", "10.5.0.0/24", "10.6.0.0/24")
	b := s.blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack.Network = nil
	infrastructure.Spec.OpenStack.Subnets = []v1alpha1.SubnetParam{{Filter: &v1alpha1.SubnetFilter{CIDR: "10.6.0.0/24"}}}
	infrastructure.Spec.OpenStack.Tags = []v1alpha1.ServerTag{"of-cluster"}
	infrastructure.Spec.OpenStack.ControlPlaneAvailabilityZones = []string{"az1"}
	owner, machine := b.Machine("node")
	owner.Spec.FailureDomain = "az2"
	s.create(machine, owner, b.Bootstrap(), cluster)
	s.awaitReason(machine, v1alpha1.ReasonWaitingForCluster)

	s.create(infrastructure)
	s.await(owner, func(g Gomega) {
		g.Expect(owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})
	s.refresh(cluster)
	s.Expect(cluster.Spec.ControlPlaneEndpoint).To(Equal(clusterv1.APIEndpoint{Host: "api.invalid", Port: 6443}))
	s.Expect(cluster.Status.FailureDomains).To(ConsistOf(
		clusterv1.FailureDomain{Name: "az1", ControlPlane: new(true)}, clusterv1.FailureDomain{Name: "az2", ControlPlane: new(false)}))

	instance := s.cloud.Instances()[0]
	s.Expect(owner.Spec.ProviderID).To(Equal("openstack:///" + instance.ID))
	s.Expect(owner.Status.FailureDomain).To(Equal("az2"))
	s.Expect(owner.Status.Addresses).To(ConsistOf(
		And(HaveField("Type", clusterv1.MachineInternalIP), HaveField("Address", HavePrefix("10.6.0."))),
		Equal(clusterv1.MachineAddress{Type: clusterv1.MachineInternalDNS, Address: "node"})))
	s.Expect(*instance.Tags).To(ContainElement("of-cluster"))
	s.Expect(instance.Metadata).To(HaveKeyWithValue(v1alpha1.RebuildMetadata, "false"))
	s.Expect(s.cloud.UserData(instance.ID)).To(BeEquivalentTo(b.Bootstrap().Data["value"]))

	s.cloud.ResetState(instance.ID, servers.StateError)
	s.await(owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(owner.Status.Conditions, clusterv1.MachineInfrastructureReadyCondition)).To(And(
			HaveField("Status", metav1.ConditionFalse), HaveField("Reason", v1alpha1.ReasonInstanceError)))
	})
	s.cloud.ResetState(instance.ID, servers.StateActive)
	s.awaitReady(machine)

	s.removeAll(cluster)
}

func TestMachineDeploymentScalesAndRolls(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "rolling"
	s.playWorkload(s.cloud.Guests)

	b := s.blueprint()
	cluster, _ := s.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	small, workers := b.Template("small"), b.Workers("small", 2)
	s.create(controlPlaneMachine, controlPlane, small, workers)
	awaitWorkers := func(flavor string, count int32) {
		s.await(workers, func(g Gomega) {
			g.Expect(workers.Status).To(And(HaveField("ObservedGeneration", workers.Generation),
				HaveField("Replicas", HaveValue(Equal(count))), HaveField("AvailableReplicas", HaveValue(Equal(count)))))
			g.Expect(s.cloud.Flavors(workers.Name)).To(And(HaveLen(int(count)), HaveEach(flavor)))
		})
	}
	awaitWorkers("small", 2)
	s.awaitReady(small)

	b.Flavor = "medium"
	s.create(b.Template("medium"))
	s.edit(workers, func() { workers.Spec.Template.Spec.InfrastructureRef.Name = "medium" })
	awaitWorkers("medium", 2)

	s.edit(workers, func() { workers.Spec.Replicas = new(int32(1)) })
	awaitWorkers("medium", 1)
	s.removeAll(cluster)
}

func TestMachineNeverGetsASecondInstance(t *testing.T) {
	s := start(t)
	s.cluster()
	owner, machine := s.runningMachine()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta("node")}

	s.edit(server, func() { server.OwnerReferences = nil })
	s.eraseStatus(server)
	s.eraseStatus(machine)
	s.await(server, func(g Gomega) { g.Expect(metav1.IsControlledBy(server, machine)).To(BeTrue()) })
	s.awaitReady(server, machine)

	s.remove(server)
	s.awaitReason(machine, v1alpha1.ReasonServerGone)
	s.eraseStatus(machine)
	s.awaitReason(machine, v1alpha1.ReasonServerGone)
	s.Expect(machine.Status.Initialization.Provisioned).To(HaveValue(BeTrue()))
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))
	s.removeAll(owner)
}

func TestOneMachineBindsAServerAndOnlyReleasesIt(t *testing.T) {
	s := start(t)
	s.cluster()
	owners, machines := map[string]*clusterv1.Machine{}, map[string]*v1alpha1.IronstackMachine{}
	for _, name := range []string{"a", "b"} {
		owners[name], machines[name] = s.boundMachine(name, "pet")
		s.awaitReason(machines[name], v1alpha1.ReasonWaitingForServer)
	}
	server := s.running("pet")
	s.await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKey(v1alpha1.MachineAnnotation)) })
	winner := server.Annotations[v1alpha1.MachineAnnotation]
	loser := map[string]string{"a": "b", "b": "a"}[winner]
	s.awaitReady(machines[winner])
	s.Expect(machines[winner].Spec.ProviderID).To(Equal(server.Status.ProviderID))
	s.Expect(s.awaitReason(machines[loser], v1alpha1.ReasonServerTaken).Message).To(HaveSuffix("IronstackMachine " + winner))
	s.Expect(machines[loser].Spec.ProviderID).To(BeEmpty())

	s.remove(owners[winner])
	s.awaitReady(machines[loser])
	s.remove(owners[loser])
	s.refresh(server)
	s.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.MachineAnnotation))
	s.Expect(s.cloud.Status(server.Status.InstanceID)).To(Equal("ACTIVE"))
}

func TestMachineLeavesAServerOfItsNameAlone(t *testing.T) {
	s := start(t)
	s.cluster()
	server := s.running("node")
	owner, machine := s.blueprint().Machine("node")
	s.create(machine, owner)
	s.Expect(s.awaitReason(machine, v1alpha1.ReasonServerTaken).Message).To(ContainSubstring("not made by this machine"))
	s.remove(owner)
	s.refresh(server)
	s.Expect(server.DeletionTimestamp).To(BeNil())
}

func TestMachineFollowsItsClustersCredentialsAndOutlivesTheCluster(t *testing.T) {
	s := start(t)
	cluster, infrastructure := s.cluster()
	owner, machine := s.runningMachine()

	s.setSecret("rotated", map[string]string{"clouds.yaml": s.cloud.CloudsYAML(s.proxy.AuthURL())})
	s.edit(infrastructure, func() { infrastructure.Spec.OpenStack.IdentityRef.Name = "rotated" })
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta("node")}
	s.await(server, func(g Gomega) { g.Expect(server.Spec.IdentityRef.Name).To(BeEquivalentTo("rotated")) })
	s.awaitReady(server, machine)
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))

	// The owners go with no clean-up, as when someone strips their finalizers.
	s.killManager()
	s.edit(cluster, func() { cluster.Spec.Paused = new(true) })
	for _, lost := range []reconcile.Object{owner, cluster} {
		s.awaitPaused(lost)
		s.startDeleting(lost)
		s.edit(lost, func() { lost.SetFinalizers(nil) })
	}
	s.edit(infrastructure, func() { infrastructure.Finalizers = nil })
	s.remove(infrastructure)
	s.restartManager()
	s.removeAll(machine)
}

func TestPauseReachesAClustersObjectsAndStopsItsServers(t *testing.T) {
	s := start(t)
	cluster, infrastructure := s.cluster()
	_, machine := s.runningMachine()
	server, standalone := &v1alpha1.OpenStackServer{ObjectMeta: s.meta("node")}, s.running("standalone")
	s.running("keeps-the-polls-going")
	writes := len(s.proxy.Requests(faultproxy.Writes))

	s.edit(cluster, func() { cluster.Spec.Paused = new(true) })
	s.annotate(standalone, clusterv1.PausedAnnotation, "true")
	s.awaitPaused(infrastructure, machine, server, standalone)
	s.edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.startDeleting(standalone)
	s.awaitPolls(2)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

	s.edit(cluster, func() { cluster.Spec.Paused = nil })
	s.annotate(standalone, clusterv1.PausedAnnotation, "")
	s.awaitState(server, "SHUTOFF")
	s.Expect(meta.IsStatusConditionFalse(server.Status.Conditions, clusterv1.PausedCondition)).To(BeTrue())
	s.awaitGone(standalone)
}

func TestClusterSaysWhatItAwaitsAndOutlastsANeutronFault(t *testing.T) {
	s := start(t)
	b := s.blueprint()
	b.Network = "later"
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.ControlPlaneEndpoint = nil
	s.create(infrastructure)
	s.awaitReason(infrastructure, v1alpha1.ReasonWaitingForCluster)
	s.create(cluster)
	s.Expect(s.awaitReason(infrastructure, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("openStack.network:"))
	s.cloud.AddNetwork("later")
	s.awaitReason(infrastructure, v1alpha1.ReasonWaitingForEndpoint)
	s.edit(cluster, func() { cluster.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: "api.invalid", Port: 6443} })
	s.awaitReady(infrastructure)

	end := s.proxy.Always(faultproxy.To("network"), faultproxy.Answer(http.StatusInternalServerError, ""))
	s.restartManager()
	s.Expect(s.awaitNotSynced(infrastructure, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	s.Expect(infrastructure.Status).
		To(And(HaveField("Initialization.Provisioned", HaveValue(BeTrue())), HaveField("FailureDomains", HaveLen(2))))
	known := infrastructure.Status.OpenStack.Network.ID
	s.cloud.AddNetwork("later")
	end()
	s.awaitReady(infrastructure)
	s.Expect(infrastructure.Status.OpenStack.Network.ID).To(Equal(known), "a second network of that name changes nothing")
}

func TestExternallyManagedClusterIsLeftAlone(t *testing.T) {
	s := start(t)
	other := s.blueprint()
	other.Name = "managed-elsewhere"
	ignored := other.Infrastructure()
	ignored.Annotations = map[string]string{clusterv1.ManagedByAnnotation: "someone"}
	s.create(ignored, other.Cluster())
	s.cluster()
	s.refresh(ignored)
	s.Expect(ignored.Status.Conditions).To(BeEmpty())
}
