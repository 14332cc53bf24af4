package cli

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestRetryWaitsForThePhaseToCatchUpWithTheRecord(t *testing.T) {
	g, status := NewWithT(t), v1alpha1.HostEvacuationStatus{Phase: v1alpha1.EvacuationFailed}
	status.Record.Timeline = []v1alpha1.PhaseTime{{Phase: v1alpha1.EvacuationFailed}, {Phase: v1alpha1.EvacuationEvacuating}}
	g.Expect(hasMovedOn(status, 1)).To(BeFalse())
	status.Phase = v1alpha1.EvacuationEvacuating
	g.Expect(hasMovedOn(status, 1)).To(BeTrue())
}

func TestConsentWaitsForTheStateToCatchUpWithTheRecord(t *testing.T) {
	g, host := NewWithT(t), &v1alpha1.BareMetalHost{}
	host.Annotations = map[string]string{v1alpha1.StateAnnotation: string(v1alpha1.HostReleasing)}
	host.Status.State, host.Status.Record.State = v1alpha1.HostFree, v1alpha1.HostReleasing
	g.Expect(consent{host: host}.isTakenUp()).To(BeFalse())
	host.Status.State = v1alpha1.HostReleasing
	g.Expect(consent{host: host}.isTakenUp()).To(BeTrue())
}
