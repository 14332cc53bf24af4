package reconcile

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Object is a kind with conditions.
type Object interface {
	client.Object
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}

// Pass is one visit to an object. Steps change Object; the status is saved at the end, anything else by Save.
type Pass[T Object] struct {
	Object T
	*Memory
	// Wake asks for another pass, without blocking. Code outside Kubernetes, such as a poller, may keep it.
	Wake func()
	// StartLateWatches starts the loop's LateWatches, unless they run.
	StartLateWatches func() error

	client client.Client
	// saved is the object as the API server has it.
	saved  T
	events []event
	// beforeSave, if set, brings the annotations that follow from the record up to date, and reports whether it changed any.
	beforeSave func() bool
	// backUp is the loop's BackUp, from when the object has its identity.
	backUp func(T)
	// hasSynced and staysReady follow from the loop's StaysReady.
	hasSynced, staysReady bool
	// rejection is why the API server has found a write of the object invalid.
	rejection error
}

type event struct {
	kind, reason, note string
}

// Save writes the object's metadata and spec now, unless someone else has changed the object since it was read.
// What safety depends on is saved this way before the act that depends on it.
func (p *Pass[T]) Save(ctx context.Context) error {
	if p.beforeSave != nil {
		p.beforeSave()
	}
	// The backup comes first: if either write fails, the annotations have not changed.
	if err := p.saveBackup(ctx); err != nil {
		return err
	}
	return p.write(p.Object, func(sent client.Object, patch client.Patch) error { return p.client.Patch(ctx, sent, patch) })
}

// SaveStatus writes the status now, for a pass that goes on long after it has news. The end of each pass does so too.
func (p *Pass[T]) SaveStatus(ctx context.Context) error {
	return p.write(p.Object, p.patchStatus(ctx))
}

// saveReport writes the status, and gives the events that go with it only if that has worked.
func (p *Pass[T]) saveReport(ctx context.Context, news []event) error {
	err := p.SaveStatus(ctx)
	if err == nil {
		p.events = append(p.events, news...)
	}
	return client.IgnoreNotFound(err)
}

// saveBackup brings the record in the status up to the object's annotations, and writes nothing else.
func (p *Pass[T]) saveBackup(ctx context.Context) error {
	if p.backUp == nil {
		return nil
	}
	sent := clone(p.saved)
	savedAnnotations := sent.GetAnnotations()
	sent.SetAnnotations(p.Object.GetAnnotations())
	p.backUp(sent)
	sent.SetAnnotations(savedAnnotations)
	p.backUp(p.Object)
	return p.write(sent, p.patchStatus(ctx))
}

type patcher func(client.Object, client.Patch) error

func (p *Pass[T]) patchStatus(ctx context.Context) patcher {
	return func(sent client.Object, patch client.Patch) error { return p.client.Status().Patch(ctx, sent, patch) }
}

func (p *Pass[T]) write(wanted T, send patcher) error {
	if equality.Semantic.DeepEqual(p.saved, wanted) {
		return nil
	}
	// The reply lands in a copy, because it lacks the part that this request does not write.
	sent := clone(wanted)
	if err := send(sent, client.MergeFromWithOptions(p.saved, client.MergeFromWithOptimisticLock{})); err != nil {
		if apierrors.IsInvalid(err) {
			p.rejection = err
		}
		return fmt.Errorf("saving %s: %w", p.Object.GetName(), err)
	}
	sent.SetManagedFields(p.Object.GetManagedFields())
	sent.GetObjectKind().SetGroupVersionKind(p.Object.GetObjectKind().GroupVersionKind())
	p.saved = sent
	p.Object.SetResourceVersion(sent.GetResourceVersion())
	p.Object.SetGeneration(sent.GetGeneration())
	return nil
}

// Eventf gives a normal event at the end of the pass.
func (p *Pass[T]) Eventf(reason, format string, args ...any) {
	p.events = append(p.events, event{corev1.EventTypeNormal, reason, fmt.Sprintf(format, args...)})
}

// Warningf gives a warning event at the end of the pass.
func (p *Pass[T]) Warningf(reason, format string, args ...any) {
	p.events = append(p.events, event{corev1.EventTypeWarning, reason, fmt.Sprintf(format, args...)})
}

// Ready returns an object's Ready condition, or nil.
func Ready(object interface{ GetConditions() []metav1.Condition }) *metav1.Condition {
	return meta.FindStatusCondition(object.GetConditions(), v1alpha1.ReadyCondition)
}

// SetCondition sets a condition other than Ready, which the outcome of the pass becomes.
func (p *Pass[T]) SetCondition(kind string, status metav1.ConditionStatus, reason, message string) {
	const longestMessage = 8192
	conditions := p.Object.GetConditions()
	meta.SetStatusCondition(&conditions, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: truncate(message, longestMessage),
		ObservedGeneration: p.Object.GetGeneration(),
	})
	p.Object.SetConditions(conditions)
}

// report turns an outcome into the Ready condition, and returns the event for it if it is news.
func (p *Pass[T]) report(outcome Outcome) (news []event) {
	status, reason, message := outcome.Condition(v1alpha1.ReasonReady)
	before := Ready(p.Object)
	if outcome.KeepsCondition() {
		if !p.staysReady || before == nil || before.Status == metav1.ConditionTrue {
			return nil
		}
		// An earlier release has left Ready other than True.
		status, reason, message = before.Status, before.Reason, before.Message
	}
	if outcome.warns && (before == nil || before.Reason != reason) {
		news = []event{{corev1.EventTypeWarning, reason, message}}
	}
	ready := status
	if p.staysReady {
		ready = metav1.ConditionTrue
	}
	p.SetCondition(v1alpha1.ReadyCondition, ready, reason, message)
	if p.hasSynced {
		p.SetCondition(v1alpha1.SyncedCondition, status, reason, message)
	}
	return news
}

func truncate(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes-len("…")], "") + "…"
}

func clone[T Object](object T) T {
	copied, _ := object.DeepCopyObject().(T)
	return copied
}

// Update saves a change to the object's annotations or spec, if it is one. If the save fails, the change is taken back.
func (p *Pass[T]) Update(ctx context.Context, change func()) Outcome {
	before := clone(p.Object)
	change()
	if equality.Semantic.DeepEqual(before, p.Object) {
		return Done()
	}
	if err := p.Save(ctx); err != nil {
		p.Object.SetAnnotations(before.GetAnnotations())
		specOf(p.Object).Set(specOf(before))
		if p.backUp != nil {
			p.backUp(p.Object)
		}
		return Failed(err)
	}
	return Done()
}

func specOf(object Object) reflect.Value { return reflect.ValueOf(object).Elem().FieldByName("Spec") }

// SaveAnnotations is Update for annotations alone. An empty value removes one.
func (p *Pass[T]) SaveAnnotations(ctx context.Context, values map[string]string) Outcome {
	return p.Update(ctx, func() { Annotate(p.Object, values) })
}
