package reconcile

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Edit changes an object other than that of the pass, and saves it if it differs, unless someone else has changed it since it was read.
func Edit(ctx context.Context, writer client.Writer, object client.Object, change func()) error {
	before, _ := object.DeepCopyObject().(client.Object)
	change()
	if equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	if err := writer.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("saving %s: %w", object.GetName(), err)
	}
	return nil
}
