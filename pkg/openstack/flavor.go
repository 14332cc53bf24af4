package openstack

import (
	"context"
	"fmt"
	"net/url"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Shape is what a flavor and an image say of the instances that are made from them.
type Shape struct {
	Flavor          Resource
	ExtraSpecs      map[string]string
	ImageProperties map[string]string
}

// Shape looks up a spec's flavor and image. The answer can be a minute old.
func (s *Session) Shape(ctx context.Context, spec v1alpha1.OpenStackInstanceSpec) (shape Shape, err error) {
	shape.Flavor, err = s.flavor(ctx, spec)
	if err == nil {
		shape.ExtraSpecs, err = s.extraSpecs(ctx, shape.Flavor.ID)
	}
	if err != nil {
		return Shape{}, fmt.Errorf("flavor: %w", err)
	}
	id, err := s.imageID(ctx, *spec.Image)
	if err != nil {
		return Shape{}, fmt.Errorf("image: %w", err)
	}
	// An image that is given by its ID boots in a cloud that shows its users no Glance.
	labels, err := s.imageLabels(ctx, id)
	if err != nil && transport.KindOf(err) != transport.NoService {
		return Shape{}, fmt.Errorf("image: %w", err)
	}
	shape.ImageProperties = labels.Properties
	return shape, nil
}

// extraSpecs are none where Nova's policy hides them. A listing has them only from Rocky on.
func (s *Session) extraSpecs(ctx context.Context, flavorID string) (map[string]string, error) {
	return cached(s, "extra specs "+flavorID, lookupLifetime, func() (map[string]string, error) {
		doing, path := "reading the extra specs of flavor "+flavorID, "flavors/"+url.PathEscape(flavorID)+"/os-extra_specs"
		specs, err := readReply[map[string]string](ctx, s, config.Compute, doing, "extra_specs", get(ctx, path))
		if transport.KindOf(err) == transport.Refused {
			return nil, nil
		}
		return specs, err
	})
}
