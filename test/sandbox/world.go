// Package sandbox is a whole Ironstack on loopback: a management cluster, Cluster API, the manager, and a simulated cloud and rack.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// world is what the sandbox and the demo both run on.
type world struct {
	dir        string
	assets     env.Assets
	cloud      *region.Region
	management *env.Management
	rack       sim.Rack
	// ironic is set by addRack.
	ironic *sim.Ironic
	// stops undo what was started, last first.
	stops []func() error
}

func (w *world) path(name ...string) string {
	return filepath.Join(append([]string{w.dir}, name...)...)
}

func (w *world) stop() (err error) {
	for _, stop := range slices.Backward(w.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

func (w *world) create(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := w.management.Client.Create(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// start leaves what it has started to stop, even if it fails.
func (w *world) start(ctx context.Context) (err error) {
	w.assets, err = env.FindAssets(ctx)
	if err != nil {
		return err
	}
	w.cloud, err = region.Start(ctx, cloudOptions)
	if err != nil {
		return err
	}
	w.stops = append(w.stops, w.cloud.Close)
	w.management, err = env.StartManagement(ctx, w.assets, w.dir)
	if err != nil {
		return err
	}
	w.stops = append(w.stops, w.management.Stop)
	if err := w.management.StartClusterAPI(ctx); err != nil {
		return err
	}
	if started, err := w.management.StartCollector(); err != nil {
		return err
	} else if !started {
		fmt.Fprintln(os.Stderr, "There is no kube-controller-manager beside kube-apiserver, so a deleted namespace will not be emptied.")
	}
	return w.superviseManager(ctx)
}

// writeAtomically lets a script that polls the file see it whole or not at all.
func writeAtomically(path, text string) error {
	if err := os.WriteFile(path+".new", []byte(text), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// simulatedClouds is a clouds.yaml with the simulator's tenant and its admin.
func simulatedClouds(authURL string) string {
	entry := func(name, account string) string {
		return fmt.Sprintf(`  %s:
    auth:
      auth_url: %s
      username: %[3]s
      password: %[3]s
      project_name: %[3]s
      user_domain_name: Default
      project_domain_name: Default
    region_name: %s
    interface: public
    identity_api_version: 3
`, name, authURL, account, sim.Region)
	}
	return "clouds:\n" + entry("sim", sim.Tenant) + entry("sim-admin", sim.Admin)
}
