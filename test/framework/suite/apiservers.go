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

// The clusters that a package's scenarios share start for the first one that asks.
var (
	sharedManagement *env.Management
	sharedWorkload   *env.APIServer

	startSharedManagement = sync.OnceValue(func() (err error) {
		sharedManagement, err = env.StartManagement(context.Background(), Assets, logs)
		if err != nil {
			return err
		}
		return sharedManagement.StartClusterAPI(context.Background())
	})
	startSharedWorkload = sync.OnceValue(func() (err error) {
		sharedWorkload, err = env.StartAPIServer(context.Background(), Assets, filepath.Join(logs, "workload.log"), "")
		return err
	})
)

// SharedManagement returns the package's management cluster, which runs Cluster API's core.
func SharedManagement(t testing.TB) *env.Management {
	t.Helper()
	NewWithT(t).Expect(startSharedManagement()).To(Succeed())
	return sharedManagement
}

// Workload returns the API server that stands for every workload cluster of the package.
func (s *Scenario) Workload() *env.APIServer {
	s.T.Helper()
	s.Expect(startSharedWorkload()).To(Succeed())
	return sharedWorkload
}

func stopSharedClusters() (err error) {
	// An API server waits for its watchers, so Cluster API ends first.
	if sharedManagement != nil {
		err = sharedManagement.Stop()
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
