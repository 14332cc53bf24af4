package machine

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "shop", Name: name, UID: types.UID(name)}
}

// scopeOfNewMachine returns a machine on bare metal that lacks nothing but its server.
func scopeOfNewMachine(world *fakeloop.World) *scope {
	machine := &v1alpha1.IronstackMachine{ObjectMeta: named("web")}
	machine.Spec.BareMetal = &v1alpha1.BareMetalMachineSpec{}
	s := &scope{
		Pass:    &reconcile.Pass[*v1alpha1.IronstackMachine]{Object: machine, Memory: reconcile.NewMemory(world.Clock)},
		machine: machine, owner: &clusterv1.Machine{ObjectMeta: named("web")},
		cluster: &clusterv1.Cluster{ObjectMeta: named("shop")}, infrastructure: &v1alpha1.IronstackCluster{ObjectMeta: named("shop")},
	}
	s.cluster.Status.Initialization.InfrastructureProvisioned = new(true)
	s.owner.Spec.ClusterName, s.owner.Spec.Bootstrap.DataSecretName = "shop", new("bootstrap")
	return s
}

func bind(s *scope) {
	s.machine.Spec = v1alpha1.IronstackMachineSpec{ServerRef: &v1alpha1.ServerReference{Kind: v1alpha1.ServerKindBareMetal, Name: "web"}}
}

func TestMachineCreatesAServerOnlyOnceAndWhenAllIsThere(t *testing.T) {
	for reason, edit := range map[string]func(*scope){
		"":                        func(*scope) {},
		"ServerGone":              func(s *scope) { s.machine.Spec.ProviderID = "id" },
		"WaitingForServer":        bind,
		"WaitingForMachine":       func(s *scope) { s.owner = nil },
		"WaitingForCluster":       func(s *scope) { s.cluster.Status.Initialization.InfrastructureProvisioned = nil },
		"WaitingForBootstrapData": func(s *scope) { s.owner.Spec.Bootstrap.DataSecretName = nil },
		"Deleting":                func(s *scope) { s.owner.DeletionTimestamp = new(metav1.Unix(1, 0)) },
	} {
		g, world, created := NewWithT(t), fakeloop.New(), &v1alpha1.BareMetalServerList{}
		r, s := &reconciler{world.Shared}, scopeOfNewMachine(world)
		edit(s)
		g.Expect(reconcile.Steps(t.Context(), s, r.findServer, r.createServer).Reason()).To(Equal(reason))
		g.Expect(world.Client.List(t.Context(), created)).To(Succeed())
		g.Expect(len(created.Items) == 1).To(Equal(reason == ""), reason)
	}
}

func TestMachineTakesOnlyAFreeServerAndDeletesOnlyItsOwn(t *testing.T) {
	const own = "IronstackMachine/web"
	for name, c := range map[string]struct {
		createdBy, holder string
		bound, orphans    bool
		taken, deleted    bool
		holderAfterwards  string
	}{
		"its own":                        {createdBy: own, holder: "web", deleted: true},
		"its own, --cascade=orphan":      {createdBy: own, holder: "web", orphans: true},
		"a standalone one of its name":   {taken: true},
		"a standalone one that it binds": {bound: true},
		"one that another has bound":     {bound: true, holder: "db", taken: true, holderAfterwards: "db"},
		"a cluster's bastion":            {bound: true, createdBy: "IronstackCluster/shop", taken: true},
	} {
		g, server := NewWithT(t), &v1alpha1.BareMetalServer{ObjectMeta: named("web")}
		server.Annotations = map[string]string{v1alpha1.CreatedByAnnotation: c.createdBy, v1alpha1.MachineAnnotation: c.holder}
		server.Finalizers = []string{v1alpha1.Finalizer}
		world := fakeloop.New(server, &v1alpha1.IronstackMachine{ObjectMeta: named("web")})
		r, s := &reconciler{world.Shared}, scopeOfNewMachine(world)
		if c.bound {
			bind(s)
		}
		held := reconcile.Steps(t.Context(), s, r.findServer, r.holdServer)
		g.Expect(held.Reason()).To(Equal(map[bool]string{true: v1alpha1.ReasonServerTaken}[c.taken]), name)

		s.machine.DeletionTimestamp = new(metav1.NewTime(world.Now()))
		if c.orphans {
			s.machine.Finalizers = []string{metav1.FinalizerOrphanDependents}
		}
		g.Expect(r.releaseServer(t.Context(), s).IsDone()).To(Equal(!c.deleted), name)
		g.Expect(world.Client.Get(t.Context(), client.ObjectKeyFromObject(server), server)).To(Succeed())
		g.Expect(server.DeletionTimestamp != nil).To(Equal(c.deleted), name)
		if !c.deleted {
			g.Expect(server.Annotations[v1alpha1.MachineAnnotation]).To(Equal(c.holderAfterwards), name)
			g.Expect(server.OwnerReferences).To(BeEmpty(), name)
		}
	}
}

func TestMachineNeverTakesAnotherProviderID(t *testing.T) {
	g, s := NewWithT(t), scopeOfNewMachine(fakeloop.New())
	s.machine.Spec.ProviderID, s.server = "first", &v1alpha1.BareMetalServer{}
	s.server.GetServerStatus().ProviderID = "second"
	g.Expect((&reconciler{}).mirrorStatus(t.Context(), s).Reason()).To(Equal(v1alpha1.ReasonServerGone))
	g.Expect(s.machine.Spec.ProviderID).To(Equal("first"))
}

func TestEvacuationRebuildsAMachinesInstanceOnlyIfItsTemplateSaysSo(t *testing.T) {
	g, chosen := NewWithT(t), []v1alpha1.ServerMetadata{{Key: "instanceha:rebuild", Value: "true"}}
	g.Expect(withoutRebuild(nil)).To(ConsistOf(v1alpha1.ServerMetadata{Key: "instanceha:rebuild", Value: "false"}))
	g.Expect(withoutRebuild(chosen)).To(Equal(chosen))
}

func TestReuseGroupOutlastsARollout(t *testing.T) {
	groupOf := func(set, label string) string {
		owner := &clusterv1.Machine{ObjectMeta: named(set + "-0")}
		owner.Labels = map[string]string{clusterv1.MachineSetNameLabel: set, label: "shop"}
		return reuseGroup(owner)
	}
	g, first := NewWithT(t), groupOf("old", clusterv1.MachineDeploymentNameLabel)
	g.Expect(groupOf("new", clusterv1.MachineDeploymentNameLabel)).To(Equal(first))
	g.Expect(groupOf("old", clusterv1.MachineControlPlaneNameLabel)).NotTo(Equal(first))
}
