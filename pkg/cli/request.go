package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/reconcile"
)

// find returns the one object of some kinds that has a name, which may be written kind/name.
func (s Scope) find(ctx context.Context, name string, kinds ...reconcile.Object) (reconcile.Object, error) {
	var names, found []string
	var object reconcile.Object
	wanted, name, hasKind := strings.Cut(name, "/")
	if !hasKind {
		name = wanted
	}
	wanted, _, _ = strings.Cut(strings.ToLower(wanted), ".")
	for _, each := range kinds {
		kind := referenceTo(each).Kind
		names = append(names, kind)
		if hasKind && !slices.Contains([]string{wanted, strings.TrimSuffix(wanted, "s")}, strings.ToLower(kind)) {
			continue
		}
		if err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, each); err == nil {
			object, found = each, append(found, strings.ToLower(kind)+"/"+name)
		} else if !apierrors.IsNotFound(err) {
			return nil, explain(err)
		}
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("several objects have that name: say %s", strings.Join(found, " or "))
	case object == nil && hasKind:
		return nil, fmt.Errorf("%s has no %s/%s; the kind can be %s", s, wanted, name, strings.Join(names, ", "))
	case object == nil:
		return nil, fmt.Errorf("%s has no %s named %q", s, strings.Join(names, " or "), name)
	}
	return object, nil
}

func (s Scope) confirm(ctx context.Context, question string) error {
	if s.Answers == nil {
		return nil
	}
	_, _ = fmt.Fprintf(s.Err, "%s\nGo on? [y/N] ", question)
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.Answers).ReadString('\n')
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return errors.New("not confirmed, so nothing was changed; --yes skips the question")
}

// mustBeActive keeps a request from lying in wait on an object that the manager leaves alone.
func mustBeActive(object reconcile.Object) error {
	if paused := answerOf(object); paused.Status == metav1.ConditionTrue {
		return fmt.Errorf("%s is paused, so nothing would come of it: %s", nameOf(object), oneLine(paused.Message))
	}
	return nil
}

// ask sets annotations once a user has agreed to what describe says. They go only on the object that was described.
func (s Scope) ask(ctx context.Context, object reconcile.Object, describe func() (string, error), values map[string]string) error {
	question, err := describe()
	if err != nil {
		return err
	}
	if err := s.confirm(ctx, question); err != nil {
		return err
	}
	return s.annotateAsDescribed(ctx, object, question, describe, values)
}

func (s Scope) annotateAsDescribed(
	ctx context.Context, object reconcile.Object, question string, describe func() (string, error), values map[string]string,
) error {
	described := object.GetUID()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := s.refresh(ctx, object); err != nil {
			return err
		}
		if now, err := describe(); err != nil || now != question || object.GetUID() != described {
			return errors.Join(fmt.Errorf("%s has changed since you were asked, so nothing was done", nameOf(object)), err)
		}
		return s.annotate(ctx, object, values)
	})
}

// refresh leaves nothing of what was read before, such as an annotation that has gone.
func (s Scope) refresh(ctx context.Context, object client.Object) error {
	key := client.ObjectKeyFromObject(object)
	fresh := reflect.New(reflect.TypeOf(object).Elem())
	into, _ := fresh.Interface().(client.Object)
	err := s.Client.Get(ctx, key, into)
	if err == nil {
		reflect.ValueOf(object).Elem().Set(fresh.Elem())
	}
	return err
}

var (
	errGone      = errors.New("has been deleted")
	errImpatient = errors.New("stopped waiting")
)

// follow shows each new state of an object, until look says that the work has ended.
func (s Scope) follow(ctx context.Context, object reconcile.Object, look func() (state string, ended bool, err error)) error {
	const period = 250 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	begun, followed, last := time.Now(), object.GetUID(), ""
	err := wait.PollUntilContextCancel(ctx, period, true, func(ctx context.Context) (ended bool, err error) {
		var state string
		switch failure := s.refresh(ctx, object); {
		case apierrors.IsNotFound(failure) || failure == nil && object.GetUID() != followed:
			return false, fmt.Errorf("%s %w", nameOf(object), errGone)
		case ctx.Err() != nil:
			return false, ctx.Err()
		case failure != nil:
			// The management cluster may be what is being rebooted.
			state = "trying again: " + failure.Error()
		default:
			state, ended, err = look()
		}
		state = oneLine(state)
		if state != last && err == nil {
			s.note("%5.0fs  %s", time.Since(begun).Seconds(), state)
			last = state
		}
		return ended, err
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w for %s (%s)", errImpatient, nameOf(object), last)
	}
	return err
}

// afterwards lets a command take back a request when it has been interrupted.
func afterwards(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
}

func goesOn(err error) error {
	if errors.Is(err, errImpatient) {
		return fmt.Errorf("%w; the request stands", err)
	}
	return err
}

func reasonOf(object reconcile.Object) string {
	if ready := reconcile.Ready(object); ready != nil {
		return ready.Reason
	}
	return ""
}

// readiness is the reason and the message of Ready.
func readiness(object reconcile.Object) string {
	if ready := reconcile.Ready(object); ready != nil {
		return oneLine(strings.TrimSuffix(ready.Reason+": "+ready.Message, ": "))
	}
	return unanswered
}
