package ironic

import (
	"context"
	"fmt"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const (
	// recheck is how long a registration is trusted before it is compared with Keystone again.
	recheck = 10 * time.Minute
	// keystoneTimeout bounds all the calls of one pass.
	keystoneTimeout = time.Minute

	keystoneCalls reconcile.Concern = "Keystone"
)

// registration is the last try at Keystone. It spares Keystone a round of calls at each event of a pod.
type registration struct {
	begun bool
	admin config.Credentials
	wish  string
	// lostAt is when a request last lost its reply. It may still land, and make a duplicate or outlive the Ironic.
	lostAt time.Time
}

func (s *scope) registration() *registration {
	last := reconcile.State[registration](s.Memory)
	if !last.begun && s.Object.Status.Record.ProjectID != "" {
		// Another process may have sent anything.
		last.lostAt = s.Now()
	}
	last.begun = true
	return last
}

func (r *reconciler) readAdmin(ctx context.Context, s *scope) (config.Credentials, reconcile.Outcome) {
	ref := s.Object.Spec.Keystone.IdentityRef
	admin, outcome := r.connector.ReadIronic(ctx, s.key.Namespace, ref)
	if outcome.IsDone() && admin.Keystone().AuthURL == "" {
		return admin, reconcile.Blocked(v1alpha1.ReasonInvalidCredentials,
			"Secret %s: cloud %q has no Keystone login", ref.Name, ref.CloudName)
	}
	return admin, outcome
}

// withKeystone calls act, unless it was tried a short while ago with the same credentials and the same wish.
func (r *reconciler) withKeystone(
	ctx context.Context, s *scope, wish string, act func(context.Context, openstack.Registry, string) error,
) reconcile.Outcome {
	admin, outcome := r.readAdmin(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	last, gate := s.registration(), s.Gate(keystoneCalls)
	wish += s.Object.Status.Record.Mark
	if last.admin != admin || last.wish != wish {
		last.admin, last.wish = admin, wish
		gate.Reset()
	}
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	outcome = r.callKeystone(ctx, s, admin, act)
	switch {
	case outcome.HasFailed():
		return outcome
	case outcome.IsDone():
		return gate.Poll(outcome, retry.RecheckAfter(s.Since(last.lostAt), recheck))
	case outcome.Reason() == v1alpha1.ReasonAuthenticationFailed:
		// Keystone may lock the admin's account.
		return gate.BackOff(outcome, reconcile.Backoff{Initial: 30 * time.Second, Max: 5 * time.Minute})
	}
	return gate.BackOff(outcome, retry.BackoffAfter(outcome))
}

func (r *reconciler) callKeystone(
	ctx context.Context, s *scope, admin config.Credentials, act func(context.Context, openstack.Registry, string) error,
) reconcile.Outcome {
	ctx, cancel := context.WithTimeout(ctx, keystoneTimeout)
	defer cancel()
	record, project := s.Object.Status.Record, string(s.Object.Spec.Keystone.ServiceProject)
	registry := openstack.NewRegistry(admin, record.Mark)
	defer registry.Close()
	id, err := registry.ProjectID(ctx, project)
	if err != nil {
		return retry.Explain(err)
	}
	// In another cloud, finding nothing would prove nothing.
	if record.ProjectID != "" && id != record.ProjectID {
		return reconcile.Blocked(v1alpha1.ReasonWrongProject,
			"the credentials lead to another Keystone: project %s has the ID %s there, and Ironic is registered under %s",
			project, id, record.ProjectID)
	}
	if err := act(ctx, registry, id); err != nil {
		return retry.Explain(err)
	}
	return reconcile.Done()
}

// register comes before the rollout, because an Ironic that is not registered accepts no login.
func (r *reconciler) register(ctx context.Context, s *scope) reconcile.Outcome {
	keystone := s.Object.Spec.Keystone
	if keystone == nil {
		return reconcile.Done()
	}
	wanted := openstack.Registration{
		User: string(keystone.ServiceUser), Password: s.ironic.Keys.ServicePassword(), URLs: s.ironic.CatalogURLs(),
	}
	return r.withKeystone(ctx, s, fmt.Sprint(wanted, keystone.ServiceProject),
		func(ctx context.Context, registry openstack.Registry, projectID string) error {
			wanted.ProjectID = projectID
			err := registry.Register(ctx, wanted, func() error {
				return s.updateRecord(ctx, func(record *v1alpha1.IronicRecord) { record.ProjectID = projectID }).Err()
			})
			if transport.IsUncertain(err) {
				s.registration().lostAt = s.Now()
			}
			return err
		})
}

func (r *reconciler) unregister(ctx context.Context, s *scope) reconcile.Outcome {
	keystone, record := s.Object.Spec.Keystone, s.Object.Status.Record
	if record.ProjectID == "" {
		return reconcile.Done()
	}
	// While status is erased, nothing stops an edit that takes keystone away.
	if keystone == nil || reconcile.AnnotationIsTrue(s.Object, v1alpha1.AbandonAnnotation) {
		s.Warningf("Abandoned", "Left in Keystone: the user and the baremetal service with the mark %s", record.Mark)
		return reconcile.Done()
	}
	if left := s.Until(s.registration().lostAt.Add(retry.SettleTime)); left > 0 {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "a request to Keystone may still be on its way").RetryAfter(left)
	}
	return r.withKeystone(ctx, s, "unregister", func(ctx context.Context, registry openstack.Registry, _ string) error {
		return registry.Unregister(ctx, string(keystone.ServiceUser))
	}).WithAbandonHint()
}
