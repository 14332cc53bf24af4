package servers

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// probe creates a server that can only fail, after a login and a call to Nova, for want of its flavor.
func probe(s *suite.Scenario, secret string, data map[string]string) *v1alpha1.OpenStackServer {
	s.SetSecret(secret, data)
	return s.Apply(secret, "flavor: none", "identityRef: {name: "+secret+", cloudName: test}")
}

func TestCloudsYAMLAsPeopleHaveIt(t *testing.T) {
	s := suite.Start(t)
	secure := s.NewProxy(faultproxy.Options{TLS: true})
	applicationID, secret := s.Cloud.AddApplicationCredential("automation")
	fill := strings.NewReplacer("$URL", s.Proxy.AuthURL(), "$ROOT", strings.TrimSuffix(s.Proxy.AuthURL(), "/v3"), "$NAME", s.Cloud.Name,
		"$PASSWORD", s.Cloud.Password, "$PROJECT", s.Cloud.ID, "$USER", s.Cloud.UserID, "$APPLICATION", applicationID,
		"$SECRET", secret).Replace
	entry := func(text string) map[string]string {
		return map[string]string{"clouds.yaml": fill("clouds: {test: {" + text + "}}")}
	}
	const horizon = `# This is a clouds.yaml file, which can be used by OpenStack tools.
clouds:
  test:
    auth:
      auth_url: $URL/
      username: "$NAME"
      project_id: $PROJECT
      project_name: "$NAME"
      user_domain_name: "Default"
    region_name: "RegionOne"
    interface: "public"
    identity_api_version: 3
`
	files := map[string]map[string]string{
		"horizon": {"clouds.yaml": fill(horizon), "secure.yaml": fill("clouds: {test: {auth: {password: $PASSWORD}}}")},
		"windows": {"clouds.yaml": "\uFEFF" + strings.ReplaceAll(s.Cloud.CloudsYAML(s.Proxy.AuthURL()), "\n", "\r\n")},
		"app-id": entry("auth_type: v3applicationcredential, auth: {auth_url: $ROOT, application_credential_id: " +
			"$APPLICATION, application_credential_secret: $SECRET, project_id: $PROJECT}"),
		"app-name": entry("auth: {auth_url: $ROOT/, application_credential_name: automation, application_credential_secret: " +
			"$SECRET, username: $NAME, user_domain_id: default}"),
		"ids": entry(
			"auth: {auth_url: $URL, user_id: $USER, username: old, user_domain_id: default, password: $PASSWORD, project_id: $PROJECT}"),
		"domain": entry("auth: {auth_url: $URL, username: $NAME, password: $PASSWORD, tenant_name: $NAME, domain_name: " +
			"Default}, regions: [RegionOne, Other], endpoint_type: internalURL"),
		"ca":       {"clouds.yaml": s.Cloud.CloudsYAML(secure.AuthURL(), "cacert: /never/opened.pem"), "cacert": string(secure.CA())},
		"insecure": {"clouds.yaml": s.Cloud.CloudsYAML(secure.AuthURL(), "verify: false")},
	}
	for name, data := range files {
		s.Expect(s.AwaitReason(probe(s, name, data), v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("flavor:"), name)
	}

	override := "compute_endpoint_override: " + s.Proxy.URL("compute-quirky", quirkyPath)
	s.AwaitReason(probe(s, "override", map[string]string{"clouds.yaml": s.Cloud.CloudsYAML(s.Proxy.AuthURL(), override)}),
		v1alpha1.ReasonReferenceNotFound)
	s.Expect(s.Proxy.Requests(faultproxy.To("compute-quirky"))).NotTo(BeEmpty())
}

func TestBadCredentialsNameTheirCause(t *testing.T) {
	s := suite.Start(t)
	good := s.Cloud.CloudsYAML(s.Proxy.AuthURL())
	file := func(text string) map[string]string { return map[string]string{"clouds.yaml": text} }
	for name, c := range map[string]struct {
		data            map[string]string
		reason, message string
	}{
		"key": {map[string]string{"config": good}, v1alpha1.ReasonInvalidCredentials, "it has the keys [config]"},
		"cloud": {
			file(strings.Replace(good, "test:", "prod:", 1)), v1alpha1.ReasonInvalidCredentials, `no cloud "test"; it has "prod"`,
		},
		"password": {
			file(strings.Replace(good, "canary-", "canary-wrong-", 1)), v1alpha1.ReasonAuthenticationFailed, "Keystone answered 401",
		},
		"region": {
			file(strings.Replace(good, "RegionOne", "Mars", 1)), v1alpha1.ReasonServiceNotFound,
			`in region "Mars"; it has "internal in RegionOne"`,
		},
		"untrusted": {
			file(s.Cloud.CloudsYAML(s.NewProxy(faultproxy.Options{TLS: true}).AuthURL())), v1alpha1.ReasonCloudUnavailable,
			"a private CA goes in the Secret's key cacert",
		},
		"path": {
			file(s.Cloud.CloudsYAML(s.Proxy.URL("horizon", ""))), v1alpha1.ReasonCloudUnavailable, "/horizon/v3/: Keystone answered 404",
		},
	} {
		s.Expect(s.AwaitReason(probe(s, name, c.data), c.reason).Message).To(ContainSubstring(c.message))
	}
}

func TestRefusedPasswordIsNotHammeredAndCanBeMended(t *testing.T) {
	s := suite.Start(t)
	good := s.Cloud.CloudsYAML(s.Proxy.AuthURL())
	s.SetCredentials(strings.Replace(good, "canary-", "canary-wrong-", 1))
	var servers []*v1alpha1.OpenStackServer
	for i := range 3 {
		servers = append(servers, s.Apply(fmt.Sprint("web-", i), "flavor: none"))
	}
	for _, server := range servers {
		s.AwaitReason(server, v1alpha1.ReasonAuthenticationFailed)
	}
	logins := s.Proxy.Requests(faultproxy.All)
	for i := 1; i < len(logins); i++ {
		s.Expect(logins[i].At.Sub(logins[i-1].At).Seconds()).To(BeNumerically(">=", 30))
	}

	s.SetCredentials(good)
	s.AwaitReason(servers[0], v1alpha1.ReasonReferenceNotFound)
}

func TestRotatedPasswordReplacesNothing(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	id, writes, history := server.Status.InstanceID, len(s.Proxy.Requests(faultproxy.Writes)), s.RecordReadiness(server)

	// YAML would read this password as a number.
	s.Cloud.SetPassword("0071e3")
	s.AwaitReason(server, v1alpha1.ReasonAuthenticationFailed)
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.AwaitReady(server)

	s.Expect(server.Status.InstanceID).To(Equal(id))
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))
	s.Expect(history()).NotTo(ContainElement(metav1.ConditionFalse))
}

func TestAnotherProjectsCredentialsProveNothing(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	other := project.New(t, suite.Cloud)

	s.SetCredentials(other.CloudsYAML(s.Proxy.AuthURL()))
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonWrongProject)).To(And(
		HaveField("Status", metav1.ConditionUnknown), HaveField("Message", And(ContainSubstring(s.Cloud.ID), ContainSubstring(other.ID)))))
	s.StartDeleting(server)
	s.Expect(s.AwaitReason(server, v1alpha1.ReasonWrongProject).Message).To(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.Expect(other.Inventory()).To(BeEmpty())

	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))
	s.AwaitGone(server)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}
