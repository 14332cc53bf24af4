package openstack

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// flavor also checks that the instance has a disk to boot from.
func (c *Checkup) flavor(ctx context.Context, f *findings, spec v1alpha1.OpenStackInstanceSpec) {
	flavor, err := c.session.flavor(ctx, spec)
	if err != nil || flavor.Disk > 0 || spec.RootVolume != nil {
		f.add(err, "flavor")
		return
	}
	const advice = "Add a rootVolume, or take a flavor with a disk."
	// Nova's default policy keeps this, like the list of hosts, for admins.
	if _, err := c.ComputeHosts(ctx); err == nil {
		f.warn("flavor", fmt.Errorf("%q has no disk, so the root disk will be no larger than the image", flavor.Name), advice)
	} else {
		f.addRefusal("flavor",
			transport.Refused.Errorf("%q has no disk, and Nova boots such a flavor only from a volume", flavor.Name), advice)
	}
}

func (c *Checkup) volumes(ctx context.Context, f *findings, spec v1alpha1.OpenStackInstanceSpec, serverZones []string) {
	if root := spec.RootVolume; root != nil {
		c.volume(ctx, f, "rootVolume", root.VolumeOptions, serverZones)
	}
	for at, disk := range spec.AdditionalBlockDevices {
		if disk.Storage.Type == v1alpha1.BlockDeviceVolume {
			c.volume(ctx, f, fmt.Sprintf("additionalBlockDevices[%d]", at),
				ptr.Deref(disk.Storage.Volume, v1alpha1.VolumeOptions{}), serverZones)
		}
	}
}

// volume compares Cinder's zones with those that the instances may be in, of which an empty one is left to Nova.
func (c *Checkup) volume(ctx context.Context, f *findings, subject string, options v1alpha1.VolumeOptions, serverZones []string) {
	err := c.volumeType(ctx, options.Type)
	if err != nil || options.AvailabilityZone == nil && slices.Equal(serverZones, []string{""}) {
		f.add(err, "%s", subject)
		return
	}
	offered, err := c.session.zonesOf(ctx, config.BlockStorage)
	if err != nil {
		f.warn(subject, fmt.Errorf("its zone was not checked: %w", err), "Ask the cloud's admin which zones Cinder has.")
		return
	}
	var apart []string
	for _, serverZone := range serverZones {
		switch wanted, serverZone := volumeZone(options, serverZone), zoneName(serverZone); {
		case wanted != "" && !slices.Contains(offered, wanted):
			f.addRefusal(subject, transport.Refused.Errorf("Cinder has no zone %q; it has %s", wanted, config.JoinNames(offered)),
				"Name one of those in the volume's availabilityZone, or leave that out.")
			return
		case serverZone != "" && wanted != serverZone && (wanted != "" || !slices.Contains(offered, serverZone)):
			apart = append(apart, serverZone)
		}
	}
	if len(apart) == 0 {
		f.add(nil, "%s", subject)
		return
	}
	f.warn(subject, fmt.Errorf("the volume will be in another zone than an instance in %s; Cinder has %s",
		config.JoinNames(apart), config.JoinNames(offered)),
		"That works unless the cloud has turned off Nova's cross_az_attach, which no API tells. "+
			"If it has, keep the machines to the volumes' zones.")
}

func (c *Checkup) volumeType(ctx context.Context, wanted string) error {
	if wanted == "" {
		return c.probe(ctx, config.BlockStorage)
	}
	types := listing{service: config.BlockStorage, path: "types", key: "volume_types", query: url.Values{"is_public": {"None"}}}
	return c.offers(ctx, types, "volume type", wanted)
}
