//go:build !e2e

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// BenchmarkEvacuation measures an InstanceHA with the default settings, and Nova's default heartbeat:
// at rest, and when one host in a hundred crashes. Each host beats at its own offset, so they go stale at different
// points between two polls.
func BenchmarkEvacuation(b *testing.B) {
	const instancesEach = 50
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := startBenchmark(b)
			at := s.Simulate(b, "bench",
				sim.Options{Hosts: region.Hosts(size), Step: 500 * time.Millisecond, ReportInterval: 10 * time.Second})
			doomed, held := at.Region.Hosts()[:size/100], map[*sim.Host][]string{}
			for _, host := range doomed {
				for i := range instancesEach {
					held[host] = append(held[host], host.AddInstance(sim.InstanceSpec{Name: fmt.Sprint(host.Name, "-", i), OnVolume: true}))
				}
			}
			at.ApplyInstanceHA()
			at.AwaitReady(at.HA)
			var toFence, toEvacuate []float64
			for b.Loop() {
				atRest := at.MinuteAtRest(at.AdminTap)
				listings := slices.DeleteFunc(slices.Clone(atRest), func(r faultproxy.Request) bool { return !suite.ServicePolls(r) })
				b.ReportMetric(float64(len(atRest)), "requests/min-at-rest")
				b.ReportMetric(float64(len(atRest))/float64(len(listings)), "requests/poll")

				crashed := time.Now()
				for _, host := range doomed {
					host.Crash()
				}
				for _, host := range doomed {
					evacuation := at.AwaitEvacuation(host.Name, v1alpha1.EvacuationCompleted)
					stale, bmc := evacuation.Status.Record.LastHeartbeat.Add(at.HA.Spec.StaleAfter.Value()), at.Region.BMC(host.Name)
					asked := bmc.Requests(rack.Off)[0].At
					toFence = append(toFence, asked.Sub(stale).Seconds())
					toEvacuate = append(toEvacuate,
						at.Region.EvacuateCalls(held[host]...)[0].At.Sub(suite.FirstAfter(asked, bmc.Requests(rack.Read))).Seconds())
				}
				b.ReportMetric(time.Since(crashed).Seconds(), "s-to-all-back")
				at.Expect(at.Region.EvacuateCalls()).To(HaveLen(len(doomed) * instancesEach))
			}
			report := func(name string, seconds []float64, limit float64) {
				slices.Sort(seconds)
				b.ReportMetric(seconds[len(seconds)/2], "s-"+name+"-median")
				atMost(b, slices.Max(seconds), limit, "s-"+name+"-worst")
			}
			report("stale-to-fence", toFence, 5)
			report("off-to-evacuate", toEvacuate, 1)
			b.ReportMetric(s.PeakMemory(), "MiB-peak")
		})
	}
}
