package suites

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/doctor"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestInstanceOfCAPOIsImportedUntouchedAndThenRebooted(t *testing.T) {
	s := start(t)
	id := s.cloud.Boot("web")
	imported := s.cli(fmt.Sprintf(
		`{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: OpenStackServer, metadata: {name: web, uid: u},
  spec: {identityRef: {name: cloud, cloudName: test}, flavor: small, image: {filter: {name: ubuntu}}}, status: {instanceID: %s, instanceState: ACTIVE}}`, id), "import")
	s.Expect(imported).To(And(succeeds("adopt:"), HaveField("Err", ContainSubstring("--cascade=orphan"))))
	s.Expect(s.cli(imported.Out, "doctor", "-", "--clouds", s.saved("clouds.yaml", s.cloud.CloudsYAML(s.proxy.AuthURL())))).
		To(succeeds("ok       OpenStackServer web, adopt.id"))
	s.kubectlApply(imported.Out)
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta("web")}
	s.awaitReady(server)
	s.Expect(server.Status.InstanceID).To(Equal(id))

	s.Expect(s.answering("", "reboot", "web")).To(fails("is reset with no shutdown", "not confirmed"))
	s.Expect(s.answering("y", "reboot", "baremetalserver/web")).To(fails("has no baremetalserver/web"))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.Expect(s.answering("y", "reboot", "web")).To(And(succeeds("/web rebooted"), HaveField("Err", ContainSubstring("Done"))))
	s.Expect(s.actions(id)).To(ConsistOf("reboot"))

	// A reboot that nobody waits for any more does not come later.
	s.killManager()
	s.Expect(s.answering("", "reboot", "web", "--yes", "--timeout=1s")).To(fails("is withdrawn"))
	s.refresh(server)
	s.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.RebootAnnotation))
	s.restartManager()
	s.remove(server)
	s.Expect(s.actions(id)).To(HaveLen(1))
}

// diagnose returns the verdict and the message of each check.
func (s *scenario) diagnose(status int, input string, args ...string) map[string]string {
	s.t.Helper()
	result, found := s.cli(input, append([]string{"doctor", "-o", "json"}, args...)...), map[string]string{}
	s.Expect(result.Status).To(Equal(status), "%v", result)
	for _, check := range fromJSON[struct{ Items []doctor.Check }](s, result.Out).Items {
		s.Expect(check.Advice == "").To(Equal(check.Verdict == doctor.Passed), "%v", check)
		found[check.Subject] = fmt.Sprintf("%s: %s %s", check.Verdict, check.Message, check.Advice)
	}
	return found
}

func TestDoctorLooksUpEveryNameAndChangesNothing(t *testing.T) {
	s := startWithoutManager(t)
	clouds := s.cloud.CloudsYAML(s.proxy.AuthURL())
	s.cloud.AddKeyPair("ops")
	s.cloud.AddNetwork("twin")
	s.cloud.AddNetwork("twin")
	const ours, nothing = "---\napiVersion: ironstack.cluster.x-k8s.io/v1alpha1\n", "00000000-0000-4000-8000-000000000000"
	// The manager takes this spelling of the key too.
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: cloud}\nstringData: {clouds.yml: " + strconv.Quote(clouds) + "}\n"

	good := s.diagnose(0, secret+ours+fmt.Sprintf(`kind: IronstackCluster
metadata: {name: shop}
spec:
  apiServer: {managedLoadBalancer: {provider: ovn}, floatingIP: %s}
  openStack:
    identityRef: {name: cloud, cloudName: test}
    managedSubnets: [{cidr: 10.6.0.0/24, dnsNameservers: [192.0.2.53]}]
    externalNetwork: {filter: {name: public}}
`, s.cloud.AddFloatingIP().FloatingIP)+ours+fmt.Sprintf(`kind: IronstackMachineTemplate
metadata: {name: shop}
spec: {template: {spec: {openStack: {flavor: small, image: {id: %s}, sshKeyName: ops, rootVolume: {sizeGiB: 1, type: __DEFAULT__}}}}}
`, s.cloud.AddImage("by-id")), "-")
	s.Expect(good).To(And(HaveEach(HavePrefix("ok")), HaveKey("cloud test, Nova 2.60"), HaveKey("cloud test, Cinder 3.27"),
		HaveKey("cloud test, Octavia"),
		HaveKey("IronstackCluster shop, apiServer.floatingIP"), HaveKey("IronstackMachineTemplate shop, sshKeyName")))

	bad := s.diagnose(1, ours+`kind: OpenStackServer
metadata: {name: web}
spec:
  identityRef: {name: cloud, cloudName: test}
  flavor: huge
  image: {id: `+nothing+`}
  sshKeyName: lost key
  availabilityZone: moon
  serverGroup: {id: `+nothing+`}
  securityGroups: [{filter: {name: default}}, {filter: {name: absent}}]
  rootVolume: {sizeGiB: 1, type: gold}
  ports: [{network: {filter: {name: private}}}, {network: {filter: {name: twin}}}]
`+ours+`kind: OpenStackFloatingIPPool
metadata: {name: pool}
spec: {identityRef: {name: cloud, cloudName: test}, floatingIPNetwork: {filter: {name: private}}, preAllocatedFloatingIPs: [192.0.2.1]}
`+ours+`kind: BareMetalServer
metadata: {name: db}
spec: {hostName: r1, adopt: {}, powr: Running}
`, "-", "--clouds", s.saved("clouds.yaml", clouds))
	for subject, problem := range map[string]string{
		"OpenStackServer web, flavor":                              `no flavor has name "huge"`,
		"OpenStackServer web, image":                               "no image has id",
		"OpenStackServer web, sshKeyName":                          `no key pair "lost key"`,
		"OpenStackServer web, availabilityZone":                    `no working zone "moon"`,
		"OpenStackServer web, serverGroup":                         "no server group has id",
		"OpenStackServer web, securityGroups[1]":                   `name "absent"`,
		"OpenStackServer web, rootVolume":                          `no volume type "gold"; it has "__DEFAULT__"`,
		"OpenStackServer web, ports[1]":                            "2 networks have",
		"OpenStackFloatingIPPool pool, floatingIPNetwork":          "is not external",
		"OpenStackFloatingIPPool pool, preAllocatedFloatingIPs[0]": "no floating IP 192.0.2.1",
		"BareMetalServer db":                                       "spec.powr: there is no such field",
	} {
		s.Expect(bad).To(HaveKeyWithValue(subject, And(HavePrefix("failed"), ContainSubstring(problem))))
		delete(bad, subject)
	}
	s.Expect(bad).To(HaveEach(HavePrefix("ok")))
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	own := []string{"--cloud", "test", "--clouds", s.saved("clouds.yaml", clouds)}
	s.proxy.Always(faultproxy.To("compute"),
		faultproxy.Answer(http.StatusNotAcceptable, `{"computeFault": {"code": 406, "message": "Maximum is 2.53."}}`))
	s.proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(http.StatusBadGateway, ""))
	s.Expect(s.diagnose(1, "", own...)).To(And(
		HaveKeyWithValue("cloud test, Nova 2.60", containsAll("failed", "Maximum is 2.53", "too old")),
		HaveKeyWithValue("cloud test, Octavia", HavePrefix("warning"))))
	s.cloud.SetPassword("canary-new")
	s.Expect(s.diagnose(1, "", own...)).
		To(And(HaveLen(1), HaveKeyWithValue("cloud test, login", ContainSubstring("Check the user, the password"))))
}
