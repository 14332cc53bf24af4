// Package baremetal has what the controllers of a host and of its server share: the host's record, and the link to its node in Ironic.
package baremetal

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// MostAttempts is how often an inspection, a deploy or a release is tried before the host is set aside.
const MostAttempts = 3

// Record is what a host's annotations hold. The host and its server both write it, each under the optimistic lock.
type Record v1alpha1.BareMetalHostRecord

// Unseen is the state of a host whose BMC has not answered yet.
const Unseen v1alpha1.HostState = ""

// RecordedStates are those that a record can have. Any other reads as Occupied.
var RecordedStates = []v1alpha1.HostState{
	Unseen, v1alpha1.HostOccupied, v1alpha1.HostChecking, v1alpha1.HostInspecting, v1alpha1.HostFree, v1alpha1.HostErasing,
	v1alpha1.HostDeploying, v1alpha1.HostDeployed, v1alpha1.HostReleasing, v1alpha1.HostCleaning,
}

// ReadRecord returns a host's own record.
func ReadRecord(host *v1alpha1.BareMetalHost) Record { return Store.Read(host) }

// Store has the records of hosts.
var Store = record.Store[*v1alpha1.BareMetalHost, Record]{
	Identity: func(r *Record) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(host *v1alpha1.BareMetalHost) *Record { return (*Record)(&host.Status.Record) },
	Fields: func(r *Record) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.BMCAnnotation, &r.BMC),
			record.Text(v1alpha1.BootMACAnnotation, &r.BootMAC),
			record.Text(v1alpha1.PreviousBMCAnnotation, &r.PreviousBMC),
			record.Text(v1alpha1.PreviousMACsAnnotation, &r.PreviousMACs),
			record.Text(v1alpha1.StateAnnotation, &r.State),
			record.Text(v1alpha1.ClaimAnnotation, &r.Claim),
			record.Text(v1alpha1.ClaimMarkAnnotation, &r.ClaimMark),
			record.Text(v1alpha1.SetAsideAnnotation, &r.SetAside),
			record.Text(v1alpha1.DataKeptForAnnotation, &r.DataKeptFor),
			record.Text(v1alpha1.UsedByAnnotation, &r.UsedBy),
			record.Text(v1alpha1.ReuseGroupAnnotation, &r.ReuseGroup),
			record.Text(v1alpha1.ReservedUntilAnnotation, &r.ReservedUntil),
			record.Text(v1alpha1.RootDiskAnnotation, &r.RootDisk),
			record.Text(v1alpha1.RootDiskHintsAnnotation, &r.RootDiskHints),
			record.Text(v1alpha1.DeployMarkAnnotation, &r.DeployMark),
			record.Text(v1alpha1.LastEraseAnnotation, &r.LastErase),
			record.Text(v1alpha1.EraseAnnotation, &r.Erase),
			record.Text(v1alpha1.EraseStageAnnotation, &r.EraseStage),
			record.Text(v1alpha1.EraseRequestAnnotation, &r.EraseRequest),
			record.Text(v1alpha1.ConsentedUIDAnnotation, &r.ConsentedUID),
			record.Count(v1alpha1.AttemptAnnotation, &r.Attempt),
		}
	},
	Normalize: (*Record).normalize,
	Inherit:   inherit,
}

func (r *Record) normalize() {
	r.UsedBy = cmp.Or(r.UsedBy, r.DataKeptFor)
	if !slices.Contains(RecordedStates, r.State) {
		r.State = v1alpha1.HostOccupied
	}
	// A manifest that says Occupied may be applied again after the adoption.
	if r.State == v1alpha1.HostOccupied && r.Claim != "" {
		r.State = v1alpha1.HostDeployed
	}
}

// inherit gives a copy nothing that it could own, but all that calls for care.
func inherit(copied Record) Record {
	kept := Record{SetAside: copied.SetAside, DataKeptFor: copied.DataKeptFor}
	if copied.UsedBy != UsedByNobody {
		kept.UsedBy = copied.UsedBy
	}
	if copied.MayHoldSystem() {
		kept.State = v1alpha1.HostOccupied
	}
	return kept
}

// Server returns the server that has the claim.
func (r Record) Server() client.ObjectKey {
	namespace, name, _ := strings.Cut(r.Claim, "/")
	return client.ObjectKey{Namespace: namespace, Name: name}
}

// MayHoldSystem reports whether something may be on the disks, or running, that a server or its user put there.
func (r Record) MayHoldSystem() bool {
	return r.State != Unseen && r.State != v1alpha1.HostFree && !r.isBeingPrepared()
}

// isBeingPrepared reports whether the agent is at work on a host that runs no system.
func (r Record) isBeingPrepared() bool {
	return r.State == v1alpha1.HostChecking || r.State == v1alpha1.HostInspecting || r.State == v1alpha1.HostErasing
}

// IsBeingReleased reports whether the host is on its way to Free.
func (r Record) IsBeingReleased() bool {
	return r.State == v1alpha1.HostReleasing || r.State == v1alpha1.HostCleaning
}

// IsBusy reports whether a host is between two states, so that its Ironic may be at work on it.
func IsBusy(host *v1alpha1.BareMetalHost) bool {
	record := ReadRecord(host)
	return record.SetAside == "" && (record.isBeingPrepared() || record.State == v1alpha1.HostDeploying || record.IsBeingReleased())
}

// Enter starts a state.
func (r *Record) Enter(state v1alpha1.HostState) {
	r.State, r.Attempt = state, 0
	r.Erase, r.EraseStage, r.EraseRequest, r.ConsentedUID = "", "", "", ""
	if state != v1alpha1.HostCleaning {
		r.DeployMark = ""
	}
}

// Unclaim drops the claim. Disks that may hold the server's data stay with its namespace until they are erased.
func (r *Record) Unclaim() {
	if r.Claim != "" && r.MayHoldSystem() {
		r.DataKeptFor, r.UsedBy = r.Server().Namespace, r.Server().Namespace
	}
	r.Claim, r.ClaimMark = "", ""
}

// LetGo leaves the machine to whatever it runs.
func (r *Record) LetGo(host *v1alpha1.BareMetalHost) {
	if r.Claim == "" || !r.MayHoldSystem() {
		r.suspectOtherUse(host)
	}
	r.Unclaim()
	r.Enter(v1alpha1.HostOccupied)
}

// IsPaused reports whether a host is to be left alone, by its server too.
func IsPaused(host *v1alpha1.BareMetalHost) bool {
	return reconcile.IsPassive(host) || meta.IsStatusConditionTrue(host.Status.Conditions, clusterv1.PausedCondition)
}
