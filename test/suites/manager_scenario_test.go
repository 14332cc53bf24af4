//go:build !e2e

package suites

import (
	"crypto/tls"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// prepareAlone begins a scenario on a management cluster of its own, which has no Cluster API.
func prepareAlone(t *testing.T) *scenario {
	t.Helper()
	t.Parallel()
	return prepare(t, startManagement(t))
}

func (s *scenario) currentManager() *env.Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.manager
}

func (s *scenario) freeAddress() string {
	address, err := env.FreeAddress(s.ctx)
	s.Expect(err).NotTo(HaveOccurred())
	return address
}

func (s *scenario) get(url, token string) (status int, body string) {
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, url, nil)
	s.Expect(err).NotTo(HaveOccurred())
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	selfSigned := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	reply, err := selfSigned.RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = reply.Body.Close() }()
	text, _ := io.ReadAll(reply.Body)
	return reply.StatusCode, string(text)
}

func (s *scenario) awaitAnswer(url, token string, expected int) {
	s.t.Helper()
	s.Eventually(func() int {
		status, _ := s.get(url, token)
		return status
	}).Should(Equal(expected))
}

// startWithMetrics starts a manager, and returns the URL of its metrics.
func (s *scenario) startWithMetrics(args ...string) string {
	address := s.freeAddress()
	s.startManager(append(args, "--diagnostics-address", address, "--insecure-diagnostics")...)
	return "http://" + address + "/metrics"
}

// startBehindTap starts a manager that reaches Kubernetes through the returned tap.
func (s *scenario) startBehindTap(service string) *faultproxy.Proxy {
	opened, kubeconfig := s.tapKubernetes(service)
	s.startManager("--namespace", s.namespace, "--kubeconfig", kubeconfig)
	return opened
}

// tapKubernetes returns a tap, and the path of a kubeconfig with the manager's rights that leads through it.
func (s *scenario) tapKubernetes(service string) (opened *faultproxy.Proxy, kubeconfig string) {
	own, err := os.ReadFile(s.management.ManagerKubeconfigFile())
	s.Expect(err).NotTo(HaveOccurred())
	opened, diverted := s.divert(service, own)
	kubeconfig = filepath.Join(logDir(s, "manager"), "kubeconfig")
	s.Expect(os.WriteFile(kubeconfig, diverted, 0o600)).To(Succeed())
	return opened, kubeconfig
}

func (s *scenario) divert(service string, kubeconfig []byte) (*faultproxy.Proxy, []byte) {
	opened, diverted, err := faultproxy.StartKubernetes(service, kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(opened.Close)
	return opened, diverted
}
