package openstack

import (
	"context"
	"sync"
	"sync/atomic"
)

// Holder is an object that uses a session.
type Holder struct {
	Kind, Namespace, Name string
}

// Pool shares sessions among holders with equal credentials, and closes those that nobody holds.
type Pool struct {
	mu       sync.Mutex
	sessions map[Credentials]*pooled
	held     map[Holder]*pooled
	clouds   map[cloud]*commons
}

type pooled struct {
	*Session
	holders int
	stop    context.CancelFunc
}

// cloud is the part of the credentials that says which servers are called.
type cloud struct {
	authURL, region string
	endpoints       [serviceCount]endpointChoice
}

func (c Credentials) cloud() cloud { return cloud{c.authURL, c.region, c.endpoints} }

// commons is what the sessions of one cloud share, so that its load does not grow with their number.
type commons struct {
	// sessions is guarded by the pool.
	sessions int
	gate     gate
	outages  [serviceCount]outage
	// eager counts the pollers that await a change.
	eager atomic.Int32
}

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{sessions: map[Credentials]*pooled{}, held: map[Holder]*pooled{}, clouds: map[cloud]*commons{}}
}

// Acquire returns the holder's session, and lets go of the one that it had with other credentials. It makes no call:
// a new session logs in by itself. Wake is called when something that the holder waits for changes, and must not block.
func (p *Pool) Acquire(holder Holder, credentials Credentials, wake func()) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	if current := p.held[holder]; current != nil && current.credentials == credentials {
		return current.Session
	}
	p.release(holder)
	session := p.sessions[credentials]
	if session == nil {
		session = p.open(credentials)
	}
	session.holders++
	session.watcher.subscribe(holder, wake)
	p.held[holder] = session
	return session.Session
}

func (p *Pool) open(credentials Credentials) *pooled {
	shared := p.clouds[credentials.cloud()]
	if shared == nil {
		shared = &commons{}
		p.clouds[credentials.cloud()] = shared
	}
	shared.sessions++
	// A session outlives the call that opens it.
	ctx, stop := context.WithCancel(context.Background())
	session := &pooled{Session: newSession(credentials, shared), stop: stop}
	p.sessions[credentials] = session
	go session.watcher.run(ctx)
	return session
}

// Release lets go of the holder's session, if it has one.
func (p *Pool) Release(holder Holder) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.release(holder)
}

func (p *Pool) release(holder Holder) {
	session := p.held[holder]
	if session == nil {
		return
	}
	delete(p.held, holder)
	session.watcher.unsubscribe(holder)
	session.commons.gate.forget(holder)
	if session.holders--; session.holders > 0 {
		return
	}
	session.stop()
	session.transport.CloseIdleConnections()
	delete(p.sessions, session.credentials)
	if session.commons.sessions--; session.commons.sessions == 0 {
		delete(p.clouds, session.credentials.cloud())
	}
}
