package remediation

import (
	"context"
	"fmt"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// turnMargin lets a request whose boot has timed out take its next step before another takes the turn.
	turnMargin = time.Minute
	// turnPoll is the delay between two looks at a turn, which can lapse with no event.
	turnPoll = 15 * time.Second
)

func awaitTurn(holder string) reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonWaitingForTurn,
		"a cluster's hosts are repaired one at a time, and Machine %s is first", holder).RetryAfter(turnPoll)
}

// holdsTurn lets a turn lapse, so that a repair which waits for a person or for its Machine's owner does not hold up all others.
func holdsTurn(request *v1alpha1.InstanceHARemediation, machine *clusterv1.Machine, now time.Time) bool {
	since := store.Read(request).TurnTime
	return !since.IsZero() && (!machine.DeletionTimestamp.IsZero() || now.Before(since.Add(metalBootTime(request.Spec)+turnMargin)))
}

// turnHolder returns the other Machine of a cluster whose bare-metal host is under repair, if there is one.
func (r *reconciler) turnHolder(ctx context.Context, reader client.Reader, own *clusterv1.Machine, now time.Time) (string, error) {
	var requests v1alpha1.InstanceHARemediationList
	if err := reader.List(ctx, &requests, client.InNamespace(own.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return "", fmt.Errorf("listing the remediations: %w", err)
	}
	for i := range requests.Items {
		request, other := &requests.Items[i], &clusterv1.Machine{}
		if request.Name == own.Name || request.Annotations[v1alpha1.TurnTimeAnnotation] == "" {
			continue
		}
		err := r.Client.Get(ctx, client.ObjectKeyFromObject(request), other)
		if client.IgnoreNotFound(err) != nil {
			return "", fmt.Errorf("reading Machine %s: %w", request.Name, err)
		}
		if err == nil && other.Spec.ClusterName == own.Spec.ClusterName && !isAnothers(request, other) && holdsTurn(request, other, now) {
			return other.Name, nil
		}
	}
	return "", nil
}

// takeTurn saves the turn before the step. It reads past the cache, because two requests can find it free at once.
func (r *reconciler) takeTurn(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.plan.takeTurn {
		return reconcile.Done()
	}
	r.turns.LockKey(s.Object.Namespace)
	defer func() { _ = r.turns.UnlockKey(s.Object.Namespace) }()
	holder, err := r.turnHolder(ctx, r.APIReader, s.target.machine, s.Now())
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case holder != "":
		return awaitTurn(holder)
	}
	next := s.record
	next.TurnTime = s.plan.record.TurnTime
	return s.updateRecord(ctx, next)
}
