package ironic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/workload"
)

func (s *scope) owned() []client.ListOption {
	return []client.ListOption{client.InNamespace(s.key.Namespace), client.MatchingLabels{v1alpha1.IronicLabel: s.key.Name}}
}

func (r *reconciler) findPods(ctx context.Context, s *scope) reconcile.Outcome {
	var pods corev1.PodList
	if err := r.Client.List(ctx, &pods, s.owned()...); err != nil {
		return reconcile.Failed(fmt.Errorf("listing the pods: %w", err))
	}
	s.pods = slices.SortedFunc(slices.Values(pods.Items), func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return r.watches.Start()
}

func (s *scope) podsOf(components ...string) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.pods), func(pod corev1.Pod) bool { return !slices.Contains(components, pod.Labels[v1alpha1.ComponentLabel]) })
}

// rollOut publishes the login last, so that it is never ahead of a workload that the API server has refused.
func (r *reconciler) rollOut(ctx context.Context, s *scope) reconcile.Outcome {
	clouds, err := s.ironic.CloudsSecret()
	if err != nil {
		return reconcile.Failed(err)
	}
	w := s.workloads
	conductors := objects(w.Conductors...)
	outcome := r.keeper.Keep(ctx, s.Object, slices.Concat(objects(w.Configs...), conductors, []client.Object{w.API, clouds})...)
	if !outcome.IsDone() {
		return outcome
	}
	if w.Schema == nil {
		outcome = r.prune(ctx, s, &batchv1.JobList{})
	}
	return outcome.Then(r.prune(ctx, s, &appsv1.StatefulSetList{}, conductors...)).Then(r.pruneConfigs(ctx, s))
}

func objects[T client.Object](typed ...T) (all []client.Object) {
	for _, each := range typed {
		all = append(all, each)
	}
	return all
}

// prune deletes the objects of a kind that this Ironic made and no longer needs.
func (r *reconciler) prune(ctx context.Context, s *scope, kind client.ObjectList, wanted ...client.Object) reconcile.Outcome {
	err := r.Client.List(ctx, kind, s.owned()...)
	if err == nil {
		err = meta.EachListItem(kind, func(item runtime.Object) error {
			found, _ := item.(client.Object)
			// A user's own Service may have copied the labels.
			if !metav1.IsControlledBy(found, s.Object) || slices.ContainsFunc(wanted, func(each client.Object) bool { return each.GetName() == found.GetName() }) {
				return nil
			}
			return r.keeper.Delete(ctx, found)
		})
	}
	if err != nil {
		return reconcile.Failed(fmt.Errorf("deleting what is no longer needed: %w", err))
	}
	return reconcile.Done()
}

// pruneConfigs deletes the Secrets with files that no pod mounts, or will.
func (r *reconciler) pruneConfigs(ctx context.Context, s *scope) reconcile.Outcome {
	used := map[string]bool{}
	for _, secret := range append(s.workloads.Configs, s.workloads.JobConfig) {
		if secret != nil {
			used[secret.Name] = true
		}
	}
	for _, pod := range s.pods {
		for _, volume := range pod.Spec.Volumes {
			if volume.Secret != nil && !workload.IsOver(&pod) {
				used[volume.Secret.SecretName] = true
			}
		}
	}
	// Until the rollout has ended, a pod of an earlier revision may be made anew.
	if !s.rolledOut().IsDone() {
		return reconcile.Done()
	}
	secrets := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := r.Client.List(ctx, secrets, client.InNamespace(s.key.Namespace))
	for _, secret := range secrets.Items {
		if metav1.IsControlledBy(&secret, s.Object) && strings.HasPrefix(secret.Name, s.ironic.ConfigPrefix()) && !used[secret.Name] {
			err = errors.Join(err, r.keeper.Delete(ctx, &corev1.Secret{ObjectMeta: secret.ObjectMeta}))
		}
	}
	if err != nil {
		return reconcile.Failed(fmt.Errorf("deleting old configuration: %w", err))
	}
	return reconcile.Done()
}

func (r *reconciler) awaitPods(_ context.Context, s *scope) reconcile.Outcome {
	outcome := s.rolledOut()
	if outcome.IsDone() {
		return outcome
	}
	for _, condition := range s.workloads.API.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing, "Deployment %s cannot make its pods: %s", s.workloads.API.Name, condition.Message)
		}
	}
	for _, pod := range s.podsOf(deploy.ComponentAPI, deploy.ComponentConductor) {
		if trouble := workload.Trouble(&pod); trouble != "" && !workload.IsOver(&pod) {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing, "%s", trouble)
		}
	}
	return outcome
}

// rolledOut is done when all pods are ready, and none is of an earlier revision.
func (s *scope) rolledOut() reconcile.Outcome {
	progress := func(kind string, set client.Object, observed int64, wanted, all, updated, ready int32) reconcile.Outcome {
		if observed < set.GetGeneration() {
			updated = 0
		} else if all == wanted && min(updated, ready) == wanted {
			return reconcile.Done()
		}
		return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "%s %s has %d pods up to date and %d ready, of %d", kind, set.GetName(), updated, ready, wanted)
	}
	api := s.workloads.API
	outcome := progress("Deployment", api, api.Status.ObservedGeneration, *api.Spec.Replicas, api.Status.Replicas, api.Status.UpdatedReplicas, api.Status.ReadyReplicas)
	for _, set := range s.workloads.Conductors {
		outcome = outcome.Then(progress("StatefulSet", set, set.Status.ObservedGeneration, *set.Spec.Replicas, set.Status.Replicas, set.Status.UpdatedReplicas, set.Status.ReadyReplicas))
	}
	return outcome
}
