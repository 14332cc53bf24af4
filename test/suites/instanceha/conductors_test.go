//go:build !e2e

package instanceha

import (
	"testing"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestInstanceHAWaitsForAConductor(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"and then fences only the host that stays silent": {Name: "conductors", Run: func(at *suite.WatchedSite) {
			at.Protect()
			mend := at.Region.StopConductors()
			at.Host.Crash()
			awaitSilent(at, "compute1", v1alpha1.ReasonConductorsDown)
			awaitDeclining(at, v1alpha1.ReasonConductorsDown)
			mend()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectUntouched(at.Region.Hosts()[1:]...)
		}},
	})
}
