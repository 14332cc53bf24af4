package helper

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/vishvananda/netlink"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// listener hears the other routers on one interface. keepalived obeys any advert with its router ID, whatever the address in it,
// and so do they.
type listener struct {
	name string
	// index is that of the interface that it is open on. One that is made anew gets another.
	index int
	close context.CancelFunc
	last  keepalived.Verdict

	mu     sync.Mutex
	survey *keepalived.Survey
}

func newListener(name string) *listener {
	return &listener{name: name, close: func() {}, survey: keepalived.NewSurvey(time.Now())}
}

func (l *listener) hear(packet []byte) {
	if advert, ok := keepalived.ParseAdvert(packet); ok {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.survey.Hear(advert, time.Now())
	}
}

// attach follows the interface, and reports whether it has been open on a working link since the last call.
func (l *listener) attach(ctx context.Context) (hearing bool, err error) {
	const running = 0x40 // IFF_RUNNING
	link, missing := netlink.LinkByName(l.name)
	if missing != nil {
		return false, nil //nolint:nilerr // keepalived's own check names a missing interface.
	}
	if found := link.Attrs(); found.Index == l.index {
		return found.RawFlags&running != 0, nil
	}
	l.close()
	ctx, l.close = context.WithCancel(ctx)
	if err := receiveAdverts(ctx, link.Attrs().Index, l.hear); err != nil {
		return false, err
	}
	l.index = link.Attrs().Index
	return false, nil
}

// judge says which of the routers may run, and logs what is new.
func (l *listener) judge(ctx context.Context, routers []keepalived.Router) (keepalived.Verdict, error) {
	hearing, err := l.attach(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !hearing {
		l.survey.Deaf(time.Now())
	}
	verdict := l.survey.Judge(routers, time.Now())
	for _, conflict := range verdict.Conflicts {
		if !slices.Contains(l.last.Conflicts, conflict) {
			slog.Error("Not standing for the address: "+conflict.String(), "address", conflict.Address, "interface", l.name)
		}
	}
	for _, conflict := range verdict.Tolerated {
		if !slices.Contains(l.last.Tolerated, conflict) {
			slog.Warn("Standing for the address, although "+conflict.String(), "address", conflict.Address, "interface", l.name)
		}
	}
	l.last = verdict
	return verdict, err
}
