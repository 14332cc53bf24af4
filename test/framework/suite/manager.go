package suite

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// PeakMemory is the manager's, in MiB.
func (s *Scenario) PeakMemory() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Manager().PID()))
	s.Expect(err).NotTo(HaveOccurred())
	kibibytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kibibytes / 1024
}

func InProvider(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: env.Namespace, Name: name}
}

// TakeLease does what a standby does during a pause of the leader's VM, which none of the leader's clocks shows.
func (s *Scenario) TakeLease(meta metav1.ObjectMeta) func() {
	return func() {
		patch := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"holderIdentity": "standby"}}`))
		if err := s.Kube.Patch(s.Ctx, &coordinationv1.Lease{ObjectMeta: meta}, patch); err != nil {
			s.T.Errorf("taking the lease: %v", err)
		}
	}
}

// PrepareAlone begins a scenario on a management cluster of its own, which has no Cluster API.
func PrepareAlone(t *testing.T) *Scenario {
	t.Helper()
	t.Parallel()
	return Prepare(t, StartManagement(t))
}

func (s *Scenario) FreeAddress() string {
	address, err := env.FreeAddress(s.Ctx)
	s.Expect(err).NotTo(HaveOccurred())
	return address
}

func (s *Scenario) Get(url, token string) (status int, body string) {
	request, err := http.NewRequestWithContext(s.Ctx, http.MethodGet, url, nil)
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

// StartWithMetrics starts a manager, and returns the URL of its metrics.
func (s *Scenario) StartWithMetrics(args ...string) string {
	address := s.FreeAddress()
	s.StartManager(append(args, "--diagnostics-address", address, "--insecure-diagnostics")...)
	return "http://" + address + "/metrics"
}

// StartBehindTap starts a manager that reaches Kubernetes through the returned tap.
func (s *Scenario) StartBehindTap(service string) *faultproxy.Proxy {
	opened, kubeconfig := s.TapKubernetes(service)
	s.StartManager("--namespace", s.Namespace, "--kubeconfig", kubeconfig)
	return opened
}

// TapKubernetes returns a tap, and the path of a kubeconfig with the manager's rights that leads through it.
func (s *Scenario) TapKubernetes(service string) (opened *faultproxy.Proxy, kubeconfig string) {
	own, err := os.ReadFile(s.Management.ManagerKubeconfigFile())
	s.Expect(err).NotTo(HaveOccurred())
	opened, diverted := s.Divert(service, own)
	kubeconfig = filepath.Join(LogDir(s, "manager"), "kubeconfig")
	s.Expect(os.WriteFile(kubeconfig, diverted, 0o600)).To(Succeed())
	return opened, kubeconfig
}

func (s *Scenario) Divert(service string, kubeconfig []byte) (*faultproxy.Proxy, []byte) {
	opened, diverted, err := faultproxy.StartKubernetes(service, kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(opened.Close)
	return opened, diverted
}

// ManagerRuns is a manager with its restarts.
type ManagerRuns struct {
	// Args are those of the last start.
	Args []string
	// Programs, if set, is the folder of another manager than the package's.
	Programs string

	mu      sync.Mutex
	manager *env.Process
	logs    []string
}

// Manager returns the process that was started last.
func (r *ManagerRuns) Manager() *env.Process {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.manager
}

// AddLog has the output of another program searched for alarms, as the manager's is.
func (r *ManagerRuns) AddLog(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.logs = append(r.logs, path)
}

func (s *Scenario) StartManager(args ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := filepath.Join(LogDir(s, "manager"), "manager.log")
	manager, err := s.Management.StartManager(cmp.Or(s.Programs, Programs), log, args...)
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(manager.Kill)
	s.manager, s.Args, s.logs = manager, args, append(s.logs, log)
}

func (s *Scenario) KillManager() { s.Manager().Kill() }

func (s *Scenario) RestartManager() {
	s.KillManager()
	s.StartManager(s.Args...)
}
