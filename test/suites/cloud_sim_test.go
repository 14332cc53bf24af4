//go:build !e2e

package suites

import (
	"time"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/sim"
)

// eventuallyTimeout bounds each wait. It is no target: a passing test never uses it up.
const eventuallyTimeout = 5 * time.Minute

const quirkyPath = "/compute-quirky/v2.1"

var simulator *sim.Cloud

func openCloud() (_ project.Cloud, err error) {
	simulator, err = sim.Start(sim.Options{Step: 500 * time.Millisecond})
	if err != nil {
		return project.Cloud{}, err
	}
	return project.Cloud{AuthURL: simulator.AuthURL(), Admin: sim.Admin, Password: sim.Admin}, nil
}

func (s *scenario) failBalancer(id string) (mend func()) { return simulator.FailBalancer(id) }
