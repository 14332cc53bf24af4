// Package openstack makes, finds and watches the resources of a cloud, with one file for each. Objects with equal credentials
// share a Session, which polls their project in bulk. It knows nothing of the Kubernetes API server.
package openstack

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Session is the client of one project in one region, shared by all who have equal credentials.
type Session struct {
	credentials config.Credentials
	client      *transport.Client
	limits      *cloudLimits
	budget      *budget.Budget
	// memory counts the catalog and the caches.
	memory  *budget.Account
	lookups lookups
	watcher *watcher

	mu sync.Mutex
	// crossZoneRefused is when Nova last refused to attach a volume of another zone.
	crossZoneRefused time.Time
}

// ProjectScope is where a session's resources live.
type ProjectScope = transport.ProjectScope

func newSession(c config.Credentials, limits *cloudLimits, tenant *budget.Budget) *Session {
	s := &Session{credentials: c, limits: limits, budget: tenant, memory: tenant.Open()}
	s.client = transport.NewClient(c, transport.Options{Outages: &limits.outages, Budget: tenant, Cache: s.memory})
	s.lookups.memory = s.memory
	s.watcher = newWatcher(s)
	return s
}

// ProjectScope returns the session's project and region. They are known once Health has returned nil.
func (s *Session) ProjectScope() ProjectScope { return s.client.ProjectScope() }

// Realm is a project of one Keystone. A project's ID alone proves nothing, as anyone can run a Keystone that names it.
type Realm struct {
	authURL, projectID string
}

// Realm returns where the session has logged in.
func (s *Session) Realm() Realm { return Realm{s.credentials.AuthURL, s.ProjectScope().ProjectID} }

func (s *Session) call(ctx context.Context, service config.ServiceKind, doing string, send func(*gophercloud.ServiceClient) error) error {
	return s.client.Call(ctx, service, doing, send)
}

// request sends one request, whose reply it returns.
type request = func(*gophercloud.ServiceClient) gophercloud.Result

// readReply sends a request, and decodes one member of its reply.
func readReply[T any](ctx context.Context, s *Session, service config.ServiceKind, doing, key string, send request) (value T, err error) {
	err = s.call(ctx, service, doing, func(client *gophercloud.ServiceClient) error {
		var members map[string]json.RawMessage
		if err := send(client).ExtractInto(&members); err != nil {
			return err
		}
		if members[key] == nil {
			return transport.BadReplyError("it has no " + key)
		}
		if err := json.Unmarshal(members[key], &value); err != nil {
			return err
		}
		// So a create whose reply names nothing counts as lost.
		if resource, ok := any(value).(Collected); ok && resource.Shared().ID == "" {
			return transport.BadReplyError("it has no ID")
		}
		return nil
	})
	return value, err
}

// get is the request for what is at a path. Unlike gophercloud's, it keeps the order of the reply's members.
func get(ctx context.Context, path string) request {
	return func(client *gophercloud.ServiceClient) gophercloud.Result {
		var body json.RawMessage
		_, err := client.Get(ctx, client.ServiceURL(path), &body, nil) //nolint:bodyclose // gophercloud closes it.
		return gophercloud.Result{Body: body, Err: err}
	}
}

// create sends a create request, and returns the ID in the given member of the reply.
func (s *Session) create(ctx context.Context, service config.ServiceKind, key, what string, send request) (string, error) {
	created, err := readReply[Common](ctx, s, service, "creating "+what, key, send)
	return created.ID, err
}
