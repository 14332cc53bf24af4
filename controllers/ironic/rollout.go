package ironic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

func (s *scope) owned() []client.ListOption {
	return []client.ListOption{client.InNamespace(s.key.Namespace), client.MatchingLabels{v1alpha1.IronicLabel: s.key.Name}}
}

func (r *reconciler) findPods(ctx context.Context, s *scope) reconcile.Outcome {
	var pods corev1.PodList
	if err := r.Client.List(ctx, &pods, s.owned()...); err != nil {
		return reconcile.Failedf("listing the pods: %w", err)
	}
	s.pods = slices.SortedFunc(slices.Values(pods.Items), func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return reconcile.Check(s.StartLateWatches())
}

func (s *scope) podsOf(components ...string) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.pods), func(pod corev1.Pod) bool {
		return !slices.Contains(components, pod.Labels[v1alpha1.ComponentLabel])
	})
}

// reapPods deletes the API's pods that a dead node will never end, because a Deployment that recreates its pods waits for them.
// A conductor's is left: if it did still run, two conductors would have one name.
func (r *reconciler) reapPods(ctx context.Context, s *scope) reconcile.Outcome {
	const margin = 30 * time.Second
	outcome := reconcile.Done()
	for _, pod := range s.podsOf(deploy.ComponentAPI) {
		if pod.DeletionTimestamp == nil || ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
			continue
		}
		if left := s.Until(pod.DeletionTimestamp.Add(margin)); left > 0 {
			outcome = outcome.Then(reconcile.Done().RetryAfter(left))
		} else if err := r.Client.Delete(ctx, &pod, client.GracePeriodSeconds(0),
			client.Preconditions{UID: &pod.UID}); client.IgnoreNotFound(err) != nil {
			return reconcile.Failedf("deleting pod %s: %w", pod.Name, err)
		}
	}
	return outcome
}

func (r *reconciler) rollOut(ctx context.Context, s *scope) reconcile.Outcome {
	w := s.workloads
	if slices.ContainsFunc(s.podsOf(deploy.ComponentAPI), s.ironic.ClashesWith) {
		w.API.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	}
	conductors := objects(w.Conductors...)
	outcome := s.applier.Apply(ctx, s.Object, slices.Concat(objects(w.Configs...), conductors, objects(w.API))...)
	if !outcome.IsDone() {
		return outcome
	}
	return r.prune(ctx, s, &appsv1.StatefulSetList{}, conductors...).Then(r.pruneConfigs(ctx, s))
}

func (s *scope) servingPods() []corev1.Pod {
	return slices.DeleteFunc(s.podsOf(deploy.ComponentAPI), func(pod corev1.Pod) bool { return !workload.IsReady(&pod) })
}

// publish keeps back a new login or CA while only pods with the old one serve.
func (r *reconciler) publish(ctx context.Context, s *scope) reconcile.Outcome {
	serving := s.servingPods()
	if len(serving) > 0 && !slices.ContainsFunc(serving, func(pod corev1.Pod) bool {
		return slices.Contains(secretsOf(pod), s.workloads.Configs[0].Name)
	}) {
		return reconcile.Done()
	}
	clouds, err := s.ironic.CloudsSecret()
	if err != nil {
		return reconcile.Failed(err)
	}
	return s.applier.Apply(ctx, s.Object, clouds)
}

func secretsOf(pod corev1.Pod) (names []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret != nil {
			names = append(names, volume.Secret.SecretName)
		}
	}
	return names
}

func objects[T client.Object](typed ...T) (all []client.Object) {
	for _, each := range typed {
		all = append(all, each)
	}
	return all
}

// prune deletes the objects of a kind that this Ironic made and no longer needs.
func (r *reconciler) prune(ctx context.Context, s *scope, kind client.ObjectList, wanted ...client.Object) reconcile.Outcome {
	all, err := kinds.List(ctx, r.Client, kind, s.owned()...)
	for _, found := range all {
		// A user's own Service may have copied the labels.
		if metav1.IsControlledBy(found, s.Object) &&
			!slices.ContainsFunc(wanted, func(each client.Object) bool { return each.GetName() == found.GetName() }) {
			err = errors.Join(err, s.applier.Delete(ctx, found))
		}
	}
	if err != nil {
		return reconcile.Failedf("deleting what is no longer needed: %w", err)
	}
	return reconcile.Done()
}

// pruneConfigs deletes the Secrets with files that no pod mounts, or will.
func (r *reconciler) pruneConfigs(ctx context.Context, s *scope) reconcile.Outcome {
	// Until the rollout has ended, a pod of an earlier revision may be made anew.
	if !s.rolledOut().IsDone() {
		return reconcile.Done()
	}
	var used []string
	for _, secret := range append(s.workloads.Configs, s.workloads.JobConfig) {
		if secret != nil {
			used = append(used, secret.Name)
		}
	}
	for _, pod := range s.pods {
		if !workload.IsOver(&pod, s.Now()) {
			used = append(used, secretsOf(pod)...)
		}
	}
	secrets := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := r.Client.List(ctx, secrets, client.InNamespace(s.key.Namespace))
	for _, secret := range secrets.Items {
		if metav1.IsControlledBy(&secret, s.Object) && strings.HasPrefix(secret.Name, s.ironic.ConfigPrefix()) &&
			!slices.Contains(used, secret.Name) {
			err = errors.Join(err, s.applier.Delete(ctx, &corev1.Secret{ObjectMeta: secret.ObjectMeta}))
		}
	}
	if err != nil {
		return reconcile.Failedf("deleting old configuration: %w", err)
	}
	return reconcile.Done()
}

func (r *reconciler) awaitPods(_ context.Context, s *scope) reconcile.Outcome {
	outcome := s.rolledOut()
	if outcome.IsDone() {
		return outcome
	}
	if conflict := s.findConflict(vips.Recorded(s.Object)); conflict.routerID != 0 {
		return reconcile.Blocked(v1alpha1.ReasonRouterIDInUse, "%s: change or remove spec.networking.keepalived.routerID", conflict.message)
	}
	for _, condition := range s.workloads.API.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing,
				"Deployment %s cannot make its pods: %s", s.workloads.API.Name, condition.Message)
		}
	}
	for _, pod := range s.podsOf(deploy.ComponentAPI, deploy.ComponentConductor) {
		switch problem := workload.Problem(&pod); {
		case pod.DeletionTimestamp != nil && workload.IsOver(&pod, s.Now()):
			outcome = outcome.Explained(fmt.Sprintf("; pod %s does not end: if node %s is dead, delete the Node",
				pod.Name, pod.Spec.NodeName))
		case problem != "" && !workload.IsOver(&pod, s.Now()):
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing, "%s", problem)
		case deploy.LacksAddress(&pod):
			return reconcile.Waiting(v1alpha1.ReasonWaitingForAddress,
				"Ironic runs on node %s, but %s is not on its interface", pod.Spec.NodeName, s.ironic.Address())
		}
	}
	return outcome
}

// seeEvents is for pods that a quota or Pod Security refuses, which only an event tells of.
const seeEvents = "; if no pod appears, `kubectl describe` says why"

// rolledOut is done when all pods are ready, and none is of an earlier revision.
func (s *scope) rolledOut() reconcile.Outcome {
	progress := func(kind string, set client.Object, observed int64, wanted, all, updated, ready int32) reconcile.Outcome {
		if observed < set.GetGeneration() {
			updated = 0
		} else if all == wanted && min(updated, ready) == wanted {
			return reconcile.Done()
		}
		waiting := reconcile.Waiting(v1alpha1.ReasonPodsNotReady,
			"%s %s has %d pods up to date and %d ready, of %d", kind, set.GetName(), updated, ready, wanted)
		if all < wanted {
			return waiting.Explained(seeEvents)
		}
		return waiting
	}
	api := s.workloads.API
	outcome := progress("Deployment", api, api.Status.ObservedGeneration, *api.Spec.Replicas, api.Status.Replicas,
		api.Status.UpdatedReplicas, api.Status.ReadyReplicas)
	for _, set := range s.workloads.Conductors {
		outcome = outcome.Then(progress("StatefulSet", set, set.Status.ObservedGeneration, *set.Spec.Replicas, set.Status.Replicas,
			set.Status.UpdatedReplicas, set.Status.ReadyReplicas))
	}
	return outcome
}
