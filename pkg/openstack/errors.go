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

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// explain turns the error of a call to the named service into an Error.
func explain(name, doing string, err error) error {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*transport.Error](err); ok {
		return own
	}
	if errors.Is(err, budget.ErrExceeded) {
		return &transport.Error{Kind: transport.Unavailable, Uncertain: true, Excessive: true, Message: fmt.Sprintf("%s: %s sends too much: %v", doing, name, err)}
	}
	if errors.Is(err, leader.ErrNotLeader) {
		return &transport.Error{Kind: transport.Unavailable, Message: fmt.Sprintf("%s: %v", doing, leader.ErrNotLeader)}
	}
	if reply, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		return explainReply(name, doing, reply.Actual, reply.Body)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return &transport.Error{Kind: transport.Unavailable, Uncertain: mayHaveArrived(err),
			Message: fmt.Sprintf("%s: no answer from %s: %s", doing, name, networkProblem(failure.Err))}
	}
	return &transport.Error{Kind: transport.Unavailable, Uncertain: true, Message: fmt.Sprintf("%s: the answer of %s could not be read", doing, name)}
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
	case config.Services[config.BareMetal].Name:
		faultType, text = readIronicFault(body)
	case config.Services[config.LoadBalancer].Name:
		faultType, text = readOctaviaFault(body)
	}
	failure := &transport.Error{Kind: transport.Refused, Message: fmt.Sprintf("%s: %s answered %d: %s", doing, name, status, cmp.Or(text, http.StatusText(status)))}
	switch {
	case status == http.StatusServiceUnavailable && name == config.Services[config.BareMetal].Name && text != "":
		// Ironic's own word that it has no worker to spare.
		failure.Kind = transport.Unavailable
	case status == http.StatusNotImplemented:
		// The service is well, and has done nothing.
	case status >= 500 || status < 400:
		failure.Kind, failure.Uncertain = transport.Unavailable, true
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		failure.Kind = transport.Unavailable
	case status == http.StatusUnauthorized:
		failure.Kind = transport.Unauthorized
	case status == http.StatusNotFound && strings.HasSuffix(faultType, "NotFound") && faultType != "HTTPNotFound":
		failure.Kind = transport.NotFound
	case status == http.StatusNotFound && faultType == "":
		failure.Kind = transport.Unavailable
	case status != http.StatusBadRequest && quotaFault.MatchString(faultType+text):
		failure.Kind = transport.OverQuota
	case status == http.StatusConflict:
		failure.Kind = transport.Conflict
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
	return faultType, transport.Brief(html.UnescapeString(text))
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
	text = transport.Brief(inner.Text)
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
	text = transport.Brief(fault.Text)
	if strings.HasSuffix(text, " not found.") {
		faultType = "ResourceNotFound"
	}
	return faultType, text
}
