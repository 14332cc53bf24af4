package cloudfiles

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhichFilesAreTheUsers(t *testing.T) {
	const home = "home/.config/openstack/"
	variables := map[string]string{"OS_CLIENT_CONFIG_FILE": "a/c", "OS_CLIENT_SECURE_FILE": "a/s"}
	xdg := map[string]string{"XDG_CONFIG_HOME": "xdg"}
	for name, c := range map[string]struct {
		files       []string
		variables   map[string]string
		given, want Paths
	}{
		"none":                   {},
		"this folder first":      {files: []string{"clouds.yml", home + "clouds.yaml"}, want: Paths{Clouds: "clouds.yml"}},
		"home before the system": {files: []string{home + "clouds.yaml", "etc/clouds.yaml"}, want: Paths{Clouds: home + "clouds.yaml"}},
		"XDG before home": {
			files: []string{"xdg/openstack/clouds.yaml", home + "clouds.yaml"}, variables: xdg,
			want: Paths{Clouds: "xdg/openstack/clouds.yaml"},
		},
		"home if XDG has none": {files: []string{home + "clouds.yaml"}, variables: xdg, want: Paths{Clouds: home + "clouds.yaml"}},
		"secrets beside first": {
			files: []string{"etc/clouds.yaml", "etc/secure.yml", "secure.yaml"}, want: Paths{"etc/clouds.yaml", "etc/secure.yml"},
		},
		"secrets at home": {
			files: []string{"etc/clouds.yaml", home + "secure.yaml"}, want: Paths{"etc/clouds.yaml", home + "secure.yaml"},
		},
		"variables before files": {files: []string{"clouds.yaml", "a/secure.yaml"}, variables: variables, want: Paths{"a/c", "a/s"}},
		"flags before variables": {variables: variables, given: Paths{"b/c", "b/s"}, want: Paths{"b/c", "b/s"}},
		"beside a named file":    {files: []string{"b/secure.yaml"}, given: Paths{Clouds: "b/c"}, want: Paths{"b/c", "b/secure.yaml"}},
		"a named file shuts out the rest": {
			files:     []string{"secure.yaml", home + "secure.yaml", "etc/secure.yaml"},
			variables: map[string]string{"OS_CLIENT_CONFIG_FILE": os.DevNull},
			want:      Paths{Clouds: os.DevNull},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			t.Chdir(t.TempDir())
			t.Setenv("HOME", "home")
			for _, variable := range []string{"OS_CLIENT_CONFIG_FILE", "OS_CLIENT_SECURE_FILE", "XDG_CONFIG_HOME"} {
				t.Setenv(variable, c.variables[variable])
			}
			for _, file := range c.files {
				g.Expect(os.MkdirAll(filepath.Dir(file), 0o700)).To(Succeed())
				g.Expect(os.WriteFile(file, nil, 0o600)).To(Succeed())
			}
			g.Expect(find(c.given, "etc")).To(Equal(c.want))
		})
	}
}
