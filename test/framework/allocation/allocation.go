// Package allocation measures the memory that a test's code takes.
package allocation

import "runtime"

// MiB returns all that the process allocates while a function runs, which no peak can exceed. No other test may run meanwhile.
func MiB(run func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return int((after.TotalAlloc - before.TotalAlloc) >> 20)
}
