package baremetalserver

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestOneNamespaceSetsOnlySomeHostsAside(t *testing.T) {
	g := NewWithT(t)
	failed := func(namespace, blame string) *v1alpha1.BareMetalServer {
		server := &v1alpha1.BareMetalServer{}
		server.Namespace, server.Name, server.Annotations = namespace, "node", map[string]string{v1alpha1.HostFailedAnnotation: blame}
		return server
	}
	var aside []string
	for range mostFailedHosts {
		aside = append(aside, whySetAside(failed("shop", v1alpha1.HostFailedPerhaps), aside))
	}
	g.Expect(aside).To(HaveEach(ContainSubstring("shop/node")))
	g.Expect(whySetAside(failed("shop", v1alpha1.HostFailedPerhaps), aside)).To(BeEmpty())
	g.Expect(whySetAside(failed("shop", v1alpha1.HostFailedCertainly), append(aside, "", "", ""))).To(BeEmpty())
	g.Expect(whySetAside(failed("shop", v1alpha1.HostFailedCertainly), append(aside, "", "", "", "", ""))).NotTo(BeEmpty())
	g.Expect(whySetAside(failed("sho", v1alpha1.HostFailedPerhaps), aside)).NotTo(BeEmpty())
	g.Expect(whySetAside(failed("shop", "false"), nil)).To(BeEmpty())
}
