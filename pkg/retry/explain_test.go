package retry

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func TestEachFailureOfACloudHasItsReasonAndBackoff(t *testing.T) {
	usual := reconcile.Backoff{Initial: 5 * time.Second, Max: time.Minute}
	slow := reconcile.Backoff{Initial: 10 * time.Second, Max: 10 * time.Minute}
	for kind, c := range map[transport.ErrorKind]struct {
		reason  string
		backoff reconcile.Backoff
	}{
		transport.Connecting:   {"Connecting", usual},
		transport.Unavailable:  {"CloudUnavailable", reconcile.Backoff{Initial: time.Second, Max: 30 * time.Second}},
		transport.Unauthorized: {"AuthenticationFailed", usual},
		transport.NoService:    {"ServiceNotFound", usual},
		transport.NotFound:     {"ReferenceNotFound", usual},
		transport.Ambiguous:    {"ReferenceAmbiguous", usual},
		transport.OverQuota:    {"QuotaExceeded", usual},
		transport.Foreign:      {"NameTaken", usual},
		transport.Conflict:     {"RequestRefused", slow},
		transport.Refused:      {"RequestRefused", slow},
	} {
		g := NewWithT(t)
		outcome := Explain(fmt.Errorf("flavor: %w", &transport.Error{Kind: kind, Message: "100% used"}))
		g.Expect(outcome.Reason()).To(Equal(c.reason))
		g.Expect(outcome.Message()).To(Equal("flavor: 100% used"))
		g.Expect(outcome.IsBlocked()).To(Equal(kind != transport.Connecting), c.reason)
		g.Expect(BackoffAfter(outcome)).To(Equal(c.backoff), c.reason)
	}
}

func TestErrorThatIsNotTheCloudsIsInternal(t *testing.T) {
	err := errors.New("etcd is down")
	NewWithT(t).Expect(Explain(err).Err()).To(MatchError(err))
}

func TestDuplicateIsSoughtAtDoublingIntervalsFrom15SecondsToThePeriod(t *testing.T) {
	var sinceLost time.Duration
	var delays []float64
	for range 8 {
		delay := RecheckAfter(sinceLost, 10*time.Minute)
		sinceLost, delays = sinceLost+delay, append(delays, delay.Seconds())
	}
	NewWithT(t).Expect(delays).To(Equal([]float64{15, 15, 30, 60, 120, 240, 480, 600}))
}
