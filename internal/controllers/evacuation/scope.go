package evacuation

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/credentials"
	"github.com/ironstack/ironstack/internal/instanceha"
	"github.com/ironstack/ironstack/internal/openstack"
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

func (s *scope) says(annotation string) bool { return s.Object.Annotations[annotation] == "true" }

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
	if phase == v1alpha1.EvacuationRestoring || phase.IsOver() {
		if outcome := s.releaseDevice(ctx); !outcome.IsDone() {
			return outcome
		}
	}
	left, since := s.record.Phase(), s.record.since()
	if outcome := s.amend(ctx, func(record *Record) {
		for _, change := range changes {
			change(record)
		}
		record.enter(phase, time.Now())
	}); !outcome.IsDone() {
		return outcome
	}
	phaseSeconds.WithLabelValues(string(left)).Observe(time.Since(since).Seconds())
	s.memory.endPauses()
	if phase != v1alpha1.EvacuationFencing && phase != v1alpha1.EvacuationEvacuating {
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
	return s.enter(ctx, v1alpha1.EvacuationCancelled, why, func(record *Record) { record.Cancellation = why })
}

func (r *reconciler) findOwner(ctx context.Context, s *scope) reconcile.Outcome {
	key, owner := OwnerOf(s.Object), &v1alpha1.InstanceHA{}
	switch err := r.Client.Get(ctx, key, owner); {
	case apierrors.IsNotFound(err) && s.record.Phase().IsOver():
		return reconcile.Done()
	case apierrors.IsNotFound(err) && !s.isManual() && !s.record.HasBegun():
		return r.delete(ctx, s).Then(reconcile.Silent())
	case apierrors.IsNotFound(err):
		return reconcile.Blocked(v1alpha1.ReasonInstanceHANotFound, "InstanceHA %s does not exist", key.Name)
	case err != nil:
		return reconcile.Failed(fmt.Errorf("reading InstanceHA %s: %w", key.Name, err))
	case !r.sites.Serves(owner):
		r.forget(client.ObjectKeyFromObject(s.Object))
		// The status is the other process's to write.
		return reconcile.Silent()
	}
	s.owner, s.spec = owner, &owner.Spec
	return reconcile.Done()
}

func (r *reconciler) joinSite(_ context.Context, s *scope) reconcile.Outcome {
	if s.site, s.leave = r.sites.Enter(OwnerOf(s.Object)); s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	if s.site == nil || s.site.Object().Generation < s.owner.Generation {
		return s.awaitOwner().RetryAfter(sitePatience)
	}
	s.memory = r.memoryOf(s.Object, s.site)
	if now := (asked{s.owner.Generation, s.says(v1alpha1.ConfirmOffAnnotation), s.says(v1alpha1.AbandonAnnotation)}); now != s.memory.asked {
		s.memory.asked = now
		s.memory.endPauses()
	}
	if s.record.HasBegun() {
		s.site.Claim(s.Object.Name, s.record.ServiceID)
	}
	return reconcile.Done()
}

// awaitOwner is no news about an evacuation that has reported, unless something is wrong with its InstanceHA.
func (s *scope) awaitOwner() reconcile.Outcome {
	if ready := reconcile.Ready(s.owner); s.site == nil && ready != nil && ready.Reason != v1alpha1.ReasonReady {
		return reconcile.Waiting(ready.Reason, "InstanceHA %s: %s", s.owner.Name, ready.Message)
	}
	waiting := reconcile.Waiting(v1alpha1.ReasonConnecting, "waiting for InstanceHA %s to list the hosts", s.owner.Name)
	if reconcile.Ready(s.Object) != nil {
		return waiting.Quietly()
	}
	return waiting
}

// findHost takes the host from a view that shows our own changes.
func (r *reconciler) findHost(_ context.Context, s *scope) reconcile.Outcome {
	if s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	s.view = s.site.View()
	host, found := s.view.Host(s.hostName())
	switch outdated := !s.view.At.After(s.memory.changedAt); {
	case outdated && s.memory.changed != nil:
		host = instanceha.Host{Service: *s.memory.changed}
	case outdated:
		return s.awaitOwner()
	case s.view.Err != nil:
		return credentials.Explain(s.view.Err)
	case !found || !s.record.Concerns(host.ID):
		return reconcile.Blocked(v1alpha1.ReasonHostNotFound, "Nova lists no such compute host, or another of its name: if it is gone for good, delete this object")
	case host.Updated.Before(timeOf(s.record.DownTime)):
		// The listing came from a replica of Nova's database that lags.
		return s.awaitOwner()
	}
	s.host = host
	return reconcile.Done()
}

// changeHost sends a change of the host's service, unless the last call has just failed.
func (s *scope) changeHost(change func(*openstack.Admin) (openstack.Service, error)) reconcile.Outcome {
	if outcome := s.memory.nova.hold(); !outcome.IsDone() {
		return outcome
	}
	changed, err := change(s.view.Admin)
	s.memory.changedAt, s.memory.changed = time.Now(), nil
	s.site.Hurry()
	if err != nil {
		return s.memory.nova.fail(credentials.Explain(err), firstNovaPause, longestNovaPause)
	}
	s.memory.changed, s.host = &changed, instanceha.Host{Service: changed}
	return reconcile.Done()
}

// readRetry gives each instance its tries anew. What says that a request may be under way is kept.
func (r *reconciler) readRetry(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.says(v1alpha1.RetryAnnotation) || s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	s.memory.endPauses()
	s.memory.deviceFailed = false
	return s.amend(ctx, func(record *Record) {
		for i := range record.Requests {
			record.Requests[i].Attempt = 0
		}
	}, v1alpha1.RetryAnnotation)
}
