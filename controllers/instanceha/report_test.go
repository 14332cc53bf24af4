package instanceha

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

func TestFailedPollOfTheCloudIsNotBlamedOnKubernetes(t *testing.T) {
	s := &scope{
		Pass: &reconcile.Pass[*v1alpha1.InstanceHA]{Object: &v1alpha1.InstanceHA{}},
		view: &instanceha.View{Err: errors.New("an error of no known kind")},
	}
	t.Cleanup(func() { gauges.forget(s.key) })
	s.reportActing(retry.Explain(s.view.Err))
	NewWithT(t).Expect(meta.FindStatusCondition(s.Object.Status.Conditions, v1alpha1.ActingCondition)).
		To(HaveField("Reason", v1alpha1.ReasonInternalError))
}
