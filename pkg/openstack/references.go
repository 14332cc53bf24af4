package openstack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Resource is something that a spec refers to.
type Resource struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// ProjectID is the owner of a resource of Neutron.
	ProjectID string `json:"project_id"`
	// NetworkID and CIDR are set on a subnet.
	NetworkID string `json:"network_id"`
	CIDR      string `json:"cidr"`
	// PortSecurity is set on a network, where Neutron has that extension.
	PortSecurity *bool `json:"port_security_enabled"`
	// External is set on a network that leads out of the cloud.
	External bool `json:"router:external"`
	// VCPUs, RAM in MiB and Disk in GiB are set on a flavor.
	VCPUs int `json:"vcpus"`
	RAM   int `json:"ram"`
	Disk  int `json:"disk"`
}

// search is a look-up of resources.
type search struct {
	listing
	noun string
	// id and name are compared here too: not every service filters by them, and databases ignore case.
	id, name string
	several  bool
}

// String says what is sought, in the user's terms.
func (q search) String() string {
	terms := url.Values{}
	maps.Copy(terms, q.query)
	terms.Del("is_public")
	setIf(terms, "id", q.id)
	setIf(terms, "name", q.name)
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(terms)) {
		parts = append(parts, fmt.Sprintf("%s %q", key, strings.Join(terms[key], ",")))
	}
	return strings.Join(parts, " and ")
}

func (s *Session) find(ctx context.Context, q search) ([]Resource, error) {
	return cached(s, q.path+" "+q.String(), lookupLifetime, func() ([]Resource, error) {
		found, err := s.listResources(ctx, q)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(found, func(a, b Resource) int { return cmp.Compare(a.ID, b.ID) })
		switch {
		case len(found) == 0:
			return nil, transport.NotFound.Errorf("no %s has %s", q.noun, q)
		case len(found) > 1 && !q.several:
			ids := make([]string, len(found))
			for i, each := range found {
				ids[i] = each.ID
			}
			return nil, transport.Ambiguous.Errorf("%d %ss have %s (%s): narrow the filter, or delete all but one",
				len(found), q.noun, q, config.JoinNames(ids))
		}
		return found, nil
	})
}

func (q search) matches(r Resource) bool {
	return (q.id == "" || r.ID == q.id) && (q.name == "" || r.Name == q.name)
}

func (s *Session) listResources(ctx context.Context, q search) (found []Resource, err error) {
	if q.key == "security_groups" {
		// A group can have thousands of rules.
		query := url.Values{"fields": {"id", "name", "project_id"}}
		maps.Copy(query, q.query)
		q.query = query
	}
	if q.service != config.Image {
		found, _, err = listSome(ctx, s, q.listing, q.matches)
		return found, err
	}
	images, _, err := listSome(ctx, s, q.listing, func(each labelledImage) bool { return q.matches(each.resource()) })
	for _, each := range images {
		found = append(found, each.resource())
	}
	return found, err
}

func (s *Session) findOne(ctx context.Context, q search) (Resource, error) {
	found, err := s.find(ctx, q)
	if err != nil {
		return Resource{}, err
	}
	return found[0], nil
}

func setIf(query url.Values, key, value string) {
	if value != "" {
		query.Set(key, value)
	}
}

func neutronSearch(noun, path string, id v1alpha1.UUID, filter *v1alpha1.NeutronFilter) search {
	query := url.Values{}
	q := search{
		listing: listing{service: config.Network, path: path, key: strings.ReplaceAll(path, "-", "_"), query: query},
		noun:    noun, id: string(id),
	}
	setIf(query, "id", q.id)
	if filter == nil {
		return q
	}
	q.name = filter.Name
	setIf(query, "name", filter.Name)
	setIf(query, "description", filter.Description)
	setIf(query, "project_id", filter.ProjectID)
	for key, tags := range map[string][]v1alpha1.NeutronTag{
		"tags": filter.Tags, "tags-any": filter.TagsAny, "not-tags": filter.NotTags, "not-tags-any": filter.NotTagsAny,
	} {
		setIf(query, key, strings.Join(asStrings(tags), ","))
	}
	return q
}

// Network resolves a reference to a network.
func (s *Session) Network(ctx context.Context, param v1alpha1.NetworkParam) (Resource, error) {
	return s.findOne(ctx, neutronSearch("network", "networks", param.ID, param.Filter))
}

// Networks returns all networks that the project sees.
func (s *Session) Networks(ctx context.Context) ([]Resource, error) {
	return list[Resource](ctx, s, neutronSearch("network", "networks", "", nil).listing)
}

// SubnetOn resolves a reference to a subnet of a network. If the network is still empty, it becomes the subnet's.
func (s *Session) SubnetOn(ctx context.Context, param v1alpha1.SubnetParam, on *Resource) (Resource, error) {
	q := neutronSearch("subnet", "subnets", param.ID, nil)
	if filter := param.Filter; filter != nil {
		q = neutronSearch("subnet", "subnets", param.ID, &filter.NeutronFilter)
		setIf(q.query, "gateway_ip", string(filter.GatewayIP))
		setIf(q.query, "cidr", filter.CIDR)
		setIf(q.query, "ipv6_address_mode", filter.IPv6AddressMode)
		setIf(q.query, "ipv6_ra_mode", filter.IPv6RAMode)
		if filter.IPVersion != 0 {
			q.query.Set("ip_version", fmt.Sprint(filter.IPVersion))
		}
	}
	setIf(q.query, "network_id", on.ID)
	subnet, err := s.findOne(ctx, q)
	if err == nil && on.ID == "" {
		*on, err = s.Network(ctx, v1alpha1.NetworkParam{ID: v1alpha1.UUID(subnet.NetworkID)})
	}
	return subnet, err
}

func (s *Session) securityGroupIDs(ctx context.Context, params []v1alpha1.SecurityGroupParam) (ids []string, err error) {
	for _, param := range params {
		q := neutronSearch("security group", "security-groups", param.ID, param.Filter)
		if param.Filter != nil {
			// Every project has a group named default, and an admin sees them all.
			q.query.Set("project_id", cmp.Or(param.Filter.ProjectID, s.ProjectScope().ProjectID))
			q.several = param.Filter.Name == ""
		}
		groups, err := s.find(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			ids = append(ids, group.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

func (s *Session) flavor(ctx context.Context, spec v1alpha1.OpenStackInstanceSpec) (Resource, error) {
	// Without is_public, Nova shows an admin only the public flavors.
	q := search{noun: "flavor", id: spec.FlavorID,
		listing: listing{service: config.Compute, path: "flavors/detail", key: "flavors", query: url.Values{"is_public": {"None"}}}}
	if q.id == "" {
		q.name = spec.Flavor
	}
	return s.findOne(ctx, q)
}

// imageID takes an ID as it is: a hidden or community image is in no listing, and Nova checks it anyway.
func (s *Session) imageID(ctx context.Context, param v1alpha1.ImageParam) (string, error) {
	if param.Filter == nil {
		return string(param.ID), nil
	}
	query := url.Values{"status": {"active"}}
	q := search{
		noun: "image", name: param.Filter.Name, listing: listing{service: config.Image, path: "images", key: "images", query: query},
	}
	if len(param.Filter.Tags) > 0 {
		query["tag"] = param.Filter.Tags
	}
	// Glance reads "in:" as an operator, and other names with a colon may not fare better.
	if !strings.Contains(q.name, ":") {
		setIf(query, "name", q.name)
	}
	found, err := s.findOne(ctx, q)
	return found.ID, err
}

func (s *Session) serverGroupID(ctx context.Context, param v1alpha1.ServerGroupParam) (string, error) {
	if param.Filter == nil {
		return string(param.ID), nil
	}
	found, err := s.findOne(ctx, search{noun: "server group", name: param.Filter.Name,
		listing: listing{service: config.Compute, path: "os-server-groups", key: "server_groups", byOffset: true}})
	return found.ID, err
}
