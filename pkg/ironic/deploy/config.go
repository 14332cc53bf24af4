package deploy

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ironstack/ironstack/pkg/openstack"
)

// Where things are in the pods.
const (
	configDir = "/etc/ironstack"
	dataDir   = "/var/lib/ironic"
	httpRoot  = dataDir + "/http"
	// loaderDir gets a copy of the EFI partition in the default image, so that other images have it too.
	loaderDir  = dataDir + "/loader"
	bundledESP = "/usr/share/ironstack/esp.img"
	sqliteDir  = "/var/lib/sqlite"
	ramdiskDir = "/var/lib/ramdisk"
	cacheDir   = "/var/cache/ramdisk"
	ipxeDir    = "/usr/lib/ipxe"
	// Ironic's API listens on apiSocket alone, so nothing gets past the proxy.
	socketDir = "/run/ironic"
	apiSocket = socketDir + "/api.sock"
)

// The files in configDir. Ironic reads the first four in this order, and the last that sets a key wins.
const (
	defaultsFile = "ironic.conf"
	customFile   = "custom.conf"
	groupFile    = "group.conf"
	accessFile   = "access.conf"

	certFile        = "tls.crt"
	keyFile         = "tls.key"
	htpasswdFile    = "htpasswd"
	rpcHtpasswdFile = "rpc-" + htpasswdFile
	rpcCAFile       = "rpc-ca.crt"
	databaseCAFile  = "database-ca.crt"
	keystoneCAFile  = "keystone-ca.crt"
	dnsmasqFile     = "dnsmasq.conf"
	imageTokenFile  = "image-token"
)

func inConfig(file string) string { return configDir + "/" + file }

func number(n int32) string { return strconv.Itoa(int(n)) }

// defaults are the settings that a user may change.
func (i *Ironic) defaults(component string) (f ini) {
	if i.Spec.Database != nil && component == ComponentAPI {
		// A conductor that stops goes on answering for a little under the default of 15 s. The API must have noticed by then.
		f.set("DEFAULT", "hash_ring_reset_interval", "5")
	} else {
		// A conductor hard-links a live ISO from its cache into this folder, so both are on one volume.
		f.set("DEFAULT", "tempdir", dataDir)
	}
	f.set("DEFAULT",
		"use_stderr", "true",
		"state_path", dataDir,
		"grub_config_path", "EFI/debian/grub.cfg",
		"enabled_hardware_types", "ipmi,redfish,idrac",
		"enabled_boot_interfaces", "ipxe,http-ipxe,redfish-virtual-media,redfish-https,idrac-redfish-virtual-media",
		"enabled_deploy_interfaces", "direct,ramdisk",
		"enabled_management_interfaces", "ipmitool,redfish,idrac-redfish",
		"enabled_power_interfaces", "ipmitool,redfish",
		"enabled_network_interfaces", "noop")
	f.set("api", "api_workers", "1")
	f.set("agent", "certificates_path", dataDir+"/agent-certificates", "deploy_logs_local_path", dataDir+"/agent-logs")
	f.set("conductor",
		"deploy_kernel", "file://"+ramdiskDir+"/kernel",
		"deploy_ramdisk", "file://"+ramdiskDir+"/initramfs",
		"bootloader", "file://"+loaderDir+"/"+path.Base(bundledESP),
		"file_url_allowed_paths", ramdiskDir+","+loaderDir,
		// Otherwise Ironic switches a fenced host back on.
		"force_power_state_during_sync", "false")
	if i.Spec.Database != nil {
		// Until a dead conductor times out, its hosts cannot be reached.
		f.set("conductor", "heartbeat_interval", "5", "heartbeat_timeout", "30")
	}
	f.set("deploy",
		"http_root", httpRoot,
		"http_url", i.imageURL(i.bootHost()),
		"iso_master_path", dataDir+"/cache/iso")
	if external := string(i.Spec.Networking.ExternalIP); external != "" {
		f.set("deploy", "external_http_url", i.imageURL(external), "external_callback_url", i.apiURL(external))
	}
	f.set("dhcp", "dhcp_provider", "none")
	// Ironic's links then have the scheme and the host that the client used. The proxy drops a client's own such headers.
	f.set("oslo_middleware", "enable_proxy_headers_parsing", "true")
	f.set("nova", "send_power_notifications", "false")
	// Ironic hard-links from its caches into http_root, so all share one volume.
	f.set("pxe", "tftp_root", dataDir+"/tftp", "tftp_master_path", dataDir+"/cache/boot",
		"instance_master_path", dataDir+"/cache/images", "images_path", dataDir+"/images")
	f.set("redfish", "use_swift", "false")
	f.set("service_catalog", "endpoint_override", i.apiURL(i.bootHost()))
	return append(f, i.agentDefaults()...)
}

// access are the settings that keep the way in shut, and that the pods and Services count on.
func (i *Ironic) access(component string) (f ini) {
	if i.Spec.Keystone == nil {
		f.set("DEFAULT", "auth_strategy", "http_basic", "http_basic_auth_user_file", inConfig(htpasswdFile))
	} else {
		f.set("DEFAULT", "auth_strategy", "keystone")
	}
	if i.Spec.Database == nil {
		f.set("DEFAULT", "rpc_transport", "none", "host", i.Name+"."+i.Namespace)
	} else {
		f.set("DEFAULT", "rpc_transport", "json-rpc")
		f.set("json_rpc", "host_ip", anyAddress(i.IPv6), "port", number(rpcPort), "use_ssl", "true", "cafile",
			inConfig(rpcCAFile), "insecure", "false",
			"auth_strategy", "http_basic", "http_basic_auth_user_file", inConfig(rpcHtpasswdFile),
			"auth_type", "http_basic", "username", generatedUser, "password", i.Keys.text(rpcPasswordKey))
	}
	f.set("api", "unix_socket", apiSocket, "unix_socket_mode", "0666", "enable_ssl_api", "false")
	f.set("ssl", "cert_file", inConfig(certFile), "key_file", inConfig(keyFile))
	if i.Spec.Keystone != nil && component == ComponentAPI {
		f = append(f, i.tokenCheck()...)
	}
	return append(f, i.database()...)
}

func (i *Ironic) servesIPv6() bool {
	return i.IPv6 || slices.ContainsFunc(i.apiHosts(), func(host string) bool { return strings.Contains(host, ":") })
}

// anyAddress avoids "::" where it can, because a kernel may have no IPv6.
func anyAddress(ipv6 bool) string {
	if ipv6 {
		return "::"
	}
	return "0.0.0.0"
}

func (i *Ironic) tokenCheck() (f ini) {
	const section = "keystone_authtoken"
	f.set(section, "auth_type", "password", "auth_url", i.Keystone.AuthURL, "www_authenticate_uri", i.Keystone.AuthURL,
		"username", string(i.Spec.Keystone.ServiceUser), "password", i.Keys.ServicePassword(), "project_name",
		string(i.Spec.Keystone.ServiceProject),
		"user_domain_id", openstack.ServiceDomain, "project_domain_id", openstack.ServiceDomain,
		"interface", i.Keystone.Interface, "insecure", strconv.FormatBool(i.Keystone.Insecure),
		"delay_auth_decision", "false", "service_token_roles_required", "true")
	if i.Keystone.Region != "" {
		f.set(section, "region_name", i.Keystone.Region)
	}
	if i.Keystone.CACert != "" {
		f.set(section, "cafile", inConfig(keystoneCAFile))
	}
	return f
}

// customConfig returns a user's INI text. What it says of access would be overridden in silence, so that is refused.
func (i *Ironic) customConfig(text string) ([]byte, error) {
	clean, keys, err := readINI(text)
	if err != nil {
		return nil, fmt.Errorf("customServiceConfig: %w", err)
	}
	fixed := append(i.access(ComponentAPI), setting{section: "DEFAULT", key: "host"}, setting{section: "conductor", key: "conductor_group"},
		setting{section: "api", key: "host_ip"}, setting{section: "api", key: "port"})
	for _, key := range keys {
		if slices.ContainsFunc(fixed, func(own setting) bool { return strings.EqualFold(own.section, key.section) && own.key == key.key }) {
			return nil, fmt.Errorf("customServiceConfig: [%s] %s follows from the spec, and cannot be set here", key.section, key.key)
		}
	}
	return clean, nil
}
