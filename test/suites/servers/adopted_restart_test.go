//go:build !e2e

package servers

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestAdoptedServersStayReadyWhileANewManagerReadsThem(t *testing.T) {
	const count, slots = 12, 8
	s := suite.Start(t)
	var servers []reconcile.Object
	for i := range count {
		servers = append(servers, s.Apply(fmt.Sprint("web-", i), "adopt: {id: "+s.Cloud.Boot(fmt.Sprint("legacy-", i))+"}"))
	}
	s.AwaitReady(servers...)
	var histories []func() []metav1.ConditionStatus
	for _, server := range servers {
		histories = append(histories, s.RecordReadiness(server))
	}

	s.KillManager()
	reads, answer := faultproxy.Calls("GET", "/servers/[0-9a-f-]{36}"), make(chan struct{})
	before := len(s.Proxy.Requests(reads))
	s.Proxy.Always(reads, faultproxy.DelayReply(func() {
		select {
		case <-answer:
		case <-s.Ctx.Done():
		}
	}))
	s.StartManager(s.Args...)
	s.Eventually(s.Proxy.Requests).WithArguments(reads).Should(HaveLen(before + slots))
	s.AwaitPolls(1)
	close(answer)
	s.Eventually(s.Proxy.Requests).WithArguments(reads).Should(HaveLen(before + count))
	for _, history := range histories {
		s.Expect(history()).To(HaveEach(metav1.ConditionTrue))
	}
}
