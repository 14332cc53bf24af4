//go:build !linux

package helper

import (
	"context"
	"errors"
)

// receiveAdverts lets the package's tests compile on a machine that cannot run its pods.
func receiveAdverts(context.Context, int, func([]byte)) error { return errors.ErrUnsupported }
