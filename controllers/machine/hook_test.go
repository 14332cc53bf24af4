package machine

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func controlPlaneMachine(name string) *clusterv1.Machine {
	machine := &clusterv1.Machine{ObjectMeta: named(name)}
	machine.Labels = map[string]string{clusterv1.ClusterNameLabel: "shop", clusterv1.MachineControlPlaneLabel: ""}
	machine.Spec.InfrastructureRef.Name = name
	return machine
}

func TestHookHoldsADeletionWhileTheLoadBalancerLeadsToTheMachine(t *testing.T) {
	deleteCluster := func(s *scope) { s.cluster.DeletionTimestamp = s.owner.DeletionTimestamp }
	abandoned := map[string]string{v1alpha1.AbandonAnnotation: "true"}
	for name, c := range map[string]struct {
		members []string
		edit    func(*scope)
		holds   time.Duration
	}{
		"the only member":      {members: []string{"web"}, holds: time.Hour},
		"a lost status":        {edit: func(s *scope) { s.infrastructure.Status.APIServer = nil }, holds: time.Hour},
		"beside a successor":   {members: []string{"web", "next"}, holds: 2 * time.Minute},
		"out of the pool":      {members: []string{"next"}},
		"an abandoned machine": {members: []string{"web"}, edit: func(s *scope) { s.machine.Annotations = abandoned }},
		"an abandoned cluster": {members: []string{"web"}, edit: func(s *scope) { s.infrastructure.Annotations = abandoned }},
		"a deleted cluster":    {members: []string{"web"}, edit: deleteCluster},
	} {
		g, owner := NewWithT(t), controlPlaneMachine("web")
		clock, _ := fakeclock.New()
		owner.DeletionTimestamp, owner.Finalizers = new(metav1.NewTime(clock.Now())), []string{clusterv1.MachineFinalizer}
		owner.Annotations = map[string]string{v1alpha1.EndpointHookAnnotation: v1alpha1.ManagedBy}
		world := fakeloop.New(owner, controlPlaneMachine("next"))
		r, s := &reconciler{world.Shared}, scopeOfNewMachine(world)
		s.owner, s.server, s.machine.Spec.ProviderID = owner, &v1alpha1.OpenStackServer{}, "id"
		s.infrastructure.Spec.APIServer = &v1alpha1.APIServerSpec{ManagedLoadBalancer: &v1alpha1.ManagedLoadBalancer{}}
		s.infrastructure.Status.APIServer = &v1alpha1.APIServerStatus{Members: c.members}
		if c.edit != nil {
			c.edit(s)
		}
		isHookedAfter := func(elapsed time.Duration) bool {
			world.Advance(elapsed)
			g.Expect(r.reconcileHook(t.Context(), s).Err()).NotTo(HaveOccurred(), name)
			return owner.Annotations[v1alpha1.EndpointHookAnnotation] != ""
		}
		g.Expect(isHookedAfter(0)).To(Equal(c.holds > 0), name)
		if c.holds > 0 {
			g.Expect(isHookedAfter(c.holds-time.Second)).To(BeTrue(), name)
			g.Expect(isHookedAfter(time.Second)).To(BeFalse(), name)
		}
	}
}
