package deploy

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// asOsloReads returns the value of a line, and whether oslo.config would look for a variable in it.
func asOsloReads(line string) (value string, expands bool) {
	_, value, _ = strings.Cut(line, "=")
	value = strings.TrimFunc(value, unicode.IsSpace)
	if strings.IndexAny(value, `"'`) == 0 && value[0] == value[len(value)-1] {
		value = value[1:max(1, len(value)-1)]
	}
	return strings.ReplaceAll(value, `\$`, "$"), strings.Contains(strings.ReplaceAll(value, `\$`, ""), "$")
}

// FuzzSetting checks that a value is refused, or is one line that reads back as it was.
func FuzzSetting(f *testing.F) {
	for _, seed := range []string{"", "plain", `"quoted"`, "'", " pad ", `$a \$b $$`, "a\n[DEFAULT]", "#x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		text, err := ini{{"s", "k", value}}.render()
		if err != nil {
			return
		}
		g, lines := NewWithT(t), strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
		g.Expect(lines).To(HaveLen(2))
		read, expands := asOsloReads(lines[1])
		g.Expect(read).To(Equal(value))
		g.Expect(expands).To(BeFalse())
	})
}

// FuzzCustomConfig checks that the keys which are found in a user's text are all that oslo.config would find.
func FuzzCustomConfig(f *testing.F) {
	for _, seed := range []string{
		"[DEFAULT]\nDebug = true\n\n[a.b]\nlong: one\n  two\n# c", "\uFEFF  [s]\r\n  k=v", "k=v", "[s]\nk=v\n x=y",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean, keys, err := readINI(text)
		if err != nil {
			return
		}
		var found []setting
		section := ""
		for line := range strings.FieldsFuncSeq(string(clean), func(r rune) bool { return r == '\n' || r == '\r' }) {
			if line[0] == '[' {
				section = strings.Trim(line, "[]")
			} else if strings.IndexAny(line, " \t#;") != 0 {
				found = append(found, setting{section: section, key: strings.TrimSpace(line[:strings.IndexAny(line, "=:")])})
			}
		}
		NewWithT(t).Expect(keys).To(Equal(found))
	})
}

// FuzzDnsmasq checks that no input adds a line to dnsmasq.conf, or a character that means something there.
func FuzzDnsmasq(f *testing.F) {
	f.Add("eno2", "10.0.0.2/24", "10.0.0.10", "10.0.0.99", "", "10.0.0.1", "10.0.0.1")
	f.Add("e", "10.0.0.2/8", "192.0.2.2", "192.0.2.254", "192.0.2.0/24", "192.0.2.1", "fe80::1%\ndhcp-script=x")
	render := func(name, own, begin, end, subnet, gateway, dns string) (string, error) {
		i := &Ironic{Ironic: &v1alpha1.Ironic{}}
		i.Spec.Networking.Interface, i.Spec.Networking.IPAddress = v1alpha1.InterfaceName(name), v1alpha1.CIDR(own)
		i.Spec.Networking.DHCP = &v1alpha1.IronicDHCP{DHCPRange: v1alpha1.DHCPRange{
			RangeBegin: v1alpha1.IPv4Address(begin), RangeEnd: v1alpha1.IPv4Address(end), NetworkCIDR: v1alpha1.CIDR(subnet),
			GatewayAddress: v1alpha1.IPv4Address(gateway), DNSAddress: v1alpha1.IPv4Address(dns),
		}}
		text, err := i.Dnsmasq()
		return string(text), err
	}
	plain, err := render("e", "10.0.0.2/24", "10.0.0.10", "10.0.0.99", "", "", "")
	NewWithT(f).Expect(err).NotTo(HaveOccurred())
	f.Fuzz(func(t *testing.T, name, own, begin, end, subnet, gateway, dns string) {
		if text, err := render(name, own, begin, end, subnet, gateway, dns); err == nil && begin != "" {
			g := NewWithT(t)
			g.Expect(strings.Count(text, "\n")).To(Equal(strings.Count(plain, "\n")))
			g.Expect(text).To(MatchRegexp(`^[\w\n=,.:/!-]+$`))
		}
	})
}

// FuzzLogin checks that an accepted login arrives whole in the database's URL and in the published clouds.yaml.
func FuzzLogin(f *testing.F) {
	f.Add([]byte("ironic"), []byte("p@ss:/?#+ %41\n"))
	f.Add([]byte("007"), []byte("~"))
	base := ironicOf(f, withDatabase+"apiCredentialsName: login")
	f.Fuzz(func(t *testing.T, username, password []byte) {
		g, i := NewWithT(t), *base
		login, err := ReadAPILogin(map[string][]byte{"username": username, "password": password})
		if err != nil {
			return
		}
		i.DatabaseLogin, i.Login = login, &login
		g.Expect(url.Parse(i.database()[0].value)).
			To(And(HaveField("User", url.UserPassword(login.Username, login.Password)), HaveField("Host", "db:3306")))

		published, err := i.CloudsSecret()
		g.Expect(err).NotTo(HaveOccurred())
		expected := fmt.Sprintf("clouds: {c: {auth_type: http_basic, endpoint: %q, username: %+q, password: %+q}}",
			i.apiURL(i.serviceHost()), login.Username, login.Password)
		wanted, err := config.ParseIronicCredentials(config.Source{CloudsYAML: []byte(expected), Cloud: "c"})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(config.ParseIronicCredentials(config.Source{CloudsYAML: published.Data[CloudsKey], Cloud: CloudName})).To(Equal(wanted))
	})
}
