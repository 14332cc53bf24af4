package suite

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// AwaitAnswered waits until a reboot has its last word, whichever that is.
func (s *Scenario) AwaitAnswered(server v1alpha1.Server, token string) {
	s.T.Helper()
	s.Await(server, func(g Gomega) {
		g.Expect(server.GetServerStatus().Reboot).To(And(HaveField("Token", token),
			HaveField("Result", BeElementOf(v1alpha1.RebootDone, v1alpha1.RebootUnconfirmed, v1alpha1.RebootFailed))))
	})
}

func (s *Scenario) ExpectAbsent(object client.Object) {
	s.T.Helper()
	s.Expect(Refresh(s.Ctx, s.Kube, object)).To(MatchError(apierrors.IsNotFound, "is not found"))
}

func (s *Scenario) AwaitPaused(objects ...reconcile.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Await(object, func(g Gomega) {
			g.Expect(meta.IsStatusConditionTrue(object.GetConditions(), clusterv1.PausedCondition)).To(BeTrue())
		})
	}
}

// Await waits until an object passes a check, and leaves it as it then is.
func (s *Scenario) Await(object client.Object, check func(Gomega)) {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		g.Expect(Refresh(s.Ctx, s.Kube, object)).To(Succeed())
		check(g)
	}).Should(Succeed(), "waiting for %s", object.GetName())
}

// AwaitReason waits for a Ready condition of the current generation, and returns it.
func (s *Scenario) AwaitReason(object reconcile.Object, reason string) metav1.Condition {
	s.T.Helper()
	s.Await(object, func(g Gomega) {
		s.expectNoAlarmInStatus(object)
		g.Expect(reconcile.Ready(object)).
			To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("ObservedGeneration", object.GetGeneration())))
	})
	return *reconcile.Ready(object)
}

func (s *Scenario) AwaitReady(objects ...reconcile.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Expect(s.AwaitReason(object, v1alpha1.ReasonReady).Status).To(Equal(metav1.ConditionTrue))
	}
}

func (s *Scenario) AwaitGone(objects ...client.Object) {
	s.T.Helper()
	for _, object := range objects {
		s.Eventually(func() error { return Refresh(s.Ctx, s.Kube, object) }).Should(MatchError(apierrors.IsNotFound, "is not found"),
			func() string { return fmt.Sprintf("%+v is still there", object) })
	}
}

// RecordReadiness returns a function that lists each status that an object's Ready condition has had since this call.
func (s *Scenario) RecordReadiness(object reconcile.Object) func() []metav1.ConditionStatus {
	kind, err := s.Kube.Scheme().New(v1alpha1.GroupVersion.WithKind(reflect.TypeOf(object).Elem().Name() + "List"))
	s.Expect(err).NotTo(HaveOccurred())
	list, _ := kind.(client.ObjectList)
	watch, err := s.Kube.Watch(s.Ctx, list, client.InNamespace(object.GetNamespace()),
		client.MatchingFields{"metadata.name": object.GetName()})
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(watch.Stop)
	var mu sync.Mutex
	var statuses []metav1.ConditionStatus
	var versions []string
	go func() {
		for event := range watch.ResultChan() {
			if changed, ok := event.Object.(reconcile.Object); ok && reconcile.Ready(changed) != nil {
				mu.Lock()
				statuses, versions = append(statuses, reconcile.Ready(changed).Status), append(versions, changed.GetResourceVersion())
				mu.Unlock()
			}
		}
	}()
	return func() (history []metav1.ConditionStatus) {
		s.T.Helper()
		// The watch can be behind what the scenario has read.
		s.Refresh(object)
		s.Eventually(func() []string {
			mu.Lock()
			defer mu.Unlock()
			history = slices.Compact(slices.Clone(statuses))
			return slices.Clone(versions)
		}).Should(ContainElement(object.GetResourceVersion()))
		return history
	}
}
