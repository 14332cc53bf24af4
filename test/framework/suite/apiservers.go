package suite

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

// SharedManagement returns the management cluster of most scenarios. It runs Cluster API's core, and has the kubeadm kinds.
func SharedManagement(t testing.TB) *env.Management {
	t.Helper()
	management, err := shared.Management()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return management
}

// Workload returns the API server that stands for every workload cluster.
func (s *Scenario) Workload() *env.APIServer {
	s.T.Helper()
	workload, err := shared.Workload()
	s.Expect(err).NotTo(HaveOccurred())
	return workload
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
