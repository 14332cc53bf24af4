package openstackserver

import (
	"context"
	"maps"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// adoptionRetry is the delay before another look at an instance that could not be adopted. It costs no request.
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
	holders, err := r.holdersOf(ctx, s, openstack.Instance{ID: string(s.server.Spec.Adopt.ID)})
	if err != nil {
		return reconcile.Failed(err)
	}
	if slices.ContainsFunc(holders, func(holder v1alpha1.OpenStackServer) bool {
		return holder.Namespace != s.server.Namespace && !s.server.CreationTimestamp.Before(&holder.CreationTimestamp)
	}) {
		return reconcile.Blocked(v1alpha1.ReasonAdoptionRefused,
			"instance %s is held by a server in another namespace", s.server.Spec.Adopt.ID).RetryAfter(adoptionRetry)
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
	case instance.Gone() || instance.ProjectID != s.session.ProjectScope().ProjectID:
		return refuse("does not exist in project " + s.session.ProjectScope().ProjectID)
	}
	holder, err := r.otherHolder(ctx, s, instance)
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case holder != "":
		return refuse("is held by " + holder)
	case instance.Mark.Owner != "" && instance.Mark.Owner != s.record.Mark:
		return refuse("carries the mark of another server: delete that one with deletionPolicy Retain or, " +
			"if it no longer exists, remove the instance's tag and metadata item ironstack-mark")
	case !r.reserve(s, id):
		return refuse("is being adopted by another server")
	}
	if outcome := s.updateRecord(ctx, func(record *serverRecord) { record.InstanceID = id }); !outcome.IsDone() {
		return outcome
	}
	s.Eventf("Adopted", "Adopted instance %s", id)
	return reconcile.Done()
}

// holdersOf returns the servers that have recorded an instance. Anyone can write a record,
// so one of another namespace counts only if the instance has its mark, or its server adopts that instance and has a way to it.
func (r *reconciler) holdersOf(ctx context.Context, s *scope, instance openstack.Instance) ([]v1alpha1.OpenStackServer, error) {
	var holders v1alpha1.OpenStackServerList
	if err := r.Client.List(ctx, &holders, client.MatchingFields{instanceIndex: instance.ID}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(holders.Items, func(holder v1alpha1.OpenStackServer) bool {
		if holder.Namespace == s.server.Namespace || store.Read(&holder).Mark == instance.Mark.Owner {
			return false
		}
		return holder.Spec.Adopt == nil || string(holder.Spec.Adopt.ID) != instance.ID || !r.sharesProject(ctx, s, &holder)
	}), nil
}

// sharesProject reports whether another namespace's server may adopt in the project that the pass has logged in to.
func (r *reconciler) sharesProject(ctx context.Context, s *scope, other *v1alpha1.OpenStackServer) bool {
	ref := other.Spec.IdentityRef
	if !r.connector.MayAdopt(ctx, ref).IsDone() {
		return false
	}
	if own := s.server.Spec.IdentityRef; ref.Type == v1alpha1.IdentityCluster && own.Type == ref.Type && own.Name == ref.Name {
		// This holds while the other is paused, too. The cloud's name and the region do not count, as a rival can spell them otherwise.
		return r.connector.IsLentTo(ctx, ref, other.Namespace)
	}
	return r.connector.RealmOf(credentials.HolderOf(other)) == s.session.Realm()
}

// otherHolder describes the server that has recorded an instance, without giving away names of another namespace.
func (r *reconciler) otherHolder(ctx context.Context, s *scope, instance openstack.Instance) (string, error) {
	holders, err := r.holdersOf(ctx, s, instance)
	if err != nil || len(holders) == 0 {
		return "", err
	}
	if holders[0].Namespace == s.server.Namespace {
		return "OpenStackServer " + holders[0].Name, nil
	}
	return "a server in another namespace", nil
}

// adoption is an instance within a namespace, or within a project. A tenant's own cloud can have an instance of any ID.
type adoption struct {
	id, namespace string
	realm         openstack.Realm
}

func (r *reconciler) reserve(s *scope, id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(s.server)
	wanted := []adoption{{id: id, namespace: s.server.Namespace}, {id: id, realm: s.session.Realm()}}
	for _, each := range wanted {
		if adopter, taken := r.adopters[each]; taken && adopter != key {
			return false
		}
	}
	for _, each := range wanted {
		r.adopters[each] = key
	}
	return true
}

func (r *reconciler) forgetAdoptions(key client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.adopters, func(_ adoption, adopter client.ObjectKey) bool { return adopter == key })
}
