package keepalivedgroup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

func (r *reconciler) findMembers(ctx context.Context, s *scope) reconcile.Outcome {
	if err := s.StartLateWatches(); err != nil {
		return reconcile.Failed(err)
	}
	var pods corev1.PodList
	plan := &corev1.ConfigMap{}
	s.reportsMap = &corev1.ConfigMap{}
	if err := errors.Join(
		r.Client.List(ctx, &pods, client.InNamespace(r.namespace), client.MatchingLabels{v1alpha1.KeepalivedGroupLabel: s.Object.Name}),
		client.IgnoreNotFound(s.applier.Find(ctx, client.ObjectKeyFromObject(s.group.Plan("")), plan)),
		client.IgnoreNotFound(s.applier.Find(ctx, client.ObjectKeyFromObject(s.group.Reports()), s.reportsMap)),
	); err != nil {
		return reconcile.Failedf("reading the group's members: %w", err)
	}
	for _, pod := range pods.Items {
		if workload.IsOver(&pod, s.Now()) {
			s.lost = append(s.lost, pod.Name)
		} else {
			s.pods = append(s.pods, pod)
		}
	}
	slices.SortFunc(s.pods, func(a, b corev1.Pod) int {
		return cmp.Or(cmp.Compare(a.Spec.NodeName, b.Spec.NodeName), cmp.Compare(a.Name, b.Name))
	})
	s.reports = keepalived.DecodeReports(s.reportsMap.Data)
	// A plan that cannot be read is replaced like any other.
	_ = json.Unmarshal([]byte(plan.Data[keepalived.PlanKey]), &s.lastPlan)
	return reconcile.Done()
}

// reportHolders puts the claims in status and in the metrics, each with the node that took it last.
func (r *reconciler) reportHolders(_ context.Context, s *scope) reconcile.Outcome {
	status := &s.Object.Status
	status.VIPs, status.ReadyNodes = vips.Report(s.claims), 0
	terms := make([]int64, len(s.claims))
	for _, pod := range s.pods {
		report, reported := s.reports[pod.Name]
		if !reported || !workload.IsReady(&pod) {
			continue
		}
		status.ReadyNodes++
		for at, claim := range s.claims {
			if term := report.Holds[claim.Address]; term > terms[at] {
				terms[at], status.VIPs[at].Node = term, pod.Spec.NodeName
			}
		}
	}
	holders.set(s.Object.Name, status.VIPs)
	return reconcile.Done()
}

func (r *reconciler) checkMembers(_ context.Context, s *scope) reconcile.Outcome {
	if s.invalid != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "%v", s.invalid)
	}
	for _, pod := range s.pods {
		if problem := workload.Problem(&pod); problem != "" {
			return reconcile.Blocked(v1alpha1.ReasonPodsFailing, "%s", problem)
		}
		if problem := s.reports[pod.Name].Problem; problem != "" {
			return reconcile.Blocked(v1alpha1.ReasonConfigRefused, "node %s: %s", pod.Spec.NodeName, problem)
		}
	}
	switch seen := s.members.Status; {
	case seen.ObservedGeneration < s.members.Generation:
		return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "DaemonSet %s/%s is being rolled out", r.namespace, s.members.Name)
	case seen.DesiredNumberScheduled == 0:
		return reconcile.Blocked(v1alpha1.ReasonNoNodes, "no node fits nodeSelector and tolerations")
	case seen.DesiredNumberScheduled > keepalived.MaxPriority:
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"nodeSelector picks %d nodes, and only %d can take part", seen.DesiredNumberScheduled, keepalived.MaxPriority)
	case min(seen.UpdatedNumberScheduled, s.Object.Status.ReadyNodes) < seen.DesiredNumberScheduled:
		return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "%d of the %d pods of DaemonSet %s/%s are up to date and take part",
			min(seen.UpdatedNumberScheduled, s.Object.Status.ReadyNodes), seen.DesiredNumberScheduled, r.namespace, s.members.Name)
	}
	for _, member := range s.plan.Members {
		if member.Joining || s.reports[member.Pod].Applied != s.Object.Generation {
			return reconcile.Waiting(v1alpha1.ReasonPodsNotReady, "node %s has yet to take up the latest configuration", member.Node)
		}
	}
	return reconcile.Done()
}
