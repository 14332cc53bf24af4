package cloudprovider

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"text/template"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Addon is all that is applied to one workload cluster.
type Addon struct {
	Config Config
	// Spec names the images. It has the API server's defaults.
	Spec v1alpha1.CloudProvider
	// CinderCSI is nil if the driver is to be left out.
	CinderCSI   *CinderCSI
	ClusterName ClusterName
	Endpoint    v1alpha1.APIEndpoint
	// DigestKey is unknown in the workload cluster, so that whoever may read pods there cannot guess a password from the config's digest.
	DigestKey string
}

// CinderCSI says how volumes are made.
type CinderCSI struct {
	// Topology asks Cinder for the zone of a pod's Node.
	Topology bool
}

//go:embed manifests
var manifestFiles embed.FS

// The manifests take every value through quote, because a text in JSON is the same text in YAML.
var manifests = template.Must(template.New("").Funcs(template.FuncMap{
	"quote":  asJSON[string],
	"base64": asJSON[[]byte],
}).ParseFS(manifestFiles, "manifests/*"))

func asJSON[T string | []byte](value T) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

// values are what the manifests refer to.
type values struct {
	CloudConf, CACert []byte
	// Digest restarts the pods when the config changes, since they read it only once.
	Digest, ClusterName, Host, Port string
	Spec                            v1alpha1.CloudProvider
	CinderCSI                       *CinderCSI
}

// Image names one of cloud-provider-openstack's own.
func (v values) Image(name string) string {
	return fmt.Sprintf("%s/provider-os/%s:%s", v.Spec.Registry, name, v.Spec.Version)
}

// Sidecar names the image of a CSI sidecar.
func (v values) Sidecar(name string, version v1alpha1.ImageTag) string {
	return fmt.Sprintf("%s/sig-storage/%s:%s", v.Spec.Registry, name, version)
}

// Render returns the manifests by file name. Cluster API applies them in the order of the names, so the config comes before the pods.
// Equal addons give equal bytes.
func (a Addon) Render() (map[string][]byte, error) {
	conf, err := a.Config.Render()
	if err != nil {
		return nil, err
	}
	v := values{
		CloudConf: conf, CACert: []byte(a.Config.Login.CACert + "\n"), ClusterName: string(a.ClusterName),
		Host: a.Endpoint.Host, Port: strconv.Itoa(int(a.Endpoint.Port)), Spec: a.Spec, CinderCSI: a.CinderCSI,
	}
	digest := hmac.New(sha256.New, []byte(a.DigestKey))
	digest.Write(v.CloudConf)
	digest.Write(v.CACert)
	v.Digest = hex.EncodeToString(digest.Sum(nil))

	names := []string{"cloud-config.yaml", "controller-manager.yaml"}
	if a.CinderCSI != nil {
		names = append(names, "csi-cinder.yaml")
	}
	files := map[string][]byte{}
	for _, name := range names {
		var file bytes.Buffer
		if err := manifests.ExecuteTemplate(&file, name, v); err != nil {
			return nil, fmt.Errorf("rendering %s: %w", name, err)
		}
		files[name] = file.Bytes()
	}
	return files, nil
}
