package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
)

func entriesOf(t *testing.T, entry string) []fence.Entry {
	t.Helper()
	entries, err := fence.Parse([]byte("FencingConfig: {c0: {login: a, passwd: b, " + entry + "}}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return entries
}

func TestNewBMCIsTrustedForItsSystemOrOnAnAdminsWord(t *testing.T) {
	const moved = "agent: ipmi, ipaddr: 192.0.2.9"
	for name, c := range map[string]struct {
		entry, shows, neighbours, confirmation string
		trusted                                bool
	}{
		"the same system":              {entry: moved, shows: "one", trusted: true},
		"another system":               {entry: moved, shows: "two"},
		"no system":                    {entry: moved},
		"a UUID that all boards have":  {entry: moved, shows: "one", neighbours: "one"},
		"another blade of the chassis": {entry: "agent: redfish, ipaddr: 192.0.2.1, uuid: 2", shows: "two"},
		"a new board at the same BMC":  {entry: "agent: redfish, ipaddr: 192.0.2.1, uuid: 1", shows: "two", trusted: true},
		"the other protocol":           {entry: "agent: ipmi, ipaddr: 192.0.2.1", trusted: true},
		"confirmed":                    {entry: moved, shows: "two", confirmation: "c1=192.0.2.2,c0=192.0.2.9", trusted: true},
		"confirmed for an earlier one": {entry: moved, shows: "two", confirmation: "c0=192.0.2.8"},
	} {
		ha := &v1alpha1.InstanceHA{}
		ha.Annotations = map[string]string{v1alpha1.ConfirmBMCAnnotation: c.confirmation}
		ha.Status.KnownBMCs = []v1alpha1.KnownBMC{
			{Host: "c0", Address: "192.0.2.1/1", SystemUUID: "one"}, {Host: "c1", Address: "192.0.2.2", SystemUUID: c.neighbours},
		}
		known, entry := knownBMCsOf(ha), entriesOf(t, c.entry)[0]
		known.learn(entry, c.shows, ha)
		NewWithT(t).Expect(known.doubts(entry, &v1alpha1.InstanceHA{})).To(Equal(!c.trusted), name)
	}
}

func TestBMCIsForgottenOnlyWhenNovaAndTheFileBothLackItsHost(t *testing.T) {
	known := knownBMCs{"c0": {}, "c1": {}, "c2": {}}
	known.forgetRetired(nil, nil)
	NewWithT(t).Expect(known).To(HaveLen(3), "Nova has not answered yet")
	known.forgetRetired([]string{"c1"}, entriesOf(t, "agent: ipmi, ipaddr: 192.0.2.1"))
	NewWithT(t).Expect(known).To(Equal(knownBMCs{"c0": {}, "c1": {}}))
}
