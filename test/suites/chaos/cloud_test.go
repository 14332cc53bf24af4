//go:build !e2e

package chaos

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

// serverCycle makes a server beside a stranger's resources of the same names, stops, starts and reboots it, and deletes it.
func serverCycle(r *trial) {
	strangers := []string{r.Cloud.Boot("web"), r.Cloud.AddPort("web-0")}
	before := r.Cloud.Inventory()
	r.SetSecret("boot", map[string]string{"value": "#cloud-config\npassword: canary\n"})
	r.begin(r.Proxy)

	server := r.Apply("web", suite.OneOfEach, "{userDataRef: {name: boot}, tags: [ours]}")
	r.reach(func() { r.AwaitReady(server) })
	r.Expect(r.Cloud.Inventory()).To(ConsistOf(slices.Concat(before, suite.OneOfEachInventory)))
	id := server.Status.InstanceID
	r.Expect(suite.Simulator.Guest(id).Boots).To(Equal(1))

	for _, power := range []v1alpha1.PowerState{v1alpha1.PowerStopped, v1alpha1.PowerRunning} {
		r.Edit(server, func() { server.Spec.Power = power })
		r.reach(func() { r.AwaitReady(server) })
		r.Expect(server.Status).To(And(HaveField("InstanceID", id), HaveField("Power", power)))
	}
	r.Expect(suite.Simulator.Guest(id).Boots).To(Equal(2))

	r.Annotate(server, v1alpha1.RebootAnnotation, "once")
	r.reach(func() {
		r.AwaitAnswered(server, "once")
		r.AwaitReady(server)
	})
	r.Expect(suite.Simulator.Guest(id).Boots).To(BeNumerically("<=", 3))

	r.StartDeleting(server)
	r.reach(func() { r.AwaitGone(server) })
	r.Expect(r.Cloud.Inventory()).To(Equal(before))
	r.expectUnnamed(strangers...)
}

// chance matches what differs between two runs in an inventory.
var chance = regexp.MustCompile(`[0-9a-f]{8,}[0-9a-f-]*|(\d+\.){3}\d+`)

// clusterCycle makes a cluster with all that it can own, gives it a machine behind the load balancer, and deletes it.
func clusterCycle(r *trial) {
	name := r.Namespace + "-" + r.Name
	network := r.Cloud.AddNetwork(name, "10.7.0.0/24")
	strangers := []string{network, r.Cloud.AddRouter(name, network), r.Cloud.AddSecurityGroup(name), r.Cloud.AddFloatingIP().ID}
	before := r.Cloud.Inventory()
	r.begin(r.Proxy)

	c := r.ApplyCluster(suite.ByBalancer, suite.OwnNetwork, suite.OwnGroups)
	r.reach(func() { r.AwaitProvisioned(c) })
	endpoint := *c.Spec.ControlPlaneEndpoint
	n := r.ApplyControlPlane("first")
	r.reach(func() {
		r.AwaitNodes(n)
		r.AwaitReady(c.IronstackCluster)
		r.Eventually(r.Members).WithArguments(c).Should(ConsistOf(n.Address() + ":6443"))
	})
	r.expectAsClean("the inventory", strings.Split(chance.ReplaceAllString(strings.Join(r.Cloud.Inventory(), "\n"), "X"), "\n"))
	r.expectAsClean("the rules", r.Ingress(c, v1alpha1.ManagedGroupControlPlane))
	r.Expect(c.Spec.ControlPlaneEndpoint).To(HaveValue(Equal(endpoint)))
	r.Expect(r.Cloud.FloatingIPs()).To(ContainElement(And(HaveField("FloatingIP", endpoint.Host), HaveField("PortID", Not(BeEmpty())))))

	r.StartDeleting(c.Owner)
	r.reach(func() { r.AwaitGone(c.Owner, c.IronstackCluster, n.IronstackMachine) })
	r.Expect(r.Cloud.Inventory()).To(Equal(before))
	r.Expect(r.OwnObjects()).To(BeEmpty())
	r.expectUnnamed(strangers...)
}

// ironicCycle migrates a database, rolls an Ironic out and registers it, changes it, and deletes it.
func ironicCycle(r *trial) {
	r.Cloud.AddRegion()
	r.SetAdmin(r.Cloud.Name)
	// No garbage collector runs, and the API server has addresses for only so many.
	r.T.Cleanup(func() {
		r.Expect(r.Kube.DeleteAllOf(r.OutlastingContext(), &corev1.Service{}, client.InNamespace(r.Namespace))).To(Succeed())
	})
	r.SetSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	r.begin(r.Proxy)

	ironic := r.Ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database},
		keystone: {identityRef: {name: admin, cloudName: admin}, serviceUser: %s}, `+suite.Provisioning, r.Namespace)
	r.reach(func() { r.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase) })
	migration, keys := r.AwaitMigration("ironic:29"), &corev1.Secret{ObjectMeta: r.Meta("ironic-keys")}
	r.ExpectAbsent(&appsv1.Deployment{ObjectMeta: r.Meta("ironic-api")})
	r.Refresh(keys)
	first := maps.Clone(keys.Data)
	r.PlayMigration(migration, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "29.0.5"}})
	r.EditStatus(migration, func() { migration.Status.Succeeded = 1 })

	for rollouts, address := range []string{"172.22.0.2", "172.22.0.3"} {
		r.Edit(ironic, func() { ironic.Spec.Networking.IPAddress = v1alpha1.CIDR(address + "/24") })
		var api *appsv1.Deployment
		r.reach(func() {
			api = r.Deployed(ironic)
			r.Eventually(r.Cloud.Endpoints).
				Should(ConsistOf(HavePrefix("internal "), And(HavePrefix("public "), ContainSubstring(address))))
			r.Eventually(r.Cloud.Marked).WithArguments(ironic.Annotations[v1alpha1.MarkAnnotation]).Should(ConsistOf("service", "user"))
		})
		r.Expect(api.Generation).To(BeEquivalentTo(rollouts+1), "only a change rolls the pods")
	}
	r.Refresh(keys)
	r.Expect(keys.Data["service-password"]).To(Equal(first["service-password"]))
	r.Expect(r.Cloud.TryLogin(r.Namespace, string(keys.Data["service-password"]), "service")).To(Succeed())
	r.Expect(r.AwaitMigration("ironic:29").UID).To(Equal(migration.UID), "the migration ran once")
	var secrets corev1.SecretList
	r.Expect(r.Kube.List(r.Ctx, &secrets, client.InNamespace(r.Namespace), client.HasLabels{v1alpha1.IronicLabel})).To(Succeed())
	r.expectAsClean("the number of Secrets", []string{fmt.Sprint(len(secrets.Items))})

	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	r.StartDeleting(ironic)
	r.reach(func() { r.AwaitGone(ironic) })
	r.Expect(append(r.Cloud.Marked(mark), r.Cloud.Endpoints()...)).To(BeEmpty())
	r.expectUnnamed(r.Cloud.UserID)
}
