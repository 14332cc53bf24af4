package baremetalhost

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
)

const on, off = "power on", "power off"

var (
	uninspected = v1alpha1.BareMetalHostSpec{Inspection: v1alpha1.InspectionInBand, BootMACAddress: "00:00:5E:00:53:01"}
	inspected   = v1alpha1.BareMetalHostSpec{
		Inspection: v1alpha1.InspectionInBand, BootMACAddress: "00:00:5E:00:53:01",
		Hardware: &v1alpha1.Hardware{NICs: []v1alpha1.NIC{{MAC: "00:00:5e:00:53:01"}}},
	}
	keptOn = v1alpha1.BareMetalHostSpec{Inspection: v1alpha1.InspectionNone, Online: new(true)}
	newNIC = v1alpha1.BareMetalHostSpec{BootMACAddress: "00:00:5e:00:53:02", Hardware: inspected.Hardware}
)

func hostOf(spec v1alpha1.BareMetalHostSpec) *v1alpha1.BareMetalHost {
	return &v1alpha1.BareMetalHost{ObjectMeta: metav1.ObjectMeta{Namespace: "a", UID: "uid"}, Spec: spec}
}

// asked is a node that has the mark of the request r, which found its state as it had been since noon.
func asked(state ironic.State, changedAt, lastError string) ironic.Node {
	return ironic.Node{
		State: state, PowerState: off, StateChangedAt: changedAt, LastError: lastError, Marks: ironic.Marks{Request: "r noon"},
	}
}

const (
	noStep  = "node does not support this clean step: {'interface': 'deploy', 'step': 'ironstack_erase'}"
	refused = "Clean step failed: Refusing to overwrite /dev/sdb, which holds data"
)

func erasing(mode v1alpha1.CleaningMode, stage string) baremetal.Record {
	return baremetal.Record{
		State: v1alpha1.HostCleaning, Claim: "a/b", Attempt: 1, Erase: string(mode), EraseStage: stage, EraseRequest: "r",
	}
}

func node(state ironic.State, power string) ironic.Node {
	return ironic.Node{State: state, PowerState: power}
}

func TestNextStep(t *testing.T) {
	free, deploying := baremetal.Record{State: v1alpha1.HostFree}, baremetal.Record{State: v1alpha1.HostDeploying, Attempt: 1}
	cleaning, deployed := baremetal.Record{State: v1alpha1.HostCleaning, Claim: "a/b"}, baremetal.Record{State: v1alpha1.HostDeployed}
	for name, c := range map[string]struct {
		facts
		next step
	}{
		"new and off": {
			facts{hostOf(uninspected), baremetal.Record{}, node(ironic.Manageable, off), ""}, noteChecking,
		},
		"new and off, with no agent": {
			facts{hostOf(keptOn), baremetal.Record{}, node(ironic.Manageable, off), ""}, noteOccupied,
		},
		"checked despite stated hardware": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostChecking}, node(ironic.Manageable, off), ""}, inspect,
		},
		"started before its check": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostChecking}, node(ironic.Manageable, on), ironic.Manageable},
			noteOccupied,
		},
		"claimed by its last user": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostFree, Claim: "g/b", UsedBy: "g"}, node(ironic.Available, off), "",
			}, rest,
		},
		"claimed by a guest": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostFree, Claim: "g/b"}, node(ironic.Available, off), ""},
			noteErasing,
		},
		"claimed back from a guest": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostFree, Claim: "a/b", UsedBy: "g"}, node(ironic.Available, off), "",
			}, noteErasing,
		},
		"erasing in an old backup": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostErasing, Claim: "g/b"}, node(ironic.Active, off), ""},
			noteOccupied,
		},
		"consented while it runs": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning, ConsentedUID: "uid"}, node(ironic.Manageable, on), "",
			}, erase,
		},
		"consented in an old backup": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning, ConsentedUID: "old"}, node(ironic.Manageable, off), "",
			}, noteOccupied,
		},
		"erase marked and never sent": {
			facts{hostOf(inspected), erasing("", ""), asked(ironic.Manageable, "noon", ""), ""}, erase,
		},
		"erase failed and was reset by hand": {
			facts{hostOf(inspected), erasing("", ""), asked(ironic.Manageable, "later", "failed"), ""}, erase,
		},
		"mark of an earlier erase": {facts{hostOf(inspected), cleaning, asked(ironic.Manageable, "later", ""), ""}, erase},
		"erase finished": {
			facts{hostOf(inspected), erasing("", ""), asked(ironic.Manageable, "later", ""), ""}, noteErased,
		},
		"erase refused": {
			facts{hostOf(inspected), erasing("", ""), asked(ironic.CleanFailed, "later", refused), ""}, noteRefused,
		},
		"stock agent, root disk": {
			facts{hostOf(inspected), erasing("", ""), asked(ironic.CleanFailed, "later", noStep), ""}, noteNotErased,
		},
		"stock agent, all disks": {
			facts{hostOf(inspected), erasing(v1alpha1.CleaningFull, ""), asked(ironic.CleanFailed, "later", noStep), ""}, noteStockAgent,
		},
		"stock agent, no inspection": {
			facts{hostOf(keptOn), erasing(v1alpha1.CleaningFull, ""), asked(ironic.CleanFailed, "later", noStep), ""}, noteNotErased,
		},
		"stock agent has listed the disks": {
			facts{
				hostOf(inspected), erasing(v1alpha1.CleaningFull, baremetal.StageListDisks), asked(ironic.Manageable, "later", ""), "",
			}, readDisks,
		},
		"deploy refused": {
			facts{hostOf(inspected), deploying, asked(ironic.DeployFailed, "", refused), ""}, noteRefused,
		},
		"deploy refused, and noted": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostOccupied}, asked(ironic.DeployFailed, "", refused), ""}, tearDown,
		},
		"deploy refused, and adopted at once": {
			facts{hostOf(inspected), deployed, asked(ironic.DeployFailed, "", refused), ""}, tearDown,
		},
		"deploy refused, and consented at once": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning, ConsentedUID: "uid"},
				asked(ironic.DeployFailed, "", refused), "",
			}, tearDown,
		},
		"deploy refused, server gone": {
			facts{hostOf(inspected), cleaning, asked(ironic.DeployFailed, "", refused), ""}, noteRefused,
		},
		"new and on": {
			facts{hostOf(uninspected), baremetal.Record{}, node(ironic.Manageable, on), ""}, noteOccupied,
		},
		"new, of unknown power": {
			facts{hostOf(uninspected), baremetal.Record{}, node(ironic.Manageable, ""), ""}, noteOccupied,
		},
		"new and off, but active": {
			facts{hostOf(uninspected), baremetal.Record{}, node(ironic.Active, off), ""}, noteOccupied,
		},
		"free in an old backup":        {facts{hostOf(inspected), free, node(ironic.Manageable, on), ""}, noteOccupied},
		"kept on in an old backup":     {facts{hostOf(keptOn), free, node(ironic.Manageable, on), ""}, noteOccupied},
		"kept on, database just lost":  {facts{hostOf(keptOn), free, node(ironic.Manageable, on), ironic.Available}, provide},
		"free, but deployed by others": {facts{hostOf(inspected), free, node(ironic.Active, on), ""}, noteOccupied},
		"free after a lost database":   {facts{hostOf(inspected), free, node(ironic.Manageable, off), ""}, provide},
		"free with a new NIC":          {facts{hostOf(newNIC), free, node(ironic.Available, off), ""}, noteInspecting},
		"claimed with a new NIC": {
			facts{hostOf(newNIC), baremetal.Record{State: v1alpha1.HostFree, Claim: "a/b"}, node(ironic.Available, off), ""}, rest,
		},
		"last inspection failed": {
			facts{
				hostOf(uninspected), baremetal.Record{State: v1alpha1.HostInspecting, Attempt: 3}, node(ironic.InspectFailed, on), "",
			}, setAside,
		},
		"inspected and left on": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostInspecting},
				ironic.Node{State: ironic.Manageable, PowerState: on, InspectedAt: "then"}, "",
			}, powerOff,
		},
		"lost while inspecting": {
			facts{
				hostOf(uninspected), baremetal.Record{State: v1alpha1.HostInspecting, Attempt: 1},
				node(ironic.Manageable, on), ironic.InspectWait,
			}, inspect,
		},
		"inspecting in an old backup": {
			facts{hostOf(uninspected), baremetal.Record{State: v1alpha1.HostInspecting, Attempt: 1}, node(ironic.Manageable, on), ""},
			noteOccupied,
		},
		"cleaning in an old backup": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning}, node(ironic.Manageable, on), ""}, noteOccupied,
		},
		"deployed, database lost":    {facts{hostOf(uninspected), deployed, node(ironic.Manageable, on), ""}, adopt},
		"deployed and being rescued": {facts{hostOf(inspected), deployed, node("rescue", on), ""}, stray},
		"lost while writing": {
			facts{hostOf(inspected), deploying, node(ironic.Manageable, on), ironic.DeployWait}, provide,
		},
		"lost just after the deploy": {
			facts{hostOf(inspected), deploying, node(ironic.Manageable, on), ironic.Active}, noteDeployed,
		},
		"lost unseen, and on":        {facts{hostOf(inspected), deploying, node(ironic.Manageable, on), ""}, interrupted},
		"lost unseen, and off":       {facts{hostOf(inspected), deploying, node(ironic.Manageable, off), ""}, provide},
		"released in mid-deploy":     {facts{hostOf(inspected), cleaning, node(ironic.DeployWait, on), ""}, tearDown},
		"torn down, not yet cleaned": {facts{hostOf(inspected), cleaning, node(ironic.Available, off), ""}, manage},
		"cleaned": {
			facts{hostOf(inspected), erasing("", baremetal.StageErased), node(ironic.Available, off), ""}, noteReleased,
		},
		"released, database lost": {
			facts{hostOf(inspected), baremetal.Record{State: v1alpha1.HostReleasing}, node(ironic.Manageable, on), ""}, powerOff,
		},
		"set aside and still running": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning, Claim: "a/b", SetAside: "x"}, node(ironic.Active, on), "",
			}, powerOff,
		},
		"set aside and off": {
			facts{
				hostOf(inspected), baremetal.Record{State: v1alpha1.HostCleaning, Claim: "a/b", SetAside: "x"},
				node(ironic.Active, off), "",
			}, noteUnclaimed,
		},
	} {
		NewWithT(t).Expect(decide(c.facts)).To(Equal(c.next), name)
	}
}

// everyCase calls check with each combination of what a decision looks at.
func everyCase(check func(facts)) {
	nodeStates := []ironic.State{
		ironic.Manageable, ironic.Inspecting, ironic.InspectWait, ironic.InspectFailed, ironic.Cleaning, ironic.CleanWait,
		ironic.CleanFailed, ironic.Available,
		ironic.Deploying, ironic.DeployWait, ironic.DeployFailed, ironic.Active, ironic.Deleting, ironic.DeleteFailed, ironic.Adopting,
		ironic.AdoptFailed, "rescue",
	}
	const switches = 10
	for _, recorded := range baremetal.RecordedStates {
		for _, state := range nodeStates {
			for bits := range 1 << switches {
				pick := func(bit int, choices ...string) string { return choices[bits>>bit&1] }
				spec := []v1alpha1.BareMetalHostSpec{uninspected, inspected}[bits&1]
				spec.Maintenance, spec.Online = bits&2 != 0, new(bits&4 != 0)
				check(facts{
					host: hostOf(spec),
					record: baremetal.Record{
						State: recorded, Claim: pick(3, "", "a/b"), SetAside: pick(4, "", "x"),
						Attempt: int32(bits>>5&1) * baremetal.MostAttempts, EraseStage: pick(7, "", baremetal.StageErased),
					},
					node: ironic.Node{State: state, PowerState: pick(6, off, on), InspectedAt: pick(8, "", "then")},

					beforeLoss: ironic.State(pick(9, "", string(ironic.Active))),
				})
			}
		}
	}
}

func TestOnlyTheRecordLetsAStepReachAMachine(t *testing.T) {
	allowed := map[step][]v1alpha1.HostState{
		erase:    {v1alpha1.HostCleaning, v1alpha1.HostErasing},
		inspect:  {v1alpha1.HostChecking, v1alpha1.HostInspecting},
		tearDown: {v1alpha1.HostReleasing, v1alpha1.HostCleaning},
		powerOff: {v1alpha1.HostInspecting, v1alpha1.HostErasing, v1alpha1.HostReleasing, v1alpha1.HostCleaning},
		// These lead there.
		noteInspecting: {v1alpha1.HostFree},
		noteFree:       {v1alpha1.HostInspecting, v1alpha1.HostErasing},
		noteChecking:   {baremetal.Unseen},
		noteReleased:   {v1alpha1.HostErasing, v1alpha1.HostReleasing, v1alpha1.HostCleaning},
	}
	seen := map[step]map[v1alpha1.HostState]bool{}
	everyCase(func(f facts) {
		next := decide(f)
		if seen[next] == nil {
			seen[next] = map[v1alpha1.HostState]bool{}
		}
		seen[next][f.record.State] = true
		if (next == erase || next == inspect) && (f.record.Attempt >= baremetal.MostAttempts || f.record.SetAside != "") {
			t.Fatalf("%s goes on after the last attempt: %+v", next, f)
		}
	})
	for next, states := range allowed {
		want := map[v1alpha1.HostState]bool{}
		for _, state := range states {
			want[state] = true
		}
		NewWithT(t).Expect(seen[next]).To(Equal(want), "the states that lead to %s", next)
	}
}

func TestCopyOwnsNothingAndStaysCareful(t *testing.T) {
	g := NewWithT(t)
	original := &v1alpha1.BareMetalHost{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "r1"}, Spec: inspected}
	g.Expect(identify(original)).To(BeTrue())
	record := baremetal.ReadRecord(original)
	record.State, record.Claim, record.ClaimMark, record.BMC, record.DataKeptFor = v1alpha1.HostDeployed, "a/db", "mark", "192.0.2.1", "a"
	record.UsedBy = "a"
	baremetal.Store.Write(original, record)
	g.Expect(identify(original)).To(BeFalse())

	renamed := original.DeepCopy()
	renamed.Name = "r2"
	g.Expect(baremetal.ReadRecord(renamed)).To(BeZero())
	g.Expect(identify(renamed)).To(BeTrue())
	copied := baremetal.ReadRecord(renamed)
	g.Expect(copied.Mark).NotTo(Equal(record.Mark))
	g.Expect(copied).To(Equal(baremetal.Record{
		ID: copied.ID, Mark: copied.Mark, State: v1alpha1.HostOccupied, DataKeptFor: "a", UsedBy: "a",
	}))

	replaced := &v1alpha1.BareMetalHost{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "r1"}, Spec: uninspected}
	replaced.Status.Record, replaced.Status.Hardware = v1alpha1.BareMetalHostRecord(record), inspected.Hardware
	g.Expect(baremetal.ReadRecord(replaced)).To(Equal(record), "its server must see the claim at once")
	g.Expect(identify(replaced)).To(BeTrue())
	replaced.Status = v1alpha1.BareMetalHostStatus{}
	g.Expect(baremetal.ReadRecord(replaced)).To(Equal(record))
	g.Expect(replaced.Spec).To(Equal(inspected))

	original.Annotations[v1alpha1.StateAnnotation] = string(v1alpha1.HostOccupied)
	g.Expect(baremetal.ReadRecord(original)).To(Equal(record), "a manifest that is applied again")

	delete(original.Annotations, v1alpha1.ClaimAnnotation)
	original.Annotations[v1alpha1.StateAnnotation] = "free"
	g.Expect(baremetal.ReadRecord(original).State).To(Equal(v1alpha1.HostOccupied), "a state that is misspelt")
}

func TestHostsClashWithinAnIronicAndMACsWithinANamespaceToo(t *testing.T) {
	east, west := client.ObjectKey{Namespace: "a", Name: "east"}, client.ObjectKey{Namespace: "a", Name: "west"}
	own := identity{"a", east, "192.0.2.1/redfish/v1/Systems/1", "00:00:5e:00:53:01"}
	for other, shared := range map[identity]string{
		{"b", east, "192.0.2.1", ""}:                      "the BMC " + own.bmc,
		{"a", east, "192.0.2.1/redfish/v1/Systems/2", ""}: "",
		{"a", west, own.bmc, ""}:                          "",
		{"a", west, "192.0.2.2", own.mac}:                 "the boot MAC address " + own.mac,
		{"b", east, "192.0.2.2", own.mac}:                 "the boot MAC address " + own.mac,
		{"b", west, own.bmc, own.mac}:                     "",
		{"a", east, "", ""}:                               "",
	} {
		NewWithT(t).Expect(own.clash(other)).To(Equal(shared), "%+v", other)
	}
}

func TestDisksAreSummedUpAsOnTheirLabels(t *testing.T) {
	disks := []v1alpha1.Disk{
		{SizeBytes: 8_001_563_222_016}, {SizeBytes: 480_103_981_056}, {SizeBytes: 8_001_563_222_016}, {SizeBytes: 1_920_383_410_176},
	}
	NewWithT(t).Expect(sumUp(&v1alpha1.Hardware{Storage: disks})).To(Equal("1x480GB,1x1.92TB,2x8TB"))
}
