package ironic

import (
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/workload"
)

// upgradeSchema holds the rollout until the database fits the image.
func (r *reconciler) upgradeSchema(ctx context.Context, s *scope) reconcile.Outcome {
	if s.workloads.Schema == nil {
		return r.retireJobs(ctx, s)
	}
	return reconcile.Steps(ctx, s, r.recordRelease, r.render, r.retireJobs, func(ctx context.Context, s *scope) reconcile.Outcome {
		return r.runJob(ctx, s, s.workloads.Schema)
	})
}

// migrateData runs once no pod of an older release is left. The next upgrade needs it.
func (r *reconciler) migrateData(ctx context.Context, s *scope) reconcile.Outcome {
	if s.workloads.Data == nil {
		return reconcile.Done()
	}
	return r.runJob(ctx, s, s.workloads.Data)
}

// recordRelease saves the release that a schema Job names as its last word, before that Job can be deleted.
func (r *reconciler) recordRelease(ctx context.Context, s *scope) reconcile.Outcome {
	var latest *corev1.ContainerStateTerminated
	for _, pod := range s.podsOf(deploy.ComponentSchema) {
		ended := migrationOf(&pod).State.Terminated
		if ended != nil && ended.ExitCode == 0 && (latest == nil || latest.FinishedAt.Before(&ended.FinishedAt)) {
			latest = ended
		}
	}
	if latest == nil {
		return reconcile.Done()
	}
	release := strings.TrimSpace(latest.Message)
	if _, err := version.ParseMajorMinor(release); err != nil {
		return reconcile.Done()
	}
	return s.updateRecord(ctx, func(record *v1alpha1.IronicRecord) { record.SchemaRelease = release })
}

func migrationOf(pod *corev1.Pod) corev1.ContainerStatus {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == deploy.SchemaContainer {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// retireJobs deletes the Jobs of an earlier spec, or a return to that spec would count as migrated.
// It lets one end that is running, because MariaDB cannot take back half a change of schema.
func (r *reconciler) retireJobs(ctx context.Context, s *scope) reconcile.Outcome {
	var current []client.Object
	if s.workloads.Schema != nil {
		current = []client.Object{s.workloads.Schema, s.workloads.Data}
	}
	for _, pod := range s.podsOf(deploy.ComponentSchema, deploy.ComponentData) {
		job := pod.Labels[batchv1.JobNameLabel]
		outdated := !slices.ContainsFunc(current, func(wanted client.Object) bool { return wanted.GetName() == job })
		if outdated && migrationOf(&pod).State.Running != nil && !workload.IsOver(&pod, s.Now()) {
			return reconcile.Waiting(v1alpha1.ReasonMigratingDatabase, "Job %s of an earlier spec is still running", job)
		}
	}
	return r.prune(ctx, s, &batchv1.JobList{}, current...)
}

func (r *reconciler) runJob(ctx context.Context, s *scope, job *batchv1.Job) reconcile.Outcome {
	args := job.Spec.Template.Spec.Containers[0].Args
	if outcome := s.applier.Apply(ctx, s.Object, s.workloads.JobConfig, job); !outcome.IsDone() || job.Status.Succeeded > 0 {
		return outcome
	}
	for _, condition := range job.Status.Conditions {
		if condition.Type == batchv1.JobFailed && condition.Status == corev1.ConditionTrue {
			return reconcile.Blocked(v1alpha1.ReasonMigrationFailed,
				"Job %s has failed (%s): delete it to try again", job.Name, condition.Message)
		}
	}
	for _, pod := range s.pods {
		if problem := workload.Problem(&pod); problem != "" && metav1.IsControlledBy(&pod, job) && !workload.IsOver(&pod, s.Now()) {
			// Someone who has restored an older database says so in the record, which the Job has as an argument.
			if status := migrationOf(&pod); isDowngrade(status) && !slices.Equal(args, job.Spec.Template.Spec.Containers[0].Args) {
				return r.prune(ctx, s, &batchv1.JobList{}).
					Then(reconcile.Waiting(v1alpha1.ReasonMigratingDatabase, "Job %s is being replaced", job.Name))
			}
			return s.explainMigration(migrationOf(&pod), problem)
		}
	}
	if job.Status.Active == 0 {
		return reconcile.Waiting(v1alpha1.ReasonMigratingDatabase, "Job %s is to migrate the database"+seeEvents, job.Name)
	}
	return reconcile.Waiting(v1alpha1.ReasonMigratingDatabase, "Job %s is migrating the database", job.Name)
}

func isDowngrade(status corev1.ContainerStatus) bool {
	ended := workload.LastEnd(status)
	return ended != nil && ended.ExitCode == workload.ExitDowngrade
}

func (s *scope) explainMigration(status corev1.ContainerStatus, problem string) reconcile.Outcome {
	if isDowngrade(status) {
		return reconcile.Blocked(v1alpha1.ReasonDowngradeRefused, "%s: go back to the newer image", workload.LastEnd(status).Message)
	}
	if advice := s.ironic.DatabaseAdvice(problem); advice != "" {
		return reconcile.Blocked(v1alpha1.ReasonMigrationFailed, "%s (%s)", advice, problem)
	}
	return reconcile.Blocked(v1alpha1.ReasonMigrationFailed, "%s", problem)
}
