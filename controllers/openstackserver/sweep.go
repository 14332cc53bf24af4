package openstackserver

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// cleanupRecheckInterval is how long a deletion may take before it is looked at, and asked for, again.
const cleanupRecheckInterval = 30 * time.Second

// toDelete says whether a resource with the server's mark is to be deleted.
type toDelete func(id string, mark openstack.Mark) bool

// earlier selects what attempts that are over have left.
func (s *scope) earlier() toDelete {
	return func(id string, mark openstack.Mark) bool {
		return mark.Attempt < s.record.Attempt && id != s.record.InstanceID
	}
}

// everything selects all that the server made. What has the mark of the recorded attempt but is not recorded,
// or that of a later one, is a copy that someone else made.
func (s *scope) everything() toDelete {
	recorded := slices.Concat([]string{s.record.InstanceID}, s.record.PortIDs, s.record.VolumeIDs)
	return func(id string, mark openstack.Mark) bool {
		return s.record.InstanceID == "" || mark.Attempt < s.record.Attempt || slices.Contains(recorded, id)
	}
}

// swept is how far a sweep came.
type swept struct {
	// awaited describes a deletion that is under way.
	awaited string
	// left describes what has the mark and stays.
	left []string
	// portsStay says that some of that is a port of the server's own, and no copy.
	portsStay bool
}

// sweep deletes what is selected: instances first, and when they are gone their ports and volumes.
func (s *scope) sweep(ctx context.Context, shouldDelete toDelete) (result swept, err error) {
	if err := s.sweepInstances(ctx, shouldDelete, &result); err != nil || result.awaited != "" {
		return result, err
	}
	ports, volumes, err := s.survey(ctx)
	if err != nil {
		return result, err
	}
	if err := s.sweepPorts(ctx, ports, shouldDelete, &result); err != nil {
		return result, err
	}
	return result, s.sweepVolumes(ctx, volumes, shouldDelete, &result)
}

// survey asks the cloud for the ports and volumes with the server's mark.
func (s *scope) survey(ctx context.Context) (ports []openstack.Port, volumes []openstack.Volume, err error) {
	ports, err = s.findPorts(ctx)
	if err == nil && openstack.HasVolumes(s.server.Spec.OpenStackInstanceSpec) {
		volumes, err = s.session.FindVolumes(ctx, s.record.Mark)
		if transport.KindOf(err) == transport.NoService && len(s.record.VolumeIDs) == 0 {
			// A cloud without Cinder has no volume to find.
			err = nil
		}
	}
	return ports, volumes, err
}

func (s *scope) findPorts(ctx context.Context) ([]openstack.Port, error) {
	names := make([]string, len(s.server.Spec.Ports))
	for i, port := range s.server.Spec.Ports {
		names[i] = openstack.PortName(s.server.Name, i, port)
	}
	return s.session.FindPorts(ctx, s.record.Mark, names, s.record.PortIDs)
}

func (s *scope) sweepInstances(ctx context.Context, shouldDelete toDelete, result *swept) error {
	for _, instance := range s.session.KnownInstances(s.record.Mark) {
		if !shouldDelete(instance.ID, instance.Mark) {
			result.left = append(result.left, "instance "+instance.ID)
			continue
		}
		if gone, err := s.deleteInstance(ctx, instance); err != nil {
			return err
		} else if !gone {
			result.awaited = "instance " + instance.ID
		}
	}
	return nil
}

// deleteInstance takes the next step towards an instance's end, and reports whether it is there.
func (s *scope) deleteInstance(ctx context.Context, instance openstack.Instance) (gone bool, err error) {
	deletion := reconcile.State[deletionState](s.Memory)
	if instance.Purged() {
		return true, nil
	}
	underWay := instance.Task == openstack.TaskDeleting || instance.Task == openstack.TaskSoftDeleting
	// A request to a host that has died stays under way for good. Nova ignores a repeat until it sees that, and then acts itself.
	if underWay && s.Since(deletion.acceptedAt) < cleanupRecheckInterval {
		s.instancePending = true
		return false, nil
	}
	if !underWay && instance.Status == openstack.StatusError && deletion.instanceID == instance.ID {
		// The compute host has failed the request. The next one waits for the backoff.
		deletion.instanceID = ""
		return false, transport.Refused.Errorf("Nova could not delete instance %s: %s", instance.ID, instance.Fault)
	}
	err = s.session.DeleteInstance(ctx, instance)
	if instance.Status == openstack.StatusSoftDeleted && transport.KindOf(err) == transport.Refused {
		// The cloud's policy keeps deleted instances for a while, and will reclaim this one itself.
		return true, nil
	}
	// The request may have made the watcher forget the instance, and a failure must not hide it from the next pass.
	after, readErr := s.session.Instance(ctx, instance.ID)
	if err != nil {
		return false, err
	}
	deletion.instanceID, deletion.acceptedAt, s.instancePending = instance.ID, s.Now(), true
	return after.Purged(), readErr
}

func (s *scope) sweepPorts(ctx context.Context, ports []openstack.Port, shouldDelete toDelete, result *swept) error {
	for _, port := range ports {
		free := port.DeviceID == ""
		if port.OnInstance() {
			device, err := s.session.Instance(ctx, port.DeviceID)
			if err != nil {
				return err
			}
			// An instance of our own that the watcher had yet to see is deleted by the next pass.
			free = device.Gone()
			if !free && device.Mark.Owner == s.record.Mark && shouldDelete(device.ID, device.Mark) {
				result.awaited, s.instancePending = "instance "+device.ID, true
				s.Wake()
				continue
			}
		}
		if !free || !shouldDelete(port.ID, port.Mark()) {
			result.left = append(result.left, "port "+port.ID)
			result.portsStay = result.portsStay || shouldDelete(port.ID, port.Mark())
		} else if err := s.session.DeletePort(ctx, port); err != nil {
			return err
		}
	}
	return nil
}

func (s *scope) sweepVolumes(ctx context.Context, volumes []openstack.Volume, shouldDelete toDelete, result *swept) (err error) {
	for _, volume := range volumes {
		free := shouldDelete(volume.ID, volume.Mark())
		if free && volume.MayBeAttached() {
			free, err = s.detach(ctx, volume)
			if err != nil {
				return err
			}
		}
		switch {
		case !free:
			result.left = append(result.left, "volume "+volume.ID)
			continue
		case volume.Status == openstack.VolumeAvailable || strings.HasPrefix(volume.Status, openstack.VolumeError):
			if err := s.session.DeleteVolume(ctx, volume); err != nil {
				return err
			}
			volume.Status = openstack.VolumeDeleting
		}
		result.awaited, s.volumesPending = "volume "+volume.ID+", which is "+volume.Status, true
	}
	return nil
}

// detach removes the attachments that Nova leaves when an instance is deleted before it is scheduled, or its request dies.
// It reports false, and removes none, if something that lives uses the volume.
func (s *scope) detach(ctx context.Context, volume openstack.Volume) (free bool, err error) {
	attachments, err := s.session.Attachments(ctx, volume)
	if err != nil {
		return false, err
	}
	for _, attachment := range attachments {
		if attachment.InstanceID == "" {
			return false, nil
		}
		if user, err := s.session.Instance(ctx, attachment.InstanceID); err != nil || user.Status != openstack.StatusDeleted {
			return false, err
		}
	}
	for _, attachment := range attachments {
		if err := s.session.DeleteAttachment(ctx, attachment); err != nil {
			return false, err
		}
	}
	return true, nil
}

// deletionState is the last deletion of an instance that Nova has accepted.
type deletionState struct {
	instanceID string
	acceptedAt time.Time
}
