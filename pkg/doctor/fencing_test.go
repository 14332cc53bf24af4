package doctor

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/fence"
)

func TestPlainBMCFailsUntilItIsAskedForAndIsThenAWarning(t *testing.T) {
	g := NewWithT(t)
	bmc := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"PowerState": "On"}`)
	}))
	defer bmc.Close()
	address, port, _ := net.SplitHostPort(bmc.Listener.Addr().String())
	check := func(more string) Check {
		entries, err := fence.Parse(fmt.Appendf(nil,
			"FencingConfig: {a: {agent: redfish, ipaddr: %s, ipport: %s, login: l, passwd: p, %s}}", address, port, more))
		g.Expect(err).NotTo(HaveOccurred())
		return checkBMC(t.Context(), entries[0], fence.Options{})
	}
	g.Expect(check("")).To(And(HaveField("Verdict", Failed), HaveField("Message", ContainSubstring("set tls: false"))))
	g.Expect(check("tls: false")).To(And(HaveField("Verdict", Warning), HaveField("Message", ContainSubstring("in the clear"))))
}
