package remediation

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/node"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// workloads lets one request at a time call a workload cluster, and none for a while after a failure. So one that hangs takes one worker.
type workloads struct {
	clock reconcile.Clock
	open  opener

	mu    sync.Mutex
	gates map[client.ObjectKey]*gate
}

// opener finds the way to a cluster by its kubeconfig Secret.
type opener func(ctx context.Context, secret client.ObjectKey) (*node.Cluster, error)

type gate struct {
	busy    bool
	retry   reconcile.Gate
	failure error
	// visitor is the last request that came. The gate is forgotten with it.
	visitor client.ObjectKey
}

const turnDelay = 200 * time.Millisecond

var errBusy = errors.New("the API server has yet to answer another request")

func newWorkloads(clock reconcile.Clock, open opener) *workloads {
	return &workloads{clock: clock, open: open, gates: map[client.ObjectKey]*gate{}}
}

// visit runs calls to a cluster of the request's namespace. With an error, it says when to try again.
func (w *workloads) visit(
	ctx context.Context, request client.ObjectKey, name string, calls func(*node.Cluster) error,
) (time.Duration, error) {
	secret := client.ObjectKey{Namespace: request.Namespace, Name: name + "-kubeconfig"}
	w.mu.Lock()
	defer w.mu.Unlock()
	g := cmp.Or(w.gates[secret], &gate{retry: w.clock.NewGate()})
	w.gates[secret], g.visitor = g, request
	if g.busy || g.retry.Left() > 0 {
		return max(g.retry.Left(), turnDelay), cmp.Or(g.failure, errBusy)
	}
	g.busy = true
	err := w.unlocked(func() error {
		cluster, err := w.open(ctx, secret)
		if err != nil {
			return err
		}
		return calls(cluster)
	})
	g.busy, g.failure = false, err
	if err != nil {
		g.retry.BackOff(reconcile.Done(), reconcile.Backoff{Initial: 2 * time.Second, Max: 30 * time.Second})
		return g.retry.Left(), err
	}
	delete(w.gates, secret)
	return 0, nil
}

func (w *workloads) unlocked(run func() error) error {
	w.mu.Unlock()
	defer w.mu.Lock()
	return run()
}

func (w *workloads) forget(request client.ObjectKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.gates, func(_ client.ObjectKey, g *gate) bool { return g.visitor == request && !g.busy })
}

func (r *reconciler) openWorkload(ctx context.Context, key client.ObjectKey) (*node.Cluster, error) {
	return node.OpenSecret(ctx, r.APIReader, key)
}
