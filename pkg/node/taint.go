package node

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// outOfService has a value by which it is told from an admin's.
var outOfService = corev1.Taint{Key: corev1.TaintNodeOutOfService, Value: "ironstack", Effect: corev1.TaintEffectNoExecute}

// Reach returns nil if the API server answers for a Node, even with the word that there is none.
func (c *Cluster) Reach(ctx context.Context, name string) error {
	return c.change(ctx, name, func(*corev1.Node) bool { return false })
}

// Taint puts a Node out of service, unless it is gone, is another machine's, or is so already.
func (c *Cluster) Taint(ctx context.Context, name, providerID string) error {
	return c.change(ctx, name, func(node *corev1.Node) bool {
		if node.Spec.ProviderID != providerID ||
			slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.MatchTaint(&outOfService) }) {
			return false
		}
		taint := outOfService
		taint.TimeAdded = new(metav1.Now())
		node.Spec.Taints = append(node.Spec.Taints, taint)
		return true
	})
}

// Lift takes off what Taint has put on.
func (c *Cluster) Lift(ctx context.Context, name string) error {
	return c.change(ctx, name, func(node *corev1.Node) bool {
		before := len(node.Spec.Taints)
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
			return taint.MatchTaint(&outOfService) && taint.Value == outOfService.Value
		})
		return len(node.Spec.Taints) < before
	})
}

func (c *Cluster) change(ctx context.Context, name string, edit func(*corev1.Node) bool) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// client-go's RetryOnConflict would take a timeout for a success.
	for {
		if err := c.try(ctx, name, edit); !apierrors.IsConflict(err) {
			return explain(err)
		}
	}
}

func (c *Cluster) try(ctx context.Context, name string, edit func(*corev1.Node) bool) error {
	node, err := c.nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	lock := client.MergeFromWithOptions(node.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !edit(node) {
		return nil
	}
	patch, err := lock.Data(node)
	if err == nil {
		_, err = c.nodes.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{})
	}
	return err
}

// explain drops what the server said, so that a URL in a kubeconfig cannot be used to read other servers.
func explain(err error) error {
	reply, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case err == nil, apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err):
		return nil
	case answered:
		return fmt.Errorf("the API server answered %d", reply.ErrStatus.Code)
	}
	return errors.New("the API server gave no answer that could be used")
}
