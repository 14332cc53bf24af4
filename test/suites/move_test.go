package suites

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func (s *scenario) ironstack(command string) string {
	s.t.Helper()
	output, err := s.tryIronstack(command, "--timeout", eventuallyTimeout.String())
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

// moveTo runs the real clusterctl, checks that it leaves nothing behind, and goes on in the other management cluster.
func (s *scenario) moveTo(target *env.Management) {
	s.t.Helper()
	clusterctl := s.clusterctlProgram()
	begun := time.Now()
	_, err := s.tryCommand(clusterctl, "move", "--to-kubeconfig", target.KubeconfigFile())
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Logf("clusterctl move took %.1f s", time.Since(begun).Seconds())
	s.Expect(s.tryCommand(filepath.Join(world.assets.Kubernetes, "kubectl"), "get",
		"ironstack,secrets,ipaddressclaims,ipaddresses.ipam.cluster.x-k8s.io",
		"--output=jsonpath={.items[?(@.metadata.namespace)].metadata.name}")).To(BeEmpty())
	s.management, s.kube = target, target.Client
}

// household is a hybrid cluster, and beside it what no Cluster covers.
type household struct {
	*dataCentre
	cluster *clusterv1.Cluster
	workers *clusterv1.MachineDeployment
	// inCloud needs nothing but its Cluster's unpause, and standalone needs to be handed over.
	inCloud, standalone []reconcile.Object
	machines            []*racked
}

func buildHousehold(d *dataCentre) *household {
	d.name = "moved"
	d.playWorkload(func(ctx context.Context) []env.Guest {
		return slices.DeleteFunc(d.guests(ctx), func(guest env.Guest) bool { return !strings.HasPrefix(guest.Name, d.name) })
	})
	b := d.blueprint()
	c := d.applyCluster(byBalancer, ownNetwork, ownGroups,
		"bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}", "cloudProvider: {}")
	d.labelCluster(c.owner)
	h := &household{
		dataCentre: d, cluster: c.owner, workers: b.MetalWorkers("metal", 1),
		machines: []*racked{d.mount("db"), d.mount("worker"), d.mount("spare")},
	}
	controlPlane, controlPlaneMachine := b.ControlPlane()
	d.setSecret("boot", map[string]string{"value": "#cloud-config\n"})
	d.create(controlPlaneMachine, controlPlane, b.MetalTemplate("metal"))
	web := d.apply("web", "userDataRef: {name: boot}", "rootVolume: {sizeGiB: 1}")
	d.offer(h.machines...)
	db := d.deployOn(h.machines[:1])[0]
	d.create(h.workers)

	h.inCloud = []reconcile.Object{c.IronstackCluster, controlPlaneMachine,
		&v1alpha1.OpenStackServer{ObjectMeta: d.meta(controlPlane.Name)},
		&v1alpha1.OpenStackServer{ObjectMeta: d.meta(d.name + "-bastion")}}
	h.standalone = []reconcile.Object{web, db, d.service, h.machines[0].host, h.machines[1].host, h.machines[2].host}
	h.awaitRunning()
	d.await(c.IronstackCluster, func(g Gomega) { g.Expect(c.Status.Bastion).To(HaveField("FloatingIP", Not(BeEmpty()))) })
	return h
}

// awaitRunning waits until all is ready, and each Machine has its Node.
func (h *household) awaitRunning() {
	h.t.Helper()
	h.awaitReady(slices.Concat(h.inCloud, h.standalone)...)
	h.await(h.workers, func(g Gomega) {
		var machines clusterv1.MachineList
		g.Expect(h.kube.List(h.ctx, &machines, client.InNamespace(h.namespace))).To(Succeed())
		g.Expect(machines.Items).To(HaveLen(1 + int(*h.workers.Spec.Replicas)))
		for _, machine := range machines.Items {
			g.Expect(machine.Status.NodeRef.Name).NotTo(BeEmpty(), machine.Name)
			g.Expect(machine.Status.Conditions).
				To(ContainElement(And(HaveField("Type", "InfrastructureReady"), HaveField("Status", BeEquivalentTo("True")))))
		}
	})
	h.await(h.cluster, func(g Gomega) {
		g.Expect(h.cluster.Status.Conditions).
			To(ContainElement(And(HaveField("Type", "ControlPlaneInitialized"), HaveField("Status", BeEquivalentTo("True")))))
	})
}

// touchingNothing checks that no request changes the cloud or Ironic, and that no machine notices anything, until all runs again.
func (h *household) touchingNothing(act func()) {
	h.t.Helper()
	writes := func() []faultproxy.Request {
		return slices.Concat(h.proxy.Requests(faultproxy.Writes), h.front.Requests(faultproxy.Writes))
	}
	before := writes()
	forget(h.machines...)
	act()
	h.awaitRunning()
	h.awaitPolls(1)
	h.expectUntouched(h.machines...)
	h.Expect(writes()).To(Equal(before))
}

func TestClusterctlMovesEverythingAndTouchesNothing(t *testing.T) {
	startEarly(t)
	t.Parallel()
	source, target := world.management, startManagement(t)
	s := prepare(t, source)
	// The identities of the other scenarios come and go, and clusterctl would want them too.
	s.Expect(s.tryCommand(filepath.Join(world.assets.Kubernetes, "kubectl"),
		"label", "crd", "openstackclusteridentities."+v1alpha1.Group, clusterctlv1.ClusterctlLabel+"-")).NotTo(BeEmpty())
	s.startManager("--namespace", s.namespace)
	h := buildHousehold(addRack(s, smallPage))
	s.Expect(target.StartClusterAPI(s.ctx)).To(Succeed())
	s.management, s.kube = target, target.Client
	s.startManager("--namespace", s.namespace)
	readinessOfCopy := s.recordReadiness(h.inCloud[0])
	s.management, s.kube = source, source.Client

	delivered := s.resourceSetSecret()
	s.refresh(delivered)
	manifests := delivered.Data

	// The user forgets to pause.
	h.touchingNothing(func() {
		s.moveTo(target)
		s.awaitReady(h.inCloud...)
		for _, object := range h.standalone {
			h.awaitMessage(object, v1alpha1.ReasonManagedElsewhere, "ironstack resume")
		}
		s.Expect(s.ironstack("resume")).To(ContainSubstring("OpenStackServer %s/web handed-over", s.namespace))
	})
	s.refresh(&corev1.Secret{ObjectMeta: s.meta("boot")})
	s.Expect(readinessOfCopy()).To(HaveExactElements(metav1.ConditionTrue), "anything else would end the cluster's remediations")
	s.refresh(delivered)
	s.Expect(delivered.Data).To(Equal(manifests), "the cloud provider's pods would restart")
	rotated, idLine := s.applicationCloudsYAML(s.cloud, "after the move")
	s.setCredentials(rotated)
	config := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "cloud-config"}}
	s.Eventually(func() ([]byte, error) {
		err := refresh(s.ctx, world.workload.Client, config)
		return config.Data["cloud.conf"], err
	}).Should(ContainSubstring(idLine))

	s.edit(h.workers, func() { h.workers.Spec.Replicas = new(int32(2)) })
	// A pool's claims need the pause.
	s.cloud.AddRouter("out", s.cloud.NetworkID)
	pool, public := s.floatingIPPool("reclaimPolicy: Delete"), s.server("public", "floatingIPPoolRef: {name: public}")
	s.create(pool, public)
	h.standalone = append(h.standalone, pool, public)
	h.awaitRunning()

	h.touchingNothing(func() {
		s.Expect(s.ironstack("pause")).
			To(And(ContainSubstring("BareMetalHost %s/db paused", s.namespace), Not(ContainSubstring("Warning"))))
		s.moveTo(source)
		s.ironstack("resume")
	})

	s.Expect(s.awaitAddress(s.awaitClaim(public, v1alpha1.FloatingIPPoolKind)).Spec.Address).To(BeKeyOf(s.floatingTargets()))

	s.removeAll(h.cluster, h.standalone[0], h.standalone[1], public, pool)
	h.awaitFree(h.machines...)
	for _, machine := range h.machines {
		s.Expect(machine.disk(0)).To(BeZero())
	}
}
