//go:build !e2e

package suites

import (
	"testing"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestInstanceHAWaitsForAConductor(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"and then fences only the host that stays silent": {name: "conductors", run: func(at *watchedSite) {
			at.protect()
			mend := at.region.StopConductors()
			at.host.Crash()
			at.awaitSilent("compute1", v1alpha1.ReasonConductorsDown)
			at.awaitDeclining(v1alpha1.ReasonConductorsDown)
			mend()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectUntouched(at.region.Hosts()[1:]...)
		}},
	})
}
