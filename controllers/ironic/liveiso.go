package ironic

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// liveISORecheck is the delay between two looks for live ISOs, whose servers are not watched.
const liveISORecheck = 15 * time.Second

// protectLiveISOs holds new images and configuration back while a system may read from a CD that the pods serve.
// An upgrade of the manager and the renewal of a certificate bring them, and nobody has chosen that.
func (r *reconciler) protectLiveISOs(ctx context.Context, s *scope) reconcile.Outcome {
	if s.runningAPI == nil || reconcile.AnnotationIsTrue(s.Object, v1alpha1.EjectLiveISOsAnnotation) ||
		slices.Equal(inputsOf(s.runningAPI), inputsOf(s.workloads.API)) {
		return reconcile.Done()
	}
	var servers v1alpha1.BareMetalServerList
	if err := r.Client.List(ctx, &servers, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Failedf("listing the servers: %w", err)
	}
	live := map[string]bool{}
	for _, server := range servers.Items {
		if image := server.Spec.Image; image != nil && image.Format == v1alpha1.ImageFormatLiveISO {
			live[client.ObjectKeyFromObject(&server).String()] = true
		}
	}
	hosts, outcome := r.bootingHosts(ctx, s)
	for i := range hosts {
		address, err := bmc.Parse(hosts[i].Spec.BMC.Address)
		if err == nil && address.VirtualMedia && live[baremetal.ReadRecord(&hosts[i]).Claim] {
			return reconcile.Blocked(v1alpha1.ReasonLiveISOInUse,
				"the pods are not replaced, because that would take the live ISO from BareMetalHost %s: "+
					"delete the servers that boot one or, if they run from memory, set the annotation %s=true",
				client.ObjectKeyFromObject(&hosts[i]), v1alpha1.EjectLiveISOsAnnotation).RetryAfter(liveISORecheck)
		}
	}
	return outcome
}

// inputsOf returns the images and Secrets of the API's pods. A Secret's name changes with its content.
func inputsOf(api *appsv1.Deployment) []string {
	pod := api.Spec.Template.Spec
	inputs := secretsOf(corev1.Pod{Spec: pod})
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		inputs = append(inputs, container.Image)
	}
	return inputs
}
