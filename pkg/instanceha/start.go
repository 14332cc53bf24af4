package instanceha

import (
	"context"
	"time"

	"github.com/ironstack/ironstack/pkg/openstack"
)

// StartStep is what is next for an instance that stayed on a host which is now back.
type StartStep int

const (
	// StartWait is for an instance that Nova works on, or may yet be asked to by a request that is on its way.
	StartWait StartStep = iota
	// StartSend asks for a request to be saved and then sent.
	StartSend
	// StartDone says that our request has started it.
	StartDone
	// StartFailed says that Nova took our request, and that it does not run. It is not asked again.
	StartFailed
	// StartNotNeeded says that it runs already, or that a user has decided about it since the fence.
	StartNotNeeded
)

// StartFacts are what the start of one instance rests on.
type StartFacts struct {
	Resident openstack.Resident
	// Requested is when our request was about to be sent, if one was.
	Requested time.Time
	// EvacuationFailed says that the state error is our own doing.
	EvacuationFailed bool
	// DownTime is that of the fence, by Nova's clock.
	DownTime, Now time.Time
	Timeout       time.Duration
}

// PowerReader answers what a listing of instances does not.
type PowerReader interface {
	Runs(ctx context.Context, id string) (bool, error)
	PowerActions(ctx context.Context, id string) ([]openstack.PowerAction, error)
}

// NextStart decides for one instance, and asks Nova only what the decision needs. With an error the step is StartWait.
func NextStart(ctx context.Context, nova PowerReader, f StartFacts) (StartStep, error) {
	resident := f.Resident
	switch {
	case hasTask(resident, "deleting"):
		return StartNotNeeded, nil
	case resident.Task != "":
		return StartWait, nil
	}
	var runs bool
	var probeErr error
	if resident.State != "stopped" {
		runs, probeErr = nova.Runs(ctx, resident.ID)
	}
	// The log is read last, so that it has any request that has changed what was read before.
	actions, err := nova.PowerActions(ctx, resident.ID)
	if err != nil {
		return StartWait, err
	}
	if probeErr != nil {
		if f.latestByUser(actions) == "" {
			return StartWait, probeErr
		}
		// The host has carried out a request since its return, so Nova's state is current.
		runs = resident.State == "active"
	}
	return f.decide(runs, actions), nil
}

// latestByUser names the latest request since the fence, if there is one. We are a user too.
func (f StartFacts) latestByUser(actions []openstack.PowerAction) string {
	for _, action := range actions {
		if action.ByUser && !action.Time.Before(f.DownTime) {
			return action.Name
		}
	}
	return ""
}

func (f StartFacts) decide(runs bool, actions []openstack.PowerAction) StartStep {
	requested, state, latest := !f.Requested.IsZero(), f.Resident.State, f.latestByUser(actions)
	foundOff := len(actions) > 0 && actions[0].Name == "stop" && !actions[0].ByUser
	switch {
	case requested && runs:
		return StartDone
	case requested && (latest == "start" || latest == "reboot"):
		return StartFailed
	case runs || latest != "":
		return StartNotNeeded
	case requested && f.Now.Sub(f.Requested) <= f.Timeout/3:
		return StartWait
	case state == "active", state == "stopped" && foundOff, state == "error" && f.EvacuationFailed:
		return StartSend
	case state == "error":
		return StartFailed
	}
	return StartNotNeeded
}
