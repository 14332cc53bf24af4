package suite

import (
	. "github.com/onsi/gomega"
	eventsv1 "k8s.io/api/events/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// EventsOn returns the events of one object.
func (s *Scenario) EventsOn(object client.Object) []string {
	return s.listEvents(client.MatchingFields{"regarding.uid": string(object.GetUID())})
}

// Events returns "reason: note" for each event in the namespace.
func (s *Scenario) Events() []string { return s.listEvents() }

func (s *Scenario) listEvents(options ...client.ListOption) (notes []string) {
	var events eventsv1.EventList
	s.Expect(s.Kube.List(s.Ctx, &events, append(options, client.InNamespace(s.Namespace))...)).To(Succeed())
	for _, event := range events.Items {
		notes = append(notes, event.Reason+": "+event.Note)
	}
	return notes
}
