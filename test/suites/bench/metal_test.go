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
	"github.com/ironstack/ironstack/test/sim"
)

// BenchmarkHosts measures hosts that are enrolled and inspected, deployed, left at rest, and adopted after the loss of Ironic's database.
func BenchmarkHosts(b *testing.B) {
	for _, size := range []int{100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			m := startMeasuring(b)
			d := suite.AddRack(m.Scenario, 1000)
			d.Front.Always(faultproxy.All, func(call faultproxy.Call) {
				time.Sleep(latencyOf(call.Request))
				call.Forward(call)
			})
			machines := d.MountMany(size)
			phase := func(name, metric string, state suite.Labelled, work func()) {
				begun, cpu, before := time.Now(), cpuTime(m.Scenario), len(d.Front.Requests(faultproxy.All))
				work()
				d.Eventually(func(g Gomega) float64 { return m.Scrape(g, m.metrics).Sum(metric, state) }).Should(BeEquivalentTo(size))
				b.ReportMetric(time.Since(begun).Seconds(), "s-"+name)
				b.ReportMetric((cpuTime(m.Scenario)-cpu).Seconds()*1000/float64(size), "ms-CPU/host-"+name)
				b.ReportMetric(float64(len(d.Front.Requests(faultproxy.All))-before)/float64(size), "requests/host-"+name)
			}
			for b.Loop() {
				phase("enrol", "ironstack_hosts", suite.Labelled{"state": string(v1alpha1.HostFree)}, func() { d.Register(machines...) })
				phase("deploy", "ironstack_objects", suite.Labelled{"kind": "BareMetalServer", "ready": "True"}, func() {
					for _, machine := range machines {
						d.Ask(machine.Name())
					}
				})
				suite.Forget(machines...)
				atMost(b, float64(len(d.MinuteAtRest(d.Front)))/time.Minute.Seconds(), 1, "requests/s-at-rest")
				phase("adopt", "ironstack_objects", suite.Labelled{"kind": "BareMetalHost", "ready": "True"}, func() {
					d.Backend.LoseDatabase()
					d.Eventually(func() int {
						return len(slices.DeleteFunc(d.Backend.Nodes(), func(node sim.Node) bool {
							return node.ProvisionState != "active"
						}))
					}).Should(Equal(size))
				})
				d.ExpectUntouched(machines...)
			}
			b.ReportMetric(d.PeakMemory(), "MiB-peak")
		})
	}
}

// BenchmarkFreedSlot measures, with one deploy at a time, how long after one has ended the next is asked for.
func BenchmarkFreedSlot(b *testing.B) {
	d := suite.AddRack(startBenchmark(b), suite.SmallPage)
	d.Edit(d.Service, func() { d.Service.Spec.ProvisioningLimit = 1 })
	for b.Loop() {
		machines := d.MountMany(suite.SmallPage-1, "inspection: None")
		d.Offer(machines...)
		d.DeployOn(machines)
		var ends []time.Time
		for _, machine := range machines {
			journal := machine.Journal()
			ends = append(ends, journal[len(journal)-1].At)
		}
		slices.SortFunc(ends, time.Time.Compare)
		var sum, worst time.Duration
		for i, next := range d.Front.Requests(suite.Deploys)[1:] {
			delay := next.At.Sub(ends[i])
			sum, worst = sum+delay, max(worst, delay)
		}
		b.ReportMetric(sum.Seconds()/float64(len(machines)-1), "s-mean")
		b.ReportMetric(worst.Seconds(), "s-worst")
	}
}
