package suites

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// scenario is one test's share of the world: a project, a tap in front of it, a namespace and a manager.
type scenario struct {
	*WithT
	t          testing.TB
	ctx        context.Context //nolint:containedctx // It is the test's own, and spares each helper a parameter.
	management *env.Management
	kube       client.WithWatch
	namespace  string
	cloud      *project.Project
	proxy      *faultproxy.Proxy
	authURL    string
	// name is that of its cluster, and identity leads to its project.
	name     string
	identity v1alpha1.OpenStackIdentityReference
	*managerRuns
}

// managerRuns is a manager with its restarts.
type managerRuns struct {
	log, args []string
	// programs, if set, is the folder of another manager than the world's.
	programs string
	mu       sync.Mutex
	manager  *env.Process
}

// start begins a scenario whose manager watches its namespace, where the Secret "cloud" leads to its project.
func start(t *testing.T) *scenario {
	t.Helper()
	s := startWithoutManager(t)
	s.startManager("--namespace", s.namespace)
	return s
}

// startAcross begins a scenario whose manager watches every namespace, for objects that have the returned labels.
func startAcross(t *testing.T) (*scenario, map[string]string) {
	t.Helper()
	s := startWithoutManager(t)
	s.startManager("--watch-filter", s.namespace)
	return s, map[string]string{clusterv1.WatchLabel: s.namespace}
}

// startWithoutManager is for a scenario that needs none, or gives it flags of its own.
func startWithoutManager(t *testing.T) *scenario {
	t.Helper()
	t.Parallel()
	return prepare(t, world.management)
}

// prepare makes all of a scenario but its manager, and does not make the test parallel.
func prepare(t testing.TB, management *env.Management) *scenario {
	t.Helper()
	s := newScenario(t, management, world.cloud)
	s.namespace = s.createNamespace()
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL()))
	t.Cleanup(s.finish)
	return s
}

func newScenario(t testing.TB, management *env.Management, cloud project.Cloud) *scenario {
	t.Helper()
	awaitSlot(t)
	s := &scenario{
		WithT: NewWithT(t), t: t, ctx: t.Context(), management: management, kube: management.Client,
		authURL: cloud.AuthURL, name: "demo", identity: identity, managerRuns: &managerRuns{},
	}
	s.SetDefaultEventuallyTimeout(eventuallyTimeout)
	s.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)
	s.cloud = project.New(t, cloud)
	s.proxy = s.newProxy(faultproxy.Options{})
	return s
}

// startManagement starts a management cluster for one test. It has no Cluster API.
func startManagement(t testing.TB) *env.Management {
	t.Helper()
	awaitSlot(t)
	management, err := env.StartManagement(t.Context(), world.assets, logDir(NewWithT(t), "management"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { NewWithT(t).Expect(management.Stop()).To(Succeed()) })
	return management
}

// outlastingContext serves a clean-up too.
func (s *scenario) outlastingContext() context.Context { return context.WithoutCancel(s.ctx) }

func (s *scenario) newProxy(options faultproxy.Options) *faultproxy.Proxy {
	opened, err := faultproxy.Start(s.authURL, options)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(opened.Close)
	return opened
}

// newNamespace makes a further namespace, which is searched for alarms at the end, as the scenario's own is.
func (s *scenario) newNamespace() string {
	name := s.createNamespace()
	s.t.Cleanup(func() {
		there := *s
		there.ctx, there.namespace = s.outlastingContext(), name
		s.Expect(env.Alarms(append(there.events(), there.reports())...)).To(BeEmpty())
	})
	return name
}

func (s *scenario) createNamespace() string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	s.create(namespace)
	return namespace.Name
}

func (s *scenario) startManager(args ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := filepath.Join(logDir(s, "manager"), "manager.log")
	manager, err := s.management.StartManager(cmp.Or(s.programs, world.programs), log, args...)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(manager.Kill)
	s.manager, s.args, s.log = manager, args, append(s.log, log)
}

// logDir lies beside the world's logs, because a folder of the test would be gone before anyone reads it.
func logDir(g Gomega, of string) string {
	dir, err := os.MkdirTemp(world.dir, of+"-")
	g.Expect(err).NotTo(HaveOccurred())
	return dir
}

func (s *scenario) killManager() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.manager.Kill()
}

func (s *scenario) restartManager() {
	s.killManager()
	s.startManager(s.args...)
}

func (s *scenario) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s *scenario) create(objects ...client.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.Expect(s.kube.Create(s.ctx, object, client.FieldValidation("Strict"))).To(Succeed())
	}
}

// refresh reads an object anew. Decoding alone would keep the fields that have gone.
func refresh(ctx context.Context, kube client.Reader, object client.Object) error {
	key, kind := client.ObjectKeyFromObject(object), object.GetObjectKind().GroupVersionKind()
	reflect.ValueOf(object).Elem().SetZero()
	object.GetObjectKind().SetGroupVersionKind(kind)
	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	return kube.Get(ctx, key, object)
}

func (s *scenario) refresh(object client.Object) {
	s.t.Helper()
	s.Expect(refresh(s.ctx, s.kube, object)).To(Succeed())
}

func (s *scenario) tryEdit(object client.Object, change func()) error {
	return retry.RetryOnConflict(wait.Backoff{Steps: 50, Duration: 50 * time.Millisecond}, func() error {
		s.refresh(object)
		change()
		return s.kube.Update(s.ctx, object)
	})
}

func (s *scenario) edit(object client.Object, change func()) {
	s.t.Helper()
	s.Expect(s.tryEdit(object, change)).To(Succeed())
}

func (s *scenario) annotate(object client.Object, key, value string) {
	s.t.Helper()
	s.edit(object, func() {
		annotations := map[string]string{}
		maps.Copy(annotations, object.GetAnnotations())
		annotations[key] = value
		if value == "" {
			delete(annotations, key)
		}
		object.SetAnnotations(annotations)
	})
}

func (s *scenario) eraseStatus(object client.Object) {
	s.t.Helper()
	s.Expect(s.kube.Status().Patch(s.ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
}

func (s *scenario) setSecret(name string, data map[string]string) *corev1.Secret {
	s.t.Helper()
	secret := &corev1.Secret{ObjectMeta: s.meta(name), StringData: data}
	if err := s.kube.Create(s.ctx, secret); apierrors.IsAlreadyExists(err) {
		s.edit(secret, func() { secret.Data, secret.StringData = nil, data })
	} else {
		s.Expect(err).NotTo(HaveOccurred())
	}
	return secret
}

func (s *scenario) setCredentials(cloudsYAML string) {
	s.t.Helper()
	s.setSecret(string(s.identity.Name), map[string]string{"clouds.yaml": cloudsYAML})
}

var identity = v1alpha1.OpenStackIdentityReference{Name: "cloud", CloudName: "test"}

// decode reads YAML that may be indented with tabs.
func decode[T any](s *scenario, text string, args ...any) (value T) {
	s.t.Helper()
	s.Expect(yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(fmt.Sprintf(text, args...), "\t", " ")+"}"), &value)).To(Succeed())
	return value
}

// overlay decodes a spec from YAML, whose fields those of further texts add to or replace.
func overlay[T any](s *scenario, base string, fields []string) (spec T) {
	s.t.Helper()
	members := map[string]json.RawMessage{}
	for _, text := range append([]string{base}, fields...) {
		s.Expect(yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &members)).To(Succeed())
	}
	merged, err := json.Marshal(members)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(yaml.UnmarshalStrict(merged, &spec)).To(Succeed())
	return spec
}

// server returns a small server with one port, which the fields of the YAML add to or replace.
func (s *scenario) server(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.t.Helper()
	return &v1alpha1.OpenStackServer{ObjectMeta: s.meta(name),
		Spec: overlay[v1alpha1.OpenStackServerSpec](s, `{identityRef: {name: `+string(s.identity.Name)+`, cloudName: test},
		flavor: small, image: {filter: {name: ubuntu}}, ports: [{network: {filter: {name: private}}}]}`, fields)}
}

// apply creates such a server.
func (s *scenario) apply(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.t.Helper()
	server := s.server(name, fields...)
	s.create(server)
	return server
}

// running creates such a server, and waits until it is ready.
func (s *scenario) running(name string, fields ...string) *v1alpha1.OpenStackServer {
	s.t.Helper()
	server := s.apply(name, fields...)
	s.awaitReady(server)
	return server
}

// await waits until an object passes a check, and leaves it as it then is.
func (s *scenario) await(object client.Object, check func(Gomega)) {
	s.t.Helper()
	s.Eventually(func(g Gomega) {
		g.Expect(refresh(s.ctx, s.kube, object)).To(Succeed())
		check(g)
	}).Should(Succeed(), "waiting for %s", object.GetName())
}

// awaitReason waits for a Ready condition of the current generation, and returns it.
func (s *scenario) awaitReason(object reconcile.Object, reason string) metav1.Condition {
	s.t.Helper()
	s.await(object, func(g Gomega) {
		s.expectNoAlarmInStatus(object)
		g.Expect(reconcile.Ready(object)).
			To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("ObservedGeneration", object.GetGeneration())))
	})
	return *reconcile.Ready(object)
}

func (s *scenario) awaitReady(objects ...reconcile.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.Expect(s.awaitReason(object, v1alpha1.ReasonReady).Status).To(Equal(metav1.ConditionTrue))
	}
}

func (s *scenario) awaitState(server *v1alpha1.OpenStackServer, state string) {
	s.t.Helper()
	s.await(server, func(g Gomega) { g.Expect(server.Status.InstanceState).To(Equal(state)) })
}

func (s *scenario) awaitActiveInCloud(id string) {
	s.t.Helper()
	s.Eventually(s.cloud.Status).WithArguments(id).WithPolling(time.Second).Should(Equal("ACTIVE"))
}

func (s *scenario) awaitInventory(expected ...string) {
	s.t.Helper()
	s.Eventually(s.cloud.Inventory).WithPolling(2 * time.Second).Should(ConsistOf(expected))
}

func (s *scenario) startDeleting(objects ...client.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.Expect(s.kube.Delete(s.ctx, object)).To(Succeed())
	}
}

func (s *scenario) awaitGone(objects ...client.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.Eventually(func() error { return refresh(s.ctx, s.kube, object) }).Should(MatchError(apierrors.IsNotFound, "is not found"),
			func() string { return fmt.Sprintf("%+v is still there", object) })
	}
}

func (s *scenario) remove(objects ...client.Object) {
	s.t.Helper()
	s.startDeleting(objects...)
	s.awaitGone(objects...)
}

// lose removes objects as a lost management cluster would: with no clean-up. The manager must be down.
func (s *scenario) lose(objects ...client.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.edit(object, func() { object.SetFinalizers(nil) })
		s.remove(object)
	}
}

// removeAll deletes objects, and checks that nothing is left in the project once they are gone.
func (s *scenario) removeAll(objects ...client.Object) {
	s.t.Helper()
	s.remove(objects...)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}

// events returns "reason: note" for each event in the namespace.
func (s *scenario) events() []string { return s.listEvents() }

func (s *scenario) listEvents(options ...client.ListOption) (notes []string) {
	var events eventsv1.EventList
	s.Expect(s.kube.List(s.ctx, &events, append(options, client.InNamespace(s.namespace))...)).To(Succeed())
	for _, event := range events.Items {
		notes = append(notes, event.Reason+": "+event.Note)
	}
	return notes
}

// recordReadiness returns a function that lists each status that an object's Ready condition has had since this call.
func (s *scenario) recordReadiness(object reconcile.Object) func() []metav1.ConditionStatus {
	kind, err := s.kube.Scheme().New(v1alpha1.GroupVersion.WithKind(reflect.TypeOf(object).Elem().Name() + "List"))
	s.Expect(err).NotTo(HaveOccurred())
	list, _ := kind.(client.ObjectList)
	watch, err := s.kube.Watch(s.ctx, list, client.InNamespace(object.GetNamespace()),
		client.MatchingFields{"metadata.name": object.GetName()})
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(watch.Stop)
	var mu sync.Mutex
	var statuses []metav1.ConditionStatus
	var versions []string
	go func() {
		for event := range watch.ResultChan() {
			if changed, ok := event.Object.(reconcile.Object); ok && reconcile.Ready(changed) != nil {
				mu.Lock()
				statuses, versions = append(statuses, reconcile.Ready(changed).Status), append(versions, changed.GetResourceVersion())
				mu.Unlock()
			}
		}
	}()
	return func() (history []metav1.ConditionStatus) {
		s.t.Helper()
		// The watch can be behind what the scenario has read.
		s.refresh(object)
		s.Eventually(func() []string {
			mu.Lock()
			defer mu.Unlock()
			history = slices.Compact(slices.Clone(statuses))
			return slices.Clone(versions)
		}).Should(ContainElement(object.GetResourceVersion()))
		return history
	}
}

// specPatch merges the fields of a YAML mapping into a spec.
func (s *scenario) specPatch(fields string) client.Patch {
	patch, err := yaml.YAMLToJSON([]byte("spec: {" + fields + "}"))
	s.Expect(err).NotTo(HaveOccurred())
	return client.RawPatch(types.MergePatchType, patch)
}

// forge gives an object a record that passes for its own, as any tenant can.
func forge(object client.Object, fields map[string]string) {
	noted := map[string]string{
		v1alpha1.IDAnnotation: "forged", v1alpha1.MarkAnnotation: record.MarkOf("forged", object.GetNamespace(), object.GetName()),
	}
	maps.Copy(noted, fields)
	object.SetAnnotations(noted)
}
