package suites

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	// turns has room for the scenarios that may run at once, if IRONSTACK_SCENARIOS limits them.
	// Go's own -parallel starts them in any order, and a long one that starts last keeps an idle machine waiting.
	turns = func() chan struct{} {
		limit, _ := strconv.Atoi(os.Getenv("IRONSTACK_SCENARIOS"))
		return make(chan struct{}, max(limit, 0))
	}()
	// admitted holds the tests that have had their turn, and early the names of those that need none, nor do their subtests.
	admitted, early sync.Map
)

// startEarly lets a test that mostly waits, and for long, run from the beginning.
func startEarly(t testing.TB) { early.Store(t.Name(), true) }

// awaitTurn returns when a test may start its programs.
func awaitTurn(t testing.TB) {
	top, _, _ := strings.Cut(t.Name(), "/")
	_, exempt := early.Load(top)
	if _, again := admitted.LoadOrStore(t, true); again || exempt || cap(turns) == 0 {
		return
	}
	turns <- struct{}{}
	t.Cleanup(func() { <-turns })
}
