package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/reconcile"
)

var whatIsErased = map[v1alpha1.CleaningMode]string{
	v1alpha1.CleaningRootDisk: "the metadata of the root disk",
	v1alpha1.CleaningMetadata: "the metadata of all local disks",
	v1alpha1.CleaningFull:     "all data on the local disks",
}

// askForErase sends the request that the stage of the erase calls for.
func (s *scope) askForErase(ctx context.Context) reconcile.Outcome {
	request, mode := ironic.EraseRequest{ID: cmp.Or(s.record.EraseRequest, rand.Text()), Node: *s.node, Host: &s.host.Spec}, s.record.EraseMode()
	send := func() error {
		switch s.record.EraseStage {
		case stageListDisks:
			return s.link.ListDisks(ctx, request)
		case stageStockSteps:
			return s.link.EraseEveryDisk(ctx, request, mode)
		}
		return s.link.Erase(ctx, request, mode, s.record.root(s.host, s.record.erasable(s.host)))
	}
	return s.boot(ctx, send, func(record *Record) { record.EraseRequest = request.ID })
}

// erasable is what the erase under way may find on its disks.
func (r Record) erasable(host *v1alpha1.BareMetalHost) ironic.Overwrite {
	switch {
	case r.State == v1alpha1.HostErasing && !r.wasBorrowed(host):
		// The owner has asked for no erase, so only what it has erased or never used may go.
		return ironic.OverwriteNothing
	case r.EraseMode() == v1alpha1.CleaningRootDisk && r.DeployMark != "":
		// The deploy may never have looked at the disk.
		return ironic.OverwriteNothing
	case r.EraseMode() == v1alpha1.CleaningRootDisk && !ironic.HasIdentity(host.Spec.RootDeviceHints):
		return ironic.OverwriteSystem
	}
	return ironic.OverwriteAnything
}

func (s *scope) enterStage(ctx context.Context, stage string) reconcile.Outcome {
	return s.amend(ctx, func(record *Record) { record.EraseStage, record.EraseRequest, record.Attempt = stage, "", 0 })
}

// readDisks goes by an inventory of this minute: a SAN's volumes are mapped to a host long after its first inspection.
func (s *scope) readDisks(ctx context.Context) reconcile.Outcome {
	found, outcome := s.readInspection(ctx)
	switch {
	case !outcome.IsDone():
		return outcome
	case found.HasOnlyLocalDisks():
		return s.enterStage(ctx, stageStockSteps)
	}
	return s.noteNotErased(ctx, "the agent is not Ironstack's, and sees a remote or removable disk, or a software RAID")
}

func (s *scope) noteErased(ctx context.Context) reconcile.Outcome {
	outcome := s.enterStage(ctx, stageErased)
	if outcome.IsDone() {
		s.Announce("Erased", "Erased %s", whatIsErased[s.record.EraseMode()])
	}
	return outcome
}

func (s *scope) noteNotErased(ctx context.Context, why string) reconcile.Outcome {
	outcome := s.enterStage(ctx, stageNotErased)
	if outcome.IsDone() {
		s.Warn("NotErased", "The disks are as they were, and %s is not erased: %s", whatIsErased[s.record.EraseMode()], why)
	}
	return outcome
}

// noteRefused takes in that the agent has found more on a disk than the record knew of.
func (s *scope) noteRefused(ctx context.Context) reconcile.Outcome {
	if s.node.State == ironic.CleanFailed && s.record.DeployMark == "" {
		return s.noteNotErased(ctx, s.node.Refusal())
	}
	outcome := s.amend(ctx, func(record *Record) {
		// Nothing has been written, so what the disks hold is not the server's.
		record.Claim, record.ClaimMark = "", ""
		if record.DeployMark != "" {
			record.DataKeptFor = ""
		}
		record.LetGo(s.host)
	})
	if outcome.IsDone() {
		s.Warn("NotOverwritten", "%s", s.node.Refusal())
	}
	return outcome
}

func (s *scope) finishRelease(ctx context.Context) reconcile.Outcome {
	wasClaimed, erasedAll := s.record.State == v1alpha1.HostErasing, s.record.EraseStage == stageErased && s.record.EraseMode() != v1alpha1.CleaningRootDisk
	outcome := s.amend(ctx, func(record *Record) {
		if wasClaimed {
			record.finishErasing(s.host)
		} else {
			record.finishRelease(s.host, time.Now())
		}
		record.pinAfterRelease(s.host, erasedAll)
	})
	if outcome.IsDone() && !wasClaimed {
		s.Announce("Released", "The host is off and free")
	}
	return outcome
}
