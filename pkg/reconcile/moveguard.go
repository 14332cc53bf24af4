package reconcile

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// FindManagementClusterID returns what tells this management cluster from any other.
func FindManagementClusterID(ctx context.Context, live client.Reader) (types.UID, error) {
	system := NamespaceMetadata()
	if err := live.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, system); err != nil {
		return "", fmt.Errorf("identifying the management cluster: %w", err)
	}
	return system.UID, nil
}

// IsPassive reports whether an object's own metadata says to leave it alone. It needs no status, which a copy lacks.
func IsPassive(object metav1.Object) bool {
	return annotations.HasPaused(object) || IsMoved(object) || IsCopy(object) || WhyUndecodable(object) != ""
}

// IsMoved reports whether clusterctl has copied an object, and is deleting it here.
// Its mark takes the place of all other annotations, so the object has lost its record and any pause.
func IsMoved(object metav1.Object) bool {
	_, marked := object.GetAnnotations()[clusterctlv1.DeleteForMoveAnnotation]
	return marked
}

// IsCopy reports whether an object was made from one that a manager had, and no manager has taken it over.
func IsCopy(object metav1.Object) bool {
	noted := object.GetAnnotations()[v1alpha1.ManagementClusterAnnotation]
	return noted != "" && !strings.HasSuffix(noted, "/"+string(object.GetUID()))
}

// IsDiscarded reports whether a copy, or its Cluster if it has one, is being deleted. Whoever did that may have meant
// only the copies of a move that failed, so it is never handed over with the rest.
func IsDiscarded(object metav1.Object, cluster *clusterv1.Cluster) bool {
	return IsCopy(object) && (object.GetDeletionTimestamp() != nil || cluster != nil && cluster.DeletionTimestamp != nil)
}

// IsPausedForMove reports whether `ironstack pause` has paused an object.
func IsPausedForMove(object metav1.Object) bool {
	return object.GetAnnotations()[clusterv1.PausedAnnotation] == v1alpha1.PausedForMove
}

// moveGuard decides whether this management cluster acts on an object.
type moveGuard struct {
	managementCluster types.UID
	// cluster is the object's, if it has one.
	cluster *clusterv1.Cluster
}

func (c moveGuard) isClusterPaused() bool {
	return c.cluster != nil && ptr.Deref(c.cluster.Spec.Paused, false)
}

// take records that the object is managed here, unless it is a copy that another management cluster may still act on.
// A Cluster that has never been paused hands nothing over: it may be from a backup of a management cluster that lives.
func (c moveGuard) take(object metav1.Object) (changed bool) {
	noted, values := object.GetAnnotations(), map[string]string{}
	home, _, _ := strings.Cut(noted[v1alpha1.ManagementClusterAnnotation], "/")
	unpaused := c.cluster != nil && !c.isClusterPaused() && !IsDiscarded(object, c.cluster) && noted[v1alpha1.AwaitsUnpauseAnnotation] != ""
	if !IsCopy(object) || home == string(c.managementCluster) || unpaused {
		values[v1alpha1.ManagementClusterAnnotation] = string(c.managementCluster) + "/" + string(object.GetUID())
		values[v1alpha1.AwaitsUnpauseAnnotation] = ""
	}
	if c.isClusterPaused() {
		values[v1alpha1.AwaitsUnpauseAnnotation] = "true"
	}
	return Annotate(object, values)
}

// isManagedElsewhere tells a copy from a backup from one that a move is about to hand over, by unpausing its Cluster.
// The original may be at work, so the health checks that came with such a copy must stay off.
func (c moveGuard) isManagedElsewhere(object metav1.Object) bool {
	return IsCopy(object) && !c.isClusterPaused()
}

// pauseReason is why nothing is done for an object.
type pauseReason struct {
	reason, message string
	// halts says that the object's pods must not run either, as they would beside those of another management cluster.
	halts bool
}

// pausedReason returns the zero value for an object to act on.
func (c moveGuard) pausedReason(object metav1.Object) pauseReason {
	const copied = "it is a copy from another management cluster, and stays passive until "
	switch {
	case IsMoved(object):
		return pauseReason{
			reason: v1alpha1.ReasonMoved,
			message: "clusterctl has copied it to another management cluster, and deletes only the object here; " +
				"if that move has failed, delete it yourself",
		}
	case IsDiscarded(object, c.cluster):
		return pauseReason{halts: true, reason: v1alpha1.ReasonManagedElsewhere,
			message: "it is a copy from another management cluster, and is being deleted, or its Cluster is: " +
				"to delete only this object, set the annotation " + v1alpha1.AbandonAnnotation + "=true; " +
				"to delete all that it stands for, remove the annotation " + v1alpha1.ManagementClusterAnnotation}
	case IsCopy(object) && c.isClusterPaused():
		return pauseReason{
			halts: true, reason: v1alpha1.ReasonManagedElsewhere, message: copied + "Cluster " + c.cluster.Name + " is unpaused",
		}
	case IsCopy(object):
		scope := "-n " + object.GetNamespace()
		if object.GetNamespace() == "" {
			scope = "-A"
		}
		return pauseReason{
			halts: true, reason: v1alpha1.ReasonManagedElsewhere,
			message: copied + "`ironstack resume " + scope + "` is run here, once that one no longer acts on it",
		}
	case IsPausedForMove(object):
		return pauseReason{halts: true, reason: v1alpha1.ReasonPausedForMove, message: "it is paused until `ironstack resume`"}
	case annotations.HasPaused(object):
		return pauseReason{reason: clusterv1.PausedReason, message: "it has the annotation " + clusterv1.PausedAnnotation}
	case c.isClusterPaused():
		return pauseReason{reason: clusterv1.PausedReason, message: "Cluster " + c.cluster.Name + " is paused"}
	}
	return pauseReason{}
}

// blocksMove reports whether a copy made now could be wrong. clusterctl waits for such an object after it has paused the Clusters,
// so the last pass of a Cluster's object has ended before its record is read.
func (c moveGuard) blocksMove(object metav1.Object, busy bool) bool {
	switch {
	case object.GetDeletionTimestamp() != nil:
		// The copy would not be one that is being deleted.
		return true
	case c.cluster != nil:
		return !c.isClusterPaused()
	}
	return busy && !IsPassive(object)
}

// setBlock leaves alone a block that someone else has set.
func setBlock(object metav1.Object, blocks bool) (changed bool) {
	if by, found := object.GetAnnotations()[clusterctlv1.BlockMoveAnnotation]; found && by != v1alpha1.ManagedBy {
		return false
	}
	value := ""
	if blocks {
		value = v1alpha1.ManagedBy
	}
	return Annotate(object, map[string]string{clusterctlv1.BlockMoveAnnotation: value})
}
