//go:build !e2e

package manager

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// neighbour returns the scenario as a tenant of another namespace has it. That shares the manager and the project, and has no Secret yet.
func neighbour(s *suite.Scenario) *suite.Scenario {
	other := *s
	other.Namespace = s.NewNamespace()
	return &other
}

// createWatched creates objects for a manager that filters by the labels.
func createWatched(s *suite.Scenario, labels map[string]string, objects ...client.Object) {
	s.T.Helper()
	for _, object := range objects {
		all := maps.Clone(labels)
		maps.Copy(all, object.GetLabels())
		object.SetLabels(all)
		s.Create(object)
	}
}

// lendIdentity lends the scenario's Secret, under the name of its namespace, with the right to adopt.
func lendIdentity(s *suite.Scenario, labels map[string]string, namespaces ...string) {
	s.T.Helper()
	createWatched(s, labels, &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef: v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.Namespace), Name: "cloud"}, AllowAdoption: true,
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: namespaces},
			}},
		},
	})
}
