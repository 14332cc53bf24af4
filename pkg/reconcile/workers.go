package reconcile

import (
	"sync"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/ironstack/ironstack/pkg/fair"
)

// Workers lets each namespace have that many passes under way. Up to three whose passes all hang slow no other down,
// and beside more each still has a worker, as long as fewer than 32 namespaces are at work.
func Workers(perNamespace int) controller.Options {
	limits := fair.Limits{PerNamespace: perNamespace, Shared: 4 * perNamespace, Namespaces: 32}
	return controller.Options{
		MaxConcurrentReconciles: limits.Shared + limits.Namespaces,
		NewQueue: func(name string, limiter workqueue.TypedRateLimiter[ctrl.Request]) workqueue.TypedRateLimitingInterface[ctrl.Request] {
			queue := priorityqueue.New(name, func(options *priorityqueue.Opts[ctrl.Request]) { options.RateLimiter = limiter })
			return &fairQueue{
				PriorityQueue: queue, slots: fair.NewSlots[ctrl.Request](limits), parked: map[ctrl.Request]int{},
				admitted: map[ctrl.Request]bool{},
			}
		},
	}
}

// fairQueue parks the requests of a namespace that has its share. To the queue below they are under way, so it hands out no duplicate.
type fairQueue struct {
	priorityqueue.PriorityQueue[ctrl.Request]

	mu    sync.Mutex
	slots *fair.Slots[ctrl.Request]
	// parked has the priority of each request that waits for a slot.
	parked map[ctrl.Request]int
	// admitted has the requests that are back in the queue with a slot.
	admitted map[ctrl.Request]bool
}

// Add implements client-go's work queue.
func (q *fairQueue) Add(request ctrl.Request) { q.AddWithOpts(priorityqueue.AddOpts{}, request) }

// AddWithOpts also moves a parked request forward. After a start all objects are parked with a low priority, and a repair must
// not wait for them.
func (q *fairQueue) AddWithOpts(options priorityqueue.AddOpts, requests ...ctrl.Request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.PriorityQueue.AddWithOpts(options, requests...)
	if options.After > 0 || options.RateLimited {
		return
	}
	priority := ptr.Deref(options.Priority, 0)
	for _, request := range requests {
		if before, isParked := q.parked[request]; isParked && before < priority {
			q.slots.Forget(request.Namespace, request)
			q.park(request, priority)
		}
	}
}

func (q *fairQueue) park(request ctrl.Request, priority int) {
	q.parked[request] = priority
	q.slots.Wait(fair.Waiter[ctrl.Request]{Namespace: request.Namespace, Item: request, Priority: priority})
}

// GetWithPriority implements controller-runtime's PriorityQueue.
func (q *fairQueue) GetWithPriority() (request ctrl.Request, priority int, shutdown bool) {
	for {
		request, priority, shutdown = q.PriorityQueue.GetWithPriority()
		if shutdown || q.takeSlot(request, priority) {
			return request, priority, shutdown
		}
	}
}

func (q *fairQueue) takeSlot(request ctrl.Request, priority int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.admitted[request] {
		delete(q.admitted, request)
		return true
	}
	if q.slots.Take(request.Namespace) {
		return true
	}
	q.park(request, priority)
	return false
}

// Done implements client-go's work queue.
func (q *fairQueue) Done(request ctrl.Request) {
	q.mu.Lock()
	q.slots.Release(request.Namespace)
	admitted := q.slots.Admit()
	for _, next := range admitted {
		delete(q.parked, next.Item)
		q.admitted[next.Item] = true
	}
	q.mu.Unlock()
	q.PriorityQueue.Done(request)
	for _, next := range admitted {
		q.AddWithOpts(priorityqueue.AddOpts{Priority: &next.Priority}, next.Item)
		q.PriorityQueue.Done(next.Item)
	}
}
