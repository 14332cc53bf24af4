package deploy

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/ironic/bmc"
)

func TestEveryBMCSchemeIsServed(t *testing.T) {
	enabled := map[string][]string{}
	for _, own := range ironicOf(t, "").defaults(ComponentAPI) {
		enabled[own.key] = strings.Split(own.value, ",")
	}
	g := NewWithT(t)
	for scheme := range strings.FieldsSeq(
		"ipmi redfish redfish-virtualmedia redfish-uefihttp idrac-redfish idrac-virtualmedia ilo5-redfish ilo5-virtualmedia") {
		address, err := bmc.Parse(scheme + "://bmc.example")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(enabled["enabled_hardware_types"]).To(ContainElement(address.Driver))
		g.Expect(enabled["enabled_boot_interfaces"]).To(ContainElement(address.BootInterface))
		// A Redfish driver's inspect and management interfaces have one name.
		if name := address.RedfishInspectInterface; name != "" {
			g.Expect(enabled["enabled_inspect_interfaces"]).To(ContainElement(name))
			g.Expect(enabled["enabled_management_interfaces"]).To(ContainElement(name))
		}
	}
}

func TestConductorCanLinkFromItsCacheIntoItsTemporaryFolder(t *testing.T) {
	for spec, component := range map[string]string{"": ComponentAPI, withDatabase: ComponentConductor} {
		NewWithT(t).Expect(ironicOf(t, spec).defaults(component)).To(ContainElements(
			setting{"DEFAULT", "tempdir", dataDir}, setting{"deploy", "iso_master_path", dataDir + "/cache/iso"}))
	}
}
