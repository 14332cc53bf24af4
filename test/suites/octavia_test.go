package suites

import "github.com/ironstack/ironstack/test/framework/project"

func (d dialogue) settles() {
	d.t.Helper()
	d.awaits(`GET lbaas/loadbalancers/$balancer`, `{loadbalancer: {provisioning_status: ACTIVE}}`)
}

// balancerHabits is a part of TestNeutronAndOctaviaKeepTheirHabits.
func balancerHabits(neutron, d dialogue, cloud *project.Project) {
	const balancer = `POST lbaas/loadbalancers {loadbalancer: {vip_subnet_id: "$v4", `
	d.says(`GET lbaas/providers`, `{providers: [{name: amphora}, {name: octavia}, {name: ovn}]}`)
	d.says(`GET lbaas/flavors?name=single`, `{flavors: [{name: single, enabled: true}]}`)
	d.refuses(balancer+`provider: other}}`, 400, "Provider 'other' is not enabled")
	d.refuses(balancer+`availability_zone: az1}}`, 400, "Invalid availability zone")
	d.refuses(balancer+`vip_address: 10.6.0.9}}`, 500, "ConflictException: 409")
	d.makes("balancer", balancer+`vip_address: 10.6.0.10, additional_vips: [{subnet_id: "$v6"}], description: marked, tags: [early]}}`,
		`{provisioning_status: PENDING_CREATE, provider: amphora, vip_address: 10.6.0.10, vip_network_id: "$net", additional_vips: [{subnet_id: "$v6"}], tags: [early]}`)
	neutron.says(`GET ports/$balancerPort`, `{port: {name: "octavia-lb-$balancer", device_owner: Octavia, project_id: "$project"}}`)
	neutron.says(`PUT floatingips/$floating {floatingip: {port_id: "$balancerPort"}}`, `{floatingip: {fixed_ip_address: 10.6.0.10}}`)
	cloud.SetQuota("load_balancer", 1)
	d.refuses(balancer+`name: second}}`, 403, "Quota has been met")
	d.settles()
	d.says(`GET lbaas/loadbalancers?description=marked&project_id=$project`,
		`{loadbalancers: [{id: "$balancer", operating_status: OFFLINE}]}`)
	d.says(`GET lbaas/loadbalancers?description=mark`, `{loadbalancers: []}`)
	d.refuses(`GET lbaas/loadbalancers?colour=red`, 400, "duplicate or invalid")

	const listener = `POST lbaas/listeners {listener: {loadbalancer_id: "$balancer", protocol: TCP, protocol_port: 6443`
	d.makes("listener", listener+`, allowed_cidrs: [10.9.0.1/24, "fd09::/64"]}}`,
		`{provisioning_status: PENDING_CREATE, loadbalancers: [{id: "$balancer"}], allowed_cidrs: [10.9.0.0/24, "fd09::/64"]}`)
	d.settles()
	d.refuses(listener+`}}`, 409, "Another Listener")
	d.says(`PUT lbaas/listeners/$listener {listener: {allowed_cidrs: []}}`,
		`{listener: {provisioning_status: PENDING_UPDATE, allowed_cidrs: null}}`)
	d.settles()
	const pool = `POST lbaas/pools {pool: {listener_id: "$listener", protocol: TCP, lb_algorithm: ROUND_ROBIN}}`
	d.makes("pool", pool, `{listeners: [{id: "$listener"}], loadbalancers: [{id: "$balancer"}]}`)
	d.settles()
	d.refuses(pool, 409, "already has a default pool")
	d.says(`GET lbaas/listeners?loadbalancer_id=$balancer`, `{listeners: [{allowed_cidrs: null, default_pool_id: "$pool"}]}`)

	const member = `POST lbaas/pools/$pool/members {member: {protocol_port: 6443, `
	d.makes("first", member+`address: 10.6.0.21, subnet_id: "$v4"}}`, `{operating_status: NO_MONITOR, weight: 1}`)
	d.settles()
	d.refuses(member+`address: 10.6.0.21}}`, 409, "Another member")
	const monitor = `POST lbaas/healthmonitors {healthmonitor: {pool_id: "$pool", type: TCP, delay: 10, timeout: 5, max_retries: 5}}`
	d.makes("monitor", monitor, `{max_retries_down: 3, pools: [{id: "$pool"}]}`)
	d.settles()
	d.refuses(monitor, 409, "already has a health monitor")
	d.refuses(`PUT lbaas/healthmonitors/$monitor {healthmonitor: {max_retries: 11}}`, 400, "max_retries")
	d.does(`PUT lbaas/healthmonitors/$monitor {healthmonitor: {delay: 20}}`)
	d.settles()
	d.says(`GET lbaas/healthmonitors?pool_id=$pool`, `{healthmonitors: [{delay: 20, timeout: 5}]}`)
	d.makes("second", member+`address: 10.6.0.22}}`, `{operating_status: OFFLINE, subnet_id: null}`)
	d.settles()
	d.does(`DELETE lbaas/pools/$pool/members/$first`)
	d.settles()
	d.says(`GET lbaas/pools?loadbalancer_id=$balancer`, `{pools: [{healthmonitor_id: "$monitor", members: [{id: "$second"}]}]}`)
	d.says(`GET lbaas/pools/$pool/members`, `{members: [{provisioning_status: ACTIVE, operating_status: OFFLINE}]}`)

	d.does(`DELETE lbaas/listeners/$listener`)
	d.settles()
	d.says(`GET lbaas/pools/$pool`, `{pool: {listeners: []}}`)
	d.refuses(`DELETE lbaas/loadbalancers/$balancer`, 400, "it has children")
	d.does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
	d.awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
	d.refuses(`GET lbaas/loadbalancers/$balancer`, 404, "faultstring")
	neutron.says(`GET floatingips/$floating`, `{floatingip: {port_id: null}}`)
}

// finishes waits for a part as well: with ovn, a load balancer is ACTIVE a moment before its parts are.
func (d dialogue) finishes(path, kind string) {
	d.t.Helper()
	d.awaits(`GET lbaas/`+path, `{`+kind+`: {provisioning_status: ACTIVE}}`)
	d.settles()
}

// ovnHabits is a part of TestNeutronAndOctaviaKeepTheirHabits. Its ports are bound nowhere, so no probe is ever sent.
func ovnHabits(neutron, d dialogue) {
	const monitorPorts = `GET ports?device_id=ovn-lb-hm-$v4`
	// serve makes a load balancer with one member. That is ONLINE though nothing listens.
	serve := func() {
		neutron.makes("backend", `POST ports {port: {network_id: "$net", fixed_ips: [{ip_address: 10.6.0.11}]}}`, `{}`)
		d.makes("balancer", `POST lbaas/loadbalancers {loadbalancer: {vip_subnet_id: "$v4", provider: ovn}}`, `{provider: ovn}`)
		d.settles()
		const listener = `POST lbaas/listeners {listener: {loadbalancer_id: "$balancer", protocol: TCP, protocol_port: 6443`
		d.refuses(listener+`, allowed_cidrs: [10.9.0.0/24]}}`, 501, "OVN provider does not support allowed_cidrs option")
		d.makes("listener", listener+`}}`, `{}`)
		d.finishes("listeners/$listener", "listener")
		d.refuses(`PUT lbaas/listeners/$listener {listener: {allowed_cidrs: [10.9.0.0/24]}}`, 501,
			"OVN provider does not support allowed_cidrs option")
		const pool = `POST lbaas/pools {pool: {listener_id: "$listener", protocol: TCP, lb_algorithm: `
		d.refuses(pool+`ROUND_ROBIN}}`, 501, "OVN provider does not support ROUND_ROBIN algorithm")
		d.makes("pool", pool+`SOURCE_IP_PORT}}`, `{}`)
		d.finishes("pools/$pool", "pool")
		d.makes("monitor",
			`POST lbaas/healthmonitors {healthmonitor: {pool_id: "$pool", type: TCP, delay: 3, timeout: 2, max_retries: 2}}`, `{}`)
		d.finishes("healthmonitors/$monitor", "healthmonitor")
		d.makes("member", `POST lbaas/pools/$pool/members {member: {protocol_port: 6443, address: 10.6.0.11, subnet_id: "$v4"}}`, `{}`)
		d.finishes("pools/$pool/members/$member", "member")
		d.says(`GET lbaas/pools/$pool/members`, `{members: [{operating_status: ONLINE}]}`)
		neutron.says(monitorPorts, `{ports: [{name: "ovn-lb-hm-$v4", device_owner: "ovn-lb-hm:distributed", project_id: "$project"}]}`)
		neutron.does(`DELETE ports/$backend`)
	}
	end := func() {
		d.does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
		d.awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
	}

	// The monitor's port outlasts the load balancer if the last member went after its own port.
	serve()
	d.does(`DELETE lbaas/pools/$pool/members/$member`)
	d.awaits(`GET lbaas/pools/$pool/members`, `{members: []}`)
	d.settles()
	end()
	neutron.says(monitorPorts, `{ports: [{name: "ovn-lb-hm-$v4"}]}`)

	// It goes with a load balancer that still has a member in the subnet.
	serve()
	end()
	neutron.says(monitorPorts, `{ports: []}`)
}
