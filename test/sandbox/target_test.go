package sandbox

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

func TestPasswordOfTheShellOnlyFillsAGap(t *testing.T) {
	const account = `auth_url: "https://cloud.invalid", username: me, project_name: ours`
	const bare = `clouds: {b: {auth: {` + account + `}}}`
	for name, c := range map[string]struct {
		clouds, secure string
		// same is a secure.yaml that gives the credentials that are wanted.
		same string
	}{
		"no password":        {bare, "", `clouds: {b: {password: "null"}}`},
		"one in clouds.yaml": {`clouds: {b: {auth: {password: own, ` + account + `}}}`, "", ""},
		"one beside auth":    {`clouds: {b: {password: own, auth: {` + account + `}}}`, "", ""},
		"one in secure.yaml": {bare, `clouds: {b: {auth: {password: own}}}`, `clouds: {b: {password: own}}`},
		"an application credential": {
			`clouds: {b: {auth: {application-credential-id: i, application-credential-secret: s, ` + account + `}}}`, "", "",
		},
		"only another cloud's": {bare, `clouds: {a: {auth: {password: other}}}`, `clouds: {b: {password: "null"}}`},
		"other settings in secure.yaml": {
			bare, `clouds: {a: {region_name: &r west}, b: {regions: [*r], auth: {username: 007}}}`,
			`clouds: {b: {region_name: west, username: "007", password: "null"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			for variable, value := range map[string]string{
				"OS_CLIENT_CONFIG_FILE": dir + "/clouds.yaml", "OS_CLIENT_SECURE_FILE": "", "OS_CACERT": "", "OS_PASSWORD": "null",
			} {
				t.Setenv(variable, value)
			}
			g.Expect(os.WriteFile(dir+"/clouds.yaml", []byte(c.clouds), 0o600)).To(Succeed())
			if c.secure != "" {
				g.Expect(os.WriteFile(dir+"/secure.yaml", []byte(c.secure), 0o600)).To(Succeed())
			}
			want, err := config.ParseCredentials(config.Source{CloudsYAML: []byte(c.clouds), SecureYAML: []byte(c.same), Cloud: "b"})
			g.Expect(err).NotTo(HaveOccurred())
			data, err := Target{Cloud: "b"}.credentials()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(config.ParseCredentials(config.Source{
				CloudsYAML: data["clouds.yaml"], SecureYAML: data["secure.yaml"], Cloud: "b",
			})).To(Equal(want))
		})
	}
}
