package v1alpha1

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestIronicAdmitsOtherNamespacesOnlyIfItSaysSo(t *testing.T) {
	namespaces := []*metav1.ObjectMeta{{Name: "own"}, {Name: "named"}, {Name: "labelled", Labels: map[string]string{"metal": "yes"}}}
	for name, c := range map[string]struct {
		allowed  AllowedNamespaces
		admitted []string
	}{
		"by default": {AllowedNamespaces{}, []string{"own"}},
		"by name":    {AllowedNamespaces{Names: []NamespaceName{"named"}}, []string{"own", "named"}},
		"by label": {
			AllowedNamespaces{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"metal": "yes"}}}, []string{"own", "labelled"},
		},
		"empty selector": {AllowedNamespaces{Selector: &metav1.LabelSelector{}}, []string{"own", "named", "labelled"}},
		"broken selector": {
			AllowedNamespaces{
				Selector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: "Like"}}},
			}, []string{"own"},
		},
	} {
		ironic := Ironic{ObjectMeta: metav1.ObjectMeta{Namespace: "own"}, Spec: IronicSpec{AllowedNamespaces: c.allowed}}
		var admitted []string
		for _, namespace := range namespaces {
			if ironic.Admits(namespace) {
				admitted = append(admitted, namespace.Name)
			}
		}
		NewWithT(t).Expect(admitted).To(Equal(c.admitted), name)
	}
}
