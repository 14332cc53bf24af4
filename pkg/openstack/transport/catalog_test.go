package transport

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

func TestEveryFormOfEndpointLeadsToTheAPIWeSpeak(t *testing.T) {
	for _, c := range []struct {
		service      config.ServiceKind
		listed, root string
	}{
		{config.Compute, "https://c.example:8774", "https://c.example:8774/v2.1/"},
		{config.Compute, "https://c.example/compute/v2.1/", "https://c.example/compute/v2.1/"},
		{config.Compute, "https://c.example/v2/p", "https://c.example/v2.1/p/"},
		{config.Compute, "https://v2.example/v2.1/%(tenant_id)s", "https://v2.example/v2.1/p/"},
		{config.Network, "https://c.example:9696/", "https://c.example:9696/v2.0/"},
		{config.Network, "https://c.example/network/v2.0", "https://c.example/network/v2.0/"},
		{config.Image, "https://c.example/image", "https://c.example/image/v2/"},
		{config.BlockStorage, "https://c.example/v3/p", "https://c.example/v3/p/"},
		{config.BlockStorage, "https://c.example/v3", "https://c.example/v3/"},
		{config.BlockStorage, "https://c.example/volume", "https://c.example/volume/v3/p/"},
	} {
		NewWithT(t).Expect(versioned(c.service, c.listed, "p")).To(Equal(c.root))
	}
}

func TestRegionIsNeverGuessed(t *testing.T) {
	g := NewWithT(t)
	var listed Catalog
	g.Expect(json.Unmarshal([]byte(`[{"type": "compute", "endpoints": [
		{"interface": "public", "region_id": "north", "url": "n"},
		{"interface": "public", "region": "south", "url": "s"},
		{"interface": "internal", "region_id": "south", "url": "i"}]}]`), &listed)).To(Succeed())
	find := func(visibility, region string) (string, error) {
		address, in, err := listed.Find(config.Compute, config.EndpointChoice{Visibility: visibility}, region)
		return address + " in " + in, err
	}
	g.Expect(find("public", "south")).To(Equal("s in south"))
	g.Expect(find("internal", "")).To(Equal("i in south"))
	for _, c := range [][3]string{{"public", "", "several regions"}, {"admin", "north", `"public in north"`}} {
		_, err := find(c[0], c[1])
		g.Expect(err).To(MatchError(ContainSubstring(c[2])))
	}
}
