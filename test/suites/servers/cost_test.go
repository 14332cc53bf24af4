package servers

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func versionsOf(s *suite.Scenario, objects []client.Object) (versions []string) {
	for _, object := range objects {
		s.Refresh(object)
		versions = append(versions, object.GetResourceVersion())
	}
	return versions
}

func TestRequestsStayWithinTheBudget(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	fleet := s.MakeFleet(suite.FleetSize)
	toReady := len(s.Proxy.Requests(faultproxy.All))
	s.Expect(toReady).To(BeNumerically("<=", 5*suite.FleetSize))

	versions, atRest := versionsOf(s, fleet), s.MinuteAtRest(s.Proxy)
	s.Expect(len(atRest)).To(BeNumerically("<=", 8), "%v", atRest)

	restart := time.Now()
	s.RestartManager()
	s.AwaitPolls(2)
	// Only a cloud that takes long over an answer is asked whether it lives.
	s.Expect(slices.DeleteFunc(s.RequestsSince(restart), suite.Probes)).To(HaveLen(3), "a restart costs a login and the listings")
	s.Expect(versionsOf(s, fleet)).To(Equal(versions), "neither rest nor a restart writes to a server")

	deletion := time.Now()
	s.RemoveAll(fleet...)
	t.Logf("%d servers: %.2f requests each up to Ready, %d a minute at rest, %.2f each to delete",
		suite.FleetSize, float64(toReady)/suite.FleetSize, len(atRest), float64(len(s.RequestsSince(deletion)))/suite.FleetSize)
}
