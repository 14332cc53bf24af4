package servers

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// No Ironstack takes part: this holds the simulator to the habits of the real services that a cluster's network has to know.
func TestNeutronAndOctaviaKeepTheirHabits(t *testing.T) {
	t.Parallel()
	cloud := project.New(t, suite.Cloud)
	neutron := suite.Dialogue{
		T: t, Client: cloud.Member.Network, IDs: map[string]string{"public": cloud.PublicNetworkID(), "project": cloud.ID},
	}
	subnetHabits(neutron)
	foreignNetworkHabits(neutron, cloud)
	portSecurityHabits(neutron)
	ruleHabits(neutron)
	routerHabits(neutron, cloud)
	balancerHabits(neutron, neutron.With(cloud.Member.LoadBalancer), cloud)
	ovnHabits(neutron, neutron.With(cloud.Member.LoadBalancer))
	serverGroupHabits(neutron.With(cloud.Member.Compute), cloud)
	removalHabits(neutron)
	NewWithT(t).Expect(cloud.Inventory()).To(BeEmpty())
}

func subnetHabits(d suite.Dialogue) {
	d.Refuses(`POST networks {network: {mtu: 9000}}`, 400, "MTU is too big")
	d.Refuses(`POST networks {network: {tags: [early]}}`, 400, "not allowed in POST")
	d.Makes("net", `POST networks {network: {name: nodes, description: marked}}`,
		`{mtu: 1442, port_security_enabled: true, description: marked}`)
	d.Says(`PUT networks/$net {network: {mtu: 1400}}`, `{network: {mtu: 1400, port_security_enabled: true}}`)

	const subnet = `POST subnets {subnet: {network_id: "$net", `
	d.Refuses(subnet+`ip_version: 4, cidr: 10.6.0.0/24, dns_nameservers: ["fd00::53"]}}`, 400, "does not match the ip_version")
	d.Refuses(subnet+`ip_version: 4, cidr: 10.6.0.0/24, allocation_pools: [{start: 10.6.0.1, end: 10.6.0.9}]}}`, 409,
		"GatewayConflictWithAllocationPools")
	d.Refuses(subnet+`ip_version: 4, cidr: 10.6.0.0/24, allocation_pools: [{start: 10.6.0.2, end: 10.6.0.255}]}}`, 400,
		"OutOfBoundsAllocationPool")
	d.Refuses(subnet+`ip_version: 4, cidr: 10.6.0.0/24, tags: [early]}}`, 400, "not allowed in POST")
	d.Makes("v4", subnet+`ip_version: 4, cidr: 10.6.0.7/24}}`,
		`{cidr: 10.6.0.0/24, gateway_ip: 10.6.0.1, enable_dhcp: true, ipv6_ra_mode: null, allocation_pools: [{start: 10.6.0.2, end: 10.6.0.254}]}`)
	d.Refuses(subnet+`ip_version: 4, cidr: 10.6.0.0/25}}`, 400, "overlaps with another subnet")
	d.Says(`PUT subnets/$v4 {subnet: {dns_nameservers: [10.6.0.53], allocation_pools: [{start: 10.6.0.100, end: 10.6.0.100}]}}`,
		`{subnet: {dns_nameservers: [10.6.0.53]}}`)
	d.Refuses(subnet+`ip_version: 6, cidr: "fd06::/80", ipv6_address_mode: slaac, ipv6_ra_mode: slaac}}`, 400, "/64")
	d.Makes("v6", subnet+`ip_version: 6, cidr: "FD06:0::/64", ipv6_address_mode: slaac, ipv6_ra_mode: slaac}}`,
		`{cidr: "fd06::/64", gateway_ip: "fd06::", allocation_pools: [{start: "fd06::1", end: "fd06::ffff:ffff:ffff:ffff"}]}`)

	const port = `POST ports {port: {network_id: "$net", `
	d.Makes("node", port+`mac_address: "fa:16:3e:00:00:01"}}`,
		`{fixed_ips: [{ip_address: 10.6.0.100}, {ip_address: "fd06::f816:3eff:fe00:1"}]}`)
	d.Refuses(port+`name: one-too-many}}`, 409, "IpAddressGenerationFailure")
	d.Refuses(port+`fixed_ips: [{ip_address: "fd06::9"}]}}`, 400, "automatic addresses")
	d.Makes("vip", port+`fixed_ips: [{ip_address: 10.6.0.9}]}}`, `{fixed_ips: [{ip_address: 10.6.0.9}, {subnet_id: "$v6"}]}`)
	d.Says(`GET ports?network_id=$net&fixed_ips=ip_address%3D10.6.0.9`, `{ports: [{id: "$vip"}]}`)
	d.Says(`PUT ports/$node {port: {allowed_address_pairs: [{ip_address: 10.6.0.9}]}}`,
		`{port: {allowed_address_pairs: [{mac_address: "fa:16:3e:00:00:01"}]}}`)
	d.Says(`PUT subnets/$v4 {subnet: {dns_nameservers: [], allocation_pools: [{start: 10.6.0.20, end: 10.6.0.90}]}}`,
		`{subnet: {dns_nameservers: []}}`)
}

// foreignNetworkHabits show that the policy comes before the search for a subnet, which is how Ironstack asks for a permission.
func foreignNetworkHabits(d suite.Dialogue, cloud *project.Project) {
	d.IDs["foreign"] = cloud.AddForeignNetwork("foreign", "10.9.0.0/24")
	const port, nowhere = `POST ports {port: {network_id: `, `fixed_ips: [{subnet_id: 00000000-0000-4000-8000-000000000000`
	for _, setting := range []string{
		`}], allowed_address_pairs: [{ip_address: 192.0.2.1}]}}`, `, ip_address: 192.0.2.1}]}}`, `}], port_security_enabled: true}}`,
	} {
		d.Refuses(port+`"$foreign", `+nowhere+setting, 403, "PolicyNotAuthorized")
		d.Refuses(port+`"$net", `+nowhere+setting, 404, "SubnetNotFound")
	}
	d.Makes("guest", port+`"$foreign"}}`, `{fixed_ips: [{}]}`)
	d.Does(`DELETE ports/$guest`)
}

// portSecurityHabits show that a port can have security groups on a network whose default is to have none, if it says so.
func portSecurityHabits(d suite.Dialogue) {
	d.Makes("open", `POST networks {network: {port_security_enabled: false}}`, `{port_security_enabled: false}`)
	d.Makes("range", `POST subnets {subnet: {network_id: "$open", ip_version: 4, cidr: 10.8.0.0/24, enable_dhcp: false}}`,
		`{cidr: 10.8.0.0/24}`)
	d.Makes("firewall", `POST security-groups {security_group: {name: firewall}}`, `{name: firewall}`)
	const port = `POST ports {port: {network_id: "$open", security_groups: ["$firewall"]`
	d.Refuses(port+`}}`, 400, "PortSecurityAndIPRequiredForSecurityGroups")
	d.Makes("filtered", port+`, port_security_enabled: true}}`, `{port_security_enabled: true, security_groups: ["$firewall"]}`)
	for _, each := range []string{"ports/$filtered", "security-groups/$firewall", "networks/$open"} {
		d.Does("DELETE " + each)
	}
}

func ruleHabits(d suite.Dialogue) {
	d.Makes("group", `POST security-groups {security_group: {name: nodes}}`,
		`{security_group_rules: [{direction: egress, ethertype: IPv4, protocol: null, remote_ip_prefix: null}, {direction: egress, ethertype: IPv6}]}`)
	d.Makes("peers", `POST security-groups {security_group: {name: nodes}}`, `{name: nodes}`)
	const in = `{security_group_id: "$group", direction: ingress, `
	const rule, bulk = `POST security-group-rules {security_group_rule: ` + in, `POST security-group-rules {security_group_rules: [` + in

	d.Makes("all", rule+`protocol: TCP, port_range_min: 1, port_range_max: 65535, remote_ip_prefix: 0.0.0.0/0, description: marked}}`,
		`{ethertype: IPv4, protocol: tcp, port_range_min: null, port_range_max: null, remote_ip_prefix: 0.0.0.0/0, description: marked}`)
	d.Refuses(rule+`protocol: "6"}}`, 409, "SecurityGroupRuleExists")
	d.Says(bulk+`protocol: icmp, ethertype: IPv6}, `+in+`protocol: "112", remote_group_id: "$peers"}, `+in+
		`protocol: any, remote_ip_prefix: 10.9.0.1}, `+
		in+`protocol: udp, remote_ip_prefix: 10.9.0.1/24}]}`,
		`{security_group_rules: [{protocol: ipv6-icmp}, {protocol: "112"}, {protocol: null, remote_ip_prefix: 10.9.0.1/32}, {remote_ip_prefix: 10.9.0.1/24}]}`)
	d.Refuses(bulk+`protocol: gre}, `+in+`protocol: vrrp, remote_group_id: "$peers"}]}`, 409, "SecurityGroupRuleExists")
	d.Refuses(bulk+`protocol: gre}, `+in+`protocol: "47"}]}`, 409, "DuplicateSecurityGroupRuleInPost")
	d.Refuses(bulk+`protocol: gre}, {security_group_id: "$peers", direction: ingress}]}`, 400, "SecurityGroupNotSingleGroupRules")
	d.Refuses(rule+`port_range_min: 22, port_range_max: 22}}`, 400, "SecurityGroupProtocolRequiredWithPorts")
	d.Refuses(rule+`protocol: tcp, port_range_min: 22}}`, 400, "SecurityGroupInvalidPortRange")
	d.Refuses(rule+`remote_ip_prefix: "fd00::/8"}}`, 400, "SecurityGroupRuleParameterConflict")
	d.Refuses(rule+`remote_ip_prefix: 10.0.0.0/8, remote_group_id: "$peers"}}`, 400, "Only one of")

	d.Does(`DELETE security-group-rules/$all`)
	d.Does(`DELETE security-groups/$peers`)
	d.Says(`GET security-group-rules?security_group_id=$group&direction=ingress`,
		`{security_group_rules: [{protocol: ipv6-icmp}, {protocol: null}, {protocol: udp}]}`)
	d.Does(`PUT ports/$node {port: {security_groups: ["$group"]}}`)
	d.Refuses(`DELETE security-groups/$group`, 409, "SecurityGroupInUse")
}

func routerHabits(d suite.Dialogue, cloud *project.Project) {
	const floating = `POST floatingips {floatingip: {floating_network_id: "$public", `
	d.Refuses(floating+`floating_ip_address: 203.0.113.250}}`, 403, "PolicyNotAuthorized")
	d.Makes("floating", floating+`description: marked}}`, `{description: marked, port_id: null, router_id: null}`)
	d.Refuses(`PUT floatingips/$floating {floatingip: {port_id: "$node"}}`, 404, "ExternalGatewayForFloatingIPNotFound")
	d.Refuses(floating+`port_id: "$node"}}`, 404, "ExternalGatewayForFloatingIPNotFound")
	d.Says(`GET floatingips?description=marked`, `{floatingips: [{id: "$floating"}]}`)

	d.Refuses(
		`POST routers {router: {external_gateway_info: {network_id: "$public", external_fixed_ips: [{ip_address: 203.0.113.250}]}}}`,
		403, "PolicyNotAuthorized")
	d.Refuses(`POST routers {router: {external_gateway_info: {network_id: "$net"}}}`, 400, "is not an external network")
	d.Makes("router", `POST routers {router: {name: way-out}}`, `{status: ACTIVE, external_gateway_info: null}`)
	d.Says(`PUT routers/$router {router: {external_gateway_info: {network_id: "$public"}}}`,
		`{router: {external_gateway_info: {enable_snat: true, external_fixed_ips: [{}]}}}`)
	d.Says(`PUT routers/$router/add_router_interface {subnet_id: "$v4"}`, `{id: "$router", subnet_id: "$v4"}`)
	d.Refuses(`PUT routers/$router/add_router_interface {subnet_id: "$v4"}`, 400, "overlaps with cidr 10.6.0.0/24")
	d.Does(`PUT routers/$router/add_router_interface {subnet_id: "$v6"}`)
	d.Says(`GET ports?device_id=$router`,
		`{ports: [{device_owner: "network:router_interface", fixed_ips: [{ip_address: 10.6.0.1}]}, {fixed_ips: [{subnet_id: "$v6"}]}]}`)

	d.Says(`PUT floatingips/$floating {floatingip: {port_id: "$vip"}}`, `{floatingip: {fixed_ip_address: 10.6.0.9, router_id: "$router"}}`)
	d.Refuses(floating+`port_id: "$vip"}}`, 409, "FloatingIPPortAlreadyAssociated")
	d.Says(`PUT floatingips/$floating {floatingip: {port_id: "$node"}}`, `{floatingip: {fixed_ip_address: 10.6.0.100}}`)
	d.Refuses(`PUT routers/$router/remove_router_interface {subnet_id: "$v4"}`, 409, "RouterInterfaceInUseByFloatingIP")
	d.Refuses(`PUT routers/$router {router: {external_gateway_info: {}}}`, 409, "RouterExternalGatewayInUseByFloatingIp")
	d.Does(`DELETE ports/$node`)
	d.Says(`GET floatingips/$floating`, `{floatingip: {port_id: null, fixed_ip_address: null}}`)

	cloud.SetQuota("floatingip", 1)
	d.Refuses(floating+`description: second}}`, 409, "OverQuota")
}

func serverGroupHabits(d suite.Dialogue, cloud *project.Project) {
	const group = `POST os-server-groups {server_group: {name: spread, policies: `
	d.Refuses(group+`[apart]}}`, 400, "Invalid input")
	d.Makes("spread", group+`[soft-anti-affinity]}}`, `{policies: [soft-anti-affinity], members: []}`)
	cloud.SetQuota("server_groups", 1)
	d.Refuses(group+`[anti-affinity]}}`, 403, "too many server groups")
	d.Says(`GET os-server-groups/$spread`, `{server_group: {name: spread}}`)
	d.Does(`DELETE os-server-groups/$spread`)
}

func removalHabits(d suite.Dialogue) {
	d.Does(`DELETE ports/$vip`)
	d.Refuses(`DELETE routers/$router`, 409, "RouterInUse")
	d.Refuses(`DELETE subnets/$v4`, 409, "SubnetInUse")
	d.Refuses(`DELETE networks/$net`, 409, "NetworkInUse")
	d.Does(`PUT routers/$router/remove_router_interface {subnet_id: "$v4"}`)
	d.Refuses(`PUT routers/$router/remove_router_interface {subnet_id: "$v4"}`, 404, "RouterInterfaceNotFoundForSubnet")
	d.Does(`PUT routers/$router/remove_router_interface {subnet_id: "$v6"}`)
	for _, path := range []string{"routers/$router", "floatingips/$floating", "networks/$net", "security-groups/$group"} {
		d.Does("DELETE " + path)
	}
}
