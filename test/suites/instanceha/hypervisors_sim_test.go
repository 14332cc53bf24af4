//go:build !e2e

package instanceha

import (
	"testing"
	"time"

	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
)

func takeHypervisors(t *testing.T) hypervisors {
	t.Helper()
	t.Parallel()
	started, cloud := suite.StartRegion(t, sim.Options{
		Hosts: []sim.HostSpec{{Name: "compute1", Zone: "az1"}, {Name: "compute2", Zone: "az1"}, {Name: "compute3", Zone: "az2"}},
	})
	return hypervisors{
		BMCs: started.BMCs, cloud: cloud, staleAfter: 5 * time.Second,
		crash: func(host string) { started.Host(host).Crash() },
		power: func(host string, on bool) { started.Host(host).Machine.SetPower(on) },
	}
}
