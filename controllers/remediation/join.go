package remediation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const templateKind = "InstanceHARemediationTemplate"

func (r *reconciler) setupJoins(manager ctrl.Manager) error {
	watches := r.watches(&clusterv1.MachineHealthCheckList{}, &v1alpha1.InstanceHARemediation{}, &v1alpha1.InstanceHARemediationTemplate{})
	return reconcile.With(ctrl.NewControllerManagedBy(manager), watches...).
		For(&clusterv1.MachineHealthCheck{}).
		WithOptions(reconcile.Workers(1)).
		Complete(ctrlreconcile.AsReconciler(r.Client, joiner{r}))
}

// joiner makes requests in a MachineHealthCheck's stead, where that would be slow to, or cannot.
type joiner struct{ *reconciler }

// coverage is a check that is at work, with what it leads to.
type coverage struct {
	check       *clusterv1.MachineHealthCheck
	cluster     *clusterv1.Cluster
	template    *v1alpha1.InstanceHARemediationTemplate
	instanceHAs []instanceHA
	now         time.Time
}

func (c coverage) bootTimeout() time.Duration {
	return c.template.Spec.Template.Spec.BootTimeout.Value()
}

func (c coverage) assess(p target) verdict {
	return assessHost(p, c.instanceHAs, c.bootTimeout(), c.now)
}

// Reconcile implements controller-runtime's ObjectReconciler.
func (j joiner) Reconcile(ctx context.Context, check *clusterv1.MachineHealthCheck) (_ ctrl.Result, err error) {
	if !usesLadder(check) || !j.Serves(check) {
		return ctrl.Result{}, nil
	}
	c := coverage{check: check, cluster: &clusterv1.Cluster{}, template: &v1alpha1.InstanceHARemediationTemplate{}, now: j.Now()}
	if err := errors.Join(
		j.Client.Get(ctx, client.ObjectKey{Namespace: check.Namespace, Name: check.Spec.ClusterName}, c.cluster),
		j.Client.Get(ctx, client.ObjectKey{Namespace: check.Namespace, Name: check.Spec.Remediation.TemplateRef.Name}, c.template),
	); err != nil || annotations.IsPaused(c.cluster, check) || !c.cluster.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	c.instanceHAs, err = j.instanceHAsOf(ctx, check.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	next, err := j.reportOutage(ctx, c)
	if err := errors.Join(err, j.replaceLost(ctx, c), j.startStopped(ctx, c)); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: next}, nil
}

// replaceLost makes the requests of the Machines that a fence has cost their disks.
// The check would wait for each Node's timeout, and then stop at the first Machine that has a request.
func (j joiner) replaceLost(ctx context.Context, c coverage) error {
	if !slices.ContainsFunc(c.instanceHAs, func(g instanceHA) bool {
		return slices.ContainsFunc(g.evacuations, func(each *v1alpha1.HostEvacuation) bool {
			return isRecent(each, c.bootTimeout(), c.now)
		})
	}) {
		return nil
	}
	targets, err := j.targetsOf(ctx, c.check)
	if err != nil {
		return err
	}
	for _, each := range lostAmong(targets, c.check, c.assess) {
		err = errors.Join(err, j.request(ctx, each.machine, c.template, nil))
	}
	return err
}

func (j joiner) targetsOf(
	ctx context.Context, check *clusterv1.MachineHealthCheck, only ...client.ListOption,
) (targets []target, err error) {
	selector, err := metav1.LabelSelectorAsSelector(&check.Spec.Selector)
	if err != nil {
		return nil, ctrlreconcile.TerminalError(err)
	}
	var machines clusterv1.MachineList
	ofCluster := []client.ListOption{
		client.InNamespace(check.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: check.Spec.ClusterName},
	}
	if err := j.Client.List(ctx, &machines, slices.Concat(ofCluster, only)...); err != nil {
		return nil, fmt.Errorf("listing the Machines: %w", err)
	}
	for i := range machines.Items {
		if each := &machines.Items[i]; selector.Matches(labels.Set(each.Labels)) {
			target, err := patientOf(ctx, j.Client, each)
			if err != nil {
				return nil, err
			}
			targets = append(targets, target)
		}
	}
	return targets, nil
}

// lostAmong returns the targets to hand back. It returns none if the check would not allow that once it has counted all the host's victims.
func lostAmong(targets []target, check *clusterv1.MachineHealthCheck, judge func(target) verdict) (lost []target) {
	var uncounted int32
	for _, p := range targets {
		if p.isDeleting() || annotations.HasPaused(p.machine) || annotations.HasSkipRemediation(p.machine) {
			continue
		}
		host := judge(p)
		if p.isNodeReady() && (host.lost != "" || host.state == hostFailed) {
			uncounted++
		}
		if host.lost != "" && p.whyLeftAlone(remediationRecord{}) == "" {
			lost = append(lost, p)
		}
	}
	if !meta.IsStatusConditionTrue(check.Status.Conditions, clusterv1.MachineHealthCheckRemediationAllowedCondition) ||
		uncounted > ptr.Deref(check.Status.RemediationsAllowed, 0) {
		return nil
	}
	return lost
}

// request makes what the check would have made, so that it deletes it if the Machine recovers.
func (j joiner) request(
	ctx context.Context, machine *clusterv1.Machine, template *v1alpha1.InstanceHARemediationTemplate, noted map[string]string,
) error {
	request, from := &v1alpha1.InstanceHARemediation{}, template.Spec.Template
	if err := j.Client.Get(ctx, client.ObjectKeyFromObject(machine), request); !apierrors.IsNotFound(err) {
		return err
	}
	request.Namespace, request.Name, request.Spec = machine.Namespace, machine.Name, from.Spec
	request.Labels = labels.Merge(from.ObjectMeta.Labels, labels.Set{clusterv1.ClusterNameLabel: machine.Spec.ClusterName})
	request.Annotations = map[string]string{
		clusterv1.TemplateClonedFromNameAnnotation:      template.Name,
		clusterv1.TemplateClonedFromGroupKindAnnotation: templateKind + "." + v1alpha1.Group,
	}
	maps.Copy(request.Annotations, from.ObjectMeta.Annotations)
	maps.Copy(request.Annotations, noted)
	request.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: clusterv1.GroupVersion.String(), Kind: "Machine", Name: machine.Name, UID: machine.UID},
	}
	return client.IgnoreAlreadyExists(j.Client.Create(ctx, request))
}
