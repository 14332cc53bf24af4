package bmc

import (
	"net"
	"net/url"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// FuzzAddress checks that what Ironic is told leads to the machine that the address names.
func FuzzAddress(f *testing.F) {
	for _, seed := range []string{
		"192.0.2.1", "ipmi://BMC.example.:6230?privilegelevel=operator", "2001:db8::1",
		"redfish+http://[2001:db8::1]:8000/redfish/v1/Systems/a%20b/",
		"idrac-virtualmedia://bmc/redfish/v1", "redfish://root:calvin@bmc",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		address, err := Parse(text)
		if _, login, _ := strings.Cut(text, "://"); strings.Contains(login, "@") {
			g.Expect(err).To(MatchError(ContainSubstring("the address ")))
		}
		if err != nil {
			return
		}
		info := address.DriverInfo(Login{}, false)
		told := "ipmi://" + net.JoinHostPort(info.IPMIAddress, strconv.Itoa(int(info.IPMIPort)))
		g.Expect(info.IPMIAddress).NotTo(HavePrefix("-"), "ipmitool would take it for an option")
		if info.IPMIAddress == "" {
			g.Expect(url.Parse(info.RedfishAddress)).
				To(And(HaveField("Hostname()", address.host), HaveField("Path", ""), HaveField("User", BeNil())))
			g.Expect(info.RedfishSystemID).NotTo(MatchRegexp(`[\x00-\x1f\x7f?#%]`), "Ironic puts it in a URL as it is")
			told = "redfish+" + info.RedfishAddress + strings.ReplaceAll((&url.URL{Path: info.RedfishSystemID}).EscapedPath(), "@", "%40")
		}
		if len(told) <= longestAddress {
			g.Expect(Parse(told)).To(HaveField("Identity()", address.Identity()))
		}
	})
}
