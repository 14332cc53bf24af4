package hostevacuation

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// recentPhase is how long after its start a phase cannot be from a backup of an earlier failure.
const recentPhase = time.Hour

// takeDown tells Nova what the fence has shown.
func (r *reconciler) takeDown(ctx context.Context, s *scope) reconcile.Outcome {
	if s.host.Owner != s.record.Mark {
		if !s.state.fence.isSilent(s.host) {
			return reconcile.Waiting(v1alpha1.ReasonFencing, "the host counts as off: waiting for its heartbeats to end")
		}
		if outcome := s.updateRecord(ctx, s.noteHost); !outcome.IsDone() {
			return outcome
		}
		if outcome := s.markHost(ctx); !outcome.IsDone() {
			return outcome
		}
	}
	proof := s.state.fence.proof
	note := map[v1alpha1.FenceProof]string{
		v1alpha1.FenceByBMC: "its BMC reports it off", v1alpha1.FenceByAdmin: "an admin states that it is off",
		v1alpha1.FenceByNothing: "it is NOT fenced (noop)",
	}[proof]
	return s.enter(ctx, v1alpha1.EvacuationEvacuating, note+", and it is forced down and disabled in Nova",
		func(record *evacuations.Record) {
			record.Fence, record.DownTime = proof, evacuations.Optional(s.host.Updated)
		})
}

func (s *scope) markHost(ctx context.Context) reconcile.Outcome {
	return s.changeHost(func(admin *openstack.Admin) (openstack.Service, error) {
		return admin.TakeDown(ctx, s.host.Service, "HostEvacuation "+client.ObjectKeyFromObject(s.Object).String(), s.record.Mark)
	})
}

// ensureHostDisabled ends an evacuation whose host no longer has its mark: an admin has taken over, or the object is from a backup.
func (r *reconciler) ensureHostDisabled(ctx context.Context, s *scope) reconcile.Outcome {
	phase, m := s.record.Phase(), s.state
	current := m.sawMark || s.Since(s.record.Since()) < recentPhase
	switch {
	case s.host.Owner == s.record.Mark && (s.host.ForcedDown || !phase.HoldsHostOff()):
		m.sawMark = true
		return reconcile.Done()
	case current && s.host.ForcedDown && s.host.IsDisabledByAdmin():
		// Noting a ticket on a dead host is no order to stop. The reason is put back at the end.
		if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
			record.DisabledReason = s.adminsReason()
		}); !outcome.IsDone() {
			return outcome
		}
		if outcome := s.markHost(ctx); !outcome.IsDone() {
			return outcome
		}
		return s.updateRecord(ctx, func(record *evacuations.Record) { record.DownTime = evacuations.Optional(s.host.Updated) })
	case phase == v1alpha1.EvacuationRestoring && !s.host.ForcedDown:
		// An admin who puts the host back in service before we do still expects its instances to run.
		if current && s.host.Up {
			if outcome := s.startInstances(ctx); !outcome.IsDone() {
				return outcome
			}
		}
		return s.enter(ctx, v1alpha1.EvacuationCompleted, "it is no longer forced down")
	}
	return s.cancel(ctx, "someone else has changed its service in Nova, so it is left as it is")
}

// isAlive reports whether the host has sent a heartbeat of late, although it is forced down.
func (s *scope) isAlive() bool {
	return !s.host.Late && s.host.Updated.Truncate(time.Second).After(evacuations.TimeOf(s.record.DownTime))
}

// changeHost sends a change of the host's service, unless the last call has just failed.
func (s *scope) changeHost(change func(*openstack.Admin) (openstack.Service, error)) reconcile.Outcome {
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	changed, err := change(s.view.Admin)
	s.state.changedAt, s.state.changed = s.Now(), nil
	s.monitor.Hurry()
	if err != nil {
		return s.Gate(novaCalls).BackOff(retry.Explain(err), novaBackoff)
	}
	s.state.changed, s.host = &changed, instanceha.Host{Service: changed}
	return reconcile.Done()
}
