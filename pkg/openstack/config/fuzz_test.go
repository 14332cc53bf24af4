package config

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

const plainCloud = "clouds:\n  c:\n    auth:\n      auth_url: https://keystone.example/v3\n      username: " +
	"u\n      project_name: p\n      password: "

// FuzzCloudsYAML checks that what is accepted can be used, and reads alike when Windows has saved it.
func FuzzCloudsYAML(f *testing.F) {
	f.Add([]byte(plainCloud+"007\n"), []byte(nil), "")
	f.Add([]byte(
		plainCloud+"\n    regions: [a, {name: b, values: {interface: internal, compute_endpoint_override: 'http://n/%(project_id)s'}}]"),
		[]byte("clouds: {c: {auth: {password: p}}}"), "b")
	f.Add([]byte("x: &x {auth_url: 'http://k', application_credential_id: i, application_credential_secret: s}\nclouds: {c: {verify: "+
		"no, auth: {<<: *x}}}"), []byte(nil), "")
	f.Add([]byte("clouds: {c: {auth_type: http_basic, auth: {endpoint: 'http://i', username: u, password: p}}}"), []byte(nil), "")
	f.Fuzz(func(t *testing.T, clouds, secure []byte, region string) {
		g, source := NewWithT(t), Source{CloudsYAML: clouds, SecureYAML: secure, Cloud: "c", Region: region}
		parsed, err := ParseIronicCredentials(source)
		if err != nil {
			g.Expect(parsed).To(BeZero())
			return
		}
		addresses := []string{parsed.AuthURL}
		for _, endpoint := range parsed.Endpoints {
			addresses = append(addresses, endpoint.Override)
		}
		g.Expect(strings.Join(addresses, "")).NotTo(BeEmpty())
		for _, address := range addresses {
			if address != "" {
				g.Expect(url.Parse(ExpandProject(address, "p"))).To(And(
					HaveField("Scheme", BeElementOf("http", "https")), HaveField("Host", Not(BeEmpty())), HaveField("User", BeNil()),
					HaveField("RawQuery", "")))
			}
		}
		if utf8.Valid(clouds) && !bytes.ContainsAny(clouds, "\r\uFEFF") {
			source.CloudsYAML = append([]byte("\uFEFF"), bytes.ReplaceAll(clouds, []byte("\n"), []byte("\r\n"))...)
			g.Expect(ParseIronicCredentials(source)).To(Equal(parsed))
		}
	})
}

// FuzzPasswordInCloudsYAML checks that a quoted password arrives whole, and that no error shows a bare one.
func FuzzPasswordInCloudsYAML(f *testing.F) {
	for _, seed := range []string{"", "*", "&", "!", "{", "a: ", "'", "%", "\t#", "é$"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, start string) {
		const canary = "Zq7canary"
		g, password := NewWithT(t), start+canary
		if !utf8.ValidString(password) || strings.ContainsAny(password, "\r\n\u0085\u2028\u2029") {
			return
		}
		g.Expect(ParseCredentials(Source{CloudsYAML: []byte(plainCloud + strconv.QuoteToASCII(password)), Cloud: "c"})).To(
			WithTransform(func(c Credentials) string { return c.Login.Password.Reveal() }, Equal(password)))
		if _, err := ParseCredentials(Source{CloudsYAML: []byte(plainCloud + password), Cloud: "c"}); err != nil {
			g.Expect(err.Error()).NotTo(ContainSubstring(canary))
		}
	})
}
