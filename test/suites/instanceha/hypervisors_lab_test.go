//go:build e2e

package instanceha

import (
	"testing"
	"time"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
)

// takeHypervisors keeps its test from being parallel, so that no other scenario has an instance on a host that dies.
func takeHypervisors(t *testing.T) hypervisors {
	t.Helper()
	project.TakeLabHosts(t)
	bmcs := &region.BMCs{}
	hosts := bmcs.PlugLabHosts(t, "compute1", "compute2", "compute3")
	return hypervisors{
		BMCs: bmcs, cloud: suite.Cloud, staleAfter: 10 * time.Second,
		crash: func(host string) { hosts[host].Crash() },
		power: func(host string, on bool) { hosts[host].Power(on) },
	}
}
