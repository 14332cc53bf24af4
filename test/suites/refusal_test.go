package suites

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestUserDataIsAwaitedAndMeasured(t *testing.T) {
	s := start(t)
	const limit = 49149
	server := s.apply("web", "userDataRef: {name: boot}")
	s.Expect(s.awaitReason(server, v1alpha1.ReasonUserDataNotFound).Message).To(ContainSubstring("Secret boot does not exist"))

	s.setSecret("boot", map[string]string{"value": strings.Repeat("#", limit+1)})
	s.Expect(s.awaitReason(server, v1alpha1.ReasonUserDataTooLarge).Message).To(ContainSubstring("49150 bytes"))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	s.setSecret("boot", map[string]string{"value": strings.Repeat("#", limit)})
	s.awaitReady(server)
	s.Expect(s.cloud.UserData(server.Status.InstanceID)).To(HaveLen(limit))
}

func TestBadReferencesAreNamedBeforeAnythingIsMade(t *testing.T) {
	s := start(t)
	twin := s.cloud.AddNetwork("private")
	s.cloud.AddImage("twice")
	s.cloud.AddImage("twice")
	port := "ports: [{network: {id: " + s.cloud.NetworkID + "}}]"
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
		server := s.apply(name, port, c.field)
		s.Expect(s.awaitReason(server, c.reason).Message).To(ContainSubstring(c.message))
		s.remove(server)
	}
	server := s.apply("web")
	s.Expect(s.awaitReason(server, v1alpha1.ReasonReferenceAmbiguous).Message).To(And(
		HavePrefix(`ports[0].network: 2 networks have name "private"`), ContainSubstring(twin)))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.Eventually(s.events).Should(ContainElement(HavePrefix("ReferenceAmbiguous: ports[0].network")))

	s.cloud.DeleteNetwork(twin)
	s.awaitReady(server)
}

func TestFullQuotaLeaksNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	for what, words := range map[string]string{
		"instances": "Quota exceeded for instances", "port": "['port']", "volumes": "quota 'volumes'",
	} {
		t.Run(what, func(t *testing.T) {
			s := start(t)
			s.cloud.SetQuota(what, 0)
			server := s.apply("web", "rootVolume: {sizeGiB: 1}")
			s.Expect(s.awaitReason(server, v1alpha1.ReasonQuotaExceeded).Message).To(ContainSubstring(words))
			s.awaitInventory()

			s.cloud.SetQuota(what, 1)
			s.awaitReady(server)
			s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0", "volume web-root"))
			s.removeAll(server)
		})
	}
}

func TestServersThatRaceForTheLastQuotaTakeTurns(t *testing.T) {
	s := start(t)
	s.cloud.SetQuota("instances", 1)
	// Nova accepts requests that come together, and fails them at its second look.
	together := make(chan struct{})
	s.proxy.Always(boots, faultproxy.Hang(together))
	servers := []*v1alpha1.OpenStackServer{s.apply("a"), s.apply("b")}
	s.Eventually(s.proxy.Requests).WithArguments(boots).Should(HaveLen(2))
	close(together)

	s.Eventually(func(g Gomega) {
		slices.Reverse(servers)
		for i, reason := range []string{v1alpha1.ReasonReady, v1alpha1.ReasonQuotaExceeded} {
			s.refresh(servers[i])
			g.Expect(reconcile.Ready(servers[i])).To(And(Not(BeNil()), HaveField("Reason", reason)))
		}
	}).Should(Succeed())
	winner, loser := servers[0], servers[1]
	s.awaitInventory("instance "+winner.Name, "port "+winner.Name+"-0")

	s.remove(winner)
	s.awaitReady(loser)
	s.removeAll(loser)
}

func TestFullQuotaIsOnlyLookedAt(t *testing.T) {
	s := start(t)
	s.cloud.SetQuota("instances", 0)
	server := s.apply("web")
	s.Eventually(func() int { return len(s.proxy.Requests(faultproxy.Calls("GET", "/limits"))) }).Should(BeNumerically(">=", 2))
	s.awaitReason(server, v1alpha1.ReasonQuotaExceeded)
	s.Expect(s.proxy.Requests(portCreates)).To(HaveLen(1))
	s.removeAll(server)
}

func TestNoValidHostFreesThePortsAndIsTriedAgain(t *testing.T) {
	s := start(t)
	server := s.server("web", "flavor: too-big")
	// Earlier attempts, such as those that a quota has refused, must not lengthen the first wait.
	forge(server, map[string]string{v1alpha1.AttemptAnnotation: "7"})
	s.create(server)
	s.Expect(s.awaitReason(server, v1alpha1.ReasonNoValidHost).Message).To(HavePrefix("No valid host was found"))
	s.Expect(server.Status.ProviderID).To(BeEmpty())
	s.awaitInventory("instance web")
	failed := server.Status.InstanceID

	s.await(server, func(g Gomega) {
		g.Expect(server.Status.InstanceID).NotTo(BeElementOf(failed, ""))
		g.Expect(server.Status.InstanceState).To(Equal("ERROR"))
	})
	s.awaitInventory("instance web")
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(2))
	s.removeAll(server)
}

func TestNoValidHostLeavesNoVolume(t *testing.T) {
	s := start(t)
	server := s.apply("web", "flavor: too-big", "rootVolume: {sizeGiB: 1}")
	s.awaitReason(server, v1alpha1.ReasonNoValidHost)
	s.removeAll(server)
}

func TestRefusedRequestIsQuotedAndRolledBack(t *testing.T) {
	s := start(t)
	server := s.apply("web", "sshKeyName: later", "trunk: true")
	s.Expect(s.awaitReason(server, v1alpha1.ReasonRequestRefused).Message).
		To(ContainSubstring("Nova answered 400: Invalid key_name provided"))
	s.Expect(s.cloud.Inventory()).To(BeEmpty())

	s.cloud.AddKeyPair("later")
	s.awaitReady(server)
	requests := s.proxy.Requests(boots)
	s.Expect(requests[1].At.Sub(requests[0].At).Seconds()).To(BeNumerically(">=", 10), "its own writes must not hurry a retry")
}

func TestTakenAddressIsNamed(t *testing.T) {
	s := start(t)
	const ports = "ports: [{network: {filter: {name: private}}}, {network: {filter: {name: private}}, fixedIPs: [{ipAddress: 10.1.200.5}]}]"
	first := s.running("first", ports)
	second := s.apply("second", ports)
	s.Expect(s.awaitReason(second, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("10.1.200.5 already allocated"))
	s.awaitInventory("instance first", "port first-0", "port first-1")
	s.removeAll(first, second)
}
