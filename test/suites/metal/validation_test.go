//go:build !e2e

package metal

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const (
	someDiskImage = `image: {url: "https://images.example/i", checksum: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}, `
	someBootMAC   = `bootMACAddress: "00:00:5e:00:53:01", `
	somePool      = "fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: p}"
)

func hostAt(address string) string {
	return `ironicRef: {name: i}, bmc: {address: "` + address + `", credentialsName: c}, `
}

func createSpec(s *suite.Scenario, kind, spec string) client.Object {
	s.T.Helper()
	objects, err := env.Decode([]byte(
		"{apiVersion: " + v1alpha1.GroupVersion.String() + ", kind: " + kind + ", metadata: {generateName: x-}, spec: {" + spec + "}}"))
	s.Expect(err).NotTo(HaveOccurred())
	objects[0].SetNamespace(s.Namespace)
	s.Create(objects[0])
	return objects[0]
}

func TestAPIServerAndControllerKnowTheSameBMCSchemes(t *testing.T) {
	s := suite.StartWithoutManager(t)
	for name := range strings.FieldsSeq(`ipmi redfish redfish-virtualmedia redfish-uefihttp idrac-redfish idrac-virtualmedia
		ilo5-redfish ilo5-virtualmedia idrac ilo5 https`) {
		for _, protocol := range []string{"", "+http", "+https", "+ftp"} {
			address := name + protocol + "://bmc.example"
			_, unknown := bmc.Parse(address)
			s.Expect(s.TryManifest("BareMetalHost", hostAt(address)+someBootMAC) == nil).To(Equal(unknown == nil), address)
		}
	}
}

func TestBadHostIsRefusedWithItsField(t *testing.T) {
	ipmi, redfish := hostAt("192.0.2.1")+someBootMAC, hostAt("redfish-uefihttp://bmc")+someBootMAC
	suite.StartWithoutManager(t).ExpectVerdicts("BareMetalHost", map[string]string{
		ipmi + "bootMode: legacy":                                      "",
		redfish + "bootMode: UEFISecureBoot, inspection: Redfish":      "",
		hostAt("bmc") + "externallyProvisioned: true":                  "",
		ipmi + "rootDeviceHints: {deviceName: /dev/disk/by-path/pci0}": "",

		hostAt("bmc"): "spec.bootMACAddress",
		hostAt("bmc") + "bootMACAddress: 00-00-5e-00-53-01":        "spec.bootMACAddress",
		hostAt("redfish://admin:secret@bmc") + someBootMAC:         "must hold no login",
		ipmi + "bootMode: UEFISecureBoot":                          "spec.bootMode",
		redfish + "bootMode: legacy":                               "spec.bootMode",
		ipmi + "conductorGroup: rack/1":                            "spec.conductorGroup",
		ipmi + "inspection: Redfish":                               "spec.inspection",
		ipmi + "automatedCleaningMode: disabled":                   "spec.automatedCleaningMode",
		ipmi + "rootDeviceHints: {deviceName: sda}":                "spec.rootDeviceHints.deviceName",
		ipmi + "rootDeviceHints: {deviceName: /dev/disk/by-id/a}":  "spec.rootDeviceHints.deviceName",
		ipmi + `rootDeviceHints: {serialNumber: ""}`:               "spec.rootDeviceHints.serialNumber",
		ipmi + "hardware: {nics: [{name: eno1}]}":                  "spec.hardware.nics[0].mac",
		ipmi + `image: {url: "https://images.example/host.qcow2"}`: "spec.image",
	})
}

func TestBadBareMetalServerIsRefusedWithItsField(t *testing.T) {
	image := func(fields string) string { return `image: {url: "https://images.example/i", ` + fields + "}" }
	sha256 := "checksum: " + strings.Repeat("a", 64)
	suite.StartWithoutManager(t).ExpectVerdicts("BareMetalServer", map[string]string{
		image(sha256 + ", checksumType: sha256"): "",
		image("format: live-iso"):                "",
		"adopt: {}, hostName: r1":                "",

		"":                                   "spec.image",
		"adopt: {}":                          "spec.hostName",
		image(""):                            "spec.image.checksum",
		image(sha256 + ", format: live-iso"): "spec.image.checksum",
		image("checksum: " + strings.Repeat("a", 32)):                  "spec.image.checksum",
		image(sha256 + ", checksumType: sha512"):                       "spec.image.checksumType",
		`image: {url: "file:///image", ` + sha256 + "}":                "spec.image.url",
		`image: {url: "https://u:p@images.example/i", ` + sha256 + "}": "spec.image.url",
		someDiskImage + "metaData: {provider_id: x}":                   "spec.metaData",
		someDiskImage + "requirements: {architecture: amd64}":          "spec.requirements.architecture",
	})
}

func TestBadNetworkDataIsRefusedWithItsField(t *testing.T) {
	const dhcp, bond = "{link: a, automatic: DHCPv4}", "{name: m, fromHostInterface: eno2}, {name: b, bond: {links: [m], mode: 802.3ad}}"
	data := func(links, networks string) string {
		return someDiskImage + "networkData: {links: [{name: a}, " + links + "], networks: [" + networks + "]}"
	}
	static := func(fields string) string { return data("", "{link: a, address: 192.0.2.2/24, "+fields+"}") }
	suite.StartWithoutManager(t).ExpectVerdicts("BareMetalServer", map[string]string{
		data(bond+", {name: v, vlan: {link: b, id: 4094}}", dhcp+", {link: v, "+somePool+"}"): "",
		static("gateway: 192.0.2.1, routes: [{to: 10.0.0.0/8, via: 192.0.2.3}]"):              "",

		data("{name: a}", dhcp):                                               "Duplicate",
		data("", "{link: b, automatic: DHCPv4}"):                              "must be the name of one of links",
		data("{name: v, vlan: {link: v, id: 1}}", dhcp):                       "the link of a vlan",
		data("{name: v, vlan: {link: a, id: 4095}}", dhcp):                    "vlan.id",
		data("{name: v, vlan: {link: a, id: 1}, fromHostInterface: e}", dhcp): "at most one of",
		data("{name: b, bond: {links: [b], mode: 802.3ad}}", dhcp):            "the links of a bond",
		data("{name: b, bond: {links: [a, a], mode: 802.3ad}}", dhcp):         "Duplicate",
		data(bond+", {name: c, bond: {links: [m], mode: 802.3ad}}", dhcp):     "only one bond",
		data(bond, "{link: m, automatic: DHCPv4}"):                            "name the bond",
		data("", "{link: a, address: 192.0.2.2}"):                             "with a prefix length",
		data("", "{link: a, automatic: SLAAC, gateway: 192.0.2.1}"):           "networks[0].automatic",
		static(somePool):                                 "exactly one of address, fromPool and automatic",
		static(`gateway: "fe80::1"`):                     "networks[0].gateway",
		static(`routes: [{to: "::/0", via: 192.0.2.1}]`): "routes[0].via",
		static(`routes: [{to: "::/0", via: "fe80::1"}]`): "networks[0].routes:",
	})
}

func TestBadMachineOrClusterOnMetalIsRefusedWithItsField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	addressed := func(source string) string {
		return "bareMetal: {" + someDiskImage + "networkData: {links: [{name: a}], networks: [{link: a, " + source + "}]}}"
	}
	s.ExpectVerdicts("IronstackMachine", map[string]string{
		addressed("address: 192.0.2.2/24"): "",
		"bareMetal: {}":                    "spec.bareMetal.image",
		"bareMetal: {" + someDiskImage + "}, serverRef: {name: db}": "exactly one of",
		"serverRef: {kind: BareMetalHost, name: r1}":                "spec.serverRef.kind",
	})
	s.ExpectVerdicts("IronstackMachineTemplate", map[string]string{
		"template: {spec: {" + addressed(somePool) + "}}":                "",
		"template: {spec: {" + addressed("address: 192.0.2.2/24") + "}}": "use fromPool",
	})
	const racks, cloud = "bareMetal: {controlPlaneFailureDomains: [r1, r2]}, ", "openStack: {" + suite.SomeIdentity + suite.SomeNetwork
	s.ExpectVerdicts("IronstackCluster", map[string]string{
		racks + cloud + "}": "",
		racks + cloud + "controlPlaneAvailabilityZones: [az1]}": "on hosts or in the cloud",
		"bareMetal: {controlPlaneFailureDomains: [rack 1]}":     "controlPlaneFailureDomains[0]",
	})
}

func TestNoEditCanReplaceADeployment(t *testing.T) {
	s := suite.StartWithoutManager(t)
	immutable := func(field string) OmegaMatcher {
		return MatchError(And(ContainSubstring("spec."+field+":"), ContainSubstring("is immutable")))
	}
	const fields = `hostName: one; hostNamespace: one; hostSelector: {matchLabels: {a: one}}; requirements: {minCPUs: 1}; failureDomain: one;
		reuseGroup: one; userDataRef: {name: one}; metaData: {a: one}; adopt: {providerID: one};
		networkData: {links: [{name: one}], networks: [{link: one, automatic: SLAAC}]}`
	settings := strings.Split(strings.Join(strings.Fields(fields), " "), "; ")
	bare := createSpec(s, "BareMetalServer", someDiskImage)
	full := createSpec(s, "BareMetalServer", someDiskImage+strings.Join(settings, ", "))
	for _, setting := range settings {
		field, _, _ := strings.Cut(setting, ":")
		s.Expect(s.TryPatch(bare, setting)).To(immutable(field))
		s.Expect(s.TryPatch(full, field+": null")).To(immutable(field))
		s.Expect(s.TryPatch(full, strings.NewReplacer("one", "two", "1", "2").Replace(setting))).To(immutable(field))
	}
	s.Expect(s.TryPatch(full, "image: {format: raw}")).To(immutable("image"))
	s.Expect(s.TryPatch(full, "image: null")).To(immutable("image"))
	s.Expect(s.TryPatch(full, "power: Stopped, deletionPolicy: Delete, automatedCleaningMode: None")).To(Succeed())

	host := createSpec(s, "BareMetalHost", hostAt("bmc")+someBootMAC)
	s.Expect(s.TryPatch(host, "ironicRef: {namespace: other}")).To(immutable("ironicRef"))
	s.Expect(s.TryPatch(host, hostAt("redfish://replaced")+`bootMACAddress: "00:00:5e:00:53:02", bootMode: legacy`)).To(Succeed())

	machine := createSpec(s, "IronstackMachine", "bareMetal: {"+someDiskImage+"}")
	s.Expect(s.TryPatch(machine, "bareMetal: {reuseHost: true}")).To(immutable("bareMetal"))
}
