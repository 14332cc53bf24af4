// Package cloudfiles finds a user's own clouds.yaml and secure.yaml.
package cloudfiles

import (
	"cmp"
	"os"
	"path/filepath"
)

// Paths name the two files. One that is empty is not known.
type Paths struct {
	Clouds, Secure string
}

// Find fills in the paths that are not given, from the variables and the folders that the openstack command knows.
// The secure.yaml beside clouds.yaml comes first. A clouds.yaml that is named takes none from another folder,
// where an entry of the same name may hold another cloud's password.
func Find(given Paths) Paths { return find(given, "/etc/openstack") }

func find(given Paths, systemFolder string) Paths {
	clouds := cmp.Or(given.Clouds, os.Getenv("OS_CLIENT_CONFIG_FILE"))
	var folders []string
	if clouds == "" {
		home, _ := os.UserHomeDir()
		configs := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		folders = []string{".", filepath.Join(configs, "openstack"), filepath.Join(home, ".config", "openstack"), systemFolder}
		clouds = search("clouds", folders...)
	}
	return Paths{
		clouds,
		cmp.Or(given.Secure, os.Getenv("OS_CLIENT_SECURE_FILE"), search("secure", filepath.Dir(clouds)), search("secure", folders...)),
	}
}

func search(name string, folders ...string) string {
	for _, folder := range folders {
		for _, extension := range []string{".yaml", ".yml"} {
			path := filepath.Join(folder, name+extension)
			if _, err := os.Stat(path); err == nil { //nolint:gosec // The folders are the user's own.
				return path
			}
		}
	}
	return ""
}
