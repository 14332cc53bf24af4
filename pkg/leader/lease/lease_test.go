package lease

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// election is a lock that is held, and an API server with its Lease. Each has a clock that stands still until a test moves it.
type election struct {
	*WithT
	*Lock
	losses []error

	mu            sync.Mutex
	local, server time.Time
	stored        *coordinationv1.Lease
	isDown        bool
}

func elect(t *testing.T) *election {
	t.Helper()
	e := &election{WithT: NewWithT(t), local: time.Now(), server: time.Now().Add(time.Hour)}
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	var err error
	config := &rest.Config{Host: server.URL, QPS: -1, ContentConfig: rest.ContentConfig{ContentType: "application/json"}}
	e.Lock, err = New(config, "system", "ironstack", func(why error) { e.losses = append(e.losses, why) })
	e.Expect(err).NotTo(HaveOccurred())
	e.now = func() (now time.Time) {
		e.change(func() { now = e.local })
		return now
	}
	e.Expect(e.Confirm(t.Context())).To(MatchError(errNotHeld))
	e.Expect(e.Create(t.Context(), e.record())).To(Succeed())
	e.Expect(e.Confirm(t.Context())).To(Succeed())
	return e
}

func (e *election) record() resourcelock.LeaderElectionRecord {
	return resourcelock.LeaderElectionRecord{HolderIdentity: e.Identity()}
}

func (e *election) change(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *election) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	w.Header().Set("Date", e.server.UTC().Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json")
	if r.Method != http.MethodGet {
		_ = json.NewDecoder(r.Body).Decode(&e.stored)
	}
	switch {
	case e.isDown:
		w.WriteHeader(http.StatusServiceUnavailable)
	case e.stored == nil:
		w.WriteHeader(http.StatusNotFound)
	default:
		_ = json.NewEncoder(w).Encode(e.stored)
	}
}

func TestLeaseThatMayHaveLapsedIsLostForGood(t *testing.T) {
	for name, befall := range map[string]func(*election){
		"a frozen process":                      func(e *election) { e.local = e.local.Add(Duration) },
		"a paused VM, whose clocks stood still": func(e *election) { e.server = e.server.Add(Duration) },
		"another holder":                        func(e *election) { e.stored.Spec.HolderIdentity = new("standby") },
		"another holder, who has left again":    func(e *election) { e.stored.Spec.HolderIdentity = nil },
		"a dedicated pod's deleted Lease":       func(e *election) { e.stored = nil },
	} {
		t.Run(name, func(t *testing.T) {
			e := elect(t)
			e.change(func() { befall(e) })
			e.Expect(e.Confirm(t.Context())).NotTo(Succeed())
			e.Expect(e.Update(t.Context(), e.record())).NotTo(Succeed())
			e.Expect(e.Get(t.Context())).Error().To(HaveOccurred())
			e.Expect(e.losses).To(HaveLen(1))
		})
	}
}

func TestRenewalAfterAPauseDoesNotHideIt(t *testing.T) {
	e := elect(t)
	e.change(func() { e.server = e.server.Add(time.Hour) })
	e.Expect(e.Update(t.Context(), e.record())).To(MatchError(errLapsed))
}

func TestWriteWaitsWhileTheLeaseIsInDoubt(t *testing.T) {
	for name, befall := range map[string]func(*election){
		"late by our clock":      func(e *election) { e.local = e.local.Add(RenewDeadline) },
		"late by the server's":   func(e *election) { e.server = e.server.Add(RenewDeadline) },
		"the API server is down": func(e *election) { e.isDown = true },
	} {
		t.Run(name, func(t *testing.T) {
			e := elect(t)
			e.change(func() { befall(e) })
			impatient, cancel := context.WithTimeout(t.Context(), 2*retryPeriod)
			defer cancel()
			e.Expect(e.Confirm(impatient)).To(MatchError(context.DeadlineExceeded))
			e.change(func() { e.isDown = false })
			e.Expect(e.Update(t.Context(), e.record())).To(Succeed())
			e.Expect(e.Confirm(t.Context())).To(Succeed())
			e.Expect(e.losses).To(BeEmpty())
		})
	}
}

func TestReleasedLeaseAllowsNoWrite(t *testing.T) {
	e := elect(t)
	e.Expect(e.Update(t.Context(), resourcelock.LeaderElectionRecord{})).To(Succeed())
	e.Expect(e.Confirm(t.Context())).To(MatchError(errNotHeld))
	e.Expect(e.losses).To(BeEmpty())
}
