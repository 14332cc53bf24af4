package suite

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

// Site is a scenario in a region with an InstanceHA. Several can share a namespace and a manager:
// the names of their objects begin with their own. Its cloud, tap, identity and blueprint are a tenant's in that region.
type Site struct {
	*Scenario
	// AdminTap carries the calls of the InstanceHA, and no others.
	AdminTap *faultproxy.Proxy
	HA       *v1alpha1.InstanceHA
}

// NewSite makes the Secrets <name>-cloud, <name>-admin, <name>-ca and <name>-fencing, and no InstanceHA yet.
func (s *Scenario) NewSite(t testing.TB, name string, cloud project.Cloud, fencing region.Fencing) *Site {
	t.Helper()
	at := &Site{Scenario: NewScenario(t, s.Management, cloud)}
	at.Name, at.Namespace, at.ManagerRuns = name, s.Namespace, s.ManagerRuns
	at.Identity.Name = v1alpha1.ObjectName(at.Named("cloud"))
	at.SetCredentials(at.Cloud.CloudsYAML(at.Proxy.AuthURL()))

	admin := project.New(t, cloud)
	admin.Promote()
	at.AdminTap = at.NewProxy(faultproxy.Options{})
	at.SetSecret(at.Named("admin"), map[string]string{"clouds.yaml": admin.CloudsYAML(at.AdminTap.AuthURL())})
	at.SetSecret(at.Named("ca"), map[string]string{"ca.crt": rack.CA()})
	at.SetFencing(fencing)
	return at
}

func (at *Site) Named(suffix string) string { return at.Name + "-" + suffix }

func (at *Site) SetFencing(fencing region.Fencing) {
	at.T.Helper()
	at.SetSecret(at.Named("fencing"), fencing.SecretData())
}

// ApplyInstanceHA creates one with the site's name and Secrets, which the fields of the YAML add to or replace.
func (at *Site) ApplyInstanceHA(fields ...string) {
	at.T.Helper()
	at.HA = &v1alpha1.InstanceHA{ObjectMeta: at.Meta(at.Name), Spec: Overlay[v1alpha1.InstanceHASpec](at.Scenario, fmt.Sprintf(
		`{identityRef: {name: %s-admin, cloudName: test}, fencingSecret: %[1]s-fencing, caBundleSecretName: %[1]s-ca}`, at.Name), fields)}
	at.Create(at.HA)
	at.T.Cleanup(func() {
		at.Expect(client.IgnoreNotFound(Refresh(at.OutlastingContext(), at.Kube, at.HA))).To(Succeed())
		evacuations := at.Evacuations()
		for i := range evacuations {
			evacuations[i].ManagedFields = nil
		}
		objects, _ := yaml.Marshal(struct {
			Status      v1alpha1.InstanceHAStatus
			Evacuations []v1alpha1.HostEvacuation
		}{at.HA.Status, evacuations})
		if at.T.Failed() {
			at.T.Logf("the InstanceHA:\n%.9000s", objects)
		}
		// A manager that outlives the site would go on polling it.
		at.Expect(client.IgnoreNotFound(at.Kube.Delete(at.OutlastingContext(), at.HA))).To(Succeed())
		at.Expect(string(objects)).NotTo(ContainSubstring("canary"))
	})
}

// Evacuations returns those of the site's InstanceHA.
func (at *Site) Evacuations() (own []v1alpha1.HostEvacuation) {
	at.T.Helper()
	var all v1alpha1.HostEvacuationList
	at.Expect(at.Kube.List(at.OutlastingContext(), &all, client.InNamespace(at.Namespace))).To(Succeed())
	for _, each := range all.Items {
		if string(each.Spec.InstanceHARef.Name) == at.Name {
			own = append(own, each)
		}
	}
	return own
}

// AwaitEvacuation waits until an evacuation of a host is in a phase, and returns it.
func (at *Site) AwaitEvacuation(host string, phase v1alpha1.EvacuationPhase) (found *v1alpha1.HostEvacuation) {
	at.T.Helper()
	at.Eventually(func(g Gomega) {
		var matches []v1alpha1.HostEvacuation
		g.Expect(at.Evacuations()).
			To(ContainElement(And(HaveField("Spec.Host", BeEquivalentTo(host)), HaveField("Status.Phase", phase)), &matches))
		found = &matches[len(matches)-1]
	}).Should(Succeed())
	return found
}
