// Package keepalivedgroup reconciles KeepalivedGroups, and the Services that they announce.
package keepalivedgroup

import (
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/client-go/util/flowcontrol"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

// ensure shares out the addresses, tells the members, and reports what they hold.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.KeepalivedGroup]) reconcile.Outcome {
	s := r.newScope(pass)
	return reconcile.Steps(ctx, s,
		r.findMembers,
		r.readPolicy,
		r.findServices,
		r.claimAddresses,
		r.reportHolders,
		r.publishPlan,
		r.runMembers,
		r.answerServices,
		r.checkMembers,
	)
}

// finalize holds the group's claims until no member can announce them.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.KeepalivedGroup]) reconcile.Outcome {
	return reconcile.Steps(ctx, r.newScope(pass),
		r.findMembers,
		r.takeBackAddresses,
		r.stopMembers,
	)
}

// halt keeps a DaemonSet that a restore has brought along from announcing another management cluster's addresses.
func (r *reconciler) halt(ctx context.Context, pass *reconcile.Pass[*v1alpha1.KeepalivedGroup]) reconcile.Outcome {
	return reconcile.Steps(ctx, r.newScope(pass), r.findMembers, r.stopMembers)
}

type reconciler struct {
	reconcile.Shared
	registry         *vips.Registry
	namespace, image string
	// assignments paces the writes of each Service's addresses, in case another controller takes them out again.
	assignments *flowcontrol.Backoff
}

type scope struct {
	*reconcile.Pass[*v1alpha1.KeepalivedGroup]
	applier *reconcile.Applier
	group   deploy.Group
	policy  policy
	// invalid is what is wrong with the spec. The claims then stay as they are, and the members are still told where the endpoints are.
	invalid error

	// pods are the living members, and lost the names of the others. reports is what they say, and lastPlan what they were last told.
	pods       []corev1.Pod
	lost       []string
	reports    map[string]keepalived.Report
	reportsMap *corev1.ConfigMap
	lastPlan   keepalived.Plan

	requests []*request
	claims   []keepalived.Claim
	plan     keepalived.Plan
	members  *appsv1.DaemonSet
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.KeepalivedGroup]) *scope {
	return &scope{
		Pass: pass, group: deploy.Group{KeepalivedGroup: pass.Object, PodNamespace: r.namespace, Image: r.image},
		claims:  vips.Recorded(pass.Object),
		applier: r.ApplierOf(pass.Memory, v1alpha1.KeepalivedGroupLabel),
	}
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=keepalivedgroups,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=keepalivedgroups/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces;pods;services,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=services,verbs=get
// +kubebuilder:rbac:groups="",resources=services/status,verbs=patch
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=list;watch

// Setup adds the controllers to a manager. The members run in the given namespace.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, registry *vips.Registry, namespace, image string) error {
	r := &reconciler{
		Shared: shared, registry: registry, namespace: namespace, image: image,
		assignments: flowcontrol.NewBackOff(250*time.Millisecond, time.Minute),
	}
	groups := r.All(&v1alpha1.KeepalivedGroupList{})
	loop := &reconcile.Loop[*v1alpha1.KeepalivedGroup]{
		Shared: shared,
		LateWatches: slices.Concat(
			registry.Changes(groups),
			r.OnLabelled(v1alpha1.KeepalivedGroupLabel, false, append(deploy.Kinds(), &corev1.Pod{})...),
			[]source.Source{
				r.On(&corev1.Service{}, groupOf), r.On(&discoveryv1.EndpointSlice{}, r.groupOfEndpoints), r.OnNamespaceLabels(groups),
			}),
		Ensure:   r.ensure,
		Finalize: r.finalize,
		Halt:     r.halt,
		Forget:   func(key client.ObjectKey) { holders.set(key.Name, nil) },
	}
	return errors.Join(loop.Register(ctx, manager), setupStrays(manager, shared))
}

func groupOf(_ context.Context, service client.Object) []ctrl.Request {
	if name := groupName(service); name != "" {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: name}}}
	}
	return nil
}

func (r *reconciler) groupOfEndpoints(ctx context.Context, slice client.Object) []ctrl.Request {
	service := &corev1.Service{}
	key := client.ObjectKey{Namespace: slice.GetNamespace(), Name: slice.GetLabels()[discoveryv1.LabelServiceName]}
	if r.Client.Get(ctx, key, service, client.UnsafeDisableDeepCopy) != nil || !isLocal(service) {
		return nil
	}
	return groupOf(ctx, service)
}

func (r *reconciler) runMembers(ctx context.Context, s *scope) reconcile.Outcome {
	account, role, binding := s.group.Access()
	s.members = s.group.DaemonSet()
	return s.applier.Apply(ctx, s.Object, account, role, binding, s.members)
}

func (r *reconciler) stopMembers(ctx context.Context, s *scope) reconcile.Outcome {
	members := &appsv1.DaemonSet{}
	err := s.applier.Find(ctx, client.ObjectKeyFromObject(s.group.DaemonSet()), members)
	if err == nil && s.applier.Owns(s.Object, members) {
		err = s.applier.Delete(ctx, members)
	}
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("deleting the DaemonSet: %w", err)
	}
	if len(s.pods) > 0 {
		// Nothing tells of the time when a pod on a dead node should have ended.
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "pod %s is still running", s.pods[0].Name).RetryAfter(10 * time.Second)
	}
	return reconcile.Done()
}
