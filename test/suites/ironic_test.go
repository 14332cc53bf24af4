//go:build !e2e

package suites

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// No pod runs in these scenarios. They are about the objects, and test/e2e is about the pods.

const provisioning = `networking: {interface: eno2, ipAddress: 172.22.0.2/24, keepalived: {}, dhcp: {rangeBegin: 172.22.0.10, rangeEnd: 172.22.0.99}}`

// deployed waits until an Ironic's spec is rolled out, and returns the Deployment of its API.
func (s *scenario) deployed(ironic *v1alpha1.Ironic) *appsv1.Deployment {
	s.t.Helper()
	s.awaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	api := &appsv1.Deployment{ObjectMeta: s.meta(ironic.Name + "-api")}
	s.refresh(api)
	return api
}

func (s *scenario) expectAbsent(object client.Object) {
	s.t.Helper()
	s.Expect(refresh(s.ctx, s.kube, object)).To(MatchError(apierrors.IsNotFound, "is not found"))
}

func (s *scenario) editStatus(object client.Object, change func()) {
	s.t.Helper()
	s.Eventually(func() error {
		s.refresh(object)
		change()
		return s.kube.Status().Update(s.ctx, object)
	}).Should(Succeed())
}

func TestOnlyAChangeOfSpecOrSecretRollsThePods(t *testing.T) {
	s := start(t)
	login := s.setSecret("login", map[string]string{"username": "ops", "password": "canary-1"})
	ironic := s.ironic("ironic", "apiCredentialsName: login, "+provisioning)
	first := s.deployed(ironic)

	s.eraseStatus(ironic)
	s.restartManager()
	s.annotate(login, "note", "no change of content")
	s.edit(ironic, func() {
		ironic.Annotations, ironic.Spec.AllowedNamespaces.Names = nil, []v1alpha1.NamespaceName{"guests"}
	})
	s.Expect(s.deployed(ironic).ResourceVersion).To(Equal(first.ResourceVersion))

	api := first.DeepCopy()
	s.setSecret("login", map[string]string{"username": "ops", "password": "canary-2"})
	s.await(api, func(g Gomega) { g.Expect(api.Generation).To(Equal(first.Generation + 1)) })
	clouds := &corev1.Secret{ObjectMeta: s.meta(ironic.Status.CloudsSecretName)}
	s.await(clouds, func(g Gomega) { g.Expect(string(clouds.Data["clouds.yaml"])).To(ContainSubstring("canary-2")) })
	s.edit(ironic, func() { ironic.Spec.CustomServiceConfig = "[DEFAULT]\ndebug = true" })
	s.Expect(s.deployed(ironic).Generation).To(Equal(first.Generation + 2))
	s.Expect(fmt.Sprint(s.deployed(ironic))).NotTo(ContainSubstring("canary"))

	old := &corev1.Secret{ObjectMeta: s.meta(first.Spec.Template.Spec.Volumes[0].Secret.SecretName)}
	s.refresh(old)
	s.editStatus(api, func() {
		api.Status = appsv1.DeploymentStatus{ObservedGeneration: api.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1}
	})
	s.awaitGone(old)
	s.refresh(&corev1.Secret{ObjectMeta: s.meta(api.Spec.Template.Spec.Volumes[0].Secret.SecretName)})
}

func TestDriftIsRepaired(t *testing.T) {
	s := start(t)
	api := s.deployed(s.ironic("ironic", provisioning))
	wanted := api.Spec.DeepCopy()
	wanted.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "now"}
	s.edit(api, func() {
		pod := &api.Spec.Template.Spec
		api.Labels, api.Spec.Replicas, api.Spec.Template.Annotations = map[string]string{"theirs": "kept"}, new(int32(3)),
			wanted.Template.Annotations
		pod.Containers[0].Env = append(pod.Containers[0].Env, corev1.EnvVar{Name: "OS_DEFAULT__AUTH_STRATEGY", Value: "noauth"})
		pod.Containers = append(pod.Containers, corev1.Container{Name: "stranger", Image: "stranger"})
	})
	s.await(api, func(g Gomega) {
		g.Expect(api.Spec).To(Equal(*wanted))
		g.Expect(api.Labels).To(And(HaveKey("theirs"), HaveKey(v1alpha1.IronicLabel)))
	})

	config := &corev1.Secret{ObjectMeta: s.meta(wanted.Template.Spec.Volumes[0].Secret.SecretName)}
	service := &corev1.Service{ObjectMeta: s.meta("ironic")}
	s.edit(config, func() { config.Data["access.conf"] = []byte("[DEFAULT]\nauth_strategy = noauth") })
	s.await(config, func(g Gomega) {
		g.Expect(string(config.Data["access.conf"])).To(ContainSubstring("auth_strategy = http_basic"))
	})
	s.edit(service, func() { service.Spec.Type = corev1.ServiceTypeNodePort })
	s.await(service, func(g Gomega) { g.Expect(service.Spec.Type).To(Equal(corev1.ServiceTypeClusterIP)) })
	s.startDeleting(service)
	s.await(service, func(Gomega) {})
}

func TestFailedReadOfKubernetesSaysNothingOfTheAPI(t *testing.T) {
	s := startWithoutManager(t)
	kubernetes := s.startBehindTap("kubernetes")
	ironic := s.ironic("ironic", provisioning)
	s.deployed(ironic)
	available := func() metav1.Condition {
		return *meta.FindStatusCondition(ironic.Status.Conditions, v1alpha1.AvailableCondition)
	}
	before := available()

	mend := kubernetes.Always(faultproxy.Calls("GET", "/secrets/"+ironic.Status.CloudsSecretName),
		faultproxy.Answer(http.StatusInternalServerError, ""))
	s.annotate(ironic, "note", "another pass")
	s.awaitReason(ironic, v1alpha1.ReasonInternalError)
	s.Expect(available()).To(Equal(before))
	mend()
	s.deployed(ironic)
}

func TestBadInputIsNamedWhileWhatRunsKeepsRunning(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.deployed(s.ironic("first",
		"networking: {interface: eno3, ipAddress: 172.22.0.3/24, agentCIDRs: [172.22.0.128/25], keepalived: {routerID: "+
			"9, blacklistRouterIDs: [8]}}"))
	s.setSecret("half", map[string]string{"username": "ops"})
	ironic := s.ironic("ironic", provisioning)
	running, good, claim := s.deployed(ironic), ironic.Spec, ironic.Annotations[v1alpha1.VIPsAnnotation]
	for _, bad := range []struct{ change, reason, message string }{
		{"networking: {dhcp: {rangeEnd: 172.22.1.9}}", v1alpha1.ReasonInvalidSpec, "outside its subnet 172.22.0.0/24"},
		{"networking: {ipAddress: 172.22.0.50/24}", v1alpha1.ReasonInvalidSpec, "172.22.0.50 is inside the range"},
		{"networking: {ipAddress: 172.22.0.3/24}", v1alpha1.ReasonAddressInUse, "in use by Ironic " + s.namespace + "/first"},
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
		s.Expect(s.tryPatch(ironic, bad.change)).To(Succeed())
		s.Expect(s.awaitReason(ironic, bad.reason).Message).To(ContainSubstring(bad.message))
		s.Expect(ironic.Annotations).To(HaveKeyWithValue(v1alpha1.VIPsAnnotation, claim), bad.change)
		s.edit(ironic, func() { ironic.Spec = *good.DeepCopy() })
		s.Expect(s.deployed(ironic).ResourceVersion).To(Equal(running.ResourceVersion), bad.change)
	}
}

func TestPodOnADeadNodeDoesNotBarTheNextRollout(t *testing.T) {
	s := start(t)
	template := s.deployed(s.ironic("ironic", "")).Spec.Template
	pod := &corev1.Pod{ObjectMeta: s.meta("stuck"), Spec: template.Spec}
	pod.Labels, pod.Spec.NodeName = template.Labels, "dead"
	s.create(pod)
	s.Expect(s.kube.Delete(s.ctx, pod, client.GracePeriodSeconds(1))).To(Succeed())
	s.refresh(pod)
	s.awaitGone(pod)
}

func TestIronicTakesOverNothingOfTheSameName(t *testing.T) {
	s := start(t)
	theirs := s.setSecret("ironic-keys", map[string]string{"password": "theirs"})
	s.Expect(s.awaitReason(s.ironic("ironic", ""), v1alpha1.ReasonNameTaken).Message).To(HavePrefix("Secret ironic-keys exists"))
	s.refresh(theirs)
	s.Expect(theirs.Data).To(HaveLen(1))
}

func TestLoadBalancersAreAskedForAndAwaited(t *testing.T) {
	s := start(t)
	ironic := s.ironic("ironic",
		`externalEndpoints: [{endpoint: internal, ipAddressPool: inside, loadBalancerIPs: [192.0.2.7], sharedIP: true},
		{endpoint: public, hostname: ironic.example}]`)
	s.awaitReason(ironic, v1alpha1.ReasonWaitingForAddress)
	s.expectAbsent(&appsv1.Deployment{ObjectMeta: s.meta("ironic-api")})
	internal, public := &corev1.Service{ObjectMeta: s.meta("ironic-internal")}, &corev1.Service{ObjectMeta: s.meta("ironic-public")}
	for _, service := range []*corev1.Service{internal, public} {
		s.editStatus(service, func() { service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.7"}} })
	}
	s.Expect(internal.Annotations).To(Equal(map[string]string{
		"metallb.io/address-pool": "inside", "metallb.io/loadBalancerIPs": "192.0.2.7", "metallb.io/allow-shared-ip": "inside",
	}))
	s.Expect(public.Spec.Ports).To(ConsistOf(HaveField("Name", "api")), "the image server has no login")
	s.deployed(ironic)
	clouds := &corev1.Secret{ObjectMeta: s.meta("ironic-clouds")}
	s.refresh(clouds)
	s.Expect(string(clouds.Data["clouds.yaml"])).
		To(And(ContainSubstring("https://192.0.2.7:6385"), ContainSubstring("https://ironic.example:6385")))

	s.annotate(internal, "metallb.io/ip-allocated-from-pool", "inside")
	s.Expect(s.tryPatch(ironic, "externalEndpoints: [{endpoint: internal}]")).To(Succeed())
	s.await(internal, func(g Gomega) {
		g.Expect(internal.Annotations).To(Equal(map[string]string{"metallb.io/ip-allocated-from-pool": "inside"}))
	})
	s.awaitGone(public)
	s.Expect(s.tryPatch(ironic, "externalEndpoints: [{endpoint: internal, keepalivedGroup: edge}]")).To(Succeed())
	s.await(internal, func(g Gomega) {
		g.Expect(internal.Spec.LoadBalancerClass).To(HaveValue(Equal(v1alpha1.LoadBalancerClass)))
	})
}

// awaitMigration waits until there is one Job for the schema, with the given image.
func (s *scenario) awaitMigration(image string) *batchv1.Job {
	s.t.Helper()
	var jobs batchv1.JobList
	s.Eventually(func(g Gomega) {
		g.Expect(s.kube.List(s.ctx, &jobs, client.InNamespace(s.namespace), client.MatchingLabels{v1alpha1.ComponentLabel: "schema"})).
			To(Succeed())
		g.Expect(jobs.Items).To(ConsistOf(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", image)))))
	}).Should(Succeed())
	return &jobs.Items[0]
}

// playMigration gives a Job a pod whose container is in the given state, as a kubelet would.
func (s *scenario) playMigration(job *batchv1.Job, state corev1.ContainerState) {
	s.t.Helper()
	pod := &corev1.Pod{ObjectMeta: s.meta(job.Name), Spec: job.Spec.Template.Spec}
	pod.Labels, pod.OwnerReferences = job.Spec.Template.Labels,
		[]metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	s.Expect(client.IgnoreAlreadyExists(s.kube.Create(s.ctx, pod))).To(Succeed())
	s.editStatus(pod, func() { pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "schema", State: state}} })
}

func TestRolloutWaitsForItsOwnMigration(t *testing.T) {
	s := start(t)
	s.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database},
		conductors: [{replicas: 2}, {conductorGroup: rack1}]`)
	first := s.awaitMigration("ironic:29")
	s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase)
	s.expectAbsent(&appsv1.Deployment{ObjectMeta: s.meta("ironic-api")})
	s.playMigration(first, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "29.0.5"}})
	s.editStatus(first, func() { first.Status.Succeeded = 1 })
	running, rack := s.deployed(ironic), &appsv1.StatefulSet{ObjectMeta: s.meta("ironic-conductor-rack1")}
	s.refresh(rack)

	s.Expect(s.tryPatch(ironic, `image: "ironic:30"`)).To(Succeed())
	upgrade := s.awaitMigration("ironic:30")
	s.Expect(upgrade.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("--not-before=29.0.5"))
	// The failure shows that the manager has seen this pod, which then runs again.
	s.playMigration(upgrade, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: "no route"}})
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonMigrationFailed).Message).To(HaveSuffix("no route"))
	s.playMigration(upgrade, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase)

	s.Expect(s.tryPatch(ironic, `image: "ironic:29", conductors: [{replicas: 2}]`)).To(Succeed())
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase).Message).To(ContainSubstring("of an earlier spec is still running"))
	s.playMigration(upgrade,
		corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "30.0.0", FinishedAt: metav1.Now()}})
	back := s.awaitMigration("ironic:29")
	s.Expect(back.UID).NotTo(Equal(first.UID), "the first migration no longer counts")
	s.Expect(back.Spec.Template.Spec.Containers[0].Args).To(ConsistOf("--not-before=30.0.0"))
	s.refresh(rack)

	s.editStatus(back, func() { back.Status.Succeeded = 1 })
	s.awaitGone(rack)
	s.Expect(s.deployed(ironic).ResourceVersion).To(Equal(running.ResourceVersion))
}

// pretendIronic answers the one call by which an Ironic is watched.
type pretendIronic struct {
	*httptest.Server
	drivers atomic.Pointer[string]
}

func (s *scenario) pretendIronic(password string) *pretendIronic {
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
	s.t.Cleanup(p.Close)
	return p
}

func TestExternalIronicIsReadyOnlyWithADriverAndDeploysNothing(t *testing.T) {
	s := start(t)
	open, locked := s.pretendIronic(""), s.pretendIronic("canary")
	setPassword := func(password string) {
		s.setSecret("theirs", map[string]string{
			"cacert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: locked.Certificate().Raw})),
			"clouds.yaml": fmt.Sprintf(`clouds: {open: {auth_type: none, endpoint: "%s/v1/"},
  locked: {auth_type: http_basic, auth: {endpoint: "%s", username: ironic, password: %s}}}`, open.URL, locked.URL, password),
		})
	}
	setPassword("wrong")
	s.awaitReady(s.ironic("open", "external: {identityRef: {name: theirs, cloudName: open}}"))
	ironic := s.ironic("locked", "external: {identityRef: {name: theirs, cloudName: locked}}")
	s.awaitReason(ironic, v1alpha1.ReasonAuthenticationFailed)

	drivers := locked.drivers.Swap(new(""))
	setPassword("canary")
	s.awaitReason(ironic, v1alpha1.ReasonNoDrivers)
	locked.drivers.Store(drivers)
	s.awaitReady(ironic)
	s.Expect(ironic.Status).To(
		And(HaveField("URL", locked.URL), HaveField("APIVersion", "1.96"), HaveField("Drivers", []string{"ipmi", "redfish"})))
	s.expectAbsent(&corev1.Service{ObjectMeta: s.meta("locked")})

	locked.Close()
	s.awaitReason(ironic, v1alpha1.ReasonCloudUnavailable)
	s.Expect(ironic.Status.Conditions).
		To(ContainElement(And(HaveField("Type", v1alpha1.AvailableCondition), HaveField("Status", metav1.ConditionFalse))))
}

func TestMigrationOutlastsTheRemovalOfItsDatabaseFromTheSpec(t *testing.T) {
	s := start(t)
	s.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database}`)
	job := s.awaitMigration("ironic:29")
	// The failure shows that the manager has seen this pod, which then runs again.
	s.playMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}})
	s.awaitReason(ironic, v1alpha1.ReasonMigrationFailed)
	s.playMigration(job, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase)

	s.Expect(s.tryPatch(ironic, "database: null")).To(Succeed())
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase).Message).To(ContainSubstring("of an earlier spec is still running"))
	s.playMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}})
	s.awaitGone(job)
	s.deployed(ironic)
}
