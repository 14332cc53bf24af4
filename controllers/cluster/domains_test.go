package cluster

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestControlPlaneIsOfferedHostsOrZonesNeverBoth(t *testing.T) {
	g := NewWithT(t)
	for text, expected := range map[string]string{
		"openStack: {}, bareMetal: {}":                                      "az1=true az2=true",
		"openStack: {controlPlaneAvailabilityZones: [az2]}":                 "az1=false az2=true",
		"openStack: {controlPlaneOmitAvailabilityZone: true}":               "az1=false az2=false",
		"openStack: {}, bareMetal: {controlPlaneFailureDomains: [r1, az2]}": "r1=true az2=true az1=false",
	} {
		var spec v1alpha1.IronstackClusterSpec
		g.Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), &spec)).To(Succeed())
		var offered []string
		for _, domain := range failureDomains(&spec, []string{"az1", "az2"}) {
			offered = append(offered, fmt.Sprintf("%s=%t", domain.Name, *domain.ControlPlane))
		}
		g.Expect(offered).To(Equal(strings.Fields(expected)), text)
	}
}
