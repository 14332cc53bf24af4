package cloudprovider

import (
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"gopkg.in/gcfg.v1"

	"github.com/ironstack/ironstack/pkg/openstack"
)

func TestConfigSuitsTheProviderAndTheNetwork(t *testing.T) {
	for name, c := range map[string]struct {
		balancer *LoadBalancer
		want     []string
	}{
		"no Octavia": {nil, []string{"enabled = false"}},
		"amphora": {&LoadBalancer{
			Provider: "amphora", SubnetID: "nodes", FloatingNetworkID: "public", NodePortsOpen: true, HasHosts: true,
		}, []string{
			"enabled = true", `lb-provider = "amphora"`, `subnet-id = "nodes"`, `floating-network-id = "public"`,
			"internal-lb = false", "create-monitor = true", "manage-security-groups = false",
		}},
		"ovn": {&LoadBalancer{Provider: "ovn", SubnetID: "nodes", NodePortsOpen: true}, []string{
			"enabled = true", `lb-provider = "ovn"`, `lb-method = "SOURCE_IP_PORT"`, `subnet-id = "nodes"`,
			"internal-lb = false", "create-monitor = true", "manage-security-groups = true",
		}},
		"ovn beside hosts": {&LoadBalancer{Provider: "ovn", NodePortsOpen: true, HasHosts: true}, []string{
			"enabled = true", `lb-provider = "ovn"`, `lb-method = "SOURCE_IP_PORT"`,
			"internal-lb = false", "create-monitor = true", "manage-security-groups = true",
			`node-selector = "node.kubernetes.io/instance-type"`,
		}},
		"closed network with the user's groups": {&LoadBalancer{Provider: "amphora", Internal: true}, []string{
			"enabled = true", `lb-provider = "amphora"`, "internal-lb = true", "create-monitor = true", "manage-security-groups = true",
		}},
	} {
		g := NewWithT(t)
		file, err := Config{NodeCIDRs: []string{"10.6.0.0/24", "2001:db8::/64"}, LoadBalancer: c.balancer}.Render()
		g.Expect(err).NotTo(HaveOccurred())
		before, section, _ := strings.Cut(string(file), "[LoadBalancer]\n")
		g.Expect(before).To(HaveSuffix("[Networking]\naddress-sort-order = \"10.6.0.0/24,2001:db8::/64\"\n"))
		g.Expect(section).To(Equal(strings.Join(c.want, "\n")+"\n"), name)
	}
}

// parsed has all that the fuzzed configs set, so gcfg reports any key or section that a value has smuggled in.
type parsed struct {
	Global struct {
		Username, Password string
		Insecure           bool `gcfg:"tls-insecure"`
	}
	Networking   struct{}
	LoadBalancer struct{ Enabled bool }
}

// gcfg is the cloud provider's own parser.
func FuzzValuesStayText(f *testing.F) {
	for _, value := range []string{
		"plain", `"`, `\`, `\"`, `ends with \`, `\n`, "a#b", "a;b", "#", " padded\t", "two\nlines",
		"x\"\n[LoadBalancer]\nenabled = true\n#",
		"pässwörd\u2028", "\ufeff", "\b\x1b", "a\rb", "a\x00b", "\xff",
	} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		g := NewWithT(t)
		file, err := Config{Login: openstack.Login{UserName: "canary" + value, Password: value}}.Render()
		if strings.ContainsAny(value, "\r\x00") || !utf8.ValidString(value) {
			g.Expect(err).To(MatchError(And(HavePrefix("username has a carriage return"), Not(ContainSubstring("canary")))))
			return
		}
		g.Expect(err).NotTo(HaveOccurred())
		var got, want parsed
		want.Global.Username, want.Global.Password = "canary"+value, value
		g.Expect(gcfg.ReadStringInto(&got, string(file))).To(Succeed())
		g.Expect(got).To(Equal(want))
	})
}
