package fence

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/google/uuid"
	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/common"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/leader"
)

const (
	connectTimeout = 10 * time.Second
	longestReply   = 1 << 20
	mostRedirects  = 3
)

// redfish logs in with each request. A Redfish session would outlive a crash, and BMCs have room for only a few.
type redfish struct {
	entry   Entry
	options Options
}

type redfishSession struct {
	entry  Entry
	client *gofish.APIClient
}

func (r redfish) connect(ctx context.Context) (session, error) {
	endpoint := url.URL{Scheme: "http", Host: r.entry.endpoint()}
	if r.entry.tls {
		endpoint.Scheme = "https"
	}
	// This transport takes no proxy from the environment.
	transport := leader.Guard(&http.Transport{
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, DisableKeepAlives: true,
		TLSClientConfig: r.options.tlsConfig(), TLSHandshakeTimeout: connectTimeout, MaxResponseHeaderBytes: httpclient.MaxHeaderSize,
	})
	client, err := gofish.ConnectContext(ctx, gofish.ClientConfig{
		Endpoint: endpoint.String(), Username: r.entry.login, Password: r.entry.password.Value(), BasicAuth: true,
		HTTPClient: &http.Client{
			Transport: httpclient.Bounded{Next: httpmetrics.Counted("redfish", transport), Limit: longestReply}, CheckRedirect: stayHere,
		},
	})
	s := redfishSession{r.entry, client}
	if err != nil {
		return nil, s.explain(err, "a request for its Redfish service")
	}
	return s, nil
}

func (o Options) tlsConfig() *tls.Config {
	config := &tls.Config{RootCAs: httpclient.Roots(o.CABundle), InsecureSkipVerify: o.Insecure} //nolint:gosec // The user has asked for it.
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	// Older BMCs have no ECDHE, and Go no DHE.
	config.CipherSuites = append(config.CipherSuites, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384)
	return config
}

// stayHere follows the redirect with which an iLO adds a slash, and none that takes the password elsewhere or loses the action.
func stayHere(next *http.Request, before []*http.Request) error {
	first := before[0]
	if len(before) > mostRedirects || next.Method != first.Method || origin(next.URL) != origin(first.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

func origin(address *url.URL) string {
	implied := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), implied)
}

func (s redfishSession) systemPath() string {
	return common.DefaultServiceRoot + "Systems/" + url.PathEscape(s.entry.system)
}

// request posts to the path that the standard fixes, so the fence does not wait for a reading.
func (s redfishSession) request(_ context.Context, power v1alpha1.PowerState) (refusal, err error) {
	action := struct{ ResetType string }{"ForceOff"}
	if power == v1alpha1.PowerRunning {
		action.ResetType = "On"
	}
	reply, err := s.client.Post(s.systemPath()+"/Actions/ComputerSystem.Reset", action)
	if err == nil {
		_ = reply.Body.Close()
		return nil, nil
	}
	explained := s.explain(err, "the request to power "+onOrOff(power))
	if status := statusOf(err); status == 0 || status == http.StatusUnauthorized {
		return nil, explained
	}
	return explained, nil
}

// redfishSystem has only the fields that are needed. With gofish's whole model, a vendor's slip in any other would cost the fence.
type redfishSystem struct {
	PowerState string
	UUID       json.RawMessage
}

func (s redfishSession) system() (system redfishSystem, _ error) {
	const asked = "the request for its power state"
	reply, err := s.client.Get(s.systemPath())
	if err != nil {
		return system, s.explain(err, asked)
	}
	defer func() { _ = reply.Body.Close() }()
	if err := json.NewDecoder(reply.Body).Decode(&system); err != nil {
		return system, s.explain(err, asked)
	}
	return system, nil
}

func (s redfishSession) identify(context.Context) (id uuid.UUID, _ error) {
	system, err := s.system()
	if json.Unmarshal(system.UUID, &id) != nil {
		return uuid.Nil, err
	}
	return id, err
}

func (s redfishSession) read(context.Context) (v1alpha1.PowerState, error) {
	system, err := s.system()
	if err != nil {
		return "", err
	}
	switch strings.ToLower(system.PowerState) {
	case "off":
		return v1alpha1.PowerStopped, nil
	case "on":
		return v1alpha1.PowerRunning, nil
	case "poweringoff", "poweringon", "paused":
		return v1alpha1.PowerUnknown, nil
	}
	return "", failure(v1alpha1.ReasonBMCError, "the BMC %s tells no power state for the system %s", s.entry.endpoint(), s.entry.system)
}

func (redfishSession) close(context.Context) {}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*common.Error](err); ok {
		return refusal.HTTPReturnedStatusCode
	}
	return 0
}

func (s redfishSession) explain(err error, asked string) error {
	say := func(reason, format string, args ...any) error {
		return failure(reason, "the BMC %s "+format, append([]any{s.entry.endpoint()}, args...)...)
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	network, _ := errors.AsType[*net.OpError](err)
	_, unanswered := errors.AsType[net.Error](err)
	switch status := statusOf(err); {
	case status == http.StatusUnauthorized:
		return say(v1alpha1.ReasonBMCAuthenticationFailed, "refuses the login or passwd")
	case status == http.StatusForbidden:
		return say(v1alpha1.ReasonBMCAuthenticationFailed, "forbids this login %s", asked)
	case status == http.StatusNotFound && s.client != nil:
		return say(v1alpha1.ReasonBMCError, "has no system %s: set uuid to the last part of its path", s.entry.system)
	case status != 0 && !s.entry.tls && s.client == nil:
		return say(v1alpha1.ReasonBMCError, "answers %d to plain HTTP: check tls and ipport", status)
	case status != 0:
		return say(v1alpha1.ReasonBMCError, "answers %d %s to %s", status, http.StatusText(status), asked)
	case untrusted:
		return say(v1alpha1.ReasonBMCError, "has a certificate that %s, or set disableCertificateVerification", certificateFault(err))
	case notTLS, errors.Is(err, http.ErrSchemeMismatch):
		return say(v1alpha1.ReasonBMCError, "does not speak TLS: "+plainAdvice)
	case network != nil && network.Op == "remote error":
		return say(v1alpha1.ReasonBMCError, "does not speak TLS 1.2 or later with a cipher in common: check tls and ipport")
	case s.entry.tlsAssumed && s.client == nil && (errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)):
		return say(v1alpha1.ReasonBMCUnreachable, "hangs up: if it speaks plain HTTP there, "+plainAdvice)
	case unanswered, errors.Is(err, context.Canceled):
		return unreachable(s.entry, err)
	}
	return say(v1alpha1.ReasonBMCError, "gives a reply that is not Redfish to %s", asked)
}

const plainAdvice = "set ipport to its HTTPS port, or set tls: false to send its password in the clear"

func certificateFault(err error) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "is for another name or address: put that in ipaddr"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "has expired or is not valid yet: renew it"
	}
	return "is not trusted: put its CA in the Secret of caBundleSecretName"
}
