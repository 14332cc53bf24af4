package cluster

import (
	"context"
	"encoding/json"
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/credentials"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

const (
	// resurveyPeriod is how soon a change that was made by hand, or a new availability zone, shows.
	resurveyPeriod = 10 * time.Minute
	// firstPoll and longestPoll bound the pauses while the cloud is at work.
	firstPoll, longestPoll = 500 * time.Millisecond, 5 * time.Second
	// changePatience is how long a load balancer may be busy before Ready says so.
	changePatience = 5 * time.Minute
	// queuePatience bounds the wait for a slot, should the turn be missed.
	queuePatience = 30 * time.Second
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
	// endpointFound is what the endpoint's chore last came to.
	endpointFound *v1alpha1.APIServerStatus
	// pendingSince is when the load balancer's present changes began.
	pendingSince time.Time

	network, endpoint, members, bastion, serverGroups, teardown chore

	// sent holds, by role, the time of the last create request whose reply was lost.
	sent map[role]time.Time
	// removed holds the roles that a teardown has finished with, and reported the twins that have had their event.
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
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.memories, key)
}

func holderOf(key client.ObjectKey) openstack.Holder {
	return openstack.Holder{Kind: kind, Namespace: key.Namespace, Name: key.Name}
}

// chore is a part of a cluster's upkeep that calls the cloud. However often the cluster is woken,
// it runs only when its inputs have changed or its time has come.
type chore struct {
	inputs  string
	session *openstack.Session
	outcome reconcile.Outcome
	due     time.Time
	// poll paces the looks at what is under way, and retry those at what has failed.
	poll, retry reconcile.Backoff
	outage      string
}

// fingerprint returns a text that changes when the inputs do.
func fingerprint[T any](inputs T) string {
	text, _ := json.Marshal(inputs)
	return string(text)
}

// run does a chore's steps if they are due, and else repeats what came of them.
func (s *scope) run(ctx context.Context, c *chore, inputs string, steps ...step) reconcile.Outcome {
	if c.inputs != inputs || c.session != s.session {
		*c = chore{inputs: inputs, session: s.session}
	}
	if left := time.Until(c.due); left > 0 {
		return c.outcome.RetryAfter(left)
	}
	if s.leave == nil {
		if s.leave, _ = s.session.Enter(s.holder); s.leave == nil {
			return reconcile.Waiting(v1alpha1.ReasonQueued, "waiting for other requests to this cloud").RetryAfter(queuePatience)
		}
	}
	s.tolerated = reconcile.Done()
	c.outcome = reconcile.Steps(ctx, s, steps...).Then(s.tolerated)
	if _, _, message := c.outcome.Condition(""); c.outcome.Reason() == v1alpha1.ReasonCloudUnavailable && message != c.outage {
		// Another request has failed than before, so the chore is getting on.
		c.outage, c.retry = message, reconcile.Backoff{}
	}
	if c.outcome.Reason() == v1alpha1.ReasonInternalError {
		return c.outcome
	}
	pause := c.pause()
	c.due = time.Now().Add(pause)
	return c.outcome.RetryAfter(pause)
}

func (c *chore) pause() time.Duration {
	switch {
	case c.outcome.IsDone():
		c.poll, c.retry = reconcile.Backoff{}, reconcile.Backoff{}
		return resurveyPeriod
	case !c.outcome.IsBlocked():
		return c.poll.Fail(firstPoll, longestPoll)
	case c.outcome.Reason() == v1alpha1.ReasonLoadBalancerError:
		return c.retry.Fail(credentials.FirstLongPause, credentials.LongestPause)
	}
	return c.retry.Fail(credentials.Pause(c.outcome))
}

// tolerate notes trouble that the rest of a chore does not depend on.
func (s *scope) tolerate(outcome reconcile.Outcome) { s.tolerated = s.tolerated.Then(outcome) }
