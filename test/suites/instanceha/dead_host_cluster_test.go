package instanceha

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
)

// The pools of a doomed cluster's workers.
const onVolume, onLocalDisk = "on-volume", "on-local-disk"

// doomedCluster has three workers and a plain instance, which may be rebuilt, on one host of az1. Its control plane is in az2.
// The four are tagged as evacuable: the workers by their image, and the plain instance by its flavor.
type doomedCluster struct {
	*suite.Site
	hosts         hypervisors
	guests        *guests
	plain         string
	doomed, spare string
}

func startDoomedCluster(t *testing.T) *doomedCluster {
	hosts := takeHypervisors(t)
	s := suite.Prepare(t, suite.SharedManagement(t))
	s.StartManager("--namespace", s.Namespace)
	c := &doomedCluster{Site: s.NewSite(t, "doomed", hosts.cloud, hosts.Fencing(region.Redfish)), hosts: hosts}
	c.ApplyInstanceHA(fmt.Sprintf(`{staleAfter: %s, pollInterval: 2s, evacuation: {timeout: 45s}}`, hosts.staleAfter))
	c.guests = &guests{cloud: c.Cloud, halted: map[string]string{}}
	c.PlayWorkload(c.guests.running)

	b := c.Blueprint()
	b.Image = "tagged"
	c.Cloud.AddImage(b.Image, "evacuable")
	c.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	controlPlane.Spec.FailureDomain = "az2"
	c.Create(controlPlaneMachine, controlPlane)
	addPool := func(template *v1alpha1.IronstackMachineTemplate, replicas int32) {
		workers := b.Workers(template.Name, replicas)
		workers.Name, workers.Spec.Template.Spec.FailureDomain = c.Named(template.Name), "az1"
		c.Create(template, workers)
	}
	defer c.Cloud.Disable("compute2")()
	addPool(b.VolumeTemplate(onVolume), 2)
	addPool(b.Template(onLocalDisk), 1)
	c.plain = c.boot("plain", c.Cloud.AddFlavor("evacuable"))
	c.Cloud.ReplaceMetadata(c.plain, map[string]string{v1alpha1.RebuildMetadata: "true"})
	c.awaitHealth()
	c.HealthCheck()
	return c
}

func (c *doomedCluster) boot(name, flavorID string) string {
	id := c.Cloud.BootIn("az1", name, flavorID)
	c.AwaitActiveInCloud(id)
	return id
}

func (c *doomedCluster) configure(change func(*v1alpha1.InstanceHASpec)) {
	c.Edit(c.HA, func() { change(&c.HA.Spec) })
}

// gatherOn chooses the host that dies next. It makes the worker on a local disk anew if its last replacement has landed on the other.
func (c *doomedCluster) gatherOn(doomed, spare string, boots ...func()) {
	c.T.Helper()
	c.doomed, c.spare = doomed, spare
	enable := c.Cloud.Disable(spare)
	for _, boot := range boots {
		boot()
	}
	if local := c.machines(onLocalDisk)[0]; c.Cloud.Instance(suite.InstanceOf(local)).Host != doomed {
		c.Remove(local)
		c.awaitHealth()
	}
	enable()
	c.AwaitReady(c.HA)
}

// machines returns those of a pool, or all.
func (c *doomedCluster) machines(pool string) (found []*clusterv1.Machine) {
	var listed clusterv1.MachineList
	c.Expect(c.Kube.List(c.Ctx, &listed, client.InNamespace(c.Namespace))).To(Succeed())
	for _, machine := range listed.Items {
		if strings.HasPrefix(machine.Name, c.Named(pool)) {
			found = append(found, &machine)
		}
	}
	return found
}

// identities says of each Machine what it is now, in all that an evacuation must keep.
func (c *doomedCluster) identities(machines []*clusterv1.Machine) (lines []string) {
	for _, machine := range machines {
		c.Refresh(machine)
		node := &corev1.Node{}
		c.Expect(c.Workload().Client.Get(c.Ctx, client.ObjectKey{Name: machine.Status.NodeRef.Name}, node)).To(Succeed())
		lines = append(lines, fmt.Sprint(machine.Name, machine.UID, machine.Spec.ProviderID, machine.Status.Addresses,
			c.Cloud.Instance(suite.InstanceOf(machine)).Addresses, node.UID, node.Spec.Taints))
	}
	return lines
}

// awaitHealth waits until all four Machines run and are healthy, and no repair is under way.
func (c *doomedCluster) awaitHealth() {
	c.T.Helper()
	c.Eventually(func(g Gomega) {
		machines := c.machines("")
		g.Expect(len(machines)).To(Equal(4))
		for _, machine := range machines {
			g.Expect(c.guests.runs(suite.InstanceOf(machine))).To(BeTrue(), "%s runs", machine.Name)
			g.Expect(meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.MachineReadyCondition)).
				To(BeTrue(), "%s: %v", machine.Name, machine.Status.Conditions)
		}
		var repairs v1alpha1.InstanceHARemediationList
		g.Expect(c.Kube.List(c.Ctx, &repairs, client.InNamespace(c.Namespace))).To(Succeed())
		// No garbage collector runs here, so the request of a replaced Machine stays.
		for _, repair := range repairs.Items {
			g.Expect(meta.IsStatusConditionTrue(repair.Status.Conditions, v1alpha1.ReadyCondition)).
				To(BeTrue(), "%s: %v", repair.Name, repair.Status.Conditions)
		}
	}).WithPolling(time.Second).Should(Succeed())
}

// guests know what Nova does not: which of its active instances really run.
type guests struct {
	cloud *project.Project

	mu sync.Mutex
	// halted has the host under which an instance has stopped.
	halted map[string]string
	// placed has the host of each active instance, as last seen.
	placed map[string]string
}

func (g *guests) halt(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for id, on := range g.placed {
		if on == host {
			g.halted[id] = host
		}
	}
}

func (g *guests) runs(id string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.placed[id] != "" && g.placed[id] != g.halted[id]
}

func (g *guests) running(ctx context.Context) (running []env.Guest) {
	active, placed := g.cloud.Active(ctx), map[string]string{}
	for _, instance := range active {
		placed[instance.ID] = instance.Host
	}
	g.mu.Lock()
	g.placed = placed
	g.mu.Unlock()
	for _, instance := range active {
		if g.runs(instance.ID) {
			running = append(running, project.GuestOf(instance))
		}
	}
	return running
}
