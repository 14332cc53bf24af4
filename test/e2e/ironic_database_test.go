//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// spreadIronic is an Ironic with a MariaDB, two API pods, two conductors and a Keystone.
type spreadIronic struct {
	tenant
	// service is the Keystone user's way to the API.
	service browser
}

const (
	spreadVIP, spreadHost = "10.82.0.200", "10.82.0.150"
	// The ports differ from those of the other Ironic on the same nodes.
	spreadAPI, spreadImages = "https://" + spreadVIP + ":16385", "http://" + spreadVIP + ":16180"
	publicAPI               = "https://10.82.0.210:16385"
)

func testIronicWithDatabaseAndKeystone(t *testing.T) {
	u := newUser(t)
	s := &spreadIronic{tenant: u.in("undercloud")}
	u.addHostAddress("prov1", spreadHost)
	u.step("a database whose CA is not known is named", s.create)
	u.step("a wrong database password is named, and no server starts", s.trustDatabase)
	u.step("the schema is made, and all pods are Ready", s.mendPassword)
	u.step("the catalog lists it, and it takes Keystone's tokens", s.checkKeystone)
	u.step("what has no login is served only where hosts are", s.checkWhoIsServed)
	u.step("one API pod at a time has the VIP and DHCP", s.failOver)
	u.step("two conductors keep serving when one is killed", s.killConductor)
	u.step("a host is with the conductors of its group", s.regroup)
	u.step("a downgrade is refused", s.downgrade)
	u.step("deletion unregisters it", s.delete)
}

func (s *spreadIronic) sql(statements string) string {
	s.t.Helper()
	return s.lab("cloud", "mariadb", "--no-defaults", "-S", "/run/database.sock", "-Ne", statements)
}

func (s *spreadIronic) openstack(args ...string) string {
	s.t.Helper()
	return s.lab(append([]string{"cloud", "openstack"}, append(args, "-f", "value")...)...)
}

// databasePassword has all that means something in a URL or to oslo.config.
const databasePassword = `canary @:/?#%41+$host "`

func (s *spreadIronic) create() {
	s.sql("drop database if exists ironic; create database ironic character set utf8mb3;" +
		"grant all on ironic.* to ironic identified by '" + databasePassword + "' require ssl")
	s.setSecret("database", map[string]string{
		"username": "ironic", "password": "canary-wrong", "ca.crt": string(s.read(cloudFile("database.crt"))),
	})
	s.setSecret("admin", map[string]string{"clouds.yaml": string(s.read(cloudFile("clouds.yaml")))})
	s.declare("KeepalivedGroup", "undercloud",
		"interface: prov1, allowedCIDRs: [10.82.0.192/26], addressPool: [{start: 10.82.0.210, end: 10.82.0.219}]")
	s.declare("Ironic", "ironic", `database: {host: 10.77.0.10, name: ironic, credentialsName: database},
		apiReplicas: 2, conductors: [{replicas: 2}], customServiceConfig: %s,
		keystone: {identityRef: {name: admin, cloudName: lab-admin}}, externalEndpoints: [{endpoint: public, keepalivedGroup: undercloud}],
		networking: {interface: prov1, ipAddress: %s/24, keepalived: {}, apiPort: 16385, imageServerPort: 16180,
			dhcp: {rangeBegin: 10.82.0.100, rangeEnd: 10.82.0.150, gatewayAddress: 10.82.0.10}}`, fakeHardware, spreadVIP)
	s.Expect(s.awaitReason("ironic/ironic", "MigrationFailed")).
		To(MatchRegexp("^the database's certificate is not trusted.*tlsCertificateName"))
}

func (s *spreadIronic) trustDatabase() {
	s.patch("ironic/ironic", "database: {tlsCertificateName: database}")
	s.Expect(s.awaitReason("ironic/ironic", "MigrationFailed")).To(And(ContainSubstring("Access denied"), Not(ContainSubstring("canary"))))
	s.Expect(s.kubectl("get", "deployments,statefulsets", "-o", "name")).To(BeEmpty())
}

func (s *spreadIronic) mendPassword() {
	s.setSecret("database", map[string]string{
		"username": "ironic", "password": databasePassword, "ca.crt": string(s.read(cloudFile("database.crt"))),
	})
	s.awaitReason("ironic/ironic", "Ready")
	s.Expect(s.ironicPods("api")).To(HaveLen(2))
	s.Expect(s.ironicPods("conductor")).To(HaveLen(2))
	s.Expect(s.field("ironic/ironic", ".status.record.schemaRelease")).To(HavePrefix("29."))

	rpc := s.ironicBrowser()
	conductor := s.ironicPods("conductor")[0]
	rpc.transport.TLSClientConfig.ServerName = conductor.Name + ".ironic-conductor.undercloud.svc"
	s.Expect(rpc.send(http.MethodPost, "https://"+conductor.Status.PodIP+":8089", "{}")).Error().
		To(MatchError(HavePrefix("401")), "RPC needs a login")
}

// endpoints leaves out the other regions, where the scenarios of test/suites register Ironics meanwhile.
func (s *spreadIronic) endpoints() []string {
	all := strings.Split(s.openstack("endpoint", "list", "--region", "RegionOne", "-c", "Service Type", "-c",
		"Interface", "-c", "URL"), "\n")
	return slices.DeleteFunc(all, func(line string) bool { return !strings.HasPrefix(line, "baremetal ") })
}

func (s *spreadIronic) checkKeystone() {
	s.Expect(s.endpoints()).To(ConsistOf("baremetal public "+publicAPI, "baremetal internal https://ironic.undercloud.svc:16385"))
	s.Expect(s.baremetal("ironic-public", "conductor", "list", "-f", "value")).To(ContainSubstring("ironic-conductor-1."))

	s.service = s.ironicBrowser()
	s.Expect(s.service.get(spreadAPI + "/v1/nodes")).Error().To(MatchError(HavePrefix("401")))
	s.service.headers.Set("X-Auth-Token", s.lab("cloud", "env", "OS_CLIENT_CONFIG_FILE=/state/undercloud/clouds.yaml", "OS_CLOUD=ironic",
		"OS_CACERT=/state/undercloud/cacert", "openstack", "token", "issue", "-f", "value", "-c", "id"))
	s.Expect(s.service.get(spreadAPI + "/v1/nodes")).To(ContainSubstring("nodes"))

	// Another Ironic object finds the same one through the catalog.
	logIn := func(scope string) {
		s.setSecret("by-catalog", map[string]string{"cacert": string(s.secret("ironic-clouds")["cacert"]),
			"clouds.yaml": `clouds: {c: {interface: internal, region_name: RegionOne, auth: {auth_url: "http://10.77.0.10:5000", username: admin, password: lab, ` + scope + "}}}"})
	}
	logIn("project_name: admin")
	s.declare("Ironic", "external", "external: {identityRef: {name: by-catalog, cloudName: c}}")
	s.Expect(s.awaitReason("ironic/external", "AuthenticationFailed")).To(ContainSubstring("system_scope"))
	logIn("system_scope: all")
	s.awaitReason("ironic/external", "Ready")
	s.Expect(s.field("ironic/external", ".status.url")).To(Equal("https://ironic.undercloud.svc:16385"))
	s.kubectl("delete", "ironic/external")
}

// dhcpServers returns the nodes where a socket is open on the DHCP port of this segment.
func (s *spreadIronic) dhcpServers() (serving []string) {
	for _, node := range nodes {
		if strings.Contains(s.onNode(node, "ss", "-Hlun", "sport = 67"), "prov1") {
			serving = append(serving, node)
		}
	}
	return serving
}

func (s *spreadIronic) failOver() {
	holder := s.awaitHolder(spreadVIP)
	first := s.awaitLease("prov1", asIPXE)
	s.Expect(first).To(And(HaveField("Router", "10.82.0.10"), HaveField("BootFile", spreadImages+"/boot.ipxe")))
	s.Eventually(s.dhcpServers).Should(ConsistOf(holder))

	mend := s.cutOff("prov1", holder)
	s.Expect(s.awaitLease("prov1", asIPXE)).
		To(And(HaveField("Server", "10.82.0."+strings.TrimPrefix(otherNode(holder), "node")), HaveField("BootFile", first.BootFile)))
	s.Eventually(s.service.get).WithArguments(spreadAPI + "/v1/drivers").Should(ContainSubstring("redfish"))
	s.Expect(newBrowser().from(spreadHost).get(first.BootFile)).To(HavePrefix("#!ipxe"))
	mend()
	s.Eventually(func() []string { return append(s.dhcpServers(), s.holders(spreadVIP)...) }).Should(
		Or(ConsistOf("node1", "node1"), ConsistOf("node2", "node2")))

	// A host's own script is with its conductor, wherever the VIP is.
	for _, pod := range s.ironicPods("conductor") {
		s.kubectl("exec", pod.Name, "-c", "ironic", "--", "sh", "-c", "echo script >/var/lib/ironic/http/"+pod.Name)
		s.Eventually(newBrowser().from(spreadHost).get).WithArguments(spreadImages + "/" + pod.Name).Should(Equal("script"))
	}
}

func (s *spreadIronic) node(name string) (node nodeInIronic, err error) {
	text, err := s.service.get(spreadAPI + "/v1/nodes/" + name)
	if err == nil {
		err = json.Unmarshal([]byte(text), &node)
	}
	return node, err
}

// awaitPower has a node's conductor switch it.
func (s *spreadIronic) awaitPower(name, state string) {
	s.t.Helper()
	s.Eventually(func() (nodeInIronic, error) {
		if _, err := s.service.send(http.MethodPut, spreadAPI+"/v1/nodes/"+name+"/states/power", `{"target": "`+state+`"}`); err != nil {
			return nodeInIronic{}, err
		}
		return s.node(name)
	}).Should(HaveField("Power", state))
}

func (s *spreadIronic) killConductor() {
	conductors := s.ironicPods("conductor")
	nodeOf := map[string]string{}
	for count := 0; len(nodeOf) < len(conductors); count++ {
		name := fmt.Sprint("host", count)
		s.Expect(count).To(BeNumerically("<", 60), "the hash ring leaves a conductor without hosts")
		s.Expect(s.service.send(http.MethodPost, spreadAPI+"/v1/nodes", `{"driver": "fake-hardware", "name": "`+name+`"}`)).
			Error().NotTo(HaveOccurred())
		node, err := s.node(name)
		s.Expect(err).NotTo(HaveOccurred())
		pod, _, _ := strings.Cut(node.Conductor, ".")
		nodeOf[pod] = name
	}
	victim, survivor := conductors[0], conductors[1]
	s.awaitPower(nodeOf[victim.Name], "power on")

	// With its files gone it cannot come back, as on a node that has died.
	s.kubectl("exec", victim.Name, "-c", "ironic", "--", "sh", "-c", "rm -r /var/lib/ironic/http; touch /var/lib/ironic/http")
	s.signal(victim, "ironic", "SIGKILL")
	s.awaitPower(nodeOf[survivor.Name], "power on")
	s.awaitPower(nodeOf[victim.Name], "power off")
	s.Expect(s.node(nodeOf[victim.Name])).To(HaveField("Conductor", HavePrefix(survivor.Name+".")))
	s.Expect(s.awaitReason("ironic/ironic", "PodsFailing")).To(ContainSubstring(victim.Name))
	s.Expect(s.field("ironic/ironic", `.status.conditions[?(@.type=="Available")].status`)).To(Equal("True"))

	// One that is asked to stop does so, although the API has just called it.
	s.signal(survivor, "ironic", "SIGTERM")
	s.Eventually(s.field).WithArguments("pod/"+survivor.Name,
		`.status.containerStatuses[?(@.name=="ironic")].lastState.terminated.exitCode`).Should(Equal("0"))
	s.kubectl("delete", "pod", victim.Name, "--wait=false")
}

// regroup needs no machine: the BMC's address is a closed port of the conductor's own pod.
func (s *spreadIronic) regroup() {
	s.setSecret("bmc", map[string]string{"username": "admin", "password": "canary"})
	s.declare("BareMetalHost", "grouped", `ironicRef: {name: ironic}, conductorGroup: Rack1, externallyProvisioned: true,
		bmc: {address: "redfish+http://127.0.0.1:1/redfish/v1/Systems/1", credentialsName: bmc}`)
	s.Expect(s.awaitReason("baremetalhost/grouped", "RequestRefused")).To(ContainSubstring(`conductor group "rack1"`))

	s.patch("ironic/ironic", "conductors: [{replicas: 2}, {conductorGroup: rack1}]")
	s.awaitReason("baremetalhost/grouped", "BMCUnreachable")
	s.Expect(s.node("undercloud~grouped")).To(HaveField("Conductor", HavePrefix("ironic-conductor-rack1-0.")))

	s.patch("baremetalhost/grouped", "conductorGroup: null")
	s.Eventually(s.node).WithArguments("undercloud~grouped").Should(HaveField("Conductor", MatchRegexp(`^ironic-conductor-[01]\.`)))
	s.patch("ironic/ironic", "conductors: [{replicas: 2}]")
	s.kubectl("delete", "baremetalhost/grouped", "--timeout=10m")
	s.Eventually(s.ironicPods).WithArguments("conductor").Should(HaveLen(2))
}

// downgrade has the real migration pose as a later release, because Debian has only one.
func (s *spreadIronic) downgrade() {
	s.setSecret("poser", map[string]string{
		"ironic-dbsync": "#!/bin/sh\n[ \"$1\" != --version ] || exec echo 99.0.0\nexec /usr/bin/ironic-dbsync \"$@\"\n",
	})
	s.patch("ironic/ironic", `overrides: {volumes: [{name: poser, secret: {secretName: poser, defaultMode: 0555}}],
		containers: [{name: schema, env: [{name: PATH, value: "/poser:/usr/bin"}], volumeMounts: [{name: poser, mountPath: /poser}]}]}`)
	s.awaitReason("ironic/ironic", "Ready")
	s.Expect(s.field("ironic/ironic", ".status.record.schemaRelease")).To(Equal("99.0.0"))

	servers := func() (uids []types.UID) {
		for _, pod := range append(s.ironicPods("api"), s.ironicPods("conductor")...) {
			uids = append(uids, pod.UID)
		}
		return uids
	}
	before := servers()
	s.patch("ironic/ironic", "overrides: null, deployRamdisk: {extraKernelParams: would-roll}")
	s.Expect(s.awaitReason("ironic/ironic", "DowngradeRefused")).
		To(ContainSubstring("the database is of Ironic 99.0.0, and the image has 29."))

	// Without the record, the database itself tells.
	s.sql("update ironic.alembic_version set version_num = 'later'")
	s.kubectl("annotate", "--overwrite", "ironic/ironic", v1alpha1.SchemaReleaseAnnotation+"=")
	s.Eventually(s.awaitReason).WithArguments("ironic/ironic", "DowngradeRefused").Should(ContainSubstring("a schema that Ironic 29."))
	s.Expect(servers()).To(ConsistOf(before))
	s.Expect(s.service.get(spreadAPI + "/v1/nodes/host0")).To(ContainSubstring("fake-hardware"))
}

func (s *spreadIronic) delete() {
	mark := s.field("ironic/ironic", ".status.record.mark")
	s.Expect(s.openstack("service", "list", "--long")).To(ContainSubstring(mark))
	s.kubectl("delete", "ironic/ironic", "--timeout=10m")
	s.Expect(s.openstack("service", "list", "--long")).NotTo(ContainSubstring(mark))
	s.Expect(s.openstack("user", "list")).NotTo(ContainSubstring("ironic"))
	s.Expect(s.endpoints()).To(BeEmpty())
	s.Eventually(s.holders).WithArguments(spreadVIP).Should(BeEmpty())
	s.Eventually(s.holders).WithArguments("10.82.0.210").Should(BeEmpty())
	s.kubectl("delete", "keepalivedgroup/undercloud", "--timeout=10m")
	s.Expect(s.sql("select count(*) from ironic.nodes where name = 'host0'")).To(Equal("1"), "the database is left as it is")
}
