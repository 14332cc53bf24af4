package suites

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func startBenchmark(b *testing.B) *scenario {
	b.Helper()
	s := prepare(b, world.management)
	s.startManager("--namespace", s.namespace)
	return s
}

// peakMemory is the manager's, in MiB.
func (s *scenario) peakMemory() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.manager.PID()))
	s.Expect(err).NotTo(HaveOccurred())
	kibibytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kibibytes / 1024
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
		s.awaitPolls(2)
		begun := time.Now()
		change(server.Status.InstanceID)
		s.awaitReason(server, reason)
		b.ReportMetric(time.Since(begun).Seconds(), unit)
	}
	for b.Loop() {
		server := s.running("web")
		measure(server, "s-to-show-stop", v1alpha1.ReasonInstanceStopped, s.cloud.Stop)
		measure(server, "s-to-show-delete", v1alpha1.ReasonInstanceGone, s.cloud.Delete)
		s.removeAll(server)
	}
}

// BenchmarkCluster measures a cluster without machines that has a network, groups and an endpoint of its own.
func BenchmarkCluster(b *testing.B) {
	for name, apiServer := range map[string]string{"Octavia": byBalancer, "Keepalived": byKeepalived} {
		b.Run(name, func(b *testing.B) {
			s := startBenchmark(b)
			phase := func(name string, run func()) {
				begun := time.Now()
				run()
				b.ReportMetric(time.Since(begun).Seconds(), "s-"+name)
				b.ReportMetric(float64(len(s.requestsSince(begun))), "requests-"+name)
			}
			for b.Loop() {
				var c wholeCluster
				phase("to-ready", func() { c = s.provisionedCluster(apiServer, ownNetwork, ownGroups) })
				s.killManager()
				s.eraseStatus(c.IronstackCluster)
				phase("to-survey", func() {
					s.restartManager()
					s.awaitReady(c.IronstackCluster)
				})
				phase("to-gone", func() { s.remove(c.owner) })
			}
		})
	}
}
