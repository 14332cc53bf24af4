//go:build !e2e

package manager

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/crd"
	"github.com/ironstack/ironstack/test/framework/schemas"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
)

// annotationKeys returns each annotation that the API declares.
func annotationKeys(g Gomega) (keys []string) {
	files, err := filepath.Glob("../../../api/v1alpha1/*.go")
	g.Expect(err).NotTo(HaveOccurred())
	declaration := regexp.MustCompile(`\wAnnotation\s+= Group \+ "(/[\w-]+)"`)
	for _, file := range files {
		source, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		for _, found := range declaration.FindAllStringSubmatch(string(source), -1) {
			keys = append(keys, v1alpha1.Group+found[1])
		}
	}
	g.Expect(keys).To(ContainElements(v1alpha1.VIPsAnnotation, v1alpha1.InstanceIDAnnotation, v1alpha1.TimelineAnnotation))
	return keys
}

// mischief makes objects at random in one namespace. None names a server to dial: its cloud is the scenario's, and its
// Ironic does not exist.
type mischief struct {
	*suite.Scenario
	random       *rand.Rand
	keys, values []string
	cluster      *clusterv1.Cluster
}

func pick[T any](m mischief, among []T) T { return among[m.random.IntN(len(among))] }

// soundSpecs has one for each kind that has a namespace.
func soundSpecs() map[string]string {
	const cloud = "identityRef: {name: cloud, cloudName: test}, "
	const instance = "flavor: small, image: {filter: {name: ubuntu}}, ports: [{network: {filter: {name: private}}}], "
	const cluster = "apiServer: {fixedIP: 192.0.2.1, keepalived: {}}"
	return map[string]string{
		"OpenStackServer": cloud + instance, "OpenStackFloatingIPPool": cloud,
		"IronstackMachine":         "openStack: {" + cloud + instance + "}",
		"IronstackMachineTemplate": "template: {spec: {openStack: {" + cloud + instance + "}}}",
		"IronstackCluster":         cluster, "IronstackClusterTemplate": "template: {spec: {bareMetal: {}}}",
		"BareMetalServer": fmt.Sprintf("image: {url: %q, checksum: %q}", suite.Ubuntu.URL, suite.Ubuntu.Checksum),
		"BareMetalHost":   `ironicRef: {name: none}, bootMACAddress: "00:00:5e:00:53:01", bmc: {address: "ipmi://127.0.0.1", credentialsName: none}`,
		"Ironic":          "external: {identityRef: {name: none, cloudName: none}}",
		"InstanceHA":      cloud + "fencingSecret: none", "HostEvacuation": "host: compute1, instanceHARef: {name: site}",
		"InstanceHARemediation": "", "InstanceHARemediationTemplate": "template: {spec: {}}",
	}
}

// vary returns a copy with a random value in one field of a part.
func (m mischief) vary(object *unstructured.Unstructured, part string) *unstructured.Unstructured {
	leaf, varied := pick(m, slices.Collect(schemas.Leaves(crd.Schema(object.GetKind()), part))), object.DeepCopy()
	var value any
	m.Expect(kubejson.Unmarshal([]byte(pick(m, leaf.Values())), &value)).To(Succeed())
	leaf.Set(varied.Object, value)
	return varied
}

// make creates an object with as many random fields, and as random a record and status, as the API server admits in a few tries.
func (m mischief) make(kind, name string) *unstructured.Unstructured {
	object := untyped(m.Scenario, kind, name, soundSpecs()[kind])
	for range 8 {
		if varied := m.vary(object, "spec"); m.Kube.Create(m.Ctx, varied.DeepCopy(), client.DryRunAll) == nil {
			object = varied
		}
	}
	record := map[string]string{}
	for range m.random.IntN(len(m.keys)) {
		if key := pick(m, m.keys); key != v1alpha1.IDAnnotation && key != v1alpha1.MarkAnnotation && m.random.IntN(8) > 0 {
			record[key] = pick(m, m.values)
		}
	}
	// These would have most objects rest.
	delete(record, v1alpha1.ManagementClusterAnnotation)
	delete(record, v1alpha1.UndecodableAnnotation)
	suite.Forge(object, record)
	object.SetLabels(map[string]string{clusterv1.ClusterNameLabel: m.Name})
	object.SetOwnerReferences([]metav1.OwnerReference{
		{APIVersion: clusterv1.GroupVersion.String(), Kind: "Cluster", Name: m.Name, UID: m.cluster.UID},
	})
	m.Create(object)
	for range 3 {
		blank := untyped(m.Scenario, kind, name, "")
		_ = m.Kube.Status().Patch(m.Ctx, m.vary(blank, "status"), client.MergeFrom(blank))
	}
	return object
}

func TestRandomObjectsOfOneNamespaceStopNoServerAndNoEvacuationOfAnother(t *testing.T) {
	const objectsOfEachKind = 6
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	s.Expect(s.Management.InstallClusterAPI()).To(Succeed())
	s.StartManager()
	at := suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	guest := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.Protect()
	first := s.Running("first")

	m := mischief{Scenario: neighbour(s), random: rand.New(rand.NewPCG(suite.SeedOf(t), 0)), keys: annotationKeys(s)}
	m.SetCredentials(at.Cloud.CloudsYAML(at.Proxy.AuthURL()))
	m.values = slices.Concat(slices.Sorted(maps.Values(first.Annotations)), []string{
		guest, s.Namespace, s.Namespace + "/first", guest + " " + s.Namespace + "/first", "compute1", "true", " ", ",", "\n", "-", "-1",
		"2147483647", "10737418240",
		"Deployed", "Cleaning", "Fencing 2026-01-02T03:04:05Z", "Odd 9999-12-31T23:59:59-23:00",
		"0000-01-01T00:00:00+23:00", "192.0.2.1 7", ":: 0", "%s%n\x00",
		guest + " 2147483647 2026-01-02T03:04:05Z -", "network 2147483647 " + s.Cloud.NetworkID, strings.Repeat("a,", 500),
		strings.Repeat("a 1\n", 250),
	})
	m.cluster = m.Blueprint().Cluster()
	m.Create(m.cluster)
	var made []client.Object
	for _, kind := range schemas.Kinds() {
		// These are an admin's, and have no namespace.
		if kind == "KeepalivedGroup" || kind == "OpenStackClusterIdentity" {
			continue
		}
		s.Expect(soundSpecs()).To(HaveKey(kind))
		for i := range objectsOfEachKind {
			made = append(made, m.make(kind, fmt.Sprint("odd-", i)))
		}
	}

	second := s.Running("second")
	s.RestartManager()
	at.Host.Crash()
	for _, object := range made {
		s.Expect(client.IgnoreNotFound(s.Kube.Delete(s.Ctx, object))).To(Succeed())
	}
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(guest)
	s.AwaitReady(first, second)
	s.Expect(s.CLI("", "status", "-A")).To(suite.Succeeds("first"))
	s.RemoveAll(first, second)
	s.Expect(s.Manager().Exited()).NotTo(BeClosed())
}
