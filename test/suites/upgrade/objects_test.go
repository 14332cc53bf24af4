//go:build !e2e

package upgrade

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// otherStoredKinds are those beside Ironstack's own that the manager reads or writes in the cases.
var otherStoredKinds = map[schema.GroupVersion][]string{
	clusterv1.GroupVersion:    {"Cluster", "Machine", "MachineHealthCheck"},
	ipamv1.GroupVersion:       {"IPAddressClaim", "IPAddress"},
	corev1.SchemeGroupVersion: {"Secret", "ConfigMap", "Service", "ServiceAccount"},
	appsv1.SchemeGroupVersion: {"Deployment", "StatefulSet", "DaemonSet"},
	rbacv1.SchemeGroupVersion: {"Role", "RoleBinding"},
}

func kindAndName(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

func isOwnKind(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind().Group == v1alpha1.Group
}

// dumpObjects returns the content of objects.yaml.
func (at *storedSite) dumpObjects() []byte {
	objects := at.OwnObjects()
	for version, kinds := range otherStoredKinds {
		for _, kind := range kinds {
			list := &unstructured.UnstructuredList{}
			list.SetGroupVersionKind(version.WithKind(kind + "List"))
			at.Expect(at.Kube.List(at.Ctx, list)).To(Succeed())
			objects = append(objects, list.Items...)
		}
	}
	objects = slices.DeleteFunc(objects, func(object unstructured.Unstructured) bool {
		// What lies outside the case's namespace is named after it. A kubeconfig leads to a server of this run.
		isShared := object.GetNamespace() == env.Namespace || object.GetNamespace() == ""
		isOurs := object.GetNamespace() == at.Namespace || isShared && strings.Contains(object.GetName(), at.Namespace)
		return !isOurs || object.GetName() == at.Named("kubeconfig")
	})
	slices.SortFunc(objects, func(a, b unstructured.Unstructured) int { return strings.Compare(kindAndName(&a), kindAndName(&b)) })
	var documents []string
	for _, object := range objects {
		object.SetManagedFields(nil)
		object.SetResourceVersion("")
		if object.GetKind() == "Secret" {
			at.spellOut(&object)
		}
		text, err := yaml.Marshal(object.Object)
		at.Expect(err).NotTo(HaveOccurred())
		documents = append(documents, string(text))
	}
	return []byte(strings.Join(documents, "---\n"))
}

// spellOut puts a Secret's data in stringData, where it can be read and translated.
func (at *storedSite) spellOut(secret *unstructured.Unstructured) {
	data, _, err := unstructured.NestedStringMap(secret.Object, "data")
	at.Expect(err).NotTo(HaveOccurred())
	delete(secret.Object, "data")
	if slices.Contains(at.givenSecrets, secret.GetName()) {
		return
	}
	for key, encoded := range data {
		value, err := base64.StdEncoding.DecodeString(encoded)
		at.Expect(err).NotTo(HaveOccurred())
		at.Expect(unstructured.SetNestedField(secret.Object, string(value), "stringData", key)).To(Succeed())
	}
}

var anyTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

// translate decodes the objects with this run's IDs, and with their times moved to the present, so that no timeout has run out.
func (u *upgrade) translate(manifest []byte) []*unstructured.Unstructured {
	const layout = "2006-01-02T15:04:05"
	objects, err := env.Decode([]byte(anyTime.ReplaceAllStringFunc(u.ids.apply(string(manifest)), func(text string) string {
		recorded, err := time.Parse(layout, text)
		u.Expect(err).NotTo(HaveOccurred())
		return recorded.Add(u.age).Format(layout)
	})))
	u.Expect(err).NotTo(HaveOccurred())
	return objects
}

// restore creates the objects, and then has them name each other's new UIDs. Otherwise the manager would take them for the copies
// of a move. Every write is strict, so a field that today's CRDs would drop fails it.
func (u *upgrade) restore(manifest []byte) {
	u.T.Helper()
	system := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceSystem}}
	u.Refresh(system)
	created := u.translate(manifest)
	for _, object := range created {
		recordedUID := string(object.GetUID())
		if home, _, found := strings.Cut(object.GetAnnotations()[v1alpha1.ManagementClusterAnnotation], "/"); found {
			u.ids[home] = string(system.UID)
		}
		if object.GetKind() == "Secret" && slices.Contains(u.givenSecrets, object.GetName()) {
			u.Refresh(object)
		} else {
			u.Create(object)
		}
		u.ids[recordedUID] = string(object.GetUID())
	}
	for i, object := range u.translate(manifest) {
		u.overwrite(created[i], object)
		u.stored[kindAndName(object)] = object
	}
}

func (u *upgrade) overwrite(created, stored *unstructured.Unstructured) {
	u.T.Helper()
	strict := client.FieldValidation("Strict")
	status, hasStatus := stored.Object["status"].(map[string]any)
	deleting := stored.GetDeletionTimestamp() != nil
	stored.SetDeletionTimestamp(nil)
	stored.SetDeletionGracePeriodSeconds(nil)
	stored.SetResourceVersion(created.GetResourceVersion())
	if data, found := created.Object["data"]; found && stored.GetKind() == "Secret" {
		stored.Object["data"] = data
	}
	u.Expect(u.Kube.Update(u.Ctx, stored, strict)).To(Succeed(), kindAndName(stored))
	if hasStatus {
		// The generations have begun anew. With none noted, a condition that has one comes from today's manager.
		conditions, _ := status["conditions"].([]any)
		for _, each := range conditions {
			condition, _ := each.(map[string]any)
			delete(condition, "observedGeneration")
		}
		stored.Object["status"] = status
		u.Expect(u.Kube.Status().Update(u.Ctx, stored, strict)).To(Succeed(), kindAndName(stored))
	}
	if deleting {
		u.StartDeleting(stored)
		u.Refresh(stored)
	}
}

// readyOf returns an object's Ready condition, which is zero if it has none.
func readyOf(object *unstructured.Unstructured) metav1.Condition {
	var fields struct {
		Status struct{ Conditions []metav1.Condition }
	}
	text, _ := object.MarshalJSON()
	_ = yaml.Unmarshal(text, &fields)
	for _, condition := range fields.Status.Conditions {
		if condition.Type == v1alpha1.ReadyCondition {
			return condition
		}
	}
	return metav1.Condition{}
}
