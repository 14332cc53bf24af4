package host

import (
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

func (s *scope) readInspection(ctx context.Context) (found ironic.Inspection, outcome reconcile.Outcome) {
	outcome = s.link.Call(func() (err error) {
		// An Ironic can be set to store no inventory.
		if found, err = s.link.Inspection(ctx); openstack.KindOf(err) == openstack.NotFound {
			return &openstack.Error{Kind: openstack.Refused, Message: err.Error() + " (set inspection to None, and state spec.hardware if servers need it)"}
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
	outcome = s.amend(ctx, func(record *Record) {
		if needsInspection(spec) {
			spec.Hardware = hardware
		} else {
			// The rest is an admin's own statement.
			spec.Hardware.Storage = hardware.Storage
		}
		record.Attempt = 0
		record.pinAfterInspection(spec, found)
		if record.State == v1alpha1.HostChecking {
			record.finishChecking(s.host, found.ShowsBlank())
		}
	})
	if outcome.IsDone() {
		s.Announce("Inspected", "Found %d CPUs, %d MiB of memory and %d disks", hardware.CPU.Count, hardware.RAMMebibytes, len(hardware.Storage))
	}
	return outcome
}

// finishChecking lets a blank host go on to Free. Blank disks can still be read, so it is erased before it is lent.
func (r *Record) finishChecking(host *v1alpha1.BareMetalHost, blank bool) {
	if !blank {
		r.LetGo(host)
		return
	}
	r.suspectOtherUse(host)
	r.DataKeptFor = ""
	r.Enter(v1alpha1.HostInspecting)
}
