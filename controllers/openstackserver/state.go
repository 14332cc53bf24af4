package openstackserver

import (
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// The concerns that a server retries apart from each other.
const (
	// cloudCalls are those that create or delete the instance.
	cloudCalls         reconcile.Concern = "cloud"
	cleanup            reconcile.Concern = "cleanup"
	placement          reconcile.Concern = "placement"
	faultReading       reconcile.Concern = "fault"
	powerChange        reconcile.Concern = "power"
	rebooting          reconcile.Concern = "reboot"
	holdConfirmation   reconcile.Concern = "hold"
	floatingIP         reconcile.Concern = "floating IP"
	portCheck          reconcile.Concern = "ports"
	securityGroupCheck reconcile.Concern = "security groups"
)

// attemptState is what this process knows of the attempt to create the instance.
type attemptState struct {
	number int32
	// made holds the ID of each part of the attempt that exists, by its name.
	made map[string]string
	// leased are the addresses from pools that its ports are made with.
	leased []netip.Addr
	// sent holds the time of each create request whose reply was lost.
	sent map[string]time.Time
	// lost is what became of the last such request.
	lost string
	// inherited is when the attempt was taken over from another process, which may have sent anything.
	inherited time.Time
	// portsDeleted says that Nova has found no host for the instance, and that the wait for the next attempt has begun.
	portsDeleted bool
	// overQuota says that Nova has refused the instance for its quota.
	overQuota bool
}

// cleanupState is what is known of the resources that earlier attempts have left.
type cleanupState struct {
	// due says that there may be ports or volumes, and dueAtLaunch that a late request may yet add some.
	due, dueAtLaunch bool
	// ended is why the last attempt ended, until its resources are deleted and its backoff starts.
	ended *ending
	// reported holds the duplicates that have had their event.
	reported sets.Set[string]
}

type ending struct {
	cause reconcile.Outcome
	// costly says that the attempt made volumes, for which Cinder may have copied a whole image.
	costly bool
}

// inheritAttempt starts afresh if the record has an attempt that this process has not opened.
func (s *scope) inheritAttempt() {
	if s.attempt.made != nil && s.attempt.number == s.record.Attempt {
		return
	}
	*s.attempt, *s.cleanup = attemptState{}, cleanupState{reported: sets.New[string]()}
	s.openAttempt()
	if s.record.Attempt > 0 {
		s.attempt.inherited = s.Now()
	}
	// Once an instance is recorded, its deletion cleans up; a restart must not cost a request for each server.
	if s.record.InstanceID != "" {
		s.cleanup.due, s.cleanup.dueAtLaunch = false, false
	}
}

// openAttempt starts the account of the record's attempt, in which nothing has been sent.
func (s *scope) openAttempt() {
	*s.attempt = attemptState{
		number: s.record.Attempt, made: map[string]string{}, sent: map[string]time.Time{},
		lost: s.attempt.lost, overQuota: s.attempt.overQuota,
	}
	s.cleanup.due, s.cleanup.dueAtLaunch = s.record.Attempt > 1, s.record.Attempt > 1
}

// inFlightLeft returns how long a request of the attempt may still be on its way, and whether any has had no reply.
// One that lands later is harmless: it has the number of an attempt that is over, so what it makes is deleted.
func (a *attemptState) inFlightLeft(now time.Time) (left time.Duration, unanswered bool) {
	latest := a.inherited
	for _, sent := range a.sent {
		latest = moment.Later(latest, sent)
	}
	return max(0, latest.Add(retry.SettleTime).Sub(now)), !latest.IsZero()
}
