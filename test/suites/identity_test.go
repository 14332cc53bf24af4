package suites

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
)

func TestIdentityLendsCredentialsOnlyAsFarAsItSays(t *testing.T) {
	s, labels := startAcross(t)
	s.cloud.AddRouter("out", s.cloud.NetworkID)
	handMade, unmarked, spare := s.cloud.Boot("hand-made"), s.cloud.AddFloatingIP(), s.cloud.AddFloatingIP()
	tenant, stranger := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.newNamespace()}}, s.newNamespace()
	createIn := func(namespace string, object client.Object) {
		object.SetNamespace(namespace)
		object.SetLabels(labels)
		s.create(object)
	}
	ref := "identityRef: {type: ClusterIdentity, name: " + s.namespace + ", cloudName: test}"
	apply := func(namespace, name string, fields ...string) *v1alpha1.OpenStackServer {
		server := s.server(name, append(fields, ref)...)
		createIn(namespace, server)
		return server
	}

	// By default no namespace is admitted.
	web := apply(tenant.Name, "web", "floatingIPPoolRef: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: own}")
	outsider := apply(stranger, "web")
	s.awaitReason(web, v1alpha1.ReasonCredentialsNotFound)
	shared := &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace, Labels: labels}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef: v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.namespace), Name: "cloud"},
		},
	}
	s.create(shared)
	s.awaitReason(shared, v1alpha1.ReasonNoNamespaces)
	s.awaitReason(web, v1alpha1.ReasonNamespaceNotAdmitted)
	s.edit(shared, func() {
		shared.Spec.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"cloud": s.namespace}}
	})
	s.awaitReady(shared)
	s.Expect(s.proxy.Requests(faultproxy.All)).To(BeEmpty())
	admit := func(value string) { s.edit(tenant, func() { tenant.Labels["cloud"] = value }) }
	admit(s.namespace)

	// What has no mark stays out of reach: by a pool, by an IPAddress, by adoption, and by a record that is written by hand.
	pool := s.floatingIPPool(ref, "preAllocatedFloatingIPs: ["+spare.FloatingIP+"]")
	createIn(tenant.Name, pool)
	s.playPool(web, unmarked.FloatingIP, "")
	s.awaitActiveInCloud(handMade)
	adopter := s.server("adopter", ref, "adopt: {id: "+handMade+"}", "power: Stopped", "deletionPolicy: Delete")
	spy := s.server("spy", ref, "power: Stopped")
	for _, server := range []*v1alpha1.OpenStackServer{adopter, spy} {
		server.Annotations = map[string]string{
			v1alpha1.IDAnnotation: "x", v1alpha1.MarkAnnotation: record.MarkOf("x", tenant.Name, server.Name),
			v1alpha1.InstanceIDAnnotation: handMade,
		}
		createIn(tenant.Name, server)
	}
	for _, object := range []reconcile.Object{pool, web, adopter} {
		s.Expect(s.awaitReason(object, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("does not set allowAdoption"))
	}
	s.awaitReason(spy, v1alpha1.ReasonInstanceNotOwned)
	s.Expect(spy.Status.Addresses).To(BeEmpty())
	s.remove(spy)
	s.startDeleting(adopter)
	s.await(adopter, func(g Gomega) {
		g.Expect(reconcile.Ready(adopter).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	})
	s.Expect(s.cloud.Status(handMade)).To(Equal("ACTIVE"))
	s.Expect(s.proxy.Requests(associations)).To(BeEmpty())

	s.edit(shared, func() { shared.Spec.AllowAdoption = true })
	s.awaitReady(pool, web)
	s.awaitGone(adopter)

	// A namespace that loses access keeps its instance, and no health check hears of a failure.
	history := s.recordReadiness(web)
	admit("none")
	s.Expect(s.awaitReason(web, v1alpha1.ReasonNamespaceNotAdmitted).Status).To(Equal(metav1.ConditionUnknown))
	s.Expect(history()).NotTo(ContainElement(metav1.ConditionFalse))
	s.startDeleting(web)
	s.await(web, func(g Gomega) {
		g.Expect(reconcile.Ready(web).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	})
	secret := s.setSecret("cloud", map[string]string{"config": "canary"})
	s.awaitReason(shared, v1alpha1.ReasonInvalidCredentials)
	admit(s.namespace)
	s.Expect(s.awaitReason(web, v1alpha1.ReasonInvalidCredentials).Message).To(HavePrefix("the Secret of OpenStackClusterIdentity"))

	// The Secret and the identity outlast those whom it admits, and only those.
	s.startDeleting(secret, shared)
	s.Expect(s.awaitReason(shared, v1alpha1.ReasonInUse).Message).To(And(ContainSubstring(tenant.Name), Not(ContainSubstring(stranger))))
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL()))
	s.remove(pool)
	s.awaitGone(web, shared, secret)
	s.removeAll(outsider)
	s.awaitFloatingIPs(unmarked.FloatingIP, spare.FloatingIP)
}

func TestWrittenRecordReachesNoInstanceOfAnotherProject(t *testing.T) {
	s := start(t)
	s.cloud.Promote()
	elsewhere := project.New(t, world.cloud)
	foreign := elsewhere.Boot("foreign")
	s.Eventually(elsewhere.Status).WithArguments(foreign).Should(Equal("ACTIVE"))
	adopter := s.server("adopter", "adopt: {id: "+foreign+"}", "power: Stopped", "deletionPolicy: Delete")
	adopter.Annotations = map[string]string{
		v1alpha1.IDAnnotation: "x", v1alpha1.MarkAnnotation: record.MarkOf("x", s.namespace, adopter.Name),
		v1alpha1.InstanceIDAnnotation: foreign,
	}
	s.create(adopter)
	s.awaitReason(adopter, v1alpha1.ReasonInstanceNotOwned)
	s.remove(adopter)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())
}
