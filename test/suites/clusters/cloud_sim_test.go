//go:build !e2e

package clusters

import "github.com/ironstack/ironstack/test/framework/suite"

func failBalancer(_ *suite.Scenario, id string) (mend func()) {
	return suite.Simulator.FailBalancer(id)
}
