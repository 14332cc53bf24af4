package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// limit is how many scenarios may run at once on this machine. Each package is a process, so a slot is the lock on a file.
type limit struct {
	// variable holds the number. Without it there is no limit.
	variable string
	// queue lets one test of the process look for a slot, while the others wait in order.
	queue sync.Mutex
}

var (
	// The long scenarios have a limit of their own, because Go's -parallel starts tests in any order,
	// and a long one that starts last keeps an idle machine waiting.
	shortLimit, longLimit = &limit{variable: "IRONSTACK_SCENARIOS"}, &limit{variable: "IRONSTACK_LONG_SCENARIOS"}
	// admitted holds, for each test that has asked for a slot, the function that takes it, once, and returns its file.
	// long holds the long tests by their names. They share a slot with their subtests.
	admitted, long sync.Map
)

// Parallelism returns how many short scenarios may run at once, or 1 if no limit is set.
func Parallelism() int { return max(shortLimit.slots(), 1) }

func (l *limit) slots() int {
	slots, _ := strconv.Atoi(os.Getenv(l.variable))
	return slots
}

// take returns the file of a slot, which is free again once that is closed.
func (l *limit) take() (*os.File, error) {
	l.queue.Lock()
	defer l.queue.Unlock()
	for ; ; time.Sleep(100 * time.Millisecond) {
		for slot := range l.slots() {
			name := fmt.Sprintf("%s-%d-%d.lock", strings.ToLower(l.variable), os.Getuid(), slot)
			file, err := os.Create(filepath.Join(os.TempDir(), name))
			if err != nil {
				return nil, err
			}
			err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
			if err == nil {
				return file, nil
			}
			_ = file.Close()
			if !errors.Is(err, syscall.EWOULDBLOCK) {
				return nil, err
			}
		}
	}
}

// StartEarly lets a test that takes long pass the short ones.
func StartEarly(t testing.TB) { long.Store(t.Name(), t) }

// awaitSlot returns when a test may start its programs.
func awaitSlot(t testing.TB) {
	within, holder := shortLimit, t
	if parent, isLong := longAncestor(t); isLong {
		within, holder = longLimit, parent
	}
	if within.slots() <= 0 {
		return
	}
	stored, again := admitted.LoadOrStore(holder, sync.OnceValues(within.take))
	take, _ := stored.(func() (*os.File, error))
	slot, err := take()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	if !again {
		holder.Cleanup(func() { _ = slot.Close() })
	}
}

// releaseSlot is for a test whose subtests are about to wait for slots: a few such tests could hold all that there are.
// A long test keeps its slot, which its subtests share.
func releaseSlot(t testing.TB) {
	_, isLong := longAncestor(t)
	stored, _ := admitted.Load(t)
	if take, holds := stored.(func() (*os.File, error)); holds && !isLong {
		slot, _ := take()
		_ = slot.Close()
	}
}

// longAncestor returns the top-level test, if that is a long one.
func longAncestor(t testing.TB) (parent testing.TB, isLong bool) {
	top, _, _ := strings.Cut(t.Name(), "/")
	stored, _ := long.Load(top)
	parent, isLong = stored.(testing.TB)
	return parent, isLong
}
