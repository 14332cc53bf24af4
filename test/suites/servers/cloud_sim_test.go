//go:build !e2e

package servers

const quirkyPath = "/compute-quirky/v2.1"
