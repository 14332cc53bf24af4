package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// inOtherNamespace moves a server that is yet to be created to a new namespace with the given clouds.yaml, if any.
func (s *scenario) inOtherNamespace(server *v1alpha1.OpenStackServer, cloudsYAML string) {
	server.Namespace = s.newNamespace()
	if cloudsYAML != "" {
		s.create(&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace, Name: "cloud"},
			StringData: map[string]string{"clouds.yaml": cloudsYAML},
		})
	}
}

// copyOf returns what a backup holds of a server.
func copyOf(server *v1alpha1.OpenStackServer) *v1alpha1.OpenStackServer {
	server = server.DeepCopy()
	return &v1alpha1.OpenStackServer{Spec: server.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: server.Namespace, Name: server.Name, Labels: server.Labels, Annotations: server.Annotations,
	}}
}

func TestOneNameInTwoNamespacesIsTwoInstances(t *testing.T) {
	s, labels := startAcross(t)
	here, there := s.server("web"), s.server("web")
	here.Labels, there.Labels = labels, labels
	s.inOtherNamespace(there, s.cloud.CloudsYAML(s.proxy.AuthURL()))
	s.create(here, there)
	s.awaitReady(here, there)
	s.Expect(here.Status.InstanceID).NotTo(Equal(there.Status.InstanceID))

	s.remove(there)
	s.Expect(s.cloud.Status(here.Status.InstanceID)).To(Equal("ACTIVE"))
	s.Expect(s.cloud.Ports()).To(ConsistOf(HaveField("DeviceID", here.Status.InstanceID)))
}

func TestResourcesOfTheSameNameAreNotTouched(t *testing.T) {
	s := start(t)
	foreign, port := s.cloud.Boot("web"), s.cloud.AddPort("web-0")
	s.awaitActiveInCloud(foreign)
	before := s.cloud.Inventory()

	server := s.running("web")
	s.Expect(server.Status.InstanceID).NotTo(Equal(foreign))
	s.remove(server)

	s.Expect(s.cloud.Inventory()).To(Equal(before))
	s.Expect(s.cloud.Status(foreign)).To(Equal("ACTIVE"))
	s.Expect(s.cloud.Ports()).To(ContainElement(HaveField("ID", port)))
}

func TestRenamedCopyOwnsNothing(t *testing.T) {
	s := start(t)
	original := s.running("web")
	renamed := copyOf(original)
	renamed.Name = "copy"
	s.create(renamed)
	s.awaitReady(renamed)
	s.Expect(renamed.Status.InstanceID).NotTo(Equal(original.Status.InstanceID))

	s.remove(renamed)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
}

func TestErasedStatusAndRestoredObjectChangeNothing(t *testing.T) {
	s := start(t)
	server := s.running("web", "power: Running", "rootVolume: {sizeGiB: 1}")
	id, writes := server.Status.InstanceID, len(s.proxy.Requests(faultproxy.Writes))

	s.eraseStatus(server)
	s.awaitReady(server)

	// This is what `kubectl replace` does with the manifest that made the server.
	s.edit(server, func() { server.Annotations, server.Finalizers = nil, nil })
	s.await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.InstanceIDAnnotation, id)) })
	s.Expect(server.Finalizers).To(ConsistOf(v1alpha1.Finalizer))

	backup, early := copyOf(server), copyOf(server)
	early.Annotations = map[string]string{
		v1alpha1.IDAnnotation:   server.Annotations[v1alpha1.IDAnnotation],
		v1alpha1.MarkAnnotation: server.Annotations[v1alpha1.MarkAnnotation],
	}
	for _, restored := range []*v1alpha1.OpenStackServer{backup, early} {
		s.killManager()
		s.lose(server)
		s.create(restored)
		s.restartManager()
		s.awaitReady(server)
		s.Expect(server.Status.InstanceID).To(Equal(id))
	}
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))
	s.removeAll(server)
}

func TestStatusErasedAtEveryWriteMakesOneOfEach(t *testing.T) {
	s := start(t)
	server := s.server("web", "rootVolume: {sizeGiB: 1}", "trunk: true")
	target := server.DeepCopy()
	stop := s.proxy.Always(faultproxy.Writes, func(call faultproxy.Call) {
		s.eraseStatus(target)
		call.Forward(call)
	})
	s.create(server)
	s.awaitReady(server)
	stop()
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(4), "a volume, a port, a trunk and an instance")
	s.removeAll(server)
}

func TestTwinIsReportedAndLeft(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id := server.Status.InstanceID
	twin := s.cloud.Boot("web", *s.cloud.Instance(id).Tags...)
	s.Eventually(s.events).Should(ContainElement(HavePrefix("TwinFound: Instance " + twin)))
	s.awaitActiveInCloud(twin)
	s.refresh(server)
	s.Expect(server.Status.InstanceID).To(Equal(id))

	s.remove(server)
	s.Expect(s.cloud.Instances()).To(ConsistOf(HaveField("ID", twin)))
}

func TestMarkOutlastsLosingItsTagButNotBothCopies(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id := server.Status.InstanceID
	s.cloud.ReplaceTags(id, "other")
	s.killManager()
	s.eraseStatus(server)
	s.restartManager()
	s.awaitReady(server)

	s.cloud.ReplaceMetadata(id, map[string]string{"other": "tool"})
	s.restartManager()
	s.awaitReason(server, v1alpha1.ReasonInstanceNotOwned)
	s.edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.awaitReason(server, v1alpha1.ReasonInstanceNotOwned)
	s.remove(server)
	s.Expect(s.cloud.Status(id)).To(Equal("ACTIVE"))
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
}

func TestAdoptionTouchesNothingAndRetainsByDefault(t *testing.T) {
	s := start(t)
	id := s.cloud.Boot("legacy")
	adopter := &v1alpha1.OpenStackServer{ObjectMeta: s.meta("web"), Spec: v1alpha1.OpenStackServerSpec{
		IdentityRef: identity, Adopt: &v1alpha1.OpenStackAdoption{ID: v1alpha1.UUID(id)},
	}}
	s.create(adopter)
	s.awaitReady(adopter)
	s.Expect(adopter.Status.ProviderID).To(Equal("openstack:///" + id))
	s.Expect(adopter.Status.Addresses).To(HaveLen(1))

	second := s.apply("second", "adopt: {id: "+id+"}", "deletionPolicy: Delete")
	s.Expect(s.awaitReason(second, v1alpha1.ReasonAdoptionRefused).Message).To(HaveSuffix("is held by OpenStackServer web"))

	s.remove(adopter)
	s.awaitReady(second)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.removeAll(second)
}

func TestAdoptionRefusesWhatIsMarkedOrAbsent(t *testing.T) {
	s := start(t)
	owner := s.running("web")
	id := owner.Status.InstanceID
	s.killManager()
	s.lose(owner)
	s.restartManager()

	marked := s.apply("marked", "adopt: {id: "+id+"}", "deletionPolicy: Delete")
	absent := s.apply("absent", "adopt: {id: 00000000-0000-4000-8000-000000000000}")
	s.Expect(s.awaitReason(marked, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("carries the mark of another server"))
	s.Expect(s.awaitReason(absent, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("does not exist"))
	s.remove(marked, absent)
	s.Expect(s.cloud.Status(id)).To(Equal("ACTIVE"))
}

func TestRetainedInstanceCanBeAdopted(t *testing.T) {
	s := start(t)
	server := s.running("web", "deletionPolicy: Retain", "tags: [kept]", "rootVolume: {sizeGiB: 1}")
	id := server.Status.InstanceID
	s.remove(server)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0", "volume web-root"))
	s.Expect(s.cloud.Instance(id)).To(And(HaveField("Tags", HaveValue(ConsistOf("kept"))), HaveField("Metadata", BeEmpty())))

	s.Expect(s.running("heir", "adopt: {id: "+id+"}").Status.InstanceID).To(Equal(id))
}

func TestTenantsStayApart(t *testing.T) {
	s, labels := startAcross(t)
	here := s.server("web")
	here.Labels = labels
	s.create(here)
	s.awaitReady(here)

	noSecret, wrongPassword, adopter := s.server("web"), s.server("web"), s.server("thief", "adopt: {id: "+here.Status.InstanceID+"}")
	s.inOtherNamespace(noSecret, "")
	guess := project.Project{Name: s.cloud.Name, Password: "guess"}
	s.inOtherNamespace(wrongPassword, guess.CloudsYAML(s.proxy.AuthURL()))
	s.inOtherNamespace(adopter, s.cloud.CloudsYAML(s.proxy.AuthURL()))
	noSecret.Labels, wrongPassword.Labels, adopter.Labels = labels, labels, labels
	s.create(noSecret, wrongPassword, adopter)

	s.awaitReason(noSecret, v1alpha1.ReasonCredentialsNotFound)
	s.awaitReason(wrongPassword, v1alpha1.ReasonAuthenticationFailed)
	s.Expect(s.awaitReason(adopter, v1alpha1.ReasonAdoptionRefused).Message).To(HaveSuffix("is held by a server in another namespace"))
	s.Expect(s.cloud.Instances()).To(HaveLen(1))
}
