package suites

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	// shortLimit and longLimit have room for the scenarios that may run at once. The long ones have a queue of their own,
	// because Go's -parallel starts tests in any order, and a long one that starts last keeps an idle machine waiting.
	shortLimit, longLimit = concurrencyLimit("IRONSTACK_SCENARIOS"), concurrencyLimit("IRONSTACK_LONG_SCENARIOS")
	// admitted holds, for each test that has had its turn, the function that ends it.
	// long holds the names of the long ones, which share a turn with their subtests.
	admitted, long sync.Map
)

// concurrencyLimit has no room, and so no limit, if the variable is unset.
func concurrencyLimit(variable string) chan struct{} {
	limit, _ := strconv.Atoi(os.Getenv(variable))
	return make(chan struct{}, max(limit, 0))
}

// startEarly lets a test that takes long pass the short ones.
func startEarly(t testing.TB) { long.Store(t.Name(), t) }

// awaitSlot returns when a test may start its programs.
func awaitSlot(t testing.TB) {
	queue := shortLimit
	if parent, isLong := longAncestor(t); isLong {
		t, queue = parent, longLimit
	}
	if cap(queue) == 0 {
		return
	}
	end := sync.OnceFunc(func() { <-queue })
	if _, again := admitted.LoadOrStore(t, end); !again {
		queue <- struct{}{}
		t.Cleanup(end)
	}
}

// longAncestor returns the top-level test, if that is a long one.
func longAncestor(t testing.TB) (parent testing.TB, isLong bool) {
	top, _, _ := strings.Cut(t.Name(), "/")
	stored, _ := long.Load(top)
	parent, isLong = stored.(testing.TB)
	return parent, isLong
}
