package ironic

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func newPod(component string) corev1.Pod {
	return corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: "metal", Name: component, Labels: map[string]string{v1alpha1.ComponentLabel: component},
	}}
}

// runStep runs one step in a pass that has found the pods.
func runStep(t *testing.T, step func(*reconciler, context.Context, *scope) reconcile.Outcome, pods ...corev1.Pod) stepResult {
	result := stepResult{ironic: &v1alpha1.Ironic{ObjectMeta: metav1.ObjectMeta{Namespace: "metal", Name: "ironic"}}}
	result.world = fakeloop.New(result.ironic)
	for i := range pods {
		NewWithT(t).Expect(result.world.Client.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: pods[i].Namespace, Name: pods[i].Name,
		}})).To(Succeed())
	}
	r := &reconciler{Shared: result.world.Shared}
	loop := &reconcile.Loop[*v1alpha1.Ironic]{Shared: r.Shared, Prepare: store.Prepare, BackUp: backUp}
	loop.Ensure = func(ctx context.Context, pass *reconcile.Pass[*v1alpha1.Ironic]) reconcile.Outcome {
		s := r.newScope(pass)
		s.pods = pods
		result.outcome = step(r, ctx, s)
		return result.outcome
	}
	NewWithT(t).Expect(fakeloop.Pass(t.Context(), loop, result.ironic)).To(Succeed())
	return result
}

type stepResult struct {
	outcome reconcile.Outcome
	ironic  *v1alpha1.Ironic
	world   *fakeloop.World
}

func migrationPod(name string, state corev1.ContainerState) corev1.Pod {
	pod := newPod(deploy.ComponentSchema)
	pod.Name, pod.Labels[batchv1.JobNameLabel] = name, name
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: deploy.SchemaContainer, State: state}}
	return pod
}

func TestStuckPodIsDeletedByForceOnlyIfItIsTheAPIs(t *testing.T) {
	clock, _ := fakeclock.New()
	for _, c := range []struct {
		component string
		overdue   time.Duration
		deleted   bool
	}{
		{deploy.ComponentAPI, time.Minute, true},
		{deploy.ComponentAPI, time.Second, false},
		// If it still ran, two conductors would have one name.
		{deploy.ComponentConductor, time.Hour, false},
	} {
		pod := newPod(c.component)
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(metav1.NewTime(clock.Now().Add(-c.overdue))), new(int64(30))
		err := runStep(t, (*reconciler).reapPods, pod).world.Client.Get(t.Context(), client.ObjectKeyFromObject(&pod), &corev1.Pod{})
		NewWithT(t).Expect(apierrors.IsNotFound(err)).To(Equal(c.deleted), "%+v", c)
	}
}

func TestSchemaReleaseIsThatOfTheLastMigrationThatSucceeded(t *testing.T) {
	ended := func(release string, exitCode int32, at int64) corev1.Pod {
		last := &corev1.ContainerStateTerminated{Message: release + "\n", ExitCode: exitCode, FinishedAt: metav1.Unix(at, 0)}
		return migrationPod(release, corev1.ContainerState{Terminated: last})
	}
	for release, pods := range map[string][]corev1.Pod{
		"32.0": {ended("32.0", 0, 2), ended("29.0", 0, 1)},
		"29.0": {ended("29.0", 0, 1), ended("32.0", 1, 2)},
		"":     {ended("traceback", 0, 1)},
	} {
		annotations := runStep(t, (*reconciler).recordRelease, pods...).ironic.Annotations
		NewWithT(t).Expect(annotations[v1alpha1.SchemaReleaseAnnotation]).To(Equal(release))
	}
}

func TestCopyOfAnIronicKeepsTheSchemaReleaseButNoRegistration(t *testing.T) {
	copied := &v1alpha1.Ironic{}
	copied.Annotations = map[string]string{v1alpha1.SchemaReleaseAnnotation: "32.0", v1alpha1.ProjectIDAnnotation: "service"}
	store.Prepare(copied)
	NewWithT(t).Expect(store.Read(copied)).To(And(HaveField("SchemaRelease", "32.0"), HaveField("ProjectID", "")))
}

func TestRunningMigrationOfAnEarlierSpecIsAwaited(t *testing.T) {
	for reason, state := range map[string]corev1.ContainerState{
		v1alpha1.ReasonMigratingDatabase: {Running: &corev1.ContainerStateRunning{}},
		"":                               {Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}},
	} {
		NewWithT(t).Expect(runStep(t, (*reconciler).retireJobs, migrationPod("old", state)).outcome.Reason()).To(Equal(reason))
	}
}

func TestMoveWaitsForEveryPodThatMayStillRun(t *testing.T) {
	for phase, awaited := range map[corev1.PodPhase]bool{
		corev1.PodPending: true, corev1.PodRunning: true, corev1.PodUnknown: true, corev1.PodSucceeded: false, corev1.PodFailed: false,
	} {
		// Its deletion is long overdue, as on a node that is cut off and may still hold the provisioning address.
		pod := newPod(deploy.ComponentAPI)
		pod.Status.Phase, pod.DeletionTimestamp = phase, new(metav1.Unix(1, 0))
		outcome := (&reconciler{}).awaitNoPods(t.Context(), &scope{pods: []corev1.Pod{pod}})
		NewWithT(t).Expect(outcome.IsDone()).To(Equal(!awaited), string(phase))
	}
}

func TestRolloutEndsWhenAllPodsAreCurrentAndReady(t *testing.T) {
	for name, c := range map[string]struct {
		status appsv1.DeploymentStatus
		done   bool
	}{
		"all":                {appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 2}, true},
		"an old status":      {appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 2}, false},
		"an old pod is left": {appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 3, UpdatedReplicas: 2, ReadyReplicas: 2}, false},
		"a pod is not ready": {appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 1}, false},
	} {
		api := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(2))}, Status: c.status}
		api.Generation = 2
		NewWithT(t).Expect((&scope{workloads: deploy.Workloads{API: api}}).rolledOut().IsDone()).To(Equal(c.done), name)
	}
}
