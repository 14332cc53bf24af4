package project

import (
	"fmt"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"
	"github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
)

// Batch is one-port instances that are made and deleted by the fewest calls, as a yardstick for the provider.
type Batch struct {
	project          *Project
	instances, ports []string
}

// each runs as many calls at a time as the provider sends to one cloud.
func (b *Batch) each(work func(i int) error) {
	var all errgroup.Group
	all.SetLimit(8)
	for i := range b.instances {
		all.Go(func() error { return work(i) })
	}
	b.project.check(all.Wait())
}

func (b *Batch) await(options servers.ListOpts, count int) {
	p := b.project
	p.g.Eventually(func() []servers.Server {
		listed := list(p, servers.ListSimple(p.Member.Compute, options), servers.ExtractServers)
		return slices.DeleteFunc(listed, func(each servers.Server) bool { return !slices.Contains(b.instances, each.ID) })
	}).WithTimeout(15 * time.Minute).WithPolling(time.Second).Should(gomega.HaveLen(count))
}

// BootBatch makes a port and then an instance for each, and returns when all are active.
func (p *Project) BootBatch(size int) *Batch {
	b := &Batch{project: p, instances: make([]string, size), ports: make([]string, size)}
	imageID := p.imageID("ubuntu")
	b.each(func(i int) error {
		name := fmt.Sprint("direct-", i)
		port, err := ports.Create(p.ctx(), p.Member.Network, ports.CreateOpts{Name: name, NetworkID: p.NetworkID}).Extract()
		if err != nil {
			return err
		}
		options := servers.CreateOpts{Name: name, FlavorRef: "1", ImageRef: imageID, Networks: []servers.Network{{Port: port.ID}}}
		instance, err := servers.Create(p.ctx(), p.Member.Compute, options, nil).Extract()
		if err == nil {
			b.ports[i], b.instances[i] = port.ID, instance.ID
		}
		return err
	})
	b.await(servers.ListOpts{Status: "ACTIVE"}, size)
	return b
}

// Delete deletes the instances, and their ports once they are gone.
func (b *Batch) Delete() {
	p := b.project
	b.each(func(i int) error { return servers.Delete(p.ctx(), p.Member.Compute, b.instances[i]).Err })
	b.await(servers.ListOpts{}, 0)
	b.each(func(i int) error { return ports.Delete(p.ctx(), p.Member.Network, b.ports[i]).Err })
}
