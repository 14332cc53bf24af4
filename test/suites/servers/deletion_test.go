package servers

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestDeletionOutlivesItsImageUserDataAndSecret(t *testing.T) {
	s := suite.Start(t)
	image := s.Cloud.AddImage("retired")
	userData := s.SetSecret("boot", map[string]string{"value": "#cloud-config"})
	server := s.Running("web", "image: {id: "+image+"}", "userDataRef: {name: boot}")

	s.Cloud.DeleteImage(image)
	s.Remove(userData)
	credentials := &corev1.Secret{ObjectMeta: s.Meta("cloud")}
	s.StartDeleting(credentials)
	s.RestartManager()

	s.RemoveAll(server)
	s.AwaitGone(credentials)
}

func TestSecretIsHeldOnlyWhileItIsUsed(t *testing.T) {
	s := suite.Start(t)
	first := &corev1.Secret{ObjectMeta: s.Meta("cloud")}
	second := s.SetSecret("second", map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(s.Proxy.AuthURL())})
	server := s.Running("web")
	s.Refresh(first)
	s.Expect(first.Finalizers).To(ConsistOf(v1alpha1.InUseFinalizer))

	s.Edit(server, func() { server.Spec.IdentityRef.Name = "second" })
	s.Await(first, func(g Gomega) { g.Expect(first.Finalizers).To(BeEmpty()) })
	s.Await(second, func(g Gomega) { g.Expect(second.Finalizers).To(ConsistOf(v1alpha1.InUseFinalizer)) })

	s.RemoveAll(server)
	s.Await(second, func(g Gomega) { g.Expect(second.Finalizers).To(BeEmpty()) })
}

func TestServerThatMadeNothingNeedsNoCloudToGo(t *testing.T) {
	s := suite.Start(t)
	server := s.Apply("web", "identityRef: {name: missing, cloudName: test}")
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonCredentialsNotFound).Message).To(Equal("Secret missing does not exist"))
	s.Remove(server)
}

func TestHalfMadeServerIsDeleted(t *testing.T) {
	s := suite.Start(t)
	s.Proxy.Always(suite.Boots, faultproxy.Answer(http.StatusTooManyRequests, ""))
	server := s.Apply("web", suite.OneOfEach)
	s.AwaitReason(server, v1alpha1.ReasonCloudUnavailable)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("port web-0", "trunk web-0", "volume web-root"))
	s.RemoveAll(server)
}

func TestServerIsDeletedBeforeItIsScheduled(t *testing.T) {
	s := suite.Start(t)
	server := s.Server("web", suite.OneOfEach)
	target := server.DeepCopy()
	s.Proxy.Once(suite.Boots, func(call faultproxy.Call) {
		s.StartDeleting(target)
		call.Forward(call)
	})
	s.Create(server)
	s.AwaitGone(server)
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}

func TestAbandonEndsAStuckDeletionAndSaysWhatIsLeft(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id, port := server.Status.InstanceID, s.Cloud.Ports()[0].ID
	s.Proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.StartDeleting(server)
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonCloudUnavailable).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))

	s.Annotate(server, v1alpha1.AbandonAnnotation, "true")
	s.AwaitGone(server)
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(id), ContainSubstring(port))))
	s.Expect(s.Cloud.Status(id)).To(Equal("ACTIVE"))
}
