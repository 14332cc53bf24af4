package template

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/record"
)

// size is what an autoscaler needs to picture a node.
type size struct {
	capacity corev1.ResourceList
	node     v1alpha1.NodeInfo
}

// architectures has Kubernetes' names for those of Glance and Ironic.
var architectures = map[string]string{
	"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64", "s390x": "s390x", "ppc64le": "ppc64le",
}

func newSize(cpus, memoryMiB, diskBytes int64) size {
	made := size{node: v1alpha1.NodeInfo{OperatingSystem: string(corev1.Linux)}, capacity: corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewQuantity(cpus, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(memoryMiB<<20, resource.BinarySI),
	}}
	if diskBytes > 0 {
		made.capacity[corev1.ResourceEphemeralStorage] = *resource.NewQuantity(diskBytes, resource.BinarySI)
	}
	return made
}

func (s size) addGPUs(resourceName string, count int32) {
	if name := corev1.ResourceName(resourceName); count > 0 {
		before := s.capacity[name]
		s.capacity[name] = *resource.NewQuantity(before.Value()+int64(count), resource.DecimalSI)
	}
}

const nvidiaGPU, amdGPU = "nvidia.com/gpu", "amd.com/gpu"

// gpuRequest matches the extra specs that ask Placement for GPUs, alone or in a named group.
var gpuRequest = regexp.MustCompile(`^resources[\w-]*:(VGPU|PGPU)$`)

func sizeOfInstance(shape openstack.Shape, root *v1alpha1.RootVolume, counting v1alpha1.GPUCounting) size {
	diskGiB := int64(shape.Flavor.Disk)
	if root != nil {
		diskGiB = int64(root.SizeGiB)
	}
	made, image := newSize(int64(shape.Flavor.VCPUs), int64(shape.Flavor.RAM), diskGiB<<30), shape.ImageProperties
	made.node.Architecture = architectures[strings.ToLower(
		cmp.Or(image["hw_emulation_architecture"], image["hw_architecture"], image["architecture"]))]
	if strings.EqualFold(image["os_type"], string(corev1.Windows)) {
		made.node.OperatingSystem = string(corev1.Windows)
	}
	for key, value := range shape.ExtraSpecs {
		if gpuRequest.MatchString(key) {
			made.addGPUs(cmp.Or(counting.ResourceName, nvidiaGPU), record.ParseCount(strings.TrimSpace(value)))
		}
	}
	for request := range strings.SplitSeq(shape.ExtraSpecs["pci_passthrough:alias"], ",") {
		alias, count, _ := strings.Cut(request, ":")
		if name, isGPU := gpuOfAlias(strings.TrimSpace(alias), counting); isGPU {
			made.addGPUs(name, record.ParseCount(strings.TrimSpace(count)))
		}
	}
	return made
}

// A cloud's admin makes up the PCI aliases, and Nova does not tell what they stand for.
var (
	amdAlias = regexp.MustCompile(`(?i)radeon|instinct|amd.?gpu|gpu.?amd|(^|[^a-z0-9])mi\d{2,3}`)
	gpuAlias = regexp.MustCompile(
		`(?i)gpu|nvidia|tesla|quadro|geforce|rtx|(^|[^a-z0-9])(a[134]0|a16|[abhpv]100|(b|h|gb|gh)200|l40?|p40|t4)($|\D)`)
	// otherAlias is a card's other function, or another product of its maker.
	otherAlias = regexp.MustCompile(`(?i)audio|sound|snd|usb|switch|connectx|mellanox|mlx`)
)

func gpuOfAlias(alias string, counting v1alpha1.GPUCounting) (name string, isGPU bool) {
	name = nvidiaGPU
	if amdAlias.MatchString(alias) {
		name = amdGPU
	}
	isGPU = (name == amdGPU || gpuAlias.MatchString(alias)) && !otherAlias.MatchString(alias)
	if len(counting.PCIAliases) > 0 {
		isGPU = slices.Contains(counting.PCIAliases, alias)
	}
	return cmp.Or(counting.ResourceName, name), isGPU
}

// sizeOfHosts returns the least of each resource, because a machine may get any of the hosts. All must have known hardware.
func sizeOfHosts(hosts []*v1alpha1.BareMetalHost, counting v1alpha1.GPUCounting) size {
	var cpus, memory, disks []int64
	var gpus []int32
	var kinds []string
	for _, host := range hosts {
		cpus, memory = append(cpus, int64(host.Spec.Hardware.CPU.Count)), append(memory, host.Spec.Hardware.RAMMebibytes)
		disks, gpus = append(disks, rootDiskBytes(host.Spec)), append(gpus, record.ParseCount(host.Labels[v1alpha1.GPUsLabel]))
		kinds = append(kinds, architectures[ironic.Architecture(&host.Spec)])
	}
	made := newSize(slices.Min(cpus), slices.Min(memory), slices.Min(disks))
	made.addGPUs(cmp.Or(counting.ResourceName, nvidiaGPU), slices.Min(gpus))
	if len(slices.Compact(kinds)) == 1 {
		made.node.Architecture = kinds[0]
	}
	return made
}

// rootDiskBytes is the size of the smallest disk that the agent may write to, or zero if none is known.
func rootDiskBytes(host v1alpha1.BareMetalHostSpec) (least int64) {
	for _, disk := range ironic.RootCandidates(&host) {
		if least == 0 || disk.SizeBytes < least {
			least = disk.SizeBytes
		}
	}
	return least
}
