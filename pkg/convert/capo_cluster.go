package convert

import (
	"slices"
	"strings"
)

// The names of v1beta1 and v1beta2 do not clash, so one table serves both.
var openStackClusterRules = slices.Concat(instanceRules.under("bastion.spec", "openStack.bastion.spec"), rules{
	{from: "controlPlaneEndpoint", to: "controlPlaneEndpoint"},
	{from: "apiServer", to: "apiServer"},
	{from: "apiServerLoadBalancer", to: "apiServer.managedLoadBalancer"},
	{from: "apiServerFloatingIP", to: "apiServer.floatingIP"},
	{from: "apiServerFixedIP", to: "apiServer.fixedIP"},
	{from: "apiServerPort", to: "apiServer.port"},
	{from: "disableAPIServerFloatingIP", to: "apiServer.enableFloatingIP", inverted: true},
	{from: "disableExternalNetwork", to: "openStack.enableExternalNetwork", inverted: true},
	{from: "disablePortSecurity", to: "openStack.managedNetwork.enablePortSecurity", inverted: true},
	{from: "networkMTU", to: "openStack.managedNetwork.mtu"},
	{from: "externalRouterIPs", to: "openStack.managedRouter.externalIPs"},
	{from: "managedSecurityGroups.allNodesSecurityGroupRules", to: "openStack.managedSecurityGroups.clusterNodesSecurityGroupRules"},
	{to: "openStack"},
})

func convertOpenStackCluster(d *document) {
	if d.leaveToTopology() {
		return
	}
	to := d.become("IronstackCluster").at("spec")
	openStackClusterSpec(d.at("spec"), to)
	if d.isLive() {
		keepWhatRuns(d, to)
	}
}

// either returns a field by its name in v1beta2, or else by that in v1beta1.
func either(from field, newer, older string) field {
	if from.at(newer).exists() {
		return from.at(newer)
	}
	return from.at(older)
}

func dropBlankEndpoint(spec field) {
	if endpoint := spec.at("controlPlaneEndpoint"); endpoint.isMapping() && endpoint.at("host").text() == "" {
		endpoint.drop()
	}
}

func openStackClusterSpec(from field, to place) {
	dropBlankEndpoint(from)
	if bastion := from.at("bastion"); bastion.at("enabled").is(false) && bastion.at("spec").isEmpty() {
		bastion.drop()
	}
	refuseImageRef(from.at("bastion.spec"))
	to.carry(from, openStackClusterRules)
	settleEndpoint(from, to)

	if cloud := to.at("openStack"); !cloud.at("managedSubnets").exists() {
		insecure := either(from, "managedNetwork.enablePortSecurity", "disablePortSecurity")
		if cloud.at("managedNetwork.enablePortSecurity").isFalse() {
			insecure.lose("applies only to a managed network: set enablePortSecurity on the machines' ports")
		}
		reportIdle(either(from, "managedNetwork.mtu", "networkMTU"), "without managedSubnets")
		reportIdle(either(from, "managedRouter.externalIPs", "externalRouterIPs"), "without managedSubnets")
		cloud.remove("managedRouter")
		cloud.remove("managedNetwork")
	}
}

// reportIdle names a setting that CAPO ignores and Ironstack would refuse. In a template it is a loss, because a patch may give it a use.
func reportIdle(setting field, when string) {
	switch {
	case setting.isZero():
	case strings.HasSuffix(setting.document.kind.Kind, "Template"):
		setting.lose("has no use %s: if a patch changes that, have it set this too", when)
	default:
		setting.warn("is left out: it has no use %s", when)
	}
}

func isBalanced(server place) bool {
	return server.at("managedLoadBalancer").exists() && !server.at("managedLoadBalancer.enabled").isFalse()
}

// settleEndpoint says in our terms how CAPO would provide the endpoint. By default that is a floating IP.
func settleEndpoint(from field, to place) {
	server := to.at("apiServer").open()
	isFloating := !server.at("enableFloatingIP").isFalse()
	if !isFloating {
		server.remove("floatingIP")
		reportIdle(either(from, "apiServer.floatingIP", "apiServerFloatingIP"), "while the floating IP is off")
	}
	switch {
	case isBalanced(server):
	case isFloating && server.at("fixedIP").exists():
		server.remove("fixedIP")
		either(from, "apiServer.fixedIP", "apiServerFixedIP").lose("has no use beside a floating IP and no load balancer")
	case !isFloating && !server.at("fixedIP").exists():
		to.remove("apiServer")
		reportIdle(either(from, "apiServer.port", "apiServerPort"), "with an endpoint of your own")
		for setting := range either(from, "apiServer.managedLoadBalancer", "apiServerLoadBalancer").children {
			reportIdle(setting, "while the load balancer is off")
		}
	}
}

// keepWhatRuns points a live cluster at the network that it has. Ironstack would make a second of all that the spec has it manage.
func keepWhatRuns(d *document, to place) {
	from, status, cloud := d.at("spec"), d.at("status"), to.at("openStack")
	if cloud.at("managedSubnets").exists() {
		if status.at("network.id").text() == "" {
			status.at("network").refuse("CAPO has not made the cluster's network yet: wait for it")
		}
		for _, key := range []string{"managedSubnets", "managedNetwork", "managedRouter"} {
			cloud.remove(key)
		}
		cloud.at("network.id").copy(status.at("network.id"))
		for _, subnet := range status.at("network.subnets").items() {
			cloud.at("subnets").next().at("id").copy(subnet.at("id"))
		}
		from.at("managedSubnets").
			warn("the output names the network that CAPO made, which goes with the OpenStackCluster: keep that for the cluster's life")
	}
	if cloud.at("managedSecurityGroups").exists() {
		cloud.remove("managedSecurityGroups")
		from.at("managedSecurityGroups").
			lose("the groups stay CAPO's: add {id: %s} to securityGroups in the control plane's template, and {id: %s} in the workers'",
				status.at("controlPlaneSecurityGroup.id").text(), status.at("workerSecurityGroup.id").text())
	}
	if cloud.at("bastion").exists() {
		cloud.remove("bastion")
		from.at("bastion").warn("stays CAPO's")
	}
	if server := to.at("apiServer"); isBalanced(server) || server.exists() && !server.at("fixedIP").exists() {
		to.remove("apiServer")
		from.at("controlPlaneEndpoint").
			lose("its load balancer or floating IP stays CAPO's, and will NOT lead to new control-plane machines: " +
				"see to that before the control plane rolls")
	}
}
