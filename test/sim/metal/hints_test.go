package metal

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestRootDiskIsChosenAsTheAgentChoosesIt(t *testing.T) {
	g := NewWithT(t)
	machine := New(Spec{Name: "m", Hardware: Typical("m")})
	roomy := machine.Hardware().Disks[1]
	for want, cases := range map[string][]Hints{
		"/dev/sda": {nil, {"size": 480.0}, {"size": ">= 100"}, {"rotational": false}, {"vendor": "<or> other <or> ata"}},
		"/dev/sdb": {
			{"size": ">= 481"}, {"rotational": "True"}, {"model": "<in> hdd 4"}, {"serial": "s== " + roomy.Serial},
			{"name": "s!= /dev/sda"},
			{"wwn_with_extension": roomy.WWN + "01"}, {"wwn_vendor_extension": "s!= 0x02"}, {"size": ">= 1", "hctl": "1:0:0:0"},
		},
	} {
		for _, hints := range cases {
			g.Expect(machine.RootDisk(hints)).To(HaveField("Name", want), "%v", hints)
		}
	}
	_, err := machine.RootDisk(Hints{"model": "Roomy"})
	g.Expect(err).To(MatchError(ErrNoRootDisk))
	for _, hints := range []Hints{
		{"serialNumber": "x"}, {"size": ">= 0"}, {"size": "big"}, {"serial": 7.0}, {"serial": " "}, {"rotational": "often"},
	} {
		g.Expect(hints.Validate()).NotTo(Succeed(), "%v", hints)
	}
}
