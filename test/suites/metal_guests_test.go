//go:build !e2e

package suites

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// lendMany offers hosts to a guest namespace.
func (d *dataCentre) lendMany(count int, guests string, fields ...string) []*racked {
	d.t.Helper()
	machines := d.mountMany(count, append(fields, "allowedNamespaces: {names: ["+guests+"]}")...)
	d.offer(machines...)
	return machines
}

// awaitOutOfService waits until so many hosts are Occupied or set aside, and the rest are free.
func (d *dataCentre) awaitOutOfService(count int) {
	d.t.Helper()
	d.Eventually(func(g Gomega) {
		inService := slices.DeleteFunc(d.allHosts(), func(each v1alpha1.BareMetalHost) bool {
			return each.Status.State == v1alpha1.HostOccupied || each.Status.Record.SetAside != ""
		})
		g.Expect(d.allHosts()).To(HaveLen(len(inService) + count))
		g.Expect(inService).To(HaveEach(HaveField("Status.State", v1alpha1.HostFree)))
	}).Should(Succeed())
}

func TestGuestThatRetainsOneHostAfterAnotherIsStopped(t *testing.T) {
	d, guests := startLending(t)
	machines := d.lendMany(6, guests)
	for range 2 {
		server := d.borrow(guests, "pet", "deletionPolicy: Retain")
		d.awaitReady(server)
		d.remove(server)
	}
	third := d.borrow(guests, "pet", "deletionPolicy: Retain")
	d.awaitMessage(third, v1alpha1.ReasonNoHostAvailable, "4 withheld", "guestLimits.maxOutOfService")
	d.awaitOutOfService(2)
	d.awaitReady(d.ask("owner"))

	// What the guest takes back is in service again.
	adopter := d.borrow(guests, "adopter", "hostName: "+machines[0].Name(), "adopt: {}")
	d.awaitReady(adopter, third)
	d.remove(third)
	d.Expect(d.kube.Delete(d.ctx, adopter)).To(Succeed())
	d.awaitMessage(adopter, v1alpha1.ReasonQuotaExceeded, "guestLimits.maxOutOfService")
	d.Expect(d.tryPatch(adopter, "deletionPolicy: Delete")).To(Succeed())
}

func TestGuestThatRetainsAllHostsAtOnceKeepsThoseOverTheLimit(t *testing.T) {
	d, guests := startLending(t)
	machines := d.lendMany(4, guests, "guestLimits: {maxHosts: 3, maxOutOfService: 1}")
	for i := range machines {
		d.borrow(guests, fmt.Sprint("pet-", i), "deletionPolicy: Retain")
	}
	var servers v1alpha1.BareMetalServerList
	answers := func() (all []string) {
		d.Expect(d.kube.List(d.ctx, &servers, client.InNamespace(guests))).To(Succeed())
		for i := range servers.Items {
			all = append(all, readiness(&servers.Items[i]))
		}
		return all
	}
	ready, overLimit := HavePrefix(v1alpha1.ReasonReady), HavePrefix(v1alpha1.ReasonQuotaExceeded)
	d.Eventually(answers).Should(ConsistOf(ready, ready, ready, ContainSubstring("guestLimits.maxHosts")))
	forget(machines...)

	d.Expect(d.kube.DeleteAllOf(d.ctx, &v1alpha1.BareMetalServer{}, client.InNamespace(guests))).To(Succeed())
	d.Eventually(answers).Should(ConsistOf(overLimit, overLimit))
	d.expectUntouched(machines...)
	for _, server := range servers.Items {
		d.Expect(d.tryPatch(&server, "deletionPolicy: Delete")).To(Succeed())
	}
	d.awaitOutOfService(1)
}

func TestGuestsBadImageSetsFewHostsAside(t *testing.T) {
	startEarly(t)
	d, guests := startLending(t)
	var servers []client.Object
	for _, machine := range d.lendMany(6, guests) {
		machine.FailNext(metal.Deploy, always)
		servers = append(servers, d.borrow(guests, machine.Name(), "hostName: "+machine.Name()))
	}
	for _, server := range servers {
		d.await(server, func(g Gomega) {
			g.Expect(readiness(server.(reconcile.Object))).To(Or(HavePrefix(v1alpha1.ReasonDeployFailed), HaveSuffix("1 set aside")))
		})
	}
	d.remove(servers...)
	d.awaitOutOfService(2)
}
