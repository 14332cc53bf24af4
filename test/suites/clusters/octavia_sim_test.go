//go:build !e2e

package clusters

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// Other scenarios trust that the simulator refuses a hasty change and notices an outage. A real Octavia is not held pending for a test.
func TestSimulatedBalancerTakesOneChangeAtATimeAndRecordsOutages(t *testing.T) {
	t.Parallel()
	g, cloud := NewWithT(t), project.New(t, suite.Cloud)
	d := suite.Dialogue{T: t, Client: cloud.Member.LoadBalancer, IDs: map[string]string{"net": cloud.NetworkID}}
	const pool = `POST lbaas/pools {pool: {loadbalancer_id: "$balancer", protocol: TCP, lb_algorithm: ROUND_ROBIN}}`

	release := suite.Simulator.HoldBalancers(cloud.ID)
	d.Makes("balancer", `POST lbaas/loadbalancers {loadbalancer: {vip_network_id: "$net"}}`, `{provisioning_status: PENDING_CREATE}`)
	d.Refuses(pool, 409, "is immutable and cannot be updated")
	d.Refuses(`DELETE lbaas/loadbalancers/$balancer?cascade=true`, 409, "Invalid state PENDING_CREATE")
	release()
	d.Settles()

	d.Makes("pool", pool, `{members: []}`)
	d.Settles()
	d.Makes("member", `POST lbaas/pools/$pool/members {member: {address: 10.1.0.9, protocol_port: 6443}}`, `{}`)
	d.Settles()
	d.Does(`DELETE lbaas/pools/$pool/members/$member`)
	g.Expect(suite.Simulator.Outages(cloud.ID)).To(ConsistOf(HaveField("Address", "10.1.0.9")))
	d.Settles()

	suite.Simulator.FailBalancer(d.IDs["balancer"])
	d.Refuses(`DELETE lbaas/pools/$pool`, 409, "is immutable and cannot be updated")
	d.Refuses(`PUT lbaas/loadbalancers/$balancer {loadbalancer: {name: mended}}`, 409, "Invalid state ERROR")
	d.Does(`DELETE lbaas/loadbalancers/$balancer?cascade=true`)
	d.Awaits(`GET lbaas/loadbalancers`, `{loadbalancers: []}`)
}
