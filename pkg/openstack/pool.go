package openstack

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/poll"
)

// ObjectRef is an object that uses a session.
type ObjectRef struct {
	Kind, Namespace, Name string
}

// budgetPerObject is what each object adds to its session's budget, as one project can have many sessions.
const budgetPerObject = 64 << 10

// Access is credentials with the tenant whose budget the cloud's replies draw on.
type Access struct {
	config.Credentials
	Tenant budget.Tenant
}

// Pool shares sessions among objects with equal access, and closes those that nobody uses.
type Pool struct {
	mu       sync.Mutex
	sessions map[Access]*pooled
	byObject map[ObjectRef]*pooled
	clouds   map[cloud]*cloudLimits
}

type pooled struct {
	*Session
	access  Access
	objects int
	stop    context.CancelFunc
}

// cloud is the part of the credentials that says which servers are called.
type cloud struct {
	authURL, region string
	endpoints       [config.ServiceCount]config.EndpointChoice
}

func cloudOf(c config.Credentials) cloud { return cloud{c.AuthURL, c.Region, c.Endpoints} }

// cloudLimits is what the sessions of one cloud share, so that its load does not grow with their number.
type cloudLimits struct {
	// sessions is guarded by the pool.
	sessions int
	slots    *semaphore
	outages  transport.Outages
	// activePollers counts those that await a change.
	activePollers atomic.Int32
}

func newCloudLimits() *cloudLimits { return &cloudLimits{slots: newSemaphore()} }

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{sessions: map[Access]*pooled{}, byObject: map[ObjectRef]*pooled{}, clouds: map[cloud]*cloudLimits{}}
}

// Acquire returns the object's session, and releases the one that it had with other credentials. It makes no call:
// a new session logs in by itself. Wake is called when something that the object waits for changes, and must not block.
func (p *Pool) Acquire(object ObjectRef, access Access, wake func()) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	if current := p.byObject[object]; current != nil && current.access == access {
		return current.Session
	}
	p.release(object)
	session := p.sessions[access]
	if session == nil {
		session = p.open(access)
	}
	session.objects++
	session.budget.Extend(budgetPerObject)
	session.watcher.subscribe(object, wake)
	p.byObject[object] = session
	return session.Session
}

func (p *Pool) open(access Access) *pooled {
	shared := p.clouds[cloudOf(access.Credentials)]
	if shared == nil {
		shared = newCloudLimits()
		p.clouds[cloudOf(access.Credentials)] = shared
	}
	shared.sessions++
	ctx, stop := poll.NewContext("openstack", "keystone", access.AuthURL, "region", access.Region)
	session := &pooled{Session: newSession(access.Credentials, shared, budget.Of(access.Tenant)), access: access, stop: stop}
	p.sessions[access] = session
	go session.watcher.run(ctx)
	return session
}

// RealmOf returns where an object's session has logged in. It is zero for one that has none.
func (p *Pool) RealmOf(object ObjectRef) Realm {
	p.mu.Lock()
	defer p.mu.Unlock()
	if session := p.byObject[object]; session != nil {
		return session.Realm()
	}
	return Realm{}
}

// Release gives up the object's session, if it has one.
func (p *Pool) Release(object ObjectRef) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.release(object)
}

func (p *Pool) release(object ObjectRef) {
	session := p.byObject[object]
	if session == nil {
		return
	}
	delete(p.byObject, object)
	session.watcher.unsubscribe(object)
	session.limits.slots.forget(object)
	session.budget.Extend(-budgetPerObject)
	session.objects--
	if session.objects > 0 {
		return
	}
	session.stop()
	session.memory.Close()
	session.client.Close()
	delete(p.sessions, session.access)
	session.limits.sessions--
	if session.limits.sessions == 0 {
		delete(p.clouds, cloudOf(session.credentials))
	}
}
