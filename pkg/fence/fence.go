// Package fence powers compute hosts off and on through their BMCs, and listens for their crash dumps.
package fence

import (
	"context"
	"errors"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Device is the way to one host's power, for one caller at a time. No call waits for a change, and each ends with its context.
type Device interface {
	// Check reads the power, and changes nothing.
	Check(ctx context.Context) error
	// Ensure takes one step towards PowerStopped or PowerRunning, and is called until it reports that the host is there.
	// That rests on a reading made after a request, and after the last such report, so calling again checks again.
	// It can be called several times a second: a request that is under way is not repeated each time.
	Ensure(ctx context.Context, power v1alpha1.PowerState) (reached bool, err error)
	// Release ends whatever keeps others from changing the host's power.
	Release(ctx context.Context) error
}

// Error is a device's failure. Its message is fit for a condition: it is the same on each try, and holds no secret and no raw reply.
type Error struct {
	// Reason is that of a condition, such as BMCUnreachable.
	Reason, Message string
	// Answered says that the BMC did tell the power, which is not the one that was asked for.
	Answered bool
}

func (e *Error) Error() string { return e.Message }

// ReasonOf returns the reason of an Error, and BMCError for anything else.
func ReasonOf(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Reason
	}
	return v1alpha1.ReasonBMCError
}

// HasAnswered reports whether an error is that of a BMC which told the power.
func HasAnswered(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Answered
}
