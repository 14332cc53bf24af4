package remediation

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// isStopped goes by the server's reason and not by its power, which is also Stopped during a resize, under a fence, and when shelved.
func (p target) isStopped() bool {
	return p.hasRun() && p.serverReadiness().Reason == v1alpha1.ReasonInstanceStopped
}

func (p target) isStoppedMember() bool {
	return util.IsControlPlaneMachine(p.machine) && p.isStopped()
}

// needsStart reports whether a control-plane Machine is off while its cluster is down. A MachineHealthCheck then sees no Node,
// or only what an API server without quorum remembers, and no replacement could join.
func (f facts) needsStart() bool {
	if !f.isStoppedMember() || f.isDeleting() || annotations.HasPaused(f.machine) || f.whyLeftAlone(f.record) != "" ||
		f.maxReboots() == 0 || f.host.state == hostFailed || f.cluster == nil || !f.cluster.DeletionTimestamp.IsZero() {
		return false
	}
	return isOutOfReach(f.cluster) ||
		len(slices.DeleteFunc(slices.Clone(f.peers), func(p peer) bool { return !p.isSteady() })) < quorumOf(f.peers)
}

func isOutOfReach(cluster *clusterv1.Cluster) bool {
	return meta.IsStatusConditionFalse(cluster.Status.Conditions, clusterv1.ClusterRemoteConnectionProbeCondition)
}

// clusterNews passes the updates of a Cluster that bear on a remediation.
func clusterNews() predicate.Predicate {
	return reconcile.Changed(func(old, updated *clusterv1.Cluster) bool {
		return old.Generation != updated.Generation || isOutOfReach(old) != isOutOfReach(updated) ||
			old.Annotations[v1alpha1.ConfirmFailedAnnotation] != updated.Annotations[v1alpha1.ConfirmFailedAnnotation]
	})
}

// start takes the place of the reboot for a Machine that needsStart, or is off in an outage. Nothing else could help it, so it never gives
// up, and only slows down.
func (f facts) start() plan {
	const message = "the server is off, and its cluster is down; if it stays off, the next start is at %s"
	pause := f.spec.BootTimeout.Value()
	due := f.record.RebootTime.Add(pause)
	if earlier := earlierRepairs(f.server, f.record, f.now); len(earlier) >= mostRepairs {
		_, last, _ := strings.Cut(earlier[len(earlier)-1], " ")
		due = moment.Later(due, record.ParseTime(last).Add(pause))
	}
	if !f.now.Before(due) {
		f.record = f.record.withReboot(f.now)
		return plan{
			record: f.record, reboot: true, outcome: f.await(f.now.Add(pause), v1alpha1.ReasonRebooting, message, clock(f.now.Add(pause))),
		}
	}
	return plan{
		record: f.record, keepReboot: true,
		outcome: withAnswer(f.await(due, v1alpha1.ReasonRebooting, message, clock(due)), f.rebootAnswer()),
	}
}

// endRequest leaves the rest to the MachineHealthCheck, which neither judges a Machine that has a request, nor any after it.
func (r *reconciler) endRequest(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.plan.end {
		return reconcile.Done()
	}
	if err := r.Client.Delete(ctx, s.Object, client.Preconditions{UID: &s.Object.UID}); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("deleting the request: %w", err)
	}
	return reconcile.Done()
}

// startStopped makes the requests of a check's Machines that need a start.
func (j joiner) startStopped(ctx context.Context, c coverage) error {
	members, err := j.targetsOf(ctx, c.check, client.HasLabels{clusterv1.MachineControlPlaneLabel})
	if err != nil {
		return err
	}
	for _, p := range members {
		if !p.isStoppedMember() || p.server.GetServerStatus().Reboot.Result == v1alpha1.RebootUnderWay {
			continue
		}
		f := facts{target: p, spec: c.template.Spec.Template.Spec, cluster: c.cluster, host: c.assess(p)}
		f.peers, err = j.peersOf(ctx, p.machine, c.assess)
		if err == nil && f.needsStart() {
			err = j.request(ctx, p.machine, c.template, map[string]string{v1alpha1.StartOnlyAnnotation: "true"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
