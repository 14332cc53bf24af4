package instanceha

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// inPod does the work of one InstanceHA, for as long as that is dedicated. The finalizer is the manager's.
type inPod struct {
	*reconciler
	metadata metadata.Interface

	watchedMu sync.Mutex
	// watched ends each watch.
	watched map[secretWatch]context.CancelFunc
}

// secretWatch has its owner, because an evacuation of another InstanceHA of the namespace brings a pass for that one.
type secretWatch struct {
	owner  client.ObjectKey
	secret string
}

// setupInPod adds the controller to the manager of a dedicated pod, whose cache has only the pod's InstanceHA.
func (r *reconciler) setupInPod(manager ctrl.Manager) (err error) {
	p := &inPod{reconciler: r, watched: map[secretWatch]context.CancelFunc{}}
	p.metadata, err = metadata.NewForConfigAndClient(manager.GetConfig(), manager.GetHTTPClient())
	if err == nil {
		_, err = p.build(ctrl.NewControllerManagedBy(manager), p)
	}
	return err
}

func (p *inPod) place(ctx context.Context, s *scope) reconcile.Outcome {
	if !p.monitors.Serves(s.Object) {
		return p.retire(ctx, s)
	}
	owner, names := client.ObjectKeyFromObject(s.Object), s.Object.Secrets()
	p.unwatchAllBut(owner, names)
	p.watchedMu.Lock()
	defer p.watchedMu.Unlock()
	for _, name := range names {
		if watch := (secretWatch{owner, name}); p.watched[watch] == nil {
			p.watched[watch] = p.watchSecret(ctx, s.Object, name)
		}
	}
	return reconcile.Done()
}

// watchSecret follows one Secret by its name, which is the only watch that the pod's rights allow.
func (p *inPod) watchSecret(ctx context.Context, object *v1alpha1.InstanceHA, name string) (stop context.CancelFunc) {
	informer := metadatainformer.NewFilteredMetadataInformer(p.metadata, corev1.SchemeGroupVersion.WithResource("secrets"),
		object.Namespace, 0, nil,
		func(options *metav1.ListOptions) {
			options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()
		}).Informer()
	wake := p.trigger.For(object)
	// Only an informer that has stopped refuses a handler.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { wake() }, UpdateFunc: func(_, _ any) { wake() }, DeleteFunc: func(any) { wake() },
	})
	ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	go informer.RunWithContext(ctx)
	return stop
}

func (p *inPod) unwatchAllBut(owner client.ObjectKey, names []string) {
	p.watchedMu.Lock()
	defer p.watchedMu.Unlock()
	for watch, stop := range p.watched {
		if watch.owner == owner && !slices.Contains(names, watch.secret) {
			stop()
			delete(p.watched, watch)
		}
	}
}

func (p *inPod) retire(_ context.Context, s *scope) reconcile.Outcome {
	p.stop(s.key)
	p.forget(s.key)
	return reconcile.Stop()
}

func (p *inPod) forget(key client.ObjectKey) { p.unwatchAllBut(key, nil) }
