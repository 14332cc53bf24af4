// Package env runs a management cluster on this machine: a real API server, the real Cluster API core and the real manager.
package env

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Assets are the programs that a management cluster runs on.
type Assets struct {
	// Kubernetes is the folder of kube-apiserver and kubectl.
	Kubernetes string
	Etcd       string
	// Core is Cluster API's core manager, and CoreConfig the folder of its manifests.
	Core, CoreConfig string
}

// FindAssets fetches or builds what the cache lacks, with progress on standard error.
func FindAssets(ctx context.Context) (Assets, error) {
	root, err := Root()
	if err != nil {
		return Assets{}, err
	}
	script := exec.CommandContext(ctx, filepath.Join(root, "hack", "assets.sh"))
	script.Stderr = os.Stderr
	output, err := script.Output()
	paths := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(paths) != 4 {
		return Assets{}, errors.Join(errors.New("hack/assets.sh failed"), err)
	}
	return Assets{Kubernetes: paths[0], Etcd: paths[1], Core: paths[2], CoreConfig: paths[3]}, nil
}

// Root returns the checkout that holds the running program, or else the working directory.
func Root() (string, error) {
	program, _ := os.Executable()
	working, _ := os.Getwd()
	for _, dir := range []string{filepath.Dir(program), working} {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, "hack", "assets.sh")); err == nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("no checkout of Ironstack holds this program or the working directory")
}

// Programs returns a folder with Ironstack's programs: the one that IRONSTACK_BIN names, or else dir, after a build.
func Programs(ctx context.Context, dir string) (string, error) {
	if built := os.Getenv("IRONSTACK_BIN"); built != "" {
		return built, nil
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	if output, err := exec.CommandContext(ctx, "go", "-C", root, "build", "-o", dir+"/", "./cmd/...").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the programs: %w\n%s", err, output)
	}
	return dir, nil
}
