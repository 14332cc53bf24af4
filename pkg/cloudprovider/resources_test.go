package cloudprovider

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/pkg/openstack"
)

func TestClusterNameLeavesRoomForAnyServiceInADescription(t *testing.T) {
	label := strings.Repeat("a", 63)
	description := "Floating IP for Kubernetes external service " + label + "/" + label + " from cluster " +
		string(NameFor(label, strings.Repeat("0", 32)))
	NewWithT(t).Expect(len(description)).To(BeNumerically("<=", 255))
}

func TestNameThatOnlyBeginsAlikeIsAnotherClusters(t *testing.T) {
	g := NewWithT(t)
	for cluster, own := range map[string]bool{"shop": true, "shop-2": false, "my-shop": false, "sho": false} {
		name, tag := ClusterName("shop"), "kube_service_"+cluster+"_default_web"
		g.Expect(name.Made(openstack.LoadBalancer{Common: openstack.Common{Name: tag}})).To(Equal(own), cluster)
		g.Expect(name.Shares(openstack.LoadBalancer{Common: openstack.Common{Tags: []string{"billing", tag}}})).To(Equal(!own), cluster)
		g.Expect(name.Allocated(openstack.FloatingIP{Common: openstack.Common{
			Description: "Floating IP for Kubernetes external service default/web from cluster " + cluster,
		}})).To(Equal(own), cluster)
		g.Expect(name.MadeGroup(openstack.SecurityGroup{Common: openstack.Common{
			Name: "lb-sg-uid-default-web", Description: "Security Group for default/web Service LoadBalancer in cluster " + cluster,
		}})).To(Equal(own), cluster)
	}
}

func TestServiceKeepsTheAddressThatItNamesOrAsksFor(t *testing.T) {
	const status = `, status: {loadBalancer: {ingress: [{ip: 203.0.113.1}]}}`
	for manifest, want := range map[string][]string{
		`spec: {}` + status:                                                                                 nil,
		`spec: {loadBalancerIP: 203.0.113.2}`:                                                               {"203.0.113.2"},
		`spec: {loadBalancerIP: "a,b"}`:                                                                     nil,
		`metadata: {annotations: {` + keepAnnotation + `: "true"}}` + status:                                {"203.0.113.1"},
		`metadata: {annotations: {` + keepAnnotation + `: "false"}}` + status:                               nil,
		`metadata: {annotations: {` + addressAnnotation + `: 203.0.113.3}}`:                                 nil,
		`metadata: {annotations: {` + addressAnnotation + `: 203.0.113.3, ` + keepAnnotation + `: "true"}}`: {"203.0.113.3"},
	} {
		g, service := NewWithT(t), &corev1.Service{}
		g.Expect(yaml.UnmarshalStrict([]byte("{"+manifest+"}"), service)).To(Succeed())
		g.Expect(KeptAddresses(service)).To(Equal(want), manifest)
	}
}
