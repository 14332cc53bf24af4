package move

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func TestSecretIsLabelledWhileAMoveMustTakeItAlong(t *testing.T) {
	const ours = v1alpha1.ManagedBy
	for name, c := range map[string]struct {
		secret, provider, lent, watchFilter string
		before, after                       string
	}{
		"credentials":                     {secret: "cloud", after: ours},
		"user data":                       {secret: "user-data", after: ours},
		"one that is no longer used":      {secret: "old", before: ours},
		"an unused one, labelled by hand": {secret: "old", before: "user", after: "user"},
		"a used one, labelled by hand":    {secret: "cloud", before: "user", after: "user"},
		"one that an identity lends":      {secret: "cloud", lent: "cloud", before: ours},
		"one in a provider's namespace":   {secret: "cloud", provider: "infrastructure-ironstack"},
		"one of another manager's server": {secret: "cloud", watchFilter: "other"},
	} {
		g, secret := NewWithT(t), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: c.secret}}
		secret.Labels = map[string]string{"app": "web"}
		if c.before != "" {
			secret.Labels[clusterctlv1.ClusterctlMoveLabel] = c.before
		}
		server := &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
		server.Spec.IdentityRef.Name, server.Spec.UserDataRef = "cloud", &v1alpha1.LocalReference{Name: "user-data"}
		identity := &v1alpha1.OpenStackClusterIdentity{ObjectMeta: metav1.ObjectMeta{Name: "shared"}}
		identity.Spec.SecretRef = v1alpha1.SecretReference{Namespace: "shop", Name: v1alpha1.ObjectName(c.lent)}
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
		namespace.Labels = map[string]string{clusterv1.ProviderNameLabel: c.provider}
		builder := fake.NewClientBuilder().WithScheme(kinds.NewScheme()).WithObjects(secret, server, identity, namespace)
		for _, kind := range users() {
			builder.WithIndex(kind.New(), secretIndex, credentials.AllSecretsOf)
		}
		r, key := &reconciler{reconcile.Shared{Client: builder.Build(), WatchFilter: c.watchFilter}}, client.ObjectKeyFromObject(secret)

		g.Expect(r.Reconcile(t.Context(), ctrl.Request{NamespacedName: key})).To(BeZero(), name)
		g.Expect(r.Client.Get(t.Context(), key, secret)).To(Succeed())
		g.Expect(secret.Labels[clusterctlv1.ClusterctlMoveLabel]).To(Equal(c.after), name)
		g.Expect(secret.Labels).To(HaveKey("app"), name)
	}
}
