// Package ironic reconciles Ironics.
package ironic

import (
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

// ensure deploys what the spec asks for. A step that stops leaves the pods as they are, and they are still watched.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.Ironic]) reconcile.Outcome {
	s := r.newScope(pass)
	if s.Object.Spec.External != nil {
		return reconcile.Steps(ctx, s, r.checkSpec, r.observe)
	}
	if outcome := r.findPods(ctx, s); !outcome.IsDone() {
		return outcome
	}
	deployed := reconcile.Steps(ctx, s,
		r.reapPods,
		r.checkSpec,
		r.readSecrets,
		r.claimAddress,
		r.ensureServices,
		r.ensureKeys,
		r.render,
		r.findRunningAPI,
		r.checkHostsStayServed,
		r.protectLiveISOs,
		r.register,
		r.upgradeSchema,
		r.rollOut,
		r.publish,
		r.awaitPods,
		r.migrateData,
	)
	observed := r.observe(ctx, s)
	return deployed.Then(observed)
}

// finalize leaves the pods to the garbage collector.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.Ironic]) reconcile.Outcome {
	return reconcile.Steps(ctx, r.newScope(pass), r.awaitHosts, r.unregister)
}

// awaitHosts keeps the Ironic at work for as long as hosts are enrolled in it.
func (r *reconciler) awaitHosts(ctx context.Context, s *scope) reconcile.Outcome {
	enrolled, err := baremetal.Enrolled(ctx, r.Client, s.Object)
	count := len(enrolled)
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case count == 0:
		return reconcile.Done()
	case reconcile.AnnotationIsTrue(s.Object, v1alpha1.AbandonAnnotation):
		s.Warningf("Abandoned", "Left without an Ironic: %d BareMetalHosts", count)
		return reconcile.Done()
	}
	waiting := reconcile.Blocked(v1alpha1.ReasonInUse, "BareMetalHosts still use it (%d): delete or detach them", count).WithAbandonHint()
	// The garbage collector deletes the workloads, and whatever replaces them, until it has lifted its finalizer.
	if controllerutil.ContainsFinalizer(s.Object, metav1.FinalizerDeleteDependents) {
		return waiting.RetryAfter(time.Second)
	}
	return waiting.Then(r.ensure(ctx, s.Pass))
}

const workers = 8

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	registry  *vips.Registry
	images    workload.Images
	watchers  *ironic.Watchers
}

type scope struct {
	*reconcile.Pass[*v1alpha1.Ironic]
	applier *reconcile.Applier
	key     client.ObjectKey
	ironic  deploy.Ironic

	pods      []corev1.Pod
	workloads deploy.Workloads
	// runningAPI is the API's Deployment as it is before this pass, if there is one.
	runningAPI *appsv1.Deployment
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.Ironic]) *scope {
	s := &scope{
		Pass: pass, key: client.ObjectKeyFromObject(pass.Object), ironic: deploy.Ironic{Ironic: pass.Object, Images: r.images},
		applier: r.ApplierOf(pass.Memory, v1alpha1.IronicLabel),
	}
	backUp(s.Object)
	return s
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironics,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironics/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;delete
// +kubebuilder:rbac:groups="",resources=secrets;services,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete

// Setup adds the controller to a manager.
func Setup(
	ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector, registry *vips.Registry,
	watchers *ironic.Watchers, images workload.Images,
) error {
	r := &reconciler{Shared: shared, connector: connector, registry: registry, watchers: watchers, images: images}
	ironics := &v1alpha1.IronicList{}
	loop := &reconcile.Loop[*v1alpha1.Ironic]{
		Shared:  shared,
		Workers: workers,
		LateWatches: append(registry.Changes(r.All(ironics)),
			r.OnLabelled(v1alpha1.IronicLabel, true, append(deploy.Kinds(), &corev1.Service{})...)...),
		Prepare:  store.Prepare,
		BackUp:   backUp,
		Ensure:   r.ensure,
		Finalize: r.finalize,
		Suspend:  func(key client.ObjectKey) { watchers.Stop(key.String()) },
		Halt:     r.halt,
		Forget:   func(key client.ObjectKey) { watchers.Forget(key.String()) },
	}
	return loop.Register(ctx, manager,
		connector.Changes(ironics),
		r.On(credentials.SecretMetadata(), r.usersOf),
		r.On(&v1alpha1.BareMetalHost{}, ironicOf, baremetal.Departs()))
}

func ironicOf(_ context.Context, changed client.Object) []ctrl.Request {
	host, _ := changed.(*v1alpha1.BareMetalHost)
	return []ctrl.Request{{NamespacedName: baremetal.IronicOf(host)}}
}

// usersOf wakes the Ironics that read a Secret, or may have made it.
func (r *reconciler) usersOf(ctx context.Context, secret client.Object) (requests []ctrl.Request) {
	var ironics v1alpha1.IronicList
	if err := r.Client.List(ctx, &ironics, client.InNamespace(secret.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the Ironics to wake")
	}
	for _, each := range ironics.Items {
		rendered := deploy.Ironic{Ironic: &each}
		if strings.HasPrefix(secret.GetName(), each.Name+"-") ||
			slices.Contains(rendered.UserSecrets(), v1alpha1.ObjectName(secret.GetName())) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&each)})
		}
	}
	return requests
}
