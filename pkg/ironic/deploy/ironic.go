// Package deploy renders an Ironic's configuration and Kubernetes objects. It calls nothing.
package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/workload"
)

// Ironic is an Ironic with all that was looked up for it. What needs only the spec works without the rest.
type Ironic struct {
	*v1alpha1.Ironic
	Images workload.Images

	// RouterID announces the provisioning address.
	RouterID int32
	// IPv6 says that the cluster's network reaches the pods by IPv6.
	IPv6 bool
	// Balancers are the addresses that the LoadBalancer Services have, each an IP address or a name.
	Balancers map[v1alpha1.EndpointInterface][]string

	// Login and Certificate are the user's own, if the spec names them.
	Login       *Login
	Certificate *Certificate
	// DatabaseLogin, DatabaseCA and Keystone are set if the spec has a use for them.
	DatabaseLogin Login
	DatabaseCA    []byte
	Keystone      config.Keystone

	Keys Keys
}

// The parts of an Ironic, as their component label names them.
const (
	ComponentAPI       = "api"
	ComponentConductor = "conductor"
	ComponentSchema    = "schema"
	ComponentData      = "data"
)

const rpcPort = 8089

// Check finds what the API server's rules cannot.
func (i *Ironic) Check() error {
	if _, err := metav1.LabelSelectorAsSelector(i.Spec.AllowedNamespaces.Selector); err != nil {
		return fmt.Errorf("allowedNamespaces.selector: %w", err)
	}
	if address := i.Address(); address.IsValid() && (!keepalived.Announceable(address.Addr()) || isEdge(address.Masked(), address.Addr())) {
		return fmt.Errorf("networking.ipAddress: %s cannot be the address of a server", address)
	}
	if i.Spec.Database != nil && i.imagePort() == rpcPort {
		return fmt.Errorf("networking.imageServerPort: the conductors need %d for themselves", rpcPort)
	}
	if _, err := i.dhcpRanges(); err != nil {
		return fmt.Errorf("networking.dhcp: %w", err)
	}
	if err := i.checkHostNetworks(); err != nil {
		return err
	}
	_, err := i.customConfig(i.Spec.CustomServiceConfig)
	for _, group := range i.Spec.Conductors {
		if _, problem := i.customConfig(group.CustomServiceConfig); problem != nil {
			err = errors.Join(err, fmt.Errorf("conductor group %q: %w", group.ConductorGroup, problem))
		}
	}
	return errors.Join(err, i.checkOverrides())
}

// Address returns the provisioning address, which is not valid if there is none.
func (i *Ironic) Address() netip.Prefix {
	address, _ := netip.ParsePrefix(string(i.Spec.Networking.IPAddress))
	return address
}

func (i *Ironic) apiPort() int32   { return int32(cmp.Or(i.Spec.Networking.APIPort, 6385)) }
func (i *Ironic) imagePort() int32 { return int32(cmp.Or(i.Spec.Networking.ImageServerPort, 6180)) }
func (i *Ironic) image() string    { return cmp.Or(string(i.Spec.Image), i.Images.Ironic) }

// serviceHost and conductorDomain need no cluster domain: a pod's search path adds it.
func (i *Ironic) serviceHost() string { return i.Name + "." + i.Namespace + ".svc" }
func (i *Ironic) conductorDomain() string {
	return i.partName(ComponentConductor) + "." + i.Namespace + ".svc"
}

func (i *Ironic) partName(part string) string { return i.Name + "-" + part }

func (i *Ironic) meta(name, component string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: i.Namespace, Name: name, Labels: i.labels(component)}
}

func (i *Ironic) labels(component string) map[string]string {
	return map[string]string{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy, v1alpha1.IronicLabel: i.Name, v1alpha1.ComponentLabel: component}
}

// balancerHost returns the name or address by which a LoadBalancer Service is known, if the Ironic has it.
func (i *Ironic) balancerHost(visibility v1alpha1.EndpointInterface) string {
	for _, endpoint := range i.Spec.ExternalEndpoints {
		if endpoint.Endpoint == visibility {
			return cmp.Or(append([]string{string(endpoint.Hostname)}, i.Balancers[visibility]...)...)
		}
	}
	return ""
}

func (i *Ironic) provisioningHost() string {
	if !i.Address().IsValid() {
		return ""
	}
	return i.Address().Addr().String()
}

// bootHost is where hosts reach Ironic.
func (i *Ironic) bootHost() string {
	return cmp.Or(i.provisioningHost(), string(i.Spec.Networking.ExternalIP), i.balancerHost(v1alpha1.EndpointInternal), i.serviceHost())
}

// apiHosts are all that the API's certificate must name.
func (i *Ironic) apiHosts() []string {
	hosts := []string{i.serviceHost(), i.serviceHost() + ".cluster.local", i.provisioningHost(), string(i.Spec.Networking.ExternalIP)}
	for _, endpoint := range i.Spec.ExternalEndpoints {
		hosts = append(append(hosts, string(endpoint.Hostname)), i.Balancers[endpoint.Endpoint]...)
	}
	return slices.DeleteFunc(hosts, func(host string) bool { return host == "" })
}

func hostPort(host string, port int32) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }

func (i *Ironic) apiURL(host string) string   { return "https://" + hostPort(host, i.apiPort()) }
func (i *Ironic) imageURL(host string) string { return "http://" + hostPort(host, i.imagePort()) }

// CatalogURLs returns the endpoints to register in Keystone, by their interfaces.
func (i *Ironic) CatalogURLs() map[string]string {
	internal := cmp.Or(i.balancerHost(v1alpha1.EndpointInternal), i.serviceHost())
	public := cmp.Or(i.balancerHost(v1alpha1.EndpointPublic), i.balancerHost(v1alpha1.EndpointInternal), i.bootHost())
	return map[string]string{string(v1alpha1.EndpointInternal): i.apiURL(internal), string(v1alpha1.EndpointPublic): i.apiURL(public)}
}

// UserSecrets returns the names of the Secrets that the pods' settings are read from.
func (i *Ironic) UserSecrets() []v1alpha1.ObjectName {
	names := []v1alpha1.ObjectName{i.Spec.APICredentialsName}
	if tls := i.Spec.TLS; tls != nil {
		names = append(names, tls.CertificateName)
	}
	if database := i.Spec.Database; database != nil {
		names = append(names, database.CredentialsName, database.TLSCertificateName)
	}
	return names
}
