package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

const cleanFile = `clouds:
  prod:
    auth:
      auth_url: https://cloud.example:5000/v3
      username: ops
      password: canary
      project_name: shop
      user_domain_name: Staff
      project_domain_name: Staff
    region_name: north
`

func edited(old, replacement string) string { return strings.Replace(cleanFile, old, replacement, 1) }

func parse(text string) (Credentials, error) {
	return ParseCredentials(Source{CloudsYAML: []byte(text), Cloud: "prod"})
}

func mustParse(t *testing.T, text string) Credentials {
	t.Helper()
	credentials, err := parse(text)
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), text)
	return credentials
}

func TestFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanFile)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		"BOM":               "\uFEFF" + cleanFile,
		"UTF-16":            utf16,
		"document markers":  "---\n" + cleanFile + "...\n",
		"files joined":      "clouds: {other: {}}\n---\n" + cleanFile + "---\n",
		"no version":        edited("/v3", ""),
		"slash":             edited("/v3", "/v3/"),
		"old version":       edited("/v3", "/v2.0"),
		"tenant":            edited("project_name", "tenant_name"),
		"dashes":            edited("user_domain_name", "user-domain-name"),
		"one domain":        edited("user_domain_name: Staff\n      project_domain_name", "domain_name"),
		"user domain alone": edited("      project_domain_name: Staff\n", ""),
		"regions":           edited("region_name: north", "regions: [north, south]"),
		"named regions":     edited("region_name: north", "regions: [{name: north}, {name: south, values: {interface: admin}}]"),
		"commas":            edited("north", "north, south"),
		"defaults": cleanFile +
			"    interface: publicURL\n    verify: yes\n    identity_api_version: 3\n    auth_type: v3password\n    cacert: /etc/ca.pem\n",
		"empty values":     cleanFile + "    interface:\n    verify: ~\n    compute_endpoint_override: ''\n",
		"merge key":        "shared: &shared {region_name: north}\n" + edited("region_name: north", "<<: *shared"),
		"broken neighbour": cleanFile + "  other: [not, a, cloud]\n",
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(mustParse(t, text) == mustParse(t, cleanFile)).To(BeTrue()) })
	}
}

func TestValuesStayAsTheyWereTyped(t *testing.T) {
	for _, password := range []string{"007", "1e3", "0x1F", "true", "no", "2026-01-01", "1_000", "a#b", "ünï"} {
		NewWithT(t).Expect(mustParse(t, edited("canary", password)).Login.Password.Reveal()).To(Equal(password))
	}
}

func TestSettingsChooseEndpoints(t *testing.T) {
	g := NewWithT(t)
	text := cleanFile + `    interface: internal
    network_interface: admin
    block_storage_endpoint_override: https://volumes.example/v3/%(project_id)s/
    verify: "False"
    regions: [{name: south, values: {compute_endpoint_override: "https://south.example"}}]
`
	c, err := ParseCredentials(Source{
		CloudsYAML: []byte(text), SecureYAML: []byte("clouds: {prod: {auth: {password: newer}}}"), Cloud: "prod", Region: "south",
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.Endpoints).To(Equal([ServiceCount]EndpointChoice{
		Compute:      {Override: "https://south.example", Visibility: "internal"},
		Network:      {Visibility: "admin"},
		Image:        {Visibility: "internal"},
		BlockStorage: {Override: "https://volumes.example/v3/%(project_id)s", Visibility: "internal"},
		LoadBalancer: {Visibility: "internal"},
		BareMetal:    {Visibility: "internal"},
		Identity:     {Visibility: "internal"},
	}))
	g.Expect([]any{c.Region, c.Insecure, c.Login.Password.Reveal()}).To(HaveExactElements("south", true, "newer"))
}

func TestNoFormatPrintsASecret(t *testing.T) {
	g, source := NewWithT(t), Source{CloudsYAML: []byte(cleanFile), Cloud: "prod"}
	password := mustParse(t, cleanFile)
	application := mustParse(t, edited("password: canary", "application_credential_id: a\n      application_credential_secret: canary"))
	// fmt calls no method of an unexported field.
	type holder struct{ credentials Credentials }
	for _, value := range []any{password, &password, password.Login, password.Login.Password, application.Login, holder{password}} {
		g.Expect(fmt.Sprintf("%v %+[1]v %#[1]v %[1]s %[1]q %[1]d", value)).NotTo(ContainSubstring("canary"))
		g.Expect(json.Marshal(value)).NotTo(ContainSubstring("canary"))
	}
	g.Expect(fmt.Sprintf("%s, %#v", source, &source)).To(Equal(`cloud "prod" of a clouds.yaml, cloud "prod" of a clouds.yaml`))
}

func TestBadFileNamesItsCauseAndNoSecret(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                                     `has no entry under "clouds:"`,
		"export OS_PASSWORD=canary":                            "an openrc script",
		"Y2xvdWRzOiB7fQ==":                                     "encoded twice",
		"clouds: [canary]":                                     "clouds is not a mapping",
		edited("prod", "dev") + "  test: {}\n":                 `no cloud "prod"; it has "dev", "test"`,
		edited("    auth", "\tauth"):                           "line 3 is indented with a tab",
		edited(": ops", ":\u00a0ops"):                          "line 5 has a no-break space",
		"```yaml\n" + cleanFile + "```\n":                      "line 1 is a Markdown fence",
		edited("canary", "canary: x"):                          "not valid YAML: line 6",
		edited("canary", "*canary"):                            "put it in quotes",
		edited("canary", "!canary"):                            "password (line 6) must be text",
		edited("canary", "{canary}"):                           "password (line 6) must be text",
		edited("canary", "caf\xe9"):                            "not UTF-8",
		edited("password: canary", ""):                         "auth.password is missing",
		edited("password", "token"):                            "auth.token expires",
		edited("project_name: shop", ""):                       "auth.project_id or auth.project_name is missing",
		edited("auth_url", "url"):                              "auth.auth_url is missing",
		edited("https://", ""):                                 "auth_url must be an http or https URL",
		edited("https://", "https://ops:canary@"):              "auth_url must be an http or https URL",
		cleanFile + "    region_name: south\n":                 `mapping key "region_name" already defined`,
		cleanFile + "---\n" + cleanFile:                        `has the cloud "prod" twice`,
		cleanFile + "    auth_type: v3oidcpassword\n":          `auth_type "v3oidcpassword" is not supported`,
		cleanFile + "    auth_type: v3applicationcredential\n": "application_credential_id is missing",
		cleanFile + "    interface: private\n":                 `interface "private" is not`,
		cleanFile + "    verify: /etc/ca.pem\n":                "verify must be true or false",
		cleanFile + strings.Repeat("#", maxFileSize):           "the limit is",
	} {
		_, err := parse(text)
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("canary")))), "%.300s", text)
	}
	_, err := ParseCredentials(Source{CloudsYAML: []byte(cleanFile), CACert: []byte("/etc/ca.pem"), Cloud: "prod"})
	NewWithT(t).Expect(err).To(MatchError("cacert holds no PEM certificate"))
}

func TestIronicsEntryMayHaveNoKeystoneOrNoProject(t *testing.T) {
	g := NewWithT(t)
	read := func(entry string) (Credentials, error) {
		return ParseIronicCredentials(Source{CloudsYAML: []byte("clouds: {c: {" + entry + "}}"), Cloud: "c"})
	}
	const url = `"https://ironic.example:6385"`
	basic, err := read("auth_type: http_basic, auth: {endpoint: " + url + ", username: u, password: 007}")
	g.Expect(basic.Login, err).To(Equal(Login{User: Ref{Name: "u"}, Password: NewSecret("007")}))
	for _, key := range []string{"endpoint", "endpoint_override", "baremetal_endpoint_override"} {
		g.Expect(read("auth_type: http_basic, username: u, password: 007, "+key+": "+url)).To(Equal(basic), key)
	}
	g.Expect(read("auth_type: none")).Error().To(MatchError(ContainSubstring("endpoint is missing")))
	g.Expect(read("auth_type: http_basic, endpoint: " + url)).Error().
		To(MatchError(ContainSubstring("needs auth.username and auth.password")))

	system, err := read("auth: {auth_url: " + url + ", username: u, password: p, system_scope: all}")
	g.Expect(system.Login.System, err).To(BeTrue())
	g.Expect(parse(edited("project_name: shop", "system_scope: all"))).Error().To(HaveOccurred(), "a server needs a project")
}
