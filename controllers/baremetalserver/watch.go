package baremetalserver

import (
	"context"
	"maps"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

// recountDelay gathers the changes that can only alter why no host fits.
const recountDelay = time.Second

var indexes = map[string]func(*v1alpha1.BareMetalServer) []string{
	userDataIndex: func(server *v1alpha1.BareMetalServer) []string {
		if server.Spec.UserDataRef == nil || store.Read(server).Deployed {
			return nil
		}
		return []string{string(server.Spec.UserDataRef.Name)}
	},
	waitingIndex: func(server *v1alpha1.BareMetalServer) []string {
		if store.Read(server).Host != "" {
			return nil
		}
		return []string{scheduler.HostNamespace(server)}
	},
	guestIndex: func(server *v1alpha1.BareMetalServer) []string {
		if store.Read(server).Host != "" || !scheduler.IsGuest(server) {
			return nil
		}
		return []string{server.Namespace}
	},
}

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// hostChanges wakes a host's server on any change, and those that wait when it bears on them.
func (r *reconciler) hostChanges() source.Source {
	wake := func(ctx context.Context, q queue, changed *v1alpha1.BareMetalHost, concernsOthers bool) {
		if record := baremetal.ReadRecord(changed); record.Claim != "" {
			q.Add(ctrl.Request{NamespacedName: record.Server()})
		}
		if !concernsOthers {
			return
		}
		pause := recountDelay
		if why := scheduler.WhyUnavailable(changed); why == "" || why == scheduler.Occupied {
			pause = 0
		}
		for _, request := range r.Matching(ctx, &v1alpha1.BareMetalServerList{}, client.MatchingFields{waitingIndex: changed.Namespace}) {
			q.AddAfter(request, pause)
		}
	}
	return source.Kind(r.Cache, &v1alpha1.BareMetalHost{}, handler.TypedFuncs[*v1alpha1.BareMetalHost, ctrl.Request]{
		CreateFunc: func(ctx context.Context, created event.TypedCreateEvent[*v1alpha1.BareMetalHost], q queue) {
			wake(ctx, q, created.Object, !created.IsInInitialList)
		},
		DeleteFunc: func(ctx context.Context, deleted event.TypedDeleteEvent[*v1alpha1.BareMetalHost], q queue) {
			r.unchoose(client.ObjectKeyFromObject(deleted.Object))
			wake(ctx, q, deleted.Object, true)
		},
		UpdateFunc: func(ctx context.Context, update event.TypedUpdateEvent[*v1alpha1.BareMetalHost], q queue) {
			old, updated := update.ObjectOld, update.ObjectNew
			before, after := baremetal.ReadRecord(old), baremetal.ReadRecord(updated)
			wake(ctx, q, old, false)
			wake(ctx, q, updated, scheduler.WhyUnavailable(old) != scheduler.WhyUnavailable(updated) ||
				old.Generation != updated.Generation ||
				!maps.Equal(old.Labels, updated.Labels) || before.DataKeptFor != after.DataKeptFor || before.SetAside != after.SetAside ||
				before.ReservedUntil != after.ReservedUntil || before.RootDisk != after.RootDisk)
		},
	})
}
