//go:build !e2e

package metal

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestImageAndConfigDriveReachTheMachine(t *testing.T) {
	d := suite.StartMetal(t)
	const cloudConfig, ignition = "#cloud-config\npassword: canary\n", `{"ignition": {"version": "3.4.0"}}`
	sha256, sha512 := strings.Repeat("ab", 32), strings.Repeat("cd", 64)
	cloud, core, listed, live := d.Mount("cloud"), d.Mount("core"), d.Mount("listed"), d.Mount("live")
	live.Host.Spec.BMC.Address = strings.Replace(live.Host.Spec.BMC.Address, "redfish", "redfish-virtualmedia", 1)
	d.Offer(cloud, core, listed, live)
	d.SetSecret("ignition", map[string]string{"value": ignition})
	web := d.Ask("web", "hostName: cloud", "userDataRef: {name: boot}", "metaData: {rack: r1}",
		"image: {url: 'https://images.example/a.qcow2', format: qcow2, checksum: "+sha256+"}")
	flat := d.Ask("flat", "hostName: core",
		"userDataRef: {name: ignition}", "image: {url: 'http://images.example/b.raw', format: raw, checksum: "+sha512+"}")
	rescue := d.Ask("rescue", "hostName: live", "userDataRef: {name: ignition}",
		"image: {url: 'https://images.example/c.iso', format: live-iso}")
	d.AwaitReady(flat, rescue, d.Ask("plain", "hostName: listed"))
	d.AwaitMessage(web, v1alpha1.ReasonUserDataNotFound, "boot")
	d.Expect(cloud.News()).To(BeEmpty())
	d.SetSecret("boot", map[string]string{"value": cloudConfig})
	d.AwaitReady(web)

	d.Expect(cloud.Disk(0)).To(And(HaveField("Image", "https://images.example/a.qcow2"), HaveField("ConfigDrive.UserData", cloudConfig)))
	for key, value := range map[string]string{
		"name": "web", "hostname": "web", "rack": "r1", "provider_id": "ironstack://" + d.Namespace + "/web",
	} {
		d.Expect(cloud.Disk(0).ConfigDrive.Meta(key)).To(Equal(value))
	}
	d.Expect(web.Status).To(And(HaveField("ProviderID", "ironstack://"+d.Namespace+"/web"), HaveField("Power", v1alpha1.PowerRunning)))
	d.Expect(d.Node(cloud).InstanceInfo).
		To(And(HaveKeyWithValue("image_os_hash_algo", "sha256"), HaveKeyWithValue("image_os_hash_value", sha256)))
	d.Expect(core.Disk(0).ConfigDrive.UserData).To(Equal(ignition))
	d.Expect(d.Node(core).InstanceInfo).To(And(
		HaveKeyWithValue("image_os_hash_algo", "sha512"), HaveKeyWithValue("image_os_hash_value", sha512),
		HaveKeyWithValue("image_disk_format", "raw")))
	d.Expect(d.Node(listed).InstanceInfo).To(HaveKeyWithValue("image_os_hash_value", suite.Ubuntu.Checksum))
	d.Expect(live.System()).To(And(HaveField("Image", "https://images.example/c.iso"), HaveField("ConfigDrive.UserData", ignition)))
	d.Expect(live.News().Kinds()).To(HaveExactElements(metal.PoweredOn, metal.ISOBooted))

	d.Backend.LoseDatabase()
	d.AwaitNode(live, "active")
	d.Expect(live.News()).To(BeEmpty())
	d.Remove(rescue)
	d.DeployOn([]*suite.Racked{live})
	d.Expect(live.System().Image).To(Equal(suite.Ubuntu.URL))
}

func TestKubeconfigOfAClusterIsNoUserData(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	d.Offer(machine)
	kubeconfig := &corev1.Secret{ObjectMeta: d.Meta("shop-kubeconfig"), StringData: map[string]string{"value": "an admin's key"}}
	kubeconfig.Labels = map[string]string{clusterv1.ClusterNameLabel: "shop"}
	d.Create(kubeconfig)
	d.AwaitMessage(d.Ask("web", "userDataRef: {name: shop-kubeconfig}"), v1alpha1.ReasonInvalidUserData, "kubeconfig")
	d.ExpectUntouched(machine)
}

func TestNetworkDataIsBuiltFromTheHostAndAPool(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	d.Offer(machine)
	server := d.Ask("web", `networkData: {dns: [192.0.2.53],
		links: [{name: boot}, {name: second, fromHostInterface: eno2}, {name: bond0, mtu: 9000, bond: {mode: 802.3ad, links: [boot, second]}},
			{name: storage, vlan: {id: 20, link: bond0}}],
		networks: [{link: bond0, fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: nodes}},
			{link: storage, address: 198.51.100.7/24, routes: [{to: 203.0.113.0/24, via: 198.51.100.1}]}]}`)
	d.AwaitReason(server, v1alpha1.ReasonWaitingForAddress)
	d.Expect(machine.News()).To(BeEmpty())
	claim := d.PlayPool(server, "192.0.2.20", "192.0.2.1")
	d.Expect(claim.Spec.PoolRef).
		To(Equal(ipamv1.IPPoolReference{APIGroup: "ipam.cluster.x-k8s.io", Kind: "InClusterIPPool", Name: "nodes"}))
	d.AwaitReady(server)
	d.Expect(server.Status.Addresses).To(ContainElements(HaveField("Address", "192.0.2.20"), HaveField("Address", "198.51.100.7")))

	var written struct{ Links, Networks, Services []map[string]any }
	d.Expect(json.Unmarshal([]byte(machine.Disk(0).ConfigDrive.NetworkData), &written)).To(Succeed())
	cards := machine.Hardware().NICs
	d.Expect(written.Links).To(ConsistOf(
		And(HaveKeyWithValue("id", "boot"), HaveKeyWithValue("ethernet_mac_address", cards[0].MAC)),
		And(HaveKeyWithValue("id", "second"), HaveKeyWithValue("ethernet_mac_address", cards[1].MAC)),
		And(HaveKeyWithValue("bond_mode", "802.3ad"), HaveKeyWithValue("bond_links", ConsistOf("boot", "second")),
			HaveKeyWithValue("mtu", 9000.0)),
		And(HaveKeyWithValue("vlan_id", 20.0), HaveKeyWithValue("vlan_link", "bond0"))))
	d.Expect(written.Networks).To(ConsistOf(
		And(HaveKeyWithValue("ip_address", "192.0.2.20"), HaveKeyWithValue("routes", ConsistOf(HaveKeyWithValue("gateway", "192.0.2.1")))),
		And(HaveKeyWithValue("ip_address", "198.51.100.7"),
			HaveKeyWithValue("routes", ConsistOf(HaveKeyWithValue("network", "203.0.113.0"))))))
	d.Expect(written.Services).To(ConsistOf(HaveKeyWithValue("address", "192.0.2.53")))

	release := machine.Hold(metal.Cleaning)
	d.StartDeleting(server)
	d.AwaitNode(machine, "clean wait")
	d.Refresh(claim)
	d.Expect(claim.DeletionTimestamp).To(BeNil(), "the address is held until the host is released")
	release()
	d.AwaitGone(server, claim)
}

func TestServerKeepsItsPowerAndIsRetainedAndAdopted(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine, "deletionPolicy: Retain")
	d.Edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	d.Await(server, func(g Gomega) { g.Expect(server.Status.Power).To(Equal(v1alpha1.PowerStopped)) })
	d.Edit(server, func() { server.Spec.Power = v1alpha1.PowerRunning })
	d.AwaitReady(server)
	machine.SetPower(false)
	d.Eventually(machine.On).Should(BeTrue())
	d.Expect(machine.News().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn, metal.PoweredOff, metal.PoweredOn))

	d.Remove(server)
	d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	stranger := d.Ask("stranger", "hostName: web")
	d.AwaitReason(stranger, v1alpha1.ReasonNoHostAvailable)
	heir := d.Ask("heir", "hostName: web", "image: null", "adopt: {}", "deletionPolicy: Delete", "automatedCleaningMode: Metadata")
	d.AwaitReady(heir)
	d.Expect(machine.News()).To(BeEmpty())

	d.Remove(heir)
	d.AwaitReady(stranger)
	d.Expect(machine.News().Of(metal.Erased, metal.ImageWritten).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
}

func TestRunningHostIsLeftAloneUntilAdoptedOrGivenUp(t *testing.T) {
	d := suite.StartMetal(t)
	pet, spare := d.Mount("pet").RunLegacy(), d.Mount("spare", "online: false").RunLegacy()
	d.Register(pet, spare)
	waiting := d.Ask("waiting")
	d.AwaitMessage(pet.Host, v1alpha1.ReasonHostOccupied, v1alpha1.ConsentAnnotation)
	d.AwaitReason(spare.Host, v1alpha1.ReasonHostOccupied)
	d.AwaitReason(waiting, v1alpha1.ReasonNoHostAvailable)

	adopter := d.Ask("adopter", "hostName: pet", "adopt: {providerID: 'metal3://old/pet'}")
	d.AwaitReady(adopter)
	d.Expect(adopter.Status.ProviderID).To(Equal("metal3://old/pet"))
	d.AwaitNode(pet, "active")
	d.Remove(adopter)
	d.AwaitReason(pet.Host, v1alpha1.ReasonHostOccupied)
	d.Expect(spare.News()).To(BeEmpty())

	d.Annotate(spare.Host, v1alpha1.ConsentAnnotation, "true")
	d.AwaitReady(waiting)
	d.Expect(spare.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero()))
	d.Remove(pet.Host)
	d.Expect(pet.News()).To(BeEmpty())
}

func TestCleaningNoneKeepsDataDisksEvenIfTheirNamesChange(t *testing.T) {
	d := suite.StartMetal(t)
	vague := d.Mount("a-vague", "inspection: None", "rootDeviceHints: {deviceName: /dev/sda}")
	pinned := d.Mount("b-pinned", "rootDeviceHints: {deviceName: /dev/sda}")
	guarded := d.Mount("guarded", "automatedCleaningMode: None")
	d.Offer(vague)
	keeper := d.Ask("keeper", "automatedCleaningMode: None")
	d.AwaitMessage(keeper, v1alpha1.ReasonNoHostAvailable, "hint")
	d.Register(pinned)
	d.AwaitReady(keeper)
	d.Expect(keeper.Status.HostName).To(Equal(pinned.Name()))
	careless := d.InService(guarded, "automatedCleaningMode: Metadata")
	pinned.Store("ceph")
	guarded.Store("ceph")
	d.Remove(keeper, careless)
	d.AwaitFree(pinned, guarded)

	pinned.Refit(func(h *metal.Hardware) { h.Disks[0].Name, h.Disks[1].Name = h.Disks[1].Name, h.Disks[0].Name })
	d.Remove(d.DeployOn([]*suite.Racked{pinned})[0])
	d.AwaitFree(pinned)
	d.Expect(pinned.Journal().Of(metal.ImageWritten)).To(HaveExactElements(HaveField("Disk", "/dev/sda"), HaveField("Disk", "/dev/sdb")))
	for _, machine := range []*suite.Racked{pinned, guarded} {
		d.Expect(machine.Disk(1).Data).To(Equal("ceph"), machine.Name())
		d.Expect(machine.On()).To(BeFalse())
	}
	d.Expect(vague.News()).To(BeEmpty())
}

func TestDeletingANamespaceCleansUpInOrder(t *testing.T) {
	d := suite.StartMetal(t)
	busy, idle := d.Mount("busy"), d.Mount("idle")
	d.Offer(idle)
	userData := d.SetSecret("boot", map[string]string{"value": "#cloud-config"})
	server := d.InService(busy, "userDataRef: {name: boot}")

	// No namespace controller runs here, so the test deletes the contents, in the worst order.
	needed := []client.Object{&corev1.Secret{ObjectMeta: d.Meta("bmc")}, &corev1.Secret{ObjectMeta: d.Meta("ironic")}, d.Service, busy.Host}
	d.StartDeleting(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: d.Namespace}}, userData)
	d.StartDeleting(append(needed, idle.Host)...)
	d.RestartManager()
	d.AwaitGone(idle.Host)
	d.ExpectUntouched(busy, idle)

	d.Remove(server)
	d.AwaitGone(needed...)
	d.Expect(busy.News().Of(metal.Erased)).To(HaveLen(1))
	d.Expect(busy.On()).To(BeFalse())
	d.Expect(d.Backend.Nodes()).To(BeEmpty())
}

func TestAbandonEndsADeletionWhoseIronicIsGone(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)
	d.Front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	for _, object := range []reconcile.Object{server, machine.Host} {
		d.StartDeleting(object)
		d.Await(object, func(g Gomega) { g.Expect(suite.Readiness(object)).To(ContainSubstring(v1alpha1.AbandonAnnotation)) })
		d.Annotate(object, v1alpha1.AbandonAnnotation, "true")
		d.AwaitGone(object)
	}
	d.Remove(d.Service)
	d.Eventually(d.Events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(d.Node(machine).UUID))))
	d.Expect(machine.News()).To(BeEmpty())
}

func TestHostWaitsForADeadIronicUnlessThatGoesWithItsDatabase(t *testing.T) {
	d := suite.StartMetal(t)
	podless := d.Ironic("podless", suite.Provisioning)
	host := d.Mount("web", "ironicRef: {name: podless}").Host
	d.Create(host)
	d.AwaitReason(host, v1alpha1.ReasonIronicUnavailable)
	// As if it had been enrolled while a pod ran.
	d.Annotate(host, v1alpha1.BMCAnnotation, "redfish://"+d.BmcHost("web"))

	d.StartDeleting(host)
	d.AwaitMessage(host, v1alpha1.ReasonIronicUnavailable, v1alpha1.AbandonAnnotation)
	d.StartDeleting(podless)
	d.AwaitGone(host, podless)
}
