//go:build e2e

package suites

import (
	"errors"
	"os"
	"time"

	"github.com/ironstack/ironstack/test/project"
)

// patience bounds each wait. It is no target: a passing test never uses it up.
const patience = 6 * time.Minute

const quirkyPath = "/v2.1"

var benchmarkSizes = []int{fleetSize}

func openCloud() (project.Cloud, error) {
	if os.Getenv("IRONSTACK_LAB") == "" {
		return project.Cloud{}, errors.New("the real cloud is only reached inside the lab: use make e2e")
	}
	return project.Lab, nil
}
