package power

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

type server = v1alpha1.OpenStackServer

func annotated(annotations map[string]string) *server {
	return &server{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Annotations: annotations}}
}

// rebootPass runs one pass in a new process, so only the object can remember a request.
func rebootPass(ctx context.Context, world *fakeloop.World, object *server, backend Backend) error {
	loop := &reconcile.Loop[*server]{Shared: world.Shared}
	loop.Ensure = func(ctx context.Context, pass *reconcile.Pass[*server]) reconcile.Outcome {
		backend.Admit = func() bool { return true }
		outcome := Reboot(ctx, pass, backend)
		Report(pass.Object, outcome, false)
		return outcome
	}
	return fakeloop.Pass(ctx, loop, object)
}

func TestRebootIsRepeatedOnlyIfItCertainlyHadNoEffect(t *testing.T) {
	for name, c := range map[string]struct {
		backend Backend
		power   v1alpha1.PowerState
		hold    string
		err     error
		sent    int
		result  v1alpha1.RebootResult
	}{
		"accepted":          {sent: 1, result: "Done"},
		"off afterwards":    {backend: Backend{Failure: "it is off"}, sent: 1, result: "Failed"},
		"a lost reply":      {err: &transport.Error{Kind: transport.Unavailable, Uncertain: true}, sent: 1, result: "Unconfirmed"},
		"an unknown error":  {err: context.Canceled, sent: 1, result: "Unconfirmed"},
		"refused":           {err: &transport.Error{Kind: transport.Refused}, sent: 1, result: "Failed"},
		"a locked instance": {err: &transport.Error{Kind: transport.Conflict}, sent: 2, result: "Pending"},
		"a busy server":     {backend: Backend{Busy: true}, result: "Pending"},
		"a start under way": {backend: Backend{Busy: true, Starting: true}, result: "UnderWay"},
		"power: Stopped":    {power: v1alpha1.PowerStopped, result: "Failed"},
		"a server held off": {hold: "token", result: "Failed"},
	} {
		g, object := NewWithT(t), annotated(map[string]string{v1alpha1.RebootAnnotation: "1", v1alpha1.HoldOffAnnotation: c.hold})
		object.Spec.Power = c.power
		world, sent := fakeloop.New(object), 0
		c.backend.Send = func() error { sent++; return c.err }
		for range 2 {
			g.Expect(rebootPass(t.Context(), world, object, c.backend)).To(Succeed(), name)
		}
		g.Expect(sent).To(Equal(c.sent), name)
		g.Expect(object.Status.Reboot).To(And(HaveField("Token", "1"), HaveField("Result", c.result)), name)
	}
}

func TestRebootIsNotSentUnlessItsTokenIsSaved(t *testing.T) {
	g, object, sent := NewWithT(t), annotated(map[string]string{v1alpha1.RebootAnnotation: "1"}), false
	world := fakeloop.New(object)
	world.PatchError = errors.New("etcd is down")
	backend := Backend{Send: func() error { sent = true; return nil }}
	g.Expect(rebootPass(t.Context(), world, object, backend)).To(MatchError(world.PatchError))
	g.Expect(sent).To(BeFalse())
}

func TestOldTokenInAManifestRebootsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		origin record.Origin
		shown  v1alpha1.RebootStatus
		isNew  bool
	}{
		"a new server":              {record.New, v1alpha1.RebootStatus{}, false},
		"replaced after the reboot": {record.Restored, v1alpha1.RebootStatus{Token: "1", Result: "Done"}, false},
		"replaced while it is sent": {record.Restored, sending("1"), false},
		"replaced while it waits":   {record.Restored, v1alpha1.RebootStatus{Token: "1", Result: "Pending"}, true},
		"replaced with a new token": {record.Restored, v1alpha1.RebootStatus{Token: "0", Result: "Done"}, true},
	} {
		object := annotated(map[string]string{v1alpha1.RebootAnnotation: "1"})
		object.Status.Reboot = c.shown
		Prepare(object, c.origin)
		NewWithT(t).Expect(IsAwaited(object)).To(Equal(c.isNew), name)
	}
}

func TestHoldKeepsAServerOffAndItsEndStartsIt(t *testing.T) {
	const running, stopped = v1alpha1.PowerRunning, v1alpha1.PowerStopped
	for _, c := range []struct {
		annotation   string
		spec, wanted v1alpha1.PowerState
	}{
		{"unrelated", "", ""},
		{v1alpha1.HoldOffAnnotation, running, stopped},
		{v1alpha1.WasHeldAnnotation, "", running},
		{v1alpha1.WasHeldAnnotation, stopped, stopped},
	} {
		object := annotated(map[string]string{c.annotation: "true"})
		object.Spec.Power = c.spec
		NewWithT(t).Expect(Wanted(object)).To(Equal(c.wanted), "%+v", c)
	}
}

func TestStatusShowsAHoldOnlyOnceThePowerIsConfirmedOffForIt(t *testing.T) {
	g, object := NewWithT(t), annotated(map[string]string{v1alpha1.HoldOffAnnotation: "first"})
	Report(object, reconcile.Done(), false)
	g.Expect(object.Status.HeldOff).To(BeEmpty())
	Report(object, HeldOff(), true)
	Report(object, reconcile.Stop(), false)
	g.Expect(object.Status.HeldOff).To(Equal("first"), "a pass with no news leaves it")
	object.Annotations[v1alpha1.HoldOffAnnotation] = "second"
	Report(object, reconcile.Stop(), false)
	g.Expect(object.Status.HeldOff).To(BeEmpty())
}
