package remediation

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/servers"
)

// target is a Machine with its server. Either may be nil.
type target struct {
	machine *clusterv1.Machine
	server  v1alpha1.Server
}

func (r *reconciler) findCachedMachine(ctx context.Context, s *scope) reconcile.Outcome {
	return r.findMachine(ctx, s, r.Client)
}

func (r *reconciler) findLiveMachine(ctx context.Context, s *scope) reconcile.Outcome {
	return r.findMachine(ctx, s, r.APIReader)
}

// findMachine ends the pass for a Machine that is paused, as it may be on its way to another management cluster.
func (r *reconciler) findMachine(ctx context.Context, s *scope, reader client.Reader) reconcile.Outcome {
	s.target = target{}
	found := &clusterv1.Machine{}
	if err := reader.Get(ctx, client.ObjectKeyFromObject(s.Object), found); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading the Machine: %w", err)
	} else if err != nil || isAnothers(s.Object, found) {
		return reconcile.Done()
	}
	var err error
	s.cluster, err = r.ClusterOf(ctx, found)
	if err == nil {
		s.target, err = patientOf(ctx, reader, found)
	}
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case annotations.HasPaused(found) || s.cluster != nil && ptr.Deref(s.cluster.Spec.Paused, false):
		return reconcile.Waiting(v1alpha1.ReasonLeftAlone, "the Machine is paused")
	}
	return reconcile.Done()
}

// isAnothers reports whether a request was for an earlier Machine of the same name.
func isAnothers(request *v1alpha1.InstanceHARemediation, found *clusterv1.Machine) bool {
	return slices.ContainsFunc(request.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "Machine" && owner.UID != found.UID
	})
}

func patientOf(ctx context.Context, reader client.Reader, owner *clusterv1.Machine) (target, error) {
	server, err := servers.OfMachine(ctx, reader, owner)
	return target{machine: owner, server: server}, err
}

func (p target) condition(kind string) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(p.machine.Status.Conditions, kind), metav1.Condition{})
}

func (p target) isDeleting() bool { return !p.machine.DeletionTimestamp.IsZero() }

func (p target) isHandedBack() bool {
	return p.condition(clusterv1.MachineOwnerRemediatedCondition).Status == metav1.ConditionFalse
}

// hasReplacer reports whether the Machine's owner is of a kind that acts on OwnerRemediated.
func (p target) hasReplacer() bool {
	owner := metav1.GetControllerOf(p.machine)
	return owner != nil && (owner.Kind == "MachineSet" || util.IsControlPlaneMachine(p.machine))
}

func (p target) isNodeReady() bool {
	return p.condition(clusterv1.MachineNodeReadyCondition).Status == metav1.ConditionTrue
}

// isNodeDown needs the word of the workload cluster: one that is out of reach says nothing of its Nodes.
func (p target) isNodeDown() bool {
	reason := p.condition(clusterv1.MachineNodeReadyCondition).Reason
	return p.isNodeSilent() || reason == clusterv1.MachineNodeNotReadyReason
}

func (p target) isNodeSilent() bool {
	return p.condition(clusterv1.MachineNodeReadyCondition).Reason == clusterv1.MachineNodeReadyUnknownReason
}

// isNodeUnknown is also true of a Node that is out of sight, or has yet to appear.
func (p target) isNodeUnknown() bool {
	return p.condition(clusterv1.MachineNodeReadyCondition).Status == metav1.ConditionUnknown
}

// isNodeOutOfSight reports whether Cluster API has lost its way to the workload cluster.
func (p target) isNodeOutOfSight() bool {
	return p.machine.Status.NodeRef.IsDefined() &&
		p.condition(clusterv1.MachineNodeReadyCondition).Reason == clusterv1.MachineNodeConnectionDownReason
}

// showsIllHealth is false while a status that was erased is being filled again.
func (p target) showsIllHealth() bool {
	isFalse := func(kind string) bool { return p.condition(kind).Status == metav1.ConditionFalse }
	return isFalse(clusterv1.MachineHealthCheckSucceededCondition) || isFalse(clusterv1.MachineNodeHealthyCondition) || p.isNodeDown() ||
		p.condition(clusterv1.MachineNodeReadyCondition).Reason == clusterv1.MachineNodeDoesNotExistReason ||
		annotations.HasRemediateMachine(p.machine)
}

// nodeChange is when the Node last became ready, or ceased to be.
func (p target) nodeChange() time.Time {
	return moment.Later(p.machine.CreationTimestamp.Time, p.condition(clusterv1.MachineNodeReadyCondition).LastTransitionTime.Time)
}

// hasRun does not ask the server, whose status may have been erased.
func (p target) hasRun() bool { return p.server != nil && p.machine.Spec.ProviderID != "" }

func (p target) isOnMetal() bool {
	_, is := p.server.(*v1alpha1.BareMetalServer)
	return is
}

func (p target) isOff() bool { return p.server.GetServerStatus().Power == v1alpha1.PowerStopped }

func (p target) isServerGone() bool {
	return p.serverReadiness().Reason == v1alpha1.ReasonInstanceGone
}

func (p target) serverReadiness() metav1.Condition {
	return ptr.Deref(reconcile.Ready(p.server), metav1.Condition{})
}

// provesOwn reports whether an instance is the server's, on other evidence than the server's record and cloud, which its tenant chooses.
// A mark is bound to a namespace. An adopted instance has none, so it counts only in the InstanceHA's own.
func (p target) provesOwn(instance v1alpha1.EvacuatedInstance, trustedNamespace string) bool {
	return p.server.GetNamespace() == trustedNamespace ||
		record.IsOwn(p.server, p.server.GetAnnotations()[v1alpha1.IDAnnotation], instance.Mark)
}

// isBound reports whether the server will outlive the Machine.
func (p target) isBound() bool {
	return p.server.GetAnnotations()[v1alpha1.CreatedByAnnotation] == ""
}

// whyLeftAlone tells of a person's wish that the Machine stay as it is.
func (p target) whyLeftAlone(known remediationRecord) string {
	switch {
	case annotations.HasSkipRemediation(p.machine):
		return "the Machine has the annotation " + clusterv1.MachineSkipRemediationAnnotation
	case p.server == nil:
		return ""
	case p.server.GetWantedPower() == v1alpha1.PowerStopped:
		return "spec.power of server " + p.server.GetName() + " is Stopped"
	}
	if token := p.server.GetAnnotations()[v1alpha1.HoldOffAnnotation]; token != "" && !known.owns(token) {
		return "server " + p.server.GetName() + " has the annotation " + v1alpha1.HoldOffAnnotation
	}
	return ""
}
