// Package httpmetrics counts and times the requests that leave the management cluster.
// No label holds an address, a path or an ID, so the series do not grow with the fleet.
package httpmetrics

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// Unanswered is the code of a request that got no answer.
const Unanswered = "none"

var (
	requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "ironstack_requests_total", Help: "Requests to clouds, Ironics, BMCs and workload clusters, by the code of the answer.",
	}, []string{"service", "method", "code"})
	durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "ironstack_request_duration_seconds", Help: "How long those requests waited for the start of an answer.",
		Buckets: []float64{0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 90},
	}, []string{"service", "method"})
	withheld = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "ironstack_requests_withheld_total", Help: "Requests that were not sent, to spare a service that fails or is too busy.",
	}, []string{"service"})
)

// Collectors returns the metrics, for a program to register.
func Collectors() []prometheus.Collector {
	return []prometheus.Collector{requests, durations, withheld}
}

// Note counts a request that has ended.
func Note(service, method, code string, sent time.Time) {
	service = strings.ToLower(service)
	requests.WithLabelValues(service, method, code).Inc()
	durations.WithLabelValues(service, method).Observe(time.Since(sent).Seconds())
}

// Withhold counts a request that was not sent.
func Withhold(service string) { withheld.WithLabelValues(strings.ToLower(service)).Inc() }

// Counted notes each request that passes through a transport.
func Counted(service string, next http.RoundTripper) http.RoundTripper { return counted{service, next} }

type counted struct {
	service string
	next    http.RoundTripper
}

func (c counted) RoundTrip(request *http.Request) (*http.Response, error) {
	sent, code := time.Now(), Unanswered
	reply, err := c.next.RoundTrip(request)
	if err == nil {
		code = strconv.Itoa(reply.StatusCode)
	}
	Note(c.service, request.Method, code, sent)
	return reply, err
}
