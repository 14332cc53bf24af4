package reconcile

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestOneManagementClusterActs(t *testing.T) {
	const (
		place, awaits, pause = v1alpha1.ManagementClusterAnnotation, v1alpha1.AwaitsUnpauseAnnotation, clusterv1.PausedAnnotation
		ours, theirs         = "here/object", "there/original"
		elsewhere            = v1alpha1.ReasonManagedElsewhere
	)
	type noted = map[string]string
	running, paused := &clusterv1.Cluster{}, &clusterv1.Cluster{Spec: clusterv1.ClusterSpec{Paused: new(true)}}
	dying := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.Now())}}
	for name, c := range map[string]struct {
		before, after  noted
		cluster        *clusterv1.Cluster
		busy, deleting bool
		reason         string
		blocks         bool
	}{
		"new":                 {after: noted{place: ours}},
		"at work":             {busy: true, after: noted{place: ours}, blocks: true},
		"at work, but paused": {before: noted{pause: ""}, busy: true, after: noted{place: ours, pause: ""}, reason: "Paused"},
		"being deleted, though paused": {
			before: noted{place: ours, awaits: "true"}, cluster: paused, deleting: true, reason: "Paused", blocks: true,
		},
		"in a Cluster": {before: noted{place: ours}, cluster: running, blocks: true},
		"in a Cluster that pauses": {
			before: noted{place: ours}, cluster: paused, after: noted{place: ours, awaits: "true"}, reason: "Paused",
		},
		"after a move that failed": {
			before: noted{place: ours, awaits: "true"}, cluster: running, after: noted{place: ours}, blocks: true,
		},
		"paused for a move":         {before: noted{place: ours, pause: v1alpha1.PausedForMove}, reason: v1alpha1.ReasonPausedForMove},
		"restored where it was":     {before: noted{place: "here/original"}, after: noted{place: ours}},
		"a copy":                    {before: noted{place: theirs}, busy: true, reason: elsewhere},
		"a copy before its Cluster": {before: noted{place: theirs, awaits: "true"}, reason: elsewhere},
		"a copy in a paused Cluster": {
			before: noted{place: theirs}, cluster: paused, after: noted{place: theirs, awaits: "true"}, reason: elsewhere,
		},
		"a copy whose Cluster unpauses": {
			before: noted{place: theirs, awaits: "true"}, cluster: running, after: noted{place: ours}, blocks: true,
		},
		"a copy that was never paused": {before: noted{place: theirs}, cluster: running, reason: elsewhere, blocks: true},
		"a copy that is thrown away":   {before: noted{place: theirs, awaits: "true"}, cluster: dying, reason: elsewhere, blocks: true},
		"a copy that was deleted": {
			before: noted{place: theirs, awaits: "true"}, cluster: running, deleting: true, reason: elsewhere, blocks: true,
		},
		"nonsense": {before: noted{place: "object"}, reason: elsewhere},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			object := &metav1.ObjectMeta{UID: "object", Annotations: c.before}
			guard := moveGuard{managementCluster: "here", cluster: c.cluster}
			if c.deleting {
				object.DeletionTimestamp = new(metav1.Now())
			}
			g.Expect(guard.take(object)).To(Equal(c.after != nil))
			if c.after != nil {
				g.Expect(object.Annotations).To(Equal(c.after))
			}
			g.Expect(guard.pausedReason(object).reason).To(Equal(c.reason))
			g.Expect(guard.blocksMove(object, c.busy)).To(Equal(c.blocks))
		})
	}
}

func TestSomeoneElsesBlockStays(t *testing.T) {
	g := NewWithT(t)
	object := &metav1.ObjectMeta{Annotations: map[string]string{clusterctlv1.BlockMoveAnnotation: ""}}
	g.Expect(setBlock(object, true)).To(BeFalse())
	g.Expect(setBlock(object, false)).To(BeFalse())
	g.Expect(object.Annotations).To(HaveKey(clusterctlv1.BlockMoveAnnotation))
}
