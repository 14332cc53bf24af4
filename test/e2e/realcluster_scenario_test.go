//go:build e2e && guests

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const kubeadmControlPlane = "kubeadmcontrolplane/" + cluster + "-control-plane"

// podNetwork is the lab's CNI. Its one argument is the mode.
const podNetwork = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: pod-network, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: pod-network}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:node-proxier"}
subjects: [{kind: ServiceAccount, name: pod-network, namespace: kube-system}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: pod-network, namespace: kube-system}
spec:
  selector: {matchLabels: {app: pod-network}}
  template:
    metadata: {labels: {app: pod-network}}
    spec:
      hostNetwork: true
      serviceAccountName: pod-network
      tolerations: [{operator: Exists}]
      terminationGracePeriodSeconds: 0
      volumes: [{name: cni, hostPath: {path: /etc/cni/net.d, type: DirectoryOrCreate}}]
      containers:
      - name: routes
        image: localhost/pod-network:lab
        args: [%s, 192.168.0.0/16, $(NODE_ADDRESS)]
        env: [{name: NODE_ADDRESS, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}]
        securityContext: {capabilities: {add: [NET_ADMIN]}}
        volumeMounts: [{name: cni, mountPath: /etc/cni/net.d}]
`

// webPod writes a random text to its Node's disk, unless one is there, and serves it. It takes its name and its Node's.
const webPod = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s, labels: {app: %[1]s}}
spec:
  nodeName: %[2]s
  terminationGracePeriodSeconds: 0
  volumes: [{name: data, hostPath: {path: /srv/%[1]s, type: DirectoryOrCreate}}]
  containers:
  - name: web
    image: localhost/busybox:lab
    args: [sh, -ec, "[ -e /data/file ] || busybox cat /proc/sys/kernel/random/uuid >/data/file; exec busybox httpd -f -h /data"]
    volumeMounts: [{name: data, mountPath: /data}]
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec: {selector: {app: %[1]s}, ports: [{port: 80}]}
`

// The ways in which pods reach those of other Nodes.
const (
	routed    = "routed"
	tunnelled = "vxlan"
)

// realCluster is a cluster whose Machines are real guests, made by a member of a project.
type realCluster struct {
	tenant
	kubeconfig string
	// inventory is what the project had before.
	inventory []string
}

// installed is shared by the tests, as a management cluster is by its clusters.
var installed sync.Once

func newRealCluster(t *testing.T) *realCluster {
	t.Helper()
	u := newUser(t)
	installed.Do(func() { u.step("clusterctl init", u.install) })
	u.describeCloud("debian")
	u.environment = append(u.environment, "OPENSTACK_LOAD_BALANCER_PROVIDER=ovn", "OPENSTACK_FAILURE_DOMAIN=az1")
	c := &realCluster{tenant: u.in(u.cloud.Name), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), inventory: u.cloud.Inventory()}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(c.clusterctl("describe", "cluster", cluster, "-n", c.namespace, "--show-conditions=all"))
			t.Log(c.tryWorkload("", "get", "nodes,pods", "-A", "-o", "wide"))
		}
	})
	return c
}

// create runs a template as it is released, installs a CNI, and waits for Ready Nodes.
func (c *realCluster) create(flavor, podTraffic string, controlPlanes, workers int) {
	c.t.Helper()
	manifest := c.generate(cluster, flavor, controlPlanes, workers)
	c.step("the doctor finds nothing wrong", func() {
		c.run(manifest, filepath.Join(c.root, "dist", "cli", "linux-"+runtime.GOARCH, "ironstack"), "doctor", "-")
	})
	c.step(fmt.Sprintf("%d + %d Nodes are Ready", controlPlanes, workers), func() {
		c.user.apply(manifest)
		c.kubectl("wait", "cluster/"+cluster, "--for=condition=ControlPlaneInitialized", "--timeout=10m")
		c.Expect(os.WriteFile(c.kubeconfig, []byte(c.clusterctl("get", "kubeconfig", cluster, "-n", c.namespace)), 0o600)).To(Succeed())
		c.applyToWorkload(podNetwork, podTraffic)
		c.awaitMachines(controlPlanes, workers)
	})
}

func (c *realCluster) tryWorkload(input string, args ...string) (string, error) {
	return c.try(input, "kubectl", append([]string{"--kubeconfig", c.kubeconfig, "--request-timeout=10s"}, args...)...)
}

// inWorkload repeats a command until it succeeds, as a user would while Nodes come and go.
func (c *realCluster) inWorkload(input string, args ...string) (output string) {
	c.t.Helper()
	c.Eventually(func() (err error) {
		output, err = c.tryWorkload(input, args...)
		return err
	}).Should(Succeed())
	return output
}

func (c *realCluster) applyToWorkload(manifest string, args ...any) {
	c.t.Helper()
	c.inWorkload(fmt.Sprintf(manifest, args...), "apply", "--validate=false", "-f", "-")
}

func (c *realCluster) machines() (controlPlanes, workers []clusterv1.Machine) {
	var all clusterv1.MachineList
	c.Expect(c.kube.List(c.t.Context(), &all, client.InNamespace(c.namespace))).To(Succeed())
	for _, machine := range all.Items {
		if _, is := machine.Labels[clusterv1.MachineControlPlaneLabel]; is {
			controlPlanes = append(controlPlanes, machine)
		} else {
			workers = append(workers, machine)
		}
	}
	return controlPlanes, workers
}

// awaitMachines waits until there are just so many, none of them one of the old, and all are available with a Ready Node.
func (c *realCluster) awaitMachines(controlPlanes, workers int, old ...clusterv1.Machine) {
	c.t.Helper()
	c.Eventually(func(g Gomega) {
		haveControlPlanes, haveWorkers := c.machines()
		g.Expect([]int{len(haveControlPlanes), len(haveWorkers)}).
			To(Equal([]int{controlPlanes, workers}), "control-plane Machines and workers")
		for _, machine := range slices.Concat(haveControlPlanes, haveWorkers) {
			g.Expect(namesOf(old)).NotTo(ContainElement(machine.Name))
			for _, condition := range []string{clusterv1.MachineAvailableCondition, clusterv1.MachineNodeReadyCondition} {
				g.Expect(machine.Status.Conditions).To(ContainElement(
					And(HaveField("Type", condition), HaveField("Status", BeEquivalentTo(corev1.ConditionTrue)))), machine.Name)
			}
		}
		nodes, err := c.tryWorkload("", "get", "nodes", "-o", "jsonpath={.items[*].metadata.name}")
		g.Expect(strings.Fields(nodes), err).To(ConsistOf(namesOf(slices.Concat(haveControlPlanes, haveWorkers))))
	}).WithTimeout(20 * time.Minute).Should(Succeed())
}

func namesOf(machines []clusterv1.Machine) (names []string) {
	for _, machine := range machines {
		names = append(names, machine.Name)
	}
	return names
}

func instanceOf(machine clusterv1.Machine) string {
	return strings.TrimPrefix(machine.Spec.ProviderID, "openstack:///")
}

// startWeb starts a webPod on a Machine's Node, and returns what it serves.
func (c *realCluster) startWeb(name string, machine clusterv1.Machine) (text string) {
	c.t.Helper()
	c.applyToWorkload(webPod, name, machine.Status.NodeRef.Name)
	text = c.inWorkload("", "exec", name, "--", "busybox", "wget", "-qO-", "127.0.0.1/file")
	c.Expect(text).NotTo(BeEmpty())
	return text
}

// checkPodTraffic needs CoreDNS, kube-proxy, and the cloud's consent to the pods' packets.
func (c *realCluster) checkPodTraffic() {
	c.step("a pod reaches a pod on another Node by its Service's name", func() {
		machines := slices.Concat(c.machines())
		text := c.startWeb("server", machines[len(machines)-1])
		c.startWeb("client", machines[len(machines)-2])
		c.Expect(c.inWorkload("", "exec", "client", "--", "busybox", "wget", "-T3", "-qO-", "server.default.svc.cluster.local/file")).
			To(Equal(text))
		c.inWorkload("", "delete", "pods", "--all")
	})
}

// rollControlPlane replaces every control-plane Machine, and returns what a client saw of that.
func (c *realCluster) rollControlPlane() (seen availability) {
	c.step("the control plane rolls", func() {
		old, workers := c.machines()
		stop := c.probeAPI()
		c.patch(kubeadmControlPlane, "rollout: {after: %q}", time.Now().UTC().Format(time.RFC3339))
		c.awaitMachines(len(old), len(workers), old...)
		seen = stop()
	})
	c.t.Log(seen)
	return seen
}

func (c *realCluster) delete() {
	c.step("the cluster is deleted", func() { c.kubectl("delete", "cluster", cluster, "--timeout=10m") })
	c.Expect(c.cloud.Inventory()).To(Equal(c.inventory))
	c.checkManagerLogs()
}
