package openstackserver

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// read returns an instance. That takes a request only if the watcher has not seen it.
func (s *scope) read(ctx context.Context, id string) (openstack.Instance, reconcile.Outcome) {
	if !s.session.Knows(id) {
		if outcome := s.enter(); !outcome.IsDone() {
			return openstack.Instance{}, outcome
		}
	}
	instance, err := s.session.Instance(ctx, id)
	if err != nil {
		return instance, s.fail(err)
	}
	return instance, reconcile.Done()
}

// observe copies the state of the recorded instance into the status.
func (r *reconciler) observe(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.InstanceID == "" {
		return reconcile.Done()
	}
	instance, outcome := s.read(ctx, s.record.InstanceID)
	if outcome.Reason() == v1alpha1.ReasonQueued && reconcile.Ready(s.server) != nil {
		// A new session reads each adopted instance once. The wait for that is no news about it.
		return outcome.KeepCondition()
	}
	if !outcome.IsDone() {
		return outcome
	}
	s.show(instance)
	return reconcile.Done()
}

func (s *scope) show(instance openstack.Instance) {
	s.instance = &instance
	s.instancePending = instance.Task != "" || instance.Status == openstack.StatusBuild

	status := &s.server.Status
	status.InstanceID, status.InstanceState, status.Power = instance.ID, instance.Status, powerOf(instance)
	defer s.noteAddresses(status.Addresses)
	status.Addresses = nil
	// In a shared project, a record that was written by hand could name another tenant's instance.
	if instance.Gone() || s.server.Spec.IdentityRef.Type == v1alpha1.IdentityCluster && !s.owns() {
		return
	}
	// An instance that has never run may yet be replaced, and a provider ID is for good.
	if instance.Launched || instance.Status == openstack.StatusActive {
		status.ProviderID = openstack.ProviderIDPrefix + instance.ID
		s.Gate(cloudCalls).ResetIfOpen()
	}
	status.FailureDomain, status.HostID = instance.Zone, instance.HostID
	s.showAddresses()
}

// showAddresses adds the pool's floating IP, which Nova shows late.
func (s *scope) showAddresses() {
	status, addresses := &s.server.Status, s.instance.Addresses
	if s.record.FloatingIP != "" && !s.novaShowsFloatingIP() && !reconcile.State[floatingIPState](s.Memory).lost {
		addresses = append(slices.Clone(addresses), openstack.Address{IP: s.record.FloatingIP, Floating: true})
	}
	status.Addresses = nil
	for _, address := range addresses {
		kind := corev1.NodeInternalIP
		if address.Floating {
			kind = corev1.NodeExternalIP
		}
		status.Addresses = append(status.Addresses, corev1.NodeAddress{Type: kind, Address: address.IP})
	}
}

// owns reports whether the observed instance may be changed: it is the adopted one, or has the server's mark.
func (s *scope) owns() bool {
	if adopt := s.server.Spec.Adopt; adopt != nil {
		// An admin's credentials can read the instances of every project.
		inProject := s.instance.Gone() || s.instance.ProjectID == s.session.ProjectScope().ProjectID
		return inProject && s.instance.ID == string(adopt.ID) && (s.instance.Mark.Owner == "" || s.instance.Mark.Owner == s.record.Mark)
	}
	return s.instance.Mark.Owner == s.record.Mark
}

func (r *reconciler) assess(_ context.Context, s *scope) reconcile.Outcome {
	if !s.instance.Gone() && !s.owns() {
		return reconcile.Blocked(v1alpha1.ReasonInstanceNotOwned,
			"instance %s does not carry this server's mark, so it is neither changed nor deleted: adopt it with a new server",
			s.instance.ID).AsUnknown()
	}
	if s.confirmedOff {
		return power.HeldOff()
	}
	return readiness(*s.instance, power.Wanted(s.server))
}

func powerOf(instance openstack.Instance) v1alpha1.PowerState {
	switch {
	case instance.Status == openstack.StatusActive:
		return v1alpha1.PowerRunning
	case instance.Status == openstack.StatusShutoff || strings.HasPrefix(instance.Status, "SHELVED"):
		return v1alpha1.PowerStopped
	case instance.Gone() || instance.Status == openstack.StatusError:
		return v1alpha1.PowerUnknown
	case instance.Power == openstack.PowerRunning:
		return v1alpha1.PowerRunning
	case instance.Power == openstack.PowerShutdown || instance.Power == openstack.PowerCrashed ||
		instance.Power == openstack.PowerSuspended:
		return v1alpha1.PowerStopped
	}
	return v1alpha1.PowerUnknown
}

// readiness is the one place that says what Nova's states mean. None of them is final but deletion.
func readiness(instance openstack.Instance, wanted v1alpha1.PowerState) reconcile.Outcome {
	id, wantsStopped := instance.ID, wanted == v1alpha1.PowerStopped
	switch instance.Status {
	case openstack.StatusActive:
		if wantsStopped {
			return reconcile.Waiting(v1alpha1.ReasonPowerChangePending, "instance %s is to be stopped", id)
		}
		return reconcile.Done()
	case openstack.StatusShutoff:
		switch wanted {
		case v1alpha1.PowerStopped:
			return reconcile.Done()
		case v1alpha1.PowerRunning:
			return reconcile.Waiting(v1alpha1.ReasonPowerChangePending, "instance %s is to be started", id)
		default:
			return reconcile.Blocked(v1alpha1.ReasonInstanceStopped, "instance %s is shut off: start it, or set spec.power", id)
		}
	case openstack.StatusBuild:
		return reconcile.Waiting(v1alpha1.ReasonInstanceBuilding, "instance %s is being built", id)
	case openstack.StatusMigrating, openstack.StatusVerifyResize, "PASSWORD":
		// The guest stays as it was through a live migration, and is back once a cold one awaits its confirmation.
		if power := powerOf(instance); power == v1alpha1.PowerRunning && !wantsStopped || power == v1alpha1.PowerStopped && wantsStopped {
			return reconcile.Done()
		}
		fallthrough
	case openstack.StatusResize, openstack.StatusRevertResize:
		return reconcile.Waiting(v1alpha1.ReasonInstanceMigrating, "instance %s is being moved or resized (%s)", id, instance.Status)
	case openstack.StatusError:
		return failure(instance)
	case openstack.StatusDeleted, openstack.StatusSoftDeleted:
		return reconcile.Blocked(v1alpha1.ReasonInstanceGone,
			"instance %s was deleted by someone else, and is not made again: delete this server", id)
	}
	return reconcile.Waiting(v1alpha1.ReasonInstanceNotRunning, "instance %s is in the state %s", id, instance.Status)
}

func failure(instance openstack.Instance) reconcile.Outcome {
	switch {
	case isOverQuota(instance):
		return reconcile.Blocked(v1alpha1.ReasonQuotaExceeded, "%s", instance.Fault)
	case isUnplaced(instance):
		return reconcile.Blocked(v1alpha1.ReasonNoValidHost, "%s Retrying with backoff.", instance.Fault)
	case instance.Fault == "":
		return reconcile.Blocked(v1alpha1.ReasonInstanceError, "instance %s is in ERROR, and Nova gives no reason", instance.ID)
	}
	return reconcile.Blocked(v1alpha1.ReasonInstanceError, "instance %s is in ERROR: %s", instance.ID, instance.Fault)
}

var (
	noHostFault = regexp.MustCompile(`No valid host|Exceeded maximum number of retries`)
	quotaFault  = regexp.MustCompile(`Quota exceeded|ProjectOverLimit|is over a limit`)
)

// isUnplaced reports whether Nova found no room for an instance that has never run, and so holds no data.
func isUnplaced(instance openstack.Instance) bool {
	return instance.Status == openstack.StatusError && !instance.Launched &&
		noHostFault.MatchString(instance.Fault) || isOverQuota(instance)
}

// isOverQuota reports whether an instance failed Nova's second look at the quota, as some that are made at once do.
func isOverQuota(instance openstack.Instance) bool {
	return instance.Status == openstack.StatusError && !instance.Launched && quotaFault.MatchString(instance.Fault)
}
