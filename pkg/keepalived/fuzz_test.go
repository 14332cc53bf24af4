package keepalived

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// shapeOf returns the first word of each line, and how many words follow it.
func shapeOf(text []byte) (shape []string) {
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 1 && words[0] != "}" || strings.HasPrefix(words[0], "vip_") {
			words[0] = "value"
		}
		shape = append(shape, words[0]+strings.Repeat(" _", len(words)-1))
	}
	return shape
}

// FuzzRender checks that no input adds a line or a word to keepalived.conf, or a character that means something there.
func FuzzRender(f *testing.F) {
	f.Add("eth0", "/run/k", "192.0.2.1/24", "192.0.2.2", "192.0.2.3", int32(1), int32(100), int64(time.Second))
	f.Add("bond0.12", "/", "2001:db8::1/64", "fe80::1", "fe80::2", int32(255), int32(254), int64(0))
	f.Add("e\nnotify x", "/a b", "2001:db8::1/64", "fe80::1%}", "fe80::2%\n", int32(0), int32(255), int64(1))
	configOf := func(name, dir, address, source, peer string, id, priority int32, advert int64) Config {
		router := Router{ID: id, Priority: priority, Peers: make([]netip.Addr, 1)}
		router.Address, _ = netip.ParsePrefix(address)
		router.Source, _ = netip.ParseAddr(source)
		router.Peers[0], _ = netip.ParseAddr(peer)
		return Config{Interface: name, Dir: dir, AdvertInterval: time.Duration(advert), Routers: []Router{router}}
	}
	plain, err := configOf("e", "/d", "192.0.2.1/32", "192.0.2.2", "192.0.2.3", 1, 1, 0).Render()
	NewWithT(f).Expect(err).NotTo(HaveOccurred())
	f.Fuzz(func(t *testing.T, name, dir, address, source, peer string, id, priority int32, advert int64) {
		if text, err := configOf(name, dir, address, source, peer, id, priority, advert).Render(); err == nil {
			g := NewWithT(t)
			g.Expect(shapeOf(text)).To(Equal(shapeOf(plain)))
			g.Expect(string(text)).To(MatchRegexp(`^[\w \n{}./:-]+$`))
		}
	})
}
