package remediation

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// askServer writes under the lock, so a reboot is either withdrawn or sent, and the plan rested on the server's latest status.
func (r *reconciler) askServer(ctx context.Context, s *scope) reconcile.Outcome {
	server := s.target.server
	if server == nil {
		return reconcile.Done()
	}
	err := reconcile.Edit(ctx, r.Client, server, func() { reconcile.Annotate(server, s.requestsToServer()) })
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(err)
	}
	return reconcile.Done()
}

// requestsToServer returns the annotations that are to change. An empty one goes.
func (s *scope) requestsToServer() map[string]string {
	server, plan := s.target.server, s.plan
	noted, wanted := server.GetAnnotations(), map[string]string{}
	if plan.reboot {
		wanted[v1alpha1.RebootAnnotation] = plan.record.rebootToken()
		at := plan.record.RebootTime
		wanted[v1alpha1.RepairsAnnotation] = strings.Join(
			append(earlierRepairs(server, s.record, at.Time), s.record.ID+" "+record.FormatTime(at)), ",")
	} else if !plan.keepReboot && s.record.owns(noted[v1alpha1.RebootAnnotation]) {
		wanted[v1alpha1.RebootAnnotation] = ""
		if s.record.Reboots == 1 && s.record.isUntaken(server) {
			// A reboot that was never sent is no sign that another would not last.
			wanted[v1alpha1.RepairsAnnotation] = strings.Join(earlierRepairs(server, s.record, s.record.RebootTime.Time), ",")
		}
	}
	if plan.hold {
		wanted[v1alpha1.HoldOffAnnotation] = plan.record.holdToken()
	} else if s.record.owns(noted[v1alpha1.HoldOffAnnotation]) {
		wanted[v1alpha1.HoldOffAnnotation] = ""
	}
	if !s.target.isDeleting() && (plan.blame != "" || !s.record.GiveUpTime.IsZero()) {
		wanted[v1alpha1.HostFailedAnnotation] = plan.blame
	}
	if plan.handBack && s.target.isOnMetal() {
		wanted[v1alpha1.RepairedAnnotation] = "true"
	}
	if plan.outlast {
		wanted[v1alpha1.OutlastMachineAnnotation] = "true"
	}
	return wanted
}
