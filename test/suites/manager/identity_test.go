package manager

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestIdentityLendsCredentialsOnlyAsFarAsItSays(t *testing.T) {
	s, labels := suite.StartAcross(t)
	s.Cloud.AddRouter("out", s.Cloud.NetworkID)
	handMade, unmarked, spare := s.Cloud.Boot("hand-made"), s.Cloud.AddFloatingIP(), s.Cloud.AddFloatingIP()
	tenant, stranger := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.NewNamespace()}}, s.NewNamespace()
	createIn := func(namespace string, object client.Object) {
		object.SetNamespace(namespace)
		object.SetLabels(labels)
		s.Create(object)
	}
	ref := "identityRef: {type: ClusterIdentity, name: " + s.Namespace + ", cloudName: test}"
	apply := func(namespace, name string, fields ...string) *v1alpha1.OpenStackServer {
		server := s.Server(name, append(fields, ref)...)
		createIn(namespace, server)
		return server
	}

	// By default no namespace is admitted.
	web := apply(tenant.Name, "web", "floatingIPPoolRef: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: own}")
	outsider := apply(stranger, "web")
	s.AwaitReason(web, v1alpha1.ReasonCredentialsNotFound)
	shared := &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace, Labels: labels}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef: v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.Namespace), Name: "cloud"},
		},
	}
	s.Create(shared)
	s.AwaitReason(shared, v1alpha1.ReasonNoNamespaces)
	s.AwaitReason(web, v1alpha1.ReasonNamespaceNotAdmitted)
	s.Edit(shared, func() {
		shared.Spec.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"cloud": s.Namespace}}
	})
	s.AwaitReady(shared)
	s.Expect(s.Proxy.Requests(faultproxy.All)).To(BeEmpty())
	admit := func(value string) { s.Edit(tenant, func() { tenant.Labels["cloud"] = value }) }
	admit(s.Namespace)

	// What has no mark stays out of reach: by a pool, by an IPAddress, by adoption, and by a record that is written by hand.
	pool := s.FloatingIPPool(ref, "preAllocatedFloatingIPs: ["+spare.FloatingIP+"]")
	createIn(tenant.Name, pool)
	s.PlayPool(web, unmarked.FloatingIP, "")
	s.AwaitActiveInCloud(handMade)
	adopter := s.Server("adopter", ref, "adopt: {id: "+handMade+"}", "power: Stopped", "deletionPolicy: Delete")
	spy := s.Server("spy", ref, "power: Stopped")
	for _, server := range []*v1alpha1.OpenStackServer{adopter, spy} {
		server.Annotations = map[string]string{
			v1alpha1.IDAnnotation: "x", v1alpha1.MarkAnnotation: record.MarkOf("x", tenant.Name, server.Name),
			v1alpha1.InstanceIDAnnotation: handMade,
		}
		createIn(tenant.Name, server)
	}
	for _, object := range []reconcile.Object{pool, web, adopter} {
		s.Expect(s.AwaitReason(object, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("does not set allowAdoption"))
	}
	s.AwaitReason(spy, v1alpha1.ReasonInstanceNotOwned)
	s.Expect(spy.Status.Addresses).To(BeEmpty())
	s.Remove(spy)
	s.StartDeleting(adopter)
	s.Await(adopter, func(g Gomega) {
		g.Expect(reconcile.Ready(adopter).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	})
	s.Expect(s.Cloud.Status(handMade)).To(Equal("ACTIVE"))
	s.Expect(s.Proxy.Requests(suite.Associations)).To(BeEmpty())

	s.Edit(shared, func() { shared.Spec.AllowAdoption = true })
	s.AwaitReady(pool, web)
	s.AwaitGone(adopter)

	// A namespace that loses access keeps its instance, and no health check hears of a failure.
	history := s.RecordReadiness(web)
	admit("none")
	s.Expect(s.AwaitReason(web, v1alpha1.ReasonNamespaceNotAdmitted).Status).To(Equal(metav1.ConditionUnknown))
	s.Expect(history()).NotTo(ContainElement(metav1.ConditionFalse))
	s.StartDeleting(web)
	s.Await(web, func(g Gomega) {
		g.Expect(reconcile.Ready(web).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	})
	secret := s.SetSecret("cloud", map[string]string{"config": "canary"})
	s.AwaitReason(shared, v1alpha1.ReasonInvalidCredentials)
	admit(s.Namespace)
	s.Expect(s.AwaitReason(web, v1alpha1.ReasonInvalidCredentials).Message).To(HavePrefix("the Secret of OpenStackClusterIdentity"))

	// The Secret and the identity outlast those whom it admits, and only those.
	s.StartDeleting(secret, shared)
	s.Expect(s.AwaitReason(shared, v1alpha1.ReasonInUse).Message).To(And(ContainSubstring(tenant.Name), Not(ContainSubstring(stranger))))
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.Remove(pool)
	s.AwaitGone(web, shared, secret)
	s.RemoveAll(outsider)
	s.AwaitFloatingIPs(unmarked.FloatingIP, spare.FloatingIP)
}

func TestWrittenRecordReachesNoInstanceOfAnotherProject(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.Promote()
	elsewhere := project.New(t, suite.Cloud)
	foreign := elsewhere.Boot("foreign")
	s.Eventually(elsewhere.Status).WithArguments(foreign).Should(Equal("ACTIVE"))
	adopter := s.Server("adopter", "adopt: {id: "+foreign+"}", "power: Stopped", "deletionPolicy: Delete")
	adopter.Annotations = map[string]string{
		v1alpha1.IDAnnotation: "x", v1alpha1.MarkAnnotation: record.MarkOf("x", s.Namespace, adopter.Name),
		v1alpha1.InstanceIDAnnotation: foreign,
	}
	s.Create(adopter)
	s.AwaitReason(adopter, v1alpha1.ReasonInstanceNotOwned)
	s.Remove(adopter)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
}
