//go:build !e2e

package manager

import (
	"net/http"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestServersWorkWithoutClusterAPIWhichMayComeLater(t *testing.T) {
	s := suite.PrepareAlone(t)
	s.StartManager()
	s.RemoveAll(s.Running("web"))

	s.Expect(s.Management.StartClusterAPI(s.Ctx)).To(Succeed())
	s.Cluster()
	s.RunningMachine()
}

func TestManagerKeepsToItsNamespaceOrItsFilter(t *testing.T) {
	s, labels := suite.StartAcross(t)
	own := s.NewNamespace()
	s.StartManager("--namespace", own)
	ignored, labelled := s.Apply("ignored"), s.Server("labelled")
	labelled.Labels = labels
	s.Create(labelled)
	s.AwaitReady(labelled)
	s.Refresh(ignored)
	s.Expect(ignored.Finalizers).To(BeEmpty())
	s.Expect(ignored.Status.Conditions).To(BeEmpty())

	borrower := s.Server("borrower", "identityRef: {type: ClusterIdentity, name: any, cloudName: test}")
	borrower.Namespace = own
	s.Create(borrower)
	s.Expect(s.AwaitReason(borrower, v1alpha1.ReasonCredentialsNotFound).Message).To(ContainSubstring("--namespace"))
}

func TestOnlyTheLeaderActsAndTheOtherTakesOver(t *testing.T) {
	// Behind the requests of all other scenarios, the renewal of a lease can come too late.
	s := suite.PrepareAlone(t)
	s.StartManager("--namespace", s.Namespace, "--leader-elect")
	leader := s.Manager()
	server := s.Running("web")

	health := s.FreeAddress()
	s.StartManager("--namespace", s.Namespace, "--leader-elect", "--health-addr", health)
	awaitAnswer(s, "http://"+health+"/healthz", "", http.StatusOK)
	awaitAnswer(s, "http://"+health+"/readyz", "", http.StatusOK)
	s.AwaitPolls(2)
	s.Expect(s.Proxy.Requests(faultproxy.To("identity"))).To(HaveLen(1), "the standby does not log in")

	leader.Kill()
	s.RemoveAll(server)
}

func TestWatchThatIsNeverAnsweredIsSentAgain(t *testing.T) {
	suite.StartEarly(t)
	s := suite.StartWithoutManager(t)
	kubernetes, kubeconfig := s.TapKubernetes("kubernetes")
	// No controller starts before this kind is in the cache.
	kubernetes.Once(faultproxy.Watches("hostevacuations"), faultproxy.Hang(nil))
	s.StartManager("--namespace", s.Namespace, "--kubeconfig", kubeconfig)

	s.Running("web")
	s.Expect(os.ReadFile(s.Manager().Log)).To(MatchRegexp(`did not answer a watch.*/hostevacuations`))
}

func TestMetricsNeedARole(t *testing.T) {
	s := suite.StartWithoutManager(t)
	metrics := s.FreeAddress()
	s.StartManager("--namespace", s.Namespace, "--diagnostics-address", metrics)
	url := "https://" + metrics + "/metrics"
	tokenOf := func(name string) string {
		account, token := &corev1.ServiceAccount{ObjectMeta: s.Meta(name)}, &authenticationv1.TokenRequest{}
		s.Create(account)
		s.Expect(s.Kube.SubResource("token").Create(s.Ctx, account, token)).To(Succeed())
		return token.Status.Token
	}
	s.Create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "ironstack-system-metrics-reader"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.Namespace, Name: "scraper"}},
	})
	s.Running("web")

	awaitAnswer(s, url, "", http.StatusUnauthorized)
	awaitAnswer(s, url, tokenOf("stranger"), http.StatusForbidden)
	scraper := tokenOf("scraper")
	awaitAnswer(s, url, scraper, http.StatusOK)
	_, body := s.Get(url, scraper)
	s.Expect(body).To(ContainSubstring(`controller_runtime_reconcile_total{controller="openstackserver"`))
}
func awaitAnswer(s *suite.Scenario, url, token string, expected int) {
	s.T.Helper()
	s.Eventually(func() int {
		status, _ := s.Get(url, token)
		return status
	}).Should(Equal(expected))
}
