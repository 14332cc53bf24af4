package v1alpha1

// Annotations by which only one management cluster acts on an object.
const (
	// ManagementClusterAnnotation is the UID of the namespace kube-system where an object is managed, a slash, and the object's own UID
	// there. A copy in another management cluster stays passive until the annotation is removed, as `ironstack resume` does.
	ManagementClusterAnnotation = Group + "/management-cluster"
	// AwaitsUnpauseAnnotation is "true" while an object's Cluster is paused. A copy that has it is taken over when that pause ends.
	AwaitsUnpauseAnnotation = Group + "/awaits-unpause"
)

// PausedForMove is the value that `ironstack pause` gives the annotation cluster.x-k8s.io/paused.
// Unlike any other it stops the object's pods too, and `ironstack resume` removes it.
const PausedForMove = "ironstack-pause"

// Reasons of the Paused condition, beside Cluster API's.
const (
	// ReasonPausedForMove says that `ironstack pause` has had its effect.
	ReasonPausedForMove = "PausedForMove"
	// ReasonStopping says that pods, or work in the background, have yet to end.
	ReasonStopping = "Stopping"
	// ReasonManagedElsewhere is on a copy that has not been handed over. Ready has it too.
	ReasonManagedElsewhere = "ManagedElsewhere"
	// ReasonMoved is on an object that `clusterctl move` is about to delete.
	ReasonMoved = "Moved"
)
