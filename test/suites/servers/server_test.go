package servers

import (
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestServerLivesAndLeavesNothing(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")

	instance, port := s.Cloud.Instances()[0], s.Cloud.Ports()[0]
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance web", "port web-0"))
	s.Expect(server.Status.InstanceID).To(Equal(instance.ID))
	s.Expect(server.Status.InstanceState).To(Equal("ACTIVE"))
	s.Expect(server.Status.ProviderID).To(Equal("openstack:///" + instance.ID))
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerRunning))
	s.Expect(server.Status.FailureDomain).To(And(Equal(instance.AvailabilityZone), HavePrefix("az")))
	s.Expect(server.Status.Addresses).To(ConsistOf(corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: port.FixedIPs[0].IPAddress}))

	s.RemoveAll(server)
}

func TestEveryFieldReachesTheCloud(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddKeyPair("key")
	s.Cloud.AddServerGroup("spread")
	image := s.Cloud.AddImage("custom & co: 1", "golden")
	s.Cloud.TagNetwork(s.Cloud.AddNetwork("storage", "10.2.0.0/24", "10.3.0.0/24", "fd00:1::/64"), "fast")
	s.Cloud.AddNetwork("storage")
	s.Cloud.AddNetwork("a-last", "10.4.0.0/24")
	web, db := s.Cloud.AddSecurityGroup("web"), s.Cloud.AddSecurityGroup("db")
	// Plain text that is also valid base64 must arrive as it is.
	s.SetSecret("boot", map[string]string{"value": "abcd"})

	server := s.Running("full", `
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
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(
		"instance full", "port full-0", "port full-storage", "port full-2", "trunk full-0", "volume full-root", "volume full-data"))
	instance := s.Cloud.Instance(id)
	s.Expect(instance).To(And(HaveField("KeyName", "key"), HaveField("AvailabilityZone", "az2"), HaveField("ConfigDrive", true)))
	s.Expect(instance.Flavor).To(HaveKeyWithValue("original_name", "medium"))
	s.Expect(instance.Metadata).To(HaveKeyWithValue("team", "a=b, c"))
	s.Expect(*instance.Tags).To(ContainElement("blue"))
	s.Expect(s.Cloud.UserData(id)).To(Equal("abcd"))
	s.Expect(s.Cloud.GroupMembers()["spread"]).To(ConsistOf(id))
	s.Expect(string(s.Proxy.Requests(suite.Boots)[0].Body)).To(And(
		ContainSubstring(`"quiet":false,"rack":"r1","weight":3`), ContainSubstring(`"tag":"scratch","volume_size":1`)))
	s.Expect(s.Cloud.Volumes()).To(ConsistOf(
		And(HaveField("Name", "full-root"), HaveField("Size", 2), HaveField("Bootable", "true"), HaveField("Status", "in-use")),
		And(HaveField("Name", "full-data"), HaveField("Size", 3), HaveField("Bootable", "false"), HaveField("Status", "in-use"))))
	// The type and the zone are the cloud's defaults, so only the request shows that they were asked for.
	s.Expect(s.Proxy.Requests(faultproxy.Calls("POST", "/volumes"))).
		To(ContainElement(HaveField("Body", And(ContainSubstring(`"name":"full-root"`),
			ContainSubstring(`"volume_type":"__DEFAULT__"`), ContainSubstring(`"availability_zone":"nova"`),
			ContainSubstring(`"imageRef":%q`, image)))))

	ports := s.Cloud.Ports()
	s.Expect(ports).To(HaveExactElements(
		And(HaveField("MACAddress", "fa:16:3e:00:00:77"), HaveField("Description", HavePrefix("the first [")),
			HaveField("Tags", ConsistOf("blue", "front")), HaveField("SecurityGroups", ConsistOf(web)),
			HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", "10.1.9.0/24")))),
		And(HaveField("PortSecurityEnabled", false), HaveField("AdminStateUp", false), HaveField("SecurityGroups", BeEmpty())),
		And(HaveField("SecurityGroups", ConsistOf(db)), HaveField("Tags", ConsistOf("blue")))))
	s.Expect(s.Cloud.Trunks()).To(ConsistOf(And(HaveField("PortID", ports[0].ID), HaveField("Tags", ConsistOf("blue", "front")))))
	s.Expect(server.Status.Addresses).To(HaveExactElements(HaveField("Address", "10.1.0.77"),
		HaveField("Address", BeElementOf("10.3.0.9", "fd00:1::9")), HaveField("Address", BeElementOf("10.3.0.9", "fd00:1::9")),
		HaveField("Address", "10.4.0.9")))

	s.RemoveAll(server)
}

func TestBareMetalPortIsAskedFor(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("metal", `ports: [{network: {filter: {name: private}}, vnicType: baremetal}]`)
	s.Expect(s.Cloud.Ports()).To(ConsistOf(HaveField("VNICType", "baremetal")))
	s.RemoveAll(server)
}

func TestStatusFollowsErrorAndShutoffAndBack(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id, writes := server.Status.InstanceID, len(s.Proxy.Requests(faultproxy.Writes))

	s.Cloud.ResetState(id, servers.StateError)
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonInstanceError).Status).To(Equal(metav1.ConditionFalse))
	s.Expect(server.Status.InstanceState).To(Equal("ERROR"))
	s.Cloud.ResetState(id, servers.StateActive)
	s.AwaitReady(server)

	s.Cloud.Stop(id)
	s.AwaitReason(server, v1alpha1.ReasonInstanceStopped)
	s.Expect(server.Status.Power).To(Equal(v1alpha1.PowerStopped))
	s.Cloud.Start(id)
	s.AwaitReady(server)

	s.Expect(server.Status.InstanceID).To(Equal(id))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes), "with power unset, the server only watches")
}

func TestStatusFollowsAMigration(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web", "availabilityZone: az1")
	id := server.Status.InstanceID
	from := s.Cloud.Instance(id).Host

	s.Cloud.Migrate(id)
	s.AwaitState(server, "VERIFY_RESIZE")
	s.AwaitReady(server)
	s.Cloud.ConfirmMigration(id)
	s.AwaitState(server, "ACTIVE")

	s.Expect(s.Cloud.Instance(id).Host).NotTo(Equal(from))
	s.RemoveAll(server)
}

func TestPowerIsKeptAsTheSpecSays(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web", "power: Stopped")
	id := server.Status.InstanceID
	s.Expect(s.Cloud.Status(id)).To(Equal("SHUTOFF"))

	s.Edit(server, func() { server.Spec.Power = v1alpha1.PowerRunning })
	s.AwaitReady(server)
	s.Expect(s.Cloud.Status(id)).To(Equal("ACTIVE"))

	s.Cloud.Stop(id)
	actions := func() []faultproxy.Request { return s.Proxy.Requests(faultproxy.Calls("POST", "/action")) }
	s.Eventually(actions).Should(HaveLen(3))
	s.AwaitActiveInCloud(id)
	s.AwaitReady(server)
	s.Expect(actions()).To(HaveLen(3), "one stop and two starts")
}

func TestDeletedInstanceIsReportedAndNotMadeAgain(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")

	s.Cloud.Delete(server.Status.InstanceID)
	s.AwaitReason(server, v1alpha1.ReasonInstanceGone)
	s.Expect(server.Status.InstanceState).To(Equal("DELETED"))

	s.KillManager()
	s.EraseStatus(server)
	s.RestartManager()
	s.AwaitReason(server, v1alpha1.ReasonInstanceGone)
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(1))
	s.RemoveAll(server)
}

func TestLongestNameWorks(t *testing.T) {
	s := suite.Start(t)
	server := s.Running(strings.Repeat("n", 253),
		`ports: [{network: {filter: {name: private}}, nameSuffix: outside, description: `+strings.Repeat("d", 190)+`}]`)
	s.RemoveAll(server)
}

func TestSmallPagesAndSoftDeletion(t *testing.T) {
	s := suite.Start(t)
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL(), "compute_service_type: compute-quirky"))
	for _, name := range []string{"a", "b", "c"} {
		s.Cloud.AddServerGroup(name)
	}
	a, b, c := s.Apply("a", "serverGroup: {filter: {name: a}}"), s.Apply("b"), s.Apply("c", "serverGroup: {filter: {name: c}}")
	s.AwaitReady(a, b, c)
	id := a.Status.InstanceID

	s.KillManager()
	for _, server := range []*v1alpha1.OpenStackServer{a, b, c} {
		s.EraseStatus(server)
	}
	before := len(s.Proxy.Requests(suite.ReadsByID))
	s.RestartManager()
	s.AwaitReady(a, b, c)
	s.Expect(s.Proxy.Requests(suite.ReadsByID)).To(HaveLen(before), "the listing's pages hold all three")

	s.RemoveAll(a, b, c)
	s.Expect(s.Cloud.Status(id)).To(Equal("unknown to Nova"), "a soft-deleted instance would keep its host")
	s.Expect(s.Proxy.Requests(faultproxy.To("compute"))).To(BeEmpty())
}
