package instanceha

import (
	"hash/crc32"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// route names a destination where the scheduler's own choice could do harm, and reports whether the instance can go now.
func (f Facts) route(move *Move, resident openstack.Resident, attempt int32) bool {
	if _, sharers := f.sharesStorage(f.Spec.SharedStorage); sharers != nil && (resident.ImageID != "" || resident.EphemeralGiB > 0) {
		move.Target = f.pickTarget(resident.ID, attempt, func(host Host) bool { return slices.Contains(sharers, host.Host) })
		if move.Target == "" {
			move.Outcome, move.Message = v1alpha1.InstanceFailed, "no other host that shares its storage is in service"
		}
		return move.Target != ""
	}
	// Nova counts a dead host as up for service_down_time, and an instance that is sent there is stuck until it returns.
	undead := slices.IndexFunc(f.Hosts, func(host Host) bool { return host.Host != f.Host && host.Late && host.Up && !host.Disabled })
	if undead < 0 {
		return true
	}
	// A guess that the scheduler turns down costs a try, and makes a stopped instance start at the next.
	if attempt == 0 && resident.State == "active" && ptr.Deref(f.Spec.Evacuation.Retries, 0) > 0 {
		own := slices.IndexFunc(f.Hosts, func(host Host) bool { return host.Host == f.Host })
		move.Target = f.pickTarget(resident.ID, attempt, func(host Host) bool { return own >= 0 && host.Zone == f.Hosts[own].Zone })
	}
	if move.Target == "" {
		move.Message = "waiting until Nova no longer counts the silent host " + f.Hosts[undead].Host + " as up"
	}
	return move.Target != ""
}

// pickTarget spreads instances over the hosts that can take them, and gives each try of one another.
func (f Facts) pickTarget(id string, attempt int32, fits func(Host) bool) string {
	usable := slices.DeleteFunc(slices.Clone(f.Hosts), func(host Host) bool {
		return host.Host == f.Host || host.Disabled || host.Late || !host.Up || !fits(host)
	})
	if len(usable) == 0 {
		return ""
	}
	return usable[(int(crc32.ChecksumIEEE([]byte(id))>>8)+int(attempt))%len(usable)].Host
}
