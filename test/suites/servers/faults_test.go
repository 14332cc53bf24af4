package servers

import (
	"net/http"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestLostRepliesMakeNothingTwice(t *testing.T) {
	s := suite.Start(t)
	for _, create := range suite.Creates {
		s.Proxy.Once(create, faultproxy.LoseReply())
	}
	server := s.Running("web", suite.OneOfEach)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(len(suite.Creates)))

	for _, path := range []string{"/servers/.*", "/trunks/.*", "/ports/.*"} {
		s.Proxy.Once(faultproxy.Calls("DELETE", path), faultproxy.LoseReply())
	}
	s.RemoveAll(server)
}

func TestCrashAfterEachCreateLeavesOneOfEach(t *testing.T) {
	t.Parallel()
	for name, create := range suite.Creates {
		t.Run(name, func(t *testing.T) {
			s := suite.Start(t)
			s.Proxy.Once(create, faultproxy.LoseReply(s.KillManager))
			server := s.Apply("web", suite.OneOfEach)
			s.Eventually(s.Manager().Exited()).Should(BeClosed())

			s.RestartManager()
			s.AwaitReady(server)
			s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))
			s.AwaitInventory(suite.OneOfEachInventory...)
			s.RemoveAll(server)
		})
	}
}

func TestRequestThatLandsLateLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"port", "instance"} {
		t.Run(name, func(t *testing.T) {
			s := suite.Start(t)
			delayed := make(chan func() int, 1)
			s.Proxy.Once(suite.Creates[name], faultproxy.Delay(delayed))
			server := s.Apply("web")
			s.Expect(s.AwaitReason(server, v1alpha1.ReasonWaitingForReply).Message).To(ContainSubstring("504"))
			s.AwaitReady(server)

			if land := <-delayed; name == "instance" {
				s.Expect(land()).To(Equal(http.StatusBadRequest), "the port that it would boot on is gone")
			} else {
				s.Expect(land()).To(Equal(http.StatusCreated))
			}
			s.RemoveAll(server)
		})
	}
}

func TestLeftoverThatWillNotGoDelaysNoHold(t *testing.T) {
	s := suite.Start(t)
	delayed, portDeletes := make(chan func() int, 1), faultproxy.Calls("DELETE", "/ports/.*")
	s.Proxy.Once(suite.PortCreates, faultproxy.Delay(delayed))
	s.Proxy.Once(suite.Boots, faultproxy.DelayReply(func() { (<-delayed)() }))
	relent := s.Proxy.Always(portDeletes, faultproxy.Answer(http.StatusConflict, ""))
	server := s.Running("web")
	s.Eventually(s.Proxy.Requests).WithArguments(portDeletes).ShouldNot(BeEmpty())

	s.Annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	s.Await(server, func(g Gomega) { g.Expect(server.Status.HeldOff).To(Equal("mine")) })
	relent()
	s.RemoveAll(server)
}

func TestVolumeReservedByABootThatDiedIsFreed(t *testing.T) {
	s := suite.Start(t)
	s.Proxy.Once(suite.Boots, func(call faultproxy.Call) {
		s.Cloud.ReserveVolume(s.Cloud.Volumes()[0].ID, "00000000-0000-4000-8000-000000000000")
		call.WriteHeader(http.StatusInternalServerError)
	})
	server := s.Running("web", suite.OneOfEach)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(suite.OneOfEachInventory))
	s.RemoveAll(server)
}

func TestDeletionWaitsForARequestOnItsWay(t *testing.T) {
	s := suite.Start(t)
	delayed := make(chan func() int, 1)
	s.Proxy.Once(suite.PortCreates, faultproxy.Delay(delayed))
	server := s.Apply("web")
	s.AwaitReason(server, v1alpha1.ReasonWaitingForReply)
	s.KillManager()
	s.StartDeleting(server)

	s.RestartManager()
	s.AwaitReason(server, v1alpha1.ReasonDeleting)
	// A busy cloud may take longer over the request than a deletion waits.
	s.Expect(syscall.Kill(s.Manager().PID(), syscall.SIGSTOP)).To(Succeed())
	s.Expect((<-delayed)()).To(Equal(http.StatusCreated))
	s.Expect(syscall.Kill(s.Manager().PID(), syscall.SIGCONT)).To(Succeed())
	s.AwaitGone(server)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}

func TestPassingErrorsAreOutlasted(t *testing.T) {
	s := suite.Start(t)
	s.Proxy.Once(faultproxy.To("identity"), faultproxy.Answer(http.StatusBadGateway, "<html>canary</html>"))
	s.Proxy.Once(faultproxy.Calls("GET", "/networks"), faultproxy.Answer(http.StatusInternalServerError, "canary"))
	s.Proxy.Once(suite.PortCreates, faultproxy.Answer(http.StatusTooManyRequests, ""))
	s.Proxy.Once(suite.Boots, faultproxy.Answer(http.StatusUnauthorized, ""))
	s.Running("web")
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.Expect(s.Proxy.Requests(suite.PortCreates)).To(HaveLen(2), "a request that had no effect needs no new attempt")
}

func TestOutageIsNoFailureOfTheInstance(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	history := s.RecordReadiness(server)

	end := s.Proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonCloudUnavailable).Message).To(ContainSubstring("503"))
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerUnknown))
	end()
	s.AwaitReady(server)

	s.Expect(history()).To(HaveExactElements(metav1.ConditionTrue, metav1.ConditionUnknown, metav1.ConditionTrue))
}

func TestAbsenceNeedsNovasOwnWord(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	history := s.RecordReadiness(server)

	s.KillManager()
	emptyPages := s.Proxy.Always(suite.Polls, faultproxy.Answer(http.StatusOK, `{"servers": []}`))
	proxy404 := s.Proxy.Always(faultproxy.Calls("GET", "/servers/.*"), faultproxy.Answer(http.StatusNotFound, "404 page not found"))
	s.RestartManager()
	s.AwaitReason(server, v1alpha1.ReasonCloudUnavailable)
	proxy404()
	s.AwaitReady(server)
	emptyPages()

	s.Expect(history()).NotTo(ContainElement(metav1.ConditionFalse))
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))
}

func TestHangingCloudDoesNotStallAnother(t *testing.T) {
	s := suite.Start(t)
	sick := s.NewProxy(faultproxy.Options{})
	sick.Always(faultproxy.To("network"), faultproxy.Hang(nil))
	s.SetSecret("sick", map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(sick.AuthURL())})
	const moreThanTheWorkers = 80
	for range moreThanTheWorkers {
		server := s.Server("", "identityRef: {name: sick, cloudName: test}")
		server.GenerateName = "stuck-"
		s.Create(server)
	}
	s.Eventually(func() (queued int) {
		var servers v1alpha1.OpenStackServerList
		s.Expect(s.Kube.List(s.Ctx, &servers, client.InNamespace(s.Namespace))).To(Succeed())
		for _, server := range servers.Items {
			if ready := reconcile.Ready(&server); ready != nil && ready.Reason == v1alpha1.ReasonQueued {
				queued++
			}
		}
		return queued
	}).Should(Equal(moreThanTheWorkers - 8))

	s.Running("web")
	s.Expect(len(sick.Requests(faultproxy.Calls("GET", "/v2.0/.+")))).To(BeNumerically("<=", 2), "equal look-ups share a request")
}

func TestHangingCinderHidesNoChangeInNova(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	hanging := faultproxy.Calls("GET", "/volumes/detail")
	s.Proxy.Always(hanging, faultproxy.Hang(nil))
	s.Apply("with-volume", suite.OneOfEach)
	s.Eventually(s.Proxy.Requests).WithArguments(hanging).Should(HaveLen(1))

	s.Cloud.Stop(server.Status.InstanceID)
	s.AwaitReason(server, v1alpha1.ReasonInstanceStopped)
	s.Expect(s.Proxy.Requests(faultproxy.Calls("GET", "/volumes/.*"))).To(HaveLen(1), "that request still hangs")
}
