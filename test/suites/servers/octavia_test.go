package servers

import (
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// balancerHabits is a part of TestNeutronAndOctaviaKeepTheirHabits.
func balancerHabits(neutron, d suite.Dialogue, cloud *project.Project) {
	const balancer = `POST lbaas/loadbalancers {loadbalancer: {vip_subnet_id: "$v4", `
	d.Says(`GET lbaas/providers`, `{providers: [{name: amphora}, {name: octavia}, {name: ovn}]}`)
	d.Says(`GET lbaas/flavors?name=single`, `{flavors: [{name: single, enabled: true}]}`)
	d.Refuses(balancer+`provider: other}}`, 400, "Provider 'other' is not enabled")
	d.Refuses(balancer+`availability_zone: az1}}`, 400, "Invalid availability zone")
	d.Refuses(balancer+`vip_address: 10.6.0.9}}`, 500, "ConflictException: 409")
	d.Makes("balancer", balancer+`vip_address: 10.6.0.10, additional_vips: [{subnet_id: "$v6"}], description: marked, tags: [early]}}`,
		`{provisioning_status: PENDING_CREATE, provider: amphora, vip_address: 10.6.0.10, vip_network_id: "$net", additional_vips: [{subnet_id: "$v6"}], tags: [early]}`)
	neutron.Says(`GET ports/$balancerPort`, `{port: {name: "octavia-lb-$balancer", device_owner: Octavia, project_id: "$project"}}`)
	neutron.Says(`PUT floatingips/$floating {floatingip: {port_id: "$balancerPort"}}`, `{floatingip: {fixed_ip_address: 10.6.0.10}}`)
	cloud.SetQuota("load_balancer", 1)
	d.Refuses(balancer+`name: second}}`, 403, "Quota has been met")
	d.Settles()
	d.Says(`GET lbaas/loadbalancers?description=marked&project_id=$project`,
		`{loadbalancers: [{id: "$balancer", operating_status: OFFLINE}]}`)
	d.Says(`GET lbaas/loadbalancers?description=mark`, `{loadbalancers: []}`)
	d.Refuses(`GET lbaas/loadbalancers?colour=red`, 400, "duplicate or invalid")

	const listener = `POST lbaas/listeners {listener: {loadbalancer_id: "$balancer", protocol: TCP, protocol_port: 6443`
	d.Makes("listener", listener+`, allowed_cidrs: [10.9.0.1/24, "fd09::/64"]}}`,
		`{provisioning_status: PENDING_CREATE, loadbalancers: [{id: "$balancer"}], allowed_cidrs: [10.9.0.0/24, "fd09::/64"]}`)
	d.Settles()
	d.Refuses(listener+`}}`, 409, "Another Listener")
	d.Says(`PUT lbaas/listeners/$listener {listener: {allowed_cidrs: []}}`,
		`{listener: {provisioning_status: PENDING_UPDATE, allowed_cidrs: null}}`)
	d.Settles()
	const pool = `POST lbaas/pools {pool: {listener_id: "$listener", protocol: TCP, lb_algorithm: ROUND_ROBIN}}`
	d.Makes("pool", pool, `{listeners: [{id: "$listener"}], loadbalancers: [{id: "$balancer"}]}`)
	d.Settles()
	d.Refuses(pool, 409, "already has a default pool")
	d.Says(`GET lbaas/listeners?loadbalancer_id=$balancer`, `{listeners: [{allowed_cidrs: null, default_pool_id: "$pool"}]}`)

	const member = `POST lbaas/pools/$pool/members {member: {protocol_port: 6443, `
	d.Makes("first", member+`address: 10.6.0.21, subnet_id: "$v4"}}`, `{operating_status: NO_MONITOR, weight: 1}`)
	d.Settles()
	d.Refuses(member+`address: 10.6.0.21}}`, 409, "Another member")
	const monitor = `POST lbaas/healthmonitors {healthmonitor: {pool_id: "$pool", type: TCP, delay: 10, timeout: 5, max_retries: 5}}`
	d.Makes("monitor", monitor, `{max_retries_down: 3, pools: [{id: "$pool"}]}`)
	d.Settles()
	d.Refuses(monitor, 409, "already has a health monitor")
	d.Refuses(`PUT lbaas/healthmonitors/$monitor {healthmonitor: {max_retries: 11}}`, 400, "max_retries")
	d.Does(`PUT lbaas/healthmonitors/$monitor {healthmonitor: {delay: 20}}`)
	d.Settles()
	d.Says(`GET lbaas/healthmonitors?pool_id=$pool`, `{healthmonitors: [{delay: 20, timeout: 5}]}`)
	d.Makes("second", member+`address: 10.6.0.22}}`, `{operating_status: OFFLINE, subnet_id: null}`)
	d.Settles()
	d.Does(`DELETE lbaas/pools/$pool/members/$first`)
	d.Settles()
	d.Says(`GET lbaas/pools?loadbalancer_id=$balancer`, `{pools: [{healthmonitor_id: "$monitor", members: [{id: "$second"}]}]}`)
	d.Says(`GET lbaas/pools/$pool/members`, `{members: [{provisioning_status: ACTIVE, operating_status: OFFLINE}]}`)

	d.Does(`DELETE lbaas/listeners/$listener`)
	d.Settles()
	d.Says(`GET lbaas/pools/$pool`, `{pool: {listeners: []}}`)
	d.Refuses(`DELETE lbaas/loadbalancers/$balancer`, 400, "it has children")
	d.Does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
	d.Awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
	d.Refuses(`GET lbaas/loadbalancers/$balancer`, 404, "faultstring")
	neutron.Says(`GET floatingips/$floating`, `{floatingip: {port_id: null}}`)
}

// finishes waits for a part as well: with ovn, a load balancer is ACTIVE a moment before its parts are.
func finishes(d suite.Dialogue, path, kind string) {
	d.T.Helper()
	d.Awaits(`GET lbaas/`+path, `{`+kind+`: {provisioning_status: ACTIVE}}`)
	d.Settles()
}

// ovnHabits is a part of TestNeutronAndOctaviaKeepTheirHabits. Its ports are bound nowhere, so no probe is ever sent.
func ovnHabits(neutron, d suite.Dialogue) {
	const monitorPorts = `GET ports?device_id=ovn-lb-hm-$v4`
	// serve makes a load balancer with one member. That is ONLINE though nothing listens.
	serve := func() {
		neutron.Makes("backend", `POST ports {port: {network_id: "$net", fixed_ips: [{ip_address: 10.6.0.11}]}}`, `{}`)
		d.Makes("balancer", `POST lbaas/loadbalancers {loadbalancer: {vip_subnet_id: "$v4", provider: ovn}}`, `{provider: ovn}`)
		d.Settles()
		const listener = `POST lbaas/listeners {listener: {loadbalancer_id: "$balancer", protocol: TCP, protocol_port: 6443`
		d.Refuses(listener+`, allowed_cidrs: [10.9.0.0/24]}}`, 501, "OVN provider does not support allowed_cidrs option")
		d.Makes("listener", listener+`}}`, `{}`)
		finishes(d, "listeners/$listener", "listener")
		d.Refuses(`PUT lbaas/listeners/$listener {listener: {allowed_cidrs: [10.9.0.0/24]}}`, 501,
			"OVN provider does not support allowed_cidrs option")
		const pool = `POST lbaas/pools {pool: {listener_id: "$listener", protocol: TCP, lb_algorithm: `
		d.Refuses(pool+`ROUND_ROBIN}}`, 501, "OVN provider does not support ROUND_ROBIN algorithm")
		d.Makes("pool", pool+`SOURCE_IP_PORT}}`, `{}`)
		finishes(d, "pools/$pool", "pool")
		d.Makes("monitor",
			`POST lbaas/healthmonitors {healthmonitor: {pool_id: "$pool", type: TCP, delay: 3, timeout: 2, max_retries: 2}}`, `{}`)
		finishes(d, "healthmonitors/$monitor", "healthmonitor")
		d.Makes("member", `POST lbaas/pools/$pool/members {member: {protocol_port: 6443, address: 10.6.0.11, subnet_id: "$v4"}}`, `{}`)
		finishes(d, "pools/$pool/members/$member", "member")
		d.Says(`GET lbaas/pools/$pool/members`, `{members: [{operating_status: ONLINE}]}`)
		neutron.Says(monitorPorts, `{ports: [{name: "ovn-lb-hm-$v4", device_owner: "ovn-lb-hm:distributed", project_id: "$project"}]}`)
		neutron.Does(`DELETE ports/$backend`)
	}
	end := func() {
		d.Does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
		d.Awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
	}

	// The monitor's port outlasts the load balancer if the last member went after its own port.
	serve()
	d.Does(`DELETE lbaas/pools/$pool/members/$member`)
	d.Awaits(`GET lbaas/pools/$pool/members`, `{members: []}`)
	d.Settles()
	end()
	neutron.Says(monitorPorts, `{ports: [{name: "ovn-lb-hm-$v4"}]}`)

	// It goes with a load balancer that still has a member in the subnet.
	serve()
	end()
	neutron.Says(monitorPorts, `{ports: []}`)
}
