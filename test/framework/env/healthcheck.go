package env

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// HealthCheck returns a MachineHealthCheck of all the cluster's Machines, and its template with the default limits.
// A Machine fails the check as soon as its Node stops reporting, though Cluster API looks only every 15 s.
func (b Blueprint) HealthCheck() (*clusterv1.MachineHealthCheck, *v1alpha1.InstanceHARemediationTemplate) {
	return &clusterv1.MachineHealthCheck{ObjectMeta: b.meta(b.Name), Spec: clusterv1.MachineHealthCheckSpec{
		ClusterName: b.Name,
		Selector:    metav1.LabelSelector{MatchLabels: map[string]string{clusterv1.ClusterNameLabel: b.Name}},
		Checks: clusterv1.MachineHealthCheckChecks{UnhealthyNodeConditions: []clusterv1.UnhealthyNodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionUnknown, TimeoutSeconds: new(int32(0))},
		}},
		Remediation: clusterv1.MachineHealthCheckRemediation{TemplateRef: clusterv1.MachineHealthCheckRemediationTemplateReference{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "InstanceHARemediationTemplate", Name: b.Name,
		}},
	}}, &v1alpha1.InstanceHARemediationTemplate{ObjectMeta: b.meta(b.Name)}
}
