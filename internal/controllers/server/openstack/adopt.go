package openstack

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// adoptionRetry is the pause before another look at an instance that could not be adopted. It costs no request.
const adoptionRetry = 5 * time.Second

// permitAdoption runs in every pass, because a record can be written by hand, and identityRef can change after an adoption.
func (r *reconciler) permitAdoption(ctx context.Context, s *scope) reconcile.Outcome {
	if s.server.Spec.Adopt == nil {
		return reconcile.Done()
	}
	if outcome := r.connector.MayAdopt(ctx, s.server.Spec.IdentityRef); !outcome.IsDone() {
		return outcome
	}
	if s.server.Spec.IdentityRef.Type != v1alpha1.IdentityCluster || s.record.InstanceID == "" {
		return reconcile.Done()
	}
	var holders v1alpha1.OpenStackServerList
	if err := r.Client.List(ctx, &holders, client.MatchingFields{instanceIndex: string(s.server.Spec.Adopt.ID)}); err != nil {
		return reconcile.Failed(err)
	}
	if slices.ContainsFunc(holders.Items, func(holder v1alpha1.OpenStackServer) bool {
		return holder.Namespace != s.server.Namespace && !s.server.CreationTimestamp.Before(&holder.CreationTimestamp)
	}) {
		return reconcile.Blocked(v1alpha1.ReasonAdoptionRefused, "instance %s is held by a server in another namespace", s.server.Spec.Adopt.ID).RetryAfter(adoptionRetry)
	}
	return reconcile.Done()
}

// adopt records the instance that the spec names. It writes nothing to the cloud.
func (r *reconciler) adopt(ctx context.Context, s *scope) reconcile.Outcome {
	if s.server.Spec.Adopt == nil || s.record.InstanceID != "" {
		return reconcile.Done()
	}
	id := string(s.server.Spec.Adopt.ID)
	refuse := func(why string) reconcile.Outcome {
		return reconcile.Blocked(v1alpha1.ReasonAdoptionRefused, "instance %s %s", id, why).RetryAfter(adoptionRetry)
	}
	instance, outcome := s.read(ctx, id)
	switch {
	case !outcome.IsDone():
		return outcome
	case instance.Gone() || instance.ProjectID != s.session.Place().ProjectID:
		return refuse("does not exist in project " + s.session.Place().ProjectID)
	}
	holder, err := r.otherHolder(ctx, s.server, id)
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case holder != "":
		return refuse("is held by " + holder)
	case instance.Mark.Owner != "" && instance.Mark.Owner != s.record.Mark:
		return refuse("carries the mark of another server: delete that one with deletionPolicy Retain or, " +
			"if it no longer exists, remove the instance's tag and metadata item ironstack-mark")
	case !r.reserve(s.server, id):
		return refuse("is being adopted by another server")
	}
	if outcome := s.amend(ctx, func(record *v1alpha1.OpenStackServerRecord) { record.InstanceID = id }); !outcome.IsDone() {
		return outcome
	}
	s.Announce("Adopted", "Adopted instance %s", id)
	return reconcile.Done()
}

// otherHolder describes the server that has recorded an instance, without giving away names of another namespace.
func (r *reconciler) otherHolder(ctx context.Context, server *v1alpha1.OpenStackServer, id string) (string, error) {
	var holders v1alpha1.OpenStackServerList
	if err := r.Client.List(ctx, &holders, client.MatchingFields{instanceIndex: id}); err != nil || len(holders.Items) == 0 {
		return "", err
	}
	if holder := holders.Items[0]; holder.Namespace == server.Namespace {
		return "OpenStackServer " + holder.Name, nil
	}
	return "a server in another namespace", nil
}

func (r *reconciler) reserve(server *v1alpha1.OpenStackServer, id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(server)
	if adopter, taken := r.adopters[id]; taken {
		return adopter == key
	}
	r.adopters[id] = key
	return true
}
