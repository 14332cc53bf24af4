//go:build e2e

package suite

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/ironstack/ironstack/test/framework/project"
)

// EventuallyTimeout bounds each wait. It is no target: a passing test never uses it up.
const EventuallyTimeout = 10 * time.Minute

func openCloud() (project.Cloud, error) {
	if os.Getenv("IRONSTACK_LAB") == "" {
		return project.Cloud{}, errors.New("the real cloud is only reached inside the lab: use make e2e")
	}
	return project.Lab, nil
}

// awaitCloud returns when no test of another package is killing hosts.
func awaitCloud(t testing.TB) { project.ShareLabHosts(t) }
