package openstack

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// AvailabilityZones returns the names of Nova's zones that have an enabled host. That host may be dead.
func (s *Session) AvailabilityZones(ctx context.Context) ([]string, error) {
	return s.zonesOf(ctx, config.Compute)
}

// zonesOf works for Nova and Cinder, which answer alike.
func (s *Session) zonesOf(ctx context.Context, which config.ServiceKind) ([]string, error) {
	return cached(s, "zones of "+config.Services[which].Name, lookupLifetime, func() (names []string, err error) {
		zones, err := list[struct {
			Name  string `json:"zoneName"`
			State struct {
				Available bool `json:"available"`
			} `json:"zoneState"`
		}](ctx, s, listing{service: which, path: "os-availability-zone", key: "availabilityZoneInfo"})
		for _, zone := range zones {
			if zone.State.Available {
				names = append(names, zone.Name)
			}
		}
		slices.Sort(names)
		return names, err
	})
}

// TakesControlPlane reports whether a cluster offers a zone of Nova to its control plane.
func TakesControlPlane(spec *v1alpha1.OpenStackClusterSpec, zone string) bool {
	chosen := len(spec.ControlPlaneAvailabilityZones) == 0 || slices.Contains(spec.ControlPlaneAvailabilityZones, zone)
	return chosen && !ptr.Deref(spec.ControlPlaneOmitAvailabilityZone, false)
}

// zoneName drops the host that an admin may add to a server's zone, after a colon.
func zoneName(serverZone string) string {
	name, _, _ := strings.Cut(serverZone, ":")
	return name
}

// volumeZone returns the zone that a spec gives a volume, or none.
func volumeZone(options v1alpha1.VolumeOptions, serverZone string) string {
	switch zone := options.AvailabilityZone; {
	case zone == nil:
		return ""
	case zone.From == v1alpha1.VolumeZoneFromMachine:
		return zoneName(serverZone)
	default:
		return zone.Name
	}
}

// Nova's setting cross_az_attach shows only in a refusal. A session goes by that for a while, and then tries Cinder's default zone again.
const crossZoneLifetime = time.Hour

var crossZoneFault = regexp.MustCompile(`not in the same availability.zone|in different availability zones`)

func (s *Session) noteCrossZoneRefusal(err error) {
	if crossZoneFault.MatchString(err.Error()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.crossZoneRefused = time.Now()
	}
}

func (s *Session) refusesCrossZone() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.crossZoneRefused) < crossZoneLifetime
}
