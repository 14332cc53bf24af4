//go:build !e2e

package metal

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestOnlyAChangeOfSpecOrSecretRollsThePods(t *testing.T) {
	s := suite.Start(t)
	login := s.SetSecret("login", map[string]string{"username": "ops", "password": "canary-1"})
	ironic := s.Ironic("ironic", "apiCredentialsName: login, "+suite.Provisioning)
	first := s.Deployed(ironic)

	s.EraseStatus(ironic)
	s.RestartManager()
	s.Annotate(login, "note", "no change of content")
	s.Edit(ironic, func() {
		ironic.Annotations, ironic.Spec.AllowedNamespaces.Names = nil, []v1alpha1.NamespaceName{"guests"}
	})
	s.Expect(s.Deployed(ironic).ResourceVersion).To(Equal(first.ResourceVersion))

	api := first.DeepCopy()
	s.SetSecret("login", map[string]string{"username": "ops", "password": "canary-2"})
	s.Await(api, func(g Gomega) { g.Expect(api.Generation).To(Equal(first.Generation + 1)) })
	clouds := &corev1.Secret{ObjectMeta: s.Meta(ironic.Status.CloudsSecretName)}
	s.Await(clouds, func(g Gomega) { g.Expect(string(clouds.Data["clouds.yaml"])).To(ContainSubstring("canary-2")) })
	s.Edit(ironic, func() { ironic.Spec.CustomServiceConfig = "[DEFAULT]\ndebug = true" })
	s.Expect(s.Deployed(ironic).Generation).To(Equal(first.Generation + 2))
	s.Expect(fmt.Sprint(s.Deployed(ironic))).NotTo(ContainSubstring("canary"))

	old := &corev1.Secret{ObjectMeta: s.Meta(first.Spec.Template.Spec.Volumes[0].Secret.SecretName)}
	s.Refresh(old)
	s.EditStatus(api, func() {
		api.Status = appsv1.DeploymentStatus{ObservedGeneration: api.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1}
	})
	s.AwaitGone(old)
	s.Refresh(&corev1.Secret{ObjectMeta: s.Meta(api.Spec.Template.Spec.Volumes[0].Secret.SecretName)})
}

func TestDriftIsRepaired(t *testing.T) {
	s := suite.Start(t)
	api := s.Deployed(s.Ironic("ironic", suite.Provisioning))
	wanted := api.Spec.DeepCopy()
	wanted.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "now"}
	s.Edit(api, func() {
		pod := &api.Spec.Template.Spec
		api.Labels, api.Spec.Replicas, api.Spec.Template.Annotations = map[string]string{"theirs": "kept"}, new(int32(3)),
			wanted.Template.Annotations
		pod.Containers[0].Env = append(pod.Containers[0].Env, corev1.EnvVar{Name: "OS_DEFAULT__AUTH_STRATEGY", Value: "noauth"})
		pod.Containers = append(pod.Containers, corev1.Container{Name: "stranger", Image: "stranger"})
	})
	s.Await(api, func(g Gomega) {
		g.Expect(api.Spec).To(Equal(*wanted))
		g.Expect(api.Labels).To(And(HaveKey("theirs"), HaveKey(v1alpha1.IronicLabel)))
	})

	config := &corev1.Secret{ObjectMeta: s.Meta(wanted.Template.Spec.Volumes[0].Secret.SecretName)}
	service := &corev1.Service{ObjectMeta: s.Meta("ironic")}
	s.Edit(config, func() { config.Data["access.conf"] = []byte("[DEFAULT]\nauth_strategy = noauth") })
	s.Await(config, func(g Gomega) {
		g.Expect(string(config.Data["access.conf"])).To(ContainSubstring("auth_strategy = http_basic"))
	})
	s.Edit(service, func() { service.Spec.Type = corev1.ServiceTypeNodePort })
	s.Await(service, func(g Gomega) { g.Expect(service.Spec.Type).To(Equal(corev1.ServiceTypeClusterIP)) })
	s.StartDeleting(service)
	s.Await(service, func(Gomega) {})
}

func TestFailedReadOfKubernetesSaysNothingOfTheAPI(t *testing.T) {
	s := suite.StartWithoutManager(t)
	kubernetes := s.StartBehindTap("kubernetes")
	ironic := s.Ironic("ironic", suite.Provisioning)
	s.Deployed(ironic)
	available := func() metav1.Condition {
		return *meta.FindStatusCondition(ironic.Status.Conditions, v1alpha1.AvailableCondition)
	}
	before := available()

	mend := kubernetes.Always(faultproxy.Calls("GET", "/secrets/"+ironic.Status.CloudsSecretName),
		faultproxy.Answer(http.StatusInternalServerError, ""))
	s.Annotate(ironic, "note", "another pass")
	s.AwaitReason(ironic, v1alpha1.ReasonInternalError)
	s.Expect(available()).To(Equal(before))
	mend()
	s.Deployed(ironic)
}

func TestBadInputIsNamedWhileWhatRunsKeepsRunning(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Deployed(s.Ironic("first",
		"networking: {interface: eno3, ipAddress: 172.22.0.3/24, agentCIDRs: [172.22.0.128/25], keepalived: {routerID: "+
			"9, blacklistRouterIDs: [8]}}"))
	s.SetSecret("half", map[string]string{"username": "ops"})
	ironic := s.Ironic("ironic", suite.Provisioning)
	running, good, claim := s.Deployed(ironic), ironic.Spec, ironic.Annotations[v1alpha1.VIPsAnnotation]
	for _, bad := range []struct{ change, reason, message string }{
		{"networking: {dhcp: {rangeEnd: 172.22.1.9}}", v1alpha1.ReasonInvalidSpec, "outside its subnet 172.22.0.0/24"},
		{"networking: {ipAddress: 172.22.0.50/24}", v1alpha1.ReasonInvalidSpec, "172.22.0.50 is inside the range"},
		{"networking: {ipAddress: 172.22.0.3/24}", v1alpha1.ReasonAddressInUse, "in use by Ironic " + s.Namespace + "/first"},
		{"networking: {keepalived: {routerID: 9}}", v1alpha1.ReasonRouterIDInUse, "router ID 9"},
		{"networking: {keepalived: {routerID: 8}}", v1alpha1.ReasonRouterIDInUse, "blacklist"},
		{"apiCredentialsName: absent", v1alpha1.ReasonSecretNotFound, "Secret absent does not exist"},
		{"apiCredentialsName: half", v1alpha1.ReasonInvalidSecret, "the key password is missing"},
		{"tls: {certificateName: half}", v1alpha1.ReasonInvalidSecret, "the key tls.crt is missing"},
		{`customServiceConfig: "[DEFAULT]\ndebug"`, v1alpha1.ReasonInvalidSpec, "line 2 is neither"},
		{`customServiceConfig: "[default]\nauth_strategy: noauth"`, v1alpha1.ReasonInvalidSpec, "auth_strategy follows from the spec"},
		{"overrides: {containers: [{name: irnoic}]}", v1alpha1.ReasonInvalidSpec, "irnoic has no image"},
		{"overrides: {labels: {no good: x}}", v1alpha1.ReasonInvalidSpec, "Deployment ironic-api is refused"},
	} {
		s.Expect(s.TryPatch(ironic, bad.change)).To(Succeed())
		s.Expect(s.AwaitReason(ironic, bad.reason).Message).To(ContainSubstring(bad.message))
		s.Expect(ironic.Annotations).To(HaveKeyWithValue(v1alpha1.VIPsAnnotation, claim), bad.change)
		s.Edit(ironic, func() { ironic.Spec = *good.DeepCopy() })
		s.Expect(s.Deployed(ironic).ResourceVersion).To(Equal(running.ResourceVersion), bad.change)
	}
}

func TestPodOnADeadNodeDoesNotBarTheNextRollout(t *testing.T) {
	s := suite.Start(t)
	template := s.Deployed(s.Ironic("ironic", "")).Spec.Template
	pod := &corev1.Pod{ObjectMeta: s.Meta("stuck"), Spec: template.Spec}
	pod.Labels, pod.Spec.NodeName = template.Labels, "dead"
	s.Create(pod)
	s.Expect(s.Kube.Delete(s.Ctx, pod, client.GracePeriodSeconds(1))).To(Succeed())
	s.Refresh(pod)
	s.AwaitGone(pod)
}

func TestIronicTakesOverNothingOfTheSameName(t *testing.T) {
	s := suite.Start(t)
	theirs := s.SetSecret("ironic-keys", map[string]string{"password": "theirs"})
	s.Expect(s.AwaitReason(s.Ironic("ironic", ""), v1alpha1.ReasonNameTaken).Message).To(HavePrefix("Secret ironic-keys exists"))
	s.Refresh(theirs)
	s.Expect(theirs.Data).To(HaveLen(1))
}

func TestLoadBalancersAreAskedForAndAwaited(t *testing.T) {
	s := suite.Start(t)
	ironic := s.Ironic("ironic",
		`externalEndpoints: [{endpoint: internal, ipAddressPool: inside, loadBalancerIPs: [192.0.2.7], sharedIP: true},
		{endpoint: public, hostname: ironic.example}]`)
	s.AwaitReason(ironic, v1alpha1.ReasonWaitingForAddress)
	s.ExpectAbsent(&appsv1.Deployment{ObjectMeta: s.Meta("ironic-api")})
	internal, public := &corev1.Service{ObjectMeta: s.Meta("ironic-internal")}, &corev1.Service{ObjectMeta: s.Meta("ironic-public")}
	for _, service := range []*corev1.Service{internal, public} {
		s.EditStatus(service, func() { service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.7"}} })
	}
	s.Expect(internal.Annotations).To(Equal(map[string]string{
		"metallb.io/address-pool": "inside", "metallb.io/loadBalancerIPs": "192.0.2.7", "metallb.io/allow-shared-ip": "inside",
	}))
	s.Expect(public.Spec.Ports).To(ConsistOf(HaveField("Name", "api")), "the image server has no login")
	s.Deployed(ironic)
	clouds := &corev1.Secret{ObjectMeta: s.Meta("ironic-clouds")}
	s.Refresh(clouds)
	s.Expect(string(clouds.Data["clouds.yaml"])).
		To(And(ContainSubstring("https://192.0.2.7:6385"), ContainSubstring("https://ironic.example:6385")))

	s.Annotate(internal, "metallb.io/ip-allocated-from-pool", "inside")
	s.Expect(s.TryPatch(ironic, "externalEndpoints: [{endpoint: internal}]")).To(Succeed())
	s.Await(internal, func(g Gomega) {
		g.Expect(internal.Annotations).To(Equal(map[string]string{"metallb.io/ip-allocated-from-pool": "inside"}))
	})
	s.AwaitGone(public)
	s.Expect(s.TryPatch(ironic, "externalEndpoints: [{endpoint: internal, keepalivedGroup: edge}]")).To(Succeed())
	s.Await(internal, func(g Gomega) {
		g.Expect(internal.Spec.LoadBalancerClass).To(HaveValue(Equal(v1alpha1.LoadBalancerClass)))
	})
}

func TestRolloutWaitsForItsOwnMigration(t *testing.T) {
	s := suite.Start(t)
	s.SetSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.Ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database},
		conductors: [{replicas: 2}, {conductorGroup: rack1}]`)
	first := s.AwaitMigration("ironic:29")
	s.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase)
	s.ExpectAbsent(&appsv1.Deployment{ObjectMeta: s.Meta("ironic-api")})
	s.PlayMigration(first, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "29.0.5"}})
	s.EditStatus(first, func() { first.Status.Succeeded = 1 })
	running, rack := s.Deployed(ironic), &appsv1.StatefulSet{ObjectMeta: s.Meta("ironic-conductor-rack1")}
	s.Refresh(rack)

	s.Expect(s.TryPatch(ironic, `image: "ironic:30"`)).To(Succeed())
	upgrade := s.AwaitMigration("ironic:30")
	s.Expect(upgrade.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("--not-before=29.0.5"))
	// The failure shows that the manager has seen this pod, which then runs again.
	s.PlayMigration(upgrade, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: "no route"}})
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonMigrationFailed).Message).To(HaveSuffix("no route"))
	s.PlayMigration(upgrade, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	s.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase)

	s.Expect(s.TryPatch(ironic, `image: "ironic:29", conductors: [{replicas: 2}]`)).To(Succeed())
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase).Message).To(ContainSubstring("of an earlier spec is still running"))
	s.PlayMigration(upgrade,
		corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "30.0.0", FinishedAt: metav1.Now()}})
	back := s.AwaitMigration("ironic:29")
	s.Expect(back.UID).NotTo(Equal(first.UID), "the first migration no longer counts")
	s.Expect(back.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("--not-before=30.0.0"))
	s.Refresh(rack)

	s.EditStatus(back, func() { back.Status.Succeeded = 1 })
	s.AwaitGone(rack)
	s.Expect(s.Deployed(ironic).ResourceVersion).To(Equal(running.ResourceVersion))
}

// pretendIronic answers the one call by which an Ironic is watched.
type pretendIronic struct {
	*httptest.Server
	drivers atomic.Pointer[string]
}

func newPretendIronic(s *suite.Scenario, password string) *pretendIronic {
	p := &pretendIronic{}
	p.drivers.Store(new(`{"name": "redfish"}, {"name": "ipmi"}`))
	p.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("X-OpenStack-Ironic-API-Maximum-Version", "1.96")
		if _, given, _ := request.BasicAuth(); given != password {
			w.WriteHeader(http.StatusUnauthorized)
		} else if request.URL.Path != "/v1/drivers" || request.Header.Get("X-OpenStack-Ironic-API-Version") == "" {
			w.WriteHeader(http.StatusNotAcceptable)
		}
		_, _ = fmt.Fprintf(w, `{"drivers": [%s]}`, *p.drivers.Load())
	}))
	s.T.Cleanup(p.Close)
	return p
}

func TestExternalIronicIsReadyOnlyWithADriverAndDeploysNothing(t *testing.T) {
	s := suite.Start(t)
	open, locked := newPretendIronic(s, ""), newPretendIronic(s, "canary")
	setPassword := func(password string) {
		s.SetSecret("theirs", map[string]string{
			"cacert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: locked.Certificate().Raw})),
			"clouds.yaml": fmt.Sprintf(`clouds: {open: {auth_type: none, endpoint: "%s/v1/"},
  locked: {auth_type: http_basic, auth: {endpoint: "%s", username: ironic, password: %s}}}`, open.URL, locked.URL, password),
		})
	}
	setPassword("wrong")
	s.AwaitReady(s.Ironic("open", "external: {identityRef: {name: theirs, cloudName: open}}"))
	ironic := s.Ironic("locked", "external: {identityRef: {name: theirs, cloudName: locked}}")
	s.AwaitReason(ironic, v1alpha1.ReasonAuthenticationFailed)

	drivers := locked.drivers.Swap(new(""))
	setPassword("canary")
	s.AwaitReason(ironic, v1alpha1.ReasonNoDrivers)
	locked.drivers.Store(drivers)
	s.AwaitReady(ironic)
	s.Expect(ironic.Status).To(
		And(HaveField("URL", locked.URL), HaveField("APIVersion", "1.96"), HaveField("Drivers", []string{"ipmi", "redfish"})))
	s.ExpectAbsent(&corev1.Service{ObjectMeta: s.Meta("locked")})

	locked.Close()
	s.AwaitReason(ironic, v1alpha1.ReasonCloudUnavailable)
	s.Expect(ironic.Status.Conditions).
		To(ContainElement(And(HaveField("Type", v1alpha1.AvailableCondition), HaveField("Status", metav1.ConditionFalse))))
}

func TestMigrationOutlastsTheRemovalOfItsDatabaseFromTheSpec(t *testing.T) {
	s := suite.Start(t)
	s.SetSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.Ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database}`)
	job := s.AwaitMigration("ironic:29")
	// The failure shows that the manager has seen this pod, which then runs again.
	s.PlayMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}})
	s.AwaitReason(ironic, v1alpha1.ReasonMigrationFailed)
	s.PlayMigration(job, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	s.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase)

	s.Expect(s.TryPatch(ironic, "database: null")).To(Succeed())
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonMigratingDatabase).Message).To(ContainSubstring("of an earlier spec is still running"))
	s.PlayMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}})
	s.AwaitGone(job)
	s.Deployed(ironic)
}
