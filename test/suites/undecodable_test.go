//go:build !e2e

package suites

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/sim"
)

// dropMaximum makes a CRD admit what an earlier release's did.
func (s *scenario) dropMaximum(plural string, path ...string) {
	s.t.Helper()
	definition := &unstructured.Unstructured{}
	definition.SetAPIVersion("apiextensions.k8s.io/v1")
	definition.SetKind("CustomResourceDefinition")
	definition.SetName(plural + "." + v1alpha1.Group)
	patch := `[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/` + strings.Join(path,
		"/properties/") + `/maximum"}]`
	s.Expect(s.kube.Patch(s.ctx, definition, client.RawPatch(types.JSONPatchType, []byte(patch)))).To(Succeed())
}

func (s *scenario) untyped(kind, name, spec string) *unstructured.Unstructured {
	s.t.Helper()
	objects, err := env.Decode(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s}, spec: {%s}}",
		v1alpha1.GroupVersion, kind, name, s.namespace, spec))
	s.Expect(err).NotTo(HaveOccurred())
	return objects[0]
}

func (s *scenario) awaitUndecodable(object *unstructured.Unstructured, fault string) {
	s.t.Helper()
	s.await(object, func(g Gomega) {
		conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
		g.Expect(conditions).To(ContainElement(And(
			HaveKeyWithValue("type", "Ready"), HaveKeyWithValue("status", "Unknown"),
			HaveKeyWithValue("message", ContainSubstring(fault)))))
	})
	s.Expect(object.GetAnnotations()).NotTo(HaveKey(v1alpha1.UndecodableAnnotation))
}

func TestStoredObjectThatCannotBeDecodedHarmsOnlyItself(t *testing.T) {
	startEarly(t)
	s := prepareAlone(t)
	s.Expect(s.management.InstallClusterAPI()).To(Succeed())
	tenant := s.neighbour()
	inBytes := tenant.untyped("OpenStackServer", "in-bytes", someServer+"rootVolume: {sizeGiB: 10737418240}")
	create := func() error { return s.kube.Create(s.ctx, inBytes) }
	s.Expect(create()).To(MatchError(ContainSubstring("spec.rootVolume.sizeGiB")))

	s.startManager()
	first := s.running("first")
	s.dropMaximum("openstackservers", "spec", "rootVolume", "sizeGiB")
	s.Eventually(create).Should(Succeed())
	s.awaitUndecodable(inBytes, "spec.rootVolume.sizeGiB cannot be 10737418240")
	second := s.running("second")

	s.killManager()
	s.Expect(s.cli("", "status", "-A")).To(succeeds("in-bytes", "spec.rootVolume.sizeGiB cannot be 10737418240", "second"))
	s.restartManager()
	at := watch(s.simulate(t, "site", sim.Options{}), "")
	guest := at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.protect()
	at.host.Crash()
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(guest)

	// One that was sound keeps what it has, and goes on when the value is corrected.
	pool := s.floatingIPPool()
	s.create(pool)
	s.awaitReady(pool)
	s.dropMaximum("openstackfloatingippools", "spec", "maxIPs")
	edited := s.untyped("OpenStackFloatingIPPool", pool.Name, "")
	s.Eventually(func() error { return s.tryPatch(edited, "maxIPs: 4294967296") }).Should(Succeed())
	s.awaitUndecodable(edited, "spec.maxIPs")
	s.Expect(s.tryPatch(edited, "maxIPs: 4")).To(Succeed())
	s.awaitReady(pool)
	s.removeAll(inBytes, first, second, pool)
}

func TestRecordThatCannotBeReadOrSavedIsNamed(t *testing.T) {
	s := start(t)
	server := s.running("web")
	s.annotate(server, v1alpha1.AttemptAnnotation, "10737418240")
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix(v1alpha1.ReasonInvalidRecord), HaveSuffix(v1alpha1.AttemptAnnotation))))
	s.removeAll(server)

	// In UTC this is in the year -1, which no status can hold.
	evacuation := &v1alpha1.HostEvacuation{
		ObjectMeta: s.meta("odd"), Spec: decode[v1alpha1.HostEvacuationSpec](s, "host: compute1, instanceHARef: {name: none}"),
	}
	forge(evacuation, map[string]string{v1alpha1.DownTimeAnnotation: "0000-01-01T00:00:00+23:00"})
	s.create(evacuation)
	s.Eventually(s.eventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix(v1alpha1.ReasonInvalidRecord), MatchRegexp("down-?[tT]ime"))))

	// Its record cannot be added to annotations that are full.
	full := s.server("full")
	full.Annotations = map[string]string{"note": strings.Repeat("a", 256<<10-len("note"))}
	s.create(full)
	s.Expect(s.awaitReason(full, v1alpha1.ReasonInvalidRecord).Message).To(ContainSubstring("metadata.annotations"))
}

func TestInstanceHAThatNobodyRunsDoesNotLookReady(t *testing.T) {
	s := start(t)
	at := watch(s.simulate(t, "site", sim.Options{}), "")
	at.protect()
	s.Expect(at.ha.Status.HeartbeatTime).NotTo(BeNil())
	first := at.ha.Status.HeartbeatTime.Time
	at.await(at.ha, func(g Gomega) { g.Expect(at.ha.Status.HeartbeatTime.Time).To(BeTemporally(">", first)) })
	s.Expect(s.tryIronstack("status")).NotTo(ContainSubstring(v1alpha1.ReasonNotRunning))

	s.killManager()
	s.editStatus(at.ha, func() { at.ha.Status.HeartbeatTime.Time = time.Now().Add(-time.Minute) })
	s.Expect(s.tryIronstack("status")).To(containsAll(v1alpha1.ReasonNotRunning, "no host is protected"))
	at.metrics = s.startWithMetrics("--namespace", s.namespace, "--watch-filter", "another")
	at.awaitMetric(fmt.Sprintf(`ironstack_instanceha_not_running{name="site",namespace=%q} 1`, s.namespace))

	s.startManager("--namespace", s.namespace)
	s.Eventually(s.tryIronstack).WithArguments("status").ShouldNot(ContainSubstring(v1alpha1.ReasonNotRunning))
	s.annotate(at.ha, clusterv1.PausedAnnotation, "true")
	s.Expect(s.awaitReason(at.ha, clusterv1.PausedReason).Status).To(Equal(metav1.ConditionFalse))
	s.annotate(at.ha, clusterv1.PausedAnnotation, "")
	s.awaitReady(at.ha)
}
