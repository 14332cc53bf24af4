package openstack

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryFormOfEndpointLeadsToTheAPIWeSpeak(t *testing.T) {
	for _, c := range []struct {
		service      service
		listed, root string
	}{
		{compute, "https://c.example:8774", "https://c.example:8774/v2.1/"},
		{compute, "https://c.example/compute/v2.1/", "https://c.example/compute/v2.1/"},
		{compute, "https://c.example/v2/p", "https://c.example/v2.1/p/"},
		{compute, "https://v2.example/v2.1/%(tenant_id)s", "https://v2.example/v2.1/p/"},
		{network, "https://c.example:9696/", "https://c.example:9696/v2.0/"},
		{network, "https://c.example/network/v2.0", "https://c.example/network/v2.0/"},
		{image, "https://c.example/image", "https://c.example/image/v2/"},
		{blockStorage, "https://c.example/v3/p", "https://c.example/v3/p/"},
		{blockStorage, "https://c.example/v3", "https://c.example/v3/"},
		{blockStorage, "https://c.example/volume", "https://c.example/volume/v3/p/"},
	} {
		NewWithT(t).Expect(versioned(c.service, c.listed, "p")).To(Equal(c.root))
	}
}

func TestRegionIsNeverGuessed(t *testing.T) {
	g := NewWithT(t)
	var listed catalog
	g.Expect(json.Unmarshal([]byte(`[{"type": "compute", "endpoints": [
		{"interface": "public", "region_id": "north", "url": "n"},
		{"interface": "public", "region": "south", "url": "s"},
		{"interface": "internal", "region_id": "south", "url": "i"}]}]`), &listed)).To(Succeed())
	find := func(visibility, region string) (string, error) {
		address, in, err := listed.find(compute, endpointChoice{visibility: visibility}, region)
		return address + " in " + in, err
	}
	g.Expect(find("public", "south")).To(Equal("s in south"))
	g.Expect(find("internal", "")).To(Equal("i in south"))
	for _, c := range [][3]string{{"public", "", "several regions"}, {"admin", "north", `"public in north"`}} {
		_, err := find(c[0], c[1])
		g.Expect(err).To(MatchError(ContainSubstring(c[2])))
	}
}
