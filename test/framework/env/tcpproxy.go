package env

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
)

// TCPProxy is a way to the API server that can be cut.
type TCPProxy struct {
	listener net.Listener

	mu sync.Mutex
	// cut ends the connections so far. While it is cut, no new one is served.
	open context.Context //nolint:containedctx // It is the line's own state.
	cut  context.CancelFunc
}

// DivertManager writes a kubeconfig with the manager's rights that leads through a new line.
func (m *Management) DivertManager(ctx context.Context, path string) (*TCPProxy, error) {
	config, err := clientcmd.LoadFromFile(m.ManagerKubeconfigFile())
	if err != nil {
		return nil, err
	}
	line := &TCPProxy{}
	line.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	line.open, line.cut = context.WithCancel(ctx)
	cluster := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	go line.serve(strings.Trim(strings.TrimPrefix(cluster.Server, "https:"), "/"))
	cluster.Server = "https://" + line.listener.Addr().String()
	return line, clientcmd.WriteToFile(*config, path)
}

func (l *TCPProxy) serve(target string) {
	for {
		near, err := l.listener.Accept()
		if err != nil {
			return
		}
		l.mu.Lock()
		go carry(l.open, near, target)
		l.mu.Unlock()
	}
}

func carry(open context.Context, near net.Conn, target string) {
	defer func() { _ = near.Close() }()
	far, err := new(net.Dialer).DialContext(open, "tcp", target)
	if err != nil {
		return
	}
	defer context.AfterFunc(open, func() { _ = far.Close() })()
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// Cut breaks all connections, and each new one until the returned function is called.
func (l *TCPProxy) Cut() (mend func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut()
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.open, l.cut = context.WithCancel(context.WithoutCancel(l.open))
	}
}

// Close ends the line.
func (l *TCPProxy) Close() {
	l.Cut()
	_ = l.listener.Close()
}
