// Package vips keeps addresses and router IDs unique on each segment, across all the kinds that claim them.
// Each object's claims are in its own annotation, so there is no shared record to lose.
package vips

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"sync"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/keepalived"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// Registry makes one claim at a time. If two managers make the same claim at once, the younger object gives it back.
type Registry struct {
	reconcile.Shared
	mu sync.Mutex
}

// claimant is what an object's spec says about its segment.
type claimant struct {
	name              string
	segment           v1alpha1.SegmentName
	blacklist, pinned []v1alpha1.RouterID
	// heard are the IDs that its nodes hear other routers use.
	heard []v1alpha1.RouterID
}

func describe(object client.Object) claimant {
	switch object := object.(type) {
	case *v1alpha1.KeepalivedGroup:
		c := claimant{name: "KeepalivedGroup " + object.Name, segment: object.Spec.Segment, blacklist: object.Spec.BlacklistRouterIDs}
		c.heard = object.Status.HeardRouterIDs
		for _, pin := range object.Spec.PinnedRouterIDs {
			c.pinned = append(c.pinned, pin.RouterID)
		}
		return c
	case *v1alpha1.Ironic:
		c := claimant{name: "Ironic " + object.Namespace + "/" + object.Name, segment: object.Spec.Networking.Segment}
		if options := object.Spec.Networking.Keepalived; options != nil {
			c.blacklist, c.pinned = options.BlacklistRouterIDs, []v1alpha1.RouterID{options.RouterID}
		}
		return c
	case *v1alpha1.IronstackCluster:
		// A tenant writes this spec, so it keeps nothing from the others but what it has claimed.
		c := claimant{name: "IronstackCluster " + object.Namespace + "/" + object.Name}
		if options := KeepalivedOf(object); options != nil {
			c.segment = cmp.Or(options.Segment, v1alpha1.SegmentName(object.Annotations[v1alpha1.VIPNetworkAnnotation]))
		}
		return c
	}
	return claimant{}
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
func (r *Registry) Settle(ctx context.Context, owner client.Object, decide Decision, save func(context.Context) error) ([]keepalived.Claim, error) {
	claims, err := decideWith(ctx, r.Client, owner, decide)
	if err != nil || isRecorded(owner, claims) {
		return claims, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// The cache may lack the latest claim, and those of other namespaces.
	if claims, err = decideWith(ctx, r.Live, owner, decide); err != nil || isRecorded(owner, claims) {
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

func decideWith(ctx context.Context, reader client.Reader, owner client.Object, decide Decision) ([]keepalived.Claim, error) {
	var groups v1alpha1.KeepalivedGroupList
	var ironics v1alpha1.IronicList
	var clusters v1alpha1.IronstackClusterList
	if err := errors.Join(reader.List(ctx, &groups), reader.List(ctx, &ironics), reader.List(ctx, &clusters)); err != nil {
		return nil, fmt.Errorf("listing the claims on the segment: %w", err)
	}
	self, segment := describe(owner), keepalived.NewSegment()
	self.declare(segment)
	note := func(object client.Object) {
		other := describe(object)
		if other.name == self.name || other.segment != self.segment {
			return
		}
		other.declare(segment)
		senior := cmp.Or(object.GetCreationTimestamp().Compare(owner.GetCreationTimestamp().Time), cmp.Compare(other.name, self.name)) < 0
		for _, claim := range Recorded(object) {
			segment.Note(claim, other.name, senior)
		}
	}
	for at := range groups.Items {
		note(&groups.Items[at])
	}
	for at := range ironics.Items {
		note(&ironics.Items[at])
	}
	for at := range clusters.Items {
		if KeepalivedOf(&clusters.Items[at]) != nil {
			note(&clusters.Items[at])
		}
	}
	claims := decide(segment)
	slices.SortFunc(claims, func(a, b keepalived.Claim) int { return a.Address.Compare(b.Address) })
	return claims, nil
}

func (c claimant) declare(segment *keepalived.Segment) {
	for _, id := range c.blacklist {
		segment.Bar(int32(id))
	}
	for _, id := range slices.Concat(c.pinned, c.heard) {
		segment.Reserve(int32(id))
	}
}

// Changes returns the sources that wake all objects of a kind when any object's claims, blacklist, pins or heard IDs change.
func (r *Registry) Changes(manager ctrl.Manager, kind client.ObjectList) []source.Source {
	return Watch(manager, func(ctx context.Context, _ client.Object) []ctrl.Request { return r.Matching(ctx, kind) })
}

// Watch is Changes for a controller that picks the objects to wake.
func Watch(manager ctrl.Manager, pick handler.MapFunc) []source.Source {
	wake := handler.EnqueueRequestsFromMapFunc(pick)
	changed := predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		return update.ObjectOld.GetGeneration() != update.ObjectNew.GetGeneration() || !slices.Equal(Recorded(update.ObjectOld), Recorded(update.ObjectNew)) ||
			!slices.Equal(describe(update.ObjectOld).heard, describe(update.ObjectNew).heard)
	}}
	// Most clusters have no part in this.
	concerned := predicate.NewPredicateFuncs(func(object client.Object) bool {
		cluster, _ := object.(*v1alpha1.IronstackCluster)
		return KeepalivedOf(cluster) != nil
	})
	return []source.Source{
		source.Kind[client.Object](manager.GetCache(), &v1alpha1.KeepalivedGroup{}, wake, changed),
		source.Kind[client.Object](manager.GetCache(), &v1alpha1.Ironic{}, wake, changed),
		source.Kind[client.Object](manager.GetCache(), &v1alpha1.IronstackCluster{}, wake, changed, concerned),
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
