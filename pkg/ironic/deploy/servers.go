package deploy

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ironstack/ironstack/pkg/workload"
)

// addProxy puts the server in front of Ironic's API that keeps the agent's routes for agents.
func (i *Ironic) addProxy(pod *corev1.PodSpec, config *corev1.Secret) {
	container := workload.Helped(proxyContainer, i.Images.Ironic, "api-proxy",
		"--listen="+hostPort(anyAddress(i.servesIPv6()), i.apiPort()),
		"--socket="+apiSocket, "--cert="+inConfig(certFile), "--key="+inConfig(keyFile))
	i.admit(&container, i.agentNetworks(), "agentCIDRs")
	mount(&container, socketVolume, socketDir)
	mountFiles(pod, &container, proxyConfigVolume, config, certFile, keyFile)
	pod.Containers = append(pod.Containers, container)
}

func (i *Ironic) imageServer(host string) corev1.Container {
	container := workload.Helped(imagesContainer, i.Images.Ironic, "images", "--listen="+hostPort(host, i.imagePort()), "--ipxe="+ipxeDir)
	container.Ports = []corev1.ContainerPort{{Name: imagePortName, ContainerPort: i.imagePort()}}
	return container
}

func serveOwnFiles(container *corev1.Container) {
	container.Command = append(container.Command, "--root="+httpRoot)
	mountReadOnly(container, dataVolume, dataDir)
}

// addHostsImages adds the image server that hosts and BMCs use. One that has no conductor in its pod relays from the conductors.
func (i *Ironic) addHostsImages(pod *corev1.PodSpec, config *corev1.Secret) {
	network, listen := i.Spec.Networking, ""
	if network.Interface != "" && network.ExternalIP == "" {
		listen = i.provisioningHost()
	}
	container := i.imageServer(listen)
	i.admit(&container, i.imageNetworks(), "agentCIDRs or bmcCIDRs")
	if network.Interface != "" && i.apiReplicas() == 1 {
		// The only pod is of no use to hosts until its node has the address.
		at := &corev1.TCPSocketAction{Host: i.provisioningHost(), Port: intstr.FromString(imagePortName)}
		container.ReadinessProbe = &corev1.Probe{
			ProbeHandler: corev1.ProbeHandler{TCPSocket: at}, PeriodSeconds: 2, TimeoutSeconds: 2, FailureThreshold: 5,
		}
	}
	if i.Spec.Database == nil {
		serveOwnFiles(&container)
	} else {
		container.Command = append(container.Command, "--conductors="+hostPort(i.conductorDomain(), i.imagePort()),
			"--ca="+inConfig(rpcCAFile), "--token="+inConfig(imageTokenFile))
		mountFiles(pod, &container, imagesConfigVolume, config, rpcCAFile, imageTokenFile)
	}
	pod.Containers = append(pod.Containers, container)
}

// addConductorImages adds the image server of a conductor, which serves only the API's pods.
func (i *Ironic) addConductorImages(pod *corev1.PodSpec, config *corev1.Secret) {
	container := i.imageServer("")
	container.Command = append(container.Command, "--cert="+inConfig(certFile), "--key="+inConfig(keyFile),
		"--token="+inConfig(imageTokenFile))
	serveOwnFiles(&container)
	mountFiles(pod, &container, imagesConfigVolume, config, certFile, keyFile, imageTokenFile)
	pod.Containers = append(pod.Containers, container)
}

// mountFiles gives a container that strangers can reach only the files that it needs.
func mountFiles(pod *corev1.PodSpec, container *corev1.Container, volume string, config *corev1.Secret, files ...string) {
	var only []corev1.KeyToPath
	for _, file := range files {
		only = append(only, corev1.KeyToPath{Key: file, Path: file})
	}
	mountReadOnly(container, volume, configDir)
	pod.Volumes = append(pod.Volumes, secretVolume(volume, config, only...))
}
