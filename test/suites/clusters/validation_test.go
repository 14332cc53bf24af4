//go:build !e2e

package clusters

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const managedOpenStack = "openStack: {" + suite.SomeIdentity + "managedSubnets: [{cidr: 10.6.0.0/24}]"

func TestClusterThatCannotWorkIsRefusedByField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	rule := func(fields string) string {
		return managedOpenStack +
			", managedSecurityGroups: {workerNodesSecurityGroupRules: [{name: r, direction: ingress, " + fields + "}]}}"
	}
	s.ExpectVerdicts("IronstackCluster", map[string]string{
		managedOpenStack +
			", network: {filter: {name: net}}}": "spec.openStack.managedSubnets",
		"openStack: {" + suite.SomeIdentity + "managedSubnets: [{cidr: 10.6.0.1/24}]}":                      "managedSubnets[0].cidr",
		"openStack: {" + suite.SomeIdentity + "managedSubnets: [{cidr: 10.6.0.0/24}, {cidr: 10.7.0.0/24}]}": "one must be IPv4",
		"openStack: {" + suite.SomeIdentity +
			"network: {filter: {name: net}}, managedNetwork: {mtu: 1400}}": "spec.openStack.managedNetwork",
		managedOpenStack +
			", router: {filter: {name: r}}, managedRouter: {}}": "spec.openStack.managedRouter",
		managedOpenStack +
			", bastion: {}}": "spec.openStack.bastion.spec",
		managedOpenStack +
			", enableExternalNetwork: false}, apiServer: {managedLoadBalancer: {}}": "spec.apiServer.enableFloatingIP",
		managedOpenStack + "}, apiServer: {managedLoadBalancer: {}, keepalived: {}}":                     "spec.apiServer.keepalived",
		managedOpenStack + "}, apiServer: {enableFloatingIP: false}":                                     "spec.apiServer.fixedIP",
		managedOpenStack + "}, apiServer: {managedLoadBalancer: {allowedCIDRs: [10.0.0.0/8, intranet]}}": "allowedCIDRs[1]",
		"apiServer: {managedLoadBalancer: {}, fixedIP: 192.0.2.1}":                                       "spec.apiServer.managedLoadBalancer",
		"apiServer: {fixedIP: 192.0.2.1, port: 443}, controlPlaneEndpoint: {host: api.example}":          "spec.apiServer.port",
		managedOpenStack + "}, apiServer: {managedLoadBalancer: {provider: " +
			"ovn, allowedCIDRs: [10.0.0.0/8]}}": "spec.apiServer.managedLoadBalancer.allowedCIDRs",
		"apiServer: {keepalived: {}}": "spec.apiServer.fixedIP",
		"openStack: {" + suite.SomeIdentity +
			"managedSubnets: [{cidr: 10.6.0.0/24, allocationPools: [{start: 10.6.0.9, end: 10.6.1.9}]}]}": "within cidr",
		rule("protocol: tcp, portRangeMin: 443, portRangeMax: 80"):        "workerNodesSecurityGroupRules[0].portRangeMax",
		rule("portRangeMin: 22"):                                          "workerNodesSecurityGroupRules[0].protocol",
		rule("remoteIPPrefix: 10.0.0.0/8, remoteManagedGroups: [worker]"): "at most one of remoteGroupID",
		rule("remoteIPPrefix: '2001:db8::/32', etherType: IPv4"):          "workerNodesSecurityGroupRules[0].etherType",
	})
	for _, spec := range []string{
		managedOpenStack + "}, apiServer: {}",
		managedOpenStack + "}, apiServer: {managedLoadBalancer: {provider: ovn, allowedCIDRs: []}}",
		rule("protocol: icmp, portRangeMin: 8, portRangeMax: 0"),
		managedOpenStack + ", bastion: {enabled: false}}, apiServer: {keepalived: {}, managedLoadBalancer: {enabled: false}}",
		"apiServer: {keepalived: {}}, controlPlaneEndpoint: {host: 192.0.2.1}",
	} {
		s.Expect(s.TryManifest("IronstackCluster", spec)).To(Succeed(), spec)
	}
}

func TestClusterNameMustFitALabel(t *testing.T) {
	s := suite.StartWithoutManager(t)
	try := func(length int) error {
		return s.Kube.Create(s.Ctx, &v1alpha1.IronstackCluster{
			ObjectMeta: s.Meta(strings.Repeat("a", length)),
			Spec:       suite.Overlay[v1alpha1.IronstackClusterSpec](s, "{"+managedOpenStack+"}}", nil),
		}, client.DryRunAll)
	}
	s.Expect(try(63)).To(Succeed())
	s.Expect(try(64)).To(MatchError(ContainSubstring("at most 63 characters")))
}

func TestProvisionedClusterTakesEverySafeEditAndNamesTheOthers(t *testing.T) {
	s := suite.StartWithoutManager(t)
	cluster := &v1alpha1.IronstackCluster{ObjectMeta: s.Meta("shop"), Spec: suite.Overlay[v1alpha1.IronstackClusterSpec](s,
		"{"+managedOpenStack+
			", externalNetwork: {filter: {name: public}}, managedSecurityGroups: {}}, apiServer: {managedLoadBalancer: {}}}", nil)}
	s.Create(cluster)
	unsafe := map[string]string{
		"openStack: {managedSubnets: [{cidr: 10.7.0.0/24}]}":                "spec.openStack.managedSubnets",
		"openStack: {managedSubnets: null, network: {filter: {name: net}}}": "spec.openStack.managedSubnets",
		"openStack: {router: {filter: {name: r}}}":                          "spec.openStack.router",
		"openStack: {externalNetwork: {filter: {name: other}}}":             "spec.openStack.externalNetwork",
		"openStack: {managedSecurityGroups: null}":                          "spec.openStack.managedSecurityGroups",
		"openStack: {managedNetwork: {enablePortSecurity: false}}":          "spec.openStack.managedNetwork.enablePortSecurity",
		"apiServer: null":                                                                     "spec.apiServer",
		"apiServer: {port: 443}":                                                              "spec.apiServer.port",
		"apiServer: {fixedIP: 10.6.0.9}":                                                      "spec.apiServer.fixedIP",
		"apiServer: {floatingIP: 203.0.113.9}":                                                "spec.apiServer.floatingIP",
		"apiServer: {enableFloatingIP: false}":                                                "spec.apiServer.enableFloatingIP",
		"apiServer: {managedLoadBalancer: {enabled: false}}":                                  "spec.apiServer.managedLoadBalancer",
		"apiServer: {managedLoadBalancer: null, keepalived: {}}":                              "spec.apiServer.keepalived",
		"apiServer: {managedLoadBalancer: {provider: ovn}}":                                   "spec.apiServer.managedLoadBalancer.provider",
		"apiServer: {managedLoadBalancer: {subnets: [{filter: {name: for-load-balancers}}]}}": "spec.apiServer.managedLoadBalancer.subnets",
	}
	for change := range unsafe {
		s.Expect(s.TryPatch(cluster.DeepCopy(), change, client.DryRunAll)).To(Succeed(), "before it is provisioned: %s", change)
	}

	cluster.Status = suite.Overlay[v1alpha1.IronstackClusterStatus](s,
		`{initialization: {provisioned: true}, apiServer: {fixedIP: 10.6.0.5},
		openStack: {network: {id: net}, externalNetwork: {id: out}, subnets: [{id: sub, cidr: 10.6.0.0/24}]}}`, nil)
	s.Expect(s.Kube.Status().Update(s.Ctx, cluster)).To(Succeed())
	for change, field := range unsafe {
		s.Expect(s.TryPatch(cluster, change)).To(MatchError(ContainSubstring(field+":")), change)
	}
	for _, change := range []string{
		"openStack: {managedSubnets: [{cidr: 10.6.0.0/24, dnsNameservers: [192.0.2.53]}, {cidr: " +
			"'2001:db8::/64'}], managedNetwork: {mtu: 1400}}",
		"openStack: {managedSubnets: [{cidr: 10.6.0.0/24}, {cidr: '2001:db8:1::/64'}]}",
		"openStack: {identityRef: {name: other}, tags: [a], managedSecurityGroups: {allowAllInClusterTraffic: true}, bastion: " +
			"{spec: {flavor: f, " + suite.SomeImage + "}}}",
		"apiServer: {enableFloatingIP: true, managedLoadBalancer: {additionalPorts: [22], allowedCIDRs: " +
			"[192.0.2.0/24], monitor: {delay: 3}}}",
	} {
		s.Expect(s.TryPatch(cluster, change)).To(Succeed(), change)
	}
}
