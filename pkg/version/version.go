// Package version says which release a program is.
package version

import "runtime/debug"

// release is set by the linker.
var release string

// String returns the release, or else the version that Go recorded for the module.
func String() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}
