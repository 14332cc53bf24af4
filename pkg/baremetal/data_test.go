package baremetal

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
)

const owner, guest = "owner", "guest"

func newHost() *v1alpha1.BareMetalHost {
	return &v1alpha1.BareMetalHost{ObjectMeta: metav1.ObjectMeta{Namespace: owner, Name: "r1", UID: "uid"}}
}

// hostWith returns a host whose annotations have the record.
func hostWith(own Record) *v1alpha1.BareMetalHost {
	host := newHost()
	Store.Prepare(host)
	own.ID, own.Mark = ReadRecord(host).ID, ReadRecord(host).Mark
	Store.Write(host, own)
	return host
}

func TestStateThatWasEditedByHandNeverFreesAHost(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ReadRecord(hostWith(Record{State: "free"})).State).To(Equal(v1alpha1.HostOccupied))
	g.Expect(ReadRecord(hostWith(Record{State: v1alpha1.HostOccupied, Claim: "owner/db"})).State).To(Equal(v1alpha1.HostDeployed))
}

func TestCopyOfAHostKeepsOnlyWhatCallsForCare(t *testing.T) {
	for name, c := range map[string]struct{ original, copied Record }{
		"a deployed host": {
			Record{State: v1alpha1.HostDeployed, Claim: "guest/db", UsedBy: guest, BMC: "bmc"},
			Record{State: v1alpha1.HostOccupied, UsedBy: guest},
		},
		"an erase under way": {Record{State: v1alpha1.HostCleaning, Erase: "Full"}, Record{State: v1alpha1.HostOccupied}},
		"an erased host":     {Record{State: v1alpha1.HostFree, UsedBy: UsedByNobody}, Record{}},
		"kept data":          {Record{State: v1alpha1.HostFree, DataKeptFor: guest}, Record{DataKeptFor: guest, UsedBy: guest}},
		"a host set aside":   {Record{State: v1alpha1.HostFree, SetAside: "fan"}, Record{SetAside: "fan"}},
	} {
		host := hostWith(c.original)
		host.Name = "copy"
		Store.Prepare(host)
		found := ReadRecord(host)
		found.ID, found.Mark = "", ""
		NewWithT(t).Expect(found).To(Equal(c.copied), name)
	}
}

func TestReleaseRecordsWhoseDataMayRemain(t *testing.T) {
	const none, root, metadata, full = v1alpha1.CleaningNone, v1alpha1.CleaningRootDisk, v1alpha1.CleaningMetadata, v1alpha1.CleaningFull
	for name, c := range map[string]struct {
		user, keptBefore string
		mode, hostMode   v1alpha1.CleaningMode
		notErased        bool
		keptFor, usedBy  string
	}{
		"None keeps the data":                   {user: owner, mode: none, keptFor: owner, usedBy: owner},
		"RootDisk leaves the other disks":       {user: owner, mode: root, usedBy: owner},
		"RootDisk leaves kept data":             {user: owner, keptBefore: owner, mode: root, keptFor: owner, usedBy: owner},
		"Metadata leaves data that can be read": {user: owner, keptBefore: owner, mode: metadata, usedBy: owner},
		"Full leaves nothing":                   {user: guest, mode: full, usedBy: "(none)"},
		"an erase that the agent did not do":    {user: owner, mode: full, notErased: true, keptFor: owner, usedBy: owner},
		"a guest's None keeps no host":          {user: guest, mode: none, usedBy: guest},
		"the host's None keeps it for a guest":  {user: guest, mode: none, hostMode: none, keptFor: guest, usedBy: guest},
	} {
		g, host := NewWithT(t), newHost()
		host.Spec.AutomatedCleaningMode = c.hostMode
		r := Record{State: v1alpha1.HostDeployed, Claim: c.user + "/db", UsedBy: c.user, DataKeptFor: c.keptBefore}
		r.StartRelease(c.mode)
		r.EraseStage = StageErased
		if c.notErased {
			r.EraseStage = StageNotErased
		}
		r.FinishRelease(host, time.Time{})
		r.LastErase = ""
		g.Expect(r).To(Equal(Record{State: v1alpha1.HostFree, DataKeptFor: c.keptFor, UsedBy: c.usedBy}), name)
	}
}

func TestBorrowedHostWaitsAnHourForItsReuseGroup(t *testing.T) {
	g, r := NewWithT(t), Record{State: v1alpha1.HostReleasing, Claim: "guest/db", ReuseGroup: "guest/db"}
	r.FinishRelease(newHost(), time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC))
	g.Expect(r.ReservedUntil).To(Equal("2026-01-01T13:00:00Z"))
	g.Expect(r.IsReservedAgainst(owner)).To(BeTrue())
	g.Expect(r.IsReservedAgainst(guest)).To(BeFalse())
}

func TestHostIsErasedBeforeAnotherNamespaceGetsIt(t *testing.T) {
	for name, c := range map[string]struct {
		usedBy, next string
		erased       bool
	}{
		"a new host for its owner":       {"", owner, false},
		"a new host for its first guest": {"", guest, true},
		"the same guest again":           {guest, guest, false},
		"the owner after a guest":        {guest, owner, true},
		"a guest after a full erase":     {UsedByNobody, guest, false},
	} {
		NewWithT(t).Expect(NeedsErase(newHost(), Record{UsedBy: c.usedBy}, c.next)).To(Equal(c.erased), name)
	}
}

func TestGuestGetsAHostOnlyIfItWasErased(t *testing.T) {
	for stage, expected := range map[string]Record{
		StageErased:    {State: v1alpha1.HostFree, Claim: "guest/db", UsedBy: UsedByNobody},
		StageNotErased: {State: v1alpha1.HostFree, DataKeptFor: owner},
	} {
		r := Record{Claim: "guest/db"}
		r.StartErasing()
		r.EraseStage = stage
		r.FinishErasing(newHost())
		NewWithT(t).Expect(r).To(Equal(expected), stage)
	}
}

func TestEraseOverwritesOnlyWhatSomeoneHasGivenUp(t *testing.T) {
	const erasing, cleaning = v1alpha1.HostErasing, v1alpha1.HostCleaning
	byName := &v1alpha1.RootDeviceHints{DeviceName: "/dev/sda"}
	for name, c := range map[string]struct {
		r         Record
		hints     *v1alpha1.RootDeviceHints
		overwrite ironic.Overwrite
	}{
		"the owner's disks, for a guest":  {Record{State: erasing}, nil, ironic.OverwriteNothing},
		"a guest's disks":                 {Record{State: erasing, UsedBy: guest}, nil, ironic.OverwriteAnything},
		"a root disk that no hint names":  {Record{State: cleaning}, nil, ironic.OverwriteSystem},
		"one named by its device name":    {Record{State: cleaning}, byName, ironic.OverwriteSystem},
		"one named by its serial number":  {Record{State: cleaning}, bySerial("a"), ironic.OverwriteAnything},
		"one that a deploy may not reach": {Record{State: cleaning, DeployMark: "mark"}, bySerial("a"), ironic.OverwriteNothing},
		"a release with Metadata":         {Record{State: cleaning, Erase: "Metadata"}, nil, ironic.OverwriteAnything},
	} {
		host := newHost()
		host.Spec.RootDeviceHints = c.hints
		NewWithT(t).Expect(c.r.Erasable(host)).To(Equal(c.overwrite), name)
	}
}
