package cli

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

// moveTo runs the real clusterctl, checks that it leaves nothing behind, and goes on in the other management cluster.
func moveTo(s *suite.Scenario, target *env.Management) {
	s.T.Helper()
	clusterctl := s.ClusterctlProgram()
	begun := time.Now()
	_, err := s.TryCommand(clusterctl, "move", "--to-kubeconfig", target.KubeconfigFile())
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Logf("clusterctl move took %.1f s", time.Since(begun).Seconds())
	s.Expect(s.TryCommand(filepath.Join(suite.Assets.Kubernetes, "kubectl"), "get",
		"ironstack,secrets,ipaddressclaims,ipaddresses.ipam.cluster.x-k8s.io",
		"--output=jsonpath={.items[?(@.metadata.namespace)].metadata.name}")).To(BeEmpty())
	s.Management, s.Kube = target, target.Client
}

// household is a hybrid cluster, and beside it what no Cluster covers.
type household struct {
	*suite.DataCentre
	cluster *clusterv1.Cluster
	workers *clusterv1.MachineDeployment
	// inCloud needs nothing but its Cluster's unpause, and standalone needs to be handed over.
	inCloud, standalone []reconcile.Object
	machines            []*suite.Racked
}

func buildHousehold(d *suite.DataCentre) *household {
	d.Name = "moved"
	d.PlayWorkload(func(ctx context.Context) []env.Guest {
		return slices.DeleteFunc(d.Guests(ctx), func(guest env.Guest) bool { return !strings.HasPrefix(guest.Name, d.Name) })
	})
	b := d.Blueprint()
	c := d.ApplyCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups,
		"bastion: {spec: {flavor: small, image: {filter: {name: ubuntu}}}}", "cloudProvider: {}")
	d.LabelCluster(c.Owner)
	h := &household{
		DataCentre: d, cluster: c.Owner, workers: b.MetalWorkers("metal", 1),
		machines: []*suite.Racked{d.Mount("db"), d.Mount("worker"), d.Mount("spare")},
	}
	controlPlane, controlPlaneMachine := b.ControlPlane()
	d.SetSecret("boot", map[string]string{"value": "#cloud-config\n"})
	d.Create(controlPlaneMachine, controlPlane, b.MetalTemplate("metal"))
	web := d.Apply("web", "userDataRef: {name: boot}", "rootVolume: {sizeGiB: 1}")
	d.Offer(h.machines...)
	db := d.DeployOn(h.machines[:1])[0]
	d.Create(h.workers)

	h.inCloud = []reconcile.Object{c.IronstackCluster, controlPlaneMachine,
		&v1alpha1.OpenStackServer{ObjectMeta: d.Meta(controlPlane.Name)},
		&v1alpha1.OpenStackServer{ObjectMeta: d.Meta(d.Name + "-bastion")}}
	h.standalone = []reconcile.Object{web, db, d.Service, h.machines[0].Host, h.machines[1].Host, h.machines[2].Host}
	h.awaitRunning()
	d.Await(c.IronstackCluster, func(g Gomega) { g.Expect(c.Status.Bastion).To(HaveField("FloatingIP", Not(BeEmpty()))) })
	return h
}

// awaitRunning waits until all is ready, and each Machine has its Node.
func (h *household) awaitRunning() {
	h.T.Helper()
	h.AwaitReady(slices.Concat(h.inCloud, h.standalone)...)
	h.Await(h.workers, func(g Gomega) {
		var machines clusterv1.MachineList
		g.Expect(h.Kube.List(h.Ctx, &machines, client.InNamespace(h.Namespace))).To(Succeed())
		g.Expect(machines.Items).To(HaveLen(1 + int(*h.workers.Spec.Replicas)))
		for _, machine := range machines.Items {
			g.Expect(machine.Status.NodeRef.Name).NotTo(BeEmpty(), machine.Name)
			g.Expect(machine.Status.Conditions).
				To(ContainElement(And(HaveField("Type", "InfrastructureReady"), HaveField("Status", BeEquivalentTo("True")))))
		}
	})
	h.Await(h.cluster, func(g Gomega) {
		g.Expect(h.cluster.Status.Conditions).
			To(ContainElement(And(HaveField("Type", "ControlPlaneInitialized"), HaveField("Status", BeEquivalentTo("True")))))
	})
}

// touchingNothing checks that no request changes the cloud or Ironic, and that no machine notices anything, until all runs again.
func (h *household) touchingNothing(act func()) {
	h.T.Helper()
	writes := func() []faultproxy.Request {
		return slices.Concat(h.Proxy.Requests(faultproxy.Writes), h.Front.Requests(faultproxy.Writes))
	}
	before := writes()
	suite.Forget(h.machines...)
	act()
	h.awaitRunning()
	h.AwaitPolls(1)
	h.ExpectUntouched(h.machines...)
	h.Expect(writes()).To(Equal(before))
}

func TestClusterctlMovesEverythingAndTouchesNothing(t *testing.T) {
	suite.StartEarly(t)
	t.Parallel()
	source, target := suite.SharedManagement(t), suite.StartManagement(t)
	s := suite.Prepare(t, source)
	// The identities of the other scenarios come and go, and clusterctl would want them too.
	s.Expect(s.TryCommand(filepath.Join(suite.Assets.Kubernetes, "kubectl"),
		"label", "crd", "openstackclusteridentities."+v1alpha1.Group, clusterctlv1.ClusterctlLabel+"-")).NotTo(BeEmpty())
	s.StartManager("--namespace", s.Namespace)
	h := buildHousehold(suite.AddRack(s, suite.SmallPage))
	s.Expect(target.StartClusterAPI(s.Ctx)).To(Succeed())
	s.Management, s.Kube = target, target.Client
	s.StartManager("--namespace", s.Namespace)
	readinessOfCopy := s.RecordReadiness(h.inCloud[0])
	s.Management, s.Kube = source, source.Client

	delivered := s.ResourceSetSecret()
	s.Refresh(delivered)
	manifests := delivered.Data

	// The user forgets to pause.
	h.touchingNothing(func() {
		moveTo(s, target)
		s.AwaitReady(h.inCloud...)
		for _, object := range h.standalone {
			h.AwaitMessage(object, v1alpha1.ReasonManagedElsewhere, "ironstack resume")
		}
		s.Expect(s.Ironstack("resume")).To(ContainSubstring("OpenStackServer %s/web handed-over", s.Namespace))
	})
	s.Refresh(&corev1.Secret{ObjectMeta: s.Meta("boot")})
	s.Expect(readinessOfCopy()).To(HaveExactElements(metav1.ConditionTrue), "anything else would end the cluster's remediations")
	s.Refresh(delivered)
	s.Expect(delivered.Data).To(Equal(manifests), "the cloud provider's pods would restart")
	rotated, idLine := s.ApplicationCloudsYAML(s.Cloud, "after the move")
	s.SetCredentials(rotated)
	config := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "cloud-config"}}
	s.Eventually(func() ([]byte, error) {
		err := suite.Refresh(s.Ctx, s.Workload().Client, config)
		return config.Data["cloud.conf"], err
	}).Should(ContainSubstring(idLine))

	s.Edit(h.workers, func() { h.workers.Spec.Replicas = new(int32(2)) })
	// A pool's claims need the pause.
	s.Cloud.AddRouter("out", s.Cloud.NetworkID)
	pool, public := s.FloatingIPPool("reclaimPolicy: Delete"), s.Server("public", "floatingIPPoolRef: {name: public}")
	s.Create(pool, public)
	h.standalone = append(h.standalone, pool, public)
	h.awaitRunning()

	h.touchingNothing(func() {
		s.Expect(s.Ironstack("pause")).
			To(And(ContainSubstring("BareMetalHost %s/db paused", s.Namespace), Not(ContainSubstring("Warning"))))
		moveTo(s, source)
		s.Ironstack("resume")
	})

	s.Expect(s.AwaitAddress(s.AwaitClaim(public, v1alpha1.FloatingIPPoolKind)).Spec.Address).To(BeKeyOf(s.FloatingTargets()))

	s.RemoveAll(h.cluster, h.standalone[0], h.standalone[1], public, pool)
	h.AwaitFree(h.machines...)
	for _, machine := range h.machines {
		s.Expect(machine.Disk(0)).To(BeZero())
	}
}
