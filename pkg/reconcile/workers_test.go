package reconcile

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
)

func request(namespace string, number int) ctrl.Request {
	return ctrl.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: fmt.Sprint(number)}}
}

// newQueue returns a queue, and what a free worker does with it.
func newQueue(t *testing.T, perNamespace int) (_ *fairQueue, next func() ctrl.Request) {
	t.Helper()
	queue, _ := Workers(perNamespace).NewQueue(t.Name(), workqueue.DefaultTypedControllerRateLimiter[ctrl.Request]()).(*fairQueue)
	t.Cleanup(queue.ShutDown)
	return queue, func() ctrl.Request {
		got, _, _ := queue.GetWithPriority()
		return got
	}
}

func TestChangedObjectOvertakesThoseThatWereOnlyListed(t *testing.T) {
	g := NewWithT(t)
	queue, next := newQueue(t, 1)
	listed := priorityqueue.AddOpts{Priority: new(handler.LowPriority)}
	queue.AddWithOpts(listed, request("busy", 0), request("busy", 1), request("busy", 2), request("busy", 3), request("calm", 0))
	g.Expect([]ctrl.Request{next(), next()}).To(Equal([]ctrl.Request{request("busy", 0), request("calm", 0)}))

	queue.Add(request("busy", 3))
	queue.Add(request("busy", 2))
	queue.Done(request("busy", 0))
	for _, number := range []int{3, 2, 1} {
		g.Expect(next()).To(Equal(request("busy", number)))
		queue.Done(request("busy", number))
	}
	g.Expect(queue.Len()).To(BeZero())
}

func TestBacklogOfOneNamespaceKeepsNoWorkerFromAnother(t *testing.T) {
	const perNamespace, backlog = 2, 1000
	g := NewWithT(t)
	queue, next := newQueue(t, perNamespace)
	for number := range backlog {
		queue.Add(request("busy", number))
	}
	queue.Add(request("calm", 0))
	g.Expect([]ctrl.Request{next(), next(), next()}).To(Equal([]ctrl.Request{request("busy", 0), request("busy", 1), request("calm", 0)}))

	// Each parked request comes once, in its turn, however often it was woken meanwhile.
	queue.Add(request("busy", backlog-1))
	for number := perNamespace; number < backlog; number++ {
		queue.Done(request("busy", number-perNamespace))
		g.Expect(next()).To(Equal(request("busy", number)))
	}
	g.Expect(queue.Len()).To(BeZero())
}
