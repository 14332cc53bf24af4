package deploy

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// The annotations of MetalLB 0.14.9 and later.
const (
	metalLBPool      = "metallb.io/address-pool"
	metalLBAddresses = "metallb.io/loadBalancerIPs"
	metalLBSharing   = "metallb.io/allow-shared-ip"
)

// The names of the ports. The Services refer to them, so they reach old and new pods while a port changes.
const apiPortName, imagePortName, rpcPortName = "api", "images", "rpc"

func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Port: port, TargetPort: intstr.FromString(name), Protocol: corev1.ProtocolTCP}
}

// Service returns the API's Service inside the cluster.
func (i *Ironic) Service() *corev1.Service {
	return &corev1.Service{ObjectMeta: i.meta(i.Name, ComponentAPI), Spec: corev1.ServiceSpec{
		Selector: i.labels(ComponentAPI),
		Ports:    []corev1.ServicePort{servicePort(apiPortName, i.apiPort()), servicePort(imagePortName, i.imagePort())},
	}}
}

// ConductorService returns the Service that gives each conductor its name. A conductor is called as soon as it has registered.
func (i *Ironic) ConductorService() *corev1.Service {
	return &corev1.Service{ObjectMeta: i.meta(i.partName(ComponentConductor), ComponentConductor), Spec: corev1.ServiceSpec{
		Selector: i.labels(ComponentConductor), ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true,
		Ports: []corev1.ServicePort{servicePort(rpcPortName, rpcPort)},
	}}
}

// Balancer returns the LoadBalancer Service of an endpoint. An annotation with no value is one that it must not have.
func (i *Ironic) Balancer(endpoint v1alpha1.ExternalEndpoint) *corev1.Service {
	service := i.Service()
	service.Name, service.Spec.Type = i.partName(string(endpoint.Endpoint)), corev1.ServiceTypeLoadBalancer
	if endpoint.Endpoint == v1alpha1.EndpointPublic {
		// The image server has no login.
		service.Spec.Ports = service.Spec.Ports[:1]
	}
	if i.servesHosts(endpoint) {
		// Otherwise a host would seem to be the node that passes it on.
		service.Spec.ExternalTrafficPolicy = corev1.ServiceExternalTrafficPolicyLocal
	}
	if endpoint.KeepalivedGroup != "" || endpoint.IPAddressPool != "" {
		// Neither needs node ports, as a cloud's load balancer may.
		service.Spec.AllocateLoadBalancerNodePorts = new(false)
	}
	var addresses []string
	for _, text := range endpoint.LoadBalancerIPs {
		addresses = append(addresses, string(text))
	}
	// Without a family of its own, the Service has the cluster's first.
	switch {
	case len(addresses) > 1:
		service.Spec.IPFamilyPolicy = new(corev1.IPFamilyPolicyRequireDualStack)
	case len(addresses) == 1 && strings.Contains(addresses[0], ":"):
		service.Spec.IPFamilies = []corev1.IPFamily{corev1.IPv6Protocol}
	case len(addresses) == 1:
		service.Spec.IPFamilies = []corev1.IPFamily{corev1.IPv4Protocol}
	}
	service.Annotations = map[string]string{
		metalLBPool: string(endpoint.IPAddressPool), metalLBAddresses: "", metalLBSharing: "",
		v1alpha1.KeepalivedGroupAnnotation: string(endpoint.KeepalivedGroup), v1alpha1.AddressesAnnotation: "",
	}
	if endpoint.KeepalivedGroup != "" {
		service.Spec.LoadBalancerClass = new(v1alpha1.LoadBalancerClass)
		service.Annotations[v1alpha1.AddressesAnnotation] = strings.Join(addresses, ",")
		return service
	}
	service.Annotations[metalLBAddresses] = strings.Join(addresses, ",")
	if endpoint.SharedIP {
		service.Annotations[metalLBSharing] = cmp.Or(endpoint.SharedIPKey, string(endpoint.IPAddressPool))
	}
	return service
}
