//go:build !e2e

package suites

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/tap"
)

// BenchmarkHostsAtRest measures what 1,000 free hosts cost Ironic.
func BenchmarkHostsAtRest(b *testing.B) {
	const size = 1000
	d := addRack(startBenchmark(b), size)
	for b.Loop() {
		begun := time.Now()
		d.register(d.mountMany(size, "inspection: None")...)
		d.Eventually(func() int {
			return len(slices.DeleteFunc(d.allHosts(), func(host v1alpha1.BareMetalHost) bool {
				return strings.HasPrefix(readiness(&host), v1alpha1.ReasonReady+":")
			}))
		}).WithTimeout(15 * time.Minute).WithPolling(5 * time.Second).Should(BeZero())
		b.ReportMetric(time.Since(begun).Seconds(), "s-to-ready")
		b.ReportMetric(float64(len(d.front.Requests(tap.All)))/size, "requests/host-to-ready")
		b.ReportMetric(float64(len(d.minuteAtRest(d.front)))/time.Minute.Seconds(), "requests/s-at-rest")
	}
	d.reportPeakMemory(b)
}

// BenchmarkFreedSlot measures, with one deploy at a time, how long after one has ended the next is asked for.
func BenchmarkFreedSlot(b *testing.B) {
	d := addRack(startBenchmark(b), smallPage)
	d.edit(d.service, func() { d.service.Spec.ProvisioningLimit = 1 })
	for b.Loop() {
		machines := d.mountMany(smallPage-1, "inspection: None")
		d.offer(machines...)
		d.deployOn(machines)
		var ends []time.Time
		for _, machine := range machines {
			journal := machine.Journal()
			ends = append(ends, journal[len(journal)-1].At)
		}
		slices.SortFunc(ends, time.Time.Compare)
		var sum, worst time.Duration
		for i, next := range d.front.Requests(deploys)[1:] {
			delay := next.At.Sub(ends[i])
			sum, worst = sum+delay, max(worst, delay)
		}
		b.ReportMetric(sum.Seconds()/float64(len(machines)-1), "s-mean")
		b.ReportMetric(worst.Seconds(), "s-worst")
	}
}
