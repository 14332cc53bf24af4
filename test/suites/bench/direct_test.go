//go:build e2e

package bench

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// BenchmarkFleet measures one-port servers that are made and deleted at once, against the same work by direct calls.
func BenchmarkFleet(b *testing.B) {
	s := startBenchmark(b)
	// The cloud's first answers are its slowest.
	s.Cloud.BootBatch(2).Delete()
	times, requests := map[string]float64{}, map[string]float64{}
	phase := func(name string, run func()) {
		begun := time.Now()
		run()
		times[name] += time.Since(begun).Seconds() / 2
		requests[name] += float64(len(s.RequestsSince(begun))) / suite.FleetSize / 2
	}
	direct := func() {
		var batch *project.Batch
		phase("create-direct", func() { batch = s.Cloud.BootBatch(suite.FleetSize) })
		phase("delete-direct", batch.Delete)
	}
	managed := func() {
		var fleet []client.Object
		phase("create", func() { fleet = s.MakeFleet(suite.FleetSize) })
		phase("delete", func() { s.Remove(fleet...) })
	}
	for b.Loop() {
		// In this order a cloud that gets slower, or quicker, favours neither.
		for _, run := range []func(){direct, managed, managed, direct} {
			run()
			s.Expect(s.Cloud.Inventory()).To(BeEmpty())
		}
	}
	for work, target := range map[string]float64{"create": 1.1, "delete": 1.2} {
		b.Logf("%s: %.1f s, and %.1f s by direct calls; %.2f requests a server", work, times[work], times[work+"-direct"], requests[work])
		atMost(b, times[work]/times[work+"-direct"], target, work+"-ratio")
	}
	b.ReportMetric(s.PeakMemory(), "MiB-peak")
}
