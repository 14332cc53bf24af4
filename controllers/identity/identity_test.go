package identity

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func newReconciler(objects ...client.Object) *reconciler {
	builder := fake.NewClientBuilder().WithScheme(kinds.NewScheme()).WithObjects(objects...)
	for _, kind := range credentials.UserKinds() {
		builder.WithIndex(kind.New(), credentials.SecretIndex, credentials.SecretsOf)
		builder.WithIndex(kind.New(), credentials.IdentityIndex, credentials.IdentitiesOf)
	}
	kube := builder.Build()
	return &reconciler{credentials.NewConnector(reconcile.Shared{Client: kube, APIReader: kube})}
}

func newIdentity(selector *metav1.LabelSelector) *v1alpha1.OpenStackClusterIdentity {
	return &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: "cloud"},
		Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef: v1alpha1.SecretReference{Namespace: "admin", Name: "cloud"}, NamespaceSelector: selector,
		},
	}
}

func newSecret(key string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "admin", Name: "cloud", Finalizers: []string{v1alpha1.InUseFinalizer}},
		Data:       map[string][]byte{key: []byte("clouds: {}")},
	}
}

func serverIn(namespace string, identityType v1alpha1.IdentityType) *v1alpha1.OpenStackServer {
	server := &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}}
	server.Spec.IdentityRef = v1alpha1.OpenStackIdentityReference{Type: identityType, Name: "cloud"}
	return server
}

func TestSecretIsHeldUntilNothingRefersToIt(t *testing.T) {
	for name, c := range map[string]struct {
		user client.Object
		held bool
	}{
		"a server of its namespace":           {serverIn("admin", ""), true},
		"an identity that lends it":           {newIdentity(nil), true},
		"a server of another namespace":       {serverIn("shop", ""), false},
		"a server with an identity so called": {serverIn("admin", v1alpha1.IdentityCluster), false},
	} {
		g, secret := NewWithT(t), newSecret("clouds.yaml")
		r, key := newReconciler(secret, c.user), client.ObjectKeyFromObject(secret)
		g.Expect(r.Reconcile(t.Context(), ctrl.Request{NamespacedName: key})).To(BeZero(), name)
		g.Expect(r.Client.Get(t.Context(), key, secret)).To(Succeed())
		g.Expect(len(secret.Finalizers) > 0).To(Equal(c.held), name)
	}
}

func TestIdentitySaysWhyNobodyCanUseIt(t *testing.T) {
	invalid := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "cloud", Operator: "Is"}}}
	for reason, c := range map[string]struct {
		key      string
		selector *metav1.LabelSelector
	}{
		"":                   {"clouds.yaml", &metav1.LabelSelector{}},
		"InvalidCredentials": {"cloud.conf", &metav1.LabelSelector{}},
		"NoNamespaces":       {"clouds.yaml", nil},
		"InvalidSpec":        {"clouds.yaml", invalid},
	} {
		pass := &reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]{Object: newIdentity(c.selector)}
		NewWithT(t).Expect(newReconciler(newSecret(c.key)).checkIdentity(t.Context(), pass).Reason()).To(Equal(reason))
	}
}

func TestOnlyASelectedNamespaceHoldsUpAnIdentitysDeletion(t *testing.T) {
	g, selected := NewWithT(t), map[string]string{"cloud": "shared"}
	r := newReconciler(
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: selected}}, serverIn("shop", v1alpha1.IdentityCluster),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "other"}}, serverIn("other", v1alpha1.IdentityCluster),
	)
	pass := &reconcile.Pass[*v1alpha1.OpenStackClusterIdentity]{Object: newIdentity(&metav1.LabelSelector{MatchLabels: selected})}
	outcome := r.awaitBorrowers(t.Context(), pass)
	g.Expect(outcome.Reason()).To(Equal(v1alpha1.ReasonInUse))
	g.Expect(outcome.Message()).To(ContainSubstring(": shop;"))

	g.Expect(r.Client.Delete(t.Context(), serverIn("shop", ""))).To(Succeed())
	g.Expect(r.awaitBorrowers(t.Context(), pass).IsDone()).To(BeTrue())
}
