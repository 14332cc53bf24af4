package deploy

import (
	"maps"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	certutil "k8s.io/client-go/util/cert"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

func TestCertificatesAreRenewedInTimeAndOldClientsStillTrustThem(t *testing.T) {
	g, i := NewWithT(t), ironicOf(t, "networking: {interface: e, ipAddress: 10.0.0.2/24}")
	first, now := maps.Clone(i.Keys), time.Now()
	due, err := i.RenewKeys(first, now)
	g.Expect(i.Keys, err).To(Equal(first), "nothing is made anew without need")
	g.Expect(due).To(BeTemporally("~", now.Add(2*year/3), time.Hour))

	for now = due; now.Before(time.Now().Add(9 * year)); now = due {
		before := i.Keys
		due, err = i.RenewKeys(before, now)
		g.Expect(due, err).To(BeTemporally(">", now))
		g.Expect(i.Keys).To(And(Not(Equal(before)), HaveKeyWithValue("password", first["password"])))
		served, err := ReadCertificate(Keys{
			"tls.crt": i.Keys["api.crt"], "tls.key": i.Keys["api.key"], "ca.crt": first["ca.crt"],
		}, due.Add(-time.Hour))
		g.Expect(served.Names, err).To(ContainElements("ironic.metal.svc", "10.0.0.2"))
	}
	g.Expect(i.Keys["ca.crt"]).NotTo(Equal(first["ca.crt"]))
}

func TestCertificateGainsANewAddressAndKeepsAnOldOne(t *testing.T) {
	g, i := NewWithT(t), ironicOf(t, "")
	renewed := func() bool {
		before := i.Keys
		g.Expect(i.RenewKeys(before, time.Now())).Error().NotTo(HaveOccurred())
		return before.text("api.crt") != i.Keys.text("api.crt")
	}
	i.Spec.Networking.ExternalIP = "2001:db8::1"
	g.Expect(renewed()).To(BeTrue())
	i.Spec.Networking.ExternalIP = ""
	g.Expect(renewed()).To(BeFalse())
	i.Keys["ca.key"] = []byte("spoilt")
	g.Expect(renewed()).To(BeTrue())
}

func TestLoginAsPeopleSaveIt(t *testing.T) {
	g := NewWithT(t)
	read := func(username, password string) (Login, error) {
		return ReadAPILogin(Keys{"username": []byte(username), "password": []byte(password)})
	}
	g.Expect(read("\uFEFFops\r\n", " pass word \n")).To(Equal(Login{"ops", " pass word "}))
	g.Expect(read("ops", "\xff\xfep\x00w\x00\r\x00\n\x00")).To(Equal(Login{"ops", "pw"}), "as PowerShell saves it")
	for problem, login := range map[string]Login{
		"no colon": {"a:b", "x"}, "one line": {"ops", "x\nroot:hash"}, "72 bytes": {"ops", strings.Repeat("x", 73)},
		"missing or empty": {"ops", "\n"},
		"is empty but for": {"ops", "\uFEFF\r\n"}, "byte order mark": {"ops", "\xff\xfe"},
	} {
		g.Expect(read(login.Username, login.Password)).Error().To(MatchError(ContainSubstring(problem)))
	}
}

func TestCertificateThatNoClientWouldAcceptIsNamed(t *testing.T) {
	g := NewWithT(t)
	chain, key, err := certutil.GenerateSelfSignedCertKey("ironic.example", nil, nil)
	g.Expect(err).NotTo(HaveOccurred())
	windows := []byte("\uFEFF" + strings.ReplaceAll(string(chain), "\n", "\r\n"))
	g.Expect(ReadCertificate(Keys{"tls.crt": windows, "tls.key": key, "ca.crt": windows}, time.Now())).To(HaveField("Chain", chain))

	other := ironicOf(t, "").Keys
	for problem, data := range map[string]Keys{
		"not a pair":         {"tls.crt": chain, "tls.key": other["api.key"]},
		"cannot be trusted":  {"tls.crt": chain, "tls.key": key, "ca.crt": other["ca.crt"]},
		"goes in the key ca": {"tls.crt": other["api.crt"], "tls.key": other["api.key"]},
		"no PEM":             {"tls.crt": chain, "tls.key": key, "ca.crt": []byte("text")},
	} {
		_, err := ReadCertificate(data, time.Now())
		g.Expect(err).To(MatchError(ContainSubstring(problem)))
	}
	_, err = ReadCertificate(Keys{"tls.crt": chain, "tls.key": key}, time.Now().Add(2*year))
	g.Expect(err).To(MatchError(ContainSubstring("expired")))
}

func TestPublishedPasswordStaysText(t *testing.T) {
	for _, password := range []string{"007", "true", "1e3", "a: b #c", `"'`, "*x", "~", " ü "} {
		g, i := NewWithT(t), ironicOf(t, "")
		i.Login = &Login{"ops", password}
		secret, err := i.CloudsSecret()
		g.Expect(err).NotTo(HaveOccurred())
		read := func(text string) config.Credentials {
			credentials, err := config.ParseIronicCredentials(config.Source{CloudsYAML: []byte(text), Cloud: CloudName})
			g.Expect(err).NotTo(HaveOccurred())
			return credentials
		}
		g.Expect(read(string(secret.Data[CloudsKey])) == read(
			`clouds: {ironic: {auth_type: http_basic, endpoint: "https://ironic.metal.svc:6385", `+
				"username: ops, password: '"+strings.ReplaceAll(password, "'", "''")+"'}}")).To(BeTrue(), password)
	}
}

func TestPublishedCAServesKeystoneToo(t *testing.T) {
	g, i := NewWithT(t), ironicOf(t, "keystone: {identityRef: {name: admin, cloudName: c}}")
	certificates := func(keystone config.Keystone) int {
		i.Keystone = keystone
		secret, err := i.CloudsSecret()
		g.Expect(err).NotTo(HaveOccurred())
		return strings.Count(string(secret.Data[CACertKey]), "BEGIN CERTIFICATE")
	}
	g.Expect(certificates(config.Keystone{AuthURL: "http://keystone.example"})).To(Equal(1))
	g.Expect(certificates(config.Keystone{AuthURL: "https://keystone.example", CACert: i.Keys.text("ca.crt")})).To(Equal(2))
	g.Expect(certificates(config.Keystone{AuthURL: "https://keystone.example"})).To(BeNumerically(">", 50))
}
