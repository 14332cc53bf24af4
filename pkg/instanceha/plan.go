package instanceha

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

const defaultPriority = 500

// Facts are all that the next steps of an evacuation rest on.
type Facts struct {
	Survey
	Spec  *v1alpha1.InstanceHASpec
	Hosts []Host
	// Requests are those of the record, and Known the instances that were last reported, which no request depends on.
	Requests []v1alpha1.EvacuateRequest
	Known    []v1alpha1.EvacuatedInstance
	// LastHeartbeat is by Nova's clock. A migration from before it belongs to an earlier failure.
	LastHeartbeat time.Time
	// Begun is when the host was first forced down.
	Begun, Now time.Time
}

// Move is how one instance stands, and what to do for it.
type Move struct {
	v1alpha1.EvacuatedInstance
	// Send says that Request is to be saved and then sent, to Target if that is set.
	Send    bool
	Request v1alpha1.EvacuateRequest
	Target  string
	// OnHost says that Nova lists it on the failed host, and Exposed that the host would also destroy it at its next start.
	OnHost, Exposed bool
	// Exempt says that it is not to be moved or replaced. Unsure says that its outcome rests on its absence from a listing:
	// Nova leaves out a cell that does not answer, and says nothing.
	Exempt, Unsure bool
	// StartOnReturn says that it ran, stays on the host, and is ours to start when that is back.
	StartOnReturn bool

	priority int
}

// Stays reports whether the instance will be on the host, with its disks, when that is back.
func (m Move) Stays() bool {
	return m.OnHost && !m.Exposed && m.Outcome != v1alpha1.InstancePending && m.Outcome != v1alpha1.InstanceEvacuating
}

// Plan returns a move for each instance that the host has or had, those to go first before the others.
// It never sends for an instance that Nova works on, or may yet be asked to by a request that is on its way.
func Plan(f Facts) []Move {
	var moves []Move
	for _, resident := range f.Residents {
		moves = append(moves, f.planResident(resident))
	}
	for _, id := range f.departed() {
		moves = append(moves, f.planDeparted(id))
	}
	slices.SortFunc(moves, func(a, b Move) int { return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.ID, b.ID)) })
	f.ration(moves)
	return moves
}

// ration lets go as many as there are workers, and none before all of a higher priority have had their try.
func (f Facts) ration(moves []Move) {
	free, floor, held := f.Spec.Evacuation.Workers, 0, false
	for _, move := range moves {
		if move.Outcome == v1alpha1.InstanceEvacuating {
			free--
		}
	}
	for i := range moves {
		move := &moves[i]
		// One that has failed once must not keep all others down for as long as its retries take.
		awaited := move.Request.Attempt <= 1 && (move.Send || move.Outcome == v1alpha1.InstanceEvacuating)
		move.Send = move.Send && free > 0 && (!held || move.priority >= floor)
		if move.Send {
			free--
		}
		if awaited && !held {
			floor, held = move.priority, true
		}
	}
}

// departed returns the instances that were on the host, and are no longer listed there.
func (f Facts) departed() (ids []string) {
	for _, request := range f.Requests {
		ids = append(ids, request.InstanceID)
	}
	for _, known := range f.Known {
		ids = append(ids, known.ID)
	}
	for _, migration := range f.Migrations {
		if !migration.Created.Before(f.LastHeartbeat) {
			ids = append(ids, migration.InstanceID)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool {
		return slices.ContainsFunc(f.Residents, func(resident openstack.Resident) bool { return resident.ID == id })
	})
}

// history is what has been tried for one instance.
type history struct {
	// request is our latest, if asked. latest is the newest migration, whatever its age, and current says that it is of this failure.
	request        v1alpha1.EvacuateRequest
	latest         openstack.Migration
	asked, current bool
	anyOpen        bool
	// age counts from our request, or else from the start of the evacuation.
	age time.Duration
}

func (f Facts) historyOf(id string) (h history) {
	for _, migration := range slices.Backward(f.Migrations) {
		if migration.InstanceID == id {
			h.latest, h.anyOpen = migration, h.anyOpen || migration.Status.IsOpen()
		}
	}
	h.current, h.age = h.latest.ID != "" && !h.latest.Created.Before(f.LastHeartbeat), f.Now.Sub(f.Begun)
	if at := slices.IndexFunc(f.Requests, func(request v1alpha1.EvacuateRequest) bool { return request.InstanceID == id }); at >= 0 {
		h.request, h.asked = f.Requests[at], true
		h.current, h.age = h.latest.ID != "" && h.latest.ID != h.request.After, f.Now.Sub(h.request.Time.Time)
	}
	return h
}

func (f Facts) planDeparted(id string) Move {
	h := f.historyOf(id)
	move := Move{EvacuatedInstance: v1alpha1.EvacuatedInstance{ID: id}, Request: h.request, priority: defaultPriority}
	var known v1alpha1.EvacuatedInstance
	if at := slices.IndexFunc(f.Known, func(known v1alpha1.EvacuatedInstance) bool { return known.ID == id }); at >= 0 {
		known = f.Known[at]
	}
	move.Name, move.ProjectID, move.Mark = known.Name, known.ProjectID, known.Mark
	move.KeepsDisk, move.LocalEphemeralDisk = known.KeepsDisk, known.LocalEphemeralDisk
	switch {
	case !h.current && (known.Outcome == v1alpha1.InstanceEvacuated || known.Outcome == v1alpha1.InstanceLeft):
		// It has been deleted since, and its migrations with it.
		move.EvacuatedInstance = known
	case !h.current || h.latest.Status.Failed():
		move.Outcome, move.Unsure = v1alpha1.InstanceGone, known.Outcome != v1alpha1.InstanceGone
	case h.latest.Status.IsOpen():
		f.follow(&move, h, "its migration is "+string(h.latest.Status))
		move.Unsure = true
	default:
		move.Outcome, move.Destination = v1alpha1.InstanceEvacuated, h.latest.Destination
		move.Unsure = h.latest.Status == openstack.MigrationCompleted && known.Outcome != v1alpha1.InstanceEvacuated
	}
	return move
}

// Settle corrects a move with what Nova says of that instance alone, nil if it has none. It reports false if the listing was incomplete.
func (f Facts) Settle(move *Move, resident *openstack.Resident) bool {
	if resident == nil {
		// The migration of a deleted instance can stay open for good.
		move.Outcome, move.Message = v1alpha1.InstanceGone, ""
		return true
	}
	f.describe(&move.EvacuatedInstance, *resident, f.Spec.SharedStorage)
	if resident.Host == f.Host {
		return !move.Unsure
	}
	// Of two open migrations Nova finishes the older, and leaves ours as it is.
	open := move.Outcome == v1alpha1.InstanceEvacuating || move.Outcome == v1alpha1.InstanceFailed
	if open && resident.Task == "" && resident.State != "error" {
		move.Outcome, move.Destination, move.Message = v1alpha1.InstanceEvacuated, resident.Host, ""
	}
	return true
}

// follow waits for Nova, up to the timeout.
func (f Facts) follow(move *Move, h history, state string) {
	move.Outcome, move.Destination = v1alpha1.InstanceEvacuating, h.latest.Destination
	if timeout := f.Spec.Evacuation.Timeout; h.age > timeout.Value() {
		move.Outcome, move.Message = v1alpha1.InstanceFailed,
			fmt.Sprintf("after %s %s, and Nova is not asked again while it may still work on it", timeout, state)
	}
}

func (f Facts) planResident(resident openstack.Resident) Move {
	h := f.historyOf(resident.ID)
	move := Move{Request: h.request, OnHost: true, Exposed: h.anyOpen, priority: f.priorityOf(resident)}
	f.describe(&move.EvacuatedInstance, resident, f.Spec.SharedStorage)
	if f.isUnderWay(&move, resident, h) {
		return move
	}
	if f.stays(&move, resident) || f.isHeldBack(&move, resident, h) || !f.route(&move, resident, h.request.Attempt) {
		move.StartOnReturn = move.Stays() && ran(resident, h)
		return move
	}
	move.Send = true
	move.Request = v1alpha1.EvacuateRequest{InstanceID: resident.ID, Attempt: h.request.Attempt + 1, After: h.latest.ID}
	move.Request.Time.Time = f.Now
	return move
}

// isUnderWay fills in the move of an instance that Nova works on, or may be about to.
func (f Facts) isUnderWay(move *Move, resident openstack.Resident, h history) bool {
	timeout, rebuilding := f.Spec.Evacuation.Timeout.Value(), strings.HasPrefix(resident.Task, "rebuild")
	switch status := h.latest.Status; {
	case h.latest.ID != "" && status.IsOpen() && (rebuilding || h.current && h.age <= timeout):
		// Past the timeout with no task, an admin has reset the instance.
		f.follow(move, h, "its migration is "+string(status))
	case h.current && status == openstack.MigrationDone:
		// The listing of instances may be a moment older than that of migrations.
		f.follow(move, h, "its migration is done, but it is still on the host")
	case rebuilding && (h.current || h.asked && h.request.Refusal == ""):
		f.follow(move, h, "it is still being rebuilt")
	case rebuilding && !h.asked && h.age <= timeout/10:
		// Someone else's request sets the task a moment before it makes its migration.
		move.Outcome, move.Message = v1alpha1.InstancePending, "it is being rebuilt, perhaps by someone else's evacuation"
	case h.asked && !h.current && h.request.Refusal == "" && h.age <= timeout/3:
		move.Outcome, move.Message = v1alpha1.InstanceEvacuating, "Nova shows no trace of the request yet"
	default:
		return false
	}
	return true
}

// isHeldBack says how the last try has failed, and reports whether the next is not due, or there is none.
func (f Facts) isHeldBack(move *Move, resident openstack.Resident, h history) bool {
	move.Outcome = v1alpha1.InstancePending
	if h.request.Attempt == 0 {
		return false
	}
	settings := f.Spec.Evacuation
	tries, timeout := ptr.Deref(settings.Retries, 0)+1, settings.Timeout.Value()
	switch {
	case h.request.Refusal != "":
		move.Message = h.request.Refusal
	case h.current:
		move.Message = "its migration ended as " + string(h.latest.Status) + ": " + cmp.Or(resident.Fault, "Nova gives no reason")
	default:
		// It may never have been sent, so it gets one try more.
		move.Message, tries = "the request was lost", tries+1
	}
	if h.request.Attempt >= tries {
		move.Outcome = v1alpha1.InstanceFailed
		return true
	}
	return h.age < min(timeout/60<<min(h.request.Attempt-1, 8), timeout/5)
}

func (f Facts) priorityOf(resident openstack.Resident) int {
	priority, err := strconv.Atoi(strings.TrimSpace(resident.Metadata[v1alpha1.RestartPriorityMetadata]))
	if err != nil || !f.Spec.Evacuation.RestartPriority {
		return defaultPriority
	}
	return priority
}
