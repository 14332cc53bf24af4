package servers

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func leadsTo(address, fixedIP string) OmegaMatcher {
	return ContainElement(And(HaveField("FloatingIP", address), HaveField("FixedIP", fixedIP)))
}

func TestServersGetAddressesFromPoolsAndLeakNone(t *testing.T) {
	s := suite.Start(t)
	s.Cloud.AddRouter("out", s.Cloud.NetworkID)
	given := s.Cloud.AddFloatingIP()

	// Nothing is made until every pool has answered.
	web := s.Apply("web", "floatingIPPoolRef: {name: public}",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+suite.InClusterPool+"}, {ipAddress: 10.1.9.9}]}]")
	fixed := s.PlayPool(web, "10.1.7.7", "")
	s.Await(web, func(g Gomega) {
		g.Expect(reconcile.Ready(web)).To(HaveField("Message", ContainSubstring("there is no such pool")))
	})
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	// An association that has worked, though its reply was lost, is not repeated.
	s.Proxy.Once(suite.Associations, faultproxy.LoseReply())
	pool := s.FloatingIPPool("maxIPs: 2", "reclaimPolicy: Delete", "preAllocatedFloatingIPs: ["+given.FloatingIP+"]")
	s.Create(pool)
	s.AwaitReady(pool, web)
	s.Expect(web.Status.Addresses).To(ConsistOf(HaveField("Address", "10.1.7.7"), HaveField("Address", "10.1.9.9"),
		Equal(corev1.NodeAddress{Type: corev1.NodeExternalIP, Address: given.FloatingIP})))
	s.Expect(s.Cloud.FloatingIPs()).To(leadsTo(given.FloatingIP, "10.1.7.7"))
	s.Expect(s.Proxy.Requests(suite.Associations)).To(HaveLen(1))

	// The manager dies as it allocates. Meanwhile every status is lost, as in a move, and someone takes web's address.
	died := make(chan struct{})
	s.Proxy.Once(suite.FloatingMakes, faultproxy.LoseReply(s.KillManager, func() { close(died) }))
	kept := s.Apply("kept", "floatingIPPoolRef: {name: public}", "deletionPolicy: Retain")
	s.Eventually(died).Should(BeClosed())
	ofWeb := s.AwaitClaim(web, v1alpha1.FloatingIPPoolKind)
	for _, object := range []client.Object{pool, web, ofWeb, fixed} {
		s.EraseStatus(object)
	}
	borrower := s.Cloud.AddPort("borrower")
	s.Cloud.Associate(given.ID, borrower)
	s.Eventually(func() string {
		return fmt.Sprint(s.Cloud.Instance(web.Annotations[v1alpha1.InstanceIDAnnotation]).Addresses)
	}).
		WithPolling(time.Second).ShouldNot(ContainSubstring("floating"))
	s.RestartManager()
	s.Expect(s.AwaitAddress(ofWeb).Spec.Address).To(Equal(given.FloatingIP))
	s.Eventually(s.Events).WithPolling(time.Second).Should(ContainElement(HavePrefix("FloatingIPLost: ")))
	s.AwaitReady(web, kept)
	s.Expect(web.Status.Addresses).NotTo(ContainElement(HaveField("Type", corev1.NodeExternalIP)))
	s.Cloud.DeletePort(borrower)
	s.Eventually(s.Cloud.FloatingIPs).WithPolling(time.Second).Should(And(HaveLen(2), leadsTo(given.FloatingIP, "10.1.7.7")))
	s.Expect(s.Proxy.Requests(suite.FloatingMakes)).To(HaveLen(1))

	// A claim that is deleted under its server frees nothing, and one whose instance is retained stays.
	next, ofKept := s.ClaimFloatingIP("next"), s.AwaitClaim(kept, v1alpha1.FloatingIPPoolKind)
	portOfKept := kept.Annotations[v1alpha1.PortIDsAnnotation]
	s.StartDeleting(ofWeb)
	s.Remove(kept)
	allocated := s.AwaitAddress(ofKept).Spec.Address
	s.Expect(ofKept.OwnerReferences).To(BeEmpty())
	s.AwaitReason(next, ipamv1.IPAddressClaimReadyPoolExhaustedReason)

	// An address that is on a port is neither deleted nor given out, even without a claim.
	s.Remove(ofKept, web)
	s.AwaitGone(ofWeb, fixed)
	s.Expect(s.AwaitAddress(next).Spec.Address).To(Equal(given.FloatingIP))
	s.Expect(s.AwaitReason(pool, v1alpha1.ReasonAddressInUse).Message).To(ContainSubstring(allocated + " has no claim, but is on port"))
	s.Expect(pool.Status.FailedIPs).To(ConsistOf(allocated))

	// The Secret and the pool go first, as when a namespace is deleted.
	secret := &corev1.Secret{ObjectMeta: s.Meta("cloud")}
	s.StartDeleting(secret, pool)
	s.Expect(s.AwaitReason(pool, v1alpha1.ReasonInUse).Message).To(ContainSubstring("IPAddressClaim next"))
	s.Cloud.DeletePort(portOfKept)
	s.Remove(next)
	s.AwaitGone(pool, secret)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance kept"))
	s.AwaitFloatingIPs(given.FloatingIP)
}

func TestFloatingIPPoolKeepsCountThroughFaults(t *testing.T) {
	s := suite.Start(t)
	pool := s.FloatingIPPool("floatingIPNetwork: {filter: {name: public}}", "reclaimPolicy: Delete")
	s.Create(pool)

	// A request lands after the pool has given up on it.
	late := make(chan func() int, 1)
	s.Proxy.Once(suite.FloatingMakes, faultproxy.Delay(late))
	first := s.ClaimFloatingIP("first")
	s.AwaitReason(pool, v1alpha1.ReasonWaitingForReply)
	ofFirst := s.AwaitAddress(first)
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.Annotate(pool, "look", "now")
	s.AwaitFloatingIPs(ofFirst.Spec.Address)
	s.Expect(ofFirst.OwnerReferences).To(ConsistOf(
		And(HaveField("UID", first.UID), HaveField("Controller", HaveValue(BeTrue()))),
		And(HaveField("UID", pool.UID), HaveField("Controller", HaveValue(BeFalse())))))

	// With a full quota, the address that a claim gives back is the cure. Retain hands it on.
	s.Cloud.SetQuota("floatingip", 1)
	s.Edit(pool, func() { pool.Spec.ReclaimPolicy = v1alpha1.DeletionPolicyRetain })
	second := s.ClaimFloatingIP("second")
	s.AwaitReason(pool, v1alpha1.ReasonQuotaExceeded)
	s.Expect(s.AwaitReason(second, ipamv1.IPAddressClaimReadyAllocationFailedReason).Message).To(ContainSubstring("Quota exceeded"))
	s.Remove(first)
	s.AwaitGone(ofFirst)
	ofSecond := s.AwaitAddress(second)
	address := ofSecond.Spec.Address
	s.Expect(s.Cloud.FloatingIPs()).To(ConsistOf(HaveField("FloatingIP", address)))

	// `clusterctl move` deletes the address and then its claim, in a pool that nobody has paused.
	s.Cloud.SetQuota("floatingip", 5)
	s.Edit(pool, func() { pool.Spec.ReclaimPolicy = v1alpha1.DeletionPolicyDelete })
	s.AwaitReady(pool)
	writes := len(s.Proxy.Requests(faultproxy.Writes))
	moveAway := func(object client.Object) {
		s.Annotate(object, clusterctlv1.DeleteForMoveAnnotation, "true")
		s.StartDeleting(object)
		s.Edit(object, func() { object.SetFinalizers(nil) })
	}
	moveAway(ofSecond)
	s.Expect(s.AwaitReason(second, ipamv1.IPAddressClaimReadyAllocationFailedReason).Message).To(ContainSubstring("its IPAddress is gone"))
	moveAway(second)

	// A claim waits while its Cluster is paused. A pre-allocated address that does not exist is named.
	cluster := s.Blueprint().Cluster()
	cluster.Spec.Paused = new(true)
	third := &ipamv1.IPAddressClaim{
		ObjectMeta: s.Meta("third"), Spec: ipamv1.IPAddressClaimSpec{ClusterName: cluster.Name, PoolRef: ofSecond.Spec.PoolRef},
	}
	s.Create(cluster)
	s.AwaitPaused(cluster)
	s.Create(third)
	s.Edit(pool, func() { pool.Spec.PreAllocatedFloatingIPs = []v1alpha1.IPv4Address{"192.0.2.99"} })
	s.Expect(s.AwaitReason(pool, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("preAllocatedFloatingIPs[0]: "))
	s.Expect(pool.Status.AvailableIPs).To(ConsistOf(address))
	s.Edit(cluster, func() { cluster.Spec.Paused = nil })
	s.Expect(s.AwaitAddress(third).Spec.Address).To(Equal(address))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

	// In another project all would seem gone. A claim can still leave, and its address is deleted later.
	s.SetCredentials(project.New(t, suite.Cloud).CloudsYAML(s.Proxy.AuthURL()))
	s.AwaitReason(pool, v1alpha1.ReasonWrongProject)
	s.Remove(third)
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.AwaitFloatingIPs()

	// A cloud that is gone for good holds the pool until its clean-up is given up.
	last := s.ClaimFloatingIP("last")
	address = s.AwaitAddress(last).Spec.Address
	s.SetCredentials("clouds: {}")
	s.StartDeleting(pool)
	s.Expect(s.AwaitReason(pool, v1alpha1.ReasonInUse).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.Annotate(pool, v1alpha1.AbandonAnnotation, "true")
	s.AwaitGone(pool)
	s.Remove(last)
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix("Abandoned: "), ContainSubstring(address))))
}
