package openstack

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/internal/budget"
	"github.com/ironstack/ironstack/internal/leader"
)

// Session is the way to one project in one region, shared by all who have equal credentials.
type Session struct {
	credentials Credentials
	transport   leader.Transport
	keystone    *keystone
	commons     *commons
	budget      *budget.Budget
	// kept counts the catalog, the look-ups and the sightings.
	kept    *budget.Account
	lookups lookups
	watcher *watcher

	mu     sync.Mutex
	pacers [serviceCount]*pacer
	place  Place
	// crossZoneRefused is when Nova last refused to attach a volume of another zone.
	crossZoneRefused time.Time
}

// Place is where a session's resources live.
type Place struct {
	ProjectID, Region string
}

func newSession(c Credentials, shared *commons, memory *budget.Budget) *Session {
	s := &Session{credentials: c, transport: newTransport(c), commons: shared, budget: memory, kept: memory.Open()}
	metered := memory.Meter(s.transport)
	s.keystone = newKeystone(c, metered, &shared.outages[identity], s.kept)
	s.lookups.kept = s.kept
	for each := range serviceCount {
		s.pacers[each] = newPacer(each, metered, &shared.outages[each])
	}
	s.watcher = newWatcher(s)
	return s
}

// Place returns the session's project and region. They are known once Health has returned nil.
func (s *Session) Place() Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.place
}

// Realm is a project of one Keystone. A project's ID alone proves nothing, as anyone can run a Keystone that names it.
type Realm struct {
	authURL, projectID string
}

// Realm returns where the session has logged in.
func (s *Session) Realm() Realm { return Realm{s.credentials.authURL, s.Place().ProjectID} }

// client returns a client for a service, at the address in the latest catalog.
func (s *Session) client(ctx context.Context, which service) (*gophercloud.ServiceClient, error) {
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
	client.Type, client.Microversion = services[which].types[0], services[which].microversion
	return client, nil
}

func (s *Session) root(current *token, which service) (string, error) {
	place, err := s.locate(current)
	if err != nil {
		return "", err
	}
	choice := s.credentials.endpoints[which]
	address := choice.override
	if address == "" {
		if address, _, err = current.catalog.find(which, choice, place.Region); err != nil {
			return "", err
		}
	}
	return versioned(which, address, place.ProjectID)
}

// locate fixes the session's place at its first login. Without a region in the credentials, it is that of the only Nova.
func (s *Session) locate(current *token) (Place, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.place.ProjectID == current.projectID {
		return s.place, nil
	}
	if s.place.ProjectID != "" {
		return Place{}, &Error{Kind: Unauthorized, Message: "the credentials led to project " + s.place.ProjectID +
			" and now lead to " + current.projectID + ": set project_id"}
	}
	region := s.credentials.region
	if choice := s.credentials.endpoints[compute]; region == "" {
		var err error
		if _, region, err = current.catalog.find(compute, choice, ""); err != nil && choice.override == "" {
			return Place{}, err
		}
	}
	s.place = Place{ProjectID: current.projectID, Region: region}
	return s.place, nil
}

// call runs a request against a service, and explains its failure in terms of what it was doing.
func (s *Session) call(ctx context.Context, which service, doing string, request func(*gophercloud.ServiceClient) error) error {
	client, err := s.client(ctx, which)
	if err != nil {
		return err
	}
	return explain(services[which].name, doing, request(client))
}

// create sends a create request, and returns the ID in the given member of the reply. A reply without one counts as lost.
func (s *Session) create(ctx context.Context, which service, key, what string, request func(*gophercloud.ServiceClient) gophercloud.Result) (string, error) {
	var created named
	err := s.call(ctx, which, "creating "+what, func(client *gophercloud.ServiceClient) error {
		if err := request(client).ExtractIntoStructPtr(&created, key); err != nil || created.ID != "" {
			return err
		}
		return errors.New("the reply has no ID")
	})
	return created.ID, err
}
