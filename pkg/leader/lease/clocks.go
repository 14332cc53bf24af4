package lease

import (
	"context"
	"net/http"
	"time"
)

// instant is one moment by this process's clocks and, if known, by the API server's.
type instant struct {
	local, server time.Time
}

// since takes the longest of three times. The monotonic clock stands still in a suspended machine, and in a paused VM the
// wall clock may too.
func (i instant) since(earlier instant) time.Duration {
	longest := max(i.local.Sub(earlier.local), i.local.Round(0).Sub(earlier.local.Round(0)))
	if i.server.IsZero() || earlier.server.IsZero() {
		return longest
	}
	return max(longest, i.server.Sub(earlier.server))
}

type dateKey struct{}

// withDate has the API server's time noted when it answers a request of the context.
func withDate(ctx context.Context, date *time.Time) context.Context {
	return context.WithValue(ctx, dateKey{}, date)
}

func noteDates(next http.RoundTripper) http.RoundTripper { return dateNoter{next} }

type dateNoter struct{ next http.RoundTripper }

func (n dateNoter) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := n.next.RoundTrip(request)
	if date, wanted := request.Context().Value(dateKey{}).(*time.Time); wanted && err == nil {
		*date, _ = http.ParseTime(reply.Header.Get("Date"))
	}
	return reply, err
}

// WrappedRoundTripper lets client-go reach the transport below.
func (n dateNoter) WrappedRoundTripper() http.RoundTripper { return n.next }
