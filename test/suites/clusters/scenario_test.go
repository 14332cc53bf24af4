package clusters

import (
	"slices"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// awaitNotSynced waits for a provisioned cluster's trouble, which leaves it ready, and returns its condition Synced.
func awaitNotSynced(s *suite.Scenario, cluster *v1alpha1.IronstackCluster, reason string) metav1.Condition {
	s.T.Helper()
	s.Expect(s.AwaitReason(cluster, reason).Status).To(Equal(metav1.ConditionTrue))
	synced := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.SyncedCondition)
	s.Expect(synced).To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("Status", Not(Equal(metav1.ConditionTrue)))))
	return *synced
}

// nextDoor returns a scenario in another namespace, with a manager of its own and the same project.
func nextDoor(s *suite.Scenario) *suite.Scenario {
	other := *s
	other.Namespace, other.ManagerRuns = s.CreateNamespace(), &suite.ManagerRuns{}
	other.Proxy = other.NewProxy(faultproxy.Options{})
	other.SetCredentials(s.Cloud.CloudsYAML(other.Proxy.AuthURL()))
	s.T.Cleanup(other.Finish)
	other.StartManager("--namespace", other.Namespace)
	return &other
}

// portOf returns the first port of the server with a name, in this scenario's namespace.
func portOf(s *suite.Scenario, name string) project.Port {
	s.T.Helper()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(name)}
	s.Refresh(server)
	ports := s.Cloud.Ports()
	at := slices.IndexFunc(ports, func(port project.Port) bool { return port.DeviceID == server.Status.InstanceID })
	s.Expect(at).NotTo(Equal(-1), "server %s has no port", name)
	return ports[at]
}
