//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/workload"
)

// tenant is a user in a namespace.
type tenant struct {
	*user
	namespace string
}

// in makes a namespace with the given labels, which is deleted when the test has passed.
func (u *user) in(namespace string, labels ...string) tenant {
	u.apply(fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}", namespace, strings.Join(labels, ",")))
	u.t.Cleanup(func() {
		if u.t.Failed() {
			u.t.Log(u.kubectl("-n", namespace, "get", "ironstack,pods,services", "-o", "wide"))
		} else {
			u.kubectl("delete", "namespace", namespace, "--ignore-not-found", "--timeout=10m")
		}
	})
	return tenant{u, namespace}
}

func (t tenant) kubectl(args ...string) string {
	t.t.Helper()
	return t.user.kubectl(append([]string{"-n", t.namespace}, args...)...)
}

// declare applies one of Ironstack's kinds.
func (t tenant) declare(kind, name, spec string, args ...any) {
	t.t.Helper()
	t.apply("{apiVersion: ironstack.cluster.x-k8s.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}",
		kind, name, fmt.Sprintf(spec, args...))
}

func (t tenant) apply(manifest string, args ...any) {
	t.t.Helper()
	// With the dashes, kubectl does not take the braces for JSON.
	t.run("---\n"+strings.ReplaceAll(fmt.Sprintf(manifest, args...), "\t", " "), "kubectl", "-n", t.namespace, "apply", "-f", "-")
}

func (t tenant) patch(object, spec string, args ...any) {
	t.t.Helper()
	t.kubectl("patch", object, "--type=merge", "-p", "spec: {"+strings.ReplaceAll(fmt.Sprintf(spec, args...), "\t", " ")+"}")
}

func (t tenant) field(object, path string) string {
	t.t.Helper()
	return t.kubectl("get", object, "-o", "jsonpath={"+path+"}")
}

func (t tenant) setSecret(name string, data map[string]string) {
	t.t.Helper()
	var fields []string
	for key, value := range data {
		fields = append(fields, key+": "+base64.StdEncoding.EncodeToString([]byte(value)))
	}
	t.apply("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {%s}}", name, strings.Join(fields, ", "))
}

func (t tenant) secret(name string) map[string][]byte {
	t.t.Helper()
	var secret corev1.Secret
	t.Expect(t.kube.Get(t.t.Context(), client.ObjectKey{Namespace: t.namespace, Name: name}, &secret)).To(Succeed())
	return secret.Data
}

// awaitReason waits for a Ready condition of the current generation, and returns its message.
func (t tenant) awaitReason(object, reason string) (message string) {
	t.t.Helper()
	t.Eventually(func(g Gomega) {
		const ready = `{.status.conditions[?(@.type=="Ready")]`
		seen := strings.SplitN(t.kubectl("get", object, "-o",
			"jsonpath={.metadata.generation}|"+ready+".observedGeneration}|"+ready+".reason}|"+ready+".message}"), "|", 4)
		message = seen[3]
		g.Expect(seen[1:3]).To(Equal([]string{seen[0], reason}), message)
	}).Should(Succeed(), "waiting for "+object)
	return message
}

// pods returns the ready pods that a label selector picks.
func (t tenant) pods(selector client.MatchingLabels) (ready []corev1.Pod) {
	var pods corev1.PodList
	t.Expect(t.kube.List(t.t.Context(), &pods, client.InNamespace(t.namespace), selector)).To(Succeed())
	for _, pod := range pods.Items {
		if workload.IsReady(&pod) {
			ready = append(ready, pod)
		}
	}
	return ready
}

// signal sends a signal to a container's first process, from outside, as only a node can.
func (t tenant) signal(pod corev1.Pod, container, signal string) {
	t.t.Helper()
	id := t.field("pod/"+pod.Name, `.status.containerStatuses[?(@.name=="`+container+`")].containerID`)
	t.onNode(pod.Spec.NodeName, "ctr", "-n", "k8s.io", "tasks", "kill", "--signal", signal, strings.TrimPrefix(id, "containerd://"))
}
