package reconcile

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// WhyUndecodable says which fields of its spec an object has lost in decoding, if any, and what to do.
func WhyUndecodable(object metav1.Object) string {
	faults := object.GetAnnotations()[v1alpha1.UndecodableAnnotation]
	if faults == "" {
		return ""
	}
	return faults + ", so nothing is done for this object: change the value or, if it is immutable, delete the object and create it anew"
}

// reconcileUndecodable is the pass of an object whose spec is not whole. What it stands for may be healthy, so Ready is Unknown.
func (l *Loop[T]) reconcileUndecodable(ctx context.Context, pass *Pass[T]) (Outcome, error) {
	object := pass.Object
	outcome := Blocked(v1alpha1.ReasonUndecodable, "%s", WhyUndecodable(object)).AsUnknown()
	if object.GetDeletionTimestamp() != nil {
		if AnnotationIsTrue(object, v1alpha1.AbandonAnnotation) || IsMoved(object) {
			pass.Warningf("Abandoned", "All that the object stands for is left as it is")
			return Outcome{}, removeFinalizer(ctx, pass)
		}
		outcome = outcome.WithAbandonHint()
	}
	news := pass.report(outcome)
	pass.SetCondition(clusterv1.PausedCondition, metav1.ConditionTrue, v1alpha1.ReasonUndecodable, outcome.message)
	return Outcome{}, pass.saveReport(ctx, news)
}

// reportRejection names what the API server has found invalid in a write of the object, and writes nothing else.
// The spec is never the cause, so a value from an annotation or from a cloud is.
func (p *Pass[T]) reportRejection(ctx context.Context) error {
	p.Object = clone(p.saved)
	outcome := Blocked(v1alpha1.ReasonInvalidRecord, "the record in its annotations, or its status, cannot be saved: %v", p.rejection)
	return p.saveReport(ctx, p.report(outcome.AsUnknown()))
}

// warnOfResets names the annotations of an object's own record that could not be read as they were, and have been written anew.
func (p *Pass[T]) warnOfResets(before map[string]string) {
	after := p.Object.GetAnnotations()
	if before[v1alpha1.IDAnnotation] != after[v1alpha1.IDAnnotation] {
		// A copy's record is replaced as a whole.
		return
	}
	reset := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(key string) bool {
		return before[key] == "" || before[key] == after[key]
	})
	if len(reset) > 0 {
		p.Warningf(v1alpha1.ReasonInvalidRecord,
			"These annotations had values that cannot be used, and were reset: %s", strings.Join(reset, ", "))
	}
}
