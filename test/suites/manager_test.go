//go:build !e2e

package suites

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
)

func TestServersWorkWithoutClusterAPIWhichMayComeLater(t *testing.T) {
	s := prepareAlone(t)
	s.startManager()
	s.removeAll(s.running("web"))

	s.Expect(s.management.StartClusterAPI(s.ctx)).To(Succeed())
	s.cluster()
	s.runningMachine()
}

func TestManagerKeepsToItsNamespaceOrItsFilter(t *testing.T) {
	s, labels := startAcross(t)
	own := s.newNamespace()
	s.startManager("--namespace", own)
	ignored, labelled := s.apply("ignored"), s.server("labelled")
	labelled.Labels = labels
	s.create(labelled)
	s.awaitReady(labelled)
	s.refresh(ignored)
	s.Expect(ignored.Finalizers).To(BeEmpty())
	s.Expect(ignored.Status.Conditions).To(BeEmpty())

	borrower := s.server("borrower", "identityRef: {type: ClusterIdentity, name: any, cloudName: test}")
	borrower.Namespace = own
	s.create(borrower)
	s.Expect(s.awaitReason(borrower, v1alpha1.ReasonCredentialsNotFound).Message).To(ContainSubstring("--namespace"))
}

func TestOnlyTheLeaderActsAndTheOtherTakesOver(t *testing.T) {
	// Behind the requests of all other scenarios, the renewal of a lease can come too late.
	s := prepareAlone(t)
	s.startManager("--namespace", s.namespace, "--leader-elect")
	leader := s.manager
	server := s.running("web")

	health := s.freeAddress()
	s.startManager("--namespace", s.namespace, "--leader-elect", "--health-addr", health)
	s.awaitAnswer("http://"+health+"/healthz", "", http.StatusOK)
	s.awaitAnswer("http://"+health+"/readyz", "", http.StatusOK)
	s.awaitPolls(2)
	s.Expect(s.proxy.Requests(faultproxy.To("identity"))).To(HaveLen(1), "the standby does not log in")

	leader.Kill()
	s.removeAll(server)
}

func TestWatchThatIsNeverAnsweredIsSentAgain(t *testing.T) {
	startEarly(t)
	s := startWithoutManager(t)
	kubernetes, kubeconfig := s.tapKubernetes("kubernetes")
	// No controller starts before this kind is in the cache.
	kubernetes.Once(faultproxy.Watches("hostevacuations"), faultproxy.Hang(nil))
	s.startManager("--namespace", s.namespace, "--kubeconfig", kubeconfig)

	s.running("web")
	s.Expect(os.ReadFile(s.manager.Log)).To(MatchRegexp(`did not answer a watch.*/hostevacuations`))
}

func TestMetricsNeedARole(t *testing.T) {
	s := startWithoutManager(t)
	metrics := s.freeAddress()
	s.startManager("--namespace", s.namespace, "--diagnostics-address", metrics)
	url := "https://" + metrics + "/metrics"
	tokenOf := func(name string) string {
		account, token := &corev1.ServiceAccount{ObjectMeta: s.meta(name)}, &authenticationv1.TokenRequest{}
		s.create(account)
		s.Expect(s.kube.SubResource("token").Create(s.ctx, account, token)).To(Succeed())
		return token.Status.Token
	}
	s.create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "ironstack-system-metrics-reader"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.namespace, Name: "scraper"}},
	})
	s.running("web")

	s.awaitAnswer(url, "", http.StatusUnauthorized)
	s.awaitAnswer(url, tokenOf("stranger"), http.StatusForbidden)
	scraper := tokenOf("scraper")
	s.awaitAnswer(url, scraper, http.StatusOK)
	_, body := s.get(url, scraper)
	s.Expect(body).To(ContainSubstring(`controller_runtime_reconcile_total{controller="openstackserver"`))
}
