package openstack

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/blockstorage/v3/attachments"
	"github.com/gophercloud/gophercloud/v2/openstack/blockstorage/v3/volumes"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Cinder's statuses that need more than waiting. VolumeDeleted stands for a volume that Cinder says it does not have.
const (
	VolumeAvailable = "available"
	VolumeDeleting  = "deleting"
	VolumeDeleted   = "deleted"
	VolumeError     = "error"
)

// Volume is what matters of a Cinder volume.
type Volume struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	Status   string            `json:"status"`
	Metadata map[string]string `json:"metadata"`
}

// Attachment ties a volume to an instance, from the time that Nova reserves it.
type Attachment struct {
	ID         string `json:"id"`
	VolumeID   string `json:"volume_id"`
	InstanceID string `json:"instance"`
}

// MayBeAttached reports whether the volume's status comes from an attachment.
func (v Volume) MayBeAttached() bool {
	return slices.Contains([]string{"reserved", "attaching", "in-use", "detaching"}, v.Status)
}

// Mark returns the volume's mark.
func (v Volume) Mark() Mark { return markInMetadata(v.Metadata) }

func (v Volume) identity() (string, Mark) { return v.ID, v.Mark() }

func volumeListing(query url.Values) listing {
	return listing{service: config.BlockStorage, path: "volumes/detail", key: "volumes", query: query}
}

// CreateVolume sends one create request, and returns the volume's ID.
func (s *Session) CreateVolume(ctx context.Context, plan VolumePlan, mark Mark) (id string, err error) {
	options := volumes.CreateOpts{
		Name: plan.Name, Size: int(plan.sizeGiB), ImageID: plan.imageID, VolumeType: plan.volumeType, AvailabilityZone: plan.zone,
		Metadata: map[string]string{markKey: mark.value()},
	}
	what := "volume " + plan.Name
	if plan.zoneIsForced {
		what += " in the server's zone, because Nova attaches none from another"
	}
	id, err = s.create(ctx, config.BlockStorage, "volume", what, func(cinder *gophercloud.ServiceClient) gophercloud.Result {
		return volumes.Create(ctx, cinder, options, nil).Result
	})
	if err != nil {
		return "", err
	}
	_ = remember(s.watcher, s.watcher.volumes, time.Now(), Volume{ID: id, Name: plan.Name, Status: "creating", Metadata: options.Metadata})
	return id, nil
}

func readVolume[T any](ctx context.Context, s *Session, id string) (T, error) {
	return readReply[T](ctx, s, config.BlockStorage, "reading volume "+id, "volume", get(ctx, "volumes/"+url.PathEscape(id)))
}

// Volume returns a volume from the cache, which is kept current only while some object's volumes are pending.
func (s *Session) Volume(ctx context.Context, id string) (Volume, error) {
	return getOrFetch(s.watcher, s.watcher.volumes, id, func() (Volume, error) {
		volume, err := readVolume[Volume](ctx, s, id)
		if transport.KindOf(err) == transport.NotFound {
			return Volume{ID: id, Status: VolumeDeleted}, nil
		}
		return volume, err
	})
}

// FindVolumes asks Cinder for the volumes with an owner's mark. Its filters cannot match a part of a mark,
// and a volume may have been renamed, so this lists those of the project.
func (s *Session) FindVolumes(ctx context.Context, owner string) ([]Volume, error) {
	begun := time.Now()
	owned, _, err := listSome(ctx, s, volumeListing(nil), func(v Volume) bool { return v.Mark().Owner == owner })
	if err != nil {
		return nil, err
	}
	return owned, remember(s.watcher, s.watcher.volumes, begun, owned...)
}

// DeleteVolume asks Cinder to delete a volume. It refuses one that has snapshots.
func (s *Session) DeleteVolume(ctx context.Context, volume Volume) error {
	return transport.IgnoreNotFound(
		s.call(ctx, config.BlockStorage, "deleting volume "+volume.Name, func(cinder *gophercloud.ServiceClient) error {
			return volumes.Delete(ctx, cinder, volume.ID, nil).Err
		}))
}

// Attachments returns a volume's attachments. The volume itself shows only those that are complete.
func (s *Session) Attachments(ctx context.Context, volume Volume) ([]Attachment, error) {
	listed, err := list[Attachment](ctx, s,
		listing{service: config.BlockStorage, path: "attachments", key: "attachments", query: url.Values{"volume_id": {volume.ID}}})
	return slices.DeleteFunc(listed, func(a Attachment) bool { return a.VolumeID != volume.ID }), err
}

// DeleteAttachment frees a volume from an instance that is gone. Cinder refuses if Nova still uses it.
func (s *Session) DeleteAttachment(ctx context.Context, attachment Attachment) error {
	return transport.IgnoreNotFound(
		s.call(ctx, config.BlockStorage, "freeing volume "+attachment.VolumeID, func(cinder *gophercloud.ServiceClient) error {
			return attachments.Delete(ctx, cinder, attachment.ID).Err
		}))
}
