//go:build !e2e

package instanceha

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestBadInstanceHAIsRefusedWithItsField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	const fenced = suite.SomeIdentity + "fencingSecret: f, "
	s.Expect(s.TryManifest("InstanceHA", fenced+"staleAfter: 1m30s, dedicated: {kdump: {}}")).To(Succeed())
	s.ExpectVerdicts("InstanceHA", map[string]string{
		suite.SomeIdentity:                           "spec.fencingSecret",
		fenced + "staleAfter: 30":                    "spec.staleAfter",
		fenced + "staleAfter: 15s":                   "half of staleAfter",
		fenced + "retention: 7d":                     "spec.retention",
		fenced + "thresholdPercent: 0":               "spec.thresholdPercent",
		fenced + "evacuable: {tag: ha}":              "leave evacuable out",
		fenced + "sharedStorage: {}":                 "exactly one",
		fenced + "evacuation: {timeout: 1s}":         "spec.evacuation.timeout",
		fenced + "dedicated: {kdump: {maxWait: 1s}}": "maxWait",
		suite.SomeIdentity + `bareMetalHosts: [{computeHost: a, name: a}, {computeHost: a, name: b}]`: "Duplicate",
	})
	evacuation := &v1alpha1.HostEvacuation{
		ObjectMeta: s.Meta("drill"), Spec: v1alpha1.HostEvacuationSpec{InstanceHARef: v1alpha1.LocalReference{Name: "prod"}, Host: "a"},
	}
	s.Create(evacuation)
	s.Expect(s.TryPatch(evacuation, "host: b")).To(MatchError(ContainSubstring("immutable")))
}

func TestBadRemediationLimitsAreRefused(t *testing.T) {
	s := suite.StartWithoutManager(t)
	for field, value := range map[string]string{
		"maxReboots": "-1", "bootTimeout": "0s", "evacuationTimeout": "soon", "powerOffTimeout": "-1m",
	} {
		s.Expect(s.TryManifest("InstanceHARemediationTemplate", fmt.Sprintf("template: {spec: {%s: %s}}", field, value))).To(
			MatchError(ContainSubstring("spec.template.spec." + field)))
	}
}
