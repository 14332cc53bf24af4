package evacuations

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// OwnerOf returns the key of an evacuation's InstanceHA.
func OwnerOf(evacuation *v1alpha1.HostEvacuation) client.ObjectKey {
	return client.ObjectKey{Namespace: evacuation.Namespace, Name: string(evacuation.Spec.InstanceHARef.Name)}
}

// Of returns an InstanceHA's evacuations from the cache. The caller must not change them.
func Of(ctx context.Context, cache client.Reader, owner client.ObjectKey) ([]v1alpha1.HostEvacuation, error) {
	var list v1alpha1.HostEvacuationList
	err := cache.List(ctx, &list, client.InNamespace(owner.Namespace), client.MatchingFields{OwnerIndex: owner.Name},
		client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, fmt.Errorf("listing the HostEvacuations: %w", err)
	}
	return list.Items, nil
}

// OwnerIndex finds evacuations by the name of their InstanceHA.
const OwnerIndex = "instanceHARef.name"
