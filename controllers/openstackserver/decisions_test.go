package openstackserver

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/record"
)

func TestReadinessOfEachState(t *testing.T) {
	const ready, noHost = "", "No valid host was found."
	type instance = openstack.Instance
	for _, c := range []struct {
		instance instance
		wanted   v1alpha1.PowerState
		reason   string
	}{
		{instance{Status: "ACTIVE"}, "", ready},
		{instance{Status: "ACTIVE"}, v1alpha1.PowerStopped, v1alpha1.ReasonPowerChangePending},
		{instance{Status: "SHUTOFF"}, "", v1alpha1.ReasonInstanceStopped},
		{instance{Status: "SHUTOFF"}, v1alpha1.PowerStopped, ready},
		{instance{Status: "SHUTOFF"}, v1alpha1.PowerRunning, v1alpha1.ReasonPowerChangePending},
		{instance{Status: "BUILD"}, "", v1alpha1.ReasonInstanceBuilding},
		{instance{Status: "MIGRATING", Power: openstack.PowerRunning}, "", ready},
		{instance{Status: "RESIZE", Power: openstack.PowerRunning}, "", v1alpha1.ReasonInstanceMigrating},
		{instance{Status: "VERIFY_RESIZE", Power: openstack.PowerRunning}, "", ready},
		{instance{Status: "VERIFY_RESIZE", Power: openstack.PowerShutdown}, "", v1alpha1.ReasonInstanceMigrating},
		{instance{Status: "VERIFY_RESIZE", Power: openstack.PowerShutdown}, v1alpha1.PowerStopped, ready},
		{instance{Status: "ERROR", Fault: noHost}, "", v1alpha1.ReasonNoValidHost},
		{instance{Status: "ERROR", Fault: "Exceeded maximum number of retries."}, "", v1alpha1.ReasonNoValidHost},
		{instance{Status: "ERROR", Fault: "Quota exceeded for cores"}, "", v1alpha1.ReasonQuotaExceeded},
		// A failed evacuation has the same fault, but that instance has disks and must never be replaced.
		{instance{Status: "ERROR", Fault: noHost, Launched: true}, "", v1alpha1.ReasonInstanceError},
		{instance{Status: "SOFT_DELETED"}, "", v1alpha1.ReasonInstanceGone},
		{instance{Status: "PAUSED"}, v1alpha1.PowerRunning, v1alpha1.ReasonInstanceNotRunning},
		{instance{Status: "SOMETHING_NEW"}, "", v1alpha1.ReasonInstanceNotRunning},
	} {
		NewWithT(t).Expect(readiness(c.instance, c.wanted).Reason()).To(Equal(c.reason), "%+v", c)
	}
}

func TestOnlyAnAttemptThatIsNotOverIsClaimed(t *testing.T) {
	g := NewWithT(t)
	made := func(id string, attempt int32, status string) openstack.Instance {
		return openstack.Instance{ID: id, Mark: openstack.Mark{Owner: "us", Attempt: attempt}, Status: status}
	}
	known := []openstack.Instance{
		made("early", 1, "ACTIVE"), made("first", 2, "BUILD"), made("twin", 2, "ACTIVE"), made("deleted", 3, "SOFT_DELETED"),
	}
	for attempt, id := range map[int32]string{0: "first", 2: "first", 3: ""} {
		claimed, found := recoverable(known, attempt)
		g.Expect(claimed.ID).To(Equal(id))
		g.Expect(found).To(Equal(id != ""))
	}
}

func TestFloatingIPGoesOnTheFirstPortsFirstIPv4Address(t *testing.T) {
	port := func(name string, addresses ...string) openstack.Port {
		made := openstack.Port{Common: openstack.Common{ID: "id-" + name, Name: name}}
		for _, address := range addresses {
			made.Addresses = append(made.Addresses, openstack.PortAddress{Address: address})
		}
		return made
	}
	for name, c := range map[string]struct {
		ports       []openstack.Port
		portsInSpec int
		target      [2]string
	}{
		"dual stack": {
			[]openstack.Port{port("web-1", "10.0.1.1"), port("web-0", "fd00::1", "10.0.0.1", "10.0.0.2")}, 2,
			[2]string{"id-web-0", "10.0.0.1"},
		},
		"the only, renamed": {[]openstack.Port{port("other", "10.0.0.1")}, 1, [2]string{"id-other", "10.0.0.1"}},
		"the first is gone": {[]openstack.Port{port("web-1", "10.0.1.1")}, 2, [2]string{}},
		"only IPv6":         {[]openstack.Port{port("web-0", "fd00::1")}, 1, [2]string{}},
	} {
		id, address := floatingTarget(c.ports, "web-0", c.portsInSpec)
		NewWithT(t).Expect([2]string{id, address}).To(Equal(c.target), name)
	}
}

func TestFloatingIPIsTakenFromNoOtherPortOrOwner(t *testing.T) {
	mark := record.MarkOf("id", "ours", "public")
	poolIn := func(namespace string) *v1alpha1.OpenStackFloatingIPPool {
		return &v1alpha1.OpenStackFloatingIPPool{ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: "public",
			Annotations: map[string]string{v1alpha1.IDAnnotation: "id", v1alpha1.MarkAnnotation: mark},
		}}
	}
	marked := openstack.Common{Description: openstack.OwnerDescription{Owner: mark}.String()}
	for name, c := range map[string]struct {
		floating openstack.FloatingIP
		pool     *v1alpha1.OpenStackFloatingIPPool
		free     bool
	}{
		"the pool's own":                 {openstack.FloatingIP{Common: marked}, poolIn("ours"), true},
		"one with no mark":               {openstack.FloatingIP{}, nil, true},
		"on a port":                      {openstack.FloatingIP{Common: marked, PortID: "other"}, poolIn("ours"), false},
		"through a copy of its pool":     {openstack.FloatingIP{Common: marked}, poolIn("theirs"), false},
		"through another provider's one": {openstack.FloatingIP{Common: marked}, nil, false},
	} {
		NewWithT(t).Expect(whyAnothers(c.floating, c.pool) == "").To(Equal(c.free), name)
	}
}
