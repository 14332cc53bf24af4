// Package config reads a cloud's credentials and endpoints from a clouds.yaml, as openstacksdk does.
// It makes no call, opens no file and reads no environment variable. Its errors never quote a secret.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Source is what a credential Secret holds, and which part of it is meant.
type Source struct {
	CloudsYAML, SecureYAML, CACert []byte
	// Cloud names the entry. Region, if set, replaces the entry's own.
	Cloud, Region string
}

// Format keeps the files out of logs, whatever the verb.
func (s Source) Format(to fmt.State, _ rune) {
	_, _ = fmt.Fprintf(to, "cloud %q of a clouds.yaml", s.Cloud)
}

// SourceIn finds the files among the keys of a Secret.
func SourceIn(data map[string][]byte) (Source, error) {
	first := func(keys ...string) []byte {
		if i := slices.IndexFunc(keys, func(key string) bool { return len(data[key]) > 0 }); i >= 0 {
			return data[keys[i]]
		}
		return nil
	}
	source := Source{
		CloudsYAML: first("clouds.yaml", "clouds.yml"), SecureYAML: first("secure.yaml", "secure.yml"), CACert: first("cacert", "ca.crt"),
	}
	if source.CloudsYAML == nil {
		return source, fmt.Errorf("the key clouds.yaml is missing or empty; it has the keys [%s]",
			strings.Join(slices.Sorted(maps.Keys(data)), ", "))
	}
	return source, nil
}

// Credentials say how to reach one project in one region. Equal credentials share a session.
type Credentials struct {
	// AuthURL is empty for an Ironic that has no Keystone.
	AuthURL   string
	Login     Login
	Region    string
	Endpoints [ServiceCount]EndpointChoice
	Insecure  bool
	CACert    string
}

// String names the Keystone alone.
func (c Credentials) String() string { return "credentials for " + c.AuthURL }

// Keystone is what a service needs to check the tokens of the same cloud.
type Keystone struct {
	AuthURL, Region, Interface, CACert string
	Insecure                           bool
}

// Keystone returns the part of the credentials that is no secret.
func (c Credentials) Keystone() Keystone {
	return Keystone{strings.TrimSuffix(c.AuthURL, "/"), c.Region, c.Endpoints[Identity].Visibility, c.CACert, c.Insecure}
}

// Login is who logs in to what. An application credential replaces the password and the project.
type Login struct {
	User, UserDomain       Ref
	Password               Secret
	Project, ProjectDomain Ref
	Application            Ref
	ApplicationSecret      Secret
	TrustID                string
	// System asks for a token with the system scope, not a project's.
	System bool
}

// Ref is how Keystone refers to a thing.
type Ref struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

// EndpointChoice says where a service is: at a given URL, or else at an interface in the catalog.
type EndpointChoice struct {
	// Override is a URL that replaces the catalog's.
	Override string
	// Visibility is the interface: public, internal or admin.
	Visibility string
	// ServiceType, if set, replaces the service's usual types.
	ServiceType string
}

// ParseCredentials reads one entry of a clouds.yaml. It opens no path that the file names.
func ParseCredentials(source Source) (Credentials, error) { return parseEntry(source, false) }

// ParseIronicCredentials also reads an entry with the system scope, and one for an Ironic that has no Keystone.
func ParseIronicCredentials(source Source) (Credentials, error) { return parseEntry(source, true) }

func parseEntry(source Source, forIronic bool) (Credentials, error) {
	cloud, err := findEntry(source)
	if err != nil {
		return Credentials{}, err
	}
	r := &reader{entry: cloud}
	c := Credentials{Region: r.selectRegion(source.Region)}
	standalone := forIronic && slices.Contains([]string{"none", "noauth", httpBasic}, r.authType())
	if standalone {
		c.Login = r.basicLogin()
	} else {
		c.Login = r.login(forIronic && r.text("system_scope") != "")
		c.AuthURL = r.authURL()
	}
	c.Insecure = !r.flag("verify", true) || r.flag("insecure", false)
	for s := range ServiceCount {
		c.Endpoints[s] = r.endpointChoice(s)
	}
	if address := &c.Endpoints[BareMetal].Override; standalone && *address == "" {
		*address = r.url("endpoint_override", "endpoint")
		if *address == "" {
			r.fail("endpoint is missing: without Keystone there is no catalog to find Ironic in")
		}
	}
	if r.err != nil {
		return Credentials{}, fmt.Errorf("cloud %q: %w", source.Cloud, r.err)
	}
	c.CACert, err = readCA(source.CACert)
	return c, err
}

func findEntry(source Source) (entry, error) {
	clouds, err := readClouds("clouds.yaml", source.CloudsYAML)
	if err != nil {
		return nil, err
	}
	secrets, err := readClouds("secure.yaml", source.SecureYAML)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(secrets)
	maps.Copy(all, clouds)
	if len(all) == 0 {
		return nil, errors.New(`clouds.yaml has no entry under "clouds:"`)
	}
	if _, found := all[source.Cloud]; !found {
		return nil, fmt.Errorf("clouds.yaml has no cloud %q; it has %s", source.Cloud, JoinNames(slices.Sorted(maps.Keys(all))))
	}
	cloud := entry{}
	for _, layer := range []yaml.Node{clouds[source.Cloud], secrets[source.Cloud]} {
		if err := cloud.overlay(layer); err != nil {
			return nil, fmt.Errorf("cloud %q %w", source.Cloud, err)
		}
	}
	return cloud, nil
}

const httpBasic = "http_basic"

func (r *reader) authType() string { return strings.ToLower(r.text("auth_type")) }

// basicLogin is empty for an Ironic that asks for none.
func (r *reader) basicLogin() Login {
	if r.authType() != httpBasic {
		return Login{}
	}
	l := Login{User: Ref{Name: r.text("username")}, Password: NewSecret(r.text("password"))}
	if l.User.Name == "" || l.Password.IsEmpty() {
		r.fail("auth_type http_basic needs auth.username and auth.password")
	}
	return l
}

func (r *reader) login(system bool) Login {
	domain := Ref{r.text("domain_id", "default_domain", "default_domain_id"), r.text("domain_name", "default_domain_name")}
	if r.text("domain_name") != "" {
		domain.ID = r.text("domain_id")
	}
	l := Login{
		User:              Ref{r.text("user_id", "userid"), r.text("username", "user_name")},
		UserDomain:        Ref{r.text("user_domain_id"), r.text("user_domain_name")},
		Project:           Ref{r.text("project_id", "tenant_id"), r.text("project_name", "tenant_name")},
		ProjectDomain:     Ref{r.text("project_domain_id"), r.text("project_domain_name")},
		Application:       Ref{r.text("application_credential_id"), r.text("application_credential_name")},
		Password:          NewSecret(r.text("password")),
		ApplicationSecret: NewSecret(r.text("application_credential_secret")),
		TrustID:           r.text("trust_id"),
		System:            system,
	}
	l.UserDomain = cmp.Or(l.UserDomain, domain, l.ProjectDomain, Ref{ID: "default"})
	l.ProjectDomain = cmp.Or(l.ProjectDomain, domain, l.UserDomain)

	switch authType := r.authType(); {
	case authType == "v3applicationcredential" || authType == "" && l.Application != Ref{}:
		r.checkApplicationCredential(l)
	case authType == "" || authType == "password" || authType == "v3password":
		l.Application, l.ApplicationSecret = Ref{}, Secret{}
		r.checkPassword(l)
	default:
		r.fail("auth_type %q is not supported: use an application credential or a password", authType)
	}
	return l
}

func (r *reader) checkApplicationCredential(l Login) {
	switch {
	case l.Application == Ref{}:
		r.fail("auth.application_credential_id is missing")
	case l.ApplicationSecret.IsEmpty():
		r.fail("auth.application_credential_secret is missing")
	case l.Application.ID == "" && l.User == Ref{}:
		r.fail("auth.application_credential_name needs auth.username or auth.user_id")
	}
}

func (r *reader) checkPassword(l Login) {
	switch {
	case l.Password.IsEmpty() && r.text("token") != "":
		r.fail("auth.token expires, so it is not supported: use an application credential or a password")
	case l.User == Ref{}:
		r.fail("auth.username is missing")
	case l.Password.IsEmpty():
		r.fail("auth.password is missing (Horizon's download leaves it out): add it, there or in secure.yaml")
	case l.Project == Ref{} && l.TrustID == "" && !l.System:
		r.fail("auth.project_id or auth.project_name is missing")
	}
}

func (r *reader) authURL() string {
	address := r.url("auth_url")
	switch profile := r.text("profile", "cloud"); {
	case address == "" && profile != "":
		r.fail("auth.auth_url is missing, and the profile %q is not read: add the URL", profile)
	case address == "":
		r.fail("auth.auth_url is missing")
	}
	// Old files name the v2.0 API, which Keystone has dropped, and some name the login call itself.
	for _, suffix := range []string{"/auth/tokens", "/v2.0", "/v3"} {
		address = strings.TrimSuffix(address, suffix)
	}
	return address + "/v3/"
}

func (r *reader) endpointChoice(s ServiceKind) EndpointChoice {
	var overrides, interfaces, types []string
	for _, serviceType := range Services[s].Types {
		prefix := strings.ReplaceAll(serviceType, "-", "_")
		overrides = append(overrides, prefix+"_endpoint_override", prefix+"_endpoint")
		interfaces = append(interfaces, prefix+"_interface", prefix+"_endpoint_type")
		types = append(types, prefix+"_service_type")
	}
	written := cmp.Or(r.text(append(interfaces, "endpoint_type", "interface")...), "public")
	visibility := strings.TrimSuffix(strings.ToLower(written), "url")
	if !slices.Contains([]string{"public", "internal", "admin"}, visibility) {
		r.fail("interface %q is not public, internal or admin", written)
	}
	return EndpointChoice{Override: r.url(overrides...), Visibility: visibility, ServiceType: r.text(types...)}
}

// url returns the first of the keys that is set, without a closing slash.
func (r *reader) url(keys ...string) string {
	for _, key := range keys {
		address := strings.TrimSpace(r.text(key))
		if address == "" {
			continue
		}
		parsed, err := url.Parse(ExpandProject(address, "project"))
		if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" ||
			parsed.User != nil || strings.ContainsAny(address, "?#") {
			r.fail("%s must be an http or https URL with no user, query or fragment", key)
		}
		return strings.TrimRight(address, "/")
	}
	return ""
}

// JoinNames lists names for a message: the first 20 in quotes, or "none".
func JoinNames(names []string) string {
	const shown = 20
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
