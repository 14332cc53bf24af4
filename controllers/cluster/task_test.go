package cluster

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
)

func TestTaskBacksOffInAnOutageUntilItMakesProgress(t *testing.T) {
	g := NewWithT(t)
	clock, _ := fakeclock.New()
	task := &periodicTask{gate: clock.NewGate(), poll: clock.NewGate()}
	after := func(outcome reconcile.Outcome) time.Duration {
		task.schedule(outcome, resurveyPeriod)
		return task.gate.Left()
	}
	outage := func(message string) reconcile.Outcome {
		return reconcile.Blocked(v1alpha1.ReasonCloudUnavailable, "%s", message)
	}
	beFirst := BeNumerically("<", 2*time.Second)

	for range 3 {
		after(outage("listing networks: 503"))
		after(outage("listing networks: held back"))
	}
	g.Expect(after(outage("listing networks: 503"))).To(BeNumerically(">=", 30*time.Second), "one outage, told in two ways")
	g.Expect(after(outage("creating a subnet: 503"))).To(beFirst, "a later request")

	g.Expect(after(reconcile.Done())).To(Equal(resurveyPeriod))
	g.Expect(after(outage("listing networks: 503"))).To(beFirst, "the next outage")
}
