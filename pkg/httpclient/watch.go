package httpclient

import (
	"context"
	"errors"
	"net/http"
	"time"

	"k8s.io/klog/v2"
)

// watchStartTimeout is twice as long as a busy API server lets a request wait in its queues.
const watchStartTimeout = 30 * time.Second

// LimitWatchStart makes a watch time out if the API server does not begin to answer it, so that client-go sends it again.
// Neither side gives up on such a watch for 5 to 10 minutes. Meanwhile a cache is stale, or never fills, and nothing says so.
func LimitWatchStart(next http.RoundTripper) http.RoundTripper { return watchLimiter{next} }

type watchLimiter struct{ next http.RoundTripper }

func (l watchLimiter) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Query().Get("watch") != "true" {
		return l.next.RoundTrip(request)
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	defer time.AfterFunc(watchStartTimeout, func() { cancel(context.DeadlineExceeded) }).Stop()
	reply, err := Send(ctx, func() { cancel(nil) }, l.next, request)
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		klog.FromContext(ctx).Info("The API server did not answer a watch in time; retrying", "path", request.URL.Path)
		// After any other error an informer falls back to a list, which may be stale.
		return nil, context.DeadlineExceeded
	}
	return reply, err
}

// WrappedRoundTripper lets client-go reach the transport below.
func (l watchLimiter) WrappedRoundTripper() http.RoundTripper { return l.next }
