package baremetalhost

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

var whatIsErased = map[v1alpha1.CleaningMode]string{
	v1alpha1.CleaningRootDisk: "the metadata of the root disk",
	v1alpha1.CleaningMetadata: "the metadata of all local disks",
	v1alpha1.CleaningFull:     "all data on the local disks",
}

// askForErase sends the request that the stage of the erase calls for.
func (s *scope) askForErase(ctx context.Context) reconcile.Outcome {
	request := ironic.EraseRequest{ID: cmp.Or(s.record.EraseRequest, rand.Text()), Node: *s.node, Host: &s.host.Spec}
	mode := s.record.EraseMode()
	send := func() error {
		switch s.record.EraseStage {
		case baremetal.StageListDisks:
			return s.link.ListDisks(ctx, request)
		case baremetal.StageStockSteps:
			return s.link.EraseEveryDisk(ctx, request, mode)
		}
		return s.link.Erase(ctx, request, mode, s.record.Root(s.host, s.record.Erasable(s.host)))
	}
	return s.boot(ctx, send, func(record *baremetal.Record) { record.EraseRequest = request.ID })
}

func (s *scope) enterStage(ctx context.Context, stage string) reconcile.Outcome {
	return s.updateRecord(ctx, func(record *baremetal.Record) { record.EraseStage, record.EraseRequest, record.Attempt = stage, "", 0 })
}

// readDisks goes by an inventory of this minute: a SAN's volumes are mapped to a host long after its first inspection.
func (s *scope) readDisks(ctx context.Context) reconcile.Outcome {
	found, outcome := s.readInspection(ctx)
	switch {
	case !outcome.IsDone():
		return outcome
	case found.HasOnlyLocalDisks():
		return s.enterStage(ctx, baremetal.StageStockSteps)
	}
	return s.noteNotErased(ctx, "the agent is not Ironstack's, and sees a remote or removable disk, or a software RAID")
}

func (s *scope) noteErased(ctx context.Context) reconcile.Outcome {
	outcome := s.enterStage(ctx, baremetal.StageErased)
	if outcome.IsDone() {
		s.Eventf("Erased", "Erased %s", whatIsErased[s.record.EraseMode()])
	}
	return outcome
}

func (s *scope) noteNotErased(ctx context.Context, why string) reconcile.Outcome {
	outcome := s.enterStage(ctx, baremetal.StageNotErased)
	if outcome.IsDone() {
		s.Warningf("NotErased", "The disks are as they were, and %s is not erased: %s", whatIsErased[s.record.EraseMode()], why)
	}
	return outcome
}

// noteRefused takes in that the agent has found more on a disk than the record knew of.
func (s *scope) noteRefused(ctx context.Context) reconcile.Outcome {
	if s.node.State == ironic.CleanFailed && s.record.DeployMark == "" {
		return s.noteNotErased(ctx, s.node.Refusal())
	}
	outcome := s.updateRecord(ctx, func(record *baremetal.Record) {
		// Nothing has been written, so what the disks hold is not the server's.
		record.Claim, record.ClaimMark = "", ""
		if record.DeployMark != "" {
			record.DataKeptFor = ""
		}
		record.LetGo(s.host)
	})
	if outcome.IsDone() {
		s.Warningf("NotOverwritten", "%s", s.node.Refusal())
	}
	return outcome
}

func (s *scope) finishRelease(ctx context.Context) reconcile.Outcome {
	wasClaimed := s.record.State == v1alpha1.HostErasing
	erasedAll := s.record.EraseStage == baremetal.StageErased && s.record.EraseMode() != v1alpha1.CleaningRootDisk
	outcome := s.updateRecord(ctx, func(record *baremetal.Record) {
		if wasClaimed {
			record.FinishErasing(s.host)
		} else {
			record.FinishRelease(s.host, s.Now())
		}
		record.PinAfterRelease(s.host, erasedAll)
	})
	if outcome.IsDone() && !wasClaimed {
		s.Eventf("Released", "The host is off and free")
	}
	return outcome
}
