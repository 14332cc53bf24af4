package suites

import (
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestServerLivesAndLeavesNothing(t *testing.T) {
	s := start(t)
	server := s.running("web")

	instance, port := s.cloud.Instances()[0], s.cloud.Ports()[0]
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.Expect(server.Status.InstanceID).To(Equal(instance.ID))
	s.Expect(server.Status.InstanceState).To(Equal("ACTIVE"))
	s.Expect(server.Status.ProviderID).To(Equal("openstack:///" + instance.ID))
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerRunning))
	s.Expect(server.Status.FailureDomain).To(And(Equal(instance.AvailabilityZone), HavePrefix("az")))
	s.Expect(server.Status.Addresses).To(ConsistOf(corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: port.FixedIPs[0].IPAddress}))

	s.removeAll(server)
}

func TestEveryFieldReachesTheCloud(t *testing.T) {
	s := start(t)
	s.cloud.AddKeyPair("key")
	s.cloud.AddServerGroup("spread")
	image := s.cloud.AddImage("custom & co: 1", "golden")
	s.cloud.TagNetwork(s.cloud.AddNetwork("storage", "10.2.0.0/24", "10.3.0.0/24", "fd00:1::/64"), "fast")
	s.cloud.AddNetwork("storage")
	s.cloud.AddNetwork("a-last", "10.4.0.0/24")
	web, db := s.cloud.AddSecurityGroup("web"), s.cloud.AddSecurityGroup("db")
	// Plain text that is also valid base64 must arrive as it is.
	s.setSecret("boot", map[string]string{"value": "abcd"})

	server := s.running("full", `
flavor: no-such-flavor
flavorID: "2"
image: {filter: {name: "custom & co: 1", tags: [golden]}}
sshKeyName: key
availabilityZone: az2
userDataRef: {name: boot}
configDrive: true
tags: [blue]
serverMetadata: [{key: team, value: "a=b, c"}]
securityGroups: [{filter: {name: web}}]
serverGroup: {filter: {name: spread}}
schedulerHintAdditionalProperties:
- {name: rack, value: {type: String, string: r1}}
- {name: weight, value: {type: Number, number: 3}}
- {name: quiet, value: {type: Bool, bool: false}}
rootVolume: {sizeGiB: 2, type: __DEFAULT__, availabilityZone: {name: nova}}
additionalBlockDevices:
- {name: scratch, sizeGiB: 1, storage: {type: Local}}
- {name: data, sizeGiB: 3, storage: {type: Volume}}
trunk: true
ports:
- network: {filter: {name: private}}
  fixedIPs: [{ipAddress: 10.1.0.77}]
  description: the first
  tags: [front]
  macAddress: fa:16:3e:00:00:77
  allowedAddressPairs: [{ipAddress: 10.1.9.0/24}]
- network: {filter: {name: storage, tags: [fast]}}
  fixedIPs: [{subnet: {filter: {cidr: 10.3.0.0/24}}, ipAddress: 10.3.0.9}, {subnet: {filter: {ipVersion: 6}}, ipAddress: "fd00:1::9"}]
  nameSuffix: storage
  securityGroups: [{id: `+db+`}]
  trunk: false
  valueSpecs: [{name: type, key: "binding:vnic_type", value: normal}]
- fixedIPs: [{subnet: {filter: {name: a-last 10.4.0.0/24}}, ipAddress: 10.4.0.9}]
  enablePortSecurity: false
  adminStateUp: false
  trunk: false`)

	id := server.Status.InstanceID
	s.Expect(s.cloud.Inventory()).To(ConsistOf(
		"instance full", "port full-0", "port full-storage", "port full-2", "trunk full-0", "volume full-root", "volume full-data"))
	instance := s.cloud.Instance(id)
	s.Expect(instance).To(And(HaveField("KeyName", "key"), HaveField("AvailabilityZone", "az2"), HaveField("ConfigDrive", true)))
	s.Expect(instance.Flavor).To(HaveKeyWithValue("original_name", "medium"))
	s.Expect(instance.Metadata).To(HaveKeyWithValue("team", "a=b, c"))
	s.Expect(*instance.Tags).To(ContainElement("blue"))
	s.Expect(s.cloud.UserData(id)).To(Equal("abcd"))
	s.Expect(s.cloud.GroupMembers()["spread"]).To(ConsistOf(id))
	s.Expect(string(s.proxy.Requests(boots)[0].Body)).To(And(
		ContainSubstring(`"quiet":false,"rack":"r1","weight":3`), ContainSubstring(`"tag":"scratch","volume_size":1`)))
	s.Expect(s.cloud.Volumes()).To(ConsistOf(
		And(HaveField("Name", "full-root"), HaveField("Size", 2), HaveField("Bootable", "true"), HaveField("Status", "in-use")),
		And(HaveField("Name", "full-data"), HaveField("Size", 3), HaveField("Bootable", "false"), HaveField("Status", "in-use"))))
	// The type and the zone are the cloud's defaults, so only the request shows that they were asked for.
	s.Expect(s.proxy.Requests(faultproxy.Calls("POST", "/volumes"))).
		To(ContainElement(HaveField("Body", And(ContainSubstring(`"name":"full-root"`),
			ContainSubstring(`"volume_type":"__DEFAULT__"`), ContainSubstring(`"availability_zone":"nova"`),
			ContainSubstring(`"imageRef":%q`, image)))))

	ports := s.cloud.Ports()
	s.Expect(ports).To(HaveExactElements(
		And(HaveField("MACAddress", "fa:16:3e:00:00:77"), HaveField("Description", HavePrefix("the first [")),
			HaveField("Tags", ConsistOf("blue", "front")), HaveField("SecurityGroups", ConsistOf(web)),
			HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", "10.1.9.0/24")))),
		And(HaveField("PortSecurityEnabled", false), HaveField("AdminStateUp", false), HaveField("SecurityGroups", BeEmpty())),
		And(HaveField("SecurityGroups", ConsistOf(db)), HaveField("Tags", ConsistOf("blue")))))
	s.Expect(s.cloud.Trunks()).To(ConsistOf(And(HaveField("PortID", ports[0].ID), HaveField("Tags", ConsistOf("blue", "front")))))
	s.Expect(server.Status.Addresses).To(HaveExactElements(HaveField("Address", "10.1.0.77"),
		HaveField("Address", BeElementOf("10.3.0.9", "fd00:1::9")), HaveField("Address", BeElementOf("10.3.0.9", "fd00:1::9")),
		HaveField("Address", "10.4.0.9")))

	s.removeAll(server)
}

func TestBareMetalPortIsAskedFor(t *testing.T) {
	s := start(t)
	server := s.running("metal", `ports: [{network: {filter: {name: private}}, vnicType: baremetal}]`)
	s.Expect(s.cloud.Ports()).To(ConsistOf(HaveField("VNICType", "baremetal")))
	s.removeAll(server)
}

func TestStatusFollowsErrorAndShutoffAndBack(t *testing.T) {
	s := start(t)
	server := s.running("web")
	id, writes := server.Status.InstanceID, len(s.proxy.Requests(faultproxy.Writes))

	s.cloud.ResetState(id, servers.StateError)
	s.Expect(s.awaitReason(server, v1alpha1.ReasonInstanceError).Status).To(Equal(metav1.ConditionFalse))
	s.Expect(server.Status.InstanceState).To(Equal("ERROR"))
	s.cloud.ResetState(id, servers.StateActive)
	s.awaitReady(server)

	s.cloud.Stop(id)
	s.awaitReason(server, v1alpha1.ReasonInstanceStopped)
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerStopped))
	s.cloud.Start(id)
	s.awaitReady(server)

	s.Expect(server.Status.InstanceID).To(Equal(id))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(writes), "with power unset, the server only watches")
}

func TestStatusFollowsAMigration(t *testing.T) {
	s := start(t)
	server := s.running("web", "availabilityZone: az1")
	id := server.Status.InstanceID
	from := s.cloud.Instance(id).Host

	s.cloud.Migrate(id)
	s.awaitState(server, "VERIFY_RESIZE")
	s.awaitReady(server)
	s.cloud.ConfirmMigration(id)
	s.awaitState(server, "ACTIVE")

	s.Expect(s.cloud.Instance(id).Host).NotTo(Equal(from))
	s.removeAll(server)
}

func TestPowerIsKeptAsTheSpecSays(t *testing.T) {
	s := start(t)
	server := s.running("web", "power: Stopped")
	id := server.Status.InstanceID
	s.Expect(s.cloud.Status(id)).To(Equal("SHUTOFF"))

	s.edit(server, func() { server.Spec.Power = v1alpha1.PowerRunning })
	s.awaitReady(server)
	s.Expect(s.cloud.Status(id)).To(Equal("ACTIVE"))

	s.cloud.Stop(id)
	actions := func() []faultproxy.Request { return s.proxy.Requests(faultproxy.Calls("POST", "/action")) }
	s.Eventually(actions).Should(HaveLen(3))
	s.awaitActiveInCloud(id)
	s.awaitReady(server)
	s.Expect(actions()).To(HaveLen(3), "one stop and two starts")
}

func TestDeletedInstanceIsReportedAndNotMadeAgain(t *testing.T) {
	s := start(t)
	server := s.running("web")

	s.cloud.Delete(server.Status.InstanceID)
	s.awaitReason(server, v1alpha1.ReasonInstanceGone)
	s.Expect(server.Status.InstanceState).To(Equal("DELETED"))

	s.killManager()
	s.eraseStatus(server)
	s.restartManager()
	s.awaitReason(server, v1alpha1.ReasonInstanceGone)
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(1))
	s.removeAll(server)
}

func TestLongestNameWorks(t *testing.T) {
	s := start(t)
	server := s.running(strings.Repeat("n", 253),
		`ports: [{network: {filter: {name: private}}, nameSuffix: outside, description: `+strings.Repeat("d", 190)+`}]`)
	s.removeAll(server)
}

func TestSmallPagesAndSoftDeletion(t *testing.T) {
	s := start(t)
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL(), "compute_service_type: compute-quirky"))
	for _, name := range []string{"a", "b", "c"} {
		s.cloud.AddServerGroup(name)
	}
	a, b, c := s.apply("a", "serverGroup: {filter: {name: a}}"), s.apply("b"), s.apply("c", "serverGroup: {filter: {name: c}}")
	s.awaitReady(a, b, c)
	id := a.Status.InstanceID

	s.killManager()
	for _, server := range []*v1alpha1.OpenStackServer{a, b, c} {
		s.eraseStatus(server)
	}
	before := len(s.proxy.Requests(readsByID))
	s.restartManager()
	s.awaitReady(a, b, c)
	s.Expect(s.proxy.Requests(readsByID)).To(HaveLen(before), "the listing's pages hold all three")

	s.removeAll(a, b, c)
	s.Expect(s.cloud.Status(id)).To(Equal("unknown to Nova"), "a soft-deleted instance would keep its host")
	s.Expect(s.proxy.Requests(faultproxy.To("compute"))).To(BeEmpty())
}
