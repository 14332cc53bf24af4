package cloudprovider

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/openstack"
)

// ClusterName is a cloud provider's --cluster-name, which is all that ties its resources to a cluster. It has no underscore.
type ClusterName string

// NameFor returns a name that no other cluster has: the cloud provider finds load balancers by name alone, so two clusters
// of one name would take over each other's. It is short enough for a floating IP's description, with any Service's name.
func NameFor(cluster, mark string) ClusterName {
	const longestStem = 32
	return ClusterName(cluster[:min(len(cluster), longestStem)] + "-" + mark)
}

// A load balancer is named kube_service_<cluster>_<namespace>_<Service>, and has such a tag for each Service that uses it.
const servicePrefix = "kube_service_"

func (n ClusterName) hasService(name string) bool {
	return strings.HasPrefix(name, servicePrefix+string(n)+"_")
}

// Made reports whether the cluster's cloud provider has made a load balancer. A user's own, which a Service only uses, has another name.
func (n ClusterName) Made(balancer openstack.LoadBalancer) bool { return n.hasService(balancer.Name) }

// Shares reports whether a Service of another cluster uses a load balancer.
func (n ClusterName) Shares(balancer openstack.LoadBalancer) bool {
	return slices.ContainsFunc(balancer.Tags, func(tag string) bool { return strings.HasPrefix(tag, servicePrefix) && !n.hasService(tag) })
}

// Allocated reports whether the cluster's cloud provider has allocated a floating IP.
func (n ClusterName) Allocated(floating openstack.FloatingIP) bool {
	return strings.HasPrefix(floating.Description, "Floating IP for Kubernetes external service ") &&
		strings.HasSuffix(floating.Description, " from cluster "+string(n))
}

// MadeGroup reports whether the cluster's cloud provider has made a security group, to open a Service's node ports.
func (n ClusterName) MadeGroup(group openstack.SecurityGroup) bool {
	return strings.HasPrefix(group.Name, "lb-sg-") && strings.HasSuffix(group.Description, " Service LoadBalancer in cluster "+string(n))
}

const (
	keepAnnotation    = "loadbalancer.openstack.org/keep-floatingip"
	addressAnnotation = "loadbalancer.openstack.org/load-balancer-address"
)

// KeptAddresses returns the addresses that a Service names or asks to keep. The cloud has no trace of either wish.
func KeptAddresses(service *corev1.Service) (kept []string) {
	wanted := []string{service.Spec.LoadBalancerIP}
	if keep, _ := strconv.ParseBool(service.Annotations[keepAnnotation]); keep {
		// The status has no address where the Service asks for a host name.
		wanted = append(wanted, service.Annotations[addressAnnotation])
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			wanted = append(wanted, ingress.IP)
		}
	}
	for _, text := range wanted {
		if address, err := netip.ParseAddr(text); err == nil && address.Is4() {
			kept = append(kept, address.String())
		}
	}
	return kept
}
