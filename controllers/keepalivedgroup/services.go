package keepalivedgroup

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

func groupName(service client.Object) string {
	return strings.TrimSpace(service.GetAnnotations()[v1alpha1.KeepalivedGroupAnnotation])
}

func isLocal(service *corev1.Service) bool {
	return service.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

// servicesOf returns the Services that name a group. They are the cache's own, and must not be changed.
func servicesOf(ctx context.Context, cache client.Reader, group string) ([]corev1.Service, error) {
	var services corev1.ServiceList
	if err := cache.List(ctx, &services, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing Services: %w", err)
	}
	return slices.DeleteFunc(services.Items, func(service corev1.Service) bool { return groupName(&service) != group }), nil
}

func (r *reconciler) findServices(ctx context.Context, s *scope) reconcile.Outcome {
	services, err := servicesOf(ctx, r.Client, s.Object.Name)
	if err != nil {
		return reconcile.Failed(err)
	}
	for _, service := range services {
		if s.invalid != nil {
			s.requests = append(s.requests, standingRequest(service.DeepCopy(), s.claims))
			continue
		}
		// A namespace that the cache has yet to see is an error: to guess would take its addresses away.
		namespace := reconcile.NamespaceMetadata()
		if err := r.Client.Get(ctx, client.ObjectKey{Name: service.Namespace}, namespace); err != nil {
			return reconcile.Failedf("reading the namespace of Service %s: %w", service.Name, err).KeepCondition()
		}
		s.requests = append(s.requests,
			&request{service: service.DeepCopy(), admitted: s.policy.namespaces.Matches(labels.Set(namespace.Labels))})
	}
	slices.SortFunc(s.requests, func(a, b *request) int {
		return cmp.Or(a.service.CreationTimestamp.Compare(b.service.CreationTimestamp.Time), cmp.Compare(a.key(), b.key()))
	})
	return reconcile.Done()
}

// standingRequest has the claims that a Service had.
func standingRequest(service *corev1.Service, recorded []keepalived.Claim) *request {
	r := &request{service: service}
	r.claims = slices.DeleteFunc(slices.Clone(recorded), func(claim keepalived.Claim) bool { return claim.Service != r.key() })
	return r
}

// claimAddresses saves the claims before anything announces them. An address leaves its Service's status before it leaves the record.
func (r *reconciler) claimAddresses(ctx context.Context, s *scope) reconcile.Outcome {
	if s.invalid != nil {
		return reconcile.Done()
	}
	recorded := s.claims
	var dropped []keepalived.Claim
	decide := func(segment *keepalived.Segment) []keepalived.Claim {
		// What a copy of a group has on record is the original's to take back.
		dropped = slices.DeleteFunc(slices.Clone(recorded), func(old keepalived.Claim) bool { return segment.Holder(old.Address) != "" })
		claims := allot(s.policy, segment, s.requests, recorded)
		dropped = slices.DeleteFunc(dropped, func(old keepalived.Claim) bool {
			return slices.ContainsFunc(claims, func(claim keepalived.Claim) bool {
				return claim.Address == old.Address && claim.Service == old.Service
			})
		})
		return claims
	}
	claims, err := r.registry.Settle(ctx, vips.Claimant{Object: s.Object}, decide, func(ctx context.Context) error {
		if err := r.takeBack(ctx, dropped); err != nil {
			return err
		}
		return s.Save(ctx)
	})
	if err != nil {
		return reconcile.Failed(err)
	}
	for _, old := range recorded {
		if conflict, contested := s.policy.conflictOf(old); contested && !slices.Contains(claims, old) {
			s.Warningf(v1alpha1.ReasonRouterIDInUse, "%s gives up its router ID, because %s", old.Address, conflict)
		}
	}
	s.claims = claims
	return reconcile.Done()
}

func (r *reconciler) takeBackAddresses(ctx context.Context, s *scope) reconcile.Outcome {
	return reconcile.Check(r.takeBack(ctx, s.claims))
}

// takeBack removes the addresses that the group assigned from the status of their Services.
func (r *reconciler) takeBack(ctx context.Context, claims []keepalived.Claim) error {
	for _, claim := range claims {
		namespace, name, _ := strings.Cut(claim.Service, "/")
		if !claim.Assigned || name == "" {
			continue
		}
		// The cache may not show an address that was only just assigned.
		service := &corev1.Service{}
		err := r.APIReader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, service)
		if err == nil {
			err = patchStatus(ctx, r.Client, service, func(status *corev1.ServiceStatus) {
				status.LoadBalancer.Ingress = slices.DeleteFunc(status.LoadBalancer.Ingress, func(ingress corev1.LoadBalancerIngress) bool {
					return vips.Address(ingress.IP) == claim.Address
				})
			})
		}
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("taking %s back from Service %s: %w", claim.Address, claim.Service, err)
		}
	}
	return nil
}

// answerServices gives each Service its addresses and its condition, and sums up for the group.
// One that cannot be written holds up no other.
func (r *reconciler) answerServices(ctx context.Context, s *scope) reconcile.Outcome {
	const shown, retry = 10, 30 * time.Second
	if s.invalid != nil {
		return reconcile.Done()
	}
	var refusals []string
	summary, outcome := reconcile.Done(), reconcile.Done()
	r.assignments.GC()
	for _, each := range s.requests {
		assigned, pause := r.paceAssignment(each)
		if pause > 0 {
			outcome = outcome.Then(reconcile.Done().RetryAfter(pause))
		}
		if err := answer(ctx, r.Shared, each.service, assigned, each.outcome); err != nil {
			each.refuse(reconcile.Failed(err), "")
			outcome = outcome.Then(reconcile.Done().RetryAfter(retry))
		}
		if reason, message := each.outcome.Reason(), each.outcome.Message(); !each.outcome.IsDone() {
			refusals = append(refusals, each.key()+": "+message+each.detail)
			summary = reconcile.Waiting(cmp.Or(summary.Reason(), reason), "%d of %d Services do not get all that they ask for: %s",
				len(refusals), len(s.requests), strings.Join(refusals[:min(shown, len(refusals))], "; "))
		}
	}
	status, reason, message := summary.Condition(v1alpha1.ReasonAccepted)
	s.SetCondition(v1alpha1.ServicesAcceptedCondition, status, reason, message)
	return outcome
}

// paceAssignment returns the addresses to write into a Service's status now, or else the time to wait.
func (r *reconciler) paceAssignment(each *request) (assigned []netip.Addr, pause time.Duration) {
	for _, claim := range each.claims {
		if claim.Assigned {
			assigned = append(assigned, claim.Address)
		}
	}
	if len(assigned) == 0 || slices.Equal(ingressOf(each.service), assigned) {
		return nil, 0
	}
	key := fmt.Sprint(each.service.UID, assigned)
	if r.assignments.IsInBackOffSinceUpdate(key, r.Now()) {
		return nil, r.assignments.Get(key)
	}
	r.assignments.Next(key, r.Now())
	return assigned, 0
}

// answer writes a Service's condition and, if there are any, the addresses that it was assigned.
func answer(ctx context.Context, shared reconcile.Shared, service *corev1.Service, assigned []netip.Addr, outcome reconcile.Outcome) error {
	condition := metav1.Condition{Type: v1alpha1.AcceptedCondition}
	condition.Status, condition.Reason, condition.Message = outcome.Condition(v1alpha1.ReasonAccepted)
	news := false
	err := patchStatus(ctx, shared.Client, service, func(status *corev1.ServiceStatus) {
		news = meta.SetStatusCondition(&status.Conditions, condition)
		if len(assigned) > 0 {
			status.LoadBalancer.Ingress = nil
			for _, address := range assigned {
				status.LoadBalancer.Ingress = append(status.LoadBalancer.Ingress, corev1.LoadBalancerIngress{IP: address.String()})
			}
		}
	})
	if err == nil && news && outcome.IsBlocked() {
		shared.Events.Eventf(service, nil, corev1.EventTypeWarning, condition.Reason, condition.Reason, "%s", condition.Message)
	}
	// After a conflict, the change that caused it brings another pass.
	if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return fmt.Errorf("answering Service %s: %w", client.ObjectKeyFromObject(service), err)
	}
	return nil
}

func patchStatus(ctx context.Context, writer client.Client, service *corev1.Service, change func(*corev1.ServiceStatus)) error {
	before := service.DeepCopy()
	change(&service.Status)
	if equality.Semantic.DeepEqual(before.Status, service.Status) {
		return nil
	}
	return writer.Status().Patch(ctx, service, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
