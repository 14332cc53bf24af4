package fence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/leader"
)

const (
	// longestCall ends a call whose context would let it go on.
	longestCall = time.Minute
	// A request that has had no effect is repeated after the first, and one that was refused after the second.
	acceptedDelay, refusedDelay = 5 * time.Second, time.Second
	// offSettles is how long a refusal of On is no news. Some BMCs need that long after an Off.
	offSettles = 30 * time.Second
	// loginDelay passes between two refused logins, as BMCs lock an account after a few.
	loginDelay = 20 * time.Second
)

// Options apply to all BMCs of one InstanceHA.
type Options struct {
	// CABundle holds certificates in PEM, to trust beside the system's.
	CABundle string
	// Insecure accepts any certificate.
	Insecure bool
}

// protocol reaches a BMC. All its errors are an Error.
type protocol interface {
	// connect starts a session that lasts for one call, so none is left behind by a caller that goes away.
	connect(ctx context.Context) (session, error)
}

type session interface {
	// request returns a refusal if the BMC turned it down, and an error if that is not known.
	request(ctx context.Context, power v1alpha1.PowerState) (refusal, err error)
	// read returns PowerUnknown for a host that is on its way from one state to the other.
	read(ctx context.Context) (v1alpha1.PowerState, error)
	// identify returns the system's UUID, or the zero one if the BMC tells none.
	identify(ctx context.Context) (uuid.UUID, error)
	close(ctx context.Context)
}

// device is what Redfish and IPMI have in common.
type device struct {
	protocol protocol
	pending  change

	badLogin   error
	badLoginAt time.Time
}

// change is a power state that was asked for, and has not been seen since.
type change struct {
	power         v1alpha1.PowerState
	began, repeat time.Time
	refusal       error
}

// Open returns the device of an entry whose agent is Redfish or IPMI. It makes no call. Any other entry's device always fails.
func Open(entry Entry, options Options) Device { return open(entry, options) }

// Identify checks an entry's BMC as Device.Check does, and returns the UUID of the system that it switches. That is empty if it tells none.
func Identify(ctx context.Context, entry Entry, options Options) (system string, err error) {
	err = open(entry, options).visit(ctx, func(ctx context.Context, s session) error {
		if _, err := s.read(ctx); err != nil {
			return err
		}
		id, err := s.identify(ctx)
		if id != uuid.Nil && id != uuid.Max {
			system = id.String()
		}
		return err
	})
	return system, err
}

func open(entry Entry, options Options) *device {
	switch {
	case entry.address != "" && entry.Agent == AgentRedfish:
		return &device{protocol: redfish{entry, options}}
	case entry.address != "" && entry.Agent == AgentIPMI:
		return &device{protocol: &ipmi{entry: entry}}
	}
	return &device{protocol: noBMC(cmp.Or(entry.Problem.Message, "the entry has no BMC"))}
}

type noBMC string

func (why noBMC) connect(context.Context) (session, error) {
	return nil, &Error{Reason: v1alpha1.ReasonNoFenceDevice, Message: string(why)}
}

func (d *device) Check(ctx context.Context) error {
	return d.visit(ctx, func(ctx context.Context, s session) error {
		_, err := s.read(ctx)
		return err
	})
}

func (d *device) Ensure(ctx context.Context, power v1alpha1.PowerState) (reached bool, err error) {
	if power != v1alpha1.PowerStopped && power != v1alpha1.PowerRunning {
		return false, failure(v1alpha1.ReasonInternalError, "a host cannot be brought to the power %q", power)
	}
	if d.pending.power != power {
		d.pending = change{power: power, began: time.Now()}
	}
	var seen v1alpha1.PowerState
	err = d.visit(ctx, func(ctx context.Context, s session) (err error) {
		if err = d.pending.send(ctx, s); err == nil {
			seen, err = s.read(ctx)
		}
		return err
	})
	switch {
	case err != nil:
		return false, err
	case seen == power:
		// A refusal then meant only that the host was there already.
		d.pending = change{}
		return true, nil
	case seen == v1alpha1.PowerUnknown, power == v1alpha1.PowerRunning && time.Since(d.pending.began) < offSettles:
		return false, nil
	}
	if refusal := d.pending.refusal; refusal != nil {
		return false, &Error{Reason: ReasonOf(refusal), Message: refusal.Error(), Answered: true}
	}
	return false, nil
}

func (c *change) send(ctx context.Context, s session) (err error) {
	if time.Now().Before(c.repeat) {
		return nil
	}
	c.refusal, err = s.request(ctx, c.power)
	if err != nil {
		return err
	}
	c.repeat = time.Now().Add(acceptedDelay)
	if c.refusal != nil {
		c.repeat = time.Now().Add(refusedDelay)
	}
	return nil
}

func (d *device) Release(context.Context) error {
	d.pending = change{}
	return nil
}

func (d *device) visit(ctx context.Context, use func(context.Context, session) error) error {
	if time.Since(d.badLoginAt) < loginDelay {
		return d.badLogin
	}
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	s, err := d.protocol.connect(ctx)
	if err == nil {
		err = use(ctx, s)
		s.close(ctx)
	}
	if ReasonOf(err) == v1alpha1.ReasonBMCAuthenticationFailed {
		d.badLogin, d.badLoginAt = err, time.Now()
	}
	return err
}

func failure(reason, format string, args ...any) error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// unreachable leaves out the network's own words, which hold a port that differs with each try.
func unreachable(entry Entry, err error) error {
	if errors.Is(err, leader.ErrNotLeader) {
		return failure(v1alpha1.ReasonKubernetesUnavailable, "the BMC %s: %v", entry.endpoint(), leader.ErrNotLeader)
	}
	what := "does not answer"
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		what = "has a name that does not resolve"
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		what = "refuses the connection: check ipaddr and ipport"
	}
	return failure(v1alpha1.ReasonBMCUnreachable, "the BMC %s %s", entry.endpoint(), what)
}

func onOrOff(power v1alpha1.PowerState) string {
	if power == v1alpha1.PowerRunning {
		return "on"
	}
	return "off"
}
