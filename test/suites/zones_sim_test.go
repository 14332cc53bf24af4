//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestVolumeFollowsItsServerWhereNovaAttachesNoneAcrossZones(t *testing.T) {
	s := start(t)
	const onVolume = "rootVolume: {sizeGiB: 1}"
	simulator.SeparateZones(s.cloud.ID, "az1")
	creations := func() int { return len(s.proxy.Requests(faultproxy.Calls("POST", "/volumes"))) }

	first := s.running("first", onVolume, "availabilityZone: az1")
	s.Expect(creations()).To(Equal(2))
	second := s.running("second", onVolume, "availabilityZone: az1")
	s.Expect(creations()).To(Equal(3), "one refusal is enough to learn from")
	s.Expect(s.cloud.Volumes()).To(And(HaveLen(2), HaveEach(HaveField("AvailabilityZone", "az1"))))

	stranded := s.apply("stranded", onVolume, "availabilityZone: az2")
	s.Expect(s.awaitReason(stranded, v1alpha1.ReasonRequestRefused).Message).
		To(containsAll("Nova attaches none from another", "'az2' is invalid"))
	s.removeAll(first, second, stranded)
}
