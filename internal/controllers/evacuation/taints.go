package evacuation

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/credentials"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// taintTimeout bounds the wait for a taint's lift. A tenant can make that fail, while the instances of others wait for the host.
const taintTimeout = 15 * time.Minute

// Taints has, by the ID of each instance whose Node may be out of service, the remediation that is to lift the taint.
// They are noted on the evacuation, because a dedicated pod can read no other namespace.
type Taints map[string]client.ObjectKey

// ReadTaints returns those that are noted on an evacuation.
func ReadTaints(evacuation *v1alpha1.HostEvacuation) Taints {
	taints := Taints{}
	for _, item := range reconcile.ParseList(evacuation.Annotations[v1alpha1.TaintedInstancesAnnotation]) {
		id, request, _ := strings.Cut(item, " ")
		namespace, name, _ := strings.Cut(request, "/")
		if namespace != "" && name != "" {
			taints[id] = client.ObjectKey{Namespace: namespace, Name: name}
		}
	}
	return taints
}

func (t Taints) instanceIDs() []string { return slices.Sorted(maps.Keys(t)) }

// WriteTo replaces those that are noted on an evacuation.
func (t Taints) WriteTo(evacuation *v1alpha1.HostEvacuation) {
	var items []string
	for _, id := range t.instanceIDs() {
		items = append(items, id+" "+t[id].String())
	}
	reconcile.Annotate(evacuation, map[string]string{v1alpha1.TaintedInstancesAnnotation: strings.Join(items, ",")})
}

// awaitTaints keeps the host off while it could resume a guest whose pods and volumes Kubernetes takes for dead.
func (s *scope) awaitTaints(ctx context.Context) reconcile.Outcome {
	var requests []string
	for _, request := range ReadTaints(s.Object) {
		requests = append(requests, request.String())
	}
	if len(requests) == 0 {
		return reconcile.Done()
	}
	slices.Sort(requests)
	names, until := strings.Join(requests, ", "), s.record.since().Add(taintTimeout)
	if left := time.Until(until); left > 0 {
		return reconcile.Waiting(v1alpha1.ReasonNodesTainted,
			"the host stays off until the out-of-service taints of its Nodes are lifted, or until %s UTC: see InstanceHARemediation %s; to power it on now, remove the annotation %s",
			until.UTC().Format(time.TimeOnly), names, v1alpha1.TaintedInstancesAnnotation).RetryAfter(left)
	}
	if outcome := s.stopTainted(ctx); !outcome.IsDone() {
		return outcome
	}
	outcome := s.amend(ctx, func(*Record) {}, v1alpha1.TaintedInstancesAnnotation)
	if outcome.IsDone() {
		s.Warn(v1alpha1.ReasonNodesTainted, "After %s the host no longer waits for InstanceHARemediation %s to lift its taint, and Nova is told to keep that instance stopped", taintTimeout, names)
	}
	return outcome
}

// stopTainted keeps the host from resuming the guests of tainted Nodes. Nova takes a stop for a host that is down, and carries it out when that starts.
func (s *scope) stopTainted(ctx context.Context) reconcile.Outcome {
	m := s.memory
	if outcome := m.nova.hold(); !outcome.IsDone() {
		return outcome
	}
	for _, id := range ReadTaints(s.Object).instanceIDs() {
		if err := s.view.Admin.Stop(ctx, id); err != nil {
			return m.nova.fail(credentials.Explain(err), firstNovaPause, longestNovaPause)
		}
	}
	return reconcile.Done()
}
