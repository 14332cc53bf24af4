// Package fakeloop runs a controller's loop on an API server in memory, for unit tests of what needs a pass.
package fakeloop

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
)

// World is an API server in memory, and a clock.
type World struct {
	reconcile.Shared
	// Advance moves the clock forward.
	Advance func(time.Duration)
	// PatchError, if set, fails each write of an object's metadata or spec.
	PatchError error
}

// New returns a world that has the objects.
func New(objects ...client.Object) *World {
	w := &World{}
	kube := fake.NewClientBuilder().WithScheme(kinds.NewScheme()).WithObjects(objects...).WithStatusSubresource(objects...).
		WithInterceptorFuncs(interceptor.Funcs{Patch: w.patch}).Build()
	w.Shared = reconcile.Shared{Client: kube, APIReader: kube, Events: &events.FakeRecorder{}, ClusterAPI: &reconcile.ClusterAPI{}}
	w.Clock, w.Advance = fakeclock.New()
	return w
}

func (w *World) patch(
	ctx context.Context, kube client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption,
) error {
	if w.PatchError != nil {
		return w.PatchError
	}
	return kube.Patch(ctx, object, patch, options...)
}

// Pass runs one pass, and reads the object anew if it still exists.
func Pass[T reconcile.Object](ctx context.Context, loop *reconcile.Loop[T], object T) error {
	key := client.ObjectKeyFromObject(object)
	_, err := loop.Reconcile(ctx, ctrl.Request{NamespacedName: key})
	return errors.Join(err, client.IgnoreNotFound(loop.Client.Get(ctx, key, object)))
}
