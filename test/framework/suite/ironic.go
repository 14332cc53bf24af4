package suite

import (
	"fmt"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Ironic creates an Ironic on the scenario's own segment. No pod of it runs.
func (s *Scenario) Ironic(name, spec string, args ...any) *v1alpha1.Ironic {
	s.T.Helper()
	ironic := &v1alpha1.Ironic{ObjectMeta: s.Meta(name), Spec: Decode[v1alpha1.IronicSpec](s, spec, args...)}
	ironic.Labels = map[string]string{clusterv1.WatchLabel: s.Namespace}
	if ironic.Spec.Networking.IPAddress != "" {
		ironic.Spec.Networking.Segment = v1alpha1.SegmentName(s.Namespace)
	}
	s.Create(ironic)
	return ironic
}

func (s *Scenario) SetAdmin(region string) *corev1.Secret {
	return s.SetSecret("admin", map[string]string{"clouds.yaml": fmt.Sprintf(
		`clouds: {admin: {region_name: %s, auth: {auth_url: "%s", username: %s, password: %s, project_name: %[3]s}}}`,
		region, s.Proxy.AuthURL(), Cloud.Admin, Cloud.Password)})
}

const Provisioning = `networking: {interface: eno2, ipAddress: 172.22.0.2/24, keepalived: {}, dhcp: {rangeBegin: 172.22.0.10, rangeEnd: 172.22.0.99}}`

// Deployed waits until an Ironic's spec is rolled out, and returns the Deployment of its API.
func (s *Scenario) Deployed(ironic *v1alpha1.Ironic) *appsv1.Deployment {
	s.T.Helper()
	s.AwaitReason(ironic, v1alpha1.ReasonPodsNotReady)
	api := &appsv1.Deployment{ObjectMeta: s.Meta(ironic.Name + "-api")}
	s.Refresh(api)
	return api
}

// AwaitMigration waits until there is one Job for the schema, with the given image.
func (s *Scenario) AwaitMigration(image string) *batchv1.Job {
	s.T.Helper()
	var jobs batchv1.JobList
	s.Eventually(func(g Gomega) {
		g.Expect(s.Kube.List(s.Ctx, &jobs, client.InNamespace(s.Namespace), client.MatchingLabels{v1alpha1.ComponentLabel: "schema"})).
			To(Succeed())
		g.Expect(jobs.Items).To(ConsistOf(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", image)))))
	}).Should(Succeed())
	return &jobs.Items[0]
}

// PlayMigration gives a Job a pod whose container is in the given state, as a kubelet would.
func (s *Scenario) PlayMigration(job *batchv1.Job, state corev1.ContainerState) {
	s.T.Helper()
	pod := &corev1.Pod{ObjectMeta: s.Meta(job.Name), Spec: job.Spec.Template.Spec}
	pod.Labels, pod.OwnerReferences = job.Spec.Template.Labels,
		[]metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	s.Expect(client.IgnoreAlreadyExists(s.Kube.Create(s.Ctx, pod))).To(Succeed())
	s.EditStatus(pod, func() { pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "schema", State: state}} })
}
