//go:build race

package allocation

// PoolLossMiB is what many calls of a regular expression can add. Under the race detector a sync.Pool drops a quarter of its buffers.
const PoolLossMiB = 128
