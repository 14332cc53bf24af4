package openstack

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

func TestLoginHasOnlyWhatGophercloudTakesTogether(t *testing.T) {
	const user = "username: ops"
	const cleanFile = `clouds:
  prod:
    auth:
      auth_url: https://cloud.example:5000/v3
      username: ops
      password: canary
      project_name: shop
      user_domain_name: Staff
`
	edited := func(old, replacement string) string { return strings.Replace(cleanFile, old, replacement, 1) }
	for name, c := range map[string]struct {
		file string
		want Login
	}{
		"names":            {cleanFile, Login{UserName: "ops", UserDomainName: "Staff", Password: "canary", ProjectID: "project"}},
		"ID beside a name": {edited(user, user+"\n      user_id: u1"), Login{UserID: "u1", Password: "canary", ProjectID: "project"}},
		"domain ID as well": {
			edited(user, user+"\n      user_domain_id: d1"),
			Login{UserName: "ops", UserDomainID: "d1", Password: "canary", ProjectID: "project"},
		},
		"trust": {
			edited(user, user+"\n      trust_id: t1"), Login{UserName: "ops", UserDomainName: "Staff", Password: "canary", TrustID: "t1"},
		},
		"application credential beside a password": {
			edited(user, user+"\n      application_credential_id: a1\n      application_credential_secret: s"),
			Login{ApplicationCredentialID: "a1", ApplicationCredentialSecret: "s"},
		},
		"application credential by name": {
			edited(user, user+"\n      application_credential_name: a\n      application_credential_secret: s"),
			Login{UserName: "ops", UserDomainName: "Staff", ApplicationCredentialName: "a", ApplicationCredentialSecret: "s"},
		},
	} {
		c.want.AuthURL, c.want.Region, c.want.Interface = "https://cloud.example:5000/v3", "north", "public"
		credentials, err := config.ParseCredentials(config.Source{CloudsYAML: []byte(c.file), Cloud: "prod"})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		login := loginAt(credentials, ProjectScope{ProjectID: "project", Region: "north"})
		NewWithT(t).Expect(login).To(Equal(c.want), name)
		NewWithT(t).Expect(fmt.Sprintf("%v %+[1]v %#[1]v", login)).NotTo(ContainSubstring("canary"))
	}
}
