package poll

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestEarlySignalsInterruptOneSleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		signal, begun := NewSignal(), time.Now()
		signal.Notify()
		signal.Notify()
		Sleep(t.Context(), time.Hour, signal)
		Sleep(t.Context(), time.Minute, signal)
		NewWithT(t).Expect(time.Since(begun)).To(Equal(time.Minute))
	})
}

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	for failures, seconds := range map[int]int{1: 1, 2: 2, 4: 8, 5: 10, math.MaxInt: 10} {
		NewWithT(t).Expect(Backoff(time.Second, 10*time.Second, failures)).To(Equal(time.Duration(seconds) * time.Second))
	}
}
