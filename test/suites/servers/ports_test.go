package servers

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

// deletePort returns once Nova has dropped the port. Only a listing of all instances shows that, which a manager makes at its start.
func deletePort(s *suite.Scenario, instanceID, portID string) {
	s.T.Helper()
	addresses := func() int { return strings.Count(fmt.Sprint(s.Cloud.Instance(instanceID).Addresses), "fixed") }
	before := addresses()
	s.Cloud.DeletePort(portID)
	s.Eventually(addresses).WithPolling(time.Second).Should(BeNumerically("<", before))
}

func TestPortDeletedByHandIsReportedAndNotReplaced(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddNetwork("storage", "10.8.0.0/24")
	server := s.Running("web", "ports: [{network: {filter: {name: private}}}, {network: {filter: {name: storage}}}]")
	id, ports := server.Status.InstanceID, s.Cloud.Ports()
	s.Expect(s.Proxy.Requests(faultproxy.Calls("GET", "/ports"))).To(BeEmpty(), "a server that has its ports costs no request")

	// A port on another network does not make up for the loss, and Nova's word alone does not prove it.
	s.KillManager()
	s.Cloud.RenamePort(ports[0].ID, "renamed")
	s.Cloud.AttachPort(id, s.Cloud.AddPort("extra"))
	deletePort(s, id, ports[1].ID)
	end := s.Proxy.Always(faultproxy.To("network"), faultproxy.Answer(http.StatusInternalServerError, ""))
	s.RestartManager()
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	end()
	lost := s.AwaitReason(server, v1alpha1.ReasonPortGone)
	s.Expect(lost).To(And(HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("ports[1]"))))

	history := s.RecordReadiness(server)
	s.RestartManager()
	s.AwaitPolls(2)
	s.Expect(history()).To(HaveExactElements(metav1.ConditionFalse))
	s.Expect(s.Proxy.Requests(suite.PortCreates)).To(HaveLen(2))
	s.Remove(server)
	s.Expect(s.Cloud.Ports()).To(ConsistOf(HaveField("Port.Name", "extra")))
}

func TestServerWithNoPortIsNotReadyUntilOneIsAttached(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id := s.Cloud.Boot("pet")
	s.AwaitActiveInCloud(id)
	adopted := &v1alpha1.OpenStackServer{
		ObjectMeta: s.Meta("pet"),
		Spec:       suite.Decode[v1alpha1.OpenStackServerSpec](s, "identityRef: {name: cloud, cloudName: test}, adopt: {id: %s}", id),
	}
	s.Create(adopted)
	s.AwaitReady(adopted)

	s.KillManager()
	for _, port := range s.Cloud.Ports() {
		deletePort(s, port.DeviceID, port.ID)
	}
	s.EraseStatus(server)
	s.RestartManager()
	for _, each := range []*v1alpha1.OpenStackServer{server, adopted} {
		s.Expect(s.AwaitReason(each, v1alpha1.ReasonPortGone).Message).To(ContainSubstring("has no port"))
		s.Expect(each.Status.Addresses).To(BeEmpty())
	}

	s.Cloud.AttachPort(server.Status.InstanceID, s.Cloud.AddPort("successor"))
	s.RestartManager()
	s.AwaitReady(server)
	s.Expect(s.Proxy.Requests(suite.PortCreates)).To(HaveLen(1))
}
