// Package node sets and lifts the out-of-service taint in a workload cluster, and reads its Services. Its kubeconfig is a tenant's input.
package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

const (
	// requestTimeout bounds each operation.
	requestTimeout    = 5 * time.Second
	largestReply      = 4 << 20
	largestKubeconfig = 256 << 10
)

// Cluster is the way to one workload cluster's Nodes and Services. It keeps no connection.
type Cluster struct {
	nodes corev1client.NodeInterface
	core  rest.Interface
}

// OpenSecret opens the kubeconfig in a Secret of Cluster API. It needs a reader past the cache, which holds no Secret's data.
func OpenSecret(ctx context.Context, live client.Reader, key client.ObjectKey) (*Cluster, error) {
	secret := &corev1.Secret{}
	if err := live.Get(ctx, key, secret); apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("there is no Secret %s", key.Name)
	} else if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}
	return Open(secret.Data["value"], budget.Of(budget.Namespace(key.Namespace)))
}

// Open reads a kubeconfig, and makes no call. Only the server, the CA, a client certificate and a token are taken from it.
// Its errors quote nothing of the file.
func Open(kubeconfig []byte, memory *budget.Budget) (*Cluster, error) {
	done := memory.BeginParsing()
	cluster, user, err := readCurrent(kubeconfig)
	done()
	if err != nil {
		return nil, err
	}
	config := &rest.Config{Host: cluster.Server, UserAgent: "ironstack", WarningHandler: rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{
			Insecure: cluster.InsecureSkipTLSVerify, ServerName: cluster.TLSServerName, CAData: cluster.CertificateAuthorityData,
			CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
		}}
	config.ContentType = runtime.ContentTypeJSON
	secure, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, errors.New("the kubeconfig's certificates cannot be used")
	}
	direct := leader.Guard(&http.Transport{
		TLSClientConfig: secure, Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true,
		MaxResponseHeaderBytes: httpclient.MaxHeaderSize,
	})
	way := httpmetrics.Counted("workload", httpclient.Bounded{Next: asJSON{memory.Meter(direct)}, Limit: largestReply})
	if user.Token != "" {
		way = transport.NewBearerAuthRoundTripper(user.Token, way)
	}
	core, err := corev1client.NewForConfigAndClient(config, &http.Client{
		Transport: way, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	if err != nil {
		return nil, errors.New("the kubeconfig's server is no URL")
	}
	return &Cluster{core.Nodes(), core.RESTClient()}, nil
}

// asJSON keeps client-go from decoding a reply as YAML or protobuf, whose cost the budget cannot tell.
type asJSON struct{ next http.RoundTripper }

func (j asJSON) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := j.next.RoundTrip(request)
	if err == nil {
		reply.Header.Set("Content-Type", runtime.ContentTypeJSON)
	}
	return reply, err
}

func readCurrent(kubeconfig []byte) (*clientcmdapi.Cluster, *clientcmdapi.AuthInfo, error) {
	// client-go would write out every alias.
	if _, err := yamlfile.Documents(kubeconfig, largestKubeconfig); err != nil {
		return nil, nil, fmt.Errorf("the kubeconfig cannot be read: it %w", err)
	}
	file, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, nil, errors.New("the kubeconfig cannot be read")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil || file.Clusters[current.Cluster] == nil || file.AuthInfos[current.AuthInfo] == nil {
		return nil, nil, errors.New("the kubeconfig has no current context with a cluster and a user")
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	var refused string
	switch {
	case user.Exec != nil:
		refused = "an exec plugin"
	case user.AuthProvider != nil:
		refused = "an auth provider"
	case cluster.CertificateAuthority != "" || user.ClientCertificate != "" || user.ClientKey != "" || user.TokenFile != "":
		refused = "the path of a file"
	case cluster.ProxyURL != "":
		refused = "a proxy"
	case !strings.HasPrefix(cluster.Server, "https://"):
		refused = "a server without https"
	default:
		return cluster, user, nil
	}
	return nil, nil, fmt.Errorf("the kubeconfig has %s, which is not allowed", refused)
}
