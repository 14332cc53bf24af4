package instanceha

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/instanceha/deploy"
	leaderlease "github.com/ironstack/ironstack/pkg/leader/lease"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/workload"
)

// The Lease is read this often while a pod works, and while the work changes hands.
const leasePoll, handOverPoll = 5 * time.Second, 500 * time.Millisecond

// placement is what the manager and a dedicated pod do differently.
type placement interface {
	// place is done if this process is to do the InstanceHA's work.
	place(ctx context.Context, s *scope) reconcile.Outcome
	// retire is done if the finalizer of an InstanceHA with no more work can go.
	retire(ctx context.Context, s *scope) reconcile.Outcome
}

// inManager does the work itself, or keeps a pod that does. The Lease parts the two: the manager creates it once it has stopped,
// and starts only once it has deleted it.
type inManager struct {
	*reconciler
	image string
}

// podState is what is remembered of one InstanceHA's pod.
type podState struct {
	// version is the Lease's, and since when it has had that by our own clock: the pod's may be wrong.
	version string
	since   time.Time
	// refusal is the last that has been warned of.
	refusal string
}

// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch

// Setup adds the controller to the manager, or to a dedicated pod. The manager has such pods run the image.
func Setup(
	ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector, monitors *instanceha.Monitors,
	image string,
) error {
	r := &reconciler{Shared: shared, connector: connector, monitors: monitors}
	if monitors.Dedicated != "" {
		return r.setupInPod(ctx, manager)
	}
	return r.register(ctx, manager, &inManager{reconciler: r, image: image}, connector.Changes(&v1alpha1.InstanceHAList{}))
}

func (m *inManager) place(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	outcome = m.findDuplicate(ctx, s)
	switch {
	case !outcome.IsDone():
	case s.Object.Spec.Dedicated != nil:
		outcome = m.delegate(ctx, s)
	case !m.monitors.Runs(s.key):
		outcome = m.retire(ctx, s)
	}
	if !outcome.IsDone() && !outcome.KeepsCondition() {
		s.reportActing(outcome)
	}
	return outcome
}

// delegate is never done. It leaves the status to a pod that holds the Lease, and otherwise says why none does.
func (m *inManager) delegate(ctx context.Context, s *scope) reconcile.Outcome {
	if idle := m.stop(s.key); !idle {
		return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "the manager is ending its work, to hand it to a pod").
			RetryAfter(handOverPoll)
	}
	if err := s.StartLateWatches(); err != nil {
		return reconcile.Failed(err)
	}
	for _, name := range s.Object.Secrets() {
		// This puts the finalizer on the Secret, which the pod cannot. If it is missing, the pod says so.
		m.connector.ReadData(ctx, s.key.Namespace, v1alpha1.ObjectName(name))
	}
	pod := deploy.Pod{InstanceHA: s.Object, Image: m.image}
	lease, outcome := m.ensureLease(ctx, s, pod)
	if !outcome.IsDone() {
		return outcome
	}
	account, role, binding := pod.Access()
	deployment := pod.Deployment()
	outcome = m.applier(s).Apply(ctx, s.Object, account, role, binding, deployment)
	if !s.isHeld(lease) {
		return outcome.Then(m.whyNoPod(ctx, pod, deployment)).RetryAfter(leasePoll)
	}
	// Ready is the pod's to write, so an edit that cannot reach the Deployment shows as an event.
	reason, message := outcome.Reason(), outcome.Message()
	if outcome.IsBlocked() && message != reconcile.State[podState](s.Memory).refusal {
		reconcile.State[podState](s.Memory).refusal = message
		s.Warningf(reason, "The pod goes on as it was: %s", message)
	}
	return outcome.Then(reconcile.Stop()).KeepCondition().RetryAfter(leasePoll)
}

func (m *inManager) ensureLease(ctx context.Context, s *scope, pod deploy.Pod) (*coordinationv1.Lease, reconcile.Outcome) {
	lease := &coordinationv1.Lease{}
	err := m.APIReader.Get(ctx, client.ObjectKeyFromObject(pod.Lease()), lease)
	if apierrors.IsNotFound(err) {
		lease = pod.Lease()
		err = controllerutil.SetControllerReference(pod.InstanceHA, lease, m.Client.Scheme(), controllerutil.WithBlockOwnerDeletion(false))
		if err == nil {
			err = m.Client.Create(ctx, lease)
		}
	}
	switch {
	case err != nil:
		return nil, reconcile.Failedf("keeping the pod's Lease: %w", err)
	case !m.applier(s).Owns(pod.InstanceHA, lease):
		return nil, reconcile.Blocked(v1alpha1.ReasonNameTaken,
			"Lease %s exists, and belongs to something else: delete it, or use another name", lease.Name).RetryAfter(time.Minute)
	}
	return lease, reconcile.Done()
}

// isHeld reports whether a pod may be at work.
func (s *scope) isHeld(lease *coordinationv1.Lease) bool {
	seen := reconcile.State[podState](s.Memory)
	if seen.version != lease.ResourceVersion {
		seen.version, seen.since = lease.ResourceVersion, s.Now()
	}
	return ptr.Deref(lease.Spec.HolderIdentity, "") != "" && s.Since(seen.since) < leaderlease.Duration
}

func (m *inManager) whyNoPod(ctx context.Context, pod deploy.Pod, deployment *appsv1.Deployment) reconcile.Outcome {
	const unprotected = "no host is protected"
	var pods corev1.PodList
	if err := m.Client.List(ctx, &pods, client.InNamespace(pod.Namespace), client.MatchingLabels(pod.Labels())); err != nil {
		return reconcile.Failedf("listing the pods: %w", err)
	}
	for i := range pods.Items {
		if problem := workload.Problem(&pods.Items[i]); problem != "" && !workload.IsOver(&pods.Items[i], m.Now()) {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing, "%s: %s", unprotected, problem)
		}
	}
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing,
				"%s: Deployment %s gets no pod: %s", unprotected, deployment.Name, condition.Message)
		}
	}
	return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "%s until a pod of Deployment %s is at work", unprotected, deployment.Name)
}

// retire is done when no pod is at work, and none can start. It reads past the cache, which may not show the Lease yet.
func (m *inManager) retire(ctx context.Context, s *scope) reconcile.Outcome {
	object := s.Object
	key := client.ObjectKey{Namespace: object.Namespace, Name: deploy.Name(object.Name)}
	waiting := reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "waiting for the pod of Deployment %s to end its work", key.Name).
		RetryAfter(handOverPoll)
	// The pod keeps its rights until the Lease has gone, as it needs them to let go.
	for _, each := range []client.Object{
		&appsv1.Deployment{}, &coordinationv1.Lease{}, &rbacv1.RoleBinding{}, &rbacv1.Role{}, &corev1.ServiceAccount{},
	} {
		err := m.APIReader.Get(ctx, key, each)
		switch lease, isLease := each.(*coordinationv1.Lease); {
		case err != nil || !m.applier(s).Owns(object, each):
		case !isLease:
			err = m.applier(s).Delete(ctx, each)
		case s.isHeld(lease):
			return waiting
		default:
			// This fails if a pod has taken it since.
			err = m.Client.Delete(ctx, lease, client.Preconditions{UID: &lease.UID, ResourceVersion: &lease.ResourceVersion})
		}
		if client.IgnoreNotFound(err) != nil {
			return reconcile.Failedf("removing the pod: %w", err)
		}
	}
	reconcile.Forget[podState](s.Memory)
	return reconcile.Done()
}

func (m *inManager) applier(s *scope) *reconcile.Applier {
	return m.ApplierOf(s.Memory, v1alpha1.InstanceHALabel)
}
