package bench

import (
	"testing"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func startBenchmark(b *testing.B) *suite.Scenario {
	b.Helper()
	s := suite.Prepare(b, suite.SharedManagement(b))
	s.StartManager("--namespace", s.Namespace)
	return s
}

// logMetric logs a figure too, because a benchmark that misses a target prints no metric.
func logMetric(b *testing.B, figure float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	b.Logf("%.3g %s", figure, unit)
}

// atMost reports a figure that has a target. It logs it too, because a benchmark that fails reports nothing.
func atMost(b *testing.B, figure, target float64, unit string) {
	b.Helper()
	logMetric(b, figure, unit)
	if figure > target {
		b.Errorf("that is above the target of %g", target)
	}
}

// BenchmarkNotice measures the worst case of a change behind our back: one that is asked for just after a poll.
func BenchmarkNotice(b *testing.B) {
	s := startBenchmark(b)
	measure := func(server *v1alpha1.OpenStackServer, unit, reason string, change func(id string)) {
		// The pause between these two polls is that of a project at rest.
		s.AwaitPolls(2)
		begun := time.Now()
		change(server.Status.InstanceID)
		s.AwaitReason(server, reason)
		b.ReportMetric(time.Since(begun).Seconds(), unit)
	}
	for b.Loop() {
		server := s.Running("web")
		measure(server, "s-to-show-stop", v1alpha1.ReasonInstanceStopped, s.Cloud.Stop)
		measure(server, "s-to-show-delete", v1alpha1.ReasonInstanceGone, s.Cloud.Delete)
		s.RemoveAll(server)
	}
}

// BenchmarkCluster measures a cluster without machines that has a network, groups and an endpoint of its own.
func BenchmarkCluster(b *testing.B) {
	for name, apiServer := range map[string]string{"Octavia": suite.ByBalancer, "Keepalived": suite.ByKeepalived} {
		b.Run(name, func(b *testing.B) {
			s := startBenchmark(b)
			phase := func(name string, run func()) {
				begun := time.Now()
				run()
				b.ReportMetric(time.Since(begun).Seconds(), "s-"+name)
				b.ReportMetric(float64(len(s.RequestsSince(begun))), "requests-"+name)
			}
			for b.Loop() {
				var c suite.WholeCluster
				phase("to-ready", func() { c = s.ProvisionedCluster(apiServer, suite.OwnNetwork, suite.OwnGroups) })
				s.KillManager()
				s.EraseStatus(c.IronstackCluster)
				phase("to-survey", func() {
					s.RestartManager()
					s.AwaitReady(c.IronstackCluster)
				})
				phase("to-gone", func() { s.Remove(c.Owner) })
			}
		})
	}
}
