package crd

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// No API server with today's CRD can be given such an object, so its validator is asked directly.
func TestStoredClusterWithOVNAndAllowedCIDRsCanStillChange(t *testing.T) {
	g := NewWithT(t)
	cluster := func(fields string) *unstructured.Unstructured {
		object := &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte(
			`{apiVersion: ironstack.cluster.x-k8s.io/v1alpha1, kind: IronstackCluster, metadata: {name: shop, namespace: shop}, spec: {
  openStack: {identityRef: {name: c, cloudName: c}, managedSubnets: [{cidr: 10.6.0.0/24}]},
  apiServer: {managedLoadBalancer: {provider: ovn, `+fields+`}}}}`), object)).To(Succeed())
		return object
	}
	update := func(from, to string) error {
		kind := definitions()["IronstackCluster"]
		problems, _ := kind.rules().Validate(t.Context(), nil, kind.structure, cluster(to).Object, cluster(from).Object,
			celconfig.RuntimeCELCostBudget)
		return problems.ToAggregate()
	}
	const restricted = "allowedCIDRs: [192.0.2.7]"
	g.Expect(Check(cluster(restricted))).To(ConsistOf(HaveField("Field", "spec.apiServer.managedLoadBalancer.allowedCIDRs")))
	g.Expect(update("", restricted)).To(MatchError(ContainSubstring("provider ovn")))
	g.Expect(update(restricted, restricted+", additionalPorts: [22]")).To(Succeed())
	g.Expect(update(restricted, "")).To(Succeed())
}
