// Package lease is the lock of the leader election, which also vouches for each write.
package lease

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

const (
	// Duration is how long a lease lasts. A holder whose requests hang tries for 17 s in all before it exits.
	Duration = 20 * time.Second
	// RenewDeadline is how long a holder tries to renew. Past that age it sends no write, which leaves the rest for one to arrive.
	RenewDeadline = 10 * time.Second

	retryPeriod = 200 * time.Millisecond
)

var (
	errNotHeld = errors.New("the lease is not held")
	errLapsed  = fmt.Errorf("the lease was not renewed for %s", Duration)
)

// Lock is held once. Another process may have acted after a lapse, and then all that this one remembers is outdated.
type Lock struct {
	resourcelock.Interface
	// reader is a second way to the Lease, because the first keeps state for the election.
	reader resourcelock.Interface
	reads  singleflight.Group
	lost   func(error)
	now    func() time.Time

	mu sync.Mutex
	// renewed is zero unless the lease is held.
	renewed instant
	loss    error
}

// New returns the lock of a Lease. It calls lost, which should end the process, as soon as it finds that it has lost that.
func New(config *rest.Config, namespace, name string, lost func(error)) (*Lock, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.Wrap(noteDates)
	holder := resourcelock.ResourceLockConfig{Identity: host + "_" + uuid.NewString()}
	lock := &Lock{lost: lost, now: time.Now}
	for _, way := range []*resourcelock.Interface{&lock.Interface, &lock.reader} {
		*way, err = resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock, namespace, name, holder, config, RenewDeadline)
		if err != nil {
			return nil, err
		}
	}
	return lock, nil
}

// Get implements resourcelock.Interface. Left alone, the election would take a lost lease back once that is free, or release another's.
func (l *Lock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if loss := l.checkHolder(record, err); loss != nil {
		return nil, nil, loss
	}
	return record, raw, err
}

// Create implements resourcelock.Interface.
func (l *Lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.renew(ctx, record, l.Interface.Create)
}

// Update implements resourcelock.Interface.
func (l *Lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if record.HolderIdentity == l.Identity() {
		return l.renew(ctx, record, l.Interface.Update)
	}
	l.mu.Lock()
	l.renewed = instant{}
	l.mu.Unlock()
	return l.Interface.Update(ctx, record)
}

func (l *Lock) renew(
	ctx context.Context, record resourcelock.LeaderElectionRecord, send func(context.Context, resourcelock.LeaderElectionRecord) error,
) error {
	sent := instant{local: l.now()}
	if _, err := l.age(sent); err != nil && !errors.Is(err, errNotHeld) {
		return err
	}
	if err := send(withDate(ctx, &sent.server), record); err != nil {
		return err
	}
	if _, err := l.age(sent); err != nil && !errors.Is(err, errNotHeld) {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewed = sent
	return nil
}

// Confirm implements leader.Lease. It asks the API server each time: in a VM that was paused, no clock or watch shows that yet.
// While the lease is in doubt it waits, as the next renewal or the end of the process will settle that.
func (l *Lock) Confirm(ctx context.Context) error {
	for {
		if _, err := l.age(instant{local: l.now()}); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case read := <-l.reads.DoChan("", l.read):
			date, _ := read.Val.(time.Time)
			age, err := l.age(instant{local: l.now(), server: date})
			if err != nil || read.Err == nil && age < RenewDeadline {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPeriod):
		}
	}
}

// read returns the API server's time at which the Lease was ours. All who ask meanwhile share it, so no caller's context may end it.
func (l *Lock) read() (any, error) {
	var date time.Time
	record, _, err := l.reader.Get(withDate(context.Background(), &date))
	return date, errors.Join(l.checkHolder(record, err), err)
}

// checkHolder returns the loss that a reading of the Lease shows, or that is known already.
func (l *Lock) checkHolder(record *resourcelock.LeaderElectionRecord, err error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.renewed.local.IsZero():
	case apierrors.IsNotFound(err):
		l.lose(errors.New("the lease was deleted"))
	case err == nil && record.HolderIdentity != l.Identity():
		l.lose(fmt.Errorf("the lease is now held by %q", record.HolderIdentity))
	}
	return l.loss
}

// age returns the time since the last renewal.
func (l *Lock) age(at instant) (time.Duration, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.loss == nil && l.renewed.local.IsZero() {
		return 0, errNotHeld
	}
	age := at.since(l.renewed)
	if age >= Duration {
		l.lose(errLapsed)
	}
	return age, l.loss
}

func (l *Lock) lose(why error) {
	if l.loss == nil {
		l.loss = why
		l.lost(why)
	}
}
