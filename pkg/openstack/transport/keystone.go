package transport

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"k8s.io/klog/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// A refused password is retried with a long backoff, because Keystone may lock the account.
	firstLoginBackoff, maxLoginBackoff = 30 * time.Second, 5 * time.Minute
	// A token that is refused this soon after it was issued would fare no better if it were renewed.
	minTokenAge = 2 * time.Second
	// A catalog that lacks a service is fetched again at this age.
	minCatalogAge = time.Minute
)

// token is the result of a login.
type token struct {
	value           config.Secret
	projectID       string
	catalog         Catalog
	issued, renewAt time.Time
}

// keystone is a client's token cache.
type keystone struct {
	client *gophercloud.ServiceClient
	login  config.Login
	memory *budget.Account

	mu      sync.Mutex
	current *token
	// catalogSize is what memory counts for the latest catalog.
	catalogSize int64
	// refusals counts the logins that were refused in a row. The last refusal is returned until retryAt.
	refusals int
	refusal  error
	retryAt  time.Time
}

func newKeystone(c config.Credentials, breaker *circuitBreaker, memory *budget.Account) *keystone {
	return &keystone{login: c.Login, memory: memory, client: newServiceClient(c.AuthURL, breaker.at(c.AuthURL))}
}

func isLogin(request *http.Request) bool {
	return request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, "/auth/tokens")
}

// token returns the cached token, and logs in if there is none or it is due for renewal.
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
	logger := klog.FromContext(ctx).V(1)
	if err == nil {
		logger.Info("Logged in", "url", k.client.Endpoint, "project", Brief(fresh.projectID), "renewAt", fresh.renewAt)
		k.current, k.refusals = fresh, 0
		return fresh, nil
	}
	logger.Info("Login failed", "err", err)
	failure, _ := errors.AsType[*Error](err)
	switch {
	case failure.Kind != Unavailable:
		k.refusals++
		k.current, k.refusal = nil, Unauthorized.Errorf("%s", failure.Message)
		k.retryAt = time.Now().Add(poll.Backoff(firstLoginBackoff, maxLoginBackoff, k.refusals))
		return nil, k.refusal
	case k.current != nil:
		// The old token has some life left, which may outlast Keystone's outage.
		k.current.renewAt = time.Now().Add(firstLoginBackoff)
		return k.current, nil
	}
	// This is not uncertain: whatever became of the login, the request that waited for it was not sent.
	return nil, &Error{Kind: Unavailable, Message: failure.Message, Excessive: failure.Excessive}
}

// invalidate drops a token that did not serve, unless it is too new, and reports whether the next will be another.
// Nil stands for the cached token.
func (k *keystone) invalidate(used *token, minAge time.Duration) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current == nil || used != nil && used != k.current {
		return true
	}
	if time.Since(k.current.issued) < minAge {
		return false
	}
	k.current = nil
	return true
}

// logIn posts gophercloud's request itself. tokens.Create would keep a copy of the whole reply that no budget counts.
func (k *keystone) logIn(ctx context.Context) (*token, error) {
	doing, options := "logging in at "+k.client.Endpoint, AuthOptions(k.login)
	scope, badScope := options.ToTokenV3ScopeMap()
	request, badIdentity := options.ToTokenV3CreateMap(scope)
	if err := errors.Join(badScope, badIdentity); err != nil {
		return nil, explain("Keystone", doing, err, false)
	}
	var answer struct {
		Token struct {
			IssuedAt  time.Time  `json:"issued_at"`
			ExpiresAt time.Time  `json:"expires_at"`
			Project   config.Ref `json:"project"`
			Catalog   Catalog    `json:"catalog"`
		} `json:"token"`
	}
	address := k.client.ServiceURL("auth", "tokens")
	accepted := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK, http.StatusCreated}}
	reply, err := k.client.Post(ctx, address, request, &answer, accepted) //nolint:bodyclose // gophercloud closes it.
	size := budget.SizeOf(answer)
	if err == nil {
		err = k.memory.Add(size - k.catalogSize)
	}
	if err != nil {
		return nil, explain("Keystone", doing, err, true)
	}
	k.catalogSize = size
	issued, value := answer.Token, config.NewSecret(reply.Header.Get("X-Subject-Token"))
	if value.IsEmpty() || issued.Project.ID == "" && !k.login.System {
		return nil, Unauthorized.Errorf("%s gave no token for a project", doing)
	}
	// The lifetime is taken by Keystone's clock alone, which may differ from ours.
	lifetime := time.Hour
	if !issued.IssuedAt.IsZero() && issued.ExpiresAt.After(issued.IssuedAt) {
		lifetime = issued.ExpiresAt.Sub(issued.IssuedAt)
	}
	now := time.Now()
	return &token{value: value, projectID: issued.Project.ID, catalog: issued.Catalog, issued: now, renewAt: now.Add(lifetime * 3 / 4)}, nil
}

// AuthOptions returns a login as gophercloud takes it. Files often have a name or a domain beside an ID, which it would refuse.
func AuthOptions(l config.Login) (o tokens.AuthOptions) {
	// An application credential's ID tells its user.
	if l.Application.ID == "" {
		o.UserID, o.Username, o.DomainID, o.DomainName = idOrName(l.User, l.UserDomain)
	}
	if !l.ApplicationSecret.IsEmpty() {
		// It has its project built in, and Keystone refuses a scope beside it.
		o.ApplicationCredentialID, o.ApplicationCredentialName, _, _ = idOrName(l.Application, config.Ref{})
		o.ApplicationCredentialSecret = l.ApplicationSecret.Reveal()
		return o
	}
	o.Password = l.Password.Reveal()
	switch {
	case l.System:
		o.Scope.System = true
	case l.TrustID != "":
		o.Scope.TrustID = l.TrustID
	default:
		o.Scope.ProjectID, o.Scope.ProjectName, o.Scope.DomainID, o.Scope.DomainName = idOrName(l.Project, l.ProjectDomain)
	}
	return o
}

// idOrName keeps the ID alone, or else the name with one of its domain's ID and name.
func idOrName(ref, domain config.Ref) (id, name, domainID, domainName string) {
	switch {
	case ref.ID != "":
		return ref.ID, "", "", ""
	case domain.ID != "":
		return "", ref.Name, domain.ID, ""
	}
	return "", ref.Name, "", domain.Name
}
