package vips

import (
	"cmp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

// firmRouterIDs is how many of a segment's router IDs the clusters of one namespace can keep from all others.
const firmRouterIDs = 64

// Claimant is an object that makes claims.
type Claimant struct {
	client.Object
	// IsEstablished says that a cluster's nodes may have been given its claim.
	IsEstablished bool
}

// segment returns what the others have, as the claimant sees it.
func (c Claimant) segment(others []client.Object) *keepalived.Segment {
	self, segment, routerIDs := describe(c.Object), keepalived.NewSegment(), map[string]int{}
	self.declare(segment)
	slices.SortFunc(others, compareAges)
	for _, object := range others {
		other := describe(object)
		if other.name == self.name || other.segment != self.segment {
			continue
		}
		other.declare(segment)
		isForeign, senior := isCluster(object) && object.GetNamespace() != c.GetNamespace(), c.yieldsTo(object)
		claims := Recorded(object)
		// Two new clusters that were given the same endpoint would keep each other out.
		if len(claims) == 0 && inService(c.Object) == nil {
			claims = inService(object)
		}
		for _, claim := range claims {
			if !isForeign || !c.isReservedInNeutron() {
				segment.NoteAddress(claim.Address, other.name, senior)
			}
			if isForeign {
				routerIDs[object.GetNamespace()]++
			}
			if isForeign && routerIDs[object.GetNamespace()] > firmRouterIDs {
				segment.Avoid(claim.RouterID)
			} else {
				// A cluster gives no ID up, but warns of one that a senior has too.
				segment.NoteRouterID(claim.RouterID, other.name, senior || isCluster(c.Object) && compareAges(object, c.Object) < 0)
			}
		}
	}
	return segment
}

// inService returns the address of a cluster that has an endpoint and has lost its record. Whoever took that might not give it back.
func inService(object client.Object) []keepalived.Claim {
	cluster, is := object.(*v1alpha1.IronstackCluster)
	if !is || cluster.Spec.ControlPlaneEndpoint == nil {
		return nil
	}
	return []keepalived.Claim{{Address: Address(cmp.Or(string(cluster.Spec.APIServer.FixedIP), cluster.Spec.ControlPlaneEndpoint.Host))}}
}

// yieldsTo says who keeps a claim that two objects have. A tenant can write any claim on a cluster of any age,
// so that takes nothing from an admin's object, nor from a cluster of another namespace that is in service.
func (c Claimant) yieldsTo(other client.Object) bool {
	switch {
	case isCluster(c.Object) != isCluster(other):
		return isCluster(c.Object)
	case isCluster(other) && other.GetNamespace() != c.GetNamespace():
		return !c.IsEstablished
	}
	return compareAges(other, c.Object) < 0
}

// isReservedInNeutron reports whether the claimant's segment is a network on which Neutron has given it its address.
func (c Claimant) isReservedInNeutron() bool {
	cluster, is := c.Object.(*v1alpha1.IronstackCluster)
	return is && KeepalivedOf(cluster).Segment == "" && cluster.Annotations[v1alpha1.VIPNetworkAnnotation] != ""
}

func isCluster(object client.Object) bool {
	_, is := object.(*v1alpha1.IronstackCluster)
	return is
}

func compareAges(a, b client.Object) int {
	if order := a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time); order != 0 {
		return order
	}
	return cmp.Compare(describe(a).name, describe(b).name)
}

// member is what an object's spec says about its segment.
type member struct {
	name              string
	segment           v1alpha1.SegmentName
	blacklist, pinned []v1alpha1.RouterID
	// heard are the IDs that its nodes hear other routers use.
	heard []v1alpha1.RouterID
}

func describe(object client.Object) member {
	switch object := object.(type) {
	case *v1alpha1.KeepalivedGroup:
		c := member{name: "KeepalivedGroup " + object.Name, segment: object.Spec.Segment, blacklist: object.Spec.BlacklistRouterIDs}
		c.heard = object.Status.HeardRouterIDs
		for _, pin := range object.Spec.PinnedRouterIDs {
			c.pinned = append(c.pinned, pin.RouterID)
		}
		return c
	case *v1alpha1.Ironic:
		c := member{name: "Ironic " + object.Namespace + "/" + object.Name, segment: object.Spec.Networking.Segment}
		if options := object.Spec.Networking.Keepalived; options != nil {
			c.blacklist, c.pinned = options.BlacklistRouterIDs, []v1alpha1.RouterID{options.RouterID}
		}
		return c
	case *v1alpha1.IronstackCluster:
		// A tenant writes this spec, so it keeps nothing from the others but what it has claimed.
		c := member{name: "IronstackCluster " + object.Namespace + "/" + object.Name}
		if options := KeepalivedOf(object); options != nil {
			c.segment = cmp.Or(options.Segment, v1alpha1.SegmentName(object.Annotations[v1alpha1.VIPNetworkAnnotation]))
		}
		return c
	}
	return member{}
}

func (c member) declare(segment *keepalived.Segment) {
	for _, id := range c.blacklist {
		segment.Bar(int32(id))
	}
	for _, id := range slices.Concat(c.pinned, c.heard) {
		segment.Reserve(int32(id))
	}
}
