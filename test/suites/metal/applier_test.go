//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestApplierDoesNotBringBackWhatWasDeletedSinceItWasRead(t *testing.T) {
	s := suite.StartWithoutManager(t)
	applier := reconcile.Applier{Shared: reconcile.Shared{Client: s.Kube, APIReader: s.Kube}, Label: v1alpha1.IronicLabel}
	owner, keys := s.SetSecret("owner", nil), &corev1.Secret{ObjectMeta: s.Meta("keys")}
	s.Expect(applier.Apply(s.Ctx, owner, keys).IsDone()).To(BeTrue())
	read := keys.DeepCopy()
	s.Remove(keys)

	s.Expect(applier.Apply(s.Ctx, owner, read).IsDone()).To(BeFalse())
	s.Expect(suite.Refresh(s.Ctx, s.Kube, keys)).To(MatchError(apierrors.IsNotFound, "is not found"))
}
