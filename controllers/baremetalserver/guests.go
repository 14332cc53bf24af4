package baremetalserver

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

func (r *reconciler) readRack(ctx context.Context, reader client.Reader, server *v1alpha1.BareMetalServer) (scheduler.Rack, error) {
	var hosts v1alpha1.BareMetalHostList
	own := reconcile.NamespaceMetadata()
	own.Name = server.Namespace
	err := reader.List(ctx, &hosts, client.InNamespace(scheduler.HostNamespace(server)), client.UnsafeDisableDeepCopy)
	if err == nil && scheduler.IsGuest(server) {
		err = r.Client.Get(ctx, client.ObjectKeyFromObject(own), own)
	}
	if err != nil {
		return scheduler.Rack{}, fmt.Errorf("listing the hosts: %w", err)
	}
	return scheduler.Rack{Hosts: hosts.Items, User: own}, nil
}

// takeOutOfService runs a change that leaves the server's host useless to others, unless that is beyond its owner's limit.
// It then says so instead. The count and the change are one step, because the servers of a bad image all fail at once.
func (r *reconciler) takeOutOfService(
	ctx context.Context, s *scope, change func() reconcile.Outcome,
) (_ reconcile.Outcome, refusal string) {
	if !scheduler.IsGuest(s.server) || scheduler.IsOutOfService(s.host, s.server.Namespace) {
		return change(), ""
	}
	r.guestLocks.LockKey(s.server.Namespace)
	defer func() { _ = r.guestLocks.UnlockKey(s.server.Namespace) }()
	for _, reader := range []client.Reader{r.Client, r.APIReader} {
		seen, err := r.readRack(ctx, reader, s.server)
		if err != nil {
			return reconcile.Failed(err), ""
		}
		if counted := seen.CountLoans(scheduler.NonePicked); counted.IsAtMaxOutOfService(s.host) {
			return reconcile.Done(),
				fmt.Sprintf("this namespace has left %d hosts out of service, and the host's guestLimits.maxOutOfService is %d",
					counted.OutOfService, counted.MaxOutOfService(s.host))
		}
	}
	return change(), ""
}

// loanRecheck is the delay before a server that is over a limit looks again.
const loanRecheck = 30 * time.Second
