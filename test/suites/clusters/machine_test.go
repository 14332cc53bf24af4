package clusters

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMachineGetsItsClustersDefaultsAndFulfilsTheContract(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddNetwork("nodes", "10.5.0.0/24", "10.6.0.0/24")
	b := s.Blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack.Network = nil
	infrastructure.Spec.OpenStack.Subnets = []v1alpha1.SubnetParam{{Filter: &v1alpha1.SubnetFilter{CIDR: "10.6.0.0/24"}}}
	infrastructure.Spec.OpenStack.Tags = []v1alpha1.ServerTag{"of-cluster"}
	infrastructure.Spec.OpenStack.ControlPlaneAvailabilityZones = []string{"az1"}
	owner, machine := b.Machine("node")
	owner.Spec.FailureDomain = "az2"
	s.Create(machine, owner, b.Bootstrap(), cluster)
	s.AwaitReason(machine, v1alpha1.ReasonWaitingForCluster)

	s.Create(infrastructure)
	s.Await(owner, func(g Gomega) {
		g.Expect(owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})
	s.Refresh(cluster)
	s.Expect(cluster.Spec.ControlPlaneEndpoint).To(Equal(clusterv1.APIEndpoint{Host: "api.invalid", Port: 6443}))
	s.Expect(cluster.Status.FailureDomains).To(ConsistOf(
		clusterv1.FailureDomain{Name: "az1", ControlPlane: new(true)}, clusterv1.FailureDomain{Name: "az2", ControlPlane: new(false)}))

	instance := s.Cloud.Instances()[0]
	s.Expect(owner.Spec.ProviderID).To(Equal("openstack:///" + instance.ID))
	s.Expect(owner.Status.FailureDomain).To(Equal("az2"))
	s.Expect(owner.Status.Addresses).To(ConsistOf(
		And(HaveField("Type", clusterv1.MachineInternalIP), HaveField("Address", HavePrefix("10.6.0."))),
		Equal(clusterv1.MachineAddress{Type: clusterv1.MachineInternalDNS, Address: "node"})))
	s.Expect(*instance.Tags).To(ContainElement("of-cluster"))
	s.Expect(instance.Metadata).To(HaveKeyWithValue(v1alpha1.RebuildMetadata, "false"))
	s.Expect(s.Cloud.UserData(instance.ID)).To(BeEquivalentTo(b.Bootstrap().Data["value"]))

	s.Cloud.ResetState(instance.ID, servers.StateError)
	s.Await(owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(owner.Status.Conditions, clusterv1.MachineInfrastructureReadyCondition)).To(And(
			HaveField("Status", metav1.ConditionFalse), HaveField("Reason", v1alpha1.ReasonInstanceError)))
	})
	s.Cloud.ResetState(instance.ID, servers.StateActive)
	s.AwaitReady(machine)

	s.RemoveAll(cluster)
}

func TestMachineDeploymentScalesAndRolls(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "rolling"
	s.PlayWorkload(s.Cloud.Guests)

	b := s.Blueprint()
	cluster, _ := s.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	small, workers := b.Template("small"), b.Workers("small", 2)
	s.Create(controlPlaneMachine, controlPlane, small, workers)
	awaitWorkers := func(flavor string, count int32) {
		s.Await(workers, func(g Gomega) {
			g.Expect(workers.Status).To(And(HaveField("ObservedGeneration", workers.Generation),
				HaveField("Replicas", HaveValue(Equal(count))), HaveField("AvailableReplicas", HaveValue(Equal(count)))))
			g.Expect(s.Cloud.Flavors(workers.Name)).To(And(HaveLen(int(count)), HaveEach(flavor)))
		})
	}
	awaitWorkers("small", 2)
	s.AwaitReady(small)

	b.Flavor = "medium"
	s.Create(b.Template("medium"))
	s.Edit(workers, func() { workers.Spec.Template.Spec.InfrastructureRef.Name = "medium" })
	awaitWorkers("medium", 2)

	s.Edit(workers, func() { workers.Spec.Replicas = new(int32(1)) })
	awaitWorkers("medium", 1)
	s.RemoveAll(cluster)
}

func TestMachineNeverGetsASecondInstance(t *testing.T) {
	s := suite.Start(t)
	s.Cluster()
	owner, machine := s.RunningMachine()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta("node")}

	s.Edit(server, func() { server.OwnerReferences = nil })
	s.EraseStatus(server)
	s.EraseStatus(machine)
	s.Await(server, func(g Gomega) { g.Expect(metav1.IsControlledBy(server, machine)).To(BeTrue()) })
	s.AwaitReady(server, machine)

	s.Remove(server)
	s.AwaitReason(machine, v1alpha1.ReasonServerGone)
	s.EraseStatus(machine)
	s.AwaitReason(machine, v1alpha1.ReasonServerGone)
	s.Expect(machine.Status.Initialization.Provisioned).To(HaveValue(BeTrue()))
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))
	s.RemoveAll(owner)
}

func TestOneMachineBindsAServerAndOnlyReleasesIt(t *testing.T) {
	s := suite.Start(t)
	s.Cluster()
	owners, machines := map[string]*clusterv1.Machine{}, map[string]*v1alpha1.IronstackMachine{}
	for _, name := range []string{"a", "b"} {
		owners[name], machines[name] = s.BoundMachine(name, "pet")
		s.AwaitReason(machines[name], v1alpha1.ReasonWaitingForServer)
	}
	server := s.Running("pet")
	s.Await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKey(v1alpha1.MachineAnnotation)) })
	winner := server.Annotations[v1alpha1.MachineAnnotation]
	loser := map[string]string{"a": "b", "b": "a"}[winner]
	s.AwaitReady(machines[winner])
	s.Expect(machines[winner].Spec.ProviderID).To(Equal(server.Status.ProviderID))
	s.Expect(s.AwaitReason(machines[loser], v1alpha1.ReasonServerTaken).Message).To(HaveSuffix("IronstackMachine " + winner))
	s.Expect(machines[loser].Spec.ProviderID).To(BeEmpty())

	s.Remove(owners[winner])
	s.AwaitReady(machines[loser])
	s.Remove(owners[loser])
	s.Refresh(server)
	s.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.MachineAnnotation))
	s.Expect(s.Cloud.Status(server.Status.InstanceID)).To(Equal("ACTIVE"))
}

func TestMachineLeavesAServerOfItsNameAlone(t *testing.T) {
	s := suite.Start(t)
	s.Cluster()
	server := s.Running("node")
	owner, machine := s.Blueprint().Machine("node")
	s.Create(machine, owner)
	s.Expect(s.AwaitReason(machine, v1alpha1.ReasonServerTaken).Message).To(ContainSubstring("not made by this machine"))
	s.Remove(owner)
	s.Refresh(server)
	s.Expect(server.DeletionTimestamp).To(BeNil())
}

func TestMachineFollowsItsClustersCredentialsAndOutlivesTheCluster(t *testing.T) {
	s := suite.Start(t)
	cluster, infrastructure := s.Cluster()
	owner, machine := s.RunningMachine()

	s.SetSecret("rotated", map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(s.Proxy.AuthURL())})
	s.Edit(infrastructure, func() { infrastructure.Spec.OpenStack.IdentityRef.Name = "rotated" })
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta("node")}
	s.Await(server, func(g Gomega) { g.Expect(server.Spec.IdentityRef.Name).To(BeEquivalentTo("rotated")) })
	s.AwaitReady(server, machine)
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))

	// The owners go with no clean-up, as when someone strips their finalizers.
	s.KillManager()
	s.Edit(cluster, func() { cluster.Spec.Paused = new(true) })
	for _, lost := range []reconcile.Object{owner, cluster} {
		s.AwaitPaused(lost)
		s.StartDeleting(lost)
		s.Edit(lost, func() { lost.SetFinalizers(nil) })
	}
	s.Edit(infrastructure, func() { infrastructure.Finalizers = nil })
	s.Remove(infrastructure)
	s.RestartManager()
	s.RemoveAll(machine)
}

func TestPauseReachesAClustersObjectsAndStopsItsServers(t *testing.T) {
	s := suite.Start(t)
	cluster, infrastructure := s.Cluster()
	_, machine := s.RunningMachine()
	server, standalone := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta("node")}, s.Running("standalone")
	s.Running("keeps-the-polls-going")
	writes := len(s.Proxy.Requests(faultproxy.Writes))

	s.Edit(cluster, func() { cluster.Spec.Paused = new(true) })
	s.Annotate(standalone, clusterv1.PausedAnnotation, "true")
	s.AwaitPaused(infrastructure, machine, server, standalone)
	s.Edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.StartDeleting(standalone)
	s.AwaitPolls(2)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

	s.Edit(cluster, func() { cluster.Spec.Paused = nil })
	s.Annotate(standalone, clusterv1.PausedAnnotation, "")
	s.AwaitState(server, "SHUTOFF")
	s.Expect(meta.IsStatusConditionFalse(server.Status.Conditions, clusterv1.PausedCondition)).To(BeTrue())
	s.AwaitGone(standalone)
}

func TestClusterSaysWhatItAwaitsAndOutlastsANeutronFault(t *testing.T) {
	s := suite.Start(t)
	b := s.Blueprint()
	b.Network = "later"
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.ControlPlaneEndpoint = nil
	s.Create(infrastructure)
	s.AwaitReason(infrastructure, v1alpha1.ReasonWaitingForCluster)
	s.Create(cluster)
	s.Expect(s.AwaitReason(infrastructure, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("openStack.network:"))
	s.Cloud.AddNetwork("later")
	s.AwaitReason(infrastructure, v1alpha1.ReasonWaitingForEndpoint)
	s.Edit(cluster, func() { cluster.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: "api.invalid", Port: 6443} })
	s.AwaitReady(infrastructure)

	end := s.Proxy.Always(faultproxy.To("network"), faultproxy.Answer(http.StatusInternalServerError, ""))
	s.RestartManager()
	s.Expect(awaitNotSynced(s, infrastructure, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	s.Expect(infrastructure.Status).
		To(And(HaveField("Initialization.Provisioned", HaveValue(BeTrue())), HaveField("FailureDomains", HaveLen(2))))
	known := infrastructure.Status.OpenStack.Network.ID
	s.Cloud.AddNetwork("later")
	end()
	s.AwaitReady(infrastructure)
	s.Expect(infrastructure.Status.OpenStack.Network.ID).To(Equal(known), "a second network of that name changes nothing")
}

func TestExternallyManagedClusterIsLeftAlone(t *testing.T) {
	s := suite.Start(t)
	other := s.Blueprint()
	other.Name = "managed-elsewhere"
	ignored := other.Infrastructure()
	ignored.Annotations = map[string]string{clusterv1.ManagedByAnnotation: "someone"}
	s.Create(ignored, other.Cluster())
	s.Cluster()
	s.Refresh(ignored)
	s.Expect(ignored.Status.Conditions).To(BeEmpty())
}
