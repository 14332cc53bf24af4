package deploy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ironstack/ironstack/pkg/workload"
)

// The names of containers and volumes, which overrides refer to.
const (
	ironicContainer, imagesContainer, dnsmasqContainer = "ironic", "images", "dnsmasq"
	ramdiskContainer, proxyContainer                   = "ramdisk", "api-proxy"
	// SchemaContainer runs the migrations, in a Job or as an init container.
	SchemaContainer = "schema"

	configVolume, dnsmasqConfigVolume = "config", "dnsmasq-config"
	dataVolume, sqliteVolume          = "data", "sqlite"
	ramdiskVolume, cacheVolume        = "ramdisk", "ramdisk-cache"
	socketVolume, proxyConfigVolume   = "api-socket", "api-proxy-config"
	imagesConfigVolume                = "images-config"
)

// multusInterface is the pod's interface on provisionNetwork.
const multusInterface = "provision0"

func (i *Ironic) provisioningInterface() string {
	return cmp.Or(string(i.Spec.Networking.Interface), multusInterface)
}

// LacksAddress reports whether all that keeps a pod from being ready is that the provisioning address does not answer.
func LacksAddress(pod *corev1.Pod) bool {
	unready := slices.DeleteFunc(slices.Clone(pod.Status.ContainerStatuses),
		func(status corev1.ContainerStatus) bool { return status.Ready })
	return pod.Spec.HostNetwork && len(unready) == 1 && unready[0].Name == imagesContainer && unready[0].State.Running != nil
}

func mount(container *corev1.Container, volume, path string) {
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: path})
}

func mountReadOnly(container *corev1.Container, volume, path string) {
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: path, ReadOnly: true})
}

func configArgs(files ...string) (args []string) {
	for _, file := range files {
		args = append(args, "--config-file="+inConfig(file))
	}
	return args
}

// withConfig gives a container of Ironic's image what each of its programs needs.
func (i *Ironic) withConfig(container corev1.Container) corev1.Container {
	// The image need not know the user, and some libraries ask for its name.
	container.Env = []corev1.EnvVar{{Name: "USER", Value: "ironic"}, {Name: "HOME", Value: "/tmp"}, {Name: "LANG", Value: "C.UTF-8"}}
	mountReadOnly(&container, configVolume, configDir)
	mount(&container, "tmp", "/tmp")
	if i.Spec.Database == nil {
		mount(&container, sqliteVolume, sqliteDir)
	}
	return container
}

// ironic returns the container of one of Ironic's servers, which is probed at its port.
func (i *Ironic) ironic(program string, port corev1.ContainerPort, probe corev1.ProbeHandler, files ...string) corev1.Container {
	container := i.withConfig(workload.Container(ironicContainer, i.image(), append([]string{program}, configArgs(files...)...)...))
	container.Resources, container.Ports = workload.Requests("100m", "192Mi"), []corev1.ContainerPort{port}
	container.StartupProbe = &corev1.Probe{ProbeHandler: probe, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: 300}
	container.ReadinessProbe = &corev1.Probe{ProbeHandler: probe, PeriodSeconds: 10, TimeoutSeconds: 10}
	// A restart fails the deployments in flight, so it waits out a long stall.
	container.LivenessProbe = &corev1.Probe{ProbeHandler: probe, PeriodSeconds: 30, TimeoutSeconds: 20, FailureThreshold: 6}
	return container
}

// api declares the port that the proxy opens, so that its probes can name it.
func (i *Ironic) api() corev1.Container {
	program := "ironic"
	if i.Spec.Database != nil {
		program = "ironic-api"
	}
	probe := corev1.ProbeHandler{
		HTTPGet: &corev1.HTTPGetAction{Scheme: corev1.URISchemeHTTPS, Port: intstr.FromString(apiPortName), Path: "/"},
	}
	container := i.ironic(program, corev1.ContainerPort{Name: apiPortName, ContainerPort: i.apiPort()}, probe, defaultsFile,
		customFile, accessFile)
	mount(&container, socketVolume, socketDir)
	if i.Spec.Database == nil {
		withStorage(&container)
	}
	return container
}

func (i *Ironic) conductor(group string) corev1.Container {
	probe := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString(rpcPortName)}}
	container := i.ironic("ironic-conductor", corev1.ContainerPort{Name: rpcPortName, ContainerPort: rpcPort}, probe,
		defaultsFile, customFile, groupFile, accessFile)
	// The API dials a conductor by its host, which is the one setting that differs between the pods of a group.
	container.Env = append(container.Env, workload.FieldEnv("POD_NAME", "metadata.name"),
		corev1.EnvVar{Name: "OS_DEFAULT__HOST", Value: "$(POD_NAME)." + i.conductorDomain()},
		corev1.EnvVar{Name: "OS_CONDUCTOR__CONDUCTOR_GROUP", Value: group})
	withStorage(&container)
	return container
}

func withStorage(container *corev1.Container) {
	mount(container, dataVolume, dataDir)
	mountReadOnly(container, ramdiskVolume, ramdiskDir)
}

func (i *Ironic) dnsmasq() corev1.Container {
	container := workload.Helped(dnsmasqContainer, i.Images.Ironic, "dhcp",
		"--config="+inConfig(dnsmasqFile), "--interface="+i.provisioningInterface(), "--address="+i.provisioningHost())
	workload.AsRoot(&container, "NET_ADMIN", "NET_BIND_SERVICE", "NET_RAW")
	mount(&container, dnsmasqContainer, workload.RunDir)
	return container
}

func (i *Ironic) keepalived() corev1.Container {
	options := i.Spec.Networking.Keepalived
	container := workload.Keepalived(cmp.Or(string(options.Image), i.Images.Keepalived), "vip",
		"--interface="+i.provisioningInterface(), "--address="+i.Address().String(), "--router-id="+number(i.RouterID),
		"--advert-interval="+(time.Duration(options.AdvertIntervalMilliseconds)*time.Millisecond).String(),
		"--health-url="+i.apiURL("127.0.0.1"))
	if options.RouterID != 0 {
		container.Command = append(container.Command, "--pinned")
	}
	if i.apiReplicas() == 1 {
		container.Command = append(container.Command, "--fallback-source=$(POD_IP)")
		container.Env = []corev1.EnvVar{workload.FieldEnv("POD_IP", "status.podIP")}
	}
	return container
}

// ClashesWith reports whether a pod announces another address under this Ironic's router ID, so that no new pod could stand beside it.
func (i *Ironic) ClashesWith(pod corev1.Pod) bool {
	old := findContainer(&pod.Spec, "keepalived")
	return old != nil && slices.Contains(old.Command, "--router-id="+number(i.RouterID)) &&
		!slices.Contains(old.Command, "--address="+i.Address().String())
}

// ramdisk returns the init container that provides the agent, unless that is switched off.
func (i *Ironic) ramdisk() []corev1.Container {
	spec := i.Spec.DeployRamdisk
	if spec.DisableDownloader {
		return nil
	}
	container := workload.Helped(ramdiskContainer, i.Images.Ramdisk, "ramdisk", "--dir="+ramdiskDir)
	mount(&container, ramdiskVolume, ramdiskDir)
	if spec.Kernel == nil || spec.Initramfs == nil {
		return []corev1.Container{container}
	}
	container.Image = i.Images.Ironic
	container.Command = append(container.Command,
		"--kernel-url="+workload.Literal(spec.Kernel.URL), "--kernel-checksum="+strings.ToLower(spec.Kernel.Checksum),
		"--initramfs-url="+workload.Literal(spec.Initramfs.URL), "--initramfs-checksum="+strings.ToLower(spec.Initramfs.Checksum))
	if spec.CacheHostPath != "" ||
		slices.ContainsFunc(i.Spec.Overrides.Volumes, func(volume corev1.Volume) bool { return volume.Name == cacheVolume }) {
		container.Command = append(container.Command, "--cache="+cacheDir)
		mount(&container, cacheVolume, cacheDir)
	}
	if spec.CacheHostPath != "" {
		// The kubelet makes the folder for root alone.
		workload.AsRoot(&container)
	}
	return []corev1.Container{container}
}

func (i *Ironic) schema(args ...string) corev1.Container {
	container := i.withConfig(
		workload.Helped(SchemaContainer, i.image(), slices.Concat([]string{"schema"}, configArgs(accessFile), args)...))
	container.Resources = workload.Requests("100m", "128Mi")
	return container
}
