package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

func TestOnlyAChoiceCostsAnInstanceADisk(t *testing.T) {
	ephemeral := func(f *Facts) { f.Residents[0].EphemeralGiB = 10 }
	rebuildAll := func(f *Facts) { f.Spec.Evacuation.Rebuild = true }
	skipped := func(f *Facts) { f.Spec.SkipInstanceNames = []string{"a"} }
	off := func(f *Facts) { f.Residents[0].Power = openstack.PowerShutdown }
	says := func(choice string) change {
		return func(f *Facts) { f.Residents[0].Metadata = map[string]string{v1alpha1.RebuildMetadata: choice} }
	}
	first, lastTry := asked(1, "", ""), asked(3, "", "")
	for name, c := range map[string]struct {
		changes []change
		done    string
	}{
		"a local root disk":                  {[]change{onLocalDisk}, "LeftOnHost, start"},
		"an ephemeral disk":                  {[]change{ephemeral}, "LeftOnHost, start"},
		"an ephemeral disk that is shared":   {[]change{ephemeral, sharing("c0", "c2")}, "send c2"},
		"stopped":                            {[]change{onLocalDisk, state("stopped")}, "LeftOnHost"},
		"being stopped":                      {[]change{onLocalDisk, task("powering-off")}, "LeftOnHost"},
		"in error before the failure":        {[]change{onLocalDisk, state("error")}, "LeftOnHost"},
		"skipped":                            {[]change{skipped}, "Skipped, start"},
		"paused":                             {[]change{state("paused")}, "Skipped"},
		"perhaps on another host":            {[]change{task("migrating")}, "Skipped"},
		"the admin's choice":                 {[]change{onLocalDisk, rebuildAll}, "send"},
		"the owner's choice":                 {[]change{onLocalDisk, ephemeral, says(" True")}, "send"},
		"the owner's refusal":                {[]change{onLocalDisk, rebuildAll, says("false")}, "LeftForReplacement, start"},
		"the owner's refusal in other words": {[]change{onLocalDisk, rebuildAll, says("no")}, "LeftOnHost, start"},
		"a Machine":                          {[]change{machine, rebuildAll}, "LeftForReplacement, start"},
		"a Machine that is skipped":          {[]change{machine, skipped}, "Skipped, start"},
		"a Machine with an ephemeral disk":   {[]change{machine, onVolume, ephemeral}, "LeftOnHost, start"},
		"Nova has failed to move it":         {[]change{lastTry, state("error"), migration("m", "error", 48)}, "Failed, start"},
		"the same, and it was stopped":       {[]change{lastTry, state("error"), off, migration("m", "error", 48)}, "Failed"},
		"the host's start would destroy it":  {[]change{onLocalDisk, migration("m", "accepted", -999)}, "Failed"},
		"the same, and the owner refuses":    {[]change{onLocalDisk, says("false"), migration("m", "accepted", -999)}, "Failed"},

		// The choice was taken back in mid-evacuation, as by an upgrade.
		"its request may still land": {[]change{onLocalDisk, first}, "Evacuating"},
		"its request was lost":       {[]change{onLocalDisk, first, now(149)}, "LeftOnHost, start"},
		"Nova works on it":           {[]change{onLocalDisk, first, task("rebuilding"), migration("m", "accepted", 48)}, "Evacuating"},
		"its first try has failed": {
			[]change{onLocalDisk, first, state("error"), migration("m", "error", 48), now(99)}, "LeftOnHost, start",
		},
		"it is stuck, and was reset": {[]change{onLocalDisk, first, state("error"), migration("m", "accepted", 48), now(999)}, "Failed"},
	} {
		NewWithT(t).Expect(planned(t, c.changes)).To(Equal(c.done), name)
	}
}
