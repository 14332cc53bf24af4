//go:build !e2e

package upgrade

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// storedDir has a folder for each release, and in that one for each case. Its README says how to record another.
const storedDir = "testdata/stored"

func TestEveryKindAndCaseHasAStoredFixture(t *testing.T) {
	g := NewWithT(t)
	files, err := filepath.Glob(filepath.Join(storedDir, "*", "*", "objects.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	storedKinds, cases := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		cases[filepath.Base(filepath.Dir(file))] = true
		objects, err := env.Decode(readFixture(g, file))
		g.Expect(err).NotTo(HaveOccurred())
		for _, object := range objects {
			storedKinds[object.GetKind()] = true
		}
	}
	for _, kind := range kinds.Where(func(kinds.Kind) bool { return true }) {
		g.Expect(storedKinds).To(HaveKey(kind.Name), "add the kind to a case, and record that as %s/README.md says", storedDir)
	}
	g.Expect(slices.Sorted(maps.Keys(cases))).To(Equal(slices.Sorted(maps.Keys(storedCases))))
}

func readFixture(g Gomega, file string) []byte {
	content, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	return content
}

func TestManagerTakesOverWhatAReleaseHasStored(t *testing.T) {
	t.Parallel()
	suite.StartEarly(t)
	if checkout := os.Getenv("IRONSTACK_RECORD"); checkout != "" {
		recordRelease(t, checkout)
		return
	}
	entries, err := os.ReadDir(storedDir)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, entry := range entries {
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) { upgradeFrom(t, filepath.Join(storedDir, entry.Name())) })
		}
	}
}

// upgradeFrom loads all cases of a release, and starts one manager for them. Cluster API does not run, so only that manager acts.
func upgradeFrom(t *testing.T, release string) {
	s := suite.Prepare(t, suite.StartManagement(t))
	s.Expect(s.Management.InstallClusterAPI()).To(Succeed())
	entries, err := os.ReadDir(release)
	s.Expect(err).NotTo(HaveOccurred())
	upgrades := map[string]*upgrade{}
	for _, entry := range entries {
		upgrades[entry.Name()] = loadCase(t, s.Management, filepath.Join(release, entry.Name()))
	}
	s.StartManager()
	env.SideBySide(t, upgrades, func(t *testing.T, u *upgrade) {
		u.WithT, u.T = NewWithT(t), t
		u.SetDefaultEventuallyTimeout(suite.EventuallyTimeout)
		u.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)
		t.Cleanup(u.Finish)
		u.check()
	})
}

// upgrade is one case under today's manager.
type upgrade struct {
	*storedSite
	expected storedCase
	ids      translation
	// names has the name of each stored resource, by its ID in this run.
	names map[string]string
	// age is the time from the recording to the replay, and replayed the end of that.
	age      time.Duration
	replayed time.Time
	// stored has the objects as the manager finds them, by kind and name.
	stored map[string]*unstructured.Unstructured
}

func loadCase(t *testing.T, management *env.Management, dir string) *upgrade {
	t.Helper()
	g, name := NewWithT(t), filepath.Base(dir)
	var backEnds storedBackEnds
	g.Expect(yaml.UnmarshalStrict(readFixture(g, filepath.Join(dir, "backends.yaml")), &backEnds)).To(Succeed())
	u := &upgrade{
		storedSite: newStoredSite(t, management, name, backEnds.StockAgent), expected: storedCases[name],
		ids: translation{}, names: map[string]string{}, stored: map[string]*unstructured.Unstructured{},
	}
	if u.expected.arrange != nil {
		u.expected.arrange(u.storedSite)
	}
	u.replay(backEnds)
	u.restore(readFixture(g, filepath.Join(dir, "objects.yaml")))
	return u
}

func (u *upgrade) check() {
	if u.expected.resume != nil {
		u.expected.resume(u)
	}
	u.awaitReadiness()
	// A host can be ready between two of its jobs.
	u.Eventually(u.writes).Should(ContainElements(u.expected.writes))
	u.awaitFurtherPolls()
	u.Expect(u.writes()).To(ConsistOf(u.expected.writes), "the writes to the back ends")
	for name, machine := range u.machines {
		u.Expect(machine.News().Kinds()).To(HaveExactElements(u.expected.journals[name]), "what the machine %s has seen", name)
	}
	u.expectRecordsKept()
	if u.expected.verify != nil {
		u.expected.verify(u)
	}
	u.expectProjectEmptied()
}

// remaining returns the stored objects of Ironstack's kinds that are not being deleted.
func (u *upgrade) remaining() map[string]*unstructured.Unstructured {
	objects := maps.Clone(u.stored)
	maps.DeleteFunc(objects, func(_ string, object *unstructured.Unstructured) bool {
		return !isOwnKind(object) || object.GetDeletionTimestamp() != nil
	})
	return objects
}

// current returns a stored object as it is now.
func (u *upgrade) current(name string) *unstructured.Unstructured {
	u.T.Helper()
	u.Expect(u.stored).To(HaveKey(name))
	object := u.stored[name].DeepCopy()
	u.Refresh(object)
	return object
}

func (u *upgrade) awaitReadiness() {
	for name, stored := range u.remaining() {
		expected, object := readyOf(stored), u.current(name)
		if u.expected.isInFlight(stored) {
			expected = metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonReady}
		}
		u.Await(object, func(g Gomega) {
			g.Expect(readyOf(object)).To(And(
				HaveField("Status", expected.Status), HaveField("Reason", expected.Reason),
				HaveField("ObservedGeneration", object.GetGeneration()),
			), "%s: %s", name, readyOf(object).Message)
		})
	}
	u.Eventually(func() (names []string) {
		for _, object := range u.OwnObjects() {
			names = append(names, kindAndName(&object))
		}
		return names
	}).Should(ConsistOf(slices.Collect(maps.Keys(u.remaining()))), "no object is made again, and a deletion ends")
}

// awaitFurtherPolls gives the manager the time, and the news, to do what it should not.
func (u *upgrade) awaitFurtherPolls() {
	since := time.Now()
	isPoll := func(r faultproxy.Request) bool {
		return suite.Polls(r) || suite.ServicePolls(r) || suite.NodeListings(r)
	}
	isLaterPoll := func(r faultproxy.Request) bool { return isPoll(r) && r.At.After(since) }
	for _, proxy := range u.proxies() {
		if len(proxy.Requests(isPoll)) > 0 {
			u.Eventually(proxy.Requests).WithArguments(isLaterPoll).ShouldNot(BeEmpty())
		}
	}
}

func (u *upgrade) expectRecordsKept() {
	u.Eventually(u.changedAnnotations).Should(ConsistOf(u.expected.changes), "the annotations that have come, gone or changed")
	for name, stored := range u.remaining() {
		if u.expected.isInFlight(stored) {
			continue
		}
		object := u.current(name)
		u.Expect(object.Object["spec"]).To(Equal(stored.Object["spec"]), name)
		u.Expect(object.GetFinalizers()).To(ConsistOf(stored.GetFinalizers()), name)
		// The copy in the status shows what the manager has read: an annotation that it no longer knows would stay as it is.
		record, _, err := unstructured.NestedMap(stored.Object, "status", "record")
		u.Expect(err).NotTo(HaveOccurred())
		for field := range record {
			u.expectKept(name, "status", "record", field)
		}
	}
}

// changedAnnotations returns the keys under Ironstack's prefix that differ in any object from what was stored.
func (u *upgrade) changedAnnotations() []string {
	changed := map[string]bool{}
	for name, stored := range u.remaining() {
		before, after := stored.GetAnnotations(), u.current(name).GetAnnotations()
		for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			if short, isOwn := strings.CutPrefix(key, v1alpha1.Group+"/"); isOwn && before[key] != after[key] {
				changed[short] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

func (u *upgrade) expectKept(name string, field ...string) {
	u.T.Helper()
	stored, found, err := unstructured.NestedFieldNoCopy(u.stored[name].Object, field...)
	u.Expect(found, err).To(BeTrue())
	current, _, err := unstructured.NestedFieldNoCopy(u.current(name).Object, field...)
	u.Expect(current, err).To(Equal(stored), "%s: %v", name, field)
}

// expectProjectEmptied shows that the marks are recognized: at rest a recorded ID may be enough, but only what is marked is deleted.
func (u *upgrade) expectProjectEmptied() {
	inOrder := []string{"IronstackMachine", "Machine", "IronstackCluster", "OpenStackServer", "IPAddressClaim", "OpenStackFloatingIPPool"}
	for _, kind := range inOrder {
		var deleted []client.Object
		for _, stored := range u.stored {
			if stored.GetKind() != kind {
				continue
			}
			object := stored.DeepCopy()
			if kind == "Machine" {
				// Cluster API is not there to let it go.
				u.Edit(object, func() { object.SetFinalizers(nil) })
			}
			u.Expect(client.IgnoreNotFound(u.Kube.Delete(u.Ctx, object))).To(Succeed())
			deleted = append(deleted, object)
		}
		u.AwaitGone(deleted...)
	}
	u.Expect(u.Cloud.Inventory()).To(Equal(u.inventory))
}
