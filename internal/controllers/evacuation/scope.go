package evacuation

import (
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/instanceha"
	"github.com/ironstack/ironstack/internal/reconcile"
)

const (
	// sitePatience is the pause before another look for a site that has not started.
	sitePatience = time.Second
	// The back-off after Nova has failed a call.
	firstNovaPause, longestNovaPause = time.Second, 30 * time.Second
)

// scope is what one pass knows of an evacuation.
type scope struct {
	*reconcile.Pass[*v1alpha1.HostEvacuation]
	record Record
	// erased says that the status had no instances when the pass began.
	erased bool

	owner *v1alpha1.InstanceHA
	spec  *v1alpha1.InstanceHASpec
	site  *instanceha.Site
	leave func()
	// memory, view and host are missing for an evacuation that is over.
	memory *memory
	view   *instanceha.View
	host   instanceha.Host
	// confirmed says that this pass has seen the host off.
	confirmed bool
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.HostEvacuation]) *scope {
	return &scope{Pass: pass, record: ReadRecord(pass.Object), erased: pass.Object.Status.Summary == "", leave: func() {}}
}

func (s *scope) close() {
	s.leave()
	s.copyRecord()
}

func (s *scope) copyRecord() {
	s.Object.Status.Record, s.Object.Status.Phase = v1alpha1.HostEvacuationRecord(s.record), s.record.Phase()
}

func (s *scope) hostName() string { return string(s.Object.Spec.Host) }

func (s *scope) says(annotation string) bool { return reconcile.Says(s.Object, annotation) }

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

// amend changes the record and saves it, with any other change to the annotations.
func (s *scope) amend(ctx context.Context, change func(*Record), drop ...string) reconcile.Outcome {
	amended, before := s.record.clone(), s.Object.Annotations
	change(&amended)
	changed := amended.writeTo(s.Object)
	for _, key := range drop {
		changed = reconcile.Annotate(s.Object, map[string]string{key: ""}) || changed
	}
	if changed {
		if err := s.Save(ctx); err != nil {
			s.Object.Annotations = before
			return reconcile.Failed(err)
		}
	}
	s.record = amended
	return reconcile.Done()
}

// enter starts a phase, with any other changes to the record, and gives an event for it.
func (s *scope) enter(ctx context.Context, phase v1alpha1.EvacuationPhase, note string, changes ...func(*Record)) reconcile.Outcome {
	if s.endsHold(phase) {
		if outcome := s.releaseDevice(ctx); !outcome.IsDone() {
			return outcome
		}
	}
	left, since := s.record.Phase(), s.record.since()
	if outcome := s.amend(ctx, func(record *Record) {
		for _, change := range changes {
			change(record)
		}
		if !phase.HoldsHostOff() {
			// Kubernetes takes their pods and volumes for dead, so only their remediations may start them.
			record.dropStart(ReadTaints(s.Object).instanceIDs()...)
		}
		record.enter(phase, time.Now())
	}); !outcome.IsDone() {
		return outcome
	}
	phaseSeconds.WithLabelValues(string(left)).Observe(time.Since(since).Seconds())
	s.memory.endPauses()
	if !s.record.IsUrgent() {
		s.site.SetWorking(s.Object.Name, false)
	}
	if phase == v1alpha1.EvacuationCancelled || phase == v1alpha1.EvacuationFailed {
		s.Warn(string(phase), "Host %s: %s", s.hostName(), note)
	} else {
		s.Announce(string(phase), "Host %s: %s", s.hostName(), note)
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
	return s.enter(ctx, v1alpha1.EvacuationCancelled, why, func(record *Record) { record.Cancellation = why })
}
