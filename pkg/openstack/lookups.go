package openstack

import (
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/ironstack/ironstack/pkg/budget"
)

const (
	// lookupLifetime is how long a name keeps its meaning, and missLifetime how long it keeps having none.
	lookupLifetime, missLifetime = time.Minute, 5 * time.Second
	quotaLifetime                = 5 * time.Second
)

// lookups caches and merges a session's reads of what seldom changes.
type lookups struct {
	flights singleflight.Group
	memory  *budget.Account
	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	value   any
	err     error
	expires time.Time
	size    int64
}

// cached returns what fetch returned for the key within the lifetime. Failures are kept too, but briefly.
func cached[T any](s *Session, key string, lifetime time.Duration, fetch func() (T, error)) (T, error) {
	l := &s.lookups
	shared, err, _ := l.flights.Do(key, func() (any, error) {
		if known, found := l.get(key); found {
			return known.value, known.err
		}
		value, err := fetch()
		if err != nil {
			lifetime = missLifetime
		}
		l.put(key, answer{value, err, time.Now().Add(lifetime), budget.SizeOf(value) + budget.SizeOf(key)})
		return value, err
	})
	value, _ := shared.(T)
	return value, err
}

func (l *lookups) get(key string) (answer, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.answers[key]
	return known, time.Now().Before(known.expires)
}

func (l *lookups) put(key string, fresh answer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.answers == nil {
		l.answers = map[string]answer{}
	}
	l.drop(func(other string, old answer) bool { return other == key || time.Now().After(old.expires) })
	// An answer that there is no room for is asked for again.
	if l.memory.Add(fresh.size) == nil {
		l.answers[key] = fresh
	}
}

func (l *lookups) drop(picks func(key string, old answer) bool) {
	for key, old := range l.answers {
		if picks(key, old) {
			_ = l.memory.Add(-old.size)
			delete(l.answers, key)
		}
	}
}

// ForgetLookups empties the cache, after a refusal that a stale answer may have caused.
func (s *Session) ForgetLookups() {
	s.lookups.mu.Lock()
	defer s.lookups.mu.Unlock()
	s.lookups.drop(func(string, answer) bool { return true })
}
