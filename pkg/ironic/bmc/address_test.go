package bmc

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func parsed(t *testing.T, address string) Address {
	t.Helper()
	a, err := Parse(address)
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), address)
	return a
}

func TestSchemePicksDriverAndInterfaces(t *testing.T) {
	for scheme, expected := range map[string][]any{
		"":                           {"ipmi", "ipxe", "", false},
		"ipmi://":                    {"ipmi", "ipxe", "", false},
		"redfish://":                 {"redfish", "ipxe", "redfish", false},
		"redfish-virtualmedia://":    {"redfish", "redfish-virtual-media", "redfish", true},
		"redfish-uefihttp+http://":   {"redfish", "redfish-https", "redfish", false},
		"idrac-redfish+https://":     {"idrac", "ipxe", "idrac-redfish", false},
		"idrac-virtualmedia://":      {"idrac", "idrac-redfish-virtual-media", "idrac-redfish", true},
		"ilo5-redfish://":            {"redfish", "ipxe", "redfish", false},
		"ilo5-virtualmedia+https://": {"redfish", "redfish-virtual-media", "redfish", true},
	} {
		a := parsed(t, scheme+"bmc.example")
		NewWithT(t).Expect([]any{a.Driver, a.BootInterface, a.RedfishInspectInterface, a.VirtualMedia}).To(Equal(expected), scheme)
	}
}

func TestDriverInfoIsWhatIronicReads(t *testing.T) {
	const (
		ipmiLogin    = `{"ipmi_username": "u", "ipmi_password": "p", `
		redfishLogin = `{"redfish_username": "u", "redfish_password": "p", "redfish_verify_ca": true, `
	)
	g, login := NewWithT(t), Login{Username: "u", Password: "p"}
	for address, expected := range map[string]string{
		"192.0.2.1":          ipmiLogin + `"ipmi_address": "192.0.2.1", "ipmi_port": 623}`,
		"bmc.example:6230":   ipmiLogin + `"ipmi_address": "bmc.example", "ipmi_port": 6230}`,
		"2001:db8::1:623":    ipmiLogin + `"ipmi_address": "2001:db8::1:623", "ipmi_port": 623}`,
		"[2001:db8::1]:6230": ipmiLogin + `"ipmi_address": "2001:db8::1", "ipmi_port": 6230}`,

		"ipmi://bmc?privilegelevel=operator": ipmiLogin + `"ipmi_address": "bmc", "ipmi_port": 623, "ipmi_priv_level": "OPERATOR"}`,
		"redfish://bmc/redfish/v1/":          redfishLogin + `"redfish_address": "https://bmc"}`,
		"redfish+http://[2001:db8::1]:443":   redfishLogin + `"redfish_address": "http://[2001:db8::1]:443"}`,
		"redfish://bmc/redfish/v1/Systems/Node.1": redfishLogin +
			`"redfish_address": "https://bmc", "redfish_system_id": "/redfish/v1/Systems/Node.1"}`,
		// Ironic escapes the path itself.
		"redfish://bmc/Systems/a%20b": redfishLogin + `"redfish_address": "https://bmc", "redfish_system_id": "/Systems/a b"}`,
	} {
		g.Expect(json.Marshal(parsed(t, address).DriverInfo(login, false))).To(MatchJSON(expected), address)
	}
	g.Expect(json.Marshal(parsed(t, "redfish://bmc").DriverInfo(login, true))).To(ContainSubstring(`"redfish_verify_ca":false`))
}

func TestBadAddressIsRefusedWithItsCause(t *testing.T) {
	for address, cause := range map[string]string{
		"":                               "no host",
		"redfish:///redfish/v1":          "no host",
		"https://bmc":                    `scheme "https" is not one of`,
		"ipmi+http://bmc":                "ipmi takes no",
		"redfish+ftp://bmc":              "+http or +https",
		"redfish://admin:canary@bmc":     "belongs in the Secret",
		"bmc:":                           "port",
		"bmc:0":                          "port",
		"bmc:65536":                      "port",
		"192.0.2.256":                    "neither an IP address nor a DNS name",
		"192.0.2.010":                    "neither an IP address nor a DNS name",
		"[2001:db8::1:623]x":             "neither an IP address nor a DNS name",
		"-bmc":                           "neither an IP address nor a DNS name",
		"[fe80::1%eth0]":                 "zone",
		"bmc/redfish/v1/Systems/1":       "start it with redfish://",
		"redfish://bmc/Systems/1%3Fx":    "stands for a ?",
		"redfish://bmc/Systems/%2531":    "stands for a ?",
		"redfish://bmc/Systems/\x1b":     "not text",
		strings.Repeat("a", 513):         "the limit is 512",
		"redfish://bmc/Systems/%zz":      "path",
		"redfish://bmc/Systems/1 # rack": "a # or a space",
		"redfish://bmc?verify=false":     "no options",
		"bmc?privilegelevel=root":        "ADMINISTRATOR",
		"bmc?cipher=3":                   "only option",
	} {
		NewWithT(t).Expect(Parse(address)).Error().To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("canary")))), address)
	}
}

var spellings = map[string][]string{
	"bmc.example": {
		"bmc.example", " BMC.Example.\n", "ipmi://bmc.example:623/?privilegelevel=USER", "redfish://bmc.example:443/",
		"redfish+http://bmc.example:80", "idrac-virtualmedia://bmc.example/redfish/v1/Systems/",
	},
	"bmc.example:80":   {"redfish://bmc.example:80"},
	"bmc.example:6230": {"bmc.example:6230", "ipmi://bmc.example:06230"},
	"192.0.2.1":        {"192.0.2.1", "[::ffff:192.0.2.1]"},
	"[2001:db8::a]":    {"2001:db8::a", "[2001:DB8:0::000A]:623", "redfish://[2001:db8::a]"},
	"bmc/systems/a%20b": {
		"redfish://bmc/Systems/a%20b", "ilo5-redfish+https://BMC:443//systems/%41%20b/",
	},
}

func TestSpellingsOfOneBMCHaveOneIdentity(t *testing.T) {
	for identity, addresses := range spellings {
		for _, address := range addresses {
			NewWithT(t).Expect(parsed(t, address).Identity()).To(Equal(identity), address)
		}
	}
}

func TestIdentityWithoutASystemMayBeAnyOfItsEndpoint(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"bmc/systems/1", "bmc/systems/1"}:  true,
		{"bmc/systems/1", "bmc"}:            true,
		{"bmc/systems/1", "bmc/systems/10"}: false,
		{"bmc:8000/systems/1", "bmc"}:       false,
		{"bmc2", "bmc"}:                     false,
	} {
		NewWithT(t).Expect([]bool{SameMachine(pair[0], pair[1]), SameMachine(pair[1], pair[0])}).To(HaveEach(same), "%v", pair)
	}
}

func FuzzIdentityIsPrintableAndNamesItself(f *testing.F) {
	for _, addresses := range spellings {
		for _, address := range addresses {
			f.Add(address)
		}
	}
	f.Fuzz(func(t *testing.T, address string) {
		a, err := Parse(address)
		// An identity escapes characters that an address may have bare, so it can be too long for one.
		if err != nil || len(a.Identity()) > longestAddress/4 {
			return
		}
		g, identity, scheme := NewWithT(t), a.Identity(), "redfish+"+a.protocol
		g.Expect(identity).To(MatchRegexp(`^[!-~]+$`))
		if a.protocol == ipmi {
			scheme = ipmi
		}
		g.Expect(parsed(t, scheme+"://"+strings.ReplaceAll(identity, "@", "%40")).Identity()).To(Equal(identity))
		g.Expect(parsed(t, scheme+"://"+Endpoint(identity))).To(HaveField("Identity()", Endpoint(identity)))
	})
}
