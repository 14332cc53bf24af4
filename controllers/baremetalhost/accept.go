package baremetalhost

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// accept records the host's BMC and MAC before Ironic hears of them. The host that has them first keeps them.
func (r *reconciler) accept(ctx context.Context, s *scope) reconcile.Outcome {
	wanted, address, err := wantedIdentity(s.host)
	if err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "bmc.address: %v", err)
	}
	s.enrolment.Address = address
	if wanted == recordedIdentity(s.host) {
		return reconcile.Done()
	}
	if s.record.BMC == "" && !s.link.Ironic.DeletionTimestamp.IsZero() {
		return reconcile.Blocked(v1alpha1.ReasonIronicNotFound, "Ironic %s is being deleted", s.link.Ironic.Name)
	}
	if outcome := r.reserve(ctx, s, wanted); !outcome.IsDone() {
		return outcome
	}
	outcome := s.updateRecord(ctx, func(record *baremetal.Record) {
		// A new address may be that of another machine, which runs.
		switch moved := record.BMC != "" && record.BMC != wanted.bmc; {
		case moved && (record.IsBeingReleased() || record.State == v1alpha1.HostDeploying):
			record.LetGo(s.host)
		case moved && !record.MayHoldSystem():
			record.Enter(baremetal.Unseen)
		}
		record.RememberMachine(&s.host.Spec)
		record.BMC, record.BootMAC = wanted.bmc, wanted.mac
		if record.PreviousBMC == record.BMC || !record.MayHoldSystem() {
			record.TrustBMC()
		}
	})
	if !outcome.IsDone() {
		r.disown(client.ObjectKeyFromObject(s.host))
	}
	return outcome
}

func (r *reconciler) reserve(ctx context.Context, s *scope, wanted identity) reconcile.Outcome {
	own := client.ObjectKeyFromObject(s.host)
	r.accepting.Lock()
	defer r.accepting.Unlock()
	rivals := map[client.ObjectKey]identity{}
	for _, key := range wanted.keys() {
		var hosts v1alpha1.BareMetalHostList
		if err := r.Client.List(ctx, &hosts, client.MatchingFields{identityIndex: key}, client.UnsafeDisableDeepCopy); err != nil {
			return reconcile.Failedf("looking for duplicates: %w", err)
		}
		for i := range hosts.Items {
			rivals[client.ObjectKeyFromObject(&hosts.Items[i])] = recordedIdentity(&hosts.Items[i])
		}
	}
	for key, latest := range r.accepted {
		// An entry outlives its host for a moment.
		if wanted.clash(latest) != "" && r.Client.Get(ctx, key, &v1alpha1.BareMetalHost{}) == nil {
			rivals[key] = latest
		}
	}
	for key, rival := range rivals {
		switch shared := wanted.clash(rival); {
		case key == own || shared == "":
		case key.Namespace == own.Namespace:
			return reconcile.Blocked(v1alpha1.ReasonDuplicateHost, "host %s has %s", key.Name, shared)
		default:
			// Anyone can write a record, so it counts only in a namespace that the Ironic admits.
			if admitted, err := baremetal.Admits(ctx, r.Client, s.link.Ironic, key.Namespace); err != nil {
				return reconcile.Failed(err)
			} else if admitted {
				return reconcile.Blocked(v1alpha1.ReasonDuplicateHost, "a host of another namespace has %s", shared)
			}
		}
	}
	r.accepted[own] = wanted
	return reconcile.Done()
}

func (r *reconciler) disown(key client.ObjectKey) {
	r.accepting.Lock()
	defer r.accepting.Unlock()
	delete(r.accepted, key)
}
