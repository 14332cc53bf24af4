package reconcile

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
)

// Applier keeps the objects that are deployed for one owner as they are rendered. It writes whole objects,
// because a server-side apply would leave what someone has added, such as a container.
type Applier struct {
	Shared
	// Label names an object's owner. Unlike an owner reference, it outlasts a restore.
	Label string

	// applied has what each object was last found to match. The API server's defaults make a comparison useless.
	applied map[string][sha256.Size]byte
}

// ApplierOf returns the applier for the object that a memory is of.
func (s Shared) ApplierOf(memory *Memory, label string) *Applier {
	applier := State[Applier](memory)
	applier.Shared, applier.Label = s, label
	return applier
}

// Apply creates or updates the objects in order, and leaves each as the API server has it.
// An annotation with no value is one to remove. A resource version, if set, is the one to replace.
func (a *Applier) Apply(ctx context.Context, owner client.Object, objects ...client.Object) Outcome {
	const retry = time.Minute
	if a.applied == nil {
		a.applied = map[string][sha256.Size]byte{}
	}
	for _, object := range objects {
		name := kinds.NameOf(object) + " " + object.GetName()
		ours, err := a.apply(ctx, owner, object, name)
		switch {
		case apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err):
			return Blocked(v1alpha1.ReasonInvalidSpec, "%s is refused: %v", name, err).RetryAfter(retry)
		case err != nil:
			return Failedf("writing %s: %w", name, err)
		case !ours:
			return Blocked(v1alpha1.ReasonNameTaken,
				"%s exists, and belongs to something else: delete it, or use another name", name).RetryAfter(retry)
		}
	}
	return Done()
}

func (a *Applier) apply(ctx context.Context, owner, wanted client.Object, name string) (ours bool, err error) {
	wanted.SetLabels(merged(wanted.GetLabels(), map[string]string{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy, a.Label: owner.GetName()}))
	if err := controllerutil.SetControllerReference(owner, wanted, a.Client.Scheme(),
		controllerutil.WithBlockOwnerDeletion(false)); err != nil {
		return false, err
	}
	rendered, err := json.Marshal(wanted)
	if err != nil {
		return false, err
	}
	found, _ := reflect.New(reflect.TypeOf(wanted).Elem()).Interface().(client.Object)
	switch err = a.Find(ctx, client.ObjectKeyFromObject(wanted), found); {
	case apierrors.IsNotFound(err) && wanted.GetResourceVersion() != "":
		// To create it would bring back what was read from it, such as keys that were deleted to be renewed.
		err = apierrors.NewConflict(schema.GroupResource{}, wanted.GetName(), err)
	case apierrors.IsNotFound(err):
		wanted.SetAnnotations(withoutEmpty(wanted.GetAnnotations()))
		err = a.Client.Create(ctx, wanted)
	case err != nil:
	case !a.Owns(owner, found):
		return false, nil
	case a.applied[name] != fingerprint(rendered, found) && carryOver(found, wanted):
		err = a.Client.Update(ctx, wanted)
	default:
		reflect.ValueOf(wanted).Elem().Set(reflect.ValueOf(found).Elem())
	}
	if err == nil {
		a.applied[name] = fingerprint(rendered, wanted)
	}
	return true, err
}

// Find reads an object that may be ours. The cache holds no Secret, and no object that has lost its labels.
func (a *Applier) Find(ctx context.Context, key client.ObjectKey, object client.Object) error {
	if _, secret := object.(*corev1.Secret); !secret {
		if err := a.Client.Get(ctx, key, object); !apierrors.IsNotFound(err) {
			return err
		}
	}
	return a.APIReader.Get(ctx, key, object)
}

// Owns reports whether an object was deployed for an owner.
func (a *Applier) Owns(owner, object client.Object) bool {
	return object.GetLabels()[a.Label] == owner.GetName() || metav1.IsControlledBy(object, owner)
}

// Delete deletes an object, if it is still the one that was seen, and what that owns.
func (a *Applier) Delete(ctx context.Context, object client.Object) error {
	return client.IgnoreNotFound(a.Client.Delete(ctx, object,
		client.Preconditions{UID: new(object.GetUID())}, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

// fingerprint changes with what is rendered, and with all of the stored object but a workload's status.
func fingerprint(rendered []byte, stored client.Object) [sha256.Size]byte {
	version := stored.GetResourceVersion()
	if stored.GetGeneration() > 0 {
		version = fmt.Sprint(stored.GetGeneration(), stored.GetLabels(), len(stored.GetOwnerReferences()))
	}
	return sha256.Sum256(fmt.Append(rendered, stored.GetUID(), version))
}

// carryOver gives the wanted object what others may set on the found one, and reports whether the two still differ.
func carryOver(found, wanted client.Object) bool {
	wanted.GetObjectKind().SetGroupVersionKind(found.GetObjectKind().GroupVersionKind())
	wanted.SetUID(found.GetUID())
	wanted.SetCreationTimestamp(found.GetCreationTimestamp())
	wanted.SetManagedFields(found.GetManagedFields())
	wanted.SetFinalizers(found.GetFinalizers())
	wanted.SetLabels(merged(found.GetLabels(), wanted.GetLabels()))
	wanted.SetAnnotations(withoutEmpty(merged(found.GetAnnotations(), wanted.GetAnnotations())))
	wanted.SetOwnerReferences(append(wanted.GetOwnerReferences(), slices.DeleteFunc(slices.Clone(found.GetOwnerReferences()),
		func(other metav1.OwnerReference) bool { return other.Controller != nil && *other.Controller })...))
	if wanted.GetResourceVersion() == "" {
		wanted.SetResourceVersion(found.GetResourceVersion())
	}
	switch was := found.(type) {
	case *batchv1.Job:
		return false // Its pod cannot change.
	case *corev1.ServiceAccount:
		account, _ := wanted.(*corev1.ServiceAccount)
		account.Secrets, account.ImagePullSecrets = was.Secrets, was.ImagePullSecrets
	}
	// Taking back a `kubectl rollout restart` would roll the pods a second time.
	const restarted = "kubectl.kubernetes.io/restartedAt"
	if template := podTemplate(found); template != nil && template.Annotations[restarted] != "" {
		metav1.SetMetaDataAnnotation(&podTemplate(wanted).ObjectMeta, restarted, template.Annotations[restarted])
	}
	return !equality.Semantic.DeepEqual(found, wanted)
}

func podTemplate(object client.Object) *corev1.PodTemplateSpec {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		return &workload.Spec.Template
	case *appsv1.StatefulSet:
		return &workload.Spec.Template
	case *appsv1.DaemonSet:
		return &workload.Spec.Template
	}
	return nil
}

func merged(below, above map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, below)
	maps.Copy(all, above)
	return all
}

func withoutEmpty(annotations map[string]string) map[string]string {
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == "" })
	return annotations
}
