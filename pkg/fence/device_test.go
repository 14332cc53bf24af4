package fence

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"
	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim/metal"
)

const off, on = v1alpha1.PowerStopped, v1alpha1.PowerRunning

var login = metal.Login{Username: "admin", Password: `canary $"b#m:ü`}

// bench is a running machine, its BMC, and a device for that.
type bench struct {
	*WithT
	t       *testing.T
	machine *metal.Machine
	bmc     *rack.BMC
	entry   Entry
	device  Device
}

func entryAt(g Gomega, agent Agent, endpoint, more string) Entry {
	address, port, _ := net.SplitHostPort(endpoint)
	return parseOne(g, fmt.Sprintf("FencingConfig: {a: {agent: %s, ipaddr: %q, ipport: %s, login: %q, passwd: %q, %s}}",
		agent, address, port, login.Username, login.Password, more))
}

func newBench(t *testing.T, agent Agent) *bench {
	b := &bench{WithT: NewWithT(t), t: t, machine: metal.New(metal.Spec{Name: "a", Login: login, On: true})}
	b.SetDefaultEventuallyTimeout(20 * time.Second)
	b.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	b.bmc = rack.NewBMC(rack.Plain{Machine: b.machine})
	t.Cleanup(b.bmc.Close)
	listen := b.bmc.ListenIPMI
	if agent == AgentRedfish {
		listen = b.bmc.ListenRedfish
	}
	endpoint, err := listen(t.Context(), "127.0.0.1")
	b.Expect(err).NotTo(HaveOccurred())
	b.entry = entryAt(b, agent, endpoint, "tls: true, uuid: "+rack.SystemID)
	b.device = Open(b.entry, Options{CABundle: rack.CA()})
	return b
}

func (b *bench) ensure(power v1alpha1.PowerState) (bool, error) {
	return b.device.Ensure(b.t.Context(), power)
}

func withBoth(t *testing.T, story func(*bench)) {
	t.Parallel()
	for _, agent := range []Agent{AgentRedfish, AgentIPMI} {
		t.Run(string(agent), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, agent)
			story(b)
			b.Eventually(b.bmc.Sessions).Should(BeZero())
		})
	}
}

func failWith(reason, text string) OmegaMatcher {
	return And(WithTransform(ReasonOf, Equal(reason)), MatchError(And(ContainSubstring(text), Not(ContainSubstring("canary")))))
}

func TestBMCTellsItsSystemAndSwitchesNothing(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.Expect(Identify(t.Context(), b.entry, Options{CABundle: rack.CA()})).To(Equal(b.bmc.SystemUUID().String()))
		b.Expect(b.bmc.Requests(rack.Off, rack.On)).To(BeEmpty())
	})
}

func TestOffIsAReadingAfterARequestEachTime(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.Expect(b.device.Check(t.Context())).To(Succeed())
		b.Expect(b.ensure(off)).To(BeTrue())
		b.machine.SetPower(true)
		b.Expect(b.ensure(off)).To(BeTrue())
		b.Expect(b.machine.On()).To(BeFalse())
		b.Expect(b.ensure(on)).To(BeTrue())
		var actions []rack.Action
		for _, request := range b.bmc.Requests() {
			actions = append(actions, request.Action)
		}
		b.Expect(actions).To(HaveExactElements(rack.Read, rack.Off, rack.Read, rack.Off, rack.Read, rack.On, rack.Read))
	})
}

func TestHostThatIsOffAlreadyIsFenced(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.machine.SetPower(false)
		for _, status := range []int{http.StatusConflict, http.StatusBadRequest} {
			b.bmc.SetQuirks(rack.Quirks{RefuseRepeat: status})
			b.Expect(b.ensure(off)).To(BeTrue())
		}
		b.Expect(b.bmc.Requests(rack.Off)).To(HaveExactElements(HaveField("Refused", true), HaveField("Refused", true)))
	})
}

func TestSlowHostIsAskedOnceAndNotOffUntilItIs(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.bmc.SetQuirks(rack.Quirks{OffTakes: time.Second})
		b.Eventually(b.ensure).WithArguments(off).Should(BeTrue())
		b.Expect(b.machine.On()).To(BeFalse())
		b.Expect(b.bmc.Requests(rack.Off)).To(HaveLen(1))
	})
}

func TestBMCThatAcceptsAndStaysOnIsAskedAgain(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.bmc.SetQuirks(rack.Quirks{StaysOn: true})
		b.Consistently(b.ensure, "500ms", "100ms").WithArguments(off).Should(BeFalse())
		b.bmc.SetQuirks(rack.Quirks{})
		b.Eventually(b.ensure, "20s", "500ms").WithArguments(off).Should(BeTrue())
		b.Expect(b.bmc.Requests(rack.Off)).To(HaveLen(2))
	})
}

func TestOnRightAfterOffIsRepeatedWithoutComplaint(t *testing.T) {
	withBoth(t, func(b *bench) {
		b.bmc.SetQuirks(rack.Quirks{RestAfterOff: time.Hour})
		b.Expect(b.ensure(off)).To(BeTrue())
		b.Expect(b.ensure(on)).To(BeFalse())
		b.device.(*device).pending.began = time.Now().Add(-offSettles)
		b.Expect(b.ensure(on)).Error().To(failWith(v1alpha1.ReasonBMCError, "the request to power on"))
		b.bmc.SetQuirks(rack.Quirks{})
		b.Eventually(b.ensure).WithArguments(on).Should(BeTrue())
	})
}

func TestWrongLoginIsNamedAndNotRepeated(t *testing.T) {
	withBoth(t, func(b *bench) {
		for _, other := range []metal.Login{{Username: "other", Password: login.Password}, {Username: login.Username, Password: "other"}} {
			b.machine.SetLogin(other)
			b.device = Open(b.entry, Options{Insecure: true})
			b.Expect(b.ensure(off)).Error().To(failWith(v1alpha1.ReasonBMCAuthenticationFailed, "refuses the login or passwd"))
		}
		b.machine.SetLogin(login)
		b.Expect(b.ensure(off)).Error().To(HaveOccurred())
		b.Expect(b.bmc.Requests()).To(BeEmpty())
	})
}

func TestSilentBMCEndsWithTheContextAndAlwaysInTheSameWords(t *testing.T) {
	withBoth(t, func(b *bench) {
		silent := And(failWith(v1alpha1.ReasonBMCUnreachable, ""), MatchError("the BMC "+b.entry.endpoint()+" does not answer"))
		for _, hangs := range []bool{true, false} {
			b.bmc.SetQuirks(rack.Quirks{Hangs: hangs})
			b.machine.SetReachable(hangs)
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			started := time.Now()
			b.Expect(b.device.Ensure(ctx, off)).Error().To(silent)
			b.Expect(time.Since(started)).To(BeNumerically("<", 3*time.Second))
			cancel()
		}
		b.machine.SetReachable(true)
		b.Expect(b.ensure(off)).To(BeTrue())
	})
}

func TestCallThatIsCutShortLeavesNoSession(t *testing.T) {
	t.Parallel()
	b := newBench(t, AgentIPMI)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b.Expect(b.device.(*device).visit(ctx, func(ctx context.Context, s session) error {
		b.Expect(b.bmc.Sessions()).To(Equal(1))
		cancel()
		_, err := s.read(ctx)
		return err
	})).NotTo(Succeed())
	b.Eventually(b.bmc.Sessions).Should(BeZero())
}

// stubborn is a BMC that turns every request down, and reports its host on.
type stubborn struct{}

func (s stubborn) connect(context.Context) (session, error)  { return s, nil }
func (stubborn) close(context.Context)                       {}
func (stubborn) identify(context.Context) (uuid.UUID, error) { return uuid.Nil, nil }
func (stubborn) read(context.Context) (v1alpha1.PowerState, error) {
	return v1alpha1.PowerRunning, nil
}
func (stubborn) request(context.Context, v1alpha1.PowerState) (refusal, err error) {
	return failure(v1alpha1.ReasonBMCError, "no"), nil
}

func TestRefusalBesideAReadingIsNotSilence(t *testing.T) {
	_, err := (&device{protocol: stubborn{}}).Ensure(t.Context(), v1alpha1.PowerStopped)
	NewWithT(t).Expect(HasAnswered(err)).To(BeTrue())
	_, err = Open(Entry{}, Options{}).Ensure(t.Context(), v1alpha1.PowerStopped)
	NewWithT(t).Expect(err).To(And(HaveOccurred(), Not(Satisfy(HasAnswered))))
}

type lostLease struct{}

func (lostLease) Confirm(context.Context) error { return errors.New("lost") }

// It is not parallel, as the lease is the whole process's.
func TestNoMachineIsSwitchedWithoutTheLease(t *testing.T) {
	leader.Require(lostLease{})
	defer leader.Require(nil)
	for _, agent := range []Agent{AgentRedfish, AgentIPMI} {
		b := newBench(t, agent)
		b.Expect(b.device.Check(t.Context())).To(Succeed())
		b.Expect(b.ensure(v1alpha1.PowerStopped)).Error().To(failWith(v1alpha1.ReasonKubernetesUnavailable, "lease"))
		b.Expect(b.bmc.Requests(rack.Off, rack.On)).To(BeEmpty())
	}
}
