package deploy

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// admitted returns the flags that say whom a container of the API's pod answers.
func admitted(t *testing.T, spec, container string) string {
	t.Helper()
	command := findContainer(&rendered(t, spec).API.Spec.Template.Spec, container).Command
	return strings.Join(slices.DeleteFunc(command, func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return !slices.Contains([]string{"--at", "--from"}, flag)
	}), " ")
}

func TestHostsAreServedWhereTheSpecPutsThem(t *testing.T) {
	const onLink, relayed = "interface: e, ipAddress: 10.0.0.2/24, ",
		"{networkCIDR: 10.0.1.0/24, rangeBegin: 10.0.1.16, rangeEnd: 10.0.1.32, gatewayAddress: 10.0.1.1}"
	for networking, want := range map[string]string{
		"":                                    "",
		"agentCIDRs: [10.0.1.9/24]":           "--at=$(POD_IPS) --from=10.0.1.0/24",
		onLink + "agentCIDRs: [10.0.0.64/26]": "--at=10.0.0.2 --from=10.0.0.64/26",
		onLink + "dhcp: {extraRanges: [" + relayed + "]}":            "--at=10.0.0.2 --from=10.0.1.16/28 --from=10.0.1.32/32",
		onLink + "dhcp: {rangeBegin: 10.0.0.8, rangeEnd: 10.0.0.15}": "--at=10.0.0.2 --from=10.0.0.8/29",
		onLink + "externalIP: 192.0.2.1, agentCIDRs: [10.0.1.0/24]":  "--at=10.0.0.2 --at=192.0.2.1 --at=$(POD_IPS) --from=10.0.1.0/24",
	} {
		for _, container := range []string{proxyContainer, imagesContainer} {
			NewWithT(t).Expect(admitted(t, "networking: {"+networking+"}", container)).To(Equal(want), networking)
		}
	}
	const withBMCs = "networking: {" + onLink + "agentCIDRs: [10.0.0.64/26], bmcCIDRs: [10.9.0.0/16]}"
	NewWithT(t).Expect(admitted(t, withBMCs, imagesContainer)).To(ContainSubstring("10.9.0.0/16"))
	NewWithT(t).Expect(admitted(t, withBMCs, proxyContainer)).NotTo(ContainSubstring("10.9.0.0/16"))
}

func TestPrefixesOfARangeHoldItAndNoMore(t *testing.T) {
	r := dhcpRange{begin: netip.MustParseAddr("10.0.0.99"), end: netip.MustParseAddr("10.0.2.200")}
	for address := netip.MustParseAddr("10.0.0.0"); address.As4()[2] < 4; address = address.Next() {
		held := slices.ContainsFunc(r.prefixes(), func(prefix netip.Prefix) bool { return prefix.Contains(address) })
		NewWithT(t).Expect(held).To(Equal(r.contains(address)), address.String())
	}
}

func TestWayInThatCouldServeNoHostIsNamed(t *testing.T) {
	for spec, problem := range map[string]string{
		"networking: {externalIP: 192.0.2.1}":                                                                "networking.bmcCIDRs",
		"networking: {interface: e, ipAddress: 10.0.0.2/24}":                                                 "networking.agentCIDRs",
		"networking: {agentCIDRs: [10.0.0.0/24]}, externalEndpoints: [{endpoint: internal, sharedIP: true}]": "sharedIP would hide",
	} {
		NewWithT(t).Expect(ironicOf(t, spec).Check()).To(MatchError(ContainSubstring(problem)))
	}
}

func TestServersThatStrangersReachGetNoPassword(t *testing.T) {
	w := rendered(t, withDatabase)
	for _, pod := range []corev1.PodSpec{w.API.Spec.Template.Spec, w.Conductors[0].Spec.Template.Spec} {
		for _, container := range pod.Containers[1:] {
			NewWithT(t).Expect(container.VolumeMounts).NotTo(ContainElement(HaveField("Name", configVolume)), container.Name)
		}
	}
}
