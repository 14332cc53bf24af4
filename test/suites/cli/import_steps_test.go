//go:build !e2e

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// peerKind stands in for a peer's CRD, whose controller the test plays.
func peerKind(group, kind string) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group, Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{
				{Name: "v1alpha1", Served: true, Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				}},
			},
		},
	}
}

const runningPeers = `
{apiVersion: v1, kind: Namespace, metadata: {name: capo-system}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: capo-controller-manager, namespace: capo-system}
spec:
  selector: {matchLabels: {app: capo}}
  template: {metadata: {labels: {app: capo}}, spec: {containers: [{name: manager, image: capo, args: [--leader-elect]}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: first, namespace: capo-system, labels: {app: capo}, annotations: {deployment.kubernetes.io/revision: "1"}}
spec:
  selector: {matchLabels: {app: capo}}
  template: {metadata: {labels: {app: capo}}, spec: {containers: [{name: manager, image: capo, args: [--leader-elect]}]}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: OpenStackServer
metadata: {name: web, namespace: default, finalizers: [peer.example/deletes-the-instance]}
spec: {identityRef: {name: cloud, cloudName: prod}}
status: {instanceID: 0b5d1c9e-7a43-4c58-9d0e-3f6a2b8c1d47, instanceState: ACTIVE}
---
apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata: {name: r1, namespace: default}
spec: {bmc: {address: 192.0.2.1, credentialsName: bmc}, bootMACAddress: "00:00:5e:00:53:01"}
status: {operationalStatus: OK, provisioning: {state: provisioned}}
`

func TestStepsHaveThePeersLetGoBeforeAnythingIsDeleted(t *testing.T) {
	t.Parallel()
	s := suite.NewScenario(t, suite.StartManagement(t), suite.Cloud)
	s.Namespace = "default"
	s.Expect(envtest.InstallCRDs(s.Management.Config, envtest.CRDInstallOptions{
		MaxTime: suite.EventuallyTimeout, CRDs: []*apiextensionsv1.CustomResourceDefinition{
			peerKind("infrastructure.cluster.x-k8s.io", "OpenStackServer"), peerKind("metal3.io", "BareMetalHost"),
		},
	})).Error().NotTo(HaveOccurred())
	objects, err := env.Decode([]byte(runningPeers))
	s.Expect(err).NotTo(HaveOccurred())
	for _, each := range objects {
		s.Create(each)
	}
	first, server, host := objects[2], objects[3], objects[4]
	s.Edit(first, func() {
		first.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(objects[1], objects[1].GroupVersionKind())})
	})

	live, err := s.TryCommand(filepath.Join(suite.Assets.Kubernetes, "kubectl"), "get",
		"openstackservers.infrastructure.cluster.x-k8s.io,baremetalhosts.metal3.io", "-o", "yaml")
	s.Expect(err).NotTo(HaveOccurred())
	steps := s.Saved("let-go.sh", "")
	imported := s.CLI(live, "import", "--steps", steps)
	s.Expect(imported).To(And(suite.Succeeds("id: 0b5d1c9e", "adopt: {}"), HaveField("Err", "")))
	script, ended := s.Command("/bin/sh", steps), make(chan error, 1)
	script.Stderr = os.Stderr
	go func() { ended <- script.Run() }()

	capo := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "capo-system", Name: "capo-controller-manager"}}
	isConfined := func() bool {
		return slices.Contains(capo.Spec.Template.Spec.Containers[0].Args, "--namespace=capo-system")
	}
	s.Await(capo, func(g Gomega) { g.Expect(isConfined()).To(BeTrue()) })
	second := first.DeepCopy()
	second.SetName("second")
	second.SetResourceVersion("")
	second.SetAnnotations(map[string]string{"deployment.kubernetes.io/revision": "2"})
	s.Create(second)
	s.Refresh(server)
	s.Expect(server.GetFinalizers()).To(HaveLen(1), "nothing is done while CAPO may still act")
	s.EditStatus(capo, func() {
		capo.Status = appsv1.DeploymentStatus{
			ObservedGeneration: capo.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
		}
	})
	collect := func(object client.Object) {
		s.Await(object, func(g Gomega) { g.Expect(object.GetFinalizers()).To(ConsistOf(metav1.FinalizerOrphanDependents)) })
		s.Edit(object, func() { object.SetFinalizers(nil) })
	}
	collect(server)

	s.Await(host, func(g Gomega) { g.Expect(host.GetAnnotations()).To(HaveKey("baremetalhost.metal3.io/detached")) })
	s.Expect(host.GetDeletionTimestamp()).To(BeNil(), "Metal3 has yet to answer")
	s.Edit(host, func() {
		s.Expect(unstructured.SetNestedField(host.Object, "detached", "status", "operationalStatus")).To(Succeed())
	})
	collect(host)
	s.Eventually(ended).Should(Receive(Succeed()))
	s.Refresh(capo)
	s.Expect(isConfined()).To(BeFalse())
	s.KubectlApply(imported.Out)
}
