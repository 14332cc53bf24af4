package fence

import (
	"context"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/bougou/go-ipmi/pkg/client"
	"github.com/bougou/go-ipmi/pkg/command/app"
	"github.com/bougou/go-ipmi/pkg/command/chassis"
	"github.com/bougou/go-ipmi/pkg/types"
	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/leader"
)

// logoutTimeout is the time to close a session in the background, once the caller's has run out.
const logoutTimeout = 3 * time.Second

// cipherSuites are the two that sign and encrypt. Left to choose, the library would try a wrong password with each that the BMC has.
var cipherSuites = []types.CipherSuiteID{types.CipherSuiteID17, types.CipherSuiteID3}

// ipmi speaks IPMI 2.0 as an administrator, as ipmitool's lanplus does.
type ipmi struct {
	entry Entry
	// first is the place of the cipher suite to try first.
	first int
}

type ipmiSession struct {
	entry  Entry
	client *client.Client
	line   *line
}

func (i *ipmi) connect(ctx context.Context) (session, error) {
	var refused error
	for range cipherSuites {
		s, err := i.dial(ctx)
		if err != nil {
			return nil, unreachable(i.entry, err)
		}
		if err = s.count("login", func() error { return s.client.Connect(ctx) }); err == nil {
			return s, nil
		}
		s.close(ctx)
		if !s.line.heard.Load() {
			return nil, unreachable(i.entry, err)
		}
		// Some BMCs offer a suite that they get wrong, which then looks like a wrong password. So the other gets its try too.
		i.first = (i.first + 1) % len(cipherSuites)
		if isLoginRefused(err) {
			refused = failure(v1alpha1.ReasonBMCAuthenticationFailed,
				"the BMC %s refuses the login or passwd, or the login is no administrator", i.entry.endpoint())
		}
		if ctx.Err() != nil && refused == nil {
			return nil, unreachable(i.entry, err)
		}
	}
	if refused != nil {
		return nil, refused
	}
	return nil, failure(v1alpha1.ReasonBMCError,
		"the BMC %s opens no session: it has none free, or lacks IPMI 2.0 with the cipher suite 3 or 17", i.entry.endpoint())
}

func (i *ipmi) dial(ctx context.Context) (*ipmiSession, error) {
	c, err := client.NewClient(i.entry.address, int(i.entry.port), i.entry.login, i.entry.password.Value())
	if err != nil {
		return nil, err
	}
	connection, err := new(net.Dialer).DialContext(ctx, "udp", i.entry.endpoint())
	if err != nil {
		return nil, err
	}
	l := &line{Conn: &leader.Conn{Conn: connection}, parse: func(packet []byte) {
		_ = c.ParseRmcpResponse(ctx, packet, types.Command{}, &chassis.ChassisControlResponse{})
	}}
	return &ipmiSession{entry: i.entry, client: c.WithCipherSuiteID(cipherSuites[i.first]).WithUDPProxy(l), line: l}, nil
}

// isLoginRefused reads the text, because the library does not wrap the errors of its handshake.
func isLoginRefused(err error) bool {
	refusals := []error{
		client.ErrRAKPAuthentication,
		types.NewRmcpStatusError(types.RmcpStatusCodeUnauthorizedName),
		types.NewRmcpStatusError(types.RmcpStatusCodeInvalidIntegrityCheckValue),
		types.NewRmcpStatusError(types.RmcpStatusCodeInvalidRole),
		types.NewRmcpStatusError(types.RmcpStatusCodeUnauthorizedRoleOfPriLevel),
	}
	_, lacksPrivilege := types.IsResponseError(err)
	return lacksPrivilege && strings.Contains(err.Error(), "SetSessionPrivilegeLevel") ||
		slices.ContainsFunc(refusals, func(refusal error) bool { return strings.Contains(err.Error(), refusal.Error()) })
}

func (s *ipmiSession) request(ctx context.Context, power v1alpha1.PowerState) (refusal, err error) {
	control := chassis.ChassisControlPowerDown
	if power == v1alpha1.PowerRunning {
		control = chassis.ChassisControlPowerUp
	}
	// After an error the line stays guarded, the logout too: the library sends from a goroutine that can outlive the call.
	write := leader.NewWrite(context.WithoutCancel(ctx))
	end := s.line.Begin(write)
	err = s.count("power", func() error {
		_, err := s.client.ChassisControl(ctx, control)
		return err
	})
	if err == nil {
		end()
		return nil, nil
	} else if write.Refused() {
		return nil, unreachable(s.entry, leader.ErrNotLeader)
	}
	explained := s.explain(err, "the request to power "+onOrOff(power))
	if _, answered := types.IsResponseError(err); answered {
		return explained, nil
	}
	return nil, explained
}

func (s *ipmiSession) read(ctx context.Context) (v1alpha1.PowerState, error) {
	var status *chassis.GetChassisStatusResponse
	err := s.count("read", func() (err error) {
		status, err = s.client.GetChassisStatus(ctx)
		return err
	})
	switch {
	case err != nil:
		return "", s.explain(err, "the request for its power state")
	case status.PowerIsOn:
		return v1alpha1.PowerRunning, nil
	}
	return v1alpha1.PowerStopped, nil
}

// identify takes the bytes to be in the order of SMBIOS, as most BMCs have them, so that Redfish shows the same UUID.
func (s *ipmiSession) identify(ctx context.Context) (uuid.UUID, error) {
	var reply *app.GetSystemGUIDResponse
	err := s.count("read", func() (err error) {
		reply, err = s.client.GetSystemGUID(ctx)
		return err
	})
	if err != nil {
		// The command is optional, and the BMC has just told its power.
		return uuid.Nil, nil //nolint:nilerr // No UUID is an answer.
	}
	id, err := types.ParseGUID(reply.GUID[:], types.GUIDModeSMBIOS)
	if err != nil {
		return uuid.Nil, s.explain(err, "the request for its system's GUID")
	}
	return *id, nil
}

// count notes an exchange in the metrics, as one request however many packets it takes.
func (s *ipmiSession) count(method string, exchange func() error) error {
	sent, code := time.Now(), httpmetrics.Unanswered
	err := exchange()
	if _, answered := types.IsResponseError(err); err == nil {
		code = "ok"
	} else if answered || isLoginRefused(err) {
		code = "refused"
	}
	httpmetrics.Note("ipmi", method, code, sent)
	return err
}

func (s *ipmiSession) explain(err error, asked string) error {
	if answer, ok := types.IsResponseError(err); ok {
		return failure(v1alpha1.ReasonBMCError,
			"the BMC %s answers with the code %#02x to %s", s.entry.endpoint(), uint8(answer.CompletionCode()), asked)
	}
	return unreachable(s.entry, err)
}

// close gives the BMC its session back even if the context has ended, but does not keep the caller waiting then.
func (s *ipmiSession) close(ctx context.Context) {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if s.line.sealed.Load() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), logoutTimeout)
			defer cancel()
			_ = s.count("logout", func() error { return s.client.Close(ctx) }) // The BMC drops an idle session by itself.
		}
		_ = s.line.Close()
	}()
	select {
	case <-closed:
	case <-ctx.Done():
	}
}
