package baremetalhost

import (
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (s *scope) readInspection(ctx context.Context) (found ironic.Inspection, outcome reconcile.Outcome) {
	outcome = s.link.Call(func() (err error) {
		// An Ironic can be set to store no inventory.
		found, err = s.link.Inspection(ctx)
		if transport.KindOf(err) == transport.NotFound {
			return transport.Refused.Errorf("%v (set inspection to None, and state spec.hardware if servers need it)", err)
		}
		return err
	})
	return found, outcome
}

// saveHardware takes in an inspection. What the disks hold is never saved: it is true only of this moment.
func (s *scope) saveHardware(ctx context.Context) reconcile.Outcome {
	found, outcome := s.readInspection(ctx)
	if !outcome.IsDone() {
		return outcome
	}
	spec, hardware := &s.host.Spec, found.Hardware
	// Some BMCs list only some NICs. Without this one the host would be inspected for ever.
	if !hasBootNIC(spec, hardware) {
		hardware.NICs = append(hardware.NICs, v1alpha1.NIC{MAC: v1alpha1.MACAddress(strings.ToLower(string(spec.BootMACAddress)))})
	}
	if needsInspection(spec) {
		// A manifest lacks it, so `kubectl replace` would cost another boot.
		s.host.Status.Hardware = hardware.DeepCopy()
		if err := s.SaveStatus(ctx); err != nil {
			return reconcile.Failed(err)
		}
	}
	outcome = s.updateRecord(ctx, func(record *baremetal.Record) {
		if needsInspection(spec) {
			spec.Hardware = hardware
		} else {
			// The rest is an admin's own statement.
			spec.Hardware.Storage = hardware.Storage
		}
		record.Attempt = 0
		record.PinAfterInspection(spec, found)
		if record.State == v1alpha1.HostChecking {
			record.FinishChecking(s.host, found.ShowsBlank())
		}
	})
	if outcome.IsDone() {
		s.Eventf("Inspected", "Found %d CPUs, %d MiB of memory and %d disks",
			hardware.CPU.Count, hardware.RAMMebibytes, len(hardware.Storage))
	}
	return outcome
}

// pinRoot keeps the pin in step with the spec. The pin of a host that is in use stays, because its release must find the same disk.
func (r *reconciler) pinRoot(ctx context.Context, s *scope) reconcile.Outcome {
	spec, state := &s.host.Spec, s.record.State
	if state != v1alpha1.HostFree && state != v1alpha1.HostDeployed {
		return reconcile.Done()
	}
	return s.updateRecord(ctx, func(record *baremetal.Record) {
		if state == v1alpha1.HostFree && record.Pinned() != nil && record.RootDiskHints != baremetal.DigestOf(spec.RootDeviceHints) {
			record.Unpin()
		}
		if state == v1alpha1.HostDeployed && record.UsedBy == "" && spec.RootDeviceHints == nil {
			record.PinGuessed(spec)
		} else {
			record.PinByInventory(spec)
		}
	})
}
