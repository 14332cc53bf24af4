//go:build !e2e

package manager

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
)

// dropMaximum makes a CRD admit what an earlier release's did.
func dropMaximum(s *suite.Scenario, plural string, path ...string) {
	s.T.Helper()
	definition := &unstructured.Unstructured{}
	definition.SetAPIVersion("apiextensions.k8s.io/v1")
	definition.SetKind("CustomResourceDefinition")
	definition.SetName(plural + "." + v1alpha1.Group)
	patch := `[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/` + strings.Join(path,
		"/properties/") + `/maximum"}]`
	s.Expect(s.Kube.Patch(s.Ctx, definition, client.RawPatch(types.JSONPatchType, []byte(patch)))).To(Succeed())
}

func untyped(s *suite.Scenario, kind, name, spec string) *unstructured.Unstructured {
	s.T.Helper()
	objects, err := env.Decode(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s}, spec: {%s}}",
		v1alpha1.GroupVersion, kind, name, s.Namespace, spec))
	s.Expect(err).NotTo(HaveOccurred())
	return objects[0]
}

func awaitUndecodable(s *suite.Scenario, object *unstructured.Unstructured, fault string) {
	s.T.Helper()
	s.Await(object, func(g Gomega) {
		conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
		g.Expect(conditions).To(ContainElement(And(
			HaveKeyWithValue("type", "Ready"), HaveKeyWithValue("status", "Unknown"),
			HaveKeyWithValue("message", ContainSubstring(fault)))))
	})
	s.Expect(object.GetAnnotations()).NotTo(HaveKey(v1alpha1.UndecodableAnnotation))
}

func TestStoredObjectThatCannotBeDecodedHarmsOnlyItself(t *testing.T) {
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	s.Expect(s.Management.InstallClusterAPI()).To(Succeed())
	tenant := neighbour(s)
	inBytes := untyped(tenant, "OpenStackServer", "in-bytes", suite.SomeServer+"rootVolume: {sizeGiB: 10737418240}")
	create := func() error { return s.Kube.Create(s.Ctx, inBytes) }
	s.Expect(create()).To(MatchError(ContainSubstring("spec.rootVolume.sizeGiB")))

	s.StartManager()
	first := s.Running("first")
	dropMaximum(s, "openstackservers", "spec", "rootVolume", "sizeGiB")
	s.Eventually(create).Should(Succeed())
	awaitUndecodable(s, inBytes, "spec.rootVolume.sizeGiB cannot be 10737418240")
	second := s.Running("second")

	s.KillManager()
	s.Expect(s.CLI("", "status", "-A")).To(suite.Succeeds("in-bytes", "spec.rootVolume.sizeGiB cannot be 10737418240", "second"))
	s.RestartManager()
	at := suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	guest := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.Protect()
	at.Host.Crash()
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(guest)

	// One that was sound keeps what it has, and goes on when the value is corrected.
	pool := s.FloatingIPPool()
	s.Create(pool)
	s.AwaitReady(pool)
	dropMaximum(s, "openstackfloatingippools", "spec", "maxIPs")
	edited := untyped(s, "OpenStackFloatingIPPool", pool.Name, "")
	s.Eventually(func() error { return s.TryPatch(edited, "maxIPs: 4294967296") }).Should(Succeed())
	awaitUndecodable(s, edited, "spec.maxIPs")
	s.Expect(s.TryPatch(edited, "maxIPs: 4")).To(Succeed())
	s.AwaitReady(pool)
	s.RemoveAll(inBytes, first, second, pool)
}

func TestRecordThatCannotBeReadOrSavedIsNamed(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	s.Annotate(server, v1alpha1.AttemptAnnotation, "10737418240")
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix(v1alpha1.ReasonInvalidRecord), HaveSuffix(v1alpha1.AttemptAnnotation))))
	s.RemoveAll(server)

	// In UTC this is in the year -1, which no status can hold.
	evacuation := &v1alpha1.HostEvacuation{
		ObjectMeta: s.Meta("odd"), Spec: suite.Decode[v1alpha1.HostEvacuationSpec](s, "host: compute1, instanceHARef: {name: none}"),
	}
	suite.Forge(evacuation, map[string]string{v1alpha1.DownTimeAnnotation: "0000-01-01T00:00:00+23:00"})
	s.Create(evacuation)
	s.Eventually(s.EventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix(v1alpha1.ReasonInvalidRecord), MatchRegexp("down-?[tT]ime"))))

	// Its record cannot be added to annotations that are full.
	full := s.Server("full")
	full.Annotations = map[string]string{"note": strings.Repeat("a", 256<<10-len("note"))}
	s.Create(full)
	s.Expect(s.AwaitReason(full, v1alpha1.ReasonInvalidRecord).Message).To(ContainSubstring("metadata.annotations"))
}

func TestInstanceHAThatNobodyRunsDoesNotLookReady(t *testing.T) {
	s := suite.Start(t)
	at := suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	at.Protect()
	s.Expect(at.HA.Status.HeartbeatTime).NotTo(BeNil())
	first := at.HA.Status.HeartbeatTime.Time
	at.Await(at.HA, func(g Gomega) { g.Expect(at.HA.Status.HeartbeatTime.Time).To(BeTemporally(">", first)) })
	s.Expect(s.TryIronstack("status")).NotTo(ContainSubstring(v1alpha1.ReasonNotRunning))

	s.KillManager()
	s.EditStatus(at.HA, func() { at.HA.Status.HeartbeatTime.Time = time.Now().Add(-time.Minute) })
	s.Expect(s.TryIronstack("status")).To(suite.ContainsAll(v1alpha1.ReasonNotRunning, "no host is protected"))
	at.Metrics = s.StartWithMetrics("--namespace", s.Namespace, "--watch-filter", "another")
	at.AwaitMetric(fmt.Sprintf(`ironstack_instanceha_not_running{name="site",namespace=%q} 1`, s.Namespace))

	s.StartManager("--namespace", s.Namespace)
	s.Eventually(s.TryIronstack).WithArguments("status").ShouldNot(ContainSubstring(v1alpha1.ReasonNotRunning))
	s.Annotate(at.HA, clusterv1.PausedAnnotation, "true")
	s.Expect(s.AwaitReason(at.HA, clusterv1.PausedReason).Status).To(Equal(metav1.ConditionFalse))
	s.Annotate(at.HA, clusterv1.PausedAnnotation, "")
	s.AwaitReady(at.HA)
}
