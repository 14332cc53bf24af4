//go:build !e2e

package chaos

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/chaos"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// lifeCycles set the stage, call begin, and then tell a story in which each check is an invariant.
var lifeCycles = map[string]func(*trial){
	"server": serverCycle, "metal": metalCycle, "cluster": clusterCycle, "ironic": ironicCycle, "evacuation": evacuationCycle,
	"remediation": remediationCycle,
}

const (
	// sampleSize is how many faults strike each cycle in a sample.
	sampleSize = 2
	// chances are given to a write to come again, as some depend on timing.
	chances = 2
)

// TestChaos runs each life cycle clean, to find its writes, and then with one fault at one write:
// a sample, or all that IRONSTACK_CHAOS covers.
func TestChaos(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	asked, whole := os.LookupEnv("IRONSTACK_CHAOS")
	wanted, err := chaos.ParseCase(asked)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(append(slices.Collect(maps.Keys(lifeCycles)), "")).To(ContainElement(wanted.Cycle))
	seed := suite.SeedOf(t)
	if !whole {
		suite.StartEarly(t)
	}
	var cycles sync.WaitGroup
	for cycle := range lifeCycles {
		if wanted.Cycle == "" || wanted.Cycle == cycle {
			cycles.Go(func() { t.Run(cycle, func(t *testing.T) { runFaults(t, cycle, wanted, whole, seed) }) })
		}
	}
	cycles.Wait()
}

// runFaults runs the cases of one cycle, in the order of the seed.
func runFaults(t *testing.T, cycle string, wanted chaos.Case, whole bool, seed uint64) {
	t.Helper()
	var clean *trial
	if !t.Run("clean", func(t *testing.T) { clean = try(t, chaos.Case{Cycle: cycle}, nil, suite.Programs) }) {
		return
	}
	writes := clean.injector.Writes()
	if strings.Contains(wanted.Write, "#") {
		// A replay needs no luck with the clean run.
		writes = []string{wanted.Write}
	}
	cases := casesOf(cycle, writes, wanted, seed)
	g := NewWithT(t)
	g.Expect(cases).NotTo(BeEmpty(), "the writes are:\n%s", strings.Join(writes, "\n"))

	var struck atomic.Int32
	strikes := func(c chaos.Case) (hit bool) {
		passed := t.Run(string(c.Fault)+" at "+c.Write, func(t *testing.T) { hit = try(t, c, clean, suite.Programs).injector.AwaitCalm() })
		hit = hit || !passed
		if hit {
			struck.Add(1)
		}
		return hit
	}
	if !whole {
		inParallel(sampleSize, cases, func(c chaos.Case) (more bool) { return !strikes(c) })
		g.Expect(struck.Load()).To(BeEquivalentTo(sampleSize))
		return
	}
	inParallel(suite.Parallelism(), cases, func(c chaos.Case) (more bool) {
		if !slices.ContainsFunc(slices.Repeat([]chaos.Case{c}, chances), strikes) {
			fmt.Println("chaos: the write did not come again:", c)
		}
		return true
	})
	fmt.Printf("chaos: %s: %d writes, %d cases, %d struck\n", cycle, len(writes), len(cases), struck.Load())
	g.Expect(struck.Load()).To(BeNumerically(">=", 0.8*float64(len(cases))), "too few faults found their write")
}

func casesOf(cycle string, writes []string, wanted chaos.Case, seed uint64) (cases []chaos.Case) {
	for _, write := range slices.Sorted(slices.Values(writes)) {
		for _, fault := range chaos.Faults {
			if c := (chaos.Case{Cycle: cycle, Fault: fault, Write: write}); wanted.Covers(c) {
				cases = append(cases, c)
			}
		}
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return cases
}

// inParallel hands the items to workers, each of which goes on for as long as it wants more.
func inParallel[T any](workers int, items []T, work func(T) (more bool)) {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for item := range queue {
				if !work(item) {
					return
				}
			}
		})
	}
	all.Wait()
}
