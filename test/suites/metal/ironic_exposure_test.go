//go:build !e2e

package metal

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func isProxy(container corev1.Container) bool { return container.Name == "api-proxy" }

// dropProxy makes the API's pods those of the first release, which answer everyone.
func dropProxy(s *suite.Scenario, api *appsv1.Deployment) {
	s.T.Helper()
	s.KillManager()
	s.Edit(api, func() {
		api.Spec.Template.Spec.Containers = slices.DeleteFunc(api.Spec.Template.Spec.Containers, isProxy)
	})
	s.StartManager(s.Args...)
}

func TestUpgradeWaitsUntilItIsKnownWhereHostsAre(t *testing.T) {
	s := suite.Start(t)
	ironic := s.Ironic("ironic", suite.Provisioning)
	api := s.Deployed(ironic)
	awaitProxy := func() {
		s.T.Helper()
		s.Await(api, func(g Gomega) { g.Expect(api.Spec.Template.Spec.Containers).To(ContainElement(Satisfy(isProxy))) })
	}
	expectHeld := func(message string) {
		s.T.Helper()
		s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring(message))
		s.Refresh(api)
		s.Expect(api.Spec.Template.Spec.Containers).NotTo(ContainElement(Satisfy(isProxy)))
	}
	dropProxy(s, api)
	awaitProxy()

	s.SetSecret("bmc", map[string]string{"username": "admin", "password": "canary"})
	far := &v1alpha1.BareMetalHost{ObjectMeta: s.Meta("far"), Spec: suite.Decode[v1alpha1.BareMetalHostSpec](s, `ironicRef: {name: ironic},
		bootMACAddress: "00:00:5e:00:53:01", bmc: {address: "redfish-virtualmedia://198.51.100.7/redfish/v1/Systems/1", credentialsName: bmc}`)}
	s.Create(far)
	s.Await(far, func(g Gomega) { g.Expect(baremetal.ReadRecord(far).ID).NotTo(BeEmpty()) })
	// No pod runs here, so nothing else would enrol it.
	s.Annotate(far, v1alpha1.BMCAnnotation, "198.51.100.7")
	dropProxy(s, api)
	expectHeld("BareMetalHost " + s.Namespace + "/far does: set spec.networking.bmcCIDRs")
	s.Expect(s.TryPatch(ironic, "networking: {bmcCIDRs: [198.51.100.0/24], dhcp: null}")).To(Succeed())
	expectHeld("networking.agentCIDRs")
	s.Expect(s.TryPatch(ironic, "networking: {agentCIDRs: [172.22.0.128/25]}")).To(Succeed())
	awaitProxy()
}

func TestPodsThatServeALiveISOAreNotReplaced(t *testing.T) {
	s := suite.Start(t)
	ironic := s.Ironic("ironic", `image: "ironic:29"`)
	api := s.Deployed(ironic)
	s.SetSecret("bmc", map[string]string{"username": "admin", "password": "canary"})
	machine := &v1alpha1.BareMetalHost{
		ObjectMeta: s.Meta("r1"), Spec: suite.Decode[v1alpha1.BareMetalHostSpec](s, `ironicRef: {name: ironic},
		bootMACAddress: "00:00:5e:00:53:02", bmc: {address: "redfish-virtualmedia://198.51.100.8/redfish/v1/Systems/1", credentialsName: bmc}`),
	}
	server := &v1alpha1.BareMetalServer{
		ObjectMeta: s.Meta("live"),
		Spec:       suite.Decode[v1alpha1.BareMetalServerSpec](s, `image: {url: "http://images.invalid/live.iso", format: live-iso}`),
	}
	server.Annotations = map[string]string{clusterv1.PausedAnnotation: "true"}
	s.Create(machine, server)
	s.Await(machine, func(g Gomega) { g.Expect(baremetal.ReadRecord(machine).ID).NotTo(BeEmpty()) })
	// No pod runs here, so nothing else would enrol or deploy it.
	s.Annotate(machine, clusterv1.PausedAnnotation, "true")
	s.Annotate(machine, v1alpha1.BMCAnnotation, "198.51.100.8")
	s.Annotate(machine, v1alpha1.ClaimAnnotation, s.Namespace+"/live")
	s.RestartManager()

	running := api.Generation
	for _, edit := range []string{`customServiceConfig: "[DEFAULT]\ndebug = true"`, `customServiceConfig: null, image: "ironic:30"`} {
		s.Expect(s.TryPatch(ironic, edit)).To(Succeed())
		s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonLiveISOInUse).Message).
			To(suite.ContainsAll(s.Namespace+"/r1", v1alpha1.EjectLiveISOsAnnotation))
		s.Refresh(api)
		s.Expect(api.Generation).To(Equal(running))
	}
	s.Annotate(ironic, v1alpha1.EjectLiveISOsAnnotation, "true")
	s.Await(api, func(g Gomega) {
		g.Expect(api.Spec.Template.Spec.Containers).To(ContainElement(HaveField("Image", "ironic:30")))
	})
}

func TestBalancerThatHostsComeByKeepsTheirAddresses(t *testing.T) {
	s := suite.Start(t)
	ironic := s.Ironic("ironic",
		"networking: {agentCIDRs: [198.51.100.0/24]}, externalEndpoints: [{endpoint: internal, ipAddressPool: inside}]")
	s.AwaitReason(ironic, v1alpha1.ReasonWaitingForAddress)
	internal := &corev1.Service{ObjectMeta: s.Meta("ironic-internal")}
	s.Refresh(internal)
	s.Expect(internal.Spec.ExternalTrafficPolicy).To(Equal(corev1.ServiceExternalTrafficPolicyLocal))
	s.Expect(internal.Spec.Ports).To(HaveEach(HaveField("NodePort", BeZero())))
}

func TestDatabaseWithoutTLSIsNamedWhileItsPodsRunOn(t *testing.T) {
	s := suite.Start(t)
	s.SetSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.Ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database, disableTLS: true}`)
	plain := s.AwaitMigration("ironic:29")
	s.EditStatus(plain, func() { plain.Status.Succeeded = 1 })
	api := s.Deployed(ironic)
	running := api.ResourceVersion

	s.Expect(s.TryPatch(ironic, "database: {disableTLS: null}")).To(Succeed())
	s.AwaitGone(plain)
	s.PlayMigration(s.AwaitMigration("ironic:29"), corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: 1, Message: "(pymysql.err.OperationalError) (2026, 'the server offers no TLS')",
	}})
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonMigrationFailed).Message).To(ContainSubstring("set spec.database.disableTLS"))
	s.Refresh(api)
	s.Expect(api.ResourceVersion).To(Equal(running))
	s.Refresh(&corev1.Secret{ObjectMeta: s.Meta(api.Spec.Template.Spec.Volumes[0].Secret.SecretName)})
}
