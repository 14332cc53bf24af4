package openstackserver

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

var errLostReply = &transport.Error{Kind: transport.Unavailable, Message: "no answer", Uncertain: true}

// attemptBench runs the passes of a server whose only part is a port, and plays Neutron for it.
type attemptBench struct {
	t       *testing.T
	world   *fakeloop.World
	server  *v1alpha1.OpenStackServer
	loop    *reconcile.Loop[*v1alpha1.OpenStackServer]
	session *openstack.Session

	createError, findError error
	// found is the ID that a look-up returns, and sent has the saved attempt at the time of each create request.
	found string
	sent  []int32
}

func newAttemptBench(t *testing.T) *attemptBench {
	b := &attemptBench{t: t, server: &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}}
	b.world = fakeloop.New(b.server)
	// The session has no URL and reaches no cloud. A spec without ports and volumes needs none for its clean-up.
	pool, holder := openstack.NewPool(), credentials.HolderOf(b.server)
	b.session = pool.Acquire(holder, openstack.Access{Tenant: budget.Namespace("shop")}, func() {})
	t.Cleanup(func() { pool.Release(holder) })
	b.restart()
	return b
}

func (b *attemptBench) restart() {
	r := &reconciler{Shared: b.world.Shared, connector: credentials.NewConnector(b.world.Shared)}
	b.loop = &reconcile.Loop[*v1alpha1.OpenStackServer]{Shared: r.Shared, Prepare: identify, BackUp: backUp}
	b.loop.Ensure = func(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackServer]) reconcile.Outcome {
		s := r.newScope(pass)
		s.session = b.session
		return reconcile.Steps(ctx, s, r.beginAttempt, b.ensurePort)
	}
}

func (b *attemptBench) ensurePort(ctx context.Context, s *scope) reconcile.Outcome {
	_, outcome := s.ensurePart(ctx, part{
		name: "port web-0",
		find: func() (string, error) { return b.found, b.findError },
		create: func() (string, error) {
			saved := &v1alpha1.OpenStackServer{}
			NewWithT(b.t).Expect(b.world.Client.Get(ctx, client.ObjectKeyFromObject(b.server), saved)).To(Succeed())
			b.sent = append(b.sent, store.Read(saved).Attempt)
			return "id", b.createError
		},
	})
	return outcome
}

// passAfter returns the reason of Ready.
func (b *attemptBench) passAfter(elapsed time.Duration) string {
	b.world.Advance(elapsed)
	NewWithT(b.t).Expect(fakeloop.Pass(b.t.Context(), b.loop, b.server)).To(Succeed())
	return reconcile.Ready(b.server).Reason
}

func TestPartIsRequestedOnceAndOnlyAfterItsAttemptIsSaved(t *testing.T) {
	g, b := NewWithT(t), newAttemptBench(t)
	b.findError = errors.New("a clean run needs no look-up")
	g.Expect(b.passAfter(0)).To(Equal(v1alpha1.ReasonReady))
	g.Expect(b.passAfter(time.Hour)).To(Equal(v1alpha1.ReasonReady))
	g.Expect(b.sent).To(Equal([]int32{1}))
}

func TestRequestInDoubtIsRepeatedOnlyInANewAttempt(t *testing.T) {
	for cause, leaveInDoubt := range map[string]func(*attemptBench){
		"a lost reply": func(b *attemptBench) { b.createError = errLostReply; b.passAfter(0) },
		"a restart":    func(b *attemptBench) { b.passAfter(0); b.restart(); b.passAfter(time.Hour) },
	} {
		for name, c := range map[string]struct {
			found     string
			findError error
			sent      []int32
		}{
			"it appears":        {found: "id", sent: []int32{1}},
			"it never appears":  {sent: []int32{1, 2}},
			"the look-up fails": {findError: &transport.Error{Kind: transport.Unavailable}, sent: []int32{1}},
		} {
			t.Run(cause+", "+name, func(t *testing.T) {
				g, b := NewWithT(t), newAttemptBench(t)
				leaveInDoubt(b)
				g.Expect(b.passAfter(14 * time.Second)).To(Equal(v1alpha1.ReasonWaitingForReply))
				g.Expect(store.Read(b.server).Attempt).To(BeEquivalentTo(1))

				b.createError, b.found, b.findError = nil, c.found, c.findError
				b.passAfter(time.Second)
				b.passAfter(time.Minute)
				g.Expect(b.sent).To(Equal(c.sent))
			})
		}
	}
}

func TestRefusalEndsTheAttemptAndAnOutageDoesNot(t *testing.T) {
	for kind, c := range map[transport.ErrorKind]struct {
		reason  string
		attempt int32
	}{
		transport.Refused:      {v1alpha1.ReasonRequestRefused, 2},
		transport.OverQuota:    {v1alpha1.ReasonQuotaExceeded, 2},
		transport.Unavailable:  {v1alpha1.ReasonCloudUnavailable, 1},
		transport.Unauthorized: {v1alpha1.ReasonAuthenticationFailed, 1},
	} {
		g, b := NewWithT(t), newAttemptBench(t)
		b.createError = &transport.Error{Kind: kind}
		g.Expect(b.passAfter(0)).To(Equal(c.reason))
		g.Expect(store.Read(b.server).Attempt).To(Equal(c.attempt), c.reason)
	}
}

func TestCleanupDeletesEarlierAttemptsAndLeavesCopies(t *testing.T) {
	running := serverRecord{Attempt: 2, InstanceID: "instance", PortIDs: []string{"port"}}
	for name, c := range map[string]struct {
		record                 serverRecord
		id                     string
		attempt                int32
		whileAlive, atDeletion bool
	}{
		"an earlier attempt's":           {running, "late", 1, true, true},
		"the recorded port":              {running, "port", 2, false, true},
		"the recorded instance":          {running, "instance", 1, false, true},
		"a copy with the current number": {running, "copy", 2, false, false},
		"one with a later number":        {running, "copy", 3, false, false},
		"a part of an attempt under way": {serverRecord{Attempt: 2}, "port", 2, false, true},
	} {
		g, s, mark := NewWithT(t), &scope{record: c.record}, openstack.Mark{Attempt: c.attempt}
		g.Expect(s.earlier()(c.id, mark)).To(Equal(c.whileAlive), name)
		g.Expect(s.everything()(c.id, mark)).To(Equal(c.atDeletion), name)
	}
}

func TestOnlyAnAdoptedInstanceIsRetainedByDefault(t *testing.T) {
	for policy, retained := range map[v1alpha1.DeletionPolicy][2]bool{"": {false, true}, "Retain": {true, true}, "Delete": {false, false}} {
		created := v1alpha1.OpenStackServerSpec{DeletionPolicy: policy}
		adopted := v1alpha1.OpenStackServerSpec{DeletionPolicy: policy, Adopt: &v1alpha1.OpenStackAdoption{}}
		NewWithT(t).Expect([2]bool{retains(created), retains(adopted)}).To(Equal(retained), "policy %q", policy)
	}
}
