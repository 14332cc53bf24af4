package servers

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestUserDataIsAwaitedAndMeasured(t *testing.T) {
	s := suite.Start(t)
	const limit = 49149
	server := s.Apply("web", "userDataRef: {name: boot}")
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonUserDataNotFound).Message).To(ContainSubstring("Secret boot does not exist"))

	s.SetSecret("boot", map[string]string{"value": strings.Repeat("#", limit+1)})
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonUserDataTooLarge).Message).To(ContainSubstring("49150 bytes"))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	s.SetSecret("boot", map[string]string{"value": strings.Repeat("#", limit)})
	s.AwaitReady(server)
	s.Expect(s.Cloud.UserData(server.Status.InstanceID)).To(HaveLen(limit))
}

func TestBadReferencesAreNamedBeforeAnythingIsMade(t *testing.T) {
	s := suite.Start(t)
	twin := s.Cloud.AddNetwork("private")
	s.Cloud.AddImage("twice")
	s.Cloud.AddImage("twice")
	port := "ports: [{network: {id: " + s.Cloud.NetworkID + "}}]"
	for name, c := range map[string]struct{ field, reason, message string }{
		"flavor": {"flavor: Small", v1alpha1.ReasonReferenceNotFound, `flavor: no flavor has name "Small"`},
		"image":  {"image: {filter: {name: ubuntu&x=1}}", v1alpha1.ReasonReferenceNotFound, `image: no image has name "ubuntu&x=1"`},
		"images": {"image: {filter: {name: twice}}", v1alpha1.ReasonReferenceAmbiguous, `image: 2 images have name "twice"`},
		"group": {
			"serverGroup: {filter: {name: none}}", v1alpha1.ReasonReferenceNotFound, `serverGroup: no server group has name "none"`,
		},
		"secured": {
			"securityGroups: [{filter: {name: none}}]", v1alpha1.ReasonReferenceNotFound,
			`securityGroups: no security group has name "none"`,
		},
	} {
		server := s.Apply(name, port, c.field)
		s.Expect(s.AwaitReason(server, c.reason).Message).To(ContainSubstring(c.message))
		s.Remove(server)
	}
	server := s.Apply("web")
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonReferenceAmbiguous).Message).To(And(
		HavePrefix(`ports[0].network: 2 networks have name "private"`), ContainSubstring(twin)))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.Eventually(s.Events).Should(ContainElement(HavePrefix("ReferenceAmbiguous: ports[0].network")))

	s.Cloud.DeleteNetwork(twin)
	s.AwaitReady(server)
}

func TestFullQuotaLeaksNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	for what, words := range map[string]string{
		"instances": "Quota exceeded for instances", "port": "['port']", "volumes": "quota 'volumes'",
	} {
		t.Run(what, func(t *testing.T) {
			s := suite.Start(t)
			s.Cloud.SetQuota(what, 0)
			server := s.Apply("web", "rootVolume: {sizeGiB: 1}")
			s.Expect(s.AwaitReason(server, v1alpha1.ReasonQuotaExceeded).Message).To(ContainSubstring(words))
			s.AwaitInventory()

			s.Cloud.SetQuota(what, 1)
			s.AwaitReady(server)
			s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0", "volume web-root"))
			s.RemoveAll(server)
		})
	}
}

func TestServersThatRaceForTheLastQuotaTakeTurns(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.SetQuota("instances", 1)
	// Nova accepts requests that come together, and fails them at its second look.
	together := make(chan struct{})
	s.Proxy.Always(suite.Boots, faultproxy.Hang(together))
	servers := []*v1alpha1.OpenStackServer{s.Apply("a"), s.Apply("b")}
	s.Eventually(s.Proxy.Requests).WithArguments(suite.Boots).Should(HaveLen(2))
	close(together)

	s.Eventually(func(g Gomega) {
		slices.Reverse(servers)
		for i, reason := range []string{v1alpha1.ReasonReady, v1alpha1.ReasonQuotaExceeded} {
			s.Refresh(servers[i])
			g.Expect(reconcile.Ready(servers[i])).To(And(Not(BeNil()), HaveField("Reason", reason)))
		}
	}).Should(Succeed())
	winner, loser := servers[0], servers[1]
	s.AwaitInventory("instance "+winner.Name, "port "+winner.Name+"-0")

	s.Remove(winner)
	s.AwaitReady(loser)
	s.RemoveAll(loser)
}

func TestFullQuotaIsOnlyLookedAt(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.SetQuota("instances", 0)
	server := s.Apply("web")
	s.Eventually(func() int { return len(s.Proxy.Requests(faultproxy.Calls("GET", "/limits"))) }).Should(BeNumerically(">=", 2))
	s.AwaitReason(server, v1alpha1.ReasonQuotaExceeded)
	s.Expect(s.Proxy.Requests(suite.PortCreates)).To(HaveLen(1))
	s.RemoveAll(server)
}

func TestNoValidHostFreesThePortsAndIsTriedAgain(t *testing.T) {
	s := suite.Start(t)
	server := s.Server("web", "flavor: too-big")
	// Earlier attempts, such as those that a quota has refused, must not lengthen the first wait.
	suite.Forge(server, map[string]string{v1alpha1.AttemptAnnotation: "7"})
	s.Create(server)
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonNoValidHost).Message).To(HavePrefix("No valid host was found"))
	s.Expect(server.Status.ProviderID).To(BeEmpty())
	s.AwaitInventory("instance web")
	failed := server.Status.InstanceID

	s.Await(server, func(g Gomega) {
		g.Expect(server.Status.InstanceID).NotTo(BeElementOf(failed, ""))
		g.Expect(server.Status.InstanceState).To(Equal("ERROR"))
	})
	s.AwaitInventory("instance web")
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(2))
	s.RemoveAll(server)
}

func TestNoValidHostLeavesNoVolume(t *testing.T) {
	s := suite.Start(t)
	server := s.Apply("web", "flavor: too-big", "rootVolume: {sizeGiB: 1}")
	s.AwaitReason(server, v1alpha1.ReasonNoValidHost)
	s.RemoveAll(server)
}

func TestRefusedRequestIsQuotedAndRolledBack(t *testing.T) {
	s := suite.Start(t)
	server := s.Apply("web", "sshKeyName: later", "trunk: true")
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonRequestRefused).Message).
		To(ContainSubstring("Nova answered 400: Invalid key_name provided"))
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())

	s.Cloud.AddKeyPair("later")
	s.AwaitReady(server)
	requests := s.Proxy.Requests(suite.Boots)
	s.Expect(requests[1].At.Sub(requests[0].At).Seconds()).To(BeNumerically(">=", 10), "its own writes must not hurry a retry")
}

func TestTakenAddressIsNamed(t *testing.T) {
	s := suite.Start(t)
	const ports = "ports: [{network: {filter: {name: private}}}, {network: {filter: {name: private}}, fixedIPs: [{ipAddress: 10.1.200.5}]}]"
	first := s.Running("first", ports)
	second := s.Apply("second", ports)
	s.Expect(s.AwaitReason(second, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("10.1.200.5 already allocated"))
	s.AwaitInventory("instance first", "port first-0", "port first-1")
	s.RemoveAll(first, second)
}
