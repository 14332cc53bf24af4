// Package cloudprovider renders what a workload cluster needs to run cloud-provider-openstack and Cinder CSI,
// and recognizes what that cloud provider makes in a cloud. It calls nothing.
package cloudprovider

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/openstack"
)

// Config is a cloud.conf.
type Config struct {
	Login openstack.Login
	// NodeCIDRs are the cluster's subnets. A Node's addresses in them come before its others.
	NodeCIDRs []string
	// LoadBalancer is nil if Services are not to be served.
	LoadBalancer *LoadBalancer
}

// LoadBalancer says how the load balancers of Services are made. The cloud provider works out an ID that is empty.
type LoadBalancer struct {
	Provider, SubnetID, FloatingNetworkID string
	// Internal is for a cluster that has no way to a floating IP.
	Internal bool
	// NodePortsOpen says that the nodes already let their own subnets reach the node ports.
	NodePortsOpen bool
	// HasHosts says that some Nodes are not instances.
	HasHosts bool
}

// Providers of Octavia.
const (
	Amphora = "amphora"
	ovn     = "ovn"
)

// Render returns the file. Its errors quote no value.
func (c Config) Render() ([]byte, error) {
	w, login := &writer{}, c.Login
	w.section("Global")
	w.text("auth-url", login.AuthURL)
	w.text("region", login.Region)
	w.text("os-endpoint-type", login.Interface)
	w.flag("tls-insecure", login.Insecure)
	w.text("user-id", login.UserID)
	w.text("username", login.UserName)
	w.text("user-domain-id", login.UserDomainID)
	w.text("user-domain-name", login.UserDomainName)
	w.text("password", login.Password)
	w.text("tenant-id", login.ProjectID)
	w.text("trust-id", login.TrustID)
	w.text("application-credential-id", login.ApplicationCredentialID)
	w.text("application-credential-name", login.ApplicationCredentialName)
	w.text("application-credential-secret", login.ApplicationCredentialSecret)

	w.section("Networking")
	w.text("address-sort-order", strings.Join(c.NodeCIDRs, ","))

	w.section("LoadBalancer")
	w.flag("enabled", c.LoadBalancer != nil)
	if c.LoadBalancer != nil {
		c.LoadBalancer.write(w)
	}
	if w.err != nil {
		return nil, w.err
	}
	return []byte(w.file.String()), nil
}

func (l *LoadBalancer) write(w *writer) {
	w.text("lb-provider", l.Provider)
	if l.Provider == ovn {
		// It is the only method that ovn has.
		w.text("lb-method", "SOURCE_IP_PORT")
	}
	w.text("subnet-id", l.SubnetID)
	w.text("floating-network-id", l.FloatingNetworkID)
	w.flag("internal-lb", l.Internal)
	// Kubernetes keeps a dead Node among the members, so only a monitor takes it out.
	w.flag("create-monitor", true)
	// ovn passes on the client's address, so a node port must be open to each Service's own clients.
	managesGroups := l.Provider == ovn || !l.NodePortsOpen
	w.flag("manage-security-groups", managesGroups)
	if managesGroups && l.HasHosts {
		// One member that is no instance would fail the whole Service. The cloud provider gives this label to instances only.
		w.text("node-selector", corev1.LabelInstanceTypeStable)
	}
}

// writer writes gcfg's format, and keeps the first problem.
type writer struct {
	file strings.Builder
	err  error
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

func (w *writer) section(name string) { fmt.Fprintf(&w.file, "[%s]\n", name) }

func (w *writer) flag(key string, value bool) { fmt.Fprintf(&w.file, "%s = %t\n", key, value) }

// text leaves out an empty value. In quotes, gcfg takes #, ; and outer spaces as they are.
func (w *writer) text(key, value string) {
	switch {
	case value == "":
	case strings.ContainsAny(value, "\r\x00") || !utf8.ValidString(value):
		// gcfg would drop the first in silence, and refuse the file for the others.
		w.err = cmp.Or(w.err,
			fmt.Errorf("%s has a carriage return, a zero byte or bytes that are not UTF-8, which a cloud.conf cannot hold", key))
	default:
		fmt.Fprintf(&w.file, "%s = \"%s\"\n", key, escaper.Replace(value))
	}
}
