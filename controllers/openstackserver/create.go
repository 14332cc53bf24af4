package openstackserver

import (
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// create makes the instance, unless one was ever recorded. Whatever can be checked comes before the first resource,
// and the slow volumes before the ports, which hold addresses.
func (r *reconciler) create(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.InstanceID != "" {
		return reconcile.Done()
	}
	s.server.Status.InstanceID, s.server.Status.InstanceState, s.server.Status.Power = "", "", ""
	if outcome := s.enter(); !outcome.IsDone() {
		return outcome
	}
	if outcome := s.sweepEarlierAttempts(ctx); !outcome.IsDone() {
		return outcome
	}
	return reconcile.Steps(ctx, s,
		r.readUserData,
		r.resolveReferences,
		r.leaseAddresses,
		r.beginAttempt,
		r.followLeases,
		r.ensureVolumes,
		r.ensurePorts,
		r.ensureInstance,
	)
}

func (r *reconciler) readUserData(ctx context.Context, s *scope) reconcile.Outcome {
	ref := s.server.Spec.UserDataRef
	data, outcome := credentials.ReadUserData(ctx, r.APIReader, s.server.Namespace, ref)
	if len(data) > openstack.MaxUserData {
		return reconcile.Blocked(v1alpha1.ReasonUserDataTooLarge,
			"userDataRef: Secret %s holds %d bytes, and Nova takes %d: shorten it, or compress it with gzip, which cloud-init reads",
			ref.Name, len(data), openstack.MaxUserData)
	}
	s.boot.UserData = data
	return outcome
}

func (r *reconciler) resolveReferences(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	s.plan, err = s.session.Plan(ctx, s.server.Name, s.server.Spec.OpenStackInstanceSpec)
	if err != nil {
		return s.fail(err)
	}
	if s.attempt.overQuota {
		if err := s.session.CheckQuota(ctx, s.plan); transport.KindOf(err) == transport.OverQuota {
			return s.fail(err)
		}
	}
	return reconcile.Done()
}

// beginAttempt saves the fact that something may exist in the cloud, before it does.
func (r *reconciler) beginAttempt(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.Attempt > 0 {
		return reconcile.Done()
	}
	return s.nextAttempt(ctx)
}

func (r *reconciler) ensureVolumes(ctx context.Context, s *scope) reconcile.Outcome {
	for _, planned := range s.plan.Volumes {
		id, outcome := s.ensurePart(ctx, part{
			name:   "volume " + planned.Name,
			create: func() (string, error) { return s.session.CreateVolume(ctx, planned, s.mark()) },
			find: func() (string, error) {
				volumes, err := s.session.FindVolumes(ctx, s.record.Mark)
				for _, volume := range volumes {
					if volume.Mark() == s.mark() && volume.Name == planned.Name {
						return volume.ID, nil
					}
				}
				return "", err
			},
		})
		if !outcome.IsDone() {
			return outcome
		}
		s.boot.VolumeIDs = append(s.boot.VolumeIDs, id)
	}
	return s.awaitVolumes(ctx)
}

func (s *scope) awaitVolumes(ctx context.Context) reconcile.Outcome {
	var awaited []string
	for i, id := range s.boot.VolumeIDs {
		name := s.plan.Volumes[i].Name
		volume, err := s.session.Volume(ctx, id)
		switch {
		case err != nil:
			return s.fail(err)
		case volume.Status == openstack.VolumeDeleted || strings.HasPrefix(volume.Status, openstack.VolumeError):
			return s.rollBack(ctx, reconcile.Blocked(v1alpha1.ReasonVolumeFailed,
				"volume %s ended as %q, and will be made again; `openstack volume message list` may say why", name, volume.Status))
		case volume.Status != openstack.VolumeAvailable:
			awaited = append(awaited, name+" is "+volume.Status)
		}
		if volume.Status == "creating" || volume.Status == "downloading" {
			// Whoever made this volume was still waiting for it, and so has sent nothing further.
			s.attempt.inherited = never
		}
	}
	if len(awaited) == 0 {
		return reconcile.Done()
	}
	s.volumesPending = true
	if left, inFlight := s.attempt.inFlightLeft(s.Now()); inFlight {
		// Nova may have reserved the volumes for a request that then died.
		return s.awaitReply(ctx, instancePart, left)
	}
	return reconcile.Waiting(v1alpha1.ReasonWaitingForVolumes, "volume %s", strings.Join(awaited, ", "))
}

func (r *reconciler) ensurePorts(ctx context.Context, s *scope) reconcile.Outcome {
	for _, planned := range s.plan.Ports {
		portID, outcome := s.ensurePart(ctx, part{
			name:   "port " + planned.Name,
			create: func() (string, error) { return s.session.CreatePort(ctx, planned, s.mark()) },
			find: func() (string, error) {
				ports, err := s.session.FindPorts(ctx, s.record.Mark, []string{planned.Name}, nil)
				for _, port := range ports {
					if port.Mark() == s.mark() {
						return port.ID, nil
					}
				}
				return "", err
			},
			tags: planned.Tags, tag: s.session.TagPort,
		})
		if outcome.IsDone() && planned.Trunk {
			_, outcome = s.ensurePart(ctx, part{
				name:   "trunk " + planned.Name,
				create: func() (string, error) { return s.session.CreateTrunk(ctx, planned, portID, s.mark()) },
				find:   func() (string, error) { return s.session.FindTrunk(ctx, portID, s.record.Mark) },
				tags:   planned.Tags, tag: s.session.TagTrunk,
			})
		}
		if !outcome.IsDone() {
			return outcome
		}
		s.boot.PortIDs = append(s.boot.PortIDs, portID)
	}
	return reconcile.Done()
}

func (r *reconciler) ensureInstance(ctx context.Context, s *scope) reconcile.Outcome {
	s.boot.Mark = s.mark()
	id, outcome := s.ensurePart(ctx, part{
		name: instancePart,
		create: func() (string, error) {
			id, err := s.session.CreateInstance(ctx, s.plan, s.boot)
			s.attempt.overQuota = transport.KindOf(err) == transport.OverQuota
			return id, err
		},
		// The step claim has just looked.
		find: func() (string, error) { return "", nil },
	})
	if !outcome.IsDone() {
		return outcome
	}
	s.Eventf("Created", "Created instance %s", id)
	if openstack.HasSecurityGroups(s.server.Spec.OpenStackInstanceSpec) {
		// Neutron takes no port whose groups would not apply.
		s.reportSecurityGroups(nil)
	}
	return s.recordInstance(ctx, id, s.record.Attempt, s.boot.PortIDs, s.boot.VolumeIDs)
}
