// Package power answers the annotations reboot and hold-off, in the same way for every kind of server.
package power

import (
	"cmp"
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// Backend is what a server's controller knows of its instance or host in one pass.
type Backend struct {
	// Busy says that a change is under way, and Starting that it is a start, which is all that a reboot would do.
	Busy, Starting bool
	// Refusal is why it can have no reboot, and Failure why it is not running after one.
	Refusal, Failure string
	// Admit reports whether a request may be sent now. If not, it sees to another pass.
	Admit func() bool
	// Send starts or reboots.
	Send func() error
}

// Reboot takes up a new token. That is saved before the request, so nothing repeats a reboot, and a crash can lose one.
// It is done unless the record cannot be saved: a reboot that waits is no failure of the server.
func Reboot[T Server](ctx context.Context, pass *reconcile.Pass[T], backend Backend) reconcile.Outcome {
	server := pass.Object
	last, token := lastReboot(server), server.GetAnnotations()[v1alpha1.RebootAnnotation]
	if last.Result == v1alpha1.RebootUnderWay && !backend.Busy {
		last.Result, last.Message = v1alpha1.RebootDone, backend.Failure
		if backend.Failure != "" {
			last.Result = v1alpha1.RebootFailed
		}
		if outcome := save(ctx, pass, last); !outcome.IsDone() {
			return outcome
		}
	}
	switch refusal := cmp.Or(whyKeptOff(server), backend.Refusal); {
	case token == "" || token == last.Token:
		return reconcile.Done()
	case refusal != "":
		return save(ctx, pass, v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootFailed, Message: refusal})
	case backend.Starting:
		return save(ctx, pass, v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootUnderWay})
	case backend.Busy || !backend.Admit():
		return reconcile.Done()
	}
	if outcome := save(ctx, pass, v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootUnconfirmed}); !outcome.IsDone() {
		return outcome
	}
	answer := answerTo(token, backend.Send())
	if answer.Result == v1alpha1.RebootPending {
		server.GetServerStatus().Reboot = answer
		return save(ctx, pass, last)
	}
	return save(ctx, pass, answer)
}

// Server is a server that a loop reconciles.
type Server interface {
	v1alpha1.Server
	reconcile.Object
}

func whyKeptOff(server v1alpha1.Server) string {
	switch {
	case server.GetWantedPower() == v1alpha1.PowerStopped:
		return "spec.power is Stopped"
	case Hold(server) != "":
		return "the server has the annotation " + v1alpha1.HoldOffAnnotation
	}
	return ""
}

// answerTo leaves a request pending only if it is sure to have had no effect.
func answerTo(token string, err error) v1alpha1.RebootStatus {
	if err == nil {
		return v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootUnderWay}
	}
	answer := v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootPending, Message: err.Error()}
	switch kind := transport.KindOf(err); {
	case transport.IsUncertain(err) || kind == 0:
		answer.Result = v1alpha1.RebootUnconfirmed
	case kind == transport.Refused || kind == transport.NotFound:
		answer.Result = v1alpha1.RebootFailed
	}
	return answer
}

func lastReboot(server v1alpha1.Server) v1alpha1.RebootStatus {
	noted := server.GetAnnotations()
	if noted[v1alpha1.RebootTokenAnnotation] == "" {
		return v1alpha1.RebootStatus{}
	}
	result, message, _ := strings.Cut(noted[v1alpha1.RebootResultAnnotation], ": ")
	return v1alpha1.RebootStatus{
		Token:  noted[v1alpha1.RebootTokenAnnotation],
		Result: cmp.Or(v1alpha1.RebootResult(result), v1alpha1.RebootUnconfirmed), Message: message,
	}
}

func note(server v1alpha1.Server, answer v1alpha1.RebootStatus) bool {
	return reconcile.Annotate(server, map[string]string{
		v1alpha1.RebootTokenAnnotation:  answer.Token,
		v1alpha1.RebootResultAnnotation: strings.TrimSuffix(string(answer.Result)+": "+answer.Message, ": "),
	})
}

func save[T Server](ctx context.Context, pass *reconcile.Pass[T], answer v1alpha1.RebootStatus) reconcile.Outcome {
	before := lastReboot(pass.Object)
	if outcome := pass.Update(ctx, func() { note(pass.Object, answer) }); !outcome.IsDone() {
		return outcome
	}
	switch {
	case answer == before || answer.Token != pass.Object.GetAnnotations()[v1alpha1.RebootAnnotation]:
	case answer.Result == v1alpha1.RebootUnderWay:
		pass.Eventf("Rebooting", "Rebooting the server, or starting it if it is off")
	case answer.Result == v1alpha1.RebootFailed:
		pass.Warningf("RebootFailed", "%s", answer.Message)
	}
	return reconcile.Done()
}

// sending is the status while a request is on its way. Its record already says Unconfirmed, which whoever waits would take for the answer.
func sending(token string) v1alpha1.RebootStatus {
	return v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootPending, Message: "the request is being sent"}
}

// Hooks returns the Prepare and the BackUp of a server's loop, for its record and for the answer to its last reboot.
func Hooks[T interface {
	v1alpha1.Server
	reconcile.Object
}, R any](store record.Store[T, R]) (func(T) bool, func(T)) {
	return func(server T) bool {
			origin, changed := store.Identify(server)
			return Prepare(server, origin) || changed
		}, func(server T) {
			store.BackUp(server)
			BackUp(server)
		}
}

// Prepare keeps an old token from counting as new: one that came with the manifest, or whose answer `kubectl replace` has dropped.
// It reports whether it changed the annotations.
func Prepare(server v1alpha1.Server, origin record.Origin) bool {
	token, shown := server.GetAnnotations()[v1alpha1.RebootAnnotation], server.GetServerStatus().Reboot
	switch last := lastReboot(server); {
	case origin == record.New && token != "":
		return note(server, v1alpha1.RebootStatus{
			Token: token, Result: v1alpha1.RebootFailed, Message: "the request is as old as the server",
		})
	case origin == record.Restored && last.Token == "" && shown == sending(shown.Token):
		return note(server, v1alpha1.RebootStatus{Token: shown.Token, Result: v1alpha1.RebootUnconfirmed})
	case last.Token == "" && shown.Token != "" && shown.Result != v1alpha1.RebootPending:
		return note(server, shown)
	}
	return false
}

// BackUp copies the answer to the standing request to the status, from where Prepare restores it.
func BackUp(server v1alpha1.Server) {
	status := server.GetServerStatus()
	switch last := lastReboot(server); {
	case last.Token == "" || last.Token != server.GetAnnotations()[v1alpha1.RebootAnnotation] || last == status.Reboot:
	case last.Result == v1alpha1.RebootUnconfirmed && last.Message == "":
		status.Reboot = sending(last.Token)
	default:
		status.Reboot = last
	}
}

// Report fills the status, however far the pass has come. confirmedOff says that it has seen the server off, for its hold.
func Report(server v1alpha1.Server, outcome reconcile.Outcome, confirmedOff bool) {
	status, last := server.GetServerStatus(), lastReboot(server)
	switch token := server.GetAnnotations()[v1alpha1.RebootAnnotation]; {
	case token == "" || token == last.Token:
		status.Reboot = last
	case status.Reboot.Token != token || status.Reboot.Result != v1alpha1.RebootPending || status.Reboot == sending(token):
		status.Reboot = v1alpha1.RebootStatus{Token: token, Result: v1alpha1.RebootPending}
	}
	if token := Hold(server); confirmedOff || outcome.KeepsCondition() && status.HeldOff == token {
		status.HeldOff = token
	} else {
		status.HeldOff = ""
	}
}
