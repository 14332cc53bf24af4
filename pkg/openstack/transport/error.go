package transport

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ironstack/ironstack/pkg/redact"
)

// ErrorKind sorts failures by what the caller can do about them.
type ErrorKind int

// The kinds of failure.
const (
	// Unavailable is an outage: no answer, a server error, or a request to slow down.
	Unavailable ErrorKind = iota + 1
	// Connecting means that a new session has no result yet. Its subscribers are woken when it has.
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
	// Excessive says that a reply was over a limit, as the next most likely is.
	Excessive bool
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

// IsExcessive reports whether a reply was over a limit.
func IsExcessive(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Excessive
}

// IgnoreNotFound returns nil for an error of the kind NotFound, and any other as it is.
func IgnoreNotFound(err error) error {
	if KindOf(err) == NotFound {
		return nil
	}
	return err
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

// Errorf returns an error of the kind.
func (k ErrorKind) Errorf(format string, args ...any) *Error {
	return &Error{Kind: k, Message: fmt.Sprintf(format, args...)}
}
