//go:build !e2e

package suite

import (
	"testing"
	"time"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/sim"
)

// EventuallyTimeout bounds each wait. It is no target: a passing test never uses it up.
const EventuallyTimeout = 5 * time.Minute

var Simulator *sim.Cloud

func openCloud() (_ project.Cloud, err error) {
	Simulator, err = sim.Start(sim.Options{Step: 500 * time.Millisecond})
	if err != nil {
		return project.Cloud{}, err
	}
	return project.Cloud{AuthURL: Simulator.AuthURL(), Admin: sim.Admin, Password: sim.Admin}, nil
}

// awaitCloud has nothing to wait for: a test that kills hosts has a simulator of its own.
func awaitCloud(testing.TB) {}
