//go:build e2e && guests

package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// availability is what a client saw of a cluster's API.
type availability struct {
	calls int
	// failures have the time of the call and its error.
	failures []string
	// longestGap is the longest time without an answer.
	longestGap time.Duration
}

func (a availability) String() string {
	const shown = 30
	return fmt.Sprintf("%d of %d calls failed, and the longest gap was %.2f s\n%s",
		len(a.failures), a.calls, a.longestGap.Seconds(), strings.Join(a.failures[:min(shown, len(a.failures))], "\n"))
}

// probeAPI reads an object from the cluster's etcd every 100 ms, each time on a new connection and with no retry, until it is stopped.
func (c *realCluster) probeAPI() (stop func() availability) {
	config, err := clientcmd.BuildConfigFromFlags("", c.kubeconfig)
	c.Expect(err).NotTo(HaveOccurred())
	tlsConfig, err := rest.TLSConfigFor(config)
	c.Expect(err).NotTo(HaveOccurred())
	api := &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{TLSClientConfig: tlsConfig, DisableKeepAlives: true}}

	var (
		mu         sync.Mutex
		seen       availability
		lastAnswer = time.Now()
		calls      sync.WaitGroup
	)
	call := func() {
		sent := time.Now()
		err := readObject(c.t.Context(), api, config.Host+"/api/v1/namespaces/default")
		mu.Lock()
		defer mu.Unlock()
		seen.calls++
		if err != nil {
			seen.failures = append(seen.failures, sent.Format("15:04:05.0 ")+err.Error())
			return
		}
		seen.longestGap, lastAnswer = max(seen.longestGap, time.Since(lastAnswer)), time.Now()
	}
	running, cancel := context.WithCancel(c.t.Context())
	calls.Go(func() {
		for tick := time.Tick(100 * time.Millisecond); running.Err() == nil; <-tick {
			calls.Go(call)
		}
	})
	return func() availability {
		cancel()
		stopped := time.Now()
		calls.Wait()
		seen.longestGap = max(seen.longestGap, stopped.Sub(lastAnswer))
		return seen
	}
}

func readObject(ctx context.Context, api *http.Client, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	reply, err := api.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %.200s", reply.Status, body)
	}
	return err
}
