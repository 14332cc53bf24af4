package template

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

func decode[T any](g Gomega, text string) (value T) {
	g.Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), &value)).To(Succeed())
	return value
}

func describe(s size) string {
	parts := []string{s.node.OperatingSystem + "/" + s.node.Architecture}
	for _, name := range slices.Sorted(maps.Keys(s.capacity)) {
		amount := s.capacity[name]
		parts = append(parts, fmt.Sprint(name, "=", &amount))
	}
	return strings.Join(parts, " ")
}

func TestAnInstanceHasItsFlavorsSizeAndItsImagesSystem(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct {
		diskGiB     int
		root        *v1alpha1.RootVolume
		image, want string
	}{
		{20, nil, "", "linux/ cpu=4 ephemeral-storage=20Gi memory=7680Mi"},
		{0, nil, "architecture: x86_64, os_type: Windows", "windows/amd64 cpu=4 memory=7680Mi"},
		{
			20, &v1alpha1.RootVolume{SizeGiB: 80}, "architecture: x86_64, hw_architecture: AArch64",
			"linux/arm64 cpu=4 ephemeral-storage=80Gi memory=7680Mi",
		},
		{0, nil, "hw_architecture: x86_64, hw_emulation_architecture: s390x", "linux/s390x cpu=4 memory=7680Mi"},
		{0, nil, "architecture: riscv64, os_type: ubuntu", "linux/ cpu=4 memory=7680Mi"},
	} {
		shape := openstack.Shape{
			Flavor: openstack.Resource{VCPUs: 4, RAM: 7680, Disk: c.diskGiB}, ImageProperties: decode[map[string]string](g, c.image),
		}
		g.Expect(describe(sizeOfInstance(shape, c.root, v1alpha1.GPUCounting{}))).To(Equal(c.want))
	}
}

func TestGPUsAreCountedFromExtraSpecs(t *testing.T) {
	g := NewWithT(t)
	const alias = "'pci_passthrough:alias': "
	for _, c := range []struct{ specs, counting, want string }{
		{"'resources:VGPU': '1'", "", "nvidia.com/gpu=1"},
		{"'resources1:VGPU': '1', 'resources_b:VGPU': '1', 'resources:VGPU_DISPLAY_HEAD': '4'", "", "nvidia.com/gpu=2"},
		{"'resources:PGPU': '2'", "resourceName: gpu.intel.com/i915", "gpu.intel.com/i915=2"},
		{"'resources:VGPU': '0', 'resources:PGPU': many", "", ""},
		{alias + "'A100-80GB:2, gpu_t4 : 1,l40s:1'", "", "nvidia.com/gpu=4"},
		{alias + "'rtx4090:1,rtx4090-audio:1,nvidia-connectx7:2,nvswitch:4'", "", "nvidia.com/gpu=1"},
		{alias + "'a1:2,x710:1,qat4:1,nvme:1,a1000x:1'", "", ""},
		{alias + "'mi300x:8'", "", "amd.com/gpu=8"},
		{alias + "'a1:2,gpu-nic:1'", "pciAliases: [a1]", "nvidia.com/gpu=2"},
		{alias + "'gpu,gpu:-1,:3'", "", ""},
	} {
		got := sizeOfInstance(openstack.Shape{ExtraSpecs: decode[map[string]string](g, c.specs)}, nil,
			decode[v1alpha1.GPUCounting](g, c.counting))
		g.Expect(strings.Fields(describe(got))).To(ConsistOf(strings.Fields("linux/ cpu=0 memory=0 "+c.want)), c.specs)
	}
}

func TestHostsPromiseTheLeastThatASuitingOneHas(t *testing.T) {
	g := NewWithT(t)
	const disks = "storage: [{name: /dev/sda, sizeBytes: 1073741824}, {serialNumber: S, sizeBytes: 107374182400}, {model: " +
		"Big Disk, sizeBytes: 1099511627776}]"
	var hosts []*v1alpha1.BareMetalHost
	for _, each := range [][2]string{
		{
			"rack: a, " + v1alpha1.GPUsLabel + ": '4'",
			"hardware: {cpu: {arch: x86_64, count: 64}, ramMebibytes: 131072, " + disks + "}, rootDeviceHints: {model: big}",
		},
		{
			"rack: a, " + v1alpha1.GPUsLabel + ": '2'",
			"hardware: {cpu: {arch: x86_64, count: 32}, ramMebibytes: 262144, " + disks + "}, maintenance: true",
		},
		{"rack: b", "hardware: {cpu: {arch: aarch64, count: 80}, ramMebibytes: 65536}"},
		{"rack: c", "hardware: {cpu: {count: 1}, ramMebibytes: 1}, detached: true"},
		{"rack: c", "hardware: {cpu: {count: 1}, ramMebibytes: 1}, externallyProvisioned: true"},
		{"rack: c", ""},
	} {
		hosts = append(hosts, new(decode[v1alpha1.BareMetalHost](g, "metadata: {labels: {"+each[0]+"}}, spec: {"+each[1]+"}")))
	}
	for spec, want := range map[string]string{
		"":                                       "linux/ cpu=32 memory=64Gi",
		"hostSelector: {matchLabels: {rack: a}}": "linux/amd64 cpu=32 ephemeral-storage=100Gi memory=128Gi nvidia.com/gpu=2",
		"requirements: {minCPUs: 48, architecture: x86_64}": "linux/amd64 cpu=64 ephemeral-storage=1Ti memory=128Gi nvidia.com/gpu=4",
		"requirements: {architecture: aarch64}":             "linux/arm64 cpu=80 memory=64Gi",
		"hostSelector: {matchLabels: {rack: c}}": "6 hosts: 3 not selected, 1 detached, 1 externally provisioned, " +
			"1 of unknown hardware",
	} {
		suiting, got, err := scheduler.MatchingHosts("", decode[v1alpha1.BareMetalInstanceSpec](g, spec), hosts)
		g.Expect(err).NotTo(HaveOccurred())
		if len(suiting) > 0 {
			got = describe(sizeOfHosts(suiting, v1alpha1.GPUCounting{}))
		}
		g.Expect(got).To(Equal(want), spec)
	}
}
