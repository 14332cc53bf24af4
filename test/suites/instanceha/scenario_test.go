//go:build !e2e

package instanceha

import (
	"fmt"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
)

func awaitCondition(at *suite.WatchedSite, kind, reason string) (message string) {
	at.T.Helper()
	at.Await(at.HA, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(at.HA.Status.Conditions, kind)).To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return meta.FindStatusCondition(at.HA.Status.Conditions, kind).Message
}

// awaitDeclining waits until the InstanceHA says, in all three ways, why it leaves a stale host alone, and sees that it does.
func awaitDeclining(at *suite.WatchedSite, reason string) {
	at.T.Helper()
	awaitCondition(at, v1alpha1.ActingCondition, reason)
	at.AwaitMetric(fmt.Sprintf(`ironstack_instanceha_declining{name=%q,namespace=%q,reason=%q} 1`, at.Name, at.Namespace, reason))
	at.Eventually(at.EventsOn).WithArguments(at.HA).Should(ContainElement(HavePrefix(reason + ": ")))
	at.AwaitServicePolls(2)
	at.ExpectUntouched(at.Region.Hosts()...)
}

func awaitSilent(at *suite.WatchedSite, host, reason string) {
	at.T.Helper()
	at.Await(at.HA, func(g Gomega) {
		g.Expect(at.HA.Status.SilentHosts).To(ContainElement(And(HaveField("Host", host), HaveField("Reason", reason))))
	})
}

func awaitUnfenceable(at *suite.WatchedSite, reasons map[string]string) {
	at.T.Helper()
	at.Await(at.HA, func(g Gomega) {
		listed := map[string]string{}
		for _, note := range at.HA.Status.UnfenceableHosts {
			listed[note.Host] = note.Reason
		}
		g.Expect(listed).To(Equal(reasons))
		g.Expect(int(at.HA.Status.FenceableHosts)).To(Equal(len(at.Region.Hosts()) - len(reasons)))
	})
}

func editEntry(at *suite.WatchedSite, fencing region.Fencing, host string, change func(*region.Entry)) {
	entry := fencing[host]
	change(&entry)
	fencing[host] = entry
	at.SetFencing(fencing)
}
