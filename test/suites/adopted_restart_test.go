//go:build !e2e

package suites

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestAdoptedServersStayReadyWhileANewManagerReadsThem(t *testing.T) {
	const count, slots = 12, 8
	s := start(t)
	var servers []reconcile.Object
	for i := range count {
		servers = append(servers, s.apply(fmt.Sprint("web-", i), "adopt: {id: "+s.cloud.Boot(fmt.Sprint("legacy-", i))+"}"))
	}
	s.awaitReady(servers...)
	var histories []func() []metav1.ConditionStatus
	for _, server := range servers {
		histories = append(histories, s.recordReadiness(server))
	}

	s.killManager()
	reads, answer := faultproxy.Calls("GET", "/servers/[0-9a-f-]{36}"), make(chan struct{})
	before := len(s.proxy.Requests(reads))
	s.proxy.Always(reads, faultproxy.DelayReply(func() {
		select {
		case <-answer:
		case <-s.ctx.Done():
		}
	}))
	s.startManager(s.args...)
	s.Eventually(s.proxy.Requests).WithArguments(reads).Should(HaveLen(before + slots))
	s.awaitPolls(1)
	close(answer)
	s.Eventually(s.proxy.Requests).WithArguments(reads).Should(HaveLen(before + count))
	for _, history := range histories {
		s.Expect(history()).To(HaveEach(metav1.ConditionTrue))
	}
}
