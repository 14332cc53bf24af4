package reconcile_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

type server = v1alpha1.OpenStackServer

type passCount struct {
	passes int
	closed *bool
}

func (c *passCount) Close() { *c.closed = true }

func TestMemoryLastsAsLongAsItMayBeTrue(t *testing.T) {
	pause := func(value string) func(*server) {
		return func(s *server) { reconcile.Annotate(s, map[string]string{clusterv1.PausedAnnotation: value}) }
	}
	for name, c := range map[string]struct {
		edits                 []func(*server)
		keepsState, keepsGate bool
	}{
		"a new label":      {[]func(*server){func(s *server) { s.Labels = map[string]string{"a": "b"} }}, true, true},
		"a new generation": {[]func(*server){func(s *server) { s.Generation++ }}, true, false},
		"a pause":          {[]func(*server){pause("true"), pause("")}, false, false},
		"a new object":     {[]func(*server){func(s *server) { s.UID = "new" }}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			g, object := NewWithT(t), &server{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "s", UID: "old"}}
			world := fakeloop.New(object)
			var passes, tries int
			var closed bool
			loop := &reconcile.Loop[*server]{
				Shared: world.Shared, Ensure: func(_ context.Context, pass *reconcile.Pass[*server]) reconcile.Outcome {
					count, gate := reconcile.State[passCount](pass.Memory), pass.Gate("reboot")
					*count = passCount{count.passes + 1, &closed}
					passes = count.passes
					if outcome, closed := gate.Wait(); closed {
						return outcome
					}
					tries++
					return gate.BackOff(reconcile.Blocked("Refused", "no"), doubling)
				},
			}
			g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
			for _, edit := range c.edits {
				edit(object)
				g.Expect(world.Client.Update(t.Context(), object)).To(Succeed())
				g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
			}
			g.Expect(passes == 2).To(Equal(c.keepsState), "the state is kept")
			g.Expect(closed).To(Equal(!c.keepsState), "the state is closed")
			g.Expect(tries == 1).To(Equal(c.keepsGate), "the backoff goes on")

			closed = false
			g.Expect(world.Client.Delete(t.Context(), object)).To(Succeed())
			g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
			g.Expect(closed).To(BeTrue(), "the state is closed with its object")
		})
	}
}

func TestKindThatKeepsItsStateOverAPauseStillLetsGoOfItsSubscriptions(t *testing.T) {
	type sent struct{ requests int }
	g, object := NewWithT(t), &server{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "s"}}
	world := fakeloop.New(object)
	var requests int
	var closed bool
	loop := &reconcile.Loop[*server]{Shared: world.Shared, KeepsStateOverPause: true}
	loop.Ensure = func(_ context.Context, pass *reconcile.Pass[*server]) reconcile.Outcome {
		reconcile.State[passCount](pass.Memory).closed = &closed
		reconcile.State[sent](pass.Memory).requests++
		requests = reconcile.State[sent](pass.Memory).requests
		return reconcile.Done()
	}
	for _, paused := range []string{"", "true", ""} {
		reconcile.Annotate(object, map[string]string{clusterv1.PausedAnnotation: paused})
		g.Expect(world.Client.Update(t.Context(), object)).To(Succeed())
		g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
	}
	g.Expect(requests).To(Equal(2))
	g.Expect(closed).To(BeTrue())
}
