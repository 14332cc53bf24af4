package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// BadReplyError says what is wrong with a reply. It is shown to users, so it must not quote the reply.
type BadReplyError string

func (e BadReplyError) Error() string { return string(e) }

// OverBudget returns the Error for a cause that wraps budget.ErrExceeded.
func OverBudget(name, doing string, cause error) error {
	message := fmt.Sprintf("%s: %s sends too much: %v", doing, name, cause)
	return &Error{Kind: Unavailable, Uncertain: true, Excessive: true, Message: message}
}

// explain turns the error of a call to the named service into an Error. Sent says whether the call got as far as a request.
func explain(name, doing string, err error, sent bool) error {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if errors.Is(err, budget.ErrExceeded) {
		return OverBudget(name, doing, err)
	}
	if errors.Is(err, leader.ErrNotLeader) {
		return Unavailable.Errorf("%s: %v", doing, leader.ErrNotLeader)
	}
	if reply, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		return explainReply(name, doing, reply.Actual, reply.Body)
	}
	if problem := requestProblem(err); problem != "" || !sent {
		problem = cmp.Or(problem, "it is not valid")
		return Refused.Errorf("%s: the request to %s was not sent: %s", doing, name, problem)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return &Error{Kind: Unavailable, Uncertain: mayHaveArrived(err),
			Message: fmt.Sprintf("%s: no answer from %s: %s", doing, name, networkProblem(failure.Err))}
	}
	return &Error{Kind: Unavailable, Uncertain: true,
		Message: fmt.Sprintf("%s: the answer of %s could not be read: %s", doing, name, replyProblem(err))}
}

// requestProblem says why a request could not be built, if that is the error. It names no value, which may be a secret.
func requestProblem(err error) string {
	if invalid, ok := errors.AsType[gophercloud.ErrInvalidInput](err); ok {
		return invalid.Argument + " is not valid"
	}
	if missing, ok := errors.AsType[gophercloud.ErrMissingInput](err); ok {
		return missing.Argument + " is missing"
	}
	if failure, ok := errors.AsType[*url.Error](err); ok && failure.Op == "parse" {
		return "its URL is not valid"
	}
	return ""
}

// replyProblem says why a reply could not be read. The decoders' own texts quote the reply, so none is passed on.
func replyProblem(err error) string {
	if own, ok := errors.AsType[BadReplyError](err); ok {
		return string(own)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The field is named after our own struct. The value is a JSON type, followed by the text of a number.
		found, _, _ := strings.Cut(wrong.Value, " ")
		return fmt.Sprintf("%s is a JSON %s, where %s is expected", cmp.Or(wrong.Field, "a value"), found, wrong.Type.Kind())
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return "it is not valid JSON"
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return "it has a time in an unknown format"
	}
	if _, ok := errors.AsType[net.Error](err); ok || errors.Is(err, context.Canceled) {
		return networkProblem(err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "it is empty or cut off"
	}
	return "it lacks the expected fields"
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
	if errors.Is(err, context.Canceled) {
		return "the request was canceled"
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
	case config.Services[config.BareMetal].Name:
		faultType, text = readIronicFault(body)
	case config.Services[config.LoadBalancer].Name:
		faultType, text = readOctaviaFault(body)
	}
	message := fmt.Sprintf("%s: %s answered %d: %s", doing, name, status, cmp.Or(text, http.StatusText(status)))
	failure := Refused.Errorf("%s", message)
	switch {
	case status == http.StatusServiceUnavailable && name == config.Services[config.BareMetal].Name && text != "":
		// Ironic's own word that it has no worker to spare.
		failure.Kind = Unavailable
	case status == http.StatusNotImplemented:
		// The service is healthy, and has done nothing.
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
	text = Brief(inner.Text)
	switch {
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
	text = Brief(fault.Text)
	if strings.HasSuffix(text, " not found.") {
		faultType = "ResourceNotFound"
	}
	return faultType, text
}
