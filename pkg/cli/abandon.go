package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Abandon gives up the clean-up of an object that is being deleted, or the instances of an evacuation that has failed.
func (s Scope) Abandon(ctx context.Context, name string) error {
	var abandonable []reconcile.Object
	for _, kind := range kinds.Where(func(kind kinds.Kind) bool { return kind.Abandonable }) {
		empty, _ := kind.New().(reconcile.Object)
		abandonable = append(abandonable, empty)
	}
	object, err := s.find(ctx, name, abandonable...)
	if err != nil {
		return err
	}
	if evacuation, is := object.(*v1alpha1.HostEvacuation); is && evacuation.DeletionTimestamp.IsZero() {
		return s.answerFailure(ctx, evacuation, v1alpha1.AbandonAnnotation,
			"The instances that are left are given up, and %s is brought back with them.")
	}
	if err := s.ask(ctx, object, func() (string, error) {
		if object.GetDeletionTimestamp().IsZero() {
			// The annotation would lie in wait, and turn a later deletion into a leak.
			return "", fmt.Errorf("%s is not being deleted", nameOf(object))
		}
		return nameOf(object) + " goes with no clean-up. What it has made stays, for you to remove.", nil
	}, map[string]string{v1alpha1.AbandonAnnotation: "true"}); err != nil {
		return err
	}
	if err := s.follow(ctx, object, func() (string, bool, error) { return readiness(object), false, nil }); !errors.Is(err, errGone) {
		return goesOn(err)
	}
	s.done(object, Abandoned, s.leftBehind(ctx, object)...)
	return nil
}

// leftBehind returns the manager's account, which comes a moment after the object has gone, if at all.
func (s Scope) leftBehind(ctx context.Context, object client.Object) (account []string) {
	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Second, true, func(ctx context.Context) (bool, error) {
		var events corev1.EventList
		err := s.Client.List(ctx, &events, client.InNamespace(object.GetNamespace()),
			client.MatchingFields{"involvedObject.uid": string(object.GetUID()), "reason": "Abandoned"})
		for _, event := range events.Items {
			account = append(account, oneLine(event.Message))
		}
		return len(account) > 0, err
	})
	return account
}
