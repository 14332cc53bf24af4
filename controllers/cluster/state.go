package cluster

import (
	"net/netip"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// resurveyPeriod is how soon a change that was made by hand, or a new availability zone, shows.
	resurveyPeriod = 10 * time.Minute
	// changeTimeout is how long a load balancer may be busy before Synced says so.
	changeTimeout = 5 * time.Minute
)

// state is what this process remembers of a cluster. It saves requests and paces retries; losing it is safe.
type state struct {
	// seen is the status but for its conditions and its record.
	seen v1alpha1.IronstackClusterStatus
	// networkOf is the inputs that the network in seen was made from, and topology the rest of what that showed.
	networkOf string
	topology  topology
	// unfiltered names the servers whose ports lack the managed groups.
	unfiltered []string
	// endpointFound is what the endpoint's task last came to.
	endpointFound *v1alpha1.APIServerStatus
	// pendingSince is when the load balancer's present changes began.
	pendingSince time.Time
	quiet        quietPeriod

	network, endpoint, members, bastion, serverGroups, teardown periodicTask
	// permission asks whether the control plane may hold the endpoint's address.
	permission periodicTask

	cloudProvider cloudProviderState
	services      servicesState

	// sent holds, by role, the time of the last create request whose reply was lost.
	sent map[role]time.Time
	// removed holds the roles that a teardown has finished with, and reported the duplicates and warnings that have had their event.
	removed  map[role]bool
	reported map[string]bool
	// startingOver says that a teardown is under way, for the generation startedOver.
	startingOver bool
	startedOver  int64
}

// stateOf starts from the status, if this process knows nothing yet.
func stateOf(pass *reconcile.Pass[*v1alpha1.IronstackCluster]) *state {
	known := reconcile.State[state](pass.Memory)
	if known.sent != nil {
		return known
	}
	*known = state{seen: *pass.Object.Status.DeepCopy(), sent: map[role]time.Time{}, removed: map[role]bool{}, reported: map[string]bool{}}
	if known.seen.OpenStack != nil {
		for _, each := range known.seen.OpenStack.Subnets {
			prefix, _ := netip.ParsePrefix(string(each.CIDR))
			known.topology.subnets = append(known.topology.subnets, subnet{id: each.ID, prefix: prefix})
		}
	}
	return known
}
