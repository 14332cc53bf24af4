//go:build !e2e

package suites

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// neighbour returns the scenario as a tenant of another namespace has it. That shares the manager and the project, and has no Secret yet.
func (s *scenario) neighbour() *scenario {
	other := *s
	other.namespace = s.newNamespace()
	return &other
}

// createWatched creates objects for a manager that filters by the labels.
func (s *scenario) createWatched(labels map[string]string, objects ...client.Object) {
	s.t.Helper()
	for _, object := range objects {
		all := maps.Clone(labels)
		maps.Copy(all, object.GetLabels())
		object.SetLabels(all)
		s.create(object)
	}
}

// lendIdentity lends the scenario's Secret, under the name of its namespace, with the right to adopt.
func (s *scenario) lendIdentity(labels map[string]string, namespaces ...string) {
	s.t.Helper()
	s.createWatched(labels, &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef: v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.namespace), Name: "cloud"}, AllowAdoption: true,
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: namespaces},
			}},
		},
	})
}
