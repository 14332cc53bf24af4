//go:build e2e

package e2e

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

func TestReleaseHasTheCommandAndTheManagerForBothArchitectures(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	dist := filepath.Join(u.root, "dist")
	checked := u.run("", "env", "-C", dist, "sha256sum", "--check", "checksums.txt")
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		command, image := "cli/linux-"+arch+"/ironstack", "images/"+arch+"/ironstack.tar"
		u.Expect(checked).To(And(ContainSubstring(command+": OK"), ContainSubstring(image+": OK")))
		unpacked := t.TempDir()
		u.run("", "sh", "-ec", `cd "$0"; tar -xf "$1"; tar -xzf "$(ls -S blobs/sha256/* | head -1)"`, unpacked, filepath.Join(dist, image))
		for _, program := range []string{filepath.Join(dist, command), filepath.Join(unpacked, "manager")} {
			file, err := elf.Open(program)
			u.Expect(file, err).To(HaveField("Machine", machine), program)
			u.Expect(file.Close()).To(Succeed())
		}
	}
}

// upgrade goes from the release in dist/ to the next build, with that build's own folder and command.
func (u tenant) upgrade() {
	next := filepath.Join(os.Getenv("IRONSTACK_LAB"), "next-release")
	ironstack := filepath.Join(next, "cli", "linux-"+runtime.GOARCH, "ironstack")
	version := u.run("", ironstack, "version")
	for _, node := range nodes {
		u.onNode(node, "ctr", "-n", "k8s.io", "images", "import", filepath.Join(next, "images", runtime.GOARCH, "ironstack.tar"))
	}
	u.setSecret("cloud", map[string]string{"clouds.yaml": u.cloud.CloudsYAML(project.Lab.AuthURL)})
	const instance = "identityRef: {name: cloud, cloudName: test}, flavor: small, image: {filter: {name: ubuntu}}, ports: [{network: " +
		"{filter: {name: private}}}]"
	u.declare("OpenStackServer", "running", instance+", rootVolume: {sizeGiB: 1}")
	u.declare("OpenStackServer", "stopped", instance+", power: Stopped")
	u.declare("IronstackMachineTemplate", "kept", "template: {spec: {openStack: {%s}}}", instance)
	u.kubectl("wait", "openstackservers", "--all", "--for=condition=Ready", "--timeout=10m")
	history := func() (seen []string) {
		for _, each := range u.cloud.Instances() {
			seen = append(seen, each.ID+" "+each.Status+" "+u.lab("cloud", "openstack", "server", "event", "list", each.ID, "-f", "value"))
		}
		return append(seen, u.kubectl("get", "openstackservers", "-o", "jsonpath={.items[*].metadata}"))
	}
	inventory, before := u.cloud.Inventory(), history()

	u.useRelease(next)
	u.clusterctl("upgrade", "apply", "--infrastructure", "ironstack:"+version, "--wait-providers", "--wait-provider-timeout=600")
	u.user.kubectl("-n", env.Namespace, "rollout", "status", "deployment/ironstack-manager", "--timeout=10m")
	u.Expect(u.image("ironic")).To(HaveSuffix(":" + version))
	// Once the new manager has made a server, it has seen the old ones too.
	u.declare("OpenStackServer", "later", instance)
	u.kubectl("wait", "openstackservers", "--all", "--for=condition=Ready", "--timeout=10m")
	u.kubectl("delete", "openstackserver/later", "--timeout=10m")
	u.Expect(u.cloud.Inventory()).To(Equal(inventory))
	u.Expect(history()).To(Equal(before))
	u.Expect(strings.Count(u.run("", ironstack, "status", "-n", u.namespace), " True ")).To(Equal(2))

	_, err := u.try("", "kubectl", "-n", u.namespace, "patch", "ironstackmachinetemplate/kept", "--type=merge", "-p",
		"spec: {template: {spec: {openStack: {flavor: medium}}}}")
	u.Expect(err).To(MatchError(ContainSubstring("spec.template.spec is immutable")), "the admission policy has come along")
	u.kubectl("delete", "namespace", u.namespace, "--timeout=10m")
}
