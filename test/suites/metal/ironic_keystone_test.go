package metal

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/retry"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// startRegistering begins a scenario whose Secret "admin" leads to a region of its own.
func startRegistering(t *testing.T) *suite.Scenario {
	t.Helper()
	s := suite.Start(t)
	s.Cloud.AddRegion()
	s.SetAdmin(s.Cloud.Name)
	return s
}

func registered(s *suite.Scenario, user string) *v1alpha1.Ironic {
	return s.Ironic("ironic", "keystone: {identityRef: {name: admin, cloudName: admin}, serviceUser: %s}", user)
}

func TestRegistrationOutlastsLostRepliesAndGoesWithItsIronic(t *testing.T) {
	s := startRegistering(t)
	for _, kind := range []string{"/users", "/services", "/endpoints"} {
		s.Proxy.Once(faultproxy.Calls("POST", kind), faultproxy.LoseReply())
	}
	ironic, inside := registered(s, s.Namespace), "https://ironic."+s.Namespace+".svc:6385"
	s.AwaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.Expect(s.Cloud.Marked(mark)).To(ConsistOf("service", "user"))
	s.Expect(s.Cloud.Endpoints()).To(ConsistOf("internal "+inside, "public "+inside))

	s.EraseStatus(ironic)
	s.Edit(ironic, func() {
		ironic.Spec.Networking.ExternalIP, ironic.Spec.Networking.BMCCIDRs = "2001:db8::5", []v1alpha1.CIDR{"2001:db8:1::/64"}
	})
	s.Eventually(s.Cloud.Endpoints).Should(ConsistOf("internal "+inside, "public https://[2001:db8::5]:6385"))

	keys := &corev1.Secret{ObjectMeta: s.Meta("ironic-keys")}
	s.Refresh(keys)
	lost := keys.Data["service-password"]
	s.StartDeleting(keys)
	s.Await(keys, func(g Gomega) {
		g.Expect(keys.Data["service-password"]).NotTo(Equal(lost))
		g.Expect(s.Cloud.TryLogin(s.Namespace, string(keys.Data["service-password"]), "service")).To(Succeed())
	})
	s.Expect(s.Cloud.TryLogin(s.Namespace, string(keys.Data["service-password"]), "")).To(Succeed())

	s.Remove(s.SetAdmin(s.Cloud.Name), ironic)
	s.Expect(append(s.Cloud.Marked(mark), s.Cloud.Endpoints()...)).To(BeEmpty())
}

func TestServiceThatLandsLateIsRemovedAgain(t *testing.T) {
	suite.StartEarly(t)
	s := startRegistering(t)
	late := make(chan func() int, 2)
	s.Proxy.Once(faultproxy.Calls("POST", "/users"), faultproxy.Delay(late))
	// As on a busy machine, the next try gets through only when that request has had its time to land.
	var lostAt time.Time
	s.Proxy.Once(func(r faultproxy.Request) bool {
		if faultproxy.Calls("POST", "/services")(r) {
			lostAt = r.At
			return true
		}
		return false
	}, faultproxy.Delay(late))
	s.Proxy.Always(func(r faultproxy.Request) bool {
		return faultproxy.Calls("GET", "/projects")(r) && r.At.Before(lostAt.Add(retry.SettleTime+5*time.Second))
	}, faultproxy.Answer(http.StatusTooManyRequests, ""))
	// The third look at the services ends in success. This holds the look after that, however slow the cloud is.
	landed, looks := make(chan struct{}), 0
	s.Proxy.Always(func(r faultproxy.Request) bool {
		if faultproxy.Calls("GET", "/services")(r) {
			looks++
		}
		return looks > 3
	}, faultproxy.Hang(landed))
	ironic := registered(s, s.Namespace)
	s.Eventually(s.Cloud.Endpoints).Should(HaveLen(2))
	s.Expect((<-late)()).To(Equal(http.StatusConflict), "a user's name is unique")
	s.Expect((<-late)()).To(Equal(http.StatusCreated))
	s.AwaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.Expect(s.Cloud.Marked(mark)).To(ConsistOf("service", "service", "user"))

	close(landed)
	s.Eventually(s.Cloud.Marked).WithArguments(mark).Should(ConsistOf("service", "user"))
	s.Eventually(s.Cloud.Endpoints).Should(HaveLen(2))
	s.Remove(ironic)
}

func TestRegistrationLeavesAnothersUserAndServiceAlone(t *testing.T) {
	s := startRegistering(t)
	ironic := registered(s, s.Cloud.Name)
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonNameTaken).Message).To(ContainSubstring("name another serviceUser"))
	s.Edit(ironic, func() { ironic.Spec.Keystone.ServiceUser = v1alpha1.KeystoneName(s.Namespace) })
	s.AwaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	s.Remove(ironic)
	s.Expect(s.Cloud.TryLogin(s.Cloud.Name, s.Cloud.Password, s.Cloud.Name)).To(Succeed())

	s.Cloud.AddIronicService("http://other.example")
	ironic = registered(s, s.Namespace)
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonNameTaken).Message).
		To(ContainSubstring("another baremetal service, at http://other.example"))
	s.Remove(ironic)
	s.Expect(s.Cloud.Endpoints()).To(ConsistOf("public http://other.example"))
}

func TestUnregisteringWaitsForTheRightKeystoneOrIsAbandoned(t *testing.T) {
	s := startRegistering(t)
	s.SetAdmin("mistyped-" + s.Namespace)
	ironic := registered(s, s.Namespace)
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("region_id"))

	s.Proxy.Always(faultproxy.Calls("GET", "/projects"), faultproxy.Answer(http.StatusOK, `{"projects": [{"id": "elsewhere"}]}`))
	s.StartDeleting(ironic)
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonWrongProject).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	mark := ironic.Annotations[v1alpha1.MarkAnnotation]
	s.Annotate(ironic, v1alpha1.AbandonAnnotation, "true")
	s.AwaitGone(ironic)
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix("Abandoned"), ContainSubstring(mark))))
	s.Expect(s.Cloud.Marked(mark)).To(ConsistOf("service", "user"))
}
