//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// plainIronic has a MariaDB without TLS, and its hosts come by the internal load balancer.
type plainIronic struct{ tenant }

const (
	plainBalancer, plainHost = "10.82.0.60", "10.82.0.50"
	plainAPI                 = "https://" + plainBalancer + ":6385"
)

func testIronicWithPlainDatabase(t *testing.T) {
	u := newUser(t)
	p := plainIronic{u.in("no-tls")}
	u.step("a database without TLS gets no login, and the message says what to set", p.create)
	u.step("with disableTLS it is used", p.disableTLS)
	u.step("listed agents come by the internal load balancer", p.checkBalancer)
	u.step("pods that use it are not replaced by ones that could not", p.insistOnTLS)
	p.kubectl("delete", "ironic/ironic", "keepalivedgroup/no-tls", "--timeout=10m")
}

func (p plainIronic) sql(statements string) string {
	p.t.Helper()
	return p.lab("cloud", "mariadb", "--no-defaults", "--skip-ssl", "-S", "/run/plain-database.sock", "-Ne", statements)
}

func (p plainIronic) create() {
	p.lab("cloud", "/lab/svc", "start", "plain-database")
	p.t.Cleanup(func() { p.lab("cloud", "/lab/svc", "stop", "plain-database") })
	p.lab("cloud", "timeout", "600", "sh", "-c", "until test -S /run/plain-database.sock; do sleep 0.2; done")
	p.sql("drop database if exists ironic; create database ironic character set utf8mb3; " +
		"grant all on ironic.* to ironic identified by 'canary'")
	p.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	p.declare("KeepalivedGroup", "no-tls", "interface: prov1, allowedCIDRs: [%s/32]", plainBalancer)
	p.declare("Ironic", "ironic",
		`database: {host: 10.77.0.10, port: 3307, name: ironic, credentialsName: database}, customServiceConfig: %s,
		externalEndpoints: [{endpoint: internal, keepalivedGroup: no-tls, loadBalancerIPs: [%s]}]`,
		strings.TrimSuffix(fakeHardware, `"`)+`[api]\nrestrict_lookup = false\n"`, plainBalancer)
	p.Eventually(func() string {
		if p.sql("show tables from ironic") != "" {
			StopTrying("the database was used without TLS").Now()
		}
		return p.field("ironic/ironic", `.status.conditions[?(@.type=="Ready")].message`)
	}).Should(MatchRegexp("^the database has no TLS.*spec.database.disableTLS.*the server offers no TLS"))
}

func (p plainIronic) disableTLS() {
	p.patch("ironic/ironic", "database: {disableTLS: true}, networking: {agentCIDRs: [%s/32]}", plainHost)
	p.awaitReason("ironic/ironic", "Ready")
	p.Eventually(p.admin().send).WithArguments(http.MethodPost, plainAPI+"/v1/nodes", `{"driver": "fake-hardware", "name": "kept"}`).
		Should(ContainSubstring("kept"))
}

func (p plainIronic) admin() browser {
	b := p.ironicBrowser()
	b.username, b.password = "ironic", string(p.secret("ironic-keys")["password"])
	return b
}

// checkBalancer tries again, because another story cuts this segment.
func (p plainIronic) checkBalancer() {
	p.addHostAddress("prov1", plainHost)
	host, stranger := p.ironicBrowser().from(plainHost), p.ironicBrowser()
	lookup := plainAPI + "/v1/lookup?node_uuid=" + p.sql("select uuid from ironic.nodes where name = 'kept'")
	p.Eventually(agentAnswers).WithArguments(stranger, plainAPI).Should(refused)
	p.Expect(p.statusFromPod(p.ironicPods("conductor")[0], lookup)).To(Equal("403"))
	p.Expect(p.sql("select driver_internal_info from ironic.nodes")).NotTo(ContainSubstring("agent_secret_token"))
	p.Eventually(host.get).WithArguments(lookup).Should(ContainSubstring(`"agent_token"`))
	p.Expect(p.sql("select driver_internal_info from ironic.nodes")).To(ContainSubstring("agent_secret_token"))
	p.Eventually(host.get).WithArguments("http://" + plainBalancer + ":6180/boot.ipxe").Should(HavePrefix("#!ipxe"))
}

// insistOnTLS is what an upgrade does to an Ironic from before TLS was the default.
func (p plainIronic) insistOnTLS() {
	servers := func() string {
		return p.kubectl("get", "deployments,statefulsets", "-o", "jsonpath={.items[*].metadata.generation}")
	}
	before := servers()
	p.patch("ironic/ironic", "database: {disableTLS: null}")
	p.Expect(p.awaitReason("ironic/ironic", "MigrationFailed")).To(HavePrefix("the database has no TLS"))
	p.Expect(servers()).To(Equal(before))
	p.Eventually(p.admin().get).WithArguments(plainAPI + "/v1/nodes/kept").Should(ContainSubstring("fake-hardware"))
}
