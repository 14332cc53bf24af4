package suites

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

const fleetSize = 30

// makeFleet creates one-port servers at once, and returns them when all are ready.
func (s *scenario) makeFleet(size int) []client.Object {
	fleet := make([]*v1alpha1.OpenStackServer, size)
	for i := range fleet {
		fleet[i] = s.apply(fmt.Sprint("web-", i))
	}
	objects := make([]client.Object, size)
	for i, server := range fleet {
		s.awaitReady(server)
		objects[i] = server
	}
	return objects
}

func (s *scenario) requestsSince(since time.Time) []faultproxy.Request {
	return s.proxy.Requests(func(r faultproxy.Request) bool { return r.At.After(since) })
}

// minuteAtRest returns the requests that reach a tap in the coming minute.
func (s *scenario) minuteAtRest(at *faultproxy.Proxy) []faultproxy.Request {
	begun := time.Now()
	end := begun.Add(time.Minute)
	s.awaitRequestAfter(at, end)
	return at.Requests(func(r faultproxy.Request) bool { return r.At.After(begun) && r.At.Before(end) })
}

func (s *scenario) versionsOf(objects []client.Object) (versions []string) {
	for _, object := range objects {
		s.refresh(object)
		versions = append(versions, object.GetResourceVersion())
	}
	return versions
}

func TestRequestsStayWithinTheBudget(t *testing.T) {
	startEarly(t)
	s := start(t)
	fleet := s.makeFleet(fleetSize)
	toReady := len(s.proxy.Requests(faultproxy.All))
	s.Expect(toReady).To(BeNumerically("<=", 5*fleetSize))

	versions, atRest := s.versionsOf(fleet), s.minuteAtRest(s.proxy)
	s.Expect(len(atRest)).To(BeNumerically("<=", 8), "%v", atRest)

	restart := time.Now()
	s.restartManager()
	s.awaitPolls(2)
	// Only a cloud that takes long over an answer is asked whether it lives.
	s.Expect(slices.DeleteFunc(s.requestsSince(restart), probes)).To(HaveLen(3), "a restart costs a login and the listings")
	s.Expect(s.versionsOf(fleet)).To(Equal(versions), "neither rest nor a restart writes to a server")

	deletion := time.Now()
	s.removeAll(fleet...)
	t.Logf("%d servers: %.2f requests each up to Ready, %d a minute at rest, %.2f each to delete",
		fleetSize, float64(toReady)/fleetSize, len(atRest), float64(len(s.requestsSince(deletion)))/fleetSize)
}
