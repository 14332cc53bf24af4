package instanceha

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/reconcile"
)

// inPod does the work of one InstanceHA, for as long as that is dedicated. The finalizer is the manager's.
type inPod struct {
	*reconciler
	metadata metadata.Interface
}

// secretWatches ends the watch of each of an InstanceHA's Secrets, by its name.
type secretWatches struct{ stops map[string]context.CancelFunc }

// Close implements reconcile.Closer.
func (w *secretWatches) Close() {
	for _, stop := range w.stops {
		stop()
	}
}

// setupInPod adds the controller to the manager of a dedicated pod, whose cache has only the pod's InstanceHA.
func (r *reconciler) setupInPod(ctx context.Context, manager ctrl.Manager) error {
	secrets, err := metadata.NewForConfigAndClient(manager.GetConfig(), manager.GetHTTPClient())
	if err != nil {
		return err
	}
	return r.register(ctx, manager, &inPod{reconciler: r, metadata: secrets})
}

func (p *inPod) place(ctx context.Context, s *scope) reconcile.Outcome {
	if !p.monitors.Serves(s.Object) {
		return p.retire(ctx, s)
	}
	watches, wanted := reconcile.State[secretWatches](s.Memory), map[string]context.CancelFunc{}
	for _, name := range s.Object.Secrets() {
		if stop, runs := watches.stops[name]; runs {
			wanted[name] = stop
			delete(watches.stops, name)
		} else if wanted[name] == nil {
			wanted[name] = p.watchSecret(ctx, s, name)
		}
	}
	watches.Close()
	watches.stops = wanted
	return reconcile.Done()
}

// watchSecret follows one Secret by its name, which is the only watch that the pod's rights allow.
func (p *inPod) watchSecret(ctx context.Context, s *scope, name string) (stop context.CancelFunc) {
	informer := metadatainformer.NewFilteredMetadataInformer(p.metadata, corev1.SchemeGroupVersion.WithResource("secrets"),
		s.key.Namespace, 0, nil,
		func(options *metav1.ListOptions) {
			options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()
		}).Informer()
	wake := s.Wake
	// Only an informer that has stopped refuses a handler.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { wake() }, UpdateFunc: func(_, _ any) { wake() }, DeleteFunc: func(any) { wake() },
	})
	ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	go informer.RunWithContext(ctx)
	return stop
}

func (p *inPod) retire(_ context.Context, s *scope) reconcile.Outcome {
	p.stop(s.key)
	reconcile.Forget[secretWatches](s.Memory)
	return reconcile.Stop()
}
