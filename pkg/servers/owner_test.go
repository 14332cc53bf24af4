package servers

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func newServer() *v1alpha1.OpenStackServer {
	return &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
}

func TestOwnerRepeatsItsServersReadiness(t *testing.T) {
	for _, c := range []struct {
		server, owner metav1.ConditionStatus
		cause, reason string
	}{
		{"True", "True", "Ready", "Ready"},
		{"False", "False", "InstanceStopped", "InstanceStopped"},
		// A MachineHealthCheck would take False for a broken instance.
		{"Unknown", "Unknown", "CloudUnavailable", "CloudUnavailable"},
		// A rollout would delete all such Machines at once.
		{"False", "True", "PortSecurityOff", "Ready"},
	} {
		g, server := NewWithT(t), newServer()
		g.Expect(Readiness(server).Reason()).To(Equal(v1alpha1.ReasonWaitingForServer))
		server.SetConditions([]metav1.Condition{{Type: v1alpha1.ReadyCondition, Status: c.server, Reason: c.cause}})
		status, reason, _ := Readiness(server).Condition("Ready")
		g.Expect(status).To(Equal(c.owner), c.cause)
		g.Expect(reason).To(Equal(c.reason))
	}
}

func TestOwnerKnowsItsServerAfterARestore(t *testing.T) {
	g, server, machine := NewWithT(t), newServer(), &v1alpha1.IronstackMachine{ObjectMeta: newServer().ObjectMeta}
	machine.UID, machine.Labels = "old", map[string]string{clusterv1.ClusterNameLabel: "shop", clusterv1.WatchLabel: "a", "app": "web"}
	owner := Owner{Client: fakeloop.New().Client, Object: machine}
	g.Expect(owner.HasCreated(server)).To(BeFalse(), "the name proves nothing")
	g.Expect(owner.Create(t.Context(), server).IsDone()).To(BeTrue())
	g.Expect(owner.Create(t.Context(), newServer()).IsDone()).To(BeFalse(), "a server of that name may be anyone's")
	g.Expect(server.Labels).To(Equal(map[string]string{clusterv1.ClusterNameLabel: "shop", clusterv1.WatchLabel: "a"}))

	machine.UID = "restored"
	g.Expect(owner.HasCreated(server)).To(BeTrue())
	g.Expect(Owner{Object: &v1alpha1.IronstackCluster{ObjectMeta: machine.ObjectMeta}}.HasCreated(server)).To(BeFalse())
	owner.Claim(server)
	g.Expect(server.OwnerReferences).To(ConsistOf(HaveField("UID", machine.UID)))
}

func TestAbandonReachesTheServerOnlyInADeletion(t *testing.T) {
	g, server, machine := NewWithT(t), newServer(), &v1alpha1.IronstackMachine{}
	machine.Annotations = map[string]string{v1alpha1.AbandonAnnotation: "true"}
	Owner{Object: machine}.PassOnAbandon(server)
	g.Expect(server.Annotations).To(BeEmpty())
	machine.DeletionTimestamp = new(metav1.Unix(1, 0))
	Owner{Object: machine}.PassOnAbandon(server)
	g.Expect(server.Annotations).To(Equal(machine.Annotations))
}
