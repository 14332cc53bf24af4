package suite

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// Scenario is what one test has to itself: a project, a proxy in front of it, a namespace and a manager.
type Scenario struct {
	*WithT
	T          testing.TB
	Ctx        context.Context //nolint:containedctx // It is the test's own, and spares each helper a parameter.
	Management *env.Management
	Kube       client.WithWatch
	Namespace  string
	Cloud      *project.Project
	Proxy      *faultproxy.Proxy
	authURL    string
	// Name is that of its cluster, and Identity leads to its project.
	Name     string
	Identity v1alpha1.OpenStackIdentityReference
	*ManagerRuns
}

// Start begins a scenario whose manager watches its namespace, where the Secret "cloud" leads to its project.
func Start(t *testing.T) *Scenario {
	t.Helper()
	s := StartWithoutManager(t)
	s.StartManager("--namespace", s.Namespace)
	return s
}

// StartAcross begins a scenario whose manager watches every namespace, for objects that have the returned labels.
func StartAcross(t *testing.T) (*Scenario, map[string]string) {
	t.Helper()
	s := PrepareAcross(t)
	s.StartManager("--watch-filter", s.Namespace)
	return s, map[string]string{clusterv1.WatchLabel: s.Namespace}
}

// PrepareAcross is StartAcross for a scenario that gives its manager flags of its own.
func PrepareAcross(t *testing.T) *Scenario {
	t.Helper()
	t.Parallel()
	management, err := shared.Across()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return Prepare(t, management)
}

// StartWithoutManager is for a scenario that needs none, or gives it flags of its own.
func StartWithoutManager(t *testing.T) *Scenario {
	t.Helper()
	t.Parallel()
	return Prepare(t, SharedManagement(t))
}

// Prepare makes all of a scenario but its manager, and does not make the test parallel.
func Prepare(t testing.TB, management *env.Management) *Scenario {
	t.Helper()
	s := NewScenario(t, management, Cloud)
	s.Namespace = s.CreateNamespace()
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	t.Cleanup(s.Finish)
	return s
}

func NewScenario(t testing.TB, management *env.Management, cloud project.Cloud) *Scenario {
	t.Helper()
	awaitCloud(t)
	awaitSlot(t)
	s := &Scenario{
		WithT: NewWithT(t), T: t, Ctx: t.Context(), Management: management, Kube: management.Client,
		authURL: cloud.AuthURL, Name: "demo", Identity: Identity, ManagerRuns: &ManagerRuns{},
	}
	s.SetDefaultEventuallyTimeout(EventuallyTimeout)
	s.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)
	s.Cloud = project.New(t, cloud)
	s.Proxy = s.NewProxy(faultproxy.Options{})
	return s
}

// OutlastingContext serves a clean-up too.
func (s *Scenario) OutlastingContext() context.Context { return context.WithoutCancel(s.Ctx) }

func (s *Scenario) NewProxy(options faultproxy.Options) *faultproxy.Proxy {
	opened, err := faultproxy.Start(s.authURL, options)
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(opened.Close)
	return opened
}

// NewNamespace makes a further namespace, which is searched for alarms at the end, as the scenario's own is.
func (s *Scenario) NewNamespace() string {
	name := s.CreateNamespace()
	s.T.Cleanup(func() {
		there := *s
		there.Ctx, there.Namespace = s.OutlastingContext(), name
		s.Expect(env.Alarms(append(there.Events(), there.reports())...)).To(BeEmpty())
	})
	return name
}

func (s *Scenario) CreateNamespace() string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	s.Create(namespace)
	return namespace.Name
}

func (s *Scenario) SetCredentials(cloudsYAML string) {
	s.T.Helper()
	s.SetSecret(string(s.Identity.Name), map[string]string{"clouds.yaml": cloudsYAML})
}

var Identity = v1alpha1.OpenStackIdentityReference{Name: "cloud", CloudName: "test"}
