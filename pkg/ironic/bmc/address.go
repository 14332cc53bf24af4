// Package bmc turns the address and the login of a management controller into what Ironic needs to drive it.
package bmc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	ipmi = "ipmi"
	// longestAddress is the limit of the API too.
	longestAddress = 512
)

// schemes holds what each scheme means to Ironic. An iLO 5 speaks plain Redfish.
var schemes = map[string]Address{
	ipmi:      {Driver: ipmi, BootInterface: "ipxe"},
	"redfish": {Driver: "redfish", BootInterface: "ipxe", RedfishInspectInterface: "redfish"},
	"redfish-virtualmedia": {
		Driver: "redfish", BootInterface: "redfish-virtual-media", RedfishInspectInterface: "redfish", VirtualMedia: true,
	},
	"redfish-uefihttp": {Driver: "redfish", BootInterface: "redfish-https", RedfishInspectInterface: "redfish"},
	"idrac-redfish":    {Driver: "idrac", BootInterface: "ipxe", RedfishInspectInterface: "idrac-redfish"},
	"idrac-virtualmedia": {
		Driver: "idrac", BootInterface: "idrac-redfish-virtual-media", RedfishInspectInterface: "idrac-redfish", VirtualMedia: true,
	},
	"ilo5-redfish": {Driver: "redfish", BootInterface: "ipxe", RedfishInspectInterface: "redfish"},
	"ilo5-virtualmedia": {
		Driver: "redfish", BootInterface: "redfish-virtual-media", RedfishInspectInterface: "redfish", VirtualMedia: true,
	},
}

var (
	defaultPorts    = map[string]uint16{ipmi: 623, "http": 80, "https": 443}
	privilegeLevels = []string{"ADMINISTRATOR", "OPERATOR", "USER", "CALLBACK"}
	// The last label holds a letter, so that a mistyped IPv4 address is not taken for a name.
	dnsName = regexp.MustCompile(`^([a-z0-9_][a-z0-9_-]*\.)*([0-9][0-9_-]*)?[a-z][a-z0-9_-]*$`)
)

// Address is where a BMC is, and how Ironic drives it.
type Address struct {
	// Driver is Ironic's hardware type.
	Driver string
	// BootInterface is Ironic's boot interface.
	BootInterface string
	// RedfishInspectInterface is the inspect interface that asks the BMC. IPMI has none.
	RedfishInspectInterface string
	// VirtualMedia is true if the BMC mounts what the host boots, which is the only way to give a live ISO a config drive.
	VirtualMedia bool

	protocol       string // ipmi, http or https
	host           string // a name, or an IP address in its usual form and without brackets
	port           uint16
	system         string
	privilegeLevel string
}

// Parse reads scheme://host[:port][/system]. An address without a scheme is IPMI.
func Parse(address string) (Address, error) {
	if len(address) > longestAddress {
		return Address{}, fmt.Errorf("the address has %d bytes, and the limit is %d", len(address), longestAddress)
	}
	// Early, so that no later error can quote a password.
	if strings.Contains(address, "@") {
		return Address{}, errors.New("the address holds a login, which belongs in the Secret")
	}
	scheme, rest, found := strings.Cut(strings.TrimSpace(address), "://")
	if !found {
		scheme, rest = ipmi, scheme
	}
	a, err := forScheme(strings.ToLower(scheme))
	if err != nil {
		return Address{}, err
	}
	rest, query, _ := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")
	if err := cmp.Or(a.setAuthority(authority), a.setSystem(path), a.setOptions(query)); err != nil {
		return Address{}, err
	}
	return a, nil
}

func forScheme(scheme string) (Address, error) {
	name, protocol, explicit := strings.Cut(scheme, "+")
	a, known := schemes[name]
	switch {
	case !known:
		return a, fmt.Errorf("the scheme %q is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
	case name == ipmi && explicit:
		return a, fmt.Errorf("ipmi takes no %q", "+"+protocol)
	case name == ipmi:
		a.protocol = ipmi
	case !explicit:
		a.protocol = "https"
	case protocol == "http" || protocol == "https":
		a.protocol = protocol
	default:
		return a, fmt.Errorf("%s takes +http or +https, not %q", name, "+"+protocol)
	}
	a.port = defaultPorts[a.protocol]
	return a, nil
}

func (a *Address) setAuthority(authority string) error {
	host := authority
	// An IPv6 address without brackets has colons, but cannot have a port.
	_, notIP := netip.ParseAddr(authority)
	if i := strings.LastIndex(authority, ":"); notIP != nil && i > strings.LastIndex(authority, "]") {
		port, err := strconv.ParseUint(authority[i+1:], 10, 16)
		if err != nil || port == 0 {
			return errors.New("the port must be a number from 1 to 65535")
		}
		host, a.port = authority[:i], uint16(port)
	}
	if host == "" {
		return errors.New("the address has no host")
	}
	literal := host
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		literal = host[1 : len(host)-1]
	}
	if ip, err := netip.ParseAddr(literal); err == nil {
		if ip.Zone() != "" {
			return fmt.Errorf("the host %q has a zone, which Ironic cannot use", host)
		}
		a.host = ip.Unmap().String()
		return nil
	}
	a.host = strings.TrimSuffix(strings.ToLower(host), ".")
	if !dnsName.MatchString(a.host) {
		return fmt.Errorf("the host %q is neither an IP address nor a DNS name", host)
	}
	return nil
}

func (a *Address) setSystem(escaped string) error {
	path, err := url.PathUnescape("/" + escaped)
	if err != nil {
		return fmt.Errorf("the path of the system: %w", err)
	}
	cleaned := comparablePath(path)
	switch {
	case cleaned == "/":
	case a.protocol == ipmi:
		return errors.New("an IPMI address has no path: for Redfish, start it with redfish://")
	case strings.ContainsAny(escaped, "# \t\r\n"):
		return fmt.Errorf("the path %q holds a # or a space", "/"+escaped)
	// Ironic puts the path in a URL as it is, where these would lead to another system than it seems to name.
	case strings.ContainsAny(path, "?#%") ||
		strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }):
		return fmt.Errorf("the path %q stands for a ?, a #, a %% or something that is not text", "/"+escaped)
	// These name the service, not a system. Ironic then takes the only system that the BMC has.
	case cleaned == "/redfish", cleaned == "/redfish/v1", cleaned == "/redfish/v1/systems":
	default:
		a.system = path
	}
	return nil
}

func (a *Address) setOptions(query string) error {
	if query == "" {
		return nil
	}
	if a.protocol != ipmi {
		return errors.New("a Redfish address takes no options after ?")
	}
	level, found := strings.CutPrefix(strings.ToUpper(query), "PRIVILEGELEVEL=")
	if !found || !slices.Contains(privilegeLevels, level) {
		return fmt.Errorf("the only option of IPMI is ?privilegelevel= with one of %s", strings.Join(privilegeLevels, ", "))
	}
	a.privilegeLevel = level
	return nil
}

// authority is host[:port], without the protocol's default port.
func (a Address) authority() string {
	authority := a.host
	if strings.Contains(a.host, ":") {
		authority = "[" + a.host + "]"
	}
	if a.port != defaultPorts[a.protocol] {
		authority += ":" + strconv.Itoa(int(a.port))
	}
	return authority
}
