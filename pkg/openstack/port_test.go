package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/record"
)

func TestNeutronWithoutTheExtensionFiltersEveryPort(t *testing.T) {
	g, mark := NewWithT(t), Mark{record.MarkOf("a", "b", "c"), 1}
	server := &v1alpha1.OpenStackServer{}
	server.Name, server.Annotations = "web", map[string]string{v1alpha1.MarkAnnotation: mark.Owner}
	server.Spec.Ports, server.Spec.SecurityGroups = []v1alpha1.Port{{}}, []v1alpha1.SecurityGroupParam{{ID: "web"}}
	port := Port{Common: Common{Name: "web-0", Description: mark.describe("")}}

	g.Expect(Resource{}.LacksPortSecurity()).To(BeFalse())
	g.Expect(UnfilteredPorts(server, []Port{port})).To(BeEmpty())
	port.PortSecurity = new(false)
	g.Expect(UnfilteredPorts(server, []Port{port})).To(HaveLen(1))
}
