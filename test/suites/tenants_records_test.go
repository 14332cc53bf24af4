//go:build !e2e

package suites

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/vips"
)

func TestClustersWrittenClaimTakesNoAddressFromAnother(t *testing.T) {
	s, labels := startAcross(t)
	tenant := s.neighbour()
	cluster := func(of *scenario, address string) *v1alpha1.IronstackCluster {
		b := of.blueprint()
		owner, infrastructure := b.Cluster(), b.Infrastructure()
		infrastructure.Spec = decode[v1alpha1.IronstackClusterSpec](s,
			"apiServer: {fixedIP: %s, keepalived: {segment: %s}}", address, s.namespace)
		s.createWatched(labels, infrastructure, owner)
		s.awaitReady(infrastructure)
		return infrastructure
	}
	forger := cluster(tenant, "192.0.2.100")
	s.Eventually(time.Now).Should(BeTemporally(">", forger.CreationTimestamp.Add(2*time.Second)), "the others are to be younger")
	// Paused, it keeps whatever is written there.
	s.annotate(forger, clusterv1.PausedAnnotation, "true")
	s.awaitPaused(forger)
	group, shop := s.group("edge", pooled), cluster(s, "192.0.2.50")
	web := s.service("web", group, loadBalancer)
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	id := s.awaitPlan(group, "192.0.2.10")["192.0.2.10"]

	s.annotate(forger, v1alpha1.VIPsAnnotation, fmt.Sprint("192.0.2.10 ", id))
	s.restartManager()
	s.awaitVerdict(s.service("second", group, loadBalancer), v1alpha1.ReasonAccepted, "192.0.2.11")
	s.awaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	s.Expect(s.awaitPlan(group, "192.0.2.10", "192.0.2.11")).To(HaveKeyWithValue("192.0.2.10", id))

	s.annotate(forger, v1alpha1.VIPsAnnotation, shop.Annotations[v1alpha1.VIPsAnnotation])
	s.killManager()
	s.eraseStatus(shop)
	s.restartManager()
	s.awaitReady(shop)
	s.Expect(vips.Recorded(shop)).To(Equal(vips.Recorded(forger)))
	s.Eventually(s.events).Should(ContainElement(ContainSubstring("This one keeps it")))
}

func TestServersWrittenRecordHoldsNoInstanceOfAnother(t *testing.T) {
	s, labels := startAcross(t)
	forgers, borrowers := s.neighbour(), s.neighbour()
	before, after := s.cloud.Boot("before"), s.cloud.Boot("after")
	s.awaitActiveInCloud(after)
	s.lendIdentity(labels, s.namespace, borrowers.namespace)
	lent := "identityRef: {type: ClusterIdentity, name: " + s.namespace + ", cloudName: test}"
	adopter := func(of *scenario, name, id string, fields ...string) *v1alpha1.OpenStackServer {
		return of.server(name, append(fields, "adopt: {id: "+id+"}", "deletionPolicy: Delete")...)
	}
	// One has no credentials, and the other names an identity that does not admit it.
	early, late := adopter(forgers, "early", before), adopter(forgers, "late", after, lent)
	forge(early, map[string]string{v1alpha1.InstanceIDAnnotation: before})
	s.createWatched(labels, early, late)
	s.awaitReason(late, v1alpha1.ReasonNamespaceNotAdmitted)
	first, second := adopter(s, "first", before, lent), adopter(s, "second", after, lent)
	s.createWatched(labels, first, second)
	s.awaitReady(first, second)
	s.annotate(late, v1alpha1.InstanceIDAnnotation, after)

	// A namespace that may adopt there gets no instance that another has, though that one is paused and names no region.
	resume := s.pause(second)
	rival := adopter(borrowers, "rival", after, strings.Replace(lent, "}", ", region: RegionOne}", 1))
	s.createWatched(labels, rival)
	s.Expect(s.awaitReason(rival, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("another namespace"))
	s.remove(rival)
	resume()
	s.restartManager()
	s.removeAll(first, second)
}

func TestHostsWrittenRecordKeepsNoHostOfAnotherOut(t *testing.T) {
	d, strangers := startLending(t)
	machine := d.mount("web")
	forged := machine.host.DeepCopy()
	forged.Namespace, forged.Spec.IronicRef.Namespace = strangers, v1alpha1.NamespaceName(d.namespace)
	forge(forged, map[string]string{
		v1alpha1.BMCAnnotation: d.bmcHost("web") + "/redfish/v1/systems/1", v1alpha1.BootMACAnnotation: string(forged.Spec.BootMACAddress),
	})
	d.create(forged)
	d.awaitReason(forged, v1alpha1.ReasonNamespaceNotAdmitted)
	d.offer(machine)
}
