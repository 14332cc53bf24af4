package salvage

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func object(kind, name, parts string) string {
	return fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"namespace": "shop", "name": %q}, %s}`,
		v1alpha1.GroupVersion, kind, name, parts)
}

// clientOf returns a client of an API server that has one reply.
func clientOf(t *testing.T, reply string) client.WithWatch {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	g, scheme, mapper := NewWithT(t), runtime.NewScheme(), meta.NewDefaultRESTMapper(nil)
	g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	for kind := range scheme.AllKnownTypes() {
		mapper.Add(kind, meta.RESTScopeNamespace)
	}
	kube, err := client.NewWithWatch(&rest.Config{Host: server.URL, WrapTransport: Replies(scheme)},
		client.Options{Scheme: scheme, Mapper: mapper})
	g.Expect(err).NotTo(HaveOccurred())
	return kube
}

var (
	sound  = object("OpenStackServer", "sound", `"spec": {"flavor": "12e345", "rootVolume": {"sizeGiB": 10}}`)
	broken = object("OpenStackServer", "broken", `"spec": {"flavor": "small", "rootVolume": {"sizeGiB": 10737418240, "type": "ssd"},
		"additionalBlockDevices": [{"name": "a", "sizeGiB": 1}, {"name": "b", "sizeGiB": 4294967296}],
		"schedulerHintAdditionalProperties": [{"value": {"number": 9223372036854775807}}]}`)
)

func expectSalvaged(g Gomega, servers ...v1alpha1.OpenStackServer) {
	g.Expect(servers[0].Annotations).To(HaveKeyWithValue(v1alpha1.UndecodableAnnotation,
		"spec.additionalBlockDevices[1].sizeGiB cannot be 4294967296, and spec.rootVolume.sizeGiB cannot be 10737418240"))
	g.Expect(servers[0].Spec).To(And(HaveField("Flavor", BeEquivalentTo("small")), HaveField("RootVolume.Type", BeEquivalentTo("ssd"))))
	g.Expect(servers[0].Spec.SchedulerHintAdditionalProperties[0].Value.Number).To(HaveValue(BeEquivalentTo(int64(9223372036854775807))))
	g.Expect(servers[1].Annotations).To(BeEmpty())
	g.Expect(servers[1].Spec).To(And(HaveField("Flavor", BeEquivalentTo("12e345")), HaveField("RootVolume.SizeGiB", BeEquivalentTo(10))))
}

func TestListOutlastsAnObjectThatCannotBeDecoded(t *testing.T) {
	g := NewWithT(t)
	var list v1alpha1.OpenStackServerList
	g.Expect(clientOf(t, object("OpenStackServerList", "", `"items": [`+broken+","+sound+"]")).List(t.Context(), &list)).To(Succeed())
	expectSalvaged(g, list.Items...)
}

func TestWatchOutlastsAnObjectThatCannotBeDecoded(t *testing.T) {
	g := NewWithT(t)
	events := `{"type": "ADDED", "object": ` + broken + "}\n" + `{"type": "MODIFIED", "object": ` + sound + "}\n"
	watch, err := clientOf(t, events).Watch(t.Context(), &v1alpha1.OpenStackServerList{})
	g.Expect(err).NotTo(HaveOccurred())
	var servers []v1alpha1.OpenStackServer
	for event := range watch.ResultChan() {
		g.Expect(event.Object).To(BeAssignableToTypeOf(&v1alpha1.OpenStackServer{}))
		servers = append(servers, *event.Object.(*v1alpha1.OpenStackServer))
	}
	g.Expect(servers).To(HaveLen(2))
	expectSalvaged(g, servers...)
}

func TestStatusLosesOnlyWhatCannotBeDecoded(t *testing.T) {
	g, template := NewWithT(t), &v1alpha1.IronstackMachineTemplate{}
	reply := object("IronstackMachineTemplate", "small", `"status": {"capacity": {"cpu": "2", "memory": "1e-2147483647", "gpu": "1e1.5"},
		"conditions": [{"type": "Ready", "lastTransitionTime": "2026-01-02t03:04:05z"}]}`)
	g.Expect(clientOf(t, reply).Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "small"}, template)).To(Succeed())
	g.Expect(template.Annotations).To(BeEmpty())
	g.Expect(template.Status.Capacity).To(And(HaveLen(1), HaveKey(BeEquivalentTo("cpu"))))
	g.Expect(template.Status.Conditions).To(BeEmpty())
}
