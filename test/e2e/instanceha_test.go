//go:build e2e

package e2e

import (
	"fmt"
	"net"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// runDedicatedInstanceHA is a dry run, so it fences none of the lab's hosts.
func (u *user) runDedicatedInstanceHA() {
	const object, deployment = "instanceha/lab", "deployment/instanceha-lab"
	t, admin := u.in("operators", "pod-security.kubernetes.io/enforce: restricted"), project.New(u.t, project.Lab)
	admin.Promote()
	t.setSecret("admin", map[string]string{"clouds.yaml": admin.CloudsYAML(project.Lab.AuthURL)})
	t.setSecret("ca", map[string]string{"ca.crt": rack.CA()})
	t.setSecret("fencing", map[string]string{"fencing.yaml": "FencingConfig: {}"})
	t.declare("InstanceHA", "lab", `identityRef: {name: admin, cloudName: test}, fencingSecret: fencing, caBundleSecretName: ca,
		dryRun: true, pollInterval: 2s, dedicated: {nodeSelector: {kubernetes.io/hostname: node2}, kdump: {}}`)
	t.awaitReason(object, v1alpha1.ReasonReady)
	t.kubectl("rollout", "status", deployment, "--timeout=10m")
	t.Expect(t.field(object, ".status.unfenceableHosts[*].host")).To(ContainSubstring("compute1"))

	bmc := t.newBMC(rack.Plain{Machine: metal.New(metal.Spec{Login: bmcLogin, On: true})})
	address, port, _ := net.SplitHostPort(t.listen(bmc.ListenRedfish, hostIP))
	t.setSecret("fencing", map[string]string{"fencing.yaml": fmt.Sprintf(
		"FencingConfig: {compute1: {agent: redfish, ipaddr: %s, ipport: %s, tls: true, uuid: %s, login: %s, passwd: %q}}",
		address, port, rack.SystemID, bmcLogin.Username, bmcLogin.Password)})
	t.Eventually(t.field).WithArguments(object, ".status.fenceableHosts").Should(Equal("1"))
	t.Expect(env.Alarms(t.kubectl("logs", deployment))).To(BeEmpty())

	t.patch(object, "dedicated: null")
	t.awaitReason(object, v1alpha1.ReasonReady)
	t.Eventually(func() string { return t.kubectl("get", "pods,leases,roles", "-o", "name") }).Should(BeEmpty())
	t.kubectl("delete", object, "--timeout=10m")
	t.kubectl("delete", "secrets", "--all", "--timeout=10m")
}
