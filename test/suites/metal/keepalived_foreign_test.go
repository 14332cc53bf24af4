//go:build !e2e

package metal

import (
	"fmt"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// gatewayWith returns the conflict of an address with a gateway that has its router ID.
func gatewayWith(address string, id int32) keepalived.Conflict {
	return keepalived.Conflict{
		Address: netip.MustParseAddr(address), RouterID: id, Sender: netip.MustParseAddr("192.0.2.253"),
		Announces: netip.MustParseAddr("192.0.2.254"),
	}
}

// routerIDsFrom returns all that are not below the given one.
func routerIDsFrom(first int32) (ids []int32) {
	for id := first; id <= keepalived.MaxRouterID; id++ {
		ids = append(ids, id)
	}
	return ids
}

func TestRouterIDsThatAGroupHearsAreAvoidedByAllOnItsSegment(t *testing.T) {
	s, _ := suite.StartAcross(t)
	const free, pinned = "192.0.2.20", "192.0.2.21"
	group := s.Group("a", suite.Pooled+", pinnedRouterIDs: [{address: %s, routerID: 9}]", pinned)
	web := s.Service("web", group, "externalIPs: ["+free+", "+pinned+"]")
	before := s.AwaitPlan(group, free, pinned)

	s.PlayReport(group, s.PlayMember(group, "edge1", nil), keepalived.Report{
		Heard: routerIDsFrom(3), Conflicts: []keepalived.Conflict{gatewayWith(free, before[free]), gatewayWith(pinned, 9)},
	})
	s.Expect(s.AwaitVerdict(web, v1alpha1.ReasonRouterIDInUse)).To(HavePrefix(pinned + " is not announced"))
	s.Expect(s.AwaitPlan(group, free, pinned)).To(Equal(map[string]int32{free: 1, pinned: 9}))
	s.Await(group, func(g Gomega) {
		g.Expect(group.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring("the router at 192.0.2.253"))))
	})

	shop := s.KeepalivedCluster("shop", "192.0.2.30", "")
	s.Edit(shop, func() { metav1.SetMetaDataLabel(&shop.ObjectMeta, clusterv1.WatchLabel, s.Namespace) })
	s.AwaitStaticPod("shop", ContainSubstring("--router-id=2\n"))
}

// playAPIPod gives a Deployment a pod, as its ReplicaSet would.
func playAPIPod(s *suite.Scenario, name string, api *appsv1.Deployment) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: s.Meta(name), Spec: api.Spec.Template.Spec}
	pod.Labels = api.Spec.Template.Labels
	s.Create(pod)
	return pod
}

func TestIronicGivesUpARouterIDThatItsPodHearsUnlessThatIsPinned(t *testing.T) {
	s := suite.Start(t)
	ironic := s.Ironic("ironic",
		"networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {routerID: 9}}")
	pod := playAPIPod(s, "api", s.Deployed(ironic))
	heard := &keepalived.ConflictError{Conflict: gatewayWith("192.0.2.10", 9), Heard: routerIDsFrom(2)}
	s.EditStatus(pod, func() {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
			Name:  "keepalived",
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: heard.Error()}},
		}}
	})
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonRouterIDInUse).Message).
		To(And(ContainSubstring("announces 192.0.2.254"), HaveSuffix("keepalived.routerID")))

	s.Expect(s.TryPatch(ironic, "networking: {keepalived: {routerID: null}}")).To(Succeed())
	s.Await(ironic, func(g Gomega) { g.Expect(vips.Recorded(ironic)).To(ConsistOf(HaveField("RouterID", int32(1)))) })
	s.Remove(pod)
	s.Expect(fmt.Sprint(s.Deployed(ironic).Spec.Template.Spec.Containers)).To(ContainSubstring("--router-id=1 "))
}

func TestIronicsPodsNeverAnnounceTwoAddressesUnderOneRouterID(t *testing.T) {
	s := suite.Start(t)
	s.SetSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.Ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database}, apiReplicas: 2,
		networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {routerID: 9}}`)
	job := s.AwaitMigration("ironic:29")
	s.EditStatus(job, func() { job.Status.Succeeded = 1 })
	api := s.Deployed(ironic)
	awaitStrategy := func(strategy appsv1.DeploymentStrategyType) {
		s.Await(api, func(g Gomega) { g.Expect(api.Spec.Strategy.Type).To(Equal(strategy)) })
	}
	old := playAPIPod(s, "api", api)
	s.Expect(s.TryPatch(ironic, "networking: {ipAddress: 192.0.2.11/24}")).To(Succeed())
	awaitStrategy(appsv1.RecreateDeploymentStrategyType)
	s.Remove(old)
	awaitStrategy(appsv1.RollingUpdateDeploymentStrategyType)
}
