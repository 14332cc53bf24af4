// Package suite is what the scenarios of test/suites are written with. They run the real manager against a real API server,
// and against the simulated cloud or, with the build tag e2e, the real one of test/lab.
package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

// These are what all scenarios of a package share. Main sets them.
var (
	Assets env.Assets
	// Programs is the folder of the manager and the command.
	Programs string
	Cloud    project.Cloud
	// logs is the folder of the programs' output. It is kept if a test fails.
	logs   string
	shared *env.Shared
)

// Main is the TestMain of a package of scenarios.
func Main(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	if err := run(context.Background(), m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, m *testing.M) (err error) {
	logs, err = os.MkdirTemp("", "ironstack-suites-")
	if err != nil {
		return err
	}
	Assets, err = env.FindAssets(ctx)
	if err != nil {
		return err
	}
	Programs, err = env.Programs(ctx, logs)
	if err != nil {
		return err
	}
	Cloud, err = openCloud()
	if err != nil {
		return err
	}
	shared = env.NewShared(Assets, logs)
	if m.Run() != 0 {
		err = fmt.Errorf("the logs of the programs are in %s", logs)
	}
	if err := errors.Join(err, shared.Stop()); err != nil {
		return err
	}
	return os.RemoveAll(logs)
}

// LogDir makes a folder beside the package's logs, because one of the test would be gone before anyone reads it.
func LogDir(g Gomega, of string) string {
	dir, err := os.MkdirTemp(logs, of+"-")
	g.Expect(err).NotTo(HaveOccurred())
	return dir
}
