package sandbox

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// stuck is a management cluster in which nothing becomes ready.
type stuck struct{ client.WithWatch }

func (stuck) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if cluster, is := into.(*v1alpha1.IronstackCluster); is {
		cluster.Status.Conditions = []metav1.Condition{
			{Type: v1alpha1.ReadyCondition, Reason: v1alpha1.ReasonCloudUnavailable, Message: "Nova does not answer"},
		}
	}
	return nil
}

func (stuck) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	if hosts, is := into.(*v1alpha1.BareMetalHostList); is {
		hosts.Items = make([]v1alpha1.BareMetalHost, 1)
	}
	return nil
}

func stuckDemo(t *testing.T) (context.Context, *demo, *strings.Builder) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	t.Cleanup(cancel)
	said := &strings.Builder{}
	return ctx, &demo{out: said, world: world{management: &env.Management{APIServer: &env.APIServer{Client: stuck{}}}}}, said
}

func TestDemoSaysOnceWhatAClusterWaitsFor(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	ctx, d, said := stuckDemo(t)
	g.Expect(d.awaitInfrastructure(ctx, &v1alpha1.IronstackCluster{})).To(MatchError(HavePrefix("gave up after ")))
	g.Expect(strings.Count(said.String(), "Nova does not answer")).To(Equal(1))
}

func TestDemoAddsNoWorkerBeforeTheRackIsFree(t *testing.T) {
	t.Parallel()
	ctx, d, _ := stuckDemo(t)
	NewWithT(t).Expect(d.addMixedWorkers(ctx)).To(MatchError(HavePrefix("waiting for the rack's hosts")))
}
