package hostevacuation

import (
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// monitorRecheckInterval is the delay before another look for a monitor that has not started.
const monitorRecheckInterval = time.Second

// scope is what one pass knows of an evacuation.
type scope struct {
	*reconcile.Pass[*v1alpha1.HostEvacuation]
	record evacuations.Record
	// erased says that the status had no instances when the pass began.
	erased bool

	owner   *v1alpha1.InstanceHA
	spec    *v1alpha1.InstanceHASpec
	monitor *instanceha.Monitor
	leave   func()
	// state, view and host are missing for an evacuation that is over.
	state    *state
	view     *instanceha.View
	host     instanceha.Host
	progress fenceProgress
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.HostEvacuation]) *scope {
	return &scope{Pass: pass, record: evacuations.ReadRecord(pass.Object), erased: pass.Object.Status.Summary == "", leave: func() {}}
}

func (s *scope) close() {
	s.leave()
	s.copyRecord()
}

func (s *scope) copyRecord() {
	s.Object.Status.Record, s.Object.Status.Phase = v1alpha1.HostEvacuationRecord(s.record), s.record.Phase()
}

func (s *scope) hostName() string { return string(s.Object.Spec.Host) }

func (s *scope) says(annotation string) bool { return reconcile.AnnotationIsTrue(s.Object, annotation) }

// within runs the steps of a phase, until one is not done or has entered another.
func (s *scope) within(ctx context.Context, steps ...func(context.Context, *scope) reconcile.Outcome) reconcile.Outcome {
	phase := s.record.Phase()
	for _, step := range steps {
		if outcome := step(ctx, s); !outcome.IsDone() || s.record.Phase() != phase {
			return outcome
		}
	}
	return reconcile.Done()
}

// enter starts a phase, with any other changes to the record, and gives an event for it.
func (s *scope) enter(
	ctx context.Context, phase v1alpha1.EvacuationPhase, note string, changes ...func(*evacuations.Record),
) reconcile.Outcome {
	if s.endsHold(phase) {
		if outcome := s.releaseDevice(ctx); !outcome.IsDone() {
			return outcome
		}
	}
	left, since := s.record.Phase(), s.record.Since()
	if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
		for _, change := range changes {
			change(record)
		}
		if !phase.HoldsHostOff() {
			// Kubernetes takes their pods and volumes for dead, so only their remediations may start them.
			record.DropStart(evacuations.ReadTaints(s.Object).InstanceIDs()...)
		}
		record.Enter(phase, s.Now())
	}); !outcome.IsDone() {
		return outcome
	}
	phaseSeconds.WithLabelValues(string(left)).Observe(s.Since(since).Seconds())
	s.ResetRetries()
	if !s.record.IsUrgent() {
		s.monitor.SetWorking(s.Object.Name, false)
	}
	if phase == v1alpha1.EvacuationCancelled || phase == v1alpha1.EvacuationFailed {
		s.Warningf(string(phase), "Host %s: %s", s.hostName(), note)
	} else {
		s.Eventf(string(phase), "Host %s: %s", s.hostName(), note)
	}
	// The next step may wait long for a BMC. A phase that ends the pass is shown with its Ready condition.
	if phase == v1alpha1.EvacuationFencing || phase == v1alpha1.EvacuationEvacuating || phase == v1alpha1.EvacuationPoweringOn {
		s.copyRecord()
		if err := s.SaveStatus(ctx); err != nil {
			return reconcile.Failed(err)
		}
	}
	return reconcile.Done()
}

func (s *scope) cancel(ctx context.Context, why string) reconcile.Outcome {
	if !s.endsHold(v1alpha1.EvacuationCancelled) {
		why += s.holdAdvice()
	}
	return s.enter(ctx, v1alpha1.EvacuationCancelled, why, func(record *evacuations.Record) { record.Cancellation = why })
}

// timeIn returns how long ago a phase was first entered. It is zero for one that has not been.
func (s *scope) timeIn(phase v1alpha1.EvacuationPhase) time.Duration {
	now := s.Now()
	return now.Sub(s.record.First(phase, now))
}
