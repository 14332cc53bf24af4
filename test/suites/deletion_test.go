package suites

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestDeletionOutlivesItsImageUserDataAndSecret(t *testing.T) {
	s := start(t)
	image := s.cloud.AddImage("retired")
	userData := s.setSecret("boot", map[string]string{"value": "#cloud-config"})
	server := s.running("web", "image: {id: "+image+"}", "userDataRef: {name: boot}")

	s.cloud.DeleteImage(image)
	s.remove(userData)
	credentials := &corev1.Secret{ObjectMeta: s.meta("cloud")}
	s.startDeleting(credentials)
	s.restartManager()

	s.removeAll(server)
	s.awaitGone(credentials)
}

func TestSecretIsHeldOnlyWhileItIsUsed(t *testing.T) {
	s := start(t)
	first := &corev1.Secret{ObjectMeta: s.meta("cloud")}
	second := s.setSecret("second", map[string]string{"clouds.yaml": s.cloud.CloudsYAML(s.proxy.AuthURL())})
	server := s.running("web")
	s.refresh(first)
	s.Expect(first.Finalizers).To(ConsistOf(v1alpha1.InUseFinalizer))

	s.edit(server, func() { server.Spec.IdentityRef.Name = "second" })
	s.await(first, func(g Gomega) { g.Expect(first.Finalizers).To(BeEmpty()) })
	s.await(second, func(g Gomega) { g.Expect(second.Finalizers).To(ConsistOf(v1alpha1.InUseFinalizer)) })

	s.removeAll(server)
	s.await(second, func(g Gomega) { g.Expect(second.Finalizers).To(BeEmpty()) })
}

func TestServerThatMadeNothingNeedsNoCloudToGo(t *testing.T) {
	s := start(t)
	server := s.apply("web", "identityRef: {name: missing, cloudName: test}")
	s.Expect(s.awaitReason(server, v1alpha1.ReasonCredentialsNotFound).Message).To(Equal("Secret missing does not exist"))
	s.remove(server)
}

func TestHalfMadeServerIsDeleted(t *testing.T) {
	s := start(t)
	s.proxy.Always(boots, faultproxy.Answer(http.StatusTooManyRequests, ""))
	server := s.apply("web", oneOfEach)
	s.awaitReason(server, v1alpha1.ReasonCloudUnavailable)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("port web-0", "trunk web-0", "volume web-root"))
	s.removeAll(server)
}

func TestServerIsDeletedBeforeItIsScheduled(t *testing.T) {
	s := start(t)
	server := s.server("web", oneOfEach)
	target := server.DeepCopy()
	s.proxy.Once(boots, func(call faultproxy.Call) {
		s.startDeleting(target)
		call.Forward(call)
	})
	s.create(server)
	s.awaitGone(server)
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}

func TestAbandonEndsAStuckDeletionAndSaysWhatIsLeft(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id, port := server.Status.InstanceID, s.cloud.Ports()[0].ID
	s.proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.startDeleting(server)
	s.Expect(s.awaitReason(server, v1alpha1.ReasonCloudUnavailable).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))

	s.annotate(server, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(server)
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(id), ContainSubstring(port))))
	s.Expect(s.cloud.Status(id)).To(Equal("ACTIVE"))
}
