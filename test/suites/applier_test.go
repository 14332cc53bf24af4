//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func TestApplierDoesNotBringBackWhatWasDeletedSinceItWasRead(t *testing.T) {
	s := startWithoutManager(t)
	applier := reconcile.Applier{Shared: reconcile.Shared{Client: s.kube, APIReader: s.kube}, Label: v1alpha1.IronicLabel}
	owner, keys := s.setSecret("owner", nil), &corev1.Secret{ObjectMeta: s.meta("keys")}
	s.Expect(applier.Apply(s.ctx, owner, keys).IsDone()).To(BeTrue())
	read := keys.DeepCopy()
	s.remove(keys)

	s.Expect(applier.Apply(s.ctx, owner, read).IsDone()).To(BeFalse())
	s.Expect(refresh(s.ctx, s.kube, keys)).To(MatchError(apierrors.IsNotFound, "is not found"))
}
