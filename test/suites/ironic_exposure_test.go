//go:build !e2e

package suites

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
)

func isProxy(container corev1.Container) bool { return container.Name == "api-proxy" }

// dropProxy makes the API's pods those of the first release, which answer everyone.
func (s *scenario) dropProxy(api *appsv1.Deployment) {
	s.t.Helper()
	s.killManager()
	s.edit(api, func() {
		api.Spec.Template.Spec.Containers = slices.DeleteFunc(api.Spec.Template.Spec.Containers, isProxy)
	})
	s.startManager(s.args...)
}

func TestUpgradeWaitsUntilItIsKnownWhereHostsAre(t *testing.T) {
	s := start(t)
	ironic := s.ironic("ironic", provisioning)
	api := s.deployed(ironic)
	awaitProxy := func() {
		s.t.Helper()
		s.await(api, func(g Gomega) { g.Expect(api.Spec.Template.Spec.Containers).To(ContainElement(Satisfy(isProxy))) })
	}
	expectHeld := func(message string) {
		s.t.Helper()
		s.Expect(s.awaitReason(ironic, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring(message))
		s.refresh(api)
		s.Expect(api.Spec.Template.Spec.Containers).NotTo(ContainElement(Satisfy(isProxy)))
	}
	s.dropProxy(api)
	awaitProxy()

	s.setSecret("bmc", map[string]string{"username": "admin", "password": "canary"})
	far := &v1alpha1.BareMetalHost{ObjectMeta: s.meta("far"), Spec: decode[v1alpha1.BareMetalHostSpec](s, `ironicRef: {name: ironic},
		bootMACAddress: "00:00:5e:00:53:01", bmc: {address: "redfish-virtualmedia://198.51.100.7/redfish/v1/Systems/1", credentialsName: bmc}`)}
	s.create(far)
	s.await(far, func(g Gomega) { g.Expect(baremetal.ReadRecord(far).ID).NotTo(BeEmpty()) })
	// No pod runs here, so nothing else would enrol it.
	s.annotate(far, v1alpha1.BMCAnnotation, "198.51.100.7")
	s.dropProxy(api)
	expectHeld("BareMetalHost " + s.namespace + "/far does: set spec.networking.bmcCIDRs")
	s.Expect(s.tryPatch(ironic, "networking: {bmcCIDRs: [198.51.100.0/24], dhcp: null}")).To(Succeed())
	expectHeld("networking.agentCIDRs")
	s.Expect(s.tryPatch(ironic, "networking: {agentCIDRs: [172.22.0.128/25]}")).To(Succeed())
	awaitProxy()
}

func TestPodsThatServeALiveISOAreNotReplaced(t *testing.T) {
	s := start(t)
	ironic := s.ironic("ironic", `image: "ironic:29"`)
	api := s.deployed(ironic)
	s.setSecret("bmc", map[string]string{"username": "admin", "password": "canary"})
	machine := &v1alpha1.BareMetalHost{ObjectMeta: s.meta("r1"), Spec: decode[v1alpha1.BareMetalHostSpec](s, `ironicRef: {name: ironic},
		bootMACAddress: "00:00:5e:00:53:02", bmc: {address: "redfish-virtualmedia://198.51.100.8/redfish/v1/Systems/1", credentialsName: bmc}`)}
	server := &v1alpha1.BareMetalServer{
		ObjectMeta: s.meta("live"),
		Spec:       decode[v1alpha1.BareMetalServerSpec](s, `image: {url: "http://images.invalid/live.iso", format: live-iso}`),
	}
	server.Annotations = map[string]string{clusterv1.PausedAnnotation: "true"}
	s.create(machine, server)
	s.await(machine, func(g Gomega) { g.Expect(baremetal.ReadRecord(machine).ID).NotTo(BeEmpty()) })
	// No pod runs here, so nothing else would enrol or deploy it.
	s.annotate(machine, clusterv1.PausedAnnotation, "true")
	s.annotate(machine, v1alpha1.BMCAnnotation, "198.51.100.8")
	s.annotate(machine, v1alpha1.ClaimAnnotation, s.namespace+"/live")
	s.restartManager()

	running := api.Generation
	for _, edit := range []string{`customServiceConfig: "[DEFAULT]\ndebug = true"`, `customServiceConfig: null, image: "ironic:30"`} {
		s.Expect(s.tryPatch(ironic, edit)).To(Succeed())
		s.Expect(s.awaitReason(ironic, v1alpha1.ReasonLiveISOInUse).Message).
			To(containsAll(s.namespace+"/r1", v1alpha1.EjectLiveISOsAnnotation))
		s.refresh(api)
		s.Expect(api.Generation).To(Equal(running))
	}
	s.annotate(ironic, v1alpha1.EjectLiveISOsAnnotation, "true")
	s.await(api, func(g Gomega) {
		g.Expect(api.Spec.Template.Spec.Containers).To(ContainElement(HaveField("Image", "ironic:30")))
	})
}

func TestBalancerThatHostsComeByKeepsTheirAddresses(t *testing.T) {
	s := start(t)
	ironic := s.ironic("ironic",
		"networking: {agentCIDRs: [198.51.100.0/24]}, externalEndpoints: [{endpoint: internal, ipAddressPool: inside}]")
	s.awaitReason(ironic, v1alpha1.ReasonWaitingForAddress)
	internal := &corev1.Service{ObjectMeta: s.meta("ironic-internal")}
	s.refresh(internal)
	s.Expect(internal.Spec.ExternalTrafficPolicy).To(Equal(corev1.ServiceExternalTrafficPolicyLocal))
	s.Expect(internal.Spec.Ports).To(HaveEach(HaveField("NodePort", BeZero())))
}

func TestDatabaseWithoutTLSIsNamedWhileItsPodsRunOn(t *testing.T) {
	s := start(t)
	s.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database, disableTLS: true}`)
	plain := s.awaitMigration("ironic:29")
	s.editStatus(plain, func() { plain.Status.Succeeded = 1 })
	api := s.deployed(ironic)
	running := api.ResourceVersion

	s.Expect(s.tryPatch(ironic, "database: {disableTLS: null}")).To(Succeed())
	s.awaitGone(plain)
	s.playMigration(s.awaitMigration("ironic:29"), corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: 1, Message: "(pymysql.err.OperationalError) (2026, 'the server offers no TLS')",
	}})
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonMigrationFailed).Message).To(ContainSubstring("set spec.database.disableTLS"))
	s.refresh(api)
	s.Expect(api.ResourceVersion).To(Equal(running))
	s.refresh(&corev1.Secret{ObjectMeta: s.meta(api.Spec.Template.Spec.Volumes[0].Secret.SecretName)})
}
