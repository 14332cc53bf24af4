package instanceha

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// Survey is what Nova has of one host.
type Survey struct {
	Host      string
	Residents []openstack.Resident
	// Untagged holds the IDs of the residents that spec.evacuable leaves out.
	Untagged   map[string]bool
	Migrations []openstack.Migration
	// Aggregates are all of the region's, if a setting needs them.
	Aggregates []openstack.Aggregate
}

// Survey asks Nova about a host. If any listing fails there is no survey, because a filter that cannot be applied must not count as off.
func (v *View) Survey(ctx context.Context, spec *v1alpha1.InstanceHASpec, host string) (Survey, error) {
	admin, survey := v.Admin, Survey{Host: host}
	// The lookups' answers are shared, so none may fail because another has.
	var listings errgroup.Group
	listings.Go(func() (err error) {
		survey.Residents, err = admin.Residents(ctx, host)
		if err == nil {
			survey.Untagged, err = untagged(ctx, admin, spec.Evacuable, survey.Residents)
		}
		return err
	})
	listings.Go(func() (err error) {
		survey.Migrations, err = admin.Evacuations(ctx, host)
		return err
	})
	if spec.ReservedHosts || spec.Evacuable != nil && spec.Evacuable.Aggregates ||
		spec.SharedStorage != nil && !spec.SharedStorage.AllHosts {
		listings.Go(func() (err error) {
			survey.Aggregates, err = admin.Aggregates(ctx)
			return err
		})
	}
	if err := listings.Wait(); err != nil {
		return Survey{}, err
	}
	return survey, nil
}

func untagged(
	ctx context.Context, admin *openstack.Admin, filter *v1alpha1.Evacuable, residents []openstack.Resident,
) (map[string]bool, error) {
	without := map[string]bool{}
	if filter == nil || !filter.Flavors && !filter.Images {
		return without, nil
	}
	tagged := func(labels openstack.Labels) bool { return hasTag(labels, filter.Tag) }
	for _, resident := range residents {
		if filter.Flavors {
			if labels, err := admin.FlavorLabels(ctx, resident); err != nil {
				return nil, err
			} else if tagged(labels) {
				continue
			}
		}
		if filter.Images {
			if all, err := admin.ImageLabels(ctx, resident); err != nil {
				return nil, err
			} else if slices.ContainsFunc(all, tagged) {
				continue
			}
		}
		without[resident.ID] = true
	}
	return without, nil
}

// hasTag matches whole words, so that non-evacuable is not evacuable.
func hasTag(labels openstack.Labels, tag string) bool {
	for key, value := range labels.Properties {
		if (key == tag || strings.HasSuffix(key, ":"+tag)) && isWord(value, "true") {
			return true
		}
	}
	return slices.Contains(labels.Tags, tag)
}

func isWord(text, word string) bool { return strings.EqualFold(strings.TrimSpace(text), word) }

// IsProtected reports whether spec.evacuable lets the host be fenced.
func (s Survey) IsProtected(filter *v1alpha1.Evacuable) bool {
	return filter == nil || !filter.Aggregates || slices.ContainsFunc(s.aggregatesOf(s.Host), func(aggregate openstack.Aggregate) bool {
		return hasTag(openstack.Labels{Properties: aggregate.Metadata}, filter.Tag)
	})
}

func (s Survey) aggregatesOf(host string) []openstack.Aggregate {
	return slices.DeleteFunc(slices.Clone(s.Aggregates), func(aggregate openstack.Aggregate) bool {
		return !slices.Contains(aggregate.Hosts, host)
	})
}

// sharesStorage reports whether local disks outlive the host. If only some hosts can reach them, it returns those.
func (s Survey) sharesStorage(storage *v1alpha1.SharedStorage) (shared bool, with []string) {
	if storage == nil {
		return false, nil
	}
	for _, aggregate := range s.aggregatesOf(s.Host) {
		if slices.Contains(storage.Aggregates, aggregate.Name) {
			with = append(with, aggregate.Hosts...)
		}
	}
	return storage.AllHosts || with != nil, with
}

// describe fills in what an instance is, and which of its disks outlive the host. Swap and a config drive hold nothing that
// a reboot would keep.
func (s Survey) describe(instance *v1alpha1.EvacuatedInstance, resident openstack.Resident, storage *v1alpha1.SharedStorage) {
	shared, _ := s.sharesStorage(storage)
	instance.ID, instance.Name, instance.ProjectID, instance.Mark = resident.ID, resident.Name, resident.ProjectID, resident.Mark.Owner
	instance.KeepsDisk, instance.LocalEphemeralDisk = shared || resident.ImageID == "", !shared && resident.EphemeralGiB > 0
}
