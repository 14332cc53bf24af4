package reconcile

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ClusterAPI knows whether Cluster API is installed. Servers work without it, and it may be installed later.
type ClusterAPI struct {
	mapper    meta.RESTMapper
	installed atomic.Bool
	setups    []func() error
}

// NewClusterAPI looks for Cluster API now, so that no pass can miss a pause, and while the manager runs.
func NewClusterAPI(manager ctrl.Manager) (*ClusterAPI, error) {
	c := &ClusterAPI{mapper: manager.GetRESTMapper()}
	if err := c.look(); err != nil {
		return nil, fmt.Errorf("looking for Cluster API: %w", err)
	}
	return c, manager.Add(c)
}

// WhenInstalled registers a set-up that needs Cluster API's kinds. Call it before the manager starts, or from such a set-up.
func (c *ClusterAPI) WhenInstalled(setup func() error) { c.setups = append(c.setups, setup) }

// Start implements controller-runtime's Runnable.
func (c *ClusterAPI) Start(ctx context.Context) error {
	const period = 5 * time.Second
	log := ctrl.Log.WithName("cluster-api")
	if !c.installed.Load() {
		log.Info("Cluster API is not installed: only servers are managed until it is")
	}
	if wait.PollUntilContextCancel(ctx, period, true, func(context.Context) (bool, error) {
		if err := c.look(); err != nil {
			log.Error(err, "Could not look for Cluster API")
		}
		return c.installed.Load(), nil
	}) != nil {
		return nil //nolint:nilerr // The manager is stopping.
	}
	for len(c.setups) > 0 {
		setup := c.setups[0]
		c.setups = c.setups[1:]
		if err := setup(); err != nil {
			return err
		}
	}
	return nil
}

func (c *ClusterAPI) look() error {
	for _, kind := range []string{"Cluster", "Machine"} {
		_, err := c.mapper.RESTMapping(clusterv1.GroupVersion.WithKind(kind).GroupKind(), clusterv1.GroupVersion.Version)
		if meta.IsNoMatchError(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	c.installed.Store(true)
	return nil
}

// ClusterName returns the name of the Cluster that an object belongs to, if any.
func ClusterName(object client.Object) string { return object.GetLabels()[clusterv1.ClusterNameLabel] }

// ClusterOf returns the Cluster that an object's label names, or nil if there is none.
func (s Shared) ClusterOf(ctx context.Context, object client.Object) (*clusterv1.Cluster, error) {
	key := client.ObjectKey{Namespace: object.GetNamespace(), Name: ClusterName(object)}
	if key.Name == "" || !s.ClusterAPI.installed.Load() {
		return nil, nil
	}
	cluster := &clusterv1.Cluster{}
	if err := s.Client.Get(ctx, key, cluster); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return cluster, nil
}
