package openstack

import (
	"context"
	"encoding/json"
	"net/url"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// extraSpecsMicroversion is Rocky, which lists flavors with their extra specs.
const extraSpecsMicroversion = "2.61"

// Flavor is a flavor's name and extra specs.
type Flavor struct {
	Name  string            `json:"name"`
	Specs map[string]string `json:"extra_specs"`
}

// Labels are the properties and the tags of a flavor or an image.
type Labels struct {
	Properties map[string]string
	Tags       []string
}

// FlavorLabels returns those of an instance's flavor as it is now, or as it was at the boot if it has been deleted.
// They can be a minute old.
func (a *Admin) FlavorLabels(ctx context.Context, instance Resident) (Labels, error) {
	flavors, err := cached(a.session, "flavors", lookupLifetime, func() ([]Flavor, error) {
		return list[Flavor](ctx, a.session, listing{
			service: config.Compute, path: "flavors/detail", key: "flavors", query: url.Values{"is_public": {"None"}},
			microversion: extraSpecsMicroversion,
		})
	})
	for _, flavor := range flavors {
		if flavor.Name == instance.Flavor.Name {
			return Labels{Properties: flavor.Specs}, err
		}
	}
	return Labels{Properties: instance.Flavor.Specs}, err
}

// ImageLabels returns those of an instance's image. If it boots from a volume, they are those of each image that one of its volumes
// was made from, and the volume's own copy of them. They can be a minute old.
func (a *Admin) ImageLabels(ctx context.Context, instance Resident) (all []Labels, err error) {
	if instance.ImageID != "" {
		labels, err := a.session.imageLabels(ctx, instance.ImageID)
		return []Labels{labels}, err
	}
	for _, id := range instance.VolumeIDs {
		copied, err := a.volumeImageProperties(ctx, id)
		if err != nil {
			return nil, err
		}
		if imageID := copied["image_id"]; imageID != "" {
			labels, err := a.session.imageLabels(ctx, imageID)
			if err != nil {
				return nil, err
			}
			all = append(all, labels)
		}
		all = append(all, Labels{Properties: copied})
	}
	return all, nil
}

// imageLabels are none for an image that has been deleted. Glance's 404 cannot be told from a proxy's, but an empty listing
// is its own word.
func (s *Session) imageLabels(ctx context.Context, id string) (Labels, error) {
	return cached(s, "image labels "+id, lookupLifetime, func() (Labels, error) {
		for _, hidden := range []string{"false", "true"} {
			query := url.Values{"id": {id}, "visibility": {"all"}, "os_hidden": {hidden}}
			found, err := list[labelledImage](ctx, s, listing{service: config.Image, path: "images", key: "images", query: query})
			if err != nil {
				return Labels{}, err
			}
			for _, each := range found {
				if each.Properties["id"] == id {
					return Labels(each), nil
				}
			}
		}
		return Labels{}, nil
	})
}

type labelledImage Labels

// UnmarshalJSON takes all members that are strings, because Glance has an image's properties beside its own.
func (l *labelledImage) UnmarshalJSON(data []byte) error {
	var members map[string]json.RawMessage
	err := json.Unmarshal(data, &members)
	l.Properties = map[string]string{}
	for key, raw := range members {
		var text string
		if key == "tags" {
			err = json.Unmarshal(raw, &l.Tags)
		} else if json.Unmarshal(raw, &text) == nil {
			l.Properties[key] = text
		}
	}
	return err
}

// resource takes the keys as they are spelt: an image may have properties that are called ID or Name.
func (l *labelledImage) resource() Resource {
	return Resource{ID: l.Properties["id"], Name: l.Properties["name"]}
}

func (a *Admin) volumeImageProperties(ctx context.Context, id string) (map[string]string, error) {
	return cached(a.session, "volume image "+id, lookupLifetime, func() (map[string]string, error) {
		volume, err := readVolume[struct {
			Properties map[string]string `json:"volume_image_metadata"`
		}](ctx, a.session, id)
		return volume.Properties, transport.IgnoreNotFound(err)
	})
}
