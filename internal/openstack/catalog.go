package openstack

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

type service int

const (
	compute service = iota
	network
	image
	blockStorage
	loadBalancer
	bareMetal
	identity
	serviceCount
)

const (
	// novaMicroversion is Queens: tags in the create request, device tags and multi-attach volumes.
	novaMicroversion = "2.60"
	// cinderMicroversion is Ocata: attachments.
	cinderMicroversion = "3.27"
	// ironicMicroversion is Antelope: sharding, and the inventory of a node.
	ironicMicroversion = "1.82"
)

var services = [serviceCount]struct {
	name, version, microversion string
	types                       []string
}{
	compute:      {name: "Nova", version: "v2.1", microversion: novaMicroversion, types: []string{"compute"}},
	network:      {name: "Neutron", version: "v2.0", types: []string{"network"}},
	image:        {name: "Glance", version: "v2", types: []string{"image"}},
	blockStorage: {name: "Cinder", version: "v3", microversion: cinderMicroversion, types: []string{"block-storage", "volumev3", "volume", "block-store"}},
	loadBalancer: {name: "Octavia", version: "v2", types: []string{"load-balancer"}},
	bareMetal:    {name: "Ironic", version: "v1", microversion: ironicMicroversion, types: []string{"baremetal"}},
	identity:     {name: "Keystone", version: "v3", types: []string{"identity"}},
}

type catalog []struct {
	Type      string `json:"type"`
	Endpoints []struct {
		Interface string `json:"interface"`
		Region    string `json:"region"`
		RegionID  string `json:"region_id"`
		URL       string `json:"url"`
	} `json:"endpoints"`
}

// find returns a service's URL and its region. With no region given, the catalog must leave no choice.
func (c catalog) find(s service, choice endpointChoice, region string) (address, in string, err error) {
	types := services[s].types
	if choice.serviceType != "" {
		types = []string{choice.serviceType}
	}
	var offered []string
	for _, serviceType := range types {
		byRegion := map[string]string{}
		for _, listed := range c {
			if listed.Type != serviceType {
				continue
			}
			for _, endpoint := range listed.Endpoints {
				where := cmp.Or(endpoint.RegionID, endpoint.Region)
				offered = append(offered, endpoint.Interface+" in "+where)
				if endpoint.Interface == choice.visibility && (region == "" || where == region) {
					address, in, byRegion[where] = endpoint.URL, where, endpoint.URL
				}
			}
		}
		slices.Sort(offered)
		if len(byRegion) > 1 {
			return "", "", &Error{Kind: NoService, Message: fmt.Sprintf(
				"the catalog has %s in several regions (%s): set region_name or identityRef.region", types[0], listOf(offered))}
		}
		if address != "" {
			return address, in, nil
		}
	}
	return "", "", &Error{Kind: NoService, Message: fmt.Sprintf("the catalog has no %s endpoint for %s in region %q; it has %s",
		choice.visibility, types[0], cmp.Or(region, "any"), listOf(offered))}
}

var versionSegment = regexp.MustCompile(`/v\d+(\.\d+)?(/|$)`)

// versioned returns the root of the API that we speak. Each service has had one such API for a decade,
// so this saves a discovery request, whose links are often wrong behind a proxy.
func versioned(s service, address, projectID string) (string, error) {
	parsed, err := url.Parse(strings.TrimRight(expandProject(address, projectID), "/"))
	if err != nil || parsed.Host == "" {
		return "", &Error{Kind: NoService, Message: fmt.Sprintf("the URL of %s is not valid", services[s].name)}
	}
	version := "/" + services[s].version
	if found := versionSegment.FindAllStringIndex(parsed.Path, -1); found != nil {
		last := found[len(found)-1]
		parsed.Path = parsed.Path[:last[0]] + version + "/" + parsed.Path[last[1]:]
	} else {
		parsed.Path += version
		if s == blockStorage {
			// Cinder needed the project in the path until Yoga, and still accepts it.
			parsed.Path += "/" + projectID
		}
	}
	return strings.TrimRight(parsed.String(), "/") + "/", nil
}

func expandProject(address, projectID string) string {
	return strings.NewReplacer("%(project_id)s", projectID, "%(tenant_id)s", projectID,
		"$(project_id)s", projectID, "$(tenant_id)s", projectID).Replace(address)
}
