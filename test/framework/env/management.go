package env

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ironstack/ironstack/config"
)

// Namespace is where the provider is installed.
const Namespace = "ironstack-system"

const crdTimeout = 2 * time.Minute

// Management is a cluster with the provider's manifests installed. It has no nodes, so programs run beside it.
type Management struct {
	*APIServer
	// ManagerEnvironment has the variables that a manager gets beside ours.
	ManagerEnvironment []string

	assets    Assets
	dir       string
	processes []*Process
	webhooks  envtest.WebhookInstallOptions
}

// StartManagement starts a management cluster, which writes its kubeconfig and logs to dir.
func StartManagement(ctx context.Context, assets Assets, dir string) (*Management, error) {
	server, err := StartAPIServer(ctx, assets, filepath.Join(dir, "apiserver.log"), "")
	if err != nil {
		return nil, err
	}
	m := &Management{APIServer: server, assets: assets, dir: dir}
	limited, err := server.signKubeconfig("system:serviceaccount:" + Namespace + ":ironstack-manager")
	if err := errors.Join(err,
		os.WriteFile(m.KubeconfigFile(), server.Kubeconfig, 0o600),
		os.WriteFile(m.ManagerKubeconfigFile(), limited, 0o600),
		m.installProvider(ctx),
	); err != nil {
		return nil, errors.Join(err, m.Stop())
	}
	return m, nil
}

func (m *Management) path(name string) string { return filepath.Join(m.dir, name) }

// KubeconfigFile returns the path of an admin's kubeconfig.
func (m *Management) KubeconfigFile() string { return m.path("kubeconfig") }

// ManagerKubeconfigFile returns the path of a kubeconfig with the manager's rights.
func (m *Management) ManagerKubeconfigFile() string { return m.path("manager.kubeconfig") }

func (m *Management) installProvider(ctx context.Context) error {
	files, err := fs.Glob(config.Manifests, "*/*.yaml")
	if err != nil {
		return err
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, file := range files {
		manifest, _ := config.Manifests.ReadFile(file)
		objects, err := Decode(manifest)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for _, object := range objects {
			switch object.GetKind() {
			case "Deployment", "PodDisruptionBudget":
			case "CustomResourceDefinition":
				crds = append(crds, &apiextensionsv1.CustomResourceDefinition{})
				err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crds[len(crds)-1])
			default:
				err = m.Client.Create(ctx, object, client.FieldValidation("Strict"))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return m.installCRDs(crds)
}

// installCRDs adds the label of `clusterctl init`, by which `clusterctl move` finds the kinds.
func (m *Management) installCRDs(crds []*apiextensionsv1.CustomResourceDefinition) error {
	for _, crd := range crds {
		metav1.SetMetaDataLabel(&crd.ObjectMeta, clusterctlv1.ClusterctlLabel, "")
	}
	_, err := envtest.InstallCRDs(m.Config, envtest.CRDInstallOptions{CRDs: crds, MaxTime: crdTimeout})
	return err
}

// InstallClusterAPI installs only the kinds of Cluster API's core, which is all that `clusterctl move` needs.
func (m *Management) InstallClusterAPI() error {
	files := envtest.CRDInstallOptions{Paths: []string{filepath.Join(m.assets.CoreConfig, "crd", "bases")}, ErrorIfPathMissing: true}
	if err := envtest.ReadCRDFiles(&files); err != nil {
		return err
	}
	return m.installCRDs(files.CRDs)
}

// Decode reads the objects of a YAML stream.
func Decode(manifest []byte) (objects []*unstructured.Unstructured, err error) {
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest)); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		} else if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}

// StartClusterAPI installs Cluster API's core, with its webhooks, and runs it.
func (m *Management) StartClusterAPI(ctx context.Context) error {
	if err := m.InstallClusterAPI(); err != nil {
		return err
	}
	free, err := FreePort(ctx)
	if err != nil {
		return err
	}
	m.webhooks = envtest.WebhookInstallOptions{
		Paths: []string{filepath.Join(m.assets.CoreConfig, "webhook", "manifests.yaml")}, LocalServingHost: "127.0.0.1",
		LocalServingPort: free,
	}
	if err := m.webhooks.Install(m.Config); err != nil {
		return err
	}
	port := strconv.Itoa(free)
	core, err := StartProcess(m.path("cluster-api.log"), m.assets.Core, "--kubeconfig", m.KubeconfigFile(),
		"--webhook-port", port, "--webhook-cert-dir", m.webhooks.LocalServingCertDir,
		"--feature-gates=ClusterTopology=true", "--health-addr=0", "--diagnostics-address=0", "--insecure-diagnostics")
	if err != nil {
		return err
	}
	m.processes = append(m.processes, core)
	return core.Await(ctx, func() bool {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
}

// StartCollector runs Kubernetes' garbage collector and namespace controller, and reports whether the assets have them.
func (m *Management) StartCollector() (bool, error) {
	collector, err := StartProcess(m.path("collector.log"), filepath.Join(m.assets.Kubernetes, "kube-controller-manager"),
		"--kubeconfig", m.KubeconfigFile(),
		"--controllers=garbage-collector-controller,namespace-controller", "--leader-elect=false", "--secure-port=0")
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	m.processes = append(m.processes, collector)
	return true, nil
}

// StartManager runs the manager in the folder of programs, under its real RBAC. The caller stops it.
func (m *Management) StartManager(programs, log string, args ...string) (*Process, error) {
	return startProcess(log, m.ManagerEnvironment, filepath.Join(programs, "manager"), slices.Concat([]string{
		"--kubeconfig", m.ManagerKubeconfigFile(), "--leader-elect-namespace", Namespace, "--health-addr=0", "--diagnostics-address=0",
	}, args))
}

// Stop ends the cluster.
func (m *Management) Stop() error {
	for _, process := range m.processes {
		process.Kill()
	}
	return errors.Join(m.APIServer.Stop(), m.webhooks.Cleanup())
}
