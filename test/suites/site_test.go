package suites

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
)

// site is a scenario in a region with an InstanceHA. Several can share a namespace and a manager:
// the names of their objects begin with their own. Its cloud, tap, identity and blueprint are a tenant's in that region.
type site struct {
	*scenario
	// adminTap carries the calls of the InstanceHA, and no others.
	adminTap *faultproxy.Proxy
	ha       *v1alpha1.InstanceHA
}

// newSite makes the Secrets <name>-cloud, <name>-admin, <name>-ca and <name>-fencing, and no InstanceHA yet.
func (s *scenario) newSite(t testing.TB, name string, cloud project.Cloud, fencing region.Fencing) *site {
	t.Helper()
	at := &site{scenario: newScenario(t, s.management, cloud)}
	at.name, at.namespace, at.managerRuns = name, s.namespace, s.managerRuns
	at.identity.Name = v1alpha1.ObjectName(at.named("cloud"))
	at.setCredentials(at.cloud.CloudsYAML(at.proxy.AuthURL()))

	admin := project.New(t, cloud)
	admin.Promote()
	at.adminTap = at.newProxy(faultproxy.Options{})
	at.setSecret(at.named("admin"), map[string]string{"clouds.yaml": admin.CloudsYAML(at.adminTap.AuthURL())})
	at.setSecret(at.named("ca"), map[string]string{"ca.crt": rack.CA()})
	at.setFencing(fencing)
	return at
}

func (at *site) named(suffix string) string { return at.name + "-" + suffix }

func (at *site) setFencing(fencing region.Fencing) {
	at.t.Helper()
	at.setSecret(at.named("fencing"), fencing.SecretData())
}

// applyInstanceHA creates one with the site's name and Secrets, which the fields of the YAML add to or replace.
func (at *site) applyInstanceHA(fields ...string) {
	at.t.Helper()
	at.ha = &v1alpha1.InstanceHA{ObjectMeta: at.meta(at.name), Spec: overlay[v1alpha1.InstanceHASpec](at.scenario, fmt.Sprintf(
		`{identityRef: {name: %s-admin, cloudName: test}, fencingSecret: %[1]s-fencing, caBundleSecretName: %[1]s-ca}`, at.name), fields)}
	at.create(at.ha)
	at.t.Cleanup(func() {
		at.Expect(client.IgnoreNotFound(refresh(at.outlastingContext(), at.kube, at.ha))).To(Succeed())
		evacuations := at.evacuations()
		for i := range evacuations {
			evacuations[i].ManagedFields = nil
		}
		objects, _ := yaml.Marshal(struct {
			Status      v1alpha1.InstanceHAStatus
			Evacuations []v1alpha1.HostEvacuation
		}{at.ha.Status, evacuations})
		if at.t.Failed() {
			at.t.Logf("the InstanceHA:\n%.9000s", objects)
		}
		// A manager that outlives the site would go on polling it.
		at.Expect(client.IgnoreNotFound(at.kube.Delete(at.outlastingContext(), at.ha))).To(Succeed())
		at.Expect(string(objects)).NotTo(ContainSubstring("canary"))
	})
}

// evacuations returns those of the site's InstanceHA.
func (at *site) evacuations() (own []v1alpha1.HostEvacuation) {
	at.t.Helper()
	var all v1alpha1.HostEvacuationList
	at.Expect(at.kube.List(at.outlastingContext(), &all, client.InNamespace(at.namespace))).To(Succeed())
	for _, each := range all.Items {
		if string(each.Spec.InstanceHARef.Name) == at.name {
			own = append(own, each)
		}
	}
	return own
}

// awaitEvacuation waits until an evacuation of a host is in a phase, and returns it.
func (at *site) awaitEvacuation(host string, phase v1alpha1.EvacuationPhase) (found *v1alpha1.HostEvacuation) {
	at.t.Helper()
	at.Eventually(func(g Gomega) {
		var matches []v1alpha1.HostEvacuation
		g.Expect(at.evacuations()).
			To(ContainElement(And(HaveField("Spec.Host", BeEquivalentTo(host)), HaveField("Status.Phase", phase)), &matches))
		found = &matches[len(matches)-1]
	}).Should(Succeed())
	return found
}
