//go:build !e2e

package suites

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim"
)

// BenchmarkHosts measures hosts that are enrolled and inspected, deployed, left at rest, and adopted after the loss of Ironic's database.
func BenchmarkHosts(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			m := startMeasuring(b)
			d := addRack(m.scenario, 1000)
			d.front.Always(faultproxy.All, func(call faultproxy.Call) {
				time.Sleep(latencyOf(call.Request))
				call.Forward(call)
			})
			machines := d.mountMany(size)
			phase := func(name, metric string, state labelled, work func()) {
				begun, cpu, before := time.Now(), m.cpuTime(), len(d.front.Requests(faultproxy.All))
				work()
				d.Eventually(func(g Gomega) float64 { return m.scrape(g, m.metrics).sum(metric, state) }).Should(BeEquivalentTo(size))
				b.ReportMetric(time.Since(begun).Seconds(), "s-"+name)
				b.ReportMetric((m.cpuTime()-cpu).Seconds()*1000/float64(size), "ms-CPU/host-"+name)
				b.ReportMetric(float64(len(d.front.Requests(faultproxy.All))-before)/float64(size), "requests/host-"+name)
			}
			for b.Loop() {
				phase("enrol", "ironstack_hosts", labelled{"state": string(v1alpha1.HostFree)}, func() { d.register(machines...) })
				phase("deploy", "ironstack_objects", labelled{"kind": "BareMetalServer", "ready": "True"}, func() {
					for _, machine := range machines {
						d.ask(machine.Name())
					}
				})
				forget(machines...)
				atMost(b, float64(len(d.minuteAtRest(d.front)))/time.Minute.Seconds(), 1, "requests/s-at-rest")
				phase("adopt", "ironstack_objects", labelled{"kind": "BareMetalHost", "ready": "True"}, func() {
					d.backend.LoseDatabase()
					d.Eventually(func() int {
						return len(slices.DeleteFunc(d.backend.Nodes(), func(node sim.Node) bool {
							return node.ProvisionState != "active"
						}))
					}).Should(Equal(size))
				})
				d.expectUntouched(machines...)
			}
			b.ReportMetric(d.peakMemory(), "MiB-peak")
		})
	}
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
