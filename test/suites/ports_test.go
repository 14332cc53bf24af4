package suites

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// deletePort returns once Nova has dropped the port. Only a listing of all instances shows that, which a manager makes at its start.
func (s *scenario) deletePort(instanceID, portID string) {
	s.t.Helper()
	addresses := func() int { return strings.Count(fmt.Sprint(s.cloud.Instance(instanceID).Addresses), "fixed") }
	before := addresses()
	s.cloud.DeletePort(portID)
	s.Eventually(addresses).WithPolling(time.Second).Should(BeNumerically("<", before))
}

func TestPortDeletedByHandIsReportedAndNotReplaced(t *testing.T) {
	s := start(t)
	s.cloud.AddNetwork("storage", "10.8.0.0/24")
	server := s.running("web", "ports: [{network: {filter: {name: private}}}, {network: {filter: {name: storage}}}]")
	id, ports := server.Status.InstanceID, s.cloud.Ports()
	s.Expect(s.proxy.Requests(faultproxy.Calls("GET", "/ports"))).To(BeEmpty(), "a server that has its ports costs no request")

	// A port on another network does not make up for the loss, and Nova's word alone does not prove it.
	s.killManager()
	s.cloud.RenamePort(ports[0].ID, "renamed")
	s.cloud.AttachPort(id, s.cloud.AddPort("extra"))
	s.deletePort(id, ports[1].ID)
	end := s.proxy.Always(faultproxy.To("network"), faultproxy.Answer(http.StatusInternalServerError, ""))
	s.restartManager()
	s.Expect(s.awaitReason(server, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	end()
	lost := s.awaitReason(server, v1alpha1.ReasonPortGone)
	s.Expect(lost).To(And(HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("ports[1]"))))

	history := s.recordReadiness(server)
	s.restartManager()
	s.awaitPolls(2)
	s.Expect(history()).To(HaveExactElements(metav1.ConditionFalse))
	s.Expect(s.proxy.Requests(portCreates)).To(HaveLen(2))
	s.remove(server)
	s.Expect(s.cloud.Ports()).To(ConsistOf(HaveField("Port.Name", "extra")))
}

func TestServerWithNoPortIsNotReadyUntilOneIsAttached(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id := s.cloud.Boot("pet")
	s.awaitActiveInCloud(id)
	adopted := &v1alpha1.OpenStackServer{
		ObjectMeta: s.meta("pet"),
		Spec:       decode[v1alpha1.OpenStackServerSpec](s, "identityRef: {name: cloud, cloudName: test}, adopt: {id: %s}", id),
	}
	s.create(adopted)
	s.awaitReady(adopted)

	s.killManager()
	for _, port := range s.cloud.Ports() {
		s.deletePort(port.DeviceID, port.ID)
	}
	s.eraseStatus(server)
	s.restartManager()
	for _, each := range []*v1alpha1.OpenStackServer{server, adopted} {
		s.Expect(s.awaitReason(each, v1alpha1.ReasonPortGone).Message).To(ContainSubstring("has no port"))
		s.Expect(each.Status.Addresses).To(BeEmpty())
	}

	s.cloud.AttachPort(server.Status.InstanceID, s.cloud.AddPort("successor"))
	s.restartManager()
	s.awaitReady(server)
	s.Expect(s.proxy.Requests(portCreates)).To(HaveLen(1))
}
