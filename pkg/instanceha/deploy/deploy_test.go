package deploy

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

func podOf(g Gomega, spec string) Pod {
	object := &v1alpha1.InstanceHA{}
	g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {namespace: ops, name: prod}, spec: {identityRef: {name: admin}, "+spec+"}}"),
		object)).To(Succeed())
	return Pod{InstanceHA: object, Image: "manager"}
}

func TestPodReachesOnlyTheSecretsAndHostsThatAreNamed(t *testing.T) {
	g := NewWithT(t)
	reached := func(spec, resource string) (names []string) {
		_, role, _ := podOf(g, spec).Access()
		for _, rule := range role.Rules {
			if slices.Contains(rule.Resources, resource) || slices.Contains(rule.Resources, rbacv1.ResourceAll) {
				g.Expect(rule.ResourceNames).NotTo(BeEmpty(), "a rule with no names covers all %s", resource)
				names = append(names, rule.ResourceNames...)
			}
		}
		return names
	}
	const byFile, byHost = "fencingSecret: fencing", "bareMetalHosts: [{computeHost: a, name: r1}]"
	g.Expect(reached(byFile, "secrets")).To(ConsistOf("admin", "fencing"))
	g.Expect(reached(byFile, "baremetalhosts")).To(BeEmpty())
	g.Expect(reached(byHost, "secrets")).To(ConsistOf("admin"))
	g.Expect(reached(byHost, "baremetalhosts")).To(ConsistOf("r1"))
}

func TestPodIsPlacedAsAsked(t *testing.T) {
	g := NewWithT(t)
	template := podOf(g, `dedicated: {networkAttachments: [bmc, internal], nodeSelector: {role: edge}, kdump: {port: 7411},
        tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]}`).Deployment().Spec.Template
	g.Expect(template.Annotations).To(HaveKeyWithValue(workload.NetworksAnnotation, "bmc,internal"))
	g.Expect(template.Spec.NodeSelector).To(HaveKeyWithValue("role", "edge"))
	g.Expect(template.Spec.Containers[0].Ports).
		To(ContainElement(corev1.ContainerPort{Name: "kdump", ContainerPort: 7411, Protocol: corev1.ProtocolUDP}))
	g.Expect(template.Spec.Tolerations).To(HaveExactElements(
		HaveField("TolerationSeconds", BeNil()),
		And(HaveField("Key", corev1.TaintNodeNotReady), HaveField("TolerationSeconds", Not(BeNil())))))
}

func TestOtherEditsDoNotReplaceThePod(t *testing.T) {
	g := NewWithT(t)
	g.Expect(podOf(g, "dedicated: {kdump: {maxWait: 1m}}, fencingSecret: a").Deployment()).
		To(Equal(podOf(g, "dedicated: {kdump: {}}, dryRun: true").Deployment()))
}
