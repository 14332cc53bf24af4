// Package suites holds the scenarios. They run the real manager against a real API server, and against
// the simulated cloud or, with the build tag e2e, the real one of test/lab.
package suites
