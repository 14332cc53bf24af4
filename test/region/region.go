// Package region is a simulated cloud whose compute hosts have BMCs that can really be dialled, on loopback.
package region

import (
	"context"
	"errors"
	"fmt"

	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

// Region is a cloud with the BMCs of its hosts.
type Region struct {
	*sim.Cloud
	*BMCs
}

// Hosts describes compute1 and so on, all in the zone az1.
func Hosts(count int) []sim.HostSpec {
	specs := make([]sim.HostSpec, count)
	for at := range specs {
		specs[at] = sim.HostSpec{Name: fmt.Sprint("compute", at+1), Zone: "az1"}
	}
	return specs
}

// Start serves a region until Close.
func Start(ctx context.Context, options sim.Options) (*Region, error) {
	cloud, err := sim.Start(options)
	if err != nil {
		return nil, err
	}
	r := &Region{Cloud: cloud, BMCs: &BMCs{}}
	for _, host := range cloud.Hosts() {
		if err := r.Plug(ctx, host.Name, rack.Plain{Machine: host.Machine}); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

// Close stops the cloud and the BMCs.
func (r *Region) Close() error {
	r.BMCs.Close()
	return r.Cloud.Close()
}
