package transport

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// Catalog is the service catalog of a token.
type Catalog []struct {
	Type      string `json:"type"`
	Endpoints []struct {
		Interface string `json:"interface"`
		Region    string `json:"region"`
		RegionID  string `json:"region_id"`
		URL       string `json:"url"`
	} `json:"endpoints"`
}

// Find returns a service's URL and its region. With no region given, the catalog must leave no choice.
func (c Catalog) Find(s config.ServiceKind, choice config.EndpointChoice, region string) (address, in string, err error) {
	types := config.Services[s].Types
	if choice.ServiceType != "" {
		types = []string{choice.ServiceType}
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
				if endpoint.Interface == choice.Visibility && (region == "" || where == region) {
					address, in, byRegion[where] = endpoint.URL, where, endpoint.URL
				}
			}
		}
		slices.Sort(offered)
		if len(byRegion) > 1 {
			return "", "", NoService.Errorf(
				"the catalog has %s in several regions (%s): set region_name or identityRef.region", types[0], config.JoinNames(offered))
		}
		if address != "" {
			return address, in, nil
		}
	}
	return "", "", NoService.Errorf("the catalog has no %s endpoint for %s in region %q; it has %s",
		choice.Visibility, types[0], cmp.Or(region, "any"), config.JoinNames(offered))
}

var versionSegment = regexp.MustCompile(`/v\d+(\.\d+)?(/|$)`)

// versioned returns the root of the API that we speak. Each service has had one such API for a decade,
// so this saves a discovery request, whose links are often wrong behind a proxy.
func versioned(s config.ServiceKind, address, projectID string) (string, error) {
	parsed, err := url.Parse(strings.TrimRight(config.ExpandProject(address, projectID), "/"))
	if err != nil || parsed.Host == "" {
		return "", NoService.Errorf("the URL of %s is not valid", config.Services[s].Name)
	}
	version := "/" + config.Services[s].Version
	if found := versionSegment.FindAllStringIndex(parsed.Path, -1); found != nil {
		last := found[len(found)-1]
		parsed.Path = parsed.Path[:last[0]] + version + "/" + parsed.Path[last[1]:]
	} else {
		parsed.Path += version
		if s == config.BlockStorage {
			// Cinder needed the project in the path until Yoga, and still accepts it.
			parsed.Path += "/" + projectID
		}
	}
	return strings.TrimRight(parsed.String(), "/") + "/", nil
}
