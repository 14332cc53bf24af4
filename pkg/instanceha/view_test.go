package instanceha

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

var (
	epoch    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	defaults = v1alpha1.InstanceHASpec{
		StaleAfter: "30s", ThresholdPercent: 50, Evacuation: v1alpha1.EvacuationSettings{Workers: 8, Retries: new(int32(2)), Timeout: "5m"},
	}
)

func at(seconds int) time.Time { return epoch.Add(time.Duration(seconds) * time.Second) }

// watched is a region of the hosts c0 to c3, whose services are heard at each poll unless they have stopped.
type watched struct {
	detector
	// stopped has the time of the last heartbeat, by host or binary. skew is how far Nova's clock is ahead of ours.
	stopped map[string]int
	skew    time.Duration
	edit    func(*openstack.Service)
}

func (w *watched) pollAt(now int) *View {
	p := pollResult{begun: at(now), ended: at(now), date: at(now).Add(w.skew)}
	for _, name := range []string{openstack.BinaryScheduler, openstack.BinaryConductor, "c3", "c1", "c2", "c0"} {
		service := openstack.Service{ID: name, Host: name, Binary: name, Up: true, Updated: p.date}
		if len(name) == 2 {
			service.Binary = openstack.BinaryCompute
		}
		if last, found := w.stopped[name]; found && last < now {
			service.Updated = at(last).Add(w.skew)
		}
		if w.edit != nil {
			w.edit(&service)
		}
		if service.ID != "" {
			p.services = append(p.services, service)
		}
	}
	return w.see(p, &defaults)
}

// verdict is what would be done for c0.
func verdict(view *View) string {
	switch host, _ := view.Host("c0"); {
	case !host.Stale:
		return fmt.Sprint("late: ", host.Late)
	case view.Objection(host).Reason != "":
		return view.Objection(host).Reason
	}
	return "fence"
}

func TestOnlyASoundViewOfAStaleHostLeadsToAFence(t *testing.T) {
	on := func(host string, change func(*openstack.Service)) func(*openstack.Service) {
		return func(service *openstack.Service) {
			if service.Host == host {
				change(service)
			}
		}
	}
	for name, c := range map[string]struct {
		watched
		verdict string
	}{
		"heard of late":                 {watched{stopped: map[string]int{"c0": 90}}, "late: false"},
		"late":                          {watched{stopped: map[string]int{"c0": 70}}, "late: true"},
		"stale":                         {watched{stopped: map[string]int{"c0": 69}}, "fence"},
		"our clock is an hour ahead":    {watched{stopped: map[string]int{"c0": 90}, skew: -time.Hour}, "late: false"},
		"our clock is an hour behind":   {watched{stopped: map[string]int{"c0": 69}, skew: time.Hour}, "fence"},
		"half of the hosts":             {watched{stopped: map[string]int{"c0": 69, "c1": 69}}, "fence"},
		"others that are not yet stale": {watched{stopped: map[string]int{"c0": 69, "c1": 78, "c2": 79}}, v1alpha1.ReasonTooManyFailures},
		"schedulers": {
			watched{stopped: map[string]int{"c0": 69, openstack.BinaryScheduler: 79}}, v1alpha1.ReasonSchedulersDown,
		},
		"conductors": {
			watched{stopped: map[string]int{"c0": 69, openstack.BinaryConductor: 79}}, v1alpha1.ReasonConductorsDown,
		},
		"in maintenance": {watched{stopped: map[string]int{"c0": 69}, edit: on("c0", func(s *openstack.Service) { s.Disabled = true })},
			v1alpha1.ReasonHostDisabled},
		"disabled by Nova, which lost libvirt": {
			watched{
				stopped: map[string]int{"c0": 69}, edit: on("c0", func(s *openstack.Service) { s.Disabled, s.Reason = true, "AUTO: lost" }),
			},
			"fence",
		},
		"forced down but alive": {watched{edit: on("c0", func(s *openstack.Service) { s.ForcedDown, s.Up = true, false })}, "late: false"},
		"one in maintenance is no longer in service": {
			watched{stopped: map[string]int{"c0": 69, "c1": 69}, edit: on("c3", func(s *openstack.Service) { s.Disabled = true })},
			v1alpha1.ReasonTooManyFailures,
		},
		"one under evacuation still counts as failed": {
			watched{
				stopped: map[string]int{"c0": 69, "c1": 69},
				edit:    on("c3", func(s *openstack.Service) { s.Disabled, s.Owner = true, "mark" }),
			},
			v1alpha1.ReasonTooManyFailures,
		},
	} {
		c.pollAt(0)
		NewWithT(t).Expect(verdict(c.pollAt(100))).To(Equal(c.verdict), name)
	}
}

func TestHostsGetTimeToReportAfterAStartOrAnOutage(t *testing.T) {
	g := NewWithT(t)
	w := watched{stopped: map[string]int{"c0": -100}}
	g.Expect(verdict(w.pollAt(0))).To(Equal(v1alpha1.ReasonSettling))
	g.Expect(verdict(w.pollAt(31))).To(Equal("fence"))

	w.stopped["c1"], w.stopped["c2"] = 31, 31
	g.Expect(verdict(w.pollAt(70))).To(Equal(v1alpha1.ReasonTooManyFailures))
	w.stopped = map[string]int{"c0": -100}
	g.Expect(verdict(w.pollAt(80))).To(Equal(v1alpha1.ReasonSettling))
	g.Expect(verdict(w.pollAt(111))).To(Equal("fence"))

	fail := func(now int) {
		g.Expect(w.see(pollResult{begun: at(now), err: errors.New("down")}, &defaults).Settled).To(BeFalse())
	}
	fail(120)
	g.Expect(verdict(w.pollAt(122))).To(Equal("fence"), "one failed poll is no outage")
	fail(130)
	g.Expect(verdict(w.pollAt(150))).To(Equal(v1alpha1.ReasonSettling))
}

func TestNextPollComesWhenAHostWouldBeStale(t *testing.T) {
	w := watched{stopped: map[string]int{"c0": 43}}
	w.pollAt(0)
	w.pollAt(70)
	NewWithT(t).Expect(w.nextStale).To(Equal(at(73)))
	w.pollAt(74)
	NewWithT(t).Expect(w.nextStale).To(Equal(at(104)), "a host that is stale asks for no more polls")
}

func TestHeartbeatFromTheFutureStillGoesStale(t *testing.T) {
	w := watched{edit: func(service *openstack.Service) {
		if service.Host == "c0" {
			service.Updated = at(5000)
		}
	}}
	w.pollAt(0)
	NewWithT(t).Expect(verdict(w.pollAt(31))).To(Equal("fence"))
}

func TestHostsOfACellThatComesBackGetTimeToReport(t *testing.T) {
	w := watched{stopped: map[string]int{"c0": 0}}
	w.pollAt(0)
	w.edit = func(service *openstack.Service) {
		if service.Host == "c0" {
			service.ID = ""
		}
	}
	w.pollAt(100)
	w.edit = nil
	NewWithT(t).Expect([]string{verdict(w.pollAt(200)), verdict(w.pollAt(210)), verdict(w.pollAt(231))}).
		To(Equal([]string{"late: false", "late: false", "fence"}))
}

func TestHeartbeatThatMovesIsFreshWhateverItsDate(t *testing.T) {
	w := watched{edit: func(service *openstack.Service) {
		if service.Host == "c0" {
			service.Updated = service.Updated.Add(-time.Minute)
		}
	}}
	w.pollAt(0)
	w.pollAt(40)
	NewWithT(t).Expect(verdict(w.pollAt(50))).To(Equal("late: false"))
}
