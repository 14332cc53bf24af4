// Package workload has the parts that the provider's pods share, and says what ails a pod. It calls nothing.
package workload

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Images are the default images.
type Images struct {
	// These have the helper program at their root.
	Ironic, Keepalived, Ramdisk string
	// InstanceHA is the manager's own.
	InstanceHA string
}

// NetworksAnnotation asks Multus for a pod's further networks.
const NetworksAnnotation = "k8s.v1.cni.cncf.io/networks"

// ExitDowngrade is the helper's exit code when a database is newer than its Ironic.
const ExitDowngrade = 3

// Where the helper program is: in a default image, and in every container from Helped.
const (
	BundledHelper = "/ironstack-helper"
	Helper        = helperDir + BundledHelper
	helperDir     = "/opt/ironstack"
	helperVolume  = "helper"
)

// User is the user and the group of what needs no privilege.
const User = 65532

// RunDir is a container's folder for what it writes.
const RunDir = "/run/ironstack"

// StandingFile appears in RunDir once a keepalived takes part in its elections.
const StandingFile = "standing"

// Container returns a container that has no privilege, and cannot write to its image.
func Container(name, image string, command ...string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, Command: command, ImagePullPolicy: corev1.PullIfNotPresent,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		Resources:                Requests("10m", "32Mi"),
		SecurityContext: &corev1.SecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(User)), RunAsGroup: new(int64(User)),
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

// AsRoot gives a container capabilities, which Kubernetes passes to no other user.
func AsRoot(container *corev1.Container, capabilities ...corev1.Capability) {
	security := container.SecurityContext
	security.RunAsNonRoot, security.RunAsUser, security.Capabilities.Add = new(false), new(int64(0)), capabilities
}

// Requests returns a container's requests.
func Requests(cpu, memory string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory),
	}}
}

// Helped returns a container that runs a command of the helper in any image. Its pod starts with InstallHelper.
func Helped(name, image string, args ...string) corev1.Container {
	container := Container(name, image, append([]string{Helper}, args...)...)
	container.VolumeMounts = []corev1.VolumeMount{{Name: helperVolume, MountPath: helperDir, ReadOnly: true}}
	return container
}

// InstallHelper returns the init container that copies the helper out of a default image.
func InstallHelper(image string) corev1.Container {
	container := Container("helper", image, BundledHelper, "install", "--to="+Helper)
	container.VolumeMounts = []corev1.VolumeMount{{Name: helperVolume, MountPath: helperDir}}
	return container
}

// Keepalived returns a container in which a command of the helper runs keepalived.
func Keepalived(image string, args ...string) corev1.Container {
	container := Helped(keepalivedName, image, args...)
	equipForKeepalived(&container)
	// A rollout goes on only when the new pod can hold the addresses. A restart would not help one that cannot.
	container.StartupProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"test", "-e", RunDir + "/" + StandingFile}}},
		PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: 1800,
	}
	return container
}

// BundledKeepalived is Keepalived for an image that has the helper, in a pod that no rollout waits for.
func BundledKeepalived(image string, args ...string) corev1.Container {
	container := Container(keepalivedName, image, append([]string{BundledHelper}, args...)...)
	equipForKeepalived(&container)
	return container
}

const keepalivedName = "keepalived"

func equipForKeepalived(container *corev1.Container) {
	AsRoot(container, "NET_ADMIN", "NET_RAW")
	container.Command = append(container.Command, "--dir="+RunDir)
	// A holder that gets no CPU for three adverts loses its addresses.
	container.Resources = Requests("100m", "32Mi")
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: keepalivedName, MountPath: RunDir})
}

// FieldEnv returns a variable with a field of the pod.
func FieldEnv(name, field string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: field}}}
}

// Literal keeps the kubelet from reading $(NAME) in an argument as a variable.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Finish gives a pod the settings that all have, and an emptyDir for each mount that has no volume.
func Finish(pod *corev1.PodSpec) {
	pod.EnableServiceLinks = new(false)
	pod.SecurityContext = &corev1.PodSecurityContext{
		FSGroup: new(int64(User)), FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	has := map[string]bool{}
	for _, volume := range pod.Volumes {
		has[volume.Name] = true
	}
	for _, name := range Mounted(pod) {
		if !has[name] {
			pod.Volumes = append(pod.Volumes,
				corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		}
	}
}

// Mounted returns the volumes that a pod's containers use, each once.
func Mounted(pod *corev1.PodSpec) (names []string) {
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, mount := range container.VolumeMounts {
			add(mount.Name)
		}
		for _, device := range container.VolumeDevices {
			add(device.Name)
		}
	}
	return names
}
