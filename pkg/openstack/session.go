package openstack

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Session is the way to one project in one region, shared by all who have equal credentials.
type Session struct {
	credentials config.Credentials
	transport   leader.Transport
	keystone    *keystone
	commons     *cloudLimits
	budget      *budget.Budget
	// kept counts the catalog, the look-ups and the sightings.
	kept    *budget.Account
	lookups lookups
	watcher *watcher

	mu     sync.Mutex
	pacers [config.ServiceCount]*circuitBreaker
	place  ProjectScope
	// crossZoneRefused is when Nova last refused to attach a volume of another zone.
	crossZoneRefused time.Time
}

// ProjectScope is where a session's resources live.
type ProjectScope struct {
	ProjectID, Region string
}

func newSession(c config.Credentials, shared *cloudLimits, memory *budget.Budget) *Session {
	s := &Session{credentials: c, transport: newTransport(c), commons: shared, budget: memory, kept: memory.Open()}
	metered := memory.Meter(s.transport)
	s.keystone = newKeystone(c, metered, &shared.outages[config.Identity], s.kept)
	s.lookups.kept = s.kept
	for each := range config.ServiceCount {
		s.pacers[each] = newCircuitBreaker(each, metered, &shared.outages[each])
	}
	s.watcher = newWatcher(s)
	return s
}

// ProjectScope returns the session's project and region. They are known once Health has returned nil.
func (s *Session) ProjectScope() ProjectScope {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.place
}

// Realm is a project of one Keystone. A project's ID alone proves nothing, as anyone can run a Keystone that names it.
type Realm struct {
	authURL, projectID string
}

// Realm returns where the session has logged in.
func (s *Session) Realm() Realm { return Realm{s.credentials.AuthURL, s.ProjectScope().ProjectID} }

// client returns a client for a service, at the address in the latest catalog.
func (s *Session) client(ctx context.Context, which config.ServiceKind) (*gophercloud.ServiceClient, error) {
	current, err := s.keystone.token(ctx)
	if err != nil {
		return nil, err
	}
	root, err := s.root(current, which)
	if err != nil {
		s.keystone.reject(current, youngCatalog)
		return nil, err
	}
	client := newClient(root, bearer{s.keystone, paced{s.pacers[which], root}})
	client.Type, client.Microversion = config.Services[which].Types[0], config.Services[which].Microversion
	return client, nil
}

func (s *Session) root(current *token, which config.ServiceKind) (string, error) {
	place, err := s.locate(current)
	if err != nil {
		return "", err
	}
	choice := s.credentials.Endpoints[which]
	address := choice.Override
	if address == "" {
		address, _, err = current.catalog.find(which, choice, place.Region)
		if err != nil {
			return "", err
		}
	}
	return versioned(which, address, place.ProjectID)
}

// locate fixes the session's place at its first login. Without a region in the credentials, it is that of the only Nova.
func (s *Session) locate(current *token) (ProjectScope, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.place.ProjectID == current.projectID {
		return s.place, nil
	}
	if s.place.ProjectID != "" {
		return ProjectScope{}, &transport.Error{Kind: transport.Unauthorized, Message: "the credentials led to project " + s.place.ProjectID +
			" and now lead to " + current.projectID + ": set project_id"}
	}
	region := s.credentials.Region
	if choice := s.credentials.Endpoints[config.Compute]; region == "" {
		var err error
		_, region, err = current.catalog.find(config.Compute, choice, "")
		if err != nil && choice.Override == "" {
			return ProjectScope{}, err
		}
	}
	s.place = ProjectScope{ProjectID: current.projectID, Region: region}
	return s.place, nil
}

// call runs a request against a service, and explains its failure in terms of what it was doing.
func (s *Session) call(ctx context.Context, which config.ServiceKind, doing string, request func(*gophercloud.ServiceClient) error) error {
	client, err := s.client(ctx, which)
	if err != nil {
		return err
	}
	return explain(config.Services[which].Name, doing, request(client))
}

// create sends a create request, and returns the ID in the given member of the reply. A reply without one counts as lost.
func (s *Session) create(ctx context.Context, which config.ServiceKind, key, what string, request func(*gophercloud.ServiceClient) gophercloud.Result) (string, error) {
	var created config.Ref
	err := s.call(ctx, which, "creating "+what, func(client *gophercloud.ServiceClient) error {
		if err := request(client).ExtractIntoStructPtr(&created, key); err != nil || created.ID != "" {
			return err
		}
		return errors.New("the reply has no ID")
	})
	return created.ID, err
}
