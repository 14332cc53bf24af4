package openstack

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const (
	// A refused password is tried seldom, because Keystone may lock the account.
	firstLoginPause, longestLoginPause = 30 * time.Second, 5 * time.Minute
	// A token that is refused this soon after it was issued would fare no better if it were renewed.
	youngToken = 2 * time.Second
	// A catalog that lacks a service is fetched again at this age.
	youngCatalog = time.Minute
)

// token is the result of a login.
type token struct {
	value           string
	projectID       string
	catalog         catalog
	issued, renewAt time.Time
}

// keystone keeps one token fresh for all who share a session.
type keystone struct {
	client *gophercloud.ServiceClient
	login  config.Login
	kept   *budget.Account

	mu      sync.Mutex
	current *token
	// catalogSize is what kept counts for the latest catalog.
	catalogSize int64
	refusal     error
	retryAt     time.Time
	pause       time.Duration
}

func newKeystone(c config.Credentials, transport http.RoundTripper, shared *outage, kept *budget.Account) *keystone {
	return &keystone{login: c.Login, kept: kept, client: newClient(c.AuthURL, paced{newCircuitBreaker(config.Identity, transport, shared), c.AuthURL})}
}

func isLogin(request *http.Request) bool {
	return request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, "/auth/tokens")
}

func (k *keystone) token(ctx context.Context) (*token, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current != nil && time.Now().Before(k.current.renewAt) {
		return k.current, nil
	}
	if time.Now().Before(k.retryAt) {
		return nil, k.refusal
	}
	fresh, err := k.logIn(ctx)
	if err == nil {
		k.current, k.pause = fresh, 0
		return fresh, nil
	}
	failure, _ := errors.AsType[*transport.Error](err)
	// Whatever became of the login, the request that waited for it was not sent.
	k.refusal = &transport.Error{Kind: failure.Kind, Message: failure.Message, Excessive: failure.Excessive}
	if failure.Kind != transport.Unavailable {
		k.current = nil
		k.refusal = &transport.Error{Kind: transport.Unauthorized, Message: failure.Message}
		k.pause = min(max(2*k.pause, firstLoginPause), longestLoginPause)
		k.retryAt = time.Now().Add(k.pause)
	} else if k.current != nil {
		// The old token has some life left, which may outlast Keystone's outage.
		k.current.renewAt = time.Now().Add(firstLoginPause)
		return k.current, nil
	}
	return nil, k.refusal
}

// reject drops a token that did not serve, unless it is young, and reports whether the next will be another.
func (k *keystone) reject(refused *token, young time.Duration) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current != refused {
		return true
	}
	if time.Since(refused.issued) < young {
		return false
	}
	k.current = nil
	return true
}

func (k *keystone) logIn(ctx context.Context) (*token, error) {
	var answer struct {
		Token struct {
			IssuedAt  time.Time  `json:"issued_at"`
			ExpiresAt time.Time  `json:"expires_at"`
			Project   config.Ref `json:"project"`
			Catalog   catalog    `json:"catalog"`
		} `json:"token"`
	}
	reply, err := k.client.Post(ctx, k.client.ServiceURL("auth", "tokens"), newLoginRequest(k.login), &answer, //nolint:bodyclose // gophercloud closes it.
		&gophercloud.RequestOpts{OkCodes: []int{http.StatusOK, http.StatusCreated}})
	size := budget.SizeOf(answer)
	if err == nil {
		err = k.kept.Add(size - k.catalogSize)
	}
	if err != nil {
		return nil, explain("Keystone", "logging in at "+k.client.Endpoint, err)
	}
	k.catalogSize = size
	issued := answer.Token
	value := reply.Header.Get("X-Subject-Token")
	if value == "" || issued.Project.ID == "" && !k.login.System {
		return nil, &transport.Error{Kind: transport.Unauthorized, Message: "logging in at " + k.client.Endpoint + " gave no token for a project"}
	}
	// The lifetime is taken by Keystone's clock alone, which may differ from ours.
	lifetime := time.Hour
	if !issued.IssuedAt.IsZero() && issued.ExpiresAt.After(issued.IssuedAt) {
		lifetime = issued.ExpiresAt.Sub(issued.IssuedAt)
	}
	now := time.Now()
	return &token{value: value, projectID: issued.Project.ID, catalog: issued.Catalog, issued: now, renewAt: now.Add(lifetime * 3 / 4)}, nil
}

type loginRequest struct {
	Auth struct {
		Identity struct {
			Methods  []string `json:"methods"`
			Password struct {
				User subject `json:"user"`
			} `json:"password,omitzero"`
			Application struct {
				config.Ref
				User   subject `json:"user,omitzero"`
				Secret string  `json:"secret"`
			} `json:"application_credential,omitzero"`
		} `json:"identity"`
		Scope struct {
			Project subject    `json:"project,omitzero"`
			Trust   config.Ref `json:"OS-TRUST:trust,omitzero"`
			System  struct {
				All bool `json:"all"`
			} `json:"system,omitzero"`
		} `json:"scope,omitzero"`
	} `json:"auth"`
}

// subject is a user or a project.
type subject struct {
	config.Ref
	Domain   config.Ref `json:"domain,omitzero"`
	Password string     `json:"password,omitempty"`
}

// preferID drops the name beside an ID: files often have both, and Keystone wants one.
func preferID(n config.Ref) config.Ref {
	if n.ID != "" {
		return config.Ref{ID: n.ID}
	}
	return n
}

func subjectIn(n, domain config.Ref) subject {
	if n.ID != "" {
		return subject{Ref: preferID(n)}
	}
	return subject{Ref: n, Domain: preferID(domain)}
}

func newLoginRequest(l config.Login) loginRequest {
	var request loginRequest
	identity, scope := &request.Auth.Identity, &request.Auth.Scope
	if l.ApplicationSecret != "" {
		// An application credential has its project built in, and Keystone refuses a scope beside it.
		identity.Methods = []string{"application_credential"}
		identity.Application.Ref, identity.Application.Secret = preferID(l.Application), l.ApplicationSecret
		if l.Application.ID == "" {
			identity.Application.User = subjectIn(l.User, l.UserDomain)
		}
		return request
	}
	identity.Methods = []string{"password"}
	identity.Password.User = subjectIn(l.User, l.UserDomain)
	identity.Password.User.Password = l.Password
	if l.System {
		scope.System.All = true
	} else if l.TrustID != "" {
		scope.Trust.ID = l.TrustID
	} else {
		scope.Project = subjectIn(l.Project, l.ProjectDomain)
	}
	return request
}
