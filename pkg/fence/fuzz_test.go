package fence

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

// FuzzFencingYAML checks that each usable entry leads to one BMC and one system of it, and reads alike when Windows has saved it.
func FuzzFencingYAML(f *testing.F) {
	f.Add([]byte("FencingConfig:\n  a.dc:\n    agent: redfish\n    ipaddr: '[2001:db8::1]'\n    ipport: 8000\n    login: l\n    passwd: " +
		"007\n    uuid: 1\n    tls: yes\n"))
	f.Add([]byte("FencingConfig:\n  a: &a {agent: ipmi, ipaddr: bmc.example, login: l, passwd: p, timeout: 30}\n  b: {<<: *a, ipaddr: " +
		"192.0.2.1}\n  A: {agent: noop}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, hosts := NewWithT(t), map[string]bool{}
		entries, err := Parse(data)
		if err != nil {
			return
		}
		for _, entry := range entries {
			g.Expect(hosts).NotTo(HaveKey(entry.Host))
			hosts[entry.Host] = true
			if entry.Problem != (Error{}) || entry.Agent == AgentNoop {
				continue
			}
			system := redfishSession{entry: entry}.systemPath()
			g.Expect(url.Parse("https://" + entry.endpoint() + system)).To(And(
				HaveField("Hostname()", entry.address), HaveField("Port()", fmt.Sprint(entry.port)), HaveField("User", BeNil()),
				HaveField("RawQuery", "")))
			g.Expect(entry.password.Value()).NotTo(BeEmpty())
			if entry.Agent == AgentRedfish {
				g.Expect(path.Dir(path.Clean(system))).To(Equal("/redfish/v1/Systems"))
			}
		}
		if utf8.Valid(data) && !bytes.ContainsAny(data, "\r\uFEFF") {
			g.Expect(Parse(append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...))).To(Equal(entries))
		}
	})
}

// FuzzPasswordInFencingYAML checks that no slip in a bare password makes it show.
func FuzzPasswordInFencingYAML(f *testing.F) {
	for _, seed := range []string{"", "*", "&", "!", "{", "a: ", "'", "%", "\t#", strings.Repeat("long", 6)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, start string) {
		const canary = "zq7canary"
		if strings.ContainsAny(start, "\r\n\u0085\u2028\u2029") {
			return
		}
		entries, err := Parse([]byte("FencingConfig:\n  a:\n    agent: ipmi\n    ipaddr: bmc\n    login: l\n    passwd: " + start + canary))
		NewWithT(t).Expect(fmt.Sprintf("%+v %v", entries, err)).NotTo(ContainSubstring(canary))
	})
}

// FuzzKdumpPacket checks that only the two forms of fence_kdump_send's packet count.
func FuzzKdumpPacket(f *testing.F) {
	forms := []string{"1b302a4000000001", "402a301b01000000"}
	for _, seed := range append(forms, "", "1b302a40", "1b302a4001000000", "1b302a400000000100") {
		packet, _ := hex.DecodeString(seed)
		f.Add(packet)
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		NewWithT(t).Expect(isKdump(packet)).To(Equal(slices.Contains(forms, hex.EncodeToString(packet[:min(len(packet), kdumpSize)]))))
	})
}
