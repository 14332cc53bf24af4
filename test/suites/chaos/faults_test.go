//go:build !e2e

package chaos

import (
	"maps"
	"os"
	"slices"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/chaos"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// startElected starts a manager with a lease. As a kubelet would, it starts another if that ends, which a busy machine can cause.
func (r *trial) startElected() {
	var kubeconfig string
	r.kubeTap, kubeconfig = r.TapKubernetes(chaos.Management)
	args := []string{"--namespace", r.Namespace, "--kubeconfig", kubeconfig, "--leader-elect"}
	r.StartManager(args...)
	var kubelet sync.WaitGroup
	r.T.Cleanup(kubelet.Wait)
	kubelet.Go(func() {
		for {
			running := r.Manager()
			select {
			case <-r.Ctx.Done():
				// A manager that was started during the clean-up would be left running.
				running.Kill()
				return
			case <-running.Exited():
			case <-r.standbyWanted:
			}
			r.StartManager(args...)
		}
	})
}

// freezeLeader is the fault Frozen.
func (r *trial) freezeLeader() (thaw func()) {
	frozen := r.Manager()
	wake := frozen.Freeze()
	r.standbyWanted <- struct{}{}
	return func() {
		r.Eventually(func(g Gomega) {
			standby := r.Manager()
			g.Expect(standby).NotTo(BeIdenticalTo(frozen))
			g.Expect(os.ReadFile(standby.Log)).To(ContainSubstring("Successfully acquired lease"))
		}).Should(Succeed())
		wake()
		r.Eventually(frozen.Exited()).Should(BeClosed())
	}
}

// kindsWithManifests are those of the cycles that a user can write. Of servers, only a standalone one has a manifest.
var kindsWithManifests = []string{
	"OpenStackServer", "BareMetalServer", "BareMetalHost", "Ironic", "IronstackCluster", "InstanceHA", "HostEvacuation",
}

// replaceAll is the fault Replaced. It leaves out what is being deleted, which Kubernetes would remove with its finalizer.
func (r *trial) replaceAll() {
	for _, object := range r.OwnObjects() {
		if !slices.Contains(kindsWithManifests, object.GetKind()) || object.GetAnnotations()[v1alpha1.CreatedByAnnotation] != "" {
			continue
		}
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			if err := suite.Refresh(r.Ctx, r.Kube, &object); err != nil || object.GetDeletionTimestamp() != nil {
				return err
			}
			// A manifest that has the request for a reboot asks for it again.
			kept := object.GetAnnotations()
			maps.DeleteFunc(kept, func(key, _ string) bool { return key != v1alpha1.RebootAnnotation })
			object.SetAnnotations(kept)
			object.SetFinalizers(nil)
			object.SetOwnerReferences(nil)
			unstructured.RemoveNestedField(object.Object, "spec", "hardware")
			return r.Kube.Update(r.Ctx, &object, client.FieldOwner("kubectl-replace"))
		})
		if client.IgnoreNotFound(err) != nil {
			r.T.Errorf("replacing %s: %v", object.GetName(), err)
		}
		if object.GetKind() != "HostEvacuation" {
			r.replaced = append(r.replaced, object)
		}
	}
}

// awaitFinalizers keeps a story from deleting an object before the manager has seen that it was replaced.
func (r *trial) awaitFinalizers() {
	r.T.Helper()
	for _, object := range r.replaced {
		r.Eventually(func(g Gomega) {
			if err := suite.Refresh(r.Ctx, r.Kube, &object); err != nil {
				g.Expect(client.IgnoreNotFound(err)).To(Succeed())
				return
			}
			g.Expect(object.GetFinalizers()).To(ContainElement(v1alpha1.Finalizer))
		}).Should(Succeed())
	}
}
