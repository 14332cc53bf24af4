package baremetalserver

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

// mostFailedHosts keeps one bad image from setting a whole rack aside.
const mostFailedHosts = 3

// findHost looks for the server's claim. That there is none is believed only of the API server itself.
func (r *reconciler) findHost(ctx context.Context, s *scope) reconcile.Outcome {
	var hosts v1alpha1.BareMetalHostList
	err := r.Client.List(ctx, &hosts, client.InNamespace(scheduler.HostNamespace(s.server)),
		client.MatchingFields{baremetal.ClaimIndex: s.key()})
	if err != nil {
		return reconcile.Failedf("listing the hosts: %w", err)
	}
	for i := range hosts.Items {
		// Without a name on record, the claim may be one that was just given up, or the record may be from an older backup.
		if name := hosts.Items[i].Name; name == s.record.Host && s.takeIfClaimed(&hosts.Items[i]) {
			return reconcile.Done()
		} else if s.record.Host == "" {
			if outcome := r.readHost(ctx, s, name); !outcome.IsDone() {
				return outcome
			} else if s.host != nil {
				return s.updateRecord(ctx, func(known *serverRecord) { known.Host = name })
			}
		}
	}
	if s.record.Host == "" {
		return reconcile.Done()
	}
	return r.readHost(ctx, s, s.record.Host)
}

func (r *reconciler) readHost(ctx context.Context, s *scope, name string) reconcile.Outcome {
	live := &v1alpha1.BareMetalHost{}
	err := r.APIReader.Get(ctx, client.ObjectKey{Namespace: scheduler.HostNamespace(s.server), Name: name}, live)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading host %s: %w", name, err)
	}
	s.takeIfClaimed(live)
	s.leftOccupied = baremetal.ReadRecord(live).State == v1alpha1.HostOccupied
	s.leftUnerased = baremetal.ReadRecord(live).FailedErasing()
	return reconcile.Done()
}

// claim gives a server that has never run one host. The server's record names the host first, so it can never come to hold two.
func (r *reconciler) claim(ctx context.Context, s *scope) reconcile.Outcome {
	if s.host != nil {
		return reconcile.Done()
	}
	baremetal.Disconnect(s.Memory)
	if s.record.Deployed {
		// The host may come back in a restore.
		return reconcile.Blocked(v1alpha1.ReasonHostLost,
			"host %s is gone or no longer this server's, and is not taken back: "+
				"delete the server, and adopt the host with a new one if it still runs", s.record.Host)
	}
	if outcome := s.updateRecord(ctx, func(known *serverRecord) {
		if s.leftUnerased && known.Host != "" {
			known.FailedHosts = withLast(known.FailedHosts, known.Host)
		}
		known.Host = ""
	}); !outcome.IsDone() {
		return outcome
	}
	wanted, err := scheduler.NewDemand(s.server)
	if err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "hostSelector: %v", err)
	}
	seen, err := r.readRack(ctx, r.Client, s.server)
	if err != nil {
		return reconcile.Failed(err)
	}
	candidates, outcome := seen.Candidates(s.server)
	if !outcome.IsDone() {
		return outcome
	}
	if s.server.Spec.Adopt != nil {
		return r.adopt(ctx, s, wanted, candidates[0])
	}
	if outcome := s.checkFailures(candidates); !outcome.IsDone() {
		return outcome
	}
	chosen, outcome := r.choose(ctx, s, wanted, seen, candidates)
	if !outcome.IsDone() {
		return outcome
	}
	outcome = r.take(ctx, s, chosen, func(held *baremetal.Record) { held.ReuseGroup = wanted.Group() })
	if !outcome.IsDone() {
		r.unchoose(client.ObjectKeyFromObject(chosen))
	}
	return outcome
}

// checkFailures stops a server that has failed on several hosts, until an admin returns or deletes one of them.
func (s *scope) checkFailures(candidates []*v1alpha1.BareMetalHost) reconcile.Outcome {
	var failed []string
	var why string
	for _, candidate := range candidates {
		if !slices.Contains(s.record.FailedHosts, candidate.Name) {
			continue
		}
		if aside := baremetal.ReadRecord(candidate).SetAside; aside != "" {
			failed, why = append(failed, candidate.Name), max(why, aside)
		}
	}
	slices.Sort(failed)
	if len(failed) < mostFailedHosts {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonDeployFailed,
		"the hosts %s were set aside, so the image or the agent is the likely cause, and no other is tried until one is returned: %s",
		strings.Join(failed, ", "), why)
}

func (r *reconciler) choose(
	ctx context.Context, s *scope, wanted scheduler.Demand, seen scheduler.Rack, candidates []*v1alpha1.BareMetalHost,
) (*v1alpha1.BareMetalHost, reconcile.Outcome) {
	wanted.Loans = seen.CountLoans(scheduler.NonePicked)
	if best, whyNone := wanted.Choose(candidates, scheduler.NonePicked); best == nil {
		return nil, reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "%s", whyNone)
	}
	// A server that could not deploy is not to hold a host.
	if _, outcome := r.readUserData(ctx, s); !outcome.IsDone() {
		return nil, outcome
	}
	r.choosing.Lock()
	defer r.choosing.Unlock()
	wanted.Loans = seen.CountLoans(func(candidate *v1alpha1.BareMetalHost) bool {
		return r.chosen[client.ObjectKeyFromObject(candidate)] == pick{candidate.ResourceVersion, s.server.Namespace}
	})
	best, whyNone := wanted.Choose(candidates, func(candidate *v1alpha1.BareMetalHost) bool {
		return r.chosen[client.ObjectKeyFromObject(candidate)].version == candidate.ResourceVersion
	})
	if best == nil {
		// The other's claim may yet fail.
		return nil, reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "%s", whyNone).RetryAfter(recountDelay)
	}
	r.chosen[client.ObjectKeyFromObject(best)] = pick{best.ResourceVersion, s.server.Namespace}
	return best, reconcile.Done()
}

func (r *reconciler) unchoose(key client.ObjectKey) {
	r.choosing.Lock()
	defer r.choosing.Unlock()
	delete(r.chosen, key)
}

func (r *reconciler) take(ctx context.Context, s *scope, chosen *v1alpha1.BareMetalHost, also func(*baremetal.Record)) reconcile.Outcome {
	if outcome := s.updateRecord(ctx, func(known *serverRecord) { known.Host = chosen.Name }); !outcome.IsDone() {
		return outcome
	}
	outcome := r.updateHost(ctx, s, chosen, func(held *baremetal.Record) {
		held.Claim, held.ClaimMark = s.key(), s.record.Mark
		also(held)
	})
	if outcome.IsDone() {
		s.Eventf("Claimed", "Claimed host %s", chosen.Name)
	}
	return outcome
}

// adopt takes an occupied host, or one whose claim is that of an earlier server of this name.
func (r *reconciler) adopt(ctx context.Context, s *scope, wanted scheduler.Demand, candidate *v1alpha1.BareMetalHost) reconcile.Outcome {
	found, why := baremetal.ReadRecord(candidate), wanted.WhyElsewhere(candidate)
	switch unavailable := scheduler.WhyUnavailable(candidate); {
	case why != "":
	case found.DataKeptFor != "" && found.DataKeptFor != s.server.Namespace:
		why = scheduler.OthersData
	case found.Claim == s.key() && found.State == v1alpha1.HostDeployed:
		why = scheduler.WhyWithheld(candidate)
	case unavailable == "":
		why = "free, and runs nothing"
	case unavailable != scheduler.Occupied:
		why = unavailable
	case candidate.Namespace != s.server.Namespace && found.DataKeptFor == "":
		why = "another namespace's, and lacks the annotation " + v1alpha1.DataKeptForAnnotation + "=" +
			scheduler.Obstacle(s.server.Namespace)
	}
	if why == scheduler.NotReady {
		return reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "host %s is %s", candidate.Name, why)
	} else if why != "" {
		return reconcile.Blocked(v1alpha1.ReasonAdoptionRefused, "host %s is %s", candidate.Name, why)
	}
	return r.take(ctx, s, candidate, func(held *baremetal.Record) {
		held.Enter(v1alpha1.HostDeployed)
		held.DataKeptFor, held.ReuseGroup = s.server.Namespace, wanted.Group()
	})
}

// noteDeployment binds the server to its host for good.
func (r *reconciler) noteDeployment(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.Deployed || s.hostRecord.State != v1alpha1.HostDeployed {
		return reconcile.Done()
	}
	outcome := s.updateRecord(ctx, func(known *serverRecord) { known.Deployed, known.FailedHosts = true, nil })
	if outcome.IsDone() && s.server.Spec.Adopt == nil {
		s.Eventf("Deployed", "Host %s has the image", s.host.Name)
	}
	return outcome
}

func isTrue(condition *metav1.Condition) bool {
	return condition != nil && condition.Status == metav1.ConditionTrue
}
