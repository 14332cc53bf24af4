package reconcile

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const (
	// cacheLag is the delay before another look, when the cache is behind the API server.
	cacheLag = 100 * time.Millisecond
	// cacheLagTimeout ends that wait: after a restore of etcd, versions never catch up.
	cacheLagTimeout = time.Minute
	// maxErrorRequeue is the longest wait after the error of a side matter.
	maxErrorRequeue = 5 * time.Second
)

// Shared is what all the loops of a manager have in common.
type Shared struct {
	Clock
	Client client.Client
	Cache  cache.Cache
	// APIReader reads past the cache.
	APIReader  client.Reader
	Events     events.EventRecorder
	ClusterAPI *ClusterAPI
	// ManagementClusterID identifies the management cluster. A dedicated pod has none, and acts on what the manager has taken over.
	ManagementClusterID types.UID
	// WatchFilter, if set, is the value of the watch-filter label on the objects to act on.
	WatchFilter string
}

// Serves reports whether an object is in this manager's shard.
func (s Shared) Serves(object metav1.Object) bool {
	return s.WatchFilter == "" || labels.HasWatchLabel(object, s.WatchFilter)
}

// Loop reconciles one kind.
type Loop[T Object] struct {
	Shared
	// Workers, if set, is how many passes each namespace may have under way. Otherwise there is one in all.
	Workers int
	// Indexes let the objects be listed by what each function returns for them.
	Indexes map[string]func(T) []string
	// LateWatches start when a pass asks for them. A manager with no such object then caches none of their kinds.
	LateWatches []source.Source
	// AnyClusterPauses says that any Cluster of an object's namespace can pause a part of its work.
	AnyClusterPauses bool
	// Ignores, if set, picks objects that something else manages.
	Ignores func(T) bool
	// Prepare, if set, changes the metadata that is saved with the finalizer, before any step runs. It reports whether it did.
	Prepare func(T) bool
	// BackUp, if set, copies the record from the annotations to the status, from where Prepare restores it after `kubectl replace`.
	// The copy is written before any step runs, and with each Save, so nothing is done for a record that a replace could lose.
	BackUp func(T)
	// Ensure runs for a living object, and Finalize, if set, for one that is being deleted.
	Ensure, Finalize func(context.Context, *Pass[T]) Outcome
	// Suspend, if set, stops what goes on in the background for an object that is paused.
	Suspend func(client.ObjectKey)
	// KeepsStateOverPause is for a kind whose work under way would be wasted if it forgot what it has sent. Its Closers still go.
	KeepsStateOverPause bool
	// Halt, if set, stops the pods of an object that another management cluster has, or is to get. It is done when they have ended.
	// Ready already says why.
	Halt func(context.Context, *Pass[T]) Outcome
	// NeedsManager says that an object does nothing by itself, and so is not ready while it is paused.
	NeedsManager bool
	// BlocksMove, if set, picks the objects that must be paused to be moved, as their record is about to change.
	BlocksMove func(context.Context, T) bool
	// StaysReady, if set, picks the objects whose Ready is True whatever a pass finds, until they are deleted.
	// The kind then has the condition Synced, with the status that Ready would have had.
	StaysReady func(context.Context, T) bool
	// NoExternalState says that the kind changes nothing outside, though it has a finalizer. Its copies are at work
	// in any management cluster.
	NoExternalState bool
	// Forget, if set, drops what is kept outside its Memory for an object that is gone or no longer ours.
	Forget func(client.ObjectKey)

	// tracked has a *tracked for each object, by its key.
	tracked sync.Map
	// Register sets these, before the first pass.
	enqueue          func(ctrl.Request)
	startLateWatches func() error
}

// Reconcile implements controller-runtime's Reconciler.
func (l *Loop[T]) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// What a pass has listed counts in its namespace's budget until this ends.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	key := request.NamespacedName
	object, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem()))
	err := l.Client.Get(ctx, key, object)
	if apierrors.IsNotFound(err) || err == nil && !l.isOurs(object) {
		l.forget(key)
		return ctrl.Result{}, l.removeMoveAnnotations(ctx, object)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	known := l.track(object)
	if l.isStale(known, object) {
		return ctrl.Result{RequeueAfter: cacheLag}, nil
	}

	pass := &Pass[T]{
		Object: object, Memory: known.memory, Wake: func() { l.enqueue(request) }, StartLateWatches: l.startLateWatches,
		client: l.Client, saved: clone(object),
	}
	outcome, err := l.reconcile(ctx, pass, known)
	if pass.rejection != nil {
		err = errors.Join(err, pass.reportRejection(ctx))
	}
	known.version, known.versionTime = pass.saved.GetResourceVersion(), l.Now()
	l.publish(ctx, pass)
	return nextPass(ctx, outcome, err)
}

// nextPass says when to look again. An error that it returns starts controller-runtime's backoff.
func nextPass(ctx context.Context, outcome Outcome, err error) (ctrl.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: cacheLag}, nil
	case outcome.err != nil && !outcome.HasFailed() && outcome.after > 0:
		// The error is of a side matter. Its backoff would grow to minutes, and hold up what the pass waits for.
		ctrl.LoggerFrom(ctx).Error(err, "Will try again")
		return ctrl.Result{RequeueAfter: min(outcome.after, maxErrorRequeue)}, nil
	case err != nil:
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: outcome.after}, nil
}

func (l *Loop[T]) isOurs(object T) bool {
	if !object.GetDeletionTimestamp().IsZero() && !controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer) {
		return false
	}
	if l.Ignores != nil && l.Ignores(object) {
		return false
	}
	return l.Serves(object)
}

// isStale reports whether the cache has yet to see our own last write.
func (l *Loop[T]) isStale(known *tracked, object T) bool {
	order, err := resourceversion.CompareResourceVersion(object.GetResourceVersion(), known.version)
	return err == nil && order < 0 && l.Since(known.versionTime) < cacheLagTimeout
}

func (l *Loop[T]) reconcile(ctx context.Context, pass *Pass[T], known *tracked) (Outcome, error) {
	object := pass.Object
	cluster, err := l.ClusterOf(ctx, object)
	if err != nil {
		return Outcome{}, err
	}
	c := moveGuard{managementCluster: l.ManagementClusterID, cluster: cluster}
	changed := l.updateMoveAnnotations(ctx, pass, c)
	deleting := !object.GetDeletionTimestamp().IsZero()
	pass.hasSynced = l.StaysReady != nil
	pass.staysReady = pass.hasSynced && !deleting && !c.isManagedElsewhere(object) && l.StaysReady(ctx, object)
	why := c.pausedReason(object)
	l.setPaused(pass, known, why.reason != "" || WhyUndecodable(object) != "")
	if WhyUndecodable(object) != "" {
		return l.reconcileUndecodable(ctx, pass)
	}
	if why.reason != "" {
		return l.reconcilePaused(ctx, pass, why, changed)
	}

	unprepared := maps.Clone(object.GetAnnotations())
	if l.Prepare != nil {
		changed = l.Prepare(object) || changed
	}
	pass.warnOfResets(unprepared)
	if l.Finalize != nil && !deleting {
		changed = controllerutil.AddFinalizer(object, v1alpha1.Finalizer) || changed
	}
	if changed {
		if err := pass.Save(ctx); err != nil {
			return Outcome{}, client.IgnoreNotFound(err)
		}
	}
	pass.backUp = l.BackUp
	if err := pass.saveBackup(ctx); err != nil {
		return Outcome{}, client.IgnoreNotFound(err)
	}

	clearPaused(pass)
	var outcome Outcome
	if !deleting {
		outcome = l.Ensure(ctx, pass)
	} else if l.Finalize != nil {
		outcome = l.Finalize(ctx, pass)
	}
	if deleting && outcome.IsDone() {
		return Outcome{}, removeFinalizer(ctx, pass)
	}
	if apierrors.IsConflict(outcome.err) || ctx.Err() != nil {
		return outcome, outcome.err
	}

	news := pass.report(outcome)
	pass.SetCondition(clusterv1.PausedCondition, metav1.ConditionFalse, clusterv1.NotPausedReason, "")
	return outcome, errors.Join(outcome.err, pass.saveReport(ctx, news))
}

// publish logs the events too: a namespace that is being deleted accepts none.
func (l *Loop[T]) publish(ctx context.Context, pass *Pass[T]) {
	const longestNote = 1024
	for _, each := range pass.events {
		ctrl.LoggerFrom(ctx).Info(each.note, "reason", each.reason, "warning", each.kind == corev1.EventTypeWarning)
		l.Events.Eventf(pass.Object, nil, each.kind, each.reason, each.reason, "%s", truncate(each.note, longestNote))
	}
}
