package baremetal

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

// fenceBench is a host on an API server, whose controller a test plays.
type fenceBench struct {
	*WithT
	t     *testing.T
	world *fakeloop.World
	host  *v1alpha1.BareMetalHost
}

func newFenceBench(t *testing.T, host *v1alpha1.BareMetalHost) *fenceBench {
	return &fenceBench{NewWithT(t), t, fakeloop.New(host), host}
}

func (b *fenceBench) device(holder string) fence.Device {
	return NewFenceDevice(b.world.Client, b.world.Clock, client.ObjectKeyFromObject(b.host), holder)
}

func (b *fenceBench) hold() PowerHold {
	b.Expect(b.world.Client.Get(b.t.Context(), client.ObjectKeyFromObject(b.host), b.host)).To(Succeed())
	return StandingHold(b.host)
}

func (b *fenceBench) confirmHold() {
	token := b.hold().Token
	b.host.Status.PowerHold = &v1alpha1.PowerHold{Token: token, Reached: true}
	b.Expect(b.world.Client.Status().Update(b.t.Context(), b.host)).To(Succeed())
}

func TestHostCountsAsOffOnlyByAFreshAnswerToTheLastRequest(t *testing.T) {
	b := newFenceBench(t, hostWith(Record{State: v1alpha1.HostDeployed}))
	device := b.device("InstanceHA prod")
	isOff := func() (bool, error) { return device.Ensure(t.Context(), v1alpha1.PowerStopped) }

	b.Expect(isOff()).To(BeFalse())
	b.Expect(b.hold().Power).To(Equal(v1alpha1.PowerStopped))
	b.Expect(isOff()).To(BeFalse(), "before an answer")
	b.confirmHold()
	b.Expect(isOff()).To(BeTrue())

	b.Expect(isOff()).To(BeFalse(), "an answer counts once")
	b.Expect(isOff()).To(BeFalse(), "the answer is to an earlier request")
	b.confirmHold()
	b.world.Advance(2 * time.Minute)
	b.Expect(isOff()).To(BeFalse(), "the answer is old")

	b.confirmHold()
	device = b.device("InstanceHA prod")
	b.Expect(isOff()).To(BeFalse(), "the answer is from before a restart")
}

func TestOnlyItsHolderChangesOrReleasesAHold(t *testing.T) {
	b := newFenceBench(t, hostWith(Record{State: v1alpha1.HostOccupied}))
	b.Expect(b.device("InstanceHA prod").Ensure(t.Context(), v1alpha1.PowerStopped)).To(BeFalse())

	_, err := b.device("InstanceHA test").Ensure(t.Context(), v1alpha1.PowerRunning)
	b.Expect(fence.ReasonOf(err)).To(Equal(v1alpha1.ReasonPowerHeld))
	b.Expect(b.device("InstanceHA test").Release(t.Context())).To(Succeed())
	b.Expect(b.hold().Power).To(Equal(v1alpha1.PowerStopped))

	b.Expect(b.device("InstanceHA prod").Release(t.Context())).To(Succeed())
	b.Expect(b.hold()).To(BeZero())
}

func TestHostThatRunsNoComputeHostIsNoFenceDevice(t *testing.T) {
	for _, state := range []v1alpha1.HostState{Unseen, v1alpha1.HostFree, v1alpha1.HostInspecting, v1alpha1.HostDeploying} {
		host := hostWith(Record{State: state})
		host.Annotations[v1alpha1.PowerHoldAnnotation] = "Stopped token InstanceHA prod"
		b := newFenceBench(t, host)
		_, err := b.device("InstanceHA prod").Ensure(t.Context(), v1alpha1.PowerStopped)
		b.Expect(fence.ReasonOf(err)).To(Equal(v1alpha1.ReasonNoFenceDevice), "state %q", state)
		b.Expect(b.hold()).To(BeZero(), "state %q", state)
	}
}
