// Package e2e runs a release on the real nodes and the real cloud of test/lab: its installation and upgrade by clusterctl,
// the life of clusters, and the services that it deploys, with bare-metal hosts under its Ironic.
package e2e
