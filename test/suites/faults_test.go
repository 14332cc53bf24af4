package suites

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
)

// oneOfEach is a server with every kind of resource, and creates are the requests that make them.
const oneOfEach = "{rootVolume: {sizeGiB: 1}, trunk: true}"

var (
	creates = map[string]faultproxy.Matcher{
		"volume": faultproxy.Calls("POST", "/volumes"), "port": portCreates,
		"trunk": faultproxy.Calls("POST", "/trunks"), "instance": boots,
	}
	oneOfEachInventory = []string{"instance web", "port web-0", "trunk web-0", "volume web-root"}
)

func TestLostRepliesMakeNothingTwice(t *testing.T) {
	s := start(t)
	for _, create := range creates {
		s.proxy.Once(create, faultproxy.LoseReply())
	}
	server := s.running("web", oneOfEach)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(len(creates)))

	for _, path := range []string{"/servers/.*", "/trunks/.*", "/ports/.*"} {
		s.proxy.Once(faultproxy.Calls("DELETE", path), faultproxy.LoseReply())
	}
	s.removeAll(server)
}

func TestCrashAfterEachCreateLeavesOneOfEach(t *testing.T) {
	t.Parallel()
	for name, create := range creates {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.proxy.Once(create, faultproxy.LoseReply(s.killManager))
			server := s.apply("web", oneOfEach)
			s.Eventually(s.manager.Exited()).Should(BeClosed())

			s.restartManager()
			s.awaitReady(server)
			s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))
			s.awaitInventory(oneOfEachInventory...)
			s.removeAll(server)
		})
	}
}

func TestRequestThatLandsLateLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"port", "instance"} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			delayed := make(chan func() int, 1)
			s.proxy.Once(creates[name], faultproxy.Delay(delayed))
			server := s.apply("web")
			s.Expect(s.awaitReason(server, v1alpha1.ReasonWaitingForReply).Message).To(ContainSubstring("504"))
			s.awaitReady(server)

			if land := <-delayed; name == "instance" {
				s.Expect(land()).To(Equal(http.StatusBadRequest), "the port that it would boot on is gone")
			} else {
				s.Expect(land()).To(Equal(http.StatusCreated))
			}
			s.removeAll(server)
		})
	}
}

func TestLeftoverThatWillNotGoDelaysNoHold(t *testing.T) {
	s := start(t)
	delayed, portDeletes := make(chan func() int, 1), faultproxy.Calls("DELETE", "/ports/.*")
	s.proxy.Once(portCreates, faultproxy.Delay(delayed))
	s.proxy.Once(boots, faultproxy.DelayReply(func() { (<-delayed)() }))
	relent := s.proxy.Always(portDeletes, faultproxy.Answer(http.StatusConflict, ""))
	server := s.running("web")
	s.Eventually(s.proxy.Requests).WithArguments(portDeletes).ShouldNot(BeEmpty())

	s.annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	s.await(server, func(g Gomega) { g.Expect(server.Status.HeldOff).To(Equal("mine")) })
	relent()
	s.removeAll(server)
}

func TestVolumeReservedByABootThatDiedIsFreed(t *testing.T) {
	s := start(t)
	s.proxy.Once(boots, func(call faultproxy.Call) {
		s.cloud.ReserveVolume(s.cloud.Volumes()[0].ID, "00000000-0000-4000-8000-000000000000")
		call.WriteHeader(http.StatusInternalServerError)
	})
	server := s.running("web", oneOfEach)
	s.Expect(s.cloud.Inventory()).To(ConsistOf(oneOfEachInventory))
	s.removeAll(server)
}

func TestDeletionWaitsForARequestOnItsWay(t *testing.T) {
	s := start(t)
	delayed := make(chan func() int, 1)
	s.proxy.Once(portCreates, faultproxy.Delay(delayed))
	server := s.apply("web")
	s.awaitReason(server, v1alpha1.ReasonWaitingForReply)
	s.killManager()
	s.startDeleting(server)

	s.restartManager()
	s.awaitReason(server, v1alpha1.ReasonDeleting)
	// A busy cloud may take longer over the request than a deletion waits.
	s.Expect(syscall.Kill(s.manager.PID(), syscall.SIGSTOP)).To(Succeed())
	s.Expect((<-delayed)()).To(Equal(http.StatusCreated))
	s.Expect(syscall.Kill(s.manager.PID(), syscall.SIGCONT)).To(Succeed())
	s.awaitGone(server)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}

func TestPassingErrorsAreOutlasted(t *testing.T) {
	s := start(t)
	s.proxy.Once(faultproxy.To("identity"), faultproxy.Answer(http.StatusBadGateway, "<html>canary</html>"))
	s.proxy.Once(faultproxy.Calls("GET", "/networks"), faultproxy.Answer(http.StatusInternalServerError, "canary"))
	s.proxy.Once(portCreates, faultproxy.Answer(http.StatusTooManyRequests, ""))
	s.proxy.Once(boots, faultproxy.Answer(http.StatusUnauthorized, ""))
	s.running("web")
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.Expect(s.proxy.Requests(portCreates)).To(HaveLen(2), "a request that had no effect needs no new attempt")
}

func TestOutageIsNoFailureOfTheInstance(t *testing.T) {
	s := start(t)
	server := s.running("web")
	history := s.recordReadiness(server)

	end := s.proxy.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.Expect(s.awaitReason(server, v1alpha1.ReasonCloudUnavailable).Message).To(ContainSubstring("503"))
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerUnknown))
	end()
	s.awaitReady(server)

	s.Expect(history()).To(HaveExactElements(metav1.ConditionTrue, metav1.ConditionUnknown, metav1.ConditionTrue))
}

func TestAbsenceNeedsNovasOwnWord(t *testing.T) {
	s := start(t)
	server := s.running("web")
	history := s.recordReadiness(server)

	s.killManager()
	emptyPages := s.proxy.Always(polls, faultproxy.Answer(http.StatusOK, `{"servers": []}`))
	proxy404 := s.proxy.Always(faultproxy.Calls("GET", "/servers/.*"), faultproxy.Answer(http.StatusNotFound, "404 page not found"))
	s.restartManager()
	s.awaitReason(server, v1alpha1.ReasonCloudUnavailable)
	proxy404()
	s.awaitReady(server)
	emptyPages()

	s.Expect(history()).NotTo(ContainElement(metav1.ConditionFalse))
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))
}

func TestHangingCloudDoesNotStallAnother(t *testing.T) {
	s := start(t)
	sick := s.newProxy(faultproxy.Options{})
	sick.Always(faultproxy.To("network"), faultproxy.Hang(nil))
	s.setSecret("sick", map[string]string{"clouds.yaml": s.cloud.CloudsYAML(sick.AuthURL())})
	const moreThanTheWorkers = 80
	for range moreThanTheWorkers {
		server := s.server("", "identityRef: {name: sick, cloudName: test}")
		server.GenerateName = "stuck-"
		s.create(server)
	}
	s.Eventually(func() (queued int) {
		var servers v1alpha1.OpenStackServerList
		s.Expect(s.kube.List(s.ctx, &servers, client.InNamespace(s.namespace))).To(Succeed())
		for _, server := range servers.Items {
			if ready := reconcile.Ready(&server); ready != nil && ready.Reason == v1alpha1.ReasonQueued {
				queued++
			}
		}
		return queued
	}).Should(Equal(moreThanTheWorkers - 8))

	s.running("web")
	s.Expect(len(sick.Requests(faultproxy.Calls("GET", "/v2.0/.+")))).To(BeNumerically("<=", 2), "equal look-ups share a request")
}

func TestHangingCinderHidesNoChangeInNova(t *testing.T) {
	s := start(t)
	server := s.running("web")
	hanging := faultproxy.Calls("GET", "/volumes/detail")
	s.proxy.Always(hanging, faultproxy.Hang(nil))
	s.apply("with-volume", oneOfEach)
	s.Eventually(s.proxy.Requests).WithArguments(hanging).Should(HaveLen(1))

	s.cloud.Stop(server.Status.InstanceID)
	s.awaitReason(server, v1alpha1.ReasonInstanceStopped)
	s.Expect(s.proxy.Requests(faultproxy.Calls("GET", "/volumes/.*"))).To(HaveLen(1), "that request still hangs")
}
