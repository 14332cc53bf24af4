//go:build e2e && guests

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
)

// The InstanceHA and the template's health checks have their default settings.
func TestRealClusterOutlivesItsHypervisor(t *testing.T) {
	c := newRealCluster(t)
	operators, hosts := c.protectHypervisors()
	c.create("", routed, 3, 0)
	lost, doomed, spare := c.chooseVictim()
	worker := c.addWorkerOnVolume(spare)
	c.Expect(c.hostOf(worker)).To(Equal(doomed))

	pet, petText := c.addPetOnLocalDisk(spare)
	c.Expect(c.cloud.Instance(pet).Host).To(Equal(doomed))

	text := c.startWeb("shop", worker)
	readFile := func() string {
		return c.inWorkload("", "get", "--raw", "/api/v1/namespaces/default/services/shop:80/proxy/file", "--request-timeout=2s")
	}
	nodeUID := func() string { return c.inWorkload("", "get", "node", worker.Name, "-o", "jsonpath={.metadata.uid}") }
	c.Expect(readFile()).To(Equal(text))
	uid := nodeUID()
	before, _ := c.machines()

	stop, crashed := c.probeAPI(), time.Now()
	hosts[doomed].Crash()
	c.Expect(readFile()).To(Equal(text), "the file that the pod wrote before the crash")
	t.Logf("the workload answers %.0f s after the crash", time.Since(crashed).Seconds())
	c.awaitMachines(3, 1, lost)
	t.Logf("the cluster is whole %.0f s after the crash", time.Since(crashed).Seconds())
	seen := stop()
	t.Log(seen)

	c.Expect(c.hostOf(worker)).To(Equal(spare))
	c.Expect(nodeUID()).To(Equal(uid))
	controlPlanes, workers := c.machines()
	c.Expect(workers).To(ConsistOf(HaveField("UID", worker.UID)))
	c.Expect(namesOf(controlPlanes)).
		To(ContainElements(slices.DeleteFunc(namesOf(before), func(name string) bool { return name == lost.Name })))
	// Each call reads from etcd with a quorum. An election may take seconds, while a quorum lost with a Machine would stay lost.
	c.Expect(seen.longestGap).To(BeNumerically("<", 15*time.Second))
	c.Expect(c.cloud.Evacuations(instanceOf(lost))).To(BeEmpty())

	operators.kubectl("wait", "hostevacuations", "--all",
		"--for=jsonpath={.status.phase}="+string(v1alpha1.EvacuationCompleted), "--timeout=10m")
	t.Log(operators.field("hostevacuations", ".items[*].status.record.timeline"))
	c.Expect(strings.Fields(operators.field("hostevacuations", ".items[*].spec.host"))).To(ConsistOf(doomed))

	c.Expect(c.cloud.Evacuations(pet)).To(BeEmpty())
	c.Expect(c.cloud.Instance(pet)).To(And(HaveField("Status", "ACTIVE"), HaveField("Host", doomed)))
	c.Eventually(c.inGuest).WithArguments(pet, "cat", petFile).Should(Equal(petText), "the file that it wrote before the crash")
	c.cloud.Delete(pet)
	c.Eventually(c.cloud.Status).WithArguments(pet).Should(Equal("unknown to Nova"))
	c.delete()
}

const petFile = "/root/only-copy"

// addPetOnLocalDisk boots an instance that is no Machine, and returns it with the text that it has written to its root disk.
func (c *realCluster) addPetOnLocalDisk(notOn string) (id, text string) {
	defer c.cloud.Disable(notOn)()
	id = c.cloud.BootImageIn("az1", "pet", "1", "debian")
	c.Eventually(c.cloud.Status).WithArguments(id).Should(Equal("ACTIVE"))
	c.Eventually(func() (err error) {
		text, err = c.inGuest(id, "sh", "-c", "tee "+petFile+" </proc/sys/kernel/random/uuid")
		return err
	}).Should(Succeed())
	c.Expect(text).NotTo(BeEmpty())
	return id, text
}

// inGuest fails unless the guest runs.
func (c *realCluster) inGuest(id string, command ...string) (string, error) {
	return project.OnCloudHost(c.t, append([]string{"/lab/machine", "enter", id}, command...)...)
}

// protectHypervisors is what the cloud's admin does, in a namespace of its own.
func (c *realCluster) protectHypervisors() (tenant, map[string]region.LabHost) {
	bmcs := &region.BMCs{Address: hostIP}
	hosts := bmcs.PlugLabHosts(c.t, "hypervisor1", "hypervisor2", "hypervisor3")
	operators, admin := c.in(c.namespace+"-operators"), project.New(c.t, project.Lab)
	admin.Promote()
	operators.setSecret("admin", map[string]string{"clouds.yaml": admin.CloudsYAML(project.Lab.AuthURL)})
	operators.setSecret("ca", map[string]string{"ca.crt": rack.CA()})
	operators.setSecret("fencing", bmcs.Fencing(region.Redfish).SecretData())
	operators.declare("InstanceHA", "lab", `identityRef: {name: admin, cloudName: test}, fencingSecret: fencing, caBundleSecretName: ca,
		allowedNamespaces: {selector: {}}`)
	operators.awaitReason("instanceha/lab", v1alpha1.ReasonReady)
	return operators, hosts
}

func (c *realCluster) hostOf(machine clusterv1.Machine) string {
	return c.cloud.Instance(instanceOf(machine)).Host
}

// chooseVictim returns a control-plane Machine in the zone that has two hypervisors, its host, and the other one.
func (c *realCluster) chooseVictim() (machine clusterv1.Machine, doomed, spare string) {
	controlPlanes, _ := c.machines()
	var inZone []clusterv1.Machine
	c.Expect(controlPlanes).To(ContainElement(HaveField("Spec.FailureDomain", "az1"), &inZone))
	machine, doomed = inZone[0], c.hostOf(inZone[0])
	for _, other := range inZone[1:] {
		c.Expect(c.hostOf(other)).NotTo(Equal(doomed), "the server group keeps them apart")
	}
	return machine, doomed, map[string]string{"hypervisor1": "hypervisor2", "hypervisor2": "hypervisor1"}[doomed]
}

func (c *realCluster) addWorkerOnVolume(notOn string) clusterv1.Machine {
	defer c.cloud.Disable(notOn)()
	c.declare("IronstackMachineTemplate", "on-volume",
		"template: {spec: {openStack: {flavor: small, availabilityZone: az1, image: {filter: {name: debian}}, rootVolume: {sizeGiB: 10}}}}")
	c.patch("machinedeployment/"+workers, "replicas: 1, template: {spec: {infrastructureRef: {name: on-volume}}}")
	c.awaitMachines(3, 1)
	_, added := c.machines()
	return added[0]
}
