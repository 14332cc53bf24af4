package instanceha

import (
	"time"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/region"
)

// hypervisors are a cloud that one test has to itself: compute1 and compute2 in az1, and compute3 in az2, with their BMCs.
type hypervisors struct {
	*region.BMCs
	cloud project.Cloud
	// crash ends a host's nova-compute, and leaves its power on.
	crash func(host string)
	// power is the switch on a host's case.
	power func(host string, on bool)
	// staleAfter suits the cloud's heartbeats.
	staleAfter time.Duration
}
