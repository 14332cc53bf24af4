//go:build !e2e

package suites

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
	"github.com/ironstack/ironstack/test/sim"
)

// annotationKeys returns each annotation that the API declares.
func annotationKeys(g Gomega) (keys []string) {
	files, err := filepath.Glob("../../api/v1alpha1/*.go")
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
	*scenario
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
		"BareMetalServer": fmt.Sprintf("image: {url: %q, checksum: %q}", ubuntu.URL, ubuntu.Checksum),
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
	object := m.untyped(kind, name, soundSpecs()[kind])
	for range 8 {
		if varied := m.vary(object, "spec"); m.kube.Create(m.ctx, varied.DeepCopy(), client.DryRunAll) == nil {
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
	forge(object, record)
	object.SetLabels(map[string]string{clusterv1.ClusterNameLabel: m.name})
	object.SetOwnerReferences([]metav1.OwnerReference{
		{APIVersion: clusterv1.GroupVersion.String(), Kind: "Cluster", Name: m.name, UID: m.cluster.UID},
	})
	m.create(object)
	for range 3 {
		blank := m.untyped(kind, name, "")
		_ = m.kube.Status().Patch(m.ctx, m.vary(blank, "status"), client.MergeFrom(blank))
	}
	return object
}

func TestRandomObjectsOfOneNamespaceStopNoServerAndNoEvacuationOfAnother(t *testing.T) {
	const objectsOfEachKind = 6
	startEarly(t)
	s := prepareAlone(t)
	s.Expect(s.management.InstallClusterAPI()).To(Succeed())
	s.startManager()
	at := watch(s.simulate(t, "site", sim.Options{}), "")
	guest := at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.protect()
	first := s.running("first")

	m := mischief{scenario: s.neighbour(), random: rand.New(rand.NewPCG(seedOf(t), 0)), keys: annotationKeys(s)}
	m.setCredentials(at.cloud.CloudsYAML(at.proxy.AuthURL()))
	m.values = slices.Concat(slices.Sorted(maps.Values(first.Annotations)), []string{
		guest, s.namespace, s.namespace + "/first", guest + " " + s.namespace + "/first", "compute1", "true", " ", ",", "\n", "-", "-1",
		"2147483647", "10737418240",
		"Deployed", "Cleaning", "Fencing 2026-01-02T03:04:05Z", "Odd 9999-12-31T23:59:59-23:00",
		"0000-01-01T00:00:00+23:00", "192.0.2.1 7", ":: 0", "%s%n\x00",
		guest + " 2147483647 2026-01-02T03:04:05Z -", "network 2147483647 " + s.cloud.NetworkID, strings.Repeat("a,", 500),
		strings.Repeat("a 1\n", 250),
	})
	m.cluster = m.blueprint().Cluster()
	m.create(m.cluster)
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

	second := s.running("second")
	s.restartManager()
	at.host.Crash()
	for _, object := range made {
		s.Expect(client.IgnoreNotFound(s.kube.Delete(s.ctx, object))).To(Succeed())
	}
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(guest)
	s.awaitReady(first, second)
	s.Expect(s.cli("", "status", "-A")).To(succeeds("first"))
	s.removeAll(first, second)
	s.Expect(s.manager.Exited()).NotTo(BeClosed())
}
