//go:build e2e && guests

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// These tests take turns, because one cluster fills two cores.

// longestGap is how long a rollout may leave the API without an answer.
const longestGap = 2 * time.Second

// `make e2e` runs this one too.
func TestRealClusterLivesAndGoes(t *testing.T) {
	c := newRealCluster(t)
	c.create("", routed, 1, 1)
	c.checkPodTraffic()
	c.delete()
}

func TestRealClusterRollsBehindALoadBalancer(t *testing.T) {
	c := newRealCluster(t)
	c.create("", routed, 3, 2)
	c.checkPodTraffic()
	seen := c.rollControlPlane()
	c.Expect(seen.longestGap).To(BeNumerically("<", longestGap))
	c.Expect(seen.failures).To(BeEmpty())
	c.delete()
}

func TestRealClusterRollsBehindKeepalived(t *testing.T) {
	c := newRealCluster(t)
	c.create("keepalived", tunnelled, 3, 2)
	c.checkPodTraffic()
	c.Expect(c.rollControlPlane().longestGap).To(BeNumerically("<", longestGap))
	c.delete()
}

func TestRealClusterOfOneReplicaKeepsItsAPI(t *testing.T) {
	c := newRealCluster(t)
	c.create("", routed, 1, 0)

	c.step("a port comes to the load balancer and goes", func() {
		stop := c.probeAPI()
		c.setAdditionalPorts("[8443, 9443]", 3)
		c.setAdditionalPorts("[9443]", 2)
		c.setAdditionalPorts("[8443, 9443]", 3)
		c.setAdditionalPorts("null", 1)
		c.Expect(stop().failures).To(BeEmpty())
	})

	seen := c.rollControlPlane()
	c.Expect(seen.longestGap).To(BeNumerically("<", longestGap))
	c.Expect(seen.failures).To(BeEmpty())
	c.Eventually(c.cloud.Pools).WithArguments(c.cloud.Balancers()[0].ID).
		Should(HaveLen(1), "the pools of the removed ports go with their machine")

	c.step("the control plane is powered off, and Ironstack starts it", func() {
		before, _ := c.machines()
		c.cloud.Stop(instanceOf(before[0]))
		c.Eventually(c.cloud.Status).WithArguments(instanceOf(before[0])).Should(Equal("SHUTOFF"))
		c.inWorkload("", "get", "--raw", "/readyz")
		c.awaitMachines(1, 0)
		after, _ := c.machines()
		c.Expect(namesOf(after)).To(Equal(namesOf(before)))
	})
	c.delete()
}

// setAdditionalPorts waits until so many listeners each lead to the one machine.
func (c *realCluster) setAdditionalPorts(ports string, listeners int) {
	c.t.Helper()
	c.patch("ironstackcluster/"+cluster, "apiServer: {managedLoadBalancer: {additionalPorts: %s}}", ports)
	c.Eventually(func(g Gomega) {
		balancer := c.cloud.Balancers()[0]
		g.Expect(balancer.ProvisioningStatus).To(Equal("ACTIVE"))
		listening := c.cloud.Listeners(balancer.ID)
		g.Expect(listening).To(And(HaveLen(listeners), HaveEach(HaveField("DefaultPoolID", Not(BeEmpty())))))
		for _, listener := range listening {
			g.Expect(c.cloud.Members(listener.DefaultPoolID)).To(ConsistOf(HaveField("ProvisioningStatus", "ACTIVE")))
		}
	}).Should(Succeed())
	c.inWorkload("", "get", "--raw", "/readyz")
}
