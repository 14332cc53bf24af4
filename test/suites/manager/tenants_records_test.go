//go:build !e2e

package manager

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestClustersWrittenClaimTakesNoAddressFromAnother(t *testing.T) {
	s, labels := suite.StartAcross(t)
	tenant := neighbour(s)
	cluster := func(of *suite.Scenario, address string) *v1alpha1.IronstackCluster {
		b := of.Blueprint()
		owner, infrastructure := b.Cluster(), b.Infrastructure()
		infrastructure.Spec = suite.Decode[v1alpha1.IronstackClusterSpec](s,
			"apiServer: {fixedIP: %s, keepalived: {segment: %s}}", address, s.Namespace)
		createWatched(s, labels, infrastructure, owner)
		s.AwaitReady(infrastructure)
		return infrastructure
	}
	forger := cluster(tenant, "192.0.2.100")
	s.Eventually(time.Now).Should(BeTemporally(">", forger.CreationTimestamp.Add(2*time.Second)), "the others are to be younger")
	// Paused, it keeps whatever is written there.
	s.Annotate(forger, clusterv1.PausedAnnotation, "true")
	s.AwaitPaused(forger)
	group, shop := s.Group("edge", suite.Pooled), cluster(s, "192.0.2.50")
	web := s.Service("web", group, suite.LoadBalancer)
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	id := s.AwaitPlan(group, "192.0.2.10")["192.0.2.10"]

	s.Annotate(forger, v1alpha1.VIPsAnnotation, fmt.Sprint("192.0.2.10 ", id))
	s.RestartManager()
	s.AwaitVerdict(s.Service("second", group, suite.LoadBalancer), v1alpha1.ReasonAccepted, "192.0.2.11")
	s.AwaitVerdict(web, v1alpha1.ReasonAccepted, "192.0.2.10")
	s.Expect(s.AwaitPlan(group, "192.0.2.10", "192.0.2.11")).To(HaveKeyWithValue("192.0.2.10", id))

	s.Annotate(forger, v1alpha1.VIPsAnnotation, shop.Annotations[v1alpha1.VIPsAnnotation])
	s.KillManager()
	s.EraseStatus(shop)
	s.RestartManager()
	s.AwaitReady(shop)
	s.Expect(vips.Recorded(shop)).To(Equal(vips.Recorded(forger)))
	s.Eventually(s.Events).Should(ContainElement(ContainSubstring("This one keeps it")))
}

func TestServersWrittenRecordHoldsNoInstanceOfAnother(t *testing.T) {
	s, labels := suite.StartAcross(t)
	forgers, borrowers := neighbour(s), neighbour(s)
	before, after := s.Cloud.Boot("before"), s.Cloud.Boot("after")
	s.AwaitActiveInCloud(after)
	lendIdentity(s, labels, s.Namespace, borrowers.Namespace)
	lent := "identityRef: {type: ClusterIdentity, name: " + s.Namespace + ", cloudName: test}"
	adopter := func(of *suite.Scenario, name, id string, fields ...string) *v1alpha1.OpenStackServer {
		return of.Server(name, append(fields, "adopt: {id: "+id+"}", "deletionPolicy: Delete")...)
	}
	// One has no credentials, and the other names an identity that does not admit it.
	early, late := adopter(forgers, "early", before), adopter(forgers, "late", after, lent)
	suite.Forge(early, map[string]string{v1alpha1.InstanceIDAnnotation: before})
	createWatched(s, labels, early, late)
	s.AwaitReason(late, v1alpha1.ReasonNamespaceNotAdmitted)
	first, second := adopter(s, "first", before, lent), adopter(s, "second", after, lent)
	createWatched(s, labels, first, second)
	s.AwaitReady(first, second)
	s.Annotate(late, v1alpha1.InstanceIDAnnotation, after)

	// A namespace that may adopt there gets no instance that another has, though that one is paused and names no region.
	resume := s.Pause(second)
	rival := adopter(borrowers, "rival", after, strings.Replace(lent, "}", ", region: RegionOne}", 1))
	createWatched(s, labels, rival)
	s.Expect(s.AwaitReason(rival, v1alpha1.ReasonAdoptionRefused).Message).To(ContainSubstring("another namespace"))
	s.Remove(rival)
	resume()
	s.RestartManager()
	s.RemoveAll(first, second)
}

func TestHostsWrittenRecordKeepsNoHostOfAnotherOut(t *testing.T) {
	d, strangers := suite.StartLending(t)
	machine := d.Mount("web")
	forged := machine.Host.DeepCopy()
	forged.Namespace, forged.Spec.IronicRef.Namespace = strangers, v1alpha1.NamespaceName(d.Namespace)
	suite.Forge(forged, map[string]string{
		v1alpha1.BMCAnnotation: d.BmcHost("web") + "/redfish/v1/systems/1", v1alpha1.BootMACAnnotation: string(forged.Spec.BootMACAddress),
	})
	d.Create(forged)
	d.AwaitReason(forged, v1alpha1.ReasonNamespaceNotAdmitted)
	d.Offer(machine)
}
