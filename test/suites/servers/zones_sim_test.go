//go:build !e2e

package servers

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestVolumeFollowsItsServerWhereNovaAttachesNoneAcrossZones(t *testing.T) {
	s := suite.Start(t)
	const onVolume = "rootVolume: {sizeGiB: 1}"
	suite.Simulator.SeparateZones(s.Cloud.ID, "az1")
	creations := func() int { return len(s.Proxy.Requests(faultproxy.Calls("POST", "/volumes"))) }

	first := s.Running("first", onVolume, "availabilityZone: az1")
	s.Expect(creations()).To(Equal(2))
	second := s.Running("second", onVolume, "availabilityZone: az1")
	s.Expect(creations()).To(Equal(3), "one refusal is enough to learn from")
	s.Expect(s.Cloud.Volumes()).To(And(HaveLen(2), HaveEach(HaveField("AvailabilityZone", "az1"))))

	stranded := s.Apply("stranded", onVolume, "availabilityZone: az2")
	s.Expect(s.AwaitReason(stranded, v1alpha1.ReasonRequestRefused).Message).
		To(suite.ContainsAll("Nova attaches none from another", "'az2' is invalid"))
	s.RemoveAll(first, second, stranded)
}
