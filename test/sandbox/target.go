package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/cloudfiles"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// Target is an entry of the user's clouds.yaml, and what to boot there. Without a cloud it is the simulator.
type Target struct {
	Cloud, Flavor, Image, Network string
}

// credentials reads the user's files as the openstack command would, and returns the data of their Secret.
func (t Target) credentials() (map[string][]byte, error) {
	paths := cloudfiles.Find(cloudfiles.Paths{})
	if paths.Clouds == "" {
		return nil,
			errors.New("no clouds.yaml is in this folder, ~/.config/openstack or /etc/openstack, and OS_CLIENT_CONFIG_FILE names none")
	}
	clouds, err := os.ReadFile(paths.Clouds)
	var secure []byte
	if err == nil && paths.Secure != "" {
		secure, err = os.ReadFile(paths.Secure)
	}
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{"clouds.yaml": clouds, "secure.yaml": secure}
	inClouds, cloudsErr := readEntry(clouds, t.Cloud)
	inSecure, secureErr := readEntry(secure, t.Cloud)
	if cloudsErr != nil || secureErr != nil {
		return data, nil //nolint:nilerr // What is wrong with a file, the provider's parser says.
	}
	// OS_PASSWORD may be left over from another cloud, so it never takes the place of the entry's own way in.
	if password := os.Getenv("OS_PASSWORD"); password != "" && !inClouds.hasSecret() && !inSecure.hasSecret() {
		inSecure["password"] = &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: password}
		data["secure.yaml"], err = yaml.Marshal(map[string]map[string]entry{"clouds": {t.Cloud: inSecure}})
		if err != nil {
			return nil, err
		}
	}
	// The manager opens no path, so the CA travels in the Secret.
	if path := cmp.Or(inSecure.text("cacert"), inClouds.text("cacert"), os.Getenv("OS_CACERT")); path != "" {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = filepath.Join(os.Getenv("HOME"), rest)
		}
		data["cacert"], err = os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("reading the cloud's CA: %w", err)
		}
	}
	return data, nil
}

// pickNetwork logs in, which shows bad credentials before anything is started, and returns the network to use.
func (t Target) pickNetwork(ctx context.Context, data map[string][]byte) (string, error) {
	credentials, err := config.ParseCredentials(config.Source{
		CloudsYAML: data["clouds.yaml"], SecureYAML: data["secure.yaml"], CACert: data["cacert"], Cloud: t.Cloud,
	})
	if err != nil {
		return "", err
	}
	pool, holder := openstack.NewPool(), openstack.ObjectRef{Kind: "demo"}
	defer pool.Release(holder)
	networks, err := pool.Acquire(holder, openstack.Access{Credentials: credentials}, func() {}).Networks(ctx)
	if err != nil || t.Network != "" {
		return t.Network, err
	}
	var names []string
	for _, network := range networks {
		if !network.External {
			names = append(names, network.Name)
		}
	}
	switch {
	case len(names) == 1:
		return names[0], nil
	case slices.Contains(names, "private"):
		return "private", nil
	}
	return "", fmt.Errorf("choose the machines' network with NETWORK=; the project's inner ones are %q", names)
}
