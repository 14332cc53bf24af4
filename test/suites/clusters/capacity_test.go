package clusters

import (
	"net/http"
	"sync"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func awaitCapacityReason(s *suite.Scenario, template *v1alpha1.IronstackMachineTemplate, reason string) (known *metav1.Condition) {
	s.T.Helper()
	s.Await(template, func(g Gomega) {
		known = meta.FindStatusCondition(template.Status.Conditions, v1alpha1.CapacityKnownCondition)
		g.Expect(known).To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return known
}

func TestTemplateTellsAnAutoscalerWhatItsMachinesWillHave(t *testing.T) {
	s := suite.Start(t)
	flavor, err := flavors.Create(s.Ctx, s.Cloud.Admin.Compute,
		flavors.CreateOpts{Name: s.Namespace, VCPUs: 8, RAM: 16 << 10, Disk: new(40)}).Extract()
	s.Expect(err).NotTo(HaveOccurred())
	retire := sync.OnceFunc(func() {
		s.Expect(flavors.Delete(s.OutlastingContext(), s.Cloud.Admin.Compute, flavor.ID).Err).To(Succeed())
	})
	s.T.Cleanup(retire)
	s.Expect(flavors.CreateExtraSpecs(s.Ctx, s.Cloud.Admin.Compute, flavor.ID,
		flavors.ExtraSpecsOpts{"pci_passthrough:alias": "a100:2,x710:1"}).Err).To(Succeed())
	image, err := images.Create(s.Ctx, s.Cloud.Member.Image,
		images.CreateOpts{Name: "arm", Properties: map[string]string{"architecture": "aarch64"}}).Extract()
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(func() { s.Cloud.DeleteImage(image.ID) })

	b := s.Blueprint()
	inherited, own, mistyped := b.Template("inherited"), b.VolumeTemplate("own"), b.Template("mistyped")
	inherited.Spec.Template.Spec.OpenStack.Flavor = flavor.Name
	inherited.Spec.Template.Spec.OpenStack.Image = &v1alpha1.ImageParam{ID: v1alpha1.UUID(image.ID)}
	own.Spec.Template.Spec.OpenStack.IdentityRef, own.Spec.Template.Spec.OpenStack.Flavor = &s.Identity, flavor.Name
	mistyped.Spec.Template.Spec.OpenStack.IdentityRef, mistyped.Spec.Template.Spec.OpenStack.Flavor = &s.Identity, "smal"
	s.Create(inherited, own, mistyped)
	const onVolume = "cpu=8 memory=16Gi ephemeral-storage=10Gi nvidia.com/gpu=2"
	s.AwaitCapacity(own, onVolume)
	s.Expect(own.Status.NodeInfo).To(Equal(v1alpha1.NodeInfo{OperatingSystem: "linux"}), "the image states no architecture")
	s.Expect(awaitCapacityReason(s, mistyped, v1alpha1.ReasonReferenceNotFound).Message).
		To(Equal(`openStack.flavor: no flavor has name "smal"`))
	awaitCapacityReason(s, inherited, v1alpha1.ReasonWaitingForCluster)
	s.AwaitReady(inherited)

	// Cluster API makes the Cluster the template's owner, though it makes no machine.
	cluster, infrastructure := s.Cluster()
	s.Create(b.Workers(inherited.Name, 0))
	const machine = "cpu=8 memory=16Gi ephemeral-storage=40Gi "
	s.AwaitCapacity(inherited, machine+"nvidia.com/gpu=2")
	s.Expect(inherited.Status.NodeInfo.Architecture).To(Equal("arm64"))

	s.Edit(cluster, func() { cluster.Spec.Paused = new(true) })
	s.AwaitPaused(infrastructure)
	s.Edit(inherited, func() {
		inherited.Spec.GPU = v1alpha1.GPUCounting{ResourceName: "example.com/card", PCIAliases: []string{"x710"}}
	})
	s.AwaitReady(inherited)
	s.AwaitCapacity(inherited, machine+"nvidia.com/gpu=2")
	s.Edit(cluster, func() { cluster.Spec.Paused = new(false) })
	s.AwaitCapacity(inherited, machine+"example.com/card=1")

	// Other credentials open another session, which has looked nothing up.
	ailing := s.NewProxy(faultproxy.Options{})
	ailing.Always(faultproxy.Calls("GET", "/flavors/detail"), faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.SetCredentials(s.Cloud.CloudsYAML(ailing.AuthURL()))
	s.Expect(awaitCapacityReason(s, own, v1alpha1.ReasonCloudUnavailable).Status).To(Equal(metav1.ConditionUnknown))
	s.AwaitCapacity(own, onVolume)

	retire()
	s.SetCredentials(s.Cloud.CloudsYAML(s.NewProxy(faultproxy.Options{}).AuthURL()))
	s.AwaitCapacity(own, "")

	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.RemoveAll(cluster, own, mistyped, s.SetSecret(string(s.Identity.Name), nil))
}
