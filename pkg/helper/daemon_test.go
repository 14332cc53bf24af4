package helper

import (
	"net/netip"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

func TestFileThatKeepalivedRefusesNeverReplacesTheGoodOne(t *testing.T) {
	onPath(t, "keepalived", "echo 'no such interface' >&2; exit 5")
	g, dir := NewWithT(t), t.TempDir()
	write(t, dir+"/keepalived.conf", "good", 0)
	d, err := newDaemon(dir)
	g.Expect(err).NotTo(HaveOccurred())
	config := keepalived.Config{
		Interface: "absent0", Routers: []keepalived.Router{{Address: netip.MustParsePrefix("192.0.2.9/32"), ID: 1, Priority: 1}},
	}
	g.Expect(d.apply(t.Context(), config, nil)).To(MatchError(ContainSubstring("no such interface")))
	g.Expect(os.ReadFile(dir + "/keepalived.conf")).To(BeEquivalentTo("good"))
}
