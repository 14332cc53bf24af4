// Package vips keeps addresses and router IDs unique on each segment, across all the kinds that claim them.
// Each object's claims are in its own annotation, so there is no shared record to lose.
package vips

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Registry makes one claim at a time. If two managers make the same claim at once, one object gives it back.
type Registry struct {
	reconcile.Shared
	mu sync.Mutex
}

// KeepalivedOf returns the settings of a cluster's keepalived, or nil.
func KeepalivedOf(cluster *v1alpha1.IronstackCluster) *v1alpha1.ControlPlaneKeepalived {
	if cluster.Spec.APIServer == nil {
		return nil
	}
	return cluster.Spec.APIServer.Keepalived
}

// Decision makes an object's claims on a segment that holds those of the others. It may be called twice.
type Decision func(*keepalived.Segment) []keepalived.Claim

// Settle returns an object's claims once they are saved in its annotation.
func (r *Registry) Settle(
	ctx context.Context, self Claimant, decide Decision, save func(context.Context) error,
) ([]keepalived.Claim, error) {
	owner := self.Object
	claims, err := decideWith(ctx, r.Client, self, decide)
	if err != nil || isRecorded(owner, claims) {
		return claims, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// The cache may lack the latest claim, and those of other namespaces.
	claims, err = decideWith(ctx, r.APIReader, self, decide)
	if err != nil || isRecorded(owner, claims) {
		return claims, err
	}
	before := maps.Clone(owner.GetAnnotations())
	record(owner, claims)
	if err := save(ctx); err != nil {
		owner.SetAnnotations(before)
		return nil, err
	}
	return claims, nil
}

func decideWith(ctx context.Context, reader client.Reader, self Claimant, decide Decision) ([]keepalived.Claim, error) {
	var groups v1alpha1.KeepalivedGroupList
	var ironics v1alpha1.IronicList
	var clusters v1alpha1.IronstackClusterList
	shared := client.UnsafeDisableDeepCopy
	err := errors.Join(reader.List(ctx, &groups, shared), reader.List(ctx, &ironics, shared), reader.List(ctx, &clusters, shared))
	if err != nil {
		return nil, fmt.Errorf("listing the claims on the segment: %w", err)
	}
	var others []client.Object
	for at := range groups.Items {
		others = append(others, &groups.Items[at])
	}
	for at := range ironics.Items {
		others = append(others, &ironics.Items[at])
	}
	for at := range clusters.Items {
		if KeepalivedOf(&clusters.Items[at]) != nil {
			others = append(others, &clusters.Items[at])
		}
	}
	segment := self.segment(others)
	claims := decide(segment)
	slices.SortFunc(claims, func(a, b keepalived.Claim) int { return a.Address.Compare(b.Address) })
	return claims, nil
}

// Changes returns the watches that wake objects when any object's claims, blacklist, pins or heard IDs change.
func (r *Registry) Changes(wake handler.MapFunc) []source.Source {
	changed := reconcile.Changed(func(old, updated client.Object) bool {
		return old.GetGeneration() != updated.GetGeneration() || !slices.Equal(Recorded(old), Recorded(updated)) ||
			!slices.Equal(describe(old).heard, describe(updated).heard)
	})
	// Most clusters have no part in this.
	concerned := predicate.NewPredicateFuncs(func(object client.Object) bool {
		cluster, _ := object.(*v1alpha1.IronstackCluster)
		return KeepalivedOf(cluster) != nil
	})
	return []source.Source{
		r.On(&v1alpha1.KeepalivedGroup{}, wake, changed),
		r.On(&v1alpha1.Ironic{}, wake, changed),
		r.On(&v1alpha1.IronstackCluster{}, wake, changed, concerned),
	}
}

// Explain turns a refusal into an outcome. A change of the segment's claims wakes the object.
func Explain(refusal *keepalived.Refusal) reconcile.Outcome {
	if refusal == nil {
		return reconcile.Done()
	}
	return reconcile.Blocked(map[keepalived.RefusalKind]string{
		keepalived.AddressInUse:   v1alpha1.ReasonAddressInUse,
		keepalived.RouterIDInUse:  v1alpha1.ReasonRouterIDInUse,
		keepalived.NoFreeRouterID: v1alpha1.ReasonNoFreeRouterID,
	}[refusal.Kind], "%s", refusal.Message)
}

// Address reads an address that the API server has checked.
func Address[T ~string](text T) netip.Addr {
	address, _ := netip.ParseAddr(string(text))
	return address
}
