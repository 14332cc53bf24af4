package suites

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

// world is what all scenarios share. Each has its own namespace, project and manager in it.
var world struct {
	dir        string
	assets     env.Assets
	programs   string
	management *env.Management
	// workload is nil until a scenario needs it.
	workload *env.APIServer
	cloud    project.Cloud
}

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	if err := run(context.Background(), m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, m *testing.M) error {
	dir, err := os.MkdirTemp("", "ironstack-suites-")
	if err != nil {
		return err
	}
	world.dir = dir
	world.assets, err = env.FindAssets(ctx)
	if err != nil {
		return err
	}
	world.programs, err = env.Programs(ctx, dir)
	if err != nil {
		return err
	}
	world.cloud, err = openCloud()
	if err != nil {
		return err
	}
	world.management, err = env.StartManagement(ctx, world.assets, dir)
	if err != nil {
		return err
	}
	if err = world.management.StartClusterAPI(ctx); err == nil && m.Run() != 0 {
		err = fmt.Errorf("the logs of the management cluster are in %s", dir)
	}
	// An API server waits for its watchers, so Cluster API ends first.
	if err = errors.Join(err, world.management.Stop()); world.workload != nil {
		err = errors.Join(err, world.workload.Stop())
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
