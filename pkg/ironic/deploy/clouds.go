package deploy

import (
	"encoding/pem"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/crypto/x509roots/fallback/bundle"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// The keys of the published Secret, and the entry of its clouds.yaml that works inside the cluster.
const (
	CloudsKey = "clouds.yaml"
	CACertKey = "cacert"
	// ServerNameKey holds a name in the certificate, for a client that comes by another.
	ServerNameKey = "server-name"
	CloudName     = "ironic"
)

// clientDir is where the openstack client looks for clouds.yaml, so the Secret works when it is mounted there.
const clientDir = "/etc/openstack/"

type cloudEntry struct {
	AuthType string `yaml:"auth_type"`
	Auth     struct {
		AuthURL      string `yaml:"auth_url,omitempty"`
		Endpoint     string `yaml:"endpoint,omitempty"`
		Username     string `yaml:"username"`
		Password     string `yaml:"password"`
		UserDomainID string `yaml:"user_domain_id,omitempty"`
		SystemScope  string `yaml:"system_scope,omitempty"`
	} `yaml:"auth"`
	Endpoint string `yaml:"baremetal_endpoint_override"`
	Region   string `yaml:"region_name,omitempty"`
	CACert   string `yaml:"cacert,omitempty"`
	Insecure bool   `yaml:"insecure,omitempty"`
}

// CloudsSecretName names the published Secret.
func (i *Ironic) CloudsSecretName() string { return i.partName("clouds") }

// CloudsSecret returns the Secret with a clouds.yaml, which has an entry for each way to the API.
func (i *Ironic) CloudsSecret() (*corev1.Secret, error) {
	certificate := i.certificate(ComponentAPI)
	data := map[string][]byte{ServerNameKey: []byte(strings.Replace(certificate.Names[0], "*", "ironic", 1))}
	entry := i.cloudEntry()
	if ca := i.trusted(certificate); len(ca) > 0 {
		data[CACertKey], entry.CACert = ca, clientDir+CACertKey
	}
	clouds := map[string]cloudEntry{}
	for suffix, host := range map[string]string{
		"": i.serviceHost(), "-provisioning": i.provisioningHost(),
		"-internal": i.balancerHost(v1alpha1.EndpointInternal), "-public": i.balancerHost(v1alpha1.EndpointPublic),
	} {
		entry.Endpoint = i.apiURL(host)
		if i.Spec.Keystone == nil {
			entry.Auth.Endpoint = entry.Endpoint
		}
		if host != "" {
			clouds[CloudName+suffix] = entry
		}
	}
	var err error
	data[CloudsKey], err = yaml.Marshal(map[string]map[string]cloudEntry{"clouds": clouds})
	return &corev1.Secret{ObjectMeta: i.meta(i.CloudsSecretName(), "clouds"), Type: corev1.SecretTypeOpaque, Data: data}, err
}

// trusted returns the CAs of Ironic and Keystone. The openstack client trusts no others beside them,
// so if one is private and the other public, the public ones are added.
func (i *Ironic) trusted(certificate Certificate) []byte {
	ca := slices.Concat(certificate.CA, cleanPEM([]byte(i.Keystone.CACert)))
	if len(ca) > 0 && (certificate.CA == nil || i.Keystone.CACert == "" && strings.HasPrefix(i.Keystone.AuthURL, "https:")) {
		ca = append(ca, publicCAs()...)
	}
	return ca
}

func publicCAs() (all []byte) {
	for root := range bundle.Roots() {
		all = append(all, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
	}
	return all
}

func (i *Ironic) cloudEntry() (entry cloudEntry) {
	auth, keystone := &entry.Auth, i.Spec.Keystone
	if keystone == nil {
		entry.AuthType, auth.Username, auth.Password = "http_basic", i.apiLogin().Username, i.apiLogin().Password
		return entry
	}
	entry.AuthType, entry.Region, entry.Insecure = "password", i.Keystone.Region, i.Keystone.Insecure
	auth.AuthURL, auth.Username, auth.Password = i.Keystone.AuthURL, string(keystone.ServiceUser), i.Keys.ServicePassword()
	auth.UserDomainID, auth.SystemScope = openstack.ServiceDomain, "all"
	return entry
}
