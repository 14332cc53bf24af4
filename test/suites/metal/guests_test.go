//go:build !e2e

package metal

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// lendMany offers hosts to a guest namespace.
func lendMany(d *suite.DataCentre, count int, guests string, fields ...string) []*suite.Racked {
	d.T.Helper()
	machines := d.MountMany(count, append(fields, "allowedNamespaces: {names: ["+guests+"]}")...)
	d.Offer(machines...)
	return machines
}

// awaitOutOfService waits until so many hosts are Occupied or set aside, and the rest are free.
func awaitOutOfService(d *suite.DataCentre, count int) {
	d.T.Helper()
	d.Eventually(func(g Gomega) {
		inService := slices.DeleteFunc(d.AllHosts(), func(each v1alpha1.BareMetalHost) bool {
			return each.Status.State == v1alpha1.HostOccupied || each.Status.Record.SetAside != ""
		})
		g.Expect(d.AllHosts()).To(HaveLen(len(inService) + count))
		g.Expect(inService).To(HaveEach(HaveField("Status.State", v1alpha1.HostFree)))
	}).Should(Succeed())
}

func TestGuestThatRetainsOneHostAfterAnotherIsStopped(t *testing.T) {
	d, guests := suite.StartLending(t)
	machines := lendMany(d, 6, guests)
	for range 2 {
		server := borrow(d, guests, "pet", "deletionPolicy: Retain")
		d.AwaitReady(server)
		d.Remove(server)
	}
	third := borrow(d, guests, "pet", "deletionPolicy: Retain")
	d.AwaitMessage(third, v1alpha1.ReasonNoHostAvailable, "4 withheld", "guestLimits.maxOutOfService")
	awaitOutOfService(d, 2)
	d.AwaitReady(d.Ask("owner"))

	// What the guest takes back is in service again.
	adopter := borrow(d, guests, "adopter", "hostName: "+machines[0].Name(), "adopt: {}")
	d.AwaitReady(adopter, third)
	d.Remove(third)
	d.Expect(d.Kube.Delete(d.Ctx, adopter)).To(Succeed())
	d.AwaitMessage(adopter, v1alpha1.ReasonQuotaExceeded, "guestLimits.maxOutOfService")
	d.Expect(d.TryPatch(adopter, "deletionPolicy: Delete")).To(Succeed())
}

func TestGuestThatRetainsAllHostsAtOnceKeepsThoseOverTheLimit(t *testing.T) {
	d, guests := suite.StartLending(t)
	machines := lendMany(d, 4, guests, "guestLimits: {maxHosts: 3, maxOutOfService: 1}")
	for i := range machines {
		borrow(d, guests, fmt.Sprint("pet-", i), "deletionPolicy: Retain")
	}
	var servers v1alpha1.BareMetalServerList
	answers := func() (all []string) {
		d.Expect(d.Kube.List(d.Ctx, &servers, client.InNamespace(guests))).To(Succeed())
		for i := range servers.Items {
			all = append(all, suite.Readiness(&servers.Items[i]))
		}
		return all
	}
	ready, overLimit := HavePrefix(v1alpha1.ReasonReady), HavePrefix(v1alpha1.ReasonQuotaExceeded)
	d.Eventually(answers).Should(ConsistOf(ready, ready, ready, ContainSubstring("guestLimits.maxHosts")))
	suite.Forget(machines...)

	d.Expect(d.Kube.DeleteAllOf(d.Ctx, &v1alpha1.BareMetalServer{}, client.InNamespace(guests))).To(Succeed())
	d.Eventually(answers).Should(ConsistOf(overLimit, overLimit))
	d.ExpectUntouched(machines...)
	for _, server := range servers.Items {
		d.Expect(d.TryPatch(&server, "deletionPolicy: Delete")).To(Succeed())
	}
	awaitOutOfService(d, 1)
}

func TestGuestsBadImageSetsFewHostsAside(t *testing.T) {
	suite.StartEarly(t)
	d, guests := suite.StartLending(t)
	var servers []client.Object
	for _, machine := range lendMany(d, 6, guests) {
		machine.FailNext(metal.Deploy, suite.Always)
		servers = append(servers, borrow(d, guests, machine.Name(), "hostName: "+machine.Name()))
	}
	for _, server := range servers {
		d.Await(server, func(g Gomega) {
			g.Expect(suite.Readiness(server.(reconcile.Object))).To(Or(HavePrefix(v1alpha1.ReasonDeployFailed), HaveSuffix("1 set aside")))
		})
	}
	d.Remove(servers...)
	awaitOutOfService(d, 2)
}
