//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

const manifests = "/etc/kubernetes/manifests/"

// What kubeadm is told. The names in capitals are filled in.
const (
	initConfiguration = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: ` + env.KubernetesVersion + `
controlPlaneEndpoint: ENDPOINT
imageRepository: localhost
encryptionAlgorithm: ECDSA-P256
etcd: {local: {extraArgs: [{name: unsafe-no-fsync, value: "true"}]}}
controllerManager: {extraArgs: [{name: flex-volume-plugin-dir, value: /var/lib/kubelet/flex}]}
---
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: ADDRESS}
bootstrapTokens: [{token: TOKEN}]
certificateKey: KEY
skipPhases: [addon]
` + nodeConfiguration

	joinConfiguration = `kind: JoinConfiguration
discovery: {bootstrapToken: {apiServerEndpoint: ENDPOINT, token: TOKEN, unsafeSkipCAVerification: true}}
controlPlane: {localAPIEndpoint: {advertiseAddress: ADDRESS}, certificateKey: KEY}
` + nodeConfiguration

	nodeConfiguration = `apiVersion: kubeadm.k8s.io/v1beta4
patches: {directory: /etc/kubernetes/patches}
nodeRegistration: {imagePullPolicy: Never, ignorePreflightErrors: [SystemVerification]}
`

	// programPatch has one of kubeadm's pods run the machine's program, in any image with a C library.
	programPatch = `spec:
  volumes: [{name: program, hostPath: {path: /run/bin/%[1]s, type: File}}]
  containers: [{name: %[1]s, image: "%[2]s", securityContext: {runAsUser: 0}, volumeMounts: [{name: program, mountPath: /usr/bin/%[1]s, readOnly: true}]}]
`
)

// kubeadmMachine is a host of the lab with containerd, and a kubelet that waits for kubeadm.
type kubeadmMachine struct {
	*user
	name, host string
	// image is the release's keepalived.
	image string
}

func (u *user) bootBlank(name string) kubeadmMachine {
	m := kubeadmMachine{user: u, name: name, host: strings.TrimPrefix(name, "node")}
	script := filepath.Join(u.root, "test", "lab", "kubernetes", "node.sh")
	u.t.Cleanup(func() { u.run("", script, "down", m.host) })
	u.run("", script, "blank", m.host)
	u.onNode(name, "ctr", "-n", "k8s.io", "images", "import",
		filepath.Join(u.root, "dist", "images", runtime.GOARCH, "ironstack-keepalived.tar"))
	m.image = u.onNode(name, "ctr", "-n", "k8s.io", "images", "list", "--quiet", "name~=ironstack-keepalived")
	for _, program := range []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		m.write("/etc/kubernetes/patches/"+program+".yaml", fmt.Sprintf(programPatch, program, m.image))
	}
	return m
}

// file returns where this test finds a file that the machine has written.
func (m kubeadmMachine) file(path string) string {
	return filepath.Join(os.Getenv("IRONSTACK_LAB"), m.name, path)
}

func (m kubeadmMachine) write(path, text string) {
	m.run(text, filepath.Join(m.root, "test", "lab", "lab"), "node", m.host, "tee", path)
}

// delay keeps a program of the control plane from starting, as a slow pull of its image would.
func (m kubeadmMachine) delay(program string) (release func()) {
	m.onNode(m.name, "mv", "/run/bin/"+program, "/run/bin/delayed")
	return func() { m.onNode(m.name, "mv", "/run/bin/delayed", "/run/bin/"+program) }
}

// kubeadm starts a command, and returns a function that waits for its success.
func (m kubeadmMachine) kubeadm(verb, configuration string, flags ...string) (await func()) {
	m.write("/run/kubeadm.yaml", strings.NewReplacer(
		"ENDPOINT", controlPlaneEndpoint.String(), "ADDRESS", "10.77.0."+m.host, "TOKEN", "abcdef.0123456789abcdef", "KEY",
		strings.Repeat("ab", 32),
	).Replace(configuration))
	log, err := os.Create(m.file("kubeadm.log"))
	m.Expect(err).NotTo(HaveOccurred())
	command := exec.CommandContext(m.t.Context(), filepath.Join(m.root, "test", "lab", "lab"),
		append([]string{"node", m.host, "kubeadm", verb, "--config=/run/kubeadm.yaml"}, flags...)...)
	command.Stdout, command.Stderr = log, log
	m.Expect(command.Start()).To(Succeed())
	m.Expect(log.Close()).To(Succeed())
	return func() {
		m.t.Helper()
		m.Expect(command.Wait()).To(Succeed(), func() string { return string(m.read(log.Name())) })
	}
}

func (m kubeadmMachine) keepalivedLog() (text string) {
	logs, _ := filepath.Glob(m.file("log/pods/kube-system_keepalived-*/keepalived/*.log"))
	for _, log := range logs {
		text += string(m.read(log))
	}
	return text
}

// signal reaches the running container of a name, and needs no API server.
func (m kubeadmMachine) signal(container, signal string) {
	m.t.Helper()
	ctr := func(args ...string) []string {
		return strings.Fields(m.onNode(m.name, append([]string{"ctr", "-n", "k8s.io"}, args...)...))
	}
	running := ctr("tasks", "list", "--quiet")
	named := slices.DeleteFunc(ctr("containers", "list", "--quiet", `labels."io.kubernetes.container.name"==`+container),
		func(id string) bool { return !slices.Contains(running, id) })
	m.Expect(named).To(HaveLen(1), container)
	ctr("tasks", "kill", "--signal", signal, named[0])
}
