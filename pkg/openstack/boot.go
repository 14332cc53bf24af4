package openstack

import (
	"context"
	"encoding/base64"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/keypairs"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/limits"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// MaxUserData is the most that fits Nova's limit of 65,535 characters of base64.
const MaxUserData = 65535 / 4 * 3

// Boot is what an instance is made from, beside its plan.
type Boot struct {
	Mark     Mark
	UserData []byte
	// PortIDs and VolumeIDs are in the order of the plan's ports and volumes.
	PortIDs, VolumeIDs []string
}

// CreateInstance sends one create request, and returns the instance's ID.
func (s *Session) CreateInstance(ctx context.Context, plan *Plan, boot Boot) (string, error) {
	id, err := s.create(ctx, config.Compute, "server", "the instance", func(nova *gophercloud.ServiceClient) gophercloud.Result {
		options := keypairs.CreateOptsExt{CreateOptsBuilder: plan.serverOptions(boot), KeyName: plan.spec.SSHKeyName}
		return servers.Create(ctx, nova, options, plan).Result
	})
	if err != nil {
		s.noteCrossZoneRefusal(err)
		return "", err
	}
	now := time.Now()
	_ = remember(s.watcher, s.watcher.instances, now,
		Instance{ID: id, ProjectID: s.ProjectScope().ProjectID, Mark: boot.Mark, Status: StatusBuild, Created: now, Updated: now})
	return id, nil
}

func (p *Plan) serverOptions(boot Boot) servers.CreateOpts {
	options := servers.CreateOpts{
		Name:             p.name,
		FlavorRef:        p.flavor.ID,
		AvailabilityZone: p.spec.AvailabilityZone,
		ConfigDrive:      p.spec.ConfigDrive,
		Tags:             append(asStrings(p.spec.Tags), boot.Mark.tag()),
		Metadata:         map[string]string{markKey: boot.Mark.value()},
		BlockDevice:      p.blockDevices(boot.VolumeIDs),
	}
	if p.spec.RootVolume == nil {
		options.ImageRef = p.imageID
	}
	for _, item := range p.spec.ServerMetadata {
		options.Metadata[item.Key] = item.Value
	}
	if len(boot.UserData) > 0 {
		// gophercloud would pass on, undecoded, any user data that happens to be valid base64.
		options.UserData = base64.StdEncoding.AppendEncode(nil, boot.UserData)
	}
	networks := make([]servers.Network, len(boot.PortIDs))
	for i, id := range boot.PortIDs {
		networks[i].Port = id
	}
	options.Networks = networks
	return options
}

func (p *Plan) blockDevices(volumeIDs []string) []servers.BlockDevice {
	if p.spec.RootVolume == nil && len(p.spec.AdditionalBlockDevices) == 0 {
		return nil
	}
	volume := func() servers.BlockDevice {
		id := volumeIDs[0]
		volumeIDs = volumeIDs[1:]
		return servers.BlockDevice{SourceType: servers.SourceVolume, DestinationType: servers.DestinationVolume, UUID: id}
	}
	devices := []servers.BlockDevice{{SourceType: servers.SourceImage, DestinationType: servers.DestinationLocal, UUID: p.imageID}}
	if p.spec.RootVolume != nil {
		devices[0] = volume()
	}
	for _, disk := range p.spec.AdditionalBlockDevices {
		device := servers.BlockDevice{
			SourceType: servers.SourceBlank, DestinationType: servers.DestinationLocal, VolumeSize: int(disk.SizeGiB),
		}
		if disk.Storage.Type == v1alpha1.BlockDeviceVolume {
			device = volume()
		}
		device.BootIndex, device.Tag = -1, disk.Name
		devices = append(devices, device)
	}
	for i := range devices {
		devices[i].DeleteOnTermination = true
	}
	return devices
}

// ToSchedulerHintsMap implements gophercloud's SchedulerHintOptsBuilder.
func (p *Plan) ToSchedulerHintsMap() (map[string]any, error) {
	hints := map[string]any{}
	for _, hint := range p.spec.SchedulerHintAdditionalProperties {
		switch hint.Value.Type {
		case v1alpha1.SchedulerHintBool:
			hints[hint.Name] = hint.Value.Bool
		case v1alpha1.SchedulerHintString:
			hints[hint.Name] = hint.Value.String
		case v1alpha1.SchedulerHintNumber:
			hints[hint.Name] = hint.Value.Number
		}
	}
	if p.serverGroupID != "" {
		hints["group"] = p.serverGroupID
	}
	if len(hints) == 0 {
		return map[string]any{}, nil
	}
	return map[string]any{"os:scheduler_hints": hints}, nil
}

// CheckQuota returns an OverQuota error if Nova's limits leave no room for the plan's instance.
// It spares a server that was refused once from making ports and volumes on each try.
func (s *Session) CheckQuota(ctx context.Context, plan *Plan) error {
	room, err := cached(s, "limits", quotaLifetime, func() (limits.Absolute, error) {
		found, err := readReply[limits.Limits](ctx, s, config.Compute, "reading the quota", "limits", get(ctx, "limits"))
		return found.Absolute, err
	})
	if err != nil {
		return err
	}
	type need struct {
		what               string
		wants, used, limit int
	}
	needs := []need{
		{"instances", 1, room.TotalInstancesUsed, room.MaxTotalInstances},
		{"cores", plan.flavor.VCPUs, room.TotalCoresUsed, room.MaxTotalCores},
		{"ram", plan.flavor.RAM, room.TotalRAMUsed, room.MaxTotalRAMSize},
	}
	if i := slices.IndexFunc(needs, func(n need) bool { return n.limit >= 0 && n.used+n.wants > n.limit }); i >= 0 {
		return transport.OverQuota.Errorf("Quota exceeded for %s: the instance needs %d, and %d of %d are used",
			needs[i].what, needs[i].wants, needs[i].used, needs[i].limit)
	}
	return nil
}

func asStrings[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}
