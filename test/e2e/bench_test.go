//go:build e2e

package e2e

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

// BenchmarkFailover measures the longest time without an answer that a client sees when a Service's holder is cut off.
func BenchmarkFailover(b *testing.B) {
	const trials = 10
	u := newUser(b)
	u.applyComponents()
	web, system := u.in("failover"), tenant{u, env.Namespace}
	web.runBackend(8081, "hostNetwork: true")
	for _, mode := range []struct{ name, spec string }{
		{"multicast", ""}, {"unicast", "unicastEnabled: true"}, {"1s-adverts", "advertIntervalMilliseconds: 1000"},
	} {
		system.declare("KeepalivedGroup", "failover", "interface: edge0, allowedCIDRs: [%s/32], %s", blueVIP, mode.spec)
		web.expose("web", "failover", "", "externalTrafficPolicy: Local, externalIPs: ["+blueVIP+"]")
		system.awaitReason("keepalivedgroup/failover", "Ready")
		var gaps []time.Duration
		for range trials * b.N {
			gaps = append(gaps, web.measureGap())
		}
		slices.Sort(gaps)
		b.ReportMetric(gaps[len(gaps)/2].Seconds(), "s-median-"+mode.name)
		b.ReportMetric(gaps[len(gaps)-1].Seconds(), "s-worst-"+mode.name)
		system.kubectl("delete", "keepalivedgroup/failover")
	}
}

// measureGap asks every 10 ms on a new connection. The gap runs from the holder's last answer to the other node's first.
func (t tenant) measureGap() time.Duration {
	holder := t.awaitHolder(blueVIP)
	t.awaitAnswer("http://"+blueVIP, Equal(holder))
	var mu sync.Mutex
	first, last := map[string]time.Time{}, map[string]time.Time{}
	asking, stop := context.WithCancel(t.t.Context())
	defer stop()
	go func() {
		client := newBrowser()
		client.timeout = 200 * time.Millisecond
		for ticks := time.Tick(10 * time.Millisecond); asking.Err() == nil; <-ticks {
			go func() {
				if node, err := client.get("http://" + blueVIP + "/hostname"); err == nil {
					mu.Lock()
					defer mu.Unlock()
					last[node] = time.Now()
					if first[node].IsZero() {
						first[node] = last[node]
					}
				}
			}()
		}
	}()
	answered := func(node string) bool {
		mu.Lock()
		defer mu.Unlock()
		return !first[node].IsZero()
	}
	t.Eventually(answered).WithArguments(holder).Should(BeTrue())
	defer t.cutOff("edge0", holder)()
	t.Eventually(answered).WithArguments(otherNode(holder)).Should(BeTrue())
	mu.Lock()
	defer mu.Unlock()
	return first[otherNode(holder)].Sub(last[holder])
}
