package suites

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// ownObjects returns the objects of all Ironstack's kinds in the scenario's namespace.
func (s *scenario) ownObjects() (objects []unstructured.Unstructured) {
	for kind, goType := range s.kube.Scheme().KnownTypes(v1alpha1.GroupVersion) {
		if !strings.HasSuffix(kind, "List") || !strings.Contains(goType.PkgPath(), "ironstack") {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
		s.Expect(s.kube.List(s.ctx, list, client.InNamespace(s.namespace))).To(Succeed())
		for _, object := range list.Items {
			// The objects of a kind that has no namespace are named after that of their scenario.
			if object.GetNamespace() != "" || strings.HasPrefix(object.GetName(), s.namespace) {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// reports returns, in YAML, what the manager can have written to each object and each ConfigMap.
func (s *scenario) reports() string {
	var texts []string
	for _, object := range s.ownObjects() {
		object.SetManagedFields(nil)
		delete(object.Object, "spec")
		text, _ := yaml.Marshal(object.Object)
		texts = append(texts, string(text))
	}
	var configMaps corev1.ConfigMapList
	s.Expect(s.kube.List(s.ctx, &configMaps, client.MatchingLabels{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy})).To(Succeed())
	for _, each := range configMaps.Items {
		if strings.Contains(each.Namespace+each.Name, s.namespace) {
			text, _ := yaml.Marshal(each.Data)
			texts = append(texts, string(text))
		}
	}
	return strings.Join(texts, "---\n")
}

// expectNoAlarmInStatus is for a status that may be gone by the time of finish, as that of a failure mostly is.
func (s *scenario) expectNoAlarmInStatus(object client.Object) {
	s.t.Helper()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(env.Alarms(fmt.Sprint(fields["status"]))).To(BeEmpty(), "in the status of %s", object.GetName())
}

var noise = regexp.MustCompile(`.*"Starting .*\n| controller(Group|Kind)?="[^"]*"| reconcileID="[^"]*"`)

// finish checks what holds for every scenario: no password shows, and the manager never panicked, lacked a right or left its namespace.
// A password is known by the word canary, which those of a project's user and of the BMCs have.
// Keystone's admin password, the secrets of application credentials and the passwords made for an Ironic lack it.
func (s *scenario) finish() {
	s.ctx = s.outlastingContext()
	var written []byte
	for _, path := range s.log {
		text, err := os.ReadFile(path)
		s.Expect(err).NotTo(HaveOccurred())
		written = append(written, text...)
		if s.t.Failed() {
			// Each has its own share, or the first would crowd out the manager that has failed.
			s.t.Logf("the manager's log %s:\n%.*s", path, 6000/len(s.log), noise.ReplaceAll(text, nil))
		}
	}
	reports := s.reports()
	if s.t.Failed() {
		s.t.Logf("the objects:\n%.6000s", reports)
	}
	s.Expect(env.Alarms(append(s.events(), string(written), reports)...)).To(BeEmpty())
}
