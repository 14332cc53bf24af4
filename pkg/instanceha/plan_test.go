package instanceha

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

func resident(id string) openstack.Resident {
	return openstack.Resident{ID: id, Name: id, State: "active", Launched: true, Power: openstack.PowerRunning}
}

// failed is c0, last heard at 0 and forced down at 40, with the instance "a" on a volume. It is now 50.
func failed() Facts {
	spec := defaults
	f := Facts{
		Survey: Survey{Host: "c0", Residents: []openstack.Resident{resident("a")}}, Spec: &spec, LastHeartbeat: at(0),
		Begun: at(40), Now: at(50),
	}
	for i := range 4 {
		f.Hosts = append(f.Hosts, Host{Service: openstack.Service{Host: fmt.Sprint("c", i), Zone: fmt.Sprint("az", i/2), Up: i > 0}})
	}
	return f
}

type change func(*Facts)

func asked(attempt int32, after, refusal string) change {
	return func(f *Facts) {
		f.Requests = []v1alpha1.EvacuateRequest{
			{InstanceID: "a", Attempt: attempt, Time: metav1.NewMicroTime(at(48)), After: after, Refusal: refusal},
		}
	}
}

func migration(id string, status openstack.MigrationStatus, created int) change {
	return func(f *Facts) {
		f.Migrations = append([]openstack.Migration{{ID: id, InstanceID: "a", Status: status, Created: at(created)}}, f.Migrations...)
	}
}

func now(seconds int) change   { return func(f *Facts) { f.Now = at(seconds) } }
func task(name string) change  { return func(f *Facts) { f.Residents[0].Task = name } }
func state(name string) change { return func(f *Facts) { f.Residents[0].State = name } }
func departed(f *Facts)        { f.Residents = nil }
func onVolume(f *Facts)        { f.Residents[0].ImageID = "" }
func onLocalDisk(f *Facts)     { f.Residents[0].ImageID = "image" }
func undead(f *Facts)          { f.Hosts[3].Late = true }
func machine(f *Facts) {
	onLocalDisk(f)
	f.Residents[0].Metadata = map[string]string{v1alpha1.RebuildMetadata: "False"}
}

func sharing(hosts ...string) change {
	return func(f *Facts) {
		f.Spec.SharedStorage = &v1alpha1.SharedStorage{Aggregates: []string{"ceph"}}
		f.Aggregates = []openstack.Aggregate{{Name: "ceph", Hosts: hosts}, {Name: "other", Hosts: []string{"c0", "c1"}}}
	}
}

func TestWhatIsDoneForAnInstance(t *testing.T) {
	first, rebuilding := asked(1, "", ""), task("rebuilding")
	for name, c := range map[string]struct {
		changes []change
		done    string
	}{
		"new":                              {nil, "send"},
		"stopped":                          {[]change{state("stopped")}, "send"},
		"being rebooted":                   {[]change{task("rebooting_hard")}, "send"},
		"paused":                           {[]change{state("paused")}, "Skipped"},
		"being migrated":                   {[]change{task("migrating")}, "Skipped"},
		"a Machine":                        {[]change{machine}, "LeftForReplacement"},
		"being deleted":                    {[]change{task("deleting")}, "Skipped"},
		"a Machine that is being replaced": {[]change{machine, task("deleting")}, "LeftForReplacement"},
		"a Machine on a volume":            {[]change{machine, onVolume}, "send"},
		"a Machine on shared storage":      {[]change{machine, sharing("c0", "c2")}, "send c2"},
		"a Machine beside shared storage":  {[]change{machine, sharing("c1", "c2")}, "LeftForReplacement"},
		"alone on its storage":             {[]change{onLocalDisk, sharing("c0")}, "Failed"},
		"on a volume and shared storage":   {[]change{sharing("c0")}, "send"},

		"another host is dead, and up":        {[]change{undead}, "send c1"},
		"the same, after a try":               {[]change{undead, first, migration("m", "error", 48), now(100)}, "Pending"},
		"the same, for a stopped instance":    {[]change{undead, state("stopped")}, "Pending"},
		"a request with no trace":             {[]change{first, now(148)}, "Evacuating"},
		"a request that was lost":             {[]change{first, now(149)}, "send"},
		"no trace but the task":               {[]change{first, rebuilding, now(149)}, "Evacuating"},
		"no trace but the last try's failure": {[]change{asked(2, "m", ""), migration("m", "error", 41), now(100)}, "Evacuating"},
		"accepted, and ACTIVE on the host":    {[]change{first, migration("m", "accepted", 48), now(300)}, "Evacuating"},
		"the second try is under way": {
			[]change{asked(2, "m", ""), migration("m", "error", 41), migration("n", "accepted", 48), now(300)}, "Evacuating",
		},
		"an unknown status":      {[]change{first, migration("m", "novel", 48), now(300)}, "Evacuating"},
		"Nova's clock is behind": {[]change{first, migration("m", "accepted", -500), now(300)}, "Evacuating"},
		"stuck":                  {[]change{first, rebuilding, migration("m", "pre-migrating", 48), now(349)}, "Failed"},
		"stuck, and retried":     {[]change{asked(0, "", ""), rebuilding, migration("m", "accepted", 48), now(999)}, "Failed"},
		"stuck, reset and retried": {
			[]change{asked(0, "", ""), state("error"), migration("m", "accepted", 48), now(999)}, "send",
		},
		"stuck, reset and paused":            {[]change{first, state("paused"), migration("m", "accepted", 48), now(999)}, "Failed"},
		"done, and still listed":             {[]change{first, migration("m", "done", 48), now(200)}, "Evacuating"},
		"done":                               {[]change{first, departed, migration("m", "done", 48)}, "Evacuated"},
		"completed, and still being rebuilt": {[]change{first, rebuilding, migration("m", "completed", 48), now(200)}, "Evacuating"},
		"completed, and never moved":         {[]change{first, migration("m", "completed", 48), now(200)}, "send"},
		"no valid host, a moment ago":        {[]change{first, state("error"), migration("m", "error", 48)}, "Pending"},
		"no valid host":                      {[]change{first, state("error"), migration("m", "error", 48), now(53)}, "send"},
		"no valid host, every time":          {[]change{asked(3, "", ""), migration("m", "error", 48), now(999)}, "Failed"},
		"refused":                            {[]change{asked(1, "", "no"), now(53)}, "send"},
		"refused, every time":                {[]change{asked(3, "", "no")}, "Failed"},
		"deleted":                            {[]change{first, departed}, "Gone"},

		"someone else evacuates it":            {[]change{migration("m", "accepted", 20)}, "Evacuating"},
		"someone else has just asked":          {[]change{rebuilding}, "Pending"},
		"someone else has evacuated it":        {[]change{departed, migration("m", "done", 20)}, "Evacuated"},
		"its owner was rebuilding it":          {[]change{rebuilding, now(71)}, "send"},
		"it was evacuated from here last year": {[]change{migration("m", "completed", -999)}, "send"},
		"it got stuck here last year":          {[]change{migration("m", "accepted", -999)}, "send"},
	} {
		done, _, _ := strings.Cut(planned(t, c.changes), ",")
		NewWithT(t).Expect(done).To(Equal(c.done), name)
	}
}

// planned says what is done for the one instance now, and after a comma what is done when the host is back.
func planned(t *testing.T, changes []change) string {
	t.Helper()
	f := failed()
	for _, change := range changes {
		change(&f)
	}
	moves := Plan(f)
	NewWithT(t).Expect(moves).To(HaveLen(1))
	switch move := moves[0]; {
	case move.Send:
		return strings.TrimSpace("send " + move.Target)
	case move.StartOnReturn:
		return string(move.Outcome) + ", start"
	default:
		return string(move.Outcome)
	}
}

func TestAbsenceFromAListingIsCheckedWithTheInstance(t *testing.T) {
	g, f := NewWithT(t), failed()
	departed(&f)
	asked(1, "", "")(&f)
	here, elsewhere := resident("a"), resident("a")
	here.Host, elsewhere.Host = "c0", "c1"
	move := Plan(f)[0]
	g.Expect(move.Unsure).To(BeTrue())
	g.Expect(f.Settle(&move, &here)).To(BeFalse())

	migration("m", "accepted", 48)(&f)
	for outcome, found := range map[v1alpha1.InstanceOutcome]*openstack.Resident{
		v1alpha1.InstanceEvacuated: &elsewhere, v1alpha1.InstanceGone: nil,
	} {
		move = Plan(f)[0]
		g.Expect(move.Unsure && f.Settle(&move, found)).To(BeTrue())
		g.Expect(move.Outcome).To(Equal(outcome))
	}
}

func TestWorkersAndPrioritiesRationTheRequests(t *testing.T) {
	f := failed()
	f.Residents = nil
	for id, priority := range map[string]string{"a": "900", "b": " 900", "c": "", "d": "high", "e": "-1"} {
		each := resident(id)
		each.Metadata = map[string]string{v1alpha1.RestartPriorityMetadata: priority}
		f.Residents = append(f.Residents, each)
	}
	sent := func() (ids string) {
		for _, move := range Plan(f) {
			if move.Send {
				ids += move.ID
			}
		}
		return ids
	}
	g := NewWithT(t)
	g.Expect(sent()).To(Equal("abcde"))
	f.Spec.Evacuation.Workers = 3
	g.Expect(sent()).To(Equal("abc"))
	asked(1, "", "")(&f)
	g.Expect(sent()).To(Equal("bc"))

	f.Spec.Evacuation.RestartPriority = true
	g.Expect(sent()).To(Equal("b"))
	f.Spec.SkipInstanceNames = []string{"b"}
	g.Expect(sent()).To(BeEmpty(), "a is on its way")
	migration("m", "error", 48)(&f)
	g.Expect(sent()).To(Equal("cd"), "a has had its try")
}

func TestTagIsMatchedWhole(t *testing.T) {
	for _, c := range []struct {
		key, value string
		tagged     bool
	}{
		{"evacuable", "true", true}, {"evacuable", "True", true}, {"ha:evacuable", "true", true},
		{"evacuable", "false", false}, {"evacuable", "untrue", false}, {"non-evacuable", "true", false},
		{"evacuable_not", "true", false}, {"note", "evacuable", false},
	} {
		NewWithT(t).Expect(hasTag(openstack.Labels{Properties: map[string]string{c.key: c.value}}, "evacuable")).
			To(Equal(c.tagged), "%+v", c)
	}
	NewWithT(t).Expect(hasTag(openstack.Labels{Tags: []string{"evacuable"}}, "evacuable")).To(BeTrue())
	NewWithT(t).Expect(hasTag(openstack.Labels{Tags: []string{"non-evacuable"}}, "evacuable")).To(BeFalse())
}

func TestSpareIsReservedWellAndNear(t *testing.T) {
	spare := func(name, zone, reason string) Host {
		return Host{Service: openstack.Service{Host: name, Zone: zone, Up: true, Disabled: true, Reason: reason}}
	}
	dead, evacuated := spare("dead", "az", "reserved"), spare("evacuated", "az", "HostEvacuation reserved/x")
	dead.Late, evacuated.Owner = true, "mark"
	hosts := []Host{
		dead, evacuated, spare("far", "other", "reserved"), spare("broken", "az", "unreserved"), spare("old", "az", "non-reserved"),
	}
	survey := Survey{Aggregates: []openstack.Aggregate{{Name: "gpu", Hosts: []string{"c0", "gpu"}}}}
	g, failed := NewWithT(t), spare("c0", "az", "")
	g.Expect(pickSpare(hosts, failed, survey)).To(BeEmpty())
	hosts = append(hosts, spare("plain", "az", "Reserved for HA"))
	g.Expect(pickSpare(hosts, failed, survey)).To(Equal("plain"))
	g.Expect(pickSpare(append(hosts, spare("gpu", "az", "reserved")), failed, survey)).To(Equal("gpu"))
}

func TestDumpPostponesTheFenceOnlyUpToMaxWait(t *testing.T) {
	settings := &v1alpha1.Kdump{Timeout: "30s", MaxWait: "10m"}
	for last, deadline := range map[int]int{-999: 30, 20: 50, 590: 600, 5000: 600} {
		NewWithT(t).Expect(DumpDeadline(settings, at(0), at(last))).To(Equal(at(deadline)))
	}
}
