//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestMigrationOutlastsTheRemovalOfItsDatabaseFromTheSpec(t *testing.T) {
	s := start(t)
	s.setSecret("database", map[string]string{"username": "ironic", "password": "canary"})
	ironic := s.ironic("ironic", `image: "ironic:29", database: {host: db, name: ironic, credentialsName: database}`)
	job := s.awaitMigration("ironic:29")
	// The failure shows that the manager has seen this pod, which then runs again.
	s.playMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}})
	s.awaitReason(ironic, v1alpha1.ReasonMigrationFailed)
	s.playMigration(job, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase)

	s.Expect(s.tryPatch(ironic, "database: null")).To(Succeed())
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonMigratingDatabase).Message).To(ContainSubstring("of an earlier spec is still running"))
	s.playMigration(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}})
	s.awaitGone(job)
	s.deployed(ironic)
}
