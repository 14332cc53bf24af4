package cluster

import (
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

const (
	// resurveyPeriod is how soon a change that was made by hand, or a new availability zone, shows.
	resurveyPeriod = 10 * time.Minute
	// firstPoll and longestPoll bound the pauses while the cloud is at work.
	firstPoll, longestPoll = 500 * time.Millisecond, 5 * time.Second
	// changeTimeout is how long a load balancer may be busy before Synced says so.
	changeTimeout = 5 * time.Minute
)

// memory is what this process remembers of a cluster. It saves requests and paces retries; losing it is safe.
type memory struct {
	uid  types.UID
	born time.Time
	// seen is the status but for its conditions and its record.
	seen v1alpha1.IronstackClusterStatus
	// networkOf is the inputs that the network in seen was made from, and topology the rest of what that showed.
	networkOf string
	topology  topology
	// unfiltered names the servers whose ports lack the managed groups.
	unfiltered []string
	// endpointFound is what the endpoint's chore last came to.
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
	// removed holds the roles that a teardown has finished with, and reported the twins and warnings that have had their event.
	removed  map[role]bool
	reported map[string]bool
	// startingOver says that a teardown is under way, for the generation startedOver.
	startingOver bool
	startedOver  int64
}

func (r *reconciler) memoryOf(cluster *v1alpha1.IronstackCluster) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(cluster)
	if known := r.memories[key]; known != nil && known.uid == cluster.UID {
		return known
	}
	m := &memory{
		uid: cluster.UID, born: time.Now(), seen: *cluster.Status.DeepCopy(),
		sent: map[role]time.Time{}, removed: map[role]bool{}, reported: map[string]bool{},
	}
	if m.seen.OpenStack != nil {
		for _, known := range m.seen.OpenStack.Subnets {
			prefix, _ := netip.ParsePrefix(string(known.CIDR))
			m.topology.subnets = append(m.topology.subnets, subnet{id: known.ID, prefix: prefix})
		}
	}
	r.memories[key] = m
	return m
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.connector.Disconnect(holderOf(key))
	r.connector.Disconnect(cloudProviderHolder(holderOf(key)))
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.memories, key)
}

func holderOf(key client.ObjectKey) openstack.ObjectRef {
	return openstack.ObjectRef{Kind: kind, Namespace: key.Namespace, Name: key.Name}
}
