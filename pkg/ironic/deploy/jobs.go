package deploy

import (
	"encoding/json"
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/workload"
)

// addJobs renders the migrations. Their Secret has the database alone, so that no other change runs them again.
func (i *Ironic) addJobs(w *Workloads, schemaRelease string) error {
	settings := i.database()
	// The kubelet retries too, and meanwhile the error shows.
	settings.set("database", "max_retries", "1")
	access, err := settings.render()
	if err != nil {
		return err
	}
	w.JobConfig, err = i.secretOf(map[string][]byte{accessFile: access, databaseCAFile: i.databaseCA()})
	if err != nil {
		return err
	}
	w.Schema, err = i.job(ComponentSchema, w.JobConfig, i.schema())
	if err != nil {
		return err
	}
	// This changes once the Job has run, so it is no part of the Job's name.
	schema := &w.Schema.Spec.Template.Spec.Containers[0]
	schema.Args = append(schema.Args, "--not-before="+workload.Literal(schemaRelease))

	data := i.schema()
	data.Command = append(append([]string{"ironic-dbsync"}, configArgs(accessFile)...), "online_data_migrations")
	w.Data, err = i.job(ComponentData, w.JobConfig, data)
	return err
}

// job is named after its pod, which cannot change. It is retried until it succeeds, with the kubelet's backoff.
func (i *Ironic) job(component string, config *corev1.Secret, container corev1.Container) (*batchv1.Job, error) {
	template := i.pod(i.labels(component), config)
	template.Spec.Containers, template.Spec.RestartPolicy = []corev1.Container{container}, corev1.RestartPolicyOnFailure
	if err := i.finish(&template, component); err != nil {
		return nil, err
	}
	content, err := json.Marshal(template)
	return &batchv1.Job{
		ObjectMeta: i.meta(i.partName(component)+"-"+i.digest(content), component),
		Spec: batchv1.JobSpec{
			Template: template, BackoffLimit: new(int32(math.MaxInt32)),
			// Two migrations must never run at once.
			PodReplacementPolicy: new(batchv1.Failed),
		},
	}, err
}
