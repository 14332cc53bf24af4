package suite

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

// OwnObjects returns the objects of all Ironstack's kinds in the scenario's namespace.
func (s *Scenario) OwnObjects() (objects []unstructured.Unstructured) {
	for kind, goType := range s.Kube.Scheme().KnownTypes(v1alpha1.GroupVersion) {
		if !strings.HasSuffix(kind, "List") || !strings.Contains(goType.PkgPath(), "ironstack") {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
		s.Expect(s.Kube.List(s.Ctx, list, client.InNamespace(s.Namespace))).To(Succeed())
		for _, object := range list.Items {
			// The objects of a kind that has no namespace are named after that of their scenario.
			if object.GetNamespace() != "" || strings.HasPrefix(object.GetName(), s.Namespace) {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// reports returns, in YAML, what the manager can have written to each object and each ConfigMap.
func (s *Scenario) reports() string {
	var texts []string
	for _, object := range s.OwnObjects() {
		object.SetManagedFields(nil)
		delete(object.Object, "spec")
		text, _ := yaml.Marshal(object.Object)
		texts = append(texts, string(text))
	}
	var configMaps corev1.ConfigMapList
	s.Expect(s.Kube.List(s.Ctx, &configMaps, client.MatchingLabels{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy})).To(Succeed())
	for _, each := range configMaps.Items {
		if strings.Contains(each.Namespace+each.Name, s.Namespace) {
			text, _ := yaml.Marshal(each.Data)
			texts = append(texts, string(text))
		}
	}
	return strings.Join(texts, "---\n")
}

// expectNoAlarmInStatus is for a status that may be gone by the time of finish, as that of a failure mostly is.
func (s *Scenario) expectNoAlarmInStatus(object client.Object) {
	s.T.Helper()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(env.Alarms(fmt.Sprint(fields["status"]))).To(BeEmpty(), "in the status of %s", object.GetName())
}

var noise = regexp.MustCompile(`.*"Starting .*\n| controller(Group|Kind)?="[^"]*"| reconcileID="[^"]*"`)

// Finish checks what holds for every scenario: no password shows, and the manager never panicked, lacked a right or left its namespace.
// A password is known by the word canary, which those of a project's user and of the BMCs have.
// Keystone's admin password, the secrets of application credentials and the passwords made for an Ironic lack it.
func (s *Scenario) Finish() {
	s.Ctx = s.OutlastingContext()
	var written []byte
	for _, path := range s.logs {
		text, err := os.ReadFile(path)
		s.Expect(err).NotTo(HaveOccurred())
		written = append(written, text...)
		if s.T.Failed() {
			// Each has its own share, or the first would crowd out the manager that has failed.
			s.T.Logf("the manager's log %s:\n%.*s", path, 6000/len(s.logs), noise.ReplaceAll(text, nil))
		}
	}
	reports := s.reports()
	if s.T.Failed() {
		s.T.Logf("the objects:\n%.6000s", reports)
	}
	s.Expect(env.Alarms(append(s.Events(), string(written), reports)...)).To(BeEmpty())
}
