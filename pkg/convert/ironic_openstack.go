package convert

import (
	"cmp"
	"slices"
)

var openStackIronicRules = rules{
	{from: "ironicAPI.replicas", to: "apiReplicas"},
	{from: "ironicAPI.externalEndpoints", to: "externalEndpoints"},
	{from: "ironicConductors", to: "conductors"},
}

// convertOpenStackIronic converts the Ironic of OpenStack's Kubernetes operators.
func convertOpenStackIronic(d *document) {
	from, to := d.at("spec"), d.become("Ironic").at("spec").open()
	from.at("secret").leaveOut("Ironstack makes the service's password itself")
	from.at("passwordSelectors").leaveOut("Ironstack makes the service's password itself")
	from.at("rpcTransport").dropIf("json-rpc")
	for _, part := range append(from.at("ironicConductors").items(), from, from.at("ironicAPI")) {
		part.at("customServiceConfig").dropIf("# add your customization here")
	}
	to.carry(from, openStackIronicRules)

	instance, login := cmp.Or(from.at("databaseInstance").take(), "openstack"), d.name+"-database"
	if d.namespace != "" {
		instance += "." + d.namespace + ".svc"
	}
	to.at("database.host").setText(instance)
	to.at("database.name").setText("ironstack")
	to.at("database.credentialsName").setText(login)
	from.at("databaseInstance").
		warn("create the empty database ironstack on %s, and the Secret %s with its username and password", instance, login)
	from.at("databaseInstance").
		warn("Ironstack insists on TLS: name a Secret with the server's CA in database.tlsCertificateName, or set database.disableTLS")

	if from.at("standalone").decide(false) {
		from.at("serviceUser").leaveOut("a standalone Ironic has no user in Keystone", "ironic")
	} else {
		d.carryAdmin(to.at("keystone.identityRef"))
		to.at("keystone.serviceUser").copy(from.at("serviceUser"))
	}
	carryConductorNetworks(from.at("ironicConductors"), to)
	warnOfHostNetworks(from.at("ironicConductors"), to)
	if d.isLive() {
		d.warn("the nodes that it has enrolled are not carried over, and the operator may drop their database with it: " +
			"make BareMetalHosts of them, then delete it")
	}
}

// carryConductorNetworks moves to the Ironic what the operator has for each group.
func carryConductorNetworks(conductors field, to place) {
	network := to.at("networking")
	var attached []string
	for _, group := range conductors.items() {
		if provision := group.at("provisionNetwork"); network.at("provisionNetwork").exists() {
			provision.dropIf(network.at("provisionNetwork").text())
		} else {
			network.at("provisionNetwork").copy(provision)
		}
		for _, attachment := range group.at("networkAttachments").items() {
			if name := attachment.take(); name != network.at("provisionNetwork").text() && !slices.Contains(attached, name) {
				attached = append(attached, name)
				network.at("networkAttachments").next().copy(attachment)
			}
		}
		for _, each := range group.at("dhcpRanges").items() {
			each.at("name").leaveOut("a range has no name here")
			network.at("dhcp.extraRanges").next().carry(each, rules{
				{from: "cidr", to: "networkCIDR"}, {from: "start", to: "rangeBegin"}, {from: "end", to: "rangeEnd"},
				{from: "gateway", to: "gatewayAddress"},
			})
		}
	}
	supplyAddress(conductors.at("[0].provisionNetwork"), network)
	if replicas := to.at("apiReplicas").text(); network.at("ipAddress").exists() && replicas != "" && replicas != "1" {
		network.at("keepalived").open()
	}
}
