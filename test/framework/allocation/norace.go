//go:build !race

package allocation

// PoolLossMiB is zero without the race detector.
const PoolLossMiB = 0
