package env

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ironstack/ironstack/pkg/kinds"
)

// APIServer is a kube-apiserver with its etcd.
type APIServer struct {
	// Config, Client and Kubeconfig are an admin's.
	Config     *rest.Config
	Client     client.WithWatch
	Kubeconfig []byte

	environment *envtest.Environment
	log         *os.File
}

// StartAPIServer starts an empty API server on the given IP, or on loopback.
func StartAPIServer(ctx context.Context, assets Assets, log, ip string) (_ *APIServer, err error) {
	// envtest would pick ports that any listener can get too, and fail on the same one at each try.
	port, portErr := FreePort(ctx)
	etcdAddress, err := FreeAddress(ctx)
	if err = errors.Join(portErr, err); err != nil {
		return nil, err
	}
	a := &APIServer{}
	a.log, err = openLog(log)
	if err != nil {
		return nil, err
	}
	server := &envtest.APIServer{Path: filepath.Join(assets.Kubernetes, "kube-apiserver"), Out: a.log, Err: a.log}
	server.Address, server.Port = cmp.Or(ip, "127.0.0.1"), strconv.Itoa(port)
	// Without the advertised address it would look for a default route, which a machine need not have.
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	// Its queues would hold back the managers of a busy machine, and never the tests that poll as admins.
	server.Configure().Set("enable-priority-and-fairness", "false").Set("max-requests-inflight", "0").
		Set("max-mutating-requests-inflight", "0")
	etcd := &envtest.Etcd{Path: assets.Etcd, URL: &url.URL{Scheme: "http", Host: etcdAddress}, Out: a.log, Err: a.log}
	etcd.Configure().Set("unsafe-no-fsync", "true")
	a.environment = &envtest.Environment{
		ControlPlane: envtest.ControlPlane{
			APIServer: server, Etcd: etcd, KubectlPath: filepath.Join(assets.Kubernetes, "kubectl"),
		},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	a.Config, err = a.environment.Start()
	if err == nil {
		a.Kubeconfig = a.environment.KubeConfig
		a.Client, err = client.NewWithWatch(a.Config, client.Options{Scheme: kinds.NewScheme()})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting an API server (see %s): %w", log, err), a.Stop())
	}
	return a, nil
}

// KubeconfigAs returns a kubeconfig that impersonates a user, who has no rights but those that RBAC gives the name.
func (a *APIServer) KubeconfigAs(name string) ([]byte, error) {
	config, err := clientcmd.Load(a.Kubeconfig)
	if err != nil {
		return nil, err
	}
	for _, user := range config.AuthInfos {
		user.Impersonate = name
	}
	return clientcmd.Write(*config)
}

// signKubeconfig gives the user a certificate, which stays the user's when a proxy presents it.
func (a *APIServer) signKubeconfig(name string) ([]byte, error) {
	user, err := a.environment.AddUser(envtest.User{Name: name}, nil)
	if err != nil {
		return nil, err
	}
	return user.KubeConfig()
}

// Stop ends both programs and deletes their data.
func (a *APIServer) Stop() error { return errors.Join(a.environment.Stop(), a.log.Close()) }
