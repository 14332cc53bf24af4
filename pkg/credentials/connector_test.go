package credentials

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

// cloudsYAML is only parsed: no test here opens a session.
const cloudsYAML = `clouds: {prod: {auth: {auth_url: "http://127.0.0.1:1/v3", username: u, password: p, project_id: shop}}}`

func newSecret(namespace, name string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: data}
}

func TestSecretIsHeldOnceReadAndItsEditsTakeEffectAtOnce(t *testing.T) {
	g, stored := NewWithT(t), newSecret("shop", "cloud", map[string][]byte{"clouds.yaml": []byte(cloudsYAML)})
	connector := NewConnector(fakeloop.New(stored).Shared)
	reasonIn := func(namespace string) string {
		_, outcome := connector.Read(t.Context(), namespace, v1alpha1.OpenStackIdentityReference{Name: "cloud", CloudName: "prod"})
		return outcome.Reason()
	}
	g.Expect(reasonIn("other")).To(Equal(v1alpha1.ReasonCredentialsNotFound))
	g.Expect(reasonIn("shop")).To(BeEmpty())
	g.Expect(connector.Client.Get(t.Context(), client.ObjectKeyFromObject(stored), stored)).To(Succeed())
	g.Expect(stored.Finalizers).To(ConsistOf("ironstack.cluster.x-k8s.io/in-use"))

	stored.Data["clouds.yaml"] = []byte("clouds: {}")
	g.Expect(connector.Client.Update(t.Context(), stored)).To(Succeed())
	g.Expect(reasonIn("shop")).To(Equal(v1alpha1.ReasonInvalidCredentials))
}

func TestIdentityLendsOnlyToTheNamespacesThatItSelects(t *testing.T) {
	selecting := func(cloud string) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchLabels: map[string]string{"cloud": cloud}}
	}
	for name, c := range map[string]struct {
		selector *metav1.LabelSelector
		lends    bool
		reason   string
	}{
		"a selector that matches":    {selecting("shared"), true, ""},
		"an empty selector":          {&metav1.LabelSelector{}, true, ""},
		"another selector":           {selecting("private"), true, v1alpha1.ReasonNamespaceNotAdmitted},
		"no selector":                {nil, true, v1alpha1.ReasonNamespaceNotAdmitted},
		"a manager with --namespace": {selecting("shared"), false, v1alpha1.ReasonCredentialsNotFound},
	} {
		identity := &v1alpha1.OpenStackClusterIdentity{ObjectMeta: metav1.ObjectMeta{Name: "shared"}}
		identity.Spec.SecretRef, identity.Spec.NamespaceSelector = v1alpha1.SecretReference{Namespace: "admin", Name: "cloud"}, c.selector
		connector := NewConnector(fakeloop.New(identity,
			newSecret("admin", "cloud", map[string][]byte{"clouds.yaml": []byte(cloudsYAML)}),
			&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{"cloud": "shared"}}},
		).Shared)
		connector.Lends = c.lends
		ref := v1alpha1.OpenStackIdentityReference{Type: v1alpha1.IdentityCluster, Name: "shared", CloudName: "prod"}
		g, found := NewWithT(t), connector.borrow(t.Context(), "shop", ref)
		g.Expect(found.outcome.Reason()).To(Equal(c.reason), name)
		g.Expect(found.credentials.AuthURL != "").To(Equal(c.reason == ""), name)
	}
}

func TestAdoptionInASharedProjectNeedsAllowAdoption(t *testing.T) {
	g, allowing := NewWithT(t), &v1alpha1.OpenStackClusterIdentity{ObjectMeta: metav1.ObjectMeta{Name: "open"}}
	allowing.Spec.AllowAdoption = true
	refusing := &v1alpha1.OpenStackClusterIdentity{ObjectMeta: metav1.ObjectMeta{Name: "shut"}}
	connector := NewConnector(fakeloop.New(allowing, refusing).Shared)
	connector.Lends = true
	for ref, reason := range map[v1alpha1.OpenStackIdentityReference]string{
		{Name: "own-secret"}:                           "",
		{Type: v1alpha1.IdentityCluster, Name: "open"}: "",
		{Type: v1alpha1.IdentityCluster, Name: "shut"}: v1alpha1.ReasonAdoptionRefused,
		{Type: v1alpha1.IdentityCluster, Name: "gone"}: v1alpha1.ReasonCredentialsNotFound,
	} {
		g.Expect(connector.MayAdopt(t.Context(), ref).Reason()).To(Equal(reason), "%+v", ref)
	}
}

func TestCredentialsMustLeadToTheRecordedProjectAndRegion(t *testing.T) {
	g, recorded := NewWithT(t), openstack.ProjectScope{ProjectID: "shop", Region: "one"}
	g.Expect(isSameProject(openstack.ProjectScope{}, recorded)).To(BeTrue(), "nothing is recorded yet")
	for reached, same := range map[openstack.ProjectScope]bool{
		recorded:                            true,
		{ProjectID: "shop"}:                 true,
		{ProjectID: "shop", Region: "two"}:  false,
		{ProjectID: "other", Region: "one"}: false,
	} {
		g.Expect(isSameProject(recorded, reached)).To(Equal(same), "%+v", reached)
	}
}

func TestKubeconfigOfAClusterIsNeverUserData(t *testing.T) {
	for name, reason := range map[string]string{
		"shop-bootstrap": "", "shop-kubeconfig": v1alpha1.ReasonInvalidUserData, "shop-user-kubeconfig": v1alpha1.ReasonInvalidUserData,
	} {
		g, stored := NewWithT(t), newSecret("shop", name, map[string][]byte{"value": []byte("text")})
		stored.Labels = map[string]string{clusterv1.ClusterNameLabel: "shop"}
		ref := &v1alpha1.LocalReference{Name: v1alpha1.ObjectName(name)}
		data, outcome := ReadUserData(t.Context(), fakeloop.New(stored).Client, "shop", ref)
		g.Expect(outcome.Reason()).To(Equal(reason), name)
		g.Expect(string(data) == "text").To(Equal(reason == ""), name)
	}
}
