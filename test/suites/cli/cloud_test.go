package cli

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestInstanceOfCAPOIsImportedUntouchedAndThenRebooted(t *testing.T) {
	s := suite.Start(t)
	id := s.Cloud.Boot("web")
	imported := s.CLI(fmt.Sprintf(
		`{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: OpenStackServer, metadata: {name: web, uid: u},
  spec: {identityRef: {name: cloud, cloudName: test}, flavor: small, image: {filter: {name: ubuntu}}}, status: {instanceID: %s, instanceState: ACTIVE}}`, id), "import")
	s.Expect(imported).To(And(suite.Succeeds("adopt:"), HaveField("Err", ContainSubstring("--cascade=orphan"))))
	s.Expect(s.CLI(imported.Out, "doctor", "-", "--clouds", s.Saved("clouds.yaml", s.Cloud.CloudsYAML(s.Proxy.AuthURL())))).
		To(suite.Succeeds("ok       OpenStackServer web, adopt.id"))
	s.KubectlApply(imported.Out)
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta("web")}
	s.AwaitReady(server)
	s.Expect(server.Status.InstanceID).To(Equal(id))

	s.Expect(s.Answering("", "reboot", "web")).To(suite.Fails("is reset with no shutdown", "not confirmed"))
	s.Expect(s.Answering("y", "reboot", "baremetalserver/web")).To(suite.Fails("has no baremetalserver/web"))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
	s.Expect(s.Answering("y", "reboot", "web")).To(And(suite.Succeeds("/web rebooted"), HaveField("Err", ContainSubstring("Done"))))
	s.Expect(s.Actions(id)).To(ConsistOf("reboot"))

	// A reboot that nobody waits for any more does not come later.
	s.KillManager()
	s.Expect(s.Answering("", "reboot", "web", "--yes", "--timeout=1s")).To(suite.Fails("is withdrawn"))
	s.Refresh(server)
	s.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.RebootAnnotation))
	s.RestartManager()
	s.Remove(server)
	s.Expect(s.Actions(id)).To(HaveLen(1))
}

func TestDoctorLooksUpEveryNameAndChangesNothing(t *testing.T) {
	s := suite.StartWithoutManager(t)
	clouds := s.Cloud.CloudsYAML(s.Proxy.AuthURL())
	s.Cloud.AddKeyPair("ops")
	s.Cloud.AddNetwork("twin")
	s.Cloud.AddNetwork("twin")
	const ours, nothing = "---\napiVersion: ironstack.cluster.x-k8s.io/v1alpha1\n", "00000000-0000-4000-8000-000000000000"
	// The manager takes this spelling of the key too.
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: cloud}\nstringData: {clouds.yml: " + strconv.Quote(clouds) + "}\n"

	good := s.Diagnose(0, secret+ours+fmt.Sprintf(`kind: IronstackCluster
metadata: {name: shop}
spec:
  apiServer: {managedLoadBalancer: {provider: ovn}, floatingIP: %s}
  openStack:
    identityRef: {name: cloud, cloudName: test}
    managedSubnets: [{cidr: 10.6.0.0/24, dnsNameservers: [192.0.2.53]}]
    externalNetwork: {filter: {name: public}}
`, s.Cloud.AddFloatingIP().FloatingIP)+ours+fmt.Sprintf(`kind: IronstackMachineTemplate
metadata: {name: shop}
spec: {template: {spec: {openStack: {flavor: small, image: {id: %s}, sshKeyName: ops, rootVolume: {sizeGiB: 1, type: __DEFAULT__}}}}}
`, s.Cloud.AddImage("by-id")), "-")
	s.Expect(good).To(And(HaveEach(HavePrefix("ok")), HaveKey("cloud test, Nova 2.60"), HaveKey("cloud test, Cinder 3.27"),
		HaveKey("cloud test, Octavia"),
		HaveKey("IronstackCluster shop, apiServer.floatingIP"), HaveKey("IronstackMachineTemplate shop, sshKeyName")))

	bad := s.Diagnose(1, ours+`kind: OpenStackServer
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
`, "-", "--clouds", s.Saved("clouds.yaml", clouds))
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
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())

	own := []string{"--cloud", "test", "--clouds", s.Saved("clouds.yaml", clouds)}
	s.Proxy.Always(faultproxy.To("compute"),
		faultproxy.Answer(http.StatusNotAcceptable, `{"computeFault": {"code": 406, "message": "Maximum is 2.53."}}`))
	s.Proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(http.StatusBadGateway, ""))
	s.Expect(s.Diagnose(1, "", own...)).To(And(
		HaveKeyWithValue("cloud test, Nova 2.60", suite.ContainsAll("failed", "Maximum is 2.53", "too old")),
		HaveKeyWithValue("cloud test, Octavia", HavePrefix("warning"))))
	s.Cloud.SetPassword("canary-new")
	s.Expect(s.Diagnose(1, "", own...)).
		To(And(HaveLen(1), HaveKeyWithValue("cloud test, login", ContainSubstring("Check the user, the password"))))
}
