package suites

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// awaitCapacity waits for exactly the given "name=amount" words.
func (s *scenario) awaitCapacity(template *v1alpha1.IronstackMachineTemplate, expected string) {
	s.t.Helper()
	s.await(template, func(g Gomega) {
		var words []string
		for name, amount := range template.Status.Capacity {
			words = append(words, fmt.Sprint(name, "=", &amount))
		}
		g.Expect(words).To(ConsistOf(strings.Fields(expected)), "%+v", template.Status.Conditions)
	})
}

func (s *scenario) awaitCapacityReason(template *v1alpha1.IronstackMachineTemplate, reason string) (known *metav1.Condition) {
	s.t.Helper()
	s.await(template, func(g Gomega) {
		known = meta.FindStatusCondition(template.Status.Conditions, v1alpha1.CapacityKnownCondition)
		g.Expect(known).To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return known
}

func TestTemplateTellsAnAutoscalerWhatItsMachinesWillHave(t *testing.T) {
	s := start(t)
	flavor, err := flavors.Create(s.ctx, s.cloud.Admin.Compute,
		flavors.CreateOpts{Name: s.namespace, VCPUs: 8, RAM: 16 << 10, Disk: new(40)}).Extract()
	s.Expect(err).NotTo(HaveOccurred())
	retire := sync.OnceFunc(func() {
		s.Expect(flavors.Delete(s.outlastingContext(), s.cloud.Admin.Compute, flavor.ID).Err).To(Succeed())
	})
	s.t.Cleanup(retire)
	s.Expect(flavors.CreateExtraSpecs(s.ctx, s.cloud.Admin.Compute, flavor.ID,
		flavors.ExtraSpecsOpts{"pci_passthrough:alias": "a100:2,x710:1"}).Err).To(Succeed())
	image, err := images.Create(s.ctx, s.cloud.Member.Image,
		images.CreateOpts{Name: "arm", Properties: map[string]string{"architecture": "aarch64"}}).Extract()
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(func() { s.cloud.DeleteImage(image.ID) })

	b := s.blueprint()
	inherited, own, mistyped := b.Template("inherited"), b.VolumeTemplate("own"), b.Template("mistyped")
	inherited.Spec.Template.Spec.OpenStack.Flavor = flavor.Name
	inherited.Spec.Template.Spec.OpenStack.Image = &v1alpha1.ImageParam{ID: v1alpha1.UUID(image.ID)}
	own.Spec.Template.Spec.OpenStack.IdentityRef, own.Spec.Template.Spec.OpenStack.Flavor = &s.identity, flavor.Name
	mistyped.Spec.Template.Spec.OpenStack.IdentityRef, mistyped.Spec.Template.Spec.OpenStack.Flavor = &s.identity, "smal"
	s.create(inherited, own, mistyped)
	const onVolume = "cpu=8 memory=16Gi ephemeral-storage=10Gi nvidia.com/gpu=2"
	s.awaitCapacity(own, onVolume)
	s.Expect(own.Status.NodeInfo).To(Equal(v1alpha1.NodeInfo{OperatingSystem: "linux"}), "the image states no architecture")
	s.Expect(s.awaitCapacityReason(mistyped, v1alpha1.ReasonReferenceNotFound).Message).
		To(Equal(`openStack.flavor: no flavor has name "smal"`))
	s.awaitCapacityReason(inherited, v1alpha1.ReasonWaitingForCluster)
	s.awaitReady(inherited)

	// Cluster API makes the Cluster the template's owner, though it makes no machine.
	cluster, infrastructure := s.cluster()
	s.create(b.Workers(inherited.Name, 0))
	const machine = "cpu=8 memory=16Gi ephemeral-storage=40Gi "
	s.awaitCapacity(inherited, machine+"nvidia.com/gpu=2")
	s.Expect(inherited.Status.NodeInfo.Architecture).To(Equal("arm64"))

	s.edit(cluster, func() { cluster.Spec.Paused = new(true) })
	s.awaitPaused(infrastructure)
	s.edit(inherited, func() {
		inherited.Spec.GPU = v1alpha1.GPUCounting{ResourceName: "example.com/card", PCIAliases: []string{"x710"}}
	})
	s.awaitReady(inherited)
	s.awaitCapacity(inherited, machine+"nvidia.com/gpu=2")
	s.edit(cluster, func() { cluster.Spec.Paused = new(false) })
	s.awaitCapacity(inherited, machine+"example.com/card=1")

	// Other credentials open another session, which has looked nothing up.
	ailing := s.newProxy(faultproxy.Options{})
	ailing.Always(faultproxy.Calls("GET", "/flavors/detail"), faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.setCredentials(s.cloud.CloudsYAML(ailing.AuthURL()))
	s.Expect(s.awaitCapacityReason(own, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	s.awaitCapacity(own, onVolume)

	retire()
	s.setCredentials(s.cloud.CloudsYAML(s.newProxy(faultproxy.Options{}).AuthURL()))
	s.awaitCapacity(own, "")

	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.removeAll(cluster, own, mistyped, s.setSecret(string(s.identity.Name), nil))
}
