//go:build !e2e

package suites

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// awaitAnswered waits until a reboot has its last word, whichever that is.
func (s *scenario) awaitAnswered(server v1alpha1.Server, token string) {
	s.t.Helper()
	s.await(server, func(g Gomega) {
		g.Expect(server.GetServerStatus().Reboot).To(And(HaveField("Token", token),
			HaveField("Result", BeElementOf(v1alpha1.RebootDone, v1alpha1.RebootUnconfirmed, v1alpha1.RebootFailed))))
	})
}

// serverCycle makes a server beside a stranger's resources of the same names, stops, starts and reboots it, and deletes it.
func serverCycle(r *trial) {
	strangers := []string{r.cloud.Boot("web"), r.cloud.AddPort("web-0")}
	before := r.cloud.Inventory()
	r.setSecret("boot", map[string]string{"value": "#cloud-config\npassword: canary\n"})
	r.begin(r.proxy)

	server := r.apply("web", oneOfEach, "{userDataRef: {name: boot}, tags: [ours]}")
	r.reach(func() { r.awaitReady(server) })
	r.Expect(r.cloud.Inventory()).To(ConsistOf(slices.Concat(before, oneOfEachInventory)))
	id := server.Status.InstanceID
	r.Expect(simulator.Guest(id).Boots).To(Equal(1))

	for _, power := range []v1alpha1.PowerState{v1alpha1.PowerStopped, v1alpha1.PowerRunning} {
		r.edit(server, func() { server.Spec.Power = power })
		r.reach(func() { r.awaitReady(server) })
		r.Expect(server.Status).To(And(HaveField("InstanceID", id), HaveField("Power", power)))
	}
	r.Expect(simulator.Guest(id).Boots).To(Equal(2))

	r.annotate(server, v1alpha1.RebootAnnotation, "once")
	r.reach(func() {
		r.awaitAnswered(server, "once")
		r.awaitReady(server)
	})
	r.Expect(simulator.Guest(id).Boots).To(BeNumerically("<=", 3))

	r.startDeleting(server)
	r.reach(func() { r.awaitGone(server) })
	r.Expect(r.cloud.Inventory()).To(Equal(before))
	r.expectUnnamed(strangers...)
}

// chance matches what differs between two runs in an inventory.
var chance = regexp.MustCompile(`[0-9a-f]{8,}[0-9a-f-]*|(\d+\.){3}\d+`)

// clusterCycle makes a cluster with all that it can own, gives it a machine behind the load balancer, and deletes it.
func clusterCycle(r *trial) {
	name := r.namespace + "-" + r.name
	network := r.cloud.AddNetwork(name, "10.7.0.0/24")
	strangers := []string{network, r.cloud.AddRouter(name, network), r.cloud.AddSecurityGroup(name), r.cloud.AddFloatingIP().ID}
	before := r.cloud.Inventory()
	r.begin(r.proxy)

	c := r.applyCluster(byBalancer, ownNetwork, ownGroups)
	r.reach(func() { r.awaitProvisioned(c) })
	endpoint := *c.Spec.ControlPlaneEndpoint
	n := r.applyControlPlane("first")
	r.reach(func() {
		r.awaitNodes(n)
		r.awaitReady(c.IronstackCluster)
		r.Eventually(r.members).WithArguments(c).Should(ConsistOf(n.address() + ":6443"))
	})
	r.expectAsClean("the inventory", strings.Split(chance.ReplaceAllString(strings.Join(r.cloud.Inventory(), "\n"), "X"), "\n"))
	r.expectAsClean("the rules", r.ingress(c, v1alpha1.ManagedGroupControlPlane))
	r.Expect(c.Spec.ControlPlaneEndpoint).To(HaveValue(Equal(endpoint)))
	r.Expect(r.cloud.FloatingIPs()).To(ContainElement(And(HaveField("FloatingIP", endpoint.Host), HaveField("PortID", Not(BeEmpty())))))

	r.startDeleting(c.owner)
	r.reach(func() { r.awaitGone(c.owner, c.IronstackCluster, n.IronstackMachine) })
	r.Expect(r.cloud.Inventory()).To(Equal(before))
	r.Expect(r.ownObjects()).To(BeEmpty())
	r.expectUnnamed(strangers...)
}

// ironicCycle migrates a database, rolls an Ironic out and registers it, changes it, and deletes it.
func ironicCycle(r *trial) {
	r.cloud.AddRegion()
	r.setAdmin(r.cloud.Name)
	// No garbage collector runs, and the API server has addresses for only so many.
	r.t.Cleanup(func() {
		r.Expect(r.kube.DeleteAllOf(r.outlastingContext(), &corev1.Service{}, client.InNamespace(r.namespace))).To(Succeed())
	})
	r.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	r.begin(r.proxy)

	ironic := r.ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database},
		keystone: {identityRef: {name: admin, cloudName: admin}, serviceUser: %s}, `+provisioning, r.namespace)
	r.reach(func() { r.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase) })
	migration, keys := r.awaitMigration("ironic:29"), &corev1.Secret{ObjectMeta: r.meta("ironic-keys")}
	r.expectAbsent(&appsv1.Deployment{ObjectMeta: r.meta("ironic-api")})
	r.refresh(keys)
	first := maps.Clone(keys.Data)
	r.playMigration(migration, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "29.0.5"}})
	r.editStatus(migration, func() { migration.Status.Succeeded = 1 })

	for rollouts, address := range []string{"172.22.0.2", "172.22.0.3"} {
		r.edit(ironic, func() { ironic.Spec.Networking.IPAddress = v1alpha1.CIDR(address + "/24") })
		var api *appsv1.Deployment
		r.reach(func() {
			api = r.deployed(ironic)
			r.Eventually(r.cloud.Endpoints).
				Should(ConsistOf(HavePrefix("internal "), And(HavePrefix("public "), ContainSubstring(address))))
			r.Eventually(r.cloud.Marked).WithArguments(ironic.Annotations[v1alpha1.MarkAnnotation]).Should(ConsistOf("service", "user"))
		})
		r.Expect(api.Generation).To(BeEquivalentTo(rollouts+1), "only a change rolls the pods")
	}
	r.refresh(keys)
	r.Expect(keys.Data["service-password"]).To(Equal(first["service-password"]))
	r.Expect(r.cloud.TryLogin(r.namespace, string(keys.Data["service-password"]), "service")).To(Succeed())
	r.Expect(r.awaitMigration("ironic:29").UID).To(Equal(migration.UID), "the migration ran once")
	var secrets corev1.SecretList
	r.Expect(r.kube.List(r.ctx, &secrets, client.InNamespace(r.namespace), client.HasLabels{v1alpha1.IronicLabel})).To(Succeed())
	r.expectAsClean("the number of Secrets", []string{fmt.Sprint(len(secrets.Items))})

	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	r.startDeleting(ironic)
	r.reach(func() { r.awaitGone(ironic) })
	r.Expect(append(r.cloud.Marked(mark), r.cloud.Endpoints()...)).To(BeEmpty())
	r.expectUnnamed(r.cloud.UserID)
}
