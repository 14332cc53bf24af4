package cluster

import (
	"errors"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// When a probe ends, as with its listener or its machine, the provider ovn reports the health of all the load balancer's listeners.
// If one of them is deleted before that report is stored, its agent retries for 11 minutes. Until then it serves
// no load balancer of the cloud: none gets its floating IP. Octavia does not show a report under way, so deletions wait.

// healthReportTime is how long a report may take. A starved Octavia was seen to need 3 s.
const healthReportTime = 5 * time.Second

var errHealthReportDue = errors.New("the provider ovn may still be reporting the load balancer's health")

// quietPeriod is the wait before one deletion.
type quietPeriod struct {
	subject string
	end     time.Time
}

// checkHealthReports returns errHealthReportDue until healthReportTime after it was first asked about a subject.
func (s *scope) checkHealthReports(balancer openstack.LoadBalancer, subject string) error {
	if !balancer.IsOVN() {
		return nil
	}
	if s.quiet.subject != subject {
		s.quiet = quietPeriod{subject: subject, end: s.Now().Add(healthReportTime)}
	}
	if left := s.Until(s.quiet.end); left > 0 {
		s.knownDelay = left
		return errHealthReportDue
	}
	return nil
}

// awaitLastHealthReports comes before the deletion of a load balancer. One wait serves all of a cluster's, because its machines are gone.
func (s *scope) awaitLastHealthReports(balancer openstack.LoadBalancer) reconcile.Outcome {
	if err := s.checkHealthReports(balancer, "teardown"); err != nil {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting to delete load balancer %s: %v", balancer.ID, err)
	}
	return reconcile.Done()
}
