// Package e2e installs a release with clusterctl on the real nodes of test/lab, and makes a cluster on its real cloud.
package e2e
