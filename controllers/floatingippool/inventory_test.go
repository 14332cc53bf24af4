package floatingippool

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

var ourMark, otherMark = strings.Repeat("a", 32), strings.Repeat("b", 32)

// ip returns a floating IP, which has no mark if it has no owner.
func ip(address, owner string, attempt int, portID string) openstack.FloatingIP {
	made := openstack.FloatingIP{Common: openstack.Common{ID: "id-" + address}, Address: address, PortID: portID}
	if owner != "" {
		made.Description = fmt.Sprintf("[ironstack-mark:%s.%d]", owner, attempt)
	}
	return made
}

// project has the pool's "first" and "second", its "attached" which is on a port, a person's "given", and another pool's "foreign".
func project() facts {
	return facts{
		spec:   v1alpha1.OpenStackFloatingIPPoolSpec{ReclaimPolicy: v1alpha1.DeletionPolicyDelete},
		record: v1alpha1.FloatingIPPoolRecord{Mark: ourMark, Attempt: 3},
		listed: []openstack.FloatingIP{
			ip("second", ourMark, 2, ""), ip("first", ourMark, 1, ""), ip("attached", ourMark, 3, "port"), ip("given", "", 0, ""),
			ip("foreign", otherMark, 1, ""),
		},
	}
}

func TestNextClaimGetsOnlyWhatIsFreeAndThePools(t *testing.T) {
	const allocate, nothing = "a new one", "nothing"
	all := []string{"first", "second", "attached"}
	for name, c := range map[string]struct {
		preAllocated  []v1alpha1.IPv4Address
		claimed       []string
		maxIPs        *int32
		refusal       string
		offer, faults string
	}{
		"the oldest spare":                {offer: "first", faults: "attached:AddressInUse"},
		"a pre-allocated one before that": {preAllocated: []v1alpha1.IPv4Address{"given"}, claimed: all[2:], offer: "given"},
		"a new one when all are claimed":  {claimed: all, offer: allocate},
		"none that is missing or another's": {
			preAllocated: []v1alpha1.IPv4Address{"typo", "foreign"}, claimed: all, offer: allocate,
			faults: "typo:ReferenceNotFound foreign:AddressInUse",
		},
		"no new one in place of a typo": {
			preAllocated: []v1alpha1.IPv4Address{"typo"}, claimed: all, maxIPs: new(int32(4)), offer: nothing,
			faults: "typo:ReferenceNotFound",
		},
		"no spare above a lowered limit": {claimed: all[2:], maxIPs: new(int32(1)), offer: nothing},
		"a deleted one still counts": {
			claimed: append([]string{"deleted"}, all...), maxIPs: new(int32(4)), offer: nothing, faults: "deleted:ReferenceNotFound",
		},
		"only its own in a shared project": {
			preAllocated: []v1alpha1.IPv4Address{"given", "typo", "foreign", "second"}, claimed: all[2:], refusal: "no",
			offer: "second", faults: "given:AdoptionRefused typo:AdoptionRefused foreign:AdoptionRefused",
		},
	} {
		f := project()
		f.spec.PreAllocatedFloatingIPs, f.spec.MaxIPs, f.claimed, f.adoptionRefusal = c.preAllocated, c.maxIPs, c.claimed, c.refusal
		offer, mayAllocate := f.offer()
		if mayAllocate {
			offer = allocate
		}
		var faults []string
		for _, each := range f.inventory().faults {
			faults = append(faults, each.address+":"+each.reason)
		}
		NewWithT(t).Expect([]string{cmp.Or(offer, nothing), strings.Join(faults, " ")}).To(HaveExactElements(c.offer, c.faults), name)
	}
}

func TestOnlyTheRecordCondemnsAnAddress(t *testing.T) {
	everything := []string{"first", "second", "attached", "given", "foreign"}
	for name, c := range map[string]struct {
		change     func(*facts)
		claimsWait bool
		toDelete   []string
	}{
		"the lack of a claim does not": {change: func(*facts) {}},
		"a release does": {change: func(f *facts) {
			f.record.ReleasedIPs = everything
		}, claimsWait: true, toDelete: []string{"first", "second"}},
		"not under Retain": {change: func(f *facts) {
			f.record.ReleasedIPs, f.spec.ReclaimPolicy = everything, v1alpha1.DeletionPolicyRetain
		}},
		"not once claimed or named": {change: func(f *facts) {
			f.record.ReleasedIPs, f.claimed, f.spec.PreAllocatedFloatingIPs = everything, []string{"first"},
				[]v1alpha1.IPv4Address{"second"}
		}},
		"a late request does":       {change: func(f *facts) { f.record.LooseAttempts = []int32{1} }, toDelete: []string{"first"}},
		"unless a claim can use it": {change: func(f *facts) { f.record.LooseAttempts = []int32{1} }, claimsWait: true},
	} {
		f := project()
		c.change(&f)
		var toDelete []string
		for _, each := range f.toDelete(c.claimsWait) {
			toDelete = append(toDelete, each.Address)
		}
		NewWithT(t).Expect(toDelete).To(Equal(c.toDelete), name)
	}
}

func TestRecordKeepsOnlyWhatIsStillOpen(t *testing.T) {
	g, f := NewWithT(t), project()
	f.claimed = []string{"first"}
	f.record.Attempt, f.record.LooseAttempts, f.record.ReleasedIPs = 4, []int32{1, 2, 4}, []string{"attached", "deleted", "first", "given"}
	g.Expect(f.settled()).To(And(HaveField("LooseAttempts", []int32{2, 4}), HaveField("ReleasedIPs", []string{"attached"})))
	g.Expect(f.hasRequestInFlight()).To(BeTrue())

	f.spec.ReclaimPolicy = v1alpha1.DeletionPolicyRetain
	g.Expect(f.settled()).To(And(HaveField("LooseAttempts", []int32{4}), HaveField("ReleasedIPs", BeEmpty())))

	for attempt := range int32(100) {
		f.record.LooseAttempts = append(f.record.LooseAttempts, 5+attempt)
	}
	g.Expect(f.settled().LooseAttempts).To(And(HaveLen(mostLooseAttempts), ContainElement(int32(104))))

	f.record.Attempt = 1
	g.Expect(f.hasRequestInFlight()).To(BeFalse())
	g.Expect(f.nextAttempt()).To(BeEquivalentTo(4), "a record from a backup repeats no number")
}
