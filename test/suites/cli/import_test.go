//go:build !e2e

package cli

import (
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const peerSamples = "../../../pkg/convert/testdata"

func importSample(s *suite.Scenario, name string, args ...string) suite.Printed {
	s.T.Helper()
	file, err := filepath.Abs(filepath.Join(peerSamples, name))
	s.Expect(err).NotTo(HaveOccurred())
	return s.CLI("", append([]string{"import", file, "--ironic-address", "192.0.2.2/24"}, args...)...)
}

func TestImportFailsOnALossUnlessThatIsAllowed(t *testing.T) {
	s := suite.StartWithoutManager(t)
	const loss = "spec.template.spec.ports[0].qosPolicy: has no counterpart"
	s.Expect(importSample(s, "capo-v1beta2.yaml")).To(And(suite.Fails(loss, "--allow-loss"), HaveField("Out", "")))
	s.Expect(importSample(s, "capo-v1beta2.yaml", "--allow-loss")).
		To(And(suite.Succeeds("IronstackCluster"), HaveField("Err", ContainSubstring(loss))))
	s.Expect(importSample(s, "capo-v1beta1.yaml", "-o", "json")).
		To(And(suite.Fails("JSON cannot hold the input's variables"), HaveField("Out", "")))
	s.Expect(importSample(s, "absent.yaml")).To(And(suite.Fails("absent.yaml: no such file"), HaveField("Out", "")))
}

func TestAPIServerTakesWhatIsImported(t *testing.T) {
	s := suite.StartWithoutManager(t)
	clusterctl := s.ClusterctlProgram()
	samples, err := filepath.Glob(peerSamples + "/*.*")
	s.Expect(samples, err).NotTo(BeEmpty())
	for _, sample := range samples {
		fill := s.Command(clusterctl, "generate", "yaml", "--from",
			s.Saved("ours.yaml", importSample(s, filepath.Base(sample), "--allow-loss").Out))
		fill.Env = append(fill.Env, "CLUSTER_NAME=shop", "OPENSTACK_CLOUD=prod",
			"DNS_SERVERS=192.0.2.53, 192.0.2.54", "FLAVOR=small", "IMAGE=13", "WORKERS=2",
			"API_HOST=192.0.2.10", "EXTRA_CONFIG=  version: v1.34.3")
		filled, err := fill.Output()
		s.Expect(err).NotTo(HaveOccurred(), sample)
		objects, err := env.Decode(filled)
		s.Expect(objects, err).NotTo(BeEmpty(), sample)
		// Nothing here converts kubeadm's older version.
		objects = slices.DeleteFunc(objects, func(each *unstructured.Unstructured) bool {
			return each.GetAPIVersion() == "controlplane.cluster.x-k8s.io/v1beta1"
		})
		for _, each := range objects {
			each.SetNamespace(s.Namespace)
		}
		s.DryRun(objects)
	}
}
