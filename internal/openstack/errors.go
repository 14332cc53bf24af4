package openstack

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/internal/budget"
	"github.com/ironstack/ironstack/internal/leader"
	"github.com/ironstack/ironstack/internal/redact"
)

// ErrorKind sorts failures by what the caller can do about them.
type ErrorKind int

// The kinds of failure.
const (
	// Unavailable is an outage: no answer, a server error, or a request to slow down.
	Unavailable ErrorKind = iota + 1
	// Connecting means that a new session has no result yet. Its holders are woken when it has.
	Connecting
	// Unauthorized means that Keystone refuses the credentials.
	Unauthorized
	// NoService means that the catalog has no fitting endpoint.
	NoService
	// NotFound is the service's own word that a resource does not exist. A proxy's 404 is Unavailable.
	NotFound
	// Ambiguous means that a reference matches several resources.
	Ambiguous
	// OverQuota means that the project has no room.
	OverQuota
	// Conflict means that a resource is in a state that does not allow the request.
	Conflict
	// Refused is any other rejection.
	Refused
	// Foreign means that a name that we need is that of a resource without our mark.
	Foreign
)

// Error is a failed call or look-up. Its message is fit for a condition: it holds no secret and no raw reply.
type Error struct {
	Kind    ErrorKind
	Message string
	// Uncertain says that the request may have taken effect.
	Uncertain bool
	// excessive says that a reply was over a limit, as the next most likely is.
	excessive bool
}

func (e *Error) Error() string { return e.Message }

// KindOf returns the kind of an Error, and zero for anything else.
func KindOf(err error) ErrorKind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return 0
}

// IsUncertain reports whether a failed request may have taken effect.
func IsUncertain(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Uncertain
}

func isExcessive(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.excessive
}

func ignoreNotFound(err error) error {
	if KindOf(err) == NotFound {
		return nil
	}
	return err
}

// explain turns the error of a call to the named service into an Error.
func explain(name, doing string, err error) error {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if errors.Is(err, budget.ErrExceeded) {
		return &Error{Kind: Unavailable, Uncertain: true, excessive: true, Message: fmt.Sprintf("%s: %s sends too much: %v", doing, name, err)}
	}
	if errors.Is(err, leader.ErrNotLeader) {
		return &Error{Kind: Unavailable, Message: fmt.Sprintf("%s: %v", doing, leader.ErrNotLeader)}
	}
	if reply, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		return explainReply(name, doing, reply.Actual, reply.Body)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return &Error{Kind: Unavailable, Uncertain: mayHaveArrived(err),
			Message: fmt.Sprintf("%s: no answer from %s: %s", doing, name, networkProblem(failure.Err))}
	}
	return &Error{Kind: Unavailable, Uncertain: true, Message: fmt.Sprintf("%s: the answer of %s could not be read", doing, name)}
}

func mayHaveArrived(err error) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return false
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted
}

// networkProblem leaves out the local port, which would change the message on each try,
// and what a server that is not OpenStack sent.
func networkProblem(err error) string {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return untrusted.Err.Error() + " (a private CA goes in the Secret's key cacert)"
	}
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return "the name " + failure.Name + " does not resolve"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return "the request timed out"
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Sprintf("%v: %v", failure.Addr, failure.Err)
	}
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain {
		return "it does not speak TLS"
	}
	return "the connection broke"
}

var quotaFault = regexp.MustCompile(`(?i)quota|limitexceeded|overlimit|is over (a )?limit`)

func explainReply(name, doing string, status int, body []byte) error {
	faultType, text := readFault(body)
	switch name {
	case services[bareMetal].name:
		faultType, text = readIronicFault(body)
	case services[loadBalancer].name:
		faultType, text = readOctaviaFault(body)
	}
	failure := &Error{Kind: Refused, Message: fmt.Sprintf("%s: %s answered %d: %s", doing, name, status, cmp.Or(text, http.StatusText(status)))}
	switch {
	case status == http.StatusServiceUnavailable && name == services[bareMetal].name && text != "":
		// Ironic's own word that it has no worker to spare.
		failure.Kind = Unavailable
	case status == http.StatusNotImplemented:
		// The service is well, and has done nothing.
	case status >= 500 || status < 400:
		failure.Kind, failure.Uncertain = Unavailable, true
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		failure.Kind = Unavailable
	case status == http.StatusUnauthorized:
		failure.Kind = Unauthorized
	case status == http.StatusNotFound && strings.HasSuffix(faultType, "NotFound") && faultType != "HTTPNotFound":
		failure.Kind = NotFound
	case status == http.StatusNotFound && faultType == "":
		failure.Kind = Unavailable
	case status != http.StatusBadRequest && quotaFault.MatchString(faultType+text):
		failure.Kind = OverQuota
	case status == http.StatusConflict:
		failure.Kind = Conflict
	}
	return failure
}

// readFault reads {"itemNotFound": {"message": …}} and {"NeutronError": {"type": …, "message": …}}.
// Any other body is dropped, so that a URL in a clouds.yaml cannot be used to read other servers.
func readFault(body []byte) (faultType, text string) {
	var faults map[string]struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	}
	if json.Unmarshal(body, &faults) != nil || len(faults) != 1 {
		return "", ""
	}
	for key, fault := range faults {
		faultType, text = cmp.Or(fault.Type, key), fault.Message
	}
	// Nova's schema errors quote the value, which may be user data.
	if strings.Contains(text, "field/attribute user_data") {
		text = "the user data is not valid"
	}
	return faultType, Brief(html.UnescapeString(text))
}

// readIronicFault reads {"error_message": "{\"faultstring\": …}"}. Such a fault has no type, so its text tells a missing resource.
func readIronicFault(body []byte) (faultType, text string) {
	var outer struct {
		Fault string `json:"error_message"`
	}
	var inner struct {
		Text string `json:"faultstring"`
	}
	if json.Unmarshal(body, &outer) != nil || json.Unmarshal([]byte(outer.Fault), &inner) != nil {
		return "", ""
	}
	switch text = Brief(inner.Text); {
	case strings.Contains(text, "configdrive") || strings.Contains(text, "user_data"):
		// Schema errors quote the value.
		text = "the config drive is not valid"
	case strings.HasPrefix(text, "Node ") && strings.Contains(text, "could not be found"):
		faultType = "NodeNotFound"
	}
	return faultType, text
}

// readOctaviaFault reads {"faultstring": …}. Its text tells a missing resource from a missing path.
func readOctaviaFault(body []byte) (faultType, text string) {
	var fault struct {
		Text string `json:"faultstring"`
	}
	if json.Unmarshal(body, &fault) != nil {
		return "", ""
	}
	if text = Brief(fault.Text); strings.HasSuffix(text, " not found.") {
		faultType = "ResourceNotFound"
	}
	return faultType, text
}

var requestID = regexp.MustCompile(`\s*\((HTTP \d+\) \()?Request-ID: [^)]*\)|Neutron server returns request_ids: \[[^\]]*\]`)

// Brief makes a fault one stable line of modest length, with no password.
func Brief(text string) string {
	const limit = 500
	if text == "" {
		return ""
	}
	line := []rune(strings.Join(strings.Fields(requestID.ReplaceAllString(redact.Text(text), "")), " "))
	if len(line) > limit {
		return string(line[:limit]) + "…"
	}
	return string(line)
}
