//go:build !e2e

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// BenchmarkScale measures servers in projects of a hundred: up to Ready, at rest, and through a restart. It fails where a target is missed.
func BenchmarkScale(b *testing.B) {
	var smallCPU time.Duration
	for _, size := range []int{500, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			m, projects := startMeasuring(b), size/100
			c := m.addCloud(projects)
			for b.Loop() {
				used := m.measure(c, func() {
					c.addServers("web", size)
					c.awaitAllReady()
				})
				cpu := used.cpu / time.Duration(size)
				logMetric(b, used.time.Seconds(), "s-to-ready")
				logMetric(b, cpu.Seconds()*1000, "ms-CPU/server")
				atMost(b, float64(len(used.requests))/float64(size), 4, "requests/server")
				atMost(b, float64(used.writes-size)/float64(size), 8, "writes/server")
				if smallCPU != 0 {
					atMost(b, float64(cpu)/float64(smallCPU), 1.3, "CPU-ratio")
				}
				smallCPU = cpu

				// Two minutes hold one of the collections that Go forces.
				rest := m.measure(c, func() { c.awaitTime(2 * time.Minute) })
				atMost(b, float64(rest.writes), 0, "writes-at-rest")
				atMost(b, float64(len(rest.requests))/rest.time.Minutes()/float64(projects), 8, "requests/min/project-at-rest")
				atMost(b, 100*rest.cpu.Seconds()/rest.time.Seconds(), 2, "%core-at-rest")
				atMost(b, m.PeakMemory(), 300, "MiB-peak")

				m.KillManager()
				restart := m.measure(c, func() {
					m.RestartManager()
					m.awaitIdle(size)
				})
				logMetric(b, restart.time.Seconds(), "s-restart")
				logMetric(b, float64(len(restart.requests))/float64(projects), "requests/project-restart")
				atMost(b,
					float64(restart.writes+len(slices.DeleteFunc(restart.requests, func(r faultproxy.Request) bool {
						return !faultproxy.Writes(r)
					}))), 0, "writes-restart")
				atMost(b, m.PeakMemory(), 300, "MiB-peak-restart")
				c.expectOneInstanceEach()
			}
		})
	}
}

// BenchmarkSickCloud measures an outage of a cloud with 50 projects that all want more servers, beside a cloud that is well.
func BenchmarkSickCloud(b *testing.B) {
	const projects, batch, outage, onset = 50, 100, 2 * time.Minute, 20 * time.Second
	// A request that hangs is never answered, even when the outage is over.
	for name, fault := range map[string]faultproxy.Fault{
		"503": faultproxy.Answer(http.StatusServiceUnavailable, ""), "hang": faultproxy.Hang(nil),
	} {
		b.Run(name, func(b *testing.B) {
			m := startMeasuring(b)
			sick, well := m.addCloud(projects), m.addCloud(1)
			grow := func(name string) time.Duration {
				return m.measure(well, func() {
					well.addServers(name, batch)
					well.awaitAllReady()
				}).time
			}
			for b.Loop() {
				sick.addServers("old", batch)
				sick.awaitAllReady()
				alone := grow("alone")

				begun, end := time.Now(), sick.fail(fault)
				sick.addServers("new", batch)
				atMost(b, grow("beside").Seconds()/alone.Seconds(), 1.2, "time-ratio-of-well-cloud")
				well.awaitTime(outage - time.Since(begun))
				end()
				ended := time.Now()
				rate := func(from, to time.Time) float64 {
					return float64(len(sick.proxy.Requests(func(r faultproxy.Request) bool {
						return r.At.After(from) && r.At.Before(to)
					}))) / to.Sub(from).Seconds()
				}
				b.ReportMetric(rate(begun, begun.Add(onset)), "requests/s-at-onset")
				atMost(b, rate(begun.Add(onset), ended), 1.2, "requests/s")

				sick.awaitAllReady()
				b.ReportMetric(time.Since(ended).Seconds(), "s-to-all-ready")
				resumed := sick.proxy.Requests(func(r faultproxy.Request) bool { return r.At.After(ended) && suite.Polls(r) })
				m.Expect(resumed).NotTo(BeEmpty())
				atMost(b, resumed[0].At.Sub(ended).Seconds(), 10, "s-to-first-poll")
				sick.expectOneInstanceEach()
			}
		})
	}
}
