package suites

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

var associations = faultproxy.Calls("PUT", "/floatingips/.*")

// floatingIPPool returns the pool "public", which the fields of the YAML add to or replace.
func (s *scenario) floatingIPPool(fields ...string) *v1alpha1.OpenStackFloatingIPPool {
	return &v1alpha1.OpenStackFloatingIPPool{ObjectMeta: s.meta("public"),
		Spec: overlay[v1alpha1.OpenStackFloatingIPPoolSpec](s, "identityRef: {name: cloud, cloudName: test}", fields)}
}

// claimFloatingIP asks that pool for an address, as any consumer of Cluster API's IPAM may.
func (s *scenario) claimFloatingIP(name string) *ipamv1.IPAddressClaim {
	claim := &ipamv1.IPAddressClaim{ObjectMeta: s.meta(name), Spec: ipamv1.IPAddressClaimSpec{
		PoolRef: ipamv1.IPPoolReference{APIGroup: v1alpha1.Group, Kind: v1alpha1.FloatingIPPoolKind, Name: "public"},
	}}
	s.create(claim)
	return claim
}

// awaitAddress returns the answer to a claim.
func (s *scenario) awaitAddress(claim *ipamv1.IPAddressClaim) *ipamv1.IPAddress {
	s.t.Helper()
	s.awaitReady(claim)
	address := &ipamv1.IPAddress{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Status.AddressRef.Name}}
	s.refresh(address)
	return address
}

// awaitClaim returns a server's claim on a kind of pool.
func (s *scenario) awaitClaim(server client.Object, kind string) *ipamv1.IPAddressClaim {
	s.t.Helper()
	var claims ipamv1.IPAddressClaimList
	s.Eventually(func(g Gomega) {
		g.Expect(s.kube.List(s.ctx, &claims, client.InNamespace(server.GetNamespace()))).To(Succeed())
		claims.Items = slices.DeleteFunc(claims.Items, func(claim ipamv1.IPAddressClaim) bool {
			return !strings.HasSuffix(claim.Annotations[v1alpha1.CreatedByAnnotation], "/"+server.GetName()) ||
				claim.Spec.PoolRef.Kind != kind
		})
		g.Expect(claims.Items).To(HaveLen(1))
	}).Should(Succeed())
	return &claims.Items[0]
}

// playPool answers a server's claim on an InClusterIPPool, as that provider would.
func (s *scenario) playPool(server client.Object, address, gateway string) *ipamv1.IPAddressClaim {
	s.t.Helper()
	claim := s.awaitClaim(server, "InClusterIPPool")
	name := "for-" + server.GetName()
	s.create(&ipamv1.IPAddress{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: name}, Spec: ipamv1.IPAddressSpec{
		ClaimRef: ipamv1.IPAddressClaimReference{Name: claim.Name}, PoolRef: claim.Spec.PoolRef, Address: address,
		Prefix: new(int32(24)), Gateway: gateway,
	}})
	s.refresh(claim)
	before := claim.DeepCopy()
	claim.Status.AddressRef.Name = name
	s.Expect(s.kube.Status().Patch(s.ctx, claim, client.MergeFrom(before))).To(Succeed())
	return claim
}

func (s *scenario) awaitFloatingIPs(expected ...string) {
	s.t.Helper()
	s.Eventually(func() (addresses []string) {
		for _, each := range s.cloud.FloatingIPs() {
			addresses = append(addresses, each.FloatingIP)
		}
		return addresses
	}).WithPolling(time.Second).Should(ConsistOf(expected))
}

func leadsTo(address, fixedIP string) OmegaMatcher {
	return ContainElement(And(HaveField("FloatingIP", address), HaveField("FixedIP", fixedIP)))
}

const inClusterPool = "{apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: nodes}"

func TestServersGetAddressesFromPoolsAndLeakNone(t *testing.T) {
	s := start(t)
	s.cloud.AddRouter("out", s.cloud.NetworkID)
	given := s.cloud.AddFloatingIP()

	// Nothing is made until every pool has answered.
	web := s.apply("web", "floatingIPPoolRef: {name: public}",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+inClusterPool+"}, {ipAddress: 10.1.9.9}]}]")
	fixed := s.playPool(web, "10.1.7.7", "")
	s.await(web, func(g Gomega) {
		g.Expect(reconcile.Ready(web)).To(HaveField("Message", ContainSubstring("there is no such pool")))
	})
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	// An association that has worked, though its reply was lost, is not repeated.
	s.proxy.Once(associations, faultproxy.LoseReply())
	pool := s.floatingIPPool("maxIPs: 2", "reclaimPolicy: Delete", "preAllocatedFloatingIPs: ["+given.FloatingIP+"]")
	s.create(pool)
	s.awaitReady(pool, web)
	s.Expect(web.Status.Addresses).To(ConsistOf(HaveField("Address", "10.1.7.7"), HaveField("Address", "10.1.9.9"),
		Equal(corev1.NodeAddress{Type: corev1.NodeExternalIP, Address: given.FloatingIP})))
	s.Expect(s.cloud.FloatingIPs()).To(leadsTo(given.FloatingIP, "10.1.7.7"))
	s.Expect(s.proxy.Requests(associations)).To(HaveLen(1))

	// The manager dies as it allocates. Meanwhile every status is lost, as in a move, and someone takes web's address.
	died := make(chan struct{})
	s.proxy.Once(floatingMakes, faultproxy.LoseReply(s.killManager, func() { close(died) }))
	kept := s.apply("kept", "floatingIPPoolRef: {name: public}", "deletionPolicy: Retain")
	s.Eventually(died).Should(BeClosed())
	ofWeb := s.awaitClaim(web, v1alpha1.FloatingIPPoolKind)
	for _, object := range []client.Object{pool, web, ofWeb, fixed} {
		s.eraseStatus(object)
	}
	borrower := s.cloud.AddPort("borrower")
	s.cloud.Associate(given.ID, borrower)
	s.Eventually(func() string {
		return fmt.Sprint(s.cloud.Instance(web.Annotations[v1alpha1.InstanceIDAnnotation]).Addresses)
	}).
		WithPolling(time.Second).ShouldNot(ContainSubstring("floating"))
	s.restartManager()
	s.Expect(s.awaitAddress(ofWeb).Spec.Address).To(Equal(given.FloatingIP))
	s.Eventually(s.events).WithPolling(time.Second).Should(ContainElement(HavePrefix("FloatingIPLost: ")))
	s.awaitReady(web, kept)
	s.Expect(web.Status.Addresses).NotTo(ContainElement(HaveField("Type", corev1.NodeExternalIP)))
	s.cloud.DeletePort(borrower)
	s.Eventually(s.cloud.FloatingIPs).WithPolling(time.Second).Should(And(HaveLen(2), leadsTo(given.FloatingIP, "10.1.7.7")))
	s.Expect(s.proxy.Requests(floatingMakes)).To(HaveLen(1))

	// A claim that is deleted under its server frees nothing, and one whose instance is retained stays.
	next, ofKept := s.claimFloatingIP("next"), s.awaitClaim(kept, v1alpha1.FloatingIPPoolKind)
	portOfKept := kept.Annotations[v1alpha1.PortIDsAnnotation]
	s.startDeleting(ofWeb)
	s.remove(kept)
	allocated := s.awaitAddress(ofKept).Spec.Address
	s.Expect(ofKept.OwnerReferences).To(BeEmpty())
	s.awaitReason(next, ipamv1.IPAddressClaimReadyPoolExhaustedReason)

	// An address that is on a port is neither deleted nor given out, even without a claim.
	s.remove(ofKept, web)
	s.awaitGone(ofWeb, fixed)
	s.Expect(s.awaitAddress(next).Spec.Address).To(Equal(given.FloatingIP))
	s.Expect(s.awaitReason(pool, v1alpha1.ReasonAddressInUse).Message).To(ContainSubstring(allocated + " has no claim, but is on port"))
	s.Expect(pool.Status.FailedIPs).To(ConsistOf(allocated))

	// The Secret and the pool go first, as when a namespace is deleted.
	secret := &corev1.Secret{ObjectMeta: s.meta("cloud")}
	s.startDeleting(secret, pool)
	s.Expect(s.awaitReason(pool, v1alpha1.ReasonInUse).Message).To(ContainSubstring("IPAddressClaim next"))
	s.cloud.DeletePort(portOfKept)
	s.remove(next)
	s.awaitGone(pool, secret)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance kept"))
	s.awaitFloatingIPs(given.FloatingIP)
}

func TestFloatingIPPoolKeepsCountThroughFaults(t *testing.T) {
	s := start(t)
	pool := s.floatingIPPool("floatingIPNetwork: {filter: {name: public}}", "reclaimPolicy: Delete")
	s.create(pool)

	// A request lands after the pool has given up on it.
	late := make(chan func() int, 1)
	s.proxy.Once(floatingMakes, faultproxy.Delay(late))
	first := s.claimFloatingIP("first")
	s.awaitReason(pool, v1alpha1.ReasonWaitingForReply)
	ofFirst := s.awaitAddress(first)
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.annotate(pool, "look", "now")
	s.awaitFloatingIPs(ofFirst.Spec.Address)
	s.Expect(ofFirst.OwnerReferences).To(ConsistOf(
		And(HaveField("UID", first.UID), HaveField("Controller", HaveValue(BeTrue()))),
		And(HaveField("UID", pool.UID), HaveField("Controller", HaveValue(BeFalse())))))

	// With a full quota, the address that a claim gives back is the cure. Retain hands it on.
	s.cloud.SetQuota("floatingip", 1)
	s.edit(pool, func() { pool.Spec.ReclaimPolicy = v1alpha1.DeletionPolicyRetain })
	second := s.claimFloatingIP("second")
	s.awaitReason(pool, v1alpha1.ReasonQuotaExceeded)
	s.Expect(s.awaitReason(second, ipamv1.IPAddressClaimReadyAllocationFailedReason).Message).To(ContainSubstring("Quota exceeded"))
	s.remove(first)
	s.awaitGone(ofFirst)
	ofSecond := s.awaitAddress(second)
	address := ofSecond.Spec.Address
	s.Expect(s.cloud.FloatingIPs()).To(ConsistOf(HaveField("FloatingIP", address)))

	// `clusterctl move` deletes the address and then its claim, in a pool that nobody has paused.
	s.cloud.SetQuota("floatingip", 5)
	s.edit(pool, func() { pool.Spec.ReclaimPolicy = v1alpha1.DeletionPolicyDelete })
	s.awaitReady(pool)
	writes := len(s.proxy.Requests(faultproxy.Writes))
	moveAway := func(object client.Object) {
		s.annotate(object, clusterctlv1.DeleteForMoveAnnotation, "true")
		s.startDeleting(object)
		s.edit(object, func() { object.SetFinalizers(nil) })
	}
	moveAway(ofSecond)
	s.Expect(s.awaitReason(second, ipamv1.IPAddressClaimReadyAllocationFailedReason).Message).To(ContainSubstring("its IPAddress is gone"))
	moveAway(second)

	// A claim waits while its Cluster is paused. A pre-allocated address that does not exist is named.
	cluster := s.blueprint().Cluster()
	cluster.Spec.Paused = new(true)
	third := &ipamv1.IPAddressClaim{
		ObjectMeta: s.meta("third"), Spec: ipamv1.IPAddressClaimSpec{ClusterName: cluster.Name, PoolRef: ofSecond.Spec.PoolRef},
	}
	s.create(cluster)
	s.awaitPaused(cluster)
	s.create(third)
	s.edit(pool, func() { pool.Spec.PreAllocatedFloatingIPs = []v1alpha1.IPv4Address{"192.0.2.99"} })
	s.Expect(s.awaitReason(pool, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("preAllocatedFloatingIPs[0]: "))
	s.Expect(pool.Status.AvailableIPs).To(ConsistOf(address))
	s.edit(cluster, func() { cluster.Spec.Paused = nil })
	s.Expect(s.awaitAddress(third).Spec.Address).To(Equal(address))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

	// In another project all would seem gone. A claim can still leave, and its address is deleted later.
	s.setCredentials(project.New(t, world.cloud).CloudsYAML(s.proxy.AuthURL()))
	s.awaitReason(pool, v1alpha1.ReasonWrongProject)
	s.remove(third)
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL()))
	s.awaitFloatingIPs()

	// A cloud that is gone for good holds the pool until its clean-up is given up.
	last := s.claimFloatingIP("last")
	address = s.awaitAddress(last).Spec.Address
	s.setCredentials("clouds: {}")
	s.startDeleting(pool)
	s.Expect(s.awaitReason(pool, v1alpha1.ReasonInUse).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.annotate(pool, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(pool)
	s.remove(last)
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("Abandoned: "), ContainSubstring(address))))
}
