package remediation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/node"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// taint notes the Node only once its API server has answered, so that one which is out of reach leaves nothing to lift.
// No trouble here holds the ladder up.
func (r *reconciler) taint(ctx context.Context, s *scope) reconcile.Outcome {
	key, machine := client.ObjectKeyFromObject(s.request), s.patient.machine
	if !s.plan.taint || r.workloads.isTainted(key) {
		return reconcile.Done()
	}
	name, saved := machine.Status.NodeRef.Name, reconcile.Done()
	retry, err := r.workloads.visit(ctx, key, machine.Spec.ClusterName, func(cluster *node.Cluster) error {
		if err := cluster.Reach(ctx, name); err != nil {
			return err
		}
		next := s.record
		next.TaintedNode = name
		if saved = s.amend(ctx, next); !saved.IsDone() {
			return nil
		}
		return cluster.Taint(ctx, name, machine.Spec.ProviderID)
	})
	switch {
	case err != nil:
		s.plan.outcome = s.plan.outcome.Explained(fmt.Sprintf("; Node %s is not tainted: %v", name, err))
		return reconcile.Done().RetryAfter(retry)
	case saved.IsDone():
		r.workloads.setTainted(key, true)
		s.Announce("Tainted", "Node %s is out of service, as its server is confirmed off", name)
	}
	return saved
}

// liftTaint comes before the end of a hold, which powers the server on.
func (r *reconciler) liftTaint(ctx context.Context, s *scope) reconcile.Outcome {
	key, name, p := client.ObjectKeyFromObject(s.request), s.record.TaintedNode, s.patient
	if name == "" || s.plan.taint {
		return reconcile.Done()
	}
	r.workloads.setTainted(key, false)
	clusterName := reconcile.ClusterName(s.request)
	if p.machine != nil {
		clusterName = p.machine.Spec.ClusterName
	}
	retry, err := r.workloads.visit(ctx, key, clusterName, func(cluster *node.Cluster) error { return cluster.Lift(ctx, name) })
	switch {
	case err == nil:
		s.Announce("TaintLifted", "Node %s is not out of service any more", name)
	case p.server == nil || s.request.Annotations[v1alpha1.AbandonAnnotation] == "true":
		s.Warn("Abandoned", "Node %s, if it exists, may keep the taint %s: %v", name, corev1.TaintNodeOutOfService, err)
	case s.plan.hold:
		return reconcile.Done().RetryAfter(retry)
	default:
		return reconcile.Blocked(v1alpha1.ReasonNodeUnreachable, "the server stays off until the taint of Node %s is lifted: %v", name, err).RetryAfter(retry)
	}
	next := s.record
	next.TaintedNode = ""
	return s.amend(ctx, next)
}

// workloads lets one request at a time call a workload cluster, and none for a while after a failure. So one that hangs takes one worker.
type workloads struct {
	secrets client.Reader

	mu    sync.Mutex
	gates map[client.ObjectKey]*gate
	// tainted has the requests whose taint this process has seen in place.
	tainted map[client.ObjectKey]bool
}

type gate struct {
	busy    bool
	pause   reconcile.Backoff
	failure error
	// visitor is the last request that came. The gate is forgotten with it.
	visitor client.ObjectKey
}

var errBusy = errors.New("the API server has yet to answer another request")

func newWorkloads(secrets client.Reader) *workloads {
	return &workloads{secrets: secrets, gates: map[client.ObjectKey]*gate{}, tainted: map[client.ObjectKey]bool{}}
}

// visit runs calls to a cluster of the request's namespace. With an error, it says when to try again.
func (w *workloads) visit(ctx context.Context, request client.ObjectKey, name string, calls func(*node.Cluster) error) (time.Duration, error) {
	secret := client.ObjectKey{Namespace: request.Namespace, Name: name + "-kubeconfig"}
	w.mu.Lock()
	defer w.mu.Unlock()
	g := cmp.Or(w.gates[secret], &gate{})
	if w.gates[secret], g.visitor = g, request; g.busy || g.pause.Left() > 0 {
		return max(g.pause.Left(), time.Second), cmp.Or(g.failure, errBusy)
	}
	g.busy = true
	err := w.unlocked(func() error { return w.call(ctx, secret, calls) })
	if g.busy, g.failure = false, err; err != nil {
		return g.pause.Fail(2*time.Second, 30*time.Second), err
	}
	delete(w.gates, secret)
	return 0, nil
}

func (w *workloads) unlocked(run func() error) error {
	w.mu.Unlock()
	defer w.mu.Lock()
	return run()
}

func (w *workloads) call(ctx context.Context, key client.ObjectKey, calls func(*node.Cluster) error) error {
	secret := &corev1.Secret{}
	if err := w.secrets.Get(ctx, key, secret); apierrors.IsNotFound(err) {
		return fmt.Errorf("there is no Secret %s", key.Name)
	} else if err != nil {
		return fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}
	cluster, err := node.Open(secret.Data["value"])
	if err != nil {
		return err
	}
	return calls(cluster)
}

func (w *workloads) isTainted(request client.ObjectKey) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tainted[request]
}

func (w *workloads) setTainted(request client.ObjectKey, tainted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tainted[request] = tainted
}

func (w *workloads) forget(request client.ObjectKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.tainted, request)
	maps.DeleteFunc(w.gates, func(_ client.ObjectKey, g *gate) bool { return g.visitor == request && !g.busy })
}
