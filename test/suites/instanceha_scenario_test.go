//go:build !e2e

package suites

import (
	"fmt"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// watchedSite is a region with the InstanceHA of one story. Its host compute1 is the one to fail.
type watchedSite struct {
	*simulatedSite
	host    *sim.Host
	metrics string
}

// watch takes the URL of the manager's metrics, if it serves them.
func watch(at *simulatedSite, metrics string) *watchedSite {
	return &watchedSite{simulatedSite: at, host: at.region.Hosts()[0], metrics: metrics}
}

// testCase is one region's, which has the default hosts unless it names others.
type testCase struct {
	name  string
	run   func(*watchedSite)
	hosts []sim.HostSpec
}

// tellSideBySide gives each story a region and an InstanceHA of its own, all under one manager.
func tellSideBySide(t *testing.T, stories map[string]testCase) {
	t.Helper()
	tellIn(t, startWithoutManager(t), stories)
}

func tellIn(t *testing.T, s *scenario, stories map[string]testCase) {
	t.Helper()
	metrics := s.startWithMetrics("--namespace", s.namespace)
	yieldTurn(t)
	env.SideBySide(t, stories, func(t *testing.T, each testCase) {
		each.run(watch(s.simulate(t, each.name, sim.Options{Hosts: each.hosts}), metrics))
	})
}

var servicePolls = faultproxy.Calls("GET", "/os-services")

func (at *watchedSite) awaitServicePolls(more int) {
	at.t.Helper()
	at.awaitMore(at.adminTap, servicePolls, more)
}

func (at *watchedSite) awaitMetric(series string) {
	at.t.Helper()
	at.Eventually(func() string {
		_, text := at.get(at.metrics, "")
		return text
	}).Should(ContainSubstring(series))
}

func (at *watchedSite) awaitCondition(kind, reason string) (message string) {
	at.t.Helper()
	at.await(at.ha, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(at.ha.Status.Conditions, kind)).To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return meta.FindStatusCondition(at.ha.Status.Conditions, kind).Message
}

// awaitDeclining waits until the InstanceHA says, in all three ways, why it leaves a stale host alone, and sees that it does.
func (at *watchedSite) awaitDeclining(reason string) {
	at.t.Helper()
	at.awaitCondition(v1alpha1.ActingCondition, reason)
	at.awaitMetric(fmt.Sprintf(`ironstack_instanceha_declining{name=%q,namespace=%q,reason=%q} 1`, at.name, at.namespace, reason))
	at.Eventually(at.eventsOn).WithArguments(at.ha).Should(ContainElement(HavePrefix(reason + ": ")))
	at.awaitServicePolls(2)
	at.expectUntouched(at.region.Hosts()...)
}

func (at *watchedSite) awaitSilent(host, reason string) {
	at.t.Helper()
	at.await(at.ha, func(g Gomega) {
		g.Expect(at.ha.Status.SilentHosts).To(ContainElement(And(HaveField("Host", host), HaveField("Reason", reason))))
	})
}

func (at *watchedSite) expectUntouched(hosts ...*sim.Host) {
	at.t.Helper()
	for _, host := range hosts {
		at.Expect(at.region.BMC(host.Name).Requests(rack.Off, rack.On)).To(BeEmpty(), host.Name)
	}
	if len(hosts) == len(at.region.Hosts()) {
		at.Expect(at.adminTap.Requests(faultproxy.Writes)).To(BeEmpty())
	}
}

// expectMovedOnce checks that these instances, and no others, were each asked for once, and have left the host.
func (at *watchedSite) expectMovedOnce(ids ...string) {
	at.t.Helper()
	at.Expect(at.region.EvacuateCalls()).To(HaveLen(len(ids)))
	for _, id := range ids {
		at.Expect(at.region.EvacuateCalls(id)).To(HaveLen(1))
		at.Expect(at.region.Guest(id).Host).NotTo(Equal(at.host.Name))
	}
}

func (at *watchedSite) awaitUnfenceable(reasons map[string]string) {
	at.t.Helper()
	at.await(at.ha, func(g Gomega) {
		listed := map[string]string{}
		for _, note := range at.ha.Status.UnfenceableHosts {
			listed[note.Host] = note.Reason
		}
		g.Expect(listed).To(Equal(reasons))
		g.Expect(int(at.ha.Status.FenceableHosts)).To(Equal(len(at.region.Hosts()) - len(reasons)))
	})
}

func (at *watchedSite) editEntry(fencing region.Fencing, host string, change func(*region.Entry)) {
	entry := fencing[host]
	change(&entry)
	fencing[host] = entry
	at.setFencing(fencing)
}

// eventsOn returns the events of one object.
func (s *scenario) eventsOn(object client.Object) []string {
	return s.listEvents(client.MatchingFields{"regarding.uid": string(object.GetUID())})
}

// yieldTurn is for a test whose subtests are about to wait for turns: a few such tests could hold all that there are.
// A long test keeps its turn, which its subtests share.
func yieldTurn(t testing.TB) {
	_, isLong := longAncestor(t)
	stored, _ := admitted.Load(t)
	if end, holds := stored.(func()); holds && !isLong {
		end()
	}
}
