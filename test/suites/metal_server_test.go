//go:build !e2e

package suites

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
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestImageAndConfigDriveReachTheMachine(t *testing.T) {
	d := startMetal(t)
	const cloudConfig, ignition = "#cloud-config\npassword: canary\n", `{"ignition": {"version": "3.4.0"}}`
	sha256, sha512 := strings.Repeat("ab", 32), strings.Repeat("cd", 64)
	cloud, core, listed, live := d.mount("cloud"), d.mount("core"), d.mount("listed"), d.mount("live")
	live.host.Spec.BMC.Address = strings.Replace(live.host.Spec.BMC.Address, "redfish", "redfish-virtualmedia", 1)
	d.offer(cloud, core, listed, live)
	d.setSecret("ignition", map[string]string{"value": ignition})
	web := d.ask("web", "hostName: cloud", "userDataRef: {name: boot}", "metaData: {rack: r1}",
		"image: {url: 'https://images.example/a.qcow2', format: qcow2, checksum: "+sha256+"}")
	flat := d.ask("flat", "hostName: core",
		"userDataRef: {name: ignition}", "image: {url: 'http://images.example/b.raw', format: raw, checksum: "+sha512+"}")
	rescue := d.ask("rescue", "hostName: live", "userDataRef: {name: ignition}",
		"image: {url: 'https://images.example/c.iso', format: live-iso}")
	d.awaitReady(flat, rescue, d.ask("plain", "hostName: listed"))
	d.awaitMessage(web, v1alpha1.ReasonUserDataNotFound, "boot")
	d.Expect(cloud.news()).To(BeEmpty())
	d.setSecret("boot", map[string]string{"value": cloudConfig})
	d.awaitReady(web)

	d.Expect(cloud.disk(0)).To(And(HaveField("Image", "https://images.example/a.qcow2"), HaveField("ConfigDrive.UserData", cloudConfig)))
	for key, value := range map[string]string{
		"name": "web", "hostname": "web", "rack": "r1", "provider_id": "ironstack://" + d.namespace + "/web",
	} {
		d.Expect(cloud.disk(0).ConfigDrive.Meta(key)).To(Equal(value))
	}
	d.Expect(web.Status).To(And(HaveField("ProviderID", "ironstack://"+d.namespace+"/web"), HaveField("Power", v1alpha1.PowerRunning)))
	d.Expect(d.node(cloud).InstanceInfo).
		To(And(HaveKeyWithValue("image_os_hash_algo", "sha256"), HaveKeyWithValue("image_os_hash_value", sha256)))
	d.Expect(core.disk(0).ConfigDrive.UserData).To(Equal(ignition))
	d.Expect(d.node(core).InstanceInfo).To(And(
		HaveKeyWithValue("image_os_hash_algo", "sha512"), HaveKeyWithValue("image_os_hash_value", sha512),
		HaveKeyWithValue("image_disk_format", "raw")))
	d.Expect(d.node(listed).InstanceInfo).To(HaveKeyWithValue("image_os_hash_value", ubuntu.Checksum))
	d.Expect(live.System()).To(And(HaveField("Image", "https://images.example/c.iso"), HaveField("ConfigDrive.UserData", ignition)))
	d.Expect(live.news().Kinds()).To(HaveExactElements(metal.PoweredOn, metal.ISOBooted))

	d.backend.LoseDatabase()
	d.awaitNode(live, "active")
	d.Expect(live.news()).To(BeEmpty())
	d.remove(rescue)
	d.deployOn([]*racked{live})
	d.Expect(live.System().Image).To(Equal(ubuntu.URL))
}

func TestKubeconfigOfAClusterIsNoUserData(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	d.offer(machine)
	kubeconfig := &corev1.Secret{ObjectMeta: d.meta("shop-kubeconfig"), StringData: map[string]string{"value": "an admin's key"}}
	kubeconfig.Labels = map[string]string{clusterv1.ClusterNameLabel: "shop"}
	d.create(kubeconfig)
	d.awaitMessage(d.ask("web", "userDataRef: {name: shop-kubeconfig}"), v1alpha1.ReasonInvalidUserData, "kubeconfig")
	d.expectUntouched(machine)
}

func TestNetworkDataIsBuiltFromTheHostAndAPool(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	d.offer(machine)
	server := d.ask("web", `networkData: {dns: [192.0.2.53],
		links: [{name: boot}, {name: second, fromHostInterface: eno2}, {name: bond0, mtu: 9000, bond: {mode: 802.3ad, links: [boot, second]}},
			{name: storage, vlan: {id: 20, link: bond0}}],
		networks: [{link: bond0, fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: nodes}},
			{link: storage, address: 198.51.100.7/24, routes: [{to: 203.0.113.0/24, via: 198.51.100.1}]}]}`)
	d.awaitReason(server, v1alpha1.ReasonWaitingForAddress)
	d.Expect(machine.news()).To(BeEmpty())
	claim := d.playPool(server, "192.0.2.20", "192.0.2.1")
	d.Expect(claim.Spec.PoolRef).
		To(Equal(ipamv1.IPPoolReference{APIGroup: "ipam.cluster.x-k8s.io", Kind: "InClusterIPPool", Name: "nodes"}))
	d.awaitReady(server)
	d.Expect(server.Status.Addresses).To(ContainElements(HaveField("Address", "192.0.2.20"), HaveField("Address", "198.51.100.7")))

	var written struct{ Links, Networks, Services []map[string]any }
	d.Expect(json.Unmarshal([]byte(machine.disk(0).ConfigDrive.NetworkData), &written)).To(Succeed())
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
	d.startDeleting(server)
	d.awaitNode(machine, "clean wait")
	d.refresh(claim)
	d.Expect(claim.DeletionTimestamp).To(BeNil(), "the address is held until the host is released")
	release()
	d.awaitGone(server, claim)
}

func TestServerKeepsItsPowerAndIsRetainedAndAdopted(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine, "deletionPolicy: Retain")
	d.edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	d.await(server, func(g Gomega) { g.Expect(server.Status.Power).To(Equal(v1alpha1.PowerStopped)) })
	d.edit(server, func() { server.Spec.Power = v1alpha1.PowerRunning })
	d.awaitReady(server)
	machine.SetPower(false)
	d.Eventually(machine.On).Should(BeTrue())
	d.Expect(machine.news().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn, metal.PoweredOff, metal.PoweredOn))

	d.remove(server)
	d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	stranger := d.ask("stranger", "hostName: web")
	d.awaitReason(stranger, v1alpha1.ReasonNoHostAvailable)
	heir := d.ask("heir", "hostName: web", "image: null", "adopt: {}", "deletionPolicy: Delete", "automatedCleaningMode: Metadata")
	d.awaitReady(heir)
	d.Expect(machine.news()).To(BeEmpty())

	d.remove(heir)
	d.awaitReady(stranger)
	d.Expect(machine.news().Of(metal.Erased, metal.ImageWritten).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
}

func TestRunningHostIsLeftAloneUntilAdoptedOrGivenUp(t *testing.T) {
	d := startMetal(t)
	pet, spare := d.mount("pet").runLegacy(), d.mount("spare", "online: false").runLegacy()
	d.register(pet, spare)
	waiting := d.ask("waiting")
	d.awaitMessage(pet.host, v1alpha1.ReasonHostOccupied, v1alpha1.ConsentAnnotation)
	d.awaitReason(spare.host, v1alpha1.ReasonHostOccupied)
	d.awaitReason(waiting, v1alpha1.ReasonNoHostAvailable)

	adopter := d.ask("adopter", "hostName: pet", "adopt: {providerID: 'metal3://old/pet'}")
	d.awaitReady(adopter)
	d.Expect(adopter.Status.ProviderID).To(Equal("metal3://old/pet"))
	d.awaitNode(pet, "active")
	d.remove(adopter)
	d.awaitReason(pet.host, v1alpha1.ReasonHostOccupied)
	d.Expect(spare.news()).To(BeEmpty())

	d.annotate(spare.host, v1alpha1.ConsentAnnotation, "true")
	d.awaitReady(waiting)
	d.Expect(spare.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero()))
	d.remove(pet.host)
	d.Expect(pet.news()).To(BeEmpty())
}

func TestCleaningNoneKeepsDataDisksEvenIfTheirNamesChange(t *testing.T) {
	d := startMetal(t)
	vague := d.mount("a-vague", "inspection: None", "rootDeviceHints: {deviceName: /dev/sda}")
	pinned := d.mount("b-pinned", "rootDeviceHints: {deviceName: /dev/sda}")
	guarded := d.mount("guarded", "automatedCleaningMode: None")
	d.offer(vague)
	keeper := d.ask("keeper", "automatedCleaningMode: None")
	d.awaitMessage(keeper, v1alpha1.ReasonNoHostAvailable, "hint")
	d.register(pinned)
	d.awaitReady(keeper)
	d.Expect(keeper.Status.HostName).To(Equal(pinned.Name()))
	careless := d.inService(guarded, "automatedCleaningMode: Metadata")
	pinned.store("ceph")
	guarded.store("ceph")
	d.remove(keeper, careless)
	d.awaitFree(pinned, guarded)

	pinned.Refit(func(h *metal.Hardware) { h.Disks[0].Name, h.Disks[1].Name = h.Disks[1].Name, h.Disks[0].Name })
	d.remove(d.deployOn([]*racked{pinned})[0])
	d.awaitFree(pinned)
	d.Expect(pinned.Journal().Of(metal.ImageWritten)).To(HaveExactElements(HaveField("Disk", "/dev/sda"), HaveField("Disk", "/dev/sdb")))
	for _, machine := range []*racked{pinned, guarded} {
		d.Expect(machine.disk(1).Data).To(Equal("ceph"), machine.Name())
		d.Expect(machine.On()).To(BeFalse())
	}
	d.Expect(vague.news()).To(BeEmpty())
}

func TestDeletingANamespaceCleansUpInOrder(t *testing.T) {
	d := startMetal(t)
	busy, idle := d.mount("busy"), d.mount("idle")
	d.offer(idle)
	userData := d.setSecret("boot", map[string]string{"value": "#cloud-config"})
	server := d.inService(busy, "userDataRef: {name: boot}")

	// No namespace controller runs here, so the test deletes the contents, in the worst order.
	needed := []client.Object{&corev1.Secret{ObjectMeta: d.meta("bmc")}, &corev1.Secret{ObjectMeta: d.meta("ironic")}, d.service, busy.host}
	d.startDeleting(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: d.namespace}}, userData)
	d.startDeleting(append(needed, idle.host)...)
	d.restartManager()
	d.awaitGone(idle.host)
	d.expectUntouched(busy, idle)

	d.remove(server)
	d.awaitGone(needed...)
	d.Expect(busy.news().Of(metal.Erased)).To(HaveLen(1))
	d.Expect(busy.On()).To(BeFalse())
	d.Expect(d.backend.Nodes()).To(BeEmpty())
}

func TestAbandonEndsADeletionWhoseIronicIsGone(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)
	d.front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	for _, object := range []reconcile.Object{server, machine.host} {
		d.startDeleting(object)
		d.await(object, func(g Gomega) { g.Expect(readiness(object)).To(ContainSubstring(v1alpha1.AbandonAnnotation)) })
		d.annotate(object, v1alpha1.AbandonAnnotation, "true")
		d.awaitGone(object)
	}
	d.remove(d.service)
	d.Eventually(d.events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(d.node(machine).UUID))))
	d.Expect(machine.news()).To(BeEmpty())
}

func TestHostWaitsForADeadIronicUnlessThatGoesWithItsDatabase(t *testing.T) {
	d := startMetal(t)
	podless := d.ironic("podless", provisioning)
	host := d.mount("web", "ironicRef: {name: podless}").host
	d.create(host)
	d.awaitReason(host, v1alpha1.ReasonIronicUnavailable)
	// As if it had been enrolled while a pod ran.
	d.annotate(host, v1alpha1.BMCAnnotation, "redfish://"+d.bmcHost("web"))

	d.startDeleting(host)
	d.awaitMessage(host, v1alpha1.ReasonIronicUnavailable, v1alpha1.AbandonAnnotation)
	d.startDeleting(podless)
	d.awaitGone(host, podless)
}
