package instanceha

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	metadatafake "k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func TestPodWatchesASecretUntilItsOwnInstanceHALetsGo(t *testing.T) {
	g, opened := NewWithT(t), make(chan *watch.RaceFreeFakeWatcher, 8)
	g.SetDefaultEventuallyTimeout(time.Minute)
	own := &v1alpha1.InstanceHA{ObjectMeta: metav1.ObjectMeta{Namespace: "ha", Name: "prod"}}
	other := &v1alpha1.InstanceHA{ObjectMeta: metav1.ObjectMeta{Namespace: "ha", Name: "staging"}}
	g.Expect(yaml.Unmarshal([]byte(`{dedicated: {}, identityRef: {name: admin}}`), &own.Spec)).To(Succeed())
	world, secrets := fakeloop.New(own, other), metadatafake.NewSimpleMetadataClient(metadatafake.NewTestScheme())
	secrets.PrependWatchReactor("secrets", func(clienttesting.Action) (bool, watch.Interface, error) {
		started := watch.NewRaceFreeFake()
		opened <- started
		return true, started, nil
	})
	pod := &inPod{reconciler: &reconciler{monitors: &instanceha.Monitors{Dedicated: "prod"}}, metadata: secrets}
	var watches *secretWatches
	loop := &reconcile.Loop[*v1alpha1.InstanceHA]{
		Shared: world.Shared,
		Ensure: func(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHA]) reconcile.Outcome {
			outcome := pod.place(ctx, newScope(pass))
			watches = reconcile.State[secretWatches](pass.Memory)
			return outcome
		},
	}

	for _, object := range []*v1alpha1.InstanceHA{own, other, own} {
		g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
	}
	g.Expect(watches.stops).To(And(HaveLen(1), HaveKey("admin")))
	var running *watch.RaceFreeFakeWatcher
	g.Eventually(opened).Should(Receive(&running))
	g.Expect(running.IsStopped()).To(BeFalse())

	g.Expect(world.Client.Delete(t.Context(), own)).To(Succeed())
	g.Expect(fakeloop.Pass(t.Context(), loop, own)).To(Succeed())
	g.Eventually(running.IsStopped).Should(BeTrue())
	g.Expect(opened).To(BeEmpty(), "a pass has opened the watch anew")
}
