package project

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/blockstorage/v3/attachments"
	"github.com/gophercloud/gophercloud/v2/openstack/blockstorage/v3/volumes"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/attachinterfaces"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/keypairs"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/tags"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/imagedata"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	"github.com/gophercloud/gophercloud/v2/pagination"

	"github.com/ironstack/ironstack/test/framework/env"
)

func readInstances(ctx context.Context, pager pagination.Pager) ([]servers.Server, error) {
	pages, err := pager.AllPages(ctx)
	if err != nil {
		return nil, err
	}
	return servers.ExtractServers(pages)
}

// Instances returns the project's instances.
func (p *Project) Instances() []servers.Server {
	return must(readInstances(p.ctx(), servers.List(p.Member.Compute, nil)))(p)
}

// sighting is the last listing of the active instances.
type sighting struct {
	mu     sync.Mutex
	at     time.Time
	active []servers.Server
}

// Active returns the active instances as an admin sees them. It is polled in the background, so a failure is only an empty answer.
// A listing with details costs a real Nova two calls to Neutron, so a recent one serves while Nova knows of no change.
func (p *Project) Active(ctx context.Context) []servers.Server {
	const keep, commitLag = 15 * time.Second, 3 * time.Second
	p.seen.mu.Lock()
	defer p.seen.mu.Unlock()
	now, all := time.Now(), servers.ListOpts{AllTenants: true, TenantID: p.ID}
	changed := all
	changed.ChangesSince = p.seen.at.Add(-commitLag).UTC().Format(time.RFC3339)
	if now.Sub(p.seen.at) < keep {
		if news, err := readInstances(ctx, servers.ListSimple(p.Admin.Compute, changed)); err == nil && len(news) == 0 {
			return slices.Clone(p.seen.active)
		}
	}
	instances, err := readInstances(ctx, servers.List(p.Admin.Compute, all))
	if err != nil {
		return nil
	}
	p.seen.at, p.seen.active = now, slices.DeleteFunc(instances, func(each servers.Server) bool { return each.Status != "ACTIVE" })
	return slices.Clone(p.seen.active)
}

// GuestOf returns the system that an instance runs.
func GuestOf(instance servers.Server) env.Guest {
	return env.Guest{
		Name: instance.Name, ProviderID: "openstack:///" + instance.ID, ControlPlane: strings.Contains(instance.Name, "control-plane"),
	}
}

// Guests returns the systems of the active instances.
func (p *Project) Guests(ctx context.Context) (guests []env.Guest) {
	for _, each := range p.Active(ctx) {
		guests = append(guests, GuestOf(each))
	}
	return guests
}

// Flavors returns the flavor of each instance whose name has the prefix.
func (p *Project) Flavors(prefix string) (names []string) {
	for _, each := range p.Instances() {
		if strings.HasPrefix(each.Name, prefix) {
			names = append(names, fmt.Sprint(each.Flavor["original_name"]))
		}
	}
	return names
}

// Instance returns an instance as an admin sees it.
func (p *Project) Instance(id string) *servers.Server {
	return must(servers.Get(p.ctx(), p.Admin.Compute, id).Extract())(p)
}

// Status returns an instance's status, or "unknown to Nova".
func (p *Project) Status(id string) string {
	instance, err := servers.Get(p.ctx(), p.Admin.Compute, id).Extract()
	if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return "unknown to Nova"
	}
	return must(instance, err)(p).Status
}

// UserData returns what an instance was given.
func (p *Project) UserData(id string) string {
	encoded := p.Instance(id).Userdata
	if encoded == nil {
		return ""
	}
	return string(must(base64.StdEncoding.DecodeString(*encoded))(p))
}

func (p *Project) imageID(name string) string {
	return list(p, images.List(p.Member.Image, images.ListOpts{Name: name}), images.ExtractImages)[0].ID
}

// Boot creates an instance by hand, and returns its ID.
func (p *Project) Boot(name string, tags ...string) string {
	return p.BootIn("", name, "1", tags...)
}

// BootIn is Boot with a zone and a flavor.
func (p *Project) BootIn(zone, name, flavorID string, tags ...string) string {
	return p.BootImageIn(zone, name, flavorID, "ubuntu", tags...)
}

// BootImageIn is BootIn with an image.
func (p *Project) BootImageIn(zone, name, flavorID, image string, tags ...string) string {
	options := servers.CreateOpts{
		Name: name, AvailabilityZone: zone, FlavorRef: flavorID, ImageRef: p.imageID(image), Tags: tags,
		Networks: []servers.Network{{UUID: p.NetworkID}},
	}
	return must(servers.Create(p.ctx(), p.Member.Compute, options, nil).Extract())(p).ID
}

// AttachPort adds a port to a running instance.
func (p *Project) AttachPort(id, portID string) {
	p.check(attachinterfaces.Create(p.ctx(), p.Member.Compute, id, attachinterfaces.CreateOpts{PortID: portID}).Err)
}

// Stop shuts an instance down.
func (p *Project) Stop(id string) { p.check(servers.Stop(p.ctx(), p.Member.Compute, id).Err) }

// Start powers an instance on.
func (p *Project) Start(id string) { p.check(servers.Start(p.ctx(), p.Member.Compute, id).Err) }

// Delete deletes an instance.
func (p *Project) Delete(id string) { p.check(servers.Delete(p.ctx(), p.Member.Compute, id).Err) }

// ResetState puts an instance in the state error or active.
func (p *Project) ResetState(id string, state servers.ServerState) {
	p.check(servers.ResetState(p.ctx(), p.Admin.Compute, id, state).Err)
}

// Migrate starts a cold migration.
func (p *Project) Migrate(id string) { p.check(servers.Migrate(p.ctx(), p.Admin.Compute, id).Err) }

// ConfirmMigration ends a cold migration.
func (p *Project) ConfirmMigration(id string) {
	p.check(servers.ConfirmResize(p.ctx(), p.Admin.Compute, id).Err)
}

// ReplaceTags gives an instance these tags and no others.
func (p *Project) ReplaceTags(id string, with ...string) {
	p.check(tags.ReplaceAll(p.ctx(), p.Member.Compute, id, tags.ReplaceAllOpts{Tags: with}).Err)
}

// ReplaceMetadata gives an instance this metadata and no other.
func (p *Project) ReplaceMetadata(id string, with map[string]string) {
	p.check(servers.ResetMetadata(p.ctx(), p.Member.Compute, id, servers.MetadataOpts(with)).Err)
}

// AddKeyPair imports a made-up public key.
func (p *Project) AddKeyPair(name string) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"
	p.check(keypairs.Create(p.ctx(), p.Member.Compute, keypairs.CreateOpts{Name: name, PublicKey: key}).Err)
}

// AddServerGroup makes a group with soft anti-affinity.
func (p *Project) AddServerGroup(name string) {
	p.fixture(
		must(servergroups.Create(p.ctx(), p.Member.Compute,
			servergroups.CreateOpts{Name: name, Policies: []string{"soft-anti-affinity"}}).Extract())(p).ID)
}

// ServerGroups returns the project's server groups.
func (p *Project) ServerGroups() []servergroups.ServerGroup {
	return list(p, servergroups.List(p.Member.Compute, nil), servergroups.ExtractServerGroups)
}

// GroupMembers returns the instances of each server group, by its name.
func (p *Project) GroupMembers() map[string][]string {
	members := map[string][]string{}
	for _, group := range p.ServerGroups() {
		members[group.Name] = group.Members
	}
	return members
}

// AddFlavor makes a flavor whose extra spec of that name is true, and returns its ID. It is removed when the test ends.
func (p *Project) AddFlavor(extraSpec string) string {
	id := p.AddFlavorWithDisk(1)
	p.check(flavors.CreateExtraSpecs(p.ctx(), p.Admin.Compute, id, flavors.ExtraSpecsOpts{extraSpec: "true"}).Err)
	return id
}

// AddFlavorWithDisk makes a flavor with the project's name, and returns its ID. It is removed when the test ends.
func (p *Project) AddFlavorWithDisk(sizeGiB int) string {
	id := must(flavors.Create(p.ctx(), p.Admin.Compute, flavors.CreateOpts{Name: p.Name, VCPUs: 1, RAM: 512, Disk: &sizeGiB}).Extract())(
		p).ID
	p.t.Cleanup(func() { p.check(flavors.Delete(p.ctx(), p.Admin.Compute, id).Err) })
	return id
}

// AddImage uploads an image with a property of its own, and returns its ID.
func (p *Project) AddImage(name string, tags ...string) string {
	options := images.CreateOpts{
		Name: name, Tags: tags, DiskFormat: "raw", ContainerFormat: "bare", Properties: map[string]string{"ram": "plenty"},
	}
	made := must(images.Create(p.ctx(), p.Member.Image, options).Extract())(p)
	p.check(imagedata.Upload(p.ctx(), p.Member.Image, made.ID, bytes.NewReader(make([]byte, 1<<20))).Err)
	return made.ID
}

// DeleteImage retires an image.
func (p *Project) DeleteImage(id string) { p.check(images.Delete(p.ctx(), p.Member.Image, id).Err) }

// Volumes returns the project's volumes.
func (p *Project) Volumes() []volumes.Volume {
	return list(p, volumes.List(p.Member.Volume, nil), volumes.ExtractVolumes)
}

// ReserveVolume does what Nova does first when it boots an instance on a volume.
func (p *Project) ReserveVolume(id, instanceID string) {
	cinder := *p.Member.Volume
	cinder.Microversion = "3.27"
	p.check(attachments.Create(p.ctx(), &cinder, attachments.CreateOpts{VolumeUUID: id, InstanceUUID: instanceID}).Err)
}
