package suites

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/retry"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// ironic creates an Ironic on the scenario's own segment. No pod of it runs.
func (s *scenario) ironic(name, spec string, args ...any) *v1alpha1.Ironic {
	s.t.Helper()
	ironic := &v1alpha1.Ironic{ObjectMeta: s.meta(name), Spec: decode[v1alpha1.IronicSpec](s, spec, args...)}
	ironic.Labels = map[string]string{clusterv1.WatchLabel: s.namespace}
	if ironic.Spec.Networking.IPAddress != "" {
		ironic.Spec.Networking.Segment = v1alpha1.SegmentName(s.namespace)
	}
	s.create(ironic)
	return ironic
}

// startRegistering begins a scenario whose Secret "admin" leads to a region of its own.
func startRegistering(t *testing.T) *scenario {
	t.Helper()
	s := start(t)
	s.cloud.AddRegion()
	s.setAdmin(s.cloud.Name)
	return s
}

func (s *scenario) setAdmin(region string) *corev1.Secret {
	return s.setSecret("admin", map[string]string{"clouds.yaml": fmt.Sprintf(
		`clouds: {admin: {region_name: %s, auth: {auth_url: "%s", username: %s, password: %s, project_name: %[3]s}}}`,
		region, s.proxy.AuthURL(), world.cloud.Admin, world.cloud.Password)})
}

func (s *scenario) registered(user string) *v1alpha1.Ironic {
	return s.ironic("ironic", "keystone: {identityRef: {name: admin, cloudName: admin}, serviceUser: %s}", user)
}

func TestRegistrationOutlastsLostRepliesAndGoesWithItsIronic(t *testing.T) {
	s := startRegistering(t)
	for _, kind := range []string{"/users", "/services", "/endpoints"} {
		s.proxy.Once(faultproxy.Calls("POST", kind), faultproxy.LoseReply())
	}
	ironic, inside := s.registered(s.namespace), "https://ironic."+s.namespace+".svc:6385"
	s.awaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.Expect(s.cloud.Marked(mark)).To(ConsistOf("service", "user"))
	s.Expect(s.cloud.Endpoints()).To(ConsistOf("internal "+inside, "public "+inside))

	s.eraseStatus(ironic)
	s.edit(ironic, func() {
		ironic.Spec.Networking.ExternalIP, ironic.Spec.Networking.BMCCIDRs = "2001:db8::5", []v1alpha1.CIDR{"2001:db8:1::/64"}
	})
	s.Eventually(s.cloud.Endpoints).Should(ConsistOf("internal "+inside, "public https://[2001:db8::5]:6385"))

	keys := &corev1.Secret{ObjectMeta: s.meta("ironic-keys")}
	s.refresh(keys)
	lost := keys.Data["service-password"]
	s.startDeleting(keys)
	s.await(keys, func(g Gomega) {
		g.Expect(keys.Data["service-password"]).NotTo(Equal(lost))
		g.Expect(s.cloud.TryLogin(s.namespace, string(keys.Data["service-password"]), "service")).To(Succeed())
	})
	s.Expect(s.cloud.TryLogin(s.namespace, string(keys.Data["service-password"]), "")).To(Succeed())

	s.remove(s.setAdmin(s.cloud.Name), ironic)
	s.Expect(append(s.cloud.Marked(mark), s.cloud.Endpoints()...)).To(BeEmpty())
}

func TestServiceThatLandsLateIsRemovedAgain(t *testing.T) {
	startEarly(t)
	s := startRegistering(t)
	late := make(chan func() int, 2)
	s.proxy.Once(faultproxy.Calls("POST", "/users"), faultproxy.Delay(late))
	// As on a busy machine, the next try gets through only when that request has had its time to land.
	var lostAt time.Time
	s.proxy.Once(func(r faultproxy.Request) bool {
		if faultproxy.Calls("POST", "/services")(r) {
			lostAt = r.At
			return true
		}
		return false
	}, faultproxy.Delay(late))
	s.proxy.Always(func(r faultproxy.Request) bool {
		return faultproxy.Calls("GET", "/projects")(r) && r.At.Before(lostAt.Add(retry.SettleTime+5*time.Second))
	}, faultproxy.Answer(http.StatusTooManyRequests, ""))
	// The third look at the services ends in success. This holds the look after that, however slow the cloud is.
	landed, looks := make(chan struct{}), 0
	s.proxy.Always(func(r faultproxy.Request) bool {
		if faultproxy.Calls("GET", "/services")(r) {
			looks++
		}
		return looks > 3
	}, faultproxy.Hang(landed))
	ironic := s.registered(s.namespace)
	s.Eventually(s.cloud.Endpoints).Should(HaveLen(2))
	s.Expect((<-late)()).To(Equal(http.StatusConflict), "a user's name is unique")
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.awaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.Expect(s.cloud.Marked(mark)).To(ConsistOf("service", "service", "user"))

	close(landed)
	s.Eventually(s.cloud.Marked).WithArguments(mark).Should(ConsistOf("service", "user"))
	s.Eventually(s.cloud.Endpoints).Should(HaveLen(2))
	s.remove(ironic)
}

func TestRegistrationLeavesAnothersUserAndServiceAlone(t *testing.T) {
	s := startRegistering(t)
	ironic := s.registered(s.cloud.Name)
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonNameTaken).Message).To(ContainSubstring("name another serviceUser"))
	s.edit(ironic, func() { ironic.Spec.Keystone.ServiceUser = v1alpha1.KeystoneName(s.namespace) })
	s.awaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	s.remove(ironic)
	s.Expect(s.cloud.TryLogin(s.cloud.Name, s.cloud.Password, s.cloud.Name)).To(Succeed())

	s.cloud.AddIronicService("http://other.example")
	ironic = s.registered(s.namespace)
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonNameTaken).Message).
		To(ContainSubstring("another baremetal service, at http://other.example"))
	s.remove(ironic)
	s.Expect(s.cloud.Endpoints()).To(ConsistOf("public http://other.example"))
}

func TestUnregisteringWaitsForTheRightKeystoneOrIsAbandoned(t *testing.T) {
	s := startRegistering(t)
	s.setAdmin("mistyped-" + s.namespace)
	ironic := s.registered(s.namespace)
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("region_id"))

	s.proxy.Always(faultproxy.Calls("GET", "/projects"), faultproxy.Answer(http.StatusOK, `{"projects": [{"id": "elsewhere"}]}`))
	s.startDeleting(ironic)
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonWrongProject).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.annotate(ironic, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(ironic)
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(mark))))
	s.Expect(s.cloud.Marked(mark)).To(ConsistOf("service", "user"))
}
