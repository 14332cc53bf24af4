package hostevacuation

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// taintTimeout bounds the wait for a taint's lift. A tenant can make that fail, while the instances of others wait for the host.
const taintTimeout = 15 * time.Minute

// awaitTaints keeps the host off while it could resume a guest whose pods and volumes Kubernetes takes for dead.
func (s *scope) awaitTaints(ctx context.Context) reconcile.Outcome {
	var requests []string
	for _, request := range evacuations.ReadTaints(s.Object) {
		requests = append(requests, request.String())
	}
	if len(requests) == 0 {
		return reconcile.Done()
	}
	slices.Sort(requests)
	names, until := strings.Join(requests, ", "), s.record.Since().Add(taintTimeout)
	if left := s.Until(until); left > 0 {
		return reconcile.Waiting(v1alpha1.ReasonNodesTainted,
			"the host stays off until the out-of-service taints of its Nodes are lifted, or until %s UTC: see InstanceHARemediation %s; "+
				"to power it on now, remove the annotation %s",
			until.UTC().Format(time.TimeOnly), names, v1alpha1.TaintedInstancesAnnotation).RetryAfter(left)
	}
	if outcome := s.stopTainted(ctx); !outcome.IsDone() {
		return outcome
	}
	outcome := s.updateRecord(ctx, func(*evacuations.Record) {}, v1alpha1.TaintedInstancesAnnotation)
	if outcome.IsDone() {
		s.Warningf(v1alpha1.ReasonNodesTainted,
			"After %s the host no longer waits for InstanceHARemediation %s to lift its taint, "+
				"and Nova is told to keep that instance stopped", taintTimeout, names)
	}
	return outcome
}

// stopTainted keeps the host from resuming the guests of tainted Nodes. Nova takes a stop for a host that is down, and carries
// it out when that starts.
func (s *scope) stopTainted(ctx context.Context) reconcile.Outcome {
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	for _, id := range evacuations.ReadTaints(s.Object).InstanceIDs() {
		if err := s.view.Admin.Stop(ctx, id); err != nil {
			return s.Gate(novaCalls).BackOff(retry.Explain(err), novaBackoff)
		}
	}
	return reconcile.Done()
}
