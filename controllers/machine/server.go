package machine

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers"
)

func (r *reconciler) ownerOf(s *scope) servers.Owner {
	return servers.Owner{Client: r.Client, Object: s.machine}
}

func (s *scope) newServer() (v1alpha1.Server, reconcile.Outcome) {
	if servers.IsOnBareMetal(s.machine) {
		return newBareMetalServer(s.machine, s.owner), reconcile.Done()
	}
	return s.newOpenStackServer()
}

// userDataOf is nil for a Machine that gives an empty name for its bootstrap data.
func userDataOf(owner *clusterv1.Machine) *v1alpha1.LocalReference {
	if name := *owner.Spec.Bootstrap.DataSecretName; name != "" {
		return &v1alpha1.LocalReference{Name: v1alpha1.ObjectName(name)}
	}
	return nil
}

func (r *reconciler) findServer(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	s.server, err = servers.OfIronstackMachine(ctx, r.Client, s.machine)
	if err != nil {
		return reconcile.Failed(err)
	}
	switch name := servers.NameOf(s.machine); {
	case s.server != nil:
		return reconcile.Done()
	case s.machine.Spec.ProviderID != "":
		// A Machine's Node is set once, so another instance could never take its place.
		return reconcile.Blocked(v1alpha1.ReasonServerGone, "server %s no longer exists, and is not made again: delete the Machine", name)
	case s.machine.Spec.ServerRef != nil:
		return reconcile.Waiting(v1alpha1.ReasonWaitingForServer, "serverRef: server %s does not exist", name)
	}
	return reconcile.Done()
}

func (s *scope) awaitOwners() reconcile.Outcome {
	switch {
	case s.owner == nil:
		return reconcile.Waiting(v1alpha1.ReasonWaitingForMachine, "no Machine owns this object yet")
	case s.cluster == nil:
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "Cluster %s does not exist", s.owner.Spec.ClusterName)
	case !s.owner.DeletionTimestamp.IsZero():
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "Machine %s is being deleted", s.owner.Name)
	}
	return reconcile.Done()
}

func (r *reconciler) createServer(ctx context.Context, s *scope) reconcile.Outcome {
	if s.server != nil {
		return reconcile.Done()
	}
	switch outcome := s.awaitOwners(); {
	case !outcome.IsDone():
		return outcome
	case !ptr.Deref(s.cluster.Status.Initialization.InfrastructureProvisioned, false):
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "the infrastructure of Cluster %s is not ready", s.cluster.Name)
	case s.owner.Spec.Bootstrap.DataSecretName == nil:
		return reconcile.Waiting(v1alpha1.ReasonWaitingForBootstrapData, "Machine %s has no bootstrap data yet", s.owner.Name)
	}
	server, outcome := s.newServer()
	if !outcome.IsDone() {
		return outcome
	}
	r.claim(s, server)
	outcome = r.ownerOf(s).Create(ctx, server)
	if outcome.IsDone() {
		s.server = server
	}
	return outcome
}

// holdServer binds a standalone server, and puts back on any what a restore or an edit has dropped.
func (r *reconciler) holdServer(ctx context.Context, s *scope) reconcile.Outcome {
	name, noted := s.server.GetName(), s.server.GetAnnotations()
	holder, createdBy := noted[v1alpha1.MachineAnnotation], noted[v1alpha1.CreatedByAnnotation]
	switch bound := s.machine.Spec.ServerRef != nil; {
	case !bound && !r.hasCreated(s):
		return reconcile.Blocked(v1alpha1.ReasonServerTaken,
			"server %s exists, and was not made by this machine: rename one, or bind it with serverRef", name)
	case bound && createdBy != "":
		return reconcile.Blocked(v1alpha1.ReasonServerTaken, "server %s belongs to %s", name, createdBy)
	case bound && holder != "" && holder != s.machine.Name:
		return reconcile.Blocked(v1alpha1.ReasonServerTaken, "server %s is held by %s %s", name, kind, holder)
	case bound && holder == "" && !s.server.GetDeletionTimestamp().IsZero():
		return reconcile.Waiting(v1alpha1.ReasonWaitingForServer, "server %s is being deleted", name)
	case bound && holder == "":
		if outcome := s.awaitOwners(); !outcome.IsDone() {
			return outcome
		}
	case !bound:
		if outcome := r.ConfirmOwner(ctx, s.server, s.machine); !outcome.IsDone() {
			return outcome
		}
	}
	return r.patchServer(ctx, s, func() {
		r.claim(s, s.server)
		followCredentials(s.server, s.machine, s.infrastructure)
	})
}

func (r *reconciler) hasCreated(s *scope) bool {
	return s.machine.Spec.ServerRef == nil && r.ownerOf(s).HasCreated(s.server)
}

// claim puts the machine's name on a server. One that it has only bound stays its user's, and comes only under the cluster's pause.
func (r *reconciler) claim(s *scope, server v1alpha1.Server) {
	reconcile.Annotate(server, map[string]string{v1alpha1.MachineAnnotation: s.machine.Name})
	if s.machine.Spec.ServerRef == nil {
		r.ownerOf(s).Claim(server)
	} else {
		r.ownerOf(s).PassOnLabels(server, clusterv1.ClusterNameLabel)
	}
}

// patchServer saves a change unless the server has changed since it was read, so two machines cannot both take it.
func (r *reconciler) patchServer(ctx context.Context, s *scope, change func()) reconcile.Outcome {
	return reconcile.Check(reconcile.Edit(ctx, r.Client, s.server, change))
}

// mirrorStatus repeats what the server reports, without asking what kind it is.
func (r *reconciler) mirrorStatus(ctx context.Context, s *scope) reconcile.Outcome {
	name, reported, ready := s.server.GetName(), s.server.GetServerStatus(), servers.Health(s.server)
	machine := s.machine
	if known := machine.Spec.ProviderID; known != "" && reported.ProviderID != "" && known != reported.ProviderID {
		return reconcile.Blocked(v1alpha1.ReasonServerGone,
			"server %s now is %s, not %s: delete the Machine", name, reported.ProviderID, known)
	}
	if ready == nil {
		return servers.Readiness(s.server).AsUnknown()
	}
	if reported.ProviderID != "" {
		machine.Status.FailureDomain, machine.Status.Addresses = reported.FailureDomain, nil
		for _, address := range reported.Addresses {
			machine.Status.Addresses = append(machine.Status.Addresses,
				clusterv1.MachineAddress{Type: clusterv1.MachineAddressType(address.Type), Address: address.Address})
		}
		machine.Status.Addresses = append(machine.Status.Addresses,
			clusterv1.MachineAddress{Type: clusterv1.MachineInternalDNS, Address: name})
	}
	if ready.Status == metav1.ConditionTrue && machine.Spec.ProviderID == "" {
		if outcome := s.awaitMembership(); !outcome.IsDone() {
			return outcome
		}
		return s.Update(ctx, func() { machine.Spec.ProviderID = reported.ProviderID })
	}
	return servers.Readiness(s.server)
}
