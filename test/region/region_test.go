package region_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// The scenarios expect no violation, which means something only if a careless caller leaves one.
func TestCarelessEvacuationsAreAcceptedAndRecorded(t *testing.T) {
	g := NewWithT(t)
	r, err := region.Start(t.Context(), sim.Options{Step: 10 * time.Millisecond, Hosts: region.Hosts(2)})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(r.Close()).To(Succeed()) })
	nova, host := project.New(t, project.Cloud{AuthURL: r.AuthURL(), Admin: sim.Admin, Password: sim.Admin}), r.Host("compute1")
	web, db := host.AddInstance(sim.InstanceSpec{Name: "web"}), host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	release := r.HoldEvacuations()
	defer release()
	host.Crash()
	host.ForceDown(true)

	g.Expect(nova.TryEvacuate(web, "")).To(Succeed())
	g.Expect(r.TakeViolations()).To(ConsistOf("web was evacuated from compute1, which was on"))
	host.Machine.SetPower(false)
	g.Expect(nova.TryEvacuate(db, "")).To(Succeed())
	g.Expect(r.TakeViolations()).To(BeEmpty())
	g.Expect(nova.TryEvacuate(db, "")).To(Succeed())
	g.Expect(r.TakeViolations()).To(ConsistOf("db was evacuated again during its evacuation from compute1"))
	// Or that status could come after the host's return, and overwrite what it has set.
	g.Eventually(nova.Evacuations, time.Minute).WithArguments(web).Should(ConsistOf("pre-migrating"))
	host.Machine.SetPower(true)
	g.Expect(r.TakeViolations()).To(ConsistOf("compute1 was powered on during the evacuation of web"))

	g.Eventually(nova.Evacuations, time.Minute).WithArguments(web).Should(ConsistOf("completed"))
	g.Expect(r.Guest(web).Host).To(Equal("compute1"), "completed is no proof of success")
	release()
	g.Eventually(r.Guest, time.Minute).WithArguments(web).Should(And(HaveField("Host", "compute2"), HaveField("Blank", true)))
	g.Expect(r.Guest(db)).To(And(HaveField("Host", "compute1"), HaveField("Runs", false)))
}
