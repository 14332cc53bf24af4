package suite

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// RestoreFromElsewhere makes objects what a restore of another management cluster's backup would make them.
func (s *Scenario) RestoreFromElsewhere(objects ...reconcile.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Annotate(object, v1alpha1.ManagementClusterAnnotation, "another-cluster/another-uid")
		s.AwaitReason(object, v1alpha1.ReasonManagedElsewhere)
	}
}

func (s *Scenario) EditStatus(object client.Object, change func()) {
	s.T.Helper()
	s.Eventually(func() error {
		s.Refresh(object)
		change()
		return s.Kube.Status().Update(s.Ctx, object)
	}).Should(Succeed())
}

// Pause has Cluster API leave an object alone until the returned function is called.
func (s *Scenario) Pause(object reconcile.Object) (resume func()) {
	s.T.Helper()
	s.Annotate(object, clusterv1.PausedAnnotation, "true")
	s.AwaitPaused(object)
	return func() { s.Annotate(object, clusterv1.PausedAnnotation, "") }
}

// Replacer returns a function that does what `kubectl replace` does with the manifest that made an object.
func (s *Scenario) Replacer(object client.Object) func() {
	var mu sync.Mutex
	target, _ := object.DeepCopyObject().(client.Object)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		s.Edit(target, func() {
			target.SetAnnotations(nil)
			target.SetFinalizers(nil)
		})
	}
}

func (s *Scenario) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Namespace, Name: name}
}

func (s *Scenario) Create(objects ...client.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Expect(s.Kube.Create(s.Ctx, object, client.FieldValidation("Strict"))).To(Succeed())
	}
}

// Refresh reads an object anew. Decoding alone would keep the fields that have gone.
func Refresh(ctx context.Context, kube client.Reader, object client.Object) error {
	key, kind := client.ObjectKeyFromObject(object), object.GetObjectKind().GroupVersionKind()
	reflect.ValueOf(object).Elem().SetZero()
	object.GetObjectKind().SetGroupVersionKind(kind)
	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	return kube.Get(ctx, key, object)
}

func (s *Scenario) Refresh(object client.Object) {
	s.T.Helper()
	s.Expect(Refresh(s.Ctx, s.Kube, object)).To(Succeed())
}

func (s *Scenario) TryEdit(object client.Object, change func()) error {
	return retry.RetryOnConflict(wait.Backoff{Steps: 50, Duration: 50 * time.Millisecond}, func() error {
		s.Refresh(object)
		change()
		return s.Kube.Update(s.Ctx, object)
	})
}

func (s *Scenario) Edit(object client.Object, change func()) {
	s.T.Helper()
	s.Expect(s.TryEdit(object, change)).To(Succeed())
}

func (s *Scenario) Annotate(object client.Object, key, value string) {
	s.T.Helper()
	s.Edit(object, func() {
		annotations := map[string]string{}
		maps.Copy(annotations, object.GetAnnotations())
		annotations[key] = value
		if value == "" {
			delete(annotations, key)
		}
		object.SetAnnotations(annotations)
	})
}

func (s *Scenario) EraseStatus(object client.Object) {
	s.T.Helper()
	s.Expect(s.Kube.Status().Patch(s.Ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
}

func (s *Scenario) SetSecret(name string, data map[string]string) *corev1.Secret {
	s.T.Helper()
	secret := &corev1.Secret{ObjectMeta: s.Meta(name), StringData: data}
	if err := s.Kube.Create(s.Ctx, secret); apierrors.IsAlreadyExists(err) {
		s.Edit(secret, func() { secret.Data, secret.StringData = nil, data })
	} else {
		s.Expect(err).NotTo(HaveOccurred())
	}
	return secret
}

func (s *Scenario) StartDeleting(objects ...client.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Expect(s.Kube.Delete(s.Ctx, object)).To(Succeed())
	}
}

func (s *Scenario) Remove(objects ...client.Object) {
	s.T.Helper()
	s.StartDeleting(objects...)
	s.AwaitGone(objects...)
}

// Lose removes objects as a lost management cluster would: with no clean-up. The manager must be down.
func (s *Scenario) Lose(objects ...client.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Edit(object, func() { object.SetFinalizers(nil) })
		s.Remove(object)
	}
}

// RemoveAll deletes objects, and checks that nothing is left in the project once they are gone.
func (s *Scenario) RemoveAll(objects ...client.Object) {
	s.T.Helper()
	s.Remove(objects...)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}

// Forge gives an object a record that passes for its own, as any tenant can.
func Forge(object client.Object, fields map[string]string) {
	noted := map[string]string{
		v1alpha1.IDAnnotation: "forged", v1alpha1.MarkAnnotation: record.MarkOf("forged", object.GetNamespace(), object.GetName()),
	}
	maps.Copy(noted, fields)
	object.SetAnnotations(noted)
}
