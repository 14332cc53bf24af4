package env

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ironstack/ironstack/pkg/kinds"
)

// sharedVariable names the folder of the clusters that RunShared has started.
const sharedVariable = "IRONSTACK_CLUSTERS"

// Shared has the clusters that scenarios share, because an API server takes seconds of CPU to start, and a gigabyte.
// Under RunShared they are those of the parent process. Otherwise each starts when it is first asked for.
type Shared struct {
	// Management and Across run Cluster API's core. Across is for managers that watch every namespace,
	// which would otherwise decode what all other scenarios write.
	Management, Across func() (*Management, error)
	// Workload stands for every workload cluster.
	Workload func() (*APIServer, error)

	mu    sync.Mutex
	stops []func() error
}

// NewShared returns clusters that write their files to dir, if this process starts them.
func NewShared(assets Assets, dir string) *Shared {
	s, started := &Shared{}, os.Getenv(sharedVariable)
	management := func(name string) func() (*Management, error) {
		return sync.OnceValues(func() (*Management, error) {
			if started == "" {
				return s.startManagement(assets, filepath.Join(dir, name))
			}
			m := &Management{assets: assets, dir: filepath.Join(started, name)}
			server, err := join(m.KubeconfigFile())
			m.APIServer = server
			return m, err
		})
	}
	s.Management, s.Across = management("management"), management("across")
	s.Workload = sync.OnceValues(func() (*APIServer, error) {
		const kubeconfig = "workload.kubeconfig"
		if started != "" {
			return join(filepath.Join(started, kubeconfig))
		}
		server, err := StartAPIServer(context.Background(), assets, filepath.Join(dir, "workload.log"), "")
		if err != nil {
			return nil, err
		}
		s.onStop(server.Stop)
		return server, os.WriteFile(filepath.Join(dir, kubeconfig), server.Kubeconfig, 0o600)
	})
	return s
}

func (s *Shared) startManagement(assets Assets, dir string) (*Management, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	m, err := StartManagement(context.Background(), assets, dir)
	if err != nil {
		return nil, err
	}
	s.onStop(m.Stop)
	return m, errors.Join(m.StartClusterAPI(context.Background()), m.installKubeadm())
}

// buildOpenAPI has the API server build the schema that it otherwise builds for the first kubectl, which beside all scenarios
// takes longer than kubectl waits.
func (a *APIServer) buildOpenAPI() error {
	config := rest.CopyConfig(a.Config)
	config.Timeout = crdTimeout
	schemas, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	_, err = schemas.OpenAPISchema()
	return err
}

// installKubeadm installs the kinds of the kubeadm providers. Their controllers do not run.
func (m *Management) installKubeadm() error {
	capi := filepath.Join(m.assets.CoreConfig, "..", "..")
	files := envtest.CRDInstallOptions{
		ErrorIfPathMissing: true,
		Paths:              []string{capi + "/bootstrap/kubeadm/config/crd/bases", capi + "/controlplane/kubeadm/config/crd/bases"},
	}
	if err := envtest.ReadCRDFiles(&files); err != nil {
		return err
	}
	for _, kind := range files.CRDs {
		kind.Labels = map[string]string{clusterv1.GroupVersion.String(): clusterv1.GroupVersion.Version}
	}
	return m.installCRDs(files.CRDs)
}

// join returns an API server that another process runs. Only that one can stop it.
func join(kubeconfig string) (a *APIServer, err error) {
	a = &APIServer{}
	a.Kubeconfig, err = os.ReadFile(kubeconfig)
	if err != nil {
		return nil, err
	}
	a.Config, err = clientcmd.RESTConfigFromKubeConfig(a.Kubeconfig)
	if err != nil {
		return nil, err
	}
	a.Config.QPS = -1
	a.Client, err = client.NewWithWatch(a.Config, client.Options{Scheme: kinds.NewScheme()})
	return a, err
}

func (s *Shared) onStop(stop func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stops = append(s.stops, stop)
}

// Stop ends the clusters that this process has started. They end together, as an API server waits for its watchers.
func (s *Shared) Stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all errgroup.Group
	for _, stop := range s.stops {
		all.Go(stop)
	}
	return all.Wait()
}

// RunShared starts the shared clusters, and runs a command whose tests all use them. It keeps their logs if that fails.
func RunShared(ctx context.Context, program string, args ...string) error {
	assets, err := FindAssets(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ironstack-clusters-")
	if err != nil {
		return err
	}
	shared := NewShared(assets, dir)
	var starts errgroup.Group
	starts.Go(func() error {
		management, err := shared.Management()
		if err != nil {
			return err
		}
		return management.buildOpenAPI()
	})
	starts.Go(func() error {
		_, err := shared.Across()
		return err
	})
	_, err = shared.Workload()
	err = errors.Join(err, starts.Wait())
	if err == nil {
		command := exec.CommandContext(ctx, program, args...)
		command.Env, command.Stdout, command.Stderr = append(os.Environ(), sharedVariable+"="+dir), os.Stdout, os.Stderr
		command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
		err = command.Run()
	}
	if err := errors.Join(err, shared.Stop()); err != nil {
		return fmt.Errorf("%w; the logs of the shared clusters are in %s", err, dir)
	}
	return os.RemoveAll(dir)
}
