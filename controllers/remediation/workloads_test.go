package remediation

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/node"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func TestHangingWorkloadClusterHoldsUpOneRequest(t *testing.T) {
	g, entered, fail := NewWithT(t), make(chan struct{}), make(chan error)
	w := newWorkloads(reconcile.RealClock(), func(context.Context, client.ObjectKey) (*node.Cluster, error) { return &node.Cluster{}, nil })
	visit := func(request, cluster string, calls func(*node.Cluster) error) error {
		_, err := w.visit(t.Context(), client.ObjectKey{Name: request}, cluster, calls)
		return err
	}
	answers, ended, timeout := func(*node.Cluster) error { return nil }, make(chan error), errors.New("no answer")
	go func() {
		ended <- visit("first", "sick", func(*node.Cluster) error {
			close(entered)
			return <-fail
		})
	}()
	<-entered
	g.Expect(visit("second", "sick", answers)).To(MatchError(errBusy))
	g.Expect(visit("third", "well", answers)).To(Succeed())

	fail <- timeout
	g.Expect(<-ended).To(MatchError(timeout))
	g.Expect(visit("second", "sick", answers)).To(MatchError(timeout), "it is given a rest")
	w.forget(client.ObjectKey{Name: "second"})
	g.Expect(w.gates).To(BeEmpty())
}
