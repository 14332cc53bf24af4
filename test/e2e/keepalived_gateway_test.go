//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
)

// box is a network namespace with the files of the release's keepalived image.
type box struct {
	*user
	namespace, files string
}

func (u *user) addNamespace(name string) (namespace string) {
	namespace = "ironstack-" + name
	// A run that was killed has left its own.
	_, _ = u.try("", "ip", "netns", "delete", namespace)
	u.run("", "ip", "netns", "add", namespace)
	u.t.Cleanup(func() { u.run("", "ip", "netns", "delete", namespace) })
	u.run("", "ip", "-n", namespace, "link", "set", "lo", "up")
	return namespace
}

// plugIn connects a new box's eth0 to a bridge.
func (u *user) plugIn(name, switchNamespace, bridge, address string) box {
	b := box{u, u.addNamespace(name), u.t.TempDir()}
	u.run("", "ip", "-n", switchNamespace, "link", "add", name, "master", bridge, "up", "type", "veth", "peer", "name",
		"eth0", "netns", b.namespace)
	u.run("", "ip", "-n", b.namespace, "address", "add", address, "dev", "eth0")
	u.run("", "ip", "-n", b.namespace, "link", "set", "eth0", "up")
	const unpack = `cd "$1"; tar -xf "$2" blobs; for blob in blobs/*/*; do [ "$(head -c1 "$blob")" = "{" ] || tar -xf "$blob"; done
		mkdir -p dev run/ironstack; touch dev/null`
	u.run("", "bash", "-ec", unpack, "unpack", b.files, filepath.Join(u.root, "dist", "images", runtime.GOARCH, "ironstack-keepalived.tar"))
	return b
}

// start runs a program of the image until the test ends.
func (b box) start(command ...string) (log func() string) {
	output, err := os.CreateTemp(b.files, "log")
	b.Expect(err).NotTo(HaveOccurred())
	process := exec.CommandContext(b.t.Context(), "nsenter",
		append([]string{
			"--net=/run/netns/" + b.namespace, "unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--root=" + b.files,
		}, command...)...)
	process.Stdout, process.Stderr = output, output
	b.Expect(process.Start()).To(Succeed())
	b.Expect(output.Close()).To(Succeed())
	b.t.Cleanup(func() { _ = process.Wait() })
	return func() string { return string(b.read(output.Name())) }
}

func (b box) addresses() string { return b.run("", "ip", "-n", b.namespace, "-o", "address") }

// gateway is someone else's keepalived.
type gateway struct {
	box
	log func() string
	// routers has the router ID of each address.
	routers map[string]int32
}

// The priorities of a gateway that loses every election to us, and of one that wins it.
const meek, owner = 2, 255

// startGateway returns once it holds its addresses.
func (b box) startGateway(version, priority int, routers map[string]int32) gateway {
	config := fmt.Appendf(nil, "global_defs {\nvrrp_version %d\n}\n", version)
	for at, address := range slices.Sorted(maps.Keys(routers)) {
		config = fmt.Appendf(config,
			"vrrp_instance gateway%d {\ninterface eth0\nvirtual_router_id %d\npriority %d\nvirtual_ipaddress {\n%s\n}\n}\n",
			at, routers[address], priority, address)
	}
	b.Expect(os.WriteFile(filepath.Join(b.files, "gateway.conf"), config, 0o600)).To(Succeed())
	g := gateway{b, b.start("keepalived", "--dont-fork", "--log-console", "--no-syslog", "--vrrp", "--use-file=/gateway.conf"), routers}
	for address := range routers {
		b.Eventually(b.addresses).Should(ContainSubstring(" "+address+"/"), g.log)
	}
	return g
}

// expectUndisturbed checks that it has all its addresses, and has never lost one.
func (g gateway) expectUndisturbed() {
	g.t.Helper()
	for address := range g.routers {
		g.Expect(g.addresses()).To(ContainSubstring(" "+address+"/"), g.log)
	}
	g.Expect(strings.Count(g.log(), "Entering MASTER STATE")).To(Equal(len(g.routers)), g.log)
}
