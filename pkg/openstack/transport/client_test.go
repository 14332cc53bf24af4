package transport

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// clientOf returns a client of a cloud whose Nova is the handler, and the body of its latest login.
func clientOf(t *testing.T, auth string, nova http.HandlerFunc) (client *Client, login *[]byte) {
	t.Helper()
	login = new([]byte)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLogin(r) {
			nova(w, r)
			return
		}
		*login, _ = io.ReadAll(r.Body)
		w.Header().Set("X-Subject-Token", "canary-token")
		_, _ = io.WriteString(w, `{"token": {"project": {"id": "project"}}}`)
	}))
	t.Cleanup(server.Close)
	file := "clouds: {c: {auth_url: '" + server.URL + "', compute_endpoint_override: '" + server.URL + "', " + auth + "}}"
	credentials, err := config.ParseIronicCredentials(config.Source{CloudsYAML: []byte(file), Cloud: "c"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return NewClient(credentials, Options{}), login
}

const plainLogin = "username: u, password: canary, project_name: p"

func TestLoginNamesEachThingOnce(t *testing.T) {
	password := func(user, scope string) string {
		return `{"identity": {"methods": ["password"], "password": {"user": {` + user + `, "password": "canary"}}}, "scope": ` + scope + `}`
	}
	application := func(fields string) string {
		return `{"identity": {"methods": ["application_credential"], "application_credential": {` + fields + `, "secret": "s"}}}`
	}
	const (
		byName = `"name": "u", "domain": {"id": "default"}`
		named  = ", application_credential_name: a, application_credential_secret: s"
	)
	for more, want := range map[string]string{
		"": password(byName, `{"project": {"name": "p", "domain": {"id": "default"}}}`),
		", user_domain_name: d, project_domain_name: e": password(
			`"name": "u", "domain": {"name": "d"}`, `{"project": {"name": "p", "domain": {"name": "e"}}}`),
		", project_id: 1, user_domain_id: 2, user_domain_name: d": password(
			`"name": "u", "domain": {"id": "2"}`, `{"project": {"id": "1"}}`),
		", user_id: 3, user_domain_name: d, trust_id: t": password(`"id": "3"`, `{"OS-TRUST:trust": {"id": "t"}}`),
		", system_scope: all":                            password(byName, `{"system": {"all": true}}`),
		named:                                            application(`"name": "a", "user": {` + byName + `}`),
		named + ", user_id: 3":                           application(`"name": "a", "user": {"id": "3"}`),
		named + ", application_credential_id: 4":         application(`"id": "4"`),
	} {
		g := NewWithT(t)
		client, login := clientOf(t, plainLogin+more, nil)
		g.Expect(client.LogIn(t.Context())).To(HaveField("ProjectID", "project"), more)
		g.Expect(*login).To(MatchJSON(`{"auth": `+want+`}`), more)
	}
}

func readServer(ctx context.Context, client *Client) error {
	var answer struct {
		Server struct {
			Tags     []string          `json:"tags"`
			Power    int8              `json:"power"`
			Created  time.Time         `json:"created"`
			Metadata map[string]string `json:"metadata"`
		} `json:"server"`
	}
	return client.Call(ctx, config.Compute, "reading", func(nova *gophercloud.ServiceClient) error {
		_, err := nova.Get(ctx, nova.ServiceURL("servers", "1?name=canary"), &answer, nil) //nolint:bodyclose // gophercloud closes it.
		return err
	})
}

func TestUnreadableReplyNamesItsCauseAndQuotesNothing(t *testing.T) {
	for body, cause := range map[string]string{
		`{"server": {"tags": "canary"}}`:          "server.tags is a JSON string, where slice is expected",
		`{"server": {"power": 31337}}`:            "server.power is a JSON number, where int8 is expected",
		`{"server": {"metadata": {"canary": 1}}}`: "server.metadata is a JSON number, where string is expected",
		`{"server": {"created": "canary"}}`:       "it has a time in an unknown format",
		`<html>canary`:                            "it is not valid JSON",
		`{"server": {"tags": ["canary`:            "it is empty or cut off",
	} {
		client, _ := clientOf(t, plainLogin, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
		NewWithT(t).Expect(readServer(t.Context(), client)).To(Equal(
			&Error{Kind: Unavailable, Uncertain: true, Message: "reading: the answer of Nova could not be read: " + cause}))
	}
}

func TestReplyThatStallsIsATimeout(t *testing.T) {
	client, _ := clientOf(t, plainLogin, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	NewWithT(t).Expect(readServer(ctx, client)).To(MatchError(HaveSuffix("the request timed out")))
}

func TestRequestThatCannotBeBuiltIsNotUncertain(t *testing.T) {
	client, _ := clientOf(t, plainLogin, nil)
	for cause, send := range map[string]func(*gophercloud.ServiceClient) error{
		"Name is missing": func(nova *gophercloud.ServiceClient) error {
			return servers.Create(t.Context(), nova, servers.CreateOpts{}, nil).Err
		},
		"its URL is not valid": func(nova *gophercloud.ServiceClient) error {
			_, err := nova.Get(t.Context(), nova.Endpoint+"%zcanary", nil, nil) //nolint:bodyclose // There is no reply.
			return err
		},
		"it is not valid": func(nova *gophercloud.ServiceClient) error {
			return servers.Create(t.Context(), nova, servers.CreateOpts{Name: "web", Networks: "canary"}, nil).Err
		},
	} {
		NewWithT(t).Expect(client.Call(t.Context(), config.Compute, "acting", send)).To(Equal(
			&Error{Kind: Refused, Message: "acting: the request to Nova was not sent: " + cause}))
	}
}

func TestDebugLogShowsRequestsAndNoSecret(t *testing.T) {
	g := NewWithT(t)
	var log strings.Builder
	ctx := klog.NewContext(t.Context(), funcr.New(func(_, line string) { log.WriteString(line + "\n") }, funcr.Options{Verbosity: 2}))
	client, _ := clientOf(t, plainLogin, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"a": "canary"}`) })
	g.Expect(readServer(ctx, client)).To(Succeed())
	g.Expect(log.String()).To(And(
		ContainSubstring(`"level"=1 "msg"="Logged in"`),
		MatchRegexp(`"service"="Nova" "method"="GET" "path"="/v2.1/servers/1" "duration"=.* "status"=200`),
		Not(ContainSubstring("canary"))))
}
