package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// MostAttempts is how often an inspection, a deploy or a release is tried before the host is set aside.
const MostAttempts = 3

// Record is what a host's annotations hold. The host and its server both write it, each under the optimistic lock.
type Record v1alpha1.BareMetalHostRecord

// unseen is the state of a host whose BMC has not answered yet.
const unseen v1alpha1.HostState = ""

var recordedStates = []v1alpha1.HostState{
	unseen, v1alpha1.HostOccupied, v1alpha1.HostChecking, v1alpha1.HostInspecting, v1alpha1.HostFree, v1alpha1.HostErasing,
	v1alpha1.HostDeploying, v1alpha1.HostDeployed, v1alpha1.HostReleasing, v1alpha1.HostCleaning,
}

// ReadRecord returns a host's record. Annotations that came along in a copy are none, and status stands in for those that `kubectl replace` drops.
func ReadRecord(host *v1alpha1.BareMetalHost) Record {
	for _, record := range []Record{parseRecord(host.Annotations), Record(host.Status.Record)} {
		if record.belongsTo(host) {
			return record
		}
	}
	return Record{}
}

// texts returns the fields that are plain text, by their annotations.
func (r *Record) texts() map[string]*string {
	return map[string]*string{
		v1alpha1.IDAnnotation:            &r.ID,
		v1alpha1.MarkAnnotation:          &r.Mark,
		v1alpha1.BMCAnnotation:           &r.BMC,
		v1alpha1.BootMACAnnotation:       &r.BootMAC,
		v1alpha1.PreviousBMCAnnotation:   &r.PreviousBMC,
		v1alpha1.PreviousMACsAnnotation:  &r.PreviousMACs,
		v1alpha1.StateAnnotation:         (*string)(&r.State),
		v1alpha1.ClaimAnnotation:         &r.Claim,
		v1alpha1.ClaimMarkAnnotation:     &r.ClaimMark,
		v1alpha1.SetAsideAnnotation:      &r.SetAside,
		v1alpha1.DataKeptForAnnotation:   &r.DataKeptFor,
		v1alpha1.UsedByAnnotation:        &r.UsedBy,
		v1alpha1.ReuseGroupAnnotation:    &r.ReuseGroup,
		v1alpha1.ReservedUntilAnnotation: &r.ReservedUntil,
		v1alpha1.RootDiskAnnotation:      &r.RootDisk,
		v1alpha1.RootDiskHintsAnnotation: &r.RootDiskHints,
		v1alpha1.DeployMarkAnnotation:    &r.DeployMark,
		v1alpha1.LastEraseAnnotation:     &r.LastErase,
		v1alpha1.EraseAnnotation:         &r.Erase,
		v1alpha1.EraseStageAnnotation:    &r.EraseStage,
		v1alpha1.EraseRequestAnnotation:  &r.EraseRequest,
		v1alpha1.ConsentedUIDAnnotation:  &r.ConsentedUID,
	}
}

func parseRecord(noted map[string]string) Record {
	record := Record{Attempt: reconcile.ParseCount(noted[v1alpha1.AttemptAnnotation])}
	for key, field := range record.texts() {
		*field = noted[key]
	}
	record.UsedBy = cmp.Or(record.UsedBy, record.DataKeptFor)
	if !slices.Contains(recordedStates, record.State) {
		record.State = v1alpha1.HostOccupied
	}
	// A manifest that says Occupied may be applied again after the adoption.
	if record.State == v1alpha1.HostOccupied && record.Claim != "" {
		record.State = v1alpha1.HostDeployed
	}
	return record
}

// WriteTo puts the record in a host's annotations, and reports whether that changed them.
func (r Record) WriteTo(host *v1alpha1.BareMetalHost) bool {
	noted := map[string]string{v1alpha1.AttemptAnnotation: reconcile.FormatCount(r.Attempt)}
	for key, field := range r.texts() {
		noted[key] = *field
	}
	return reconcile.Annotate(host, noted)
}

func (r Record) belongsTo(host *v1alpha1.BareMetalHost) bool {
	return openstack.IsOwn(host, r.ID, r.Mark)
}

// Server returns the server that has the claim.
func (r Record) Server() client.ObjectKey {
	namespace, name, _ := strings.Cut(r.Claim, "/")
	return client.ObjectKey{Namespace: namespace, Name: name}
}

// MayHoldSystem reports whether something may be on the disks, or running, that a server or its user put there.
func (r Record) MayHoldSystem() bool {
	return r.State != unseen && r.State != v1alpha1.HostFree && !r.isBeingPrepared()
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

// identify gives a host its identity, and reports whether that changed the object.
func identify(host *v1alpha1.BareMetalHost) bool {
	found := parseRecord(host.Annotations)
	if found.belongsTo(host) {
		return found.WriteTo(host)
	}
	if kept := ReadRecord(host); kept.ID != "" {
		if host.Spec.Hardware == nil {
			host.Spec.Hardware = host.Status.Hardware.DeepCopy()
		}
		return kept.WriteTo(host)
	}
	// A copy owns nothing, but keeps all that calls for care.
	record := Record{ID: uuid.NewString(), SetAside: found.SetAside, DataKeptFor: found.DataKeptFor}
	record.Mark = openstack.OwnerOf(record.ID, host.Namespace, host.Name)
	if found.UsedBy != usedByNobody {
		record.UsedBy = found.UsedBy
	}
	if found.MayHoldSystem() {
		record.State = v1alpha1.HostOccupied
	}
	return record.WriteTo(host)
}

// backUp copies the record to the status, from where it is restored after `kubectl replace`.
func backUp(host *v1alpha1.BareMetalHost) {
	host.Status.Record = v1alpha1.BareMetalHostRecord(ReadRecord(host))
}

// IsPaused reports whether a host is to be left alone, by its server too.
func IsPaused(host *v1alpha1.BareMetalHost) bool {
	return reconcile.IsPassive(host) || meta.IsStatusConditionTrue(host.Status.Conditions, clusterv1.PausedCondition)
}
