package suite

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

// sharedCluster is a management cluster with Cluster API's core. It starts for the first scenario that asks.
type sharedCluster struct {
	once       sync.Once
	management *env.Management
	err        error
}

var (
	// A manager that watches every namespace decodes what all other scenarios write, so such managers have a cluster apart.
	namespacedCluster, acrossCluster sharedCluster

	sharedWorkload      *env.APIServer
	startSharedWorkload = sync.OnceValue(func() (err error) {
		sharedWorkload, err = env.StartAPIServer(context.Background(), Assets, filepath.Join(logs, "workload.log"), "")
		return err
	})
)

func (c *sharedCluster) get(t testing.TB) *env.Management {
	t.Helper()
	c.once.Do(func() {
		c.management, c.err = env.StartManagement(context.Background(), Assets, LogDir(NewWithT(t), "shared"))
		if c.err == nil {
			c.err = c.management.StartClusterAPI(context.Background())
		}
	})
	NewWithT(t).Expect(c.err).NotTo(HaveOccurred())
	return c.management
}

// SharedManagement returns the management cluster of most of a package's scenarios.
func SharedManagement(t testing.TB) *env.Management {
	t.Helper()
	return namespacedCluster.get(t)
}

// Workload returns the API server that stands for every workload cluster of the package.
func (s *Scenario) Workload() *env.APIServer {
	s.T.Helper()
	s.Expect(startSharedWorkload()).To(Succeed())
	return sharedWorkload
}

func stopSharedClusters() (err error) {
	// An API server waits for its watchers, so Cluster API ends first.
	for _, management := range []*env.Management{namespacedCluster.management, acrossCluster.management} {
		if management != nil {
			err = errors.Join(err, management.Stop())
		}
	}
	if sharedWorkload != nil {
		err = errors.Join(err, sharedWorkload.Stop())
	}
	return err
}

// StartManagement starts a management cluster for one test. It has no Cluster API.
func StartManagement(t testing.TB) *env.Management {
	t.Helper()
	awaitSlot(t)
	management, err := env.StartManagement(t.Context(), Assets, LogDir(NewWithT(t), "management"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { NewWithT(t).Expect(management.Stop()).To(Succeed()) })
	return management
}
