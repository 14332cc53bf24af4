// Package deploy renders the Kubernetes objects of a KeepalivedGroup, and the static pod of a control plane. It calls nothing.
package deploy

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/workload"
)

// Group is a KeepalivedGroup, with the namespace and the default image of its pods.
type Group struct {
	*v1alpha1.KeepalivedGroup
	PodNamespace, Image string
}

// meta puts the part before the group's name, so that no group's name can clash with a part of another.
func (g Group) meta(part string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: g.PodNamespace, Name: part + "-" + g.Name}
}

const podsPart, planPart, reportsPart = "keepalived", "plan", "reports"

// Plan returns the ConfigMap that holds a plan.
func (g Group) Plan(plan string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: g.meta(planPart), Data: map[string]string{keepalived.PlanKey: plan}}
}

// Reports returns the ConfigMap that the members report in, empty.
func (g Group) Reports() *corev1.ConfigMap { return &corev1.ConfigMap{ObjectMeta: g.meta(reportsPart)} }

// Access returns the members' account, which can read the group's plan, write its reports, and nothing else.
func (g Group) Access() (*corev1.ServiceAccount, *rbacv1.Role, *rbacv1.RoleBinding) {
	meta, plan, reports := g.meta(podsPart), g.meta(planPart).Name, g.meta(reportsPart).Name
	rule := func(names []string, verbs ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: names, Verbs: verbs}
	}
	return &corev1.ServiceAccount{ObjectMeta: meta},
		&rbacv1.Role{
			ObjectMeta: meta, Rules: []rbacv1.PolicyRule{rule([]string{plan, reports}, "list", "watch"), rule([]string{reports}, "patch")},
		},
		&rbacv1.RoleBinding{
			ObjectMeta: meta,
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: meta.Name, Namespace: meta.Namespace}},
		}
}

// DaemonSet returns the members. They open no port, and all else that can change is in the plan, so it restarts none.
func (g Group) DaemonSet() *appsv1.DaemonSet {
	member := workload.Keepalived(cmp.Or(string(g.Spec.Image), g.Image), "member", "--pod=$(POD_NAME)",
		"--namespace="+g.PodNamespace, "--plan="+g.meta(planPart).Name, "--reports="+g.meta(reportsPart).Name)
	member.Env = []corev1.EnvVar{workload.FieldEnv("POD_NAME", "metadata.name")}
	pod := corev1.PodSpec{
		HostNetwork: true, ServiceAccountName: g.meta(podsPart).Name, NodeSelector: g.Spec.NodeSelector, Tolerations: g.Spec.Tolerations,
		PriorityClassName: "system-node-critical",
		InitContainers:    []corev1.Container{workload.InstallHelper(g.Image)}, Containers: []corev1.Container{member},
	}
	workload.Finish(&pod)
	labels := map[string]string{
		v1alpha1.ManagedByLabel: v1alpha1.ManagedBy, v1alpha1.KeepalivedGroupLabel: g.Name, v1alpha1.ComponentLabel: podsPart,
	}
	// The next pod goes only once addresses with a home have had the time to return.
	const settleSeconds = 5
	return &appsv1.DaemonSet{ObjectMeta: g.meta(podsPart), Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels}, MinReadySeconds: settleSeconds,
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
	}}
}
