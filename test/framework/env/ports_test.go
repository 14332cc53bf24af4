package env

import (
	"net"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"
)

func TestFreePortIsNeitherPromisedNorInUse(t *testing.T) {
	g := NewWithT(t)
	take := func() int {
		port, err := FreePort(t.Context())
		g.Expect(err).NotTo(HaveOccurred())
		return port
	}
	promised, used := take(), take()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", loopback(used))
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = listener.Close() }()
	// As if its program had outlived the process that started it.
	g.Expect(reserved.claims[len(reserved.claims)-1].Close()).To(Succeed())

	runtime.GC()
	g.Expect(take()).NotTo(BeElementOf(promised, used))
}
