package servers

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// inOtherNamespace moves a server that is yet to be created to a new namespace with the given clouds.yaml, if any.
func inOtherNamespace(s *suite.Scenario, server *v1alpha1.OpenStackServer, cloudsYAML string) {
	server.Namespace = s.NewNamespace()
	if cloudsYAML != "" {
		s.Create(&corev1.Secret{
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
	s, labels := suite.StartAcross(t)
	here, there := s.Server("web"), s.Server("web")
	here.Labels, there.Labels = labels, labels
	inOtherNamespace(s, there, s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.Create(here, there)
	s.AwaitReady(here, there)
	s.Expect(here.Status.InstanceID).NotTo(Equal(there.Status.InstanceID))

	s.Remove(there)
	s.Expect(s.Cloud.Status(here.Status.InstanceID)).To(Equal("ACTIVE"))
	s.Expect(s.Cloud.Ports()).To(ConsistOf(HaveField("DeviceID", here.Status.InstanceID)))
}

func TestResourcesOfTheSameNameAreNotTouched(t *testing.T) {
	s := suite.Start(t)
	foreign, port := s.Cloud.Boot("web"), s.Cloud.AddPort("web-0")
	s.AwaitActiveInCloud(foreign)
	before := s.Cloud.Inventory()

	server := s.Running("web")
	s.Expect(server.Status.InstanceID).NotTo(Equal(foreign))
	s.Remove(server)

	s.Expect(s.Cloud.Inventory()).To(Equal(before))
	s.Expect(s.Cloud.Status(foreign)).To(Equal("ACTIVE"))
	s.Expect(s.Cloud.Ports()).To(ContainElement(HaveField("ID", port)))
}

func TestRenamedCopyOwnsNothing(t *testing.T) {
	s := suite.Start(t)
	original := s.Running("web")
	renamed := copyOf(original)
	renamed.Name = "copy"
	s.Create(renamed)
	s.AwaitReady(renamed)
	s.Expect(renamed.Status.InstanceID).NotTo(Equal(original.Status.InstanceID))

	s.Remove(renamed)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
}

func TestErasedStatusAndRestoredObjectChangeNothing(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web", "power: Running", "rootVolume: {sizeGiB: 1}")
	id, writes := server.Status.InstanceID, len(s.Proxy.Requests(faultproxy.Writes))

	s.EraseStatus(server)
	s.AwaitReady(server)

	// This is what `kubectl replace` does with the manifest that made the server.
	s.Edit(server, func() { server.Annotations, server.Finalizers = nil, nil })
	s.Await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.InstanceIDAnnotation, id)) })
	s.Expect(server.Finalizers).To(ConsistOf(v1alpha1.Finalizer))

	backup, early := copyOf(server), copyOf(server)
	early.Annotations = map[string]string{
		v1alpha1.IDAnnotation:   server.Annotations[v1alpha1.IDAnnotation],
		v1alpha1.MarkAnnotation: server.Annotations[v1alpha1.MarkAnnotation],
	}
	for _, restored := range []*v1alpha1.OpenStackServer{backup, early} {
		s.KillManager()
		s.Lose(server)
		s.Create(restored)
		s.RestartManager()
		s.AwaitReady(server)
		s.Expect(server.Status.InstanceID).To(Equal(id))
	}
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))
	s.RemoveAll(server)
}

func TestStatusErasedAtEveryWriteMakesOneOfEach(t *testing.T) {
	s := suite.Start(t)
	server := s.Server("web", "rootVolume: {sizeGiB: 1}", "trunk: true")
	target := server.DeepCopy()
	stop := s.Proxy.Always(faultproxy.Writes, func(call faultproxy.Call) {
		s.EraseStatus(target)
		call.Forward(call)
	})
	s.Create(server)
	s.AwaitReady(server)
	stop()
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(4), "a volume, a port, a trunk and an instance")
	s.RemoveAll(server)
}

func TestTwinIsReportedAndLeft(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id := server.Status.InstanceID
	twin := s.Cloud.Boot("web", *s.Cloud.Instance(id).Tags...)
	s.Eventually(s.Events).Should(ContainElement(HavePrefix("TwinFound: Instance " + twin)))
	s.AwaitActiveInCloud(twin)
	s.Refresh(server)
	s.Expect(server.Status.InstanceID).To(Equal(id))

	s.Remove(server)
	s.Expect(s.Cloud.Instances()).To(ConsistOf(HaveField("ID", twin)))
}

func TestMarkOutlastsLosingItsTagButNotBothCopies(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id := server.Status.InstanceID
	s.Cloud.ReplaceTags(id, "other")
	s.KillManager()
	s.EraseStatus(server)
	s.RestartManager()
	s.AwaitReady(server)

	s.Cloud.ReplaceMetadata(id, map[string]string{"other": "tool"})
	s.RestartManager()
	s.AwaitReason(server, v1alpha1.ReasonInstanceNotOwned)
	s.Edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.AwaitReason(server, v1alpha1.ReasonInstanceNotOwned)
	s.Remove(server)
	s.Expect(s.Cloud.Status(id)).To(Equal("ACTIVE"))
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
}

func TestAdoptionTouchesNothingAndRetainsByDefault(t *testing.T) {
	s := suite.Start(t)
	id := s.Cloud.Boot("legacy")
	adopter := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta("web"), Spec: v1alpha1.OpenStackServerSpec{
		IdentityRef: suite.Identity, Adopt: &v1alpha1.OpenStackAdoption{ID: v1alpha1.UUID(id)},
	}}
	s.Create(adopter)
	s.AwaitReady(adopter)
	s.Expect(adopter.Status.ProviderID).To(Equal("openstack:///" + id))
	s.Expect(adopter.Status.Addresses).To(HaveLen(1))

	second := s.Apply("second", "adopt: {id: "+id+"}", "deletionPolicy: Delete")
	s.Expect(s.AwaitReason(second, v1alpha1.ReasonAdoptionRefused).Message).To(HaveSuffix("is held by OpenStackServer web"))

	s.Remove(adopter)
	s.AwaitReady(second)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.RemoveAll(second)
}

func TestAdoptionRefusesWhatIsMarkedOrAbsent(t *testing.T) {
	s := suite.Start(t)
	owner := s.Running("web")
	id := owner.Status.InstanceID
	s.KillManager()
	s.Lose(owner)
	s.RestartManager()

	marked := s.Apply("marked", "adopt: {id: "+id+"}", "deletionPolicy: Delete")
	absent := s.Apply("absent", "adopt: {id: 00000000-0000-4000-8000-000000000000}")
	s.Expect(s.AwaitReason(marked, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("carries the mark of another server"))
	s.Expect(s.AwaitReason(absent, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("does not exist"))
	s.Remove(marked, absent)
	s.Expect(s.Cloud.Status(id)).To(Equal("ACTIVE"))
}

func TestRetainedInstanceCanBeAdopted(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web", "deletionPolicy: Retain", "tags: [kept]", "rootVolume: {sizeGiB: 1}")
	id := server.Status.InstanceID
	s.Remove(server)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0", "volume web-root"))
	s.Expect(s.Cloud.Instance(id)).To(And(HaveField("Tags", HaveValue(ConsistOf("kept"))), HaveField("Metadata", BeEmpty())))

	s.Expect(s.Running("heir", "adopt: {id: "+id+"}").Status.InstanceID).To(Equal(id))
}

func TestTenantsStayApart(t *testing.T) {
	s, labels := suite.StartAcross(t)
	here := s.Server("web")
	here.Labels = labels
	s.Create(here)
	s.AwaitReady(here)

	noSecret, wrongPassword, adopter := s.Server("web"), s.Server("web"), s.Server("thief", "adopt: {id: "+here.Status.InstanceID+"}")
	inOtherNamespace(s, noSecret, "")
	guess := project.Project{Name: s.Cloud.Name, Password: "guess"}
	inOtherNamespace(s, wrongPassword, guess.CloudsYAML(s.Proxy.AuthURL()))
	inOtherNamespace(s, adopter, s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	noSecret.Labels, wrongPassword.Labels, adopter.Labels = labels, labels, labels
	s.Create(noSecret, wrongPassword, adopter)

	s.AwaitReason(noSecret, v1alpha1.ReasonCredentialsNotFound)
	s.AwaitReason(wrongPassword, v1alpha1.ReasonAuthenticationFailed)
	s.Expect(s.AwaitReason(adopter, v1alpha1.ReasonAdoptionRefused).Message).To(HaveSuffix("is held by a server in another namespace"))
	s.Expect(s.Cloud.Instances()).To(HaveLen(1))
}
