package transport

import (
	"context"
	"errors"
	"net/http"
	"time"

	"k8s.io/klog/v2"

	"github.com/ironstack/ironstack/pkg/httpclient"
)

const (
	// probeAfter is how long a request goes unanswered before its endpoint is probed.
	probeAfter = 8 * time.Second
	// probeInterval lies between the starts of two probes, and is the timeout of each.
	probeInterval = 4 * time.Second
)

var errRecovered = errors.New("the endpoint is back from an outage")

// sendWatched repeats a read or a login that was lost in an outage, as soon as the endpoint is back.
// A shorter timeout cannot do that: a healthy Nova may be silent for a minute while it builds a large listing,
// and only a second request tells that from a request that will never be answered.
func (b *circuitBreaker) sendWatched(root string, request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && !isLogin(request) {
		return b.next.RoundTrip(request)
	}
	ctx, abort := context.WithCancelCause(request.Context())
	waiting, answered := context.WithCancel(ctx)
	sent := time.Now()
	watchdog := time.AfterFunc(probeAfter, func() {
		if downAt := b.awaitAlive(waiting, root); downAt.After(sent) {
			abort(errRecovered)
		}
	})
	reply, err := httpclient.Send(ctx, func() { abort(nil) }, b.next, request)
	watchdog.Stop()
	answered()
	if err == nil || !errors.Is(context.Cause(ctx), errRecovered) {
		return reply, err
	}
	again, err := rewound(request)
	if err != nil {
		return nil, err
	}
	return b.next.RoundTrip(again)
}

// awaitAlive probes the endpoint until it answers, and returns when it was last found down. All who wait share the probes.
// The time is zero if the context ends first.
func (b *circuitBreaker) awaitAlive(ctx context.Context, root string) (downAt time.Time) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case probe := <-b.outage.probes.DoChan("", func() (any, error) { return b.probe(klog.FromContext(ctx), root) }):
			if at, ok := probe.Val.(time.Time); ok && probe.Err == nil && ctx.Err() == nil {
				return at
			}
		}
	}
	return time.Time{}
}

// probe asks for the endpoint's root, with no token. Any answer of the service itself will do. Only one runs at a time.
func (b *circuitBreaker) probe(logger klog.Logger, root string) (downAt time.Time, err error) {
	// It serves all who wait, so it takes only the logger from the context of one.
	ctx, cancel := context.WithTimeout(klog.NewContext(context.Background(), logger), probeInterval)
	defer cancel()
	var reply *http.Response
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, root, nil)
	if err == nil {
		request.Header.Set("User-Agent", userAgent)
		reply, err = b.next.RoundTrip(request)
	}
	if err == nil {
		_ = reply.Body.Close()
	}
	if problem := failureOf(reply, err); problem.text == "" || problem.private {
		b.outage.record(false)
		return b.outage.downAt, nil
	}
	b.outage.downAt = time.Now()
	<-ctx.Done()
	return time.Time{}, ctx.Err()
}
