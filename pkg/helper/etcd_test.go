package helper

import (
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

func TestEtcdHasExitedOnlyIfItListenedBeforeAndIsNotBack(t *testing.T) {
	g, exits := NewWithT(t), make(chan struct{}, 1)
	g.SetDefaultEventuallyTimeout(time.Minute)
	address, err := env.FreeAddress(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	etcd := &localEtcd{address: address, period: time.Millisecond, holdFor: time.Hour}
	go etcd.watch(t.Context(), exits)
	listen := func() net.Listener {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		g.Expect(err).NotTo(HaveOccurred())
		return listener
	}
	accept := func(listener net.Listener) net.Conn {
		connection, err := listener.Accept()
		g.Expect(err).NotTo(HaveOccurred())
		return connection
	}
	g.Consistently(etcd.hasJustExited).Should(BeFalse(), "a node with no etcd")

	listener := listen()
	g.Expect(accept(listener).Close()).To(Succeed())
	connection := accept(listener)
	g.Expect(exits).NotTo(Receive(), "a closed connection alone is no exit")

	g.Expect(listener.Close()).To(Succeed())
	g.Expect(connection.Close()).To(Succeed())
	g.Eventually(exits).Should(Receive())
	g.Expect(etcd.hasJustExited()).To(BeTrue())

	listener = listen()
	g.Eventually(etcd.hasJustExited).Should(BeFalse(), "it is back")
	g.Expect(listener.Close()).To(Succeed())
}

func TestAnOldExitOfEtcdNoLongerCounts(t *testing.T) {
	etcd := &localEtcd{holdFor: time.Minute}
	etcd.exitedAt.Store(new(time.Now().Add(-etcd.holdFor)))
	NewWithT(t).Expect(etcd.hasJustExited()).To(BeFalse())
}
