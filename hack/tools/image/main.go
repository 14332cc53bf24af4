// Command image packs a static binary as an OCI image archive, and pushes such archives, without a container engine.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) >= 5 && args[0] == "build":
		image, err := imageOf(args[3], args[4], args[5:])
		if err != nil {
			return err
		}
		return writeArchive(args[1], args[2], image)
	case len(args) == 3 && args[0] == "push":
		return push(args[1], args[2])
	default:
		return errors.New("usage: image build ARCHIVE NAME BINARY ARCH [LAYER...] | image push ARCHIVE NAME")
	}
}

func push(archive, reference string) error {
	tag, err := name.NewTag(reference, name.StrictValidation)
	if err != nil {
		return err
	}
	image, err := tarball.ImageFromPath(archive, nil)
	if err != nil {
		return err
	}
	return remote.Write(tag, image, remote.WithAuthFromKeychain(authn.DefaultKeychain))
}
