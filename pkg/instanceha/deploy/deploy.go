// Package deploy renders the Kubernetes objects of a dedicated InstanceHA. It calls nothing.
package deploy

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

// Name is that of every object of the named InstanceHA.
func Name(instanceHA string) string { return "instanceha-" + instanceHA }

// Pod is an InstanceHA with the manager's image.
type Pod struct {
	*v1alpha1.InstanceHA
	Image string
}

// Labels are those of its pods.
func (p Pod) Labels() map[string]string {
	return map[string]string{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy, v1alpha1.InstanceHALabel: p.Name}
}

func (p Pod) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: p.Namespace, Name: Name(p.Name), Labels: p.Labels()}
}

// Lease returns what a pod must hold to act, with no holder. A pod cannot create it, so none acts once it is deleted.
func (p Pod) Lease() *coordinationv1.Lease { return &coordinationv1.Lease{ObjectMeta: p.meta()} }

// Access returns the pod's account. It cannot change the InstanceHA's spec, by which it could name itself more Secrets.
func (p Pod) Access() (*corev1.ServiceAccount, *rbacv1.Role, *rbacv1.RoleBinding) {
	var rules []rbacv1.PolicyRule
	all := func(group, resource string, verbs ...string) {
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs})
	}
	named := func(group, resource string, names []string, verbs ...string) {
		// A rule with no names would cover every object.
		if len(names) > 0 {
			all(group, resource, verbs...)
			rules[len(rules)-1].ResourceNames = slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	var hosts []string
	for _, host := range p.Spec.BareMetalHosts {
		hosts = append(hosts, string(host.Name))
	}
	name := Name(p.Name)
	named(v1alpha1.Group, "instancehas", []string{p.Name}, "get", "list", "watch")
	named(v1alpha1.Group, "instancehas/status", []string{p.Name}, "patch")
	named(v1alpha1.Group, "baremetalhosts", hosts, "get", "patch")
	named(corev1.GroupName, "secrets", p.Secrets(), "get", "list", "watch")
	named(coordinationv1.GroupName, "leases", []string{name}, "get", "update")
	all(v1alpha1.Group, "hostevacuations", "get", "list", "watch", "create", "patch", "delete")
	all(v1alpha1.Group, "hostevacuations/status", "patch")
	// An object's Cluster can pause it.
	all(clusterv1.GroupVersion.Group, "clusters", "get")
	all(eventsv1.GroupName, "events", "create", "patch")
	return &corev1.ServiceAccount{ObjectMeta: p.meta()}, &rbacv1.Role{ObjectMeta: p.meta(), Rules: rules}, &rbacv1.RoleBinding{
		ObjectMeta: p.meta(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: name, Namespace: p.Namespace}},
	}
}

// Deployment returns the pod's. Only an edit of dedicated replaces the pod: it reads all else from the object.
func (p Pod) Deployment() *appsv1.Deployment {
	var wanted v1alpha1.DedicatedPod
	if p.Spec.Dedicated != nil {
		p.Spec.Dedicated.DeepCopyInto(&wanted)
	}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.Labels()}, Spec: corev1.PodSpec{
		ServiceAccountName: Name(p.Name), Containers: []corev1.Container{p.container(wanted.Kdump)},
		NodeSelector: maps.Clone(wanted.NodeSelector), Tolerations: withQuickEviction(wanted.Tolerations),
	}}
	workload.Finish(&template.Spec)
	var networks []string
	for _, network := range wanted.NetworkAttachments {
		networks = append(networks, string(network))
	}
	if networks != nil {
		template.Annotations = map[string]string{workload.NetworksAnnotation: strings.Join(networks, ",")}
	}
	return &appsv1.Deployment{ObjectMeta: p.meta(), Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)), Selector: &metav1.LabelSelector{MatchLabels: p.Labels()}, Template: template,
		// An attachment often has one fixed address, which two pods cannot share.
		Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
	}}
}

func (p Pod) container(kdump *v1alpha1.Kdump) corev1.Container {
	container := workload.Container("instanceha", p.Image, "/manager")
	// Checking a scraper's token takes rights beyond the namespace. So the metrics are open, and kept off the attached networks.
	container.Args = []string{
		"--namespace=" + p.Namespace, "--instanceha=" + p.Name, "--insecure-diagnostics", "--diagnostics-address=[$(POD_IP)]:8080",
	}
	container.Env = []corev1.EnvVar{workload.FieldEnv("POD_IP", "status.podIP")}
	container.Resources = workload.Requests("20m", "64Mi")
	container.Ports = []corev1.ContainerPort{{Name: "metrics", ContainerPort: 8080}, {Name: "healthz", ContainerPort: 9440}}
	if kdump != nil {
		container.Ports = append(container.Ports,
			corev1.ContainerPort{Name: "kdump", ContainerPort: kdump.Port, Protocol: corev1.ProtocolUDP})
	}
	probe := func(path string) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:   corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString("healthz")}},
			TimeoutSeconds: 5,
		}
	}
	container.LivenessProbe, container.ReadinessProbe = probe("/healthz"), probe("/readyz")
	return container
}

// withQuickEviction has the pod leave a dead node long before the usual 5 minutes, as nothing is protected meanwhile.
func withQuickEviction(tolerations []corev1.Toleration) []corev1.Toleration {
	const seconds = 20
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(tolerations, func(own corev1.Toleration) bool {
			return own.Key == key && own.Effect != corev1.TaintEffectNoSchedule
		}) {
			tolerations = append(tolerations, corev1.Toleration{
				Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(seconds)),
			})
		}
	}
	return tolerations
}
