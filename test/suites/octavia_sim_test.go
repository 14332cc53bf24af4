//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
)

// Other scenarios trust that the simulator refuses a hasty change and notices an outage. A real Octavia is not held pending for a test.
func TestSimulatedBalancerTakesOneChangeAtATimeAndRecordsOutages(t *testing.T) {
	t.Parallel()
	g, cloud := NewWithT(t), project.New(t, world.cloud)
	d := dialogue{t, cloud.Member.LoadBalancer, map[string]string{"net": cloud.NetworkID}}
	const pool = `POST lbaas/pools {pool: {loadbalancer_id: "$balancer", protocol: TCP, lb_algorithm: ROUND_ROBIN}}`

	release := simulator.HoldBalancers(cloud.ID)
	d.makes("balancer", `POST lbaas/loadbalancers {loadbalancer: {vip_network_id: "$net"}}`, `{provisioning_status: PENDING_CREATE}`)
	d.refuses(pool, 409, "is immutable and cannot be updated")
	d.refuses(`DELETE lbaas/loadbalancers/$balancer?cascade=true`, 409, "Invalid state PENDING_CREATE")
	release()
	d.settles()

	d.makes("pool", pool, `{members: []}`)
	d.settles()
	d.makes("member", `POST lbaas/pools/$pool/members {member: {address: 10.1.0.9, protocol_port: 6443}}`, `{}`)
	d.settles()
	d.does(`DELETE lbaas/pools/$pool/members/$member`)
	g.Expect(simulator.Outages(cloud.ID)).To(ConsistOf(HaveField("Address", "10.1.0.9")))
	d.settles()

	simulator.FailBalancer(d.ids["balancer"])
	d.refuses(`DELETE lbaas/pools/$pool`, 409, "is immutable and cannot be updated")
	d.refuses(`PUT lbaas/loadbalancers/$balancer {loadbalancer: {name: mended}}`, 409, "Invalid state ERROR")
	d.does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
	d.awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
}
