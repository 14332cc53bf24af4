//go:build e2e

package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

// TestDeployedServices runs the release's images on real kubelets. Each story has its own namespace and segment.
// It is not parallel, so it has the management cluster to itself, before the other tests.
func TestDeployedServices(t *testing.T) {
	u := newUser(t)
	u.applyComponents()
	sideBySide(t, map[string]func(*testing.T){
		"BareMetal":                      testBareMetal,
		"ForeignRouters":                 testForeignRouters,
		"IronicWithPlainDatabase":        testIronicWithPlainDatabase,
		"IronicInOnePod":                 testIronicInOnePod,
		"IronicWithDatabaseAndKeystone":  testIronicWithDatabaseAndKeystone,
		"KeepalivedGroups":               testKeepalivedGroups,
		"ProgramsAcceptRenderedSettings": testProgramsAcceptRenderedSettings,
		"StandaloneServer":               testStandaloneServer,
	})
}

// testStandaloneServer follows the quick start, on a management cluster that has no Cluster API.
func testStandaloneServer(t *testing.T) {
	project.ShareLabHosts(t)
	u := newUser(t).in("standalone")
	before := u.cloud.Inventory()
	u.setSecret("cloud", map[string]string{"clouds.yaml": u.cloud.CloudsYAML(project.Lab.AuthURL)})
	u.apply("%s", strings.ReplaceAll(string(u.read(filepath.Join(u.root, "config", "samples", "server.yaml"))),
		"cloudName: sim", "cloudName: test"))
	u.awaitReason("openstackserver/web", "Ready")
	u.Expect(u.cloud.Status(u.field("openstackserver/web", ".status.instanceID"))).To(Equal("ACTIVE"))
	u.kubectl("delete", "openstackserver/web", "--timeout=10m")
	u.Expect(u.cloud.Inventory()).To(Equal(before))
}

// applyComponents installs the provider as someone without Cluster API does.
func (u *user) applyComponents() {
	components, err := filepath.Glob(filepath.Join(u.root, "dist", "*", "*", "infrastructure-components.yaml"))
	u.Expect(components, err).To(HaveLen(1))
	u.kubectl("apply", "-f", components[0])
	u.t.Cleanup(func() {
		u.checkManagerLogs()
		if !u.t.Failed() {
			// The namespace goes first, and on a busy machine it is emptied before kubectl gets to its content.
			u.kubectl("delete", "-f", components[0], "--ignore-not-found", "--timeout=10m")
		}
	})
	u.kubectl("-n", env.Namespace, "rollout", "status", "deployment/ironstack-manager", "--timeout=10m")
}

func (u *user) checkManagerLogs() {
	u.t.Helper()
	u.Expect(env.Alarms(u.kubectl("-n", env.Namespace, "logs", "-l", "app.kubernetes.io/name=ironstack", "--tail=-1"))).To(BeEmpty())

	// A crash is in the log of the run before. A restart alone proves none: a starved leader loses its lease, and exits.
	var pods corev1.PodList
	u.Expect(u.kube.List(context.WithoutCancel(u.t.Context()), &pods,
		client.InNamespace(env.Namespace), client.MatchingLabels{"app.kubernetes.io/name": "ironstack"})).To(Succeed())
	for _, pod := range pods.Items {
		for _, container := range pod.Status.ContainerStatuses {
			if container.RestartCount > 0 {
				u.Expect(env.Alarms(u.kubectl("-n", env.Namespace, "logs", pod.Name, "-c", container.Name, "--previous"))).
					To(BeEmpty(), pod.Name)
			}
		}
	}
}

// image returns the name of one of the release's images.
func (u *user) image(recipe string) string {
	manager := u.kubectl("-n", env.Namespace, "get", "deployment", "ironstack-manager", "-o", "jsonpath={..containers[0].image}")
	return strings.Replace(manager, "/ironstack:", "/ironstack-"+recipe+":", 1)
}
